//! The answer to each job of one run, from the cache or from a worker.

use std::borrow::Cow;
use std::sync::{Arc, Mutex, PoisonError};

use rayon::prelude::*;
use sysm_base::apply_edits;
use sysm_cpp_extract::{Failure, Parse, Request};

use super::process::Process;
use super::worker::Worker;
use crate::cache::Cache;
use crate::error::Error;
use crate::options::Options;
use crate::progress::{Progress, Stage};
use crate::texts::Texts;
use crate::unit::{Answer, Facts, Job, Outcome};

#[derive(Debug)]
pub(crate) struct Reader {
    pub worker: Worker,
    pub options: Arc<Options>,
    /// The files that an editor holds.
    pub unsaved: Texts,
    pub cache: Option<Cache>,
    /// The processes that wait for a job.
    idle: Mutex<Vec<Process>>,
    /// Runs every job instead, and keeps the preamble of their one unit.
    resident: Option<Arc<Mutex<Process>>>,
}

impl Reader {
    pub fn new(worker: Worker, options: Arc<Options>, unsaved: Texts, cache: Option<Cache>) -> Self {
        Reader { worker, options, unsaved, cache, idle: Mutex::default(), resident: None }
    }

    /// One that reads a single unit again and again in `process`, with no cache.
    pub fn through(&self, process: Arc<Mutex<Process>>, unsaved: Texts) -> Self {
        let mut worker = self.worker.clone();
        worker.cancelled = Arc::default();
        Reader { resident: Some(process), ..Reader::new(worker, self.options.clone(), unsaved, None) }
    }

    /// Ends the waiting processes, each of which holds as much memory as a compiler.
    pub fn rest(&self) {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner).clear();
    }

    pub fn read(&self, job: &Job) -> Outcome {
        self.recall(job).unwrap_or_else(|| self.read_afresh(job))
    }

    /// Gives `take` the index and the outcome of each job, in any order.
    pub fn read_all(&self, jobs: &[&Job], stage: Stage, progress: &dyn Progress, take: impl Fn(usize, Outcome) + Sync) {
        let is_missing = |&index: &usize| self.recall(jobs[index]).map(|outcome| take(index, outcome)).is_none();
        let mut missing: Vec<usize> = (0..jobs.len()).into_par_iter().filter(is_missing).collect();
        if missing.is_empty() {
            return;
        }
        // The run is shortest if the slow ones don't come last.
        let size = |index: usize| jobs[index].command.file.metadata().map_or(0, |file| file.len());
        missing.sort_by_cached_key(|&index| std::cmp::Reverse(size(index)));
        progress.begin(stage, missing.len());
        missing.into_iter().par_bridge().for_each(|index| {
            take(index, self.read_afresh(jobs[index]));
            progress.advance();
        });
    }

    /// The packed facts of `answer`. If the cache has lost them, `job` is run again.
    pub fn facts<'a>(&self, job: &Job, answer: &'a Answer) -> Result<Cow<'a, [u8]>, Error> {
        let stored = match &answer.facts {
            Facts::Held(bytes) => return Ok(bytes.into()),
            Facts::Stored(key) => self.cache.as_ref().and_then(|cache| cache.facts(*key)),
        };
        if let Some(bytes) = stored {
            return Ok(bytes.into());
        }
        let (mut outcome, folders) = self.ask(job);
        let again = outcome.clone()?;
        if let Some(cache) = &self.cache {
            cache.remember(job, folders, &mut outcome);
        }
        match again.facts {
            Facts::Held(bytes) if again.files == answer.files => Ok(bytes.into()),
            _ => Err(Error::Changed),
        }
    }

    fn recall(&self, job: &Job) -> Option<Outcome> {
        self.cache.as_ref()?.recall(job)
    }

    fn read_afresh(&self, job: &Job) -> Outcome {
        let (mut outcome, folders) = self.ask(job);
        if let Some(cache) = &self.cache {
            cache.remember(job, folders, &mut outcome);
        }
        outcome
    }

    /// Also gives the folders in which clang sought headers.
    fn ask(&self, job: &Job) -> (Outcome, Vec<std::path::PathBuf>) {
        let request = match self.worker.check_not_cancelled().and_then(|()| self.request(job)) {
            Ok(request) => request,
            Err(error) => return (Err(Failure::new(error)), Vec::new()),
        };
        let ask = |process: &mut Process| {
            let (outcome, log) = process.ask(&request, self.worker.timeout);
            (outcome, log.searched_folders(&job.command.directory))
        };
        if let Some(resident) = &self.resident {
            return ask(&mut resident.lock().unwrap_or_else(PoisonError::into_inner));
        }
        let idle = || self.idle.lock().unwrap_or_else(PoisonError::into_inner);
        let waiting = idle().pop();
        match waiting.map_or_else(|| self.worker.start(), Ok) {
            Ok(mut process) => {
                let answer = ask(&mut process);
                if process.is_alive() {
                    idle().push(process);
                }
                answer
            }
            Err(error) => (Err(Failure::new(format!("can't run the C++ reader: {error}"))), Vec::new()),
        }
    }

    /// The facts depend on `signatures`, but not on the task or the wanted files, so one cache entry serves all runs.
    fn request(&self, job: &Job) -> Result<Request, Error> {
        let (Options { models, signatures, .. }, mut texts) = (&*self.options, self.unsaved.clone());
        let mut request = Request::new(job.command.clone());
        if let Some(trial) = &job.trial {
            for (path, seen, edits) in trial.rounds.iter().flatten() {
                texts.insert(path.clone(), apply_edits(&texts.read_as_seen(path, *seen)?, edits));
            }
            request.is_edited = true;
            // Edits to signatures are followed by another round, which needs all the facts.
            if !signatures {
                request.only_moving = true;
                request.headers = trial.rounds.iter().flatten().map(|(path, ..)| path.clone()).collect();
                request.refs = trial.changes_types;
            }
        }
        Ok(Request {
            unsaved: texts.to_vec(),
            models: models.clone(),
            signatures: *signatures,
            only_main_file: job.only_main_file,
            parse: if self.resident.is_some() { Parse::Again } else { Parse::Once },
            ..request
        })
    }
}
