//! Input values, in the form that the trace prints.

use std::collections::BTreeMap;
use std::fmt::{self, Write};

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

#[derive(Clone, Debug, PartialEq)]
pub enum Constant {
    Unit,
    Integer(i64),
    /// It must be finite.
    Real(f64),
    Boolean(bool),
    String(String),
    List(Vec<Value>),
}

impl Eq for Constant {}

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
            &Constant::Real(value) => write_real(value, f)?,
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

/// Writes the fewest digits that identify `value`, and no sign for zero.
pub(crate) fn write_real(value: f64, out: &mut impl Write) -> fmt::Result {
    out.write_str(ryu::Buffer::new().format(value + 0.0))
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
