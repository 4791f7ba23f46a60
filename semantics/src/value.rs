//! Input values, in the form that the trace prints.

use std::collections::BTreeMap;
use std::fmt::{self, Write};
use std::str::FromStr;

use sysm_calculus::MAX_NESTING;
use sysm_calculus::token::{Kind, is_identifier, string_value};

/// A constant value with no function or hole in it.
///
/// ```
/// let value: sysm_semantics::Value = r#"7{b = [1,2], a = "x"}"#.parse()?;
/// assert_eq!(value.to_string(), r#"7{a = "x", b = [1, 2]}"#);
/// # Ok::<(), sysm_semantics::ParseValueError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Value {
    pub(crate) shallow: Constant,
    pub(crate) dependents: BTreeMap<String, Value>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Constant {
    Unit,
    Integer(i64),
    Boolean(bool),
    String(String),
    List(Vec<Value>),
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
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ParseValueError {
    reason: String,
    character: usize,
}

impl fmt::Display for ParseValueError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "at character {}: {}", self.character, self.reason)
    }
}

impl std::error::Error for ParseValueError {}

impl FromStr for Value {
    type Err = ParseValueError;

    fn from_str(text: &str) -> Result<Value, ParseValueError> {
        let mut parser = Parser { rest: text, depth: 0 };
        let result = parser.value().and_then(|value| match parser.skip_space() {
            "" => Ok(value),
            _ => Err("expected the end of the value".into()),
        });
        let consumed = &text[..text.len() - parser.rest.len()];
        result.map_err(|reason| ParseValueError { reason, character: consumed.chars().count() + 1 })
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

    fn value(&mut self) -> Result<Value, String> {
        let mut value = Value { shallow: self.shallow()?, dependents: BTreeMap::new() };
        if self.eat('{') {
            self.items('}', |parser| parser.dependent(&mut value.dependents))?;
        }
        Ok(value)
    }

    fn shallow(&mut self) -> Result<Constant, String> {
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
            "<fn>" | "fn" | "null" => return Err("an input can't hold a function or a hole".into()),
            _ if !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit()) => {
                Constant::Integer(word.parse().map_err(|_| "this integer doesn't fit 64 bits")?)
            }
            _ => return Err(r#"expected a value such as 7, true, "text", [1, 2] or {a = 1}"#.into()),
        };
        self.rest = &self.rest[word.len()..];
        Ok(constant)
    }

    fn string(&mut self) -> Result<Constant, String> {
        let mut escaped = false;
        let closing = self.rest.bytes().skip(1).position(|byte| {
            let closes = byte == b'"' && !escaped;
            escaped = byte == b'\\' && !escaped;
            closes
        });
        let (literal, rest) = self.rest.split_at(closing.ok_or("this string is never closed")? + 2);
        let text = string_value(literal).ok_or("this string has a control character or an escape that JSON lacks")?;
        self.rest = rest;
        Ok(Constant::String(text))
    }

    fn dependent(&mut self, dependents: &mut BTreeMap<String, Value>) -> Result<(), String> {
        let name = self.word();
        if !is_identifier(name) && !Kind::WORDS.iter().any(|word| word.spelling() == Some(name)) {
            return Err("expected a field name".into());
        }
        if dependents.contains_key(name) {
            return Err(format!("the field `{name}` is given twice"));
        }
        self.rest = &self.rest[name.len()..];
        if !self.eat('=') {
            return Err("expected `=`".into());
        }
        dependents.insert(name.into(), self.value()?);
        Ok(())
    }

    /// The items after an opening bracket, and the closing one.
    fn items(&mut self, close: char, mut item: impl FnMut(&mut Self) -> Result<(), String>) -> Result<(), String> {
        self.depth += 1;
        if self.depth > MAX_NESTING {
            return Err(format!("the value is nested past the limit of {MAX_NESTING} levels"));
        }
        while !self.eat(close) {
            item(self)?;
            if !self.eat(',') && !self.rest.starts_with(close) {
                return Err(format!("expected `,` or `{close}`"));
            }
        }
        self.depth -= 1;
        Ok(())
    }
}
