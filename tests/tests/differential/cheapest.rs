//! `infer --refs` against every choice of bids and asks, and its optimiser against every assignment.

use fastrand::Rng;
use sysm_base::flow::{Ask, Bid, Definitions, Effect, Graph, Origin, SiteId};
use sysm_base::{Edit, Span};
use sysm_calculus::Program;

use crate::support::{Case, case_count, is_safe, seed};

const MOST_CHOICES: usize = 1500;

fn small_program(random: &mut Rng) -> String {
    let mut pick = |choices: &[&'static str]| choices[random.usize(..choices.len())];
    let body = pick(&["return len(p.a)", "return p.a", "q = p; return len(q.a)", "p.a = [2]; p?", "q = p.a; p?; q?"]);
    let statements = [
        "y = x",
        "y = x",
        "z = y",
        "x = z",
        "x.a = [3]",
        "y.b = 1",
        "x?",
        "y?",
        "w = [x]",
        "w = f(x)",
        "w = f(y)",
        "w = f({a = [1]})",
        "for i in [1, 2] { w = f(x) }",
        "for i in [1, 2] { z = y; z? }",
        "for e in x.a { e? }",
    ];
    let middle = [(); 4].map(|()| pick(&statements)).join("\n");
    let end = pick(&["x?", "y?", "x?; y?", "x?; z?"]);
    format!("fn f(p) {{ {body} }}\nx = {{a = [1]}}; y = {{a = [2]}}; z = {{a = [3]}}\n{middle}\n{end}\n")
}

/// One choice of bids and asks for a program whose only function is `f`, beside the bids of plain inference.
struct Choice<'a> {
    graphs: &'a [Graph],
    plain: &'a [Graph],
}

impl Choice<'_> {
    fn sources(&self, body: usize, site: SiteId) -> Vec<Origin> {
        let graph = &self.graphs[body];
        let index = Definitions::of(graph);
        let takes = |&op: &usize| graph.ops()[op].effect == Effect::Take(site);
        let definitions = index.list(index.root(graph.site(site).place));
        definitions.filter(|each| each.uses.iter().any(takes)).map(|each| each.origin).collect()
    }

    fn arguments(&self) -> impl Iterator<Item = Option<SiteId>> {
        self.graphs[0].calls().iter().map(|call| call.arguments[0])
    }

    /// Whether plain inference paid for a copy of everything that `site` may take.
    fn is_paid_for(&self, body: usize, site: SiteId) -> bool {
        let has_credit = |body: usize, site: SiteId| {
            self.graphs[body].site(site).bid == Bid::Ref
                && (self.plain[body].site(site).bid == Bid::Copy || self.is_paid_for(body, site))
        };
        self.sources(body, site).into_iter().all(|origin| match origin {
            Origin::Site(site) | Origin::Element(site) => has_credit(body, site),
            Origin::Parameter(_, Ask::Ref) => self.arguments().all(|site| site.is_some_and(|site| has_credit(0, site))),
            _ => false,
        })
    }

    /// The copies, weighted by loop depth, or `None` if a move became a copy that nothing paid for.
    fn cost(&self) -> Option<u64> {
        let mut total = 0;
        for (body, graph) in self.graphs.iter().enumerate() {
            for (id, site) in graph.site_ids() {
                // Without branches, an owner that `f` needs at all is needed on every call.
                let is_copied_by_callee = body == 0
                    && self.graphs[1].parameters()[0].ask != Ask::Ref
                    && self.arguments().any(|argument| argument == Some(id));
                if site.bid == Bid::Move || (site.bid == Bid::Ref && !is_copied_by_callee) {
                    continue;
                }
                let was_moved = self.plain[body].site(id).bid == Bid::Move;
                if was_moved && !self.is_paid_for(body, id) {
                    return None;
                }
                let is_part = graph.places().parent(site.place).is_some();
                let loops = graph.regions_around(graph.op_of(id)).filter(|(_, region)| region.is_loop).count();
                total += if was_moved && is_part { 1 } else { 32 * 8u64.pow(loops as u32) };
            }
        }
        Some(total)
    }
}

