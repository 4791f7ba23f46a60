//! Standard output and error: colour, closed pipes, and text that is safe to show.

use std::borrow::Cow;
use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::sync::OnceLock;

use anstream::{AutoStream, ColorChoice};
use anstyle::{AnsiColor, Style};
use sysm_base::is_unprintable;
use sysm_workspace::describe_io;
use thousands::Separable;

use crate::outcome::Outcome;

/// The first failure to write standard output. Nothing is written after it, but the work goes on,
/// so that `sysm infer --write . | head` still rewrites every file.
static STDOUT_ERROR: OnceLock<io::Error> = OnceLock::new();

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stream {
    Stdout,
    Stderr,
}

impl Stream {
    pub(crate) fn palette(self) -> Palette {
        let choice = match self {
            Stream::Stdout => AutoStream::choice(&io::stdout()),
            Stream::Stderr => AutoStream::choice(&io::stderr()),
        };
        Palette { coloured: choice != ColorChoice::Never }
    }

    /// Writes `text` as it is.
    pub(crate) fn write(self, text: &str) {
        match self {
            Stream::Stdout if STDOUT_ERROR.get().is_some() => {}
            Stream::Stdout => record_stdout_error(io::stdout().write_all(text.as_bytes())),
            // There is nowhere left to report a failure.
            Stream::Stderr => drop(io::stderr().write_all(text.as_bytes())),
        }
    }
}

fn record_stdout_error(result: io::Result<()>) {
    if let Err(error) = result {
        STDOUT_ERROR.get_or_init(|| error);
    }
}

/// Whether writing to standard output has failed.
pub(crate) fn is_stdout_lost() -> bool {
    STDOUT_ERROR.get().is_some()
}

/// Prints text that holds source: byte for byte into a file or pipe, and made harmless on a terminal.
pub(crate) fn print_source(bytes: &[u8]) {
    if bytes.is_empty() || STDOUT_ERROR.get().is_some() {
        return;
    }
    if io::stdout().is_terminal() {
        Stream::Stdout.write(&printable_lines(&String::from_utf8_lossy(bytes)));
    } else {
        record_stdout_error(io::stdout().write_all(bytes));
    }
}

/// Says on standard error why the job can't be done.
pub(crate) fn fail(reason: impl Display) -> Outcome {
    let error = Stream::Stderr.palette().paint(AnsiColor::Red.on_default().bold(), "error");
    Stream::Stderr.write(&format!("{error}: {}\n", printable(&reason.to_string())));
    Outcome::Failed
}

pub(crate) fn fail_each(reasons: impl IntoIterator<Item = impl Display>) -> Outcome {
    reasons.into_iter().map(fail).fold(Outcome::Done, Outcome::worse)
}

/// Prints one line on standard error.
pub(crate) fn note(line: &str) {
    Stream::Stderr.write(&format!("{}\n", printable(line)));
}

/// Flushes standard output.
pub(crate) fn finish() -> Outcome {
    record_stdout_error(io::stdout().flush());
    outcome_of_writing(STDOUT_ERROR.get())
}

/// A reader of standard output that left early is no failure; a full disk is.
pub(crate) fn outcome_of_writing(error: Option<&io::Error>) -> Outcome {
    match error.filter(|error| error.kind() != io::ErrorKind::BrokenPipe) {
        Some(error) => fail(format_args!("can't write to standard output: {}", describe_io(error))),
        None => Outcome::Done,
    }
}

pub(crate) fn choose_colour(choice: clap::ColorChoice) {
    match choice {
        clap::ColorChoice::Auto => ColorChoice::Auto,
        clap::ColorChoice::Always => ColorChoice::Always,
        clap::ColorChoice::Never => ColorChoice::Never,
    }
    .write_global();
}

/// Whether text for some stream is styled.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Palette {
    coloured: bool,
}

impl Palette {
    pub(crate) fn paint(self, style: Style, text: &str) -> Cow<'_, str> {
        if self.coloured { format!("{style}{text}{style:#}").into() } else { text.into() }
    }

    /// Adds `parts` to `text`, in one style.
    #[inline(always)]
    pub(crate) fn push<const N: usize>(self, text: &mut String, style: Style, parts: &[&str; N]) {
        if self.coloured {
            *text += &self.paint(style, &parts.concat());
        } else {
            text.extend(parts.iter().copied());
        }
    }
}

/// `character`, or a visible stand-in for it.
pub(crate) fn visible(character: char) -> char {
    const CONTROL_PICTURES: u32 = 0x2400;
    match character {
        '\0'..' ' => char::from_u32(CONTROL_PICTURES + character as u32).unwrap_or(char::REPLACEMENT_CHARACTER),
        _ if is_unprintable(character) => char::REPLACEMENT_CHARACTER,
        _ => character,
    }
}

pub(crate) fn is_printable_ascii(text: &str) -> bool {
    // Folding over every byte lets the compiler use vector instructions.
    text.bytes().fold(true, |so_far, byte| so_far & (b' '..=b'~').contains(&byte))
}

/// `text` as one harmless line.
pub(crate) fn printable(text: &str) -> Cow<'_, str> {
    if is_printable_ascii(text) || !text.contains(is_unprintable) {
        text.into()
    } else {
        text.chars().map(visible).collect()
    }
}

/// `text` made harmless, with its tabs and line breaks.
pub(crate) fn printable_lines(text: &str) -> String {
    let shown = |character| if matches!(character, '\n' | '\t') { character } else { visible(character) };
    text.trim_start_matches('\u{feff}').replace("\r\n", "\n").chars().map(shown).collect()
}

/// `1,234,567`.
pub(crate) fn grouped(number: impl Into<u128>) -> String {
    number.into().separate_with_commas()
}
