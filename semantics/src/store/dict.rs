//! Dicts. Like a list's elements, their keys and values are always intact.

use super::entries::{Entries, Entry};
use super::{Identity, Ledger, Shallow, Store, Word};
use crate::code::Symbol;
use crate::trap::Attempt;

impl<L: Ledger> Store<L> {
    pub fn new_dict(&mut self) -> Attempt<Word> {
        self.charge(size_of::<Entries>() as u64)?;
        self.allocate(Shallow::Dict(Box::default())).map(Word::Cell)
    }

    #[inline]
    pub(super) fn entries(&self, dict: Identity) -> &Entries {
        match &self.pool[dict].shallow {
            Shallow::Dict(entries) => entries,
            _ => unreachable!("the machine checks the kind first"),
        }
    }

    #[inline]
    pub(super) fn entries_mut(&mut self, dict: Identity) -> &mut Entries {
        match &mut self.pool[dict].shallow {
            Shallow::Dict(entries) => entries,
            _ => unreachable!("the machine checks the kind first"),
        }
    }

    /// The position of the entry for `key`, or else the key's hash.
    pub fn find_key(&self, dict: Identity, key: Word) -> Result<usize, u64> {
        let hash = self.hash(key);
        self.entries(dict).position(hash, |each| self.equal(each, key)).ok_or(hash)
    }

    pub fn first_key(&self, dict: Identity) -> Option<Word> {
        self.entries(dict).iter().next().map(|entry| entry.key)
    }

    /// Gives the dict `value` for `key`, which is duplicated if it is new.
    pub fn put_entry(&mut self, dict: Identity, key: Word, value: Word) -> Attempt {
        match self.find_key(dict, key) {
            Ok(position) => {
                let old = std::mem::replace(self.entries_mut(dict).value_mut(position), value);
                self.recount(old, value);
                self.release(old);
            }
            Err(hash) => {
                self.charge(Entry::BYTES)?;
                let (key, _) = self.duplicate(key)?;
                self.gain(u64::from(key.is_scalar()) + u64::from(value.is_scalar()));
                self.entries_mut(dict).push(Entry { hash, key, value });
            }
        }
        Ok(())
    }

    pub fn remove_entry(&mut self, dict: Identity, key: Word) {
        if let Ok(position) = self.find_key(dict, key) {
            let Entry { key, value, .. } = self.entries_mut(dict).remove(position);
            self.bytes_left += Entry::BYTES;
            self.discard_part(key);
            self.discard_part(value);
        }
    }

    /// Frees the dict, and gives a list of records that hold its keys and values under these `names`.
    pub fn list_entries(&mut self, dict: Identity, names: [Symbol; 2]) -> Attempt<Word> {
        let entries = std::mem::take(self.entries_mut(dict));
        self.bytes_left += entries.len() as u64 * Entry::BYTES;
        self.release(Word::Cell(dict));
        let list = self.empty_list()?;
        for &Entry { key, value, .. } in entries.iter() {
            self.lose(u64::from(key.is_scalar()) + u64::from(value.is_scalar()));
            let record = self.with_dependents(Word::Unit, &names, &mut [key, value])?;
            self.append(list, record)?;
        }
        Ok(Word::Cell(list))
    }
}
