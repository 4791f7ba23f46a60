import SystemM.Proof.Paths
import SystemM.Proof.Saturation

/-! The check accepts a body exactly when no path through it leads to a violation. -/

namespace SystemM

variable {c : Context} {Q : Post} {facts : List Fact} {flow : Flow}

def Post.Allows (Q : Post) (results : List (Exit × Fact)) : Prop := ∀ result ∈ results, Q result.1 result.2

theorem Post.allows_withNext {next : Fact → Prop} {results : List (Exit × Fact)} : (Q.withNext next).Allows results ↔
    Q.Allows (results.filter (·.1 ≠ .next)) ∧ ∀ fact ∈ leavingBy (· = .next) results, next fact := by
  have (exit : Exit) : Q.withNext next exit = if exit = .next then next else Q exit := by cases exit <;> rfl
  simp [Allows, this]
  grind

theorem Flow.next_known (roots : c.HasRoots) (names : c.Names flow) (known : ∀ fact ∈ facts, fact ∈ c.facts) :
    ∀ fact ∈ leavingBy (· = .next) (flow.sweep c facts), fact ∈ c.facts := by
  have := sweep_known roots names known
  simp
  grind

theorem Flow.allows_loop (roots : c.HasRoots) (names : c.Names flow) (known : ∀ fact ∈ facts, fact ∈ c.facts)
    {head : Fact → Prop} (wider : ∀ fact ∈ flow.head c facts, head fact) :
    Q.Allows ((loop flow).sweep c facts) ↔ (Q.inLoop head).Allows (flow.sweep c (flow.head c facts)) := by
  have closed := head_closed roots names known
  simp only [Post.Allows, sweep, List.forall_mem_filterMap]
  refine forall₂_congr fun result member => ?_
  have := closed result member
  cases out : result.1.outOfLoop <;> simp_all [Post.inLoop]

/-- What a loop's head keeps true, if one sweep of its body does. -/
theorem Flow.head_induction (roots : c.HasRoots) (names : c.Names flow) (known : ∀ fact ∈ facts, fact ∈ c.facts)
    {head : Fact → Prop} (start : ∀ fact ∈ facts, head fact)
    (round : ∀ facts, (∀ fact ∈ facts, fact ∈ c.facts) → (∀ fact ∈ facts, head fact) →
      (Q.inLoop head).Allows (flow.sweep c facts)) : ∀ fact ∈ flow.head c facts, head fact := by
  refine fun fact member => (saturate_induction (P := fun fact => fact ∈ c.facts ∧ head fact)
    (fun fact member => ⟨known fact member, start fact member⟩) ?_ fact member).2
  intro facts both result member again
  have known := fun fact member => (both fact member).1
  refine ⟨sweep_known roots names known result member, ?_⟩
  simpa [Post.inLoop, again] using round facts known (fun fact member => (both fact member).2) result member

theorem Flow.wp_iff_sweep (roots : c.HasRoots) (names : c.Names flow) (known : ∀ fact ∈ facts, fact ∈ c.facts) :
    (∀ fact ∈ facts, flow.wp c Q fact) ↔ Q.Allows (flow.sweep c facts) := by
  induction flow generalizing Q facts with
  | op o => simp only [wp, sweep, Post.Allows, List.forall_mem_flatMap]
  | leave exit => simp only [wp, sweep, Post.Allows, List.forall_mem_map]
  | seq first rest ihFirst ihRest =>
    have ⟨early, late⟩ := c.names_append names
    simp only [wp, sweep]
    rw [ihFirst early known, Post.allows_withNext, ihRest late (next_known roots early known)]
    exact List.forall_mem_append.symm
  | either one other ihOne ihOther =>
    have ⟨left, right⟩ := c.names_append names
    simp only [wp, imp_and, forall_and, ihOne left known, ihOther right known]
    simp only [sweep, Post.Allows, List.mem_eraseDups, List.forall_mem_append]
  | loop body ih =>
    have names : c.Names body := names
    have headKnown := head_known roots names known
    constructor
    · intro start
      have round (facts : List Fact) (known) (holds : ∀ fact ∈ facts, (loop body).wp c Q fact) :=
        (ih names known).mp fun fact member => wp_unroll (holds fact member)
      have head := head_induction roots names known start round
      exact (allows_loop roots names known head).mpr (round _ headKnown head)
    · intro allowed fact member
      exact ⟨(· ∈ body.head c facts), subset_saturate fact member,
        (ih names headKnown).mpr ((allows_loop roots names known fun _ => id).mp allowed)⟩

