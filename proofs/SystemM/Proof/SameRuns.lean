import SystemM.Model.Ilcr
import SystemM.Proof.Lockstep

/-! A run that meets no hole is equivalent to the run of a variant that copies more. This needs no analysis. -/

namespace SystemM

/-- Whether a site can have the bid `bid` in the first run and `plainer` in the second. -/
def Pairing.Permits (pairing : Pairing) (bid plainer : Site → Bid) : Op → Prop
  | .take site place =>
    plainer site = bid site ∨ plainer site = .copy ∧ (pairing.sameAliases → ¬ pairing.forwarded place.root)
  | _ => True

def Program.pairing (p : Program) (sameAliases : Bool) (index : Nat) : Pairing :=
  ⟨sameAliases, fun x => ∃ name, x = .named name ∧ p.ask index name = .fwd⟩

/-- `q` is `p` with copies for some of its moves, and for none or all of its aliases. -/
structure Program.Plainer (sameAliases : Bool) (p q : Program) : Prop where
  functions : q.functions = p.functions
  files : q.files = p.files
  refs : ∀ site, q.bid site = .ref ↔ sameAliases ∧ p.bid site = .ref
  asks : ∀ index name, q.ask index name = if sameAliases then p.ask index name else .own
  sites : ∀ index function, p.functions[index]? = some function →
    ∀ o ∈ (Flow.ofStmt function.body).ops, (p.pairing sameAliases index).Permits p.bid q.bid o

def Argument.plainer (sameAliases : Bool) (argument : Argument) : Argument :=
  { argument with isAlias := sameAliases && argument.isAlias }

variable {pairing : Pairing} {p q : Program} {sameAliases : Bool}

theorem Program.Plainer.aliased (plainer : p.Plainer pairing.sameAliases q) (source : Option (Site × Place)) :
    aliased q.bid source = pairing.alias (aliased p.bid source) := by
  rcases source with _ | ⟨site, _⟩ <;> cases same : pairing.sameAliases <;>
    simp [SystemM.aliased, Pairing.alias, plainer.refs, same]

namespace Lockstep

theorem inOrder {α β : Type} {step plainer : α → Step β} (change : β → β) : ∀ {items : List α},
    (∀ item ∈ items, Lockstep pairing (step item) (plainer item) (change · = ·)) →
    Lockstep pairing (inOrder step items) (inOrder plainer items) (·.map change = ·)
  | [], _ => pure rfl
  | _ :: _, each => (each _ (.head _)).bind fun _ _ head =>
    (inOrder change fun _ member => each _ (.tail _ member)).bind fun _ _ tail => pure (head ▸ tail ▸ rfl)

theorem inOrder_eq {α β : Type} {step plainer : α → Step β} {items : List α}
    (each : ∀ item ∈ items, Lockstep pairing (step item) (plainer item)) :
    Lockstep pairing (SystemM.inOrder step items) (SystemM.inOrder plainer items) := by
  simpa using inOrder id each

theorem hold (plainer : p.Plainer pairing.sameAliases q) {eval plainerEval : Expr → Step Value} {e : Expr}
    (same : Lockstep pairing (eval e) (plainerEval e)) :
    Lockstep pairing (hold p.bid eval e) (hold q.bid plainerEval e) (·.plainer pairing.sameAliases = ·) :=
  same.andThen fun _ => (write _ (.refl _) (plainer.aliased _)).andThen fun _ => pure (by
    rw [plainer.aliased, Pairing.alias]
    cases pairing.sameAliases <;> rfl)

theorem round {body plainerBody rest plainerRest : Step Signal} (once : Lockstep pairing body plainerBody)
    (again : Lockstep pairing rest plainerRest) : Lockstep pairing (round body rest) (round plainerBody plainerRest) :=
  once.andThen fun
    | .next | .continue => again
    | .break | .return _ => pure rfl

