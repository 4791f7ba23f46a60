//! Many bodies' queries in one. Starting a query costs z3 far more than a small body's clauses do.

use rayon::prelude::*;
use sysm_base::flow::{Graph, SiteId};

use super::encode::Query;
use super::is_safe;
use crate::solver::Transcript;

/// About how many variables go into one query.
const BATCH_VARIABLES: u32 = 2048;

/// What has to be proved of some moves in one body. It doesn't borrow the body.
#[derive(Default)]
pub struct Obligation {
    query: Query,
    moves_an_alias: bool,
}

impl Obligation {
    /// That making `moves` in `graph` changes nothing that can be observed.
    pub fn new(graph: &Graph, moves: &[SiteId]) -> Self {
        if moves.is_empty() {
            return Obligation::default();
        }
        Obligation {
            query: Query::new(graph, moves, false),
            moves_an_alias: moves.iter().any(|&site| graph.site(site).is_alias),
        }
    }
}

/// Whether z3 proves every one of `obligations`. If not, [`super::prove_moves`] says which moves are at fault.
pub fn prove_all(obligations: Vec<Obligation>) -> bool {
    let mut batches: Vec<Query> = Vec::new();
    for Obligation { query, moves_an_alias } in obligations {
        if moves_an_alias {
            return false;
        }
        match batches.last_mut() {
            Some(batch) if batch.variables + query.variables <= BATCH_VARIABLES => batch.append(query),
            _ => batches.push(query),
        }
    }
    batches.par_iter().all(|batch| is_safe(batch, &Transcript::new(false)))
}

impl Query {
    fn append(&mut self, other: Query) {
        let first = self.variables;
        self.variables += other.variables;
        self.implications.extend(other.implications.iter().map(|&(from, to)| (first + from, first + to)));
        self.demands.extend(other.demands.iter().map(|&demand| first + demand));
        self.moves.extend(other.moves.iter().map(|&(site, bid)| (site, first + bid)));
    }
}
