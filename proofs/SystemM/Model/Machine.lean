import SystemM.Model.Store

/-! What programs do. `fuel` bounds how deep evaluation goes, each round of a loop included. -/

namespace SystemM

/-- How a statement is left. -/
inductive Signal
  | next | break | continue | return (value : Value)

def Signal.result : Signal → Value
  | .return value => value
  | _ => .ofAtom .unit

def orError {α : Type} : Option α → Step α
  | some result => pure result
  | none => throw .error

def Value.boolean? : Value → Option Bool
  | cell (.boolean b) _ _ => some b
  | _ => none

def Value.elements? : Value → Option (List Value)
  | cell .list elements _ => some elements
  | _ => none

def Value.code? : Value → Option Nat
  | cell (.code function) _ _ => some function
  | _ => none

/-- Runs `step` on each item, from left to right. -/
def inOrder {α β : Type} (step : α → Step β) : List α → Step (List β)
  | [] => pure []
  | item :: rest => do
    let result ← step item
    let results ← inOrder step rest
    return result :: results

structure Argument where
  value : Value
  isAlias : Bool := false

/-- Evaluates an argument or a loop's list. Reading `e.holder` later faults if it was an alias and has gone stale. -/
def hold (bid : Site → Bid) (eval : Expr → Step Value) (e : Expr) : Step Argument := do
  let value ← eval e
  write e.holder (.ofAtom .unit) (aliased bid e.source)
  return { value, isAlias := (aliased bid e.source).isSome }

def Argument.slot (argument : Argument) (ask : Ask) : Slot where
  value := argument.value
  loan := if ask = .ref then some { root := .caller } else none
  owesCopy := ask = .fwd && argument.isAlias

def Argument.cost (argument : Argument) (ask : Ask) : Nat :=
  if ask = .own && argument.isAlias then argument.value.cells else 0

/-- Runs `body` in a frame of its own. Gives its result, and the closure as it left it. -/
def inFrame (frame : Frame) (body : Step Signal) : Step (Value × Value) := fun caller =>
  match body { caller with frame } with
  | .ok signal state => .ok (signal.result, (state.frame.get .closure).value) { state with frame := caller.frame }
  | .error ending state => .error ending state

def enter (p : Program) (exec : Stmt → Step Signal) (callee : Value) (arguments : List Argument) :
    Step (Value × Value) := do
  let index ← orError callee.code?
  let function ← orError (p.functions[index]?.filter (·.parameters.length = arguments.length))
  let bound := function.parameters.zip arguments
  charge (bound.map fun (name, argument) => argument.cost (p.ask index name)).sum
  let parameters := bound.map fun (name, argument) => (.named name, argument.slot (p.ask index name))
  inFrame ((.closure, { value := callee }) :: parameters) (exec function.body)

/-- Runs one round of a loop, and then `rest` unless the round leaves the loop. -/
def round (body rest : Step Signal) : Step Signal := do
  match ← body with
  | .next | .continue => rest
  | .break => return .next
  | .return value => return .return value

def eachElement (bid : Site → Bid) (target : Place) (list : Expr) (body : Step Signal) : List Value → Step Signal
  | [] => do
    let _ ← read list.holder
    return .next
  | element :: elements => do
    let _ ← read list.holder
    write target element (aliased bid list.elementSource)
    round body (eachElement bid target list body elements)

/-- What an assignment by index stores. With an operator, the old part is read before `value` runs. -/
def newPart (target : Place) (keys : List Value) (value : Step Value) : Option Arithmetic → Step Value
  | none => value
  | some operator => do
    let old ← orError (keys.foldlM Value.part (← read target))
    return .ofAtom (← orError ((Operator.arithmetic operator).scalar [old, ← value]))

mutual

def eval (p : Program) : (fuel : Nat) → Expr → Step Value
  | 0, _ => throw .limit
  | _ + 1, .read place => read place
  | _ + 1, .take site place => take (p.bid site) place
  | fuel + 1, .apply operator operands => do
    let values ← inOrder (eval p fuel) operands
    orError (operator.apply p.files values)
  | fuel + 1, .choose condition ifTrue ifFalse => do
    let holds ← orError (← eval p fuel condition).boolean?
    if holds then eval p fuel ifTrue else eval p fuel ifFalse
  | fuel + 1, .callFunction index arguments => do
    let given ← inOrder (hold p.bid (eval p fuel)) arguments
    let _ ← inOrder (read ·.holder) arguments
    let left ← enter p (exec p fuel) (.ofAtom (.code index)) given
    return left.1
  | fuel + 1, .call callee arguments => do
    let given ← inOrder (hold p.bid (eval p fuel)) arguments
    let closure ← claim callee
    let _ ← inOrder (read ·.holder) arguments
    let left ← enter p (exec p fuel) closure given
    write callee left.2
    return left.1

def exec (p : Program) : (fuel : Nat) → Stmt → Step Signal
  | 0, _ => throw .limit
  | _ + 1, .skip => return .next
  | fuel + 1, .seq first rest => do
    match ← exec p fuel first with
    | .next => exec p fuel rest
    | signal => return signal
  | fuel + 1, .assign target e => do
    write target (← eval p fuel e) (aliased p.bid e.source)
    return .next
  | fuel + 1, .update target indices operator e => do
    let keys ← inOrder (eval p fuel) indices
    let new ← newPart target keys (eval p fuel e) operator
    let whole ← claim target
    write target (← orError (whole.updated new keys))
    return .next
  | _ + 1, .null target => do
    write target .hole
    return .next
  | fuel + 1, .observe label e => do
    record label (← eval p fuel e)
    return .next
  | fuel + 1, .discard e => do
    let _ ← eval p fuel e
    return .next
  | fuel + 1, .branch condition ifTrue ifFalse => do
    let holds ← orError (← eval p fuel condition).boolean?
    if holds then exec p fuel ifTrue else exec p fuel ifFalse
  | fuel + 1, .loop body => round (exec p fuel body) (exec p fuel (.loop body))
  | fuel + 1, .forEach target list body => do
    let held ← hold p.bid (eval p fuel) list
    let elements ← orError held.value.elements?
    eachElement p.bid target list (exec p fuel body) elements
  | _ + 1, .break => return .break
  | _ + 1, .continue => return .continue
  | fuel + 1, .return e => return .return (← eval p fuel e)

end

/-- All that can be seen of a run. -/
structure Run where
  trace : List (String × Value)
  ending : Ending
  cellsCopied : Nat

/-- A run that doesn't end meets `limit` for any fuel, with as much of its trace as that fuel reaches. -/
def Program.run (p : Program) (inputs : List Value) (fuel : Nat) : Run :=
  match enter p (exec p fuel) (.ofAtom (.code 0)) (inputs.map fun value => { value }) {} with
  | .ok _ state => ⟨state.trace.reverse, .ok, state.cellsCopied⟩
  | .error ending state => ⟨state.trace.reverse, ending, state.cellsCopied⟩

def Run.Equivalent (one other : Run) : Prop := one.trace = other.trace ∧ one.ending = other.ending

end SystemM
