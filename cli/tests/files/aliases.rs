//! What `check` and `explain` say about aliases.

use crate::messages::snapshot;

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
