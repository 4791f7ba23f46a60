import SystemM.Model.Check
import SystemM.Model.Machine

/-! Equations for frames and steps, which both halves of soundness use. -/

namespace SystemM

theorem bind_apply {α β : Type} (step : Step α) (rest : α → Step β) (state : State) : (step >>= rest) state =
    match step state with
    | .ok result state => rest result state
    | .error ending state => .error ending state := by
  simp only [bind, EStateM.bind]
  cases step state <;> rfl

theorem getEntry_setEntry {κ α : Type} [DecidableEq κ] (key wanted : κ) (new : α) (entries : List (κ × α)) :
    getEntry wanted (setEntry key new entries) = if key = wanted then some new else getEntry wanted entries := by
  fun_induction setEntry key new entries <;> grind [getEntry]

theorem Frame.get_cons (x y : Variable) (slot : Slot) (frame : Frame) :
    Frame.get ((x, slot) :: frame) y = if x = y then slot else frame.get y := by
  grind [get, getEntry]

theorem State.get_set (state : State) (x y : Variable) (slot : Slot) :
    (state.set x slot).frame.get y = if x = y then slot else state.frame.get y := by
  grind [set, Frame.get, getEntry_setEntry]

theorem Frame.get_severed (frame : Frame) (changed : Place) (x : Variable) :
    Frame.get (frame.map fun (x, slot) => (x, slot.severed changed)) x = (frame.get x).severed changed := by
  induction frame with
  | nil => rfl
  | cons entry rest ih => grind [get_cons]

theorem Place.contains_iff {outer inner : Place} :
    outer.contains inner ↔ outer.root = inner.root ∧ outer.path <+: inner.path := by simp [contains]

theorem Program.body_mem (p : Program) {index : Nat} {function : Function}
    (found : p.functions[index]? = some function) :
    ⟨.ofStmt function.body, function.parameters, p.ask index⟩ ∈ p.bodies :=
  List.mem_map.mpr ⟨(function, index), List.mem_zipIdx_iff_getElem?.mpr found, rfl⟩

end SystemM
