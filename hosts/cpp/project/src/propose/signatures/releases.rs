//! A share that is moved into a parameter is released along with what stores it, and not at the end of the caller's
//! statement. Nothing may be able to tell.

use std::ops::Range;

use sysm_base::{Reason, Span};
use sysm_facts::{Cover, FunctionId, Object, Share, Site};

use super::state::{Signatures, State};
use crate::propose::prover::Prover;

impl Signatures<'_> {
    /// The stored parameters whose release the function `id` may notice, as their body or as a caller. Each comes with
    /// the text that does, unless that doubt is accepted.
    pub(super) fn noticed_releases(&self, prover: &Prover<'_>, id: FunctionId) -> Vec<(usize, Option<Span>)> {
        let (function, (_, text)) = (self.program.function(id), self.groups.texts[&id]);
        let own = self.groups.of_function(function.symbol).map(|group| (group, 0..function.ops.len()));
        let calls = text.crossings.iter().filter_map(|crossing| {
            let (op, next) =
                (crossing.op as usize, function.statements.get(function.statement_number(crossing.op as usize)));
            Some((
                self.group_of(function, crossing)?,
                op..next.map_or(function.ops.len(), |&(first, _)| first as usize),
            ))
        });
        let noticed = |(group, ops): (usize, Range<usize>)| {
            let at = |site: &Site| self.witness(prover, id, site.share?, &ops);
            let found = Vec::from_iter(self.stored_copies(group).filter_map(|site| Some((at(site)?, site))));
            let refused =
                found.iter().find(|(_, site)| !self.program.premises().accepted.covers(site, Reason::Release));
            (!found.is_empty()).then(|| (group, refused.map(|&(span, _)| span)))
        };
        own.chain(calls)
            .filter(|&(group, _)| matches!(self.states[group], State::Stored { .. }))
            .filter_map(noticed)
            .collect()
    }

    fn stored_copies(&self, group: usize) -> impl Iterator<Item = &Site> {
        let group = &self.groups.all[group];
        group.bodies.iter().flat_map(move |&id| {
            let stored = self.groups.texts[&id].1.stored.iter().filter(|it| it.slot == group.slot);
            stored.map(move |it| &self.program.function(id).sites[it.copy.index()])
        })
    }

    /// The text that may tell when `share` is released during `ops`.
    fn witness(&self, prover: &Prover<'_>, id: FunctionId, share: Share, ops: &Range<usize>) -> Option<Span> {
        let (function, certificate) = (self.program.function(id), &prover.analysis.certificate);
        let ownership = prover.checker.and_then(|checker| checker.ownership());
        let uses = ownership.zip(certificate.solved(self.program, id)).and_then(|(ownership, (expanded, solution))| {
            let moved = (ops.start, Object::WORLD.index(), Share::new(share.ty, Cover::Nothing));
            ownership.witnesses((self.program, certificate), (function, &expanded, solution), moved).of_pointers
        });
        let first = uses.map_or(Some(ops.start), |uses| uses.into_iter().find(|op| ops.contains(op)))?;
        Some(function.ops.get(first).map_or(function.span, |&(_, span)| span))
    }
}
