//! `explain` on K3, and how the other commands take its files.

use serde_json::Value;

use crate::sandbox::Sandbox;

const HEAD: &str = r#"typedef Rows = collection {elem: string} @Collection
declare kept : mut Rows
declare later : mut (() -> int)
declare names : collection {elem: string} @Set
declare table : collection {key: int, value: Rows} @Map
declare size_of : Rows -> int = \rows -> rows.size ()
declare grown : Rows -> Rows = \rows -> (rows.insert {elem: "more"}; rows)
trigger take : Rows = \rows -> kept = rows
trigger go : (Rows, {elem: string}) = \pair -> bind pair as (rows, row) in (
"#;

/// The body is line 10.
fn program(body: &str) -> Sandbox {
    Sandbox::with(&[("a.k3", &format!("{HEAD}{body}\n)\n"))])
}

#[test]
fn each_kind_of_site_gets_its_verdict_and_reason() {
    let sandbox = program(
        r#"let same = rows in print (itos (size_of same));
        kept = grown rows;
        (take, me) <- kept;
        kept.insert row;
        names.insert row;
        later = (\_ -> rows.size ());
        let long = rows.filter (\each -> each.elem != row.elem) in (take, me) <- long;
        rows.iterate (\each -> kept.insert each);
        (take, me) <- (if rows.size () > 1 then rows else grown kept);
        rows.peek (\_ -> ()) (\first -> kept.insert first);
        table.insert_with {key: 1, value: rows} (\old -> \new -> {key: old.key, value: grown old.value})"#,
    );
    let ran = sandbox.sysm("explain a.k3");
    assert_eq!(ran.code, 0, "{ran:?}");
    for (line, entry) in [
        (8, "`rows` (binding) is moved: this is the last use of its value"),
        (10, "`rows` (binding) is referred to: neither it nor its source changes while it is in use"),
        (10, "`same` (argument) is referred to"),
        (11, "`grown rows` (binding) is moved: it is made here, so nothing else holds it"),
        (11, "`rows` (argument) is copied: it is used again on line 15 [used-again]"),
        (12, "`kept` (message) is copied: `kept` is a global, which outlives the trigger"),
        (13, "`row` (argument) is copied: it is used again on line 14"),
        (14, "`row` (argument) is copied: a collection keeps its own copy of a new key"),
        (15, "`rows` (capture) is copied: it is used again on line 16"),
        (16, "`filter` (operation) copies a value: it is an element, which its collection keeps"),
        (16, "`row` (capture) is referred to: the function uses the variable where it lies"),
        (16, "`long` (message) is moved"),
        (17, "`each` (argument) is copied: it is an element"),
        (18, "(message) is copied: it is used again on line 19"),
        (19, "is copied: it is an element"),
        (20, "`old.value` (argument) is moved"),
    ] {
        let is_it = |text: &str| text.starts_with(&format!("a.k3:{line}:")) && text.contains(entry);
        assert!(ran.stdout.lines().any(is_it), "{line}: {entry}\n{}", ran.stdout);
    }
}

#[test]
fn a_global_that_is_only_read_is_copied_where_it_is_handed_over() {
    let ran = program("(take, me) <- kept").sysm("explain a.k3:10");
    assert!(ran.stdout.contains("`kept` (message) is copied: `kept` is a global"), "{ran:?}");
}

#[test]
fn json_gives_the_sites_of_one_line() {
    let ran = program("(take, me) <- rows; print (itos (size_of rows));\n(take, me) <- rows")
        .sysm("explain a.k3:10 --output-format json");
    let all: Vec<Value> = serde_json::from_str(&ran.stdout).unwrap();
    let rows = Vec::from_iter(all.iter().filter(|site| site["name"] == "rows"));
    let verdicts = Vec::from_iter(rows.iter().map(|site| [&site["kind"], &site["verdict"]]));
    assert_eq!(verdicts, [["message", "stays"], ["argument", "reference"]]);
    assert_eq!(rows[0]["reason"], "used-again");
    assert_eq!(rows[0]["move"]["chain"][0]["column"], 42);
    assert!(all.iter().all(|site| site["line"] == 10));
}

#[test]
fn lists_are_named_by_the_members_that_fill_them() {
    let ran = program("print (itos (((range 9).map (\\i -> i.elem)).fold (\\sum -> \\i -> sum + i.elem) 0))")
        .sysm("explain a.k3:10 --lists");
    assert!(ran.stdout.contains("a.k3:10:25: the collection that `map` fills is fused"), "{ran:?}");
}

#[test]
fn nothing_edits_k3() {
    let sandbox = program("(take, me) <- rows");
    let (text, inferred) = (sandbox.read("a.k3"), sandbox.sysm("infer --write ."));
    assert!(inferred.code == 0 && inferred.stderr.contains("K3 has no way to write a move"), "{inferred:?}");
    for command in ["fmt", "verify", "simplify"] {
        let ran = sandbox.sysm(&format!("{command} a.k3"));
        assert!(ran.code == 2 && ran.stderr.contains("`explain` and `profile` take K3"), "{ran:?}");
    }
    assert_eq!(sandbox.read("a.k3"), text);
}

#[test]
fn the_settings_name_folders_for_includes_after_the_flags() {
    let main =
        "include \"word.k3\"\ntrigger go : () = \\_ -> print word\nsource once : () = value ()\nfeed once |> go\n";
    let sandbox = Sandbox::with(&[
        ("app/src/a.k3", main),
        ("app/sysm.toml", "include = [\"lib\"]"),
        ("app/lib/word.k3", "declare word : string = \"settings\""),
        ("other/word.k3", "declare word : string = \"flag\""),
    ]);
    assert_eq!(sandbox.sysm("run app/src/a.k3").stdout, "settings\n");
    assert_eq!(sandbox.sysm("run app/src/a.k3 -I other").stdout, "flag\n");
    for command in ["check app/src", "explain app/src/a.k3", "profile app/src/a.k3", "build app/src/a.k3 --emit cpp"] {
        assert_eq!(sandbox.sysm(command).code, 0, "{command}");
    }
    let ran = sandbox.sysm("check app/src --no-config");
    assert!(ran.code != 0 && ran.stdout.contains("can't find `word.k3`"), "{ran:?}");
}
