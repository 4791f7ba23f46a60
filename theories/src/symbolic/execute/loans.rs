//! Who holds an alias, and what it may refer to.

use std::rc::Rc;

use crate::logic::Term;

/// The path of an alias is truncated at this depth, since a loop may keep extending it.
const LONGEST_PATH: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Holder {
    Variable(usize),
    /// The argument or the loop source at this offset.
    Site(u32),
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Owner {
    /// Something of the caller's, which can't change.
    Caller,
    /// A variable, a path below it, and whether the alias may be to something deeper.
    Place(usize, Vec<Rc<str>>, bool),
    /// The owner has changed. A variable shows that by being a hole instead.
    Gone,
}

impl Owner {
    pub fn descend(&mut self, fields: &[Rc<str>]) {
        if let Owner::Place(_, path, is_truncated @ false) = self {
            path.extend_from_slice(fields);
            *is_truncated = path.len() > LONGEST_PATH;
            path.truncate(LONGEST_PATH);
        }
    }
}

/// What an alias may refer to, each with its condition.
pub(super) type Loans = Vec<(Owner, Term)>;
