//! Confirmation by the compiler: edits count only if each unit still compiles with them and has no new warning, each
//! move is one, and each new type leaves every function calling the same overloads.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::OnceLock;

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use sysm_base::Reason;

use crate::blame::Search;
use crate::error::Error;
use crate::key::Key;
use crate::link::Linked;
use crate::progress::{Progress, Stage};
use crate::propose::Signatures;
use crate::read::Reader;
use crate::report::Results;
use crate::trial::{Fault, FileEdits, Rejection, Suspect, Trial, job_with};
use crate::unit::{Answer, Job, Unit};

/// A unit is compiled with all its edits at most this often. What is still wrong the last time costs them all, and the
/// time before, all its suspects.
const ATTEMPTS: usize = 5;

/// How many compiles may go to clearing the suspects of one attempt. Only units with a fault are compiled.
const MOST_TRIALS: usize = 8;

/// What came of compiling a unit with some edits.
struct Judged {
    /// Its index among the linked units.
    unit: usize,
    key: Key,
    faults: Vec<Fault>,
    /// The unit if it compiles, or else why the compiler gave no answer, if it gave none.
    answer: Result<Option<Answer>, Error>,
}

pub(super) struct Confirmation<'c> {
    reader: &'c Reader,
    linked: &'c Linked<'c>,
    signatures: Option<&'c Signatures<'c>>,
    progress: &'c dyn Progress,
    /// The units on which the compiler gave no answer, each with the reason.
    unconfirmed: Vec<(PathBuf, String)>,
    refused: Vec<Rejection>,
    /// What came of each job, where another round is to start from that.
    outcomes: FxHashMap<Key, Answer>,
}

impl<'c> Confirmation<'c> {
    pub fn new(
        reader: &'c Reader,
        linked: &'c Linked<'c>,
        signatures: Option<&'c Signatures<'c>>,
        progress: &'c dyn Progress,
    ) -> Self {
        Confirmation {
            reader,
            linked,
            signatures,
            progress,
            unconfirmed: Vec::new(),
            refused: Vec::new(),
            outcomes: FxHashMap::default(),
        }
    }

