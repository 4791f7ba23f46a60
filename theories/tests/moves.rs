//! The cheap proof accepts right moves and refuses planted wrong ones.

use sysm_base::Span;
use sysm_base::flow::{Bid, Builder, Effect, Site};
use sysm_calculus::Program;
use sysm_theories::{Obligation, prove_all, prove_moves};

const NONE: [u32; 0] = [];

/// The lines of the moves in `text` that the prover refuses.
fn refused(text: &str) -> Vec<u32> {
    let program = Program::parse(text).unwrap();
    let lowered = program.lower();
    assert!(lowered.errors.is_empty());
    let mut lines = Vec::new();
    for graph in &lowered.graphs {
        let moves: Vec<_> = graph.site_ids().filter(|(_, site)| site.bid == Bid::Move).map(|(id, _)| id).collect();
        let unproved = prove_moves(graph, &moves).unproved;
        lines.extend(unproved.iter().map(|(site, _)| program.source().line(graph.site(*site).span.start)));
    }
    lines
}

#[test]
fn wrong_moves_are_refused_and_right_ones_beside_them_are_not() {
    assert_eq!(refused("x = 1; z = 2\ny = move x\nw = move z\nx?"), [2]);
    assert_eq!(refused("x = {a = 1, b = 2}\ny = move x.a\nx.b?"), NONE);
    assert_eq!(refused("x = {a = 1, b = 2}\ny = move x.a\nx?"), [2]);
    assert_eq!(refused("x = {a = 1}\ny = move x\nx.a?"), [2]);
    assert_eq!(refused("x = {a = 1}\ny = move x\nx.a = 2"), [2]);
    assert_eq!(refused("x = {a = 1}\ny = move x.a\nx.a = 2; x?"), NONE);
    assert_eq!(refused("supply c, x\nif c { y = move x }\nif c { x = 1 }\nx?"), [2]);
    assert_eq!(refused("supply x; demand x\ny = move x"), [2]);
    assert_eq!(refused("f = fn[c = 1]() {\nreturn move c }"), [2]);
}

#[test]
fn proofs_cover_every_round() {
    assert_eq!(refused("supply c, x\nwhile c { y = move x }"), [2]);
    assert_eq!(refused("supply c, x\nwhile c { y = move x; x = 1 }"), NONE);
    assert_eq!(refused("supply c, x\nwhile c { y = move x; if c { continue }; x = 1 }"), [2]);
    assert_eq!(refused("supply c, x\nwhile c { y = move x; break }"), NONE);
    assert_eq!(refused("supply c, x\nwhile c { while c { y = move x; break } }"), [2]);
    assert_eq!(refused("supply c\nwhile c { x = 1; while c { x?; if c { y = move x; break } } }"), NONE);
}

#[test]
fn a_jump_into_a_loop_carries_its_holes_round() {
    for refills in [false, true] {
        let mut graph = Builder::default();
        let (x, head, middle) = (graph.variable("x"), graph.target(), graph.target());
        graph.branch(head);
        let site = graph.take(Site::new(x, Span::default(), Bid::Copy));
        graph.jump(middle);
        graph.place(head);
        if refills {
            graph.push(Effect::Supply, x, Span::default());
        }
        graph.read(x, Span::default());
        graph.place(middle);
        graph.branch(head);
        let proof = prove_moves(&graph.finish("goto".into(), Span::default()), &[site]);
        assert_eq!(proof.proved.len(), usize::from(refills));
    }
}

#[test]
fn one_wrong_move_fails_a_whole_batch() {
    let moving_the_last = |text: &str| {
        let graph = &Program::parse(text).unwrap().lower().graphs[0];
        Obligation::new(graph, &[graph.site_ids().last().unwrap().0])
    };
    let right = || moving_the_last("supply c, x\nwhile c { y = x }\nz = x");
    for wrong in ["supply x\ny = x\nx?", "supply c, x\nwhile c { y = x }"] {
        assert!(prove_all(vec![right(), right()]));
        assert!(!prove_all(vec![right(), moving_the_last(wrong), right()]));
    }
}