theorem eachElement (plainer : p.Plainer pairing.sameAliases q) {target : Place} {list : Expr}
    {body plainerBody : Step Signal} (once : Lockstep pairing body plainerBody) : ∀ elements,
    Lockstep pairing (eachElement p.bid target list body elements) (eachElement q.bid target list plainerBody elements)
  | [] => (read _).andThen fun _ => pure rfl
  | _ :: rest => (read _).andThen fun _ => (write _ (.refl _) (plainer.aliased _)).andThen fun _ =>
    round once (eachElement plainer once rest)

theorem newPart {target : Place} {keys : List Value} {value plainerValue : Step Value}
    (same : Lockstep pairing value plainerValue) :
    ∀ operator, Lockstep pairing (newPart target keys value operator) (newPart target keys plainerValue operator)
  | none => same
  | some _ => (read _).andThen fun _ => (orError _).andThen fun _ => same.andThen fun _ =>
    (orError _).andThen fun _ => pure rfl

theorem inFrame {inner : Pairing} (same : inner.sameAliases = pairing.sameAliases) {frame fuller : Frame}
    (slots : ∀ x, (frame.get x).Paired inner x (fuller.get x)) {body plainerBody : Step Signal}
    (runs : Lockstep inner body plainerBody) :
    Lockstep pairing (inFrame frame body) (inFrame fuller plainerBody) fun left right =>
      left.1 = right.1 ∧ left.2.Emptier right.2 := by
  intro one other paired
  have := runs { one with frame } { other with frame := fuller } ⟨⟨paired.trace, same ▸ paired.cost⟩, slots⟩
  simp only [SystemM.inFrame]
  generalize body _ = left, plainerBody _ = right at this
  cases this with
  | hole => exact .hole
  | ended alike => exact .ended (same ▸ alike)
  | ok signal after =>
    exact .ok ⟨signal ▸ rfl, (after.slots _).value⟩ ⟨⟨after.trace, same ▸ after.cost⟩, paired.slots⟩

theorem enter (plainer : p.Plainer pairing.sameAliases q) {exec plainerExec : Stmt → Step Signal}
    (bodies : ∀ index function, p.functions[index]? = some function →
      Lockstep (p.pairing pairing.sameAliases index) (exec function.body) (plainerExec function.body))
    (callee : Value) (arguments : List Argument) :
    Lockstep pairing (enter p exec callee arguments)
      (enter q plainerExec callee (arguments.map (·.plainer pairing.sameAliases)))
      fun left right => left.1 = right.1 ∧ left.2.Emptier right.2 := by
  refine (orError _).andThen fun index => ?_
  rw [plainer.functions, List.length_map]
  cases found : p.functions[index]?.filter (·.parameters.length = arguments.length) with
  | none => exact throw _
  | some function =>
    simp only [SystemM.orError, pure_bind, List.zip_map_right, List.map_map, plainer.asks]
    refine (charge fun same => ?_).andThen fun _ =>
      inFrame (pairing := pairing) (inner := p.pairing pairing.sameAliases index) rfl (fun x => ?_)
        (bodies index function (Option.filter_eq_some_iff.mp found).1)
    · simp [same, Argument.plainer, Function.comp_def]
    simp only [Frame.get_cons]
    split
    · exact ⟨.refl _, by simp [Pairing.alias], by simp, nofun⟩
    induction function.parameters.zip arguments with
    | nil => exact ⟨.hole, by simp [Pairing.alias, Frame.get, getEntry], by simp [Frame.get, getEntry], nofun⟩
    | cons bound _ ih =>
      simp only [List.map_cons, Function.comp_apply, Prod.map, id, Frame.get_cons]
      split
      · subst x
        refine ⟨.refl _, ?_, ?_, ?_⟩ <;> cases pairing.sameAliases <;>
          simp +contextual [Argument.slot, Argument.plainer, Pairing.alias, Program.pairing]
      · exact ih

end Lockstep

theorem Flow.ops_ofOperands {o : Op} {e : Expr} {operands : List Expr} (member : e ∈ operands)
    (inside : o ∈ (ofExpr e).ops) :
    o ∈ (ofOperands operands).ops ∧ o ∈ (ofArguments operands).ops := by
  induction member <;> simp_all [ofOperands, ofArguments, ops]

