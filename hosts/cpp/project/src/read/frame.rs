//! How a worker and its parent talk: each message follows its length.

use std::io::{self, Read, Write};

/// The line that ends a worker's standard error for one request.
pub(super) const END_OF_LOG: &str = "End of sysm's request.";

pub(super) fn write(output: &mut impl Write, bytes: &[u8]) -> io::Result<()> {
    output.write_all(&(bytes.len() as u64).to_le_bytes())?;
    output.write_all(bytes)?;
    output.flush()
}

pub(super) fn read(input: &mut impl Read) -> io::Result<Vec<u8>> {
    let (mut length, mut bytes) = ([0; size_of::<u64>()], Vec::new());
    input.read_exact(&mut length)?;
    input.take(u64::from_le_bytes(length)).read_to_end(&mut bytes).map(|_| bytes)
}
