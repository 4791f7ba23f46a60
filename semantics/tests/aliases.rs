//! The rules for `ref` and `fwd`.

use std::ops::ControlFlow;

use sysm_calculus::Program;
use sysm_semantics::{Ending, Executable, Options, Outcome};

fn run(text: &str) -> (String, Outcome) {
    let program = Program::parse(text).unwrap();
    let (trace, outcome) = Executable::compile(&program).unwrap().trace(&[], &Options::default()).unwrap();
    (trace.join("; "), outcome)
}

#[track_caller]
fn gives(text: &str, trace: &str, cells_copied: u64) {
    let (found, outcome) = run(text);
    assert_eq!((&*found, outcome.fault, outcome.stats.cells_copied), (trace, None, cells_copied));
}

#[track_caller]
fn faults(text: &str, message: &str) {
    let fault = run(text).1.fault.expect("the run faults");
    assert_eq!(fault.ending, Ending::Hole);
    assert!(fault.diagnostic.message.contains(message), "{}", fault.diagnostic.message);
    assert!(fault.cause.is_some());
}

#[test]
fn an_overlapping_change_ends_an_alias() {
    let with = |change| format!("fn g() {{ return 1 }} x = {{a = {{b = 1}}, c = 2}}; y = ref x.a; {change}; y?");
    faults(&with("x.a.b = 2"), "`x.a.b` was assigned");
    faults(&with("x.a.new = 2"), "`x.a.new` was assigned");
    faults(&with("x = 1"), "`x` was assigned");
    faults(&with("x = g()"), "`x` was assigned");
    faults(&with("for x in [1] { }"), "`x` was assigned");
    faults(&with("x.a = null"), "`x.a` was set to null");
    faults(&with("x = move x"), "`x` was moved");
    faults("x = 1; y = ref x; x = x + 1; y?", "the alias `y` is used after `x` was assigned");
    faults("f = fn[c = 1]() { }; y = ref f.c; f(); y?", "`f` was called");
    faults("f = fn[c = [1]]() { y = ref c; c = 2; y? }; f()", "`c` was assigned");
    gives(&with("x.c = 3; z = move x.c; x.d = 1; for x in [] { }"), "y = {b = 1}", 0);
}

#[test]
fn an_alias_of_an_alias_refers_to_the_owner() {
    let start = "x = {a = {b = [1], c = 2}}; y = ref x.a; z = ref y.b; y = 0";
    gives(&format!("{start}; x.a.c = 3; y.own = 1; z?"), "z = [1]", 0);
    faults(&format!("{start}; x.a.b = 3; z?"), "`x.a.b` was assigned");
    faults("y = {a = [1]}; y = ref y.a; y?", "`y` was assigned");
    faults("y = {a = [1]}; z = ref y.a; y = ref z; y?", "`y` was assigned");
    faults("fn f(fwd y) { y = ref y.a; y? } x = {a = 1}; f(ref x)", "`y` was assigned");
}

#[test]
fn a_whole_assignment_ends_the_old_alias_before_its_owner_changes() {
    gives("b = [2, 3]; c = ref b; c?; c = move b; c?", "c = [2, 3]; c = [2, 3]", 0);
    gives("b = {f = [2]}; c = ref b; c = move b.f; c?", "c = [2]", 0);
    gives("b = {f = [2]}; c = ref b.f; c = move b; c?", "c = {f = [2]}", 0);
    gives("b = [[2]]; for c in ref b { }; c = move b; c?", "c = [[2]]", 0);
    gives("b = [[2]]; c = ref b; for c in move b { c? }", "c = [2]", 0);
    gives("fn f(fwd b) { c = ref b; c = move b; c? } x = [2]; f(ref x)", "c = [2]", 2);
    gives("f = fn[b = [2]]() { c = ref b; c = move b; b = 0; c? }; f()", "c = [2]", 0);
    faults("b = [2]; c = ref b; d = ref c; c = move b; d?", "`b` was moved");
}

