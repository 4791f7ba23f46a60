//! `const` fields, which each move of their class copies. Without the `const`, such a move empties the field, so
//! nothing may look at an object that has been moved from.

use clang_sys::*;

use super::owners::inline_parts;
use crate::tree::{Body, CallForm, CastTarget, Cursor, Family, Node, Tree, Type, is_local, new_object};

/// The moves of a field's class in some code.
#[derive(Default)]
pub(super) struct Moves {
    /// Some move would save a copy.
    pub gain: bool,
    /// What some move leaves behind may be looked at.
    pub show: bool,
}

pub(super) fn blocks_moves<'u>(tree: &Tree<'u>, field: Cursor<'u>) -> bool {
    let Some(class) = field.parent().map(Cursor::ty) else { return false };
    let shape = tree.types.shape(class);
    tree.standard >= 11
        && tree.types.is_cheaper_to_move(field.ty().remove_cvref())
        && shape.has_move
        && !(shape.has_user_copy_or_move || shape.has_destructor || tree.types.may_point_into_itself(class))
}

/// Whether a move of a `whole` moves the `field` in it.
fn moves_with<'u>(tree: &Tree<'u>, whole: Type<'u>, field: Cursor<'u>) -> bool {
    field.parent().is_some_and(|class| inline_parts(tree, whole).contains(&class.ty().remove_cvref()))
}

/// What the types of a unit do with the class of `field` by themselves.
pub(super) fn moves_by_owners<'u>(tree: &Tree<'u>, field: Cursor<'u>) -> Moves {
    let mut moves = Moves::default();
    for ty in tree.types.described_with_parts() {
        let shape = tree.types.shape(ty);
        let holds_it = || shape.parts.iter().any(|&part| moves_with(tree, part, field));
        moves.gain |= tree.is_named(ty, "std::vector") && holds_it();
        moves.show |= shape.has_destructor && shape.has_move && holds_it();
        moves.show |= shape.family == Family::Unknown && shape.pointees.iter().any(|&it| leads_to(tree, it, field));
    }
    moves
}

fn leads_to<'u>(tree: &Tree<'u>, ty: Type<'u>, field: Cursor<'u>) -> bool {
    field.parent().is_some_and(|class| tree.types.reachable(ty).contains(&class.ty().remove_cvref()))
}

pub(super) fn moves_in<'u>(body: &Body<'_, 'u>, field: Cursor<'u>) -> Moves {
    let (tree, mut moves) = (body.tree, Moves::default());
    body.subject.walk(&mut |node| {
        let form = CallForm::of_call(node).unwrap_or_default();
        let is_moved = || node.is_expression() && moves_with(tree, node.ty(), field);
        let is_xvalue = match (node.kind(), node.expressions().next_back()) {
            (CXCursor_CallExpr, _) => {
                form.signature().is_some_and(|it| it.is_function() && it.result().is_rvalue_reference())
            }
            (
                CXCursor_CXXStaticCastExpr
                | CXCursor_CStyleCastExpr
                | CXCursor_CXXConstCastExpr
                | CXCursor_CXXFunctionalCastExpr
                | CXCursor_CXXReinterpretCastExpr,
                Some(operand),
            ) => {
                let is_made = new_object(operand.unwrapped()).is_some()
                    || operand.unwrapped().callee().is_some_and(Cursor::is_constructor);
                matches!(body.cast_target(node, operand), CastTarget::Rvalue | CastTarget::Other) && !is_made
            }
            _ => false,
        };
        if is_xvalue && is_moved() {
            let model = tree.model_of_call(&form).filter(|model| model.casts);
            moves.show |= !matches!((model, &form.arguments[..]), (Some(_), [only]) if is_last_name(body, only));
        }
        moves.show |= may_bind(tree, node, field);
        let Some(callee) = form.callee else { return };
        if callee.is_move_constructor() && is_moved() {
            moves.gain = true;
            // A `return` or a `throw` moves from a variable, which a destructor may then look at.
            let may_look = |it: &Node<'u>| {
                it.kind() == CXCursor_VarDecl
                    && it.ty().is_class()
                    && tree.types.traits(it.ty()).destructor_has_side_effects
            };
            moves.show |=
                form.arguments.iter().any(|it| it.unwrapped().named().is_some()) && body.subject.any(&may_look);
        }
        // An algorithm may move from what its iterators lead to, and `value_or` or `get` from an rvalue that holds it.
        if callee.is_in_system_header() && form.arguments.iter().any(|it| leads_to(tree, it.ty(), field)) {
            let gives_up =
                |it: &&Node<'u>| tree.types.reachable(it.ty()).iter().any(|&it| tree.types.shape(it).moves_elements());
            let is_known = tree.model_of_call(&form).is_some_and(|it| it.moves.is_empty() || callee.class().is_some());
            moves.show |= form.arguments.iter().any(gives_up) || !(is_known || callee.is_copy_or_move());
        }
    });
    // A constructor could leave a pointer to its object with code that outlasts the move.
    let is_own = |node: &Node<'u>| {
        node.kind() == CXCursor_MemberRefExpr
            && node.expressions().next().is_none()
            && node.referenced().is_some_and(|it| it == field || it.is_function())
    };
    moves.show |= body.subject.is_constructor()
        && body.subject.class().is_some_and(|class| moves_with(tree, class.ty(), field))
        && body.subject.any(&|node| node.kind() == CXCursor_CXXThisExpr || is_own(node));
    moves
}

