## Builds random expression trees, then differentiates, simplifies and evaluates each.

import std/strformat
import ../common

type
  Kind = enum
    Number, Variable, Sum, Product
  Expression = ref object
    case kind: Kind
    of Number: value: int
    of Variable: name: string
    of Sum, Product: left, right: Expression
  Point = object
    x, y: int

const prime = 1000003

proc number(value: int): Expression =
  Expression(kind: Number, value: value)

proc variable(name: string): Expression =
  Expression(kind: Variable, name: name)

proc sum(left, right: Expression): Expression =
  Expression(kind: Sum, left: left, right: right)

proc product(left, right: Expression): Expression =
  Expression(kind: Product, left: left, right: right)

proc build(seed, depth: int): Expression =
  let random = generator(seed)
  let choice = random(15)
  if depth == 0 or choice == 0:
    let leaf = random(7)
    if leaf < 3:
      return variable("x")
    if leaf == 3:
      return variable("y")
    return number(random(5))
  let left = build(random(8000000), depth - 1)
  let right = build(random(8000000), depth - 1)
  if choice < 9: sum(left, right) else: product(left, right)

proc derivative(e: Expression, name: string): Expression =
  case e.kind
  of Sum: sum(derivative(e.left, name), derivative(e.right, name))
  of Product: sum(product(derivative(e.left, name), e.right), product(e.left, derivative(e.right, name)))
  of Variable: number(if e.name == name: 1 else: 0)
  of Number: number(0)

proc isNumber(e: Expression, value: int): bool =
  e.kind == Number and e.value == value

proc simpleSum(left, right: Expression): Expression =
  if left.kind == Number and right.kind == Number: number((left.value + right.value) mod prime)
  elif isNumber(left, 0): right
  elif isNumber(right, 0): left
  else: sum(left, right)

proc simpleProduct(left, right: Expression): Expression =
  if left.kind == Number and right.kind == Number: number(left.value * right.value mod prime)
  elif isNumber(left, 0) or isNumber(right, 1): left
  elif isNumber(right, 0) or isNumber(left, 1): right
  else: product(left, right)

proc simplify(e: Expression): Expression =
  case e.kind
  of Sum: simpleSum(simplify(e.left), simplify(e.right))
  of Product: simpleProduct(simplify(e.left), simplify(e.right))
  of Number, Variable: e

proc evaluate(e: Expression, point: Point): int =
  case e.kind
  of Number: e.value
  of Variable: (if e.name == "x": point.x else: point.y)
  of Sum: (evaluate(e.left, point) + evaluate(e.right, point)) mod prime
  of Product: evaluate(e.left, point) * evaluate(e.right, point) mod prime

proc countNodes(e: Expression): int =
  if e.kind in {Number, Variable}: 1 else: 1 + countNodes(e.left) + countNodes(e.right)

proc main(size: int) =
  var digest, nodes = 0
  for seed in 0 ..< size:
    let slope = simplify(derivative(build(seed, 7), "x"))
    nodes += countNodes(slope)
    for x in 0 ..< 4:
      digest = (digest * 31 + evaluate(slope, Point(x: x + 2, y: seed mod 100))) mod 1000000007
  echo &"summary = {{digest = {digest}, nodes = {nodes}}}"

main(sizeArgument())
