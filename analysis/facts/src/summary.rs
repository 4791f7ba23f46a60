//! What a call does, in terms of its arguments. A model and an inferred summary are both this.
//!
//! It tells five depths apart: an argument's object, what lies one, two and three pointers beyond it, and the rest.
//! With fewer, a lambda held in a scope guard is confused with what its captures point to.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::Symbol;

/// How far from an argument something lies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Level {
    /// Exactly where it points.
    Exact,
    /// Anywhere within its object.
    Inside,
    /// Within what that object points to.
    Next,
    /// Within what that points to.
    Second,
    /// Within what that points to in turn.
    Third,
    /// Within anything further on than [`Level::Third`].
    Further,
    /// Within anything further on than [`Level::Next`].
    Beyond,
}

impl Level {
    /// The levels that a function has an object for, nearest first. The last stands for all that is left.
    pub const OBJECTS: [Level; 5] = [Level::Inside, Level::Next, Level::Second, Level::Third, Level::Further];

    /// Whether it is reached through a pointer that the argument's object holds.
    pub fn is_indirect(self) -> bool {
        match self {
            Level::Exact | Level::Inside => false,
            Level::Next | Level::Second | Level::Third | Level::Further | Level::Beyond => true,
        }
    }
}

/// Objects as a caller knows them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Node {
    /// Those that the argument in this slot leads to.
    Argument(u16, Level),
    /// Those that the call makes.
    Fresh,
    /// [`crate::Object::WORLD`].
    World,
    /// [`crate::Object::UNSEEN`].
    Unseen,
}

/// One thing that a call may do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Effect {
    /// `at` may come to hold the address of `value`.
    Store { at: Node, value: Node },
    /// Pointers into `from` may come to lead into `to`.
    Move { from: Node, to: Node },
    /// An object of this type may change.
    Write { at: Node, ty: Symbol },
    /// Its address may be looked at.
    Identify(Node),
    /// A pointer that the argument in this slot leads to may be followed to the object around it.
    Widen(u16),
    /// A pointer that has escaped may be followed.
    FollowsEscaped,
}

/// All that a call may do, besides reading what its arguments reach.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Summary {
    pub effects: BTreeSet<Effect>,
}

impl FromIterator<Effect> for Summary {
    fn from_iter<I: IntoIterator<Item = Effect>>(effects: I) -> Self {
        Summary { effects: effects.into_iter().collect() }
    }
}

impl Summary {
    /// Whether `effect` is among its own, or is subsumed by one.
    pub fn allows(&self, effect: Effect) -> bool {
        self.effects.contains(&effect) || effect.weakened().is_some_and(|weaker| self.effects.contains(&weaker))
    }
}

impl Effect {
    /// The more general effect that subsumes this one.
    pub fn weakened(self) -> Option<Effect> {
        if let Effect::Write { at, .. } = self { Some(Effect::Write { at, ty: Symbol::ANY }) } else { None }
    }
}

/// What the bodies of one symbol do.
#[derive(Debug, Default, Hash)]
pub struct Inferred {
    pub summary: Summary,
    /// One of them was too large to solve, so calls of the symbol are unknown.
    pub is_abandoned: bool,
}
