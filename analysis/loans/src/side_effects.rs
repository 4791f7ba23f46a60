//! Whether a function returns, and which global variables it writes. This dismisses alarms, and allows no edit.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};
use sysm_facts::{Call, Hint, Object, Op, Program, Step, Symbol, Table, Target};

use crate::solved::Solved;

#[derive(Clone, Debug, Default, Hash, Serialize, Deserialize)]
pub(crate) struct SideEffects {
    pub always_throws: bool,
    /// The symbols of the global variables that it may write. `None` for any.
    pub globals: Option<BTreeSet<Symbol>>,
}

#[derive(Debug)]
pub(crate) struct SideEffectTable(pub Table<Symbol, SideEffects>);

impl SideEffectTable {
    pub fn of_body(&self, solved: &Solved<'_>) -> SideEffects {
        SideEffects { always_throws: self.always_throws(solved), globals: self.globals(solved) }
    }

    /// The side effects of `call`. A library that has a model doesn't know the program's variables.
    pub fn of_call(&self, program: &Program, call: &Call) -> SideEffects {
        match program.callee(call.callee).map(|callee| &callee.target) {
            Some(Target::Modelled(_) | Target::Registered(_)) => {
                SideEffects { always_throws: false, globals: Some(BTreeSet::new()) }
            }
            _ => program.summarised_by(call.callee).and_then(|symbol| self.0.get(&symbol)).cloned().unwrap_or_default(),
        }
    }

    fn always_throws(&self, Solved { program, function, .. }: &Solved<'_>) -> bool {
        let throws = |(op, _): &(Op, _)| match op {
            Op::Call(call) => {
                program.summarised_by(call.callee).and_then(|it| self.0.get(&it)).is_some_and(|it| it.always_throws)
            }
            _ => *op == Op::Hint(Hint::Throws),
        };
        let (mut pending, mut seen) = (vec![0], FxHashSet::default());
        while let Some(block) = pending.pop().map(|block: u32| &function.blocks[block as usize]) {
            // A block that throws has a successor only if the function has a handler or a destructor to run.
            if block.successors.is_empty()
                && !function.ops[block.ops.start as usize..block.ops.end as usize].iter().any(throws)
            {
                return false;
            }
            pending.extend(block.successors.iter().filter(|&&next| seen.insert(next)));
        }
        true
    }

    fn globals(&self, solved: &Solved<'_>) -> Option<BTreeSet<Symbol>> {
        let (Solved { program, function, solution, expanded, .. }, mut globals) = (solved, BTreeSet::new());
        for (index, (op, _)) in function.ops.iter().enumerate() {
            if let Op::Call(call) = op {
                globals.extend(self.of_call(program, call).globals?);
            }
            for &step in expanded.of_op(index) {
                let (Step::Change { at, .. } | Step::Refill { at, .. }) = step else { continue };
                for location in solution.at(at).iter().filter(|&location| solution.object(location) == Object::WORLD) {
                    match global_at(solved, location.place()) {
                        Some(global) => globals.extend([global]),
                        None if matches!(op, Op::Call(_)) => {}
                        None => return None,
                    }
                }
            }
        }
        Some(globals)
    }
}

/// The global variable that `place` lies in, if it is known to lie in one.
fn global_at(Solved { function, solution, .. }: &Solved<'_>, place: usize) -> Option<Symbol> {
    let fields = solution.ancestry(place).filter_map(|place| solution.places()[place].parent);
    let (root, field) = fields.last()?;
    (root == Object::WORLD.index()).then(|| function.fields[field.index()].symbol)
}
