//! Parameters that nothing changes, and that can't be `const`, since they are used by methods that don't say so.

use sysm_cpp_extract::{Mutable, Origin};
use sysm_facts::{FunctionId, Object, Op, SiteId};

use super::groups::{Group, Groups};
use super::state::Signatures;

impl Groups<'_> {
    /// Whether a body hands the parameter to something that wouldn't take a const one.
    pub(super) fn needs_mutable(&self, group: &Group<'_>) -> bool {
        let texts = group.bodies.iter().filter_map(|id| self.texts.get(id));
        let mut references = texts.flat_map(|(_, text)| &text.sites).filter_map(|site| site.reference.as_ref());
        references.any(|it| it.needs_mutable && it.shared_slot.is_some_and(|it| group.slots(usize::MAX).contains(&it)))
    }
}

impl Group<'_> {
    /// Whether a reference with no `const` can be spelled, and can be bound at each call.
    pub(super) fn may_be_mutable(&self) -> bool {
        !self.has_unread_caller
            && !self.calls.is_empty()
            && self.calls.iter().all(|call| matches!(call.origin, Origin::Named { mutable: Some(_), .. }))
            && self.parts.iter().all(|(_, part)| part.mutable_edits.is_some())
    }
}

impl Signatures<'_> {
    /// Takes the `const` from the parameters that are handed to such a reference. Gives the references that have to
    /// stay values, since one of those parameters can't do without it.
    pub(super) fn spread_mutable(&mut self) -> Vec<usize> {
        let (mut pending, mut refused) = (Vec::from_iter(self.mutable.iter().copied()), Vec::new());
        while let Some(group) = pending.pop() {
            let holder = |caller: FunctionId, origin: &Origin| {
                let function = self.program.function(caller);
                self.groups.at(function.symbol, function.slot_of(owner(origin)?)?)
            };
            let calls = self.groups.all[group].calls.iter().filter(|_| self.is_live(group));
            let holders = calls.filter_map(|call| holder(call.caller, call.origin));
            for holder in Vec::from_iter(holders.filter(|&it| self.is_live(it) && !self.mutable.contains(&it))) {
                if self.groups.all[holder].may_be_mutable() {
                    self.mutable.insert(holder);
                    pending.push(holder);
                } else {
                    refused.push(group);
                }
            }
        }
        refused
    }

    /// The sites that would make a local variable `const&`, though it is handed to such a reference.
    pub(super) fn needed_mutable(&self, id: FunctionId) -> Vec<SiteId> {
        let (function, (_, text)) = (self.program.function(id), self.groups.texts[&id]);
        let lent =
            text.crossings.iter().filter(|it| self.group_of(function, it).is_some_and(|it| self.mutable.contains(&it)));
        let locals =
            Vec::from_iter(lent.filter_map(|it| owner(&it.origin)).filter(|&it| function.slot_of(it).is_none()));
        let sites = function.ops.iter().filter_map(|(op, _)| match *op {
            Op::Alias { site, variable, .. } if locals.contains(&variable) => Some(site),
            _ => None,
        });
        sites.filter(|site| !text.sites[site.index()].is_hidden).collect()
    }
}

fn owner(origin: &Origin) -> Option<Object> {
    if let Origin::Named { mutable: Some(Mutable { owner }), .. } = origin { *owner } else { None }
}
