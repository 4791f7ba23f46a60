//! A cache for answers that are asked for again and again.

use std::cell::RefCell;
use std::hash::Hash;

use rustc_hash::FxHashMap;

use crate::tree::Type;

pub(crate) struct Memo<K, V>(RefCell<FxHashMap<K, V>>);

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Memo(RefCell::default())
    }
}

impl<K: Hash + Eq, V: Clone> Memo<K, V> {
    /// The answer for `key`, which `work_out` gives the first time. That may ask for other keys.
    pub fn get(&self, key: K, work_out: impl FnOnce() -> V) -> V {
        let known = self.0.borrow().get(&key).cloned();
        known.unwrap_or_else(|| self.set(key, work_out()))
    }

    pub fn set(&self, key: K, answer: V) -> V {
        self.0.borrow_mut().insert(key, answer.clone());
        answer
    }
}

impl<'u, V: Clone> Memo<Type<'u>, V> {
    /// One answer for a type, whatever its references and qualifiers.
    pub fn of_object(&self, ty: Type<'u>, work_out: impl FnOnce(Type<'u>) -> V) -> V {
        self.get(ty, || self.get(ty.remove_cvref(), || work_out(ty.remove_cvref())))
    }
}