theorem machine_lockstep (plainer : p.Plainer sameAliases q) (fuel : Nat) :
    (∀ index e, (∀ o ∈ (Flow.ofExpr e).ops, (p.pairing sameAliases index).Permits p.bid q.bid o) →
      Lockstep (p.pairing sameAliases index) (eval p fuel e) (eval q fuel e)) ∧
    (∀ index s, (∀ o ∈ (Flow.ofStmt s).ops, (p.pairing sameAliases index).Permits p.bid q.bid o) →
      Lockstep (p.pairing sameAliases index) (exec p fuel s) (exec q fuel s)) := by
  induction fuel with
  | zero => constructor <;> intros <;> simp only [eval, exec] <;> exact .throw _
  | succ fuel ih =>
    obtain ⟨expr, stmt⟩ := ih
    have bodies (index function found) := stmt index function.body (plainer.sites index function found)
    have operands (index) {operands : List Expr} (permitted : ∀ o ∈ (Flow.ofOperands operands).ops, _) :=
      Lockstep.inOrder_eq (items := operands) fun e member =>
        expr index e fun o inside => permitted o (Flow.ops_ofOperands member inside).1
    refine ⟨fun index e permitted => ?_, fun index s permitted => ?_⟩ <;>
      replace plainer : p.Plainer (p.pairing sameAliases index).sameAliases q := plainer
    · have given {arguments : List Expr} (permitted : ∀ o ∈ (Flow.ofArguments arguments).ops, _) :=
        Lockstep.inOrder (items := arguments) _ fun e member =>
          .hold plainer (expr index e fun o inside => permitted o (Flow.ops_ofOperands member inside).2)
      cases e <;> simp only [eval, Flow.ofExpr, Flow.ops, List.forall_mem_append] at permitted ⊢
      case read => exact .read _
      case take site place =>
        rcases permitted _ (.head _) with same | ⟨copy, free⟩
        · exact same ▸ .take _ _
        · rw [copy]
          cases p.bid site
          · exact .take _ _
          · exact .move_copy free
          · exact .ref_copy _
      case apply => exact (operands _ permitted).andThen fun _ => plainer.files ▸ .orError _
      case choose =>
        exact (expr _ _ permitted.1).andThen fun _ => (Lockstep.orError _).andThen fun
          | true => expr _ _ permitted.2.1
          | false => expr _ _ permitted.2.2
      case callFunction =>
        exact (given permitted.1).bind fun _ _ same => (Lockstep.inOrder_eq fun _ _ => .read _).andThen fun _ =>
          same ▸ (Lockstep.enter plainer bodies _ _).bind fun _ _ left => .pure left.1
      case call =>
        exact (given permitted.1).bind fun _ _ same => (Lockstep.claim _).andThen fun _ =>
          (Lockstep.inOrder_eq fun _ _ => .read _).andThen fun _ =>
            same ▸ (Lockstep.enter plainer bodies _ _).bind fun _ _ left =>
              (Lockstep.write _ left.2 (plainer.aliased none)).andThen fun _ => .pure left.1
    · cases s <;> simp only [exec, Flow.ofStmt, Flow.ops, List.forall_mem_append] at permitted ⊢
      case skip | «break» | «continue» => exact .pure rfl
      case seq =>
        exact (stmt _ _ permitted.1).andThen fun
          | .next => stmt _ _ permitted.2
          | .break | .continue | .return _ => .pure rfl
      case assign =>
        exact (expr _ _ permitted.1).andThen fun _ => (Lockstep.write _ (.refl _) (plainer.aliased _)).andThen fun _ =>
          .pure rfl
      case update e =>
        have value := expr index e fun o inside => permitted.2.1 o (by split; exact .tail _ inside; exact inside)
        exact (operands _ permitted.1).andThen fun _ => (value.newPart _).andThen fun _ =>
          (Lockstep.claim _).andThen fun _ => (Lockstep.orError _).andThen fun _ =>
            (Lockstep.write _ (.refl _) (plainer.aliased none)).andThen fun _ => .pure rfl
      case null => exact (Lockstep.write _ .hole (plainer.aliased none)).andThen fun _ => .pure rfl
      case observe => exact (expr _ _ permitted).andThen fun _ => (Lockstep.record _ _).andThen fun _ => .pure rfl
      case discard => exact (expr _ _ permitted).andThen fun _ => .pure rfl
      case branch =>
        exact (expr _ _ permitted.1).andThen fun _ => (Lockstep.orError _).andThen fun
          | true => stmt _ _ permitted.2.1
          | false => stmt _ _ permitted.2.2
      case loop body => exact .round (stmt _ body permitted) (stmt _ (.loop body) permitted)
      case forEach =>
        exact (Lockstep.hold plainer (expr _ _ permitted.1.1)).bind fun _ _ same =>
          same ▸ (Lockstep.orError _).andThen (Lockstep.eachElement plainer (stmt _ _ permitted.2.2.2.2))
      case «return» => exact (expr _ _ permitted.1).andThen fun _ => .pure rfl

