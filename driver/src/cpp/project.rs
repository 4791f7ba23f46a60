//! Many translation units, linked.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use rayon::prelude::*;
use sysm_calculus::{Pragmas, Source};
use sysm_cpp::{BodyText, Failure, LoweredFile, is_c_source, is_header, source_of};
use sysm_facts::{FunctionId, Program, Reason};
use sysm_loans::Analysis;
use sysm_theories::Checker;

use super::decide::Decider;
use super::job::CHANGED;
use super::{CppFile, FileResult, Job, Task, UnitResult, Worker};

/// Without a [`Worker`], edits are compiled in this process, and a syntax tree can be deep.
const STACK: usize = 64 << 20;

/// The functions that one or more units find in a file.
pub(super) type Reading = Arc<[(FunctionId, BodyText)]>;

/// A file that some unit has read.
#[derive(Debug, Default)]
pub(super) struct File {
    pub fingerprint: u64,
    /// Its text, if it has any function.
    pub text: Option<(Source, Pragmas)>,
    readings: BTreeMap<Vec<FunctionId>, Reading>,
    pub is_read_as_c: bool,
}

/// A C++ unit that compiles.
#[derive(Debug)]
pub(super) struct Unit {
    pub job: Job,
    pub worker: Option<Worker>,
    pub files: Vec<Included>,
}

/// A wanted file as one unit has it.
#[derive(Debug)]
pub(super) struct Included {
    pub path: PathBuf,
    pub reading: Reading,
    pub warnings: Vec<(u32, String)>,
}

/// The results of any number of jobs, which should differ only in their commands and files.
/// A header is edited only where every unit that includes it agrees.
#[derive(Debug, Default)]
pub struct Project {
    program: Program,
    units: Vec<Unit>,
    files: BTreeMap<PathBuf, File>,
    failures: BTreeMap<PathBuf, String>,
    /// The headers of units that didn't compile, whose opinion is unknown.
    vetoed: BTreeSet<PathBuf>,
    /// How many jobs there have been, and whether any was part of a build.
    jobs: usize,
    has_build: bool,
    has_whole_build: bool,
    has_unread_source: bool,
    results: OnceLock<BTreeMap<PathBuf, FileResult>>,
}

impl Project {
    /// Adds what came of `job`.
    pub fn add(&mut self, job: &Job, outcome: Result<UnitResult, Failure>) {
        (self.program.accepts_doubts, self.program.distrusts_libraries) = (job.unsafe_fixes, job.distrusts_libraries);
        self.jobs += usize::from(!is_header(&job.command.file));
        self.has_build |= !job.command.is_alone();
        match outcome {
            Ok(unit) => self.add_unit(job, unit),
            Err(failure) => {
                self.has_unread_source |= !is_header(&job.command.file);
                self.vetoed.extend(failure.includes);
                self.failures.entry(job.command.file.clone()).or_insert(failure.reason);
            }
        }
        self.reopen();
    }

    /// Says that the jobs are all that the build compiles. A function that none defines is then a library's.
    /// Otherwise it is unknown, unless the jobs are of no build.
    pub fn cover_whole_build(&mut self) {
        self.has_whole_build = true;
        self.reopen();
    }

    /// Says that some source of the project got no job, so that what it defines is unknown.
    pub fn miss_source(&mut self) {
        self.has_unread_source = true;
        self.reopen();
    }

    fn reopen(&mut self) {
        self.program.is_complete = !self.has_unread_source && (self.has_whole_build || !self.has_build);
        self.results.take();
    }

