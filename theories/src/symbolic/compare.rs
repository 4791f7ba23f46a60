//! When two symbolic values or runs can be told apart.
//!
//! These formulas pick the differing element of a list with a fresh variable, so they may be asked
//! about but never negated.

use std::rc::Rc;

use super::Behaviour;
use super::cell::{BASE, Items, NUMBER, PRESENT, TAG, TEXT, TRUTH, Tag, Value, Values};
use crate::logic::{FALSE, Sort, Term};

impl Values<'_> {
    /// The two runs differ in their traces or in how they end.
    pub fn runs_differ(self, one: &Behaviour, other: &Behaviour) -> Term {
        let terms = self.terms;
        let unmatched = |run: &Behaviour, partner: &Behaviour, with_values: bool| {
            terms.any(run.trace.iter().take_while(|_| terms.spend(partner.trace.len() as u64 / 8)).map(|seen| {
                let mismatches = partner.trace.iter().filter_map(|candidate| {
                    let aligned = terms.equal(seen.position, candidate.position);
                    if aligned == FALSE {
                        return None;
                    }
                    let differ = if with_values { self.differ(&seen.value, &candidate.value, false) } else { FALSE };
                    Some(terms.implies(terms.and(candidate.reached, aligned), differ))
                });
                terms.and(seen.reached, terms.all(mismatches))
            }))
        };
        let endings = [(one.ends, other.ends), (one.hole, other.hole), (one.error, other.error)];
        let endings = terms.any(endings.map(|(one, other)| terms.unequal(one, other)));
        terms.any([endings, unmatched(one, other, true), unmatched(other, one, false)])
    }

    /// The two print differently. Distinct unknown values are taken to, as they can always be made to
    /// by a dependent that the program never mentions. With `by_code`, so are distinct functions.
    pub(super) fn differ(self, one: &Value, other: &Value, by_code: bool) -> Term {
        let terms = self.terms;
        let same = one.slots == other.slots && one.items.is_same(&other.items) && one.field_names(other).is_empty();
        if same || Rc::ptr_eq(one, other) || !terms.spend(1) {
            return FALSE;
        }
        let slot = |slot: usize| terms.unequal(one.slots[slot], other.slots[slot]);
        let both = |tag: Tag| self.are_both(one, other, tag);
        let has_number = terms.any([Tag::Integer, Tag::List, Tag::Real, Tag::Dict, Tag::Call].map(both));
        let has_number = if by_code { terms.or(has_number, both(Tag::Function)) } else { has_number };
        let mut ways = vec![slot(TAG), slot(BASE), terms.and(has_number, slot(NUMBER))];
        ways.extend([terms.and(both(Tag::Boolean), slot(TRUTH)), terms.and(both(Tag::String), slot(TEXT))]);
        if both(Tag::List) != FALSE {
            ways.push(terms.and(both(Tag::List), self.elements_differ(one, other, by_code)));
        }
        for name in one.field_names(other) {
            let (one, other) = (self.field(one, &name), self.field(other, &name));
            ways.push(terms.unequal(one.slots[PRESENT], other.slots[PRESENT]));
            if !one.is_void() && !other.is_void() {
                ways.push(terms.and(one.slots[PRESENT], self.differ(&one, &other, by_code)));
            }
        }
        terms.any(ways)
    }

    fn elements_differ(self, one: &Value, other: &Value, by_code: bool) -> Term {
        let (terms, length) = (self.terms, one.slots[NUMBER]);
        match (&one.items, &other.items) {
            (one, other) if one.is_same(other) => FALSE,
            (Items::Unknown(one), Items::Unknown(other)) => {
                terms.and(terms.less(terms.int(0), length), terms.unequal(*one, *other))
            }
            (one, other) => {
                let index = terms.variable(Sort::Int, None);
                let differ = self.differ(&self.element(one, index), &self.element(other, index), by_code);
                terms.all([terms.at_most(terms.int(0), index), terms.less(index, length), differ])
            }
        }
    }
}
