//! Which variables of a frame are aliases, and of what.

use std::cell::Cell;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use super::value::Fault;

/// What an alias refers to.
#[derive(Clone)]
pub(super) struct Loan<'p> {
    path: Vec<&'p str>,
}

impl Loan<'_> {
    /// A caller's value, which nothing in this frame can change.
    pub fn outside() -> Self {
        Loan { path: vec!["<caller>"] }
    }

    /// No name leads to an element, so only a change to the list or above it overlaps one.
    pub fn element(&self) -> Self {
        Loan { path: [&self.path[..], &["<element>"]].concat() }
    }

    fn overlaps(&self, path: &[&str]) -> bool {
        self.path.iter().zip(path).all(|(one, other)| one == other)
    }
}

/// An argument or a loop's source. If it is an alias, it can go stale before it is used.
#[derive(Clone, Default)]
pub(super) struct Held {
    is_stale: Rc<Cell<bool>>,
}

impl Held {
    pub fn check(&self) -> Result<(), Fault> {
        if self.is_stale.get() { Err(Fault::Hole) } else { Ok(()) }
    }
}

#[derive(Default)]
pub(super) struct Loans<'p> {
    pub aliases: BTreeMap<&'p str, Loan<'p>>,
    /// The `fwd` parameters that were given an alias and haven't copied it yet.
    pub forwarded: BTreeSet<&'p str>,
    held: Vec<(Loan<'p>, Held)>,
}

impl<'p> Loans<'p> {
    /// An alias of an alias refers to the owner.
    pub fn of(&self, path: Vec<&'p str>) -> Loan<'p> {
        match self.aliases.get(path[0]) {
            Some(loan) => Loan { path: [&loan.path, &path[1..]].concat() },
            None => Loan { path },
        }
    }

    pub fn hold(&mut self, loan: Option<&Loan<'p>>) -> Held {
        let held = Held::default();
        if let Some(loan) = loan {
            self.held.push((loan.clone(), held.clone()));
        }
        held
    }

    /// Ends every alias that overlaps `changed`, and gives the variables among them.
    pub fn invalidate_aliases(&mut self, changed: &[&str]) -> Vec<&'p str> {
        self.held.extract_if(.., |(loan, _)| loan.overlaps(changed)).for_each(|(_, held)| held.is_stale.set(true));
        let stale: Vec<_> =
            self.aliases.iter().filter(|(_, loan)| loan.overlaps(changed)).map(|(&alias, _)| alias).collect();
        self.aliases.retain(|alias, _| !stale.contains(alias));
        stale
    }
}
