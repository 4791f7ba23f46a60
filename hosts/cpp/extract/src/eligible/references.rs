//! Copies that could be `const&`: local variables, loop variables and captures.

use clang_sys::*;
use sysm_base::{Edit, Reason, Span};
use sysm_facts::{Builder, Object, Site, SiteId, Storage};
use sysm_models::Kind;

use crate::body::{MoveForm, NoReference, Reference, Rewrite, SiteText};
use crate::eligible::{Sites, erases_state, hold_back, is_base, moves_from_const};
use crate::spell;
use crate::tree::{
    CallForm, Constructors, Cursor, Node, Type, Unread, overriders_of, symbol_of, usual_name, with_overridden,
};

/// A copy that C++ lets be a reference, if nothing changes or ends its source.
pub(crate) struct Candidate<'u> {
    pub site: Site,
    pub ty: Type<'u>,
    pub(super) text: SiteText,
}

impl<'u> Sites<'_, 'u> {
    /// `variable` is a copy of `source`, which `is_whole` if it is known to be of exactly that type. Its initialiser needs
    /// the edits `more`.
    pub fn local_as_reference(
        &mut self,
        variable: Cursor<'u>,
        source: &Node<'u>,
        is_whole: bool,
        more: Vec<Edit>,
    ) -> Option<Candidate<'u>> {
        let (copied, is_whole) = (Some(self.span_of(source)), is_whole || self.is_complete_object(source.unwrapped()));
        let verdict = self.check_reference(variable, variable.ty(), is_whole)?;
        let edits = verdict.and_then(|()| spell::declarator_edits(self, variable).ok_or(Reason::Declaration));
        let reference = edits.map(|edits| Reference { edits: [more, edits].concat(), ..Reference::default() });
        self.candidate(variable, is_whole, copied, reference)
    }

    /// Whether `variable` is that of a loop in a template, where another instantiation may copy more than this one.
    pub fn is_generic_loop_variable(&self, variable: Cursor<'u>) -> bool {
        self.are_wanted && self.eligibility.options.refs && self.is_instantiated() && self.is_loop_variable(variable)
    }

    fn is_loop_variable(&self, variable: Cursor<'u>) -> bool {
        self.text.from(self.declared_name(variable).end).first().is_some_and(|next| self.text.of(next) == ":")
    }

    /// Such a variable, whose reference saves nothing here. It shows that the edit would suit this instantiation too.
    pub fn bystander_as_reference(&self, variable: Cursor<'u>) -> Option<Candidate<'u>> {
        let ty = variable.ty();
        if ty.is_volatile() || self.may_be_sliced(ty) || self.obstacle_to_reference(variable, ty, true).is_some() {
            return None;
        }
        let reference = Reference { edits: spell::variable_edits(self, variable)?, ..Reference::default() };
        let mut candidate = self.named_candidate(variable, self.declared_name(variable), true, reference);
        candidate.text.is_cheap = true;
        Some(candidate)
    }

    /// An edit at `span` that saves a copy of the variable or the expression `copied`.
    pub(super) fn rewrite(&self, kind: Rewrite, copied: Cursor<'u>, span: Span, edits: Vec<Edit>) -> Candidate<'u> {
        self.named_candidate(copied, span, true, Reference { edits, rewrite: Some(kind), ..Reference::default() })
    }

    /// The `initialiser` of a loop's `variable` converts a pair of type `from` to one that differs in `const` alone.
    pub fn conversion_as_reference(
        &mut self,
        variable: Cursor<'u>,
        from: Type<'u>,
        initialiser: &Node<'u>,
    ) -> Option<Candidate<'u>> {
        let (ty, name) = (variable.ty().remove_cvref(), self.name_of(variable));
        let parts = |ty: Type<'u>| ty.template_arguments().into_iter().map(|it| (it.remove_cvref(), it.is_reference()));
        let are_alike = [ty, from].iter().all(|&it| self.tree.is_named(it, "std::pair")) && parts(ty).eq(parts(from));
        let is_lvalue =
            CallForm::of(initialiser.unwrapped()).parameters().iter().all(|ty| ty.kind() == CXType_LValueReference);
        if variable.kind() != CXCursor_VarDecl || !are_alike || !is_lvalue || !self.is_loop_variable(variable) {
            return None;
        }
        // Only its fields may be used. The whole pair would have another type, which a call might convert back.
        let rest = Vec::from_iter(self.text.words(self.after(variable)));
        let is_field = |at: usize| matches!(rest[at + 1..], [".", "first" | "second", ..]);
        let uses = self.text.within(Span::new(name.end, self.scope_end(name))).len();
        let is_plain =
            (0..uses).all(|at| rest[at] != variable.name() || is_field(at)) && self.is_spelled_out(&variable);
        let edits = || spell::deduced_edits(self, variable).filter(|_| is_plain).ok_or(Reason::Declaration);
        let edits = self.check_reference(variable, ty, true)?.and_then(|()| edits());
        self.candidate(variable, true, None, edits.map(|edits| Reference { edits, ..Reference::default() }))
    }

    /// `lambda` captures `variable` by copy at `span`, and can't change it.
    pub fn capture_as_reference(&self, variable: Cursor<'u>, span: Span, lambda: &Node<'u>) -> Option<Candidate<'u>> {
        let (ty, is_whole) = (variable.ty().remove_cvref(), variable.ty().is_class());
        self.check_reference(variable, ty, is_whole)?.ok()?;
        let edits = spell::capture_edits(&self.text, self.span_of(lambda), span)?;
        let reference = Reference { edits, is_capture: true, source: Some(span), ..Reference::default() };
        (!self.types.traits(ty).shares && !moves_from_const(self.tree, lambda))
            .then(|| self.named_candidate(variable, span, is_whole, reference))
    }

    /// A reference that isn't reported, and only asks whether an object of type `ty` stays as it is.
    pub fn hidden_reference(&self, ty: Type<'u>, span: Span) -> Candidate<'u> {
        let mut site = self.typed_site(span, ty, &usual_name(ty.remove_cvref().name()));
        hold_back(&mut site, [(self.types.has_mutable_field(ty), Reason::MutableField)]);
        Candidate {
            site,
            ty,
            text: SiteText { reference: Some(Reference::default()), is_hidden: true, ..SiteText::default() },
        }
    }

    /// Whether its type and its function allow a reference. `None` if there is no costly copy to save. `is_whole` says
    /// that the source is known to be of exactly this type.
    pub(super) fn check_reference(
        &self,
        variable: Cursor<'u>,
        ty: Type<'u>,
        is_whole: bool,
    ) -> Option<Result<(), Reason>> {
        if !self.eligibility.options.refs
            || !self.are_wanted
            || !ty.is_class()
            || ty.is_volatile()
            || !self.types.is_costly(ty)
        {
            return None;
        }
        Some(self.obstacle_to_reference(variable, ty, is_whole).map_or(Ok(()), Err))
    }

    fn obstacle_to_reference(&self, variable: Cursor<'u>, ty: Type<'u>, is_whole: bool) -> Option<Reason> {
        let name = self.name_of(variable);
        let is_local = variable.is_declaration() && variable.kind() != CXCursor_ParmDecl;
        let shows_type = self.has_generic_code()
            && (!is_local || self.has_generic_code_in(Span::new(name.start, self.scope_end(name))));
        let obstacles = [
            (!is_whole && self.may_be_sliced(ty) && !self.knows_all_derived(ty), Reason::Polymorphic),
            (self.types.has_mutable_field(ty), Reason::MutableField),
            (shows_type, Reason::GenericCode),
            (variable.has_attributes(), Reason::Declaration),
        ];
        obstacles.into_iter().find(|&(applies, _)| applies).map(|(_, reason)| reason)
    }

    /// The candidate for a `variable` that is a copy of `source`. If it can't be a reference, this reports why.
    pub(super) fn candidate(
        &mut self,
        variable: Cursor<'u>,
        is_whole: bool,
        source: Option<Span>,
        reference: Result<Reference, Reason>,
    ) -> Option<Candidate<'u>> {
        let name = self.declared_name(variable);
        if let Err(reason) = reference
            && self.is_spelled_out(&variable)
            && !variable.name().is_empty()
        {
            self.report.no_references.push(NoReference {
                name,
                type_name: variable.type_name(),
                reason,
                cause: None,
                source,
            });
        }
        let mut candidate = self.named_candidate(variable, name, is_whole, Reference { source, ..reference.ok()? });
        if variable.kind() == CXCursor_ParmDecl {
            // A reference would leave the caller's object as it was.
            let family = with_overridden(self.subject.cursor).into_iter();
            for symbol in family.flat_map(|it| [symbol_of(it), overriders_of(it)]) {
                candidate.site.hold_back_if([Unread::MovesInto(symbol).symbol()], Reason::Signature);
            }
        } else if self.is_only_asserted(variable) {
            candidate.site.hold_back(Reason::AddsWarning);
        }
        Some(candidate)
    }

    fn named_candidate(&self, variable: Cursor<'u>, span: Span, is_whole: bool, reference: Reference) -> Candidate<'u> {
        let ty = variable.ty();
        let mut site = self.typed_site(span, ty, &variable.type_name());
        // An argument, a closure or a result may be moved.
        let is_local =
            variable.kind() != CXCursor_ParmDecl && !reference.is_capture && reference.rewrite != Some(Rewrite::Result);
        if reference.rewrite != Some(Rewrite::WriteBack) {
            self.note_only_constructs(
                &mut site,
                ty,
                if is_local { Constructors::Copy } else { Constructors::CopyAndMove },
            );
        }
        let text = SiteText { reference: Some(reference), ..SiteText::default() };
        let mut candidate = Candidate { site, ty, text };
        self.doubt_slicing(&mut candidate, is_whole);
        candidate
    }

    pub(super) fn doubt_slicing(&self, Candidate { site, ty, .. }: &mut Candidate<'u>, is_whole: bool) {
        if !is_whole && self.may_be_sliced(*ty) {
            let class = ty.remove_cvref().declaration();
            let unread = class.map(|class| Unread::Derives(&class.name()).symbol());
            for derived in [is_base(class), is_base(None)].into_iter().chain(unread) {
                site.hold_back_if([derived], Reason::Polymorphic);
            }
        }
    }

    /// The site that would make `object` a reference.
    pub fn add_reference(
        &mut self,
        facts: &mut Builder,
        candidate: Candidate<'u>,
        object: Object,
        is_in_unknown_code: bool,
    ) -> SiteId {
        let Candidate { mut site, ty, text } = candidate;
        let obstacles = [
            (self.text.pragmas.keeps(site.span.start), Reason::Kept),
            (is_in_unknown_code, Reason::UnknownCode),
            (self.types.may_write_into_itself(ty), Reason::SelfPointing),
        ];
        hold_back(&mut site, obstacles);
        // A reference shares whatever a call of a `const` function object changes, and a copy doesn't.
        for &holder in self.types.traits(ty).direct_parts.iter().filter(|&&part| self.types.is(part, Kind::Erased)) {
            let unread = [Unread::UsesHeaders, Unread::Names("mutable")].map(Unread::symbol);
            for hazard in [erases_state(self.types.symbol(holder))].into_iter().chain(unread) {
                site.hold_back_if([hazard], Reason::CallableState);
            }
        }
        self.add(facts, site, text, Some(object))
    }

    /// The site that would make `variable` a reference.
    pub fn reference_of(&self, variable: Object) -> Option<SiteId> {
        let own = self.subjects.iter().filter(|&&(_, subject)| subject == variable);
        own.map(|&(site, _)| site).find(|site| self.report.sites[site.index()].reference.is_some())
    }

    /// One statement declares `variables`, and would gain a `const` for all. So each needs the others to be references.
    pub fn tie_references(&self, facts: &mut Builder, variables: &[Option<Object>]) {
        let sites = Vec::from_iter(variables.iter().filter_map(|&it| self.reference_of(it?)));
        for &site in &sites {
            facts.site_mut(site).needs.extend(sites.iter().filter(|&&other| other != site));
            hold_back(facts.site_mut(site), [(sites.len() < variables.len(), Reason::Declaration)]);
        }
    }

    /// The variable is handed to something that would not take a const one.
    pub fn note_mutable_use(&mut self, facts: &mut Builder, variable: Option<Object>) {
        for &(site, _) in
            self.subjects.iter().filter(|&&(_, subject)| self.eligibility.options.refs && Some(subject) == variable)
        {
            match &mut self.report.sites[site.index()].reference {
                Some(reference) if reference.shared_slot.is_some() => reference.needs_mutable = true,
                Some(_) => facts.site_mut(site).hold_back(Reason::Changed),
                None => {}
            }
        }
    }

    /// Whether `node` names a complete object of its type, and not a base-class subobject.
    pub(super) fn is_complete_object(&self, node: &Node<'u>) -> bool {
        let Some(named) = node.referenced() else { return false };
        if node.kind() != CXCursor_CallExpr {
            return matches!(named.kind(), CXCursor_VarDecl | CXCursor_ParmDecl | CXCursor_FieldDecl)
                && named.ty().remove_cvref() == node.ty().remove_cvref()
                && named.ty().is_class();
        }
        let (form, types) = (CallForm::of(node), self.types);
        let holds_it =
            |ty: Type<'u>| types.is(ty, Kind::Container) && types.shape(ty).parts.contains(&node.ty().remove_cvref());
        // A loop's hidden iterator is initialised by a call of its container's.
        let iterator = form.object.and_then(|object| object.node()?.unwrapped().referenced()?.initialiser());
        let is_hidden = |begin: &Node<'u>| !self.has_word(self.span_of(begin), "(");
        let range = iterator.map(Node::new).filter(is_hidden).and_then(|begin| {
            let mut ranges = Vec::new();
            begin.walk(&mut |part| ranges.extend((part.kind() == CXCursor_DeclRefExpr).then(|| part.ty())));
            ranges.pop()
        });
        named.is_standard() && form.object_type().into_iter().chain(range).any(holds_it)
    }

    /// The end of the innermost loop over a range that has `name`.
    pub(super) fn scope_end(&self, name: Span) -> u32 {
        let mut end = self.span.end;
        self.subject.walk(&mut |node| {
            if node.kind() == CXCursor_CXXForRangeStmt && self.span_of(node).covers(name) {
                end = self.span_of(node).end;
            }
        });
        end.max(name.end)
    }

    pub(super) fn may_be_sliced(&self, ty: Type<'u>) -> bool {
        self.types.is_polymorphic(ty) && !self.types.shape(ty).is_final
    }

    /// In a whole program, some unit has each class that derives from one of the program's own.
    fn knows_all_derived(&self, ty: Type<'u>) -> bool {
        self.eligibility.options.signatures
            && ty.remove_cvref().declaration().is_some_and(|class| !class.is_in_system_header())
    }

    /// The variable's name, or the whole `[a, b]` of a structured binding.
    fn declared_name(&self, variable: Cursor<'u>) -> Span {
        let span = self.name_of(variable);
        let is_binding = self.text.source.slice(span) == "[";
        if is_binding && let Some((_, close)) = self.text.bracketed(self.text.from(span.start), ",") {
            return Span::new(span.start, close + 1);
        }
        span
    }

    /// Whether each use of `variable` is in an `assert`. Without those, a reference would be unused.
    fn is_only_asserted(&self, variable: Cursor<'u>) -> bool {
        let (tokens, name) = (self.text.within(self.after(variable)), variable.name());
        let starts = (0..tokens.len()).filter(|&at| self.text.of(&tokens[at]) == "assert");
        let extent = |at: usize| Some(Span::new(tokens[at].span.start, self.text.bracketed(&tokens[at..], "")?.1));
        let asserts = Vec::from_iter(starts.filter_map(extent));
        let mut uses = tokens.iter().filter(|token| self.text.of(token) == name);
        !asserts.is_empty() && uses.all(|token| asserts.iter().any(|it| it.covers(token.span)))
    }

    /// A reference saves all of a copy, so it is better than the moves that save a part, or need another declaration.
    /// A local is copied on every path, so its reference is also better than a move that only some paths make.
    pub(super) fn finish_references(&self, facts: &mut Builder) {
        let texts = &self.report.sites;
        let is_move = |text: &SiteText| text.reference.is_none() && !text.is_supposed;
        let saves_less = |text: &SiteText| {
            text.is_hidden || text.const_keyword.is_some() || matches!(text.form, MoveForm::Iterators(_))
        };
        for &(alias, variable) in self.subjects.iter().filter(|(site, _)| texts[site.index()].reference.is_some()) {
            let function = facts.function();
            let is_local = function.variable(variable).storage == Storage::Local && !texts[alias.index()].is_hidden;
            let is_conditional = |site: SiteId| {
                let (declared, moved) = (function.sites[alias.index()].span, function.sites[site.index()].span);
                self.subject.any(&|node| {
                    matches!(node.kind(), CXCursor_IfStmt | CXCursor_SwitchStmt | CXCursor_ConditionalOperator)
                        && self.span_of(node).covers(moved)
                        && !self.span_of(node).covers(declared)
                })
            };
            let own =
                self.subjects.iter().filter(|&&(site, subject)| subject == variable && is_move(&texts[site.index()]));
            let mut replaced = Vec::from_iter(own.map(|&(site, _)| site));
            replaced.retain(|&it| saves_less(&texts[it.index()]) || (is_local && is_conditional(it)));
            facts.site_mut(alias).replaces.extend(replaced);
        }
    }
}
