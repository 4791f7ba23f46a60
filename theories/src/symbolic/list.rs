//! The elements of symbolic lists, as the history of how each list was made.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::cell::{DEEPEST, Items, ListChange, Value, Values};
use crate::logic::{FALSE, Sort, TRUE, Term};

type Identity = *const (ListChange, u32);

impl Values<'_> {
    pub(super) fn items(self, step: ListChange) -> Items {
        let depth = 1 + match &step {
            ListChange::Set(before, _, value) => before.depth().max(value.depth),
            ListChange::Concat(one, _, other) | ListChange::Choice(_, one, other) => one.depth().max(other.depth()),
        };
        if depth > DEEPEST {
            self.terms.spend(u64::MAX);
            return Items::Range(self.terms.int(0));
        }
        Items::Made(Rc::new((step, depth)))
    }

    pub(super) fn merge_items(self, condition: Term, then: &Items, otherwise: &Items) -> Items {
        match (then, otherwise) {
            _ if then.is_same(otherwise) => then.clone(),
            (Items::Unknown(one), Items::Unknown(other)) => Items::Unknown(self.terms.ite(condition, *one, *other)),
            _ => self.items(ListChange::Choice(condition, then.clone(), otherwise.clone())),
        }
    }

    pub(super) fn element(self, items: &Items, index: Term) -> Value {
        self.find(items, index, &mut FxHashMap::default()).unwrap_or_else(|| self.integer(index))
    }

    /// `None` where the list has no elements at all.
    fn find(self, items: &Items, index: Term, found: &mut FxHashMap<(Identity, Term), Option<Value>>) -> Option<Value> {
        let terms = self.terms;
        let made = match items {
            Items::Unknown(id) if *id == terms.int(0) => return None,
            Items::Unknown(id) => return Some(Rc::new(self.unknown_part("element", None, &[*id, index]))),
            Items::Range(start) => return Some(self.integer(terms.add(*start, index))),
            Items::Made(_) if !terms.spend(1) => return None,
            Items::Made(made) => made,
        };
        if let Some(known) = found.get(&(Rc::as_ptr(made), index)) {
            return known.clone();
        }
        let (condition, then, otherwise) = match &made.0 {
            ListChange::Set(before, at, value) => match terms.equal(index, *at) {
                TRUE => return Some(value.clone()),
                here => (here, Some(value.clone()), self.find(before, index, found)),
            },
            ListChange::Concat(first, length, second) => {
                let later = self.find(second, terms.subtract(index, *length), found);
                (terms.less(index, *length), self.find(first, index, found), later)
            }
            ListChange::Choice(condition, one, other) => {
                (*condition, self.find(one, index, found), self.find(other, index, found))
            }
        };
        let element = match (then, otherwise) {
            (Some(then), Some(otherwise)) => Some(self.merge(condition, &then, &otherwise)),
            (Some(then), None) if condition != FALSE => Some(then),
            (_, otherwise) => otherwise,
        };
        found.insert((Rc::as_ptr(made), index), element.clone());
        element
    }

    /// The name of an unknown value with these elements.
    pub(super) fn name_of_items(self, items: &Items) -> Term {
        let terms = self.terms;
        let made = match items {
            Items::Unknown(id) => return *id,
            Items::Made(made) if terms.spend(1) => made,
            Items::Made(_) => return terms.int(0),
            Items::Range(start) => return terms.apply("range", None, &[*start], Sort::Int),
        };
        let name = |items| self.name_of_items(items);
        match &made.0 {
            ListChange::Set(before, at, value) => {
                terms.apply("set", None, &[name(before), *at, self.name_of(value)], Sort::Int)
            }
            ListChange::Concat(first, length, second) => {
                terms.apply("join", None, &[name(first), *length, name(second)], Sort::Int)
            }
            ListChange::Choice(condition, one, other) => terms.ite(*condition, name(one), name(other)),
        }
    }
}
