//! The code that the walk has missed, or that another build has otherwise.

use sysm_base::Span;
use sysm_facts::{Label, Need, Op, OwnershipFact, Pointer};

use crate::describe::{Describer, Value};
use crate::tree::Walk;

impl<'u> Describer<'_, 'u> {
    /// Opens a way from the entry that only [`Self::guard_against_hidden_code`] may give a target.
    pub fn open_detour(&mut self) -> Label {
        let detour = self.facts.label();
        self.facts.branch(detour);
        detour
    }

    /// Makes unknown all that hidden text can reach.
    pub fn guard_against_hidden_code(&mut self, detour: Label) {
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
        // A skipped head changes the world where it stands, which is all that a reference has to know.
        let unplaced =
            hidden.stretches.iter().copied().find(|&it| !walk.skipped_heads.iter().any(|head| head.covers(it)));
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

        reached.iter().for_each(|&at| self.push(Op::Unknown { at }, self.span));
        if let Some(span) = unplaced {
            self.run_before_each_reference(detour, &reached, span);
        }
    }

    /// Hidden text may run at any time. So on a path of its own, which never ends, it runs and each reference is then used.
    fn run_before_each_reference(&mut self, detour: Label, reached: &[Pointer], span: Span) {
        let variable = |(op, _): &(Op, Span)| if let Op::Alias { variable, .. } = *op { Some(variable) } else { None };
        let variables = Vec::from_iter(self.facts.function().ops.iter().filter_map(variable));
        if variables.is_empty() {
            return;
        }
        self.facts.end_path();
        self.facts.place(detour);
        reached.iter().for_each(|&at| self.push(Op::Unknown { at }, span));
        for variable in variables {
            let at = self.facts.borrow(variable, span);
            self.push(Op::Read { at, need: Need::Scope }, span);
        }
        self.facts.jump(detour);
    }
}
