import Lean
import SystemM.Theorems

/-! Prints the theorems' axioms, and fails the build if any declaration rests on one beyond Lean's own three. `sorry`
and `native_decide` each leave one. Only this file uses the compiler's library. -/

open Lean

run_meta do
  let environment ← getEnv
  let allowed := [``propext, ``Classical.choice, ``Quot.sound]
  for module in environment.header.moduleNames, data in environment.header.moduleData do
    if module.getRoot == `SystemM then
      for declaration in data.constNames do
        let axioms ← collectAxioms declaration
        unless axioms.all allowed.contains do throwError "{declaration} rests on {axioms}"
        if module == `SystemM.Theorems && !declaration.isInternal then logInfo m!"{declaration} rests on {axioms}"
