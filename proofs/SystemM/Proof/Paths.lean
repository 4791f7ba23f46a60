import SystemM.Model.Check

/-! "On every path" as a proposition: where each path through a flow takes one fact. -/

namespace SystemM

/-- The facts that are allowed at each way out of a flow. -/
abbrev Post := Exit → Fact → Prop

def Post.withNext (Q : Post) (next : Fact → Prop) : Post
  | .next => next
  | exit => Q exit

def Post.inLoop (Q : Post) (head : Fact → Prop) : Post := fun exit =>
  match exit.outOfLoop with
  | some exit => Q exit
  | none => head

def Post.NoFault (Q : Post) : Prop := ∀ fact, ¬ Q .fault fact

/-- The weakest precondition: every path turns `fact` only into facts that `Q` allows. -/
def Flow.wp (c : Context) : Flow → Post → Fact → Prop
  | op o, Q, fact => ∀ result ∈ o.step c fact, Q result.1 result.2
  | leave exit, Q, fact => Q exit fact
  | seq first rest, Q, fact => first.wp c (Q.withNext (rest.wp c Q)) fact
  | either one other, Q, fact => one.wp c Q fact ∧ other.wp c Q fact
  | loop body, Q, fact => ∃ head : Fact → Prop, head fact ∧ ∀ fact, head fact → body.wp c (Q.inLoop head) fact

variable {c : Context} {Q R : Post} {fact : Fact} {flow body : Flow}

theorem Post.inLoop_mono {I J : Fact → Prop} (outer : ∀ exit fact, Q exit fact → R exit fact)
    (head : ∀ fact, I fact → J fact) (exit : Exit) (fact : Fact) : Q.inLoop I exit fact → R.inLoop J exit fact := by
  cases exit <;> first | exact head _ | exact outer _ _

theorem Flow.wp_mono (h : ∀ exit fact, Q exit fact → R exit fact) : flow.wp c Q fact → flow.wp c R fact := by
  induction flow generalizing Q R fact with
  | op o => exact fun holds result member => h _ _ (holds result member)
  | leave exit => exact h _ _
  | seq first rest ihFirst ihRest =>
    refine ihFirst fun exit fact => ?_
    cases exit <;> first | exact ihRest h | exact h _ _
  | either one other ihOne ihOther => exact And.imp (ihOne h) (ihOther h)
  | loop body ih =>
    exact fun ⟨head, start, kept⟩ =>
      ⟨head, start, fun fact holds => ih (Post.inLoop_mono h fun _ => id) (kept fact holds)⟩

theorem Flow.wp_unroll : (loop body).wp c Q fact → body.wp c (Q.inLoop ((loop body).wp c Q)) fact :=
  fun ⟨head, start, kept⟩ =>
    wp_mono (Post.inLoop_mono (fun _ _ => id) fun _ holds => ⟨head, holds, kept⟩) (kept fact start)

def Fact.IsAbout (x : Variable) : Fact → Prop
  | reached => False
  | hole place => place.root = x
  | owner y | .alias y _ => y = x

theorem Op.reached_mem_step (o : Op) : (Exit.next, Fact.reached) ∈ o.step c .reached := by
  cases o with
  | put _ isNull => cases isNull <;> simp [Op.step]
  | rebind _ _ => simp only [Op.step, Fact.rebound]; split <;> simp
  | _ => simp [Op.step]

theorem Op.step_of_unmentioned {o : Op} {x : Variable} (unmentioned : ∀ place ∈ o.places, place.root ≠ x)
    (about : fact.IsAbout x) : ∀ result ∈ o.step c fact, result.1 = .next ∧ result.2.IsAbout x := by
  rcases o with _ | _ | ⟨_, _ | _⟩ | _ | ⟨_, _ | ⟨_, _⟩⟩ | _ <;> cases fact <;>
    simp_all [Op.step, Op.places, Fact.IsAbout, Op.demands, Op.supplies, Place.overlaps, Place.contains, Fact.ofMove,
      Fact.rebound, Fact.rebound.passOn, aliased] <;> grind

/-- A fact about a variable that the flow never mentions goes only where `reached` goes. -/
theorem Flow.wp_of_unmentioned {x : Variable} (unmentioned : ∀ o ∈ flow.ops, ∀ place ∈ o.places, place.root ≠ x)
    (allowed : ∀ exit fact, Q exit .reached → fact.IsAbout x → R exit fact) (about : fact.IsAbout x) :
    flow.wp c Q .reached → flow.wp c R fact := by
  induction flow generalizing Q R fact with
  | op o =>
    intro holds result member
    have ⟨exit, about⟩ := Op.step_of_unmentioned (unmentioned o (by simp [ops])) about result member
    exact exit ▸ allowed _ _ (holds _ o.reached_mem_step) about
  | leave exit => exact fun holds => allowed _ _ holds about
  | seq first rest ihFirst ihRest =>
    simp only [ops, List.forall_mem_append] at unmentioned
    refine ihFirst unmentioned.1 (fun exit fact holds about => ?_) about
    cases exit <;> first | exact ihRest unmentioned.2 allowed about holds | exact allowed _ _ holds about
  | either one other ihOne ihOther =>
    simp only [ops, List.forall_mem_append] at unmentioned
    exact And.imp (ihOne unmentioned.1 allowed about) (ihOther unmentioned.2 allowed about)
  | loop body ih =>
    refine fun ⟨head, start, kept⟩ => ⟨(·.IsAbout x), about, fun fact about => ih unmentioned ?_ about (kept _ start)⟩
    intro exit fact
    cases exit <;> first | exact fun _ => id | exact allowed _ _

end SystemM
