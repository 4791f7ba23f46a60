//! The language server: from a keystroke to fresh hints, and memory over many edits.

pub mod cpp;
mod session;

use std::fs;
use std::time::Instant;

use anyhow::{Result, ensure};
use serde_json::json;
use session::Session;

use crate::measure::{Sysm, grouped, percentile};
use crate::shapes::Shape;

const URI: &str = "untitled:bench";
const LINES: u32 = 10_000;
const SCREEN_LINES: u32 = 100;
const KEYSTROKES: usize = 60;
const EDITS: u32 = 10_000;
const LINES_PER_FUNCTION: u32 = 8;

pub fn tables(sysm: &Sysm, shrink: u32) -> Result<()> {
    let lines = (LINES / shrink).max(2 * SCREEN_LINES);
    println!(
        "| {} lines | Hints for | Edits proved | Median | 95th percentile | Cold `check` |",
        grouped(lines.into())
    );
    println!("|---|---|---|--:|--:|--:|");
    for (shape, size) in [(Shape::Functions, lines / LINES_PER_FUNCTION), (Shape::Chain, lines)] {
        let path = sysm.scratch("edited.sysm");
        shape.write(size, &path)?;
        let text = fs::read_to_string(&path)?;
        for (shown, is_lazy) in [(SCREEN_LINES, true), (lines, true), (SCREEN_LINES, false)] {
            let mut session = open(sysm, &text, is_lazy)?;
            let (mut times, mut checks) = (Vec::new(), Vec::new());
            for _ in 0..KEYSTROKES {
                // A typist is slower than the diagnostics. Taking turns gives both figures the same load.
                session.await_diagnostics()?;
                checks.push(sysm.run(&["check"], &path, 0)?.seconds * 1e3);
                let start = Instant::now();
                keystroke(&mut session, (lines - shown) / 2, shown)?;
                times.push((session.last_arrival - start).as_secs_f64() * 1e3);
            }
            let (median, worst, check) = (percentile(&times, 50), percentile(&times, 95), percentile(&checks, 50));
            let (name, shown) = (shape.name(), grouped(shown.into()));
            let proved = if is_lazy { "on demand" } else { "at once" };
            println!("| {name} | {shown} lines | {proved} | {median:.1} ms | {worst:.1} ms | {check:.1} ms |");
        }
    }
    println!();
    memory(sysm, (EDITS / shrink).max(10))
}

/// Every edit is followed by a screen of proved hints, so that the solver's memory counts too.
fn memory(sysm: &Sysm, edits: u32) -> Result<()> {
    // In a small file, growth isn't lost in the size of the analysis.
    let lines = 1000;
    let path = sysm.scratch("edited.sysm");
    Shape::Functions.write(lines / LINES_PER_FUNCTION, &path)?;
    let mut session = open(sysm, &fs::read_to_string(&path)?, false)?;
    println!("| Edits | Peak resident memory so far |\n|--:|--:|");
    for edit in 1..=edits {
        keystroke(&mut session, edit * 7 % (lines - SCREEN_LINES), SCREEN_LINES)?;
        if edit % 100 == 0 {
            session.await_diagnostics()?;
        }
        if edit == edits / 10 || edit % (edits / 4) == 0 {
            println!("| {} | {:.0} MB |", grouped(edit.into()), session.megabytes("VmHWM:")?.0);
        }
    }
    Ok(())
}

fn open(sysm: &Sysm, text: &str, is_lazy: bool) -> Result<Session> {
    let resolved: &[&str] = if is_lazy { &["textEdits"] } else { &[] };
    let capabilities = json!({"textDocument": {"inlayHint": {"resolveSupport": {"properties": resolved}}}});
    Session::open(sysm, capabilities, (URI, "sysm"), text)
}

/// Types a space in the middle of the lines shown, and waits for their hints.
fn keystroke(session: &mut Session, first_line: u32, shown: u32) -> Result<()> {
    session.replace(first_line + shown / 2, 0..0, " ")?;
    let hints = session.hints(first_line..first_line + shown)?;
    ensure!(hints.len() >= shown as usize / 2, "too few hints: {hints:?}");
    Ok(())
}
