//! Giving the `supply` names their values.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Machine;
use crate::Value;
use crate::code::Compiled;
use crate::store::{Ledger, Word};
use crate::trap::{Attempt, Trap};
use crate::value::Constant;

/// Why the inputs don't match the program's `supply` names.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum InputError {
    #[error("the program needs an input for `{0}`")]
    Missing(String),
    #[error("`{0}` is not one of the program's `supply` names")]
    Unknown(String),
    #[error("the input `{0}` is given twice")]
    Repeated(String),
}

pub(super) fn in_supply_order<'v>(
    code: &Compiled,
    inputs: &'v [(String, Value)],
) -> Result<Vec<&'v Value>, InputError> {
    let supplied = code.routines[0].parameters.iter().map(|parameter| parameter.name);
    let known: FxHashSet<&str> = supplied.clone().collect();
    let mut given = FxHashMap::default();
    for (name, value) in inputs {
        if !known.contains(name.as_str()) {
            return Err(InputError::Unknown(name.clone()));
        }
        if given.insert(name.as_str(), value).is_some() {
            return Err(InputError::Repeated(name.clone()));
        }
    }
    supplied.map(|name| given.remove(name).ok_or_else(|| InputError::Missing(name.into()))).collect()
}

impl<L: Ledger> Machine<'_, L> {
    pub(super) fn supply(&mut self, inputs: &[&Value]) -> Attempt {
        for (register, value) in (0..).zip(inputs) {
            let word = self.load(value)?;
            self.set(register, word);
        }
        Ok(())
    }

    /// Recurses only as deep as a [`Value`] may nest.
    fn load(&mut self, value: &Value) -> Attempt<Word> {
        let word = match &value.shallow {
            Constant::Unit => Word::Unit,
            &Constant::Integer(integer) => Word::Integer(integer),
            &Constant::Real(real) => match Word::real(real) {
                Some(word) => word,
                None => return Trap::Error(format!("an input holds {real}, but a real must be finite")).raise(),
            },
            &Constant::Boolean(boolean) => Word::boolean(boolean),
            Constant::String(text) => self.store.new_string(text)?,
            Constant::List(elements) => {
                let mut words = elements.iter().map(|each| self.load(each)).collect::<Attempt<Vec<_>>>()?;
                self.store.new_list(&mut words)?
            }
        };
        if value.dependents.is_empty() {
            return Ok(word);
        }
        let (mut names, mut words) = (Vec::new(), Vec::new());
        for (name, dependent) in &value.dependents {
            names.push(self.symbol(name));
            words.push(self.load(dependent)?);
        }
        self.store.with_dependents(word, &names, &mut words)
    }
}
