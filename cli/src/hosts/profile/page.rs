//! A profile as one HTML page, with no script and nothing to fetch. It leads with the saving and the costliest lines.

use maud::{DOCTYPE, Markup, PreEscaped, html};
use sysm_base::{Source, Span};

use crate::console::{printable, printable_lines};

/// Has the browser refuse every script and request, should one ever slip in.
const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; img-src data:";

const LINES_UNFOLDED: usize = 6;

/// This many bytes of a line are shown on each side of a site.
const CONTEXT: u32 = 160;

pub(super) struct Page<'p> {
    pub title: &'static str,
    /// What was profiled.
    pub name: &'p str,
    /// The sentences that sum up the profile.
    pub lead: Vec<String>,
    /// What the figures leave out.
    pub caveats: &'p [String],
    pub lines: Vec<HotLine<'p>>,
    /// About the lines that aren't listed.
    pub more: Option<String>,
    /// What follows the costliest lines.
    pub details: Markup,
}

pub(super) struct HotLine<'p> {
    pub place: String,
    /// The anchor of its line in the source listing.
    pub link: Option<String>,
    pub source: &'p Source,
    pub span: Span,
    pub cost: String,
    /// Its part of the total cost, from 0 to 1.
    pub share: f64,
    /// The command that removes the copy.
    pub command: Option<&'static str>,
    pub advice: String,
}

impl Page<'_> {
    pub fn render(self) -> String {
        let name = printable(self.name);
        let (first, rest) = self.lines.split_at(self.lines.len().min(LINES_UNFOLDED));
        let page = html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta http-equiv="Content-Security-Policy" content=(POLICY);
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    // Without an icon, a browser asks the server for one.
                    link rel="icon" href="data:,";
                    title { (self.title) " of " (name) }
                    style { (PreEscaped(include_str!("page.css"))) }
                }
                body {
                    h1 { (self.title) " of " code { (name) } }
                    div #lead { @for sentence in &self.lead { p { (with_code(sentence)) } } }
                    @for caveat in self.caveats { p.caveat { (with_code(caveat)) } }
                    @if !self.lines.is_empty() {
                        h2 { "The dearest copies" }
                        ol.sites #sites { @for line in first { (line.render()) } }
                    }
                    @if !rest.is_empty() {
                        details {
                            summary { (rest.len()) " more" }
                            ol.sites { @for line in rest { (line.render()) } }
                        }
                    }
                    @if let Some(more) = &self.more { p.aside { (with_code(more)) } }
                    (self.details)
                }
            }
        };
        page.into_string()
    }
}

impl HotLine<'_> {
    fn render(&self) -> Markup {
        let [before, site, after] = excerpt(self.source, self.span);
        html! {
            li style={ "--share:" (format!("{:.1}%", 100.0 * self.share)) } {
                div.head {
                    @match &self.link {
                        Some(link) => a href=(link) { (printable(&self.place)) },
                        None => span { (printable(&self.place)) },
                    }
                    strong { (self.cost) }
                }
                pre { (before) mark { (site) } (after) }
                p {
                    @match self.command {
                        Some(command) => span.fix { "sysm " (command) },
                        None => span.stays { "stays" },
                    }
                    " " (with_code(&self.advice))
                }
            }
        }
    }
}

/// The line on which `span` starts, made harmless and without its indentation: before the span, the span, and after it.
pub(super) fn excerpt(source: &Source, span: Span) -> [String; 3] {
    let (text, line) = (source.text(), source.line_span(source.line(span.start)));
    let indentation = source.slice(line).len() - source.slice(line).trim_start().len();
    let first = line.start + indentation as u32;
    let (start, end) = (span.start.max(first), span.end.clamp(first, line.end));
    let end = end.min(start + 2 * CONTEXT);
    let cuts = [first.max(start.saturating_sub(CONTEXT)), start, end, line.end.min(end + CONTEXT)];
    let cuts = cuts.map(|cut| text.floor_char_boundary(cut as usize));
    [0, 1, 2].map(|part| printable_lines(&text[cuts[part]..cuts[part + 1]]))
}

/// A message, with what it has in backticks set as code.
pub(super) fn with_code(message: &str) -> Markup {
    html! {
        @for (index, part) in printable(message).split('`').enumerate() {
            @if index % 2 == 1 { code { (part) } } @else { (part) }
        }
    }
}
