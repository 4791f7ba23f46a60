//! Many translation units, as one project.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use rustc_hash::FxHashSet;
use sysm_cpp::{Failure, LoweredFile, is_header, source_of};
use sysm_facts::{Accepted, Reason};

use super::cache::{Cache, Key};
use super::job::CHANGED;
use super::rounds::{Rounds, Settled, Terms};
use super::{CppFile, Job, Progress, Task, UnitResult};

/// Without a [`super::Worker`], edits are compiled in this process, and a syntax tree can be deep.
const STACK: usize = 64 << 20;

/// A unit that compiles.
#[derive(Clone, Debug)]
pub(super) struct Unit {
    pub job: Job,
    pub result: UnitResult,
}

impl Unit {
    /// Runs another job in the way that this one was run.
    pub fn run(&self, job: &Job) -> Result<UnitResult, Failure> {
        self.result.worker.as_ref().map_or_else(|| job.run(), |worker| worker.run(job))
    }
}

/// The results of any number of jobs, which should differ only in their commands and files.
/// A header is edited only where every unit that includes it agrees.
#[derive(Debug, Default)]
pub struct Project {
    units: Vec<Unit>,
    /// Each file that some unit has, other than as a system header.
    fingerprints: BTreeMap<PathBuf, u64>,
    system_headers: FxHashSet<OsString>,
    wanted: BTreeSet<PathBuf>,
    /// The files of the project that the build doesn't compile.
    unbuilt: BTreeSet<PathBuf>,
    unsaved: BTreeMap<PathBuf, Vec<u8>>,
    failures: BTreeMap<PathBuf, String>,
    changed: BTreeSet<PathBuf>,
    /// The headers of units that didn't compile, whose opinion is unknown.
    vetoed: BTreeSet<PathBuf>,
    has_unknown_includer: bool,
    /// How many jobs there have been, and whether any was part of a build.
    jobs: usize,
    has_build: bool,
    has_whole_build: bool,
    has_unread_source: bool,
    settled: OnceLock<Result<Settled, String>>,
}

impl Project {
    /// Adds what came of `job`, and wants its file and its headers.
    pub fn add(&mut self, job: &Job, outcome: Result<UnitResult, Failure>) {
        let file = &job.command.file;
        self.want(job.headers.iter().cloned().chain([file.canonicalize().unwrap_or_else(|_| file.clone())]));
        self.add_context(job, outcome);
    }

    /// Adds what came of `job`, for what it says of the files that are wanted.
    pub(super) fn add_context(&mut self, job: &Job, outcome: Result<UnitResult, Failure>) {
        let is_source = !is_header(&job.command.file);
        self.jobs += usize::from(is_source);
        self.has_build |= !job.command.is_alone();
        match outcome {
            Ok(result) => self.add_unit(job, result),
            Err(failure) => self.add_failure(&job.command.file, failure),
        }
        self.settled.take();
    }

    /// A header that doesn't compile by itself is no part of the build.
    pub(super) fn add_failure(&mut self, file: &Path, failure: Failure) {
        if !is_header(file) {
            self.has_unread_source = true;
            self.has_unknown_includer |= !failure.has_all_includes;
            self.vetoed.extend(failure.includes);
        }
        self.failures.entry(file.into()).or_insert(failure.reason);
    }

    fn add_unit(&mut self, job: &Job, mut result: UnitResult) {
        for (path, fingerprint) in &result.files {
            match self.fingerprints.get(path) {
                Some(known) => self.changed.extend((known != fingerprint).then(|| path.clone())),
                None => drop(self.fingerprints.insert(path.clone(), *fingerprint)),
            }
        }
        let inputs = std::mem::take(&mut result.inputs).into_iter();
        self.system_headers.extend(inputs.filter(|input| input.is_system).map(|input| input.path.into()));
        self.unsaved
            .extend(job.unsaved.iter().map(|(path, text)| (path.canonicalize().unwrap_or(path.clone()), text.clone())));
        self.units.push(Unit { job: Job { headers: BTreeSet::new(), ..job.clone() }, result });
    }

    /// Has the files at these canonical paths reported on.
    pub(super) fn want(&mut self, paths: impl IntoIterator<Item = PathBuf>) {
        self.wanted.extend(paths);
        self.settled.take();
    }

    /// Says that another build may compile the files at these paths.
    pub(super) fn add_unbuilt(&mut self, paths: &BTreeSet<PathBuf>) {
        self.unbuilt.extend(paths.iter().cloned());
        self.settled.take();
    }

    /// Says that the jobs are all that the build compiles. A function that none defines is then a library's.
    /// Otherwise it is unknown, unless the jobs are of no build.
    pub fn cover_whole_build(&mut self) {
        self.has_whole_build = true;
        self.settled.take();
    }

    /// Says that some source of the project got no job, so that what it defines and includes is unknown.
    pub fn miss_source(&mut self) {
        (self.has_unread_source, self.has_unknown_includer) = (true, true);
        self.settled.take();
    }

    /// Whether some unit has read the file at the canonical `path`.
    pub fn has_read(&self, path: &Path) -> bool {
        self.fingerprints.contains_key(path)
    }