theorem Program.Plainer.run (plainer : p.Plainer sameAliases q) {inputs : List Value} {fuel : Nat}
    (noHole : (p.run inputs fuel).ending ≠ .hole) :
    (p.run inputs fuel).Equivalent (q.run inputs fuel) ∧
      (sameAliases → (p.run inputs fuel).cellsCopied ≤ (q.run inputs fuel).cellsCopied) := by
  have := Lockstep.enter (pairing := p.pairing sameAliases 0) plainer
    (fun index function found => (machine_lockstep plainer fuel).2 index _ (plainer.sites index function found))
    (.ofAtom (.code 0)) (inputs.map fun value => { value }) {} {}
    ⟨⟨rfl, fun _ => Nat.le_refl _⟩, fun _ =>
      ⟨.hole, by simp [Pairing.alias, Frame.get, getEntry], by simp [Frame.get, getEntry], nofun⟩⟩
  simp only [List.map_map, Function.comp_def, Argument.plainer, Bool.and_false] at this
  unfold Program.run at noHole ⊢
  generalize enter p _ _ _ _ = left, enter q _ _ _ _ = right at this noHole
  cases this with
  | hole => exact absurd rfl noHole
  | ended alike | ok _ alike => exact ⟨⟨congrArg List.reverse alike.trace, rfl⟩, alike.cost⟩

theorem Program.canonical_plainer (p : Program) : p.Plainer false p.canonical where
  functions := rfl
  files := rfl
  refs := by grind [canonical]
  asks _ _ := rfl
  sites _ _ _ o _ := by cases o <;> simp [Pairing.Permits, canonical, Program.pairing]; grind

theorem Program.withMoves_plainer {moves : List Site} (candidates : moves ⊆ p.candidates) :
    (p.withMoves moves).Plainer true p := by
  have facts (site) (member : site ∈ moves) : p.bid site = .copy ∧ site ∉ p.bodies.flatMap Body.pinned := by
    have := (List.mem_filter.mp (candidates member)).2
    simp only [decide_eq_true_eq, List.mem_append, not_or] at this
    exact ⟨this.1, this.2.2⟩
  refine ⟨rfl, rfl, fun site => ?_, fun _ _ => rfl, fun index function found o inside => ?_⟩
  · by_cases member : site ∈ moves <;> simp [withMoves, member, facts site]
  cases o <;> try trivial
  case take site place =>
    by_cases member : site ∈ moves
    · refine .inr ⟨(facts site member).1, fun _ ⟨name, root, ask⟩ => (facts site member).2 ?_⟩
      refine List.mem_flatMap.mpr ⟨_, p.body_mem found, List.mem_filterMap.mpr ⟨_, inside, ?_⟩⟩
      cases place
      cases root
      simpa [Body.pins, withMoves] using ask
    · exact .inl (by simp [withMoves, member])

end SystemM
