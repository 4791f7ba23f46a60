//! The language server on real C++, beside a compiler's own parse of the same file.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::thread::sleep;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use serde_json::json;
use sysm_cpp_extract::Database;

use super::session::Session;
use crate::measure::{Sysm, grouped, percentile};

const KEYSTROKES: usize = 30;
/// Long enough that the server has begun to read the project again when the next keystroke comes.
const PAUSE: Duration = Duration::from_millis(700);
/// A statement with a copy that can be a move.
const MOVABLE: &str = " { std::string typed(9, 't'); std::string again = typed; }";
const EDITS: usize = 1000;

/// A source file that is open, with a warm cache.
struct Typist {
    session: Session,
    lines: u32,
    /// The lines that open the bodies of functions, each with its length.
    bodies: Vec<(u32, u32)>,
    hints: usize,
}

impl Typist {
    fn open(sysm: &Sysm, file: &Path) -> Result<Self> {
        let text = fs::read_to_string(file).with_context(|| format!("can't read {}", file.display()))?;
        let bodies = bodies_in(&text);
        ensure!(!bodies.is_empty(), "{} has no function to type in", file.display());
        let session = Session::open(sysm, json!({}), (&format!("file://{}", file.display()), "cpp"), &text)?;
        let mut typist = Typist { session, lines: text.lines().count() as u32, bodies, hints: 0 };
        typist.hints = typist.session.hints(0..typist.lines)?.len();
        Ok(typist)
    }

    /// Types `text` into the function that is `share` of the way through the file. Gives the seconds until the hints.
    fn type_in_function(&mut self, share: f64, text: &str) -> Result<f64> {
        let (line, column) = self.bodies[(share * self.bodies.len() as f64) as usize];
        self.type_at(line, column, text)
    }

    fn type_at(&mut self, line: u32, column: u32, text: &str) -> Result<f64> {
        let start = Instant::now();
        self.session.replace(line, column..column, text)?;
        let hints = self.session.hints(0..self.lines + 1)?.len();
        ensure!(hints == self.hints, "typing on line {} left {hints} of {} hints", line + 1, self.hints);
        Ok((self.session.last_arrival - start).as_secs_f64())
    }

    /// This client can't resolve a code action, so it gets none before the whole project is proved. Gives the seconds.
    fn await_proof(&mut self) -> Result<f64> {
        let start = Instant::now();
        self.session.request_for_lines("textDocument/codeAction", 0..0).map(|_| start.elapsed().as_secs_f64())
    }
}

/// Goes by the layout, and leaves out what is under an `#if`, which this build may not compile.
fn bodies_in(text: &str) -> Vec<(u32, u32)> {
    let (mut bodies, mut depth, mut before) = (Vec::new(), 0, "");
    for (number, line) in (0..).zip(text.lines()) {
        let directive = line.strip_prefix('#').unwrap_or_default().trim_start();
        depth += i32::from(directive.starts_with("if")) - i32::from(directive.starts_with("endif"));
        let is_below_head = line == "{" && (before.ends_with(')') || before.ends_with("const"));
        let is_after_head = line.ends_with(") {") && !line.starts_with([' ', '\t', '/']);
        if depth == 0 && (is_below_head || is_after_head) {
            bodies.push((number, line.len() as u32));
        }
        before = line;
    }
    bodies
}

pub fn speed_table(sysm: &Sysm, compiler: &str, files: &[PathBuf]) -> Result<()> {
    println!(
        "| File | `-fsyntax-only` | Opening | In a function | 95th percentile | White space | Elsewhere | Proof |"
    );
    println!("|---|--:|--:|--:|--:|--:|--:|--:|");
    files.iter().try_for_each(|file| speed(sysm, compiler, file))
}

pub fn memory_table(sysm: &Sysm, files: &[PathBuf], shrink: u32) -> Result<()> {
    println!("\n| File | Edits | Server | Its preambles |\n|---|--:|--:|--:|");
    files.iter().try_for_each(|file| memory(sysm, file, (EDITS / shrink as usize).max(10)))
}

fn name(file: &Path) -> impl std::fmt::Display {
    file.file_name().unwrap_or_default().display()
}

fn speed(sysm: &Sysm, compiler: &str, file: &Path) -> Result<()> {
    let database = Database::near(file).context("it has no compilation database")?;
    let database = Database::open(&database).map_err(anyhow::Error::msg)?;
    let own = database.commands(file).first().context("the build doesn't compile it")?;
    let mut parse = Command::new(compiler);
    parse.args(&own.flags).args(["-fsyntax-only", "-w"]).arg(file).current_dir(&own.directory);
    let parse = sysm.measure_in_turns([parse], 0)?[0].seconds;
    // The first opening fills the cache.
    drop(Typist::open(sysm, file)?);
    let start = Instant::now();
    let mut typist = Typist::open(sysm, file)?;
    let opening = start.elapsed().as_secs_f64();
    typist.type_in_function(0.0, " (void)0;")?;
    let [mut statements, mut spaces, mut declarations, mut proofs] = [const { Vec::new() }; 4];
    for keystroke in 0..KEYSTROKES {
        let share = keystroke as f64 / KEYSTROKES as f64;
        sleep(PAUSE);
        typist.hints += 1;
        statements.push(typist.type_in_function(share, MOVABLE)?);
        spaces.push(typist.type_in_function(share, " ")?);
        if keystroke % 10 == 0 {
            declarations.push(typist.type_at(typist.lines, 0, &format!("extern int added_{keystroke};"))?);
            proofs.push(typist.await_proof()?);
        }
    }
    let cell = |samples: &[f64], percent| {
        let seconds = percentile(samples, percent);
        format!("{seconds:.3} s ({:.2})", seconds / parse)
    };
    let cells = [cell(&statements, 50), cell(&statements, 95), cell(&spaces, 50), cell(&declarations, 50)].join(" | ");
    println!("| {} | {parse:.2} s | {opening:.1} s | {cells} | {:.1} s |", name(file), percentile(&proofs, 50));
    Ok(())
}

/// A proof follows each tenth of the edits.
fn memory(sysm: &Sysm, file: &Path, edits: usize) -> Result<()> {
    let mut typist = Typist::open(sysm, file)?;
    for edit in 1..=edits {
        typist.type_in_function((edit * 37 % 100) as f64 / 100.0, " (void)0;")?;
        if edit % (edits / 5) == 0 {
            let (server, readers) = typist.session.megabytes("VmRSS:")?;
            println!("| {} | {} | {server:.0} MB | {readers:.0} MB |", name(file), grouped(edit as u64));
        }
        if edit % (edits / 10) == 0 {
            typist.await_proof()?;
        }
    }
    Ok(())
}
