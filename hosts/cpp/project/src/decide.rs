//! What one reading of a file finds: its alarms, and a verdict on each copy.

use std::collections::{BTreeMap, BTreeSet};

use sysm_analysis::{ErrorReporter, Violation};
use sysm_base::flow::{Effect, Need, Site};
use sysm_base::{Diagnostic, Pragmas, Reason, Source, Span, unproved};
use sysm_cpp_extract::{BodyText, MoveForm, SiteText};
use sysm_facts::{FunctionId, Op, Program, SiteId};
use sysm_ilcr::{Choice, explain};
use sysm_loans::{Analysis, Flow, Obstacle};
use sysm_theories::Checker;

use super::link::{File, Linked};
use super::loops::repeating_blocks;
use super::signatures::Signatures;
use super::site::Change;
use super::{CopySite, FileResult, Task, Verdict};
use crate::options::Options;
use crate::pointers::{Edits, Wishes, find_edits};

/// A solved program.
pub(super) struct Prover<'p> {
    pub program: &'p Program,
    pub analysis: &'p Analysis<'p>,
    pub checker: Option<&'p Checker<'p>>,
}

impl Prover<'_> {
    pub fn edits(&self, id: FunctionId, flow: &Flow, wishes: &Wishes) -> Edits {
        find_edits(self.program, self.analysis, self.checker, (id, flow), wishes)
    }
}

pub(super) struct Decider<'d> {
    pub linked: &'d Linked<'d>,
    pub prover: Prover<'d>,
    pub options: &'d Options,
    pub is_whole_program: bool,
    pub signatures: Option<&'d Signatures<'d>>,
}

