//! Calls, and what they call.

use serde::{Deserialize, Serialize};
use sysm_base::Span;

use crate::{Pointer, Summary, Symbol};

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Target {
    /// Something that keeps to this summary.
    Modelled(Summary),
    /// A function of the project's. Without a body it is unknown, unless the whole project was read.
    Own(Symbol),
    /// A function of a library's, which need have no body.
    Library(Symbol),
    /// Any of the bodies with this symbol. A unit that wasn't read may have one more.
    Overridden(Symbol),
    /// Any of the bodies with this symbol that were read, if there are any.
    Registered(Symbol),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Callee {
    pub name: String,
    pub target: Target,
    /// It may have a side effect that a summary can't express, such as printing or waiting.
    pub has_external_effects: bool,
    /// It may run code that wasn't read, if the program has any of these [`crate::Unit::traits`].
    pub unread_bodies: Vec<Symbol>,
}

impl Callee {
    pub fn new(name: &str, target: Target) -> Self {
        Callee { name: name.into(), target, has_external_effects: false, unread_bodies: Vec::new() }
    }

    /// The symbol of its bodies.
    pub fn symbol(&self) -> Option<Symbol> {
        match self.target {
            Target::Modelled(_) => None,
            Target::Own(symbol) | Target::Library(symbol) | Target::Overridden(symbol) | Target::Registered(symbol) => {
                Some(symbol)
            }
        }
    }
}

/// How a callee gets an argument.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Passing {
    /// As the place for its result.
    Result,
    /// As an object that was made for this call.
    Given,
    /// As an object that it may take the value of.
    Offered,
    /// As an object that it may change.
    Mutable,
    /// As an object that it only reads.
    Constant,
    /// As an address that it may keep.
    Address,
}

/// How much an argument's object can lead to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Depth {
    /// Nothing: it holds no pointers.
    Leaf,
    /// Constant objects that hold no pointers.
    View,
    Deep,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Argument {
    /// The address of its object.
    pub at: Pointer,
    pub passing: Passing,
    /// A library may keep its address, though it isn't passed as one.
    pub is_keepable: bool,
    pub depth: Depth,
    /// The type of its object.
    pub ty: Symbol,
    /// Its name in the text, if the callee's uses of it are to count as uses there.
    pub name: Option<Span>,
    /// The text that casts it to something that may be taken, such as `std::move(x)`.
    pub cast: Option<Span>,
    /// It is a copy of the share at this address, and stands in for that unless the callee changes it.
    pub covers: Option<Pointer>,
}

impl Argument {
    /// An argument that may lead anywhere.
    pub fn new(at: Pointer, passing: Passing) -> Self {
        Argument {
            at,
            passing,
            is_keepable: false,
            depth: Depth::Deep,
            ty: Symbol::ANY,
            name: None,
            cast: None,
            covers: None,
        }
    }

    /// Whether the callee may take its value.
    pub fn is_handed_over(&self) -> bool {
        matches!(self.passing, Passing::Given | Passing::Offered)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Call {
    /// A key of [`crate::Unit::callees`].
    pub callee: Symbol,
    /// One for each slot, or none where no pointer is passed. The first is for the result.
    pub arguments: Vec<Option<Argument>>,
    /// Its result reports success, so on failure it may leave an offered argument as it was.
    pub may_refuse: bool,
    /// It is made once, with exactly these arguments, unlike a callback that unseen code may make at will.
    pub is_spelled: bool,
}

impl Call {
    /// A call of what [`crate::Unit::callee`] gave.
    pub fn new(callee: Symbol, arguments: Vec<Option<Argument>>) -> Self {
        Call { callee, arguments, may_refuse: false, is_spelled: false }
    }

    /// The arguments that are there, each with its slot.
    pub fn given(&self) -> impl Iterator<Item = (u16, &Argument)> + Clone {
        (0..).zip(&self.arguments).filter_map(|(slot, argument)| Some((slot, argument.as_ref()?)))
    }
}
