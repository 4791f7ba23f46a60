//! The places that are dead after each block.
//!
//! A copy of each place is inserted as a probe after the block. The place is dead if the analysis would make
//! that copy a move, and z3 proves the move by its own means.

use std::collections::{HashMap, HashSet};

use sysm_analysis::Demands;
use sysm_base::flow::{Graph, SiteId};
use sysm_base::{Edit, Span};
use sysm_calculus::Program;
use sysm_calculus::token::Tokens;
use sysm_theories::Unproved;
use sysm_theories::rewrite::{Block, Place};

pub(super) struct Dead<'p> {
    pub places: Vec<Place<'p>>,
    pub proof: Result<(), Unproved>,
}

pub(super) fn dead_places<'p>(program: &Program, blocks: &[Block<'p>]) -> Vec<Dead<'p>> {
    dead_by(program, blocks, |graph, mut probes| {
        let demands = Demands::of(graph);
        probes.retain(|&site| demands.keeper(site).is_none());
        probes
    })
}

fn dead_by<'p>(
    program: &Program,
    blocks: &[Block<'p>],
    propose: impl Fn(&Graph, Vec<SiteId>) -> Vec<SiteId> + Sync,
) -> Vec<Dead<'p>> {
    let known =
        |block: &Block<'p>| Dead { places: block.dead_after_return().unwrap_or_default().into(), proof: Ok(()) };
    let mut dead: Vec<_> = blocks.iter().map(known).collect();
    let (probed, probes) = insert_probes(program, blocks);
    let Some(probed) = probed else { return dead };
    let (verdicts, _) = probed.map_graphs(|graph| {
        let start = |site: SiteId| graph.site(site).span.start;
        let own = graph.site_ids().map(|(site, _)| site).filter(|&site| probes.contains_key(&start(site)));
        let proof = sysm_theories::prove_moves(&graph, &propose(&graph, own.collect()));
        let proved = proof.proved.into_iter().map(|site| (start(site), None));
        proved.chain(proof.unproved.into_iter().map(|(site, reason)| (start(site), Some(reason)))).collect::<Vec<_>>()
    });
    for (start, objection) in verdicts.into_iter().flatten() {
        let (block, place) = &probes[&start];
        dead[*block].places.push(place.clone());
        if let Some(reason) = objection {
            dead[*block].proof = Err(reason);
        }
    }
    dead
}

/// The program with the probes inserted, and the block and place of each, by its offset there.
fn insert_probes<'p>(program: &Program, blocks: &[Block<'p>]) -> (Option<Program>, HashMap<u32, (usize, Place<'p>)>) {
    let open = blocks.iter().enumerate().filter(|(_, block)| block.dead_after_return().is_none());
    let mut ends: Vec<_> = open.filter_map(|(index, block)| Some((block.statements().last()?.end, index))).collect();
    ends.sort_unstable();
    let (sink, mut probes, mut edits, mut growth) = (unused_name(program), HashMap::new(), Vec::new(), 0);
    for (end, index) in ends {
        // Each has a branch to itself, so that none demands what another takes.
        let mut text = String::new();
        for place in blocks[index].places() {
            text += &format!(" {}if true {{ {sink} = ", if text.is_empty() { "" } else { "else " });
            let start = end + growth + text.len() as u32;
            text += &format!("{place} }}");
            probes.insert(start, (index, place));
        }
        growth += text.len() as u32;
        edits.push(Edit::new(Span::at(end), text));
    }
    let probed = if edits.is_empty() { None } else { program.edited(&edits).ok() };
    (probed, probes)
}

fn unused_name(program: &Program) -> String {
    let spans = Tokens::of(program.source().text()).spans;
    let taken: HashSet<usize> =
        spans.into_iter().filter_map(|span| program.text(span).strip_prefix('_')?.parse().ok()).collect();
    format!("_{}", (0..=taken.len()).find(|number| !taken.contains(number)).unwrap_or_default())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_place_wrongly_taken_for_dead_is_not_proved() {
        let program = Program::parse("supply x\nt = x\nif true { t? }\n").unwrap();
        let blocks = super::super::blocks(&program);
        let honest = dead_places(&program, &blocks).remove(0);
        assert_eq!((honest.places.len(), honest.places[0].to_string(), honest.proof), (1, "x".into(), Ok(())));
        assert!(dead_by(&program, &blocks, |_, all| all)[0].proof.is_err());
    }
}
