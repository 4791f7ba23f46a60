//! `sysm simplify`.

use crate::sandbox::Sandbox;

const ROUNDABOUT: &str =
    "supply x\ndemand y\nt = x\nr = {a = t, b = 1}\nu = r.a // the list\nspare = u\ny = append(u, 3)\n";

#[test]
fn lists_then_patches_then_writes() {
    let sandbox = Sandbox::with(&[("a.sysm", ROUNDABOUT)]);
    let session = ["--output-format concise", "--diff --check", "--write", "--check"].map(|flags| {
        let ran = sandbox.sysm(&format!("simplify {flags} a.sysm"));
        format!("$ sysm simplify {flags} a.sysm\n{}{}exit {}\n", ran.stdout, ran.stderr, ran.code)
    });
    insta::with_settings!({omit_expression => true, prepend_module_to_snapshot => false}, {
        insta::assert_snapshot!("simplify", session.join("\n"));
    });
    assert_eq!(sandbox.pipe("sysm", "simplify --write -", ROUNDABOUT).stdout, sandbox.read("a.sysm"));
}