fn cost(program: &Program, plain: &[Graph]) -> Option<u64> {
    let lowered = program.lower();
    let is_valid = lowered.errors.is_empty() && lowered.graphs.iter().all(is_safe);
    is_valid.then(|| Choice { graphs: &program.lower_for_aliases().graphs, plain }.cost())?
}

/// For each site and parameter, the edits that it could get. A copy that plain inference kept can't move.
fn alternatives(plain: &[Graph]) -> Vec<Vec<Edit>> {
    let sites = plain.iter().flat_map(Graph::sites).map(|site| {
        let bids = [Bid::Copy, Bid::Ref].into_iter().chain((site.bid == Bid::Move).then_some(Bid::Move));
        bids.map(|bid| Program::rebid(site, bid)).collect()
    });
    let asks = plain
        .iter()
        .flat_map(Graph::parameters)
        .map(|parameter| ["", "ref ", "fwd "].map(|ask| Edit::new(Span::at(parameter.span.start), ask)).to_vec());
    sites.chain(asks).collect()
}

#[test]
fn refs_are_as_cheap_as_exhaustive_search() {
    let (mut random, mut tried, mut improved) = (Rng::with_seed(seed()), 0, 0);
    for _ in 0..case_count(150) {
        let case = Case::new(small_program(&mut random), &[]);
        let inferred = case.inferred().program;
        let plain = inferred.lower_for_aliases().graphs;
        let alternatives = alternatives(&plain);
        let count: usize = alternatives.iter().map(Vec::len).product();
        if count > MOST_CHOICES {
            continue;
        }
        let costs = (0..count).filter_map(|mut number| {
            let digit = |edits: &Vec<Edit>| {
                let edit = edits[number % edits.len()].clone();
                number /= edits.len();
                edit
            };
            let mut edits: Vec<Edit> = alternatives.iter().map(digit).collect();
            edits.sort_by_key(|edit| edit.span);
            let text = inferred.source().edited(&edits);
            Some((cost(&Program::parse(&*text).unwrap(), &plain)?, text))
        });
        let ((best, text), borrowed) = (costs.min().unwrap(), case.with_refs());
        assert_eq!(cost(&borrowed.program, &plain), Some(best), "{borrowed:?}\nagainst\n{text}");
        tried += 1;
        improved += usize::from(Some(best) < cost(&inferred, &plain));
    }
    println!("{improved} of {tried} improve");
    assert!(improved * 4 > tried);
}

#[test]
fn the_optimiser_finds_the_cheapest_of_all_assignments() {
    const VARIABLES: usize = 8;
    let mut random = Rng::with_seed(seed());
    for _ in 0..case_count(150) {
        let fallback: Vec<bool> = (0..VARIABLES).map(|_| random.bool()).collect();
        let mut clauses = Vec::new();
        for _ in 0..random.usize(1..24) {
            let literals: Vec<_> =
                (0..random.usize(1..4)).map(|_| (random.usize(..VARIABLES), random.bool())).collect();
            let is_hard = random.bool() && literals.iter().any(|&(variable, value)| fallback[variable] == value);
            clauses.push((literals, (!is_hard).then(|| 1 << random.u32(..30))));
        }
        let cost = |values: &[bool]| -> Option<u64> {
            let broken = clauses.iter().filter(|(literals, _)| literals.iter().all(|&(at, value)| values[at] != value));
            broken.map(|(_, weight)| *weight).sum()
        };
        let all = (0..1 << VARIABLES).map(|mask| std::array::from_fn::<_, VARIABLES, _>(|bit| mask >> bit & 1 == 1));
        let best = all.filter_map(|values| cost(&values)).min();
        assert_eq!(cost(&sysm_theories::cheapest(&clauses, &fallback, 5_000_000)), best, "{clauses:?}");
    }
}
