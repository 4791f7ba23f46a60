import SystemM.Model.Syntax

/-! The machine's state, and the steps that touch a variable. -/

namespace SystemM

/-- One variable. An alias holds the value that it was made from, for as long as its owner leaves that alone. -/
structure Slot where
  value : Value := .hole
  /-- The owner's place, if this is an alias. -/
  loan : Option Place := none
  /-- Whether this is a `fwd` parameter that has put off its copy. -/
  owesCopy : Bool := false

/-- The variables of the running body. Any other is a hole. -/
abbrev Frame := List (Variable × Slot)

def Frame.get (frame : Frame) (x : Variable) : Slot := (getEntry x frame).getD {}

/-- An alias of an alias has the same owner. -/
def Frame.owner (frame : Frame) (place : Place) : Place :=
  ((frame.get place.root).loan.getD { root := place.root }).extend place.path

def Slot.severed (slot : Slot) (changed : Place) : Slot :=
  if slot.loan.any changed.overlaps then { slot with value := .hole } else slot

structure State where
  frame : Frame := []
  /-- The latest observation comes first. -/
  trace : List (String × Value) := []
  cellsCopied : Nat := 0

def State.set (state : State) (x : Variable) (slot : Slot) : State :=
  { state with frame := setEntry x slot state.frame }

/-- A step either gives a result or ends the run. Both keep the state. -/
abbrev Step := EStateM Ending State

def charge (cells : Nat) : Step Unit := fun state => .ok () { state with cellsCopied := state.cellsCopied + cells }

def record (label : String) (value : Value) : Step Unit := fun state =>
  .ok () { state with trace := (label, value) :: state.trace }

def read (place : Place) : Step Value := fun state =>
  match (state.frame.get place.root).value.get place.path with
  | .ok value => .ok value state
  | .error ending => .error ending state

def put (place : Place) (new : Value) : Step Unit := fun state =>
  let slot := state.frame.get place.root
  match slot.value.put new place.path with
  | .ok value => .ok () (state.set place.root { slot with value })
  | .error ending => .error ending state

/-- Makes ready to change `x`. An alias can't be changed, and a `fwd` parameter pays for its copy now. -/
def own (x : Variable) : Step Unit := fun state =>
  let slot := state.frame.get x
  if slot.loan.isSome then .error .hole state
  else charge (if slot.owesCopy then slot.value.cells else 0) (state.set x { slot with owesCopy := false })

/-- Makes `x` an alias of `source`, or else an owner. -/
def rebind (x : Variable) (source : Option Place) : Step Unit := fun state =>
  .ok () (state.set x { value := (state.frame.get x).value, loan := source.map state.frame.owner })

/-- Makes a hole of each alias that overlaps `changed`. -/
def sever (changed : Place) : Step Unit := fun state =>
  .ok () { state with frame := state.frame.map fun (x, slot) => (x, slot.severed changed) }

/-- Reads a place in order to move or call it. -/
def claim (place : Place) : Step Value := do
  own place.root
  sever place
  read place

/-- Only a whole variable can become an alias of `source`. -/
def write (target : Place) (value : Value) (source : Option Place := none) : Step Unit :=
  (if target.path = [] then rebind target.root source else own target.root) >>= fun _ => do
    put target value
    sever target

def take : Bid → Place → Step Value
  | .copy, place => do
    let value ← read place
    charge value.cells
    return value
  | .move, place => do
    let value ← claim place
    put place .hole
    return value
  | .ref, place => read place

end SystemM
