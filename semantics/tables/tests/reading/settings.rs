//! The file of peers, and `--input`.

use std::fs;

use sysm_tables::read_settings;

/// Each peer's strings, or the error without the folder.
fn read(schema: &str, yaml: impl AsRef<[u8]>, inputs: &[(&str, &str)]) -> String {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("p");
    fs::write(&path, yaml).unwrap();
    match read_settings(schema, Some(&path), inputs) {
        Ok(peers) => Vec::from_iter(peers.iter().map(|peer| peer.join(" "))).join(" / "),
        Err(error) => error.to_string().replace(&format!("{}/", folder.path().display()), ""),
    }
}

#[test]
fn each_type_is_read_in_each_spelling() {
    for (kind, spellings, expected) in [
        ("i", &["-16", "'-16'", "-0x10", "-020"][..], "-16"),
        ("r", &["0.5", ".5", "+5e-1"], "0.5"),
        ("r", &["1e300"], "1e300"),
        ("b", &["true", "Yes", "ON"], "1"),
        ("b", &["false", "n"], "0"),
        ("s", &["007", "\"007\""], "007"),
        ("s", &["'null'"], "null"),
        ("a", &["[127.0.0.1, 1]", "127.0.0.1:1", "[localhost, '1']"], "139637976793089"),
        ("?i", &["", "~", "none"], "0"),
        ("?i", &["3", "{ptr: 3}"], "1 3"),
        ("(i,(),s)", &["[1, ~, a]", "[1, [], a, more]"], "1 a"),
        ("{f:i,g:s}", &["{g: a, f: 1, other: 2}", "\n  f: 1\n  g: a"], "1 a"),
        ("[{i:s}]", &["[{i: rows}]", "[rows]", "rows", "{i: rows}"], "1 rows"),
        ("[{addr:a}]", &["[{addr: [0.0.0.1, 2]}]", "[[0.0.0.1, 2]]", "[0.0.0.1, 2]"], "1 65538"),
        ("[{elem:{f:i,g:i}}]", &["[{elem: {f: 1, g: 2}}]", "[{f: 1, g: 2}]"], "1 1 2"),
        ("[[i]]", &["[&a [1, 2], *a]", "[ [1, 2]\n   , [1, 2]]"], "2 2 1 2 2 1 2"),
        ("[x]", &["[]", ""], "0"),
    ] {
        for spelling in spellings {
            let found = read(&format!("me:a,v:{kind}"), format!("me: 0.0.0.0:7\nv: {spelling}\n"), &[]);
            assert_eq!(found, format!("1 7 1 {expected}"), "{kind} as {spelling}");
        }
    }
}

#[test]
fn each_document_is_a_peer_and_inputs_set_them_all() {
    let yaml = "---\n---\nme: 0.0.0.0:1\nn: 5\nother: [1]\ns: |\n  a\n---\n# none\n---\nme: 0.0.0.0:2\n---\n";
    for yaml in [yaml.into(), format!("\u{FEFF}{}", yaml.replace('\n', "\r\n"))] {
        assert_eq!(read("me:a,n:i,s:s,f:x", &yaml, &[]), "1 1 1 5 1 a\n 0 / 1 2 0 0 0");
        assert_eq!(read("me:a,n:i", &yaml, &[("n", "6")]), "1 1 1 6 / 1 2 1 6");
    }
    assert_eq!(read("me:a,n:i", "n: 1", &[]), "1 139637976833088 1 1");
    assert_eq!(read_settings("me:a,n:[i]", None, &[("n", "[4]")]).unwrap(), [["1", "139637976833088", "1", "1", "4"]]);
}

#[test]
fn an_error_gives_its_place_and_its_global() {
    let schema = "me:a,n:i,r:r,p:{f:i,g:i},t:[(i,i)],f:x";
    let level = |n: usize| format!("l{n}: &l{n} [{}]\n", format!("*l{},", n - 1).repeat(9));
    let bomb = format!("l0: &l0 a\n{}", String::from_iter((1..30).map(level)));
    let crowd = String::from_iter((0..1025).map(|port| format!("---\nme: localhost:{port}\n")));
    for (yaml, expected) in [
        ("\nn: 1.5", "p:2:4: `n` needs an int here, not \"1.5\""),
        ("n:\nr: 1", "p:1:1: `n` needs an int here, not nothing"),
        ("n: 9223372036854775808", "p:1:4: `n` needs an int"),
        ("r: 1e999", "p:1:4: `r` needs a finite real"),
        ("me: [localhost, 65536]", "p:1:5: `me` needs an IPv4 address"),
        ("p:\n  f: 1", "p:2:3: `p` needs the field `g` here"),
        ("t: [1, 2, 3]", "p:1:5: `t` needs a list of 2 here, not \"1\""),
        ("f: 1", "p:1:4: `f` has a type that can't be set"),
        ("me: localhost:1\n---\nn: 1", "p:3:1: this peer lacks `me`"),
        ("me: localhost:1\n---\nme: [127.0.0.1, 1]", "p:3:5: an earlier peer has the same `me`"),
        ("n: 1\nn: 2", "p:2:1: the key \"n\" is repeated"),
        ("p: {f: 1, f: 2}", "p:1:11: in `p`, the key \"f\" is repeated"),
        ("---\n", "p:1:1: the file has no peer"),
        ("[1]", "p:1:1: a peer must be a map"),
        ("n: [1\n", "p:2:1: in `n`, this isn't YAML"),
        ("n: 1\0", "p:1:5: this isn't text"),
        ("t: &t [*t]", "p:1:8: in `t`, an alias is inside its own anchor"),
        (&bomb, "p:7:34: in `l6`, aliases repeat too much"),
        (&format!("t:\n{}", "- ".repeat(100_000)), "p:2:129: in `t`, values are nested past the limit"),
        (&crowd, "p:2050:1: this peer is past the limit of 1024"),
    ] {
        let found = read(schema, yaml, &[]);
        assert!(found.starts_with(expected), "{found} isn't {expected}");
    }
    for (inputs, expected) in [
        (&[("m", "1")][..], "--input m: the program has no global `m`"),
        (&[("n", "1"), ("n", "1")], "--input n: `n` is given twice"),
        (&[("n", "a")], "--input n:1:1: `n` needs an int here, not \"a\""),
    ] {
        assert_eq!(read(schema, "{}", inputs), expected);
    }
    let missing = read_settings(schema, Some("absent.yaml".as_ref()), &[]).unwrap_err();
    assert_eq!(missing.to_string(), "absent.yaml: there is no such file");
}
