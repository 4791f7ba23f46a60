//! The errors of one body.

use sysm_analysis::{ErrorReporter, Language};
use sysm_base::Diagnostic;
use sysm_base::flow::{Bid, Graph, Site};
use sysm_calculus::Program;

pub(crate) struct BodyErrors {
    /// Whether the body is partition-safe. It may not be even where every error is silenced.
    pub is_safe: bool,
    pub findings: Vec<Diagnostic>,
}

impl BodyErrors {
    pub fn of(program: &Program, graph: &Graph) -> Self {
        let violations = sysm_analysis::violations(graph);
        let reporter =
            ErrorReporter { source: program.source(), pragmas: program.pragmas(), graph, language: Language::SystemM };
        let copy_instead = |site: &Site, error: Diagnostic| error.with_fix([Program::rebid(site, Bid::Copy)]);
        BodyErrors { is_safe: violations.is_empty(), findings: reporter.errors(&violations, &copy_instead) }
    }
}
