//! What is found in one file: its alarms, and a verdict on each copy.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use sysm_analysis::{ErrorReporter, Violation};
use sysm_base::flow::{Effect, Graph, Need, Site};
use sysm_base::{Diagnostic, Pragmas, Reason, Source, Span, unproved};
use sysm_cpp_extract::{BodyText, ListedCopy, MoveForm, Rewrite, SiteText, text_of};
use sysm_facts::{Function, FunctionId, SiteId};
use sysm_ilcr::{Choice, explain};
use sysm_loans::{Flow, Proposal};

use super::agree::Found;
use super::loops::repeating_sites;
use super::prover::{Edits, Prover, Wishes};
use super::ruling::Ruling;
use crate::key::Key;
use crate::link::File;
use crate::options::{Options, Task};
use crate::report::{Change, CopySite, Detail, FileResult, Verdict};

/// It has nothing of the rest of the program but its prover, all of whose knowledge the memo follows.
pub(crate) struct Decider<'d> {
    pub prover: Prover<'d>,
    pub options: &'d Options,
    pub is_whole_program: bool,
}

impl Decider<'_> {
    /// What all its readings agree on. If signatures may change, there is a ruling for each function of each.
    pub fn file(&self, file: &File, rulings: Option<Vec<Vec<Ruling>>>) -> FileResult {
        let Decider { prover, options, is_whole_program } = self;
        let key = ("file", file.key(), &rulings, Key::of_value(options), is_whole_program, prover.checker.is_some());
        prover.analysis.program.recall(key, || {
            let text = file.text.as_ref().map(|(_, bytes)| text_of(bytes));
            let readings = text.iter().flat_map(|text| (0..).zip(&file.readings).map(move |it| (text, it)));
            let found = readings.map(|(text, (at, own))| {
                self.reading(text, own, &file.readers[at], rulings.as_ref().map(|it| &it[at]))
            });
            let has = |symbols: &[_]| prover.analysis.program.has_any(symbols);
            let leads = file.notes.iter().flat_map(|notes| &notes.leads);
            let leads = leads.filter(|lead| lead.needs.chunks(1).all(has) && !has(&lead.unless));
            let lists_copies = matches!(options.task, Task::Explain | Task::Profile);
            let listed = file.notes.iter().filter(|_| lists_copies).flat_map(|notes| notes.copies.clone());
            let mut advice = Vec::from_iter(file.notes.iter().flat_map(|notes| notes.advice.clone()));
            advice.extend(leads.map(|lead| lead.advice.clone()));
            advice.sort_by_key(|advice| (advice.span, advice.code));
            advice.dedup_by_key(|advice| (advice.span, advice.code));
            FileResult {
                advice,
                listed: dearest_of_each(listed.collect()),
                is_read_as_c: file.is_read_as_c,
                omits_include: options.omits_include,
                outline: file.notes.first().map(|notes| notes.outline.clone()).unwrap_or_default(),
                ..found.reduce(Found::agree).unwrap_or_default().finish()
            }
        })
    }

    fn is_reported(&self, site: &SiteText) -> bool {
        !site.is_hidden
            && (site.reference.as_ref().is_none_or(|it| matches!(it.rewrite, Some(Rewrite::Update | Rewrite::Result)))
                || self.reports_references())
    }

    /// An explanation reports references even where they aren't asked for.
    fn reports_references(&self) -> bool {
        self.options.refs || self.options.task == Task::Explain
    }

    fn reading<'f>(
        &self,
        file: &(Source, Pragmas),
        bodies: &[(FunctionId, BodyText)],
        unit: &'f str,
        rulings: Option<&Vec<Ruling>>,
    ) -> Found<'f> {
        let (mut found, mut instances) = (Found::default(), BTreeMap::<Span, Vec<_>>::new());
        let wishes = Wishes { prefers_references: self.options.refs, ..Wishes::default() };
        let plain = Ruling { wishes, ..Ruling::default() };
        for (index, (id, text)) in bodies.iter().enumerate() {
            let offsets = self.body(file, *id, text, rulings.map_or(&plain, |it| &it[index]), &mut found.result);
            instances.entry(text.span).or_default().push((text, offsets));
        }
        instances.into_iter().for_each(|(span, instances)| found.add_function(span, unit, &instances));
        for copy in found.result.copies.values_mut() {
            copy.reader.get_or_insert_with(|| unit.into());
        }
        found
    }

    /// Adds what one function has to `result`, and gives the offsets of its copies.
    fn body(
        &self,
        (source, pragmas): &(Source, Pragmas),
        id: FunctionId,
        text: &BodyText,
        ruling: &Ruling,
        result: &mut FileResult,
    ) -> BTreeSet<u32> {
        let (function, explains) = (self.prover.analysis.program.function(id), self.options.task == Task::Explain);
        if self.reports_references() {
            result.declined.extend(text.no_references.iter().map(|it| (it.name.start, CopySite::of_variable(it))));
        }
        let has_sites = self.options.task != Task::Check && text.sites.iter().any(|site| self.is_reported(site));
        if !has_sites && !explains && text.moves.is_empty() && !function.may_take() {
            return BTreeSet::new();
        }
        let proposal = Proposal::of(self.prover.analysis, id);
        let (flow, graph) = (&proposal.flow, &proposal.flow.graph);
        let violations = uses_after_moves(graph);
        let reporter = ErrorReporter { source, pragmas, graph, only_writes_demand_cells: false };
        let copy_instead = |site: &Site, error: Diagnostic| error.with_fix(text.copy_edits(site).into_iter().flatten());
        result.findings.extend(reporter.errors(&violations, &copy_instead));
        let choices = if has_sites || explains { sysm_ilcr::choose(graph) } else { Vec::new() };
        if explains {
            result.explanation += &explain::body(source, graph, &choices, violations.is_empty());
            result.explanation.push('\n');
        }
        if !has_sites {
            return BTreeSet::new();
        }
        let edits = violations.is_empty().then(|| self.prover.edits_from(id, &proposal, &choices, &ruling.wishes));
        for (site, refusal) in edits.iter().flat_map(|edits| &edits.unproved) {
            let (own, span) = (&text.sites[site.index()], function.sites[site.index()].span);
            let edit = if own.reference.is_some() { "reference" } else { "move" };
            result.findings.extend(self.is_reported(own).then(|| unproved(source, span, edit, &refusal.to_string())));
        }
        let mut takes = vec![0; choices.len()];
        for (index, op) in graph.ops().iter().enumerate() {
            if let Effect::Take(site) = op.effect {
                takes[site.index()] = index;
            }
        }
        let repeated = repeating_sites(function);
        let body = Body { source, function, text, ruling, flow, choices, takes, repeated, edits };
        let mut offsets = BTreeSet::new();
        for copy in self.copies(&body) {
            let is_wanted = self.options.refs
                || !matches!(copy.change, Change::Capture | Change::Temporary | Change::WriteBack | Change::Loan);
            let is_listed = !copy.is_variable() || (copy.is_edited() && is_wanted);
            offsets.extend(is_listed.then_some(copy.span.start));
            // A fold or a template can run one piece of text twice, and a move has to suit both.
            let copies = if is_listed { &mut result.copies } else { &mut result.declined };
            copies.entry(copy.span.start).and_modify(|known| known.agree_with(&copy)).or_insert(copy);
        }
        offsets
    }

    fn copies(&self, body: &Body<'_>) -> Vec<CopySite> {
        let with_needs = |site: SiteId| {
            let mut own = body.copy(site, self.is_whole_program)?;
            let needs = body.function.sites[site.index()].needs.iter();
            needs.filter_map(|&need| body.copy(need, self.is_whole_program)).for_each(|need| own.depend_on(need));
            Some(own)
        };
        let reported = (0..).map(SiteId).zip(&body.text.sites).filter(|(_, text)| self.is_reported(text));
        let mut copies = Vec::from_iter(reported.filter_map(|(site, _)| with_needs(site)));
        // A capture by reference, or a loan, has the span of the copy that it replaces.
        let replaces = |copy: &CopySite| matches!(copy.change, Change::Capture | Change::Loan);
        let captures = copies.iter().filter(|it| self.options.refs && replaces(it) && it.is_edited());
        let captured = BTreeSet::from_iter(captures.map(|it| it.span));
        copies.retain(|copy| replaces(copy) || !captured.contains(&copy.span));
        copies
    }
}

