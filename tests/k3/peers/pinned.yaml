me: [127.0.0.1, 40000]
role: [{i: pinned}]
---
me: [127.0.0.1, 40001]
role: [{i: pinned}]
---
me: [127.0.0.2, 40000]
role: [{i: pinned}]
