//! The processes that keep the preambles of the files that were last typed in.

use std::collections::VecDeque;
use std::sync::Arc;

use crate::Worker;
use crate::cache::Key;
use crate::project::Unit;
use crate::resident::Resident;

/// Each takes as much memory as a compiler does.
const MOST_KEPT: usize = 3;

/// The one that was used last comes first.
#[derive(Debug, Default)]
pub struct Preambles(VecDeque<(Key, Arc<Resident>)>);

/// libclang goes by a header's size and its time in seconds, which can miss a change.
fn key_of(unit: &Unit) -> Key {
    Key::of_value(&(&unit.job.command, unit.result.files.get(1..)))
}

impl Preambles {
    pub(super) fn has(&self, unit: &Unit) -> bool {
        let key = key_of(unit);
        self.0.iter().any(|(own, _)| *own == key)
    }

    pub(super) fn worker_for(&mut self, unit: &Unit) -> Option<Worker> {
        let (key, worker) = (key_of(unit), unit.result.worker.as_ref()?);
        let kept = self.0.iter().position(|(own, _)| *own == key).and_then(|index| self.0.remove(index));
        let kept = kept.map(|(_, resident)| resident).filter(|resident| resident.is_alive());
        let resident = kept.or_else(|| Resident::start(worker).ok().map(Arc::new))?;
        self.0.push_front((key, resident.clone()));
        self.0.truncate(MOST_KEPT);
        Some(worker.through(resident))
    }
}
