//! Finds the changes that pay, in few builds.
//!
//! One build with all that touch hot code settles most of them, by the counts of their lines and functions. The rest are
//! left out in batches, and a batch is halved only if its members can't be told apart.

use std::cmp::Reverse;
use std::rc::Rc;

use super::bench::Bench;
use super::candidates::Set;
use super::counts::Counts;
use super::error::{Fault, TuneError};
use super::footprint::{Comparison, Footprint, Saving};

/// What becomes of a change.
#[derive(Clone, Debug)]
pub enum Fate {
    /// It saves about this many instructions.
    Pays(u64),
    /// Another that pays can't be made without it.
    Needed,
    /// Its code ran too little for it to matter, so it wasn't tried.
    Cold,
    /// It has a doubt, and some of its code didn't run.
    Unexercised,
    NoGain,
    /// It adds about this many instructions.
    Slower(u64),
    Breaks(Fault),
    /// It can't be made without one that isn't kept.
    Dependent,
    /// The builds ran out before its effect was known.
    Undecided,
}

impl Fate {
    pub fn is_kept(&self) -> bool {
        matches!(self, Fate::Pays(_) | Fate::Needed)
    }
}

pub(super) struct Search<'s, 'b> {
    bench: &'s mut Bench<'b>,
    footprints: Vec<Footprint>,
    baseline: Rc<Counts>,
    /// The least that a change must save.
    threshold: f64,
    most_builds: usize,
    /// `None` while it is open.
    fates: Vec<Option<Fate>>,
    /// What the latest comparison said of each.
    savings: Vec<Saving>,
    /// The batches that are yet to be left out.
    batches: Vec<Set>,
}

impl<'s, 'b> Search<'s, 'b> {
    pub fn new(bench: &'s mut Bench<'b>, baseline: Rc<Counts>, threshold: f64, most_builds: usize) -> Self {
        let (candidates, functions) = (&bench.candidates, &bench.functions);
        let footprints =
            Vec::from_iter(candidates.changes.iter().map(|it| Footprint::of(it, candidates, functions, &baseline)));
        let costs = functions.sum(&baseline.lines.instructions);
        let fates = candidates.changes.iter().zip(&footprints).map(|(change, footprint)| {
            let cost: f64 = footprint.functions.iter().filter_map(|function| costs.get(function)).sum();
            let is_cold = footprint.is_confined && cost < threshold;
            if change.is_doubtful && !footprint.is_exercised {
                Some(Fate::Unexercised)
            } else {
                is_cold.then_some(Fate::Cold)
            }
        });
        let (fates, savings) = (fates.collect(), vec![Saving::default(); footprints.len()]);
        Search { bench, footprints, baseline, threshold, most_builds, fates, savings, batches: Vec::new() }
    }

    /// Gives the fate of each change, and the counts with those that are kept.
    pub fn run(mut self) -> Result<(Vec<Fate>, Rc<Counts>), TuneError> {
        let (mut made, mut counts) = self.settle()?;

        loop {
            if self.bench.workload.builds + 2 > self.most_builds {
                self.decide(&self.open(), &Fate::Undecided);
            }
            if self.open().is_empty() && self.live() == made {
                break;
            }
            if self.has_loser(&made) || self.open().is_empty() {
                (made, counts) = self.settle()?;
            } else {
                let batch = self.next_batch(&made);
                self.leave_out(batch, &made, &counts)?;
            }
        }
        if counts.instructions as f64 + self.threshold > self.baseline.instructions as f64 {
            self.decide(&made, &Fate::NoGain);
            counts = self.baseline;
        }
        Ok((self.fates.into_iter().flatten().collect(), counts))
    }

    fn those(&self, test: impl Fn(Option<&Fate>) -> bool) -> Set {
        (0..self.fates.len()).filter(|&change| test(self.fates[change].as_ref())).collect()
    }

    fn open(&self) -> Set {
        self.those(|fate| fate.is_none())
    }

    fn live(&self) -> Set {
        self.those(|fate| fate.is_none_or(Fate::is_kept))
    }

