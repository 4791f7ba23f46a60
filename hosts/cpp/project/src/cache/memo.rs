//! What was found of each function, as one entry for each project. Every run that solves anything replaces it.

use std::path::Path;

use sysm_facts::Memo;

use super::Cache;
use crate::key::Key;

impl Cache {
    /// A project is known by its `first` source. A result from another would be right too, but hardly ever of use.
    fn memo_key(&self, first: &Path) -> Key {
        Key::of_value(&("memo", self.describer, self.roots().portable_path(first)))
    }

    pub fn recall_memo(&self, first: &Path) -> Memo {
        Memo::open(&self.store.read(self.memo_key(first)).unwrap_or_default())
    }

    pub fn remember_memo(&self, first: &Path, memo: &Memo) {
        self.write(self.memo_key(first), &memo.close());
    }
}
