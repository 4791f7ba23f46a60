//! Which parts of a value a loop may change.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::cell::{BASE, Cell, HOLE, Items, MOVED, NUMBER, PRESENT, SLOTS, TRUTH, Value, Values};
use crate::logic::{Carried, Role, Sort, Term};

/// Fields that a loop adds deeper than this are folded into an unknown value, so that a structure
/// which grows in each round still has a fixed shape.
const DEEPEST_NEW_FIELD: usize = 2;

/// The parts of a value that are variables of a loop. All else is the same in every round.
#[derive(Default)]
pub(super) struct Shape {
    slots: [bool; SLOTS],
    items: bool,
    fields: BTreeMap<Rc<str>, Shape>,
}

/// What one loop carries from round to round.
#[derive(Default)]
pub(super) struct LoopState {
    pub variables: Vec<Carried>,
    /// The conditions under which folding a field into an unknown value would hide a hole.
    pub hidden_holes: Vec<Term>,
}

impl Shape {
    /// Adds whatever differs between the start of a round and its end. Says whether anything did.
    pub fn widen(&mut self, values: Values<'_>, start: &Value, end: &Value, depth: usize) -> bool {
        if Rc::ptr_eq(start, end) || !values.terms.spend(1) {
            return false;
        }
        let mut grew = false;
        let mut free = |flag: &mut bool, differs: bool| {
            if differs && !*flag {
                *flag = true;
                grew = true;
            }
        };
        let meaningful_slots = if end.is_void() { MOVED + 1 } else { SLOTS };
        for slot in 0..meaningful_slots {
            free(&mut self.slots[slot], start.slots[slot] != end.slots[slot]);
        }
        if end.is_void() {
            return grew;
        }
        free(&mut self.items, !start.items.is_same(&end.items));
        let (tracked, folded): (Vec<_>, Vec<_>) = start
            .field_names(end)
            .into_iter()
            .partition(|name| start.fields.contains_key(name) || depth < DEEPEST_NEW_FIELD);
        free(&mut self.slots[BASE], !folded.is_empty());
        for name in tracked {
            let (start_field, end_field) = (values.field(start, &name), values.field(end, &name));
            grew |= !start.fields.contains_key(&name);
            grew |= self.fields.entry(name).or_default().widen(values, &start_field, &end_field, depth + 1);
        }
        grew
    }

    /// `first`, with a new variable of loop `of_loop` for each part that may change.
    pub fn generalise(&self, values: Values<'_>, first: &Value, of_loop: usize) -> Value {
        let terms = values.terms;
        if self.slots == [false; SLOTS] && !self.items && self.fields.is_empty() {
            return first.clone();
        }
        let mut cell = Cell::clone(first);
        for slot in (0..SLOTS).filter(|&slot| self.slots[slot]) {
            cell.slots[slot] = terms.variable(terms.sort(first.slots[slot]), Some(of_loop));
        }
        if self.items {
            cell.items = Items::Unknown(terms.variable(Sort::Int, Some(of_loop)));
        }
        for (name, shape) in &self.fields {
            cell.fields.insert(name.clone(), shape.generalise(values, &values.field(first, name), of_loop));
        }
        values.seal(cell)
    }

    /// Adds the variables of `current` to `out`, with their values in the `first` and `next` rounds.
    pub fn carry(&self, values: Values<'_>, [current, first, next]: [&Value; 3], out: &mut LoopState) {
        let terms = values.terms;
        let mut next_slots = next.slots;
        // What lies under a hole is never read, so it may as well stay as it was.
        let content = if next.is_void() { current } else { next };
        next_slots[MOVED + 1..].copy_from_slice(&content.slots[MOVED + 1..]);
        for (name, field) in content.fields.iter().filter(|(name, _)| !current.fields.contains_key(*name)) {
            next_slots[BASE] = values.with_field(next_slots[BASE], name, field);
            out.hidden_holes.push(terms.and(field.slots[PRESENT], values.marked(field, HOLE)));
        }
        for slot in (0..SLOTS).filter(|&slot| self.slots[slot]) {
            let role = match slot {
                PRESENT | HOLE | MOVED => Role::Mark(slot),
                TRUTH => Role::Truth,
                NUMBER => Role::Number,
                _ => Role::Other(slot),
            };
            out.variables.push(Carried {
                current: current.slots[slot],
                first: first.slots[slot],
                next: next_slots[slot],
                role,
            });
        }
        if self.items {
            let [current, first, next] = [current, first, content].map(|cell| values.name_of_items(&cell.items));
            out.variables.push(Carried { current, first, next, role: Role::Other(SLOTS) });
        }
        for (name, shape) in &self.fields {
            let [current, first, next] = [current, first, content].map(|cell| values.field(cell, name));
            shape.carry(values, [&current, &first, &next], out);
        }
    }
}
