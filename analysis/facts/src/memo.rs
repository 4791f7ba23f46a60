//! Results that are kept for as long as all that they were computed from is the same.
//!
//! This is all that a kept result depends on:
//! - its *key*, which has to stand for each argument of the computation, such as a function's body;
//! - each row of a [`Table`] that the computation looked up, whether or not it found one.
//!
//! Nobody lists the rows: a table notes each look-up. So all that one function can learn of the rest of a program is in
//! tables, be it of callees, callers, types or traits. An analysis takes the same steps in the same order with a memo as
//! without, and skips only those whose outcome is known.

use std::cell::RefCell;
use std::hash::{BuildHasher, Hash};
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, PoisonError, RwLock};

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::Symbol;

/// Stands for one key of one table, in any run.
type Row = u64;

thread_local! {
    /// The rows that the innermost computation on this thread has looked up, if it is to be kept.
    static LOOKED_UP: RefCell<Option<FxHashSet<Row>>> = const { RefCell::new(None) };
}

fn note(rows: impl IntoIterator<Item = Row>) {
    LOOKED_UP.with_borrow_mut(|noted| noted.as_mut().map(|noted| noted.extend(rows)));
}

/// By default it keeps nothing. It serves one program at a time.
#[derive(Clone, Debug, Default)]
pub struct Memo(Arc<RwLock<Option<State>>>);

#[derive(Debug, Default)]
struct State {
    /// By their keys. One key has several if its computation is repeated while tables grow.
    entries: FxHashMap<Symbol, Vec<Entry>>,
    /// A hash of each row that is in a table.
    hashes: FxHashMap<Row, u64>,
    tables: FxHashSet<&'static str>,
}

#[derive(Debug, Serialize, Deserialize)]
struct Entry {
    #[serde(with = "serde_bytes")]
    rows: Vec<u8>,
    /// What [`State::digest`] gave for those.
    digest: u64,
    #[serde(with = "serde_bytes")]
    result: Vec<u8>,
    /// How many runs ago it was last used.
    age: AtomicU32,
}

impl Entry {
    fn rows(&self) -> impl Iterator<Item = Row> {
        self.rows.as_chunks().0.iter().map(|&bytes| Row::from_le_bytes(bytes))
    }
}

impl State {
    fn digest(&self, rows: impl Iterator<Item = Row>) -> u64 {
        rows.filter_map(|row| self.hashes.get(&row)).fold(0, |sum, &hash| sum.wrapping_add(hash))
    }

    fn find<T: DeserializeOwned>(&self, key: Symbol) -> Option<T> {
        let entry = self.entries.get(&key)?.iter().find(|entry| self.digest(entry.rows()) == entry.digest)?;
        entry.age.store(0, Ordering::Relaxed);
        note(entry.rows());
        postcard::from_bytes(&entry.result).ok()
    }
}

impl Memo {
    /// One that has what [`Memo::close`] gave in this very build, or else is empty.
    pub fn open(saved: &[u8]) -> Self {
        let mut state = State::default();
        for (key, mut entry) in postcard::from_bytes::<Vec<(Symbol, Entry)>>(saved).unwrap_or_default() {
            *entry.age.get_mut() += 1;
            state.entries.entry(key).or_default().push(entry);
        }
        Memo(Arc::new(RwLock::new(Some(state))))
    }

    /// Stops keeping results. Gives those that were used, and half as many of the latest others.
    pub fn close(&self) -> Vec<u8> {
        let state = self.0.write().unwrap_or_else(PoisonError::into_inner).take().unwrap_or_default();
        let entries = state.entries.iter().flat_map(|(key, own)| own.iter().map(move |entry| (key, entry)));
        let (mut entries, age) = (Vec::from_iter(entries), |entry: &Entry| entry.age.load(Ordering::Relaxed));
        entries.sort_by_cached_key(|(_, entry)| age(entry));
        entries.truncate(entries.partition_point(|(_, entry)| age(entry) == 0) * 3 / 2);
        postcard::to_stdvec(&entries).unwrap_or_default()
    }

    fn change(&self, change: impl FnOnce(&mut State)) {
        self.0.write().unwrap_or_else(PoisonError::into_inner).as_mut().map(change);
    }

