//! Just enough of C++'s tokens to find names, brackets, comments and directives.

use sysm_base::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TokenKind {
    Word,
    Literal,
    Punctuator,
    /// From a `#` to the end of its logical line.
    Directive,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Token {
    pub kind: TokenKind,
    pub span: Span,
}

pub(crate) fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$' | 0x80..)
}

pub(crate) fn is_name(token: &str) -> bool {
    token.starts_with(|first: char| first.is_alphabetic() || first == '_')
}

pub(crate) fn tokenise(text: &str, has_directives: bool) -> (Vec<Token>, Vec<Span>) {
    let bytes = text.as_bytes();
    let (mut tokens, mut comments) = (Vec::<Token>::new(), Vec::new());
    let mut at = text.len() - text.trim_start_matches('\u{feff}').len();
    let (mut starts_line, mut in_directive) = (true, false);
    while let Some(&byte) = bytes.get(at) {
        if byte == b' ' {
            at += 1;
            continue;
        }
        let rest = &bytes[at..];
        let (kind, length) = match rest {
            [b'\\', b'\r', b'\n', ..] => (None, 3),
            [b'\\', b'\n' | b'\r', ..] => (None, 2),
            [b'\n' | b'\r', ..] => {
                (starts_line, in_directive) = (true, false);
                (None, 1)
            }
            [b'/', second @ (b'/' | b'*'), ..] => {
                let length = if *second == b'/' {
                    until(rest, b'\n')
                } else {
                    memchr::memmem::find(&rest[2..], b"*/").map_or(rest.len(), |end| end + 4)
                };
                comments.push(Span::new(at as u32, (at + length) as u32));
                (None, length)
            }
            [b'"' | b'\'', ..] => (Some(TokenKind::Literal), until(rest, byte)),
            [b'0'..=b'9', ..] => {
                (Some(TokenKind::Literal), run(rest, |byte| is_word_byte(byte) || matches!(byte, b'.' | b'\'')))
            }
            _ if is_word_byte(byte) => match run(rest, is_word_byte) {
                length
                    if rest.get(length) == Some(&b'"')
                        && matches!(&rest[..length], b"R" | b"LR" | b"uR" | b"UR" | b"u8R") =>
                {
                    (Some(TokenKind::Literal), length + raw_string(&text[at + length..]))
                }
                length => (Some(TokenKind::Word), length),
            },
            [b'#', ..] if starts_line && has_directives => (Some(TokenKind::Directive), 1),
            [b'.', b'.', b'.', ..] => (Some(TokenKind::Punctuator), 3),
            [b'-', b'>', ..] | [b':', b':', ..] | [b'&', b'&', ..] => (Some(TokenKind::Punctuator), 2),
            _ => ((!byte.is_ascii_whitespace() && byte != 0x0b).then_some(TokenKind::Punctuator), 1),
        };
        let span = Span::new(at as u32, (at + length) as u32);
        at += length;
        match (kind, tokens.last_mut()) {
            (None, _) => continue,
            (Some(_), Some(directive)) if in_directive => directive.span.end = span.end,
            (Some(kind), _) => tokens.push(Token { kind, span }),
        }
        (starts_line, in_directive) = (false, in_directive || kind == Some(TokenKind::Directive));
    }
    (tokens, comments)
}

fn run(bytes: &[u8], belongs: impl Fn(u8) -> bool) -> usize {
    bytes.iter().position(|&byte| !belongs(byte)).unwrap_or(bytes.len())
}

/// The length of a token that ends with `last` or before the end of its line, whichever isn't escaped.
fn until(bytes: &[u8], last: u8) -> usize {
    let mut at = 1;
    loop {
        match &bytes[at..] {
            [b'\\', b'\r', b'\n', ..] => at += 3,
            [b'\\', next, ..] if last != b'\n' || matches!(next, b'\n' | b'\r') => at += 2,
            [] | [b'\n' | b'\r', ..] => return at,
            [byte, ..] if *byte == last => return at + 1,
            _ => at += 1,
        }
    }
}

fn raw_string(from_quote: &str) -> usize {
    let Some(open) = from_quote.find('(') else { return 1 };
    let close = format!("){}\"", &from_quote[1..open]);
    from_quote.find(&close).map_or(from_quote.len(), |at| at + close.len())
}

/// The tokens of a directive after its `#`.
pub(crate) fn directive_words(directive: &str) -> Vec<&str> {
    tokenise(directive, false).0.iter().skip(1).map(|token| &directive[token.span.range()]).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_in_comments_and_literals_are_no_tokens() {
        let text = "a /* b */ \"c\\\"d\" '\"' 1'000 R\"x(e)\")x\" // f \\\n g\n# define h \\\r\n i\nj->k";
        let (tokens, comments) = tokenise(text, true);
        let of_kind = |kind| {
            tokens.iter().filter(|token| token.kind == kind).map(|token| &text[token.span.range()]).collect::<Vec<_>>()
        };
        assert_eq!(of_kind(TokenKind::Word), ["a", "j", "k"]);
        assert_eq!(directive_words(of_kind(TokenKind::Directive)[0]), ["define", "h", "i"]);
        assert_eq!(comments.len(), 2);
    }
}
