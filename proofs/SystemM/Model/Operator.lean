import SystemM.Model.Parts

/-! Literals, operators and built-ins. All that the proofs use of them is that they make no holes. -/

namespace SystemM

inductive Arithmetic
  | add | subtract | multiply | divide | remainder

inductive Operator
  /-- A cell whose fields are the operands: a literal, `dict()`, a record, or a closure with its captures. -/
  | cell (atom : Atom) (fields : List String)
  | list
  | not | negate | equal
  | arithmetic (operator : Arithmetic)
  /-- `<` and its like, by the orderings that they hold for. -/
  | compare (holds : Ordering → Bool)
  /-- `sqrt`, `floor` and the other functions of one real. -/
  | math (function : Float → Float)
  | len | at | range | append | concat | put | pop | remove | slice | find | has | get | entries
  | split | ord | chr | text | int | real | pow | readLines | readTable

/-- What `read_lines` and `read_table` give, or `none` for an error. -/
structure Files where
  lines : (path : String) → Option (List String) := fun _ => none
  table : (path : String) → (options : Value) → Option (List (List (String × Atom))) := fun _ _ => none

def Atom.ofInt? (n : Int) : Option Atom := if -2 ^ 63 ≤ n ∧ n < 2 ^ 63 then some (.integer n) else none

def Atom.ofFloat? (x : Float) : Option Atom := (Real.ofFloat? x).map real

/-- Whether the two can be the operands of `==`. -/
def Atom.isComparable : Atom → Atom → Bool
  | code _, _ | _, code _ | integer _, real _ | real _, integer _ => false
  | _, _ => true

def Atom.spell? : Atom → Option String
  | integer n => toString n
  | real x => x.spell
  | boolean b => toString b
  | string s => s
  | _ => none

def Arithmetic.apply : Arithmetic → Atom → Atom → Option Atom
  | add, .string a, .string b => some (.string (a ++ b))
  | add, .integer a, .integer b => Atom.ofInt? (a + b)
  | subtract, .integer a, .integer b => Atom.ofInt? (a - b)
  | multiply, .integer a, .integer b => Atom.ofInt? (a * b)
  | divide, .integer a, .integer b => if b = 0 then none else Atom.ofInt? (a.tdiv b)
  | remainder, .integer a, .integer b => if b = 0 then none else Atom.ofInt? (a.tmod b)
  | add, .real a, .real b => Atom.ofFloat? (a.float + b.float)
  | subtract, .real a, .real b => Atom.ofFloat? (a.float - b.float)
  | multiply, .real a, .real b => Atom.ofFloat? (a.float * b.float)
  | divide, .real a, .real b => Atom.ofFloat? (a.float / b.float)
  | _, _, _ => none

def between {α : Type} (items : List α) (start stop : Int) : Option (List α) :=
  if 0 ≤ start ∧ start ≤ stop ∧ stop ≤ items.length then some ((items.take stop.toNat).drop start.toNat) else none

def Atom.ofIndex (index : Option Nat) : Atom := integer (index.elim (-1) .ofNat)

/-- The operators that take atoms and give one. -/
def Operator.onAtoms : Operator → List Atom → Option Atom
  | not, [.boolean a] => some (.boolean !a)
  | negate, [.integer a] => Atom.ofInt? (-a)
  | negate, [.real a] => Atom.ofFloat? (-a.float)
  | arithmetic operator, [a, b] => operator.apply a b
  | math function, [.real a] => Atom.ofFloat? (function a.float)
  | pow, [.real a, .real b] => Atom.ofFloat? (a.float.pow b.float)
  | len, [.string s] => some (.integer s.length)
  | slice, [.string s, .integer a, .integer b] => (between s.toList a b).map (.string ∘ .ofList)
  | find, [.string s, .string part] =>
    some (.ofIndex ((List.range (s.length + 1)).find? fun i => part.toList.isPrefixOf (s.toList.drop i)))
  | ord, [.string s] => if let [c] := s.toList then some (.integer c.toNat) else none
  | chr, [.integer (.ofNat n)] => if n.isValidChar then some (.string (Char.ofNat n).toString) else none
  | text, [a] => a.spell?.map .string
  | int, [.integer n] => some (.integer n)
  | int, [.real x] => Atom.ofInt? (x.exact.num.tdiv x.exact.den)
  | int, [.string s] => (parseInteger s).bind Atom.ofInt?
  | real, [.integer n] => (Real.nearest? n).map .real
  | real, [.real x] => some (.real x)
  | real, [.string s] => (Real.parse s).map .real
  | _, _ => none

