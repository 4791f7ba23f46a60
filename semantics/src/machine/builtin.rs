//! Literals that allocate, the built-in functions, and the rounds of `for`.

use super::Machine;
use crate::code::{Fields, Operand, Register, Window};
use crate::store::{Identity, Ledger, Seen, Word};
use crate::trap::{Attempt, Trap};

impl<L: Ledger> Machine<'_, L> {
    pub(super) fn string(&mut self, to: Register, literal: u32) -> Attempt {
        let word = self.store.new_string(self.code.literals[literal as usize])?;
        self.set(to, word);
        Ok(())
    }

    pub(super) fn list(&mut self, to: Register, elements: Window) -> Attempt {
        let elements = &mut self.registers[self.base + elements.first as usize..][..elements.count as usize];
        let word = self.store.new_list(elements)?;
        self.set(to, word);
        Ok(())
    }

    #[inline(always)]
    pub(super) fn record(&mut self, to: Register, first: Register, names: Fields, routine: Option<u32>) -> Attempt {
        let shallow = routine.map_or(Word::Unit, |routine| Word::Function(routine as usize));
        let words = &mut self.registers[self.base + first as usize..];
        let word = self.store.with_dependents(shallow, self.code.symbols_of(names), words)?;
        self.set(to, word);
        Ok(())
    }

    #[inline(always)]
    fn as_list(&self, word: Word, need: &str) -> Attempt<(Identity, &[Word])> {
        match (word.identity(), self.store.seen(word)) {
            (Some(identity), Seen::List(elements)) => Ok((identity, elements)),
            _ => self.wrong_kind(need, word),
        }
    }

    pub(super) fn len(&mut self, to: Register, value: Operand) -> Attempt {
        let word = self.operand(value, 0)?;
        let length = match self.store.seen(word) {
            Seen::List(elements) => elements.len(),
            Seen::String(text) => text.chars().count(),
            Seen::Scalar(_) => return self.wrong_kind("`len` needs a list or a string", word),
        };
        self.finish_with(value);
        self.set(to, Word::Integer(length as i64));
        Ok(())
    }

    pub(super) fn at(&mut self, to: Register, list: Operand, index: Operand) -> Attempt {
        let word = self.operand(list, 0)?;
        let index = self.integer(index, 1, "`at` needs an integer index")?;
        let (_, elements) = self.as_list(word, "`at` needs a list")?;
        let (element, _) = self.store.duplicate(elements[in_bounds(index, elements.len())?])?;
        self.finish_with(list);
        self.set(to, element);
        Ok(())
    }

    pub(super) fn range(&mut self, to: Register, end: Operand) -> Attempt {
        let end = self.integer(end, 0, "`range` needs an integer")?;
        let word = self.store.new_range(end)?;
        self.set(to, word);
        Ok(())
    }

    pub(super) fn append(&mut self, to: Register, list: Register, element: Register) -> Attempt {
        let (list, element) = (self.take(list), self.take(element));
        let (identity, _) = self.as_list(list, "`append` needs a list")?;
        self.store.append(identity, element)?;
        self.set(to, list);
        Ok(())
    }

    pub(super) fn concat(&mut self, to: Register, list: Register, tail: Register) -> Attempt {
        let (list, tail) = (self.take(list), self.take(tail));
        let need = "`concat` needs lists";
        self.store.concat(self.as_list(list, need)?.0, self.as_list(tail, need)?.0);
        self.set(to, list);
        Ok(())
    }

    pub(super) fn put(&mut self, to: Register, list: Register, index: Operand, element: Register) -> Attempt {
        let index = self.integer(index, 1, "`put` needs an integer index")?;
        let (list, element) = (self.take(list), self.take(element));
        let (identity, elements) = self.as_list(list, "`put` needs a list")?;
        let old = self.store.replace_element(identity, in_bounds(index, elements.len())?, element);
        self.store.release(old);
        self.set(to, list);
        Ok(())
    }

    /// Hands the next element of a loop's list to `to`, if there is one.
    #[inline(always)]
    pub(super) fn next_element(&mut self, to: Register, list: Register) -> Attempt<bool> {
        let (identity, elements) = self.as_list(self.get(list), "`for` needs a list")?;
        match self.get(list + 1) {
            Word::Integer(position) if (position as usize) < elements.len() => {
                let element = self.store.replace_element(identity, position as usize, Word::UNASSIGNED);
                self.swap(list + 1, Word::Integer(position + 1));
                self.set(to, element);
                Ok(true)
            }
            _ => Ok(false),
        }
    }
}

#[inline(always)]
fn in_bounds(index: i64, length: usize) -> Attempt<usize> {
    match usize::try_from(index) {
        Ok(index) if index < length => Ok(index),
        _ => Trap::Error(format!("index {index} is outside a list of length {length}")).raise(),
    }
}
