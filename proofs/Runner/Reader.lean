import SystemM.Model.Syntax

/-! Reads a program that is written as words in prefix order. A list begins with its length, and a text is the list
of its code points. `tests/src/export.rs` writes this form. -/

namespace Runner

open SystemM

abbrev Reader := StateT (List String) (Except String)

def word : Reader String := fun
  | [] => .error "the line ends too soon"
  | word :: rest => .ok (word, rest)

def integer : Reader Int := do
  let some n := (← word).toInt? | throw "expected a number"
  return n

def number : Reader Nat := Int.toNat <$> integer

def many {α : Type} (item : Reader α) : Reader (List α) := do (List.range (← number)).mapM fun _ => item

def text : Reader String := String.ofList <$> many (Char.ofNat <$> number)

def place : Reader Place := do
  match ← word with
  | "variable" => return ⟨.named (← text), ← many text⟩
  | "closure" => return ⟨.closure, ← many text⟩
  | other => throw s!"no place begins with {other}"

def atom : Reader Atom := do
  match ← word with
  | "unit" => return .unit
  | "integer" => .integer <$> integer
  | "real" => return .real ⟨.ofNat (← number)⟩
  | "field" => .field <$> text
  | "true" => return .boolean true
  | "false" => return .boolean false
  | "string" => .string <$> text
  | "code" => .code <$> number
  | other => throw s!"no atom begins with {other}"

def arithmetic : List (String × Arithmetic) :=
  [("+", .add), ("-", .subtract), ("*", .multiply), ("/", .divide), ("%", .remainder)]

def operators : List (String × Operator) := arithmetic.map (.map id .arithmetic) ++ [
  ("list", .list), ("dict", .cell .dict []), ("not", .not), ("negate", .negate), ("==", .equal),
  ("<", .compare (·.isLT)), ("<=", .compare (·.isLE)), (">", .compare (·.isGT)), (">=", .compare (·.isGE)),
  ("len", .len), ("at", .at), ("range", .range), ("append", .append), ("concat", .concat), ("put", .put),
  ("pop", .pop), ("remove", .remove), ("slice", .slice), ("find", .find), ("has", .has), ("get", .get),
  ("entries", .entries), ("split", .split), ("ord", .ord), ("chr", .chr), ("text", .text), ("int", .int),
  ("real", .real), ("pow", .pow), ("floor", .math .floor), ("ceil", .math .ceil), ("round", .math .round),
  ("sqrt", .math .sqrt), ("exp", .math .exp), ("log", .math .log), ("sin", .math .sin), ("cos", .math .cos),
  ("tan", .math .tan), ("atan", .math .atan), ("read_lines", .readLines), ("read_table", .readTable)]

def operator : Reader Operator := do
  match ← word with
  | "cell" => return .cell (← atom) (← many text)
  | name => (getEntry name operators).getDM (throw s!"there is no operator {name}")

partial def expr : Reader Expr := do
  match ← word with
  | "read" => .read <$> place
  | "take" => return .take (← number) (← place)
  | "apply" => return .apply (← operator) (← many expr)
  | "&&" => return .and (← expr) (← expr)
  | "||" => return .or (← expr) (← expr)
  | "callFunction" => return .callFunction (← number) (← many expr)
  | "call" => return .call (← place) (← many expr)
  | other => throw s!"no expression begins with {other}"

partial def stmt : Reader Stmt := do
  match ← word with
  | "block" => .block <$> many stmt
  | "assign" => return .assign (← place) (← expr)
  | "update" => return .update (← place) (← many expr) (getEntry (← word) arithmetic) (← expr)
  | "null" => .null <$> place
  | "observe" => return .observe (← text) (← expr)
  | "discard" => .discard <$> expr
  | "if" => return .branch (← expr) (← stmt) (← stmt)
  | "while" => return .while (← expr) (← stmt)
  | "for" => return .forEach (← place) (← expr) (← stmt)
  | "break" => return .break
  | "continue" => return .continue
  | "return" => .return <$> expr
  | other => throw s!"no statement begins with {other}"

/-- The functions; the sites that move, alias, are marked and are the library's; the parameters that ask `ref` and
`fwd`. -/
def program : Reader Program := do
  let functions ← many do return { parameters := ← many text, body := ← stmt }
  let moves ← many number
  let refs ← many number
  let marked ← many number
  let library ← many number
  let parameter : Reader (Nat × String) := do return (← number, ← text)
  let borrowed ← many parameter
  let forwarded ← many parameter
  return {
    functions, marked, library
    bid := fun site => if site ∈ moves then .move else if site ∈ refs then .ref else .copy
    ask := fun index name =>
      if (index, name) ∈ borrowed then .ref else if (index, name) ∈ forwarded then .fwd else .own }

/-- An input is a literal. -/
partial def constant : Expr → Option Value
  | .apply operator operands => do operator.apply {} (← operands.mapM constant)
  | _ => none

def input : Reader Value := do
  let some value := constant (← expr) | throw "an input must be a constant"
  return value

/-- Reads all of `line`. -/
def Reader.ofLine {α : Type} (reader : Reader α) (line : String) : IO α :=
  match reader.run ((line.splitOn " ").filter (· ≠ "\n")) with
  | .ok (result, []) => return result
  | .ok _ => throw (.userError "the line has words left over")
  | .error message => throw (.userError message)

end Runner
