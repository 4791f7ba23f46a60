//! The prover against ILCR. They share only the flow graph.

use sysm_ilcr::relax;
use sysm_tests::generate::Options;
use sysm_theories::prove_moves;

use crate::relaxation::candidates;
use crate::support::{RANDOM_BIDS, for_programs, is_safe};

#[test]
fn every_move_that_ilcr_finds_is_proved() {
    for_programs(1500, RANDOM_BIDS, |case| {
        for graph in case.graphs().into_iter().filter(is_safe) {
            let moves = relax(&graph);
            let mut proof = prove_moves(&graph, &moves);
            proof.proved.sort();
            assert_eq!((proof.proved, proof.unproved), (moves, vec![]), "in {}", graph.name());
        }
    });
}

#[test]
fn every_copy_that_ilcr_keeps_is_refused_as_a_move() {
    for_programs(800, Options { size: 16, ..RANDOM_BIDS }, |case| {
        for graph in case.graphs().into_iter().filter(is_safe) {
            let moves = relax(&graph);
            for planted in candidates(&graph).into_iter().filter(|site| !moves.contains(site)) {
                let proof = prove_moves(&graph, &[planted]);
                let refused: Vec<_> = proof.unproved.iter().map(|&(site, _)| site).collect();
                assert_eq!((proof.proved, refused), (vec![], vec![planted]), "{:?}", graph.site(planted));
            }
        }
    });
}
