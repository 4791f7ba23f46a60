//! What is known of a function's variables, for its conditions and its alarms.

use rustc_hash::{FxHashMap, FxHashSet};
use sysm_base::Span;
use sysm_base::flow::{Fact, Scalar};
use sysm_facts::Pointer;

use crate::describe::Value;
use crate::tree::{Cursor, Node, Type};

#[derive(Default)]
pub(super) struct Conditions<'u> {
    /// The numbers, by their spellings, the variables that they name, and whether they are counts.
    pub known: FxHashMap<(String, Vec<Pointer>, bool), Scalar>,
    /// The texts that stand for constants, each for its index.
    pub literals: Vec<String>,
    pub tracked: Tracked<'u>,
    pub lambdas: FxHashMap<Cursor<'u>, HeldLambda<'u>>,
    pub rounds: Vec<Rounds<'u>>,
    /// The string that each extraction from a stream has replaced, if the stream is good afterwards.
    pub extracted: FxHashMap<*const Node<'u>, (Value, Type<'u>)>,
}

/// The variables whose every change is seen.
#[derive(Default)]
pub(super) struct Tracked<'u> {
    pub scalars: FxHashMap<Cursor<'u>, Scalar>,
    /// What each declaration, and the target of each assignment, does.
    pub changes: FxHashMap<Cursor<'u>, Fact>,
    /// Those that the description has come to.
    pub described: FxHashSet<Cursor<'u>>,
}

/// A variable that holds one lambda all its life.
#[derive(Clone)]
pub(super) struct HeldLambda<'u> {
    pub lambda: Cursor<'u>,
    /// What stands for each capture that the variable has a copy of.
    pub copies: Vec<Option<Pointer>>,
}

/// A loop over a range, with the number of rounds that are still to come.
#[derive(Clone, Copy)]
pub(super) struct Rounds<'u> {
    pub variable: Cursor<'u>,
    pub range: Span,
    pub remaining: (Scalar, Pointer),
}
