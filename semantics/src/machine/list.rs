//! Literals that allocate, the commonest built-in functions, and the rounds of `for`.

use super::Machine;
use crate::code::{Fields, Operand, Register, Window};
use crate::store::{Identity, Ledger, Part, Seen, Word};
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
    pub(super) fn as_list(&self, word: Word, need: &str) -> Attempt<(Identity, &[Word])> {
        match (word.identity(), self.store.seen(word)) {
            (Some(identity), Seen::List(elements)) => Ok((identity, elements)),
            _ => self.wrong_kind(need, word),
        }
    }

    pub(super) fn len(&mut self, to: Register, value: Operand) -> Attempt {
        let word = self.operand(value, 0)?;
        let length = match self.store.seen(word) {
            Seen::List(elements) => elements.len(),
            Seen::String(text) => text.characters(),
            Seen::Dict(entries) => entries.len(),
            Seen::Scalar(_) => return self.wrong_kind("`len` needs a list, a string or a dict", word),
        };
        self.finish_with(value);
        self.set(to, Word::Integer(length as i64));
        Ok(())
    }

    pub(super) fn range(&mut self, to: Register, end: Operand) -> Attempt {
        let end = self.integer(end, 0, "`range` needs an integer")?;
        let word = self.store.new_range(0, end)?;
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
        let (list, element) = (self.take(list), self.take(element));
        if !matches!(self.store.seen(list), Seen::List(_) | Seen::Dict(_)) {
            return self.wrong_kind("`put` needs a list or a dict", list);
        }
        self.put_at(list, self.operand(index, 1)?, element)?;
        self.finish_with(index);
        self.set(to, list);
        Ok(())
    }

    #[inline(always)]
    pub(super) fn loop_list(&self, list: Register) -> Attempt<(Identity, &[Word])> {
        let word = self.get(list);
        match (word.identity(), self.store.seen(word)) {
            (Some(identity), Seen::List(elements)) => Ok((identity, elements)),
            _ => self.not_a_loop_list(word),
        }
    }

    #[cold]
    fn not_a_loop_list<T>(&self, word: Word) -> Attempt<T> {
        let message = format!("`for` needs a list, not {}", self.kind_of(word));
        match self.store.seen(word) {
            Seen::Dict(_) => Trap::Advised(message, "use `entries(d)`, a list of `{key, value}` records"),
            Seen::String(_) => Trap::Advised(message, r#"use `split(s, "")`, a list of its characters"#),
            _ => Trap::Error(message),
        }
        .raise()
    }

    /// Hands the next element of a loop's list to `to`, if there is one.
    #[inline(always)]
    pub(super) fn next_element(&mut self, to: Register, list: Register) -> Attempt<bool> {
        let (identity, elements) = self.loop_list(list)?;
        match self.get(list + 1) {
            Word::Integer(position) if (position as usize) < elements.len() => {
                let element = self.store.swap_part(Part::Element(identity, position as usize), Word::UNASSIGNED);
                self.swap(list + 1, Word::Integer(position + 1));
                self.set(to, element);
                Ok(true)
            }
            _ => Ok(false),
        }
    }
}
