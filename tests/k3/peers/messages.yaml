me: [127.0.0.1, 40000]
role: [{i: messages}]
name: ann
next: [127.0.0.1, 40001]
limits: {low: -1, high: 0.1}
---
me: [127.0.0.1, 40001]
name: "bø\n|,"
next: [127.0.0.1, 40002]
limits: {low: 0, high: null}
---
me: [127.0.0.1, 40002]
next: [127.0.0.1, 40000]
limits: {low: 0, high: 3}
