import SystemM.Proof.Holes
import SystemM.Proof.Paths
import SystemM.Proof.Steps

/-! Each of the machine's steps does no more than its operation says: the facts describe every hole and every alias. -/

namespace SystemM

def Loan.Covers (loan : Loan) (owner : Place) : Prop :=
  if loan.isExact then loan.place = owner else loan.place.contains owner

structure Slot.Described (slot : Slot) (x : Variable) (facts : Fact → Prop) : Prop where
  holes : slot.value.HolesIn fun path => facts (.hole ⟨x, path⟩)
  owner : slot.loan = none → facts (.owner x)
  alias : ∀ owner, slot.loan = some owner → ∃ loan, facts (.alias x loan) ∧ loan.Covers owner

structure Frame.Described (frame : Frame) (facts : Fact → Prop) : Prop where
  reached : facts .reached
  slots : ∀ x, (frame.get x).Described x facts

/-- The run doesn't end in `hole` here, and if it goes on then `good` holds. -/
def Survives {α : Type} (good : α → State → Prop) : EStateM.Result Ending State α → Prop
  | .ok result state => good result state
  | .error ending _ => ending ≠ .hole

/-- `flow` accounts for `step`: unless a path leads to a fault, `step` meets no hole, and the facts still describe
the frame where `step` leaves. -/
def Tracks {α : Type} (c : Context) (step : Step α) (flow : Flow) (good : α → Prop)
    (exit : α → Exit := fun _ => .next) :
    Prop :=
  ∀ (Q : Post) (state : State), Q.NoFault → state.frame.Described (flow.wp c Q) →
    Survives (fun result state => good result ∧ state.frame.Described (Q (exit result))) (step state)

variable {c : Context} {F G : Fact → Prop}

theorem Slot.Described.mono {slot : Slot} {x : Variable} (described : slot.Described x F)
    (wider : ∀ fact, fact.IsAbout x → F fact → G fact) : slot.Described x G :=
  ⟨described.holes.mono fun path => wider (.hole ⟨x, path⟩) rfl, fun owns =>
    wider (.owner x) rfl (described.owner owns),
    fun owner lent => (described.alias owner lent).imp fun loan => And.imp_left (wider (.alias x loan) rfl)⟩

theorem Frame.Described.mono {frame : Frame} (described : frame.Described F) (wider : ∀ fact, F fact → G fact) :
    frame.Described G :=
  ⟨wider _ described.reached, fun x => (described.slots x).mono fun _ _ => wider _⟩

theorem Frame.Described.set {state : State} {x : Variable} {slot : Slot} (described : state.frame.Described F)
    (fresh : slot.Described x G) (others : ∀ fact, ¬ fact.IsAbout x → F fact → G fact) :
    (state.set x slot).frame.Described G := by
  refine ⟨others _ id described.reached, fun y => ?_⟩
  rw [State.get_set]
  split
  · subst y; exact fresh
  · exact (described.slots y).mono fun fact about => others _ (by cases fact <;> grind [Fact.IsAbout])

namespace Tracks

variable {α β : Type} {step : Step α} {flow first rest : Flow} {good better : α → Prop} {exit : α → Exit}

/-- A flow with more paths accounts for the same step. -/
theorem widen {wider : Flow} (tracks : Tracks c step flow good exit)
    (includes : ∀ Q fact, Q.NoFault → wider.wp c Q fact → flow.wp c Q fact) : Tracks c step wider good exit :=
  fun Q state noFault described => tracks Q state noFault (described.mono fun fact => includes Q fact noFault)

theorem pure {result : α} (holds : good result) : Tracks c (pure result) (.leave .next) good :=
  fun _ _ _ described => ⟨holds, described⟩

theorem throw {ending : Ending} (other : ending ≠ .hole) : Tracks c (throw ending : Step α) flow good exit :=
  fun _ _ _ _ => other

