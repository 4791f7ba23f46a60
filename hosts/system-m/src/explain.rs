//! `explain`: each body's market, each statement's balance, why each copy stays, and which lists are fused.

use sysm_base::flow::{Site, SiteId};
use sysm_base::{Explained, Explanation, Fate, ListFate, Reason, spell};
use sysm_calculus::Program;
use sysm_ilcr::{Choice, explain};

use crate::analysed::AnalysedBody;

pub fn explain(program: &Program) -> Explanation {
    let (bodies, mut findings) = program.map_graphs(|graph| {
        let body = AnalysedBody::new(graph);
        let section = explain::body(program.source(), &body.graph, body.choices(), body.errors(program).is_safe);
        (section, body.into_findings(program))
    });
    let (mut sections, errors): (Vec<String>, Vec<_>) = bodies.into_iter().unzip();
    findings.extend(errors.into_iter().flatten());
    findings.sort_by_key(|finding| finding.span);
    sections.extend(explain_lists(program));
    Explanation { text: sections.join("\n"), findings }
}

fn explain_lists(program: &Program) -> Option<String> {
    let line = |list: &ListFate| format!("  {:>4} | {}\n", program.source().line(list.span.start), list.sentence);
    let lines = String::from_iter(sysm_native::list_fates(program).iter().map(line));
    (!lines.is_empty()).then(|| format!("lists, as `build` compiles them\n{lines}"))
}

/// What becomes of each copy of `program`, in order.
pub fn explain_copies(program: &Program) -> Vec<Explained> {
    let source = program.source();
    let (bodies, _) = program.map_graphs(|graph| {
        let body = AnalysedBody::new(graph);
        let (graph, is_safe) = (&body.graph, body.errors(program).is_safe);
        let explain = |(id, site): (SiteId, &Site)| {
            let (index, mut chain) = (graph.op_of(id), Vec::new());
            let (reason, sentence) = match body.choices()[id.index()] {
                Choice::AsWritten => return None,
                Choice::Move if is_safe => (None, None),
                Choice::Kept(keeper) => {
                    chain.push(graph.ops()[keeper.op].span);
                    (Some(Reason::UsedAgain), Some(explain::keeping_use(source, graph, index, keeper)))
                }
                Choice::Pinned => (Some(Reason::Kept), site.pinned.as_deref().map(String::from)),
                Choice::OfAlias => (Some(Reason::OfAlias), None),
                Choice::Unreachable => (Some(Reason::Unreachable), None),
                Choice::Move => (Some(Reason::UseAfterMove), None),
            };
            let sentence = sentence.or(reason.map(|reason| reason.text().into())).unwrap_or_default();
            let name = spell(source, site.span).into();
            let fate = Fate { name, span: site.span, reason, sentence, chain, assumptions: Vec::new() };
            let in_loop = graph.regions_around(index).any(|(_, region)| region.is_loop);
            Some(Explained { in_loop, source: Some(fate), ..Explained::default() })
        };
        Vec::from_iter(graph.site_ids().filter_map(explain))
    });
    let mut copies = bodies.concat();
    copies.sort_by_key(|copy| copy.fates().next().map(|fate| fate.span));
    copies
}
