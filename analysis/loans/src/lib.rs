//! Finds what each pointer of a [`sysm_facts::Program`] may reach, and which copies that leaves free.
//!
//! Nothing here is trusted. `sysm-theories` checks the [`sysm_facts::Certificate`] and the edits against the facts.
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
//! let flow = sysm_loans::Proposal::of(&sysm_loans::Analysis::of(&program), main).flow;
//! // The read through `p` has become a demand for `a`, after the copy.
//! assert_eq!(flow.graph.places().name(flow.graph.ops().last().unwrap().place), "a");
//! ```

mod aliases;
mod analysis;
mod assumptions;
mod call_graph;
mod callers;
mod exposure;
mod flow;
mod later;
mod moves;
mod obstacle;
mod privacy;
mod proposal;
mod side_effects;
mod solve;
mod solved;
mod summaries;
mod summarise;
mod target;
mod usage;

pub use analysis::{Analysis, Suspended};
pub use flow::Flow;
pub use obstacle::Obstacle;
pub use proposal::Proposal;
pub use summaries::Tampering;
