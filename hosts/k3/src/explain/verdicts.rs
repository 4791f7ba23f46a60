//! What the machine does at each place of the System M that takes a value, and why.

use rustc_hash::{FxHashMap, FxHashSet};
use sysm_analysis::{Demands, Keeper, shared_loop};
use sysm_base::flow::{Ask, Bid, Graph, SiteId};
use sysm_base::{Reason, Span};
use sysm_calculus::Program as SystemM;
use sysm_semantics::Executable;
use sysm_semantics::code::Op;
use sysm_system_m::EditMap;

use crate::code::{Holder, Use};
use crate::files::Files;
use crate::program::Translated;

const ELEMENT: &str = "it is an element, which its collection keeps";

#[derive(Clone)]
pub(crate) struct Verdict {
    pub bid: Bid,
    /// Only a copy has one.
    pub reason: Option<Reason>,
    pub why: String,
    /// The later use in K3 that keeps a copy.
    pub keeper: Option<Span>,
    pub in_loop: bool,
}

/// The System M that the machine runs.
pub(crate) struct Bidden {
    pub program: SystemM,
    /// Back to the text with no bids.
    pub map: EditMap,
    /// One for each of the text's uses.
    pub verdicts: Vec<Verdict>,
}

impl Verdict {
    pub fn new(bid: Bid, why: impl Into<String>) -> Self {
        Verdict { bid, reason: None, why: why.into(), keeper: None, in_loop: false }
    }

    fn copied(reason: Reason, why: impl Into<String>) -> Self {
        Verdict { reason: Some(reason), ..Verdict::new(Bid::Copy, why) }
    }

    pub fn referred() -> Self {
        Verdict::new(Bid::Ref, "neither it nor its source changes while it is in use")
    }

    /// The higher, the more it costs.
    pub fn rank(&self) -> u8 {
        match self.bid {
            Bid::Ref => 0,
            Bid::Move => 1,
            Bid::Copy => 2,
        }
    }
}

struct Judge<'a> {
    files: &'a Files,
    translated: &'a Translated,
    program: &'a SystemM,
    map: &'a EditMap,
    /// The index of the use that ends at each offset of the text with no bids.
    ends: FxHashMap<u32, usize>,
}

impl Bidden {
    pub fn of(files: &Files, translated: &Translated) -> Bidden {
        let ((program, map), uses) = (translated.with_mapped_bids(), &translated.lowered.text.uses);
        let ends = uses.iter().enumerate().map(|(index, it)| (it.span.end, index)).collect();
        let judge = Judge { files, translated, program: &program, map: &map, ends };
        // Unless the machine says otherwise, it only reads a value where it lies.
        let mut verdicts = Vec::from_iter(uses.iter().map(|it| match it.holder {
            Holder::Key => Verdict::copied(Reason::LibraryCopy, "a collection keeps its own copy of a new key"),
            _ => Verdict::referred(),
        }));
        judge.elements(&mut verdicts);
        let graphs = program.lower_for_aliases().graphs;
        let bodies = FxHashMap::from_iter(graphs.iter().map(|graph| (graph.span(), graph)));
        let mut loops = FxHashSet::default();
        for graph in &graphs {
            judge.variables(graph, &mut verdicts);
            judge.arguments(graph, &bodies, &mut verdicts);
            let looped = (0..graph.ops().len()).filter(|&op| graph.regions_around(op).any(|(_, it)| it.is_loop));
            loops.extend(looped.map(|op| program.source().line(graph.ops()[op].span.start)));
        }
        for (verdict, it) in verdicts.iter_mut().zip(uses) {
            verdict.in_loop = loops.contains(&translated.program.source().line(it.span.start));
        }
        Bidden { program, map, verdicts }
    }
}