    fn file_edits(&self, results: &Results) -> FileEdits<'c> {
        let edits = self.linked.files.iter().filter_map(|(&path, file)| {
            let (result, (source, _)) = (results.get(path).filter(|result| result.has_edits())?, file.text.as_ref()?);
            let mut edits = Vec::from_iter(result.edits_by_site(source).into_iter().map(|(edit, _)| edit));
            edits.sort_by_key(|edit| edit.span);
            Some((path, (file.fingerprint, edits)))
        });
        edits.collect()
    }

    /// Compiles those of `units` that have edits. If `is_last`, a fault is blamed on all of a unit's edits.
    fn compile(&self, units: &BTreeSet<usize>, results: &Results, is_last: bool) -> Vec<Judged> {
        let (edits, linked) = (self.file_edits(results), self.linked);
        let trial =
            |&unit: &usize| Some((unit, Trial::of(&linked.units[unit], linked, results, &edits, self.signatures)?));
        let trials = Vec::from_iter(units.iter().filter_map(trial));
        let judged = Vec::from_iter(trials.iter().map(|_| OnceLock::new()));
        let jobs = Vec::from_iter(trials.iter().map(|(_, trial)| &trial.job));
        self.reader.read_all(&jobs, Stage::Confirming, self.progress, |index, outcome| {
            let (unit, trial) = &trials[index];
            let (faults, answer) = match trial.judge(self.reader, outcome) {
                Ok((faults, answer)) => match faults.iter().find(|&it| is_last && is_grave(it)).map(|it| it.reason) {
                    Some(reason) => (vec![trial.anywhere(reason)], Ok(None)),
                    None => (faults, Ok(answer)),
                },
                Err(trouble) => (vec![trial.anywhere(Reason::Unconfirmed)], Err(trouble)),
            };
            judged[index].get_or_init(|| Judged { unit: *unit, key: key_of(&trial.job), faults, answer });
        });
        judged.into_iter().filter_map(OnceLock::into_inner).collect()
    }

    /// Keeps the copies whose edits fail.
    pub fn run(&mut self, results: &mut Results) {
        let mut pending = BTreeSet::from_iter(0..self.linked.units.len());
        for attempt in 1..=ATTEMPTS {
            let mut found = Vec::new();
            for Judged { unit, key, faults, answer } in
                self.compile(&std::mem::take(&mut pending), results, attempt == ATTEMPTS)
            {
                pending.extend(faults.iter().any(is_grave).then_some(unit));
                match answer {
                    Ok(answer) => {
                        self.outcomes.extend(answer.filter(|_| self.signatures.is_some()).map(|it| (key, it)));
                        found.extend(faults.into_iter().map(|fault| (unit, fault)));
                    }
                    Err(trouble) => {
                        let file = self.linked.units[unit].unit.job.command.file.clone();
                        self.unconfirmed.push((file, format!("its edits weren't confirmed: {trouble}")));
                        let all = faults.iter().flat_map(|it| &it.suspects).map(|it| (it, Reason::Unconfirmed));
                        self.refused.extend(keep(all, results));
                    }
                }
            }
            let mut search = Search::new(found);
            if attempt + 1 < ATTEMPTS {
                self.clear_suspects(&mut search, results);
            }
            self.refused.extend(keep(search.excluded(), results));
        }
    }

    /// This only chooses what to keep. The next attempt confirms that.
    fn clear_suspects(&self, search: &mut Search<Suspect>, results: &Results) {
        for _ in 0..MOST_TRIALS {
            let units = search.plan();
            if units.is_empty() {
                break;
            }
            let mut tried = results.clone();
            keep(search.excluded(), &mut tried);
            let judged = self.compile(&units, &tried, false).into_iter();
            search
                .learn(&Vec::from_iter(judged.flat_map(|it| it.faults.into_iter().map(move |fault| (it.unit, fault)))));
        }
    }

    /// Keeps these copies, and all that are one change with any of them.
    pub fn reject(&mut self, rejections: Vec<Rejection>, results: &mut Results) {
        let suspect = |(path, offset, reason): &Rejection| {
            let copy = results.get(path)?.copies.get(offset).filter(|copy| copy.is_edited())?;
            Some((Suspect::of(path, copy), *reason))
        };
        let suspects = Vec::from_iter(rejections.iter().filter_map(suspect));
        self.refused.extend(keep(suspects.iter().map(|(suspect, reason)| (suspect, *reason)), results));
    }

    /// Each of `units` as it is with the edits. If one doesn't compile after all, no edit is made.
    pub fn edited_units(&mut self, units: &[&Unit], results: &mut Results) -> Vec<Unit> {
        let edits = self.file_edits(results);
        let edited = |&unit: &&Unit| {
            let Some(job) = job_with(unit, &edits) else { return Ok(unit.clone()) };
            let outcome = self.outcomes.get(&key_of(&job)).cloned().map_or_else(|| self.reader.read(&job), Ok);
            let file = job.command.file.clone();
            outcome.map(|answer| Unit { job, answer }).map_err(|failure| (file, failure.reason))
        };
        units.par_iter().with_max_len(1).map(edited).collect::<Result<_, _>>().unwrap_or_else(|(file, reason)| {
            self.unconfirmed.push((file, format!("its edits weren't confirmed: {reason}")));
            for copy in results.values_mut().flat_map(|result| result.copies.values_mut()) {
                copy.keep(Reason::Unconfirmed);
            }
            Vec::new()
        })
    }

    /// The units that the compiler gave no answer on, and the edits that were taken back.
    pub fn finish(self) -> (Vec<(PathBuf, String)>, Vec<Rejection>) {
        (self.unconfirmed, self.refused)
    }
}

/// Whether the unit has to be compiled again once the edit to blame is gone.
fn is_grave(fault: &Fault) -> bool {
    fault.reason != Reason::StillCopies
}

/// Takes back the edits of `suspects`, and gives their sites.
fn keep<'s>(suspects: impl Iterator<Item = (&'s Suspect, Reason)>, results: &mut Results) -> Vec<Rejection> {
    let (suspects, mut kept) = (BTreeMap::from_iter(suspects), Vec::new());
    for (path, result) in results.iter_mut().filter(|_| !suspects.is_empty()) {
        for (&offset, copy) in result.copies.iter_mut().filter(|(_, copy)| copy.is_edited() || copy.group.is_some()) {
            let Some(&reason) = suspects.get(&Suspect::of(path, copy)) else { continue };
            copy.keep(reason);
            kept.push((path.clone(), offset, reason));
        }
    }
    kept
}

fn key_of(job: &Job) -> Key {
    Key::of_value(&(&job.command, job.trial.as_ref().map(|trial| &trial.rounds)))
}
