//! What an expression gives.

use sysm_base::Span;
use sysm_facts::{Object, Pointer};

use crate::eligible::Sink;

/// libclang doesn't show lvalue-to-rvalue conversions, so an object is only read once something needs its value.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Category {
    /// A value that leads to no object.
    #[default]
    NoPointee,
    /// The value of a pointer.
    Address(Pointer),
    /// The object at this address.
    Object(Pointer),
}

/// The stand-in for an object, such as one element of a container, that a move from it is recorded against.
#[derive(Clone, Copy)]
pub(super) struct Shadow {
    pub at: Pointer,
    /// The function's own variable that this lies in.
    pub owner: Option<Object>,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Value {
    pub category: Category,
    /// The text that names it, if that is an lvalue.
    pub name: Option<Span>,
    /// The local variable or owned parameter that this directly names, or is a field of.
    pub owner: Option<Object>,
    pub shadow: Option<Shadow>,
    /// It is const only by its accessor, which gives an rvalue if the object with this text is one.
    pub accessed: Option<Span>,
    /// The text that casts it to an rvalue.
    pub cast: Option<Span>,
    /// It is const or volatile, or lies in something that is.
    pub is_const: bool,
    /// It is const for another reason than its variable's type.
    pub is_const_field: bool,
    /// It is a field of something whose destructor may read it.
    pub is_read_by_destructor: bool,
    /// It is only a base-class subobject of what it names.
    pub is_base: bool,
    /// It was made by this very expression.
    pub is_new: bool,
}

impl Value {
    pub fn object(at: Pointer) -> Self {
        Value { category: Category::Object(at), ..Value::default() }
    }

    pub fn new_object(at: Pointer) -> Self {
        Value { is_new: true, ..Value::object(at) }
    }

    pub fn address(to: Option<Pointer>) -> Self {
        Value { category: to.map_or(Category::NoPointee, Category::Address), ..Value::default() }
    }

    pub fn at(self) -> Option<Pointer> {
        if let Category::Object(at) = self.category { Some(at) } else { None }
    }

    /// The variable that a move from it would leave moved-from.
    pub fn subject(self) -> Option<Object> {
        self.shadow.map_or(self.owner, |shadow| shadow.owner)
    }

    /// What a move from a part of it is recorded against.
    pub fn stand_in(self) -> Option<Shadow> {
        self.shadow.or(self.at().map(|at| Shadow { at, owner: self.owner }))
    }

    /// Cast to an rvalue by the text at `cast`.
    pub fn cast_at(self, cast: Span) -> Self {
        let own = self.at().zip(self.owner).map(|(at, owner)| Shadow { at, owner: Some(owner) });
        Value { cast: Some(cast), owner: None, accessed: None, shadow: self.shadow.or(own), ..self }
    }

    /// Without what says which variable it is.
    pub fn unnamed(self) -> Self {
        Value { category: self.category, is_new: self.is_new, ..Value::default() }
    }
}

/// Where an expression that makes an object is to make it.
#[derive(Clone, Copy)]
pub(super) struct Destination {
    pub at: Pointer,
    pub sink: Sink,
}
