//! The answer to each job of one run, from the cache or from a worker.

use std::borrow::Cow;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::thread;

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use sysm_base::apply_edits;
use sysm_cpp_extract::{Command, Failure, Parse, Request, SharedHeaders, share_headers};

use super::process::Process;
use super::queue::Queue;
use super::worker::Worker;
use crate::cache::Cache;
use crate::error::Error;
use crate::key::Key;
use crate::options::{Options, Task};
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
    /// The processes that wait for a job, each with the group whose preamble it has.
    idle: Mutex<Vec<(Process, Option<usize>)>>,
    /// The commands of all the units, which are put in groups once several have to be parsed.
    pub commands: Vec<Command>,
    groups: OnceLock<Groups>,
    /// Runs every job instead, and keeps the preamble of their one unit.
    resident: Option<Arc<Mutex<Process>>>,
}

/// The units that can share a preamble.
#[derive(Debug, Default)]
struct Groups {
    headers: Vec<SharedHeaders>,
    by_command: FxHashMap<Key, usize>,
    /// Those whose units are read by themselves from now on.
    failed: Mutex<Vec<usize>>,
}

fn locked<T>(value: &Mutex<T>) -> MutexGuard<'_, T> {
    value.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Reader {
    pub fn new(worker: Worker, options: Arc<Options>, unsaved: Texts, cache: Option<Cache>) -> Self {
        Reader {
            worker,
            options,
            unsaved,
            cache,
            idle: Mutex::default(),
            commands: Vec::new(),
            groups: OnceLock::new(),
            resident: None,
        }
    }

    /// One that reads a single unit again and again in `process`, with no cache.
    pub fn through(&self, process: Arc<Mutex<Process>>, unsaved: Texts) -> Self {
        let mut worker = self.worker.clone();
        worker.cancelled = Arc::default();
        Reader { resident: Some(process), ..Reader::new(worker, self.options.clone(), unsaved, None) }
    }

    /// Ends the waiting processes, each of which holds as much memory as a compiler.
    pub fn rest(&self) {
        locked(&self.idle).clear();
    }

    pub fn read(&self, job: &Job) -> Outcome {
        self.recall(job).unwrap_or_else(|| self.remember(job, self.ask_any(job)))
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
        let none = Groups::default();
        let groups = if missing.len() > 2 && self.resident.is_none() {
            self.groups()
        } else {
            self.groups.get().unwrap_or(&none)
        };
        let group = |job: &Job| {
            let may_share = job.trial.as_ref().is_none_or(|trial| trial.is_included);
            groups.by_command.get(&Key::of_value(&job.command)).copied().filter(|_| may_share)
        };
        let queue = Mutex::new(Queue::new(missing.iter().map(|&index| (index, group(jobs[index])))));
        let work = |mut process: Option<Process>, mut held: Option<usize>| {
            loop {
                let Some((index, group)) = locked(&queue).next(&mut held) else { break };
                let group = group.filter(|group| !locked(&groups.failed).contains(group));
                let mut answer = self.ask(&mut process, jobs[index], group.map(|group| &groups.headers[group]));
                // The preamble may be what crashed or took too long.
                if group.is_some() && answer.0.is_err() && process.as_mut().is_some_and(|it| !it.is_alive()) {
                    locked(&groups.failed).extend(group);
                    answer = self.ask(&mut process, jobs[index], None);
                }
                take(index, self.remember(jobs[index], answer));
                progress.advance();
            }
            locked(&self.idle).extend(process.map(|process| (process, held)));
        };
        let starts = Vec::from_iter((0..rayon::current_num_threads().min(missing.len())).map(|_| {
            let (process, held) = locked(&self.idle).pop().unzip();
            locked(&queue).join(held.flatten());
            (process, held.flatten())
        }));
        thread::scope(|scope| {
            starts.into_iter().for_each(|(process, held)| drop(scope.spawn(move || work(process, held))))
        });
    }

    fn groups(&self) -> &Groups {
        self.groups.get_or_init(|| {
            let tools = self.cache.as_ref().map_or_else(|| self.worker.tools(), |cache| Ok(cache.tools.clone()));
            let (commands, mut groups) = (Vec::from_iter(&self.commands), Groups::default());
            for (headers, members) in share_headers(&commands, &tools.map(|tools| tools.folders).unwrap_or_default()) {
                let keys = members.into_iter().map(|index| Key::of_value(commands[index]));
                groups.by_command.extend(keys.map(|key| (key, groups.headers.len())));
                groups.headers.push(headers);
            }
            groups
        })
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
        let (outcome, folders) = self.ask_any(job);
        let again = outcome.clone()?;
        let _ = self.remember(job, (outcome, folders));
        match again.facts {
            Facts::Held(bytes) if again.files == answer.files => Ok(bytes.into()),
            _ => Err(Error::Changed),
        }
    }

    fn recall(&self, job: &Job) -> Option<Outcome> {
        self.cache.as_ref()?.recall(job)
    }

    fn remember(&self, job: &Job, (mut outcome, folders): (Outcome, Vec<PathBuf>)) -> Outcome {
        if let Some(cache) = &self.cache {
            cache.remember(job, folders, &mut outcome);
        }
        outcome
    }

    fn ask_any(&self, job: &Job) -> (Outcome, Vec<PathBuf>) {
        let (mut process, held) = locked(&self.idle).pop().unzip();
        let answer = self.ask(&mut process, job, None);
        locked(&self.idle).extend(process.zip(Some(held.flatten())));
        answer
    }

    /// Starts a process if there is none, and gives the folders in which clang sought headers too.
    fn ask(&self, process: &mut Option<Process>, job: &Job, shared: Option<&SharedHeaders>) -> (Outcome, Vec<PathBuf>) {
        let request = match self.worker.check_not_cancelled().and_then(|()| self.request(job, shared)) {
            Ok(request) => request,
            Err(error) => return (Err(Failure::new(error)), Vec::new()),
        };
        let (outcome, log) = match &self.resident {
            Some(resident) => locked(resident).ask(&request, self.worker.timeout),
            None => match process.take_if(|it| it.is_alive()).map_or_else(|| self.worker.start(), Ok) {
                Ok(running) => process.insert(running).ask(&request, self.worker.timeout),
                Err(error) => return (Err(Failure::new(format!("can't run the C++ reader: {error}"))), Vec::new()),
            },
        };
        log.explain_sharing(&request, &outcome);
        (outcome, log.searched_folders(&job.command.directory))
    }

    /// The facts depend on `signatures`, but not on the task or the wanted files, so one cache entry serves all runs.
    fn request(&self, job: &Job, shared: Option<&SharedHeaders>) -> Result<Request, Error> {
        let (Options { models, signatures, task, is_for_editor, .. }, mut texts) =
            (&*self.options, self.unsaved.clone());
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
            // A profile needs both, and describing is cheap beside parsing again.
            both_ways: self.cache.is_some() && job.trial.is_none() && *task != Task::Check && !is_for_editor,
            only_main_file: job.only_main_file,
            parse: match shared {
                _ if self.resident.is_some() => Parse::Again,
                Some(headers) => Parse::Included(headers.clone()),
                None if job.trial.as_ref().is_some_and(|it| it.is_included) => {
                    Parse::Included(SharedHeaders::default())
                }
                None => Parse::Once,
            },
            ..request
        })
    }
}
