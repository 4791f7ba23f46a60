//! The functions and classes of a translation unit, outside system headers.

use clang_sys::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::clang::{Cursor, Type, Unit};

#[derive(Default)]
pub(crate) struct Index<'u> {
    /// Definitions and lambda expressions. A template is here once for each instantiation that the program's code names.
    pub functions: Vec<Cursor<'u>>,
    pub classes: Vec<Cursor<'u>>,
    /// Some class template has a destructor or a copy constructor.
    pub has_loud_template: bool,
    /// Generic lambdas, whose instantiations the tree doesn't show.
    pub generic: Vec<Cursor<'u>>,
    /// Function templates, and the functions and fields of class templates.
    pub patterns: Vec<Cursor<'u>>,
    /// The names of the virtual methods of class templates, whose instantiations the tree doesn't show.
    pub template_overriders: FxHashSet<String>,
    /// For each function with a `&&` parameter, how many more times it is named than called.
    uncalled: FxHashMap<Cursor<'u>, i32>,
    /// Virtual methods by name.
    pub overriders: FxHashMap<String, Vec<Cursor<'u>>>,
    /// Functions and function templates outside classes, by name.
    free: FxHashMap<String, Vec<Cursor<'u>>>,
    /// The lambda expression of each closure type.
    pub lambdas: FxHashMap<Type<'u>, Cursor<'u>>,
    /// The functions that are instantiations, or lambdas within those.
    pub instantiated: FxHashSet<Cursor<'u>>,
}

impl<'u> Index<'u> {
    pub fn of(unit: &'u Unit) -> Self {
        let mut index = Index::default();
        let own = unit.root().children().into_iter().filter(|child| !child.is_in_system_header());
        let mut pending: Vec<(Cursor<'u>, bool)> = own.rev().map(|child| (child, false)).collect();
        while let Some((cursor, is_instantiated)) = pending.pop() {
            if matches!(cursor.kind(), CXCursor_FunctionDecl | CXCursor_FunctionTemplate) && !is_instantiated {
                index.free.entry(cursor.name()).or_default().push(cursor);
            }
            match cursor.kind() {
                CXCursor_FunctionTemplate => {
                    index.patterns.push(cursor);
                    continue;
                }
                CXCursor_ClassTemplate | CXCursor_ClassTemplatePartialSpecialization => {
                    let is_loud =
                        |member: &Cursor<'_>| member.kind() == CXCursor_Destructor || member.is_copy_constructor();
                    index.add_patterns(cursor);
                    index.has_loud_template |= cursor.children().iter().any(is_loud);
                    continue;
                }
                CXCursor_LambdaExpr => {
                    let is_generic = |part: &Cursor<'_>| {
                        part.kind() == CXCursor_ParmDecl && part.ty().name().contains("type-parameter")
                    };
                    index.generic.extend(cursor.children().iter().any(is_generic).then_some(cursor));
                    index.lambdas.insert(cursor.ty(), cursor);
                    index.add(cursor, is_instantiated);
                }
                CXCursor_CallExpr | CXCursor_DeclRefExpr | CXCursor_MemberRefExpr => {
                    let function = cursor.referenced().filter(|named| named.is_function());
                    if let Some(function) = function.filter(|each| {
                        !each.is_in_system_header() && each.ty().parameters().iter().any(|ty| ty.is_rvalue_reference())
                    }) {
                        *index.uncalled.entry(function.canonical()).or_default() +=
                            if cursor.kind() == CXCursor_CallExpr { -1 } else { 1 };
                    }
                    let named = function.filter(|&named| is_instantiation(named));
                    if let Some(definition) =
                        named.and_then(Cursor::definition).filter(|each| !each.is_in_system_header())
                        && index.instantiated.insert(definition)
                    {
                        pending.push((definition, true));
                    }
                }
                _ if cursor.is_class() && cursor.is_definition() => index.classes.push(cursor),
                _ if cursor.is_function() => {
                    if std::iter::successors(cursor.parent(), |scope| scope.parent()).any(is_template) {
                        continue;
                    }
                    if cursor.is_virtual() {
                        index.overriders.entry(cursor.name()).or_default().push(cursor);
                    }
                    if cursor.is_definition() {
                        index.add(cursor, is_instantiated);
                    }
                }
                _ => {}
            }
            pending.extend(cursor.children().into_iter().rev().map(|child| (child, is_instantiated)));
        }
        index
    }

    pub fn named(&self, name: &str) -> Vec<Cursor<'u>> {
        self.free.get(name).cloned().unwrap_or_default()
    }

    /// Whether a function with a `&&` parameter may be called through a pointer.
    pub fn has_address_taken(&self, function: Cursor<'u>) -> bool {
        self.uncalled.get(&function.canonical()).is_some_and(|&count| count > 0)
    }

    /// Whether an operator outside any class takes this type.
    pub fn has_free_operator(&self, ty: Type<'u>) -> bool {
        let operators = self.free.iter().filter(|(name, _)| name.starts_with("operator")).flat_map(|(_, all)| all);
        operators.flat_map(|operator| operator.ty().parameters()).any(|parameter| parameter.plain() == ty)
    }

    fn add_patterns(&mut self, class: Cursor<'u>) {
        for member in class.children() {
            if member.is_class() || member.kind() == CXCursor_ClassTemplate {
                self.add_patterns(member);
            } else if member.is_function() || matches!(member.kind(), CXCursor_FunctionTemplate | CXCursor_FieldDecl) {
                self.patterns.push(member);
                self.template_overriders.extend(may_override(member).then(|| member.name()));
            }
        }
    }

    fn add(&mut self, function: Cursor<'u>, is_instantiated: bool) {
        self.functions.push(function);
        if is_instantiated {
            self.instantiated.insert(function);
        }
    }
}

/// A method that overrides one of a dependent base isn't virtual until it is instantiated.
pub(crate) fn may_override(method: Cursor<'_>) -> bool {
    let says_so = |child: &Cursor<'_>| matches!(child.kind(), CXCursor_CXXOverrideAttr | CXCursor_CXXFinalAttr);
    method.is_virtual() || (method.has_attributes() && method.children().iter().any(says_so))
}

fn is_template(scope: Cursor<'_>) -> bool {
    matches!(
        scope.kind(),
        CXCursor_ClassTemplate | CXCursor_ClassTemplatePartialSpecialization | CXCursor_FunctionTemplate
    )
}

/// An explicit specialisation has text of its own, and a generic lambda is read once for all its uses.
fn is_instantiation(function: Cursor<'_>) -> bool {
    let is_lambda = function.parent().is_some_and(|class| class.is_class() && class.name().starts_with("(lambda"));
    let Some(template) = function.template().filter(|_| !is_lambda) else { return false };
    let places =
        [Some(template), template.definition(), template.template(), template.template().and_then(Cursor::definition)];
    let place = function.definition().unwrap_or(function).location();
    places.into_iter().flatten().any(|declared| declared.location() == place)
}
