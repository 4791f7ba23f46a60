//! The analysis against the dissertation's figure 6.5, written out over explicit sets of places.

use std::collections::BTreeSet;
use std::ops::Range;

use sysm_analysis::{Balance, Demands};
use sysm_base::flow::{Bid, Effect, Graph, Need, Op, PlaceId};
use sysm_tests::generate::Options;

use crate::support::{RANDOM_BIDS, for_programs, is_safe};

pub const STRAIGHT_LINE: Options = Options { size: 16, straight_line: true, ..RANDOM_BIDS };

type Set = BTreeSet<PlaceId>;

#[derive(Debug, Default, PartialEq)]
struct Sets {
    supply: Set,
    demand: Set,
    consumption: Set,
}

/// Every place that has `prefix` as a prefix.
fn under(graph: &Graph, prefix: PlaceId) -> Set {
    let places = graph.places();
    let prefixes = |place| std::iter::successors(Some(place), |&place| places.parent(place));
    places.iter().filter(|&place| prefixes(place).any(|each| each == prefix)).collect()
}

fn step(graph: &Graph, op: &Op) -> Sets {
    let (all, none) = (under(graph, op.place), Sets::default());
    match op.effect {
        Effect::Take(site) if graph.site(site).bid == Bid::Move => {
            Sets { demand: all.clone(), consumption: all, ..none }
        }
        Effect::Take(_) | Effect::Demand(_) => Sets { demand: all, ..none },
        Effect::DemandCell => Sets { demand: Set::from([op.place]), ..none },
        Effect::Supply => Sets { supply: all, ..none },
        Effect::Null => Sets { consumption: all, ..none },
        other => unreachable!("{other:?} needs aliases or C++"),
    }
}

/// The sets of `p; s`.
fn sequence(p: Sets, s: &Sets) -> Sets {
    Sets {
        supply: &(&p.supply - &s.consumption) | &s.supply,
        demand: &p.demand | &(&s.demand - &p.supply),
        consumption: &(&p.consumption - &s.supply) | &s.consumption,
    }
}

fn sets_of(steps: &[Sets]) -> Sets {
    steps.iter().fold(Sets::default(), sequence)
}

fn steps(graph: &Graph) -> Vec<Sets> {
    graph.ops().iter().map(|op| step(graph, op)).collect()
}

fn consumed(steps: &[Sets]) -> Set {
    steps.iter().flat_map(|step| &step.consumption).copied().collect()
}

fn explicit(graph: &Graph, cells: impl Iterator<Item = Range<u32>>) -> Set {
    cells.flatten().map(|cell| graph.places().at_cell(cell)).collect()
}

#[test]
fn a_copy_relaxes_exactly_when_it_misses_the_net_demand_of_what_follows() {
    for_programs(2000, STRAIGHT_LINE, |case| {
        for graph in case.graphs().into_iter().filter(is_safe) {
            let (steps, demands) = (steps(&graph), Demands::of(&graph));
            let is_market = |op: &Op| matches!(op.effect, Effect::Demand(Need::Market | Need::Closure));
            let end = graph.ops().iter().position(is_market).unwrap_or(steps.len());
            let market = sets_of(&steps[end..]);
            for (index, op) in graph.ops().iter().enumerate() {
                let Effect::Take(site) = op.effect else { continue };
                let rest = sets_of(&steps[index + 1..end]);
                let net_demand = &rest.demand | &(&market.demand - &rest.supply);
                let relaxes = under(&graph, op.place).is_disjoint(&net_demand);
                assert_eq!(demands.keeper(site).is_none(), relaxes, "{:?}", graph.site(site));
            }
        }
    });
}

#[test]
fn balances_follow_the_equations() {
    for_programs(2000, STRAIGHT_LINE, |case| {
        for graph in case.graphs() {
            let (steps, safe) = (steps(&graph), is_safe(&graph));
            for ops in graph.statements().map(|(_, ops)| ops).chain(std::iter::once(0..steps.len())) {
                let balance = Balance::of(&graph, ops.clone());
                let found = Sets {
                    supply: explicit(&graph, balance.supply()),
                    demand: explicit(&graph, balance.demand()),
                    consumption: explicit(&graph, balance.consumption()),
                };
                let mut expected = sets_of(&steps[ops.clone()]);
                if !safe {
                    // The figure counts a demand on a hole that the sequence itself made. A balance doesn't.
                    assert!((&expected.demand - &found.demand).is_subset(&consumed(&steps[ops.clone()])));
                    expected.demand.retain(|place| found.demand.contains(place));
                }
                assert_eq!(found, expected, "operations {ops:?} of {}", graph.name());
            }
        }
    });
}

#[test]
fn a_body_is_safe_exactly_when_each_demand_is_supplied_before_it() {
    for_programs(2000, STRAIGHT_LINE, |case| {
        for graph in case.graphs() {
            let supply = graph.supplied().iter().flat_map(|&place| under(&graph, place)).collect();
            let market = Sets { supply, ..Sets::default() };
            let unmet = steps(&graph).iter().fold(market, sequence).demand;
            assert_eq!(is_safe(&graph), unmet.is_empty(), "in {}", graph.name());
        }
    });
}
