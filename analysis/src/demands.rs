//! The backward pass: what the rest of a body still demands after each site.

use sysm_base::flow::{Effect, Graph, SiteId};

use crate::cell_map::CellMap;
use crate::effects::demanded;
use crate::sweep::{Cells, Direction, sweep};

/// A use that needs a site's place after the site.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Keeper {
    /// Its index in [`Graph::ops`].
    pub op: usize,
    /// Whether the way from the site to the use passes the head of a loop again.
    pub goes_round: bool,
}

/// The net demand that follows each site of a body. It doesn't depend on the bids.
#[derive(Clone, Debug)]
pub struct Demands {
    keepers: Vec<Option<Keeper>>,
    reachable: Vec<bool>,
}

impl Demands {
    pub fn of(graph: &Graph) -> Self {
        let sites = graph.sites().len();
        let mut demands = Demands { keepers: vec![None; sites], reachable: vec![false; sites] };
        if sites == 0 {
            return demands;
        }
        sweep(graph, Direction::Backward, Cells::new(graph, CellMap::EMPTY), |index, needed| {
            let op = &graph.ops()[index];
            let cells = graph.places().cells(op.place);
            match op.effect {
                // A move is kept by a use of its place, and by a use of an alias that it would sever.
                Effect::Take(site) | Effect::SeverIfMoved(site) if demands.keepers[site.index()].is_none() => {
                    demands.reachable[site.index()] = true;
                    demands.keepers[site.index()] =
                        needed.first(cells).map(|(_, op)| Keeper { op, goes_round: needed.carried || op <= index });
                }
                Effect::Supply | Effect::Null => needed.remove(cells),
                _ => {}
            }
            if let Some(cells) = demanded(graph, op) {
                needed.insert(cells, index);
            }
        });
        demands
    }

    /// A use that a move at `site` would leave unsupplied, if there is one.
    pub fn keeper(&self, site: SiteId) -> Option<Keeper> {
        self.keepers[site.index()]
    }

    /// Whether any path of the body reaches `site`.
    pub fn is_reachable(&self, site: SiteId) -> bool {
        self.reachable[site.index()]
    }
}
