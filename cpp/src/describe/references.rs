//! Copies that could be `const&`, as far as their text goes: local variables, loop variables and parameters.

use std::collections::BTreeSet;

use clang_sys::*;
use sysm_calculus::{Edit, Span};
use sysm_facts::{Object, Op, Pointer, Reason, Site, Symbol};
use sysm_models::Kind as Model;

use super::Describer;
use super::lifetime::Living;
use crate::body::{NoReference, Reference, SiteText};
use crate::clang::{Cursor, Node, Type};
use crate::context::Context;
use crate::text::Kind;
use crate::types::{is_closure, members};

impl<'u> Describer<'_, 'u> {
    /// A variable that is the only one of its statement, and has just been initialised.
    pub(super) fn consider_local(
        &mut self,
        variable: Cursor<'u>,
        object: Object,
        initialiser: &Node<'u>,
        temporaries: &[Living<'u>],
    ) {
        let Some((_, source)) = self.last_copy.take().filter(|&(copy, _)| std::ptr::eq(copy, initialiser.unwrapped()))
        else {
            return;
        };
        let copied = initialiser.unwrapped().expressions().next().map(|copied| self.span_of(copied));
        let edits = || self.reference_edits(variable).ok_or(Reason::Declaration);
        match self.candidacy(variable).map(|candidacy| candidacy.and_then(|()| edits())) {
            Some(Ok(edits)) => {
                self.consider(
                    variable,
                    object,
                    source,
                    Reference { edits, needs_whole_program: false, source: copied },
                );
                for temporary in temporaries {
                    let ty = self.symbol(temporary.ty);
                    self.push(Op::Destroy { at: temporary.at, ty }, self.span_of(initialiser));
                }
            }
            Some(Err(reason)) => self.decline(variable, reason, copied),
            None => {}
        }
    }

    pub(super) fn consider_parameter(&mut self, parameter: Cursor<'u>, position: usize, object: Object) {
        let (function, context) = (self.subject.cursor, self.context);
        let edits = || {
            let declarations = self.own_declarations().ok_or(Reason::Signature)?;
            context.callers().allow_reference(context, function, position).then_some(()).ok_or(Reason::Signature)?;
            let edit = |declaration: Cursor<'u>| self.reference_edits(*declaration.parameters().get(position)?);
            declarations.into_iter().map(edit).collect::<Option<Vec<_>>>().ok_or(Reason::Declaration)
        };
        match self.candidacy(parameter).map(|candidacy| candidacy.and_then(|()| edits())) {
            Some(Ok(edits)) => {
                let needs_whole_program =
                    !function.has_internal_linkage() && !function.parent().is_some_and(Cursor::is_class);
                let reference = Reference { edits: edits.concat(), needs_whole_program, source: None };
                self.consider(parameter, object, self.world, reference);
            }
            Some(Err(reason)) => self.decline(parameter, reason, None),
            None => {}
        }
    }

    fn decline(&mut self, variable: Cursor<'u>, reason: Reason, source: Option<Span>) {
        if self.is_spelled_out(&variable) && !variable.name().is_empty() {
            let (name, type_name) = (self.declared_name(variable), variable.type_name());
            self.body.no_references.push(NoReference { name, type_name, reason, source });
        }
    }

    /// The variable is handed to something that would not take a const one.
    pub(super) fn note_mutable_use(&mut self, owner: Option<Object>) {
        let Some(owner) = owner.filter(|_| self.context.refs) else { return };
        for &(site, _) in self
            .subjects
            .iter()
            .filter(|&&(site, subject)| subject == owner && self.body.sites[site.index()].reference.is_some())
        {
            self.facts.site_mut(site).hold_back(Reason::Changed);
        }
    }

    /// What its type and its function have against a reference. `None` if there is no costly copy to save.
    fn candidacy(&self, variable: Cursor<'u>) -> Option<Result<(), Reason>> {
        let (ty, types) = (variable.ty(), &self.context.types);
        if !self.context.refs || !self.is_wanted || !ty.is_class() || ty.is_volatile() {
            return None;
        }
        let allocates = types.has_part(ty, Model::Text) || types.has_part(ty, Model::Container);
        if types.has_part(ty, Model::Unique) || !(allocates || types.traits(ty).shares) {
            return None;
        }
        let has_generic_code = *self
            .has_generic_code
            .get_or_init(|| self.asks_for_a_type() || self.context.index.instantiated.contains(&self.subject.cursor));
        let obstacles = [
            (types.is_polymorphic(ty), Reason::Polymorphic),
            (types.traits(ty).shares, Reason::Release),
            (types.has_mutable_field(ty), Reason::MutableField),
            (has_generic_code, Reason::GenericCode),
            (variable.has_attributes(), Reason::Declaration),
        ];
        Some(obstacles.into_iter().find_map(|(applies, reason)| applies.then_some(reason)).map_or(Ok(()), Err))
    }

    /// Whether the function names the type of an expression, other than that of a closure, which no edit changes.
    fn asks_for_a_type(&self) -> bool {
        let (words, mut closures) = (Vec::from_iter(self.text.words(self.span)), Vec::new());
        self.subject.walk(&mut |node| {
            if node.kind() == CXCursor_VarDecl {
                closures.push((node.name(), node.ty().declaration().is_some_and(is_closure)));
            }
        });
        let is_closure = |name: &str| {
            closures.iter().filter(|(own, _)| own == name).map(|&(_, is_closure)| is_closure).min() == Some(true)
        };
        let asks = |at: &usize| matches!(words[*at], "decltype" | "typeof" | "__typeof__" | "typeid");
        (0..words.len()).filter(asks).any(|at| !matches!(words[at + 1..], ["(", name, ")", ..] if is_closure(name)))
    }

    /// A structured binding goes by all its names.
    fn declared_name(&self, variable: Cursor<'u>) -> Span {
        let span = self.name_of(variable);
        let is_binding = self.text.source.slice(span) == "[";
        let names = is_binding.then(|| self.text.bracketed(self.text.from(span.start), ",")).flatten();
        names.map_or(span, |(_, close)| Span::new(span.start, close + 1))
    }

    fn consider(&mut self, variable: Cursor<'u>, object: Object, source: Pointer, reference: Reference) {
        let span = self.declared_name(variable);
        let mut site = Site::new(span, &variable.type_name());
        let is_fixed = self.text.pragmas.keeps(span.start) || self.opaque > 0;
        let reasons =
            is_fixed.then_some(Reason::Kept).into_iter().chain(self.context.types.traits(variable.ty()).obstacle);
        reasons.for_each(|reason| site.hold_back(reason));
        if self.context.types.may_point_into_itself(variable.ty()) {
            site.hold_back(Reason::SelfPointing);
        }
        self.body.sites.push(SiteText { reference: Some(reference), ..SiteText::default() });
        let site = self.facts.site(site);
        self.subjects.push((site, object));
        self.push(Op::Alias { site, variable: object, source }, span);
    }

    /// Every declaration of this function, provided that nothing but calls in this file depends on its type.
    fn own_declarations(&self) -> Option<Vec<Cursor<'u>>> {
        let (function, context) = (self.subject.cursor, self.context);
        let (name, scope) = (function.name(), function.parent()?);
        self.file.filter(|file| context.sources.contains(file))?;
        let is_here = |declaration: &Cursor<'u>| self.is_spelled_out(declaration);
        let is_private = scope.is_class() || function.has_internal_linkage() || !context.index.named("main").is_empty();
        let is_plain = matches!(function.kind(), CXCursor_FunctionDecl | CXCursor_CXXMethod)
            && !function.is_virtual()
            && !function.is_operator();
        let mut namesakes = if scope.is_class() { members(scope) } else { context.index.named(&name) };
        namesakes.retain(|other| other.name() == name);
        if !namesakes.contains(&function) {
            namesakes.push(function);
        }
        let is_alone = namesakes.iter().all(|other| other.canonical() == function.canonical() && is_here(other));
        (is_private
            && is_plain
            && is_alone
            && is_here(&function.canonical())
            && self.is_only_called(&name)
            && !self.has_rival(&name, scope))
        .then_some(namesakes)
    }

    fn is_only_called(&self, name: &str) -> bool {
        self.context.sources.iter().all(|&file| {
            let text = self.context.text(file);
            text.occurrences(name).iter().all(|&index| {
                let (token, next) = (&text.tokens[index], text.tokens.get(index + 1));
                token.kind != Kind::Directive
                    && next.is_some_and(|next| text.of(next) == "(")
                    && self.context.callers().resolved.contains(&(file, token.span.start))
            })
        })
    }

    /// With another type the function might override a base's, or lose its calls to a template of the library's.
    fn has_rival(&self, name: &str, scope: Cursor<'u>) -> bool {
        if scope.is_class() {
            self.context.types.shape(scope.ty()).bases.iter().any(|&base| self.context.declares(base, name))
        } else {
            self.context.callers().library_templates.contains(name)
        }
    }

    /// The insertions that make a declaration of the form `T name` a `const T& name`.
    fn reference_edits(&self, variable: Cursor<'u>) -> Option<Vec<Edit>> {
        let span = self.span_of(&variable);
        let name = variable.location().filter(|_| self.is_spelled_out(&variable))?.offset;
        let tokens = self.text.within(Span::new(span.start, if variable.name().is_empty() { span.end } else { name }));
        let is_simple = tokens
            .iter()
            .all(|token| token.kind != Kind::Directive && !matches!(self.text.of(token), "(" | "[" | "=" | "&" | "&&"));
        let last = tokens.last().filter(|last| is_simple && (last.kind == Kind::Word || self.text.of(last) == ">"))?;
        let constant = (!variable.ty().is_const()).then(|| Edit::new(Span::at(span.start), "const "));
        Some(constant.into_iter().chain([Edit::new(Span::at(last.span.end), "&")]).collect())
    }
}

