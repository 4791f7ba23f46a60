//! One body's flow graph, with each analysis of it run at most once.

use std::sync::OnceLock;

use rustc_hash::FxHashSet;
use sysm_analysis::{ErrorReporter, Violation};
use sysm_base::flow::{Bid, Graph, Site, SiteId};
use sysm_base::{Diagnostic, Span};
use sysm_calculus::{Program, Revision, library};
use sysm_ilcr::Choice;

pub(crate) struct AnalysedBody {
    pub graph: Graph,
    errors: OnceLock<BodyErrors>,
    choices: OnceLock<Vec<Choice>>,
}

pub(crate) struct BodyErrors {
    /// Whether the body is partition-safe. It may not be even where every error is silenced.
    pub is_safe: bool,
    pub findings: Vec<Diagnostic>,
}

impl BodyErrors {
    pub fn of(program: &Program, graph: &Graph) -> Self {
        let violations = sysm_analysis::violations(graph);
        let (source, pragmas) = (program.source(), program.pragmas());
        let reporter = ErrorReporter { source, pragmas, graph, only_writes_demand_cells: true };
        let copy_instead = |site: &Site, error: Diagnostic| error.with_fix([Program::rebid(site, Bid::Copy)]);
        let mut findings = reporter.errors(&violations, &copy_instead);
        advise_on_builtins(program, graph, &violations, &mut findings);
        BodyErrors { is_safe: violations.is_empty(), findings }
    }
}

/// Outside a call, the name of a built-in is a variable like any other. If nothing assigns it, the function was meant.
fn advise_on_builtins(program: &Program, graph: &Graph, violations: &[Violation], findings: &mut [Diagnostic]) {
    let unassigned =
        violations.iter().filter(|violation| violation.cause.is_none() && violation.other_supply.is_none());
    let taken: FxHashSet<Span> =
        unassigned.filter_map(|violation| Some(graph.site(graph.site_at(violation.demand)?).span)).collect();
    for error in findings.iter_mut().filter(|error| taken.contains(&error.span)) {
        let name = program.text(error.span);
        if let Some(advice) = library::advice_on_passing(name) {
            error.help = Some(format!("assign `{name}` first; the built-in `{name}` can only be called, so {advice}"));
        }
    }
}

impl AnalysedBody {
    pub fn new(graph: Graph) -> Self {
        AnalysedBody { graph, errors: OnceLock::new(), choices: OnceLock::new() }
    }

    /// Makes it a body of the revised program, if it can be one. Findings name places in the old text, so they go.
    pub fn carry_over(&mut self, revision: Revision) -> bool {
        if self.errors.get().is_some_and(|errors| !errors.findings.is_empty()) {
            self.errors.take();
        }
        revision.carry_over(&mut self.graph)
    }

    pub fn errors(&self, program: &Program) -> &BodyErrors {
        self.errors.get_or_init(|| BodyErrors::of(program, &self.graph))
    }

    pub fn into_findings(self, program: &Program) -> Vec<Diagnostic> {
        self.errors.into_inner().unwrap_or_else(|| BodyErrors::of(program, &self.graph)).findings
    }

    /// What ILCR makes of each site. That only counts if the body is partition-safe.
    pub fn choices(&self) -> &[Choice] {
        self.choices.get_or_init(|| sysm_ilcr::choose(&self.graph))
    }

    /// The sites to turn into moves.
    pub fn proposed(&self, program: &Program) -> impl Iterator<Item = SiteId> + use<'_> {
        let choices = if self.errors(program).is_safe { self.choices() } else { &[] };
        self.graph.site_ids().zip(choices).filter(|(_, choice)| **choice == Choice::Move).map(|((id, _), _)| id)
    }
}
