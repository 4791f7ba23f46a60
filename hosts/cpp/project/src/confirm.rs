//! Confirmation by the compiler: edits count only if each unit still compiles with them and has no new warning, each
//! move is one, and each new type leaves every function calling the same overloads.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use sysm_base::{Edit, Reason};

use super::cache::Key;
use super::link::Linked;
use super::project::Unit;
use super::rounds::Results;
use super::signatures::Signatures;
use super::trial::{Rejection, Trial};
use super::{Job, Progress, Stage, UnitResult};

/// A unit is compiled at most this often. What is still wrong the last time costs all its edits.
const ATTEMPTS: usize = 4;

/// The edits of each file that has some, with the fingerprint of its text.
pub(super) type FileEdits<'l> = BTreeMap<&'l Path, (u64, Vec<Edit>)>;

pub(super) struct Confirmation<'c> {
    linked: &'c Linked<'c>,
    signatures: Option<&'c Signatures<'c>>,
    progress: &'c dyn Progress,
    /// The units on which the compiler gave no answer, each with the reason.
    unconfirmed: Vec<(PathBuf, String)>,
    refused: Vec<Rejection>,
    /// What came of each job, where another round is to start from that.
    outcomes: FxHashMap<Key, UnitResult>,
}

impl<'c> Confirmation<'c> {
    pub fn new(linked: &'c Linked<'c>, signatures: Option<&'c Signatures<'c>>, progress: &'c dyn Progress) -> Self {
        Confirmation {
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

    /// Keeps the copies whose edits fail.
    pub fn run(&mut self, results: &mut Results) {
        let mut pending = Vec::from_iter(&self.linked.units);
        for attempt in 1..=ATTEMPTS {
            let edits = self.file_edits(results);
            let trials =
                pending.iter().filter_map(|unit| Trial::of(unit, self.linked, results, &edits, self.signatures));
            let trials = Vec::from_iter(trials);
            if trials.is_empty() {
                break;
            }
            self.progress.begin(Stage::Confirming, trials.len());
            let run = |trial: &Trial<'c, '_>| {
                let answer =
                    trial.run(attempt == ATTEMPTS).map_err(|trouble| (trial.reject_all(Reason::Unconfirmed), trouble));
                self.progress.advance();
                (trial.unit, key_of(&trial.job), answer)
            };
            let answers: Vec<_> = trials.par_iter().with_max_len(1).map(run).collect();
            pending.clear();
            for (unit, key, answer) in answers {
                let rejections = match answer {
                    Ok((rejections, outcome)) => {
                        if self.signatures.is_some()
                            && let Some(outcome) = outcome
                        {
                            self.outcomes.insert(key, outcome);
                        }
                        rejections
                    }
                    Err((rejections, trouble)) => {
                        self.unconfirmed.push((
                            unit.unit.job.command.file.clone(),
                            format!("its edits weren't confirmed: {trouble}"),
                        ));
                        rejections
                    }
                };
                if rejections.iter().any(|&(.., reason)| reason != Reason::StillCopies) {
                    pending.push(unit);
                }
                self.reject(rejections, results);
            }
        }
    }

    /// Keeps these copies, and all that are one change with any of them.
    pub fn reject(&mut self, rejections: Vec<Rejection>, results: &mut Results) {
        let mut groups = BTreeMap::new();
        for (path, offset, reason) in rejections {
            let Some(copy) = results.get_mut(&path).and_then(|result| result.copies.get_mut(&offset)) else { continue };
            if copy.is_edited() {
                groups.extend(copy.group.map(|group| (group, reason)));
                copy.keep(reason);
                self.refused.push((path, offset, reason));
            }
        }
        if groups.is_empty() {
            return;
        }
        for (path, result) in results {
            for (&offset, copy) in &mut result.copies {
                let Some(&reason) = copy.group.and_then(|group| groups.get(&group)) else { continue };
                copy.keep(reason);
                self.refused.push((path.clone(), offset, reason));
            }
        }
    }

    /// Each of `units` as it is with the edits. If one doesn't compile after all, no edit is made.
    pub fn edited_units(&mut self, units: &[&Unit], results: &mut Results) -> Vec<Unit> {
        let edits = self.file_edits(results);
        let edited = |&unit: &&Unit| {
            let Some(job) = job_with(unit, &edits) else { return Ok(unit.clone()) };
            let outcome = self.outcomes.get(&key_of(&job)).cloned().map_or_else(|| unit.run(&job), Ok);
            let file = job.command.file.clone();
            outcome.map(|result| Unit { job, result }).map_err(|failure| (file, failure.reason))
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

fn key_of(job: &Job) -> Key {
    Key::of_value(&(&job.command, &job.trial))
}

/// The job that reads `unit` with these edits too, if any is to one of its files.
pub(super) fn job_with(unit: &Unit, edits: &FileEdits<'_>) -> Option<Job> {
    let own = unit.result.files.iter().filter_map(|(path, _)| Some((path, edits.get(&**path)?)));
    let own = Vec::from_iter(own.map(|(path, (fingerprint, edits))| (path.clone(), *fingerprint, edits.clone())));
    let headers = BTreeSet::from_iter(own.iter().map(|(path, ..)| path.clone()));
    (!own.is_empty()).then(|| Job {
        trial: [unit.job.trial.clone(), own].concat(),
        tried_on: if unit.job.trial.is_empty() { unit.result.identity } else { unit.job.tried_on },
        headers,
        ..unit.job.clone()
    })
}
