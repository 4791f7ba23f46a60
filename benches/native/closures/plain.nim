## Draws samples from generators made with combinators, and passes each through a list of filters that keep state.

import std/[sequtils, strformat]
import ../common

type
  Source = proc (): int
  Filter = proc (x: int): int

proc compose(first, second: Filter): Filter =
  result = proc (x: int): int = second(first(x))

proc affine(factor, offset: int): Filter =
  result = proc (x: int): int = x * factor + offset

proc clamped(low, high: int): Filter =
  result = proc (x: int): int = clamp(x, low, high)

proc noise(seed: int): Source =
  let random = generator(seed)
  result = proc (): int = random(1001)

proc sawtooth(period: int): Source =
  var phase = 0
  result = proc (): int =
    inc phase
    if phase == period:
      phase = 0
    phase

proc mapped(source: Source, change: Filter): Source =
  result = proc (): int = change(source())

proc filtered(source: Source, wanted: proc (x: int): bool): Source =
  result = proc (): int =
    while true:
      let x = source()
      if wanted(x):
        return x

proc mixed(one, other: Source): Source =
  result = proc (): int = one() + other()

proc smoother(): Filter =
  var level = 0
  result = proc (x: int): int =
    level = (level * 3 + x) div 4
    level

proc echoed(delay: int): Filter =
  var past = toSeq(0 ..< delay)
  var next = 0
  result = proc (x: int): int =
    let old = past[next]
    past[next] = x
    inc next
    if next == past.len:
      next = 0
    x + old div 2

proc differences(): Filter =
  var previous = 0
  result = proc (x: int): int =
    result = x - previous
    previous = x

proc isAudible(x: int): bool =
  x mod 10 != 0

proc main(size: int) =
  let shaped = mapped(filtered(noise(9), isAudible), compose(affine(3, -1500), clamped(-1400, 1400)))
  let source = mixed(shaped, sawtooth(441))
  let limiter = compose(clamped(-4000, 4000), smoother())
  let filters = @[smoother(), echoed(100), affine(5, 7), differences(), limiter, echoed(37)]
  var digest, energy = 0
  for _ in 0 ..< size:
    var sample = source()
    for filter in filters:
      sample = filter(sample)
    energy += sample * sample
    digest = (digest * 31 + sample + 10000) mod 1000000007
  echo &"summary = {{digest = {digest}, energy = {energy}}}"

main(sizeArgument())
