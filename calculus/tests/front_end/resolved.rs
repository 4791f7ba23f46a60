//! What the resolved form makes explicit.

use sysm_calculus::resolved::{Changes, ExprKind, StmtKind};

use crate::parse;

/// The reads, takes and calls of the last routine, in order.
fn accesses(text: &str) -> Vec<String> {
    let program = parse(text);
    let (resolved, mut found) = (program.resolve().unwrap(), Vec::new());
    resolved.routines.last().unwrap().walk(&mut |statement| {
        statement.walk_expressions(&mut |expr| match &expr.kind {
            ExprKind::Read(place) => found.push(format!("Read {:?} {:?}", place.root, place.fields)),
            ExprKind::Take(place, bid, _) => found.push(format!("{bid:?} {:?} {:?}", place.root, place.fields)),
            ExprKind::Builtin(_, builtin) => found.push(builtin.name().into()),
            ExprKind::Call(_) => found.push("call".into()),
            _ => {}
        });
    });
    found
}

#[test]
fn operands_come_in_order_with_their_access() {
    let expected = ["Move Slot(0) []", "Read Slot(1) []", r#"Copy Unbound(0) ["a"]"#, "call", "put"];
    assert_eq!(accesses("supply xs, i, f\nys = put((move xs), i, f(u.a))"), expected);
}

#[test]
fn captures_are_fields_of_the_closure_and_take_no_slot() {
    let expected = [r#"Copy Closure ["c", "a"]"#, r#"Read Closure ["c"]"#, "Read Slot(0) []", "Copy Slot(1) []"];
    assert_eq!(accesses("f = fn me[c = 1](p) { x = c.a; me.c?; p?; return x }"), expected);
}

#[test]
fn only_a_move_or_a_call_of_an_overlapping_place_changes_an_operand() {
    for (sum, changes) in [
        ("r.a + f(move r)", true),
        ("r + r.next()", true),
        ("alias + f(move r)", true),
        ("r.a + f(move r.b)", false),
        ("r + f(r)", false),
    ] {
        let program = parse(format!("supply r, f\nalias = ref r\nx = {sum}"));
        let routine = &program.resolve().unwrap().routines[0];
        let StmtKind::Assign(value, _) = &routine.statements[1].kind else { panic!("{sum}") };
        let ExprKind::Chain(first, links) = &value.kind else { panic!("{sum}") };
        let ExprKind::Read(place) = &first.kind else { panic!("{sum}") };
        assert_eq!(Changes::of(routine).may_change(&links[0].operand, place), changes, "{sum}");
    }
}
