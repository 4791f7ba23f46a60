//! The programs in `benches/native` and `benches/native-unseen`, each at its test size.

use std::fs;
use std::path::Path;

use crate::sandbox::{Ran, Sandbox};

#[test]
fn each_plain_program_prints_what_its_tuned_one_does() {
    compare_programs("../benches/native", 10);
}

#[test]
fn each_unseen_program_prints_what_its_tuned_one_does() {
    compare_programs("../benches/native-unseen", 6);
}

fn compare_programs(parent: &str, at_least: usize) {
    let entries = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(parent)).unwrap();
    let folders = Vec::from_iter(entries.map(|entry| entry.unwrap().path()).filter(|path| path.is_dir()));
    assert!(folders.len() >= at_least);
    for folder in folders {
        let text = fs::read_to_string(folder.join("plain.sysm")).unwrap();
        let size = text.lines().find_map(|line| line.strip_prefix("// test size: ")).unwrap();
        let sandbox = Sandbox::with(&[("plain.sysm", &text)]);
        let succeeded = |ran: Ran| {
            assert_eq!(ran.code, 0, "{folder:?}: {ran:?}");
            ran.stdout
        };
        let run = |program: &str, arguments: &str| succeeded(sandbox.pipe(program, arguments, ""));
        run("sysm", "check plain.sysm");
        run("sysm", "fmt --check plain.sysm");
        let trace = run("sysm", &format!("run plain.sysm --input size={size}"));

        succeeded(sandbox.command("c++", "-std=c++17 -o tuned").arg(folder.join("tuned.cpp")).output().unwrap().into());
        assert_eq!(run(sandbox.path("tuned").to_str().unwrap(), size), trace, "{folder:?}");
    }
}
