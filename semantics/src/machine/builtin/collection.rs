//! Built-in functions on lists and dicts, some of which also take strings.

use super::super::Machine;
use crate::code::Operand;
use crate::store::{Identity, Ledger, Part, Seen, Word};
use crate::trap::{Attempt, Trap};

impl<L: Ledger> Machine<'_, L> {
    pub(super) fn as_dict(&self, word: Word, need: &str) -> Attempt<Identity> {
        match (word.identity(), self.store.seen(word)) {
            (Some(identity), Seen::Dict(_)) => Ok(identity),
            _ => self.wrong_kind(need, word),
        }
    }

    /// The value of an operand that is taken, which is always in a temporary.
    pub(super) fn taken(&mut self, operand: Operand) -> Word {
        if let Operand::Register(register) = operand { self.take(register) } else { self.peek(operand) }
    }

    pub(super) fn pop(&mut self, list: Operand) -> Attempt<Word> {
        let (identity, elements) = self.as_list(self.peek(list), "`pop` needs a list")?;
        let Some(last) = elements.len().checked_sub(1) else {
            return Trap::Error("`pop` needs a list that isn't empty".into()).raise();
        };
        self.store.remove_element(identity, last);
        Ok(self.taken(list))
    }

    pub(super) fn remove(&mut self, from: Operand, key: Word) -> Attempt<Word> {
        let owner = self.taken(from);
        match (owner.identity(), self.store.seen(owner)) {
            (Some(list), Seen::List(elements)) => {
                self.store.remove_element(list, self.position(key, "list", elements.len())?);
            }
            (Some(dict), Seen::Dict(_)) => self.store.remove_entry(dict, key),
            _ => return self.wrong_kind("`remove` needs a list or a dict", owner),
        }
        Ok(owner)
    }

    pub(super) fn slice(&mut self, whole: Word, start: Word, end: Word) -> Attempt<Word> {
        let need = "`slice` needs integer bounds";
        let within = |kind: &str, length: usize| {
            let (start, end) = (self.as_integer(start, need)?, self.as_integer(end, need)?);
            if 0 <= start && start <= end && end as usize <= length {
                return Ok(start as usize..end as usize);
            }
            Trap::Error(format!("a {kind} of length {length} has no slice from {start} to {end}")).raise()
        };
        match (whole.identity(), self.store.seen(whole)) {
            (Some(list), Seen::List(elements)) => self.store.slice(list, within("list", elements.len())?),
            (_, Seen::String(text)) => {
                let indices = within("string", text.characters())?;
                self.store.adopt_string(text.between(indices.start, indices.end).into())
            }
            _ => self.wrong_kind("`slice` needs a list or a string", whole),
        }
    }

    pub(super) fn find(&self, whole: Word, sought: Word) -> Attempt<Word> {
        let index = match self.store.seen(whole) {
            Seen::List(elements) => elements.iter().position(|&element| self.store.equal(element, sought)),
            Seen::String(text) => {
                let offset = text.find(self.as_string(sought, "`find` in a string needs a string")?);
                offset.map(|offset| text[..offset].chars().count())
            }
            _ => return self.wrong_kind("`find` needs a list or a string", whole),
        };
        Ok(Word::Integer(index.map_or(-1, |index| index as i64)))
    }

    pub(super) fn get_or(&mut self, dict: Operand, key: Word, default: Operand, owned: bool) -> Attempt<Word> {
        let identity = self.as_dict(self.peek(dict), "`get` needs a dict")?;
        match self.store.find_key(identity, key) {
            Ok(position) => self.selected(dict, Part::Value(identity, position), owned),
            Err(_) => Ok(self.taken(default)),
        }
    }

    pub(super) fn entries(&mut self, dict: Operand) -> Attempt<Word> {
        let (dict, names) = (self.taken(dict), ["key", "value"].map(|name| self.symbol(name)));
        self.store.list_entries(self.as_dict(dict, "`entries` needs a dict")?, names)
    }
}
