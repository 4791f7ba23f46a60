//! The built-in functions that are written in System M.

use std::sync::LazyLock;

use crate::builtin::Builtin;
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

/// Every built-in function, written in System M or not, with the most arguments that it takes.
pub fn arities() -> impl Iterator<Item = (&'static str, usize)> {
    let written = program().bodies().into_iter().filter_map(|body| body.function);
    let written = written.filter_map(|function| Some((program().text(function.name?), function.parameters.len())));
    Builtin::ALL.iter().map(|builtin| (builtin.name(), builtin.parameters().len())).chain(written)
}

/// Whether a call of `name` finds a built-in function, unless the program hides it.
pub fn has(name: &str) -> bool {
    Builtin::named(name).is_some() || function(name).is_some()
}

/// How to pass the built-in function `name`, which is no value.
pub fn advice_on_passing(name: &str) -> Option<String> {
    let (_, arity) = arities().find(|&(each, _)| each == name)?;
    let parameters = Vec::from_iter(('x'..='z').take(arity).map(String::from)).join(", ");
    Some(format!("to pass it, write `fn({parameters}) {{ return {name}({parameters}) }}`"))
}
