//! Making and extending strings.

use super::{Identity, Ledger, Seen, Shallow, Store, Text, Word};
use crate::trap::{Attempt, Trap};

impl<L: Ledger> Store<L> {
    pub fn new_string(&mut self, text: &str) -> Attempt<Word> {
        self.charge(text.len() as u64)?;
        self.allocate(Shallow::String(text.into())).map(Word::Cell)
    }

    /// [`Self::new_string`], for a piece of a string that the store holds.
    pub fn adopt_string(&mut self, text: Text) -> Attempt<Word> {
        self.charge(text.len() as u64)?;
        self.allocate(Shallow::String(text)).map(Word::Cell)
    }

    /// A new string with the characters of `doomed`, which is left empty.
    pub fn take_string(&mut self, doomed: Identity) -> Attempt<Word> {
        let text = std::mem::replace(&mut self.pool[doomed].shallow, Shallow::String("".into()));
        self.allocate(text).map(Word::Cell)
    }

    /// Appends the string `tail` to the string in another cell.
    pub fn extend_string(&mut self, identity: Identity, tail: Identity) -> Attempt {
        if let Seen::String(tail) = self.seen(Word::View(tail)) {
            self.charge(tail.len() as u64)?;
        }
        if let Ok([cell, tail]) = self.pool.get_disjoint_mut([identity, tail])
            && let (Shallow::String(text), Shallow::String(tail)) = (&mut cell.shallow, &tail.shallow)
        {
            text.push(tail).or_else(|_| Trap::Memory.raise())?;
        }
        Ok(())
    }
}
