## Interprets a small functional language with variables, `let` and calls. An environment is a list of bindings.

import std/strformat
import ../../native/common

type
  Tag = enum
    Constant, Variable, Binary, Choice, Let, Call
  Operator = enum
    Plus, Minus, Times, Over, Modulo
  Term = ref object
    name: string
    case tag: Tag
    of Constant: value: int
    of Variable: discard
    of Binary:
      operator: Operator
      left, right: Term
    of Choice: condition, yes, no: Term
    of Let: bound, body: Term
    of Call: arguments: seq[Term]
  Function = object
    name: string
    parameters: seq[string]
    body: Term
  Binding = object
    name: string
    value: int

proc constant(value: int): Term =
  Term(tag: Constant, value: value)

proc variable(name: string): Term =
  Term(tag: Variable, name: name)

proc binary(left: Term, operator: Operator, right: Term): Term =
  Term(tag: Binary, operator: operator, left: left, right: right)

proc choice(condition, yes, no: Term): Term =
  Term(tag: Choice, condition: condition, yes: yes, no: no)

proc letIn(name: string, bound, body: Term): Term =
  Term(tag: Let, name: name, bound: bound, body: body)

proc call(name: string, arguments: seq[Term]): Term =
  Term(tag: Call, name: name, arguments: arguments)

proc apply(operator: Operator, a, b: int): int =
  case operator
  of Plus: a + b
  of Minus: a - b
  of Times: a * b
  of Over: a div b
  of Modulo: a mod b

proc findLast[T](items: seq[T], name: string): T =
  for i in countdown(items.high, 0):
    if items[i].name == name:
      return items[i]

proc evaluate(term: Term, environment: seq[Binding], functions: seq[Function]): int =
  case term.tag
  of Constant: term.value
  of Variable: findLast(environment, term.name).value
  of Binary:
    let left = evaluate(term.left, environment, functions)
    let right = evaluate(term.right, environment, functions)
    apply(term.operator, left, right)
  of Choice:
    if evaluate(term.condition, environment, functions) != 0: evaluate(term.yes, environment, functions)
    else: evaluate(term.no, environment, functions)
  of Let:
    let value = evaluate(term.bound, environment, functions)
    evaluate(term.body, environment & Binding(name: term.name, value: value), functions)
  of Call:
    let callee = findLast(functions, term.name)
    var frame: seq[Binding]
    for i, argument in term.arguments:
      frame.add Binding(name: callee.parameters[i], value: evaluate(argument, environment, functions))
    evaluate(callee.body, frame, functions)

proc gcd(): Function =
  let a = variable("a")
  let b = variable("b")
  Function(name: "gcd", parameters: @["a", "b"], body: choice(b, call("gcd", @[b, binary(a, Modulo, b)]), a))

proc power(): Function =
  let base = variable("base")
  let n = variable("n")
  let half = variable("half")
  let square = variable("square")
  let prime = constant(1000003)
  let last = choice(binary(n, Modulo, constant(2)), binary(binary(square, Times, base), Modulo, prime), square)
  let squared = letIn("square", binary(binary(half, Times, half), Modulo, prime), last)
  let halved = letIn("half", call("power", @[base, binary(n, Over, constant(2))]), squared)
  Function(name: "power", parameters: @["base", "n"], body: choice(n, halved, constant(1)))

proc digitSum(): Function =
  let n = variable("n")
  let rest = variable("rest")
  let last = binary(n, Minus, binary(rest, Times, constant(10)))
  let sum = letIn("rest", binary(n, Over, constant(10)), binary(last, Plus, call("digit_sum", @[rest])))
  Function(name: "digit_sum", parameters: @["n"], body: choice(n, sum, constant(0)))

proc main(size: int) =
  let functions = @[gcd(), power(), digitSum()]
  let score = binary(call("gcd", @[variable("a"), variable("n")]), Plus, call("digit_sum", @[variable("a")]))
  let program = letIn("a", call("power", @[variable("base"), variable("n")]), score)
  var digest = 0
  for n in 0 ..< size:
    let inputs = @[Binding(name: "base", value: n mod 89 + 2), Binding(name: "n", value: n)]
    digest = (digest * 31 + evaluate(program, inputs, functions)) mod 1000000007
  echo &"digest = {digest}"

main(sizeArgument())
