//! What a function is given, and what it does with it.

use sysm_base::Span;
use sysm_base::flow::{Bid, Effect, Graph, Need, Op, PlaceId};
use sysm_base::host::bids::touches;
use sysm_calculus::syntax::{Ask, Function, Parameter};
use sysm_ilcr::explain::{list, market_demand};

use super::Document;
use super::occurrence::Symbol;

impl Document {
    /// The word at `offset`, if it is a function's name or `fn`, and paragraphs on that function's market and effects.
    pub(super) fn market(&self, offset: u32) -> Option<(Span, Vec<String>)> {
        let (span, function) = self.function_at(offset)?;
        let body = self.lowered(Some(function))?;
        let (graph, places) = (body.graph(), body.graph().places());
        let reachable = (0..graph.block_count()).filter(|&block| graph.is_reachable(block));
        let ops: Vec<&Op> = reachable.flat_map(|block| &graph.ops()[graph.block_ops(block)]).collect();
        let touched = |wanted: &dyn Fn(&Op) -> bool| set(graph, ops.iter().filter(|op| wanted(op)).map(|op| op.place));
        let written = |each: &Parameter| match (each.ask, self.program.text(each.name)) {
            (Ask::Own, name) => name.into(),
            (Ask::Ref, name) => format!("ref {name}"),
            (Ask::Fwd, name) => format!("fwd {name}"),
        };
        let parameters: Vec<String> = function.parameters.iter().map(written).collect();
        let name = function.name.map_or(String::new(), |name| [" ", self.program.text(name)].concat());
        let supply = list(graph.supplied().iter().map(|&place| places.name(place)));
        let supplied = touched(&|op| op.effect == Effect::Supply);
        let demanded = touched(&|op| {
            matches!(
                op.effect,
                Effect::Demand(Need::Read | Need::Call | Need::Update) | Effect::DemandCell | Effect::Take(_)
            ) && graph.supplied().contains(&places.root(op.place))
        });
        let consumed = touched(&|op| match op.effect {
            Effect::Take(site) => graph.site(site).bid == Bid::Move,
            effect => effect == Effect::Null,
        });
        let mut paragraphs = vec![
            format!("`fn{name}({})`", parameters.join(", ")),
            format!("Market: supply `{supply}`; demand `{}`", market_demand(graph)),
            format!("The body supplies `{supplied}`, demands `{demanded}` and consumes `{consumed}`"),
        ];
        let movable = set(graph, body.analysed.proposed(&self.program).map(|site| graph.site(site).place));
        paragraphs.extend((movable != "{}").then(|| format!("Its last copies could consume `{movable}`")));
        Some((span, paragraphs))
    }

    fn function_at(&self, offset: u32) -> Option<(Span, &Function)> {
        let named = self.occurrence_at(offset).and_then(|occurrence| match occurrence.symbol {
            Symbol::Function { declared } | Symbol::Variable { declared, .. } => Some((occurrence.span, declared)),
            _ => None,
        });
        self.program.bodies().into_iter().filter_map(|body| body.function).find_map(|function| {
            let keyword = Span::new(function.span.start, function.span.start + "fn".len() as u32);
            match named {
                Some((span, declared)) => (function.name == Some(declared)).then_some((span, function)),
                None => touches(keyword, Span::at(offset)).then_some((keyword, function)),
            }
        })
    }
}

/// The places, less those that lie within another.
fn set(graph: &Graph, members: impl Iterator<Item = PlaceId>) -> String {
    let places = graph.places();
    let mut members: Vec<_> = members.collect();
    members.sort_by_key(|&place| places.cells(place).start);
    members.dedup_by(|later, earlier| places.contains(*earlier, *later));
    list(members.into_iter().map(|place| places.name(place)))
}
