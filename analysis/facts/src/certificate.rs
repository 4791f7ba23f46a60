//! What an analysis claims of a program, for a checker to accept or refuse.

use std::sync::OnceLock;

use crate::{Expanded, Function, FunctionId, Inferred, Object, Parameter, Program, Solution, Symbol, Table};

/// All that an analysis claims. Nothing in it is trusted.
#[derive(Debug)]
pub struct Certificate {
    /// A symbol that isn't here has no effects.
    pub summaries: Table<Symbol, Inferred>,
    /// For each function. They are large, and follow from the summaries, so `solver` fills in any that is wanted.
    pub solutions: Vec<OnceLock<Option<Solution>>>,
    solver: fn(&Expanded) -> Option<Solution>,
    /// The given or offered parameters that some caller still has a way to reach.
    pub shared: Table<Parameter>,
    /// The other parameters whose objects every caller has finished with, in a closed program.
    pub given_up: Table<Parameter>,
    /// The parameters of such a program whose objects the callee can reach by no other name.
    pub private: Table<Parameter>,
}

impl Certificate {
    /// One that claims that no function does anything.
    pub fn new(program: &Program, solver: fn(&Expanded) -> Option<Solution>) -> Self {
        let memo = program.memo();
        let [shared, given_up, private] = ["shared", "given up", "private"].map(|name| memo.table(name));
        Certificate { summaries: memo.table("summaries"), solutions: Vec::new(), solver, shared, given_up, private }
    }

    /// The steps of one function, and their solution unless that takes too long to find.
    pub fn solved(&self, program: &Program, id: FunctionId) -> Option<(Expanded, &Solution)> {
        let expanded = Expanded::new(program, &self.summaries, program.function(id));
        let solution = self.solutions.get(id.0)?.get_or_init(|| (self.solver)(&expanded)).as_ref()?;
        Some((expanded, solution))
    }

    pub fn is_abandoned(&self, symbol: Symbol) -> bool {
        self.summaries.get(&symbol).is_some_and(|inferred| inferred.is_abandoned)
    }

    /// Whether `object` is that of a [`Certificate::private`] parameter of `function`.
    pub fn is_private(&self, function: &Function, object: Object) -> bool {
        function.slot_of(object).is_some_and(|slot| self.private.contains(&(function.symbol, slot)))
    }
}
