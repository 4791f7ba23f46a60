//! Proving the moves that ILCR proposes.

use sysm_base::flow::{Graph, Site, SiteId};
use sysm_base::{Code, Diagnostic, Source, spell, unproved};

/// The moves that z3 proves, and a warning for each of the others.
pub(crate) fn prove(source: &Source, graph: &Graph, proposed: &[SiteId]) -> (Vec<SiteId>, Vec<Diagnostic>) {
    let proof = sysm_theories::prove_moves(graph, proposed);
    let warnings = proof
        .unproved
        .into_iter()
        .map(|(site, reason)| unproved(source, graph.site(site).span, "move", &reason.to_string()));
    (proof.proved, warnings.collect())
}

pub(crate) fn hint(source: &Source, site: &Site) -> Diagnostic {
    let message = ["`", &spell(source, site.span), "` is not used again; move it"].concat();
    Diagnostic::new(Code::LastCopy, site.span, message).with_label("last use")
}

#[cfg(test)]
mod tests {
    use sysm_calculus::Program;

    use super::*;

    #[test]
    fn a_wrong_proposal_stays_a_copy_and_is_reported() {
        let program = Program::parse("x = [1]\na = x\nb = x\n").unwrap();
        let graph = &program.lower().graphs[0];
        let both: Vec<_> = graph.site_ids().map(|(id, _)| id).collect();
        let (proved, warnings) = prove(program.source(), graph, &both);
        assert_eq!(proved, [both[1]]);
        assert_eq!(warnings.len(), 1);
        assert_eq!((warnings[0].code, warnings[0].span), (Code::Unproved, graph.site(both[0]).span));
    }
}
