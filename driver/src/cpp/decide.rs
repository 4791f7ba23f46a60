//! What one reading of a file finds: its alarms, and a verdict on each copy.

use std::collections::{BTreeMap, BTreeSet};

use sysm_calculus::flow::{Effect, Site};
use sysm_calculus::{Diagnostic, Pragmas, Source, Span};
use sysm_cpp::BodyText;
use sysm_facts::{FunctionId, Op, Program, Reason, SiteId};
use sysm_ilcr::Choice;
use sysm_loans::{Analysis, Flow, Obstacle};
use sysm_theories::Checker;

use super::loops::repeating_blocks;
use super::{CopySite, FileResult, Task, Verdict};
use crate::errors::Teller;
use crate::pointers::{Edits, find_edits};
use crate::{explain, moves};

pub(super) struct Decider<'d> {
    pub program: &'d Program,
    pub analysis: &'d Analysis<'d>,
    pub checker: Option<&'d Checker<'d>>,
    pub task: Task,
    pub refs: bool,
    /// No other file could declare a function of this one.
    pub is_whole_program: bool,
}

impl Decider<'_> {
    pub fn file(&self, source: &Source, pragmas: &Pragmas, bodies: &[(FunctionId, BodyText)]) -> FileResult {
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
        }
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
        let function = self.program.function(id);
        if self.refs {
            result.declined.extend(text.no_references.iter().map(|it| (it.name.start, CopySite::of_variable(it))));
        }
        let may_take = |(op, _): &(Op, Span)| matches!(op, Op::Call(call) if call.given().any(|(_, argument)| argument.cast.is_some()));
        let has_sites = self.task != Task::Check && text.sites.iter().any(|site| self.refs || site.reference.is_none());
        if !has_sites && text.moves.is_empty() && !function.ops.iter().any(may_take) && self.task != Task::Explain {
            return BTreeSet::new();
        }
        let flow = self.analysis.flow(id);
        let mut violations = sysm_analysis::violations(&flow.graph);
        violations.retain(|violation| !sysm_theories::is_ruled_out(&flow.graph, violation.demand));
        let teller = Teller { source, pragmas, graph: &flow.graph, is_cpp: true };
        let copy_instead = |site: &Site, error: Diagnostic| error.with_fix(text.copy_edits(site).into_iter().flatten());
        result.findings.extend(teller.errors(&violations, &copy_instead));
        if self.task == Task::Explain {
            result.explanation += &explain::body(source, &flow.graph, violations.is_empty());
            result.explanation.push('\n');
        }
        if !has_sites {
            return BTreeSet::new();
        }
        let edits = violations.is_empty().then(|| find_edits(self.program, self.analysis, self.checker, id, &flow));
        let is_asked = |(site, _): &&(SiteId, String)| self.refs || text.sites[site.index()].reference.is_none();
        for (site, reason) in edits.iter().flat_map(|edits| &edits.unproved).filter(is_asked) {
            let edit = if text.sites[site.index()].reference.is_some() { "reference" } else { "move" };
            result.findings.push(moves::unproved(source, function.sites[site.index()].span, edit, reason));
        }
        let mut offsets = BTreeSet::new();
        for (copy, is_listed) in self.copies(source, id, text, &flow, edits.as_ref()) {
            offsets.extend(is_listed.then_some(copy.span.start));
            // A fold or a template can run one piece of text twice, and a move has to suit both.
            let copies = if is_listed { &mut result.copies } else { &mut result.declined };
            copies.entry(copy.span.start).and_modify(|known| known.agree_with(&copy)).or_insert(copy);
        }
        offsets
    }

    /// Each site, and whether it is a copy or an edit rather than a variable that stays as it is.
    fn copies(
        &self,
        source: &Source,
        id: FunctionId,
        text: &BodyText,
        flow: &Flow,
        edits: Option<&Edits>,
    ) -> Vec<(CopySite, bool)> {
        let (function, graph, choices) = (self.program.function(id), &flow.graph, sysm_ilcr::choose(&flow.graph));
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
            let keeper =
                if let (Choice::Kept(keeper), false) = (choices[own.index()], is_held) { Some(keeper) } else { None };
            let reason = match choices[own.index()] {
                _ if text
                    .reference
                    .as_ref()
                    .is_some_and(|reference| reference.needs_whole_program && !self.is_whole_program) =>
                {
                    Some(Reason::CallerReads)
                }
                _ if made.contains(&site) => None,
                _ if is_held => obstacle.map(|obstacle| obstacle.reason),
                Choice::Kept(_) => Some(Reason::UsedAgain),
                Choice::Unreachable => Some(Reason::Unreachable),
                _ => Some(if edits.is_some() { Reason::Unproved } else { Reason::UseAfterMove }),
            };
            let verdict = match (reason, &text.reference) {
                (Some(reason), _) => Verdict::Stays(reason.text().into()),
                (None, Some(reference)) => Verdict::Alias(reference.edits.clone()),
                (None, None) => Verdict::Move(text.move_edits(source, facts.span).into()),
            };
            let in_loop = repeated.contains(&site) && graph.regions_around(ops[&own]).any(|(_, region)| region.is_loop);
            let keeper = keeper.map(|keeper| match graph.ops()[keeper.op].span {
                span if span != facts.span => (span, explain::keeping_use(source, graph, ops[&own], keeper)),
                span if repeated.contains(&site) && keeper.goes_round => {
                    (span, "the next round of the loop needs it".into())
                }
                span => (span, "this expression reads it more than once".into()),
            });
            let doubt = obstacle.map(|obstacle| obstacle.reason).or(self.program.obstacle(facts));
            let copy = CopySite {
                span: facts.span,
                type_name: facts.type_name.clone(),
                in_loop,
                verdict,
                chain: keeper
                    .as_ref()
                    .map(|&(span, _)| vec![span])
                    .or(obstacle.map(|obstacle| obstacle.chain.clone()))
                    .unwrap_or_default(),
                keeper,
                doubt: doubt.map(|doubt| doubt.text().into()),
                reason,
                assumptions: flow.assumptions[site.index()].clone(),
                is_cheap: text.is_cheap,
                is_in_macro: text.is_in_macro,
                is_variable: text.reference.is_some(),
                copied: text.reference.as_ref().and_then(|reference| reference.source),
            };
            Some((copy, text.reference.is_none() || reason.is_none()))
        };
        let is_asked = |site: &SiteId| self.refs || text.sites[site.index()].reference.is_none();
        (0..function.sites.len() as u32).map(SiteId).filter(is_asked).filter_map(copy).collect()
    }
}
