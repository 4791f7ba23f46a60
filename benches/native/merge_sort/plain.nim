## Sorts records by one field and then by another, with a stable merge sort that is given its order as a function.

import std/strformat
import ../common

type
  Runner = object
    id, age, time: int
  Order = proc (a, b: Runner): bool

proc merge(left, right: seq[Runner], before: Order): seq[Runner] =
  var i, j = 0
  while i < left.len and j < right.len:
    if before(right[j], left[i]):
      result.add right[j]
      inc j
    else:
      result.add left[i]
      inc i
  result.add left[i .. ^1]
  result.add right[j .. ^1]

proc sort(items: seq[Runner], before: Order): seq[Runner] =
  if items.len < 2:
    return items
  let left = sort(items[0 ..< items.len div 2], before)
  let right = sort(items[items.len div 2 .. ^1], before)
  merge(left, right, before)

proc faster(a, b: Runner): bool =
  a.time < b.time

proc younger(a, b: Runner): bool =
  a.age < b.age

proc makeRunners(count: int): seq[Runner] =
  let random = generator(42)
  for id in 0 ..< count:
    result.add Runner(id: id, age: 18 + random(63), time: 7200000 + random(7000000))

proc digest(runners: seq[Runner]): int =
  for runner in runners:
    result = (result * 31 + runner.id) mod 1000000007

proc main(size: int) =
  let runners = sort(sort(makeRunners(size), faster), younger)
  let first = runners[0]
  echo &"summary = {{digest = {digest(runners)}, first = {{age = {first.age}, id = {first.id}, time = {first.time}}}}}"

main(sizeArgument())
