//! Move constructors that can't throw and don't say so. A growing `std::vector` copies the elements that have one.

use clang_sys::*;
use sysm_base::{Edit, Reason, Span};
use sysm_facts::Symbol;
use sysm_models::Kind;

use super::owners::{allocates_to_move, doubt_owners};
use crate::body::MemberUse;
use crate::eligible::{Eligibility, Sites};
use crate::notes::{MemberChange, MemberEdit};
use crate::tree::{
    Body, CallForm, Cursor, Family, File, Node, Tree, Type, Unread, field_initialiser, has_user_body, members, primary,
    symbol_of, usual_name,
};

fn is_candidate(function: Cursor<'_>) -> bool {
    function.is_move_constructor() && has_user_body(function) && function.may_throw() && !function.is_in_system_header()
}

/// The same for each instantiation.
fn member_of(constructor: Cursor<'_>) -> Symbol {
    symbol_of(primary(constructor).canonical())
}

/// The edit to the declaration that `body` is of.
fn insertion(body: &Body<'_, '_>) -> Option<(Span, Edit)> {
    let name = body.name_of(body.subject.cursor);
    let (_, close) = body.text.bracketed(body.text.from(name.start), ",")?;
    let next = body.text.from(close + 1).first()?;
    let is_plain = body.is_spelled_out(body.subject) && matches!(body.text.of(next), ":" | "{" | ";");
    let is_certain = !body.text.is_conditional(name.start) && !body.text.pragmas.keeps(name.start);
    (is_plain && is_certain).then(|| (name, Edit::new(Span::at(close + 1), " noexcept")))
}

/// Whether the library makes an empty `ty`, and moves one, without allocating.
fn is_free<'u>(tree: &Tree<'u>, ty: Type<'u>) -> bool {
    let shape = tree.types.shape(ty);
    let is_standard = ty.remove_cvref().declaration().is_some_and(Cursor::is_standard);
    let is_handle =
        shape.is_any(&[Kind::Text, Kind::Container, Kind::Unique, Kind::Shared]) && !shape.has_user_copy_or_move;
    // A comparator or a deleter may have code of its own.
    let has_policy = shape
        .parts
        .iter()
        .skip(1 + usize::from(shape.is_map()))
        .any(|&it| tree.types.shape(it).family == Family::Class);
    ty.remove_cvref().is_pod() || (is_standard && is_handle && !allocates_to_move(tree, ty) && !has_policy)
}

fn cannot_throw<'u>(body: &Body<'_, 'u>, class: Type<'u>) -> bool {
    let tree = body.tree;
    let is_quiet = |node: &Node<'u>| match node.kind() {
        CXCursor_CallExpr => CallForm::of_direct_call(node).is_some_and(|(callee, form)| {
            let is_cheap = callee.is_move() || callee.is_default_constructor();
            (callee.is_noexcept() && !tree.is_conditional(callee) && form.arity() == form.arguments.len())
                || tree.model_of_call(&form).is_some_and(|model| model.casts)
                || (is_cheap && callee.class().is_some_and(|it| is_free(tree, it.ty())))
        }),
        CXCursor_CXXThrowExpr | CXCursor_CXXNewExpr | CXCursor_CXXDeleteExpr | CXCursor_CXXDynamicCastExpr => false,
        CXCursor_CXXTypeidExpr | CXCursor_CXXForRangeStmt | CXCursor_InitListExpr | CXCursor_LambdaExpr => {
            node.ty().is_pod() && node.kind() == CXCursor_InitListExpr
        }
        _ => true,
    };
    // The tree doesn't show how the fields with no initialiser are made.
    let is_plain = |field: Cursor<'u>| {
        is_free(tree, field.ty())
            && field_initialiser(field).is_none_or(|value| !Node::new(value).any(&|it| !is_quiet(it)))
    };
    let shape = tree.types.shape(class);
    shape.bases.is_empty()
        && !shape.has_other_construction
        && class.fields().into_iter().all(is_plain)
        && !body.varies_between_builds(body.whole())
        && !body.subject.any(&|node| !is_quiet(node))
}

fn veto(member: Symbol) -> Symbol {
    Symbol::named(("may throw", member))
}

impl<'u> Eligibility<'u> {
    /// If `body` is such a constructor's, this vetoes the edit or gives that of its definition.
    pub(in crate::eligible) fn no_throw_in(&self, body: &Body<'_, 'u>) -> Option<MemberUse> {
        let function =
            Some(body.subject.cursor).filter(|&it| self.options.signatures && it.is_function() && is_candidate(it))?;
        let (member, class) = (member_of(function), function.class()?.ty());
        let edit = insertion(body).filter(|_| cannot_throw(body, class));
        self.traits.borrow_mut().extend(edit.is_none().then(|| veto(member)));
        edit.map(|(name, edit)| MemberUse { member, name, edit })
    }

    /// The changes for the classes that this unit has in vectors.
    pub(super) fn no_throw_changes(&'u self) -> Vec<(File, MemberChange)> {
        let (tree, mut changes) = (self.tree, Vec::new());
        let vectors = self.types.described_with_parts().into_iter().filter(|&ty| tree.is_named(ty, "std::vector"));
        for class in vectors.filter_map(|ty| ty.template_arguments().first().copied()) {
            let declared = class.declaration().filter(|_| self.types.shape(class).family == Family::Class);
            let declared = declared.map(members).unwrap_or_default();
            let can_copy = declared.iter().any(|it| it.is_copy_constructor() && !it.is_deleted());
            let Some(&written) = declared.iter().find(|&&it| can_copy && is_candidate(it)) else { continue };
            // Of a template's, only one that has been instantiated has been looked through.
            let own = tree.index.methods(class).into_iter().find(|it| it.is_move_constructor());
            match own.and_then(|own| self.no_throw_change(class, written, own)) {
                Some(change) => changes.push(change),
                None => self.traits.borrow_mut().extend([veto(member_of(written))]),
            }
        }
        changes
    }

    fn no_throw_change(
        &'u self,
        class: Type<'u>,
        written: Cursor<'u>,
        own: Cursor<'u>,
    ) -> Option<(File, MemberChange)> {
        let (node, member) = (Node::leaf(written), member_of(written));
        let body = Body::new(self.tree, &node, node.extent());
        let (name, declaration) = insertion(&body)?;
        let mut site = Sites::new(self, &body).typed_site(name, class, &usual_name(class.name()));
        site.hold_back_if([veto(member)], Reason::Disagreement);
        doubt_owners(&mut site, class.declaration()?);
        // Code that wasn't read may define it once more, or instantiate its template with a type that throws.
        for unread in self.tree.unread_bodies(own, false) {
            site.hold_back_if([unread], Reason::Hidden);
        }
        if own.template().is_some() {
            site.hold_back_if([Unread::Names(&class.declaration()?.name()).symbol()], Reason::OtherInstantiation);
        }
        let (edit, users) = (MemberEdit::NoThrow, vec![symbol_of(own)]);
        Some((body.file?, MemberChange { edit, member, class: member, site, gain: None, declaration, users }))
    }
}
