//! `infer --stats`: how many copies met each fate.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use sysm_base::Fate;
use sysm_cpp_project::CppFile;

use crate::console;

#[derive(Default)]
pub(crate) struct Stats(Mutex<BTreeMap<String, usize>>);

impl Stats {
    pub(crate) fn count(&self, file: &CppFile) {
        let describe = |fate: Fate, can: &str, cannot: &str| {
            fate.reason.map_or(can.into(), |reason| format!("{cannot}: {}", reason.text()))
        };
        let copies = file.explained(true);
        let mut counts = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        for copy in copies {
            let source = copy.source.map(|fate| describe(fate, "can move", "kept"));
            let variable = copy.variable.map(|fate| describe(fate, "can be const&", "not const&"));
            for fate in source.into_iter().chain(variable) {
                *counts.entry(fate).or_default() += 1;
            }
        }
    }

    /// The commonest first.
    pub(crate) fn print(self) {
        let mut counts = Vec::from_iter(self.0.into_inner().unwrap_or_else(PoisonError::into_inner));
        counts.sort_by_key(|(_, count)| std::cmp::Reverse(*count));
        counts.iter().for_each(|(fate, count)| console::note(&format!("{count:>7}  {fate}")));
    }
}
