//! The declarations of a unit's functions, with the parameters and results that might be passed another way.

use clang_sys::*;
use rustc_hash::{FxHashMap, FxHashSet};
use sysm_base::Span;
use sysm_facts::Symbol;

use crate::body::FIRST_PARAMETER;
use crate::eligible::Eligibility;
use crate::eligible::eligibility::Holder;
use crate::notes::{Declaration, Part};
use crate::spell;
use crate::tree::{
    CallForm, Cursor, File, Node, Text, Token, Type, is_closure, is_template, nameless_calls, new_object,
    overriders_of, primary, symbol_of, usual_name, with_overridden,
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
                let is_function = node.is_function() || node.kind() == CXCursor_FunctionTemplate;
                if node.kind() == CXCursor_ParmDecl {
                    self.note_unchecked_calls(node);
                } else if node.kind() == CXCursor_ConditionalOperator {
                    self.pin_arms(node);
                } else if is_function {
                    functions_by_name.entry(node.name()).or_default().insert(node.canonical());
                }
                called.extend(self.tree.called_names(node).into_iter().map(std::ptr::from_ref));
                if matches!(node.kind(), CXCursor_DeclRefExpr | CXCursor_MemberRefExpr)
                    && !called.contains(&std::ptr::from_ref(node))
                    && let Some(named) = node.referenced().filter(|named| named.is_function() && !named.is_standard())
                {
                    self.pin(named, None, "its address is taken", Some(at));
                }
                if node.kind() == CXCursor_LambdaExpr {
                    let holders = self.tree.call_operators(node.ty()).into_iter().filter_map(|it| self.holder_of(it));
                    let declarations = Vec::from_iter(holders.filter_map(|it| self.held_declaration(at.file, it)));
                    self.notes.borrow_mut().entry(at.file).or_default().declarations.extend(declarations);
                }
                if is_function && !node.parent().is_some_and(is_closure) && seen.insert(node.cursor) {
                    if !is_pattern(node.cursor) && node.template().is_some() && self.pattern_of(node.cursor).is_none() {
                        self.pin(node.cursor, None, "it has an explicit specialisation", Some(at));
                    }
                    self.pin_by_declaration(node.cursor);
                    let declaration = self.declaration(node.cursor);
                    self.notes.borrow_mut().entry(at.file).or_default().declarations.extend(declaration);
                }
            });
        }
        self.pin_by_name(functions_by_name);
    }

    /// The template that `function` is an instantiation of.
    fn pattern_of(&self, function: Cursor<'u>) -> Option<Cursor<'u>> {
        let is_instantiated = self.tree.index.instantiated.contains(&function.definition().unwrap_or(function));
        (is_instantiated && function.template().is_some()).then(|| primary(function))
    }

    fn declaration(&self, function: Cursor<'u>) -> Option<Declaration> {
        let (at, pattern, is_pattern) = (function.location()?, self.pattern_of(function), is_pattern(function));
        let parts = if pattern.is_none() { self.parts(at.file, function) } else { Vec::new() };
        let overridden = with_overridden(function).into_iter().filter(|method| method.is_virtual());
        let relatives = overridden.flat_map(|it| [symbol_of(it), overriders_of(it), symbol_of(primary(it))]);
        let family = Vec::from_iter(relatives.chain(pattern.map(symbol_of)));
        let types = function.ty().parameters();
        let is_shared =
            !is_pattern && !function.has_internal_linkage() && types.iter().any(|&ty| self.types.is_costly(ty));
        let bare = || Vec::from_iter(types.iter().map(|&ty| self.types.symbol(ty)));
        (is_shared || !parts.is_empty() || !family.is_empty()).then(|| Declaration {
            function: symbol_of(function),
            pattern: pattern.map(symbol_of),
            family,
            overload: is_shared
                .then(|| Symbol::named((self.tree.qualified_name(function), bare(), function.is_const_method()))),
            // The sites of an instantiation have that doubt themselves.
            unread_mentions: if is_pattern || pattern.is_some() {
                Vec::new()
            } else {
                self.tree.unread_mentions(function)
            },
            unread_pins: self.tree.unread_pins(function).filter(|_| self.has_own_name(function)),
            nameless_calls: nameless_calls(function).map(|it| it.symbol()),
            needs_no_body: is_pattern || function.is_pure_virtual(),
            parts,
        })
    }

    /// That of a lambda, together with the type of the variable that holds it.
    fn held_declaration(&self, file: File, Holder { variable, signature, target }: Holder<'u>) -> Option<Declaration> {
        let written = Vec::from_iter(variable.children().into_iter().filter(|it| it.kind() == CXCursor_ParmDecl));
        if written.len() != signature.parameters().len() {
            return None;
        }
        self.pin_by_declaration(target);
        let (text, slots) = (
            self.tree.text(file),
            (FIRST_PARAMETER..).zip(written).chain((FIRST_PARAMETER..).zip(target.parameters())),
        );
        let values = slots.filter(|(_, it)| it.ty().is_class() && self.types.is_costly(it.ty()));
        let parts = values.filter_map(|(slot, it)| self.parameter(&text, file, slot, it)).collect();
        Some(Declaration::of_lambda(symbol_of(target), parts))
    }

    fn parts(&self, file: File, function: Cursor<'u>) -> Vec<Part> {
        let (text, is_pattern) = (self.tree.text(file), is_pattern(function));
        let mut parameters = function.parameters();
        if function.kind() == CXCursor_FunctionTemplate {
            parameters.extend(function.children().into_iter().filter(|child| child.kind() == CXCursor_ParmDecl));
        }
        // A function type in the result has parameters too, and a pack shifts the slots after it.
        if parameters.len() != function.ty().parameters().len()
            || parameters.iter().rev().skip(1).any(|it| is_pack(it.ty()))
        {
            parameters.clear();
        }
        // In a template, each instantiation has to show that the type is one that matters.
        let matters = |ty: Type<'u>| match is_pattern {
            true => matches!(ty.remove_cvref().kind(), CXType_Record | CXType_Unexposed | CXType_Auto),
            false => self.types.is_costly(ty),
        };
        let own = (FIRST_PARAMETER..).zip(parameters).filter(|(_, it)| matters(it.ty()));
        let mut parts = Vec::from_iter(own.filter_map(|(slot, it)| self.parameter(&text, file, slot, it)));
        let result = function.ty().result();
        if if is_pattern { matters(result) && !result.is_reference() } else { self.may_be_getter(function) } {
            parts.extend(self.result(&text, file, function));
        }
        parts
    }

    /// Whether a call by its name can't go to another overload once it takes a `const&`.
    fn has_own_name(&self, function: Cursor<'u>) -> bool {
        let (name, file) = (function.name(), self.tree.main_file);
        let namesakes = match function.class() {
            Some(class) => self.tree.members_named(class, |own| own == name),
            None => self.tree.index.named(&name),
        };
        // Only a reference that isn't const, as a template may have, is a better match than a `const&`.
        let competes = |other: &Cursor<'u>| {
            let is_mutable = |(own, its): (Type<'u>, Type<'u>)| own.is_class() && its.is_mutable_reference();
            !other.is_function() || function.ty().parameters().into_iter().zip(other.ty().parameters()).any(is_mutable)
        };
        !namesakes.iter().any(competes)
            && (function.class().is_some() || !self.callers(file).library_templates.contains(&name))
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
        let (is_value, is_pack) = (!ty.is_reference(), is_pack(ty));
        if !is_value && !ty.is_const_reference() {
            return None;
        }
        let head = if parameter.has_attributes() { None } else { self.head(text, file, parameter) };
        let edits = head.and_then(|head| match head {
            [ty @ .., dots] if is_pack && text.of(dots) == "..." => {
                spell::reference_edits(text, ty, parameter.ty().name().starts_with("const "))
            }
            _ if is_value => spell::reference_edits(text, head, ty.is_const()),
            _ => spell::value_edits(text, head),
        });
        let is_plain = is_value && !is_pack && !ty.is_const();
        let mutable_edits = head.filter(|_| is_plain).and_then(|head| spell::reference_edits(text, head, true));
        let iterators = || spell::iterator_edits(text, &self.iterators_into(parameter));
        let edits = edits.map(|edits| if is_plain { [edits, iterators()].concat() } else { edits });
        let (at, tokens) = (parameter.location()?.offset, head.unwrap_or_default());
        let name = if parameter.name().is_empty() { None } else { text.from(at).first().map(|token| token.span) };
        let span = name.or(tokens.last().map(|last| last.span)).unwrap_or(Span::at(at));
        Some(Part { slot, span, type_name: parameter.type_name(), is_value, is_pack, edits, mutable_edits })
    }

    /// The local variables that are given an iterator into `parameter`, if its function's body is here.
    fn iterators_into(&self, parameter: Cursor<'u>) -> Vec<Cursor<'u>> {
        let has_iterators =
            |it: &Cursor<'u>| it.bytes().is_some_and(|text| memchr::memmem::find(text, b"iterator").is_some());
        let Some(function) = parameter.parent().filter(|it| it.is_definition()).filter(has_iterators) else {
            return Vec::new();
        };
        let is_position = |value: &Node<'u>| {
            let made = new_object(value.unwrapped()).and_then(CallForm::of_direct_call);
            made.is_some_and(|(callee, form)| {
                callee.is_standard() && form.object_node().is_some_and(|it| it.unwrapped().named() == Some(parameter))
            })
        };
        let (body, mut variables) = (Node::new(function), Vec::new());
        body.walk(&mut |node| {
            let variable = match CallForm::of_direct_call(node) {
                Some((callee, form)) if callee.is_copy_or_move() && form.arguments.iter().all(|it| is_position(it)) => {
                    form.object_node().and_then(|target| target.unwrapped().named())
                }
                _ => node
                    .expressions()
                    .next_back()
                    .filter(|_| node.kind() == CXCursor_VarDecl)
                    .filter(|it| is_position(it))
                    .map(|_| node.cursor),
            };
            let is_own = |it: &Cursor<'u>| it.kind() == CXCursor_VarDecl && it.parent() == Some(function);
            variables.extend(variable.filter(|it| is_own(it) && !variables.contains(it)));
        });
        // The variables of one statement share their type.
        body.walk(&mut |node| {
            if node.kind() == CXCursor_DeclStmt && node.children.iter().any(|it| !variables.contains(&it.cursor)) {
                variables.retain(|&own| node.children.iter().all(|it| it.cursor != own));
            }
        });
        variables
    }

    fn result(&self, text: &Text, file: File, function: Cursor<'u>) -> Option<Part> {
        let ty = function.ty().result();

        let span = text.from(function.location()?.offset).first()?.span;
        let head = self.head(text, file, function);
        let edits = head.and_then(|head| spell::result_edits(text, head, span.start, ty.is_const()));
        let type_name = usual_name(ty.remove_cvref().name());
        Some(Part { slot: 0, span, type_name, is_value: true, is_pack: false, edits, mutable_edits: None })
    }

    /// Whether the parameter of `callee` at `position`, which has the type `ty`, might be passed another way.
    pub fn may_pass_otherwise(&self, callee: Cursor<'u>, position: usize, ty: Type<'u>) -> bool {
        self.options.signatures
            && !callee.is_in_system_header()
            && position < callee.argument_count()
            && (ty.is_class() || ty.is_const_reference())
            && self.types.is_costly(ty)
    }
}

/// Whether `function` is a template as it is written, or lies in one.
fn is_pattern(function: Cursor<'_>) -> bool {
    [function].into_iter().chain(function.lexical_parent()).chain(function.scopes()).any(is_template)
}

fn is_pack(ty: Type<'_>) -> bool {
    ty.kind() == CXType_Unexposed && ty.name().ends_with("...")
}
