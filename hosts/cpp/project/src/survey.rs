//! From files to a project: which units to read, and how each is compiled.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use rayon::prelude::*;
use sysm_cpp_extract::{Command, Compilers, Database, Failure, is_c_source, is_header};

use super::cache::{Cache, Roots};
use super::unread::{self, Unbuilt};
use super::{CacheOptions, Job, Progress, Project, Stage, Task, UnitResult, Worker};

/// Why a file is given.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// To be reported on, even if the build lacks it.
    Named,
    /// To be reported on if the build has it.
    Found,
    /// Only for what it says of the others.
    Context,
    /// To be reported on if the build has it, and else not read at all.
    Built,
}

/// A C or C++ file of a run.
#[derive(Clone, Debug)]
pub struct Given {
    /// Absolute, with its own name if it is a symbolic link.
    path: PathBuf,
    canonical: PathBuf,
    role: Role,
}

impl Given {
    /// The file at `path`, which must exist.
    pub fn new(path: &Path, role: Role) -> std::io::Result<Self> {
        let (path, canonical) = (std::path::absolute(path)?, path.canonicalize()?);
        let folder = path.parent().and_then(|folder| folder.canonicalize().ok());
        Ok(Given {
            path: folder.zip(path.file_name()).map_or(path.clone(), |(folder, name)| folder.join(name)),
            canonical,
            role,
        })
    }

    /// A file that is only in memory.
    pub fn unsaved(path: &Path, role: Role) -> Self {
        Given { path: path.into(), canonical: path.into(), role }
    }
}

/// How to read a project. Every unit of its build is read, so that a file gets the same answer whatever else is given.
#[derive(Clone, Debug)]
pub struct Survey {
    /// What is done with each unit. Its command is ignored.
    pub job: Job,
    /// The compilation database, or its folder. By default each file has the nearest one.
    pub build: Option<PathBuf>,
    /// Flags that every unit gets, as they are.
    pub flags: Vec<String>,
    /// Flags that every unit gets before those, with no more trust than a database has.
    pub project_flags: Vec<String>,
    /// Globs for the compilers that may be run to learn their headers and defaults.
    pub query_drivers: Vec<String>,
    /// Leaves the rest of the build unread, and so unknown.
    pub only_given: bool,
    /// Some file that should have been given couldn't be.
    pub is_partial: bool,
    /// `None` for no cache.
    pub cache: Option<CacheOptions>,
}

/// What came of a [`Survey`].
#[derive(Debug, Default)]
pub struct Surveyed {
    /// The project, settled.
    pub project: Project,
    /// The canonical paths of the files that were [found](Role::Found), and that the build doesn't compile.
    pub skipped: BTreeSet<PathBuf>,
    /// The units that weren't read and aren't reported on, each with the reason.
    pub unread: BTreeMap<PathBuf, String>,
    /// The units that aren't reported on and that ran out of time, or whose edits the compiler gave no answer on.
    pub unfinished: BTreeMap<PathBuf, String>,
    /// Why the cache couldn't be written.
    pub cache_error: Option<String>,
    /// The given sources that the build doesn't compile, and that were read with a neighbour's flags.
    pub guessed: BTreeSet<PathBuf>,
    /// The folders in which the flags have headers sought, and the headers that they include.
    pub include_folders: BTreeSet<PathBuf>,
    pub forced_names: BTreeSet<String>,
    pub response_files: Vec<PathBuf>,
}

/// The databases of a run, by their paths.
type Databases = BTreeMap<PathBuf, Database>;

impl Survey {
    /// One with the defaults of the command line.
    pub fn new(task: Task) -> Self {
        let (job, cache) = (Job::new(Command::alone(Path::new(""), &[]), task), Some(CacheOptions::default()));
        let (build, flags, project_flags, query_drivers, only_given, is_partial) = Default::default();
        Survey { job, build, flags, project_flags, query_drivers, only_given, is_partial, cache }
    }

