//! Where a change can make a difference, and so what one pair of builds says of each of many changes.

use std::collections::{BTreeMap, BTreeSet};

use sysm_base::Span;
use sysm_cpp_profile::Line;
use sysm_cpp_project::{Change as Kind, Verdict};

use super::candidates::{Candidates, Change, Set};
use super::counts::{Counts, Functions, lines_of};

/// The allocator's state and the compiler's inlining shift this many times the least saving between other functions.
const DRIFT: f64 = 10.0;

#[derive(Default)]
pub(super) struct Footprint {
    /// The lines on which it removes a copy.
    pub lines: BTreeSet<Line>,
    /// The functions that have those, or its edits.
    pub functions: BTreeSet<Line>,
    /// Whether its effect is expected in those. A change to a field, or a `noexcept`, may show anywhere.
    pub is_confined: bool,
    /// Whether each of its sites in a function ran.
    pub is_exercised: bool,
}

/// The instructions that a change saves.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Saving {
    pub least: f64,
    pub likely: f64,
    pub most: f64,
}

impl Footprint {
    pub fn of(change: &Change, candidates: &Candidates<'_>, functions: &Functions, counts: &Counts) -> Self {
        let mut footprint = Footprint { is_exercised: true, ..Footprint::default() };
        if counts.lines.instructions.is_empty() {
            return footprint;
        }
        let (mut inside, mut outside) = (Vec::new(), Vec::new());
        for (file, site) in &change.sites {
            let (entry, opened) = &candidates.files[*file];
            let (inventory, source) = (opened.found.inventory(), opened.found.source());
            let lines = |span: Span| lines_of(source, span).map(|line| (*file, line));
            let innermost = |spans: &mut dyn Iterator<Item = Span>| {
                spans.filter(|span| span.covers(site.span)).min_by_key(|span| span.end - span.start)
            };
            if let Verdict::Edited(edits) = &site.verdict {
                let edited = edits.iter().flat_map(|edit| lines(edit.span));
                footprint.functions.extend(edited.filter_map(|line| functions.around(line)));
            }
            let Some(body) = innermost(&mut inventory.bodies.iter().map(|body| body.span)) else {
                outside.push(site.change);
                continue;
            };

            let target = (entry.canonical.clone(), site.span.start);
            let own = inventory.copies.iter().filter(|copy| copy.body == body);
            let made = own.clone().find(|copy| copy.targets.contains(&target)).map(|copy| copy.statement);
            let calls = inventory.calls.iter().map(|call| call.statement).filter(|&statement| body.covers(statement));
            let statement = made.or_else(|| innermost(&mut own.map(|copy| copy.statement).chain(calls)));
            footprint.lines.extend(lines(statement.unwrap_or(site.span)));
            let is_signature = statement.is_none() && (site.is_variable() || site.change == Kind::Stored);
            if is_signature || statement.is_some() {
                inside.push(site.change)
            } else {
                outside.push(site.change)
            }
            let within = (*file, *lines_of(source, body).start())..=(*file, *lines_of(source, body).end());
            let callers = counts.lines.calls.iter().filter(|(_, called)| within.contains(called));
            let is_interface = is_signature || site.group.is_some();
            footprint.lines.extend(callers.filter(|_| is_interface).map(|&(caller, _)| caller));
            let code = statement.unwrap_or(if is_interface { body } else { site.span });
            footprint.is_exercised &= lines(code).any(|line| counts.on(line) > 0.0);
        }
        // A declaration only repeats the edit of its definition.
        footprint.is_confined = outside.iter().all(|kind| inside.contains(kind));
        footprint.functions.extend(footprint.lines.iter().filter_map(|&line| functions.around(line)));
        footprint
    }
}

/// Two builds, the later of which has some more changes.
pub(super) struct Comparison<'c> {
    footprints: &'c [Footprint],
    functions: &'c Functions,
    added: Set,
    /// How many fewer instructions the later ran: in all, on each line, and in each function.
    total: f64,
    lines: BTreeMap<Line, f64>,
    sums: BTreeMap<Line, f64>,
}

impl<'c> Comparison<'c> {
    pub fn new(
        footprints: &'c [Footprint],
        functions: &'c Functions,
        added: Set,
        [before, after]: [&Counts; 2],
    ) -> Self {
        let (total, lines) = (before.instructions as f64 - after.instructions as f64, before.falls(after));
        Comparison { footprints, functions, added, total, sums: functions.sum(&lines), lines }
    }

    /// A change is credited with a function that no other touches. In one that it shares, it gets only its own lines,
    /// and may be to blame for all that got dearer. It may also be to blame for the worst of the other functions.
    pub fn saving(&self, change: usize, threshold: f64) -> Saving {
        if self.added.len() == 1 {
            return Saving { least: self.total, likely: self.total, most: self.total };
        }
        let own = &self.footprints[change];
        let others =
            Vec::from_iter(self.added.iter().filter(|&&other| other != change).map(|&it| &self.footprints[it]));
        let is_shared =
            |function: &Line| others.iter().any(|other| !other.is_confined || other.functions.contains(function));
        let mut saving = Saving::default();
        for (&line, &fall) in &self.lines {
            let Some(function) = self.functions.around(line).filter(|it| own.functions.contains(it)) else { continue };
            let sharers = others.iter().filter(|other| other.lines.contains(&line)).count();
            let [least, likely, most] = match (is_shared(&function), own.lines.contains(&line)) {
                (false, _) => [fall; 3],
                // Changes on one line may cancel out.
                (true, true) if sharers > 0 => [fall.min(0.0), fall / (sharers + 1) as f64, 2.0 * fall.abs()],
                // Destroying the copy may have cost as much again, on another line.
                (true, true) => [fall, fall, fall + fall.max(0.0)],
                (true, false) => [fall.min(0.0), 0.0, 0.0],
            };
            saving = Saving { least: saving.least + least, likely: saving.likely + likely, most: saving.most + most };
        }
        let touched = self.sums.iter().filter(|(function, _)| own.functions.contains(function) || is_shared(function));
        let elsewhere = self.total - touched.map(|(_, fall)| fall).sum::<f64>();
        let foreign = self.sums.iter().filter(|(function, _)| !own.functions.contains(function));
        saving.least += foreign.map(|(_, &fall)| fall).fold(elsewhere.min(0.0), f64::min);
        if !own.is_confined {
            saving.most = elsewhere.abs() + self.sums.values().map(|fall| fall.max(0.0)).sum::<f64>();
        } else if elsewhere >= DRIFT * threshold {
            saving.most += elsewhere;
        }
        saving
    }
}
