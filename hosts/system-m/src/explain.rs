//! `explain`: each body's market, each statement's balance, and why each copy stays.

use sysm_base::flow::{Bid, Effect, Op};
use sysm_base::{Explained, Explanation, Fate, Reason, spell};
use sysm_calculus::Program;
use sysm_ilcr::Choice;
use sysm_ilcr::explain::{body, keeping_use};

use crate::errors::BodyErrors;

/// Explains every body of `program`.
pub fn explain(program: &Program) -> Explanation {
    let (bodies, mut findings) = program.map_graphs(|graph| {
        let errors = BodyErrors::of(program, &graph);
        (body(program.source(), &graph, errors.is_safe), errors.findings)
    });
    let (sections, errors): (Vec<String>, Vec<_>) = bodies.into_iter().unzip();
    findings.extend(errors.into_iter().flatten());
    findings.sort_by_key(|finding| finding.span);
    Explanation { text: sections.join("\n"), findings }
}

/// What becomes of each copy of `program`, in order.
pub fn explain_copies(program: &Program) -> Vec<Explained> {
    let source = program.source();
    let (bodies, _) = program.map_graphs(|graph| {
        let (choices, is_safe) = (sysm_ilcr::choose(&graph), BodyErrors::of(program, &graph).is_safe);
        let explain = |(index, op): (usize, &Op)| {
            let Effect::Take(site) = op.effect else { return None };
            let (choice, mut chain) = (choices[site.index()], Vec::new());
            let (reason, sentence) = match choice {
                _ if graph.site(site).bid != Bid::Copy => return None,
                Choice::Move if is_safe => (None, None),
                Choice::Kept(keeper) => {
                    chain.push(graph.ops()[keeper.op].span);
                    (Some(Reason::UsedAgain), Some(keeping_use(source, &graph, index, keeper)))
                }
                Choice::Pinned => (Some(Reason::Kept), graph.site(site).pinned.as_deref().map(String::from)),
                Choice::OfAlias => (Some(Reason::OfAlias), None),
                Choice::Unreachable => (Some(Reason::Unreachable), None),
                _ => (Some(Reason::UseAfterMove), None),
            };
            let sentence = sentence.or(reason.map(|reason| reason.text().into())).unwrap_or_default();
            let name = spell(source, op.span).into();
            let fate = Fate { name, span: op.span, reason, sentence, chain, assumptions: Vec::new() };
            let in_loop = graph.regions_around(index).any(|(_, region)| region.is_loop);
            Some(Explained { type_name: String::new(), in_loop, source: Some(fate), variable: None })
        };
        Vec::from_iter(graph.ops().iter().enumerate().filter_map(explain))
    });
    let mut copies = bodies.concat();
    copies.sort_by_key(|copy| copy.fates().next().map(|fate| fate.span));
    copies
}
