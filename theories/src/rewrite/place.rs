//! Places, by their names.

use std::fmt;

use sysm_calculus::Program;
use sysm_calculus::syntax::Name;

/// A variable, or a path below one.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place<'p> {
    pub(super) root: &'p str,
    pub(super) fields: Vec<&'p str>,
}

impl<'p> Place<'p> {
    pub(super) fn of(program: &'p Program, name: &Name) -> Self {
        Place { root: program.text(name.root), fields: name.fields.iter().map(|&field| program.text(field)).collect() }
    }

    pub(super) fn variable(&self) -> Self {
        Place { root: self.root, fields: Vec::new() }
    }

    pub(super) fn covers(&self, inner: &Place<'_>) -> bool {
        self.root == inner.root && inner.fields.starts_with(&self.fields)
    }

    pub(super) fn overlaps(&self, other: &Place<'_>) -> bool {
        self.covers(other) || other.covers(self)
    }
}

impl fmt::Display for Place<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.root)?;
        self.fields.iter().try_for_each(|field| write!(f, ".{field}"))
    }
}
