//! Values as plain trees.

use std::collections::BTreeMap;
use std::fmt;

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
    Boolean(bool),
    String(String),
    List(Vec<Value<'p>>),
    Code(&'p Function),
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
        let elements = if let Shallow::List(elements) = &self.shallow { &elements[..] } else { &[] };
        1 + elements.iter().chain(self.dependents.values()).map(Value::cells).sum::<u64>()
    }

    pub fn is_hole(&self) -> bool {
        matches!(self.shallow, Shallow::Hole)
    }

    /// List elements are not places, so they are never holes.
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

    pub fn element(&mut self, index: &Self) -> Result<&mut Self, Fault> {
        let index = usize::try_from(index.integer()?).map_err(|_| Fault::Error)?;
        self.list()?.get_mut(index).ok_or(Fault::Error)
    }
}

impl fmt::Display for Value<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.shallow {
            Shallow::Hole => unreachable!("only intact values are observed"),
            Shallow::Unit => {}
            Shallow::Integer(integer) => write!(f, "{integer}")?,
            Shallow::Boolean(boolean) => write!(f, "{boolean}")?,
            Shallow::String(text) => write!(f, "{}", serde_json::Value::from(text.as_str()))?,
            Shallow::List(items) => {
                write!(f, "[{}]", items.iter().map(Value::to_string).collect::<Vec<_>>().join(", "))?
            }
            Shallow::Code(_) => write!(f, "<fn>")?,
        }
        if matches!(self.shallow, Shallow::Unit) || !self.dependents.is_empty() {
            let fields: Vec<_> = self.dependents.iter().map(|(name, value)| format!("{name} = {value}")).collect();
            write!(f, "{{{}}}", fields.join(", "))?;
        }
        Ok(())
    }
}
