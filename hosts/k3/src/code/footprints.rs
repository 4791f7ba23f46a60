//! The globals that each function uses, itself or through its calls.

use std::collections::BTreeSet;

use super::tree::*;

#[derive(Clone, Default)]
pub(super) struct Footprint {
    pub used: BTreeSet<Var>,
    /// These are among the used ones.
    pub changed: BTreeSet<Var>,
}

/// One for each function, and last that of all closures together.
pub(super) struct Footprints(Vec<Footprint>);

impl Footprints {
    pub fn of(unit: &Unit) -> Footprints {
        let closures = unit.functions.len();
        let mut all = vec![Footprint::default(); closures + 1];
        let mut callers = vec![Vec::new(); closures + 1];
        let is_global = |place: &Place| unit.variables[place.root].role.is_global();
        for (id, function) in unit.functions.iter().enumerate() {
            let id = if function.globals == Globals::Closure { closures } else { id };
            let Footprint { used, changed } = &mut all[id];
            walk(&function.body, &mut |statement| {
                statement.reads(&mut |place| used.extend(is_global(place).then_some(place.root)));
                changed.extend(statement.written().filter(|place| is_global(place)).map(|place| place.root));
                match &statement.kind {
                    StatementKind::Call(_, Callee::Function(callee), _) => callers[*callee].push(id),
                    // For System M a call changes its closure, so that must be owned.
                    StatementKind::Call(_, Callee::Held(closure), _) => {
                        changed.extend(is_global(closure).then_some(closure.root));
                        callers[closures].push(id);
                    }
                    _ => {}
                }
            });
            used.extend(changed.iter());
        }
        let mut grown = Vec::from_iter(0..=closures);
        while let Some(callee) = grown.pop() {
            let footprint = all[callee].clone();
            for &caller in &callers[callee] {
                let Footprint { used, changed } = &mut all[caller];
                let before = used.len() + changed.len();
                used.extend(&footprint.used);
                changed.extend(&footprint.changed);
                grown.extend((used.len() + changed.len() > before).then_some(caller));
            }
        }
        Footprints(all)
    }

    pub fn of_closures(&self) -> &Footprint {
        &self.0[self.0.len() - 1]
    }

    pub fn of_call(&self, callee: &Callee) -> &Footprint {
        if let Callee::Function(function) = callee { &self.0[*function] } else { self.of_closures() }
    }
}
