//! Input values, in the form that the trace prints.

use std::collections::BTreeMap;
use std::fmt::{self, Write};
use std::str::FromStr;

use sysm_calculus::MAX_NESTING;
use sysm_calculus::token::{is_identifier, is_reserved_word, string_value};

/// A constant value with no function or hole in it.
///
/// ```
/// let value: sysm_semantics::Value = r#"7{b = [1,2], a = "x"}"#.parse()?;
/// assert_eq!(value.to_string(), r#"7{a = "x", b = [1, 2]}"#);
/// # Ok::<(), sysm_semantics::ParseValueError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Value {
    pub shallow: Constant,
    pub dependents: BTreeMap<String, Value>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Constant {
    Unit,
    Integer(i64),
    Boolean(bool),
    String(String),
    List(Vec<Value>),
}

impl From<Constant> for Value {
    fn from(shallow: Constant) -> Self {
        Value { shallow, dependents: BTreeMap::new() }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.shallow {
            Constant::Unit if self.dependents.is_empty() => f.write_str("{}")?,
            Constant::Unit => {}
            Constant::Integer(value) => write!(f, "{value}")?,
            Constant::Boolean(value) => write!(f, "{value}")?,
            Constant::String(text) => write_quoted(text, f)?,
            Constant::List(elements) => {
                f.write_str("[")?;
                for (index, element) in elements.iter().enumerate() {
                    write!(f, "{}{element}", if index == 0 { "" } else { ", " })?;
                }
                f.write_str("]")?;
            }
        }
        for (index, (name, value)) in self.dependents.iter().enumerate() {
            write!(f, "{}{name} = {value}", if index == 0 { "{" } else { ", " })?;
        }
        if self.dependents.is_empty() { Ok(()) } else { f.write_str("}") }
    }
}

/// Writes `text` as a JSON string.
pub(crate) fn write_quoted(mut text: &str, out: &mut impl Write) -> fmt::Result {
    out.write_str("\"")?;
    while let Some(at) = text.bytes().position(|byte| byte < b' ' || byte == b'"' || byte == b'\\') {
        out.write_str(&text[..at])?;
        match text.as_bytes()[at] {
            b'"' => out.write_str("\\\""),
            b'\\' => out.write_str("\\\\"),
            b'\n' => out.write_str("\\n"),
            b'\r' => out.write_str("\\r"),
            b'\t' => out.write_str("\\t"),
            0x08 => out.write_str("\\b"),
            0x0c => out.write_str("\\f"),
            control => write!(out, "\\u{control:04x}"),
        }?;
        text = &text[at + 1..];
    }
    out.write_str(text)?;
    out.write_str("\"")
}

/// Why a text is not a [`Value`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("at character {character}: {mistake}")]
pub struct ParseValueError {
    mistake: Mistake,
    character: usize,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
enum Mistake {
    #[error("expected {0}")]
    Expected(&'static str),
    #[error("expected `,` or `{0}`")]
    Unclosed(char),
    #[error("an input can't hold a function or a hole")]
    NotConstant,
    #[error("this integer doesn't fit 64 bits")]
    Overflow,
    #[error("this string is never closed")]
    OpenString,
    #[error("this string has a control character or an escape that JSON lacks")]
    BadString,
    #[error("the field `{0}` is given twice")]
    RepeatedField(String),
    #[error("the value is nested past the limit of {MAX_NESTING} levels")]
    TooDeep,
}

impl FromStr for Value {
    type Err = ParseValueError;

    fn from_str(text: &str) -> Result<Value, ParseValueError> {
        let mut parser = Parser { rest: text, depth: 0 };
        let result = parser.value().and_then(|value| match parser.skip_space() {
            "" => Ok(value),
            _ => Err(Mistake::Expected("the end of the value")),
        });
        let consumed = &text[..text.len() - parser.rest.len()];
        result.map_err(|mistake| ParseValueError { mistake, character: consumed.chars().count() + 1 })
    }
}

/// After an error, `rest` starts at the mistake.
struct Parser<'t> {
    rest: &'t str,
    depth: usize,
}

impl<'t> Parser<'t> {
    fn skip_space(&mut self) -> &'t str {
        self.rest = self.rest.trim_start();
        self.rest
    }

    fn eat(&mut self, sign: char) -> bool {
        self.skip_space().strip_prefix(sign).map(|rest| self.rest = rest).is_some()
    }

    /// The text up to the next space or punctuation, which is not consumed.
    fn word(&mut self) -> &'t str {
        self.skip_space().split(|each: char| each.is_whitespace() || "[]{},=\"".contains(each)).next().unwrap_or("")
    }

    fn value(&mut self) -> Result<Value, Mistake> {
        let mut value = Value::from(self.shallow()?);
        if self.eat('{') {
            self.items('}', |parser| parser.dependent(&mut value.dependents))?;
        }
        Ok(value)
    }

    fn shallow(&mut self) -> Result<Constant, Mistake> {
        if self.eat('[') {
            let mut elements = Vec::new();
            self.items(']', |parser| parser.value().map(|element| elements.push(element)))?;
            return Ok(Constant::List(elements));
        }
        let word = self.word();
        let digits = word.strip_prefix('-').unwrap_or(word);
        let constant = match word {
            "" if self.rest.starts_with('{') => Constant::Unit,
            "" if self.rest.starts_with('"') => return self.string(),
            "true" | "false" => Constant::Boolean(word == "true"),
            "<fn>" | "fn" | "null" => return Err(Mistake::NotConstant),
            _ if !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit()) => {
                Constant::Integer(word.parse().map_err(|_| Mistake::Overflow)?)
            }
            _ => return Err(Mistake::Expected(r#"a value such as 7, true, "text", [1, 2] or {a = 1}"#)),
        };
        self.rest = &self.rest[word.len()..];
        Ok(constant)
    }

    fn string(&mut self) -> Result<Constant, Mistake> {
        let mut escaped = false;
        let closing = self.rest.bytes().skip(1).position(|byte| {
            let closes = byte == b'"' && !escaped;
            escaped = byte == b'\\' && !escaped;
            closes
        });
        let (literal, rest) = self.rest.split_at(closing.ok_or(Mistake::OpenString)? + 2);
        let text = string_value(literal).ok_or(Mistake::BadString)?;
        self.rest = rest;
        Ok(Constant::String(text))
    }

    fn dependent(&mut self, dependents: &mut BTreeMap<String, Value>) -> Result<(), Mistake> {
        let name = self.word();
        if !is_identifier(name) && !is_reserved_word(name) {
            return Err(Mistake::Expected("a field name"));
        }
        if dependents.contains_key(name) {
            return Err(Mistake::RepeatedField(name.into()));
        }
        self.rest = &self.rest[name.len()..];
        if !self.eat('=') {
            return Err(Mistake::Expected("`=`"));
        }
        dependents.insert(name.into(), self.value()?);
        Ok(())
    }

    /// The items after an opening bracket, and the closing one.
    fn items(&mut self, close: char, mut item: impl FnMut(&mut Self) -> Result<(), Mistake>) -> Result<(), Mistake> {
        self.depth += 1;
        if self.depth > MAX_NESTING {
            return Err(Mistake::TooDeep);
        }
        while !self.eat(close) {
            item(self)?;
            if !self.eat(',') && !self.rest.starts_with(close) {
                return Err(Mistake::Unclosed(close));
            }
        }
        self.depth -= 1;
        Ok(())
    }
}
