## A machine with a linked stack runs a program that counts the steps of Collatz's sequence.

import std/strformat
import ../common

type
  Op = enum
    Push, Load, Store, Jump, JumpIfZero, Add, Subtract, Multiply, Divide, Remainder
  Instruction = tuple[op: Op, argument: int]
  Stack = ref object
    top: int
    rest: Stack
  Machine = object
    counter: int
    stack: Stack
    slots: seq[int]

proc push(stack: Stack, item: int): Stack =
  Stack(top: item, rest: stack)

proc collatz(): seq[Instruction] =
  let test = @[(Push, 0), (Load, 0), (Push, 1), (Subtract, 0), (JumpIfZero, 25),
    (Push, 1), (Add, 0), (Load, 0), (Push, 2), (Remainder, 0), (JumpIfZero, 20)]
  let odd = @[(Push, 1), (Add, 0), (Load, 0), (Push, 3), (Multiply, 0), (Push, 1), (Add, 0), (Store, 0), (Jump, 20)]
  let even = @[(Load, 0), (Push, 2), (Divide, 0), (Store, 0), (Jump, 1)]
  test & odd & even

proc calculate(op: Op, a, b: int): int =
  case op
  of Add: a + b
  of Subtract: a - b
  of Multiply: a * b
  of Divide: a div b
  else: a mod b

proc step(machine: var Machine, next: Instruction) =
  inc machine.counter
  case next.op
  of Push:
    machine.stack = push(machine.stack, next.argument)
  of Load:
    machine.stack = push(machine.stack, machine.slots[next.argument])
  of Store:
    machine.slots[next.argument] = machine.stack.top
    machine.stack = machine.stack.rest
  of Jump:
    machine.counter = next.argument
  of JumpIfZero:
    if machine.stack.top == 0:
      machine.counter = next.argument
    machine.stack = machine.stack.rest
  else:
    let value = calculate(next.op, machine.stack.rest.top, machine.stack.top)
    machine.stack = push(machine.stack.rest.rest, value)

proc run(code: seq[Instruction], input: int): int =
  var machine = Machine(slots: @[input])
  while machine.counter < code.len:
    step(machine, code[machine.counter])
  machine.stack.top

proc main(size: int) =
  let code = collatz()
  var longest, start, total = 0
  for input in 1 .. size:
    let steps = run(code, input)
    total += steps
    if steps > longest:
      longest = steps
      start = input
  echo &"summary = {{longest = {longest}, start = {start}, total = {total}}}"

main(sizeArgument())
