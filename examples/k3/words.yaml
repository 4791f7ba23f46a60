me: [127.0.0.1, 30000]
role: start
lines:
  - a copy that is never read again can be a move
  - a copy that is only read can be a reference
---
me: [127.0.0.1, 30001]
role: start
lines:
  - a message is a copy
  - a message that is never read again is moved
