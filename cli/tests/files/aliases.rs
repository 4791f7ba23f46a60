//! What `check`, `infer --refs` and `explain` say about aliases.

use crate::messages::snapshot;
use crate::sandbox::Sandbox;

#[test]
fn a_stale_alias_shows_where_it_was_made_changed_and_used() {
    snapshot("alias_owner_written", "check", "x = {a = [1]}\ny = ref x\nx.a = [2]\ny?\n");
    snapshot("alias_later_argument", "check", "fn both(ref a, b) { a? }\nx = [1]\nboth(ref x, move x)\n");
    snapshot("alias_loop_source", "check", "xs = [1]\nfor x in ref xs {\n    xs = [2]\n}\n");
}

#[test]
fn an_alias_is_read_only() {
    snapshot("alias_misused", "check", "fn take(ref a) { return move a }\nx = {a = 1}\ny = ref x\ny.a = 2\n");
}

#[test]
fn explain_shows_the_copy_that_an_alias_keeps() {
    snapshot("alias_explained", "explain", "x = [1]\ny = ref x\nz = x\nw = y\ny?\nz?\nw?\n");
}

#[test]
fn an_assignment_by_index_changes_its_owner() {
    snapshot("alias_and_update", "check", "xs = [1]\nys = ref xs\nys[0] = 2\nzs = ref xs\nxs[0] += 1\nzs?\n");
}

#[test]
fn aliases_are_chosen_around_updates_and_the_library() {
    for (source, edited) in [
        ("xs = [1]; ys = xs; ys[0]?; xs?", Some("xs = [1]; ys = ref xs; ys[0]?; xs?")),
        ("xs = [1]; ys = xs; ys[0] = 2; ys?; xs?", None),
        ("xs = [1]; ys = xs; xs[0] += 2; ys?; xs?", None),
        ("fn f(a) { a[0] = 2; a? } xs = [1]; f(xs); xs?", None),
        // `reverse` would copy an alias, whatever `f` asks for.
        ("f = fn(ref a) {}; xs = [1]; ys = reverse(xs); xs?", None),
        // `map` moves each element into `a`, and the move from `a` would become a copy.
        ("f = fn(a) { return move a.k }; x = {k = 1}; f(x); x?; ys = map([{k = [1, 2]}], move f)", None),
        (
            "ys = filter([[1]], fn(a) { return len(a) > 0 })",
            Some("ys = filter([[1]], fn(ref a) { return len(a) > 0 })"),
        ),
        (
            "fn f(a) { return 1 } ys = sort_by(map([1], fn(b) { return move b }), f)",
            Some("fn f(ref a) { return 1 } ys = sort_by(map([1], fn(b) { return move b }), f)"),
        ),
    ] {
        let sandbox = Sandbox::with(&[("a.sysm", source)]);
        assert_eq!(sandbox.sysm("infer --refs --write a.sysm").code, 0, "{source}");
        assert_eq!(sandbox.read("a.sysm"), edited.unwrap_or(source));
    }
}