    /// Reads, links and proves.
    pub fn run(&self, worker: Worker, given: &[Given], progress: &dyn Progress) -> Result<Surveyed, String> {
        let database_paths = Vec::from_iter(
            given.iter().map(|file| self.database_for(&file.path).or_else(|| self.database_for(&file.canonical))),
        );
        let databases = self.open(database_paths.iter().flatten())?;
        let (mut surveyed, mut timeouts) = (Surveyed::default(), BTreeSet::new());
        surveyed.response_files = databases.values().flat_map(Database::response_files).cloned().collect();
        let worker = self.with_cache(worker, &databases, given).unwrap_or_else(|(worker, trouble)| {
            surveyed.cache_error = Some(trouble);
            *worker
        });
        let mut read = |commands: Vec<Command>, project: &mut Project| {
            self.read(&worker, commands, progress, |job, outcome| {
                if outcome.as_ref().is_err_and(|failure| failure.is_timeout) {
                    timeouts.insert(job.command.file.clone());
                }
                surveyed.include_folders.extend(job.command.include_folders());
                surveyed.forced_names.extend(job.command.forced_names().map(String::from));
                project.add_context(job, outcome);
            });
        };
        let project = &mut surveyed.project;
        let paths: BTreeSet<&Path> = given.iter().map(|file| file.canonical.as_path()).collect();
        let (built, left): (Vec<_>, Vec<_>) =
            units_of(&databases).partition(|command| !self.only_given || paths.contains(&*command.file));
        let mut tried: BTreeSet<PathBuf> = built.iter().map(|command| command.file.clone()).collect();
        read(built.into_iter().cloned().collect(), project);
        for (file, reason) in databases.values().flat_map(Database::unusable) {
            project.add_failure(file, Failure::from(reason.to_owned()));
            tried.insert(file.into());
        }
        // If the nearest database covers none of the given files, they are read with the given flags.
        let is_foreign =
            self.build.is_none() && !self.flags.is_empty() && paths.iter().all(|path| !project.has_read(path));
        // A header is read through the sources that include it, and by itself only if none does.
        for reads_headers in [false, true] {
            let mut commands = Vec::new();
            for (file, database_path) in
                given.iter().zip(&database_paths).filter(|(file, _)| is_header(&file.path) == reads_headers)
            {
                let database = database_path.as_ref().map(|database_path| &databases[database_path]);
                let is_known = project.has_read(&file.canonical) || tried.contains(&file.canonical);
                let may_guess = database.is_none() || is_foreign || (reads_headers && file.role == Role::Found);
                if !is_known && (file.role == Role::Named || may_guess) {
                    let own = database
                        .and_then(|it| it.commands(&file.canonical).first().cloned().or_else(|| it.guess(&file.path)));
                    commands.push(own.unwrap_or_else(|| Command::alone(&file.path, &[])).for_file(&file.path));
                    tried.insert(file.canonical.clone());
                    if database.is_some() && !reads_headers {
                        surveyed.guessed.insert(file.canonical.clone());
                    }
                }
            }
            read(commands, project);
        }
        worker.check_not_cancelled()?;
        if left.is_empty() {
            project.cover_whole_build()
        } else {
            project.miss_source()
        }
        if self.is_partial {
            project.miss_source();
        }
        // A header that nothing includes and that doesn't stand alone is for some other build.
        let is_built = |path: &Path| {
            project.has_read(path) || timeouts.contains(path) || (tried.contains(path) && !is_header(path))
        };
        let found = given.iter().filter(|file| file.role == Role::Found && !is_c_source(&file.path));
        surveyed.skipped = found.filter(|file| !is_built(&file.canonical)).map(|file| file.canonical.clone()).collect();
        let wanted = given.iter().filter(|file| file.role != Role::Context && !is_c_source(&file.path));
        let wanted: BTreeSet<PathBuf> = wanted.map(|file| file.canonical.clone()).collect();
        for file in tried.iter().filter(|file| !wanted.contains(*file) && !is_header(file)) {
            let list = if timeouts.contains(file) { &mut surveyed.unfinished } else { &mut surveyed.unread };
            list.extend(project.failure(file).map(|reason| (file.clone(), reason.to_owned())));
        }
        project.want(wanted);
        if self.job.task != Task::Check {
            let mut unbuilt = unread::files_beside(databases.values().flat_map(Database::files));
            unbuilt.extend(surveyed.skipped.iter().cloned());
            unbuilt.retain(|path| !project.has_read(path));
            unbuilt.extend(project.only_newer_files());
            project.set_unbuilt(unbuilt.iter().filter_map(|path| Unbuilt::read(path, &self.job.unsaved)).collect());
        }
        surveyed.unfinished.extend(project.settle_with(progress).iter().cloned());
        surveyed.cache_error = surveyed.cache_error.or(worker.cache.and_then(|cache| cache.close().err()));
        Ok(surveyed)
    }

