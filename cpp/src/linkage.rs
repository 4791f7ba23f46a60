//! What functions in different translation units need to know of each other.
//!
//! A unit can't see what a function of another does with an address. It notes what each move relies
//! on, and says what its own functions keep; the answers are joined once all units have been read.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

/// An argument of a function: the object that it refers to, or else all that it points to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Handover {
    /// A hash of the function's unique name.
    pub function: u64,
    /// The parameter's position from 1, or 0 for `this`.
    pub position: u32,
    pub is_deep: bool,
}

/// That a function in another translation unit doesn't keep an address that it is given.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Reliance {
    pub(crate) handover: Handover,
    /// It is taken to hold if the function's body is nowhere to be seen.
    pub(crate) is_assumed: bool,
}

/// What one function does with one argument.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Fate {
    Kept,
    MaybeKept,
    PassedOn(Reliance),
}

/// How far some reliances can be trusted, from best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Trust {
    /// Each was shown to hold, or is among the documented assumptions.
    Holds,
    /// One couldn't be shown.
    Doubtful,
    /// A function does keep the address.
    Broken,
}

/// The functions whose bodies have been seen, and the arguments that they don't simply forget.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Linkage(pub(crate) BTreeMap<u64, Vec<(Handover, Fate)>>);

impl Linkage {
    /// Adds the functions of another unit. Where both define one, it does all that either says.
    pub fn merge(&mut self, other: Linkage) {
        for (function, fates) in other.0 {
            let known = self.0.entry(function).or_default();
            let new: Vec<_> = fates.into_iter().filter(|fate| !known.contains(fate)).collect();
            known.extend(new);
        }
    }

    /// Follows `reliances` through every function that passes an address on.
    pub fn judge(&self, reliances: &[Reliance]) -> Trust {
        let (mut pending, mut seen, mut trust) = (reliances.to_vec(), BTreeSet::new(), Trust::Holds);
        while let Some(reliance) = pending.pop() {
            if !seen.insert(reliance) {
                continue;
            }
            let Some(fates) = self.0.get(&reliance.handover.function) else {
                trust = trust.max(if reliance.is_assumed { Trust::Holds } else { Trust::Doubtful });
                continue;
            };
            for (_, fate) in fates.iter().filter(|(handover, _)| *handover == reliance.handover) {
                match fate {
                    Fate::Kept => return Trust::Broken,
                    Fate::MaybeKept => trust = Trust::Doubtful,
                    Fate::PassedOn(next) => pending.push(*next),
                }
            }
        }
        trust
    }
}
