//! From a YAML value of a known type to the strings that a program reads it from.

use std::net::Ipv4Addr;

use super::schema::Type;
use super::yaml::{Node, Value};
use crate::error::{Fault, excerpt};

/// Adds the strings of `node`, which is all or part of `global`.
pub(super) fn flatten(global: &str, kind: &Type, node: &Node, out: &mut Vec<String>) -> Result<(), Fault> {
    let refuse = |wanted: &str| {
        let found = match &node.value {
            Value::Null => "nothing".into(),
            Value::Scalar(text) => excerpt(text),
            Value::List(items) => format!("a list of {}", items.len()),
            Value::Map(_) => "a map".into(),
        };
        node.fault(format!("`{global}` needs {wanted} here, not {found}"))
    };
    let mut push = |text: Option<String>, wanted: &str| text.map(|text| out.push(text)).ok_or_else(|| refuse(wanted));
    match (kind, &node.value) {
        (Type::Integer, _) => push(node.scalar().and_then(integer).map(|it| it.to_string()), "an int"),
        (Type::Real, _) => push(node.scalar().and_then(real), "a finite real"),
        (Type::Boolean, _) => push(node.scalar().and_then(boolean), "true or false"),
        (Type::Text, _) => push(node.scalar().map(String::from), "a string"),
        (Type::Address, _) => push(address(node), "an IPv4 address and a port, such as [127.0.0.1, 30000],"),
        (Type::Unsettable, _) => Err(node.fault(format!("`{global}` has a type that can't be set"))),
        (Type::Option(_), _) if matches!(node.value, Value::Null) || matches!(node.scalar(), Some("none" | "None")) => {
            push(Some("0".into()), "")
        }
        (Type::Option(kind), _) => {
            out.push("1".into());
            flatten(global, kind, node.get("ptr").unwrap_or(node), out)
        }
        (Type::Tuple(kinds), _) if kinds.is_empty() => Ok(()),
        // K3 ignores the items that a tuple has no room for.
        (Type::Tuple(kinds), Value::List(items)) if items.len() >= kinds.len() => {
            kinds.iter().zip(items).try_for_each(|(kind, item)| flatten(global, kind, item, out))
        }
        (Type::Tuple(kinds), _) => Err(refuse(&format!("a list of {}", kinds.len()))),
        (Type::Record(fields), Value::Map(_)) => fields.iter().try_for_each(|(name, kind)| match node.get(name) {
            Some(field) => flatten(global, kind, field, out),
            None if fields.len() == 1 && fits(global, kind, node, out) => Ok(()),
            None => Err(node.fault(format!("`{global}` needs the field `{name}` here"))),
        }),
        (Type::Record(fields), _) => match &fields[..] {
            [(_, kind)] => flatten(global, kind, node, out),
            _ => Err(refuse(&format!("a map of {}", Vec::from_iter(fields.iter().map(|it| it.0)).join(", ")))),
        },
        (Type::Collection(_), Value::Null) => push(Some("0".into()), ""),
        (Type::Collection(kind), Value::List(items)) => {
            let start = out.len();
            out.push(items.len().to_string());
            items.iter().try_for_each(|item| flatten(global, kind, item, out)).or_else(|fault| {
                // The list may be one element, such as an address. A longer list must not be cut down to one tuple.
                out.truncate(start);
                out.push("1".into());
                if !is_cut(kind, items.len()) && fits(global, kind, node, out) { Ok(()) } else { Err(fault) }
            })
        }
        (Type::Collection(kind), _) => {
            out.push("1".into());
            flatten(global, kind, node, out)
        }
    }
}

fn fits(global: &str, kind: &Type, node: &Node, out: &mut Vec<String>) -> bool {
    flatten(global, kind, node, out).is_ok()
}

/// Whether a list of `length`, read as a `kind`, would lose items.
fn is_cut(kind: &Type, length: usize) -> bool {
    match kind {
        Type::Tuple(kinds) => kinds.len() < length,
        Type::Record(fields) => matches!(&fields[..], [(_, kind)] if is_cut(kind, length)),
        Type::Option(kind) => is_cut(kind, length),
        _ => false,
    }
}

/// As in C, which is how K3 reads it.
fn integer(text: &str) -> Option<i64> {
    let (sign, digits) = text.split_at(usize::from(text.starts_with(['+', '-'])));
    let (radix, digits) = match digits.as_bytes() {
        [b'0', b'x' | b'X', ..] => (16, &digits[2..]),
        [b'0', ..] => (8, digits),
        _ => (10, digits),
    };
    i64::from_str_radix(&[sign, digits].concat(), radix).ok().filter(|_| !digits.starts_with(['+', '-']))
}

fn real(text: &str) -> Option<String> {
    fast_float2::parse(text).ok().filter(|real: &f64| real.is_finite()).map(|real| format!("{real:?}"))
}

fn boolean(text: &str) -> Option<String> {
    match &*text.to_ascii_lowercase() {
        "true" | "yes" | "y" | "on" => Some("1".into()),
        "false" | "no" | "n" | "off" => Some("0".into()),
        _ => None,
    }
}

fn address(node: &Node) -> Option<String> {
    let (host, port) = match &node.value {
        Value::List(parts) if parts.len() == 2 => (parts[0].scalar()?, parts[1].scalar()?),
        _ => node.scalar()?.split_once(':')?,
    };
    let host = if host == "localhost" { Ipv4Addr::LOCALHOST } else { host.parse().ok()? };
    Some(spell_address(host, integer(port)?.try_into().ok()?))
}

pub(super) fn spell_address(host: Ipv4Addr, port: u16) -> String {
    (u64::from(host.to_bits()) << 16 | u64::from(port)).to_string()
}