    /// Only fills the cache, with the share `index` of `count`, from 0, of the build that `folder` is in.
    /// Gives each unit's file, and why it wasn't read if it wasn't.
    pub fn index(
        &self,
        worker: Worker,
        folder: &Path,
        (index, count): (usize, usize),
        progress: &dyn Progress,
    ) -> Result<Vec<(PathBuf, Option<String>)>, String> {
        let inside = folder.canonicalize().map_err(|error| format!("{}: {error}", folder.display()))?.join("any");
        let databases = self.open(&self.database_for(&inside))?;
        if databases.is_empty() {
            return Err("there is no compile_commands.json to index; name its folder with -p".into());
        }
        let worker = self.with_cache(worker, &databases, &[]).map_err(|(_, trouble)| trouble)?;
        // Generated sources sort differently in another checkout if its build folder is elsewhere, and names don't.
        let mut commands = Vec::from_iter(units_of(&databases));
        commands.sort_by_key(|command| command.file.file_name());
        let mut units = Vec::new();
        self.read(
            &worker,
            commands.into_iter().skip(index).step_by(count).cloned().collect(),
            progress,
            |job, outcome| {
                units.push((job.command.file.clone(), outcome.err().map(|failure| failure.reason)));
            },
        );
        units.sort();
        worker.cache.ok_or("there is no cache to fill")?.close().map(|()| units)
    }

    fn database_for(&self, file: &Path) -> Option<PathBuf> {
        self.build.as_deref().map(Database::file_at).or_else(|| Database::near(file))
    }

    fn open<'p>(&self, paths: impl IntoIterator<Item = &'p PathBuf>) -> Result<Databases, String> {
        let mut compilers = Compilers::allowing(&self.query_drivers)?;
        let open = |path: &PathBuf| {
            let mut database = Database::open_with(path, &mut compilers)?;
            database.find_sources();
            Ok((path.clone(), database))
        };
        BTreeSet::from_iter(paths).into_iter().map(open).collect()
    }

    fn with_cache(
        &self,
        mut worker: Worker,
        databases: &Databases,
        given: &[Given],
    ) -> Result<Worker, (Box<Worker>, String)> {
        let listed = databases.first_key_value();
        let build = listed.and_then(|(path, _)| Some(path.canonicalize().ok()?.parent()?.to_owned()));
        let Some(options) = &self.cache else { return Ok(worker) };
        let folder = match options.place(self.build.as_deref(), listed.map(|(path, _)| path.as_path())) {
            Ok(Some(folder)) => folder,
            Ok(None) => return Ok(worker),
            Err(reason) => return Err((Box::new(worker), reason)),
        };
        let roots = match build.zip(listed) {
            Some((build, (_, database))) => Roots::new(&build, database.files()),
            None => Roots::new(&std::env::current_dir().unwrap_or_default(), given.iter().map(|file| &*file.canonical)),
        };
        match worker.identity().and_then(|tools| Cache::open(&folder, options, roots, tools, &self.job.unsaved)) {
            Ok(cache) => worker.cache = Some(Arc::new(cache)),
            Err(error) => return Err((Box::new(worker), format!("{}: {error}", folder.display()))),
        }
        Ok(worker)
    }

    fn read(
        &self,
        worker: &Worker,
        commands: Vec<Command>,
        progress: &dyn Progress,
        take: impl FnMut(&Job, Result<UnitResult, Failure>) + Send,
    ) {
        let take = Mutex::new(take);
        let take = |job: &Job, outcome| (take.lock().unwrap_or_else(PoisonError::into_inner))(job, outcome);
        let job = |mut command: Command| {
            let added = command.add_flags(&self.project_flags).and_then(|()| command.add_trusted_flags(&self.flags));
            let job = Job { command, ..self.job.clone() };
            if let Err(reason) = added {
                take(&job, Err(reason.into()));
                return None;
            }
            Some(job)
        };
        let is_missing = |job: &Job| match worker.recall(job) {
            Some(outcome) => {
                take(job, outcome);
                false
            }
            None => true,
        };
        let mut missing: Vec<Job> = commands.into_par_iter().filter_map(job).filter(is_missing).collect();
        if missing.is_empty() {
            return;
        }
        // The run is shortest if the slow ones don't come last.
        missing.sort_by_cached_key(|job| std::cmp::Reverse(job.command.file.metadata().map_or(0, |file| file.len())));
        progress.begin(Stage::Reading, missing.len());
        missing.iter().par_bridge().for_each(|job| {
            take(job, worker.run_afresh(job));
            progress.advance();
        });
    }
}

/// An entry for a header only says how to read that by itself.
fn units_of(databases: &Databases) -> impl Iterator<Item = &Command> {
    let sources = databases.values().flat_map(|database| database.files().flat_map(|file| database.commands(file)));
    sources.filter(|command| !is_header(&command.file))
}
