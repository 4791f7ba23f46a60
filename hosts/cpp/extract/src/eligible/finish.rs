//! The obstacles that are only known once all of a function has been described.

use std::collections::BTreeSet;

use sysm_base::{Reason, Span};
use sysm_facts::{Builder, Object};

use crate::body::{BodyText, Rewrite, SiteText};
use crate::eligible::{Options, Sites, hold_back};
use crate::tree::{HiddenCode, Token, Unread, Walk};

impl<'u> Sites<'_, 'u> {
    /// Gives the text behind the sites, if they are wanted. Unless `is_understood`, the facts may lack some code.
    pub fn finish(mut self, facts: &mut Builder, is_understood: bool) -> Option<BodyText> {
        let (eligibility, body) = (self.eligibility, self.body);
        eligibility.traits.borrow_mut().extend(self.rooms.finish(body, facts));
        self.report.member_uses = eligibility.members.uses_in(body);
        self.report.member_uses.extend(eligibility.no_throw_in(body));
        if !self.are_wanted {
            if eligibility.options.signatures {
                eligibility.note_unchecked_calls(body.subject);
            }
            return None;
        }
        self.constants.finish(body, facts, &mut self.report.sites);
        self.finish_references(facts);
        self.ids().for_each(|site| hold_back(facts.site_mut(site), [(!is_understood, Reason::UnknownCode)]));
        self.doubt_other_instantiations(facts);
        let changes_type = |site: &SiteText| site.reference.is_some() || site.const_keyword.is_some();
        let Options { signatures, rechecks_references, .. } = eligibility.options;
        let needs_overloads = signatures || rechecks_references || self.report.sites.iter().any(changes_type);
        Some(BodyText {
            span: body.whole(),
            overloads: needs_overloads.then(|| eligibility.overloads(body.subject)),
            constants: Some(eligibility.constants(body.subject)),
            is_virtual: body.subject.is_virtual(),
            is_instantiated: body.is_instantiated(),
            instance: body.is_instantiated().then(|| body.subject.instance_name()),
            ..self.report
        })
    }

    /// Hidden text has no place among the operations, so no proof may rest on what runs when. It may name the
    /// variables in `named`.
    pub fn doubt_hidden_code(
        &self,
        facts: &mut Builder,
        walk: &Walk<'_, 'u>,
        hidden: &HiddenCode<'u>,
        named: &[Object],
    ) {
        let (variables, stretches) =
            (walk.variables.iter().filter(|_| !self.report.sites.is_empty()), &hidden.stretches);
        let mut replaceable =
            BTreeSet::from_iter(variables.flat_map(|&variable| self.tree.replaceable_types(variable)));
        let fallbacks =
            stretches.iter().flat_map(|&it| self.text.words(it)).filter(|it| self.tree.macros().is_fallback(it));
        replaceable.extend(fallbacks.map(|name| Unread::Redefines(name).symbol()));
        let is_within = |site: Span| {
            let statements = walk.statements.iter().filter(|it| it.covers(site)).min_by_key(|it| it.end - it.start);
            let own = statements.copied().unwrap_or(site);
            let mut unplaced = stretches.iter().filter(|&&it| !walk.skipped_heads.iter().any(|head| head.covers(it)));
            unplaced.any(|it| it.start < own.end && own.start < it.end)
        };
        for site in self.ids() {
            let subject = self.subject_of(site);
            let is_named = !hidden.may_use_any_variable && subject.is_some_and(|it| named.contains(&it));
            let scope =
                subject.filter(|_| !stretches.is_empty()).map(|it| self.scope_of(facts.function().variable(it).span));
            let is_near =
                scope.is_some_and(|scope| stretches.iter().any(|it| it.start < scope.end && scope.start < it.end));
            let reference = self.report.sites[site.index()].reference.as_ref();
            let is_reference = reference.is_some_and(|it| it.rewrite != Some(Rewrite::Result));
            let facts = facts.site_mut(site);
            replaceable.iter().for_each(|&name| facts.hold_back_if([name], Reason::Hidden));
            if is_named
                || (is_reference && is_within(facts.span))
                || (!stretches.is_empty() && facts.is_refilled_unobserved && subject.is_none())
            {
                facts.hold_back(Reason::Hidden);
            }
            facts.is_refilled_unobserved &= stretches.is_empty() || subject.is_none();
            facts.is_described_to_its_end = if subject.is_some() { !is_near } else { stretches.is_empty() };
            // A callee may use an escaped object before the move that it would make.
            facts.is_described_to_its_end &= !self.report.sites[site.index()].is_supposed;
        }
    }

    /// From a variable's name to the end of its block. For a parameter, that is all of the function.
    pub(super) fn scope_of(&self, name: Span) -> Span {
        let mut depth = 0;
        let closes = |token: &&Token| {
            depth += i32::from(self.text.of(token) == "{") - i32::from(self.text.of(token) == "}");
            depth < 0
        };
        let rest = Span::new(name.start.min(self.span.end), self.span.end);
        Span::new(rest.start, self.text.within(rest).iter().find(closes).map_or(rest.end, |close| close.span.end))
    }
}
