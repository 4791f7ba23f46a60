//! The elements of symbolic lists, as the history of how each list was made.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::cell::{DEEPEST, Value, Values};
use crate::logic::{FALSE, Sort, TRUE, Term};

/// A value for every index. The length is kept in the list's cell.
#[derive(Clone)]
pub(super) enum Items {
    /// Those of an unknown value.
    Unknown(Term),
    /// Each is its own index.
    Range,
    Made(Rc<(Step, u32)>),
}

pub(super) enum Step {
    Set(Items, Term, Value),
    /// The first, its length, and the second.
    Concat(Items, Term, Items),
    Choice(Term, Items, Items),
}

type Identity = *const (Step, u32);

impl Items {
    pub fn depth(&self) -> u32 {
        if let Items::Made(made) = self { made.1 } else { 0 }
    }

    pub fn is_same(&self, other: &Items) -> bool {
        match (self, other) {
            (Items::Unknown(one), Items::Unknown(other)) => one == other,
            (Items::Range, Items::Range) => true,
            (Items::Made(one), Items::Made(other)) => Rc::ptr_eq(one, other),
            _ => false,
        }
    }
}

impl Values<'_> {
    pub(super) fn items(self, step: Step) -> Items {
        let depth = 1 + match &step {
            Step::Set(before, _, value) => before.depth().max(value.depth),
            Step::Concat(one, _, other) | Step::Choice(_, one, other) => one.depth().max(other.depth()),
        };
        if depth > DEEPEST {
            self.terms.spend(u64::MAX);
            return Items::Range;
        }
        Items::Made(Rc::new((step, depth)))
    }

    pub(super) fn merge_items(self, condition: Term, then: &Items, otherwise: &Items) -> Items {
        match (then, otherwise) {
            _ if then.is_same(otherwise) => then.clone(),
            (Items::Unknown(one), Items::Unknown(other)) => Items::Unknown(self.terms.ite(condition, *one, *other)),
            _ => self.items(Step::Choice(condition, then.clone(), otherwise.clone())),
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
            Items::Range => return Some(self.integer(index)),
            Items::Made(_) if !terms.spend(1) => return None,
            Items::Made(made) => made,
        };
        if let Some(known) = found.get(&(Rc::as_ptr(made), index)) {
            return known.clone();
        }
        let (condition, then, otherwise) = match &made.0 {
            Step::Set(before, at, value) => match terms.equal(index, *at) {
                TRUE => return Some(value.clone()),
                here => (here, Some(value.clone()), self.find(before, index, found)),
            },
            Step::Concat(first, length, second) => {
                let later = self.find(second, terms.subtract(index, *length), found);
                (terms.less(index, *length), self.find(first, index, found), later)
            }
            Step::Choice(condition, one, other) => {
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
            _ => return terms.apply("range", None, &[], Sort::Int),
        };
        let name = |items| self.name_of_items(items);
        match &made.0 {
            Step::Set(before, at, value) => {
                terms.apply("set", None, &[name(before), *at, self.name_of(value)], Sort::Int)
            }
            Step::Concat(first, length, second) => {
                terms.apply("join", None, &[name(first), *length, name(second)], Sort::Int)
            }
            Step::Choice(condition, one, other) => terms.ite(*condition, name(one), name(other)),
        }
    }
}
