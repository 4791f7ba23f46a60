//! Copies that could be `const&`, as far as their text goes: local variables, loop variables and captures.

use clang_sys::*;
use sysm_base::{Edit, Reason, Span};
use sysm_facts::{Object, Op, Pointer, Site, SiteId, Storage, Variable};
use sysm_models::Kind;

use super::lifetime::ScopedObject;
use super::{Describer, Form, with_overridden};
use crate::body::{MoveForm, NoReference, Reference, SiteText};
use crate::describe::context::{overriders_of, symbol_of};
use crate::eligible::interface::is_base;
use crate::tree::types::is_closure;
use crate::tree::unread::Unread;
use crate::tree::{Cursor, Node, Type, usual_name};

impl<'u> Describer<'_, 'u> {
    /// A variable that is the only one of its statement, and has just been initialised.
    pub(super) fn consider_local(
        &mut self,
        variable: Cursor<'u>,
        object: Object,
        initialiser: &Node<'u>,
        temporaries: &[ScopedObject<'u>],
    ) {
        let copy = self.last_copy.take().filter(|&(copy, _)| std::ptr::eq(copy, initialiser.unwrapped()));
        let Some((source, node)) =
            copy.and_then(|(_, value)| value.at().zip(initialiser.unwrapped().expressions().next()))
        else {
            return;
        };
        let (copied, is_whole) = (Some(self.span_of(node)), self.is_complete_object(node.unwrapped()));
        let edits = || self.reference_edits(variable).ok_or(Reason::Declaration);
        match self.check_reference(variable, variable.ty(), is_whole).map(|verdict| verdict.and_then(|()| edits())) {
            Some(Ok(edits)) => {
                self.consider(
                    variable,
                    object,
                    (source, is_whole),
                    Reference { edits, source: copied, ..Reference::default() },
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

    /// Whether `node` names a complete object of its type, and not a base-class subobject.
    fn is_complete_object(&self, node: &Node<'u>) -> bool {
        let Some(named) = node.referenced() else { return false };
        if node.kind() != CXCursor_CallExpr {
            return matches!(named.kind(), CXCursor_VarDecl | CXCursor_ParmDecl | CXCursor_FieldDecl)
                && named.ty().remove_cvref() == node.ty().remove_cvref()
                && named.ty().is_class();
        }
        let (form, types) = (Form::of(node), &self.context.types);
        let holds_it = |ty: Type<'u>| {
            types.shape(ty).is(Kind::Container) && types.shape(ty).parts.contains(&node.ty().remove_cvref())
        };
        // A loop's hidden iterator is initialised by a call of its container's.
        let iterator = form.object.and_then(|object| object.node()?.unwrapped().referenced()?.initialiser());
        let is_hidden = |begin: &Node<'u>| !self.text.words(self.span_of(begin)).any(|word| word == "(");
        let range = iterator.map(Node::new).filter(is_hidden).and_then(|begin| {
            let mut ranges = Vec::new();
            begin.walk(&mut |part| {
                if part.kind() == CXCursor_DeclRefExpr {
                    ranges.push(part.ty());
                }
            });
            ranges.pop()
        });
        named.is_standard() && form.object_type().into_iter().chain(range).any(holds_it)
    }

    /// A variable that converts a pair to one that differs in `const` alone. `object` is the converted pair.
    pub(super) fn consider_conversion(&mut self, variable: Cursor<'u>, object: Object, initialiser: &Node<'u>) {
        let conversion = self.last_conversion.take().filter(|&(node, ..)| std::ptr::eq(node, initialiser.unwrapped()));
        let Some((_, source, from)) = conversion else { return };
        if variable.kind() != CXCursor_VarDecl {
            return;
        }
        let (ty, name) = (variable.ty().remove_cvref(), self.name_of(variable));
        let parts = |ty: Type<'u>| {
            Vec::from_iter(
                ty.template_arguments().into_iter().map(|part| (part.remove_cvref(), part.referent().is_some())),
            )
        };
        let is_lvalue =
            Form::of(initialiser.unwrapped()).parameters().iter().all(|ty| ty.kind() == CXType_LValueReference);
        let is_loop_variable = self.text.from(name.end).first().is_some_and(|next| self.text.of(next) == ":");
        if !self.is_pair(ty) || !self.is_pair(from) || parts(ty) != parts(from) || !is_lvalue || !is_loop_variable {
            return;
        }
        // Only its fields may be used. The whole pair would have another type, which a call might convert back.
        let rest = Vec::from_iter(self.text.words(Span::new(name.end, self.span.end.max(name.end))));
        let is_field = |at: usize| matches!(rest[at + 1..], [".", "first" | "second", ..]);
        let end = self.scope_end(name);
        let uses = self.text.within(Span::new(name.end, end)).len();
        let is_plain =
            (0..uses).all(|at| rest[at] != variable.name() || is_field(at)) && self.is_spelled_out(&variable);
        let edit = Edit::new(Span::new(self.span_of(&variable).start, name.start), "const auto& ");
        let is_commented = self.text.source.slice(edit.span).contains(['/', '#', '\n']);
        match self.check_reference(variable, ty, true) {
            Some(Ok(())) if is_plain && !is_commented => {
                self.facts.variable_mut(object).ty = self.symbol(from);
                self.consider(
                    variable,
                    object,
                    (source, true),
                    Reference { edits: vec![edit], ..Reference::default() },
                );
            }
            Some(verdict) => self.decline(variable, verdict.err().unwrap_or(Reason::Declaration), None),
            None => {}
        }
    }

    /// The end of the innermost loop over a range that has `name`.
    fn scope_end(&self, name: Span) -> u32 {
        let mut end = self.span.end;
        self.subject.walk(&mut |node| {
            if node.kind() == CXCursor_CXXForRangeStmt && self.span_of(node).covers(name) {
                end = self.span_of(node).end;
            }
        });
        end.max(name.end)
    }

    /// A capture by copy, at `site`, in a lambda that can't change it. Gives an object that stands for the copy.
    pub(super) fn consider_capture(
        &mut self,
        variable: Cursor<'u>,
        source: Pointer,
        site: SiteId,
        lambda: &Node<'u>,
    ) -> Option<Pointer> {
        let (ty, span) = (variable.ty().remove_cvref(), self.facts.function().sites[site.index()].span);
        // `[&, &x]` isn't allowed.
        let has_default = self.text.words(self.span_of(lambda)).take(3).eq(["[", "&", ","]);
        let is_fit = self.check_reference(variable, ty, variable.ty().is_class())?.is_ok()
            && !self.context.types.traits(ty).shares;
        if !is_fit || has_default || self.moves_from_const(lambda) {
            return None;
        }
        let mut copy = Variable::new("", self.symbol(ty), span);
        copy.floor = Some(self.floor);
        let (object, at) = self.facts.local(copy);
        let edits = vec![Edit::new(Span::at(span.start), "&")];
        let reference = Reference { edits, is_capture: true, source: Some(span), ..Reference::default() };
        let mut facts = self.typed_site(span, variable);
        self.add_slicing_hazards(&mut facts, ty, variable.ty().is_class());
        let alias = self.alias(facts, object, ty, source, reference);
        self.facts.site_mut(alias).replaces.push(site);
        Some(at)
    }

    pub(super) fn decline(&mut self, variable: Cursor<'u>, reason: Reason, source: Option<Span>) {
        if self.is_spelled_out(&variable) && !variable.name().is_empty() {
            let (name, type_name) = (self.declared_name(variable), variable.type_name());
            self.body.no_references.push(NoReference { name, type_name, reason, source });
        }
    }

    /// The variable is handed to something that would not take a const one.
    pub(super) fn note_mutable_use(&mut self, owner: Option<Object>) {
        if !self.context.refs {
            return;
        }
        let Some(owner) = owner else { return };
        for &(site, _) in self
            .subjects
            .iter()
            .filter(|&&(site, subject)| subject == owner && self.body.sites[site.index()].reference.is_some())
        {
            self.facts.site_mut(site).hold_back(Reason::Changed);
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
        let types = &self.context.types;
        if !self.context.refs || !self.is_wanted || !ty.is_class() || ty.is_volatile() || !types.is_costly(ty) {
            return None;
        }
        let obstacles = [
            (!is_whole && self.may_be_sliced(ty) && !self.knows_all_derived(ty), Reason::Polymorphic),
            (types.has_mutable_field(ty), Reason::MutableField),
            (self.has_generic_code(), Reason::GenericCode),
            (variable.has_attributes(), Reason::Declaration),
        ];
        match obstacles.into_iter().find(|&(applies, _)| applies) {
            Some((_, reason)) => Some(Err(reason)),
            None => Some(Ok(())),
        }
    }

    fn may_be_sliced(&self, ty: Type<'u>) -> bool {
        self.context.types.is_polymorphic(ty) && !self.context.types.shape(ty).is_final
    }

    /// In a whole program, some unit has each class that derives from one of the program's own.
    fn knows_all_derived(&self, ty: Type<'u>) -> bool {
        self.context.signatures && ty.remove_cvref().declaration().is_some_and(|class| !class.is_in_system_header())
    }

    pub(super) fn has_generic_code(&self) -> bool {
        *self.has_generic_code.get_or_init(|| self.asks_for_a_type())
    }

    /// Whether the function names the type of an expression, other than that of a closure, which no edit changes.
    pub(super) fn asks_for_a_type(&self) -> bool {
        let (words, mut closures) =
            (Vec::from_iter(self.text.words(self.span_of(self.subject).to(self.span))), Vec::new());
        self.subject.walk(&mut |node| {
            if node.kind() == CXCursor_VarDecl {
                closures.push((node.name(), node.ty().declaration().is_some_and(is_closure)));
            }
        });
        let is_closure = |name: &str| {
            let mut same_named = closures.iter().filter(|(own, _)| own == name).peekable();
            same_named.peek().is_some() && same_named.all(|&(_, is_closure)| is_closure)
        };
        let asks = |at: &usize| matches!(words[*at], "decltype" | "typeof" | "__typeof__" | "typeid" | "requires");
        (0..words.len()).filter(asks).any(|at| !matches!(words[at + 1..], ["(", name, ")", ..] if is_closure(name)))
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

    pub(super) fn consider(
        &mut self,
        variable: Cursor<'u>,
        object: Object,
        (source, is_whole): (Pointer, bool),
        reference: Reference,
    ) {
        let mut site = self.typed_site(self.declared_name(variable), variable);
        self.add_slicing_hazards(&mut site, variable.ty(), is_whole);
        if variable.kind() == CXCursor_ParmDecl {
            // A reference would leave the caller's object as it was.
            for symbol in
                with_overridden(self.subject.cursor).into_iter().flat_map(|it| [symbol_of(it), overriders_of(it)])
            {
                site.hold_back_if([Unread::MovesInto(symbol).symbol()], Reason::Signature);
            }
        } else if self.is_only_asserted(variable) {
            site.hold_back(Reason::AddsWarning);
        }
        self.alias(site, object, variable.ty(), source, reference);
    }

    /// Whether each use of `variable` is in an `assert`. Without those, a reference would be unused.
    fn is_only_asserted(&self, variable: Cursor<'u>) -> bool {
        let (rest, name) = (Span::new(self.name_of(variable).end.min(self.span.end), self.span.end), variable.name());
        let tokens = self.text.within(rest);
        let starts = (0..tokens.len()).filter(|&at| self.text.of(&tokens[at]) == "assert");
        let asserts = Vec::from_iter(
            starts.filter_map(|at| Some(Span::new(tokens[at].span.start, self.text.bracketed(&tokens[at..], "")?.1))),
        );
        let mut uses = tokens.iter().filter(|token| self.text.of(token) == name);
        !asserts.is_empty() && uses.all(|token| asserts.iter().any(|it| it.covers(token.span)))
    }

    fn add_slicing_hazards(&self, site: &mut Site, ty: Type<'u>, is_whole: bool) {
        if !is_whole && self.may_be_sliced(ty) {
            let class = ty.remove_cvref().declaration();
            let unread = class.map(|class| Unread::Derives(&class.name()).symbol());
            for derived in [is_base(class), is_base(None)].into_iter().chain(unread) {
                site.hold_back_if([derived], Reason::Polymorphic);
            }
        }
    }

    fn alias(&mut self, mut site: Site, object: Object, ty: Type<'u>, source: Pointer, reference: Reference) -> SiteId {
        let span = site.span;
        if self.text.pragmas.keeps(span.start) {
            site.hold_back(Reason::Kept);
        }
        if self.opaque_depth > 0 {
            site.hold_back(Reason::UnknownCode);
        }
        if self.context.types.may_point_into_itself(ty) {
            site.hold_back(Reason::SelfPointing);
        }
        self.doubt_callable_state(&mut site, ty);
        self.body.sites.push(SiteText { reference: Some(reference), ..SiteText::default() });
        let site = self.facts.site(site);
        self.subjects.push((site, object));
        self.push(Op::Alias { site, variable: object, source }, span);
        site
    }

    /// An unreported site that asks whether `object` could be a reference to `source`.
    pub(super) fn hidden_alias(&mut self, object: Object, ty: Type<'u>, source: Pointer, span: Span) -> SiteId {
        let mut site = self.site_for_type(span, ty.remove_cvref(), &usual_name(ty.remove_cvref().name()));
        if self.context.types.has_mutable_field(ty) {
            site.hold_back(Reason::MutableField);
        }
        let site = self.alias(site, object, ty, source, Reference::default());
        self.body.sites[site.index()].is_hidden = true;
        site
    }

    /// A new hidden reference to `source`, and its address.
    pub(super) fn momentary_alias(&mut self, ty: Type<'u>, source: Pointer, span: Span) -> (SiteId, Pointer) {
        let (object, at) = self.allocate_object(self.symbol(ty), Storage::Temporary, span);
        (self.hidden_alias(object, ty, source, span), at)
    }

    /// A reference saves all of a copy, so it is better than the moves that save a part, or need another declaration.
    /// A local is copied on every path, so its reference is also better than a move that only some paths make.
    pub(super) fn finish_references(&mut self) {
        self.note_offered_sources();
        let texts = &self.body.sites;
        let is_move = |text: &SiteText| text.reference.is_none() && !text.is_supposed;
        let saves_less = |text: &SiteText| {
            text.is_hidden || text.const_keyword.is_some() || matches!(text.form, MoveForm::Iterators(_))
        };
        for &(alias, variable) in self.subjects.iter().filter(|(site, _)| texts[site.index()].reference.is_some()) {
            let function = self.facts.function();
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
            let replaced = own
                .map(|&(site, _)| site)
                .filter(|&it| saves_less(&texts[it.index()]) || (is_local && is_conditional(it)));
            let replaced = Vec::from_iter(replaced);
            self.facts.site_mut(alias).replaces.extend(replaced);
        }
    }

    /// A new move from an `&&` parameter changes the caller's object, and so ends the caller's new references into it.
    fn note_offered_sources(&mut self) {
        let is_offered =
            |&owner: &Object| self.context.refs && self.facts.function().variable(owner).storage == Storage::Offered;
        for owner in
            std::collections::BTreeSet::from_iter(self.subjects.iter().map(|&(_, owner)| owner).filter(is_offered))
        {
            // Only the summary is to have this, so no path leads to it.
            self.facts.end_path();
            let (at, ty) = (self.facts.borrow(owner, self.span), self.facts.function().variable(owner).ty);
            self.push(Op::Write { at, ty }, self.span);
        }
    }

    /// The insertions that make a declaration of the form `T name` a `const T& name`.
    pub(super) fn reference_edits(&self, variable: Cursor<'u>) -> Option<Vec<Edit>> {
        let span = self.span_of(&variable);
        if !self.is_spelled_out(&variable) {
            return None;
        }
        let name = variable.location()?.offset;
        let head = self.text.within(Span::new(span.start, if variable.name().is_empty() { span.end } else { name }));
        self.text.reference_edits(head, variable.ty().is_const())
    }
}
