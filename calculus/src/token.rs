//! Tokens.

use std::borrow::Cow;

use logos::Logos;
use sysm_base::{BYTE_ORDER_MARK, Source, Span};

use crate::syntax::BinaryOp;

macro_rules! kinds {
    (words { $($word:ident $word_text:literal)* } signs { $($sign:ident $sign_text:literal)* }) => {
        #[derive(Logos, Clone, Copy, Debug, PartialEq, Eq)]
        #[logos(skip r"\p{White_Space}+")]
        pub enum Kind {
            $(#[token($word_text)] $word,)*
            $(#[token($sign_text)] $sign,)*
            #[regex(r"[\p{XID_Start}_]\p{XID_Continue}*")]
            Ident,
            #[regex("[0-9]+")]
            Integer,
            #[regex(r"[0-9]+(\.[0-9]+([eE][+-]?[0-9]+)?|[eE][+-]?[0-9]+)")]
            Real,
            #[regex(r#""([^"\\\r\n]|\\[^\r\n])*""#)]
            String,
            #[regex(r"//[^\r\n]*", allow_greedy = true)]
            Comment,
            #[regex(r#""([^"\\\r\n]|\\[^\r\n])*\\?"#)]
            OpenString,
            BadString,
            BadNumber,
            BadCharacter,
        }

        impl Kind {
            pub const WORDS: &[Kind] = &[$(Kind::$word),*];
            pub(crate) const SIGNS: &[Kind] = &[$(Kind::$sign),*];

            /// The text of a reserved word or a sign.
            pub fn spelling(self) -> Option<&'static str> {
                match self {
                    $(Kind::$word => Some($word_text),)*
                    $(Kind::$sign => Some($sign_text),)*
                    _ => None,
                }
            }

            pub fn is_reserved(self) -> bool {
                matches!(self, $(Kind::$word)|*)
            }
        }
    };
}

kinds! {
    words {
        Supply "supply" Demand "demand" Fn "fn" Null "null" If "if" Else "else" While "while" For "for" In "in"
        Break "break" Continue "continue" Return "return" True "true" False "false"
        Copy "copy" Move "move" Ref "ref" Fwd "fwd"
    }
    signs {
        Assign "=" Question "?" Comma "," OpenParen "(" CloseParen ")" OpenBracket "[" CloseBracket "]"
        OpenBrace "{" CloseBrace "}" Semicolon ";" Dot "."
        Or "||" And "&&" Equal "==" NotEqual "!=" Less "<" LessEqual "<=" Greater ">" GreaterEqual ">="
        Plus "+" Minus "-" Star "*" Slash "/" Percent "%" Bang "!"
        PlusAssign "+=" MinusAssign "-=" StarAssign "*=" SlashAssign "/=" PercentAssign "%="
    }
}

impl Kind {
    /// Whether an expression can end in this token.
    pub(crate) fn ends_operand(self) -> bool {
        use Kind::*;
        matches!(self, Ident | Integer | Real | String | True | False | CloseParen | CloseBracket | CloseBrace)
    }

    /// The operator of `+=` and its like.
    pub(crate) fn updater(self) -> Option<BinaryOp> {
        Some(match self {
            Kind::PlusAssign => BinaryOp::Add,
            Kind::MinusAssign => BinaryOp::Subtract,
            Kind::StarAssign => BinaryOp::Multiply,
            Kind::SlashAssign => BinaryOp::Divide,
            Kind::PercentAssign => BinaryOp::Remainder,
            _ => return None,
        })
    }

    pub(crate) fn opens(self) -> bool {
        matches!(self, Kind::OpenParen | Kind::OpenBracket | Kind::OpenBrace)
    }

    pub(crate) fn opener(self) -> Option<Kind> {
        match self {
            Kind::CloseParen => Some(Kind::OpenParen),
            Kind::CloseBracket => Some(Kind::OpenBracket),
            Kind::CloseBrace => Some(Kind::OpenBrace),
            _ => None,
        }
    }
}

#[derive(Debug, Default)]
pub struct Tokens {
    pub kinds: Vec<Kind>,
    pub spans: Vec<Span>,
    pub comments: Vec<Span>,
}

impl Tokens {
    pub fn of(text: &str) -> Self {
        Tokens::within(text, Span::new(0, text.len() as u32))
    }

    pub(crate) fn within(text: &str, range: Span) -> Self {
        // Few texts have more tokens than this, and growing a large list would copy it.
        let expected = range.range().len() / 2;
        let mut tokens =
            Tokens { kinds: Vec::with_capacity(expected), spans: Vec::with_capacity(expected), comments: Vec::new() };
        let mut lexer = Kind::lexer(&text[..range.end as usize]);
        lexer.bump(range.start as usize);
        if range.start == 0 && lexer.remainder().starts_with(BYTE_ORDER_MARK) {
            lexer.bump(BYTE_ORDER_MARK.len());
        }
        while let Some(mut found) = lexer.next() {
            let mut span = Span::new(lexer.span().start as u32, lexer.span().end as u32);
            if found == Ok(Kind::Real)
                && let Some(digits) = digits_before_statement(&lexer.source()[span.start as usize..])
            {
                (found, span.end) = (Ok(Kind::Integer), span.start + digits as u32);
                lexer = Kind::lexer(lexer.source());
                lexer.bump(span.end as usize);
            }
            let kind = match found {
                Ok(Kind::Comment) => {
                    tokens.comments.push(span);
                    continue;
                }
                Ok(Kind::Integer) if text[span.range()].parse::<i64>().is_err() => tokens.join_sign(text, &mut span),
                Ok(Kind::Real) if !lexer.slice().parse().is_ok_and(f64::is_finite) => Kind::BadNumber,
                Ok(Kind::String) if string_value(lexer.slice()).is_none() => Kind::BadString,
                Ok(word) if word.is_reserved() && tokens.kinds.last() == Some(&Kind::Dot) => Kind::Ident,
                Ok(kind) => kind,
                Err(()) => Kind::BadCharacter,
            };
            tokens.kinds.push(kind);
            tokens.spans.push(span);
        }
        tokens
    }

    /// The smallest integer fits 64 bits only together with its minus sign.
    fn join_sign(&mut self, text: &str, span: &mut Span) -> Kind {
        if let [.., before, Kind::Minus] = self.kinds[..]
            && !before.ends_operand()
            && let Some(signed) = self.spans.last().map(|sign| sign.to(*span))
            && text[signed.range()].parse::<i64>().is_ok()
        {
            self.kinds.pop();
            self.spans.pop();
            *span = signed;
            return Kind::Integer;
        }
        Kind::BadNumber
    }
}

/// Statements need no space between them, so `x = 1e5 = 2` assigns to `x` and `e5`. Gives the length of such an integer.
fn digits_before_statement(text: &str) -> Option<usize> {
    use Kind::*;
    let digits = text.bytes().take_while(u8::is_ascii_digit).count();
    let mut kinds = Kind::lexer(&text[digits..]).flatten().filter(|&kind| kind != Comment);
    (kinds.next() == Some(Ident) && matches!(kinds.next(), Some(Assign | Question | Dot | OpenParen))).then_some(digits)
}

/// How the trace names what is observed at `span`: its tokens, less any bid or ask, so that no edit changes it.
pub fn observed_name(source: &Source, span: Span) -> Cow<'_, str> {
    if !source.slice(span).contains('[') {
        return sysm_base::spell(source, span);
    }
    let Tokens { kinds, spans, .. } = Tokens::within(source.text(), span);
    let is_kept = |&index: &usize| {
        !matches!(kinds[index], Kind::Copy | Kind::Move | Kind::Ref | Kind::Fwd | Kind::Semicolon)
            || kinds.get(index + 1) == Some(&Kind::Assign)
    };
    (0..kinds.len()).filter(is_kept).map(|index| source.slice(spans[index])).collect::<String>().into()
}

/// What a string literal stands for, if its escapes are JSON's.
pub fn string_value(literal: &str) -> Option<String> {
    // JSON forbids a raw tab, but editors put them in strings.
    serde_json::from_str(&literal.replace('\t', "\\t")).ok()
}

pub fn is_identifier(text: &str) -> bool {
    let mut lexer = Kind::lexer(text);
    lexer.next() == Some(Ok(Kind::Ident)) && lexer.span() == (0..text.len())
}

pub fn is_reserved_word(text: &str) -> bool {
    Kind::WORDS.iter().any(|word| word.spelling() == Some(text))
}
