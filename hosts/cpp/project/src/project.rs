//! Many translation units, as one project.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use rustc_hash::FxHashSet;
use sysm_base::{Edit, Reason};
use sysm_cpp_extract::{Failure, is_header, source_of};
use sysm_facts::Memo;

use crate::cache::Cache;
use crate::error::Error;
use crate::kept::Kept;
use crate::key::Key;
use crate::link::unread::{Coverage, Unbuilt};
use crate::options::Task;
use crate::progress::Progress;
use crate::read::Reader;
use crate::report::{CppFile, FileResult};
use crate::rounds::{Rounds, Settled, SitePlace};
use crate::unit::{Answer, Job, Outcome, Unit};

/// The walks over a function's flow graph can be deep.
const STACK: usize = 64 << 20;

/// The units of one run, and what is found in them.
/// A header is edited only where every unit that includes it agrees.
#[derive(Debug)]
pub struct Project {
    pub(crate) reader: Reader,
    pub(crate) coverage: Coverage,
    read: Intake,
    wanted: BTreeSet<PathBuf>,
    settled: OnceLock<Result<Settled, Error>>,
}

/// What the units have said so far.
#[derive(Debug, Default)]
pub(crate) struct Intake {
    units: Vec<Unit>,
    /// Each file that some unit has, other than as a system header.
    fingerprints: BTreeMap<PathBuf, u64>,
    system_headers: FxHashSet<OsString>,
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
    has_unread_source: bool,
}

impl Intake {
    pub fn add(&mut self, job: &Job, outcome: Outcome) {
        self.jobs += usize::from(!is_header(&job.command.file));
        self.has_build |= !job.command.is_alone();
        match outcome {
            Ok(answer) => self.add_unit(job, answer),
            Err(failure) => self.add_failure(&job.command.file, failure),
        }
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

    fn add_unit(&mut self, job: &Job, mut result: Answer) {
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
        self.units.push(Unit { job: job.clone(), answer: result });
    }

    /// Says that some source of the project got no job, so that what it defines and includes is unknown.
    pub fn miss_source(&mut self) {
        (self.has_unread_source, self.has_unknown_includer) = (true, true);
    }

    /// Whether some unit has read the file at the canonical `path`.
    pub fn has_read(&self, path: &Path) -> bool {
        self.fingerprints.contains_key(path)
    }

    /// The files that only units with a newer standard read, if there are others, whose edits must not rest on those.
    pub(super) fn only_newer_files(&self) -> Vec<PathBuf> {
        let older = self.units.iter().filter(|unit| !self.newer.is_empty() && !unit.job.command.has_newer_standard());
        let older = BTreeSet::from_iter(older.flat_map(|unit| &unit.answer.files).map(|(path, _)| path));
        self.newer.iter().filter(|path| !older.is_empty() && !older.contains(path)).cloned().collect()
    }

    /// Why the unit of the file at the canonical `path` wasn't read, if it wasn't.
    pub fn failure(&self, path: &Path) -> Option<&Failure> {
        self.failures.get(path).filter(|_| !(is_header(path) && self.has_read(path)))
    }
}

impl Project {
    /// It reports on the `wanted` files, by their canonical paths. Another build may compile the `unbuilt` ones.
    pub(crate) fn new(reader: Reader, mut read: Intake, wanted: BTreeSet<PathBuf>, unbuilt: Vec<Unbuilt>) -> Self {
        // The order of the units decides which of several reasons is reported, and jobs end in any order.
        let order = |unit: &Unit| (unit.job.command.file.clone(), unit.job.command.flags.clone());
        read.units.sort_by_cached_key(order);
        let coverage = Coverage {
            is_complete: !read.has_unread_source && (!reader.options.signatures || read.changed.is_empty()),
            is_whole_program: read.jobs == 1 && !read.has_build && !read.has_unread_source,
            unbuilt,
        };
        Project { reader, coverage, read, wanted, settled: OnceLock::new() }
    }

    pub fn has_read(&self, path: &Path) -> bool {
        self.read.has_read(path)
    }

    pub fn failure(&self, path: &Path) -> Option<&Failure> {
        self.read.failure(path)
    }

    /// Whether the file at the canonical `path` is compiled under a standard later than C++23, and so gets no edits.
    pub fn has_newer_standard(&self, path: &Path) -> bool {
        self.read.newer.contains(path)
    }

