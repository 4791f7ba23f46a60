//! One version of a System M file. Each body is analysed, and proved, only when something asks.

use std::sync::OnceLock;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use sysm_base::flow::{Bid, Graph, SiteId};
use sysm_base::host::bids::{BidSite, Bids, Change, touches};
use sysm_base::host::navigation::Navigation;
use sysm_base::{AnyError, Code, Diagnostic, Edit, Source, Span, flow};
use sysm_calculus::resolved::Routine;
use sysm_calculus::syntax::Function;
use sysm_calculus::{Body, Program, Refusal, Revision};
use sysm_ilcr::Choice;
use sysm_ilcr::explain::verdict;
use sysm_theories::Unproved;

use super::occurrence::{Occurrence, occurrences};
use super::scalars::scalars;
use crate::analysed::AnalysedBody;
use crate::pipeline::move_hint;

/// Enough operations to be worth a second thread.
const LARGE_BODY_OPS: usize = 4096;
const BODIES_PER_TASK: usize = 64;
const SITES_PER_TASK: usize = 512;

/// A System M file as an editor sees it.
pub struct Document {
    pub(super) program: Program,
    /// Why the text was not read. The program is then empty.
    pub(super) refusal: Option<Diagnostic>,
    static_errors: Vec<Diagnostic>,
    /// The bodies without a syntax or static error, in source order.
    pub(super) bodies: Vec<LoweredBody>,
    occurrences: OnceLock<Vec<Occurrence>>,
}

pub(super) struct LoweredBody {
    pub analysed: AnalysedBody,
    scalars: FxHashSet<Box<str>>,
    /// For each move that ILCR chose, by the span of its name, z3's answer.
    proofs: OnceLock<FxHashMap<Span, Result<SiteId, Unproved>>>,
}

#[derive(Debug, thiserror::Error)]
enum NoMove {
    /// With the site's own reason.
    #[error("{0}")]
    NotChosen(String),
    #[error("`{0}` stays a copy, since its move was not proved: {1}")]
    Unproved(String, Unproved),
}

impl Document {
    /// Parses `text`. Whatever is wrong with it becomes a finding.
    pub fn new(text: &str) -> Self {
        match Program::parse(text) {
            Ok(program) => Document::of(program, Vec::new()),
            Err(refusal) => Document::refused(text, &refusal),
        }
    }

    /// Like [`Document::new`], but the functions that are as in this one aren't parsed or analysed again.
    #[must_use]
    pub fn revised(self, text: &str) -> Self {
        match self.program.reparse(text) {
            Ok((program, revision)) => {
                Document::of(program, self.bodies.into_iter().filter_map(|body| body.carried_over(revision?)).collect())
            }
            Err(refusal) => Document::refused(text, &refusal),
        }
    }

    /// `known` are some of the program's functions, in source order.
    fn of(program: Program, known: Vec<LoweredBody>) -> Self {
        let is_known = |function: &Function| known.binary_search_by_key(&function.span, |it| it.graph().span()).is_ok();
        let mut unknown = program.bodies();
        unknown.retain(|body| !body.function.is_some_and(is_known));
        let (mut bodies, static_errors) = program.map_routines(unknown, |routine| LoweredBody::new(&program, routine));
        bodies.extend(known);
        bodies.sort_by_key(|body| body.graph().span().start);
        Document { program, refusal: None, static_errors, bodies, occurrences: OnceLock::new() }
    }

    fn refused(text: &str, refusal: &Refusal) -> Self {
        let span = match *refusal {
            Refusal::TooDeep { line } => Source::new(text).line_span(line),
            Refusal::TooLarge => Span::at(0),
        };
        Document { refusal: Some(Diagnostic::new(Code::Syntax, span, refusal.to_string())), ..Document::new("") }
    }

    pub(super) fn occurrences(&self) -> &[Occurrence] {
        self.occurrences.get_or_init(|| occurrences(&self.program))
    }

    pub(super) fn occurrence_at(&self, offset: u32) -> Option<&Occurrence> {
        let all = self.occurrences();
        all.get(all.partition_point(|each| each.span.end < offset)).filter(|each| touches(each.span, Span::at(offset)))
    }

    /// The occurrences that stand for the same thing as `one`.
    pub(super) fn namesakes<'a>(&'a self, one: &'a Occurrence) -> impl Iterator<Item = &'a Occurrence> {
        let name = self.program.text(one.span);
        self.occurrences().iter().filter(move |each| each.symbol == one.symbol && self.program.text(each.span) == name)
    }

    /// The lowered form of a function, or of the top level.
    pub(super) fn lowered(&self, function: Option<&Function>) -> Option<&LoweredBody> {
        let span = Body { program: &self.program, function }.span();
        let first = self.bodies.partition_point(|body| body.graph().span().start < span.start);
        // A function may fill the whole file, and then it follows the top level.
        let mut alike = self.bodies[first..].iter().take(2).filter(|body| body.graph().span() == span);
        alike.find(|body| (body.graph().name() == "top level") == function.is_none())
    }

