import Runner.Reader
import SystemM.Model.Ilcr
import SystemM.Model.Machine

/-! Answers each line of standard input, a program and its inputs, with a line of JSON that holds the model's
results. Before that it may ask what a file holds, in a line that begins with `?`. -/

namespace Runner

open SystemM

def quote (text : String) : String :=
  let escape : Char → String
    | '"' => "\\\"" | '\\' => "\\\\" | '\n' => "\\n" | '\r' => "\\r" | '\t' => "\\t" | '\x08' => "\\b" | '\x0c' => "\\f"
    | c => if c < ' ' then "\\u00" ++ .ofList [Nat.digitChar (c.toNat / 16), Nat.digitChar (c.toNat % 16)]
        else c.toString
  "\"" ++ .join (text.toList.map escape) ++ "\""

def bracket (items : List String) : String := "[" ++ ", ".intercalate items ++ "]"

/-- A value as the trace shows it. -/
partial def spell : Value → String
  | .hole => "<hole>"
  | .cell atom elements fields =>
    let own := match atom with
      | .string s => quote s
      | .list => bracket (elements.map spell)
      | .dict =>
        if elements.isEmpty then "[:]"
        else bracket ((Value.entries elements).map fun (key, value) => s!"{spell key}: {spell value}")
      | .code _ => "<fn>"
      | _ => atom.spell?.getD ""
    let sorted := (fields.mergeSort (·.1 ≤ ·.1)).map fun (name, value) => s!"{name} = {spell value}"
    if atom = .unit ∨ !fields.isEmpty then own ++ "{" ++ ", ".intercalate sorted ++ "}" else own

def report (run : Run) : String :=
  let ending := match run.ending with
    | .ok => "ok" | .hole => "hole" | .error => "error" | .limit => "limit"
  bracket [bracket (run.trace.map fun (label, value) => quote s!"{label} = {spell value}"), quote ending,
    toString run.cellsCopied]

def fuel : Nat := 100000

def say (line : String) : IO Unit := do
  IO.println line
  (← IO.getStdout).flush

/-- The rows that a call gives. The model's files are a pure function, and asking is one while no file changes. -/
unsafe def ask (call : String) : Option (List Value) :=
  let exchange : IO (List Value) := do
    say ("?" ++ call)
    (many input).ofLine (← (← IO.getStdin).getLine)
  (unsafeIO exchange).toOption.bind (·.head?) |>.bind Value.elements?

unsafe def files : Files where
  lines path := ask s!"read_lines({quote path})" >>= List.mapM fun line => line.atom?.bind Atom.spell?
  table path options := ask s!"read_table({quote path}, {spell options})" >>= List.mapM fun
    | .cell _ _ columns => columns.mapM fun (name, value) => value.atom?.map (name, ·)
    | .hole => none

/-- The run as written and the canonical one, the verdict, and for a safe program its moves. -/
def answer (files : Files) : Reader String := do
  let p := { ← program with files }
  let inputs ← many input
  let safe := p.partitionSafe
  let moves := if safe then p.moves.mergeSort else []
  return bracket [report (p.run inputs fuel), report (p.canonical.run inputs fuel), toString safe, toString moves]

end Runner

unsafe def main : IO Unit := do
  repeat
    let line ← (← IO.getStdin).getLine
    if line.isEmpty then break
    Runner.say (← (Runner.answer Runner.files).ofLine line)
