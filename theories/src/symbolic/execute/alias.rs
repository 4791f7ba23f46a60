//! Aliases. One holds a copy of the value, and a loan table says under what condition it refers to what.
//!
//! The table is a record in a hidden variable of each frame, with a field for each loan that is
//! present while the loan holds. So it is merged at joins and generalised in loops like any value.

use std::rc::Rc;

use sysm_calculus::resolved::{self, Expr};

use super::loans::{Holder, Loans, Owner};
use super::{Executor, Place};
use crate::logic::{FALSE, Term};
use crate::symbolic::cell::{PRESENT, Tag};

/// Leads from a list to any of its elements. No name has this field.
const ELEMENT: &str = "[]";

impl Executor<'_> {
    fn loan_table(&self) -> usize {
        self.routine().slot_count() + 1
    }

    fn entries(&self) -> Vec<(Holder, Owner, Term)> {
        let fields = self.state.variables[self.loan_table()].fields.iter();
        let holding = fields.filter(|(_, field)| field.slots[PRESENT] != FALSE);
        holding.map(|(key, field)| (self.loans[key].0, self.loans[key].1.clone(), field.slots[PRESENT])).collect()
    }

    fn set_loan(&mut self, holder: Holder, owner: &Owner, holds: Term) {
        let key: Rc<str> = format!("{holder:?} {owner:?}").into();
        self.loans.entry(key.clone()).or_insert_with(|| (holder, owner.clone()));
        let mut field = self.values.plain(Tag::Unit);
        field.slots[PRESENT] = holds;
        self.store(&Place { variable: self.loan_table(), path: vec![key] }, Rc::new(field));
    }

    pub(super) fn loans_of(&self, wanted: Holder) -> Loans {
        let own = self.entries().into_iter().filter(|(holder, ..)| *holder == wanted);
        own.map(|(_, owner, holds)| (owner, holds)).collect()
    }

    /// Makes `holder` an alias for `loans`, or with none an owner.
    pub(super) fn bind(&mut self, holder: Holder, loans: Loans) {
        self.loans_of(holder).iter().for_each(|(owner, _)| self.set_loan(holder, owner, FALSE));
        for (owner, holds) in loans {
            let holds = self.terms.or(self.refers_to(holder, |other| *other == owner), holds);
            self.set_loan(holder, &owner, holds);
        }
    }

    /// What the value of `expr` refers to, if it is an alias.
    pub(super) fn lend(&self, expr: &Expr<'_>) -> Loans {
        let aliased = expr.aliased().filter(|_| self.heeds_bids());
        let Some(place) = aliased.and_then(|name| self.place(name)) else { return Loans::new() };
        let mut loans = self.loans_of(Holder::Variable(place.variable));
        let is_owner = self.terms.not(self.terms.any(loans.iter().map(|&(_, holds)| holds)));
        loans.push((Owner::Place(place.variable, Vec::new(), false), is_owner));
        loans.iter_mut().for_each(|(owner, _)| owner.descend(&place.path));
        loans
    }

    /// What an element of the list that `source` aliases refers to.
    pub(super) fn lend_element(&self, source: Holder) -> Loans {
        let mut loans = self.loans_of(source);
        loans.iter_mut().for_each(|(owner, _)| owner.descend(&[ELEMENT.into()]));
        loans
    }

    /// Makes a hole of every alias that overlaps `place`.
    pub(super) fn sever(&mut self, place: &Place) {
        for (holder, owner, holds) in self.entries() {
            let Owner::Place(variable, path, is_truncated) = &owner else { continue };
            if *variable != place.variable || path.iter().zip(&place.path).any(|(one, other)| one != other) {
                continue;
            }
            if *is_truncated && place.path.len() > path.len() {
                let unsure = self.terms.and(self.state.reached, holds);
                self.run.unmodelled = self.terms.or(self.run.unmodelled, unsure);
                self.run.cut = self.terms.or(self.run.cut, unsure);
            }
            self.set_loan(holder, &owner, FALSE);
            match holder {
                Holder::Variable(alias) => {
                    self.state.variables[alias] =
                        self.values.merge(holds, &self.values.hole(true), &self.state.variables[alias]);
                }
                Holder::Site(_) => {
                    let gone = self.terms.or(self.is_gone(holder), holds);
                    self.set_loan(holder, &Owner::Gone, gone);
                }
            }
        }
    }

    fn is_gone(&self, holder: Holder) -> Term {
        self.refers_to(holder, |owner| *owner == Owner::Gone)
    }

    /// The condition under which `holder` is an alias for an owner that is `wanted`.
    fn refers_to(&self, holder: Holder, wanted: impl Fn(&Owner) -> bool) -> Term {
        self.terms.any(self.loans_of(holder).into_iter().filter(|(owner, _)| wanted(owner)).map(|(_, holds)| holds))
    }

    /// Faults where the owner of an argument or of a loop's list has changed.
    pub(super) fn need_valid(&mut self, holder: Holder) {
        let is_gone = self.is_gone(holder);
        self.refuse_hole(is_gone, is_gone);
    }

    /// Faults where the variable of `place` is an alias.
    pub(super) fn need_owner(&mut self, place: &Place) {
        let is_alias = self.refers_to(Holder::Variable(place.variable), |_| true);
        self.refuse_hole(is_alias, is_alias);
    }

    /// Makes the variable `name`, which has just been written, an alias.
    pub(super) fn bind_variable(&mut self, name: &resolved::Place<'_>, loans: Loans) {
        if let Some(place) = self.place(name)
            && !loans.is_empty()
        {
            self.bind(Holder::Variable(place.variable), loans);
            // The write was to its own owner, if that is the same variable.
            self.sever(&place);
        }
    }
}
