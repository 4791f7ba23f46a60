//! `infer --stats`: how many copies met each fate.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use sysm_base::Fate;
use sysm_base::host::Host;
use sysm_base::host::batch::File;
use sysm_cpp::Cpp;

use crate::console;

#[derive(Default)]
pub(crate) struct Stats(Mutex<BTreeMap<String, usize>>);

impl Stats {
    pub(crate) fn count(&self, path: &Path, file: &dyn File) {
        let describe = |fate: Fate, can: &str, cannot: &str| {
            fate.reason.map_or(can.into(), |reason| format!("{cannot}: {}", reason.text()))
        };
        let copies = if Cpp.owns(path) { file.explained(true) } else { Vec::new() };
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