    pub fn failures(&self) -> &BTreeMap<PathBuf, Failure> {
        &self.read.failures
    }

    pub fn inputs(&self) -> impl Iterator<Item = (&Path, u64)> {
        self.read.inputs.iter().map(|(path, fingerprint)| (Path::new(path), *fingerprint))
    }

    /// Links the units, and proves and compiles their edits. Gives the units whose edits the compiler gave no answer on.
    pub(super) fn settle(&self, progress: &dyn Progress) -> &[(PathBuf, String)] {
        self.settled(progress).as_ref().map_or(&[], |settled| &settled.unconfirmed)
    }

    fn settled(&self, progress: &dyn Progress) -> &Result<Settled, Error> {
        self.settled.get_or_init(|| self.recall_or_decide(progress))
    }

    /// Gives `work` the rounds that would settle it, and its units.
    fn with_rounds<T: Send>(
        &self,
        progress: &dyn Progress,
        work: impl FnOnce(Rounds<'_>, &[&Unit]) -> Result<T, Error> + Send,
    ) -> Result<T, Error> {
        let (vetoes, units) = (self.vetoes(), Vec::from_iter(&self.read.units));
        let (first, cache) = (&units.first().ok_or(Error::NoUnit)?.job.command.file, self.reader.cache.as_ref());
        let memo = match cache {
            Some(cache) => cache.recall_memo(first),
            None if self.reader.options.repeats() => Memo::open(&[]),
            None => Memo::default(),
        };
        let rounds = Rounds::new(&self.reader, &self.coverage, &vetoes, progress, memo.clone());
        let outcome = in_own_pool(|| work(rounds, &units));
        if let Some(cache) = cache.filter(|_| outcome.is_ok()) {
            cache.remember_memo(first, &memo);
        }
        self.reader.rest();
        outcome
    }

    /// The solved program, which is solved again if the results came from the cache.
    pub(super) fn take_kept(&self) -> Result<Kept, Error> {
        let kept = self.settled(&()).as_ref().map_err(Error::clone)?.kept.lock().ok().and_then(|mut kept| kept.take());
        kept.map_or_else(|| self.with_rounds(&(), |rounds, units| rounds.solve(units)), Ok)
    }

    /// Whether it is known to have read just what `other` did, and so to have the same results.
    pub fn is_same_as(&self, other: &Project) -> bool {
        let [own, others] = [self, other].map(|project| project.settled(&()).as_ref().ok().and_then(|it| it.key));
        let [failed, others_failed] =
            [self, other].map(|it| Vec::from_iter(it.read.failures.iter().map(|(path, why)| (path, &why.reason))));
        own.is_some() && own == others && failed == others_failed
    }

    /// Whether it reports on the file at the canonical `path`, if only to say why that wasn't read.
    pub fn covers(&self, path: &Path) -> bool {
        self.wanted.contains(path) && (self.has_read(path) || self.read.failures.contains_key(path))
    }

    pub fn changes_signatures(&self) -> bool {
        self.reader.options.signatures
    }

    pub(super) fn result(&self, path: &Path) -> Option<&FileResult> {
        self.settled(&()).as_ref().ok()?.results.get(path)
    }

    /// The edits of these sites and of all that are one change with them, proved and compiled with no others. Changes
    /// to signatures are chosen together, so one may rest on another.
    pub fn edits_by_themselves(&self, sites: &[SitePlace]) -> Result<BTreeMap<PathBuf, Vec<Edit>>, Error> {
        let results = &self.settled(&()).as_ref().map_err(Error::clone)?.results;
        let groups =
            BTreeSet::from_iter(sites.iter().filter_map(|(path, at)| results.get(path)?.copies.get(at)?.group));
        let mut only = BTreeSet::from_iter(sites.iter().cloned());
        for (path, result) in results {
            let grouped = result.copies.iter().filter(|(_, copy)| copy.group.is_some_and(|it| groups.contains(&it)));
            only.extend(grouped.map(|(&at, _)| (path.clone(), at)));
        }
        let settled = self.with_rounds(&(), |rounds, units| rounds.restricted_to(&only).run(units))?;
        let edited = settled.results.into_iter().filter(|(_, result)| result.has_edits());
        let edits = edited.map(|(path, result)| {
            let bytes = self.reader.unsaved.read_as_seen(&path, self.read.fingerprints[&path])?;
            let mut edits = result.edits_by_site(&source_of(&bytes));
            edits.sort_by_key(|(edit, _)| edit.span);
            Ok((path, edits.into_iter().map(|(edit, _)| edit).collect()))
        });
        edits.collect()
    }

    fn recall_or_decide(&self, progress: &dyn Progress) -> Result<Settled, Error> {
        if self.read.units.is_empty() {
            return Ok(Settled::default());
        }
        let options = &*self.reader.options;
        let key_in = |cache: &Cache| {
            let mut identities =
                self.read.units.iter().map(|unit| unit.answer.identity).collect::<Option<Vec<Key>>>()?;
            identities.sort();
            Some(cache.results_key(&(options, &self.coverage, identities), self.vetoes().into_iter()))
        };
        let slot = self.reader.cache.as_ref().and_then(|cache| Some((cache, key_in(cache)?)));
        if let Some(results) = slot.and_then(|(cache, key)| cache.recall_results(key)) {
            return Ok(Settled { results, key: slot.map(|(_, key)| key), ..Settled::default() });
        }
        let mut settled = self.with_rounds(progress, |mut rounds, units| {
            rounds.keeps_program = options.is_for_editor && !options.signatures;
            rounds.run(units)
        })?;
        if settled.unconfirmed.is_empty()
            && let Some((cache, key)) = slot
        {
            cache.remember_results(key, &settled.results);
            settled.key = Some(key);
        }
        Ok(settled)
    }

    /// Each wanted file that can be reported on, with what keeps it from being edited. With signatures, also the others.
    fn vetoes(&self) -> BTreeMap<&Path, Option<Reason>> {
        let (all, task) = (self.reader.options.signatures, self.reader.options.task);
        let system: BTreeSet<PathBuf> =
            self.read.system_headers.iter().filter_map(|it| Path::new(it).canonicalize().ok()).collect();
        let compiled: BTreeSet<&PathBuf> =
            self.read.units.iter().filter_map(|unit| Some(&unit.answer.files.first()?.0)).collect();
        let veto = |path: &PathBuf| {
            // An explanation is of one file, and shows what a run on all of them would do.
            if task != Task::Explain && !self.wanted.contains(path) {
                Some(Reason::NotGiven)
            } else if self.read.vetoed.contains(path) {
                Some(Reason::BrokenIncluder)
            } else if self.read.newer.contains(path) {
                Some(Reason::NewStandard)
            } else if system.contains(path) {
                Some(Reason::SystemHeader)
            } else if self.read.has_unknown_includer && (is_header(path) || !compiled.contains(path)) {
                Some(Reason::UnreadIncluder)
            } else {
                None
            }
        };
        let sound = self
            .read
            .fingerprints
            .keys()
            .filter(|path| (all || self.wanted.contains(*path)) && !self.read.changed.contains(*path));
        sound.map(|path| (path.as_path(), veto(path))).collect()
    }

    /// The unit of the source file at `path`, if nothing else reads that file.
    pub(super) fn sole_unit(&self, path: &Path) -> Option<&Unit> {
        let mut readers = self.read.units.iter().filter(|unit| unit.answer.files.iter().any(|(own, _)| own == path));
        let is_free = !self.read.vetoed.contains(path) && !self.read.failures.contains_key(path) && !is_header(path);
        readers.next().filter(|unit| is_free && unit.job.command.file == path && readers.next().is_none())
    }

    /// What is known of the file at the canonical `path`, provided that it still holds `bytes`.
    pub fn file(&self, path: &Path, bytes: &[u8]) -> Result<CppFile, Error> {
        if let Some(failure) = self.failure(path) {
            return Err(failure.clone().into());
        }
        let fingerprint = match self.read.fingerprints.get(path) {
            Some(&fingerprint) if self.wanted.contains(path) => fingerprint,
            _ => return Err(Error::NotRead),
        };
        if fingerprint != sysm_base::fingerprint(bytes) || self.read.changed.contains(path) {
            return Err(Error::Changed);
        }
        let settled = self.settled(&()).as_ref().map_err(Error::clone)?;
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
