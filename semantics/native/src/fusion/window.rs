//! Gathers the statements from a list's making to its last use, through calls and copies, with one variable for it.

use rustc_hash::{FxHashMap, FxHashSet};

use super::conditions::Footprint;
use super::frame::{Attempt, Frame, obstacle};
use super::variables::{each_place, mentions, rename, size};
use crate::ir::*;

/// The most statements, at all depths, that are studied for one list or made by fusing it.
pub(super) const LARGEST_WINDOW: usize = 1000;
pub(super) const TOO_LARGE: &str = "the code from its making to its last use is too large";
/// Through how many calls and copies a result is traced back to where it is made.
const LONGEST_TRAIL: usize = 32;

/// A variable that holds the list, and the index of the statement that assigns it.
pub(super) type Name = (Var, usize);

/// A copy of some statements, which replaces them only if fusion succeeds.
pub(super) struct Window<'p> {
    pub statements: Block<'p>,
    pub list: Var,
    /// The index of the statement that makes the list.
    pub birth: usize,
    /// Those of the statements' variables that are also used outside them.
    pub elsewhere: FxHashSet<Var>,
}

impl<'p> Window<'p> {
    /// The variables that only `block`, which is in the window, uses. They carry no value into a loop with that body.
    pub fn locals(&self, block: &[Stmt<'p>]) -> Vec<Var> {
        let (all, mut own) = (mentions(&self.statements), mentions(block));
        own.retain(|variable, count| all[variable] == *count && !self.elsewhere.contains(variable));
        let mut locals = Vec::from_iter(own.into_keys());
        locals.sort_unstable();
        locals
    }

    /// The index of the first loop over the list.
    pub fn consumer(&self) -> Option<usize> {
        self.statements.iter().position(|statement| statement.looped() == Some(self.list))
    }
}

impl<'p> Frame<'_, 'p> {
    /// Starts a window, if `statement` makes a list or a dict, or calls a function that does.
    pub fn open(&mut self, statement: &Stmt<'p>) -> Option<Window<'p>> {
        let (StmtKind::Assign(target, _) | StmtKind::Call(Some(target), ..)) = &statement.kind else { return None };
        let mut list = target.variable().filter(|&list| matches!(self.shape(list), Shape::List(_) | Shape::Dict(_)))?;
        let mut statements = vec![statement.clone()];
        for _ in 0..LONGEST_TRAIL {
            let birth = statements.iter().position(|statement| statement.mentions(list))?;
            match statements[birth].copied() {
                Some((target, source)) if target == list && source != list => list = source,
                Some(_) => return None,
                None if statements[birth].born() == Some(list) => {
                    return Some(Window { statements, list, birth, elsewhere: FxHashSet::default() });
                }
                None => self.inline(&mut statements, birth).ok()?.then_some(())?,
            }
        }
        None
    }

    /// Extends the window by what `more` gives while some of the list's names have uses to come. Gives those names.
    pub fn follow(
        &mut self,
        window: &mut Window<'p>,
        more: &mut dyn FnMut(&[Name]) -> Option<Stmt<'p>>,
    ) -> Attempt<Vec<Name>> {
        let (mut names, mut index, mut studied) = (vec![(window.list, window.birth)], window.birth + 1, 0);
        loop {
            if index == window.statements.len() {
                window.statements.extend(more(&names));
            }
            let Some(statement) = window.statements.get(index) else { return Ok(names) };
            studied += size(statement.alone());
            if studied > LARGEST_WINDOW {
                return obstacle(TOO_LARGE, statement.at);
            }
            let is_name = |variable| names.iter().any(|&(name, _)| name == variable);
            let is_passed = statement.passes(is_name);
            match statement.copied() {
                Some((target, source)) if is_passed && !is_name(target) && self.shape(target) == self.shape(source) => {
                    names.push((target, index));
                }
                _ if is_passed && self.inline(&mut window.statements, index)? => continue,
                _ => {}
            }
            index += 1;
        }
    }

    /// Leaves one of the `names`, provided that they always hold the same list.
    pub fn unify(&self, window: &mut Window<'p>, names: &[Name]) -> Attempt {
        let statements = &mut window.statements;
        let mut lives = Lives::default();
        for (index, statement) in statements.iter().enumerate() {
            each_place(statement.alone(), &mut |place| lives.entry(place.root).or_insert((index, index)).1 = index);
        }
        for &(name, assigned) in names {
            if window.elsewhere.contains(&name) || lives[&name].0 != assigned {
                return obstacle("its variable may also hold another list", statements[assigned].at);
            }
        }
        if let Some(at) = change_beside_copy(statements, names, &lives) {
            return obstacle("it is changed while a copy of it is still needed", at);
        }
        names[1..].iter().rev().for_each(|&(_, assigned)| _ = statements.remove(assigned));
        rename(statements, &FxHashMap::from_iter(names.iter().map(|&(name, _)| (name, window.list))));
        Ok(())
    }
}

/// For each variable, the indices of the first and the last statement that mention it.
type Lives = FxHashMap<Var, (usize, usize)>;

/// A statement that changes one of the `names` while another is in use.
fn change_beside_copy(statements: &[Stmt], names: &[Name], lives: &Lives) -> Option<At> {
    let is_wrong = |&(index, statement): &(usize, &Stmt)| {
        let in_use =
            Vec::from_iter(names.iter().filter(|(name, assigned)| *assigned < index && index <= lives[name].1));
        in_use.len() > 1 && {
            let written = Footprint::of(statement.alone()).written;
            in_use.iter().any(|(name, _)| written.contains(name))
        }
    };
    statements.iter().enumerate().find(is_wrong).map(|(_, statement)| statement.at)
}
