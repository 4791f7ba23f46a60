//! One call, once its operands have been described.

use sysm_base::Span;
use sysm_facts::Pointer;
use sysm_models::FunctionModel;

use crate::body::{FIRST_PARAMETER, Origin, THIS};
use crate::describe::Value;
use crate::eligible::Sink;
use crate::tree::{Cursor, Node, Type};

/// The object or an argument of a call.
#[derive(Clone, Copy)]
pub(in crate::describe) struct Operand<'n, 'u> {
    /// An implicit `this` and a default argument have none.
    pub node: Option<&'n Node<'u>>,
    pub span: Span,
    /// The type of the parameter. For `this` it is the class, and for `...` the argument's own.
    pub parameter: Type<'u>,
    /// Where the callee copies it to, if it would move an rvalue there.
    pub sink: Option<Sink>,
    /// The address of the share that it is a copy of, and stands in for.
    pub covers: Option<Pointer>,
    pub value: Value,
    /// The address of its object, or its value if it is a pointer.
    pub at: Option<Pointer>,
}

pub(in crate::describe) struct Call<'n, 'u> {
    pub node: &'n Node<'u>,
    pub span: Span,
    /// `None` for a call through a pointer.
    pub callee: Option<Cursor<'u>>,
    pub name: String,
    pub is_virtual: bool,
    pub model: Option<&'u FunctionModel>,
    /// For a construction, this is the new object.
    pub object: Option<Operand<'n, 'u>>,
    pub arguments: Vec<Operand<'n, 'u>>,
    /// Where the result goes, if it may hold a pointer or is an object.
    pub result: Option<Pointer>,
    pub result_type: Type<'u>,
    /// By slot, for the arguments that might be passed another way.
    pub origins: Vec<(usize, Origin)>,
}

impl<'n, 'u> Operand<'n, 'u> {
    pub fn new(node: Option<&'n Node<'u>>, span: Span, parameter: Type<'u>) -> Self {
        Operand { node, span, parameter, sink: None, covers: None, value: Value::default(), at: None }
    }
}

impl<'n, 'u> Call<'n, 'u> {
    pub fn is(&self, test: impl Fn(Cursor<'u>) -> bool) -> bool {
        self.callee.is_some_and(test)
    }

    pub fn is_construction(&self) -> bool {
        self.is(Cursor::is_constructor)
    }

    /// The class of its object, or else the type of its result.
    pub fn holder(&self) -> Type<'u> {
        self.object.map_or(self.result_type, |object| object.parameter)
    }

    pub fn parameters(&self) -> Vec<Type<'u>> {
        self.arguments.iter().map(|argument| argument.parameter).collect()
    }

    /// The arguments that are passed as rvalue references.
    pub fn offered(&self) -> impl Iterator<Item = &Operand<'n, 'u>> {
        self.arguments.iter().filter(|operand| operand.parameter.is_rvalue_reference())
    }

    pub fn in_slot(&self, slot: usize) -> Option<&Operand<'n, 'u>> {
        if slot == THIS { self.object.as_ref() } else { self.arguments.get(slot.checked_sub(FIRST_PARAMETER)?) }
    }

    /// All the arguments but the default ones.
    pub fn spelled(&self) -> impl Iterator<Item = &Operand<'n, 'u>> {
        self.arguments.iter().filter(|operand| operand.node.is_some())
    }

    /// Those of its operands and of its result.
    pub fn types(&self) -> impl Iterator<Item = Type<'u>> {
        self.operands().map(|operand| operand.parameter).chain([self.result_type])
    }

    pub fn operands(&self) -> impl Iterator<Item = &Operand<'n, 'u>> + Clone {
        self.object.iter().chain(&self.arguments)
    }
}
