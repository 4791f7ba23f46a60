//! The proof obligations that the remaining candidate changes put on one function, and whether they hold.

use rustc_hash::FxHashSet;
use sysm_base::{Reason, Span};
use sysm_cpp_extract::{BodyText, Crossing, Origin, Referents, SiteText, StoredParameter};
use sysm_facts::{Function, FunctionId, Hint, Location, Object, Op, SiteId};

use super::referents::referent;
use super::state::{Signatures, State};
use crate::link::{File, Linked};
use crate::propose::prover::{Edits, Prover, Wishes};
use crate::propose::ruling::Ruling;

const GUARDED_STORE: State = State::Stored { is_guarded: true };

/// The outcome of checking one function for one group.
pub(super) struct Outcome {
    pub group: usize,
    pub function: FunctionId,
    /// It is one of the group's bodies, and not a caller.
    pub is_own: bool,
    /// What the group has to fall back to.
    pub state: Option<State>,
    /// The text that leads to that, and a clause about it.
    pub cause: Option<Span>,
    pub what: Option<&'static str>,
    pub doubt: Option<Reason>,
}

/// A site that has to be proved for a group, and the state that the group falls back to otherwise.
struct Obligation {
    group: usize,
    slot: usize,
    site: Option<SiteId>,
    /// One that will do instead.
    or: Option<SiteId>,
    is_own: bool,
    fallback: Option<State>,
}