    fn add_unit(&mut self, job: &Job, UnitResult { extracted, worker }: UnitResult) {
        let (ids, is_c, mut files) = (self.program.add(extracted.facts), is_c_source(&job.command.file), Vec::new());
        for mut read in extracted.files {
            let file = self
                .files
                .entry(read.path.clone())
                .or_insert_with(|| File { fingerprint: read.fingerprint, ..File::default() });
            if file.fingerprint != read.fingerprint {
                self.failures.insert(read.path, CHANGED.into());
                continue;
            }
            file.is_read_as_c |= is_c;
            if file.text.is_none() && !read.bodies.is_empty() {
                file.text = Some(read.source());
            }
            if !is_c {
                let key = read.bodies.iter().map(|&(index, _)| ids[index]).collect();
                let reading = file
                    .readings
                    .entry(key)
                    .or_insert_with(|| read.bodies.drain(..).map(|(index, text)| (ids[index], text)).collect());
                files.push(Included { path: read.path, reading: reading.clone(), warnings: read.warnings });
            }
        }
        // The list of all headers is long, and a unit needs only its own from now on.
        let job = Job {
            headers: BTreeSet::new(),
            command: job.command.clone(),
            unsaved: job.unsaved.clone(),
            models: job.models.clone(),
            trial: Vec::new(),
            ..*job
        };
        self.units.extend((!is_c).then_some(Unit { job, worker, files }));
    }

    /// Whether some unit has read the file at the canonical `path`.
    pub fn has_read(&self, path: &Path) -> bool {
        self.files.contains_key(path)
    }

    /// Why the unit of the file at the canonical `path` wasn't read, if it wasn't.
    pub fn failure(&self, path: &Path) -> Option<&str> {
        self.failures.get(path).map(String::as_str)
    }

    /// Links the units, and proves and compiles their edits. Otherwise the first call of [`Project::file`] does.
    pub fn settle(&self) {
        self.results();
    }

    fn results(&self) -> &BTreeMap<PathBuf, FileResult> {
        // Another thread of the pool may be waiting for this, and so must not be needed for it.
        self.results.get_or_init(|| {
            std::thread::scope(|scope| {
                let pool =
                    rayon::ThreadPoolBuilder::new().num_threads(rayon::current_num_threads()).stack_size(STACK).build();
                let work = move || pool.map_or_else(|_| self.decide(), |pool| pool.install(|| self.decide()));
                scope.spawn(work).join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
            })
        })
    }

    fn decide(&self) -> BTreeMap<PathBuf, FileResult> {
        let (task, verify) = self.units.first().map_or((Task::Check, false), |unit| (unit.job.task, unit.job.verify));
        let analysis = Analysis::of(&self.program);
        let checker = (verify && task != Task::Check).then(|| Checker::new(&self.program, &analysis.certificate));
        let is_whole_program = self.jobs == 1 && !self.has_build;
        let decider =
            Decider { program: &self.program, analysis: &analysis, checker: checker.as_ref(), task, is_whole_program };
        let decide = |(path, file): (&PathBuf, &File)| {
            let readings = file.text.iter().flat_map(|text| file.readings.values().map(move |reading| (text, reading)));
            let results = readings.map(|((source, pragmas), reading)| decider.file(source, pragmas, reading));
            let mut result = results.reduce(FileResult::agree).unwrap_or_default();
            result.is_read_as_c = file.is_read_as_c;
            if self.vetoed.contains(path) {
                result.copies.values_mut().for_each(|copy| copy.keep(Reason::BrokenIncluder));
            }
            (path.clone(), result)
        };
        let mut results = self.files.par_iter().map(decide).collect();
        super::confirm::by_compiling(&self.units, &self.files, &mut results);
        results
    }

    /// What is known of the file at the canonical `path`, provided that it still holds `bytes`.
    pub fn file(&self, path: &Path, bytes: &[u8]) -> Result<CppFile, String> {
        self.failure(path).map_or(Ok(()), Err)?;
        let file = self.files.get(path).ok_or("no translation unit has it")?;
        if file.fingerprint != LoweredFile::fingerprint(bytes) {
            return Err(CHANGED.into());
        }
        Ok(CppFile::new(source_of(bytes), self.results().get(path).cloned().unwrap_or_default()))
    }
}
