//! Why a site isn't edited.

use serde::{Deserialize, Serialize};
use sysm_base::{Reason, Span};
use sysm_facts::{Program, Site};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Obstacle {
    pub reason: Reason,
    /// The places in the function's text that lead to it, in order.
    pub chain: Vec<Span>,
    /// It is a doubt that the program accepts, and the site has no other kind of obstacle.
    pub is_accepted: bool,
}

impl Obstacle {
    pub(crate) fn new(reason: Reason, chain: Vec<Span>) -> Self {
        Obstacle { reason, chain, is_accepted: false }
    }
}

impl From<Reason> for Obstacle {
    fn from(reason: Reason) -> Self {
        Obstacle::new(reason, Vec::new())
    }
}

/// The obstacle to report at `site`: the one of lowest rank, and an accepted doubt only if there is no other.
pub(crate) fn strongest_obstacle(
    program: &Program,
    site: &Site,
    found: impl IntoIterator<Item = Obstacle>,
) -> Option<Obstacle> {
    let judged =
        |each: Obstacle| Obstacle { is_accepted: program.premises().accepted.covers(site, each.reason), ..each };
    found.into_iter().map(judged).min_by_key(|each| (each.is_accepted, each.reason.rank()))
}
