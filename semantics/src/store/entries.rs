//! The entries of a dict, in the order that they were added, and found by their hashes.

use hashbrown::HashTable;

use super::word::Word;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Entry {
    pub hash: u64,
    pub key: Word,
    pub value: Word,
}

impl Entry {
    /// With an allowance for the table.
    pub(super) const BYTES: u64 = size_of::<Entry>() as u64 + 16;
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Entries {
    /// A removed entry has a hole for its key, until those are the greater part.
    entries: Vec<Entry>,
    positions: HashTable<usize>,
    /// All before this position are removed.
    first: usize,
}

impl Entries {
    pub fn len(&self) -> usize {
        self.positions.len()
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &Entry> {
        self.entries[self.first..].iter().filter(|entry| entry.key != Word::UNASSIGNED)
    }

    /// The keys and values, and holes for those that were removed.
    pub(super) fn words_mut(&mut self) -> impl Iterator<Item = &mut Word> {
        self.entries.iter_mut().flat_map(|entry| [&mut entry.key, &mut entry.value])
    }

    #[inline]
    pub(super) fn value(&self, position: usize) -> Word {
        self.entries[position].value
    }

    #[inline]
    pub(super) fn value_mut(&mut self, position: usize) -> &mut Word {
        &mut self.entries[position].value
    }

    #[inline]
    pub(super) fn position(&self, hash: u64, is_key: impl Fn(Word) -> bool) -> Option<usize> {
        let is_it = |&position: &usize| self.entries[position].hash == hash && is_key(self.entries[position].key);
        self.positions.find(hash, is_it).copied()
    }

    pub(super) fn with_hash(&self, hash: u64) -> impl Iterator<Item = &Entry> {
        self.positions.iter_hash(hash).map(|&position| &self.entries[position]).filter(move |entry| entry.hash == hash)
    }

    /// Adds an entry whose key is new.
    pub(super) fn push(&mut self, entry: Entry) {
        self.positions.insert_unique(entry.hash, self.entries.len(), |&position| self.entries[position].hash);
        self.entries.push(entry);
    }

    pub(super) fn remove(&mut self, position: usize) -> Entry {
        let gap = Entry { hash: 0, key: Word::UNASSIGNED, value: Word::UNASSIGNED };
        let removed = std::mem::replace(&mut self.entries[position], gap);
        if let Ok(found) = self.positions.find_entry(removed.hash, |&each| each == position) {
            found.remove();
        }
        while self.entries.get(self.first).is_some_and(|entry| entry.key == Word::UNASSIGNED) {
            self.first += 1;
        }
        if self.entries.len() > 2 * self.len() {
            std::mem::take(self).iter().for_each(|&entry| self.push(entry));
        }
        removed
    }
}
