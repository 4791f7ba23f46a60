//! Fusion: removes a list that one loop fills and others read, by running their bodies as each element is made.
//!
//! Functions are taken callees first, and the lists of a block in the order of their making. For each, a *window* of
//! statements is copied, with the calls that make or take the list inlined. It replaces them only if the list goes.

mod conditions;
mod consumer;
mod effects;
mod fates;
mod finite;
mod frame;
mod groups;
mod hoist;
mod inline;
mod jumps;
mod loops;
mod stream;
mod uses;
mod variables;
mod window;

use std::collections::VecDeque;

use rustc_hash::FxHashSet;
use sysm_base::{ListFate, Source};

use crate::coalesce::coalesce;
use crate::ir::*;
use conditions::{changes, endless_filler};
use effects::Effects;
use fates::{Fates, subject};
use frame::{Attempt, Frame, Obstacle, copy_of, obstacle, rewrite};
use groups::rows_added;
use stream::remove_list;
use uses::{BY_INDEX, UNREAD};
use variables::{Mentions, count_into, each_place, mentions, size};
use window::{LARGEST_WINDOW, TOO_LARGE, Window};

/// By how many statements a function may grow, for each that it has. This keeps the time linear.
const GROWTH: usize = 50;
/// How deep fusion may nest blocks.
const DEEPEST: usize = 64;

pub(crate) fn fuse(unit: &mut Unit, source: &Source) -> Vec<ListFate> {
    let graph = CallGraph::of(&unit.functions);
    let calls = Effects::of_calls(unit, &graph);
    let mut sealed = vec![Some("is recursive"); unit.functions.len()];
    let mut fates = Fates::new(source);
    for &id in graph.groups.iter().flatten() {
        let function = &mut unit.functions[id];
        // Now that each variable has one purpose, more of them are seen to stand for a group.
        coalesce(function, None);
        let (mut body, variables) = (std::mem::take(&mut function.body), std::mem::take(&mut function.variables));
        let (result, parameters) = (function.result, function.parameters);
        let (shapes, functions) = (&mut unit.shapes, &unit.functions[..]);
        let mut fuser = Fuser {
            frame: Frame { variables, result, shapes, functions, calls: &calls, sealed: &sealed },
            fates: &mut fates,
            parameters,
            mentions: mentions(&body),
            tried: FxHashSet::default(),
            room: LARGEST_WINDOW + GROWTH * size(&body),
        };
        walk_blocks(&mut body, &mut |block| fuser.block(block));
        let variables = fuser.frame.variables;
        let function = &mut unit.functions[id];
        (function.body, function.variables) = (body, variables);
        sealed[id] = match function.kind {
            _ if graph.is_recursive(id) => sealed[id],
            FunctionKind::Dispatcher => Some("is one of several functions"),
            _ => (size(&function.body).max(function.variables.len() / 8) > LARGEST_WINDOW).then_some("is too large"),
        };
    }
    unit.drop_unreachable();
    fates.finish(unit)
}

struct Fuser<'a, 's, 'p> {
    frame: Frame<'a, 'p>,
    fates: &'a mut Fates<'s>,
    parameters: usize,
    /// Those of the whole function.
    mentions: Mentions,
    /// The variables of the lists that stay.
    tried: FxHashSet<Var>,
    /// How many statements the function may still gain.
    room: usize,
}

impl<'p> Fuser<'_, '_, 'p> {
    fn block(&mut self, block: &mut Block<'p>) {
        let mut rest = VecDeque::from(std::mem::take(block));
        while !rest.is_empty() {
            let (variables, shapes) = (self.frame.variables.len(), &self.frame.shapes);
            let (lists, records) = (shapes.elements.len(), shapes.records.len());
            if let Some((taken, fused)) = self.try_first(&rest) {
                let old = Block::from_iter(rest.drain(..taken));
                each_place(&old, &mut |place| *self.mentions.entry(place.root).or_default() -= 1);
                count_into(&mut self.mentions, &fused);
                self.room = self.room.saturating_sub(size(&fused).saturating_sub(size(&old)));
                fused.into_iter().rev().for_each(|statement| rest.push_front(statement));
            } else {
                self.frame.variables.truncate(variables);
                self.frame.shapes.elements.truncate(lists);
                self.frame.shapes.records.truncate(records);
                block.extend(rest.pop_front());
            }
        }
    }

