//! The code that the walk has missed, or that another build has otherwise.

use sysm_facts::{Op, OwnershipFact, Pointer};

use crate::describe::{Describer, Value};
use crate::tree::Walk;

impl<'u> Describer<'_, 'u> {
    /// Makes unknown all that hidden text can reach.
    pub fn guard_against_hidden_code(&mut self) {
        let walk = Walk {
            body: self.body,
            variables: self.names.variables.keys().copied().collect(),
            this: self.names.this.and(self.enclosing_class()),
            statements: self.facts.function().statements.iter().map(|&(_, statement)| statement).collect(),
            visited_names: &self.gaps.visited_names,
            skipped_heads: &self.gaps.skipped_heads,
            has_unknown_code: self.gaps.has_unknown_code,
        };
        let hidden = walk.missed();
        let variables = hidden.variables.iter().chain(walk.variables.iter().filter(|_| hidden.may_use_any_variable));
        let reached = variables.map(|variable| (self.names.variables[variable], variable.ty()));
        let reached = Vec::from_iter(reached.chain(self.names.this.zip(hidden.this)));
        let named = Vec::from_iter(reached.iter().filter_map(|(value, _)| value.owner));
        self.sites.doubt_hidden_code(&mut self.facts, &walk, &hidden, &named);
        reached.iter().for_each(|&(_, ty)| self.context.add_payload_facts(ty, OwnershipFact::Noticed));
        self.context.add_traits(hidden.traits);
        self.gaps.has_unknown_flow |= hidden.may_jump;
        self.gaps.has_unknown_code = hidden.may_use_any_variable;
        let mut reached = Vec::from_iter(reached.into_iter().filter_map(|(value, _)| value.at()));
        if self.gaps.has_unknown_code {
            reached.extend(self.names.this.and_then(Value::at));
            reached.extend((0..self.facts.function().slots as u32).map(Pointer));
        }
        if !hidden.stretches.is_empty() {
            self.sites.report.is_getter = false;
            // It may name any global, even where it names no variable of the function.
            reached.push(self.scratch(self.span));
        }
        reached.sort();

        reached.into_iter().for_each(|at| self.push(Op::Unknown { at }, self.span));
    }
}
