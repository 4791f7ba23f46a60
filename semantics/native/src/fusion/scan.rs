//! Tries each list of a function in turn, and keeps the windows in which it was fused.

use std::collections::VecDeque;

use rustc_hash::FxHashSet;

use super::conditions::{changes, endless_filler};
use super::effects::Effects;
use super::fates::Fates;
use super::frame::{Attempt, Frame, Obstacle, copy_of, obstacle, rewrite};
use super::groups::rows_added;
use super::stream::remove_list;
use super::uses::{BY_INDEX, UNREAD};
use super::variables::{Mentions, count_into, each_place, mentions, size};
use super::window::{LARGEST_WINDOW, TOO_LARGE, Window};
use crate::ir::*;

/// By how many statements a function may grow, for each that it has. This keeps the time linear.
const GROWTH: usize = 50;
/// How deep fusion may nest blocks.
const DEEPEST: usize = 64;

/// Gives the variables that `body` then has.
pub(super) fn fuse_lists<'p>(
    body: &mut Block<'p>,
    parameters: usize,
    frame: Frame<'_, 'p>,
    fates: &mut Fates,
) -> Vec<Variable<'p>> {
    let (mentions, room) = (mentions(body), LARGEST_WINDOW + GROWTH * size(body));
    let mut fuser = Fuser { frame, fates, parameters, mentions, tried: FxHashSet::default(), room };
    walk_blocks(body, &mut |block| fuser.block(block));
    fuser.frame.variables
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
        let (variable, mut seen) = (self.frame.variables[window.list], mentions(rest[0].alone()));
        let mut gather = |this: &mut Self, window: &mut Window<'p>| this.gather(window, rest, &mut taken, &mut seen);
        let mut attempt = gather(self, &mut window);
        if let Shape::Dict(_) = self.frame.shape(window.list) {
            attempt =
                attempt.and_then(|()| self.split_dict(&mut window, birth)).and_then(|()| gather(self, &mut window));
        }
        let attempt = attempt.and_then(|()| self.fuse(&mut window, variable, birth));
        match attempt {
            Ok(()) => return Some((taken, window.statements)),
            Err(obstacle) => self.fates.refuse(variable, birth, obstacle),
        }
        self.tried.insert(target);
        None
    }

    /// The window has `taken` so many of the `rest`, and has `seen` their mentions.
    fn gather(
        &mut self,
        window: &mut Window<'p>,
        rest: &VecDeque<Stmt<'p>>,
        taken: &mut usize,
        seen: &mut Mentions,
    ) -> Attempt {
        let all = &self.mentions;
        let is_elsewhere =
            |seen: &Mentions, variable| seen.get(&variable).unwrap_or(&0) < all.get(&variable).unwrap_or(&0);
        self.frame.follow(window, &mut |names| {
            let next = rest.get(*taken).filter(|_| names.iter().any(|&(name, _)| is_elsewhere(seen, name)))?;
            count_into(seen, next.alone());
            *taken += 1;
            Some(next.clone())
        })?;
        window.elsewhere = seen.keys().copied().filter(|&it| it < self.parameters || is_elsewhere(seen, it)).collect();
        self.frame.bring_out_loops(window)
    }

    fn split_dict(&mut self, window: &mut Window<'p>, birth: At) -> Attempt {
        let mut added = Vec::new();
        walk(&window.statements, &mut |it| added.extend(rows_added(it, window.list).map(|_| it.at)));
        let Some(&first) = added.first() else { return obstacle("it has no groups", birth) };
        let (variable, split) = (self.frame.variables[window.list], self.frame.split_dict(window, first));
        split.inspect_err(|obstacle| added.iter().for_each(|&at| self.fates.refuse(variable, at, obstacle.clone())))
    }

    fn fuse(&mut self, window: &mut Window<'p>, variable: Variable, birth: At) -> Attempt {
        let list = window.list;
        if let Some(at) = endless_filler(&window.statements, list) {
            return obstacle("the loop that fills it may never end", at);
        }
        let mut added = Vec::new();
        walk(&window.statements, &mut |it| added.extend(rows_added(it, list).map(|rows| (rows.clone(), it.at))));
        let Some((rows, at)) = added.first() else {
            let consumers = self.fuse_list(window, birth)?;
            self.complete(window, birth)?;
            self.fates.fuse(variable, birth, false, &consumers);
            return Ok(());
        };
        let folded = self.frame.fold_groups(window, rows, *at).and_then(|it| self.complete(window, birth).map(|()| it));
        for (_, at) in added.iter().filter(|(other, _)| other.overlaps(rows)) {
            match &folded {
                Ok(consumers) => self.fates.fuse(variable, *at, true, consumers),
                Err(obstacle) => self.fates.refuse(variable, *at, obstacle.clone()),
            }
        }
        self.fates.refuse(variable, birth, Obstacle { reason: BY_INDEX.into(), at: *at });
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
            let assigned = block.last().and_then(|last| last.parts().1[0]).filter(|it| it.access == Access::Write);
            if let StmtKind::Each(_, list, _) = &mut statement.kind
                && !assigned.is_some_and(|assigned| assigned.is(list))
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
