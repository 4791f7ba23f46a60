import SystemM.Model.Value

/-! Literals, operators and built-ins. All that the proofs use of them is that they make no holes. -/

namespace SystemM

inductive Arithmetic
  | add | subtract | multiply | divide | remainder

inductive Comparison
  | less | lessEqual | greater | greaterEqual

inductive Operator
  /-- A cell whose fields are the operands: a literal, a record, or a closure with its captures. -/
  | cell (atom : Atom) (fields : List String)
  | list
  | not | negate | equal
  | arithmetic (operator : Arithmetic)
  | compare (operator : Comparison)
  | len | at | range | append | concat | put

def Atom.ofInt? (n : Int) : Option Atom := if -2 ^ 63 ≤ n ∧ n < 2 ^ 63 then some (.integer n) else none

def Atom.isComparable : Atom → Bool
  | .integer _ | .boolean _ | .string _ => true
  | _ => false

def Arithmetic.apply : Arithmetic → Int → Int → Option Int
  | add, a, b => a + b
  | subtract, a, b => a - b
  | multiply, a, b => a * b
  | divide, a, b => if b = 0 then none else a.tdiv b
  | remainder, a, b => if b = 0 then none else a.tmod b

def Comparison.apply : Comparison → Int → Int → Bool
  | less, a, b => a < b
  | lessEqual, a, b => a ≤ b
  | greater, a, b => a > b
  | greaterEqual, a, b => a ≥ b

/-- The operators that give one new cell. They ignore their operands' fields. -/
def Operator.scalar : Operator → List Value → Option Atom
  | not, [.cell (.boolean a) _ _] => some (.boolean !a)
  | negate, [.cell (.integer a) _ _] => Atom.ofInt? (-a)
  | equal, [.cell a _ _, .cell b _ _] => if a.isComparable && b.isComparable then some (.boolean (a = b)) else none
  | arithmetic .add, [.cell (.string a) _ _, .cell (.string b) _ _] => some (.string (a ++ b))
  | arithmetic operator, [.cell (.integer a) _ _, .cell (.integer b) _ _] => (operator.apply a b).bind Atom.ofInt?
  | compare operator, [.cell (.integer a) _ _, .cell (.integer b) _ _] => some (.boolean (operator.apply a b))
  | len, [.cell (.string a) _ _] => some (.integer a.length)
  | len, [.cell .list elements _] => some (.integer elements.length)
  | _, _ => none

/-- `none` ends the run in `error`. -/
def Operator.apply : Operator → List Value → Option Value
  | cell atom fields, operands => some (.cell atom [] (fields.zip operands))
  | list, operands => some (.cell .list operands [])
  | .at, [.cell .list xs _, .cell (.integer (.ofNat i)) _ _] => xs[i]?
  | range, [.cell (.integer n) _ _] =>
    some (.cell .list ((List.range n.toNat).map fun i : Nat => .ofAtom (.integer i)) [])
  | append, [.cell .list xs fields, x] => some (.cell .list (xs ++ [x]) fields)
  | concat, [.cell .list xs fields, .cell .list ys _] => some (.cell .list (xs ++ ys) fields)
  | put, [.cell .list xs fields, .cell (.integer (.ofNat i)) _ _, x] =>
    if i < xs.length then some (.cell .list (xs.set i x) fields) else none
  | operator, operands => (operator.scalar operands).map .ofAtom

end SystemM
