//! Character sets. clang reads every source as UTF-8, and refuses a flag that names another.

/// Whether `flag` names the character set of sources or of literals.
pub(super) fn is_flag(flag: &str) -> bool {
    ["-finput-charset=", "-fexec-charset=", "-fwide-exec-charset="].iter().any(|start| flag.starts_with(start))
}

/// In these, and in any whose name begins so, each byte below 128 is the ASCII character.
const EXTENDED_ASCII: &[&str] =
    &["utf8", "ascii", "usascii", "iso8859", "latin", "cp125", "windows125", "koi8", "euc", "gb2312", ".125", ".65001"];

/// The character set of the sources, if a byte of one of its characters may look like ASCII.
pub(super) fn ambiguous_input(flags: &[String]) -> Option<&str> {
    let name = flags.iter().rev().find_map(|flag| flag.strip_prefix("-finput-charset="))?;
    let plain = name.to_ascii_lowercase().replace(['-', '_'], "");
    Some(name).filter(|_| !EXTENDED_ASCII.iter().any(|start| plain.starts_with(start)))
}

/// Whether clang may find other tokens in `text` than the compiler does. In Shift JIS, GBK and Big5 a character may end
/// in the byte of `\`, which would add the next line to a comment. ISO 2022 reuses all of ASCII after an escape.
pub(super) fn is_misread(text: &[u8], charset: &str) -> bool {
    let has_kana = ["jis", "932", "31j"].iter().any(|part| charset.to_ascii_lowercase().contains(part));
    let mut bytes = text.iter();
    while let Some(byte) = bytes.next() {
        match byte {
            0xa1..=0xdf if has_kana => {}
            0x81..=0xff if bytes.next() == Some(&b'\\') => return true,
            0x1b if bytes.as_slice().starts_with(b"$") => return true,
            _ => {}
        }
    }
    false
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_backslash_within_a_character_is_misread() {
        assert!(is_misread(b"// \xb1\x95\\\n", "SJIS"));
        assert!(!is_misread(b"\"\x82\xcd\\n\xb1\\n\"", "SJIS"));
        assert!(is_misread(b"// \xb1\\\n", "GBK"));
    }
}
