//! Values as plain trees.

use std::collections::BTreeMap;
use std::fmt;

use sysm_calculus::Program;
use sysm_calculus::syntax::Function;

#[derive(Clone, Copy, Debug)]
pub(super) enum Fault {
    Hole,
    Error,
    Limit,
}

#[derive(Clone)]
pub(super) enum Shallow<'p> {
    Hole,
    Unit,
    Integer(i64),
    Real(f64),
    Boolean(bool),
    String(String),
    List(Vec<Value<'p>>),
    /// Keys and values, oldest first.
    Dict(Vec<(Value<'p>, Value<'p>)>),
    /// A function, with the text that it stands in.
    Code(&'p Program, &'p Function),
}

impl Shallow<'_> {
    pub fn checked(result: Option<i64>) -> Result<Self, Fault> {
        result.map(Shallow::Integer).ok_or(Fault::Error)
    }

    /// Adding zero takes the sign off a zero.
    pub fn finite(result: f64) -> Result<Self, Fault> {
        if result.is_finite() { Ok(Shallow::Real(result + 0.0)) } else { Err(Fault::Error) }
    }
}

#[derive(Clone)]
pub(super) struct Value<'p> {
    pub shallow: Shallow<'p>,
    pub dependents: BTreeMap<&'p str, Value<'p>>,
}

impl<'p> From<Shallow<'p>> for Value<'p> {
    fn from(shallow: Shallow<'p>) -> Self {
        Value { shallow, dependents: BTreeMap::new() }
    }
}

impl<'p> Value<'p> {
    pub fn cells(&self) -> u64 {
        let within = match &self.shallow {
            Shallow::List(elements) => elements.iter().map(Value::cells).sum(),
            Shallow::Dict(entries) => entries.iter().map(|(key, value)| key.cells() + value.cells()).sum(),
            _ => 0,
        };
        1 + within + self.dependents.values().map(Value::cells).sum::<u64>()
    }

    pub fn is_hole(&self) -> bool {
        matches!(self.shallow, Shallow::Hole)
    }

    /// Elements and entries are not places, so they are never holes.
    pub fn is_intact(&self) -> bool {
        !self.is_hole() && self.dependents.values().all(Value::is_intact)
    }

    pub fn take(&mut self) -> Self {
        std::mem::replace(self, Shallow::Hole.into())
    }

    pub fn integer(&self) -> Result<i64, Fault> {
        if let Shallow::Integer(integer) = self.shallow { Ok(integer) } else { Err(Fault::Error) }
    }

    pub fn boolean(&self) -> Result<bool, Fault> {
        if let Shallow::Boolean(boolean) = self.shallow { Ok(boolean) } else { Err(Fault::Error) }
    }

    pub fn list(&mut self) -> Result<&mut Vec<Self>, Fault> {
        if let Shallow::List(elements) = &mut self.shallow { Ok(elements) } else { Err(Fault::Error) }
    }

    /// An integer from 0 up to `bound`, without it.
    pub fn below(&self, bound: usize) -> Result<usize, Fault> {
        usize::try_from(self.integer()?).ok().filter(|&index| index < bound).ok_or(Fault::Error)
    }

    /// Equality as it is within a list, where anything can be compared.
    pub fn equals(&self, other: &Self) -> bool {
        use Shallow::*;
        let has_equal_fields = || {
            self.dependents.keys().eq(other.dependents.keys())
                && self.dependents.values().zip(other.dependents.values()).all(|(a, b)| a.equals(b))
        };
        match (&self.shallow, &other.shallow) {
            (Integer(a), Integer(b)) => a == b,
            (Real(a), Real(b)) => a == b,
            (Boolean(a), Boolean(b)) => a == b,
            (String(a), String(b)) => a == b,
            (List(a), List(b)) => a.len() == b.len() && a.iter().zip(b).all(|(a, b)| a.equals(b)),
            (Dict(a), Dict(b)) => {
                a.len() == b.len() && a.iter().all(|a| b.iter().any(|b| a.0.equals(&b.0) && a.1.equals(&b.1)))
            }
            (Unit, Unit) => has_equal_fields(),
            (Code(_, a), Code(_, b)) => std::ptr::eq(*a, *b) && has_equal_fields(),
            _ => false,
        }
    }
}

fn write_real(f: &mut fmt::Formatter<'_>, real: f64) -> fmt::Result {
    let is_plain = real == 0.0 || (1e-5..1e16).contains(&real.abs());
    let shortest = if is_plain { format!("{real}") } else { format!("{real:e}") };
    let decimals = shortest.split(['.', 'e']).nth(1).filter(|_| shortest.contains('.')).map_or(0, str::len);
    // Of two equally near spellings, the shortest form takes the greater, and this takes the even one.
    let even = if is_plain { format!("{real:.*}", decimals.max(1)) } else { format!("{real:.decimals$e}") };
    f.write_str(if even.parse() == Ok(real) { &even } else { &shortest })
}

impl fmt::Display for Value<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.shallow {
            Shallow::Hole => unreachable!("only intact values are observed"),
            Shallow::Unit => {}
            Shallow::Integer(integer) => write!(f, "{integer}")?,
            Shallow::Real(real) => write_real(f, *real)?,
            Shallow::Boolean(boolean) => write!(f, "{boolean}")?,
            Shallow::String(text) => write!(f, "{}", serde_json::Value::from(text.as_str()))?,
            Shallow::List(items) => {
                write!(f, "[{}]", items.iter().map(Value::to_string).collect::<Vec<_>>().join(", "))?
            }
            Shallow::Dict(entries) if entries.is_empty() => write!(f, "[:]")?,
            Shallow::Dict(entries) => {
                let entries: Vec<_> = entries.iter().map(|(key, value)| format!("{key}: {value}")).collect();
                write!(f, "[{}]", entries.join(", "))?
            }
            Shallow::Code(..) => write!(f, "<fn>")?,
        }
        if matches!(self.shallow, Shallow::Unit) || !self.dependents.is_empty() {
            let fields: Vec<_> = self.dependents.iter().map(|(name, value)| format!("{name} = {value}")).collect();
            write!(f, "{{{}}}", fields.join(", "))?;
        }
        Ok(())
    }
}
