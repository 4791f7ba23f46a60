## Aligns pairs of random sequences: fills a table of edit distances, then walks back through it.

import std/[sequtils, strformat]
import ../common

proc sequence(seed, length: int): seq[int] =
  let random = generator(seed)
  for _ in 0 ..< length:
    result.add random(5)

proc mismatch(a, b: int): int =
  if a == b: 0 else: 1

proc distances(source, target: seq[int]): seq[seq[int]] =
  result = newSeqWith(source.len + 1, newSeq[int](target.len + 1))
  for j in 0 .. target.len:
    result[0][j] = j
  for i in 0 ..< source.len:
    result[i + 1][0] = i + 1
    for j in 0 ..< target.len:
      let replaced = result[i][j] + mismatch(source[i], target[j])
      let skipped = min(result[i][j + 1], result[i + 1][j]) + 1
      result[i + 1][j + 1] = min(replaced, skipped)

proc countGaps(table: seq[seq[int]], source, target: seq[int]): int =
  var i = source.len
  var j = target.len
  while i > 0 and j > 0:
    let here = table[i][j]
    if here == table[i - 1][j - 1] + mismatch(source[i - 1], target[j - 1]):
      dec i
      dec j
    elif here == table[i - 1][j] + 1:
      dec i
      inc result
    else:
      dec j
      inc result
  result += i + j

proc main(size: int) =
  var distance, gaps = 0
  for pair in 0 ..< 300:
    let source = sequence(2 * pair, size)
    let target = sequence(2 * pair + 1, size)
    let table = distances(source, target)
    distance += table[size][size]
    gaps += countGaps(table, source, target)
  echo &"summary = {{distance = {distance}, gaps = {gaps}}}"

main(sizeArgument())
