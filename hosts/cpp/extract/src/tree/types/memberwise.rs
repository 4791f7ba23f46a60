//! Hand-written copies and moves that are seen to do just what the compiler's would.

use clang_sys::*;
use rustc_hash::FxHashMap;

use crate::tree::{CallForm, Cursor, Node, Type, is_word_byte, members};

/// A constructor with one parameter and an empty body.
pub(crate) struct Initialisers<'u> {
    definition: Node<'u>,
    pub parameter: Cursor<'u>,
}

impl<'u> Initialisers<'u> {
    /// `macros` has those that vary between builds.
    pub fn of(constructor: Cursor<'u>, macros: &FxHashMap<String, bool>) -> Option<Self> {
        let (definition, parameter) = same_in_all_builds(constructor, macros)?;
        let body = definition.children.last()?;
        (body.kind() == CXCursor_CompoundStmt && body.children.is_empty())
            .then_some(Initialisers { definition, parameter })
    }

    /// Each with its field, unless it is for a base or it delegates.
    pub fn all(&self) -> Vec<(Option<Cursor<'u>>, &Node<'u>)> {
        let (mut all, mut field) = (Vec::new(), None);
        for child in &self.definition.children {
            if child.kind() == CXCursor_MemberRef {
                field = child.referenced();
            } else if child.is_expression() {
                all.push((field.take(), child));
            }
        }
        all
    }

    /// Whether each base and field of `class` is made from the parameter's own, or is one that `is_excused`.
    pub fn are_memberwise(
        &self,
        (class, bases): (Type<'u>, &[Type<'u>]),
        is_excused: impl Fn(Cursor<'u>, &Node<'u>) -> bool,
    ) -> bool {
        let (all, is_move) = (self.all(), self.parameter.ty().is_rvalue_reference());
        let has_base = |base: &Type<'u>| {
            all.iter().any(|&(field, value)| {
                let (source, is_cast) = source_of(value);
                let is_other = source.named() == Some(self.parameter) && is_cast == is_move;
                field.is_none() && value.ty().remove_cvref() == base.remove_cvref() && is_other
            })
        };
        // A template's initialisers name its own fields, and not those of the instantiation.
        let has_field = |field: &Cursor<'u>| {
            let own = all.iter().find(|(written, _)| written.is_some_and(|it| it.name() == field.name()));
            own.is_some_and(|&(_, value)| takes_field(value, *field, self.parameter) || is_excused(*field, value))
        };
        (is_move || self.parameter.ty().is_const_reference())
            && bases.iter().all(has_base)
            && class.fields().iter().all(has_field)
    }
}

/// Whether `member`, a copy or a move of `class`, could be `= default`.
pub(super) fn is_memberwise<'u>(
    member: Cursor<'u>,
    (class, bases): (Type<'u>, &[Type<'u>]),
    macros: &FxHashMap<String, bool>,
) -> bool {
    if member.is_constructor() {
        return Initialisers::of(member, macros).is_some_and(|it| it.are_memberwise((class, bases), |_, _| false));
    }
    let Some((definition, other)) = same_in_all_builds(member, macros) else { return false };
    let Some(statements) = definition.children.last().and_then(|body| unguarded(body, other)) else { return false };
    let assigns = |statement: &Node<'u>, field: Cursor<'u>| {
        let statement = statement.unwrapped();
        let (target, value) = match (CallForm::of_direct_call(statement), &statement.children[..]) {
            (Some((callee, form)), _) if callee.is_copy_or_move() => {
                (form.object_node(), form.arguments.first().copied())
            }
            (None, [target, value]) if statement.binary_operator() == CXBinaryOperator_Assign => {
                (Some(target), Some(value))
            }
            _ => (None, None),
        };
        let is_own = |target: &Node<'u>| {
            target.kind() == CXCursor_MemberRefExpr
                && target.referenced() == Some(field)
                && target.expressions().all(is_this)
        };
        target.is_some_and(is_own) && value.is_some_and(|value| takes_field(value, field, other))
    };
    let fields = class.fields();
    (other.ty().is_rvalue_reference() || other.ty().is_const_reference())
        && member.ty().result().is_reference()
        && !member.is_virtual()
        && bases.is_empty()
        && statements.len() == fields.len()
        && fields.iter().all(|&field| !field.ty().is_reference() && statements.iter().any(|it| assigns(it, field)))
}

/// The definition of `function` and its only parameter.
fn same_in_all_builds<'u>(function: Cursor<'u>, macros: &FxHashMap<String, bool>) -> Option<(Node<'u>, Cursor<'u>)> {
    let definition = function.definition().filter(|it| it.bytes().is_some_and(|bytes| !may_vary(bytes, macros)))?;
    let [parameter] = definition.parameters()[..] else { return None };
    Some((Node::new(definition), parameter))
}

/// Whether `bytes` may have a directive or one of these macros.
pub(super) fn may_vary(bytes: &[u8], macros: &FxHashMap<String, bool>) -> bool {
    let is_macro = |word: &[u8]| str::from_utf8(word).map_or(true, |word| macros.contains_key(word));
    bytes.contains(&b'#') || bytes.split(|&byte| !is_word_byte(byte)).any(is_macro)
}