impl<'u> Context<'u> {
    /// A number that changes if a call in `function` goes to another overload or instantiation of the program's.
    /// It doesn't if a parameter of a class becomes a `const&`, or a copy becomes a move.
    pub(crate) fn overloads(&self, function: &Node<'u>) -> Symbol {
        let mut calls = Vec::new();
        function.walk(&mut |node| {
            let callee = node.referenced().filter(|callee| node.kind() == CXCursor_CallExpr && callee.is_function());
            let Some(callee) = callee.filter(|callee| !callee.is_transfer()) else { return };
            let parameters = callee.ty().parameters();
            if !callee.is_standard() {
                return calls.push(signature(callee));
            }
            // The library may tell a pointer from one to const, and may choose among the program's overloads.
            let addresses = parameters.iter().filter(|ty| ty.referent().is_some() && ty.plain().is_data_pointer());
            calls.extend(addresses.map(|ty| Symbol::named(ty.plain().name())));
            if parameters
                .into_iter()
                .chain([node.ty()])
                .chain(callee.parent().map(Cursor::ty))
                .any(|ty| self.types.involved(ty).iter().any(|&ty| self.is_readable(ty)))
            {
                let callbacks = self.callbacks(callee);
                calls.extend(BTreeSet::from_iter(
                    callbacks.iter().filter(|callback| !callback.is_transfer()).map(|&callback| signature(callback)),
                ));
            }
        });
        Symbol::named(calls)
    }
}

fn signature(function: Cursor<'_>) -> Symbol {
    let describe = |ty: Type<'_>| {
        let is_mutable = !ty.is_rvalue_reference() && ty.referent().is_some_and(|referent| !referent.is_const());
        // A closure's name has its position, which an edit shifts.
        (is_mutable, ty.plain().name().split("(lambda").next().map(String::from))
    };
    let name = Some(function.name()).filter(|_| !function.parent().is_some_and(is_closure));
    Symbol::named((
        name,
        function.is_const_method(),
        Vec::from_iter(function.ty().parameters().into_iter().map(describe)),
    ))
}
