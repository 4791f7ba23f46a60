//! The parts of a call, which libclang lays out differently for each way of writing one.

use clang_sys::*;

use crate::tree::{Cursor, Node, Type, object_named};

#[derive(Clone, Copy)]
pub(crate) enum Receiver<'c, 'u> {
    /// What stands before the `.` or `->` of this member expression.
    Of(&'c Node<'u>),
    /// The first operand of an operator.
    Operand(&'c Node<'u>),
}

impl<'c, 'u> Receiver<'c, 'u> {
    pub fn node(self) -> Option<&'c Node<'u>> {
        match self {
            Receiver::Of(member) => member.children.iter().find(|child| child.is_expression()),
            Receiver::Operand(operand) => Some(operand),
        }
    }
}

#[derive(Default)]
pub(crate) struct CallForm<'c, 'u> {
    pub callee: Option<Cursor<'u>>,
    /// The expression that gives the function, where it isn't named.
    pub function: Option<&'c Node<'u>>,
    pub object: Option<Receiver<'c, 'u>>,
    pub arguments: Vec<&'c Node<'u>>,
    pub is_operator: bool,
}

impl<'c, 'u> CallForm<'c, 'u> {
    /// `None` if `node` is no call.
    pub fn of_call(node: &'c Node<'u>) -> Option<Self> {
        (node.kind() == CXCursor_CallExpr).then(|| CallForm::of(node))
    }

    /// `None` if `node` is no call, or an indirect one.
    pub fn of_direct_call(node: &'c Node<'u>) -> Option<(Cursor<'u>, Self)> {
        let form = CallForm::of_call(node)?;
        Some((form.callee?, form))
    }

    pub fn of(call: &'c Node<'u>) -> Self {
        let mut parts: Vec<&Node<'u>> = call.children.iter().filter(|child| child.is_expression()).collect();
        let (callee, count) = (call.referenced().filter(|callee| callee.is_function()), call.argument_count());
        let names = |part: &Node<'u>, kind| {
            part.unwrapped().kind() == kind && callee.is_some() && part.unwrapped().referenced() == callee
        };
        let is_construction = callee.is_some_and(|callee| callee.is_constructor())
            || (call.referenced().is_none()
                && count == 1
                && parts.len() == 1
                && parts[0].ty().remove_cvref() == call.ty().remove_cvref());
        if is_construction {
            parts.drain(..parts.len().saturating_sub(count));
            return CallForm { callee, arguments: parts, ..CallForm::default() };
        }
        if let Some(&member) = parts.first().filter(|first| names(first, CXCursor_MemberRefExpr)) {
            let object = Some(Receiver::Of(member.unwrapped()));
            return CallForm { callee, object, arguments: parts.split_off(1), ..CallForm::default() };
        }
        let Some(position) = parts.iter().take(2).position(|part| names(part, CXCursor_DeclRefExpr)) else {
            let function = (!parts.is_empty()).then(|| parts.remove(0));
            return CallForm { function, arguments: parts, ..CallForm::default() };
        };
        parts.remove(position);
        let is_method = callee.is_some_and(|callee| callee.kind() == CXCursor_CXXMethod);
        let is_operator = callee.is_some_and(Cursor::is_operator) && (position == 1 || is_method || parts.len() == 1);
        let has_object = is_method
            && is_operator
            && (position == 1 || !callee.is_some_and(Cursor::is_static_method))
// With `this T& self`, the object is an argument like the others.
            && callee.is_some_and(|callee| callee.ty().is_variadic() || parts.len() != callee.argument_count())
&& !parts.is_empty();
        let object = has_object.then(|| Receiver::Operand(parts.remove(0)));
        CallForm { callee, object, arguments: parts, is_operator, function: None }
    }

    pub fn object_node(&self) -> Option<&'c Node<'u>> {
        self.object?.node()
    }

    /// The class of its object as the text has it, before any conversion to a base.
    pub fn object_type(&self) -> Option<Type<'u>> {
        let spelled =
            self.object?.node().map(|node| node.unwrapped().ty()).map(|ty| ty.pointee().or(ty.element()).unwrap_or(ty));
        spelled.or(self.callee?.parent().map(Cursor::ty))
    }

    /// Whether its object is a variable, a field or a temporary of the very class that declares its callee, which nothing overrides.
    pub fn has_exact_object(&self) -> bool {
        let is_whole = |it: &Cursor<'u>| matches!(it.kind(), CXCursor_VarDecl | CXCursor_FieldDecl);
        let named = self.object_node().and_then(object_named).filter(is_whole);
        let class = self.callee.and_then(Cursor::parent).map(|class| class.ty().remove_cvref());
        let is_made = |it: &&Node<'u>| {
            it.kind() == CXCursor_CXXFunctionalCastExpr
                && it.children.last().is_some_and(|it| it.unwrapped().callee().is_some_and(Cursor::is_constructor))
        };
        let made = self.object_node().map(Node::unwrapped).filter(is_made);
        named.or(made.map(|it| it.cursor)).is_some_and(|whole| Some(whole.ty().remove_cvref()) == class)
    }

    /// How many arguments the text spells.
    pub fn arity(&self) -> usize {
        self.arguments.iter().filter(|argument| !argument.is_default_argument()).count()
    }

    /// The type of the function that is called.
    pub fn signature(&self) -> Option<Type<'u>> {
        self.callee.map(Cursor::ty).or(self.function.map(|function| function.ty().pointee_or_self()))
    }

    pub fn parameters(&self) -> Vec<Type<'u>> {
        self.signature().map(Type::parameters).unwrap_or_default()
    }
}

impl Node<'_> {
    /// The operand that this expression seems to give a part of.
    pub fn taken_from(&self) -> Option<&Self> {
        let whole = match self.kind() {
            CXCursor_CallExpr => {
                let form = CallForm::of(self);
                if form.object.is_some() { form.object_node() } else { form.arguments.first().copied() }
            }
            CXCursor_MemberRefExpr | CXCursor_UnaryOperator | CXCursor_ArraySubscriptExpr => self.expressions().next(),
            _ => None,
        };
        whole.map(Node::unwrapped)
    }
}
