//! A rewrite as two small programs, for z3 to compare.

use std::collections::BTreeSet;

use sysm_calculus::Program;

use super::Rewrite;
use super::block::{Action, Statement};
use super::expression::Operation;
use crate::unproved::Unproved;

impl Rewrite<'_, '_> {
    /// Proves that the two blocks show the same, make the same calls, end alike, and leave the same in
    /// every variable that isn't dead.
    ///
    /// Both are taken with copies at every site, so the body has to be partition-safe with either.
    pub fn prove(&self) -> Result<(), Unproved> {
        let (mut variables, mut functions) = (BTreeSet::new(), BTreeSet::new());
        for statement in self.before.statements.iter().chain(&self.after) {
            variables.extend(statement.target.as_ref().map(|place| place.root));
            if let Some(value) = &statement.value {
                value.walk(&mut |part| match &part.operation {
                    Operation::Name { place, .. } => variables.extend([place.root]),
                    Operation::Function(name) => functions.extend([*name]),
                    _ => {}
                });
            }
        }
        let supplied: Vec<&str> = variables.union(&functions).copied().collect();
        // Stands for a hole, since demanding a real one would end both programs alike and hide a difference.
        let spare = "_".repeat(1 + supplied.iter().map(|name| name.len()).max().unwrap_or(0));
        for place in self.dead.iter().filter(|place| place.fields.is_empty()) {
            variables.remove(place.root);
        }
        let market = format!(
            "supply {}\ndemand {}\n",
            [&supplied[..], &[&spare]].concat().join(", "),
            variables.into_iter().chain([&*spare]).collect::<Vec<_>>().join(", "),
        );
        let program = |statements: &[Statement<'_>]| {
            let lines: String = statements.iter().map(|statement| self.line(statement, &spare)).collect();
            Program::parse(market.clone() + &lines)
        };
        crate::same_effect(&program(&self.before.statements)?, &program(&self.after)?)
    }

    fn line(&self, statement: &Statement<'_>, spare: &str) -> String {
        let value = statement.value.as_ref().map_or(spare.into(), |value| value.text(self.before.program, true));
        match (&statement.target, statement.action) {
            (Some(target), Action::Write) => format!("{target} = {value}\n"),
            (_, Action::Observe) => format!("{value}?\n"),
            (_, Action::Return) => format!("{spare} = {value}\n"),
            _ => value + "\n",
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::Block;
    use super::*;

    /// Whether z3 accepts the block of `text` without its first statement, and with only `t` dead.
    fn may_drop_the_first(text: &str) -> bool {
        let program = Program::parse(format!("fn g(x, f) {{ {text} }}")).unwrap();
        let block = &Block::all_in(program.bodies()[1])[0];
        let dead: Vec<_> = block.places().into_iter().filter(|place| place.root == "t").collect();
        let after = block.statements[1..].to_vec();
        Rewrite { before: block, after, dead: &dead, removals: Vec::new() }.prove().is_ok()
    }

    #[test]
    fn a_planted_wrong_rewrite_is_refused() {
        assert!(may_drop_the_first("t = x; y = move x; x = null"));
        for wrong in [
            "t = x.a; y = x",
            "t = x / 2; y = x",
            "t = f(x); y = x",
            "t = x; y = t",
            "t = x; return t",
            "t = x; y = fn[t]() { return t }",
            "u = x; y = move x; f = null",
        ] {
            assert!(!may_drop_the_first(wrong), "{wrong}");
        }
    }
}
