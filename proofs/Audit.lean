import Lean
import SystemM.Theorems

/-! Prints the theorems' axioms, and fails if any declaration in `SystemM` rests on one beyond Lean's own three. `sorry`
and `native_decide` each leave one. Only this file uses the compiler's library. -/

open Lean

run_meta do
  let environment ← getEnv
  for file in ← System.FilePath.walkDir "SystemM" do
    let module := (file.withExtension "").components.foldl Name.mkStr .anonymous
    if file.extension == some "lean" && !environment.header.moduleNames.contains module then
      throwError "the theorems don't import {file}, so it can't be audited"
  let allowed := [``propext, ``Classical.choice, ``Quot.sound]
  for module in environment.header.moduleNames, data in environment.header.moduleData do
    if module.getRoot == `SystemM then
      for declaration in data.constNames do
        let axioms ← collectAxioms declaration
        unless axioms.all allowed.contains do throwError "{declaration} rests on {axioms}"
        if module == `SystemM.Theorems && !declaration.isInternal then logInfo m!"{declaration} rests on {axioms}"
