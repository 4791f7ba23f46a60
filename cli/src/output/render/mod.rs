//! Findings as text, in each output format.

mod excerpt;
mod file;
mod full;
mod github;
pub(crate) mod json;
mod sarif;

use std::path::Path;

use file::ShownFile;
use rayon::prelude::*;
use sysm_base::{AnyError, Diagnostic, Source};
use sysm_workspace::read;

use crate::console::{Palette, Stream};
pub(crate) use crate::settings::Format;
use crate::settings::Settings;

impl Format {
    pub(crate) fn on(self, stream: Stream) -> Renderer {
        Renderer { format: self, stream, palette: stream.palette() }
    }

    /// What stands between two findings.
    fn separator(self) -> &'static str {
        match self {
            Format::Json | Format::Sarif => ",",
            Format::Full | Format::Concise | Format::Github => "",
        }
    }
}

#[derive(clap::Args)]
pub(crate) struct FormatArg {
    /// How findings are printed [default: full]
    #[arg(long, value_name = "FORMAT")]
    output_format: Option<Format>,
}

impl FormatArg {
    pub(crate) fn or(&self, settings: &Settings) -> Format {
        self.output_format.or(settings.output_format).unwrap_or(Format::Full)
    }
}

/// Prints the findings of a command that takes one file, with their source lines.
pub(crate) fn print_full(stream: Stream, path: &Path, source: &Source, findings: &[Diagnostic]) {
    stream.write(&Format::Full.on(stream).render(path, source, findings));
}

const FINDINGS_PER_TASK: usize = 128;
const USUAL_FINDING_BYTES: usize = 256;

/// The text of more findings than this is never held at once.
pub(crate) const FINDINGS_PER_WRITE: usize = 32 * FINDINGS_PER_TASK;

/// One rendered finding. The highest rank is printed first.
#[derive(Clone)]
pub(crate) struct Ranked {
    rank: u64,
    text: String,
}

/// Renders one file's findings, on any thread.
#[derive(Clone, Copy)]
pub(crate) struct Renderer {
    format: Format,
    stream: Stream,
    palette: Palette,
}

impl Renderer {
    pub(crate) fn is_for_people(self) -> bool {
        matches!(self.format, Format::Full | Format::Concise)
    }

    pub(crate) fn render(self, path: &Path, source: &Source, findings: &[Diagnostic]) -> String {
        self.render_chunks(&self.file(path, source, findings), findings).join(self.format.separator())
    }

    pub(crate) fn render_ranked(
        self,
        path: &Path,
        source: &Source,
        findings: &[Diagnostic],
        ranks: &[u64],
    ) -> Vec<Ranked> {
        let file = &self.file(path, source, findings);
        findings.chunks(1).zip(ranks).map(|(one, &rank)| Ranked { rank, text: self.render_chunk(file, one) }).collect()
    }

    fn file<'a>(self, path: &'a Path, source: &'a Source, findings: &[Diagnostic]) -> ShownFile<'a> {
        let fingerprints = sarif::fingerprints(source, if self.format == Format::Sarif { findings } else { &[] });
        ShownFile { path, name: read::name(path), source, fingerprints }
    }

    fn render_chunks(self, file: &ShownFile, findings: &[Diagnostic]) -> Vec<String> {
        findings.par_chunks(FINDINGS_PER_TASK).map(|chunk| self.render_chunk(file, chunk)).collect()
    }

    fn render_chunk(self, file: &ShownFile, findings: &[Diagnostic]) -> String {
        let mut text = String::with_capacity(findings.len() * USUAL_FINDING_BYTES);
        for finding in findings {
            if !text.is_empty() {
                text += self.format.separator();
            }
            match self.format {
                Format::Full => full::push_finding(&mut text, file, finding, self.palette),
                Format::Concise => {
                    text.extend([&file.locate(finding), ": "]);
                    full::push_headline(&mut text, finding, self.palette);
                }
                Format::Json => text += &json::finding(file, finding),
                Format::Sarif => text += &sarif::result(file, finding),
                Format::Github => text += &github::annotation(file, finding),
            }
        }
        text
    }
}

/// Joins the rendered findings of all files into one document, as they come.
pub(crate) struct Printer {
    renderer: Renderer,
    has_printed: bool,
    notifications: Vec<serde_json::Value>,
    /// Findings that wait for the end.
    held: Vec<Ranked>,
}

impl Printer {
    pub(crate) fn start(renderer: Renderer) -> Printer {
        match renderer.format {
            Format::Json => renderer.stream.write("["),
            Format::Sarif => renderer.stream.write(&sarif::opening()),
            Format::Full | Format::Concise | Format::Github => {}
        }
        Printer { renderer, has_printed: false, notifications: Vec::new(), held: Vec::new() }
    }

    pub(crate) fn print(&mut self, rendered: &str) {
        if rendered.is_empty() {
            return;
        }
        if self.has_printed {
            self.renderer.stream.write(self.renderer.format.separator());
        }
        self.renderer.stream.write(rendered);
        self.has_printed = true;
    }

    /// Renders and prints any number of findings, a chunk at a time.
    pub(crate) fn print_many(&mut self, path: &Path, source: &Source, findings: &[Diagnostic]) {
        let (renderer, mut rendered) = (self.renderer, Vec::<String>::new());
        let file = &renderer.file(path, source, findings);
        for chunk in findings.chunks(FINDINGS_PER_WRITE) {
            let print_earlier = || rendered.iter().for_each(|piece| self.print(piece));
            rendered = rayon::join(|| renderer.render_chunks(file, chunk), print_earlier).0;
        }
        rendered.iter().for_each(|piece| self.print(piece));
    }

    /// Only SARIF reports failures in its output.
    pub(crate) fn record_failure(&mut self, path: &Path, error: &AnyError) {
        if self.renderer.format == Format::Sarif {
            self.notifications.push(sarif::notification(path, error));
        }
    }

    pub(crate) fn hold(&mut self, ranked: &[Ranked]) {
        self.held.extend_from_slice(ranked);
    }

    pub(crate) fn finish(mut self) {
        let mut held = std::mem::take(&mut self.held);
        held.sort_by_key(|finding| std::cmp::Reverse(finding.rank));
        held.iter().for_each(|finding| self.print(&finding.text));
        match self.renderer.format {
            Format::Json => self.renderer.stream.write(if self.has_printed { "\n]\n" } else { "]\n" }),
            Format::Sarif => self.renderer.stream.write(&sarif::closing(&self.notifications)),
            Format::Full | Format::Concise | Format::Github => {}
        }
    }
}
