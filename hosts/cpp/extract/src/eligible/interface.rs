//! The declarations of a unit's functions, and whatever depends on their exact types.

use clang_sys::*;
use rustc_hash::{FxHashMap, FxHashSet};
use sysm_base::Span;
use sysm_facts::Symbol;

use crate::body::FIRST_PARAMETER;
use crate::eligible::Eligibility;
use crate::notes::{Declaration, Part};
use crate::spell;
use crate::tree::{
    Cursor, File, Node, Text, Token, Type, is_closure, is_template, members, nameless_calls, overriders_of, symbol_of,
    usual_name, with_overridden,
};

/// The trait of a unit that derives a class from `class`, or from a template's parameter.
pub(crate) fn is_base(class: Option<Cursor<'_>>) -> Symbol {
    let is_named = |class: &Cursor<'_>| class.is_class() || is_template(*class);
    Symbol::named(("is a base", class.filter(is_named).map(Cursor::qualified_name)))
}

impl<'u> Eligibility<'u> {
    pub fn note_interface(&self) {
        let mut seen = FxHashSet::default();
        let mut functions_by_name = FxHashMap::<String, FxHashSet<Cursor<'u>>>::default();
        for top in self.tree.unit.declarations().into_iter().filter(|top| !top.is_in_system_header()) {
            let (top, mut called) = (Node::new(top), FxHashSet::default());
            top.walk(&mut |node| {
                let Some(at) = node.location() else { return };
                if node.kind() == CXCursor_CXXBaseSpecifier {
                    self.traits.borrow_mut().insert(is_base(node.ty().declaration()));
                }
                if node.kind() == CXCursor_ParmDecl {
                    self.note_unchecked_calls(node);
                } else if node.is_function() || node.kind() == CXCursor_FunctionTemplate {
                    functions_by_name.entry(node.name()).or_default().insert(node.canonical());
                }

                called.extend(self.tree.called_names(node).into_iter().map(std::ptr::from_ref));
                let is_name = matches!(node.kind(), CXCursor_DeclRefExpr | CXCursor_MemberRefExpr);
                let mut fixed = Vec::new();
                if is_name && !called.contains(&std::ptr::from_ref(node)) {
                    fixed.extend(node.referenced().filter(|named| named.is_function()));
                }
                if node.is_function() && self.is_plain_function(node.cursor) && seen.insert(node.cursor) {
                    fixed.extend(self.fixed_by(node.cursor));
                    let declaration = self.declaration(node.cursor);
                    self.notes.borrow_mut().entry(at.file).or_default().declarations.extend(declaration);
                }
                fixed.retain(|function| !function.is_standard());
                self.keep_signatures(fixed);
            });
        }
        self.keep_signatures_by_name(functions_by_name);
    }

    /// Overload resolution in `code` isn't checked again after the edits, so this records the names that it calls.
    pub fn note_unchecked_calls(&self, code: &Node<'u>) {
        code.walk(&mut |node| {
            if let Some(callee) = node.callee()
                && !callee.is_copy_or_move()
                && !callee.is_standard()
            {
                self.unchecked.borrow_mut().insert(callee.name());
            }
        });
    }

