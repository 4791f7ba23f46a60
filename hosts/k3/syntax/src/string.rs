//! String literals, whose escapes are Haskell's.

/// The names of the characters from 0 to 32.
const CONTROL_NAMES: &str = "NUL SOH STX ETX EOT ENQ ACK BEL BS HT LF VT FF CR SO SI DLE DC1 DC2 DC3 DC4 NAK SYN ETB CAN EM SUB ESC FS GS RS US SP";

/// What a literal stands for, unless it has a bad escape.
pub(crate) fn string_value(literal: &str) -> Option<String> {
    let mut rest = &literal[1..literal.len() - 1];
    let mut value = String::new();
    while let Some((plain, escaped)) = rest.split_once('\\') {
        value.push_str(plain);
        let after_gap = escaped.strip_prefix(char::is_whitespace).and_then(|gap| gap.trim_start().strip_prefix('\\'));
        rest = match after_gap.or(escaped.strip_prefix('&')) {
            Some(after) => after,
            None => {
                let (code, after) = escape(escaped)?;
                value.push(char::from_u32(code)?);
                after
            }
        };
    }
    Some(value + rest)
}

/// The code of the character that `text` names after a backslash, and the remaining text.
fn escape(text: &str) -> Option<(u32, &str)> {
    let (first, rest) = text.split_at_checked(1)?;
    if let Some(index) = r#"abfnrtv\"'"#.find(first) {
        return Some((b"\x07\x08\x0c\n\r\t\x0b\\\"'"[index].into(), rest));
    }
    match first.as_bytes()[0] {
        b'0'..=b'9' => number(text, 10),
        b'x' => number(rest, 16),
        b'o' => number(rest, 8),
        b'^' => rest.bytes().next().filter(u8::is_ascii_uppercase).map(|letter| ((letter - b'@').into(), &rest[1..])),
        _ => {
            let mut names = (0..).zip(CONTROL_NAMES.split(' ')).chain([(127, "DEL")]);
            names.find_map(|(code, name)| Some((code, text.strip_prefix(name)?)))
        }
    }
}

fn number(text: &str, radix: u32) -> Option<(u32, &str)> {
    let rest = text.trim_start_matches(|digit: char| digit.is_digit(radix));
    Some((u32::from_str_radix(&text[..text.len() - rest.len()], radix).ok()?, rest))
}