    /// The tables so far were another program's.
    pub(crate) fn forget_tables(&self) {
        self.change(|state| (state.hashes, state.tables) = Default::default());
    }

    pub fn table<K, V>(&self, name: &'static str) -> Table<K, V> {
        self.change(|state| assert!(state.tables.insert(name), "two tables are named `{name}`"));
        Table { name: Symbol::named(name), rows: FxHashMap::default(), memo: self.clone() }
    }

    /// What `compute` gives, which must stay on this thread and change no table.
    pub fn recall<T: Serialize + DeserializeOwned>(&self, key: impl Hash, compute: impl FnOnce() -> T) -> T {
        let key = Symbol::named(key);
        let found = self.0.read().unwrap_or_else(PoisonError::into_inner).as_ref().map(|state| state.find(key));
        match found {
            None => return compute(),
            Some(Some(result)) => return result,
            Some(None) => {}
        }
        let outer = LOOKED_UP.replace(Some(FxHashSet::default()));
        let result = compute();
        let rows = LOOKED_UP.replace(outer).unwrap_or_default();
        if let Ok(encoded) = postcard::to_stdvec(&result) {
            let bytes = rows.iter().flat_map(|row| row.to_le_bytes()).collect();
            self.change(|state| {
                let digest = state.digest(rows.iter().copied());
                let entry = Entry { rows: bytes, digest, result: encoded, age: AtomicU32::new(0) };
                state.entries.entry(key).or_default().push(entry);
            });
        }
        note(rows);
        result
    }
}

/// A map, or a set, that tells its [`Memo`] what it has and what is asked of it. It can't be listed.
#[derive(Debug)]
pub struct Table<K, V = ()> {
    name: Symbol,
    rows: FxHashMap<K, V>,
    memo: Memo,
}

impl<K: Copy + Eq + Hash, V: Hash> Table<K, V> {
    fn row(&self, key: &K) -> Row {
        FxBuildHasher.hash_one((self.name, key))
    }

    pub fn get(&self, key: &K) -> Option<&V> {
        note([self.row(key)]);
        self.rows.get(key)
    }

    pub fn contains(&self, key: &K) -> bool {
        self.get(key).is_some()
    }

    /// Says whether `key` is new.
    pub fn insert(&mut self, key: K, value: V) -> bool {
        self.publish(key, &value);
        self.rows.insert(key, value).is_none()
    }

    pub fn update<R>(&mut self, key: K, change: impl FnOnce(&mut V) -> R) -> R
    where
        V: Default,
    {
        let result = change(self.rows.entry(key).or_default());
        self.publish(key, &self.rows[&key]);
        result
    }

    fn publish(&self, key: K, value: &V) {
        let row = self.row(&key);
        self.memo.change(|state| _ = state.hashes.insert(row, Symbol::named((row, value)).0));
    }
}

impl<K: Copy + Eq + Hash> Extend<K> for Table<K> {
    fn extend<I: IntoIterator<Item = K>>(&mut self, keys: I) {
        for key in keys {
            if !self.rows.contains_key(&key) {
                self.insert(key, ());
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use super::*;

    #[test]
    fn a_result_lasts_until_a_row_that_it_or_an_inner_one_looked_up_changes() {
        let mut saved = Vec::new();
        // Gives the sum of rows 1 and 2, and how many of its two computations ran.
        let mut run = |rows: &[(u8, u32)]| {
            let (memo, count) = (Memo::open(&saved), Cell::new(0));
            let mut table = memo.table("numbers");
            rows.iter().for_each(|&(key, value)| assert!(table.insert(key, value)));
            let read = |key| {
                count.set(count.get() + 1);
                table.get(&key).copied().unwrap_or(0)
            };
            let sum = memo.recall("outer", || read(1) + memo.recall("inner", || read(2)));
            saved = memo.close();
            (sum, count.get())
        };
        assert_eq!(run(&[(1, 10)]), (10, 2));
        assert_eq!(run(&[(1, 20)]), (20, 1));
        assert_eq!(run(&[(1, 20), (3, 7)]), (20, 0));
        assert_eq!(run(&[(1, 20), (2, 5)]), (25, 2));
        assert_eq!(run(&[(1, 5), (2, 20)]), (25, 2));
        assert_eq!(run(&[(2, 20)]), (20, 1));
    }
}
