//! The built-in functions that are written in System M.

use std::sync::LazyLock;

use crate::program::{Body, Program};
use crate::syntax::StmtKind;

static LIBRARY: LazyLock<Program> =
    LazyLock::new(|| Program::parse(include_str!("library.sysm")).expect("the library is small and flat"));

pub fn program() -> &'static Program {
    &LIBRARY
}

pub fn function(name: &str) -> Option<Body<'static>> {
    let StmtKind::Function(function) = &program().function(name)?.kind else { return None };
    Some(Body { program: program(), function: Some(function) })
}
