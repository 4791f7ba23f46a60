//! Every host, with the options of one run.

use sysm_base::host::Hosts;
use sysm_base::host::batch::{Analyser, Entry, File};
use sysm_base::{AnyError, FileError};

use crate::{console, filter, progress};

pub(crate) struct Analysers {
    pub hosts: &'static Hosts,
    /// One for each host.
    pub all: Vec<Box<dyn Analyser>>,
}

/// Opens a file as its host does.
type Open = Box<dyn Fn(&Entry) -> Result<Box<dyn File>, AnyError> + Sync>;

impl Analysers {
    /// Removes the `entries` that aren't to be reported on, and gives what went wrong besides the rest.
    pub fn analyse(&self, entries: &mut Vec<Entry>) -> Result<(Open, Vec<FileError>), AnyError> {
        let (mut all, mut failures) = (Vec::new(), Vec::new());
        for (&host, analyser) in self.hosts.all.iter().zip(&self.all) {
            let analysis = progress::show_during(host, |progress| analyser.analyse(entries, progress))?;
            analysis.notes.iter().for_each(|note| console::note(note));
            failures.extend(analysis.failures);
            all.push(analysis.open);
        }
        let hosts = self.hosts;
        Ok((Box::new(move |entry| all[hosts.owner(&entry.path)](entry, filter::read(&entry.path)?)), failures))
    }
}
