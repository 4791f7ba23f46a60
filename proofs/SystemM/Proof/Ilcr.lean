import SystemM.Model.Ilcr
import SystemM.Proof.Check

/-! A set of moves is safe exactly when the backward pass keeps none of its sites. -/

namespace SystemM

variable {c : Context} {Q : Post} {facts : List Fact} {flow : Flow} {moves : List Site}

theorem Flow.wp_hole {place : Place} {after : Demand} (agree : ∀ exit, Q exit (.hole place) ↔ after.at exit = false) :
    flow.wp c Q (.hole place) ↔ flow.demands place after = false := by
  induction flow generalizing Q after with
  | op o => cases demanded : o.demands place <;> cases supplied :
      o.supplies place <;> simp_all [wp, demands, Op.step, Demand.at]
  | leave exit => exact agree exit
  | seq first rest ihFirst ihRest =>
    refine ihFirst fun exit => ?_
    cases exit <;> first | exact ihRest agree | exact agree _
  | either one other ihOne ihOther => simp [wp, demands, ihOne agree, ihOther agree]
  | loop body ih =>
    have round {head : Fact → Prop} (start : head (.hole place)) :
        body.wp c (Q.inLoop head) (.hole place) ↔ (loop body).demands place after = false :=
      ih fun exit => by cases exit <;> simp [Post.inLoop, Demand.inLoop, Demand.at, Exit.outOfLoop, agree, start]
    constructor
    · exact fun ⟨_, start, kept⟩ => (round start).mp (kept _ start)
    · refine fun free => ⟨(· = .hole place), rfl, ?_⟩
      rintro _ rfl
      exact (round (head := (· = .hole place)) rfl).mpr free

/-- `after` lists exactly the holes that `Q` forbids. -/
structure Post.Agrees (Q : Post) (after : Place → Demand) : Prop where
  noFault : Q.NoFault
  holes : ∀ place exit, Q exit (.hole place) ↔ (after place).at exit = false

def Context.withMoves (c : Context) (moves : List Site) : Context :=
  { c with bid := fun site => if site ∈ moves then .move else c.bid site }

variable {after : Place → Demand}

theorem Fact.ofMove_allowed (agree : Q.Agrees after) (place : Place) (fact : Fact) :
    Q.Allows (fact.ofMove place) ↔ (fact.ofMove place).any (isHarm after) = false := by
  have noFault := agree.noFault fact
  cases fact <;> simp only [Post.Allows, ofMove]
  case alias => split <;> split <;> simp [isHarm, agree.holes, noFault]
  all_goals simp [isHarm, agree.holes]

