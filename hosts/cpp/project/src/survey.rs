//! From files to a project: which units to read, and how each is compiled.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use sysm_base::host::batch::Role;
use sysm_cpp_extract::{Command, Compilers, Database, Failure, is_c_source, is_header};

use crate::cache::{Cache, CacheOptions, Roots};
use crate::error::Error;
use crate::link::unread::{self, Unbuilt};
use crate::options::{Options, Task};
use crate::progress::{Progress, Stage};
use crate::project::{Intake, Project};
use crate::read::{Reader, Worker};
use crate::texts::Texts;
use crate::unit::{Job, Outcome};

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

    /// The file at a path with no symbolic links, which may be only in memory.
    pub fn canonical(path: &Path, role: Role) -> Self {
        Given { path: path.into(), canonical: path.into(), role }
    }
}

/// How to read a project. Every unit of its build is read, so that a file gets the same answer whatever else is given.
#[derive(Clone, Debug)]
pub struct Survey {
    pub options: Options,
    /// The files that an editor holds.
    pub unsaved: Texts,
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
#[derive(Debug)]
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
    pub cache_error: Option<Error>,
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
        let (options, cache) = (Options::new(task), Some(CacheOptions::default()));
        let (unsaved, build, flags, project_flags, query_drivers, only_given, is_partial) = Default::default();
        Survey { options, unsaved, build, flags, project_flags, query_drivers, only_given, is_partial, cache }
    }

    /// Reads, links and proves.
    pub fn run(&self, worker: Worker, given: &[Given], progress: &dyn Progress) -> Result<Surveyed, Error> {
        let database_paths = Vec::from_iter(
            given.iter().map(|file| self.database_for(&file.path).or_else(|| self.database_for(&file.canonical))),
        );
        let databases = self.open(database_paths.iter().flatten())?;
        let (cache, cache_error) = match self.open_cache(&worker, &databases, given) {
            Ok(cache) => (cache, None),
            Err(error) => (None, Some(error)),
        };
        if cache.is_none() {
            worker.find_libclang()?;
        }
        let (mut reader, mut project) = (self.reader(worker, cache), Intake::default());
        let (mut timeouts, mut guessed) = (BTreeSet::new(), BTreeSet::new());
        let (mut include_folders, mut forced_names) = (BTreeSet::new(), BTreeSet::new());
        let mut read = |commands: Vec<Command>, project: &mut Intake| {
            self.read(&mut reader, commands, progress, |job, outcome| {
                if outcome.as_ref().is_err_and(|failure| failure.is_timeout) {
                    timeouts.insert(job.command.file.clone());
                }
                include_folders.extend(job.command.include_folders());
                forced_names.extend(job.command.forced_names().map(String::from));
                project.add(job, outcome);
            });
        };
        let paths: BTreeSet<&Path> = given.iter().map(|file| file.canonical.as_path()).collect();
        let (built, left): (Vec<_>, Vec<_>) =
            units_of(&databases).partition(|command| !self.only_given || paths.contains(&*command.file));
        let mut tried: BTreeSet<PathBuf> = built.iter().map(|command| command.file.clone()).collect();
        read(built.into_iter().cloned().collect(), &mut project);
        for (file, reason) in databases.values().flat_map(Database::unusable) {
            project.add_failure(file, Failure::new(reason));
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
                        guessed.insert(file.canonical.clone());
                    }
                }
            }
            read(commands, &mut project);
        }
        reader.worker.check_not_cancelled()?;
        if !left.is_empty() || self.is_partial {
            project.miss_source();
        }
        // A header that nothing includes and that doesn't stand alone is for some other build.
        let is_built = |path: &Path| {
            project.has_read(path) || timeouts.contains(path) || (tried.contains(path) && !is_header(path))
        };
        let found = given.iter().filter(|file| file.role == Role::Found && !is_c_source(&file.path));
        let skipped: BTreeSet<PathBuf> =
            found.filter(|file| !is_built(&file.canonical)).map(|file| file.canonical.clone()).collect();
        let wanted = given.iter().filter(|file| file.role != Role::Context && !is_c_source(&file.path));
        let wanted: BTreeSet<PathBuf> = wanted.map(|file| file.canonical.clone()).collect();
        let (mut unread, mut unfinished) = (BTreeMap::new(), BTreeMap::new());
        for file in tried.iter().filter(|file| !wanted.contains(*file) && !is_header(file)) {
            let list = if timeouts.contains(file) { &mut unfinished } else { &mut unread };
            list.extend(project.failure(file).map(|failure| (file.clone(), failure.reason.clone())));
        }
        let unbuilt = self.unbuilt(&databases, &project, &skipped);
        let project = Project::new(reader, project, wanted, unbuilt);
        unfinished.extend(project.settle(progress).iter().cloned());
        project.reader.rest();
        Ok(Surveyed {
            cache_error: cache_error.or(project.reader.cache.as_ref().and_then(|cache| cache.close().err())),
            response_files: databases.values().flat_map(Database::response_files).cloned().collect(),
            project,
            skipped,
            unread,
            unfinished,
            guessed,
            include_folders,
            forced_names,
        })
    }

    /// The files that another build may compile.
    fn unbuilt(&self, databases: &Databases, project: &Intake, skipped: &BTreeSet<PathBuf>) -> Vec<Unbuilt> {
        if self.options.task == Task::Check {
            return Vec::new();
        }
        let mut unbuilt = unread::files_beside(databases.values().flat_map(Database::files));
        unbuilt.extend(skipped.iter().cloned());
        unbuilt.retain(|path| !project.has_read(path));
        unbuilt.extend(project.only_newer_files());
        unbuilt.iter().filter_map(|path| Unbuilt::read(path, &self.unsaved)).collect()
    }

    /// Only fills the cache, with the share `index` of `count`, from 0, of the build that `folder` is in.
    /// Gives each unit's file, and why it wasn't read if it wasn't.
    pub fn index(
        &self,
        worker: Worker,
        folder: &Path,
        (index, count): (usize, usize),
        progress: &dyn Progress,
    ) -> Result<Vec<(PathBuf, Option<String>)>, Error> {
        let inside = folder.canonicalize().map_err(|error| Error::from(error).at(folder))?.join("any");
        let databases = self.open(&self.database_for(&inside))?;
        if databases.is_empty() {
            return Err(Error::NoDatabase);
        }
        let cache = self.open_cache(&worker, &databases, &[])?;
        let mut reader = self.reader(worker, cache);
        // Generated sources sort differently in another checkout if its build folder is elsewhere, and names don't.
        let mut commands = Vec::from_iter(units_of(&databases));
        commands.sort_by_key(|command| command.file.file_name());
        let mut units = Vec::new();
        self.read(
            &mut reader,
            commands.into_iter().skip(index).step_by(count).cloned().collect(),
            progress,
            |job, outcome| {
                units.push((job.command.file.clone(), outcome.err().map(|failure| failure.reason)));
            },
        );
        units.sort();
        reader.cache.ok_or(Error::NoCache)?.close().map(|()| units)
    }

    fn database_for(&self, file: &Path) -> Option<PathBuf> {
        self.build.as_deref().map(Database::file_at).or_else(|| Database::near(file))
    }

    fn open<'p>(&self, paths: impl IntoIterator<Item = &'p PathBuf>) -> Result<Databases, Error> {
        let mut compilers = Compilers::allowing(&self.query_drivers)?;
        let open = |path: &PathBuf| {
            let mut database = Database::open_with(path, &mut compilers)?;
            database.find_sources();
            Ok((path.clone(), database))
        };
        BTreeSet::from_iter(paths).into_iter().map(open).collect()
    }

    fn reader(&self, worker: Worker, cache: Option<Cache>) -> Reader {
        Reader::new(worker, Arc::new(self.options.clone()), self.unsaved.clone(), cache)
    }

    fn open_cache(&self, worker: &Worker, databases: &Databases, given: &[Given]) -> Result<Option<Cache>, Error> {
        let listed = databases.first_key_value();
        let build = listed.and_then(|(path, _)| Some(path.canonicalize().ok()?.parent()?.to_owned()));
        let Some(cache) = &self.cache else { return Ok(None) };
        let Some(folder) = cache.place(self.build.as_deref(), listed.map(|(path, _)| path.as_path()))? else {
            return Ok(None);
        };
        let roots = match build.zip(listed) {
            Some((build, (_, database))) => Roots::new(&build, database.files()),
            None => Roots::new(&std::env::current_dir().unwrap_or_default(), given.iter().map(|file| &*file.canonical)),
        };
        let tools = (&*worker.program, || worker.tools());
        let cache = Cache::open(&folder, cache, roots, tools, &self.options, self.unsaved.clone());
        cache.map(Some).map_err(|error| if matches!(error, Error::Io(_)) { error.at(&folder) } else { error })
    }

    fn read(
        &self,
        reader: &mut Reader,
        commands: Vec<Command>,
        progress: &dyn Progress,
        mut take: impl FnMut(&Job, Outcome) + Send,
    ) {
        let mut jobs = Vec::new();
        for mut command in commands {
            match command.add_flags(&self.project_flags).and_then(|()| command.add_trusted_flags(&self.flags)) {
                Ok(()) => jobs.push(Job::new(command)),
                Err(error) => take(&Job::new(command), Err(Failure::new(error))),
            }
        }
        reader.commands.extend(jobs.iter().map(|job| job.command.clone()));
        let take = Mutex::new(take);
        reader.read_all(&Vec::from_iter(&jobs), Stage::Reading, progress, |index, outcome| {
            take.lock().unwrap_or_else(PoisonError::into_inner)(&jobs[index], outcome);
        });
    }
}

/// An entry for a header only says how to read that by itself.
fn units_of(databases: &Databases) -> impl Iterator<Item = &Command> {
    let sources = databases.values().flat_map(|database| database.files().flat_map(|file| database.commands(file)));
    sources.filter(|command| !is_header(&command.file))
}
