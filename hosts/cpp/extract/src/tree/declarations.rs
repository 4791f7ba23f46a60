//! Questions about one declaration that need nothing else of its unit.

use clang_sys::*;
use sysm_facts::Symbol;

use crate::tree::{Cursor, Location, Type};

pub(crate) fn symbol_of(declaration: Cursor<'_>) -> Symbol {
    Symbol::named(declaration.unique_name())
}

/// The symbol of all that a virtual call of `method` may run.
pub(crate) fn overriders_of(method: Cursor<'_>) -> Symbol {
    Symbol::named(("overriders", method.unique_name()))
}

/// What a class declares. An instantiation shows nothing, so this is then its template's.
pub(crate) fn members(class: Cursor<'_>) -> Vec<Cursor<'_>> {
    // An instantiation still shows its attributes and its template arguments.
    let is_member = |child: &Cursor<'_>| child.is_declaration() || child.kind() == CXCursor_CXXBaseSpecifier;
    let definitions =
        std::iter::successors(Some(class), |class| class.template()).map(|class| class.definition().unwrap_or(class));
    definitions.map(Cursor::children).find(|children| children.iter().any(is_member)).unwrap_or_default()
}

/// Whether a special member has a body that a person wrote, here or in another unit.
pub(crate) fn has_user_body(member: Cursor<'_>) -> bool {
    !member.is_deleted() && !member.is_defaulted() && !member.definition().is_some_and(Cursor::is_defaulted)
}

/// Whether `class` is a closure type. libclang shows that only in its name, which no other class can have.
pub(crate) fn is_closure(class: Cursor<'_>) -> bool {
    class.is_class() && class.name().starts_with("(lambda")
}

/// Whether `declaration` is a variable that lives in some function's frame. A structured binding is unexposed.
pub(crate) fn is_local(declaration: Cursor<'_>) -> bool {
    let is_in_function = || {
        declaration.parent().is_some_and(|parent| parent.is_function() || parent.kind() == CXCursor_FunctionTemplate)
    };
    match declaration.kind() {
        CXCursor_ParmDecl => true,
        CXCursor_VarDecl => !declaration.has_global_storage(),
        CXCursor_UnexposedDecl => is_in_function(),
        _ => false,
    }
}

/// `method`, and all that it overrides at any distance.
pub(crate) fn with_overridden(method: Cursor<'_>) -> Vec<Cursor<'_>> {
    let (mut methods, mut next) = (vec![method], 0);
    while let Some(method) = methods.get(next) {
        methods.extend(method.overridden());
        next += 1;
    }
    methods
}

pub(crate) fn is_inherited(function: Cursor<'_>) -> bool {
    let is_named_for_another = |class: Cursor<'_>| function.name().split('<').next() != Some(&class.name());
    function.is_constructor() && function.parent().is_some_and(is_named_for_another)
}

/// The variables that a lambda's capture list declares.
pub(crate) fn init_captures(lambda: Cursor<'_>) -> impl Iterator<Item = Cursor<'_>> {
    let listed = lambda.children().into_iter().filter(|child| child.kind() == CXCursor_VariableRef);
    listed.filter_map(|name| name.referenced().filter(|variable| variable.location() == name.location()))
}

pub(crate) fn is_template(scope: Cursor<'_>) -> bool {
    matches!(scope.kind(), CXCursor_ClassTemplate | CXCursor_ClassTemplatePartialSpecialization)
        || matches!(scope.kind(), CXCursor_FunctionTemplate | CXCursor_TypeAliasTemplateDecl)
}

/// An expression among a field's children may also be a part of its type, or the size of a bit field or an array.
pub(crate) fn field_initialiser(field: Cursor<'_>) -> Option<Cursor<'_>> {
    let offset = |at: Option<Location>| at.map(|at| at.offset);
    let last =
        field.children().pop().filter(|last| last.is_expression() && offset(last.end()) >= offset(field.location()))?;
    (field.ty().element().is_none() || last.ty().element().is_some()).then_some(last)
}

/// The template that `declaration` comes from in the end, or itself.
pub(crate) fn primary(declaration: Cursor<'_>) -> Cursor<'_> {
    std::iter::successors(Some(declaration), |it| it.template()).last().unwrap_or(declaration)
}

/// Whether `ty` is a reference, or a pair of them as `std::minmax` gives.
pub(crate) fn refers(ty: Type<'_>) -> bool {
    let is_pair = || ty.declaration().is_some_and(|class| class.name() == "pair" && class.is_standard());
    ty.is_reference() || (ty.is_class() && is_pair() && ty.template_arguments().iter().all(|part| part.is_reference()))
}
