//! The proof obligations that the remaining candidate changes put on one function, and whether they hold.

use rustc_hash::FxHashSet;
use sysm_base::{Reason, Span};
use sysm_cpp_extract::{BodyText, Crossing, Origin};
use sysm_facts::{Function, FunctionId, Hint, Location, Object, Op, SiteId};

use super::state::{Signatures, State};
use crate::link::{File, Linked};
use crate::propose::loops::repeating_sites;
use crate::propose::prover::{Edits, Prover, Wishes};
use crate::propose::ruling::Ruling;

/// The outcome of checking one function for one group.
pub(super) struct Outcome {
    pub group: usize,
    pub function: FunctionId,
    /// It is one of the group's bodies, and not a caller.
    pub is_own: bool,
    /// What the group has to fall back to.
    pub state: Option<State>,
    /// The text that leads to that.
    pub cause: Option<Span>,
    pub doubt: Option<Reason>,
}

/// A site that has to be proved for a group, and the state that the group falls back to otherwise.
struct Obligation {
    group: usize,
    site: Option<SiteId>,
    is_own: bool,
    fallback: Option<State>,
}

impl Signatures<'_> {
    fn group_of(&self, function: &Function, crossing: &Crossing) -> Option<usize> {
        let Op::Call(call) = &function.ops[crossing.op as usize].0 else { return None };
        self.groups.at(self.program.callee(call.callee)?.symbol()?, crossing.slot).filter(|&group| self.is_live(group))
    }

    fn obligations(&self, id: FunctionId) -> Vec<Obligation> {
        let (function, (_, text), mut obligations) = (self.program.function(id), self.groups.texts[&id], Vec::new());
        for group in self.groups.of_function(function.symbol).filter(|&group| self.is_live(group)) {
            let slot = self.groups.all[group].slot;
            let is_parameter = |site: &sysm_cpp_extract::SiteText| {
                site.reference.as_ref().is_some_and(|it| it.shared_slot == Some(slot))
            };
            let site = match self.states[group] {
                State::Getter => continue,
                State::Stored => text.stored.iter().find(|stored| stored.slot == slot).map(|stored| stored.unchanged),
                _ => text.sites.iter().position(is_parameter).map(|site| SiteId(site as u32)),
            };
            obligations.push(Obligation { group, site, is_own: true, fallback: None });
        }
        for (crossing, group) in text.crossings.iter().filter_map(|it| Some((it, self.group_of(function, it)?))) {
            let mut require = |site, fallback| obligations.push(Obligation { group, site, is_own: false, fallback });
            match (&crossing.origin, self.states[group]) {
                (&Origin::Named { during, .. }, State::Guarded) => require(Some(during), Some(State::Free)),
                (&Origin::Borrowed(site) | &Origin::Named { before: Some(site), .. }, _) => require(Some(site), None),
                (&Origin::Lent { before, is_offered, as_move }, _) => {
                    if before.is_some() {
                        require(before, None);
                    }
                    if is_offered {
                        require(as_move, None);
                    }
                }
                _ => {}
            }
        }
        obligations
    }

    /// The moves into parameters that are to be references.
    fn needless_moves(&self, id: FunctionId) -> Vec<SiteId> {
        let (function, (_, text)) = (self.program.function(id), self.groups.texts[&id]);
        let live = text.crossings.iter().filter(|crossing| self.group_of(function, crossing).is_some());
        live.flat_map(|it| if let Origin::Named { copies, .. } = &it.origin { copies.clone() } else { Vec::new() })
            .collect()
    }

    /// For each function of each reading of `file`.
    pub fn rulings(&self, linked: &Linked<'_>, file: &File) -> Vec<Vec<Ruling>> {
        let ruling = |&(id, ref text): &(FunctionId, BodyText)| {
            let slots = text.sites.iter().filter_map(|site| site.reference.as_ref()?.shared_slot);
            let parameters = slots.map(|slot| (slot, (self.reason(id, slot), self.cause(linked, id, slot)))).collect();
            Ruling { wishes: self.wishes(id), parameters }
        };
        file.readings.iter().map(|reading| reading.iter().map(ruling).collect()).collect()
    }

    pub(super) fn wishes(&self, id: FunctionId) -> Wishes {
        let (function, (_, text), obligations) =
            (self.program.function(id), self.groups.texts[&id], self.obligations(id));
        let mut wishes = Wishes { prefers_references: true, skipped: self.needless_moves(id), ..Wishes::default() };
        for (site, own) in (0..).map(SiteId).zip(&text.sites) {
            let is_asked_for =
                own.is_supposed || own.reference.as_ref().is_some_and(|it| own.is_hidden || it.shared_slot.is_some());
            if is_asked_for && obligations.iter().all(|it| it.site != Some(site)) {
                wishes.skipped.push(site);
            }
        }
        for Obligation { group, site, .. } in
            obligations.into_iter().filter(|it| it.is_own && self.states[it.group] != State::Stored)
        {
            if self.states[group] == State::Guarded {
                wishes.guarded.extend(site);
            }
            let parameter = Object::of_slot(self.groups.all[group].slot)[0];
            wishes
                .skipped
                .extend(copies(function).filter(|&(_, from)| self.lies_in(id, from, parameter)).map(|(site, _)| site));
        }
        wishes
    }

    /// Whether `at` is the address of `object` or of a field of it, as the front end spells those.
    fn lies_in(&self, id: FunctionId, at: sysm_facts::Pointer, object: Object) -> bool {
        let function = self.program.function(id);
        let source = |own: &sysm_facts::Pointer| {
            function.ops.iter().find_map(|(op, _)| {
                if let Op::Flow { into, from, .. } = *op { (into == *own).then_some(from) } else { None }
            })
        };
        let slot = function.slot_of(object);
        std::iter::successors(Some(at), source).take(function.pointers).any(|pointer| Some(pointer.index()) == slot)
    }

    pub(super) fn judge(&self, prover: &Prover<'_>, id: FunctionId) -> Vec<Outcome> {
        let (function, (_, text), obligations) =
            (self.program.function(id), self.groups.texts[&id], self.obligations(id));
        let mut outcomes = Vec::new();
        // The result would be the reference that the parameter is bound to, and no site says that this is right.
        for crossing in text.crossings.iter().filter(|crossing| self.group_of(function, crossing).is_some()) {
            let Origin::New { by } = &crossing.origin else { continue };
            for group in by.iter().filter(|_| crossing.slot > 0).filter_map(|&maker| self.groups.at(maker, 0)) {
                let state = Some(State::Stays(Reason::Signature));
                outcomes.push(Outcome { group, function: id, is_own: false, state, cause: None, doubt: None });
            }
        }
        if obligations.is_empty() {
            return outcomes;
        }
        let edits = prover.edits(id, &self.wishes(id));
        for Obligation { group, site, is_own, fallback } in obligations {
            let is_made = site.is_some_and(|site| edits.is_made(site));
            let declined = site.and_then(|site| edits.declined.get(&site));
            let cause =
                declined.and_then(|it| it.chain.first().copied()).or(site.map(|it| function.sites[it.index()].span));
            let state = match is_made {
                false => fallback.or(Some(State::Stays(declined.map_or(Reason::Signature, |it| it.reason)))),
                true if is_own && self.is_better_moved(prover, id, group, &edits) => {
                    Some(State::Stays(Reason::MovedFrom))
                }
                true => None,
            };
            let doubt = site.and_then(|site| edits.doubts.get(&site).copied());
            outcomes.push(Outcome { group, function: id, is_own, state, cause, doubt });
        }
        outcomes
    }

    /// A parameter stays a value if it is always moved from, or if it sometimes is and no caller copies into it.
    fn is_better_moved(&self, prover: &Prover<'_>, id: FunctionId, index: usize, edits: &Edits) -> bool {
        let (function, group, needless) = (self.program.function(id), &self.groups.all[index], self.needless_moves(id));
        if !group.is_value {
            return false;
        }
        let (parameter, (_, text)) = (Object::of_slot(group.slot)[0], self.groups.texts[&id]);
        let is_captured = |site: SiteId| {
            let captures = edits
                .references
                .iter()
                .filter(|it| text.sites[it.index()].reference.as_ref().is_some_and(|it| it.is_capture));
            captures.into_iter().any(|capture| function.sites[capture.index()].replaces.contains(&site))
        };
        let is_real = |site: SiteId| {
            edits.movable.contains(&site)
                && !needless.contains(&site)
                && !text.sites[site.index()].is_hidden
                && !is_captured(site)
        };
        let moves =
            Vec::from_iter(copies(function).filter(|&(site, from)| is_real(site) && self.lies_in(id, from, parameter)));
        let Some((_, solution)) = moves.first().and_then(|_| prover.analysis.certificate.solved(self.program, id))
        else {
            return false;
        };
        let whole =
            moves.iter().filter(|(_, from)| solution.at(*from).only() == Some(Location::exactly(parameter.index())));
        let is_never_copied = || group.calls.iter().all(|(_, origin)| matches!(origin, Origin::New { .. }));
        is_never_copied() || !can_end_without(function, &Vec::from_iter(whole.map(|&(site, _)| site)), false)
    }
}

