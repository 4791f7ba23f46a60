//! The parts of a value, reached by field or by index.

use super::value::{Fault, Shallow, Value};

pub(super) enum Step<'p> {
    Field(&'p str),
    Index(Value<'p>),
}

/// Where a dict has `key`.
pub(super) fn position<'p>(entries: &[(Value<'p>, Value<'p>)], key: &Value<'p>) -> Option<usize> {
    entries.iter().position(|(other, _)| other.equals(key))
}

/// A part that exists and can be changed, which a character can't.
pub(super) fn find<'v, 'p>(owner: &'v mut Value<'p>, step: &Step<'p>) -> Result<&'v mut Value<'p>, Fault> {
    match (step, &mut owner.shallow) {
        (Step::Field(name), _) => owner.dependents.get_mut(name).ok_or(Fault::Error),
        (Step::Index(index), Shallow::List(elements)) => index.below(elements.len()).map(|index| &mut elements[index]),
        (Step::Index(key), Shallow::Dict(entries)) => {
            position(entries, key).map(|index| &mut entries[index].1).ok_or(Fault::Error)
        }
        _ => Err(Fault::Error),
    }
}

pub(super) fn get<'p>(mut owner: Value<'p>, step: &Step<'p>) -> Result<Value<'p>, Fault> {
    if let (Step::Index(index), Shallow::String(text)) = (step, &owner.shallow) {
        let character = text.chars().nth(index.below(usize::MAX)?).ok_or(Fault::Error)?;
        return Ok(Shallow::String(character.into()).into());
    }
    find(&mut owner, step).map(Value::take)
}

/// Replaces a part, or adds a field or an entry.
pub(super) fn set<'p>(owner: &mut Value<'p>, step: &Step<'p>, value: Value<'p>) -> Result<(), Fault> {
    match (step, &mut owner.shallow) {
        (Step::Field(name), _) => drop(owner.dependents.insert(name, value)),
        (Step::Index(key), Shallow::Dict(entries)) if position(entries, key).is_none() => {
            entries.push((key.clone(), value));
        }
        _ => *find(owner, step)? = value,
    }
    Ok(())
}