/-- What a body's market allows where the body is left. -/
def market : Post := fun exit fact => isViolation (exit, fact) = false

theorem market_noFault : market.NoFault := by
  intro fact
  cases fact <;> simp [market, isViolation]

variable {bid : Site → Bid} {body : Body}

theorem Place.mem_ancestors {outer place : Place} :
    outer ∈ place.ancestors ↔ ∃ length ≤ place.path.length, ⟨place.root, place.path.take length⟩ = outer := by
  simp [ancestors, Nat.lt_succ_iff]

theorem Flow.named_hasRoots : Context.HasRoots ⟨bid, flow.named⟩ := by
  simp only [Context.HasRoots, named, List.mem_cons, List.mem_eraseDups, List.mem_flatMap, Place.mem_ancestors]
  rintro place (rfl | rfl | ⟨inner, mentioned, _, _, rfl⟩)
  · simp
  · simp
  · exact .inr (.inr ⟨inner, mentioned, 0, by simp⟩)

theorem Flow.named_names : Context.Names ⟨bid, flow.named⟩ flow := by
  simp only [Context.Names, named, List.mem_cons, List.mem_eraseDups, List.mem_flatMap, Place.mem_ancestors]
  exact fun o member place mentioned => .inr (.inr ⟨place, ⟨o, member, mentioned⟩, place.path.length, by simp⟩)

theorem Body.entry_known : ∀ fact ∈ body.entry, fact ∈ Context.facts ⟨bid, body.flow.named⟩ := by
  have caller : ⟨{ root := .caller }, false⟩ ∈ Context.loans ⟨bid, body.flow.named⟩ := by
    simp [Context.loans, Flow.named]
  simp only [Context.mem_facts Flow.named_hasRoots, entry, List.forall_mem_cons, List.forall_mem_flatMap,
    List.forall_mem_filter, true_and]
  rintro ⟨x, path⟩ named whole
  cases x <;> simp only [factsOnEntry] <;> grind

theorem Body.partitionSafe_iff :
    body.partitionSafe bid ↔ ∀ fact ∈ body.entry, body.flow.wp ⟨bid, body.flow.named⟩ market fact := by
  rw [Flow.wp_iff_sweep Flow.named_hasRoots Flow.named_names entry_known]
  simp [partitionSafe, Post.Allows, market]

/-- The check lists only the variables that a body mentions, and the others can do no harm. -/
theorem Body.wp_of_partitionSafe (safe : body.partitionSafe bid) {x : Variable} :
    ∀ fact ∈ body.factsOnEntry x, body.flow.wp ⟨bid, body.flow.named⟩ market fact := by
  intro fact member
  rw [partitionSafe_iff] at safe
  by_cases named : { root := x } ∈ body.flow.named
  · exact safe fact (.tail _ (List.mem_flatMap.mpr ⟨{ root := x }, by simpa using named, member⟩))
  · have notClosure : x ≠ .closure := by rintro rfl; simp [Flow.named] at named
    refine Flow.wp_of_unmentioned (x := x) ?_ ?_ ?_ (safe .reached (.head _))
    · rintro o inFlow place mentioned rfl
      exact named (Flow.named_hasRoots (bid := bid) place (Flow.named_names (bid := bid) o inFlow place mentioned))
    · intro exit fact
      cases fact <;> simp_all [market, isViolation, Fact.IsAbout]
    · cases x <;> simp only [factsOnEntry] at member <;> grind [Fact.IsAbout]

end SystemM
