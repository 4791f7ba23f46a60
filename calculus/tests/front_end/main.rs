//! Text in; errors, graphs and formatted text out.

mod format;
mod library;
mod limits;
mod noise;
mod recovery;
mod resolved;
mod static_errors;
mod tokens;

use sysm_calculus::Program;

fn parse(text: impl Into<String>) -> Program {
    Program::parse(text).expect("the text is within the limits")
}

/// The names of the bodies that were lowered.
fn lowered(program: &Program) -> Vec<String> {
    program.lower().graphs.iter().map(|graph| graph.name().into()).collect()
}

/// Whether each site is pinned, in order.
fn pins(program: &Program) -> Vec<bool> {
    program.lower().graphs.iter().flat_map(|graph| graph.sites()).map(|site| site.pinned.is_some()).collect()
}
