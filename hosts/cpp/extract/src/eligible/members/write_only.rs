//! Private fields that are written and never read. Such a field goes, with each statement that writes it.

use clang_sys::*;
use sysm_base::{Edit, Span};
use sysm_facts::Symbol;
use sysm_models::Kind;

use crate::spell;
use crate::tree::{Body, CallForm, Cursor, Family, Node, Tree, Type, field_initialiser, members, symbol_of};

/// The standard containers that never compare their elements.
const SEQUENCES: &[&str] = &["std::vector", "std::deque", "std::list", "std::stack", "std::queue", "std::basic_string"];

/// Their methods that change nothing else, and throw only when memory runs out.
const WRITES: &[&str] = &[
    "push_back",
    "push_front",
    "push",
    "emplace_back",
    "emplace_front",
    "emplace",
    "pop_back",
    "pop_front",
    "pop",
    "clear",
    "operator=",
    "operator+=",
];

/// A statement or a member initialiser that does nothing but write a field.
pub(super) struct Write {
    pub removal: Edit,
    /// It stores a copy that costs something.
    pub copies: bool,
}

pub(super) fn may_be_removed<'u>(tree: &Tree<'u>, field: Cursor<'u>) -> bool {
    let (types, ty) = (&tree.types, field.ty());
    let is_sequence = types.shape(ty).model.is_some() && SEQUENCES.iter().any(|name| tree.is_named(ty, name));
    // A list of shares that nothing reads is there to keep their objects alive.
    let is_keeper = |element: &Type<'u>| types.is_any(*element, &[Kind::Shared, Kind::Erased, Kind::Guard]);
    // A defaulted comparison reads each field, and names none.
    let compares = |it: &Cursor<'u>| it.is_defaulted() && it.is_operator() && it.name() != "operator=";
    field.is_private()
        && is_sequence
        && !types.shape(ty).parts.iter().any(is_keeper)
        && field.parent().is_some_and(|class| {
            types.shape(class.ty()).family == Family::Class && !members(class).iter().any(compares)
        })
}

/// The write that the last node of `path` is the target of, if that is all that its statement does.
pub(super) fn write_at<'u>(body: &Body<'_, 'u>, path: &[&Node<'u>], field: Cursor<'u>) -> Option<Write> {
    let (&name, around) = path.split_last().filter(|_| !body.is_instantiated() && body.subject.is_function())?;
    let (removal, arguments) = if name.kind() == CXCursor_MemberRef {
        let [constructor] = around else { return None };
        let mut rest = constructor.children.iter().skip_while(|&child| !std::ptr::eq(child, name));
        let value = rest.nth(1)?.unwrapped();
        value.callee().filter(|callee| callee.is_constructor())?;
        (spell::without_initialiser(&body.text, body.name_of(name.cursor))?, CallForm::of(value).arguments)
    } else {
        let block = around.iter().rposition(|node| !node.is_expression())?;
        let statement = Some(*path.get(block + 1)?).filter(|_| around[block].kind() == CXCursor_CompoundStmt)?;
        let (callee, form) = CallForm::of_direct_call(statement.unwrapped())?;
        let is_write = std::ptr::eq(form.object_node()?.unwrapped(), name) && WRITES.contains(&&*callee.name());
        let is_value = block > 0 && around[block - 1].kind() == CXCursor_StmtExpr;
        if !is_write || is_value || !is_inert(body, name) || !body.is_spelled_out(statement) {
            return None;
        }
        (spell::without_statement(&body.text, body.span_of(statement))?, form.arguments)
    };
    let stored =
        [Some(field.ty()), field.ty().template_arguments().first().copied()].map(|ty| ty.map(Type::remove_cvref));
    let is_stored = |node: &&Node<'u>| stored.contains(&Some(node.unwrapped().ty().remove_cvref()));
    // Any other argument could be converted by code that isn't in the tree, or be a count that is too large.
    let is_known = |node: &&Node<'u>| match node.unwrapped().kind() {
        CXCursor_IntegerLiteral => is_stored(node) || arguments.get(1).is_some_and(is_stored),
        _ => is_stored(node) && (node.ty().is_class() || name.kind() != CXCursor_MemberRef),
    };
    let mut spelled = arguments.iter().filter(|node| !node.is_default_argument());
    let is_plain = spelled.all(|node| is_inert(body, node) && is_known(node)) && body.is_spelled_out(name);
    let is_certain =
        !body.varies_between_builds(removal.span) && !body.text.pragmas.keeps(body.name_of(name.cursor).start);
    let copies = arguments.iter().any(|node| is_stored(node) && body.types.is_costly(node.ty()));
    (is_plain && is_certain).then_some(Write { removal, copies })
}

/// Whether `node` only names an object or spells a constant.
fn is_inert<'u>(body: &Body<'_, 'u>, node: &Node<'u>) -> bool {
    !node.any(&|part| {
        let is_plain = match part.kind() {
            CXCursor_DeclRefExpr | CXCursor_MemberRefExpr => {
                part.referenced().is_some_and(|named| !named.is_function() && !named.has_global_storage())
            }
            CXCursor_UnaryOperator => part.unary_operator() == CXUnaryOperator_Deref,
            CXCursor_UnexposedExpr | CXCursor_ParenExpr => part.wrapped().is_some(),
            kind => matches!(kind, CXCursor_CXXThisExpr | CXCursor_IntegerLiteral | CXCursor_CharacterLiteral),
        };
        !is_plain || part.ty().is_volatile() || (part.is_expression() && body.tree.names_other_type(part))
    })
}

pub(super) fn removal_of<'u>(body: &Body<'_, 'u>, field: Cursor<'u>) -> Option<Edit> {
    let is_empty = |value: Span| body.text.words(value).eq(["{", "}"]);
    let initialiser = Span::new(body.name_of(field).end, body.span.end);
    let is_plain = field_initialiser(field).is_none() || is_empty(initialiser);
    spell::without_statement(&body.text, body.span).filter(|_| is_plain)
}

/// The functions that may name a private field of `class`. `None` if it has friends, or a class that isn't defined.
pub(super) fn functions_with_access(class: Cursor<'_>) -> Option<Vec<Symbol>> {
    let mut functions = Vec::new();
    for member in members(class.definition()?) {
        match member.kind() {
            CXCursor_FriendDecl => return None,
            _ if member.is_class() => functions.extend(functions_with_access(member)?),
            // One that is defined here has been looked through, and a private copy is often left undefined.
            _ if member.definition().is_some()
                || member.is_pure_virtual()
                || (member.is_private() && member.is_copy()) => {}
            _ => functions.extend(member.is_function().then(|| symbol_of(member))),
        }
    }
    Some(functions)
}
