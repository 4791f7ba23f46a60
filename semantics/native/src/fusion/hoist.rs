//! Reorders the statements between a list's filling and a loop that reads it.

use super::conditions::{Footprint, changes, clash, may_leave, must_defer};
use super::effects::Effects;
use super::frame::{Attempt, Frame, obstacle};
use super::window::Window;
use crate::ir::*;

impl<'p> Frame<'_, 'p> {
    /// Prepares for work at `index`, with the given footprint and effects, to be done while the list is filled: the
    /// statements that it can't overtake go first. Gives the index after them, and the effects of the others.
    pub fn hoist(
        &self,
        window: &mut Window<'p>,
        index: usize,
        mut footprint: Footprint,
        effects: Effects,
        around: Effects,
    ) -> Attempt<(usize, Effects)> {
        let fills = |statement: &Stmt| changes(statement.alone(), window.list);
        let unfilled = window.statements[window.birth + 1..index].iter().take_while(|statement| !fills(statement));
        let mut first = window.birth + 1 + unfilled.count();
        if first < index && first > window.birth + 1 && window.statements[first].looped().is_some() {
            first -= 1;
        }
        let (mut hoisted, mut staying) = (Block::new(), Block::new());
        let (mut hoisted_effects, mut crossed) = (Effects::default(), Effects::default());
        for statement in window.statements.drain(first..index).rev() {
            if may_leave(statement.alone()) {
                return obstacle("a jump may pass over the loop that reads it", statement.at);
            }
            let own = self.effects(statement.alone()) | if fills(&statement) { around } else { Effects::default() };
            let shared = Footprint::of(statement.alone()).shared_with(&footprint);
            let reason = (shared.map(|shared| format!("a stage needs the final {} of another", self.mention(shared))))
                .or(clash(own, effects | hoisted_effects).map(String::from))
                .or(must_defer(own, hoisted_effects)
                    .then(|| "what comes between its stages may fault too early".into()));
            match reason {
                Some(reason) if fills(&statement) => return obstacle(reason, statement.at),
                Some(_) => {
                    footprint.add(statement.alone());
                    hoisted_effects = hoisted_effects | own;
                    hoisted.push(statement);
                }
                None => {
                    crossed = crossed | own;
                    staying.push(statement);
                }
            }
        }
        let after_hoisted = first + hoisted.len();
        window.statements.splice(first..first, staying.into_iter().chain(hoisted).rev());
        Ok((after_hoisted, crossed))
    }
}
