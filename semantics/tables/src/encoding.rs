//! Telling text from other bytes.

use crate::source::{Block, LONGEST_ROW};

/// Where the first byte is that is zero or isn't UTF-8.
pub(crate) fn first_bad_byte(block: &Block) -> Option<usize> {
    let bytes = block.bytes();
    let valid = simdutf8::compat::from_utf8(bytes).map_or_else(|error| error.valid_up_to(), str::len);
    // A cut may have split the last character.
    let checked = if block.is_cut_short { LONGEST_ROW - 4 } else { bytes.len() };
    memchr::memchr(0, &bytes[..valid]).or((valid < checked).then_some(valid))
}

pub(crate) fn describe_bad_byte(byte: u8) -> String {
    match byte {
        0 => "has a NUL byte, so the file is binary or in UTF-16; save it as text in UTF-8".into(),
        _ => format!("has the byte 0x{byte:02X}, which isn't UTF-8 here; save the file as UTF-8"),
    }
}
