//! The functions that are written in System M, and the manual's list of all built-ins.

use std::collections::BTreeSet;

use sysm_calculus::builtin::{Access, Builtin};
use sysm_calculus::library;
use sysm_calculus::resolved::{Callee, ExprKind};

use crate::parse;

#[test]
fn the_library_is_formatted_and_has_only_functions_that_call_none_of_its_own() {
    let program = library::program();
    assert_eq!(program.formatted().as_deref(), Some(program.source().text()));
    let routines = program.resolve().unwrap().routines;
    assert!(routines[0].statements.is_empty());
    for routine in &routines[1..] {
        let name = routine.name.expect("the library has no closure");
        assert_eq!(Builtin::named(name), None);
        assert!(routine.unbound.is_empty(), "{name}");
        routine.walk(&mut |statement| {
            statement.walk_expressions(&mut |expr| {
                let ExprKind::Call(call) = &expr.kind else { return };
                assert!(matches!(call.callee, Callee::Place(_)), "{name} has {}", program.text(expr.span));
            });
        });
    }
}

#[test]
fn a_call_of_the_library_has_its_own_routine_and_no_graph() {
    let program = parse("a = min(1, 2)\nb = min(a, abs(a))");
    let names = Vec::from_iter(program.resolve().unwrap().routines.iter().map(|routine| routine.name));
    assert_eq!(names, [None, Some("min"), Some("min"), Some("abs")]);
    assert_eq!(program.lower().graphs.len(), 1);
}

/// A call as the manual has it, but with `_` for each parameter, such as `put(*_*, _, *_*)`.
fn signature(name: &str, taken: impl Iterator<Item = bool>, is_in_library: bool) -> String {
    let parameters = Vec::from_iter(taken.map(|is_taken| if is_taken { "*_*" } else { "_" }));
    format!("{name}({}){}", parameters.join(", "), if is_in_library { " †" } else { "" })
}

#[test]
fn the_manual_lists_exactly_the_built_ins_and_what_they_take() {
    let mut listed = BTreeSet::new();
    for row in include_str!("../../../docs/library.md").lines().filter_map(|line| line.strip_prefix("| ")) {
        let mut calls = row.split(" | ").next().unwrap();
        while let Some((call, rest)) = calls.split_once(')') {
            let (name, parameters) = call.trim_start_matches([' ', '†', ',']).split_once('(').unwrap();
            let taken = parameters.split_terminator(", ").map(|parameter| parameter.starts_with('*'));
            listed.insert(signature(name, taken, rest.starts_with(" †")));
            calls = rest;
        }
    }
    let mut existing = BTreeSet::from(["range(_)".to_owned()]);
    for builtin in Builtin::ALL {
        existing.insert(signature(builtin.name(), builtin.parameters().iter().map(|&it| it == Access::Take), false));
    }
    for function in library::program().bodies().iter().filter_map(|body| body.function) {
        let name = library::program().text(function.name.unwrap());
        existing.insert(signature(name, function.parameters.iter().map(|_| false), true));
    }
    assert_eq!(listed, existing);
}
