//! Turning a block into lines.

use crate::batch::{Batch, text_cell};
use crate::encoding::{describe_bad_byte, first_bad_byte};
use crate::error::Fault;
use crate::options::Kind;
use crate::source::LONGEST_ROW;

pub(crate) fn parse(batch: &mut Batch) -> Result<(), Fault> {
    let bytes = batch.block.bytes();
    if let Some(at) = first_bad_byte(&batch.block) {
        let start = memchr::memrchr2(b'\r', b'\n', &bytes[..at]).map_or(0, |ending| ending + 1);
        let column = String::from_utf8_lossy(&bytes[start..at]).chars().count() + 1;
        return Err(Fault::after(&bytes[..at], column, format!("the line {}", describe_bad_byte(bytes[at]))));
    }
    if batch.block.is_cut_short {
        return Err(Fault::after(b"", 1, format!("the line is longer than the limit of {} MiB", LONGEST_ROW >> 20)));
    }
    batch.cells.clear();
    let mut start = 0;
    for end in memchr::memchr2_iter(b'\r', b'\n', bytes) {
        if end >= start {
            batch.cells.push(text_cell(start, end));
            start = end + 1 + usize::from(bytes[end..].starts_with(b"\r\n"));
        }
    }
    batch.lines = batch.cells.len() as u64;
    batch.rows = batch.cells.len();
    batch.is_ascii = bytes.is_ascii();
    batch.kinds = vec![Kind::Text];
    Ok(())
}