impl Decider<'_> {
    /// What all its readings agree on.
    pub fn file(&self, file: &File) -> FileResult {
        let readings = file.text.iter().flat_map(|text| file.readings.iter().map(move |reading| (text, reading)));
        let results = readings.map(|((source, pragmas), reading)| self.reading(source, pragmas, reading));
        let mut result = results.reduce(FileResult::agree).unwrap_or_default();
        result.is_read_as_c = file.is_read_as_c;
        result.omits_include = self.options.omits_include;
        result.outline = file.notes.first().map(|notes| notes.outline.clone()).unwrap_or_default();
        result.advice = file.notes.iter().flat_map(|notes| notes.advice.clone()).collect();
        result.advice.sort_by_key(|advice| (advice.span, advice.code));
        result.advice.dedup_by_key(|advice| (advice.span, advice.code));
        // Only `agree` needs these, and the result is cached.
        result.bodies = Vec::new();
        result.trivial_copies = Vec::new();
        result
    }

    /// An explanation reports references even where they aren't asked for.
    fn is_reported(&self, site: &SiteText) -> bool {
        !site.is_hidden && (site.reference.is_none() || self.reports_references())
    }

    fn reports_references(&self) -> bool {
        self.options.refs || self.options.task == Task::Explain
    }

    fn reading(&self, source: &Source, pragmas: &Pragmas, bodies: &[(FunctionId, BodyText)]) -> FileResult {
        let (mut result, mut instances) =
            (FileResult::default(), BTreeMap::<Span, Vec<(&BodyText, BTreeSet<u32>)>>::new());
        for (id, text) in bodies {
            let offsets = self.body(source, pragmas, *id, text, &mut result);
            instances.entry(text.span).or_default().push((text, offsets));
        }
        // One piece of text serves every instantiation, so it has to suit those in which it is no such copy.
        for bodies in instances.values() {
            let is_unsuited = |offset: &&u32| {
                bodies.iter().any(|(text, own)| !own.contains(offset) && !text.trivial_copies.contains(offset))
            };
            for offset in bodies.iter().flat_map(|(_, offsets)| offsets).filter(is_unsuited) {
                result.copies.entry(*offset).and_modify(|copy| copy.keep(Reason::Instantiations));
            }
            let trivial = bodies[0].0.trivial_copies.iter();
            result
                .trivial_copies
                .extend(trivial.filter(|at| bodies.iter().all(|(text, _)| text.trivial_copies.contains(at))));
        }
        result.bodies = instances.into_keys().collect();
        result
    }

    /// Adds what one function has to `result`, and gives the offsets of its copies.
    fn body(
        &self,
        source: &Source,
        pragmas: &Pragmas,
        id: FunctionId,
        text: &BodyText,
        result: &mut FileResult,
    ) -> BTreeSet<u32> {
        let function = self.prover.program.function(id);
        if self.reports_references() {
            result.declined.extend(text.no_references.iter().map(|it| (it.name.start, CopySite::of_variable(it))));
        }
        let has_sites = self.options.task != Task::Check && text.sites.iter().any(|site| self.is_reported(site));
        if !has_sites && text.moves.is_empty() && !function.may_take() && self.options.task != Task::Explain {
            return BTreeSet::new();
        }
        let flow = self.prover.analysis.flow(id);
        let mut violations = sysm_analysis::violations(&flow.graph);
        let possible = sysm_theories::possible_demands(&flow.graph, violations.iter().map(|it| it.demand));
        violations.retain(|violation| possible.contains(&violation.demand));
        // Two operands that move from one object are one mistake, whichever runs first.
        let (ops, all) = (flow.graph.ops(), violations.clone());
        violations.retain(|violation| {
            let is_mirrored =
                |other: &Violation| other.cause.is_some_and(|cause| ops[cause].span == ops[violation.demand].span);
            ops[violation.demand].effect != Effect::Demand(Need::Unsequenced) || !all.iter().any(is_mirrored)
        });
        let reporter = ErrorReporter { source, pragmas, graph: &flow.graph, only_writes_demand_cells: false };
        let copy_instead = |site: &Site, error: Diagnostic| error.with_fix(text.copy_edits(site).into_iter().flatten());
        result.findings.extend(reporter.errors(&violations, &copy_instead));
        if self.options.task == Task::Explain {
            result.explanation +=
                &explain::body(source, &flow.graph, &sysm_ilcr::choose(&flow.graph), violations.is_empty());
            result.explanation.push('\n');
        }
        if !has_sites {
            return BTreeSet::new();
        }
        let plain = || Wishes { prefers_references: self.options.refs, ..Wishes::default() };
        let wishes = self.signatures.map_or_else(plain, |signatures| signatures.wishes(id));
        let edits = violations.is_empty().then(|| self.prover.edits(id, &flow, &wishes));
        let is_asked = |(site, _): &&(SiteId, String)| self.is_reported(&text.sites[site.index()]);
        for (site, reason) in edits.iter().flat_map(|edits| &edits.unproved).filter(is_asked) {
            let edit = if text.sites[site.index()].reference.is_some() { "reference" } else { "move" };
            result.findings.push(unproved(source, function.sites[site.index()].span, edit, reason));
        }
        let mut offsets = BTreeSet::new();
        for (is_listed, copy) in self.copies(source, id, text, &flow, edits.as_ref()) {
            if is_listed {
                offsets.insert(copy.span.start);
            }
            // A fold or a template can run one piece of text twice, and a move has to suit both.
            let copies = if is_listed { &mut result.copies } else { &mut result.declined };
            copies.entry(copy.span.start).and_modify(|known| known.agree_with(&copy)).or_insert(copy);
        }
        offsets
    }

    /// Each site, with a flag that is false for a variable that stays as it is.
    fn copies(
        &self,
        source: &Source,
        id: FunctionId,
        text: &BodyText,
        flow: &Flow,
        edits: Option<&Edits>,
    ) -> Vec<(bool, CopySite)> {
        let (function, graph) = (self.prover.program.function(id), &flow.graph);
        let choices = sysm_ilcr::choose(graph);
        let takes = graph.ops().iter().enumerate();
        let ops: BTreeMap<_, _> = takes
            .filter_map(|(index, op)| if let Effect::Take(site) = op.effect { Some((site, index)) } else { None })
            .collect();
        let made: BTreeSet<SiteId> =
            edits.iter().flat_map(|edits| edits.moves.iter().chain(&edits.references)).copied().collect();
        let declined: BTreeMap<SiteId, &Obstacle> =
            edits.iter().flat_map(|edits| &edits.declined).map(|(site, why)| (*site, why)).collect();
        let (repeats, mut repeated) = (repeating_blocks(function), BTreeSet::new());
        for (block, _) in function.blocks.iter().zip(repeats).filter(|&(_, repeats)| repeats) {
            for (op, _) in &function.ops[block.ops.start as usize..block.ops.end as usize] {
                if let Op::Copy { site: Some(site), .. } | Op::Alias { site, .. } = op {
                    repeated.insert(*site);
                }
            }
        }
        let copy = |site: SiteId| {
            let (facts, text, own) =
                (&function.sites[site.index()], &text.sites[site.index()], flow.sites[site.index()]?);
            let obstacle = declined.get(&site).copied().or(flow.obstacles[site.index()].as_ref());
            let is_held = declined.contains_key(&site) || graph.site(own).pinned.is_some();
            let keeper = match choices[own.index()] {
                Choice::Kept(keeper) if !is_held && !made.contains(&site) => Some(keeper),
                _ => None,
            };
            let is_refused = edits.is_some_and(|edits| edits.unproved.iter().any(|(other, _)| *other == site));
            let reason = match (&text.reference, choices[own.index()]) {
                (Some(reference), _) if reference.needs_whole_program && !self.is_whole_program => {
                    Some(Reason::CallerReads)
                }
                (Some(reference), _) if let Some((signatures, slot)) = self.signatures.zip(reference.shared_slot) => {
                    Some(signatures.reason(id, slot)?)
                }
                _ if made.contains(&site) => None,
                _ if is_held => obstacle.map(|obstacle| obstacle.reason),
                (_, Choice::Kept(_)) => Some(Reason::UsedAgain),
                (_, Choice::Unreachable) => Some(Reason::Unreachable),
                _ if edits.is_none() => Some(Reason::UseAfterMove),
                _ => Some(if is_refused { Reason::Unproved } else { Reason::Replaced }),
            };
            let shared = self.signatures.zip(text.reference.as_ref().and_then(|reference| reference.shared_slot));
            let cause = shared.and_then(|(signatures, slot)| signatures.cause(self.linked, id, slot));
            let verdict = match (reason, &text.reference) {
                (Some(reason), _) if let Some(cause) = &cause => Verdict::Stays(format!("{} ({cause})", reason.text())),
                (Some(reason), _) => Verdict::Stays(reason.text().into()),
                (None, Some(reference)) => Verdict::Alias(reference.edits.clone()),
                (None, None) => Verdict::Move(text.move_edits(source, facts.span)),
            };
            let in_loop = repeated.contains(&site) && graph.regions_around(ops[&own]).any(|(_, region)| region.is_loop);
            let keeper = keeper.map(|keeper| match graph.ops()[keeper.op].span {
                span if span != facts.span => (span, explain::keeping_use(source, graph, ops[&own], keeper)),
                span if repeated.contains(&site) && keeper.goes_round => {
                    (span, "the next round of the loop needs it".into())
                }
                span => (span, "this expression reads it more than once".into()),
            });
            let accepted = edits.and_then(|edits| edits.doubts.iter().find(|(other, _)| *other == site));
            let is_trusting = reason.is_none() && !flow.assumptions[site.index()].is_empty();
            let doubt = obstacle
                .map(|obstacle| obstacle.reason)
                .or(accepted.map(|&(_, doubt)| doubt))
                .or(is_trusting.then_some(Reason::MayEscape));
            let chain = match (&keeper, obstacle) {
                (Some((span, _)), _) => vec![*span],
                (None, Some(obstacle)) => obstacle.chain.clone(),
                (None, None) => Vec::new(),
            };
            Some(CopySite {
                in_loop,
                chain,
                keeper,
                doubt: doubt.map(|doubt| doubt.text().into()),
                reason,
                assumptions: flow.assumptions[site.index()].clone(),
                is_cheap: text.is_cheap,
                is_in_macro: text.is_in_macro,
                has_share: facts.share.is_some(),
                copied: text.reference.as_ref().and_then(|reference| reference.source),
                ..CopySite::new(facts.span, &facts.type_name, verdict, change_of(text))
            })
        };
        let with_needs = |site: SiteId| {
            let mut own = copy(site)?;
            for need in function.sites[site.index()].needs.iter().filter_map(|&need| copy(need)) {
                own.depend_on(need);
            }
            Some(own)
        };
        let reported = (0..).map(SiteId).zip(&text.sites).filter(|(_, text)| self.is_reported(text));
        let mut copies = Vec::from_iter(reported.filter_map(|(site, _)| with_needs(site)));
        // A capture by reference has the span of the copy that it replaces.
        let captured =
            Vec::from_iter(copies.iter().filter(|it| it.change == Change::Capture && it.is_edited()).map(|it| it.span));
        if self.options.refs {
            copies.retain(|copy| copy.change == Change::Capture || !captured.contains(&copy.span));
        }
        let is_listed = |copy: &CopySite| {
            !copy.is_variable() || (copy.is_edited() && (self.options.refs || copy.change != Change::Capture))
        };
        copies.into_iter().map(|copy| (is_listed(&copy), copy)).collect()
    }
}

fn change_of(site: &SiteText) -> Change {
    match (&site.reference, site.form) {
        (Some(reference), _) if reference.is_capture => Change::Capture,
        (Some(_), _) => Change::Reference,
        (None, MoveForm::Implied) => Change::Constant,
        (None, MoveForm::Iterators(_)) => Change::Iterators,
        (None, _) if site.const_keyword.is_some() => Change::CastOfConstant,
        (None, _) => Change::Cast,
    }
}
