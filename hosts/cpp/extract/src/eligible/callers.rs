//! The calls that a change to a parameter's type would reach.

use clang_sys::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::tree::{CallForm, Cursor, File, Node, Tree, Type, names_call_operator};

#[derive(Default)]
pub(crate) struct Callers<'u> {
    /// The files that were searched.
    pub files: Vec<File>,
    calls: FxHashMap<Cursor<'u>, Vec<Cursor<'u>>>,
    /// The locations of the names that clang has resolved, and that take no function's address. Names in a template or
    /// under an `#if` may be unresolved.
    pub resolved: FxHashSet<(File, u32)>,
    /// The function templates of system headers, which argument-dependent lookup may find.
    pub library_templates: FxHashSet<String>,
    /// Some code outside the standard library names an `operator()`, for its type or to overload it.
    names_call_operator: bool,
}

impl<'u> Callers<'u> {
    pub fn of(tree: &Tree<'u>, files: &[File]) -> Self {
        let mut callers = Callers { files: files.into(), ..Callers::default() };
        let in_source = |cursor: Cursor<'u>| cursor.location().filter(|at| files.contains(&at.file));
        let library = tree.unit.library_names();
        let mut own = tree.unit.declarations();
        own.retain(|child| !child.is_in_system_header());
        let own_files = FxHashSet::from_iter(own.iter().filter_map(|cursor| Some(cursor.location()?.file)));
        callers.names_call_operator = library.names_call_operator
            || own_files.into_iter().any(|file| names_call_operator(tree.unit.contents(file)));
        callers.library_templates = library.templates;
        own.retain(|&cursor| in_source(cursor).is_some() || tree.index.instantiated.contains(&cursor));
        for top in own.into_iter().map(Node::new) {
            let mut called = FxHashSet::default();
            top.walk(&mut |node| {
                called.extend(tree.called_names(node).into_iter().map(std::ptr::from_ref));
                match node.referenced().filter(|named| named.kind() != CXCursor_OverloadedDeclRef) {
                    Some(callee) if node.kind() == CXCursor_CallExpr => {
                        callers.calls.entry(callee.canonical()).or_default().push(node.cursor)
                    }
                    Some(named)
                        if named.is_function()
                            && node.is_expression()
                            && !called.contains(&std::ptr::from_ref(node)) => {}
                    Some(_) => callers.resolved.extend(in_source(node.cursor).map(|at| (at.file, at.offset))),
                    None => {}
                }
            });
        }
        callers
    }

    /// Whether other code may depend on the parameter types of `lambda`: it may be called with the elements of a move
    /// iterator, or be passed to a template that inspects its `operator()`.
    pub fn may_depend_on(&self, tree: &Tree<'u>, lambda: Cursor<'u>) -> bool {
        let scopes = lambda.scopes();
        let Some((closure, function)) = lambda.parent().zip(scopes.filter(|scope| scope.is_function()).last()) else {
            return true;
        };
        // A canonical type's spelling has those of all its template arguments, whatever the template does with them.
        let (own, spelling) = (closure.ty().remove_cvref(), closure.ty().remove_cvref().name());
        let has_it =
            |ty: Type<'u>| memchr::memmem::find(ty.remove_cvref().name().as_bytes(), spelling.as_bytes()).is_some();
        let may_be_called = |ty: Type<'u>| {
            let is_callable = |&part: &Type<'u>| !tree.is_described(part) || tree.declares(part, "operator()");
            let reachable = tree.types.reachable(ty);
            reachable.iter().filter(|part| part.declaration().is_some_and(|it| !it.is_standard())).any(is_callable)
        };
        let passes_it_on = |callee: Cursor<'u>| {
            let (given, others): (Vec<_>, Vec<_>) = callee.ty().parameters().into_iter().partition(|&ty| has_it(ty));
            !given.is_empty() && (!callee.is_standard() || others.into_iter().any(may_be_called))
        };
        let gives_it_away = |node: &Node<'u>| match node.referenced().filter(|named| named.is_function()) {
            Some(callee) if callee.parent() == Some(closure) => false,
            Some(callee) if node.kind() != CXCursor_CallExpr => passes_it_on(callee),
            callee => callee.is_some_and(passes_it_on) || (node.ty().remove_cvref() != own && has_it(node.ty())),
        };
        let asks_for_types = || function.bytes().is_none_or(|text| memchr::memmem::find(text, b"decltype").is_some());
        let body = Node::new(function.definition().unwrap_or(function));
        body.any(&|node| {
            node.kind() == CXCursor_CallExpr && (node.ty().is_class() && tree.types.shape(node.ty()).moves_elements())
        }) || (self.names_call_operator
            && (has_it(function.ty().result()) || asks_for_types() || body.any(&gives_it_away)))
    }

    /// Whether no call relies on the argument at `position` being moved from, or copied before another operand changes
    /// it.
    pub fn allow_reference(&self, tree: &Tree<'u>, function: Cursor<'u>, position: usize) -> bool {
        self.calls.get(&function.canonical()).into_iter().flatten().all(|&call| {
            let call = Node::new(call);
            let Some(&argument) = CallForm::of(&call).arguments.get(position) else { return false };
            let maker = argument.unwrapped().referenced();
            let takes = maker.is_some_and(Cursor::is_move_constructor);
            let is_temporary = !takes
                && !argument.is_default_argument()
                && maker.is_some_and(|maker| maker.is_function() && !maker.is_copy_constructor());
            let mut others = call.children.iter().filter(|&other| !std::ptr::eq(other, argument));
            !takes
                && !argument.any(&|part| tree.may_wrap_in_list(part))
                && (is_temporary || others.all(|other| tree.only_reads(other, false)))
        })
    }
}
