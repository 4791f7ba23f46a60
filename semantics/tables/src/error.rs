//! What goes wrong, and where.

use std::{fmt, io};

/// Why a file can't be read or written, as one line of less than 1,000 bytes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(String);

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.0)
    }
}

impl std::error::Error for Error {}

/// An error that doesn't yet know its file, nor how many lines come before its block.
#[derive(Debug)]
pub(crate) struct Fault {
    /// The lines before it in its block, and its column from 1.
    place: Option<(u64, usize)>,
    cause: String,
}

impl Fault {
    pub fn new(cause: impl Into<String>) -> Fault {
        Fault { place: None, cause: cause.into() }
    }

    /// One that follows the bytes `before` in its block.
    pub fn after(before: &[u8], column: usize, cause: impl Into<String>) -> Fault {
        Fault::at((count_lines(before), column), cause)
    }

    pub fn at(place: (u64, usize), cause: impl Into<String>) -> Fault {
        Fault { place: Some(place), cause: cause.into() }
    }

    pub fn in_file(self, path: &str, lines_before: u64) -> Error {
        let place = self.place.map(|(lines, column)| format!(":{}:{column}", lines_before + lines + 1));
        let path = if path.is_empty() { "\"\"".into() } else { printable(path, 300) };
        Error(format!("{path}{}: {}", place.unwrap_or_default(), printable(&self.cause, 600)))
    }
}

impl From<io::Error> for Fault {
    fn from(error: io::Error) -> Fault {
        Fault::new(match error.kind() {
            io::ErrorKind::NotFound => "there is no such file".into(),
            io::ErrorKind::IsADirectory => "this is a folder, not a file".into(),
            _ => format!("can't read the file: {error}"),
        })
    }
}

pub(crate) fn count_lines(bytes: &[u8]) -> u64 {
    memchr::memchr2_iter(b'\r', b'\n', bytes).filter(|&at| !bytes[at..].starts_with(b"\r\n")).count() as u64
}

/// The start of some bytes, in quotes, with whatever can't be seen escaped.
pub(crate) fn excerpt(bytes: impl AsRef<[u8]>) -> String {
    const SHOWN: usize = 40;
    let bytes = bytes.as_ref();
    let text = String::from_utf8_lossy(&bytes[..bytes.len().min(4 * SHOWN + 1)]);
    let more = text.chars().nth(SHOWN).map(|_| '…');
    format!("{:?}", String::from_iter(text.chars().take(SHOWN).chain(more)))
}

/// Escapes control characters, and leaves out the middle of what is longer than `most` bytes.
fn printable(text: &str, most: usize) -> String {
    let escape = |it: char| if it.is_control() { it.escape_debug().to_string() } else { it.to_string() };
    let text: String = text.chars().map(escape).collect();
    if text.len() <= most {
        return text;
    }
    let (head, tail) = (text.floor_char_boundary(most / 2), text.ceil_char_boundary(text.len() - most / 2));
    format!("{}…{}", &text[..head], &text[tail..])
}
