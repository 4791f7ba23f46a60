//! Builds a project under AddressSanitizer and runs its functions. The compiler shares nothing with sysm.

use std::collections::HashMap;
use std::io;
use std::path::Path;
use std::process::{Command, Output};

use crate::Stdlib;

/// How a function ended. The output includes any report of the sanitizer's.
#[derive(PartialEq)]
pub struct Outcome {
    pub is_clean: bool,
    pub output: String,
}

pub struct Outcomes(HashMap<String, Outcome>);

impl Outcomes {
    pub fn of(&self, function: &str) -> io::Result<&Outcome> {
        self.0.get(function).ok_or_else(|| io::Error::other(format!("{function} didn't run")))
    }
}

/// The flags that sysm and the compiler both get.
pub fn flags(stdlib: Stdlib) -> Vec<&'static str> {
    let mut flags = vec!["-std=c++20", "-isystem", "lib"];
    if stdlib == Stdlib::Libcxx {
        flags.push("-stdlib=libc++");
    }
    flags
}

/// The inner error holds the compiler's complaints.
pub fn run(folder: &Path, compiler: &str, stdlib: Stdlib) -> io::Result<Result<Outcomes, String>> {
    let mut compile = Command::new(compiler);
    compile.args(flags(stdlib)).args(["-O0", "-w", "-pthread", "-fsanitize=address", "judge.cpp", "-o", "judge"]);
    let compiled = output_of(compile.current_dir(folder))?;
    if !compiled.status.success() {
        let complaints = String::from_utf8_lossy(&compiled.stderr);
        let errors = complaints.lines().filter(|line| line.contains("error") || line.contains("undefined"));
        return Ok(Err(errors.take(20).collect::<Vec<_>>().join("\n")));
    }
    // The leak checker needs ptrace, which containers often refuse, and symbols take longer than all the rest.
    let options = "detect_leaks=0:detect_stack_use_after_return=1:symbolize=0";
    let ran = output_of(Command::new(folder.join("judge")).env("ASAN_OPTIONS", options))?;
    if !ran.status.success() {
        return Err(io::Error::other(format!(
            "the judge failed: {}\n{}",
            ran.status,
            String::from_utf8_lossy(&ran.stderr)
        )));
    }
    let mut outcomes = HashMap::new();
    let mut output = String::new();
    for line in String::from_utf8_lossy(&ran.stdout).lines() {
        match line.strip_prefix("@@ ").and_then(|ending| ending.split_once(' ')) {
            Some((function, status)) => {
                outcomes.insert(
                    function.to_owned(),
                    Outcome { is_clean: status == "0", output: std::mem::take(&mut output) },
                );
            }
            None => output.extend([line, "\n"]),
        }
    }
    Ok(Ok(Outcomes(outcomes)))
}

pub fn output_of(command: &mut Command) -> io::Result<Output> {
    command
        .output()
        .map_err(|error| io::Error::other(format!("can't run {}: {error}", command.get_program().display())))
}
