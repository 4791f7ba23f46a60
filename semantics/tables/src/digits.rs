//! The usual spellings of numbers and dates, read eight bytes at a time.
//!
//! Nothing here branches, so that the compiler makes a loop over many cells into vector instructions.

use crate::options::Kind;

/// Stands for a cell that is spelled in another way, or is wrong.
pub(crate) const UNUSUAL: u64 = 1 << 63;

const ONES: u64 = 0x0101_0101_0101_0101;
const ZEROS: u64 = ONES * b'0' as u64;

/// The bits of a cell, given the 16 bytes that it ends. `size` doesn't count a minus sign, and is negated by one.
#[inline(always)]
pub(crate) fn convert(kind: Kind, tail: &[u8; 16], size: i32) -> u64 {
    let words = tail.as_chunks::<8>().0;
    let (sign, length) = ((size as i64 >> 63) as u64, u64::from(size.unsigned_abs()));
    // A digit becomes its value, and what is before the cell becomes zeros.
    let last = |count: u64| if count < 8 { !(u64::MAX >> (8 * count)) } else { u64::MAX };
    let high = (u64::from_le_bytes(words[0]) ^ ZEROS) & last(length.saturating_sub(8));
    let low = (u64::from_le_bytes(words[1]) ^ ZEROS) & last(length);
    let (bits, is_usual) = match kind {
        Kind::Integer => (((sum(high) * 100_000_000 + sum(low)) ^ sign).wrapping_sub(sign), non_digits(low) == 0),
        Kind::Real => {
            let (magnitude, is_usual) = real(high, low, length);
            (magnitude.to_bits() | sign << 63, is_usual)
        }
        Kind::Date | Kind::Text => {
            let (date, is_usual) = date(high, low);
            (date, is_usual & (size == 10))
        }
    };
    if is_usual & (non_digits(high) == 0) & (length.wrapping_sub(1) < 16) { bits } else { UNUSUAL }
}

/// At most seven digits may follow the point. Both operands of the division are then exact, so it rounds correctly.
#[inline(always)]
fn real(high: u64, low: u64, length: u64) -> (f64, bool) {
    // 1 in each byte that is no digit.
    let point = non_digits(low) >> 7;
    let low = low ^ point.wrapping_mul((b'.' ^ b'0') as u64);
    let is_usual = (low & point.wrapping_mul(0xFF) | point & point.wrapping_sub(1) == 0) & (length > point >> 56);
    // The digits before the point move up to fill its place.
    let whole = point.saturating_sub(1);
    let (high, low) =
        if point == 0 { (high, low) } else { (high << 8, (low & whole) << 8 | low & !whole | high >> 56) };
    let factor = |bytes: u64, factor: f64| if point & bytes == 0 { 1.0 } else { factor };
    let scale = factor(0x0001_0001_0001_0001, 1e1) * factor(0x0000_0101_0000_0101, 1e2) * factor(0x0101_0101, 1e4);
    ((f64::from(sum(high) as i32) * 1e8 + f64::from(sum(low) as i32)) / scale, is_usual)
}

#[inline(always)]
fn date(high: u64, low: u64) -> (u64, bool) {
    /// Two bits for each month: its days beyond 28.
    const EXTRA_DAYS: u64 = 0b11_10_11_10_11_11_10_11_10_11_00_11_00;
    let has_dashes = low & 0x0000_FF00_00FF_0000 == 0x0000_0100_0001_0000 * (b'-' ^ b'0') as u64;
    let word = high >> 48 | (low & 0xFFFF) << 16 | (low & 0xFF_FF00_0000) << 8 | low & 0xFFFF << 48;
    let [century, year, month, day] = [0, 16, 32, 48].map(|shift| pairs(word) >> shift & 0xFF);
    let is_leap_year = (if year == 0 { century } else { year }) & 3 == 0;
    let days = 28 + (EXTRA_DAYS >> ((2 * month) & 63) & 3) + u64::from(is_leap_year & (month == 2));
    let exists = (month.wrapping_sub(1) < 12) & (day.wrapping_sub(1) < days);
    (sum(word), has_dashes & (non_digits(word) == 0) & exists)
}

/// The high bit of each byte above 9, and perhaps of the byte after one that isn't ASCII.
#[inline(always)]
fn non_digits(word: u64) -> u64 {
    (word.wrapping_add(ONES * 0x76) | word) & (ONES * 0x80)
}

/// Every other byte is the number that two digits spell.
#[inline(always)]
fn pairs(word: u64) -> u64 {
    word.wrapping_mul(10 << 8 | 1) >> 8 & 0x00FF_00FF_00FF_00FF
}

/// The number that eight digits spell.
#[inline(always)]
fn sum(word: u64) -> u64 {
    let fours = pairs(word).wrapping_mul(100 << 16 | 1);
    (fours >> 16 & 0xFFFF) * 10_000 + (fours >> 48)
}