/// One for each piece of text, in order, though each instantiation and each unit has its own.
fn dearest_of_each(mut copies: Vec<ListedCopy>) -> Vec<ListedCopy> {
    copies.sort_by_key(|copy| (copy.span, copy.is_incidental, Reverse(copy.weight), copy.reason != Reason::Conversion));
    copies.dedup_by_key(|copy| (copy.span, copy.is_incidental));
    copies
}

fn uses_after_moves(graph: &Graph) -> Vec<Violation> {
    let (ops, mut violations) = (graph.ops(), sysm_analysis::violations(graph));
    let possible = sysm_theories::possible_demands(graph, violations.iter().map(|it| it.demand));
    violations.retain(|violation| possible.contains(&violation.demand));
    // Two operands that move from one object are one mistake, whichever runs first.
    let causes = BTreeSet::from_iter(violations.iter().filter_map(|it| Some(ops[it.cause?].span)));
    violations.retain(|it| {
        ops[it.demand].effect != Effect::Demand(Need::Unsequenced) || !causes.contains(&ops[it.demand].span)
    });
    violations
}

/// All that was found of one function.
struct Body<'b> {
    source: &'b Source,
    function: &'b Function,
    text: &'b BodyText,
    ruling: &'b Ruling,
    flow: &'b Flow,
    /// For each site of the graph: what ILCR chose, and its operation.
    choices: Vec<Choice>,
    takes: Vec<usize>,
    repeated: BTreeSet<SiteId>,
    /// `None` if it has a use after a move.
    edits: Option<Edits>,
}

