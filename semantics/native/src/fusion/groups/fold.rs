//! Takes apart a loop over groups.

use rustc_hash::FxHashSet;

use super::rows::rows_of;
use crate::fusion::conditions::{Footprint, changes, may_stop_early};
use crate::fusion::consumer::Body;
use crate::fusion::effects::is_list;
use crate::fusion::frame::{Attempt, Frame, append, copy_of, obstacle};
use crate::fusion::jumps::remove_jumps;
use crate::fusion::stream::remove_list;
use crate::fusion::variables::{each_place_mut, mentions};
use crate::fusion::window::Window;
use crate::ir::*;

const MOST_CALLS: usize = 16;

/// A loop over the groups, taken apart.
pub(super) struct Fold<'p> {
    /// What is done before a group's first row.
    pub start: Block<'p>,
    pub step: Body<'p>,
    /// What is done after its last.
    pub rest: Block<'p>,
    /// The variables that pass from one of the three to the next.
    pub state: Vec<Var>,
    pub consumers: Vec<At>,
}

impl<'p> Frame<'_, 'p> {
    /// Fuses the body of the loop at `index` with a stand-in for whatever adds a row.
    pub(super) fn take_apart(&mut self, window: &Window<'p>, index: usize, rows: &Place<'p>) -> Attempt<Fold<'p>> {
        let Stmt { kind: StmtKind::Each(group, _, body), at } = &window.statements[index] else {
            unreachable!("a consumer is a loop over a list");
        };
        let (own_rows, at) = (rows_of(group.root, rows), *at);
        let shape = self.typing().place(&own_rows);
        if !group.steps.is_empty() || !is_list(shape) || !self.typing().always_exists(&own_rows) {
            return obstacle("not all of its groups are sure to be lists", at);
        }
        if changes(body, group.root) || may_stop_early(body) {
            return obstacle("the loop over its groups changes one, or may stop early", at);
        }
        let mut elsewhere = FxHashSet::from_iter(mentions(body).into_keys());
        window.locals(body).iter().for_each(|local| _ = elsewhere.remove(local));
        let (list, element) = (self.temporary("rows", shape), self.temporary("row", self.shapes.element(shape)));
        let adding =
            StmtKind::If(ExprKind::Boolean(true).at(at), vec![append(list, copy_of(element, at), at)], Block::new())
                .at(at);
        let mut statements = vec![Stmt::assign(list, ExprKind::List(shape, Vec::new()).at(at)), adding];
        let mut body = body.clone();
        remove_jumps(&mut body, self.temporary("is_skipped", Shape::Boolean), &|_| Block::new());
        statements.extend(body);
        self.inline_takers(&mut statements, group.root, &mut { MOST_CALLS });
        each_place_mut(&mut statements, &mut |place| {
            if own_rows.contains(place) {
                place.rebase(own_rows.steps.len(), &Place::whole(list, Access::Read));
            }
        });
        let mut inner = Window { statements, list, birth: 0, elsewhere };
        self.bring_out_loops(&mut inner)?;
        if changes(&inner.statements[2..], list) {
            return obstacle("the loop over its groups changes one", at);
        }
        let consumers = self.stream(&mut inner, self.effects(&window.statements[window.birth..=index]))?;

        let adding = inner.statements.iter().rposition(|it| it.mentions(list)).expect("the stand-in stays");
        remove_list(&mut inner.statements, list);
        let rest = inner.statements.split_off(adding);
        let step = Block::from_iter(inner.statements.pop().iter().flat_map(Stmt::blocks).flatten().cloned());
        let start = inner.statements;
        let (before, during, after) = (Footprint::of(&start), Footprint::of(&step), Footprint::of(&rest));
        let mut own = Vec::from_iter(before.written.union(&during.written).copied());
        own.sort_unstable();
        if let Some(&shared) = own.iter().find(|variable| inner.elsewhere.contains(variable)) {
            return obstacle(format!("`{}` passes from one group to the next", self.variables[shared].name), at);
        }
        let is_shared = |it: &Var| [&before, &during, &after].iter().filter(|part| part.used.contains(it)).count() > 1;
        let (state, locals) = own.into_iter().partition(is_shared);
        Ok(Fold { start, step: Body { statements: step, element, locals }, rest, state, consumers })
    }

    /// Inlines up to `budget` of the calls that are given `group`, to show what they do with its rows.
    fn inline_takers(&mut self, block: &mut Block<'p>, group: Var, budget: &mut usize) {
        let mut index = 0;
        while index < block.len() {
            if *budget > 0 && block[index].passes(|it| it == group) && matches!(self.inline(block, index), Ok(true)) {
                *budget -= 1;
            } else {
                block[index].blocks_mut().for_each(|inner| self.inline_takers(inner, group, budget));
                index += 1;
            }
        }
    }
}
