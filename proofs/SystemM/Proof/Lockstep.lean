import SystemM.Proof.Emptier
import SystemM.Proof.Steps

/-! A run beside one that copies more. Until the first meets a hole they take the same steps, and its store is
emptier. -/

namespace SystemM

/-- How the second run differs from the first. -/
structure Pairing where
  /-- Whether it has the same aliases and asks, or none. Costs are compared only in the first case. -/
  sameAliases : Bool
  /-- The `fwd` parameters of the running body. -/
  forwarded : Variable → Prop

def Pairing.alias (pairing : Pairing) (place : Option Place) : Option Place :=
  if pairing.sameAliases then place else none

structure Slot.Paired (pairing : Pairing) (x : Variable) (one other : Slot) : Prop where
  value : one.value.Emptier other.value
  loan : other.loan = pairing.alias one.loan
  owesCopy : other.owesCopy = (pairing.sameAliases && one.owesCopy)
  forwarded : one.owesCopy → pairing.forwarded x

structure State.LookAlike (sameAliases : Bool) (one other : State) : Prop where
  trace : one.trace = other.trace
  cost : sameAliases → one.cellsCopied ≤ other.cellsCopied

structure State.Paired (pairing : Pairing) (one other : State) :
    Prop extends State.LookAlike pairing.sameAliases one other where
  slots : ∀ x, (one.frame.get x).Paired pairing x (other.frame.get x)

inductive Pairing.Outcomes {α : Type} (pairing : Pairing) (related : α → α → Prop) :
    EStateM.Result Ending State α → EStateM.Result Ending State α → Prop
  | hole {state outcome} : Outcomes pairing related (.error .hole state) outcome
  | ended {ending one other} :
    one.LookAlike pairing.sameAliases other → Outcomes pairing related (.error ending one) (.error ending other)
  | ok {result same one other} :
    related result same → one.Paired pairing other → Outcomes pairing related (.ok result one) (.ok same other)

def Lockstep {α : Type} (pairing : Pairing) (step plainer : Step α) (related : α → α → Prop := Eq) : Prop :=
  ∀ one other, one.Paired pairing other → pairing.Outcomes related (step one) (plainer other)

variable {pairing : Pairing} {one other : State}

theorem State.Paired.set (paired : one.Paired pairing other) {x : Variable} {slot fuller : Slot}
    (fresh : slot.Paired pairing x fuller) : (one.set x slot).Paired pairing (other.set x fuller) := by
  refine ⟨⟨paired.trace, paired.cost⟩, fun y => ?_⟩
  simp only [State.get_set]
  split
  · subst y; exact fresh
  · exact paired.slots y

theorem State.Paired.set_left (paired : one.Paired pairing other) {x : Variable} {slot : Slot}
    (fresh : slot.Paired pairing x (other.frame.get x)) : (one.set x slot).Paired pairing other := by
  refine ⟨⟨paired.trace, paired.cost⟩, fun y => ?_⟩
  simp only [State.get_set]
  split
  · subst y; exact fresh
  · exact paired.slots y

theorem Slot.Paired.severed_left {x : Variable} {slot fuller : Slot} (paired : slot.Paired pairing x fuller)
    (changed : Place) :
    (slot.severed changed).Paired pairing x fuller := by
  unfold Slot.severed
  split
  · exact ⟨.hole, paired.loan, paired.owesCopy, paired.forwarded⟩
  · exact paired

namespace Lockstep

variable {α β : Type} {step plainer : Step α} {related : α → α → Prop} {final : β → β → Prop}

theorem pure {result same : α} (holds : related result same) : Lockstep pairing (pure result) (pure same) related :=
  fun _ _ => .ok holds

theorem throw (ending : Ending) : Lockstep pairing (throw ending : Step α) (throw ending) related :=
  fun _ _ paired => .ended paired.toLookAlike

