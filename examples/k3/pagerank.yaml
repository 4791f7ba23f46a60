me: [127.0.0.1, 30000]
role: start
page_count: 6
pages:
  - {page: 0, links: [1, 2]}
  - {page: 2, links: [0]}
  - {page: 4, links: [0, 2, 3, 5]}
---
me: [127.0.0.1, 30001]
pages:
  - {page: 1, links: [2]}
  - {page: 3, links: [2, 5]}
  - {page: 5, links: [0, 3]}
