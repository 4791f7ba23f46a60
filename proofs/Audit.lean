import Lean
import SystemM.Theorems

/-! Fails the build if any declaration rests on an axiom beyond Lean's own three. `sorry` and `native_decide` each
leave one. Only this file uses the compiler's library. -/

open Lean

run_meta do
  let environment ← getEnv
  let allowed := [``propext, ``Classical.choice, ``Quot.sound]
  for module in environment.header.moduleNames, data in environment.header.moduleData do
    if module.getRoot == `SystemM then
      for declaration in data.constNames do
        for used in ← collectAxioms declaration do
          unless allowed.contains used do throwError "{declaration} rests on the axiom {used}"
