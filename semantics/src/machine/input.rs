//! Giving the `supply` names their values.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Machine;
use crate::Value;
use crate::code::{Compiled, Symbol};
use crate::store::{Ledger, Word};
use crate::trap::Attempt;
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

impl<'r, L: Ledger> Machine<'r, L> {
    pub(super) fn supply(&mut self, inputs: &[&'r Value]) -> Attempt {
        let mut new_symbols = FxHashMap::default();
        for (register, value) in (0..).zip(inputs) {
            let word = self.load(value, &mut new_symbols)?;
            self.set(register, word);
        }
        Ok(())
    }

    /// Recurses only as deep as a [`Value`] may nest.
    fn load(&mut self, value: &'r Value, new_symbols: &mut FxHashMap<&'r str, Symbol>) -> Attempt<Word> {
        let word = match &value.shallow {
            Constant::Unit => Word::Unit,
            &Constant::Integer(integer) => Word::Integer(integer),
            &Constant::Boolean(boolean) => Word::boolean(boolean),
            Constant::String(text) => self.store.new_string(text)?,
            Constant::List(elements) => {
                let mut words =
                    elements.iter().map(|each| self.load(each, new_symbols)).collect::<Attempt<Vec<_>>>()?;
                self.store.new_list(&mut words)?
            }
        };
        if value.dependents.is_empty() {
            return Ok(word);
        }
        let (mut names, mut words) = (Vec::new(), Vec::new());
        for (name, dependent) in &value.dependents {
            names.push(self.code.symbols.get(name.as_str()).copied().unwrap_or_else(|| {
                *new_symbols.entry(name).or_insert_with(|| {
                    self.input_names.push(name);
                    (self.code.field_names.len() + self.input_names.len() - 1) as Symbol
                })
            }));
            words.push(self.load(dependent, new_symbols)?);
        }
        self.store.with_dependents(word, &names, &mut words)
    }
}
