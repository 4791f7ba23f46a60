## What the Nim programs share.

import std/[os, strutils]

proc generator*(seed: int): proc (bound: int): int =
  ## A linear congruential generator; each call gives a number below `bound`.
  var state = seed
  result = proc (bound: int): int =
    state = (state * 1103515245 + 12345) mod 2147483648
    state div 256 mod bound

proc sizeArgument*(): int =
  parseInt(paramStr(1))
