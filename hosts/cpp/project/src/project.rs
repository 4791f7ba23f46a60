//! Many translation units, as one project.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashSet;
use sysm_base::{Edit, Reason};
use sysm_cpp_extract::{Failure, is_header, source_of};
use sysm_facts::Accepted;

use super::cache::{Cache, Key};
use super::draft::Solved;
use super::job::CHANGED;
use super::rounds::{Rounds, RunOptions, Settled, SitePlace};
use super::unread::Unbuilt;
use super::{CppFile, FileResult, Job, Progress, Task, UnitResult};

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
    unbuilt: Arc<[Unbuilt]>,
    unsaved: BTreeMap<PathBuf, Vec<u8>>,
    /// Each file that the compiler read, by the path that it found it at, with each fingerprint that it saw.
    inputs: FxHashSet<(OsString, u64)>,
    failures: BTreeMap<PathBuf, Failure>,
    changed: BTreeSet<PathBuf>,
    /// The headers of units that didn't compile. An edit to one can't be checked against those units.
    vetoed: BTreeSet<PathBuf>,
    has_unknown_includer: bool,
    /// The files of units with a standard later than C++23.
    newer: BTreeSet<PathBuf>,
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
    pub(super) fn add_failure(&mut self, file: &Path, mut failure: Failure) {
        self.inputs.extend(failure.inputs.drain(..).map(|input| (input.path.into(), input.fingerprint)));
        if !is_header(file) {
            self.has_unread_source = true;
            self.has_unknown_includer |= !failure.has_all_includes;
            self.vetoed.extend(failure.includes.drain(..));
        }
        self.failures.entry(file.into()).or_insert(failure);
    }

    fn add_unit(&mut self, job: &Job, mut result: UnitResult) {
        for (path, fingerprint) in &result.files {
            match self.fingerprints.get(path) {
                Some(known) if known == fingerprint => {}
                Some(_) => {
                    self.changed.insert(path.clone());
                }
                None => {
                    self.fingerprints.insert(path.clone(), *fingerprint);
                }
            }
        }
        if job.command.has_newer_standard() {
            self.newer.extend(result.files.iter().map(|(path, _)| path.clone()));
        }
        for input in std::mem::take(&mut result.inputs) {
            if input.is_system {
                self.system_headers.insert(input.path.clone().into());
            }
            self.inputs.insert((input.path.into(), input.fingerprint));
        }
        // An editor gives every job all that it holds, and each keeps only its own.
        let mut job = Job { headers: BTreeSet::new(), ..job.clone() };
        job.unsaved.retain(|(path, text)| {
            let path = path.canonicalize().unwrap_or(path.clone());
            let is_own = result.files.iter().any(|(own, _)| *own == path);
            self.unsaved.insert(path, text.clone());
            is_own || !job.is_for_editor
        });
        self.units.push(Unit { job, result });
    }

    /// Has the files at these canonical paths reported on.
    pub(super) fn want(&mut self, paths: impl IntoIterator<Item = PathBuf>) {
        self.wanted.extend(paths);
        self.settled.take();
    }

    /// Says that another build may compile these files.
    pub(super) fn set_unbuilt(&mut self, files: Vec<Unbuilt>) {
        self.unbuilt = files.into();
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

    /// Whether the file at the canonical `path` is compiled under a standard later than C++23, and so gets no edits.
    pub fn has_newer_standard(&self, path: &Path) -> bool {
        self.newer.contains(path)
    }

    /// The files that only such units read, if there are others, whose edits must not rest on these files' functions.
    pub(super) fn only_newer_files(&self) -> Vec<PathBuf> {
        let older = self.units.iter().filter(|unit| !self.newer.is_empty() && !unit.job.command.has_newer_standard());
        let older = BTreeSet::from_iter(older.flat_map(|unit| &unit.result.files).map(|(path, _)| path));
        self.newer.iter().filter(|path| !older.is_empty() && !older.contains(path)).cloned().collect()
    }

    /// Why the unit of the file at the canonical `path` wasn't read, if it wasn't.
    pub fn failure(&self, path: &Path) -> Option<&str> {
        if is_header(path) && self.has_read(path) {
            return None;
        }
        self.failures.get(path).map(|failure| failure.reason.as_str())
    }

    pub fn failures(&self) -> &BTreeMap<PathBuf, Failure> {
        &self.failures
    }

    pub fn inputs(&self) -> impl Iterator<Item = (&Path, u64)> {
        self.inputs.iter().map(|(path, fingerprint)| (Path::new(path), *fingerprint))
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
        self.settled.get_or_init(|| in_own_pool(|| self.recall_or_decide(progress)))
    }

    /// The order of the units decides which of several reasons is reported, and jobs end in any order.
    fn sorted_units(&self) -> Vec<&Unit> {
        let mut units = Vec::from_iter(&self.units);
        units.sort_by_key(|unit| (&unit.job.command.file, &unit.job.command.flags));
        units
    }

    pub(super) fn options(&self, job: &Job) -> RunOptions {
        let signatures = job.signatures && job.task != Task::Check;
        RunOptions {
            task: job.task,
            verify: job.verify,
            refs: job.refs || signatures,
            signatures,
            repeats: signatures && !job.is_for_editor,
            accepted: if job.unsafe_fixes { Accepted::all() } else { job.accepted.clone() },
            unbuilt: self.unbuilt.clone(),
            distrusts_libraries: job.distrusts_libraries,
            omits_include: job.omits_include,
            is_complete: !self.has_unread_source
                && (!signatures || self.changed.is_empty())
                && (self.has_whole_build || !self.has_build),
            is_whole_program: self.jobs == 1 && !self.has_build && !self.has_unread_source,
        }
    }

    /// Gives `work` the rounds that would settle it, and its units.
    fn with_rounds<T: Send>(
        &self,
        work: impl FnOnce(Rounds<'_>, &[&Unit]) -> Result<T, String> + Send,
    ) -> Result<T, String> {
        let units = self.sorted_units();
        let options = self.options(&units.first().ok_or("no unit was read")?.job);
        let vetoes = self.vetoes(options.signatures, options.task);
        in_own_pool(|| work(Rounds::new(&options, &vetoes, self.unsaved.clone(), &()), &units))
    }

    /// The solved program, which is solved again if the results came from the cache.
    pub(super) fn take_solved(&self) -> Result<Solved, String> {
        let kept = self.settled(&()).as_ref()?.solved.lock().ok().and_then(|mut solved| solved.take());
        kept.map_or_else(|| self.with_rounds(|rounds, units| rounds.solve(units)), Ok)
    }

    /// Whether it is known to have read just what `other` did, and so to have the same results.
    pub fn is_same_as(&self, other: &Project) -> bool {
        let [own, others] = [self, other].map(|project| project.settled(&()).as_ref().ok().and_then(|it| it.key));
        let [failed, others_failed] =
            [self, other].map(|it| Vec::from_iter(it.failures.iter().map(|(path, why)| (path, &why.reason))));
        own.is_some() && own == others && failed == others_failed
    }

    /// Whether it reports on the file at the canonical `path`, if only to say why that wasn't read.
    pub fn covers(&self, path: &Path) -> bool {
        self.wanted.contains(path) && (self.has_read(path) || self.failures.contains_key(path))
    }

    pub fn changes_signatures(&self) -> bool {
        self.units.first().is_some_and(|unit| unit.job.signatures)
    }

    pub(super) fn result(&self, path: &Path) -> Option<&FileResult> {
        self.settled(&()).as_ref().ok()?.results.get(path)
    }

    /// The edits of these sites and of all that are one change with them, proved and compiled with no others. Changes
    /// to signatures are chosen together, so one may rest on another.
    pub fn edits_by_themselves(&self, sites: &[SitePlace]) -> Result<BTreeMap<PathBuf, Vec<Edit>>, String> {
        let results = &self.settled(&()).as_ref()?.results;
        let groups =
            BTreeSet::from_iter(sites.iter().filter_map(|(path, at)| results.get(path)?.copies.get(at)?.group));
        let mut only = BTreeSet::from_iter(sites.iter().cloned());
        for (path, result) in results {
            let grouped = result.copies.iter().filter(|(_, copy)| copy.group.is_some_and(|it| groups.contains(&it)));
            only.extend(grouped.map(|(&at, _)| (path.clone(), at)));
        }
        let settled = self.with_rounds(|rounds, units| rounds.restricted_to(&only).run(units))?;
        let edited = settled.results.into_iter().filter(|(_, result)| result.has_edits());
        let edits = edited.map(|(path, result)| {
            let bytes = self.unsaved.get(&path).cloned().or_else(|| std::fs::read(&path).ok());
            let bytes = bytes.filter(|bytes| self.fingerprints.get(&path) == Some(&sysm_base::fingerprint(bytes)));
            let mut edits = result.edits_by_site(&source_of(&bytes.ok_or(CHANGED)?));
            edits.sort_by_key(|(edit, _)| edit.span);
            Ok((path, edits.into_iter().map(|(edit, _)| edit).collect()))
        });
        edits.collect()
    }

    fn recall_or_decide(&self, progress: &dyn Progress) -> Result<Settled, String> {
        let units = self.sorted_units();
        let Some(Unit { job, result }) = units.first() else { return Ok(Settled::default()) };
        let options = self.options(job);
        let vetoes = self.vetoes(options.signatures, job.task);
        let key_in = |cache: &Cache| {
            let mut identities = units.iter().map(|unit| unit.result.identity).collect::<Option<Vec<Key>>>()?;
            identities.sort();
            Some(cache.results_key(&(&options, identities), vetoes.iter().map(|(&path, veto)| (path, veto))))
        };
        let cache = result.worker.as_ref().and_then(|worker| worker.cache.as_deref());
        let slot = cache.and_then(|cache| Some((cache, key_in(cache)?)));
        if let Some(results) = slot.and_then(|(cache, key)| cache.recall_results(key)) {
            return Ok(Settled { results, key: slot.map(|(_, key)| key), ..Settled::default() });
        }
        let mut rounds = Rounds::new(&options, &vetoes, self.unsaved.clone(), progress);
        rounds.keeps_program = job.is_for_editor && !options.signatures;
        let mut settled = rounds.run(&units)?;
        if settled.unconfirmed.is_empty()
            && let Some((cache, key)) = slot
        {
            cache.remember_results(key, &settled.results);
            settled.key = Some(key);
        }
        Ok(settled)
    }

    /// Each wanted file that can be reported on, with what keeps it from being edited. With `all`, also the others.
    fn vetoes(&self, all: bool, task: Task) -> BTreeMap<&Path, Option<Reason>> {
        let system: BTreeSet<PathBuf> =
            self.system_headers.iter().filter_map(|it| Path::new(it).canonicalize().ok()).collect();
        let compiled: BTreeSet<&PathBuf> =
            self.units.iter().filter_map(|unit| Some(&unit.result.files.first()?.0)).collect();
        let veto = |path: &PathBuf| {
            // An explanation is of one file, and shows what a run on all of them would do.
            if task != Task::Explain && !self.wanted.contains(path) {
                Some(Reason::NotGiven)
            } else if self.vetoed.contains(path) {
                Some(Reason::BrokenIncluder)
            } else if self.newer.contains(path) {
                Some(Reason::NewStandard)
            } else if system.contains(path) {
                Some(Reason::SystemHeader)
            } else if self.has_unknown_includer && (is_header(path) || !compiled.contains(path)) {
                Some(Reason::UnreadIncluder)
            } else {
                None
            }
        };
        let sound = self
            .fingerprints
            .keys()
            .filter(|path| (all || self.wanted.contains(*path)) && !self.changed.contains(*path));
        sound.map(|path| (path.as_path(), veto(path))).collect()
    }

    /// The unit of the source file at `path`, if nothing else reads that file.
    pub(super) fn sole_unit(&self, path: &Path) -> Option<&Unit> {
        let mut readers = self.units.iter().filter(|unit| unit.result.files.iter().any(|(own, _)| own == path));
        let is_free = !self.vetoed.contains(path) && !self.failures.contains_key(path) && !is_header(path);
        readers.next().filter(|unit| is_free && unit.job.command.file == path && readers.next().is_none())
    }

    /// What is known of the file at the canonical `path`, provided that it still holds `bytes`.
    pub fn file(&self, path: &Path, bytes: &[u8]) -> Result<CppFile, String> {
        if let Some(reason) = self.failure(path) {
            return Err(reason.into());
        }
        let fingerprint = match self.fingerprints.get(path) {
            Some(&fingerprint) if self.wanted.contains(path) => fingerprint,
            _ => return Err("no translation unit has it".into()),
        };
        if fingerprint != sysm_base::fingerprint(bytes) || self.changed.contains(path) {
            return Err(CHANGED.into());
        }
        let settled = self.settled(&()).as_ref()?;
        Ok(CppFile::new(source_of(bytes), settled.results.get(path).cloned().unwrap_or_default()))
    }
}

/// A thread of the global pool may be waiting for `work`, and so must not be needed for it.
fn in_own_pool<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(rayon::current_num_threads()).stack_size(STACK).build();
    let work = move || match pool {
        Ok(pool) => pool.install(work),
        Err(_) => work(),
    };
    std::thread::scope(|scope| scope.spawn(work).join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
}
