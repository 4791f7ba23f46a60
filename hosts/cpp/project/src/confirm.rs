//! Confirmation by the compiler: edits count only if each unit still compiles with them and has no new warning, each
//! move is one, and each new type leaves every function calling the same overloads.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::OnceLock;

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use sysm_base::Reason;

use crate::key::Key;
use crate::link::Linked;
use crate::progress::{Progress, Stage};
use crate::propose::Signatures;
use crate::read::Reader;
use crate::report::Results;
use crate::trial::{FileEdits, Rejection, Trial, job_with};
use crate::unit::{Answer, Job, Unit};

/// A unit is compiled at most this often. What is still wrong the last time costs all its edits.
const ATTEMPTS: usize = 4;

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
            let answers = Vec::from_iter(trials.iter().map(|_| OnceLock::new()));
            let jobs = Vec::from_iter(trials.iter().map(|trial| &trial.job));
            self.reader.read_all(&jobs, Stage::Confirming, self.progress, |index, outcome| {
                let trial = &trials[index];
                let answer = trial.judge(self.reader, outcome, attempt == ATTEMPTS);
                let answer = answer.map_err(|trouble| (trial.reject_all(Reason::Unconfirmed), trouble));
                answers[index].get_or_init(|| (trial.unit, key_of(&trial.job), answer));
            });
            pending.clear();
            for (unit, key, answer) in answers.into_iter().filter_map(OnceLock::into_inner) {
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

fn key_of(job: &Job) -> Key {
    Key::of_value(&(&job.command, job.trial.as_ref().map(|trial| &trial.rounds)))
}
