//! What the C++ looks like.

fn code(text: &str) -> String {
    super::translation(text, false).code
}

#[test]
fn an_element_that_is_emptied_and_put_back_is_not_copied() {
    let shapes = [
        ("[]", "append(old, 1)"),
        ("dict()", "put(old, 1, 2)"),
        ("{all = [], name = \"\"}", "{all = append(old.all, 1), name = old.name + \"x\"}"),
    ];
    for (empty, changed) in shapes {
        for (owner, key) in [("dict()", "{_0 = rank(), _1 = 2}"), ("[]", "rank()")] {
            let first = if owner == "[]" { format!("[{empty}]") } else { format!("put(dict(), k, {empty})") };
            let code = code(&format!(
                "k = {key}
                 peer = {{d = {first}}}
                 for message in receive() {{
                     old = peer.d[k]
                     peer.d[k] = {empty}
                     if rank() == 0 {{ print(\"between\") }}
                     new = {changed}
                     peer.d[k] = new
                 }}
                 peer?"
            ));
            assert!(!code.contains("m::copy"), "{code}");
        }
    }
}

#[test]
fn a_duplicate_is_a_copy_even_at_the_last_use() {
    assert!(code("all = [rank()]\npost(0, duplicate(all))").contains("m::copy<"));
    assert!(!code("all = [rank()]\npost(0, all)").contains("m::copy"));
}

#[test]
fn messages_are_untagged_and_keep_the_columns_that_are_read() {
    let code = code(
        "for row in read_table(\"t\", {columns = [\"kept:int\", \"dropped:int\"]}) { post(0, {row = row}) }
         post(0, {done = true})
         for message in receive() { print(text(message.row.kept)) }",
    );
    assert!(code.contains("m::Integer kept;") && !code.contains(" dropped;"), "{code}");
    assert!(code.contains("m::peer::receive<Message>"), "{code}");
}

#[test]
fn each_place_is_stored_once_and_as_text() {
    assert_eq!(code("print(\"a\")\nprint(\"a\")").matches(r#""print(\"a\")","#).count(), 1);
}
