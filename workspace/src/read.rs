//! Reading files, within the limit on their size.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use sysm_base::{FileError, MAX_FILE_BYTES};

#[derive(Debug, thiserror::Error)]
pub enum ReadError {
    #[error("can't read it: {}", describe_io(.0))]
    Io(#[from] io::Error),
    #[error("the file is larger than the limit of {} MB", MAX_FILE_BYTES >> 20)]
    TooLarge,
}

/// What the system says of `error`, without its number.
pub fn describe_io(error: &io::Error) -> String {
    error.to_string().split(" (os error").next().unwrap_or_default().to_lowercase()
}

pub fn is_stdin(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// What messages call the file at `path`.
pub fn name(path: &Path) -> Cow<'_, str> {
    if is_stdin(path) { "<stdin>".into() } else { path.to_string_lossy() }
}

/// The text of a file that isn't a source, and so has no limit.
pub fn read_text(path: &Path) -> Result<String, FileError> {
    std::fs::read_to_string(path).map_err(|error| FileError::new(path, ReadError::Io(error)))
}

pub fn read_source(path: &Path) -> Result<Vec<u8>, ReadError> {
    let mut bytes = Vec::with_capacity(check_size(path)? as usize);
    read_capped(File::open(path)?, &mut bytes)?;
    Ok(bytes)
}

/// The size of a file that isn't past the limit.
pub fn check_size(path: &Path) -> Result<u64, ReadError> {
    let size = path.metadata()?.len();
    if size > MAX_FILE_BYTES { Err(ReadError::TooLarge) } else { Ok(size) }
}

/// A pipe has no size and a file may grow, so the limit holds while reading too. `bytes` gets even what is refused.
pub fn read_capped(reader: impl Read, bytes: &mut Vec<u8>) -> Result<(), ReadError> {
    let count = reader.take(MAX_FILE_BYTES + 1).read_to_end(bytes)?;
    if count as u64 > MAX_FILE_BYTES { Err(ReadError::TooLarge) } else { Ok(()) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_endless_stream_is_refused() {
        assert!(matches!(read_capped(io::repeat(b' '), &mut Vec::new()), Err(ReadError::TooLarge)));
    }
}