    fn sites_of(&self, lowered: &LoweredBody, range: Span) -> Vec<BidSite> {
        let (graph, source) = (lowered.graph(), self.program.source());
        let is_wanted = |site: &flow::Site| touches(site.keyword.unwrap_or(site.span).to(site.span), range);
        let wanted = Vec::from_iter(graph.site_ids().filter(|(_, site)| is_wanted(site)));
        if wanted.is_empty() {
            return Vec::new();
        }
        if graph.ops().len() >= LARGE_BODY_OPS {
            rayon::join(|| lowered.analysed.errors(&self.program), || lowered.analysed.choices());
        }
        let choices = lowered.analysed.errors(&self.program).is_safe.then(|| lowered.analysed.choices());
        let describe = |(id, site): (SiteId, &flow::Site)| {
            let choice = choices.map(|choices| choices[id.index()]);
            let name = sysm_base::spell(source, site.span).into_owned();
            let verdict = match choice {
                Some(choice) => verdict(source, graph, id, choice),
                None => "is left as written: this body is not partition-safe".into(),
            };
            let reason = ["`", &name, "` ", &verdict].concat();
            let moves = choice == Some(Choice::Move);
            BidSite {
                keyword: site.keyword,
                inferred: choice.map(|_| if moves { Bid::Move } else { site.bid }.keyword()),
                fix: moves.then(|| ["Move `", &name, "`"].concat()),
                chain: match choice {
                    Some(Choice::Kept(keeper)) => vec![graph.ops()[keeper.op].span],
                    _ => Vec::new(),
                },
                is_scalar: lowered.scalars.contains(&*name),
                ..BidSite::new(site.span, name, site.bid, reason)
            }
        };
        wanted.into_par_iter().with_min_len(SITES_PER_TASK).map(describe).collect()
    }

    fn proved_move(&self, site: &BidSite) -> Result<Edit, NoMove> {
        // The innermost body around the name, or else an outer one, of which it is a capture's source.
        let before = self.bodies.partition_point(|body| body.graph().span().start <= site.span.start);
        let mut around = self.bodies[..before].iter().rev().filter(|body| body.graph().span().covers(site.span));
        let answer = around.find_map(|body| Some((body, body.proofs(&self.program).get(&site.span)?)));
        match answer {
            Some((body, Ok(id))) => Ok(Program::rebid(body.graph().site(*id), Bid::Move)),
            Some((_, Err(reason))) => Err(NoMove::Unproved(site.name.clone(), reason.clone())),
            None => Err(NoMove::NotChosen(site.reason.clone())),
        }
    }
}

impl LoweredBody {
    fn new(program: &Program, routine: Routine<'_>) -> Self {
        let scalars = scalars(&routine);
        LoweredBody { analysed: AnalysedBody::new(program.graph_of(routine)), scalars, proofs: OnceLock::new() }
    }

    pub fn graph(&self) -> &Graph {
        &self.analysed.graph
    }

    /// Proofs name places in the old text, so they are dropped.
    fn carried_over(mut self, revision: Revision) -> Option<Self> {
        self.proofs.take();
        self.analysed.carry_over(revision).then_some(self)
    }

    fn proofs(&self, program: &Program) -> &FxHashMap<Span, Result<SiteId, Unproved>> {
        self.proofs.get_or_init(|| {
            let proof = sysm_theories::prove_moves(self.graph(), &Vec::from_iter(self.analysed.proposed(program)));
            let proved = proof.proved.into_iter().map(|id| (id, Ok(id)));
            let unproved = proof.unproved.into_iter().map(|(id, reason)| (id, Err(reason)));
            proved.chain(unproved).map(|(id, answer)| (self.graph().site(id).span, answer)).collect()
        })
    }
}

impl Bids for Document {
    fn navigation(&self) -> Option<&dyn Navigation> {
        Some(self)
    }

    fn findings(&self) -> Vec<Diagnostic> {
        let mut findings: Vec<_> = self.refusal.iter().chain(&self.static_errors).cloned().collect();
        for body in &self.bodies {
            findings.extend(body.analysed.errors(&self.program).findings.iter().cloned());
            let proposed = body.analysed.proposed(&self.program).map(|id| body.graph().site(id));
            let explicit = proposed.filter(|site| site.keyword.is_some());
            findings.extend(explicit.map(|site| move_hint(self.program.source(), site)));
        }
        findings.sort_by_key(|finding| finding.span);
        findings
    }

    fn sites(&self, range: Span) -> Vec<BidSite> {
        let bodies = Vec::from_iter(self.bodies.iter().filter(|body| touches(body.graph().span(), range)));
        let tasks = bodies.into_par_iter().with_min_len(BODIES_PER_TASK);
        let by_body: Vec<_> = tasks.map(|body| self.sites_of(body, range)).collect();
        let mut sites = Vec::with_capacity(by_body.iter().map(Vec::len).sum());
        by_body.into_iter().for_each(|some| sites.extend(some));
        sites.sort_by_key(|site| site.span);
        sites
    }

    fn edits(&self, site: &BidSite, change: Change) -> Result<Vec<Edit>, AnyError> {
        let source = self.program.source();
        Ok(vec![match (change, site.keyword) {
            (Change::Move, _) => self.proved_move(site)?,
            (Change::Copy, Some(keyword)) => Edit::new(keyword, "copy"),
            (Change::Copy, None) => Edit::new(Span::at(site.span.start), "copy "),
            (Change::Keep, _) => {
                let line = source.line_span(source.line(site.span.start));
                let end = line.start + source.slice(line).trim_end().len() as u32;
                Edit::new(Span::new(end, line.end), " // sysm: keep")
            }
        }])
    }
}