/// Whether `node` declares structured bindings, which would give `field` a name of its own that isn't `const`.
fn may_bind<'u>(tree: &Tree<'u>, node: &Node<'u>, field: Cursor<'u>) -> bool {
    let is_binding = |it: &Node<'u>| it.kind() == CXCursor_UnexposedDecl;
    let has_field = |ty: Type<'u>| {
        !ty.is_const()
            && field.parent().is_some_and(|it| tree.types.class_and_bases(ty).contains(&it.ty().remove_cvref()))
    };
    is_binding(node) && node.children.iter().any(is_binding) && has_field(node.ty().referent().unwrap_or(node.ty()))
}

/// Whether `node` is the only name of a variable of the function's own, and runs at most once in that variable's life.
fn is_last_name<'u>(body: &Body<'_, 'u>, node: &Node<'u>) -> bool {
    let Some(variable) = node.unwrapped().named().filter(|&it| is_local(it) && it.kind() != CXCursor_UnexposedDecl)
    else {
        return false;
    };
    let (declared, named) = (body.name_of(variable), body.span_of(node));
    let repeats = |it: &Node<'u>| match it.kind() {
        CXCursor_ForStmt | CXCursor_WhileStmt | CXCursor_DoStmt | CXCursor_CXXForRangeStmt | CXCursor_LambdaExpr => {
            body.span_of(it).covers(named)
                && !it.children.last().is_some_and(|last| body.span_of(last).covers(declared))
        }
        kind => kind == CXCursor_LabelStmt,
    };
    let is_owned =
        !variable.ty().is_reference() || (variable.kind() == CXCursor_ParmDecl && variable.ty().is_rvalue_reference());
    is_owned
        && body.text.words(body.whole()).filter(|word| *word == variable.name()).count() <= 3
        && body.subject.mentions_of(variable) == 1
        && body.whole().covers(declared)
        && !body.varies_between_builds(body.whole())
        && !body.subject.any(&repeats)
}

/// Whether the name that ends `path` could mean something else without the `const`, in a way that no overload shows.
pub(super) fn may_depend_on_const<'u>(body: &Body<'_, 'u>, path: &[&Node<'u>]) -> bool {
    let name = path[path.len() - 1];
    let is_constant_anyway = match name.expressions().next().map(|object| object.ty()) {
        Some(object) => object.pointee().unwrap_or(object).is_const(),
        None => body.subject.is_const_method(),
    };
    name.kind() == CXCursor_DeclRefExpr
        || !body.subject.is_function()
        || body.has_generic_code()
        || !(name.kind() == CXCursor_MemberRef || is_constant_anyway || is_only_read(body, path))
}

/// Whether the name that ends `path`, or the part of it that is selected, goes where no type is deduced from it.
fn is_only_read<'u>(body: &Body<'_, 'u>, path: &[&Node<'u>]) -> bool {
    let [.., parent, node] = *path else { return false };
    let is_parent_read = || is_only_read(body, &path[..path.len() - 1]);
    let is_deduced = |span| body.text.words(span).any(|word| word == "auto");
    match parent.kind() {
        _ if parent.wrapped().is_some() => {
            let is_scalar = node.ty().is_non_pointer_scalar() || node.ty().is_pointer();
            (is_scalar && node.ty().is_const() && !parent.ty().is_const()) || is_parent_read()
        }
        CXCursor_MemberRefExpr => is_parent_read(),
        CXCursor_VarDecl => !is_deduced(body.span_of(parent)),
        CXCursor_ReturnStmt => !is_deduced(body.whole()),
        _ => CallForm::of_direct_call(parent).is_some_and(|(callee, form)| {
            let name = callee.name();
            let Some(position) = form.arguments.iter().position(|&it| std::ptr::eq(it, node)) else {
                let namesakes = callee.class().map(|it| body.tree.members_named(it, |other| other == name));
                return namesakes.is_some_and(|all| !all.is_empty() && all.iter().all(|it| it.is_const_method()))
                    || (callee.ty().result().is_reference() && is_parent_read());
            };
            // The library's operators only read, except those that call a function or make a view.
            let is_reader =
                callee.is_standard() && callee.is_operator() && !matches!(&*name, "operator()" | "operator|");
            form.parameters().get(position).is_some_and(|it| it.is_const_reference())
                && (is_reader || callee.template().is_none_or(|it| it.kind() != CXCursor_FunctionTemplate))
        }),
    }
}