impl Signatures<'_> {
    pub(super) fn group_of(&self, function: &Function, crossing: &Crossing) -> Option<usize> {
        let Op::Call(call) = &function.ops[crossing.op as usize].0 else { return None };
        self.groups.at(self.program.callee(call.callee)?.symbol()?, crossing.slot).filter(|&group| self.is_live(group))
    }

    /// The calls whose results the function returns, each with the callee's group if that remains.
    pub(super) fn returned_calls(&self, id: FunctionId) -> impl Iterator<Item = (Option<usize>, Referents)> {
        self.groups.texts[&id].1.crossings.iter().filter_map(move |crossing| match crossing.origin {
            Origin::Returned(referents) => Some((self.group_of(self.program.function(id), crossing), referents)),
            _ => None,
        })
    }

    /// What the function itself has to prove for one slot of its `group`. `None` stands for what it can't.
    fn own_sites(&self, id: FunctionId, group: usize, slot: usize) -> Vec<Option<SiteId>> {
        let (_, text) = self.groups.texts[&id];
        match self.states[group] {
            State::Getter(_) => {
                let of_call = |(callee, referents): (Option<usize>, Referents)| match self.states[callee?] {
                    State::Getter(referent) => Some(referents.of(referent)),
                    _ => None,
                };
                text.returned.iter().copied().map(Some).chain(self.returned_calls(id).map(of_call)).collect()
            }
            State::Stored { .. } => {
                let is_taken = |stored: &&StoredParameter| match stored.forwarded {
                    Some(_) => {
                        self.receiver(id, stored).is_some_and(|it| matches!(self.states[it], State::Stored { .. }))
                    }
                    None => !self.needless_moves(id).contains(&stored.copy),
                };
                vec![text.stored.iter().find(|stored| stored.slot == slot).filter(is_taken).map(|it| it.unchanged)]
            }
            _ => {
                let is_parameter =
                    |site: &SiteText| site.reference.as_ref().is_some_and(|it| it.shared_slot == Some(slot));
                vec![text.sites.iter().position(is_parameter).map(|site| SiteId(site as u32))]
            }
        }
    }

    fn obligations(&self, id: FunctionId) -> Vec<Obligation> {
        let (function, (_, text), mut obligations) = (self.program.function(id), self.groups.texts[&id], Vec::new());
        for group in self.groups.of_function(function.symbol).filter(|&group| self.is_live(group)) {
            for slot in self.groups.all[group].slots(function.slots) {
                let fallback = (self.states[group] == State::Stored { is_guarded: false }).then_some(GUARDED_STORE);
                let own = |site: Option<_>| Obligation {
                    group,
                    slot,
                    site,
                    or: None,
                    is_own: true,
                    fallback: site.and(fallback),
                };
                obligations.extend(self.own_sites(id, group, slot).into_iter().map(own));
            }
        }
        for (crossing, group) in text.crossings.iter().filter_map(|it| Some((it, self.group_of(function, it)?))) {
            let slot = crossing.slot;
            let mut require =
                |site, fallback| obligations.push(Obligation { group, slot, site, or: None, is_own: false, fallback });
            let mut guard = None;
            match (&crossing.origin, self.states[group]) {
                (&Origin::Named { during, .. }, State::Guarded) => require(Some(during), Some(State::Free)),
                (&Origin::Named { before: Some(site), .. }, _) => require(Some(site), None),
                (Origin::Borrowed(referents), State::Getter(referent)) => require(Some(referents.of(referent)), None),
                (&Origin::Lent { during, before, is_offered, as_move }, state) => {
                    // An object that can be moved from has no other name to be changed or called by.
                    if state == GUARDED_STORE && !is_offered {
                        let during = during.filter(|_| !self.groups.is_stateful(self.program, &self.groups.all[group]));
                        guard = Some(match self.forwarder(id, crossing.op, slot) {
                            Some(own) => (own, during, None, Some(GUARDED_STORE)),
                            None => (group, during, as_move, None),
                        });
                    }
                    if before.is_some() {
                        require(before, None);
                    }
                    if is_offered {
                        require(as_move, None);
                    }
                }
                _ => {}
            }
            // The callers of a parameter that is only handed on can show it instead.
            if let Some((group, site, or, fallback)) = guard.filter(|it| it.3 != Some(self.states[it.0])) {
                obligations.push(Obligation { group, slot, site, or, is_own: false, fallback });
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
        let mut wishes = Wishes {
            prefers_references: true,
            skipped: [self.needless_moves(id), self.needed_mutable(id)].concat(),
            ..Wishes::default()
        };
        for (site, own) in (0..).map(SiteId).zip(&text.sites) {
            let is_asked_for =
                own.is_supposed || own.reference.as_ref().is_some_and(|it| own.is_hidden || it.shared_slot.is_some());
            if is_asked_for && obligations.iter().all(|it| ![it.site, it.or].contains(&Some(site))) {
                wishes.skipped.push(site);
            }
        }
        let stores = obligations.iter().filter(|it| it.is_own && self.states[it.group] == GUARDED_STORE);
        wishes.guarded.extend(stores.filter_map(|it| it.site));
        let is_reference = |it: &Obligation| it.is_own && matches!(self.states[it.group], State::Guarded | State::Free);
        for Obligation { group, slot, site, .. } in obligations.into_iter().filter(is_reference) {
            if self.states[group] == State::Guarded {
                wishes.guarded.extend(site);
            }
            let parameter = Object::of_slot(slot)[0];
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
        let (function, obligations, mut outcomes) = (self.program.function(id), self.obligations(id), Vec::new());
        for (group, span) in self.noticed_releases(prover, id) {
            let is_accepted = span.is_none();
            let (state, doubt) = ((!is_accepted).then_some(State::Stays(Reason::Release)), Some(Reason::Release));
            outcomes.push(Outcome { group, function: id, is_own: false, state, cause: span, what: None, doubt });
        }
        if obligations.is_empty() {
            return outcomes;
        }
        let edits = prover.edits(id, &self.wishes(id));
        for Obligation { group, slot, site, or, is_own, fallback } in obligations {
            let site = or.filter(|&it| edits.is_made(it)).or(site);
            let is_made = site.is_some_and(|site| edits.is_made(site));
            let declined = site.and_then(|site| edits.declined.get(&site));
            let own = site.map_or(function.span, |it| function.sites[it.index()].span);
            let cause = Some(declined.and_then(|it| it.chain.first().copied()).unwrap_or(own));
            let stays = |reason, what| (Some(State::Stays(reason)), what);
            let (state, what) = match (site.filter(|_| is_made), self.states[group]) {
                (None, _) if fallback.is_some() => (fallback, None),
                (None, _) if let Some(declined) = declined => stays(declined.reason, None),
                (None, State::Getter(_)) if site.is_none() => {
                    stays(Reason::Signature, Some("it returns a result that stays a value"))
                }
                (None, State::Stored { .. }) if is_own => {
                    stays(Reason::Signature, Some("it hands it on to a reference"))
                }
                (None, State::Stored { .. }) => {
                    stays(Reason::Signature, Some("a caller may read what it would move from"))
                }
                (None, _) if site.is_none() => stays(Reason::Signature, Some("a body needs a value of its own")),
                (None, _) => stays(Reason::Unproved, None),
                (Some(site), State::Getter(known)) if is_own => match referent(prover, id, site) {
                    Some(found) => ((found > known).then_some(State::Getter(found)), None),
                    None => stays(Reason::Signature, Some("what it returns may end with the call")),
                },
                _ if is_own && self.is_better_moved(prover, id, (group, slot), &edits) => {
                    stays(Reason::MovedFrom, None)
                }
                _ => (None, None),
            };
            let doubt = site.and_then(|site| edits.doubts.get(&site).copied());
            outcomes.push(Outcome { group, function: id, is_own, state, cause, what, doubt });
        }
        outcomes
    }

    /// A parameter stays a value if it is always moved from, or if it sometimes is and no caller copies into it.
    fn is_better_moved(
        &self,
        prover: &Prover<'_>,
        id: FunctionId,
        (index, slot): (usize, usize),
        edits: &Edits,
    ) -> bool {
        let (function, group, needless) = (self.program.function(id), &self.groups.all[index], self.needless_moves(id));
        if !group.is_value {
            return false;
        }
        let (parameter, (_, text)) = (Object::of_slot(slot)[0], self.groups.texts[&id]);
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
        let is_never_copied = || group.calls.iter().all(|call| matches!(call.origin, Origin::New { .. }));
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

pub(super) fn always_runs(function: &Function, copy: SiteId) -> bool {
    !can_end_without(function, &[copy], true)
}
