import SystemM.Model.Value

/-! Comparing values by their structure, and reaching their parts by index. -/

namespace SystemM.Value

/-- The entries of a dict with these elements. -/
def entries : List Value → List (Value × Value)
  | key :: value :: rest => (key, value) :: entries rest
  | _ => []

mutual
/-- Equality as it is within other values, where any two can be compared. -/
def equal : Value → Value → Bool
  | cell atom xs fields, cell other ys others => atom = other &&
    match atom with
    | .list => allEqual xs ys
    | .dict => xs.length = ys.length && entriesAmong xs (entries ys)
    | .unit | .code _ => fields.length = others.length && fieldsAmong fields others
    | _ => true
  | _, _ => false
def allEqual : List Value → List Value → Bool
  | x :: xs, y :: ys => x.equal y && allEqual xs ys
  | xs, ys => xs.isEmpty && ys.isEmpty
def entriesAmong : List Value → List (Value × Value) → Bool
  | key :: value :: rest, others =>
    others.any (fun other => key.equal other.1 && value.equal other.2) && entriesAmong rest others
  | _, _ => true
def fieldsAmong : List (String × Value) → List (String × Value) → Bool
  | (name, value) :: rest, others =>
    (getEntry name others).any (fun other => value.equal other) && fieldsAmong rest others
  | [], _ => true
end

mutual
/-- What `<` and its like go by. -/
def order : Value → Value → Option Ordering
  | cell (.integer a) _ _, cell (.integer b) _ _ => compare a b
  | cell (.real a) _ _, cell (.real b) _ _ => some (if a = b then .eq else if a.float < b.float then .lt else .gt)
  | cell (.string a) _ _, cell (.string b) _ _ => compare a b
  | cell .list xs _, cell .list ys _ => listOrder xs ys
  | _, _ => none
def listOrder : List Value → List Value → Option Ordering
  | x :: xs, y :: ys => if x.equal y then listOrder xs ys else x.order y
  | xs, ys => compare xs.length ys.length
end

/-- Which of the elements of a list or a dict is its part at `key`. -/
def position : (whole key : Value) → Option Nat
  | cell .list xs _, cell (.integer (.ofNat i)) _ _ => if i < xs.length then some i else none
  | cell .dict xs _, key => ((entries xs).findIdx? (·.1.equal key)).map (2 * · + 1)
  | _, _ => none

/-- `whole[key]`, or `whole.name`. -/
def part : (whole key : Value) → Option Value
  | cell _ _ fields, cell (.field name) _ _ => getEntry name fields
  | cell (.string s) _ _, cell (.integer (.ofNat i)) _ _ => s.toList[i]?.map fun c => ofAtom (.string c.toString)
  | whole@(cell _ xs _), key => (whole.position key).bind (xs[·]?)
  | hole, _ => none

/-- `whole`, with `new` as its part at `key`. Only a field or an entry can be added. -/
def withPart (new : Value) : (whole key : Value) → Option Value
  | cell atom xs fields, cell (.field name) _ _ => cell atom xs (setEntry name new fields)
  | whole@(cell atom xs fields), key =>
    match whole.position key with
    | some i => cell atom (xs.set i new) fields
    | none => if atom = .dict then cell atom (xs ++ [key, new]) fields else none
  | hole, _ => none

/-- `whole`, with `new` where `keys` lead. -/
def updated (whole new : Value) : (keys : List Value) → Option Value
  | [] => new
  | [key] => withPart new whole key
  | key :: keys => (whole.part key).bind fun part => (part.updated new keys).bind (withPart · whole key)

end SystemM.Value
