import SystemM.Model.Syntax

/-! A body as the analysis sees it: operations on places, in any order that its branches and loops allow. -/

namespace SystemM

/-- Each operation but `take` stands for the machine's step of the same name. -/
inductive Op
  | read (place : Place)
  | take (site : Site) (place : Place)
  /-- With `isNull`, what is put is a hole. -/
  | put (place : Place) (isNull : Bool)
  | own (x : Variable)
  | rebind (x : Variable) (source : Option (Site × Place))
  | sever (place : Place)

/-- Where a path leads. It leads to `fault` where the machine might end in `hole`. -/
inductive Exit
  | next | break | continue | return | fault
  deriving DecidableEq

inductive Flow
  | op (op : Op)
  | leave (exit : Exit)
  | seq (first rest : Flow)
  | either (one other : Flow)
  | loop (body : Flow)

infixr:60 " ;; " => Flow.seq

namespace Flow

def claim (place : Place) : Flow := op (.own place.root) ;; op (.sever place) ;; op (.read place)

def write (target : Place) (source : Option (Site × Place) := none) (isNull := false) : Flow :=
  op (if target.path = [] then .rebind target.root source else .own target.root) ;;
  op (.put target isNull) ;; op (.sever target)

def readHolders : List Expr → Flow
  | [] => leave .next
  | e :: rest => op (.read e.holder) ;; readHolders rest

mutual
def ofExpr : Expr → Flow
  | .read place => op (.read place)
  | .take site place => op (.take site place)
  | .apply _ operands => ofOperands operands
  | .choose condition ifTrue ifFalse => ofExpr condition ;; either (ofExpr ifTrue) (ofExpr ifFalse)
  | .callFunction _ arguments => ofArguments arguments ;; readHolders arguments
  | .call callee arguments => ofArguments arguments ;; claim callee ;; readHolders arguments ;; write callee
def ofOperands : List Expr → Flow
  | [] => leave .next
  | e :: rest => ofExpr e ;; ofOperands rest
def ofArguments : List Expr → Flow
  | [] => leave .next
  | e :: rest => (ofExpr e ;; write e.holder e.source) ;; ofArguments rest
end

def ofStmt : Stmt → Flow
  | .skip => leave .next
  | .seq first rest => ofStmt first ;; ofStmt rest
  | .assign target e => ofExpr e ;; write target e.source
  | .update target indices operator e =>
    ofOperands indices ;; (if operator.isSome then op (.read target) ;; ofExpr e else ofExpr e) ;;
    claim target ;; write target
  | .null target => write target (isNull := true)
  | .observe _ e | .discard e => ofExpr e
  | .branch condition ifTrue ifFalse => ofExpr condition ;; either (ofStmt ifTrue) (ofStmt ifFalse)
  | .loop body => loop (ofStmt body)
  | .forEach target list body =>
    (ofExpr list ;; write list.holder list.source) ;;
    loop (op (.read list.holder) ;; either (leave .break) (write target list.elementSource ;; ofStmt body))
  | .break => leave .break
  | .continue => leave .continue
  | .return e => ofExpr e ;; leave .return

def ops : Flow → List Op
  | op o => [o]
  | leave _ => []
  | seq one other | either one other => one.ops ++ other.ops
  | loop body => body.ops

end Flow

def Op.places : Op → List Place
  | read place | take _ place | put place _ | sever place => [place]
  | own x | rebind x none => [{ root := x }]
  | rebind x (some (_, place)) => [{ root := x }, place]

/-- The place and all above it. -/
def Place.ancestors (place : Place) : List Place :=
  (List.range (place.path.length + 1)).map fun length => ⟨place.root, place.path.take length⟩

/-- The places that a body mentions, and all above them. -/
def Flow.named (flow : Flow) : List Place :=
  { root := .closure } :: { root := .caller } :: ((flow.ops.flatMap Op.places).flatMap Place.ancestors).eraseDups

/-- Where a loop is left when its body is left by this exit, unless that starts another round. -/
def Exit.outOfLoop : Exit → Option Exit
  | next | .continue => none
  | .break => some next
  | exit => some exit

end SystemM