theorem bind {next : α → Step β} {final : β → Prop} {exit : β → Exit} (early : Tracks c step first good)
    (late : ∀ result, good result → Tracks c (next result) rest final exit) :
    Tracks c (step >>= next) (first ;; rest) final exit := by
  intro Q state noFault described
  have := early (Q.withNext (rest.wp c Q)) state noFault described
  rw [bind_apply]
  generalize step state = outcome at this
  cases outcome with
  | ok result state => exact late result this.1 Q state noFault this.2
  | error => exact this

/-- `bind`, where the first step has no operation. -/
theorem after {next : α → Step β} {final : β → Prop} {exit : β → Exit} (early : Tracks c step (.leave .next) good)
    (late : ∀ result, good result → Tracks c (next result) rest final exit) :
    Tracks c (step >>= next) rest final exit :=
  (early.bind late).widen fun _ _ _ => id

/-- `bind`, where the second step has no operation. -/
theorem before {next : α → Step β} {final : β → Prop} {exit : β → Exit} (early : Tracks c step first good)
    (late : ∀ result, good result → Tracks c (next result) (.leave .next) final exit) :
    Tracks c (step >>= next) first final exit :=
  (early.bind late).widen fun _ _ _ => Flow.wp_mono fun exit _ => by cases exit <;> exact id

theorem charge (cells : Nat) : Tracks c (charge cells) (.leave .next) fun _ => True :=
  fun _ _ _ described => ⟨trivial, described⟩

theorem record (label : String) (value : Value) : Tracks c (record label value) (.leave .next) fun _ => True :=
  fun _ _ _ described => ⟨trivial, described⟩

theorem orError (option : Option α) : Tracks c (orError option) (.leave .next) (option = some ·) := by
  cases option
  · exact throw (by decide)
  · exact pure rfl

theorem read (place : Place) : Tracks c (read place) (.op (.read place)) (·.intact) := by
  intro Q state noFault described
  have apart (hole : Place) (allowed : (Flow.op (.read place)).wp c Q (.hole hole)) : place.overlaps hole = false := by
    have := noFault (.hole hole)
    cases overlap : place.overlaps hole <;> simp_all [Flow.wp, Op.step, Op.demands]
  have whole := (described.slots place.root).holes.get (path := place.path) fun hole allowed => by
    simpa [Place.overlaps, Place.contains, ← Bool.not_eq_true] using apart _ allowed
  unfold SystemM.read
  split
  next found =>
    refine ⟨Value.intact_of_get found, described.mono fun fact allowed => ?_⟩
    cases fact
    case hole hole => simpa [Flow.wp, Op.step, Op.demands, Op.supplies, apart hole allowed] using allowed
    all_goals simpa [Flow.wp, Op.step] using allowed
  next failed => exact fun same => whole (same ▸ failed)

theorem put (place : Place) {new : Value} {isNull : Bool} (fresh : if isNull then new = .hole else new.intact) :
    Tracks c (put place new) (.op (.put place isNull)) fun _ => True := by
  intro Q state noFault described
  have slot := described.slots place.root
  have holes (hole : Place) (allowed : (Flow.op (.put place isNull)).wp c Q (.hole hole)) :
      (hole.contains place → hole = place) ∧ (¬ place.contains hole → Q .next (.hole hole)) := by
    simp only [Flow.wp, Op.step] at allowed
    split at allowed
    next => exact absurd (allowed _ (.head _)) (noFault _)
    next free =>
      exact ⟨by simpa [Op.demands] using free, fun apart => allowed (.next, .hole hole) (by simp [Op.supplies, apart])⟩
  have others (fact : Fact) (allowed : (Flow.op (.put place isNull)).wp c Q fact) (kind : ∀ hole, fact ≠ .hole hole) :
      Q .next fact := by
    refine allowed (.next, fact) ?_
    cases fact
    case hole => exact absurd rfl (kind _)
    all_goals cases isNull <;> exact .head _
  simp only [SystemM.put]
  split
  next done =>
    refine ⟨trivial, described.set ⟨slot.holes.put ?_ ?_ done, ?_, ?_⟩ fun fact about allowed => ?_⟩
    · cases isNull
      · exact .of_intact fresh
      · cases (fresh : new = .hole)
        simpa [Value.HolesIn] using described.reached (.next, .hole place) (by simp [Op.step])
    · exact fun hole allowed apart => (holes _ allowed).2 (by simp [Place.contains_iff, apart])
    · exact fun owns => others _ (slot.owner owns) nofun
    · exact fun owner lent => (slot.alias owner lent).imp fun _ => And.imp_left (others _ · nofun)
    · cases fact
      case hole => exact (holes _ allowed).2 fun inside => about (Place.contains_iff.mp inside).1.symm
      all_goals exact others _ allowed nofun
  next failed =>
    refine fun same => slot.holes.put_ne_hole (fun hole allowed above => ?_) (same ▸ failed)
    exact congrArg Place.path ((holes _ allowed).1 (Place.contains_iff.mpr ⟨rfl, above⟩))

