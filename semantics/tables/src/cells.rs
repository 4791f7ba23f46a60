//! The value of one cell. The functions named `quick` read the usual spellings a word at a time, and leave the others.

use std::ops::Range;

use crate::options::Kind;

const ONES: u64 = 0x0101_0101_0101_0101;

/// A cell without the blanks and quotes around it. Its quotes are known to be in order.
#[inline(always)]
pub(crate) fn content(padded: &[u8], cell: Range<usize>) -> Range<usize> {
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

/// The bits of a cell that is no text.
#[inline(always)]
pub(crate) fn number(kind: Kind, padded: &[u8], cell: Range<usize>) -> Option<u64> {
    match quick(kind, padded, cell.clone()) {
        Some(bits) => Some(bits),
        None => unusual_number(kind, padded, cell),
    }
}

#[inline(never)]
fn unusual_number(kind: Kind, padded: &[u8], cell: Range<usize>) -> Option<u64> {
    let cell = trim(padded, content(padded, cell));
    quick(kind, padded, cell.clone()).or_else(|| match kind {
        Kind::Integer => Some(str::from_utf8(&padded[cell]).ok()?.parse::<i64>().ok()? as u64),
        Kind::Real => fast_float2::parse(&padded[cell]).ok().filter(|real: &f64| real.is_finite()).map(f64::to_bits),
        Kind::Date | Kind::Text => None,
    })
}

#[inline(always)]
fn quick(kind: Kind, padded: &[u8], Range { start, end }: Range<usize>) -> Option<u64> {
    let bytes: &[u8; 24] = padded.get(start..start + 24)?.first_chunk()?;
    let size = end.wrapping_sub(start);
    if kind == Kind::Date {
        return quick_date(bytes, size);
    }
    let sign = usize::from(bytes[0] == b'-');
    let (bytes, size) = (&bytes[sign..], size.wrapping_sub(sign));
    match kind {
        Kind::Real => Some(quick_real(bytes, size)?.to_bits() | (sign as u64) << 63),
        _ => Some((quick_integer(bytes, size)? ^ (sign as u64).wrapping_neg()).wrapping_add(sign as u64)),
    }
}

#[inline(always)]
fn quick_integer(bytes: &[u8], size: usize) -> Option<u64> {
    match size {
        1..=8 => value(digits(bytes, size)),
        9..=16 => Some(value(digits(bytes, size - 8))? * 100_000_000 + value(digits(&bytes[size - 8..], 8))?),
        _ => None,
    }
}

/// Both operands of the division are exact, so it rounds correctly.
#[inline(always)]
fn quick_real(bytes: &[u8], size: usize) -> Option<f64> {
    const SCALES: [f64; 9] = [1e7, 1e6, 1e5, 1e4, 1e3, 1e2, 1e1, 1.0, 1.0];
    const POINT: u64 = (b'.' ^ b'0') as u64;
    if !(1..=8).contains(&size) {
        return None;
    }
    let word = digits(bytes, size);
    let others = non_digits(word);
    // 1 in the first byte that is no digit, or 0.
    let point = (others & others.wrapping_neg()) >> 7;
    let whole = point.saturating_sub(1);
    let word = word ^ (point * POINT);
    if word & (point * 0xFF) != 0 || others != point << 7 || size == usize::from(point != 0) {
        return None;
    }
    let joined = (word & whole) << 8 | word & !whole;
    Some(sum(joined) as i64 as f64 / SCALES[point.trailing_zeros() as usize / 8])
}

#[inline(always)]
fn quick_date(bytes: &[u8], size: usize) -> Option<u64> {
    const DAYS: [u8; 16] = [0, 31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31, 0, 0, 0];
    let head = load(bytes) ^ u64::from_le_bytes(*b"0000-00-");
    let word = head & 0xFFFF_FFFF | head >> 8 & 0xFFFF_0000_0000 | digits(&bytes[8..], 2);
    if size != 10 || head & 0xFF00_00FF_0000_0000 | non_digits(word) != 0 {
        return None;
    }
    let [century, _, year, _, month, _, day, _] = pairs(word).to_le_bytes();
    let is_leap_day = || (month, day) == (2, 29) && (if year == 0 { century } else { year }) % 4 == 0;
    (day.wrapping_sub(1) < *DAYS.get(usize::from(month))? || is_leap_day()).then(|| sum(word))
}

#[inline(always)]
fn load(bytes: &[u8]) -> u64 {
    u64::from_le_bytes(*bytes.first_chunk().expect("a block is padded"))
}

/// The values of the first 1 to 8 digits, a byte each, after as many zeros as fill the word.
#[inline(always)]
fn digits(bytes: &[u8], count: usize) -> u64 {
    (load(bytes) ^ (ONES * b'0' as u64)) << (64 - 8 * count)
}

/// The high bit of each byte above 9, and perhaps of the byte after one that isn't ASCII.
#[inline(always)]
fn non_digits(word: u64) -> u64 {
    (word.wrapping_add(ONES * 0x76) | word) & (ONES * 0x80)
}

#[inline(always)]
fn value(word: u64) -> Option<u64> {
    (non_digits(word) == 0).then(|| sum(word))
}

/// Every other byte is the number that two digits spell.
#[inline(always)]
fn pairs(word: u64) -> u64 {
    word.wrapping_mul(10 << 8 | 1) >> 8 & 0x00FF_00FF_00FF_00FF
}

/// The number that eight digits spell.
#[inline(always)]
fn sum(word: u64) -> u64 {
    let fours = pairs(word).wrapping_mul(100 << 16 | 1) >> 16 & 0x0000_FFFF_0000_FFFF;
    fours.wrapping_mul(10_000 << 32 | 1) >> 32
}
