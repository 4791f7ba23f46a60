## Simulates customers who go from counter to counter. The coming events are in a pairing heap, which is nil if empty.

import std/strformat
import ../../native/common

type
  Kind = enum
    Arrive, Leave
  Event = object
    kind: Kind
    time, customer, counter: int
  Heap = ref object
    first: Event
    children: seq[Heap]
  Counter = object
    freeAt, served, waited: int

proc isBefore(a, b: Event): bool =
  a.time < b.time or a.time == b.time and a.customer < b.customer

proc meld(a, b: Heap): Heap =
  if a == nil:
    return b
  if b == nil:
    return a
  if isBefore(a.first, b.first):
    a.children.add b
    return a
  b.children.add a
  b

proc schedule(heap: Heap, event: Event): Heap =
  meld(heap, Heap(first: event))

proc withoutFirst(heap: Heap): Heap =
  var pairs: seq[Heap]
  var i = heap.children.high
  while i > 0:
    pairs.add meld(heap.children[i], heap.children[i - 1])
    i -= 2
  if i == 0:
    result = heap.children[0]
  for j in countdown(pairs.high, 0):
    result = meld(result, pairs[j])

proc serve(counter: var Counter, now, duration: int) =
  if counter.freeAt > now:
    counter.waited += counter.freeAt - now
  else:
    counter.freeAt = now
  counter.freeAt += duration
  inc counter.served

proc main(size: int) =
  let random = generator(3)
  var counters = newSeq[Counter](23)
  var events: Heap
  for customer in 0 ..< size div 2000 + 30:
    events = schedule(events, Event(kind: Leave, time: random(1000), customer: customer))

  var now = 0
  for _ in 0 ..< size:
    let event = events.first
    events = withoutFirst(events)
    now = event.time
    var next: Event
    case event.kind
    of Arrive:
      serve(counters[event.counter], now, 1 + random(39))
      next = Event(kind: Leave, time: counters[event.counter].freeAt, customer: event.customer, counter: event.counter)
    of Leave:
      next = Event(kind: Arrive, time: now + random(3001), customer: event.customer, counter: random(counters.len))
    events = schedule(events, next)

  var digest, waited = 0
  for counter in counters:
    digest = (digest * 31 + counter.served) mod 1000000007
    waited += counter.waited
  echo &"summary = {{digest = {digest}, now = {now}, waited = {waited}}}"

main(sizeArgument())
