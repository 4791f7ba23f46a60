import SystemM.Model.Operator

/-! Programs, with their names resolved. Bids and asks stand in tables, so a program shares its text with its
variants. -/

namespace SystemM

/-- A position where a name is taken. -/
abbrev Site := Nat

inductive Variable
  | named (name : String)
  /-- The running function's own value. It is the self name, and captures are its fields. -/
  | closure
  /-- Stands for an argument or a loop's list until it is used, since an alias can go stale meanwhile. -/
  | held (site : Option Site)
  /-- The owner of a `ref` parameter, which no body can name. -/
  | caller
  deriving DecidableEq

structure Place where
  root : Variable
  path : Path := []
  deriving DecidableEq

/-- Whether `inner` is `outer` or lies below it. -/
def Place.contains (outer inner : Place) : Bool := outer.root = inner.root && outer.path.isPrefixOf inner.path

def Place.overlaps (one other : Place) : Bool := one.contains other || other.contains one

def Place.extend (place : Place) (path : Path) : Place := ⟨place.root, place.path ++ path⟩

/-- Leads from a list to its elements. No program can spell it. -/
def elementPath : Path := ["<element>"]

inductive Bid
  | copy | move | ref
  deriving DecidableEq

inductive Ask
  | own | ref | fwd
  deriving DecidableEq

inductive Expr
  | read (place : Place)
  | take (site : Site) (place : Place)
  | apply (operator : Operator) (operands : List Expr)
  /-- `&&` and `||` are written with this. -/
  | choose (condition ifTrue ifFalse : Expr)
  /-- A call of a top-level function. -/
  | callFunction (function : Nat) (arguments : List Expr)
  /-- A call of the value in a place, which may change it. -/
  | call (callee : Place) (arguments : List Expr)

def Expr.constant (atom : Atom) : Expr := .apply (.cell atom []) []

/-- The value of `e`, which must be a Boolean, without its fields. -/
def Expr.truth (e : Expr) : Expr := choose e (constant (.boolean true)) (constant (.boolean false))

def Expr.and (left right : Expr) : Expr := choose left right.truth (constant (.boolean false))

def Expr.or (left right : Expr) : Expr := choose left (constant (.boolean true)) right.truth

/-- The site that an expression is, and its place. Only a site can give an alias. -/
def Expr.source : Expr → Option (Site × Place)
  | take site place => some (site, place)
  | _ => none

def Expr.holder (e : Expr) : Place := { root := .held (e.source.map (·.1)) }

/-- What the variable of `for x in e` is taken from. -/
def Expr.elementSource (e : Expr) : Option (Site × Place) :=
  e.source.map fun (site, _) => (site, e.holder.extend elementPath)

inductive Stmt
  | skip
  | seq (first rest : Stmt)
  | assign (target : Place) (value : Expr)
  /-- An assignment by index, such as `target[i].f += value`. -/
  | update (target : Place) (indices : List Expr) (operator : Option Arithmetic) (value : Expr)
  | null (target : Place)
  | observe (label : String) (value : Expr)
  | discard (value : Expr)
  | branch (condition : Expr) (ifTrue ifFalse : Stmt)
  /-- `while true`. -/
  | loop (body : Stmt)
  | forEach (target : Place) (list : Expr) (body : Stmt)
  | break
  | continue
  | return (value : Expr)

def Stmt.block (statements : List Stmt) : Stmt := statements.foldr seq skip

def Stmt.while : Expr → Stmt → Stmt
  | .apply (.cell (.boolean true) []) [], body => loop body
  | condition, body => loop (branch condition body .break)

structure Function where
  parameters : List String := []
  body : Stmt

structure Program where
  /-- Every body, closures too. The first is the top level: its parameters are the `supply` names, and it ends by
  observing the `demand` names. -/
  functions : List Function
  bid : Site → Bid := fun _ => .copy
  /-- By the function's index and the parameter's name. -/
  ask : Nat → String → Ask := fun _ _ => .own
  /-- The sites on lines marked `// sysm: keep`. -/
  marked : List Site := []
  /-- The sites within the built-in functions that are written in System M. Those are among `functions`. -/
  library : List Site := []
  /-- What it finds in any file that it reads. Its variants find the same. -/
  files : Files := {}

/-- The same program with no asks, and every bid a copy but for the library's moves. -/
def Program.canonical (p : Program) : Program :=
  { p with bid := fun site => if site ∈ p.library ∧ p.bid site = .move then .move else .copy, ask := fun _ _ => .own }

def Program.withMoves (p : Program) (moves : List Site) : Program :=
  { p with bid := fun site => if site ∈ moves then .move else p.bid site }

/-- The place that a variable becomes an alias of, when it is assigned from `source`. -/
def aliased (bid : Site → Bid) : Option (Site × Place) → Option Place
  | some (site, place) => if bid site = .ref then some place else none
  | none => none

end SystemM