    /// What a loser adds hides what others save.
    fn has_loser(&self, made: &Set) -> bool {
        made.iter().any(|&change| matches!(self.fates[change], Some(Fate::Slower(_))))
    }

    fn decide(&mut self, changes: &Set, fate: &Fate) {
        changes.iter().for_each(|&change| self.fates[change] = Some(fate.clone()));
    }

    /// Builds and tests all that may still be kept, and compares that with the sources as they were.
    fn settle(&mut self) -> Result<(Set, Rc<Counts>), TuneError> {
        self.batches.clear();
        // What needed these may have been dropped.
        let former = self.those(|fate| matches!(fate, Some(Fate::Needed)));
        self.decide(&former, &Fate::NoGain);
        let wanted = self.live();
        if self.bench.provable(&wanted)? != wanted {
            let is_enough = self.bench.provable(&(&wanted | &former))?.is_superset(&wanted);
            let harmless =
                if is_enough { former } else { self.those(|fate| matches!(fate, Some(Fate::Cold | Fate::NoGain))) };
            let reachable = &self.bench.provable(&(&wanted | &harmless))? & &wanted;
            let needed = self.prerequisites(&reachable, &wanted, &Vec::from_iter(harmless))?;
            self.decide(&needed, &Fate::Needed);
        }
        loop {
            let made = self.bench.provable(&self.live())?;
            self.decide(&(&self.live() - &made), &Fate::Dependent);
            match self.bench.verify(&made)? {
                Ok(counts) => {
                    self.judge(made.clone(), [&self.baseline.clone(), &counts]);
                    return Ok((made, counts));
                }
                Err(fault) => self.blame(made, fault)?,
            }
        }
    }

    /// The fewest of the `spare` that `base` needs for `goal` to be proved. This takes analyses, and no builds.
    fn prerequisites(&mut self, goal: &Set, base: &Set, spare: &[usize]) -> Result<Set, TuneError> {
        if self.bench.provable(base)?.is_superset(goal) {
            return Ok(Set::new());
        }
        let (first, second) = spare.split_at(spare.len() / 2);
        if first.is_empty() {
            return Ok(second.iter().copied().collect());
        }
        let of_second = self.prerequisites(goal, &base.iter().chain(first).copied().collect(), second)?;
        Ok(&self.prerequisites(goal, &(base | &of_second), first)? | &of_second)
    }

    /// Bisects for the first change with which something breaks. Those with a doubt come last.
    fn blame(&mut self, made: Set, mut fault: Fault) -> Result<(), TuneError> {
        let mut order = Vec::from_iter(made);
        order.sort_by_key(|&change| self.bench.candidates.changes[change].is_doubtful);
        let proved = order.partition_point(|&change| !self.bench.candidates.changes[change].is_doubtful);
        let (mut good, mut bad) = (0, order.len());
        while bad - good > 1 {
            if self.bench.workload.builds + 2 > self.most_builds {
                self.decide(&order[good..].iter().copied().collect(), &Fate::Undecided);
                return Ok(());
            }
            let middle = if good < proved && proved < bad { proved } else { good.midpoint(bad) };
            let half = self.bench.provable(&order[..middle].iter().copied().collect())?;
            match self.bench.verify(&half)? {
                Ok(_) => good = middle,
                Err(own) => (bad, fault) = (middle, own),
            }
        }
        self.fates[order[good]] = Some(Fate::Breaks(fault));
        Ok(())
    }

    /// Decides what it can of the open changes among those `added` between two builds.
    fn judge(&mut self, added: Set, builds: [&Counts; 2]) {
        let open = &added & &self.open();
        let comparison = Comparison::new(&self.footprints, &self.bench.functions, added, builds);
        for change in open {
            self.savings[change] = comparison.saving(change, self.threshold);
            self.fates[change] = self.fate_of(self.savings[change]);
        }
    }

