//! The code of a translation unit, outside system headers.

use clang_sys::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::tree::{Cursor, Memo, Type, Unit, init_captures, is_inherited, is_template, refers};

#[derive(Default)]
pub(crate) struct Index<'u> {
    /// Definitions of functions, and variables outside any function that have an initialiser. A template is here
    /// once for each instantiation.
    pub definitions: Vec<Cursor<'u>>,
    pub classes: Vec<Cursor<'u>>,
    /// The definitions that are instantiations, or lie within those.
    pub instantiated: FxHashSet<Cursor<'u>>,
    /// The lambda expression of each closure type.
    pub lambdas: FxHashMap<Type<'u>, Cursor<'u>>,
    /// The names of the functions outside classes, and of the global variables that aren't constant numbers.
    pub usable_names: FxHashSet<String>,
    /// The variables that are references, and the loops over a range.
    pub reference_bindings: Vec<Cursor<'u>>,
    /// The variables of templates. The tree lists none of their instantiations.
    pub template_variables: Vec<Cursor<'u>>,
    /// Functions and function templates outside classes, by name.
    free: FxHashMap<String, Vec<Cursor<'u>>>,
    /// The instantiated methods of each class, which are none of its children.
    instantiated_methods: FxHashMap<Type<'u>, Vec<Cursor<'u>>>,
    methods: Memo<Type<'u>, Vec<Cursor<'u>>>,
    /// The instantiated constructors, the standard library's too, by the types of their parameters.
    instantiated_constructors: FxHashMap<Vec<Type<'u>>, Vec<Cursor<'u>>>,
    /// Those that have one parameter, by the type of the object that they take.
    pub conversions: FxHashMap<Type<'u>, Vec<Cursor<'u>>>,
}

impl<'u> Index<'u> {
    pub fn of(unit: &'u Unit) -> Self {
        let (mut index, mut seen) = (Index::default(), FxHashSet::default());
        let top = unit.declarations();
        for &constructor in top.iter().filter(|each| each.is_constructor()) {
            let parameters = constructor.ty().parameters();
            if let [only] = parameters[..] {
                index.conversions.entry(only.remove_cvref()).or_default().push(constructor);
            }
            index.instantiated_constructors.entry(parameters).or_default().push(constructor);
        }
        let standard_classes = Memo::default();
        for &method in top.iter().filter(|each| each.is_function() && each.template().is_some()) {
            if let Some(class) = method.class()
                && !(method.is_in_system_header() && standard_classes.get(class, || method.is_standard()))
            {
                index.instantiated_methods.entry(class.ty().remove_cvref()).or_default().push(method);
                // A library's template may derive from its argument, and override a method of that.
                let is_own =
                    !class.is_in_system_header() || method.overridden().iter().any(|it| !it.is_in_system_header());
                if is_own && seen.insert(class) {
                    index.classes.push(class);
                }
            }
        }
        let mut pending: Vec<_> =
            top.into_iter().rev().filter(|each| !each.is_in_system_header()).map(|each| (each, false)).collect();
        while let Some((cursor, mut is_instantiated)) = pending.pop() {
            if matches!(cursor.kind(), CXCursor_FunctionDecl | CXCursor_FunctionTemplate) && !is_instantiation(cursor) {
                index.free.entry(cursor.name()).or_default().push(cursor);
                index.usable_names.insert(cursor.name());
            }
            index.reference_bindings.extend(binds_reference(cursor).then_some(cursor));
            let mut children = None;
            match cursor.kind() {
                _ if is_template(cursor) => {
                    index.template_variables.extend(static_members(cursor));
                    continue;
                }
                // A variable template is of no kind that libclang names.
                CXCursor_VarDecl | CXCursor_UnexposedDecl
                    if (is_in_template(cursor) || cursor.kind() == CXCursor_UnexposedDecl)
                        && cursor.parent().is_some_and(|parent| !parent.is_function()) =>
                {
                    index.template_variables.push(cursor);
                }
                CXCursor_LambdaExpr => {
                    index.lambdas.insert(cursor.ty(), cursor);
                    let members = cursor.ty().declaration().into_iter().flat_map(Cursor::children);
                    children = Some(init_captures(cursor).filter_map(Cursor::initialiser).chain(members).collect());
                }
                CXCursor_VarDecl
                    if !is_in_template(cursor) && cursor.parent().is_none_or(|parent| !parent.is_function()) =>
                {
                    index.definitions.extend(cursor.initialiser().and(Some(cursor)));
                    let is_constant = cursor.ty().is_const() && cursor.ty().is_non_pointer_scalar();
                    index.usable_names.extend((!is_constant).then(|| cursor.name()));
                }
                _ if cursor.is_class() && cursor.is_definition() && seen.insert(cursor) => index.classes.push(cursor),
                _ if cursor.is_function() => {
                    if is_in_template(cursor) || !seen.insert(cursor) {
                        continue;
                    }
                    is_instantiated |= is_instantiation(cursor);
                    if cursor.is_definition() && !cursor.is_deleted() {
                        index.definitions.push(cursor);
                        if is_instantiated {
                            index.instantiated.insert(cursor);
                        }
                    }
                }
                _ => {}
            }
            let children = children.unwrap_or_else(|| cursor.children());
            pending.extend(children.into_iter().rev().map(|child| (child, is_instantiated)));
        }
        index
    }

