## Tallies readings in a red-black tree whose insertion rebuilds the path. An empty tree is nil.

import std/strformat
import ../../native/common

type
  Color = enum
    Red, Black
  Entry = object
    key, count: int
  Tree = ref object
    color: Color
    entry: Entry
    left, right: Tree

proc node(color: Color, left: Tree, entry: Entry, right: Tree): Tree =
  Tree(color: color, left: left, entry: entry, right: right)

proc isRed(tree: Tree): bool =
  tree != nil and tree.color == Red

proc splitReds(a: Tree, x: Entry, b: Tree, y: Entry, c: Tree, z: Entry, d: Tree): Tree =
  node(Red, node(Black, a, x, b), y, node(Black, c, z, d))

proc balance(color: Color, l: Tree, entry: Entry, r: Tree): Tree =
  if color == Black:
    if isRed(l) and isRed(l.left):
      return splitReds(l.left.left, l.left.entry, l.left.right, l.entry, l.right, entry, r)
    if isRed(l) and isRed(l.right):
      return splitReds(l.left, l.entry, l.right.left, l.right.entry, l.right.right, entry, r)
    if isRed(r) and isRed(r.left):
      return splitReds(l, entry, r.left.left, r.left.entry, r.left.right, r.entry, r.right)
    if isRed(r) and isRed(r.right):
      return splitReds(l, entry, r.left, r.entry, r.right.left, r.right.entry, r.right.right)
  node(color, l, entry, r)

proc addBelow(tree: Tree, key: int): Tree =
  if tree == nil: node(Red, nil, Entry(key: key, count: 1), nil)
  elif key < tree.entry.key: balance(tree.color, addBelow(tree.left, key), tree.entry, tree.right)
  elif key > tree.entry.key: balance(tree.color, tree.left, tree.entry, addBelow(tree.right, key))
  else: node(tree.color, tree.left, Entry(key: key, count: tree.entry.count + 1), tree.right)

proc add(tree: Tree, key: int): Tree =
  let root = addBelow(tree, key)
  node(Black, root.left, root.entry, root.right)

proc countBetween(tree: Tree, low, high: int): int =
  if tree == nil: 0
  elif tree.entry.key < low: countBetween(tree.right, low, high)
  elif tree.entry.key > high: countBetween(tree.left, low, high)
  else: countBetween(tree.left, low, high) + tree.entry.count + countBetween(tree.right, low, high)

proc depth(tree: Tree): int =
  if tree == nil: 0 else: 1 + max(depth(tree.left), depth(tree.right))

proc main(size: int) =
  let random = generator(11)
  let spread = size div 50 + 40
  var readings: Tree
  var nearby = 0
  for i in 0 ..< size:
    let reading = i div 40 + random(spread)
    readings = add(readings, reading)
    if i mod 4 == 0:
      nearby += countBetween(readings, reading - 5, reading + 5)
  echo &"summary = {{depth = {depth(readings)}, lower = {countBetween(readings, 0, spread)}, nearby = {nearby}}}"

main(sizeArgument())
