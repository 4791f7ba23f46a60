//! The system's compiler, as a judge that shares nothing with sysm.

use crate::precompiled;
use crate::sandbox::{Ran, Sandbox};

/// Compiles `file` and runs it. Both must succeed.
pub fn run(sandbox: &Sandbox, file: &str, flags: &str) -> Ran {
    let flags = format!("-std=c++20 -O0 -w {flags}");
    let mut compile = sandbox.command("c++", &format!("{flags} {file} -o {file}.exe"));
    compile.args(precompiled::header(sandbox, "c++", &flags).iter().flat_map(|header| ["-include", header]));
    let compiled = Ran::from(compile.output().unwrap());
    assert_eq!(compiled.code, 0, "{file}: {}", compiled.stderr);
    let mut program = sandbox.command(sandbox.path(&format!("{file}.exe")).to_str().unwrap(), "");
    // The leak checker needs ptrace, which containers often refuse.
    program.env("ASAN_OPTIONS", "detect_leaks=0:detect_stack_use_after_return=1");
    let output = program.output().unwrap();
    assert!(output.status.success(), "{file}: {}\n{}", output.status, String::from_utf8_lossy(&output.stderr));
    output.into()
}