theorem Op.wp_withMoves (copies : ∀ site ∈ moves, c.bid site = .copy) (agree : Q.Agrees after) (o : Op) (fact : Fact) :
    (Flow.op o).wp (c.withMoves moves) Q fact ↔ (Flow.op o).wp c Q fact ∧
      ∀ site place, o = .take site place → site ∈ moves → (fact.ofMove place).any (isHarm after) = false := by
  have same (source) : aliased (c.withMoves moves).bid source = aliased c.bid source := by
    unfold aliased Context.withMoves
    grind
  rcases o with _ | ⟨site, place⟩ | ⟨_, _ | _⟩ | _ | _ | _
  case take =>
    simp only [take.injEq, and_imp, forall_apply_eq_imp_iff, forall_eq', ← Fact.ofMove_allowed agree]
    have := copies site
    by_cases site ∈ moves <;> cases fact <;> simp_all [Flow.wp, step, Context.withMoves, Post.Allows, Fact.ofMove] <;>
      grind
  all_goals cases fact <;> simp only [Flow.wp, step, same] <;> simp [Context.withMoves]

theorem Flow.wp_withMoves (copies : ∀ site ∈ moves, c.bid site = .copy) (roots : c.HasRoots) (names : c.Names flow)
    (known : ∀ fact ∈ facts, fact ∈ c.facts) (agree : Q.Agrees after) :
    (∀ fact ∈ facts, flow.wp (c.withMoves moves) Q fact) ↔
      (∀ fact ∈ facts, flow.wp c Q fact) ∧ ∀ site ∈ flow.kept c facts after, site ∉ moves := by
  induction flow generalizing Q after facts with
  | op o =>
    simp only [Op.wp_withMoves copies agree, imp_and, forall_and]
    refine and_congr_right fun _ => ?_
    cases o <;> simp [kept]
    grind
  | leave exit => simp [wp, kept]
  | seq first rest ihFirst ihRest =>
    have ⟨early, late⟩ := c.names_append names
    have between : (Q.withNext (rest.wp (c.withMoves moves) Q)).Agrees
        fun place => { after place with next := rest.demands place (after place) } :=
      ⟨agree.noFault, fun place exit => by
        cases exit <;> first | exact wp_hole (agree.holes place) | exact agree.holes place _⟩
    simp only [wp, kept, List.forall_mem_append]
    rw [ihFirst early known between, wp_iff_sweep roots early known, wp_iff_sweep roots early known,
      Post.allows_withNext, Post.allows_withNext, ihRest late (next_known roots early known) agree]
    grind
  | either one other ihOne ihOther =>
    have ⟨left, right⟩ := c.names_append names
    simp only [wp, kept, List.forall_mem_append, imp_and, forall_and, ihOne left known agree, ihOther right known agree]
    grind
  | loop body ih =>
    have names : c.Names body := names
    have headKnown := head_known roots names known
    have inside {head : Fact → Prop}
        (holes : ∀ place, head (.hole place) ↔ (loop body).wp (c.withMoves moves) Q (.hole place)) :
        (Q.inLoop head).Agrees fun place => (after place).inLoop ((loop body).demands place (after place)) :=
      ⟨agree.noFault, fun place exit => by
        cases exit <;> first | exact (holes place).trans (wp_hole (agree.holes place)) | exact agree.holes place _⟩
    rw [wp_iff_sweep (flow := loop body) roots names known]
    constructor
    · intro start
      have round (facts : List Fact) (known) (holds : ∀ fact ∈ facts, (loop body).wp (c.withMoves moves) Q fact) :=
        ((ih names known (inside fun _ => .rfl)).mp fun fact member => wp_unroll (holds fact member)).imp_left
          (wp_iff_sweep roots names known).mp
      have head := head_induction roots names known start fun facts known holds => (round facts known holds).1
      exact (round _ headKnown head).imp_left (allows_loop roots names known head).mpr
    · intro ⟨allowed, free⟩ fact member
      have round {head : Fact → Prop} (wider : ∀ fact ∈ body.head c facts, head fact) :=
        (wp_iff_sweep roots names headKnown).mpr ((allows_loop roots names known wider).mp allowed)
      -- The new moves add only holes that the loop doesn't demand.
      let head (fact : Fact) := fact ∈ body.head c facts ∨ (loop body).wp (c.withMoves moves) Q fact
      have holes (place : Place) : head (.hole place) ↔ (loop body).wp (c.withMoves moves) Q (.hole place) :=
        or_iff_right_of_imp fun member =>
          (wp_hole (agree.holes place)).mpr
            ((wp_hole (c := c) (flow := loop body) (agree.holes place)).mp ⟨_, member, round fun _ => id⟩)
      refine ⟨head, .inl (subset_saturate fact member), fun fact holds => holds.elim ?_ ?_⟩
      · exact (ih names headKnown (inside holes)).mpr ⟨round fun _ => .inl, free⟩ fact
      · exact fun holds => wp_mono (Post.inLoop_mono (fun _ _ => id) fun _ => .inr) (wp_unroll holds)

variable {p : Program}

theorem Program.partitionSafe_withMoves (copies : ∀ site ∈ moves, p.bid site = .copy) :
    (p.withMoves moves).partitionSafe ↔ p.partitionSafe ∧ ∀ site ∈ p.bodies.flatMap (·.kept p.bid), site ∉ moves := by
  simp only [partitionSafe, List.all_eq_true, List.forall_mem_flatMap, ← forall_and, Body.partitionSafe_iff]
  refine forall₂_congr fun body _ => ?_
  exact Flow.wp_withMoves (c := ⟨p.bid, body.flow.named⟩) copies Flow.named_hasRoots Flow.named_names Body.entry_known
    ⟨market_noFault, fun _ exit => by cases exit <;> simp [market, isViolation, Demand.at, Demand.onExit]⟩

theorem Program.mem_candidates {site : Site} : site ∈ p.candidates ↔
    site ∈ p.bodies.flatMap (·.flow.reachableSites) ∧ p.bid site = .copy ∧
      site ∉ p.marked ++ p.library ++ p.bodies.flatMap Body.pinned := by
  simp only [candidates, List.mem_filter, decide_eq_true_eq]

theorem Program.mem_moves {site : Site} :
    site ∈ p.moves ↔ site ∈ p.candidates ∧ site ∉ p.bodies.flatMap (·.kept p.bid) := by
  simp only [Program.moves, List.mem_filter, decide_eq_true_eq]

/-- Moves don't affect each other: a set of them is safe exactly when ILCR makes them all. -/
theorem Program.withMoves_safe_iff (safe : p.partitionSafe) (candidates : moves ⊆ p.candidates) :
    (p.withMoves moves).partitionSafe ↔ moves ⊆ p.moves := by
  rw [partitionSafe_withMoves fun _ member => (mem_candidates.mp (candidates member)).2.1]
  exact ⟨fun ⟨_, free⟩ site member => mem_moves.mpr ⟨candidates member, fun kept => free site kept member⟩,
    fun made => ⟨safe, fun _ kept member => (mem_moves.mp (made member)).2 kept⟩⟩

theorem Program.moves_subset_candidates : p.moves ⊆ p.candidates := fun _ member => (mem_moves.mp member).1

theorem Program.ilcr_safe (safe : p.partitionSafe) : p.ilcr.partitionSafe :=
  (withMoves_safe_iff safe moves_subset_candidates).mpr fun _ => id

theorem Program.ilcr_moves (safe : p.partitionSafe) : p.ilcr.moves = [] := by
  refine List.eq_nil_iff_forall_not_mem.mpr fun site member => ?_
  have ⟨reachable, copy, free⟩ := mem_candidates.mp (moves_subset_candidates member)
  have ⟨new, copy⟩ : site ∉ p.moves ∧ p.bid site = .copy := by
    simp only [ilcr, withMoves] at copy
    grind
  have further : (p.ilcr.withMoves [site]).partitionSafe :=
    (withMoves_safe_iff (ilcr_safe safe) (by simpa using moves_subset_candidates member)).mpr (by simpa using member)
  have same : p.ilcr.withMoves [site] = p.withMoves (site :: p.moves) := by
    simp only [ilcr, withMoves]
    grind
  have candidates : site :: p.moves ⊆ p.candidates :=
    List.cons_subset.mpr ⟨mem_candidates.mpr ⟨reachable, copy, free⟩, moves_subset_candidates⟩
  exact new ((withMoves_safe_iff safe candidates).mp (same ▸ further) (.head _))

theorem Program.ilcr_ilcr (safe : p.partitionSafe) : p.ilcr.ilcr = p.ilcr := by
  rw [ilcr, ilcr_moves safe]
  simp [withMoves]

end SystemM