/// The statements of an assignment's `body`, without its test for self-assignment and its `return *this`.
fn unguarded<'n, 'u>(body: &'n Node<'u>, other: Cursor<'u>) -> Option<&'n [Node<'u>]> {
    let listed = |node: &'n Node<'u>| {
        if node.kind() == CXCursor_CompoundStmt { &node.children[..] } else { std::slice::from_ref(node) }
    };
    let applies = |node: &Node<'u>, operator, to: &dyn Fn(&Node<'u>) -> bool| {
        node.unwrapped().unary_operator() == operator && node.unwrapped().children.iter().all(to)
    };
    let returns_this = |node: &Node<'u>| {
        node.kind() == CXCursor_ReturnStmt
            && matches!(&node.children[..], [value] if applies(value, CXUnaryOperator_Deref, &is_this))
    };
    let guarded_by = |node: &'n Node<'u>, operator| {
        let (CXCursor_IfStmt, [test, then]) = (node.kind(), &node.children[..]) else { return None };
        let is_other = |it: &Node<'u>| applies(it, CXUnaryOperator_AddrOf, &|it| it.named() == Some(other));
        let sides = &test.children;
        (test.binary_operator() == operator && sides.iter().any(is_this) && sides.iter().any(is_other))
            .then(|| listed(then))
    };
    let (_, statements) = listed(body).split_last().filter(|(last, _)| returns_this(last))?;
    Some(match statements {
        [only] if let Some(inner) = guarded_by(only, CXBinaryOperator_NE) => inner,
        [first, rest @ ..] if matches!(guarded_by(first, CXBinaryOperator_EQ), Some([it]) if returns_this(it)) => rest,
        _ => statements,
    })
}

fn is_this(node: &Node<'_>) -> bool {
    node.unwrapped().kind() == CXCursor_CXXThisExpr
}

/// Whether `value` is `field` of `other`, moved if that is an rvalue and a move makes a difference.
fn takes_field<'u>(value: &Node<'u>, field: Cursor<'u>, other: Cursor<'u>) -> bool {
    let ((source, is_cast), is_alike) = (source_of(value), field.ty().is_pod() || field.ty().is_reference());
    is_field_of(source, field, other) && (is_alike || is_cast == other.ty().is_rvalue_reference())
}

pub(crate) fn is_field_of<'u>(node: &Node<'u>, field: Cursor<'u>, object: Cursor<'u>) -> bool {
    let node = node.unwrapped();
    node.kind() == CXCursor_MemberRefExpr
        && node.referenced().is_some_and(|it| it.kind() == CXCursor_FieldDecl && it.name() == field.name())
        && matches!(&node.children[..], [base] if base.unwrapped().named() == Some(object))
}

/// What `value` copies or moves as it is, and whether `std::move` is applied to that.
pub(crate) fn source_of<'n, 'u>(value: &'n Node<'u>) -> (&'n Node<'u>, bool) {
    let value = value.unwrapped();
    if value.cursor.bytes().is_some_and(|it| it.ends_with(b"}")) && may_list_itself(value.ty()) {
        return (value, false);
    }
    let is_move = |function: &Cursor<'u>| function.is_standard() && function.name() == "move";
    // In a template, a qualified name has its candidates but no callee.
    let can_only_move = |name: &Node<'u>| match name.cursor.children()[..] {
        [scope, candidates] if scope.kind() == CXCursor_NamespaceRef => {
            let candidates = candidates.referenced().map(Cursor::overloads).unwrap_or_default();
            !candidates.is_empty() && candidates.iter().all(is_move)
        }
        _ => false,
    };
    let Some(form) = CallForm::of_call(value) else {
        return match &value.children[..] {
            [only] if value.kind() == CXCursor_InitListExpr && only.ty() == value.ty() => source_of(only),
            _ => (value, false),
        };
    };
    match (form.callee, &form.arguments[..]) {
        (Some(callee), [only]) if callee.is_constructor() && callee.is_copy_or_move() => source_of(only),
        (Some(callee), [only]) if is_move(&callee) => (only.unwrapped(), true),
        (None, [only]) if form.function.is_some_and(can_only_move) => (only.unwrapped(), true),
        _ => (value, false),
    }
}

/// Whether GCC may take a `ty` in braces for the one element of a list, where clang copies it.
fn may_list_itself(ty: Type<'_>) -> bool {
    fn may_convert(ty: Type<'_>) -> bool {
        ty.declaration().filter(|_| ty.is_class()).is_some_and(|class| {
            !class.is_standard() || class.name() == "any" || ty.template_arguments().into_iter().any(may_convert)
        })
    }
    let takes_list = |member: &Cursor<'_>| {
        let is_list = |ty: &Type<'_>| ty.name().contains("initializer_list");
        (member.kind() == CXCursor_UsingDeclaration && !member.is_standard())
            || (member.is_constructor() && member.ty().parameters().first().is_some_and(is_list))
    };
    let ty = ty.remove_cvref();
    may_convert(ty) && ty.declaration().is_some_and(|class| members(class).iter().any(takes_list))
}
