//! Tokens. The grammar tells words and signs apart by their text.

use logos::{Lexer, Logos};
use sysm_base::{BYTE_ORDER_MARK, Span};

use crate::string::string_value;

#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq)]
#[logos(skip r"\p{White_Space}+")]
#[logos(subpattern word = r"[\p{XID_Start}_'][\p{XID_Continue}']*")]
#[logos(subpattern splice = r"\$(#|::|\.|!|~!)?\[((?&word)(\.(?&word))*|\|[^|]*\|)\]")]
#[logos(subpattern open_string = r#""([^"\\\r\n]|\\[^ \t\r\n]|\\[ \t\r\n]+\\)*"#)]
pub(crate) enum Kind {
    #[regex(r"((?&word)|(?&splice))([\p{XID_Continue}']|(?&splice))*")]
    Name,
    #[regex(r"\?[\p{XID_Continue}']*")]
    PatternVariable,
    Reserved,
    #[regex(r"[-+*/%<>=;:,.()\[\]{}|\\@$#~!&]|->|<-|=>|\+>|\|>|<\||\+\+|<=|>=|==|!=|<>|~~|~!|\.\.")]
    #[regex(r"@::?|:=|:#?>|\$[#^>]|\$#>")]
    Sign,
    #[regex("[0-9]+|0[xX][0-9a-fA-F]+|0[oO][0-7]+")]
    Integer,
    #[regex(r"[0-9]+(\.[0-9]+([eE][+-]?[0-9]+)?|[eE][+-]?[0-9]+)")]
    Real,
    #[regex(r#"(?&open_string)""#)]
    String,
    #[regex(r"//[^\r\n]*", allow_greedy = true)]
    #[token("/*", close_comment)]
    Comment,
    #[regex(r"(?&open_string)")]
    OpenString,
    OpenComment,
    BadString,
    BadNumber,
    BadCharacter,
    End,
}

#[rustfmt::skip]
fn is_reserved(word: &str) -> bool {
    matches!(
        word,
        "int" | "bool" | "real" | "string" | "immut" | "mut" | "witness" | "option" | "ind" | "collection"
            | "declare" | "fun" | "trigger" | "source" | "sink" | "feed" | "typedef"
            | "let" | "in" | "if" | "then" | "else" | "case" | "of" | "bind" | "as" | "and" | "or" | "not"
            | "true" | "false" | "Some" | "None" | "empty" | "delay" | "override" | "edge"
            | "annotation" | "lifted" | "provides" | "requires" | "given" | "type"
            | "self" | "structure" | "horizon" | "content" | "forall"
            | "control" | "label" | "expr" | "decl" | "literal" | "labeltype" | "shared" | "for"
            | "with" | "symbol" | "effects" | "return" | "fresh" | "none" | "io"
    )
}

fn close_comment(lexer: &mut Lexer<'_, Kind>) {
    lexer.bump(lexer.remainder().find("*/").map_or(lexer.remainder().len(), |at| at + 2));
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Token<'t> {
    pub kind: Kind,
    pub text: &'t str,
    pub span: Span,
    pub index: usize,
    /// For the first token of a line, the number of bytes before it on that line.
    pub indent: Option<usize>,
    /// In K3, a comment parts an annotation from its arguments, and a property from its literal.
    pub follows_comment: bool,
}

impl Token<'_> {
    pub fn touches(&self, next: &Token<'_>) -> bool {
        self.span.end == next.span.start
    }
}

/// The last token is `End`.
pub(crate) fn tokens(text: &str, offset: u32) -> Vec<Token<'_>> {
    let mut lexer = Kind::lexer(text);
    if text.starts_with(BYTE_ORDER_MARK) {
        lexer.bump(BYTE_ORDER_MARK.len());
    }
    let mut tokens = Vec::new();
    let mut previous_end = lexer.span().end;
    loop {
        let found = lexer.next();
        let (range, slice) = if found.is_some() { (lexer.span(), lexer.slice()) } else { (text.len()..text.len(), "") };
        let kind = match found {
            Some(Ok(Kind::Comment)) if slice.starts_with("//") || slice[2..].ends_with("*/") => continue,
            Some(Ok(Kind::Comment)) => Kind::OpenComment,
            Some(Ok(Kind::Name)) if is_reserved(slice) => Kind::Reserved,
            Some(Ok(Kind::Integer)) if integer_value(slice).is_none() => Kind::BadNumber,
            Some(Ok(Kind::Real)) if !slice.parse().is_ok_and(f64::is_finite) => Kind::BadNumber,
            Some(Ok(Kind::String)) if string_value(slice).is_none() => Kind::BadString,
            Some(Ok(kind)) => kind,
            Some(Err(())) => Kind::BadCharacter,
            None => Kind::End,
        };
        let gap = &text[previous_end..range.start];
        let line = gap.rsplit_once(['\n', '\r']).map(|(_, line)| line).or(tokens.is_empty().then_some(gap));
        let span = Span::new(offset + range.start as u32, offset + range.end as u32);
        let (indent, follows_comment) = (line.map(str::len), gap.contains('/'));
        tokens.push(Token { kind, text: slice, span, index: tokens.len(), indent, follows_comment });
        previous_end = range.end;
        if kind == Kind::End {
            return tokens;
        }
    }
}

pub(crate) fn integer_value(literal: &str) -> Option<i64> {
    match literal.split_at_checked(2) {
        Some(("0x" | "0X", digits)) => i64::from_str_radix(digits, 16).ok(),
        Some(("0o" | "0O", digits)) => i64::from_str_radix(digits, 8).ok(),
        _ => literal.parse().ok(),
    }
}
