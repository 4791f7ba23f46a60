import Runner.Reader
import SystemM.Model.Ilcr
import SystemM.Model.Machine

/-! Answers each line of standard input, a program and its inputs, with a line of JSON that holds the model's
results. -/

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
      | .unit => ""
      | .integer n => toString n
      | .boolean b => toString b
      | .string s => quote s
      | .list => bracket (elements.map spell)
      | .code _ => "<fn>"
    let sorted := (fields.mergeSort (·.1 ≤ ·.1)).map fun (name, value) => s!"{name} = {spell value}"
    if atom = .unit ∨ !fields.isEmpty then own ++ "{" ++ ", ".intercalate sorted ++ "}" else own

def report (run : Run) : String :=
  let ending := match run.ending with
    | .ok => "ok" | .hole => "hole" | .error => "error" | .limit => "limit"
  bracket [bracket (run.trace.map fun (label, value) => quote s!"{label} = {spell value}"), quote ending,
    toString run.cellsCopied]

def fuel : Nat := 100000

/-- The run as written and the canonical one, the verdict, and for a safe program its moves. -/
def answer : Reader String := do
  let p ← program
  let inputs ← many input
  let safe := p.partitionSafe
  let moves := if safe then p.moves.mergeSort else []
  return bracket [report (p.run inputs fuel), report (p.canonical.run inputs fuel), toString safe, toString moves]

end Runner

def main : IO Unit := do
  let stdin ← IO.getStdin
  let stdout ← IO.getStdout
  repeat
    let line ← stdin.getLine
    if line.isEmpty then break
    match Runner.answer.run ((line.splitOn " ").filter (· ≠ "\n")) with
    | .ok (answer, []) => stdout.putStrLn answer
    | .ok _ => throw (.userError "there are words after the inputs")
    | .error message => throw (.userError message)
    stdout.flush