theorem own (x : Variable) : Tracks c (own x) (.op (.own x)) fun _ => True := by
  intro Q state noFault described
  have kept (fact : Fact) (allowed : (Flow.op (.own x)).wp c Q fact) : Q .next fact := by
    have := noFault fact
    cases fact <;> simp [Flow.wp, Op.step, Op.demands, Op.supplies] at allowed <;> grind
  simp only [SystemM.own]
  split
  next isAlias =>
    have ⟨loan, allowed, _⟩ := (described.slots x).alias _ (Option.eq_some_of_isSome isAlias)
    exact absurd (by simpa [Flow.wp, Op.step] using allowed) (noFault (.alias x loan))
  next =>
    have described := described.mono kept
    have ⟨holes, owner, alias⟩ := described.slots x
    exact ⟨trivial, described.set (slot := { state.frame.get x with owesCopy := false })
        ⟨holes, owner, alias⟩ fun _ _ => id⟩

theorem _root_.SystemM.Loan.Covers.extend {loan : Loan} {owner : Place} (covers : loan.Covers owner)
    (named : List Place)
    (path : Path) : (loan.extend named path).Covers (owner.extend path) := by
  have longer := @List.prefix_append _ owner.path path
  simp only [Loan.Covers, Loan.extend, Place.contains_iff, Place.extend] at covers ⊢
  grind [List.IsPrefix.trans]

theorem rebind (x : Variable) (source : Option (Site × Place)) :
    Tracks c (rebind x (aliased c.bid source)) (.op (.rebind x source)) fun _ => True := by
  intro Q state _ described
  have described := described.mono (G :=
    fun fact => ∀ result ∈ fact.rebound c.named x (aliased c.bid source), Q .next result)
    fun fact => by cases fact <;> simp [Flow.wp, Op.step, Op.demands, Op.supplies, Fact.rebound] <;> grind
  generalize aliased c.bid source = source at described
  refine ⟨trivial, described.set ⟨(described.slots x).holes.mono fun _ allowed => allowed _ (.head _), ?_, ?_⟩ ?_⟩
  · exact fun owns => described.reached _ (by simp_all [Fact.rebound])
  · simp only [Option.map_eq_some_iff]
    rintro _ ⟨place, rfl, rfl⟩
    have slot := described.slots place.root
    unfold Frame.owner
    cases lent : (state.frame.get place.root).loan with
    | none =>
      exact ⟨_, slot.owner lent _ (by simp [Fact.rebound, Fact.rebound.passOn, Option.filter]),
        Loan.Covers.extend (loan := ⟨{ root := place.root }, true⟩) rfl c.named _⟩
    | some owner =>
      have ⟨loan, allowed, covers⟩ := slot.alias owner lent
      exact ⟨_, allowed _ (by simp [Fact.rebound, Fact.rebound.passOn, Option.filter]), covers.extend c.named _⟩
  · intro fact about allowed
    apply allowed
    cases fact <;> simp_all [Fact.rebound, Fact.IsAbout]
    split <;> simp

