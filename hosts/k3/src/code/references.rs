//! Makes a variable a reference, by writing its source in its place, if neither changes while it is in use. System M's
//! own aliases can't do that for an element.

use rustc_hash::{FxHashMap, FxHashSet};

use super::footprints::Footprints;
use super::tree::*;
use super::unused::drop_unused;

pub(super) struct Referrer<'a> {
    pub variables: &'a mut Vec<Variable>,
    pub footprints: &'a Footprints,
    pub canonical: bool,
}

impl Referrer<'_> {
    pub fn function(&mut self, function: &mut Function) {
        self.flatten(std::mem::take(&mut function.body), &mut function.body, false);
        drop_unused(&mut function.body, &mut FxHashSet::from_iter([function.result]), self.variables);
        self.refer(&mut function.body);
    }

    /// Leaves no `Borrow`, at any depth. Where it `is_noticed`, a variable is put back only in a run that changes it.
    fn flatten(&mut self, block: Block, flat: &mut Block, is_noticed: bool) {
        for mut statement in block {
            let at = statement.at;
            let StatementKind::Borrow(variable, place, blank, body) = statement.kind else {
                for inner in statement.blocks_mut() {
                    self.flatten(std::mem::take(inner), inner, is_noticed);
                }
                flat.push(statement);
                continue;
            };
            let (target, mut inner) = (Place { site: None, ..place.clone() }, Block::new());
            let is_noticed = is_noticed || self.changes(&body, &place);
            // System M moves out of an element if that is overwritten at once.
            let blank = blank.filter(|_| place.is_element() && !is_noticed && !self.mentions(&body, &place));
            flat.push(StatementKind::Let(variable, place.into()).at(at));
            flat.extend(blank.map(|blank| StatementKind::Assign(target.clone(), blank).at(at)));
            self.flatten(body, &mut inner, is_noticed);
            let put_back = StatementKind::Assign(target, variable.into()).at(at);
            if is_noticed {
                let is_changed = self.variables.len();
                self.variables.push(Variable {
                    name: "is_changed".into(),
                    role: Role::Temporary,
                    is_heavy: false,
                    is_scalar: true,
                });
                flat.push(StatementKind::Let(is_changed, Term::literal(false)).at(at));
                note_changes(&mut inner, variable, is_changed);
                inner.push(StatementKind::If(is_changed.into(), vec![put_back], Block::new()).at(at));
            } else {
                inner.push(put_back);
            }
            flat.extend(inner);
        }
    }

    fn mentions(&self, block: &[Statement], place: &Place) -> bool {
        let mut found = false;
        walk(block, &mut |statement| {
            statement.reads(&mut |read| found |= read.overlaps(place));
            found |= statement.written().is_some_and(|written| written.overlaps(place));
            found |= matches!(&statement.kind, StatementKind::Call(_, callee, _) if self.footprints.of_call(callee).used.contains(&place.root));
        });
        found
    }

    fn changes(&self, block: &[Statement], place: &Place) -> bool {
        let mut found = false;
        walk(block, &mut |statement| {
            found |= statement.written().is_some_and(|written| written.overlaps(place));
            found |= matches!(&statement.kind, StatementKind::Call(_, callee, _) if self.footprints.of_call(callee).changed.contains(&place.root));
        });
        found
    }

    fn refer(&self, block: &mut Block) {
        let (mut last_uses, mut fixed, mut called) = (FxHashMap::default(), FxHashSet::default(), FxHashSet::default());
        for (index, statement) in block.iter().enumerate() {
            walk(std::slice::from_ref(statement), &mut |inner| {
                inner.reads(&mut |place| _ = last_uses.insert(place.root, index));
                fixed.extend(inner.written().map(|place| place.root));
                called.extend(if let StatementKind::Call(_, Callee::Held(closure), _) = &inner.kind {
                    Some(closure.root)
                } else {
                    None
                });
                fixed.extend(if let [Term::Closure(_, captures)] = inner.terms() { &captures[..] } else { &[] });
            });
        }
        let mut is_gone = vec![false; block.len()];
        for index in 0..block.len() {
            let (done, rest) = block.split_at_mut(index + 1);
            let StatementKind::Let(variable, Term::Place(source)) = &done[index].kind else { continue };
            let uses = &mut rest[..last_uses.get(variable).map_or(0, |last| last - index)];
            // An element that is light is better copied once than found many times.
            let is_heavy = self.variables[*variable].is_heavy && !called.contains(variable);
            let is_wanted = !source.is_element() || is_heavy || uses.is_empty();
            if is_wanted
                && !fixed.contains(variable)
                && !(self.canonical && source.site.is_some())
                && self.stays(source, uses)
            {
                // What the program does with a variable that it names is no longer the doing of the binding.
                let site = source.site.filter(|_| self.variables[*variable].role == Role::Temporary);
                let source = &Place { site, ..source.clone() };
                uses.iter_mut()
                    .for_each(|statement| statement.places_mut(&mut |place| rebase(place, *variable, source)));
                is_gone[index] = true;
            }
        }
        let mut is_gone = is_gone.into_iter();
        block.retain(|_| is_gone.next() == Some(false));
        block.iter_mut().flat_map(Statement::blocks_mut).for_each(|inner| self.refer(inner));
    }

    /// Whether `source` is the same for all of `uses`. The last may change it, once it has read it.
    fn stays(&self, source: &Place, uses: &[Statement]) -> bool {
        let uses = match uses {
            [others @ .., Statement { kind: StatementKind::Assign(..) | StatementKind::Call(..), .. }] => others,
            all => all,
        };
        let mut stays = true;
        source.places(&mut |place| stays &= !self.changes(uses, place));
        stays
    }
}

/// Sets `is_changed` after each change of `variable`.
fn note_changes(block: &mut Block, variable: Var, is_changed: Var) {
    for mut statement in std::mem::take(block) {
        statement.blocks_mut().into_iter().for_each(|inner| note_changes(inner, variable, is_changed));
        let note = StatementKind::Assign(is_changed.into(), Term::literal(true)).at(statement.at);
        let note = statement.written().is_some_and(|place| place.root == variable).then_some(note);
        block.extend([statement].into_iter().chain(note));
    }
}

fn rebase(place: &mut Place, variable: Var, source: &Place) {
    if place.root == variable {
        place.root = source.root;
        place.steps.splice(..0, source.steps.iter().cloned());
        place.site = place.site.or(source.site);
        place.is_scalar |= source.is_scalar;
    }
}
