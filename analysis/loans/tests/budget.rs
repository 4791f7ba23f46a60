//! A function that is too large to solve.

use sysm_base::{Reason, Span};
use sysm_facts::{
    Argument, Builder, Call, Callee, Function, Op, Passing, Path, Program, Site, Symbol, Target, Unit, Variable,
};
use sysm_loans::{Analysis, Proposal};

const AT: Span = Span { start: 0, end: 0 };

/// A function whose last act is to copy a variable, after `before` has had its address.
fn function(name: &str, before: impl FnOnce(&mut Builder, sysm_facts::Pointer)) -> Function {
    let mut function = Builder::new(Symbol::named(name), name, 2);
    let [from, to] = ["from", "to"].map(|name| function.local(Variable::new(name, Symbol::named("text"), AT)).1);
    before(&mut function, from);
    let site = Some(function.site(Site::new(AT, "text")));
    function.push(Op::Copy { from, to, site, has_pointers: false }, AT);
    function.finish(AT)
}

/// `count` objects that all point to each other, and a walk through them from each.
fn tangle(function: &mut Builder, count: usize) {
    let all = function.pointer();
    let objects = Vec::from_iter((0..count).map(|_| function.local(Variable::new("", Symbol::ANY, AT)).1));
    objects.iter().for_each(|&from| function.push(Op::Flow { into: all, from, path: Path::Same }, AT));
    function.push(Op::Store { at: all, value: all }, AT);
    for object in objects {
        function.follow(object, Path::Reach, AT);
    }
}

fn reasons(count: usize) -> Vec<Option<Reason>> {
    let (mut unit, mut program) = (Unit::default(), Program::default());
    let callee = unit.callee(Callee::new("tangled", Target::Own(Symbol::named("tangled"))));
    let call = |at| Op::Call(Box::new(Call::new(callee, vec![None, Some(Argument::new(at, Passing::Constant))])));
    unit.functions.push(function("tangled", |function, _| tangle(function, count)));
    unit.functions.push(function("caller", |function, at| function.push(call(at), AT)));
    let ids = program.add(unit);
    let analysis = Analysis::of(&program);
    ids.into_iter()
        .map(|id| Proposal::of(&analysis, id).flow.obstacles[0].as_ref().map(|obstacle| obstacle.reason))
        .collect()
}

#[test]
fn past_the_budget_a_function_keeps_its_copies_and_its_calls_are_unknown() {
    assert_eq!(reasons(10), [None, None]);
    assert_eq!(reasons(2000), [Some(Reason::TooLarge), Some(Reason::MayEscape)]);
}
