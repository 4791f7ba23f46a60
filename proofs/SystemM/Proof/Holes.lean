import SystemM.Model.Value

/-! Where a value's holes can be, and what reading and writing make of that. -/

namespace SystemM

namespace Value

theorem allIntact_iff {values : List Value} : allIntact values ↔ ∀ value ∈ values, value.intact := by
  induction values <;> simp_all [allIntact]

theorem fieldsIntact_iff {fields : List (String × Value)} : fieldsIntact fields ↔ ∀ field ∈ fields, field.2.intact := by
  induction fields with
  | nil => simp [fieldsIntact]
  | cons field rest ih => simp [fieldsIntact, ih]

@[simp] theorem intact_ofAtom (atom : Atom) : (ofAtom atom).intact := by simp [ofAtom, intact, allIntact, fieldsIntact]

mutual
/-- Every hole of the value is at a path that `holes` allows. -/
def HolesIn (holes : Path → Prop) : Value → Prop
  | hole => holes []
  | cell _ elements fields => allIntact elements ∧ FieldHolesIn (fun field path => holes (field :: path)) fields
/-- No path leads to a field that an earlier one hides. -/
def FieldHolesIn (holes : String → Path → Prop) : List (String × Value) → Prop
  | [] => True
  | (name, value) :: rest =>
    HolesIn (holes name) value ∧ FieldHolesIn (fun field path => field ≠ name ∧ holes field path) rest
end

mutual
theorem HolesIn.mono {H K : Path → Prop} (wider : ∀ path, H path → K path) :
    ∀ {value}, HolesIn H value → HolesIn K value
  | hole, holes => wider _ holes
  | cell .., holes => ⟨holes.1, FieldHolesIn.mono (fun _ _ => wider _) holes.2⟩
theorem FieldHolesIn.mono {H K : String → Path → Prop} (wider : ∀ field path, H field path → K field path) :
    ∀ {fields}, FieldHolesIn H fields → FieldHolesIn K fields
  | [], _ => trivial
  | (_, _) :: _, holes =>
    ⟨HolesIn.mono (wider _) holes.1, FieldHolesIn.mono (fun _ _ => And.imp_right (wider _ _)) holes.2⟩
end

mutual
theorem holesIn_none : ∀ value, HolesIn (fun _ => False) value ↔ value.intact
  | hole => by simp [HolesIn, intact]
  | cell _ _ fields => by simp [HolesIn, intact, fieldHolesIn_none fields]
theorem fieldHolesIn_none : ∀ fields, FieldHolesIn (fun _ _ => False) fields ↔ fieldsIntact fields
  | [] => by simp [FieldHolesIn, fieldsIntact]
  | (_, value) :: rest => by simp [FieldHolesIn, fieldsIntact, holesIn_none value, fieldHolesIn_none rest]
end

variable {H K : Path → Prop} {value new result : Value} {path : Path}

theorem HolesIn.of_intact (intact : value.intact) : HolesIn H value :=
  .mono (fun _ => False.elim) ((holesIn_none value).mpr intact)

theorem HolesIn.intact (holes : HolesIn H value) (none : ∀ path, ¬ H path) : value.intact :=
  (holesIn_none value).mp (holes.mono none)

theorem FieldHolesIn.getEntry {H : String → Path → Prop} {fields : List (String × Value)} {field : String}
    (holes : FieldHolesIn H fields) (found : getEntry field fields = some value) : HolesIn (H field) value := by
  fun_induction SystemM.getEntry field fields generalizing H with
  | case1 => cases found
  | case2 => cases found; exact holes.1
  | case3 _ _ _ _ ih => exact (ih holes.2 found).mono fun _ => And.right

theorem FieldHolesIn.setEntry {H K : String → Path → Prop} {fields : List (String × Value)} {field : String}
    (holes : FieldHolesIn H fields) (fresh : HolesIn (K field) new)
    (others : ∀ other path, other ≠ field → H other path → K other path) :
    FieldHolesIn K (setEntry field new fields) := by
  fun_induction SystemM.setEntry field new fields generalizing H K with
  | case1 => exact ⟨fresh, trivial⟩
  | case2 => exact ⟨fresh, holes.2.mono fun _ _ ⟨differs, at_⟩ => ⟨differs, others _ _ differs at_⟩⟩
  | case3 other _ _ differs ih =>
    exact ⟨holes.1.mono fun _ => others _ _ differs,
      ih holes.2 (fresh.mono fun _ hole => ⟨Ne.symm differs, hole⟩) fun _ _ differs =>
        And.imp_right (others _ _ differs)⟩

theorem intact_of_get (found : value.get path = .ok result) : result.intact := by
  fun_induction get value path <;> simp_all

theorem HolesIn.get (holes : HolesIn H value) (apart : ∀ hole, H hole → ¬ path <+: hole ∧ ¬ hole <+: path) :
    value.get path ≠ .error .hole := by
  fun_induction Value.get value path generalizing H with
  | case1 => simp
  | case2 _ broken => exact absurd (holes.intact fun hole at_ => (apart hole at_).1 List.nil_prefix) broken
  | case3 => exact absurd List.nil_prefix (apart _ holes).2
  | case4 _ _ _ _ _ _ found ih => exact ih (holes.2.getEntry found) fun hole at_ => by simpa using apart _ at_
  | case5 => simp

theorem HolesIn.put_ne_hole (holes : HolesIn H value) (apart : ∀ hole, H hole → hole <+: path → hole = path) :
    value.put new path ≠ .error .hole := by
  fun_induction put value new path generalizing H with
  | case2 => cases apart _ holes List.nil_prefix
  | case3 _ path _ _ _ part found ih =>
    have := ih (holes.2.getEntry found) fun hole at_ => by simpa using apart _ at_
    cases inner : part.put new path <;> simp_all [Except.map]
  | _ => simp

theorem HolesIn.put (holes : HolesIn H value) (fresh : HolesIn (fun below => K (path ++ below)) new)
    (others : ∀ hole, H hole → ¬ path <+: hole → K hole) (done : value.put new path = .ok result) :
    HolesIn K result := by
  fun_induction Value.put value new path generalizing H K result with
  | case1 => cases done; exact fresh
  | case2 => cases done
  | case3 field path _ _ _ part found ih =>
    cases inner : part.put new path <;> rw [inner] at done <;> cases done
    exact ⟨holes.1, holes.2.setEntry
      (ih (K := fun below => K (field :: below)) (holes.2.getEntry found) fresh
        (fun hole at_ apart => others _ at_ (by simpa using apart)) inner)
      fun _ _ differs at_ => others _ at_ (by simp [Ne.symm differs])⟩
  | case4 =>
    cases done
    exact ⟨holes.1, holes.2.setEntry fresh fun _ _ differs at_ => others _ at_ (by simp [Ne.symm differs])⟩
  | case5 => cases done

end Value

end SystemM