impl Judge<'_> {
    /// The use that ends where `span` of the text with bids does.
    fn use_at(&self, span: Span) -> Option<(usize, &Use)> {
        let index = *self.ends.get(&self.map.old_offset(span.end))?;
        Some((index, &self.translated.lowered.text.uses[index]))
    }

    /// Elements have no bids, so only the machine's code tells what becomes of them.
    fn elements(&self, verdicts: &mut [Verdict]) {
        let executable = Executable::compile(self.program).expect("lowering makes no static error");
        let (code, source) = (executable.code(), self.program.source());
        for (op, origin) in code.ops.iter().zip(&code.origins) {
            let is_taken_out = match *op {
                Op::At { owned: true, overwritten_by, .. } | Op::Field { owned: true, overwritten_by, .. } => {
                    overwritten_by.is_some()
                }
                Op::Claim { target, .. } => {
                    let end = code.targets[target as usize].span.end;
                    source.slice(Span::new(source.line_span(source.line(end)).start, end)).trim_start()
                        == source.slice(origin.span)
                }
                _ => continue,
            };
            let Some((index, Use { holder: Holder::Element, .. })) = self.use_at(origin.span) else { continue };
            verdicts[index] = if is_taken_out {
                Verdict::new(Bid::Move, "it is an element that is changed where it lies")
            } else {
                Verdict::copied(Reason::NotOwned, ELEMENT)
            };
        }
    }

    fn variables(&self, graph: &Graph, verdicts: &mut [Verdict]) {
        let demands = Demands::of(graph);
        for (id, site) in graph.site_ids() {
            let Some((index, it)) = self.use_at(site.span) else { continue };
            let root = graph.places().root(site.place);
            let is_forwarded = graph.parameters().iter().any(|each| each.place == root && each.ask == Ask::Fwd);
            verdicts[index] = match (site.bid, &it.holder) {
                (Bid::Ref, _) => Verdict::referred(),
                (Bid::Move, _) if !is_forwarded => Verdict::new(Bid::Move, "this is the last use of its value"),
                (_, Holder::Global(name)) => {
                    Verdict::copied(Reason::NotOwned, format!("`{name}` is a global, which outlives the trigger"))
                }
                (_, Holder::Loop) if site.is_alias => Verdict::copied(Reason::NotOwned, ELEMENT),
                _ if let Some(keeper) = demands.keeper(id) => self.kept(graph, id, keeper),
                _ if site.is_alias || is_forwarded => {
                    Verdict::copied(Reason::OfAlias, "it may refer to a value that its owner still needs")
                }
                _ => Verdict::copied(Reason::OfAlias, "a reference to it may still be in use"),
            };
        }
    }

    fn kept(&self, graph: &Graph, site: SiteId, keeper: Keeper) -> Verdict {
        let span = graph.ops()[keeper.op].span;
        let named = self.use_at(span).and_then(|(_, it)| it.site).map(|site| self.translated.lowered.sites[site].at);
        // An operand of the library stands for the site that gave it its value, which may be this very one.
        let own = self.use_at(graph.site(site).span).and_then(|(_, it)| it.site);
        let is_own = self.use_at(span).is_some_and(|(_, it)| it.site == own);
        let origin = self.translated.origin(self.program.source().line(span.start));
        let at = named.filter(|_| !is_own).or(origin).map(|at| at.span);
        let place = match at {
            Some(at) if self.files.is_in_main(at) => format!(" on line {}", self.files.main().source.line(at.start)),
            Some(at) => format!(" at {}", self.files.place(at)),
            None => String::new(),
        };
        let goes_round = keeper.goes_round && shared_loop(graph, graph.op_of(site), keeper.op).is_some();
        let round = if goes_round { ", in the next round of the loop" } else { "" };
        Verdict { keeper: at, ..Verdict::copied(Reason::UsedAgain, format!("it is used again{place}{round}")) }
    }

    /// A reference is copied after all, if its parameter owns its value.
    fn arguments(&self, graph: &Graph, bodies: &FxHashMap<Span, &Graph>, verdicts: &mut [Verdict]) {
        for call in graph.calls() {
            for (position, site) in call.arguments.iter().enumerate() {
                let Some(site) = site.map(|site| graph.site(site)).filter(|site| site.bid == Bid::Ref) else {
                    continue;
                };
                let owns = |callee: &&Graph| callee.parameters().get(position).is_some_and(|it| it.ask != Ask::Ref);
                let is_owned = match call.callee {
                    Some(callee) => bodies.get(&callee).is_none_or(owns),
                    None => bodies.values().filter(|body| body.name() == "closure").any(owns),
                };
                if is_owned && let Some((index, _)) = self.use_at(site.span) {
                    let why = "it is still needed here, and the function may keep or change it";
                    verdicts[index] = Verdict::copied(Reason::Receiver, why);
                }
            }
        }
    }
}