#[test]
fn a_field_of_a_list_does_not_overlap_its_elements() {
    gives("xs = [[1]]; for x in ref xs { } xs.tag = 2; x?", "x = [1]", 0);
}

#[test]
fn an_alias_is_read_only() {
    faults("x = 1; y = ref x; z = move y", "`y` is moved from, but `y` is a read-only alias");
    faults("x = {a = 1}; y = ref x; y.a = null", "`y.a` is changed");
    faults("fn f(ref g) { g() } f(fn() { })", "`g` is called");
    gives("x = [1]; y = ref x; y = null; y = [2]; z = move y; x?; z?", "x = [1]; z = [2]", 0);
}

#[test]
fn arguments_and_loops_need_their_aliases_intact() {
    faults("fn f(ref a, b) { } x = [1]; f(ref x, move x)", "`x` was moved");
    faults("f = fn[c = [1]](ref a) { c = 0; a? }; f(ref f.c)", "`f` was called");
    faults("xs = [[1]]; for x in ref xs { xs = [] }", "the alias of `xs` is used after `xs` was assigned");
    faults("xs = [[1]]; for x in ref xs { } xs = 0; x?", "`xs` was assigned");
    gives("xs = [[1], [2]]; for x in ref xs { x?; xs = 0; break } xs?", "x = [1]; xs = 0", 0);
}

#[test]
fn an_operand_outlives_the_owner_of_its_alias() {
    gives("fn f(a) { a = 0; b = [8]; return 0 } x = [4]; y = ref x; r = at(y, f(move x)); r?", "r = 4", 0);
}

#[test]
fn asks_decide_when_a_ref_is_copied() {
    gives("fn f(a) { a.t = 1 } x = [1, 2]; f(ref x); x?", "x = [1, 2]", 3);
    gives("fn f(fwd a) { a?; a = 1; a.t = 1 } x = [1, 2]; f(ref x)", "a = [1, 2]", 0);
    gives("fn f(fwd a) { y = ref a.p; a.q = 1; a.r = 2; y? } x = {p = [1]}; f(ref x); x?", "y = [1]; x = {p = [1]}", 3);
    gives("fn f(fwd g) { g(); g() } h = fn[n = 0]() { n = n + 1 }; f(ref h); h.n?", "h.n = 0", 2);
}

#[test]
fn a_ref_parameter_frees_its_slot_at_the_return() {
    let (_, outcome) = run("fn f(ref a) { a = 0 } i = 0; while i < 100 { f(range(100)); i = i + 1 }");
    assert_eq!(outcome.fault, None);
    assert!(outcome.stats.peak_cells < 110, "{}", outcome.stats.peak_cells);
}

#[test]
fn deep_cursors_and_deep_recursion_are_linear() {
    let text = "
        fn size(ref l) { if l.end { return 0 } t = ref l.tail; n = size(ref t); return n + 1 }
        l = {end = true}
        for i in range(200000) { l = {end = false, tail = move l} }
        cur = ref l; n = 0
        while !cur.end { cur = ref cur.tail; n = n + 1; l.seen = 1 }
        m = size(ref l); n?; m?";
    gives(text, "n = 200000; m = 200000", 0);
}

#[test]
fn steps_show_aliases() {
    let program = Program::parse("x = [1]; y = ref x; x = 2").unwrap();
    let mut steps = Vec::new();
    let mut report = |step: &sysm_semantics::Step| {
        steps.push(format!("{}, {}", step.rule, step.stack[0]));
        ControlFlow::Continue(())
    };
    let executable = Executable::compile(&program).unwrap();
    executable.run_steps(&[], &Options::default(), &mut |_| ControlFlow::Continue(()), &mut report).unwrap();
    assert_eq!(steps[2..], ["ref, top level: x = #1, y = ref #1", "constant, top level: x = 2, y = hole"]);
}