    pub fn named(&self, name: &str) -> Vec<Cursor<'u>> {
        self.free.get(name).cloned().unwrap_or_default()
    }

    /// The instantiations that `constructor` may stand for, if its class inherits it. It then has the base's name.
    pub fn inherited_from(&self, constructor: Cursor<'u>) -> Vec<Cursor<'u>> {
        if !is_inherited(constructor) {
            return Vec::new();
        }
        let alike = self.instantiated_constructors.get(&constructor.ty().parameters());
        alike.into_iter().flatten().copied().filter(|other| other.name() == constructor.name()).collect()
    }

    /// The methods that a class declares. Of a template's, only those that something has made the compiler instantiate.
    pub fn methods(&self, class: Type<'u>) -> Vec<Cursor<'u>> {
        self.methods.of_object(class, |class| {
            let definition = class.declaration().and_then(Cursor::definition);
            let own = definition.into_iter().flat_map(Cursor::children).filter(|member| member.is_function());
            own.chain(self.instantiated_methods.get(&class).into_iter().flatten().copied()).collect()
        })
    }
}

fn static_members(scope: Cursor<'_>) -> Vec<Cursor<'_>> {
    let own = |member: Cursor<'_>| matches!(member.kind(), CXCursor_VarDecl | CXCursor_UnexposedDecl);
    let (mut found, others): (Vec<_>, Vec<_>) = scope.children().into_iter().partition(|&member| own(member));
    found.extend(others.into_iter().filter(|&it| it.is_class() || is_template(it)).flat_map(static_members));
    found
}

fn is_in_template(declaration: Cursor<'_>) -> bool {
    declaration.scopes().any(is_template)
}

/// An explicit specialisation has text of its own.
fn is_instantiation(function: Cursor<'_>) -> bool {
    let Some(template) = function.template() else { return false };
    let places =
        [Some(template), template.definition(), template.template(), template.template().and_then(Cursor::definition)];
    let place = function.definition().unwrap_or(function).location();
    places.into_iter().flatten().any(|declared| declared.location() == place)
}

/// Whether `cursor` declares a reference, which a loop does for its range.
fn binds_reference(cursor: Cursor<'_>) -> bool {
    match cursor.kind() {
        CXCursor_VarDecl | CXCursor_UnexposedDecl => refers(cursor.ty()),
        kind => kind == CXCursor_CXXForRangeStmt,
    }
}
