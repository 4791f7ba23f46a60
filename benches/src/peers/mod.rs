//! sysm beside the tools that do the nearest job, each on the same work in its own language.

mod programs;

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use programs::{CPP, RUN_PYTHON, RUN_SYSTEM_M, RUST, STATEMENTS_PER_FUNCTION, SYSTEM_M};

use crate::measure::{Cost, Sysm, grouped};

const FUNCTIONS: u32 = 10_000;
const ROUNDS: u32 = 3_000_000;
const TIDY_CHECKS: &str = "-checks=-*,performance-use-std-move,bugprone-use-after-move";

pub fn table(sysm: &Sysm, shrink: u32) -> Result<()> {
    let (functions, rounds) = (FUNCTIONS.div_ceil(shrink), ROUNDS.div_ceil(shrink));
    let save = |name: &str, text: String| -> Result<PathBuf> {
        fs::write(sysm.scratch(name), text)?;
        Ok(sysm.scratch(name))
    };
    let [ours, cpp, rust] = [SYSTEM_M, CPP, RUST].map(|language| save(language.file, language.text(functions)));
    let [looping, python] = [("loop.sysm", RUN_SYSTEM_M), ("loop.py", RUN_PYTHON)]
        .map(|(name, text)| save(name, text.replace("ROUNDS", &rounds.to_string())));
    let (ours, looping) = (ours?, looping?);

    let [mut tidy, mut rustc, mut cpython] = ["clang-tidy", "rustc", "python3"].map(Command::new);
    let [tidy_name, rustc_name, cpython_name] = [&tidy, &rustc, &cpython].map(version);
    let (tidy_name, rustc_name, cpython_name) = (tidy_name?, rustc_name?, cpython_name?);
    tidy.arg(TIDY_CHECKS).arg(cpp?).args(["--", "-std=c++17"]);
    rustc.args(["--emit=metadata", "--crate-type=lib", "-Awarnings", "-o"]).arg(sysm.scratch("functions.rmeta"));
    rustc.arg(rust?);
    cpython.arg(python?);

    sysm.run_command(&mut tidy, 0)?;
    ensure!(sysm.stdout()?.contains("performance-use-std-move"), "{tidy_name} has no use-std-move check");
    sysm.run_command(&mut cpython, 0)?;
    let printed = sysm.stdout()?;
    sysm.run(&["run"], &looping, 0)?;
    ensure!(sysm.stdout()? == printed, "the two loops print different results");

    println!("| Ours | Time | Peer | Time | Times faster |");
    println!("|---|--:|---|--:|--:|");
    let commands = [sysm.command(&["infer", "--no-verify"], &ours), sysm.command(&["infer"], &ours), tidy];
    let [unproved, proved, peer] = sysm.measure_in_turns(commands, 0)?;
    row("infer --no-verify", unproved, &tidy_name, peer);
    row("infer", proved, &tidy_name, peer);

    let [checked, peer] = sysm.measure_in_turns([sysm.command(&["check"], &ours), rustc], 0)?;
    row("check", checked, &rustc_name, peer);

    let [ran, peer] = sysm.measure_in_turns([sysm.command(&["run"], &looping), cpython], 0)?;
    row("run", ran, &cpython_name, peer);

    let statements = grouped((functions * STATEMENTS_PER_FUNCTION).into());
    println!("\n{statements} statements; `run` takes {} rounds of two calls.", grouped(rounds.into()));
    Ok(())
}

fn row(command: &str, ours: Cost, peer_name: &str, peer: Cost) {
    let ratio = peer.seconds / ours.seconds;
    println!("| `{command}` | {:.3} s | {peer_name} | {:.2} s | {ratio:.1} |", ours.seconds, peer.seconds);
}

/// The program's name, and the first number of its `--version`.
fn version(command: &Command) -> Result<String> {
    let name = command.get_program().display();
    let output = Command::new(command.get_program()).arg("--version").output();
    let text =
        String::from_utf8(output.with_context(|| format!("can't run {name}; `make bench` installs it"))?.stdout)?;
    let number = text.split_whitespace().find(|word| word.starts_with(|first: char| first.is_ascii_digit()));
    Ok(format!("{name} {}", number.unwrap_or_default()))
}
