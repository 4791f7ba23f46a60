import SystemM.Model.Published
import SystemM.Model.Samples
import SystemM.Proof.Fuel
import SystemM.Proof.Ilcr
import SystemM.Proof.NoHoles
import SystemM.Proof.SameRuns

/-! All that is proved. To understand these statements, read only `SystemM/Model`. -/

namespace SystemM

variable {p : Program} {inputs : List Value}

/-- A partition-safe program never meets a hole, and runs as its canonical variant does. Since that is so for any
fuel, either both runs end or neither does, and endless runs agree on every prefix of the trace. -/
theorem soundness (safe : p.partitionSafe) (values : ∀ input ∈ inputs, input.intact) (fuel : Nat) :
    (p.run inputs fuel).ending ≠ .hole ∧ (p.run inputs fuel).Equivalent (p.canonical.run inputs fuel) :=
  have noHole := p.run_ne_hole safe values fuel
  ⟨noHole, (p.canonical_plainer.run noHole).1⟩

/-- Fuel only cuts a run short. More of it extends the trace, and changes nothing about a run that has ended. -/
theorem fuel_only_cuts {less more : Nat} (le : less ≤ more) :
    p.run inputs less = p.run inputs more ∨
    (p.run inputs less).ending = .limit ∧ (p.run inputs less).trace <+: (p.run inputs more).trace := p.run_cut le

/-- ILCR's result is partition-safe. -/
theorem ilcr_safe (safe : p.partitionSafe) : p.ilcr.partitionSafe := p.ilcr_safe safe

/-- Among the copies that may be changed, a set of moves is safe exactly when ILCR makes them all. -/
theorem ilcr_greatest (safe : p.partitionSafe) {moves : List Site} (mayChange : moves ⊆ p.candidates) :
    (p.withMoves moves).partitionSafe ↔ moves ⊆ p.moves := p.withMoves_safe_iff safe mayChange

/-- A second pass changes nothing. -/
theorem ilcr_fixed_point (safe : p.partitionSafe) : p.ilcr.ilcr = p.ilcr := p.ilcr_ilcr safe

/-- ILCR's result runs as the program that it was given does, and never copies more cells. -/
theorem ilcr_no_dearer (safe : p.partitionSafe) (values : ∀ input ∈ inputs, input.intact) (fuel : Nat) :
    (p.ilcr.run inputs fuel).Equivalent (p.run inputs fuel) ∧
    (p.ilcr.run inputs fuel).cellsCopied ≤ (p.run inputs fuel).cellsCopied :=
  have noHole := p.ilcr.run_ne_hole (ilcr_safe safe) values fuel
  ((p.withMoves_plainer p.moves_subset_candidates).run noHole).imp_right (· rfl)

open Samples

/-- The published rules accept six programs that meet a hole, and so print less than their canonical variants.
Ours refuse each. -/
theorem published_rules_unsound : departures.length = 6 ∧ ∀ p ∈ departures,
    Published.accepts p ∧ ¬ p.partitionSafe ∧ (p.run [] 20).ending = .hole ∧ (p.canonical.run [] 20).ending = .ok ∧
    (p.run [] 20).trace.length < (p.canonical.run [] 20).trace.length := by
  decide +kernel

/-- The premises can be met: the manual's programs are safe and run to their ends. -/
theorem samples_safe : ∀ p ∈ [evens, counter, length], p.partitionSafe ∧ (p.run [] 40).ending = .ok := by
  decide +kernel

/-- ILCR does find moves, and does keep copies. -/
theorem samples_relaxed : evens.moves = [5, 1, 2, 3, 4] ∧ (evens.ilcr.run [] 40).cellsCopied = 0 ∧
    counter.candidates = [2, 1] ∧ counter.moves = [] := by
  decide +kernel

/-- Why a `fwd` parameter's sites are no candidates: a move there can be safe and yet copy more. -/
theorem move_from_fwd_dearer : (forwarder.withMoves [1]).partitionSafe ∧
    (forwarder.run [] 20).cellsCopied < ((forwarder.withMoves [1]).run [] 20).cellsCopied := by
  decide +kernel

end SystemM
