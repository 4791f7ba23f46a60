import SystemM.Model.Operator
import SystemM.Proof.Holes

/-! No operator makes a hole, and no assignment by index does. -/

namespace SystemM

namespace Value

variable {whole key new result : Value} {fields : List (String × Value)}

theorem intact_cell {atom : Atom} {elements : List Value} : (cell atom elements fields).intact ↔
    (∀ element ∈ elements, element.intact) ∧ ∀ field ∈ fields, field.2.intact := by
  simp only [intact, Bool.and_eq_true, allIntact_iff, fieldsIntact_iff]

theorem mem_of_getEntry {name : String} (found : getEntry name fields = some result) : (name, result) ∈ fields := by
  fun_induction getEntry name fields <;> grind

theorem mem_setEntry {name : String} {field : String × Value} (member : field ∈ setEntry name new fields) :
    field.2 = new ∨ field ∈ fields := by
  fun_induction setEntry name new fields <;> grind

theorem mem_entries {elements : List Value} {entry : Value × Value} (member : entry ∈ entries elements) :
    entry.1 ∈ elements ∧ entry.2 ∈ elements := by
  fun_induction entries elements <;> grind

theorem part_intact (intact : whole.intact) (found : whole.part key = some result) : result.intact := by
  unfold part at found
  split at found
  · exact (intact_cell.mp intact).2 _ (mem_of_getEntry found)
  · obtain ⟨_, _, rfl⟩ := Option.map_eq_some_iff.mp found
    exact intact_ofAtom _
  · obtain ⟨_, _, found⟩ := Option.bind_eq_some_iff.mp found
    exact (intact_cell.mp intact).1 _ (List.mem_of_getElem? found)
  · cases found

theorem withPart_intact (intact : whole.intact) (index : key.intact) (fresh : new.intact)
    (done : withPart new whole key = some result) : result.intact := by
  unfold withPart at done
  repeat' split at done
  all_goals cases done
  all_goals rw [intact_cell] at intact ⊢
  · exact ⟨intact.1, fun _ member => (mem_setEntry member).elim (· ▸ fresh) (intact.2 _)⟩
  · exact ⟨fun _ member => (List.mem_or_eq_of_mem_set member).elim (intact.1 _) (· ▸ fresh), intact.2⟩
  · exact ⟨List.forall_mem_append.mpr ⟨intact.1, by simp [index, fresh]⟩, intact.2⟩

theorem updated_intact {keys : List Value} (intact : whole.intact) (fresh : new.intact)
    (indices : ∀ key ∈ keys, key.intact) (done : whole.updated new keys = some result) : result.intact := by
  fun_induction updated whole new keys generalizing result with
  | case1 => cases done; exact fresh
  | case2 => exact withPart_intact intact (indices _ (.head _)) fresh done
  | case3 _ _ _ _ ih =>
    simp only [Option.bind_eq_some_iff] at done
    obtain ⟨_, found, _, inner, done⟩ := done
    rw [List.forall_mem_cons] at indices
    exact withPart_intact intact indices.1 (ih _ (part_intact intact found) indices.2 inner) done

end Value

open Value

variable {files : Files} {operator : Operator} {operands : List Value}

theorem Operator.elements_intact {results : List Value} (intact : ∀ operand ∈ operands, operand.intact)
    (done : operator.elements files operands = some results) : ∀ result ∈ results, result.intact := by
  unfold elements at done
  split at done <;> try simp only [List.forall_mem_cons, intact_cell] at intact
  · cases done; exact intact
  · unfold between at done
    split at done <;> cases done
    exact fun _ member => intact.1.1 _ (List.mem_of_mem_take (List.mem_of_mem_drop member))
  · cases done
    exact List.forall_mem_map.mpr fun _ member => by
      simpa [intact_cell] using (mem_entries member).imp (intact.1.1 _) (intact.1.1 _)
  iterate 2 cases done; exact List.forall_mem_map.mpr fun _ _ => intact_ofAtom _
  · obtain ⟨_, _, rfl⟩ := Option.map_eq_some_iff.mp done
    exact List.forall_mem_map.mpr fun _ _ => intact_ofAtom _
  · obtain ⟨_, _, rfl⟩ := Option.map_eq_some_iff.mp done
    exact List.forall_mem_map.mpr fun _ _ => intact_cell.mpr ⟨nofun, List.forall_mem_map.mpr fun _ _ => intact_ofAtom _⟩
  · cases done

theorem Operator.apply_intact {result : Value} (intact : ∀ operand ∈ operands, operand.intact)
    (done : operator.apply files operands = some result) : result.intact := by
  have fewer {atom xs ys fields} (whole : (Value.cell atom xs fields).intact) (some : ys ⊆ xs) :
      (Value.cell atom ys fields).intact :=
    intact_cell.mpr ((intact_cell.mp whole).imp_left fun all _ member => all _ (some member))
  have more {xs ys fields} (whole : (Value.cell .list xs fields).intact) (added : ∀ y ∈ ys, y.intact) :
      (Value.cell .list (xs ++ ys) fields).intact :=
    intact_cell.mpr ((intact_cell.mp whole).imp_left fun all => List.forall_mem_append.mpr ⟨all, added⟩)
  unfold apply at done
  split at done <;> try simp only [List.forall_mem_cons] at intact
  · cases done
    exact intact_cell.mpr ⟨nofun, fun (_, _) member => intact _ (List.of_mem_zip member).2⟩
  · exact part_intact intact.1 done
  · cases done
    cases found : part _ _
    · exact intact.2.2.1
    · exact part_intact intact.1 found
  · exact withPart_intact intact.1 intact.2.1 intact.2.2.1 done
  · cases done; exact more intact.1 (List.forall_mem_singleton.mpr intact.2.1)
  · cases done; exact more intact.1 (intact_cell.mp intact.2.1).1
  · split at done <;> cases done
    exact fewer intact.1 (List.dropLast_subset _)
  · obtain ⟨_, _, rfl⟩ := Option.map_eq_some_iff.mp done
    exact fewer intact.1 List.eraseIdx_subset
  · cases done
    cases position _ _
    · exact intact.1
    · exact fewer (fewer intact.1 List.eraseIdx_subset) List.eraseIdx_subset
  · simp only [Option.or_eq_some_iff, Option.map_eq_some_iff] at done
    rcases done with ⟨_, made, rfl⟩ | ⟨_, _, _, rfl⟩
    · exact intact_cell.mpr ⟨elements_intact intact made, nofun⟩
    · exact intact_ofAtom _

end SystemM