    fn fate_of(&self, Saving { least, likely, most }: Saving) -> Option<Fate> {
        match most {
            _ if least >= self.threshold => Some(Fate::Pays(likely as u64)),
            _ if most <= -self.threshold => Some(Fate::Slower(-likely as u64)),
            _ => (most < self.threshold).then_some(Fate::NoGain),
        }
    }

    /// How much may depend on a change.
    fn stake(&self, change: usize) -> f64 {
        let Saving { likely, most, .. } = self.savings[change];
        if self.footprints[change].is_confined { likely.abs() } else { most.max(likely) }
    }

    /// The batch with the most at stake, so that what is undecided when the builds run out matters least.
    fn next_batch(&mut self, made: &Set) -> Set {
        let open = self.open();
        self.batches.iter_mut().for_each(|batch| batch.retain(|change| open.contains(change)));
        self.add_batches(self.batches.iter().fold(open, |loose, batch| &loose - batch));
        self.batches.retain(|batch| !batch.is_empty());
        let mut batches = std::mem::take(&mut self.batches);
        batches.sort_by_cached_key(|batch| batch.iter().map(|&change| self.stake(change) as u64).max());
        let batch = batches.pop().unwrap_or_default();
        self.batches = batches;
        if batch == *made && batch.len() > 1 {
            self.halve(&batch);
            return self.next_batch(made);
        }
        batch
    }

    /// Those that seem to do nothing are one batch. In each other, no two have a line in common.
    fn add_batches(&mut self, changes: Set) {
        let (mut promising, idle): (Vec<usize>, Vec<usize>) =
            changes.iter().partition(|&&change| self.savings[change].likely.abs() >= self.threshold);
        promising.sort_by_key(|&change| Reverse(self.stake(change) as u64));
        let mut batches = Vec::<Set>::new();
        for change in promising {
            let is_apart = |&other: &usize| self.footprints[other].lines.is_disjoint(&self.footprints[change].lines);
            match batches.iter_mut().find(|batch| batch.iter().all(is_apart)) {
                Some(batch) => batch.extend([change]),
                None => batches.push([change].into()),
            }
        }
        self.batches.extend(batches.into_iter().chain([Set::from_iter(idle)]));
    }

    /// Neighbours in the text go to different halves.
    fn halve(&mut self, batch: &Set) {
        for first in [1, 0] {
            self.batches.push(batch.iter().copied().skip(first).step_by(2).collect());
        }
    }

    /// Measures what is lost without `batch`, from the build that has `made`.
    fn leave_out(&mut self, batch: Set, made: &Set, counts: &Counts) -> Result<(), TuneError> {
        let rest = self.bench.provable(&(made - &batch))?;
        let dependents = &(&(made - &batch) - &rest) & &self.live();
        if batch.len() > 1 && !dependents.is_empty() {
            let needed = self.prerequisites(&dependents, &(made - &batch), &Vec::from_iter(batch.iter().copied()))?;
            let stake: f64 = dependents.iter().map(|&change| self.savings[change].likely).sum();
            for &change in &needed {
                self.savings[change].likely = self.savings[change].likely.max(stake);
                self.batches.push([change].into());
            }
            self.batches.push(&batch - &needed);
            return Ok(());
        }
        match self.bench.measure(&rest)? {
            // With its dependents, it is judged as one change.
            Ok(without) => self.judge(if batch.len() == 1 { batch.clone() } else { made - &rest }, [&without, counts]),
            Err(_) if batch.len() == 1 => self.decide(&batch, &Fate::Undecided),
            Err(_) => {}
        }
        if let Some(&change) = batch.first().filter(|_| !dependents.is_empty()) {
            if self.live().contains(&change) {
                let own =
                    self.savings[change].likely - dependents.iter().map(|&it| self.savings[it].likely).sum::<f64>();
                self.fates[change] = Some(if own >= self.threshold { Fate::Pays(own as u64) } else { Fate::Needed });
            } else {
                self.decide(&dependents, &Fate::Dependent);
            }
        }
        self.halve(&(&batch & &self.open()));
        Ok(())
    }
}