def Value.atom? : Value → Option Atom
  | cell atom _ _ => some atom
  | hole => none

/-- The operators that give one new cell. -/
def Operator.scalar : Operator → List Value → Option Atom
  | equal, [x@(.cell a _ _), y@(.cell b _ _)] => if a.isComparable b then some (.boolean (x.equal y)) else none
  | compare holds, [x, y] => (x.order y).map (.boolean ∘ holds)
  | len, [.cell .list xs _] => some (.integer xs.length)
  | len, [.cell .dict xs _] => some (.integer (Value.entries xs).length)
  | find, [.cell .list xs _, x] => some (.ofIndex (xs.findIdx? x.equal))
  | has, [dict@(.cell .dict _ _), key] => some (.boolean (dict.position key).isSome)
  | operator, operands => (operands.mapM Value.atom?).bind operator.onAtoms

/-- The operators that give a new list. -/
def Operator.elements (files : Files) : Operator → List Value → Option (List Value)
  | list, operands => operands
  | slice, [.cell .list xs _, .cell (.integer a) _ _, .cell (.integer b) _ _] => between xs a b
  | entries, [.cell .dict xs _] =>
    (Value.entries xs).map fun entry => Value.cell .unit [] [("key", entry.1), ("value", entry.2)]
  | range, [.cell (.integer a) _ _, .cell (.integer b) _ _] =>
    (List.range (b - a).toNat).map fun i : Nat => Value.ofAtom (.integer (a + i))
  | split, [.cell (.string s) _ _, .cell (.string separator) _ _] =>
    (if separator = "" then s.toList.map toString else s.splitOn separator).map fun s => Value.ofAtom (.string s)
  | readLines, [.cell (.string path) _ _] => (files.lines path).map (·.map fun line => .ofAtom (.string line))
  | readTable, [.cell (.string path) _ _, options] =>
    (files.table path options).map (·.map fun row => .cell .unit [] (row.map (.map id .ofAtom)))
  | _, _ => none

/-- `none` ends the run in `error`. -/
def Operator.apply (files : Files) : Operator → List Value → Option Value
  | cell atom fields, operands => some (.cell atom [] (fields.zip operands))
  | .at, [whole, key] => whole.part key
  | get, [dict@(.cell .dict _ _), key, default] => (dict.part key).getD default
  | put, [whole, key, new] => Value.withPart new whole key
  | append, [.cell .list xs fields, x] => some (.cell .list (xs ++ [x]) fields)
  | concat, [.cell .list xs fields, .cell .list ys _] => some (.cell .list (xs ++ ys) fields)
  | pop, [.cell .list xs fields] => if xs.isEmpty then none else some (.cell .list xs.dropLast fields)
  | remove, [whole@(.cell .list xs fields), i] => (whole.position i).map fun i => .cell .list (xs.eraseIdx i) fields
  | remove, [whole@(.cell .dict xs fields), key] =>
    some ((whole.position key).elim whole fun i => .cell .dict ((xs.eraseIdx i).eraseIdx (i - 1)) fields)
  | operator, operands =>
    ((operator.elements files operands).map (.cell .list · [])).or ((operator.scalar operands).map .ofAtom)

end SystemM
