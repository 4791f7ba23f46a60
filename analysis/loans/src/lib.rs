//! Finds what each pointer of a [`Program`] may reach, and which copies that leaves free.
//!
//! Nothing here is trusted. `sysm-theories` checks the [`Certificate`] and the edits against the facts.
//!
//! ```
//! use sysm_base::Span;
//! use sysm_facts::{Builder, Need, Op, Program, Site, Symbol, Unit, Variable};
//!
//! // `p = &a; b = a; use(*p);`
//! let (mut function, text, at) = (Builder::new(Symbol::named("main"), "main", 0), Symbol::ANY, Span::default());
//! let [a, b, p] = ["a", "b", "p"].map(|name| function.local(Variable::new(name, text, at)).1);
//! function.push(Op::Store { at: p, value: a }, at);
//! let site = Some(function.site(Site::new(at, "text")));
//! function.push(Op::Copy { from: a, to: b, site, has_pointers: false }, at);
//! let pointee = function.load(p, at);
//! function.push(Op::Read { at: pointee, need: Need::Possible }, at);
//! let (mut unit, mut program) = (Unit::default(), Program::default());
//! unit.functions.push(function.finish(at));
//! let main = program.add(unit)[0];
//! let flow = sysm_loans::Analysis::of(&program).flow(main);
//! // The read through `p` has become a demand for `a`, after the copy.
//! assert_eq!(flow.graph.places().name(flow.graph.ops().last().unwrap().place), "a");
//! ```

mod aliases;
mod assumptions;
mod callers;
mod exposure;
mod flow;
mod link;
mod obstacles;
mod privacy;
mod resume;
mod side_effects;
mod solve;
mod summarise;
mod target;
mod usage;

use std::sync::OnceLock;

pub use flow::Flow;
pub use resume::Suspended;
pub use solve::BUDGET;
use sysm_base::{Reason, Span};
use sysm_facts::{Certificate, Expanded, Function, FunctionId, Ownership, Program, SiteId, Solution};

/// Why a site isn't edited.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Obstacle {
    /// The kind of reason.
    pub reason: Reason,
    /// The places in the function's text that lead to it, in order.
    pub chain: Vec<Span>,
    /// It is a doubt that the program accepts, and the site has no other kind of obstacle.
    pub is_accepted: bool,
}

impl Obstacle {
    fn new(reason: Reason, chain: Vec<Span>) -> Self {
        Obstacle { reason, chain, is_accepted: false }
    }
}

impl From<Reason> for Obstacle {
    fn from(reason: Reason) -> Self {
        Obstacle::new(reason, Vec::new())
    }
}

/// A program, linked and solved.
#[derive(Debug)]
pub struct Analysis<'p> {
    program: &'p Program,
    /// What it claims. Changing this changes what it goes on to propose.
    pub certificate: Certificate,
    derived: Derived,
}

/// What an analysis knows besides its certificate.
#[derive(Debug, Default)]
struct Derived {
    call_graph: link::CallGraph,
    sharing: callers::Sharing,
    assumptions: assumptions::Assumptions,
    usages: usage::Usages,
    side_effects: side_effects::SideEffectTable,
    ownership: OnceLock<Ownership>,
}

/// One function with its solution.
struct Solved<'a> {
    program: &'a Program,
    function: &'a Function,
    expanded: Expanded,
    solution: &'a Solution,
}

impl<'a> Solved<'a> {
    fn of(program: &'a Program, certificate: &'a Certificate, id: FunctionId) -> Option<Self> {
        let (function, solution) = (program.function(id), certificate.solutions[id.0].as_ref()?);
        let expanded = Expanded::new(program, certificate, function);
        let fits = (expanded.pointers, expanded.objects) == (solution.pointers.len(), solution.holds.len());
        fits.then_some(Solved { program, function, expanded, solution })
    }
}

impl<'p> Analysis<'p> {
    /// Infers a summary for every function, and what each pointer may reach.
    pub fn of(program: &'p Program) -> Self {
        Analysis::tampered(program, &|_| {}, &|_| {})
    }

    /// The same, with each solution and each summary changed as it is found. This shows that the checker notices.
    pub fn tampered(program: &'p Program, steps: link::StepFault<'_>, summaries: link::SummaryFault<'_>) -> Self {
        let mut analysis = Analysis { program, certificate: Certificate::default(), derived: Derived::default() };
        let all = analysis.derived.call_graph.extend(program);
        analysis.solve(&all, steps, summaries);
        analysis
    }

    /// Solves the functions `first`, and all that this affects. Gives each that it has solved.
    fn solve(
        &mut self,
        first: &[FunctionId],
        steps: link::StepFault<'_>,
        summaries: link::SummaryFault<'_>,
    ) -> Vec<FunctionId> {
        let Analysis {
            program,
            certificate,
            derived: Derived { call_graph, sharing, assumptions, usages, side_effects, .. },
        } = self;
        let solved = link::link((program, call_graph), first, certificate, (steps, summaries));
        sharing.extend(program, certificate, &solved);
        certificate.private = privacy::private_parameters(program, certificate);
        rayon::join(
            || assumptions.extend(program, certificate, call_graph, &solved),
            || usages.extend(program, certificate, call_graph, &solved),
        );
        side_effects.extend(program, certificate, call_graph, &solved);
        solved
    }

    fn ownership(&self) -> &Ownership {
        self.derived.ownership.get_or_init(|| Ownership::of(self.program, &self.certificate))
    }

    /// The flow graph of one function, with every use through a pointer spelled out.
    pub fn flow(&self, id: FunctionId) -> Flow {
        match Solved::of(self.program, &self.certificate, id) {
            Some(solved) => flow::emit(self, &solved),
            None => Flow::too_large(self.program.function(id)),
        }
    }

    /// For each site that might make a reference, but the `skipped` ones, what stands in its way if `moves` are made.
    /// The sources of the `guarded` ones are known not to change.
    pub fn aliases(
        &self,
        id: FunctionId,
        moves: &[SiteId],
        skipped: &[SiteId],
        guarded: &[SiteId],
    ) -> Vec<(SiteId, Option<Obstacle>)> {
        let solved = Solved::of(self.program, &self.certificate, id);
        solved.map(|solved| aliases::check(self, &solved, moves, skipped, guarded)).unwrap_or_default()
    }
}