impl Body<'_> {
    /// `None` for a site that isn't in the graph, or whose edit is a change to a signature.
    fn copy(&self, site: SiteId, is_whole_program: bool) -> Option<CopySite> {
        let (Body { source, flow, .. }, edits, index) = (self, self.edits.as_ref(), site.index());
        let (facts, text, own, graph) =
            (&self.function.sites[index], &self.text.sites[index], flow.sites[index]?, &flow.graph);
        let declined = edits.and_then(|edits| edits.declined.get(&site));
        let (obstacle, reference) = (declined.or(flow.obstacles[index].as_ref()), text.reference.as_ref());
        let ruled = reference.and_then(|reference| self.ruling.parameters.get(&reference.shared_slot?));
        let mut chain = obstacle.map(|obstacle| obstacle.chain.clone()).unwrap_or_default();
        let mut detail = ruled.and_then(|(_, line)| line.clone());
        let (take, repeats) = (self.takes[own.index()], self.repeated.contains(&site));
        let reason = match self.choices[own.index()] {
            _ if reference.is_some_and(|it| it.needs_whole_program) && !is_whole_program => Some(Reason::CallerReads),
            _ if let Some(&(reason, _)) = ruled => Some(reason?),
            _ if edits.is_some_and(|edits| edits.is_made(site)) => None,
            _ if declined.is_some() || graph.site(own).pinned.is_some() => obstacle.map(|obstacle| obstacle.reason),
            Choice::Kept(keeper) => {
                let span = graph.ops()[keeper.op].span;
                let sentence = match span == facts.span {
                    false => explain::keeping_use(source, graph, take, keeper),
                    true if repeats && keeper.goes_round => "the next round of the loop needs it".into(),
                    true => "this expression reads it more than once".into(),
                };
                (chain, detail) = (vec![span], Some(Detail::Use(sentence)));
                Some(Reason::UsedAgain)
            }
            Choice::Unreachable => Some(Reason::Unreachable),
            _ => Some(match edits {
                None => Reason::UseAfterMove,
                Some(edits) if edits.unproved.contains_key(&site) => Reason::Unproved,
                Some(_) => Reason::Replaced,
            }),
        };
        let verdict = match reason {
            Some(reason) => Verdict::Stays(reason, detail),
            None => {
                Verdict::Edited(reference.map_or_else(|| text.move_edits(source, facts.span), |it| it.edits.clone()))
            }
        };
        let assumptions = flow.assumptions[index].clone();
        let accepted = edits.and_then(|edits| edits.doubts.get(&site).copied());
        let trusting = (reason.is_none() && !assumptions.is_empty()).then_some(Reason::MayEscape);
        Some(CopySite {
            in_loop: repeats && graph.regions_around(take).any(|(_, region)| region.is_loop),
            doubt: obstacle.map(|obstacle| obstacle.reason).or(accepted).or(trusting),
            chain,
            assumptions,
            is_cheap: text.is_cheap,
            is_in_macro: text.is_in_macro,
            has_share: facts.share.is_some(),
            copied: reference.and_then(|reference| reference.source),
            reader: self.text.instance.clone(),
            ..CopySite::new(facts.span, &facts.type_name, verdict, change_of(text))
        })
    }
}

fn change_of(site: &SiteText) -> Change {
    match (&site.reference, site.form) {
        (Some(reference), _) if reference.is_capture => Change::Capture,
        (Some(reference), _) => match reference.rewrite {
            None => Change::Reference,
            Some(Rewrite::Update) => Change::Update,
            Some(Rewrite::Result) => Change::Result,
            Some(Rewrite::Temporary) => Change::Temporary,
            Some(Rewrite::WriteBack) => Change::WriteBack,
            Some(Rewrite::Loan) => Change::Loan,
        },
        (None, MoveForm::Implied) => Change::Constant,
        (None, MoveForm::Iterators(_)) => Change::Iterators,
        (None, _) if site.const_keyword.is_some() => Change::CastOfConstant,
        (None, _) => Change::Cast,
    }
}
