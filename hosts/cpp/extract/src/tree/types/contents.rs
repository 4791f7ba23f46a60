//! What a library's class owns, where its template arguments don't say.

use clang_sys::*;

use crate::tree::Type;

/// What the fields of `class` point to, and those of its unions and other nested classes.
pub(super) fn pointees(class: Type<'_>) -> Vec<Type<'_>> {
    let within = |ty| if Type::is_class(ty) { pointees(ty) } else { Vec::from_iter(ty.pointee()) };
    class.fields().into_iter().flat_map(|field| within(field.ty())).collect()
}

/// The types in the list from which a metafunction computes the type of the field `name`.
pub(super) fn listed<'u>(class: Type<'u>, name: &str) -> Option<Vec<Type<'u>>> {
    let field = class.fields().into_iter().find(|field| field.name() == name)?;
    let is_alias = |kind| matches!(kind, CXCursor_TypedefDecl | CXCursor_TypeAliasDecl);
    let own = field.written_type().filter(|it| is_alias(it.kind()))?;
    let metafunction = own.written_type().filter(|it| is_alias(it.kind()))?.class()?;
    Some(flattened(*metafunction.ty().template_arguments().first()?)).filter(|types| !types.is_empty())
}

/// Boost's lists are nests of its own templates.
fn flattened(list: Type<'_>) -> Vec<Type<'_>> {
    let name = list.declaration().map(|class| class.qualified_name()).unwrap_or_default();
    if name.starts_with("boost::mpl::") || name.starts_with("mpl_::") {
        list.template_arguments().into_iter().flat_map(flattened).collect()
    } else {
        vec![list]
    }
}