theorem bind {next plainerNext : α → Step β} (early : Lockstep pairing step plainer related)
    (late : ∀ result same, related result same → Lockstep pairing (next result) (plainerNext same) final) :
    Lockstep pairing (step >>= next) (plainer >>= plainerNext) final := by
  intro one other paired
  have := early one other paired
  simp only [bind_apply]
  generalize step one = left, plainer other = right at this
  cases this with
  | hole => exact .hole
  | ended alike => exact .ended alike
  | ok holds paired => exact late _ _ holds _ _ paired

/-- `bind`, where both first steps give the same result. -/
theorem andThen {next plainerNext : α → Step β} (early : Lockstep pairing step plainer)
    (late : ∀ result, Lockstep pairing (next result) (plainerNext result) final) :
    Lockstep pairing (step >>= next) (plainer >>= plainerNext) final :=
  early.bind fun _ _ same => same ▸ late _

theorem charge {cells more : Nat} (cheaper : pairing.sameAliases → cells ≤ more) :
    Lockstep pairing (charge cells) (charge more) :=
  fun _ _ paired => .ok rfl ⟨⟨paired.trace, fun same => Nat.add_le_add (paired.cost same) (cheaper same)⟩, paired.slots⟩

theorem record (label : String) (value : Value) : Lockstep pairing (record label value) (record label value) :=
  fun _ _ paired => .ok rfl ⟨⟨congrArg (_ :: ·) paired.trace, paired.cost⟩, paired.slots⟩

theorem orError (option : Option α) : Lockstep pairing (orError option) (orError option) := by
  cases option
  · exact throw _
  · exact pure rfl

theorem read (place : Place) : Lockstep pairing (read place) (read place) := by
  intro one other paired
  unfold SystemM.read
  rcases (paired.slots place.root).value.get (path := place.path) with found | found <;> rw [found]
  · exact .hole
  · split
    · exact .ok rfl paired
    · exact .ended paired.toLookAlike

theorem put (place : Place) {new fuller : Value} (fresh : new.Emptier fuller) :
    Lockstep pairing (put place new) (put place fuller) := by
  intro one other paired
  have slot := paired.slots place.root
  rcases slot.value.put (path := place.path) fresh with left | ⟨left, right⟩ | ⟨_, _, left, right, value⟩
  · simpa only [SystemM.put, left] using .hole
  · simpa only [SystemM.put, left, right] using .ended paired.toLookAlike
  · simp only [SystemM.put, left, right]
    exact .ok rfl (paired.set ⟨value, slot.loan, slot.owesCopy, slot.forwarded⟩)

theorem own (x : Variable) : Lockstep pairing (own x) (own x) := by
  intro one other paired
  have slot := paired.slots x
  simp only [SystemM.own]
  by_cases isAlias : (one.frame.get x).loan.isSome
  · rw [if_pos isAlias]
    exact .hole
  · have owns : ¬ (other.frame.get x).loan.isSome := by rw [slot.loan, Pairing.alias]; split <;> simp [isAlias]
    rw [if_neg isAlias, if_neg owns]
    refine charge (fun same => ?_) _ _ (paired.set ⟨slot.value, slot.loan, by simp, nofun⟩)
    simp only [slot.owesCopy, same, Bool.true_and]
    split
    · exact slot.value.cells_le
    · exact Nat.le_refl _

theorem rebind (x : Variable) (source : Option Place) :
    Lockstep pairing (rebind x source) (rebind x (pairing.alias source)) := by
  refine fun one other paired => .ok rfl (paired.set ⟨(paired.slots x).value, ?_, by simp, nofun⟩)
  cases same : pairing.sameAliases <;> cases source <;> simp [Pairing.alias, Frame.owner, (paired.slots _).loan, same]

theorem sever (changed : Place) : Lockstep pairing (sever changed) (sever changed) := by
  refine fun one other paired => .ok rfl ⟨⟨paired.trace, paired.cost⟩, fun x => ?_⟩
  have slot := paired.slots x
  simp only [Frame.get_severed]
  by_cases severed : (other.frame.get x).loan.any changed.overlaps
  · have first : (one.frame.get x).loan.any changed.overlaps := by
      rw [slot.loan, Pairing.alias] at severed
      split at severed <;> simp_all
    simp only [Slot.severed, severed, first, if_true]
    exact ⟨.hole, slot.loan, slot.owesCopy, slot.forwarded⟩
  · rw [show (other.frame.get x).severed changed = _ from if_neg severed]
    exact slot.severed_left changed

