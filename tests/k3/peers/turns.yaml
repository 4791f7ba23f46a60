me: [127.0.0.1, 40000]
rank: 0
role: [{i: start}]
---
me: [127.0.0.1, 40001]
rank: 1
---
me: [127.0.0.1, 40002]
rank: 2
role: [{i: start}]
