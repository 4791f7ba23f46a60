//! The processes that keep the preambles of the files that were last typed in.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};

use crate::key::Key;
use crate::read::{Process, Worker};
use crate::unit::Unit;

/// Each takes as much memory as a compiler does.
const MOST_KEPT: usize = 3;

/// The one that was used last comes first.
#[derive(Debug, Default)]
pub struct Preambles(VecDeque<(Key, Arc<Mutex<Process>>)>);

/// libclang goes by a header's size and its time in seconds, which can miss a change.
fn key_of(unit: &Unit) -> Key {
    Key::of_value(&(&unit.job.command, unit.answer.files.get(1..)))
}

impl Preambles {
    pub(super) fn has(&self, unit: &Unit) -> bool {
        let key = key_of(unit);
        self.0.iter().any(|(own, _)| *own == key)
    }

    pub(super) fn process_for(&mut self, unit: &Unit, worker: &Worker) -> Option<Arc<Mutex<Process>>> {
        let key = key_of(unit);
        let kept = self.0.iter().position(|(own, _)| *own == key).and_then(|index| self.0.remove(index));
        let kept = kept.map(|(_, process)| process).filter(|it| it.lock().is_ok_and(|mut it| it.is_alive()));
        let process = kept.or_else(|| Some(Arc::new(Mutex::new(worker.start().ok()?))))?;
        self.0.push_front((key, process.clone()));
        self.0.truncate(MOST_KEPT);
        Some(process)
    }
}
