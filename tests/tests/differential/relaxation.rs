//! ILCR against brute force, and `infer` against the program that it was given.

use sysm_base::flow::{Bid, Effect, Graph, SiteId};
use sysm_ilcr::relax;
use sysm_system_m::{InferOptions, infer};
use sysm_tests::generate::Options;

use crate::support::{COPIES, RANDOM_BIDS, assert_equivalent, for_programs, is_safe};

pub const SMALL: Options = Options { size: 8, ..COPIES };
pub const MAX_BRUTE_FORCE_SITES: usize = 8;

/// The copies that ILCR may change: reachable and not pinned.
pub fn candidates(graph: &Graph) -> Vec<SiteId> {
    let reached = graph.ops().iter().enumerate().filter(|&(index, _)| graph.is_reachable(graph.block_of(index)));
    let sites = reached.filter_map(|(_, op)| if let Effect::Take(site) = op.effect { Some(site) } else { None });
    sites.filter(|&site| graph.site(site).bid == Bid::Copy && graph.site(site).pinned.is_none()).collect()
}

fn is_safe_with(graph: &mut Graph, moves: &[SiteId]) -> bool {
    moves.iter().for_each(|&site| graph.set_moved(site, true));
    let safe = is_safe(graph);
    moves.iter().for_each(|&site| graph.set_moved(site, false));
    safe
}

#[test]
fn ilcr_finds_the_one_best_of_all_assignments() {
    for_programs(2500, SMALL, |case| {
        for mut graph in case.graphs() {
            let sites = candidates(&graph);
            if sites.len() > MAX_BRUTE_FORCE_SITES {
                continue;
            }
            let subset =
                |mask: u32| (0..sites.len()).filter(|bit| mask >> bit & 1 == 1).map(|bit| sites[bit]).collect();
            let assignments = (0..1 << sites.len()).map(subset);
            let safe: Vec<Vec<_>> = assignments.filter(|moves: &Vec<_>| is_safe_with(&mut graph, moves)).collect();
            let best = safe.iter().max_by_key(|moves| moves.len()).expect("all copies are safe");
            assert_eq!(&relax(&graph), best, "in {}", graph.name());
            assert_eq!(safe.len(), 1 << best.len(), "the safe assignments are the subsets of the best");
        }
    });
}

#[test]
fn ilcr_moves_exactly_the_copies_that_are_safe_alone() {
    for_programs(2500, RANDOM_BIDS, |case| {
        for mut graph in case.graphs().into_iter().filter(is_safe) {
            let mut safe_alone = candidates(&graph);
            safe_alone.retain(|&site| is_safe_with(&mut graph, &[site]));
            assert_eq!(relax(&graph), safe_alone, "in {}", graph.name());
            assert!(is_safe_with(&mut graph, &safe_alone));
        }
    });
}

#[test]
fn infer_keeps_the_meaning_copies_no_more_and_settles() {
    for_programs(1500, COPIES, |case| {
        let inferred = case.inferred();
        assert!(inferred.is_safe(), "{inferred:?}");
        let again = infer(&inferred.program, &InferOptions::default());
        assert_eq!((again.findings, again.edits), (vec![], vec![]), "{inferred:?}");
        let before = case.on_reference(false);
        if before.ending != "limit" {
            let after = inferred.on_machine(false);
            assert_equivalent(&after, &before);
            assert!(after.cells_copied <= before.cells_copied);
            assert_eq!(after, inferred.on_reference(false), "{inferred:?}");
        }
    });
}

#[test]
fn infer_leaves_an_unsafe_program_alone_and_reports_as_check_does() {
    for_programs(800, RANDOM_BIDS, |case| {
        let errors = sysm_system_m::check(&case.program).findings;
        assert_eq!(errors.is_empty(), case.is_safe());
        if !errors.is_empty() {
            let report = infer(&case.program, &InferOptions::default());
            assert_eq!((report.findings, report.edits), (errors, vec![]));
        }
    });
}
