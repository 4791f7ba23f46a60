import SystemM.Model.Real

/-! Values: trees of cells, in which a move leaves a hole. -/

namespace SystemM

/-- The ways in which a run can end. -/
inductive Ending
  | ok | hole | error | limit
  deriving DecidableEq

/-- What one cell holds. Code is an index into the program's functions. -/
inductive Atom
  | unit | integer (n : Int) | real (x : Real) | boolean (b : Bool) | string (s : String) | list | dict
  | code (function : Nat)
  /-- The index that stands for `.name` in a selection. No program can hold one. -/
  | field (name : String)
  deriving DecidableEq

/-- The fields that lead from a value to a part of it. -/
abbrev Path := List String

/-- Only a list or a dict has `elements`, and a dict's are its keys and values by turns. Any cell can have `fields`,
its dependents. -/
inductive Value
  | hole
  | cell (atom : Atom) (elements : List Value) (fields : List (String × Value))

/-- Replaces the entry for `key`, or adds one. -/
def setEntry {κ α : Type} [DecidableEq κ] (key : κ) (new : α) : List (κ × α) → List (κ × α)
  | [] => [(key, new)]
  | (other, old) :: rest => if other = key then (key, new) :: rest else (other, old) :: setEntry key new rest

/-- The entry for `key`. -/
def getEntry {κ α : Type} [DecidableEq κ] (key : κ) : List (κ × α) → Option α
  | [] => none
  | (other, value) :: rest => if other = key then some value else getEntry key rest

namespace Value

def ofAtom (atom : Atom) : Value := cell atom [] []

mutual
/-- Whether there is no hole anywhere in the value. -/
def intact : Value → Bool
  | hole => false
  | cell _ elements fields => allIntact elements && fieldsIntact fields
def allIntact : List Value → Bool
  | [] => true
  | value :: rest => value.intact && allIntact rest
def fieldsIntact : List (String × Value) → Bool
  | [] => true
  | (_, value) :: rest => value.intact && fieldsIntact rest
end

mutual
/-- What a copy of the value costs. -/
def cells : Value → Nat
  | hole => 1
  | cell _ elements fields => 1 + allCells elements + fieldCells fields
def allCells : List Value → Nat
  | [] => 0
  | value :: rest => value.cells + allCells rest
def fieldCells : List (String × Value) → Nat
  | [] => 0
  | (_, value) :: rest => value.cells + fieldCells rest
end

/-- The part at `path`, which must be intact and not below a hole. -/
def get (value : Value) : Path → Except Ending Value
  | [] => if value.intact then .ok value else .error .hole
  | field :: path =>
    match value with
    | hole => .error .hole
    | cell _ _ fields =>
      match getEntry field fields with
      | some part => part.get path
      | none => .error .error

/-- Overwrites the part at `path` and all below it. Only the last field may be new. -/
def put (value new : Value) : Path → Except Ending Value
  | [] => .ok new
  | field :: path =>
    match value with
    | hole => .error .hole
    | cell atom elements fields =>
      match getEntry field fields with
      | some part => (part.put new path).map fun part => cell atom elements (setEntry field part fields)
      | none => if path = [] then .ok (cell atom elements (setEntry field new fields)) else .error .error

end Value

end SystemM
