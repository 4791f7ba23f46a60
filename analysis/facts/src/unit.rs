//! What a front end gives for one translation unit.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::{Callee, Function, Symbol};

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Type {
    /// The types of all that it contains or owns.
    pub parts: BTreeSet<Symbol>,
    /// It may own objects of other types too.
    pub is_opaque: bool,
    /// The language promises that pointers to some of its parts stay valid when it is moved from.
    pub has_stable_parts: bool,
    /// A move leaves it without its value.
    pub is_emptied_by_move: bool,
    /// A move leaves it null, which may be tested and passed on.
    pub is_nullable: bool,
    /// The traits by which code that wasn't read may have an object that is or owns one. Only the class of a
    /// [`crate::Member`] has any.
    pub unread_owners: BTreeSet<Symbol>,
}

impl Type {
    /// Makes it hold for `other` too, which has the same symbol.
    pub fn merge(&mut self, other: Type) {
        self.parts.extend(other.parts);
        self.unread_owners.extend(other.unread_owners);
        self.is_opaque |= other.is_opaque;
        self.has_stable_parts |= other.has_stable_parts;
        self.is_emptied_by_move |= other.is_emptied_by_move;
        self.is_nullable |= other.is_nullable;
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Unit {
    pub functions: Vec<Function>,
    pub callees: BTreeMap<Symbol, Callee>,
    /// The types that they name. One that isn't here may overlap any other.
    pub types: BTreeMap<Symbol, Type>,
    /// What is true of the unit and may be a hazard to a site of any other.
    pub traits: BTreeSet<Symbol>,
    /// What follows when a value of a type ends, for the types that shares may own.
    pub ownership_facts: BTreeSet<(Symbol, OwnershipFact)>,
}

impl Unit {
    /// Adds `callee`, and gives the key that calls name it by.
    pub fn callee(&mut self, callee: Callee) -> Symbol {
        let key = Symbol::named(&callee);
        self.callees.entry(key).or_insert(callee);
        key
    }
}

/// A consequence of destroying a value of some type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub enum OwnershipFact {
    /// A value of this type may end too.
    Owns(Symbol),
    /// The callee with this key runs, with the value in slot 1.
    Runs(Symbol),
    /// The callee with this key takes or returns such values, and may observe their lifetime if it has no body.
    SeenBy(Symbol),
    /// The program can observe when it ends.
    Noticed,
    /// Code that wasn't read may, if the program has this trait.
    NoticedIf(Symbol),
    /// The program can observe the reference count.
    Counted,
}
