//! The built-ins that aren't written in System M, on arguments that are already evaluated.

use super::file;
use super::part::{self, Step};
use super::value::{Fault, Shallow, Value};

/// A range is made before any fuel is spent on it.
const LONGEST_RANGE: i64 = 1 << 20;

/// For each parameter of a built-in, whether it takes its argument rather than reading it.
pub(crate) fn takes(builtin: &str) -> Option<&'static [bool]> {
    match builtin {
        "dict" => Some(&[]),
        "len" | "ord" | "chr" | "text" | "int" | "real" | "read_lines" => Some(&[false]),
        "at" | "range" | "find" | "has" | "split" | "pow" | "read_table" => Some(&[false, false]),
        "slice" => Some(&[false, false, false]),
        "pop" | "entries" => Some(&[true]),
        "remove" => Some(&[true, false]),
        "append" | "concat" => Some(&[true, true]),
        "put" => Some(&[true, false, true]),
        "get" => Some(&[false, false, true]),
        _ => of_one_real(builtin).map(|_| &[false][..]),
    }
}

fn of_one_real(builtin: &str) -> Option<fn(f64) -> f64> {
    Some(match builtin {
        "floor" => f64::floor,
        "ceil" => f64::ceil,
        "round" => f64::round,
        "sqrt" => f64::sqrt,
        "exp" => f64::exp,
        "log" => f64::ln,
        "sin" => f64::sin,
        "cos" => f64::cos,
        "tan" => f64::tan,
        "atan" => f64::atan,
        _ => return None,
    })
}

/// These give a part of an argument, or the first argument itself, with its fields.
pub(super) fn builtin<'p>(name: &str, arguments: &mut [Value<'p>]) -> Result<Value<'p>, Fault> {
    match (name, &mut *arguments) {
        ("at", [owner, index]) => return part::get(owner.take(), &Step::Index(index.take())),
        ("get", [Value { shallow: Shallow::Dict(entries), .. }, key, default]) => {
            return Ok(part::position(entries, key).map_or(default, |index| &mut entries[index].1).take());
        }
        ("append", [list, element]) => list.list()?.push(element.take()),
        ("concat", [list, more]) => list.list()?.append(more.list()?),
        ("put", [owner, index, element]) => part::set(owner, &Step::Index(index.take()), element.take())?,
        ("pop", [list]) => drop(list.list()?.pop().ok_or(Fault::Error)?),
        ("remove", [Value { shallow: Shallow::Dict(entries), .. }, key]) => {
            entries.retain(|(other, _)| !other.equals(key));
        }
        ("remove", [Value { shallow: Shallow::List(elements), .. }, index]) => {
            elements.remove(index.below(elements.len())?);
        }
        _ => return fresh(name, arguments).map(Value::from),
    }
    Ok(arguments[0].take())
}

/// These give a new cell.
fn fresh<'p>(name: &str, arguments: &[Value<'p>]) -> Result<Shallow<'p>, Fault> {
    use Shallow::*;
    let count = |count: usize| Integer(count as i64);
    let found = |index: Option<usize>| index.map_or(Integer(-1), count);
    let between = |length: usize| {
        let end = arguments[2].below(length + 1)?;
        Ok(arguments[1].below(end + 1)?..end)
    };
    Ok(match (name, &Vec::from_iter(arguments.iter().map(|argument| &argument.shallow))[..]) {
        ("len", [List(elements)]) => count(elements.len()),
        ("len", [Dict(entries)]) => count(entries.len()),
        ("len", [String(text)]) => count(text.chars().count()),
        ("range", [Integer(end)]) => range(0, *end)?,
        ("range", [Integer(start), Integer(end)]) => range(*start, *end)?,
        ("slice", [List(elements), _, _]) => List(elements[between(elements.len())?].to_vec()),
        ("slice", [String(text), _, _]) => {
            let characters = Vec::from_iter(text.chars());
            String(characters[between(characters.len())?].iter().collect())
        }
        ("find", [List(elements), _]) => found(elements.iter().position(|element| element.equals(&arguments[1]))),
        ("find", [String(text), String(part)]) => found(text.find(part).map(|start| text[..start].chars().count())),
        ("dict", []) => Dict(Vec::new()),
        ("has", [Dict(entries), _]) => Boolean(part::position(entries, &arguments[1]).is_some()),
        ("entries", [Dict(entries)]) => {
            let record = |(key, value)| Value { shallow: Unit, dependents: [("key", key), ("value", value)].into() };
            List(entries.iter().cloned().map(record).collect())
        }
        ("split", [String(text), String(separator)]) if separator.is_empty() => {
            List(text.chars().map(|character| String(character.into()).into()).collect())
        }
        ("split", [String(text), String(separator)]) => {
            List(text.split(separator).map(|piece| String(piece.into()).into()).collect())
        }
        ("ord", [String(text)]) => Integer(u32::from(text.parse::<char>().map_err(|_| Fault::Error)?).into()),
        ("chr", [Integer(number)]) => {
            String(u32::try_from(*number).ok().and_then(char::from_u32).ok_or(Fault::Error)?.into())
        }
        ("text", [same @ String(_)]) | ("int", [same @ Integer(_)]) | ("real", [same @ Real(_)]) => (*same).clone(),
        ("text", [plain @ (Integer(_) | Real(_) | Boolean(_))]) => String(Value::from((*plain).clone()).to_string()),
        ("int", [Real(real)]) => Shallow::checked(i64::try_from(*real as i128).ok())?,
        ("int", [String(text)]) if spells_a_number(text) => Shallow::checked(text.parse().ok())?,
        ("real", [Integer(integer)]) => Real(*integer as f64),
        ("real", [String(text)]) if spells_a_number(text) => Shallow::finite(text.parse().map_err(|_| Fault::Error)?)?,
        ("pow", [Real(base), Real(exponent)]) => Shallow::finite(base.powf(*exponent))?,
        ("read_lines", [String(path)]) => file::lines(path)?,
        ("read_table", [String(path), Unit]) => file::table(path, &arguments[1])?,
        (_, [Real(real)]) => Shallow::finite(of_one_real(name).ok_or(Fault::Error)?(*real))?,
        _ => return Err(Fault::Error),
    })
}

fn range<'p>(start: i64, end: i64) -> Result<Shallow<'p>, Fault> {
    if end.saturating_sub(start) > LONGEST_RANGE {
        return Err(Fault::Limit);
    }
    Ok(Shallow::List((start..end).map(|integer| Shallow::Integer(integer).into()).collect()))
}

fn spells_a_number(text: &str) -> bool {
    let text = text.strip_prefix('-').unwrap_or(text);
    let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, "0"));
    let parts = [whole, fraction, exponent.strip_prefix(['+', '-']).unwrap_or(exponent)];
    parts.iter().all(|digits| !digits.is_empty() && digits.bytes().all(|digit| digit.is_ascii_digit()))
}