    /// Fuses the list that the first statement makes. Gives how many statements to replace, and by what.
    fn try_first(&mut self, rest: &VecDeque<Stmt<'p>>) -> Option<(usize, Block<'p>)> {
        let target = rest[0].parts().1[0]?.root;
        let mut window = if self.tried.contains(&target) { None } else { self.frame.open(&rest[0]) }?;
        let (birth, mut taken) = (window.statements[window.birth].at, 1);
        let attempt = self.gather(&mut window, rest, &mut taken).and_then(|()| self.fuse(&mut window, birth));
        match attempt {
            Ok(()) => return Some((taken, window.statements)),
            Err(obstacle) => self.fates.refuse(birth, obstacle),
        }
        self.tried.insert(target);
        None
    }

    fn gather(&mut self, window: &mut Window<'p>, rest: &VecDeque<Stmt<'p>>, taken: &mut usize) -> Attempt {
        let (all, mut seen) = (&self.mentions, mentions(rest[0].alone()));
        let is_elsewhere =
            |seen: &Mentions, variable| seen.get(&variable).unwrap_or(&0) < all.get(&variable).unwrap_or(&0);
        self.frame.follow(window, &mut |names| {
            let next = rest.get(*taken).filter(|_| names.iter().any(|&(name, _)| is_elsewhere(&seen, name)))?;
            count_into(&mut seen, next.alone());
            *taken += 1;
            Some(next.clone())
        })?;
        window.elsewhere = seen.keys().copied().filter(|&it| it < self.parameters || is_elsewhere(&seen, it)).collect();
        self.frame.bring_out_loops(window)
    }

    fn fuse(&mut self, window: &mut Window<'p>, birth: At) -> Attempt {
        let (list, variable) = (window.list, self.frame.variables[window.list]);
        if let Some(at) = endless_filler(&window.statements, list) {
            return obstacle("the loop that fills it may never end", at);
        }
        let mut added = Vec::new();
        walk(&window.statements, &mut |it| added.extend(rows_added(it, list).map(|rows| (rows.clone(), it.at))));
        let Some((rows, at)) = added.first() else {
            let consumers = self.fuse_list(window, birth)?;
            self.complete(window, birth)?;
            if !variable.is_temporary {
                self.fates.fuse(birth, &format!("`{}`", variable.name), &consumers);
            }
            return Ok(());
        };
        let folded = self.frame.fold_groups(window, rows, *at).and_then(|it| self.complete(window, birth).map(|()| it));
        for (_, at) in added.iter().filter(|(other, _)| other.overlaps(rows)) {
            match &folded {
                Ok(consumers) => self.fates.fuse(*at, &subject(variable.name, rows), consumers),
                Err(obstacle) => self.fates.refuse(*at, obstacle.clone()),
            }
        }
        let by_index = Obstacle { reason: BY_INDEX.into(), at: *at };
        self.fates.refuse(birth, by_index);
        self.tried.extend(folded.is_ok().then_some(list));
        folded.map(drop)
    }

    fn fuse_list(&mut self, window: &mut Window<'p>, birth: At) -> Attempt<Vec<At>> {
        let list = window.list;
        let is_range = matches!(window.statements[window.birth].parts().0[0].kind, ExprKind::Range(..));
        self.frame.fill_singly(window);
        let mut is_filled = false;
        walk(&window.statements, &mut |it| is_filled |= it.is_loop() && changes(it.alone(), list));
        if !is_filled || self.frame.shapes.element(self.frame.shape(list)) == Shape::Never {
            return obstacle("no loop adds to it", birth);
        }
        let consumers = self.frame.stream(window, Effects::default())?;
        if is_range && consumers.is_empty() {
            return obstacle(UNREAD, birth);
        }
        remove_list(&mut window.statements, list);
        Ok(consumers)
    }

    /// Gives each loop over a list its own variable again, and checks the size of the result.
    fn complete(&mut self, window: &mut Window<'p>, at: At) -> Attempt {
        rewrite(&mut window.statements, &mut |mut statement, block| {
            if let StmtKind::Each(_, list, _) = &mut statement.kind
                && !block
                    .last()
                    .and_then(|last| last.parts().1[0])
                    .is_some_and(|it| it.is(list) && it.access == Access::Write)
            {
                list.root = self.frame.store("items", copy_of(list.root, statement.at), block);
            }
            block.push(statement);
        });
        if size(&window.statements) > LARGEST_WINDOW.min(self.room) || depth(&window.statements) > DEEPEST {
            return obstacle(TOO_LARGE, at);
        }
        Ok(())
    }
}

fn depth(block: &[Stmt]) -> usize {
    block.iter().flat_map(Stmt::blocks).map(|inner| 1 + depth(inner)).max().unwrap_or(0)
}
