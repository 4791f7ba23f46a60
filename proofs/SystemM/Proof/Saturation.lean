import SystemM.Model.Check

/-! A body has finitely many facts, so the check's loops come to rest before their rounds run out. -/

namespace SystemM

def Context.loans (c : Context) : List Loan :=
  c.named.map (⟨·, true⟩) ++
  (c.named ++ c.named.flatMap fun outer => c.named.map (outer.extend ·.path)).map (⟨·, false⟩)

def Context.facts (c : Context) : List Fact :=
  .reached :: c.named.map .hole ++ c.named.map (.owner ·.root) ++
  c.named.flatMap fun place => c.loans.map (.alias place.root)

/-- Whether every place of the flow is a named one, as its variable is. -/
def Context.Names (c : Context) (flow : Flow) : Prop := ∀ o ∈ flow.ops, ∀ place ∈ o.places, place ∈ c.named

def Context.HasRoots (c : Context) : Prop := ∀ place ∈ c.named, { root := place.root } ∈ c.named

variable {c : Context} {facts : List Fact} {flow : Flow}

theorem Context.length_facts (c : Context) : c.facts.length < c.rounds := by
  simp [facts, loans, rounds, List.length_flatMap, List.map_const', List.sum_replicate_nat]
  omega

theorem Context.extend_mem_loans {loan : Loan} {place : Place} (known : loan ∈ c.loans) (named : place ∈ c.named) :
    loan.extend c.named place.path ∈ c.loans := by
  obtain ⟨owner, isExact⟩ := loan
  by_cases owner.extend place.path ∈ c.named <;> cases isExact <;>
    simp_all [loans, Loan.extend] <;> grind

theorem Context.mem_facts (roots : c.HasRoots) {fact : Fact} : fact ∈ c.facts ↔
    match fact with
    | .reached => True
    | .hole place => place ∈ c.named
    | .owner x => { root := x } ∈ c.named
    | .alias x loan => { root := x } ∈ c.named ∧ loan ∈ c.loans := by
  unfold HasRoots at roots
  cases fact <;> simp [facts] <;> grind

theorem Fact.rebound_known (roots : c.HasRoots) {x : Variable} {source : Option Place}
    (target : { root := x } ∈ c.named)
    (named : ∀ place ∈ source, place ∈ c.named) {fact : Fact} (known : fact ∈ c.facts) :
    ∀ result ∈ fact.rebound c.named x source, result ∈ c.facts := by
  have passedOn {y loan} (known : loan ∈ c.loans) :
      ∀ result ∈ rebound.passOn c.named x source y loan, result ∈ c.facts := by
    simp only [rebound.passOn, List.forall_mem_map, c.mem_facts roots, Option.mem_toList, Option.filter_eq_some_iff]
    exact fun place member => ⟨target, c.extend_mem_loans known (named place member.1)⟩
  have parts := (c.mem_facts roots).mp known
  cases fact <;> simp only [rebound, List.forall_mem_append]
  case reached => split <;> simp [c.mem_facts roots, target]
  case hole => simpa using known
  case owner => exact ⟨by simp [known], passedOn (by simpa [Context.loans] using parts)⟩
  case alias => exact ⟨by simp [known], passedOn parts.2⟩

theorem Op.step_known (roots : c.HasRoots) {o : Op} (names : ∀ place ∈ o.places, place ∈ c.named) {fact : Fact}
    (known : fact ∈ c.facts) : ∀ result ∈ o.step c fact, result.2 ∈ c.facts := by
  rcases o with _ | _ | ⟨_, _ | _⟩ | _ | ⟨x, source⟩ | _
  case rebind =>
    have := Fact.rebound_known (x := x)
        (source := aliased c.bid source) roots (names _ (by cases source <;> simp [places]))
      (by rcases source with _ | ⟨_, _⟩ <;> simp_all [aliased, places]) known
    cases fact <;> simp_all [step, demands, supplies]
  all_goals
    simp only [places, List.forall_mem_singleton] at names
    have parts := (c.mem_facts roots).mp known
    have hole (place : Place) := c.mem_facts (fact := .hole place) roots
    cases fact <;> simp only [step, Fact.ofMove] <;> grind

@[simp] theorem mem_leavingBy {wanted : Exit → Bool} {results : List (Exit × Fact)} {fact : Fact} :
    fact ∈ leavingBy wanted results ↔ ∃ exit, (exit, fact) ∈ results ∧ wanted exit := by
  simp [leavingBy]

section
variable {body : List Fact → List (Exit × Fact)} {rounds : Nat}

theorem saturate_induction {P : Fact → Prop} (start : ∀ fact ∈ facts, P fact)
    (round : ∀ facts, (∀ fact ∈ facts, P fact) → ∀ result ∈ body facts, result.1.outOfLoop = none → P result.2) :
    ∀ fact ∈ saturate body rounds facts, P fact := by
  induction rounds generalizing facts with
  | zero => exact start
  | succ rounds ih =>
    unfold saturate
    split
    · exact start
    · apply ih
      have := round facts start
      simp
      grind

theorem subset_saturate : ∀ fact ∈ facts, fact ∈ saturate body rounds facts := by
  induction rounds generalizing facts with
  | zero => exact fun _ => id
  | succ rounds ih =>
    unfold saturate
    split
    · exact fun _ => id
    · exact fun fact member => ih fact (by simp [member])

theorem countP_lt {α : Type} {p q : α → Bool} {items : List α} (weaker : ∀ item, p item → q item) {item : α}
    (member : item ∈ items) (lost : ¬ p item) (had : q item) : items.countP p < items.countP q := by
  induction items with
  | nil => cases member
  | cons head rest ih =>
    have : rest.countP p ≤ rest.countP q := List.countP_mono_left fun item _ => weaker item
    grind

theorem saturate_closed {all : List Fact} (known : ∀ fact ∈ facts, fact ∈ all)
    (stays : ∀ facts, (∀ fact ∈ facts, fact ∈ all) → ∀ result ∈ body facts, result.2 ∈ all)
    (enough : all.countP (· ∉ facts) < rounds) :
    ∀ result ∈ body (saturate body rounds facts), result.1.outOfLoop = none →
        result.2 ∈ saturate body rounds facts := by
  induction rounds generalizing facts with
  | zero => omega
  | succ rounds ih =>
    unfold saturate
    have inside := stays facts known
    split
    next nothing =>
      simp at nothing
      grind
    next something =>
      obtain ⟨new, member⟩ := List.exists_mem_of_ne_nil _ something
      apply ih
      · simp
        grind
      · refine Nat.lt_of_lt_of_le (countP_lt (item := new) ?_ ?_ ?_ ?_) (Nat.le_of_lt_succ enough) <;>
          simp at member ⊢ <;> grind
end

theorem Context.names_append {one other : Flow}
    (names : ∀ o ∈ one.ops ++ other.ops, ∀ place ∈ o.places, place ∈ c.named) :
    c.Names one ∧ c.Names other := List.forall_mem_append.mp names

theorem Flow.sweep_known (roots : c.HasRoots) (names : c.Names flow) (known : ∀ fact ∈ facts, fact ∈ c.facts) :
    ∀ result ∈ flow.sweep c facts, result.2 ∈ c.facts := by
  induction flow generalizing facts with
  | op o =>
    simp only [sweep, List.forall_mem_flatMap]
    exact fun fact member => Op.step_known roots (names o (by simp [ops])) (known fact member)
  | leave exit => simpa [sweep] using known
  | seq first rest ihFirst ihRest =>
    have early := ihFirst (c.names_append names).1 known
    have late := ihRest (facts := leavingBy (· = .next) (first.sweep c facts)) (c.names_append names).2 (by simp; grind)
    simp only [sweep]
    grind
  | either one other ihOne ihOther =>
    simp only [sweep, List.mem_eraseDups, List.forall_mem_append]
    exact ⟨ihOne (c.names_append names).1 known, ihOther (c.names_append names).2 known⟩
  | loop body ih =>
    have := ih names (saturate_induction (body := body.sweep c) (rounds := c.rounds) known
      fun _ known result member _ => ih names known result member)
    simp only [sweep, List.mem_filterMap, Option.map_eq_some_iff]
    grind

/-- The facts at the head of a loop. -/
abbrev Flow.head (c : Context) (body : Flow) (facts : List Fact) : List Fact := saturate (body.sweep c) c.rounds facts

theorem Flow.head_known (roots : c.HasRoots) (names : c.Names flow) (known : ∀ fact ∈ facts, fact ∈ c.facts) :
    ∀ fact ∈ flow.head c facts, fact ∈ c.facts :=
  saturate_induction known fun _ known result member _ => sweep_known roots names known result member

theorem Flow.head_closed (roots : c.HasRoots) (names : c.Names flow) (known : ∀ fact ∈ facts, fact ∈ c.facts) :
    ∀ result ∈ flow.sweep c (flow.head c facts), result.1.outOfLoop = none → result.2 ∈ flow.head c facts :=
  saturate_closed known (fun _ => sweep_known roots names) (Nat.lt_of_le_of_lt List.countP_le_length c.length_facts)

end SystemM
