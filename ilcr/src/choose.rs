//! The choice between a copy and a move.

use sysm_analysis::{Demands, Keeper};
use sysm_base::flow::{Bid, Graph, Site, SiteId};

/// What becomes of one site.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Choice {
    /// The copy can be a move.
    Move,
    /// The copy stays, for this later use.
    Kept(Keeper),
    /// The copy stays, for the reason that the front end gave.
    Pinned,
    /// The copy stays, since its source may be an alias.
    OfAlias,
    /// No path reaches the site.
    Unreachable,
    /// The site is no copy.
    AsWritten,
}

/// The choice for each site of `graph`, in order.
pub fn choose(graph: &Graph) -> Vec<Choice> {
    let demands = Demands::of(graph);
    let choice = |(id, site): (SiteId, &Site)| match demands.keeper(id) {
        _ if site.bid != Bid::Copy => Choice::AsWritten,
        _ if !demands.is_reachable(id) => Choice::Unreachable,
        Some(keeper) => Choice::Kept(keeper),
        None if site.pinned.is_some() => Choice::Pinned,
        None if site.is_alias => Choice::OfAlias,
        None => Choice::Move,
    };
    graph.site_ids().map(choice).collect()
}

/// The largest set of copies that can all become moves.
pub fn relax(graph: &Graph) -> Vec<SiteId> {
    graph.site_ids().zip(choose(graph)).filter(|(_, choice)| *choice == Choice::Move).map(|((id, _), _)| id).collect()
}

#[cfg(test)]
mod tests {
    use sysm_base::Span;
    use sysm_base::flow::{Builder, Effect};

    use super::*;

    #[test]
    fn only_a_certain_refill_frees_a_copy() {
        for (refill, moves) in [(Effect::Supply, 1), (Effect::MaySupply, 0), (Effect::MaySupplyCell, 0)] {
            let (mut graph, span) = (Builder::default(), Span::at(0));
            let x = graph.variable("x");
            graph.supply_on_entry(x);
            graph.take(Site::new(x, span, Bid::Copy));
            graph.push(refill, x, span);
            graph.read(x, span);
            assert_eq!(relax(&graph.finish("f".into(), span)).len(), moves, "{refill:?}");
        }
    }
}