theorem _root_.SystemM.Loan.Covers.overlaps {loan : Loan} {owner changed : Place} (covers : loan.Covers owner)
    (overlap : changed.overlaps owner) : changed.overlaps loan.place := by
  simp only [Loan.Covers, Place.overlaps, Bool.or_eq_true, Place.contains_iff] at *
  grind [List.IsPrefix.trans, List.prefix_or_prefix_of_prefix]

theorem sever (changed : Place) : Tracks c (sever changed) (.op (.sever changed)) fun _ => True := by
  intro Q state _ described
  have kept := described.mono (G := Q .next) fun fact allowed =>
    allowed (.next, fact) (by cases fact <;> simp [Op.step, Op.demands, Op.supplies])
  refine ⟨trivial, kept.reached, fun x => ?_⟩
  simp only [Frame.get_severed]
  simp only [Slot.severed, Option.any_eq_true]
  split
  next severed =>
    obtain ⟨owner, lent, overlap⟩ := severed
    have ⟨loan, allowed, covers⟩ := (described.slots x).alias owner lent
    exact ⟨allowed (.next, .hole { root := x }) (by simp [Op.step, covers.overlaps overlap]), (kept.slots x).owner,
      (kept.slots x).alias⟩
  next => exact kept.slots x

theorem claim (place : Place) : Tracks c (claim place) (.claim place) (·.intact) :=
  (own _).bind fun _ _ => (sever _).bind fun _ _ => read _

theorem write (target : Place) (source : Option (Site × Place)) {value : Value} {isNull : Bool}
    (fresh : if isNull then value = .hole else value.intact) :
    Tracks c (write target value (aliased c.bid source)) (.write target source isNull) fun _ => True := by
  refine bind (good := fun _ => True) ?_ fun _ _ => (put _ fresh).bind fun _ _ => sever _
  split
  · exact rebind _ _
  · exact own _

theorem take (site : Site) (place : Place) :
    Tracks c (take (c.bid site) place) (.op (.take site place)) (·.intact) := by
  have reads (other : c.bid site ≠ .move) : Tracks c (SystemM.read place) (.op (.take site place)) (·.intact) :=
    (read place).widen fun Q fact _ => by cases fact <;> simp [Flow.wp, Op.step, Op.demands, Op.supplies, other]
  cases bid : c.bid site
  case copy => exact (reads (by simp [bid])).before fun _ intact => (charge _).after fun _ _ => pure intact
  case ref => exact reads (by simp [bid])
  refine ((claim place).bind fun _ intact => (put (isNull := true) place rfl).before fun _ _ => pure intact).widen ?_
  intro Q fact noFault allowed
  have passes {hole : Place} (apart : place.overlaps hole = false) :
      place.contains hole = false ∧ hole.contains place = false := by simpa [Place.overlaps] using apart
  simp only [Flow.claim, Flow.wp]
  cases fact
  case hole hole =>
    cases overlap : place.overlaps hole
    · simpa [Flow.wp, Op.step, Op.demands, Op.supplies, Post.withNext, overlap, passes overlap] using allowed
    · exact absurd (allowed (.fault, .hole hole) (by simp [Op.step, Op.demands, overlap])) (noFault _)
  case alias x loan =>
    have other : x ≠ place.root := fun same =>
      noFault _ (allowed (.fault, .alias x loan) (by simp [Op.step, bid, Fact.ofMove, same]))
    have apart : place.overlaps { root := x } = false := by simp [Place.overlaps, Place.contains, other, other.symm]
    cases overlap : place.overlaps loan.place <;>
      simpa [Flow.wp, Op.step, Op.demands, Op.supplies, Post.withNext, Fact.ofMove, bid, overlap, other, other.symm,
        apart,
        passes apart, -Prod.forall] using allowed
  all_goals simpa [Flow.wp, Op.step, Post.withNext, Fact.ofMove, bid, -Prod.forall] using allowed

end Tracks

end SystemM
