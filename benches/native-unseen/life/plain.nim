## Conway's Life on a square whose edges wrap around. Each generation is a new list of new rows.

import std/strformat
import ../../native/common

type Grid = seq[seq[bool]]

proc randomGrid(side: int): Grid =
  let random = generator(5)
  for y in 0 ..< side:
    var row: seq[bool]
    for x in 0 ..< side:
      row.add random(7) < 3
    result.add row

proc isAlive(grid: Grid, y, x: int): bool =
  let side = grid.len
  grid[(y + side) mod side][(x + side) mod side]

proc neighbors(grid: Grid, y, x: int): int =
  for dy in [-1, 0, 1]:
    for dx in [-1, 0, 1]:
      if (dy != 0 or dx != 0) and isAlive(grid, y + dy, x + dx):
        inc result

proc nextGeneration(grid: Grid): Grid =
  for y in 0 ..< grid.len:
    var row: seq[bool]
    for x in 0 ..< grid.len:
      let count = neighbors(grid, y, x)
      row.add(count == 3 or count == 2 and isAlive(grid, y, x))
    result.add row

proc population(grid: Grid): int =
  for row in grid:
    for alive in row:
      if alive:
        inc result

proc main(size: int) =
  var grid = randomGrid(size)
  var digest = 0
  for _ in 0 ..< 100:
    grid = nextGeneration(grid)
    digest = (digest * 31 + population(grid)) mod 1000000007
  echo &"summary = {{digest = {digest}, population = {population(grid)}}}"

main(sizeArgument())