    /// Why the unit of the file at the canonical `path` wasn't read, if it wasn't.
    pub fn failure(&self, path: &Path) -> Option<&str> {
        self.failures.get(path).filter(|_| !(is_header(path) && self.has_read(path))).map(String::as_str)
    }

    /// Links the units, and proves and compiles their edits. Otherwise the first call of [`Project::file`] does.
    pub fn settle(&self) {
        self.settle_with(&());
    }

    /// The same, and gives the units whose edits the compiler gave no answer on.
    pub(super) fn settle_with(&self, progress: &dyn Progress) -> &[(PathBuf, String)] {
        self.settled(progress).as_ref().map_or(&[], |settled| &settled.unconfirmed)
    }

    fn settled(&self, progress: &dyn Progress) -> &Result<Settled, String> {
        // Another thread of the pool may be waiting for this, and so must not be needed for it.
        self.settled.get_or_init(|| {
            std::thread::scope(|scope| {
                let pool =
                    rayon::ThreadPoolBuilder::new().num_threads(rayon::current_num_threads()).stack_size(STACK).build();
                let work = || self.recall_or_decide(progress);
                let work = move || pool.map_or_else(|_| work(), |pool| pool.install(work));
                scope.spawn(work).join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
            })
        })
    }

    fn recall_or_decide(&self, progress: &dyn Progress) -> Result<Settled, String> {
        // The order of the units decides which of several reasons is told, and jobs end in any order.
        let mut units = Vec::from_iter(&self.units);
        units.sort_by_key(|unit| (&unit.job.command.file, &unit.job.command.flags));
        let Some(Unit { job, result }) = units.first() else { return Ok(Settled::default()) };
        let signatures = job.signatures && job.task != Task::Check;
        let terms = Terms {
            task: job.task,
            verify: job.verify,
            refs: job.refs || signatures,
            signatures,
            accepted: if job.unsafe_fixes { Accepted::all() } else { job.accepted.clone() },
            unbuilt: self.unbuilt.iter().filter(|_| signatures).filter_map(|path| std::fs::read(path).ok()).collect(),
            distrusts_libraries: job.distrusts_libraries,
            omits_include: job.omits_include,
            is_complete: !self.has_unread_source
                && (!signatures || self.changed.is_empty())
                && (self.has_whole_build || !self.has_build),
            is_whole_program: self.jobs == 1 && !self.has_build,
        };
        let vetoes = self.vetoes(signatures, job.task);
        let key_in = |cache: &Cache| {
            let mut identities = units.iter().map(|unit| unit.result.identity).collect::<Option<Vec<Key>>>()?;
            identities.sort();
            Some(cache.results_key(&(&terms, identities), vetoes.iter().map(|(&path, veto)| (path, veto))))
        };
        let cache = result.worker.as_ref().and_then(|worker| worker.cache.as_deref());
        let slot = cache.and_then(|cache| Some((cache, key_in(cache)?)));
        if let Some(results) = slot.and_then(|(cache, key)| cache.recall_results(key)) {
            return Ok(Settled { results, unconfirmed: Vec::new() });
        }
        let settled = Rounds::new(&terms, &vetoes, self.unsaved.clone(), progress).run(&units)?;
        if let Some((cache, key)) = slot.filter(|_| settled.unconfirmed.is_empty()) {
            cache.remember_results(key, &settled.results);
        }
        Ok(settled)
    }

    /// Each wanted file that can be reported on, with what keeps it from being edited. With `all`, also the others.
    fn vetoes(&self, all: bool, task: Task) -> BTreeMap<&Path, Option<Reason>> {
        let system: BTreeSet<PathBuf> =
            self.system_headers.iter().filter_map(|it| Path::new(it).canonicalize().ok()).collect();
        let compiled: BTreeSet<&PathBuf> =
            self.units.iter().filter_map(|unit| Some(&unit.result.files.first()?.0)).collect();
        let veto = |path: &PathBuf| match self.vetoed.contains(path) {
            // An explanation is of one file, and tells what a run on all of them would do.
            _ if task != Task::Explain && !self.wanted.contains(path) => Some(Reason::NotGiven),
            true => Some(Reason::BrokenIncluder),
            false if system.contains(path) => Some(Reason::SystemHeader),
            false => (self.has_unknown_includer && (is_header(path) || !compiled.contains(path)))
                .then_some(Reason::UnreadIncluder),
        };
        let sound = self
            .fingerprints
            .keys()
            .filter(|path| (all || self.wanted.contains(*path)) && !self.changed.contains(*path));
        sound.map(|path| (path.as_path(), veto(path))).collect()
    }

    /// What is known of the file at the canonical `path`, provided that it still holds `bytes`.
    pub fn file(&self, path: &Path, bytes: &[u8]) -> Result<CppFile, String> {
        self.failure(path).map_or(Ok(()), Err)?;
        let fingerprint = self.fingerprints.get(path).filter(|_| self.wanted.contains(path));
        if *fingerprint.ok_or("no translation unit has it")? != LoweredFile::fingerprint(bytes)
            || self.changed.contains(path)
        {
            return Err(CHANGED.into());
        }
        let settled = self.settled(&()).as_ref()?;
        Ok(CppFile::new(source_of(bytes), settled.results.get(path).cloned().unwrap_or_default()))
    }
}
