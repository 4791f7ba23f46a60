//! Which job each worker takes next. One that keeps to a group of units parses their shared headers once.

use std::collections::BTreeMap;

/// With fewer jobs than this for each worker, a group doesn't pay for another preamble.
const FEWEST_JOBS: usize = 3;

#[derive(Default)]
struct Line {
    /// The next is the last.
    jobs: Vec<usize>,
    workers: usize,
}

/// The jobs of each group, and under `None` those of no group.
#[derive(Default)]
pub(super) struct Queue(BTreeMap<Option<usize>, Line>);

impl Queue {
    /// `jobs` are each with its group, in the order in which they should begin.
    pub fn new(jobs: impl DoubleEndedIterator<Item = (usize, Option<usize>)>) -> Self {
        let mut queue = Queue::default();
        jobs.rev().for_each(|(job, group)| queue.0.entry(group).or_default().jobs.push(job));
        queue
    }

    /// Counts in a worker that has the preamble of this group already.
    pub fn join(&mut self, group: Option<usize>) {
        self.0.entry(group).or_default().workers += 1;
    }

    /// The next job for a worker that has the preamble of the group `held`, and the group whose preamble to use for it.
    pub fn next(&mut self, held: &mut Option<usize>) -> Option<(usize, Option<usize>)> {
        if let Some(job) = held.and_then(|_| self.0.get_mut(held)?.jobs.pop()) {
            return Some((job, *held));
        }
        let share = |line: &Line| line.jobs.len() / (line.workers + 1);
        let lines = self.0.iter_mut().filter(|(_, line)| !line.jobs.is_empty());
        let (&group, line) = lines.max_by_key(|(group, line)| (group.is_some() && line.workers == 0, share(line)))?;
        let group = group.filter(|_| share(line) >= FEWEST_JOBS);
        if group.is_some() {
            (*held, line.workers) = (group, line.workers + 1);
        }
        Some((line.jobs.pop()?, group))
    }
}
