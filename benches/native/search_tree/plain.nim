## Random insertions, removals and lookups in an AVL tree. An empty tree is nil.

import std/[options, strformat]
import ../common

type Node = ref object
  key, value, height: int
  left, right: Node

proc heightOf(node: Node): int =
  if node == nil: 0 else: node.height

proc setHeight(node: Node) =
  node.height = 1 + max(heightOf(node.left), heightOf(node.right))

proc rotateLeft(node: var Node) =
  let top = node.right
  node.right = top.left
  setHeight(node)
  top.left = node
  setHeight(top)
  node = top

proc rotateRight(node: var Node) =
  let top = node.left
  node.left = top.right
  setHeight(node)
  top.right = node
  setHeight(top)
  node = top

proc rebalance(node: var Node) =
  let lean = heightOf(node.left) - heightOf(node.right)
  if lean > 1:
    if heightOf(node.left.left) < heightOf(node.left.right):
      rotateLeft(node.left)
    rotateRight(node)
  elif lean < -1:
    if heightOf(node.right.right) < heightOf(node.right.left):
      rotateRight(node.right)
    rotateLeft(node)
  else:
    setHeight(node)

proc insert(node: var Node, key, value: int) =
  if node == nil:
    node = Node(key: key, value: value, height: 1)
    return
  if key < node.key:
    insert(node.left, key, value)
  elif key > node.key:
    insert(node.right, key, value)
  else:
    node.value = value
  rebalance(node)

proc smallest(tree: Node): tuple[key, value: int] =
  var node = tree
  while node.left != nil:
    node = node.left
  (node.key, node.value)

proc remove(node: var Node, key: int) =
  if node == nil:
    return
  if key < node.key:
    remove(node.left, key)
  elif key > node.key:
    remove(node.right, key)
  elif node.right == nil:
    node = node.left
    return
  else:
    let next = smallest(node.right)
    node.key = next.key
    node.value = next.value
    remove(node.right, next.key)
  rebalance(node)

proc lookup(tree: Node, key: int): Option[int] =
  var node = tree
  while node != nil:
    if key < node.key:
      node = node.left
    elif key > node.key:
      node = node.right
    else:
      return some(node.value)
  none(int)

proc digest(node: Node, hash: int): int =
  if node == nil:
    return hash
  digest(node.right, (digest(node.left, hash) * 31 + node.key + node.value) mod 1000000007)

proc main(size: int) =
  let random = generator(7)
  var tree: Node
  var hits, total = 0
  for i in 0 ..< size:
    let key = random(size div 16 + 5)
    let action = random(5)
    if action < 2:
      insert(tree, key, i)
    elif action == 2:
      remove(tree, key)
    else:
      let entry = lookup(tree, key)
      if entry.isSome:
        inc hits
        total += entry.get
  echo &"summary = {{digest = {digest(tree, 0)}, height = {heightOf(tree)}, hits = {hits}, total = {total}}}"

main(sizeArgument())
