//! Which of the edits that might have caused a fault did. All suspects are taken out, and put back in halves. One
//! compile tests a half for each fault.

use std::collections::BTreeSet;

use sysm_base::Reason;

/// Something that went wrong in a unit, with the changes that may have caused it.
#[derive(Clone)]
pub(super) struct Fault<C> {
    pub reason: Reason,
    /// The likeliest come first.
    pub suspects: Vec<C>,
    /// How many are much likelier than the rest.
    pub likely: usize,
}

impl<C: Clone + Ord> Fault<C> {
    /// Each of `tiers` is much likelier than the next.
    pub fn new(reason: Reason, tiers: impl IntoIterator<Item = Vec<C>>) -> Self {
        let (mut fault, mut seen) = (Fault { reason, suspects: Vec::new(), likely: 0 }, BTreeSet::new());
        for tier in tiers {
            fault.suspects.extend(tier.into_iter().filter(|change| seen.insert(change.clone())));
            fault.likely = if fault.likely == 0 { fault.suspects.len() } else { fault.likely };
        }
        fault
    }

    fn involves(&self, changes: &[C]) -> bool {
        self.suspects.iter().any(|suspect| changes.contains(suspect))
    }
}

/// Some suspects of one fault that haven't been cleared.
struct Batch<C> {
    unit: usize,
    fault: Fault<C>,
    has_culprit: bool,
    is_on_trial: bool,
}

impl<C> Batch<C> {
    /// How many stay out while it is on trial.
    fn held(&self) -> usize {
        let Fault { suspects, likely, .. } = &self.fault;
        match self.has_culprit {
            false => 0,
            true if (1..suspects.len()).contains(likely) => *likely,
            true => suspects.len().div_ceil(2),
        }
    }

    fn tried(&self) -> &[C] {
        &self.fault.suspects[self.held()..]
    }
}

pub(super) struct Search<C> {
    faults: Vec<Fault<C>>,
    batches: Vec<Batch<C>>,
}

impl<C: Clone + Ord> Search<C> {
    /// Each fault comes with the index of the unit that shows it.
    pub fn new(mut faults: Vec<(usize, Fault<C>)>) -> Self {
        faults.sort_by_key(|(_, fault)| fault.suspects.len());
        let (mut batches, mut seen) = (Vec::new(), BTreeSet::new());
        for (unit, fault) in &faults {
            let suspects = Vec::from_iter(fault.suspects.iter().filter(|&it| seen.insert(it)).cloned());
            let has_culprit = suspects.len() == fault.suspects.len();
            let fault = Fault { suspects, likely: if has_culprit { fault.likely } else { 0 }, ..*fault };
            batches.push(Batch { unit: *unit, fault, has_culprit, is_on_trial: false });
        }
        batches.retain(|batch| !batch.fault.suspects.is_empty());
        Search { faults: faults.into_iter().map(|(_, fault)| fault).collect(), batches }
    }

    /// Picks what to put back next, and gives the units to compile. There are none once each culprit is known.
    pub fn plan(&mut self) -> BTreeSet<usize> {
        let mut is_taken = vec![false; self.faults.len()];
        for batch in &mut self.batches {
            let own = Vec::from_iter((0..self.faults.len()).filter(|&at| self.faults[at].involves(batch.tried())));
            batch.is_on_trial = !own.is_empty() && own.iter().all(|&at| !is_taken[at]);
            own.into_iter().for_each(|at| is_taken[at] |= batch.is_on_trial);
        }
        self.batches.iter().filter(|batch| batch.is_on_trial).map(|batch| batch.unit).collect()
    }

    /// The changes that stay out: during a trial as planned, and otherwise all that haven't been cleared.
    pub fn excluded(&self) -> impl Iterator<Item = (&C, Reason)> {
        self.batches.iter().flat_map(|batch| {
            let count = if batch.is_on_trial { batch.held() } else { batch.fault.suspects.len() };
            batch.fault.suspects[..count].iter().map(|change| (change, batch.fault.reason))
        })
    }

    /// Takes the faults that the planned trial has shown, each with its unit.
    pub fn learn(&mut self, found: &[(usize, Fault<C>)]) {
        for batch in std::mem::take(&mut self.batches) {
            if !batch.is_on_trial {
                self.batches.push(batch);
                continue;
            }
            // An error hides all other faults, and those that show once it is gone are another matter.
            let recurs = |(unit, fault): &(usize, Fault<C>)| match (batch.fault.reason, fault.reason) {
                _ if *unit != batch.unit => false,
                (Reason::BreaksBuild, Reason::BreaksBuild) => fault.involves(batch.tried()),
                (_, Reason::BreaksBuild | Reason::Unconfirmed) => true,
                (Reason::BreaksBuild, _) => false,
                _ => fault.involves(batch.tried()),
            };
            let (held, tried) = batch.fault.suspects.split_at(batch.held());
            let has_recurred = found.iter().any(recurs);
            let parts = [(tried, true), (held, !has_recurred)].into_iter().skip(usize::from(!has_recurred));
            self.batches.extend(parts.filter(|(part, _)| !part.is_empty()).map(|(part, has_culprit)| Batch {
                fault: Fault { suspects: part.into(), likely: 0, ..batch.fault },
                has_culprit,
                is_on_trial: false,
                ..batch
            }));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The changes that are blamed, and how many trials that takes. A function has a fault while it has a culprit.
    fn blamed(functions: &[&[u32]], likely: usize, culprits: &[u32]) -> (Vec<u32>, usize) {
        let faults = |excluded: &[u32]| {
            let left =
                functions.iter().map(|all| Vec::from_iter(all.iter().copied().filter(|it| !excluded.contains(it))));
            let faulty = left.filter(|changes| changes.iter().any(|it| culprits.contains(it)));
            Vec::from_iter(faulty.map(|suspects| (0, Fault { reason: Reason::Changed, suspects, likely })))
        };
        let excluded = |search: &Search<u32>| Vec::from_iter(BTreeSet::from_iter(search.excluded().map(|(&it, _)| it)));
        let (mut search, mut trials) = (Search::new(faults(&[])), 0);
        while !search.plan().is_empty() {
            search.learn(&faults(&excluded(&search)));
            trials += 1;
        }
        (excluded(&search), trials)
    }

    #[test]
    fn just_the_culprits_are_blamed() {
        for set in 0..1 << 8 {
            let culprits = Vec::from_iter((0..8).filter(|bit| set >> bit & 1 == 1));
            assert_eq!(blamed(&[&[0, 1, 2, 3], &[3, 4, 5], &[1, 5, 6, 7], &[7]], 1, &culprits).0, culprits);
        }
    }

    #[test]
    fn faults_share_their_trials() {
        let (one, other) = (Vec::from_iter(0..16), Vec::from_iter(16..32));
        assert_eq!(blamed(&[&one, &other], 0, &[0, 16]), (vec![0, 16], 4));
        assert_eq!(blamed(&[&one, &other], 1, &[0, 16]), (vec![0, 16], 1));
        assert_eq!(blamed(&[&[1], &[2]], 1, &[1, 2]), (vec![1, 2], 0));
    }
}