fn copies(function: &Function) -> impl Iterator<Item = (SiteId, sysm_facts::Pointer)> {
    function
        .ops
        .iter()
        .filter_map(|(op, _)| if let Op::Copy { site, from, .. } = *op { Some((site?, from)) } else { None })
}

/// Whether some path returns, or throws if `throwing_counts`, with none of these copies.
fn can_end_without(function: &Function, sites: &[SiteId], throwing_counts: bool) -> bool {
    let (mut pending, mut seen) = (vec![0], FxHashSet::default());
    while let Some(block) = pending.pop().map(|block: u32| &function.blocks[block as usize]) {
        let is_end = |(op, _): &(Op, _)| match op {
            Op::Copy { site: Some(site), .. } => sites.contains(site),
            Op::Hint(Hint::Throws) => !throwing_counts,
            _ => false,
        };
        if !function.ops[block.ops.start as usize..block.ops.end as usize].iter().any(is_end) {
            if block.successors.is_empty() {
                return true;
            }
            pending.extend(block.successors.iter().filter(|&&next| seen.insert(next)));
        }
    }
    false
}

pub(super) fn runs_exactly_once(function: &Function, copy: SiteId) -> bool {
    !can_end_without(function, &[copy], true) && !repeating_sites(function).contains(&copy)
}
