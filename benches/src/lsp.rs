//! The language server: from a keystroke to fresh hints, and memory over many edits.

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, anyhow, ensure};
use lsp_server::{Message, Notification, Request};
use serde_json::{Value, json};

use crate::measure::{Sysm, grouped};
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
            let mut session = Session::open(sysm, &text, is_lazy)?;
            let (mut times, mut checks) = (Vec::new(), Vec::new());
            for _ in 0..KEYSTROKES {
                // A typist is slower than the diagnostics. Taking turns gives both figures the same load.
                session.await_diagnostics()?;
                checks.push(sysm.run(&["check"], &path, 0)?.seconds * 1e3);
                let start = Instant::now();
                session.keystroke((lines - shown) / 2, shown)?;
                times.push((session.last_arrival - start).as_secs_f64() * 1e3);
            }
            let [median, worst, check] = [(&times, 50), (&times, 95), (&checks, 50)].map(percentile);
            let (name, shown) = (shape.name(), grouped(shown.into()));
            let proved = if is_lazy { "on demand" } else { "at once" };
            println!("| {name} | {shown} lines | {proved} | {median:.1} ms | {worst:.1} ms | {check:.1} ms |");
        }
    }
    println!();
    memory(sysm, (EDITS / shrink).max(10))
}

fn percentile((samples, percent): (&Vec<f64>, usize)) -> f64 {
    let mut sorted = samples.clone();
    sorted.sort_by(f64::total_cmp);
    sorted[sorted.len() * percent / 100]
}

/// Every edit is followed by a screen of proved hints, so that the solver's memory counts too.
fn memory(sysm: &Sysm, edits: u32) -> Result<()> {
    // In a small file, growth isn't lost in the size of the analysis.
    let lines = 1000;
    let path = sysm.scratch("edited.sysm");
    Shape::Functions.write(lines / LINES_PER_FUNCTION, &path)?;
    let mut session = Session::open(sysm, &fs::read_to_string(&path)?, false)?;
    println!("| Edits | Peak resident memory so far |\n|--:|--:|");
    for edit in 1..=edits {
        session.keystroke(edit * 7 % (lines - SCREEN_LINES), SCREEN_LINES)?;
        if edit % 100 == 0 {
            session.await_diagnostics()?;
        }
        if edit == edits / 10 || edit % (edits / 4) == 0 {
            println!("| {} | {:.0} MB |", grouped(edit.into()), session.peak_megabytes()?);
        }
    }
    Ok(())
}

struct Session {
    server: Child,
    output: BufReader<ChildStdout>,
    version: i32,
    diagnosed_version: Option<i64>,
    /// When the last message had been read, but not yet parsed: that time is the client's.
    last_arrival: Instant,
}

impl Session {
    fn open(sysm: &Sysm, text: &str, is_lazy: bool) -> Result<Self> {
        let mut server = Command::new(sysm.binary()).arg("lsp").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let output = BufReader::new(server.stdout.take().context("no pipe from the server")?);
        let mut session = Session { server, output, version: 0, diagnosed_version: None, last_arrival: Instant::now() };
        let resolved: &[&str] = if is_lazy { &["textEdits"] } else { &[] };
        let capabilities = json!({"textDocument": {"inlayHint": {"resolveSupport": {"properties": resolved}}}});
        session.request("initialize", json!({"capabilities": capabilities}))?;
        session.send(Notification::new("initialized".into(), json!({})))?;
        let document = json!({"uri": URI, "languageId": "sysm", "version": 0, "text": text});
        session.send(Notification::new("textDocument/didOpen".into(), json!({"textDocument": document})))?;
        Ok(session)
    }

    /// Types a space in the middle of the lines shown, and waits for their hints.
    fn keystroke(&mut self, first_line: u32, shown: u32) -> Result<()> {
        self.version += 1;
        let at = |line| json!({"line": line, "character": 0});
        let cursor = at(first_line + shown / 2);
        let change = json!({"range": {"start": cursor, "end": cursor}, "text": " "});
        let params = json!({"textDocument": {"uri": URI, "version": self.version}, "contentChanges": [change]});
        self.send(Notification::new("textDocument/didChange".into(), params))?;
        let range = json!({"start": at(first_line), "end": at(first_line + shown)});
        let hints = self.request("textDocument/inlayHint", json!({"textDocument": {"uri": URI}, "range": range}))?;
        ensure!(hints.as_array().is_some_and(|hints| hints.len() >= shown as usize / 2), "too few hints: {hints}");
        Ok(())
    }

    fn await_diagnostics(&mut self) -> Result<()> {
        while self.diagnosed_version != Some(self.version.into()) {
            self.receive()?;
        }
        Ok(())
    }

    fn request(&mut self, method: &str, params: Value) -> Result<Value> {
        self.send(Request::new(self.version.into(), method.into(), params))?;
        loop {
            if let Message::Response(response) = self.receive()? {
                return response.response_result.map_err(|error| anyhow!("{method}: {}", error.message));
            }
        }
    }

    fn send(&mut self, message: impl Into<Message>) -> Result<()> {
        let mut bytes = Vec::new();
        message.into().write(&mut bytes)?;
        Ok(self.server.stdin.as_mut().context("no pipe to the server")?.write_all(&bytes)?)
    }

    fn receive(&mut self) -> Result<Message> {
        let mut header = String::new();
        while !header.ends_with("\r\n\r\n") {
            ensure!(self.output.read_line(&mut header)? > 0, "the server ended");
        }
        let mut body = vec![0; header.trim_start_matches("Content-Length:").trim().parse()?];
        self.output.read_exact(&mut body)?;
        self.last_arrival = Instant::now();
        let message = serde_json::from_slice(&body)?;
        if let Message::Notification(notification) = &message {
            self.diagnosed_version = notification.params["version"].as_i64();
        }
        Ok(message)
    }

    fn peak_megabytes(&self) -> Result<f64> {
        let status = fs::read_to_string(format!("/proc/{}/status", self.server.id())).context("this needs Linux")?;
        let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:")).context("no VmHWM")?;
        Ok(line.trim_end_matches("kB").trim().parse::<f64>()? * 1024.0 / 1e6)
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        // Waiting closes the server's input, which ends it.
        let _ = self.server.wait();
    }
}