    /// Keeps the signatures of the functions whose types some code inspects, and of the overloads that an unchecked
    /// call chooses among.
    fn keep_signatures_by_name(&self, functions_by_name: FxHashMap<String, FxHashSet<Cursor<'u>>>) {
        let inspected =
            FxHashSet::from_iter(self.tree.own_files.iter().flat_map(|&file| self.tree.text(file).inspected_names()));
        // Only such an overload can be the better match for an rvalue and the worse one for a const lvalue.
        let depends_on_value_category = |function: &Cursor<'u>| {
            let takes_reference = |ty: Type<'u>| ty.is_reference() && self.types.is_costly(ty);
            function.kind() == CXCursor_FunctionTemplate
                || (!function.is_copy_or_move() && function.ty().parameters().into_iter().any(takes_reference))
        };
        for (name, functions) in functions_by_name {
            let is_unchecked = self.unchecked.borrow().contains(&name);
            let has_competing_overload =
                |own: &Cursor<'u>| functions.iter().any(|other| other != own && depends_on_value_category(other));
            let is_fixed =
                |own: &&Cursor<'u>| inspected.contains(&name) || (is_unchecked && has_competing_overload(own));
            self.keep_signatures(functions.iter().filter(is_fixed).copied());
        }
    }

    /// Whether `function` is no template, lies in none, and is no lambda.
    pub fn is_plain_function(&self, function: Cursor<'u>) -> bool {
        let mut scopes = std::iter::once(function).chain(function.scopes());
        !function.parent().is_some_and(is_closure)
            && scopes.all(|scope| scope.template().is_none() && !is_template(scope))
    }

    /// An overrider of a library's method can't change, and a method that hides a virtual one might come to override it.
    fn fixed_by(&self, function: Cursor<'u>) -> Vec<Cursor<'u>> {
        let family = with_overridden(function);
        let is_foreign =
            |other: &Cursor<'u>| other.canonical().is_in_system_header() || !self.is_plain_function(*other);
        let bases = function.class().map(|class| self.types.class_and_bases(class.ty()));
        let inherited = bases.into_iter().flatten().skip(1).filter_map(|base| base.declaration()).flat_map(members);
        let is_hidden_virtual = |other: &Cursor<'u>| {
            let [own, others] = [function, *other].map(|each| each.ty().parameters());
            other.is_virtual()
                && other.name() == function.name()
                && own != others
                && own.into_iter().map(|ty| ty.remove_cvref()).eq(others.into_iter().map(|ty| ty.remove_cvref()))
        };
        let mut fixed = Vec::from_iter(inherited.filter(is_hidden_virtual));
        let is_special = function.is_copy_or_move() || function.is_copy_assignment() || function.is_defaulted();

        if !fixed.is_empty()
            || is_special
            || function.canonical().is_in_linkage_block()
            || self.tree.has_explicit_object(function)
            || function.is_deleted()
            || self.tree.has_other_kind(function)
            || self.shows_signature(function)
            || family.iter().any(is_foreign)
        {
            fixed.push(function);
        }
        fixed
    }

    /// Whether the body of `function` has its signature as text.
    pub fn shows_signature(&self, function: Cursor<'u>) -> bool {
        let Some((file, span)) = function.extent() else { return false };
        let (text, names) = (self.tree.text(file), ["__PRETTY_FUNCTION__", "__FUNCSIG__"]);

        let is_location = |node: &Node<'u>| {
            node.ty().declaration().is_some_and(|it| it.is_standard() && it.name() == "source_location")
        };
        text.words(span).any(|word| names.contains(&word) || self.tree.macros().brings(word, &names))
            || (self.tree.standard >= 20 && Node::new(function).any(&is_location))
    }

    fn declaration(&self, function: Cursor<'u>) -> Option<Declaration> {
        let at = function.location()?;
        let text = self.tree.text(at.file);
        let parameters = (FIRST_PARAMETER..).zip(function.parameters());
        let mut parts = Vec::from_iter(parameters.filter_map(|(slot, it)| self.parameter(&text, at.file, slot, it)));
        parts.extend(self.result(&text, at.file, function));
        let overridden = with_overridden(function).into_iter().filter(|method| method.is_virtual());
        let types = function.ty().parameters();
        let bare = Vec::from_iter(types.iter().map(|&ty| self.types.symbol(ty)));
        let is_shared = !function.has_internal_linkage() && types.iter().any(|&ty| self.types.is_costly(ty));
        (is_shared || !parts.is_empty()).then(|| Declaration {
            function: symbol_of(function),
            family: overridden.flat_map(|method| [symbol_of(method), overriders_of(method)]).collect(),
            overload: is_shared
                .then(|| Symbol::named((self.tree.qualified_name(function), bare, function.is_const_method()))),
            unread_mentions: self.tree.unread_mentions(function),
            nameless_calls: nameless_calls(function).map(|it| it.symbol()),
            is_pure: function.is_pure_virtual(),
            parts,
        })
    }

    /// The tokens of a declaration before its name, if they are its own.
    fn head<'t>(&self, text: &'t Text, file: File, declaration: Cursor<'u>) -> Option<&'t [Token]> {
        let (start, name) = (declaration.start()?, declaration.location()?);
        let is_own = [start, name].iter().all(|at| at.file == file && !at.is_in_macro);
        let end = name.offset.max(start.offset);
        (is_own && !text.pragmas.keeps(end)).then(|| text.within(Span::new(start.offset, end)))
    }

    fn parameter(&self, text: &Text, file: File, slot: usize, parameter: Cursor<'u>) -> Option<Part> {
        let ty = parameter.ty();
        let is_value = ty.is_class();
        if !self.types.is_costly(ty) || !(is_value || ty.is_const_reference()) {
            return None;
        }
        let head = if parameter.has_attributes() { None } else { self.head(text, file, parameter) };
        let edits = head.and_then(|head| {
            if is_value { spell::reference_edits(text, head, ty.is_const()) } else { spell::value_edits(text, head) }
        });
        let (at, tokens) = (parameter.location()?.offset, head.unwrap_or_default());
        let name = if parameter.name().is_empty() { None } else { text.from(at).first().map(|token| token.span) };
        let span = name.or(tokens.last().map(|last| last.span)).unwrap_or(Span::at(at));
        Some(Part { slot, span, type_name: parameter.type_name(), is_value, edits })
    }

    fn result(&self, text: &Text, file: File, function: Cursor<'u>) -> Option<Part> {
        let ty = function.ty().result();
        if !self.may_be_getter(function) {
            return None;
        }
        let span = text.from(function.location()?.offset).first()?.span;
        let edits = self.head(text, file, function).and_then(|head| spell::result_edits(text, head, ty.is_const()));
        let type_name = usual_name(ty.remove_cvref().name());
        Some(Part { slot: 0, span, type_name, is_value: true, edits })
    }

    /// Whether the parameter of `callee` at `position`, which has the type `ty`, might be passed another way.
    pub fn may_pass_otherwise(&self, callee: Cursor<'u>, position: usize, ty: Type<'u>) -> bool {
        self.options.signatures
            && !callee.is_in_system_header()
            && position < callee.argument_count()
            && (ty.is_class() || ty.is_const_reference())
            && self.types.is_costly(ty)
    }

    /// Whether `function` is a method that takes nothing and returns a value that costs something to copy.
    pub fn may_be_getter(&self, function: Cursor<'u>) -> bool {
        let result = function.ty().result();
        self.options.signatures
            && function.kind() == CXCursor_CXXMethod
            && !function.is_static_method()
            && !function.is_operator()
            && !function.is_in_system_header()
            && function.argument_count() == 0
            && result.is_class()
            && self.types.is_costly(result)
    }
}
