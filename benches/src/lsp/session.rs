//! A client of the language server, with one document.

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::ops::Range;
use std::process::{Child, ChildStdout, Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, anyhow, ensure};
use lsp_server::{Message, Notification, Request};
use serde_json::{Value, json};

use crate::measure::Sysm;

pub struct Session {
    server: Child,
    output: BufReader<ChildStdout>,
    uri: String,
    version: i32,
    diagnosed_version: Option<i64>,
    /// When the last message had been read, but not yet parsed: that time is the client's.
    pub last_arrival: Instant,
}

impl Session {
    pub fn open(sysm: &Sysm, capabilities: Value, (uri, language): (&str, &str), text: &str) -> Result<Self> {
        let mut server = Command::new(sysm.binary()).arg("lsp").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let output = BufReader::new(server.stdout.take().context("no pipe from the server")?);
        let mut session = Session {
            server,
            output,
            uri: uri.into(),
            version: 0,
            diagnosed_version: None,
            last_arrival: Instant::now(),
        };
        session.request("initialize", json!({"capabilities": capabilities}))?;
        session.send(Notification::new("initialized".into(), json!({})))?;
        let document = json!({"uri": uri, "languageId": language, "version": 0, "text": text});
        session.send(Notification::new("textDocument/didOpen".into(), json!({"textDocument": document})))?;
        Ok(session)
    }

    pub fn replace(&mut self, line: u32, columns: Range<u32>, text: &str) -> Result<()> {
        self.version += 1;
        let at = |character| json!({"line": line, "character": character});
        let change = json!({"range": {"start": at(columns.start), "end": at(columns.end)}, "text": text});
        let params = json!({"textDocument": {"uri": self.uri, "version": self.version}, "contentChanges": [change]});
        self.send(Notification::new("textDocument/didChange".into(), params))
    }

    pub fn hints(&mut self, lines: Range<u32>) -> Result<Vec<Value>> {
        Ok(serde_json::from_value(self.request_for_lines("textDocument/inlayHint", lines)?)?)
    }

    pub fn request_for_lines(&mut self, method: &str, lines: Range<u32>) -> Result<Value> {
        let at = |line| json!({"line": line, "character": 0});
        let range = json!({"start": at(lines.start), "end": at(lines.end)});
        self.request(method, json!({"textDocument": {"uri": self.uri}, "range": range, "context": {"diagnostics": []}}))
    }

    pub fn await_diagnostics(&mut self) -> Result<()> {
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

    /// This `field` of the server's status in `/proc`, and its sum over the processes that the server has started.
    pub fn megabytes(&self, field: &str) -> Result<(f64, f64)> {
        let of = |process: &str| {
            let status = fs::read_to_string(format!("/proc/{process}/status")).ok()?;
            let kibibytes = status.lines().find_map(|line| line.strip_prefix(field))?.trim_end_matches("kB").trim();
            let parent = status.lines().find_map(|line| line.strip_prefix("PPid:"))?.trim().parse::<u32>().ok()?;
            Some((kibibytes.parse::<f64>().ok()? * 1024.0 / 1e6, parent))
        };
        let (own, _) = of(&self.server.id().to_string()).context("this needs Linux")?;
        let all = fs::read_dir("/proc")?.flatten().filter_map(|entry| of(entry.file_name().to_str()?));
        Ok((own, all.filter(|&(_, parent)| parent == self.server.id()).fold(0.0, |sum, (size, _)| sum + size)))
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        // Waiting closes the server's input, which ends it.
        let _ = self.server.wait();
    }
}