theorem claim (place : Place) : Lockstep pairing (claim place) (claim place) :=
  (own _).andThen fun _ => (sever _).andThen fun _ => read _

theorem write (target : Place) {value fuller : Value} (fresh : value.Emptier fuller) {source plainer : Option Place}
    (same : plainer = pairing.alias source) :
    Lockstep pairing (write target value source) (write target fuller plainer) := by
  refine andThen ?_ fun _ => (put _ fresh).andThen fun _ => sever _
  split
  · exact same ▸ rebind _ _
  · exact own _

theorem take (bid : Bid) (place : Place) : Lockstep pairing (take bid place) (take bid place) := by
  cases bid
  · exact (read _).andThen fun _ => (charge fun _ => Nat.le_refl _).andThen fun _ => pure rfl
  · exact (claim _).andThen fun _ => (put _ .hole).andThen fun _ => pure rfl
  · exact read _

theorem ref_copy (place : Place) : Lockstep pairing (SystemM.take .ref place) (SystemM.take .copy place) := by
  rw [← bind_pure (SystemM.take .ref place)]
  exact (read _).andThen fun _ _ _ paired =>
    .ok rfl ⟨⟨paired.trace, fun same => Nat.le_add_right_of_le (paired.cost same)⟩, paired.slots⟩

theorem own_left {x : Variable} (free : pairing.sameAliases → ¬ pairing.forwarded x) {next plainer : Step β}
    (late : Lockstep pairing next plainer final) :
    Lockstep pairing (SystemM.own x >>= fun _ => next) plainer final := by
  intro one other paired
  have slot := paired.slots x
  have paid (same : pairing.sameAliases) : (one.frame.get x).owesCopy = false := by
    simpa using mt slot.forwarded (free same)
  have after := paired.set_left (x := x) (slot := { one.frame.get x with owesCopy := false })
    ⟨slot.value, slot.loan, by simpa [slot.owesCopy] using paid, nofun⟩
  by_cases isAlias : (one.frame.get x).loan.isSome <;> simp only [bind_apply, SystemM.own, isAlias, if_true]
  · exact .hole
  · exact late _ _ ⟨⟨after.trace, fun same => by simpa [paid same, State.set] using paired.cost same⟩, after.slots⟩

theorem sever_left (changed : Place) {next plainer : Step β} (late : Lockstep pairing next plainer final) :
    Lockstep pairing (SystemM.sever changed >>= fun _ => next) plainer final :=
  fun _ _ paired => late _ _
    ⟨⟨paired.trace, paired.cost⟩, fun x => Frame.get_severed .. ▸ (paired.slots x).severed_left changed⟩

/-- The heart of soundness. The move costs nothing, unless its source still owes a copy. -/
theorem move_copy {place : Place} (free : pairing.sameAliases → ¬ pairing.forwarded place.root) :
    Lockstep pairing (SystemM.take .move place) (SystemM.take .copy place) := by
  simp only [SystemM.take, SystemM.claim, bind_assoc]
  refine own_left free (sever_left _ fun one other paired => ?_)
  have slot := paired.slots place.root
  simp only [bind_apply, SystemM.read]
  rcases slot.value.get (path := place.path) with stopped | same
  · rw [stopped]; exact .hole
  rw [← same]
  cases found : (one.frame.get place.root).value.get place.path with
  | error => exact .ended paired.toLookAlike
  | ok =>
    have ⟨left, done, emptier⟩ := slot.value.put_hole found
    have after := paired.set_left (x := place.root) (slot := { one.frame.get place.root with value := left })
      ⟨emptier, slot.loan, slot.owesCopy, slot.forwarded⟩
    simp only [SystemM.put, done]
    exact .ok rfl ⟨⟨after.trace, fun same => Nat.le_add_right_of_le (after.cost same)⟩, after.slots⟩

end Lockstep

end SystemM
