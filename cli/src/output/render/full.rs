//! The `full` format: a finding with its source lines.
//!
//! ariadne's time grows with the length of a line and the distance between labels, so it is given
//! one excerpt at a time. It would number each as line 1, so the frame around them is drawn here.

use std::cell::RefCell;
use std::ops::Range;
use std::rc::Rc;

use anstyle::{AnsiColor, Style};
use ariadne::{Config, Label, Report, ReportKind};
use rustc_hash::FxHashMap;
use sysm_base::{Diagnostic, Severity};

use super::excerpt::{Excerpt, Mark, excerpts};
use super::file::ShownFile;
use crate::console::{Palette, printable};

const FRAME: Style = Style::new().dimmed();
const RELATED: Style = AnsiColor::Blue.on_default().bold();
const HELP: Style = AnsiColor::Cyan.on_default().bold();

/// As wide as the margin of the largest line number.
const SPACES: &str = "           ";

pub(super) fn push_finding(text: &mut String, file: &ShownFile, finding: &Diagnostic, palette: Palette) {
    let label = if finding.label.is_empty() { "here" } else { &finding.label };
    let primary = Mark { span: finding.span, message: label, is_primary: true };
    let related = finding.related.iter().map(|it| Mark { span: it.span, message: &it.message, is_primary: false });
    let excerpts = excerpts(file.source, related.chain([primary]).collect());

    let width = excerpts.last().map_or(1, |last| last.line.ilog10() as usize + 1);
    push_headline(text, finding, palette);
    let rows = Rows { width, palette };
    rows.push(text, "", "╭─", &file.locate(finding));
    let mut previous_line = None;
    for excerpt in &excerpts {
        match previous_line.replace(excerpt.line) {
            None => rows.push(text, "", "│", ""),
            Some(previous) if previous + 1 != excerpt.line => rows.push(text, "", "┆", ""),
            Some(_) => {}
        }
        rows.push(text, itoa::Buffer::new().format(excerpt.line), "│", excerpt.text.trim_end());
        for (label_row, is_primary) in cached_label_rows(excerpt).iter() {
            let style = if *is_primary { severity_style(finding) } else { RELATED };
            rows.push(text, "", "│", &palette.paint(style, label_row));
        }
    }
    match &finding.help {
        Some(help) => {
            rows.push(text, "", "│", "");
            rows.push(text, "", "╰─", &format!("{}: {}", palette.paint(HELP, "help"), printable(help)));
        }
        None => rows.push(text, "", "╰─", ""),
    }
    *text += "\n";
}

/// The rows of one finding, whose line numbers take `width` columns.
#[derive(Clone, Copy)]
struct Rows {
    width: usize,
    palette: Palette,
}

impl Rows {
    /// Most arguments are constants, and once this is inlined they are written with no call.
    #[inline(always)]
    fn push(self, text: &mut String, number: &str, frame: &str, content: &str) {
        self.palette.push(text, FRAME, &[&SPACES[..1 + self.width.saturating_sub(number.len())], number, " ", frame]);
        if !content.is_empty() {
            text.push(' ');
            text.push_str(content);
        }
        text.push('\n');
    }
}

type LabelRows = Rc<[(String, bool)]>;

/// Most findings have one short mark on a line of ASCII, and those differ only in where the mark is.
fn cached_label_rows(excerpt: &Excerpt) -> LabelRows {
    type Drawings = FxHashMap<(Range<usize>, bool), (String, LabelRows)>;
    thread_local! {
        static DRAWN: RefCell<Drawings> = RefCell::default();
    }
    let (characters, mark) = match &excerpt.marks[..] {
        [only] if excerpt.text.is_ascii() => only,
        _ => return label_rows(excerpt).into(),
    };
    DRAWN.with_borrow_mut(|drawn| {
        let known =
            drawn.entry((characters.clone(), mark.is_primary)).or_insert_with(|| (String::new(), Rc::default()));
        if known.0 != mark.message || known.1.is_empty() {
            *known = (mark.message.into(), label_rows(excerpt).into());
        }
        known.1.clone()
    })
}

/// The underlines, then a row for each mark's message; each says whether it shows the primary mark.
fn label_rows(excerpt: &Excerpt) -> Vec<(String, bool)> {
    let rows = draw(excerpt);
    let underlines = rows.first().map(|row| (row.clone(), excerpt.marks.iter().any(|(_, mark)| mark.is_primary)));
    // ariadne puts a row of bare stems between two messages.
    let messages = rows.iter().skip(1).step_by(2).zip(&excerpt.marks).enumerate();
    let messages = messages.map(|(index, (row, (characters, mark)))| {
        let shares_stem = excerpt.marks.get(index + 1).is_some_and(|(next, _)| next == characters);
        (if shares_stem { row.replacen('╰', "├", 1) } else { row.clone() }, mark.is_primary)
    });
    underlines.into_iter().chain(messages).collect()
}

/// The rows that ariadne draws under the excerpt, without their margin.
fn draw(excerpt: &Excerpt) -> Vec<String> {
    /// The title, the location, a blank row and the source line.
    const ROWS_ABOVE: usize = 4;

    let labels = excerpt.marks.iter().zip(0..).map(|((characters, mark), order)| {
        Label::new(characters.clone()).with_message(printable(mark.message)).with_order(order)
    });
    let report = Report::build(ReportKind::Error, 0..0).with_config(Config::new().with_color(false));
    let mut drawing = Vec::new();
    let source = ariadne::Source::from(&excerpt.text);
    report.with_labels(labels).finish().write(source, &mut drawing).expect("writing to memory can't fail");
    let drawing = String::from_utf8_lossy(&drawing);
    let rows = drawing.lines().skip(ROWS_ABOVE).filter_map(|row| row.split_once("│ "));
    rows.map(|(_margin, row)| row.trim_end().to_owned()).collect()
}

fn severity_style(finding: &Diagnostic) -> Style {
    let colour = match finding.code.severity() {
        Severity::Error => AnsiColor::Red,
        Severity::Warning => AnsiColor::Yellow,
        _ => AnsiColor::Green,
    };
    colour.on_default().bold()
}

/// Adds the line `error[code]: message`, which is all that the `concise` format shows.
pub(super) fn push_headline(text: &mut String, finding: &Diagnostic, palette: Palette) {
    palette.push(text, severity_style(finding), &[finding.code.severity().name(), "[", finding.code.name(), "]"]);
    *text += ": ";
    palette.push(text, Style::new().bold(), &[&printable(&finding.message)]);
    *text += "\n";
}
