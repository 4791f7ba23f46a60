//! Copies that could be moves.

use clang_sys::*;
use sysm_base::{Code, Diagnostic, Reason, Span};
use sysm_facts::{Builder, Object, Share, SiteId, Storage, Variable};
use sysm_models::Kind;

use crate::body::{MoveForm, SiteText, WrittenMove};
use crate::eligible::{Sink, Sites, hold_back};
use crate::tree::{Cursor, Node, Type, usual_name};

/// A copy from an lvalue.
pub(crate) struct Copied<'u> {
    /// The text that names its source, and the expression or the variable that has its type.
    pub span: Span,
    pub source: Cursor<'u>,
    pub ty: Type<'u>,
    /// The function's own variable that the source is known to lie in. Without one, the analysis finds where it lies.
    pub owner: Option<Object>,
    /// The source is that variable, or a field of it.
    pub is_named: bool,
    pub sink: Sink,
    pub share: Option<Share>,
    pub is_const: bool,
    /// It is const for another reason than its variable's type.
    pub is_const_field: bool,
    pub is_read_by_destructor: bool,
    /// One of the next few statements overwrites the source.
    pub is_overwritten_soon: bool,
    pub is_in_unknown_code: bool,
}

impl<'u> Sites<'_, 'u> {
    /// The site of `copy`, with each obstacle that C++ puts to a move.
    pub fn add_move(&mut self, facts: &mut Builder, copy: Copied<'u>) -> SiteId {
        let Copied { span, source, ty, owner, .. } = copy;
        let parameter = owner.and_then(|owner| self.parameters.get(&owner));
        let (mut site, is_cheap) = (self.typed_site(span, ty, &source.type_name()), !self.types.is_cheaper_to_move(ty));
        let is_template = || self.subject.template().is_some_and(|it| it.kind() == CXCursor_FunctionTemplate);
        let obstacles = [
            (is_cheap, Reason::NoGain),
            (self.text.pragmas.keeps(span.start) || self.text.pragmas.keeps(span.end), Reason::Kept),
            (copy.is_in_unknown_code, Reason::UnknownCode),
            (self.tree.standard < 11, Reason::OldStandard),
            (copy.is_read_by_destructor && (owner.is_some() || !copy.is_overwritten_soon), Reason::Destructor),
            (copy.sink == Sink::Doubtful, Reason::Receiver),
            (parameter.is_some_and(|it| it.is_rvalue_reference() && is_template()), Reason::Forwarding),
            // A caller that wasn't read may have made the argument point into itself.
            (parameter.is_some_and(|&whole| self.types.may_point_into_itself(whole)), Reason::SelfPointing),
        ];
        hold_back(&mut site, obstacles);
        if !copy.is_named {
            site.barred = self.barred(facts, owner);
        }
        site.needs.extend(owner.and_then(|owner| self.container_sites.get(&owner)));
        (site.share, site.is_refilled_unobserved) = (copy.share, copy.is_overwritten_soon);
        let site = self.add(facts, site, SiteText { is_cheap, ..SiteText::default() }, owner);
        if copy.is_const {
            let keyword = owner.filter(|_| !copy.is_const_field).and_then(|owner| self.constants.add_site(owner, site));
            self.report.sites[site.index()].const_keyword = keyword;
            hold_back(facts.site_mut(site), [(keyword.is_none(), Reason::Const)]);
        }
        site
    }

    /// The variables that a move can only be from if it is known to be, as it is for `owner`.
    fn barred(&self, facts: &Builder, owner: Option<Object>) -> Vec<(Object, Reason)> {
        let reason = |object: Object, variable: &Variable| match self.parameters.get(&object) {
            _ if variable.is_constant => Some(Reason::Const),
            // Neither its destructor nor its caller's references into it are described.
            _ if variable.storage == Storage::Offered => Some(Reason::NotOwned),
            Some(&ty) if variable.storage == Storage::Given && self.types.may_point_into_itself(ty) => {
                Some(Reason::SelfPointing)
            }
            _ => None,
        };
        let others = (0..).map(Object).zip(&facts.function().objects).filter(|&(object, _)| Some(object) != owner);
        others.filter_map(|(object, variable)| Some((object, reason(object, variable)?))).collect()
    }

    /// No site so far may move from `variable`, unless it is known to.
    pub fn bar_unnamed_parts(&self, facts: &mut Builder, variable: Object, reason: Reason) {
        let is_unnamed =
            |&site: &SiteId| self.report.sites[site.index()].reference.is_none() && self.subject_of(site).is_none();
        for site in self.ids().filter(is_unnamed) {
            let barred = &mut facts.site_mut(site).barred;
            if !barred.contains(&(variable, reason)) {
                barred.push((variable, reason));
            }
        }
    }

    /// The move at `site` would wrap the expression `source`, and take it to `sink`.
    pub fn as_expression(&mut self, facts: &mut Builder, site: SiteId, source: &Node<'u>, sink: Sink) {
        if !self.is_spelled_out(source) {
            self.report.sites[site.index()].is_in_macro = true;
            facts.site_mut(site).hold_back(Reason::InMacro);
        } else if self.text.source.slice(facts.site_mut(site).span) == ":" {
            // A range-based `for` over an array or a list dereferences a pointer whose only text is the colon.
            self.report.sites[site.index()].is_hidden = true;
            facts.site_mut(site).hold_back(Reason::NotOwned);
        } else {
            self.note_stored(site, source, sink, None);
        }
    }

    /// The move at `site` would be in a capture list.
    pub fn as_capture(&mut self, facts: &mut Builder, site: SiteId) {
        self.report.sites[site.index()].form = MoveForm::Capture;
        hold_back(facts.site_mut(site), [(self.tree.standard < 14, Reason::OldStandard)]);
    }

    /// Only a change to a callee's signature would make the move at `site`.
    pub fn as_supposed(&mut self, site: SiteId) {
        let text = &mut self.report.sites[site.index()];
        (text.is_hidden, text.is_supposed) = (true, true);
    }

    /// `variable` has its declaration to itself, so a move from `object` could delete its `const`.
    pub fn consider_constant(&mut self, variable: Cursor<'u>, object: Object) {
        if self.are_wanted {
            self.constants.add(self.body, variable, object);
        }
    }

    /// The text at `cast` moves from the object of type `ty` that is named at `name`.
    pub fn note_written_move(&mut self, name: Option<Span>, cast: Option<Span>, ty: Type<'u>) {
        let Some((name, cast)) = name.zip(cast).filter(|_| self.are_wanted) else { return };
        let is_move_only =
            [Kind::Unique, Kind::Stream, Kind::Guard].into_iter().any(|kind| self.types.has_part(ty, kind));
        let can_be_copy = !self.types.traits(ty).is_custom() && !is_move_only && self.is_std_move(cast);
        self.report.moves.push(WrittenMove { name, cast, can_be_copy });
    }

    /// The text at `cast` makes the object that is named at `name` an rvalue, for a method that takes from one.
    pub fn note_moved_object(&mut self, name: Option<Span>, cast: Option<Span>) {
        self.report.moves.extend(name.zip(cast).map(|(name, cast)| WrittenMove { name, cast, can_be_copy: false }));
    }

    /// An rvalue is copied, which the text at `cast` may have made one.
    pub fn advise_on_copy(&self, ty: Type<'u>, cast: Option<Span>, is_const: bool) {
        self.eligibility.advise_on_class(ty, false);

        let Some((file, cast)) = self.file.zip(cast.filter(|&cast| self.is_std_move(cast))) else { return };
        if self.are_wanted && !self.is_instantiated() && self.types.is_costly(ty) {
            let name = usual_name(ty.remove_cvref().name());
            let why = if is_const { "its argument is const".into() } else { format!("`{name}` has no move for this") };
            let help = if is_const { "drop the `const`, or the `std::move`" } else { "give the class move operations" };
            let advice = Diagnostic::new(Code::CopyingMove, cast, format!("this `std::move` copies, since {why}"));
            self.eligibility.add_advice(file, advice.with_help(help));
        }
    }
}
