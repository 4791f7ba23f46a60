//! Reading one file, or standard input, within the limits.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use sysm_calculus::{MAX_FILE_BYTES, Program, Refusal};

use crate::console;
use crate::files::filter;
use crate::outcome::{Outcome, Reason, describe_io};

pub(crate) const NOT_FOR_CPP: &str = "this command takes System M; `check`, `infer`, `explain` and `profile` take C++";

pub(crate) fn is_stdin(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// What messages call the file at `path`.
pub(crate) fn name(path: &Path) -> Cow<'_, str> {
    if is_stdin(path) { "<stdin>".into() } else { path.to_string_lossy() }
}

/// Reads and parses the one file of a command, or says on standard error why it can't.
pub(crate) fn load(path: &Path) -> Result<Program, Outcome> {
    let bytes = if crate::files::is_cpp(path) { Err(NOT_FOR_CPP.into()) } else { read(path) };
    bytes.and_then(parse).map_err(|reason| console::fail(format!("{}: {reason}", name(path))))
}

pub(crate) fn read(path: &Path) -> Result<Vec<u8>, Reason> {
    if is_stdin(path) {
        return read_capped(io::stdin().lock(), 0, filter::note_read);
    }
    let size = check_size(path)?;
    read_capped(File::open(path).map_err(unreadable)?, size, |_| {})
}

/// The size of a file that isn't past the limit.
pub(crate) fn check_size(path: &Path) -> Result<u64, Reason> {
    let size = path.metadata().map_err(unreadable)?.len();
    if size > MAX_FILE_BYTES { Err(Refusal::TooLarge.to_string()) } else { Ok(size) }
}

/// A pipe has no size and a file may grow, so the limit holds while reading too. `keep` sees even what is refused.
fn read_capped(reader: impl Read, expected_size: u64, keep: fn(&[u8])) -> Result<Vec<u8>, Reason> {
    let mut bytes = Vec::with_capacity(expected_size as usize);
    let outcome = reader.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes);
    keep(&bytes);
    outcome.map_err(unreadable)?;
    if bytes.len() as u64 > MAX_FILE_BYTES { Err(Refusal::TooLarge.to_string()) } else { Ok(bytes) }
}

pub(crate) fn unreadable(error: io::Error) -> Reason {
    format!("can't read it: {}", describe_io(&error))
}

pub(crate) fn parse(bytes: Vec<u8>) -> Result<Program, Reason> {
    let text = String::from_utf8(bytes).map_err(|error| {
        let valid = &error.as_bytes()[..error.utf8_error().valid_up_to()];
        let line = valid.iter().filter(|&&byte| byte == b'\n').count() + 1;
        format!("line {line} is not UTF-8; save the file as UTF-8")
    })?;
    Program::parse(text).map_err(|refusal| refusal.to_string())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_endless_stream_is_refused() {
        assert_eq!(read_capped(io::repeat(b' '), 0, |_| {}).err(), Some(Refusal::TooLarge.to_string()));
    }
}
