//! The value of one cell.

use std::ops::Range;

use crate::digits::{UNUSUAL, convert};
use crate::options::Kind;

/// A cell without the blanks and quotes around it. Its quotes are known to be in order.
#[inline(always)]
pub(crate) fn content(padded: &[u8], cell: Range<usize>) -> Range<usize> {
    if let (Some(b'#'..), Some(b'!'..)) = (padded.get(cell.start), padded.get(cell.end.wrapping_sub(1))) {
        return cell;
    }
    let Range { start, end } = trim(padded, cell);
    if start < end && padded[start] == b'"' { start + 1..end - 1 } else { start..end }
}

#[inline(always)]
fn trim(padded: &[u8], Range { mut start, mut end }: Range<usize>) -> Range<usize> {
    while start < end && matches!(padded[start], b' ' | b'\t') {
        start += 1;
    }
    while start < end && matches!(padded[end - 1], b' ' | b'\t') {
        end -= 1;
    }
    start..end
}

/// Makes doubled quotes single and line endings LF, and gives the new size.
pub(crate) fn unescape(text: &mut [u8]) -> usize {
    let Some(mut read) = memchr::memchr2(b'"', b'\r', text) else { return text.len() };
    let mut written = read;
    while let Some(&byte) = text.get(read) {
        read += 1 + usize::from(byte == b'"' || text[read..].starts_with(b"\r\n"));
        text[written] = if byte == b'\r' { b'\n' } else { byte };
        written += 1;
    }
    written
}

/// What `convert` takes. A size of 0 makes the cell unusual.
#[inline(always)]
pub(crate) fn tail_and_size(padded: &[u8], mut cell: Range<usize>) -> (&[u8; 16], i32) {
    if padded[cell.start] <= b'"' {
        cell = content(padded, cell);
    }
    let size = cell.end.wrapping_sub(cell.start) as i32;
    match padded.get(..cell.end).and_then(<[u8]>::last_chunk) {
        Some(tail) => (tail, if padded[cell.start] == b'-' { 1 - size } else { size }),
        None => (&[0; 16], 0),
    }
}

/// The bits of a number or a date, however it is spelled.
#[inline(never)]
pub(crate) fn number(kind: Kind, padded: &[u8], cell: Range<usize>) -> Option<u64> {
    let text = &padded[trim(padded, content(padded, cell))];
    match kind {
        Kind::Integer => Some(str::from_utf8(text).ok()?.parse::<i64>().ok()? as u64),
        Kind::Real => fast_float2::parse(text).ok().filter(|real: &f64| real.is_finite()).map(f64::to_bits),
        Kind::Date | Kind::Text => {
            let mut tail = [0; 16];
            *tail.last_chunk_mut::<10>()? = text.try_into().ok()?;
            Some(convert(Kind::Date, &tail, 10)).filter(|&date| date != UNUSUAL)
        }
    }
}
