//! What the sites of all a unit's functions share.

use std::cell::{OnceCell, RefCell};
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use sysm_facts::Symbol;

use crate::eligible::{Callers, Members};
use crate::notes::{Notes, Pin};
use crate::tree::{Cursor, File, Location, Memo, Tree, Type, Types};

#[derive(Clone, Copy)]
pub(crate) struct Options {
    /// Looks for copies that could be `const&`.
    pub refs: bool,
    /// Looks at what a change to a function's signature would reach.
    pub signatures: bool,
    /// Edits have changed the types of some variables, and so perhaps the overloads that their functions call.
    pub rechecks_references: bool,
}

/// A local `std::function` that only ever holds one lambda.
#[derive(Clone, Copy)]
pub(crate) struct Holder<'u> {
    pub variable: Cursor<'u>,
    /// The function type that it is declared with.
    pub signature: Type<'u>,
    /// The lambda's call operator.
    pub target: Cursor<'u>,
}

pub(crate) struct Eligibility<'u> {
    pub tree: &'u Tree<'u>,
    pub types: &'u Types<'u>,
    pub options: Options,
    pub notes: RefCell<FxHashMap<File, Notes>>,
    /// The traits of the unit that may hold back a site of any other.
    pub traits: RefCell<BTreeSet<Symbol>>,
    /// The first thing that depends on each function's type, or on one slot of that.
    pub pins: RefCell<BTreeMap<(Symbol, Option<usize>), Pin>>,
    /// Whether the `return`s of each definition have the form of a getter's.
    pub(super) getters: Memo<Cursor<'u>, bool>,
    /// The variables of each function that only ever hold one lambda.
    pub(super) holders: Memo<Cursor<'u>, Rc<[Holder<'u>]>>,
    /// The names that are called from code whose overload resolution isn't checked again after the edits, each with a call.
    pub(super) unchecked: RefCell<FxHashMap<String, Option<Location>>>,
    /// The classes that have been looked at for advice, as elements of a vector or not.
    pub(super) advised: RefCell<FxHashSet<(Type<'u>, bool)>>,
    pub(super) members: Members<'u>,
    source_callers: OnceCell<Callers<'u>>,
    header_callers: OnceCell<Callers<'u>>,
}

impl<'u> Eligibility<'u> {
    pub fn new(tree: &'u Tree<'u>, options: Options) -> Self {
        let (notes, traits, pins, getters, holders, unchecked, advised, source_callers, header_callers) =
            Default::default();
        Eligibility {
            tree,
            types: &tree.types,
            options,
            members: Members::of(tree, options.signatures),
            notes,
            traits,
            pins,
            getters,
            holders,
            unchecked,
            advised,
            source_callers,
            header_callers,
        }
    }

    /// The calls that may reach a function that is declared only in `file`.
    pub(super) fn callers(&self, file: File) -> &Callers<'u> {
        if self.tree.sources.contains(&file) {
            self.source_callers.get_or_init(|| Callers::of(self.tree, &self.tree.sources))
        } else {
            self.header_callers.get_or_init(|| Callers::of(self.tree, &self.tree.wanted))
        }
    }
}
