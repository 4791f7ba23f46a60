me: [127.0.0.1, 40000]
role: [{i: groups}]
count: 10
---
me: [127.0.0.1, 40001]
role: [{i: groups}]
count: 0
---
me: [127.0.0.1, 40002]
role: [{i: groups}]
count: 7
