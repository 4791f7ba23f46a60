//! `sysm.toml`.

use crate::sandbox::{MOVABLE, Sandbox, USE_AFTER_MOVE};

#[test]
fn the_nearest_file_counts_and_flags_outrank_it() {
    let settings = "\u{feff}exclude = [\"/old\"]\r\noutput-format = \"concise\"\r\njobs = 1";
    let files = [("sysm.toml", "nonsense"), ("app/sysm.toml", settings), ("app/old/a.sysm", USE_AFTER_MOVE)];
    let sandbox = Sandbox::with(&files);
    sandbox.write("app/new/old/b.sysm", MOVABLE);
    assert_eq!(sandbox.sysm("check app").stderr, "Checked 1 file; no errors.\n");
    assert_eq!(sandbox.sysm("infer app/new").stdout.lines().count(), 1);
    assert!(sandbox.sysm("infer --output-format json -j 2 app/new").stdout.starts_with('['));
    assert_eq!(sandbox.sysm("check app/old/a.sysm").code, 1);
    assert_eq!(sandbox.sysm("check --force-exclude app/old/a.sysm").code, 0);
    assert_eq!(sandbox.sysm("check --no-config app").code, 1);
}

#[test]
fn a_mistake_is_named_with_its_line() {
    for (text, complaint) in [
        ("refs = true\nexlude = []", "sysm.toml:2: unknown key `exlude`"),
        ("jobs = 0", "sysm.toml:1: invalid value"),
        ("exclude = [", "sysm.toml:1: "),
        ("models = [\"/dev/zero\"]", "not a regular file"),
        ("version = 2\nlater = 1", "needs a newer sysm"),
    ] {
        let ran = Sandbox::with(&[("sysm.toml", text), ("a.sysm", MOVABLE)]).sysm("check a.sysm");
        assert!(ran.code == 2 && ran.stderr.contains(complaint), "{ran:?}");
    }
}
