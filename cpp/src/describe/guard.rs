//! Code that the tree doesn't show: every token that spells a variable must have been visited.

use sysm_calculus::Span;
use sysm_facts::{Op, Pointer, Reason};

use super::Describer;
use super::value::Value;
use crate::text::{Hidden, HiddenUses, Kind};

impl Describer<'_, '_> {
    /// Makes unknown all that is named where the walk didn't go, or where another build may have other code.
    pub(super) fn guard_against_hidden_code(&mut self) {
        let (text, span, mut hidden) = (self.text.clone(), self.span, Vec::<Value>::new());
        // Other builds of a library are not the project's concern.
        if !self.subject.is_in_system_header() {
            let hidden_uses = HiddenUses::of(&text, self.context.macros(), span, &self.visited_names);
            self.has_unknown_control_flow |= hidden_uses.affects_everything;
            self.has_unknown_code |= hidden_uses.has_unknown_code;
            for (&variable, &value) in &self.variables {
                let hides = |mention: &Hidden| match mention {
                    Hidden::Anywhere => true,
                    Hidden::InGroup(group) => !group.covers(self.name_of(variable)),
                };
                if hidden_uses.names.get(&*variable.name()).is_some_and(|mentions| mentions.iter().any(hides)) {
                    hidden.push(value);
                }
            }
            let class = self.subject.parent().map(|class| class.ty());
            let names_member =
                |name: &&str| *name == "this" || class.is_some_and(|class| self.context.declares(class, name));
            let is_in_group =
                |mentions: &[Hidden]| mentions.iter().any(|mention| matches!(mention, Hidden::InGroup(_)));
            let varies = self.varies_between_builds(self.span);
            let mut doubted =
                hidden_uses.names.iter().filter(|(_, mentions)| varies && is_in_group(mentions)).map(|(name, _)| name);
            if let Some(this) = self.this
                && doubted.any(names_member)
            {
                hidden.push(this);
            }
            if varies {
                self.change_anything(span);
                let aliases = self.body.sites.iter().enumerate().filter(|(_, site)| site.reference.is_some());
                aliases.for_each(|(site, _)| {
                    self.facts.site_mut(sysm_facts::SiteId(site as u32)).hold_back(Reason::Hidden)
                });
            }
        }
        if self.has_unknown_code {
            hidden.extend(self.variables.values().chain(&self.this));
            hidden.extend((0..self.facts.function().slots as u32).map(|slot| Value::object(Pointer(slot))));
        }
        for &(site, subject) in &self.subjects {
            if hidden.iter().any(|value| value.owner == Some(subject)) && !self.has_unknown_code {
                self.facts.site_mut(site).hold_back(Reason::Hidden);
            }
        }
        let mut hidden: Vec<Pointer> = hidden.into_iter().filter_map(Value::at).collect();
        hidden.sort();
        hidden.into_iter().for_each(|at| self.push(Op::Unknown { at }, span));
    }

    /// Whether another build may have other code here.
    pub(super) fn varies_between_builds(&self, span: Span) -> bool {
        self.text.within(span).iter().any(|token| {
            token.kind == Kind::Directive
                || self.context.macros().expansion(self.text.of(token)).is_some_and(|(_, varies)| varies)
        })
    }
}
