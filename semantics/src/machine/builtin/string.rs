//! Built-in functions that take or give strings.

use super::super::Machine;
use crate::store::{Ledger, Seen, Word};
use crate::trap::{Attempt, Trap};

impl<L: Ledger> Machine<'_, L> {
    pub(super) fn as_string(&self, word: Word, need: &str) -> Attempt<&str> {
        if let Seen::String(text) = self.store.seen(word) { Ok(text) } else { self.wrong_kind(need, word) }
    }

    pub(super) fn split(&mut self, whole: Word, separator: Word) -> Attempt<Word> {
        let need = "`split` needs strings";
        // The store can't be read while the pieces are added to it.
        let (whole, separator) = (self.as_string(whole, need)?.to_owned(), self.as_string(separator, need)?.to_owned());
        let list = self.store.empty_list()?;
        let add = |piece: &str| {
            let piece = self.store.new_string(piece)?;
            self.store.append(list, piece)
        };
        match separator.as_str() {
            "" => whole.split_inclusive(|_| true).try_for_each(add)?,
            separator => whole.split(separator).try_for_each(add)?,
        }
        Ok(Word::Cell(list))
    }

    pub(super) fn ord(&self, character: Word) -> Attempt<Word> {
        match self.as_string(character, "`ord` needs a string")?.parse::<char>() {
            Ok(character) => Ok(Word::Integer(u32::from(character).into())),
            Err(_) => Trap::Error(format!("`ord` needs one character, not {}", self.excerpt(character))).raise(),
        }
    }

    pub(super) fn chr(&mut self, number: Word) -> Attempt<Word> {
        let number = self.as_integer(number, "`chr` needs an integer")?;
        match number.try_into().ok().and_then(char::from_u32) {
            Some(character) => self.store.new_string(character.encode_utf8(&mut [0; 4])),
            None => Trap::Error(format!("no character has the number {number}")).raise(),
        }
    }

    pub(super) fn text(&mut self, word: Word) -> Attempt<Word> {
        match self.store.seen(word) {
            Seen::String(text) => self.store.adopt_string(text.clone()),
            Seen::Scalar(scalar @ (Word::Integer(_) | Word::Real(_) | Word::True | Word::False)) => {
                self.store.new_string(&scalar.to_string())
            }
            _ => self.wrong_kind("`text` needs a number, a Boolean or a string", word),
        }
    }
}
