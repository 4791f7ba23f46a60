import SystemM.Model.Value

/-! One value is emptier than another if it is the same but for holes. Wherever it has none, the two can't be
told apart. -/

namespace SystemM.Value

mutual
inductive Emptier : Value → Value → Prop
  | hole {full} : Emptier .hole full
  | cell {atom elements few many} :
      FieldsEmptier few many → Emptier (.cell atom elements few) (.cell atom elements many)
inductive FieldsEmptier : List (String × Value) → List (String × Value) → Prop
  | nil : FieldsEmptier [] []
  | cons {name value full few many} :
    Emptier value full → FieldsEmptier few many → FieldsEmptier ((name, value) :: few) ((name, full) :: many)
end

mutual
theorem Emptier.refl : ∀ value, Emptier value value
  | .hole => .hole
  | .cell _ _ fields => .cell (.refl fields)
theorem FieldsEmptier.refl : ∀ fields, FieldsEmptier fields fields
  | [] => .nil
  | (_, value) :: rest => .cons (.refl value) (.refl rest)
end

mutual
theorem Emptier.eq_of_intact : ∀ {value full}, Emptier value full → value.intact → value = full
  | _, _, .hole, whole => by simp [intact] at whole
  | _, _, .cell fields, whole => by rw [fields.eq_of_intact (by simp_all [intact])]
theorem FieldsEmptier.eq_of_intact : ∀ {few many}, FieldsEmptier few many → fieldsIntact few → few = many
  | _, _, .nil, _ => rfl
  | _, _, .cons first rest, whole => by
    simp only [fieldsIntact, Bool.and_eq_true] at whole
    rw [first.eq_of_intact whole.1, rest.eq_of_intact whole.2]
end

mutual
theorem Emptier.cells_le : ∀ {value full}, Emptier value full → value.cells ≤ full.cells
  | _, full, .hole => by cases full <;> simp only [cells] <;> omega
  | _, _, .cell fields => Nat.add_le_add_left fields.cells_le _
theorem FieldsEmptier.cells_le : ∀ {few many}, FieldsEmptier few many → fieldCells few ≤ fieldCells many
  | _, _, .nil => Nat.le_refl _
  | _, _, .cons first rest => Nat.add_le_add first.cells_le rest.cells_le
end

variable {value full new fuller result : Value} {few many : List (String × Value)} {path : Path}

theorem FieldsEmptier.getEntry (field : String) (emptier : FieldsEmptier few many) :
    getEntry field few = none ∧ getEntry field many = none ∨
    ∃ part full, getEntry field few = some part ∧ getEntry field many = some full ∧ Emptier part full ∧
      ∀ new, Emptier new full → FieldsEmptier (setEntry field new few) many := by
  induction few generalizing many with
  | nil => cases emptier; exact .inl ⟨rfl, rfl⟩
  | cons _ _ ih =>
    obtain _ | @⟨name, _, _, _, _, first, rest⟩ := emptier
    by_cases same : name = field <;> simp only [SystemM.getEntry, setEntry, same, if_true, if_false]
    · exact .inr ⟨_, _, rfl, rfl, first, fun _ new => .cons new rest⟩
    · exact (ih rest).imp_right fun ⟨_, _, left, right, part, set⟩ =>
        ⟨_, _, left, right, part, fun _ new => .cons first (set _ new)⟩

theorem FieldsEmptier.setEntry (field : String) (emptier : FieldsEmptier few many) (fresh : Emptier new fuller) :
    FieldsEmptier (setEntry field new few) (setEntry field fuller many) := by
  induction few generalizing many with
  | nil => cases emptier; exact .cons fresh .nil
  | cons _ _ ih =>
    obtain _ | ⟨first, rest⟩ := emptier
    simp only [SystemM.setEntry]
    split
    · exact .cons fresh rest
    · exact .cons first (ih rest)

theorem Emptier.get (emptier : Emptier value full) :
    value.get path = .error .hole ∨ value.get path = full.get path := by
  induction path generalizing value full with
  | nil =>
    by_cases whole : value.intact
    · exact .inr (by rw [emptier.eq_of_intact whole])
    · exact .inl (by simp [Value.get, whole])
  | cons field path ih =>
    obtain _ | ⟨fields⟩ := emptier
    · exact .inl rfl
    rcases fields.getEntry field with ⟨left, right⟩ | ⟨_, _, left, right, part, _⟩ <;>
      simp only [Value.get, left, right]
    · exact .inr trivial
    · exact ih part

theorem Emptier.put (emptier : Emptier value full) (fresh : Emptier new fuller) :
    value.put new path = .error .hole ∨
    value.put new path = .error .error ∧ full.put fuller path = .error .error ∨
    ∃ one other, value.put new path = .ok one ∧ full.put fuller path = .ok other ∧ Emptier one other := by
  induction path generalizing value full with
  | nil => exact .inr (.inr ⟨_, _, rfl, rfl, fresh⟩)
  | cons field path ih =>
    obtain _ | ⟨fields⟩ := emptier
    · exact .inl rfl
    rcases fields.getEntry field with ⟨left, right⟩ | ⟨_, _, left, right, part, _⟩ <;>
      simp only [Value.put, left, right]
    · split
      · exact .inr (.inr ⟨_, _, rfl, rfl, .cell (fields.setEntry _ fresh)⟩)
      · exact .inr (.inl ⟨rfl, rfl⟩)
    · rcases ih part with left | ⟨left, right⟩ | ⟨_, _, left, right, part⟩
      · exact .inl (by rw [left]; rfl)
      · exact .inr (.inl (by rw [left, right]; exact ⟨rfl, rfl⟩))
      · rw [left, right]
        exact .inr (.inr ⟨_, _, rfl, rfl, .cell (fields.setEntry _ part)⟩)

/-- A move leaves its source emptier than a copy does. -/
theorem Emptier.put_hole (emptier : Emptier value full) (found : value.get path = .ok result) :
    ∃ left, value.put .hole path = .ok left ∧ Emptier left full := by
  induction path generalizing value full with
  | nil => exact ⟨_, rfl, .hole⟩
  | cons field path ih =>
    obtain _ | ⟨fields⟩ := emptier
    · cases found
    rcases fields.getEntry field with ⟨left, _⟩ | ⟨_, _, left, _, part, set⟩ <;>
      simp only [Value.get, Value.put, left] at found ⊢
    · cases found
    · have ⟨_, done, part⟩ := ih part found
      rw [done]
      exact ⟨_, rfl, .cell (set _ part)⟩

end SystemM.Value
