import SystemM.Model.Check

/-! ILCR: one backward pass finds what is still demanded after each site, and every other copy becomes a move. -/

namespace SystemM

/-- Whether one place is demanded after each way out of a flow. -/
structure Demand where
  (next «break» «continue» «return» : Bool)

def Demand.at (after : Demand) : Exit → Bool
  | .next => after.next
  | .break => after.break
  | .continue => after.continue
  | .return => after.return
  | .fault => true

/-- What follows a loop's body, where `head` is what the loop itself demands. -/
def Demand.inLoop (after : Demand) (head : Bool) : Demand :=
  { after with next := head, «continue» := head, «break» := after.next }

/-- The market demands the whole closure. -/
def Demand.onExit (place : Place) : Demand :=
  let isClosure := place.root = .closure
  ⟨isClosure, isClosure, isClosure, isClosure⟩

/-- Whether some path demands `place` before it is supplied again. A second round of a loop demands nothing new. -/
def Flow.demands (place : Place) : Flow → Demand → Bool
  | op o, after => o.demands place || !o.supplies place && after.next
  | leave exit, after => after.at exit
  | seq first rest, after => first.demands place { after with next := rest.demands place after }
  | either one other, after => one.demands place after || other.demands place after
  | loop body, after => body.demands place (after.inLoop false)

/-- Whether a result of a move is a fault, or a hole that is demanded later. -/
def isHarm (after : Place → Demand) : Exit × Fact → Bool
  | (exit, .hole place) => (after place).at exit
  | (exit, _) => exit = .fault

/-- The sites that can't move. The facts say which variables may be aliases there, and of what. -/
def Flow.kept (c : Context) : Flow → List Fact → (Place → Demand) → List Site
  | op (.take site place), facts, after => if (facts.flatMap (·.ofMove place)).any (isHarm after) then [site] else []
  | op _, _, _ | leave _, _, _ => []
  | seq first rest, facts, after =>
    first.kept c facts (fun place => let later := after place; { later with next := rest.demands place later }) ++
    rest.kept c (leavingBy (· = .next) (first.sweep c facts)) after
  | either one other, facts, after => one.kept c facts after ++ other.kept c facts after
  | loop body, facts, after =>
    body.kept c (saturate (body.sweep c) c.rounds facts) fun place =>
      let later := after place; later.inLoop ((loop body).demands place later)

def Flow.canLeave : Flow → Exit → Bool
  | op _, exit => exit = .next
  | leave by_, exit => exit = by_
  | seq first rest, exit => exit ≠ .next && first.canLeave exit || first.canLeave .next && rest.canLeave exit
  | either one other, exit => one.canLeave exit || other.canLeave exit
  | loop body, .next => body.canLeave .break
  | loop body, exit => exit = .return && body.canLeave exit

def Flow.reachableSites : Flow → List Site
  | op (.take site _) => [site]
  | op _ | leave _ => []
  | seq first rest => first.reachableSites ++ if first.canLeave .next then rest.reachableSites else []
  | either one other => one.reachableSites ++ other.reachableSites
  | loop body => body.reachableSites

/-- A closure can't move itself, and a move from a `fwd` parameter may copy all of it. -/
def Body.pins (body : Body) : Place → Bool
  | ⟨.closure, []⟩ => true
  | ⟨.named name, _⟩ => body.ask name = .fwd
  | _ => false

def Body.pinned (body : Body) : List Site :=
  body.flow.ops.filterMap fun
    | .take site place => if body.pins place then some site else none
    | _ => none

/-- The copies that `sysm infer` may change: the program's own that some path reaches, unless pinned or marked. -/
def Program.candidates (p : Program) : List Site :=
  let fixed := p.marked ++ p.library ++ p.bodies.flatMap Body.pinned
  (p.bodies.flatMap (·.flow.reachableSites)).filter fun site => p.bid site = .copy ∧ site ∉ fixed

def Body.kept (body : Body) (bid : Site → Bid) : List Site :=
  body.flow.kept ⟨bid, body.flow.named⟩ body.entry Demand.onExit

/-- The moves that `sysm infer` makes. -/
def Program.moves (p : Program) : List Site :=
  let kept := p.bodies.flatMap (·.kept p.bid)
  p.candidates.filter (· ∉ kept)

def Program.ilcr (p : Program) : Program := p.withMoves p.moves

end SystemM
