import SystemM.Model.Flow

/-! The partition-safety check: one forward pass carries what may be true along every path. -/

namespace SystemM

/-- What an alias refers to: `place` itself, or else something at or below it. -/
structure Loan where
  place : Place
  isExact : Bool
  deriving DecidableEq

/-- Something that is true on some path. -/
inductive Fact
  | reached
  | hole (place : Place)
  | owner (x : Variable)
  | alias (x : Variable) (loan : Loan)
  deriving DecidableEq

/-- What the pass knows of one body, besides its flow. -/
structure Context where
  bid : Site → Bid
  named : List Place

/-- The loan for a part of what `loan` refers to. It stops growing past the named places, so loops come to rest. -/
def Loan.extend (loan : Loan) (named : List Place) (path : Path) : Loan :=
  if loan.isExact ∧ path ≠ elementPath then ⟨loan.place.extend path, loan.place.extend path ∈ named⟩
  else ⟨loan.place, false⟩

/-- Whether a hole at `hole` stops this operation. -/
def Op.demands (hole : Place) : Op → Bool
  | read place | take _ place => place.overlaps hole
  | put place _ => hole.contains place && hole ≠ place
  | _ => false

/-- Whether this operation overwrites a hole at `hole`. -/
def Op.supplies (hole : Place) : Op → Bool
  | put place _ => place.contains hole
  | _ => false

/-- What a move from `place` adds to `fact`. -/
def Fact.ofMove (place : Place) : Fact → List (Exit × Fact)
  | reached => [(.next, hole place)]
  | fact@(.alias x loan) =>
    (if x = place.root then [(.fault, fact)] else []) ++
    (if place.overlaps loan.place then [(.next, hole { root := x })] else [])
  | _ => []

/-- What assigning the whole of `x` makes of `fact`, where `source` is what `x` now aliases. -/
def Fact.rebound (named : List Place) (x : Variable) (source : Option Place) : Fact → List Fact
  | reached => if source.isNone then [reached, owner x] else [reached]
  | hole place => [hole place]
  | fact@(owner y) => (if y = x then [] else [fact]) ++ passOn y ⟨{ root := y }, true⟩
  | fact@(.alias y loan) => (if y = x then [] else [fact]) ++ passOn y loan
where
  passOn (y : Variable) (loan : Loan) : List Fact :=
    (source.filter (·.root = y)).toList.map fun place => .alias x (loan.extend named place.path)

/-- What becomes of one fact at one operation. -/
def Op.step (c : Context) : Op → Fact → List (Exit × Fact)
  | op, .hole place =>
    if op.demands place then [(.fault, .hole place)] else if op.supplies place then [] else [(.next, .hole place)]
  | take site place, fact => (.next, fact) :: if c.bid site = .move then fact.ofMove place else []
  | put place true, .reached => [(.next, .reached), (.next, .hole place)]
  | own x, .alias y loan => [(if x = y then .fault else .next, .alias y loan)]
  | rebind x source, fact => (fact.rebound c.named x (aliased c.bid source)).map (.next, ·)
  | sever place, .alias x loan =>
    (.next, .alias x loan) :: if place.overlaps loan.place then [(.next, .hole { root := x })] else []
  | _, fact => [(.next, fact)]

/-- The facts that leave by one of the `wanted` exits. -/
def leavingBy (wanted : Exit → Bool) (results : List (Exit × Fact)) : List Fact :=
  results.filterMap fun (exit, fact) => if wanted exit then some fact else none

/-- Adds what each round of a loop brings back, until that is nothing new. -/
def saturate (body : List Fact → List (Exit × Fact)) : (rounds : Nat) → List Fact → List Fact
  | 0, facts => facts
  | rounds + 1, facts =>
    match (leavingBy (·.outOfLoop.isNone) (body facts)).filter (· ∉ facts) with
    | [] => facts
    | new => saturate body rounds (facts ++ new.eraseDups)

/-- More rounds than a body has facts, so they never run out. -/
def Context.rounds (c : Context) : Nat :=
  let n := c.named.length
  2 + n + n + n * (n + (n + n * n))

/-- The facts at each way out of a flow, given those at its start. -/
def Flow.sweep (c : Context) : Flow → List Fact → List (Exit × Fact)
  | op o, facts => facts.flatMap (o.step c)
  | leave exit, facts => facts.map (exit, ·)
  | seq first rest, facts =>
    let results := first.sweep c facts
    results.filter (·.1 ≠ .next) ++ rest.sweep c (leavingBy (· = .next) results)
  | either one other, facts => (one.sweep c facts ++ other.sweep c facts).eraseDups
  | loop body, facts =>
    (body.sweep c (saturate (body.sweep c) c.rounds facts)).filterMap fun (exit, fact) => exit.outOfLoop.map (·, fact)

/-- One body, with its market. -/
structure Body where
  flow : Flow
  parameters : List String
  ask : String → Ask

def Program.bodies (p : Program) : List Body :=
  p.functions.zipIdx.map fun (function, index) => ⟨.ofStmt function.body, function.parameters, p.ask index⟩

/-- The market supplies the parameters and the closure. -/
def Body.factsOnEntry (body : Body) : Variable → List Fact
  | .closure => [.owner .closure]
  | x@(.named name) =>
    if name ∉ body.parameters then [.owner x, .hole { root := x }]
    else if body.ask name = .ref then [.alias x ⟨{ root := .caller }, false⟩]
    else [.owner x]
  | x => [.owner x, .hole { root := x }]

def Body.entry (body : Body) : List Fact :=
  .reached :: (body.flow.named.filter (·.path = [])).flatMap (body.factsOnEntry ·.root)

/-- The market demands the whole closure, however the body is left. -/
def isViolation : Exit × Fact → Bool
  | (exit, .hole place) => exit = .fault || place.root = .closure
  | (exit, _) => exit = .fault

def Body.partitionSafe (body : Body) (bid : Site → Bid) : Bool :=
  !(body.flow.sweep ⟨bid, body.flow.named⟩ body.entry).any isViolation

/-- The verdict of `sysm check`. -/
def Program.partitionSafe (p : Program) : Bool := p.bodies.all (·.partitionSafe p.bid)

end SystemM
