//! The C++ files among the paths: how each is compiled, and reading them all before any is reported.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use indicatif::{ProgressBar, ProgressStyle};
use rayon::prelude::*;
use sysm_driver::cpp::{self, Command, CppFile, Database, Job, Models, Project, Task, Verdict, Worker};

use crate::console::{self, counted};
use crate::outcome::Reason;
use crate::paths::Entry;
use crate::{Outcome, input};

/// The hidden command that reads one translation unit.
pub(crate) const WORKER_COMMAND: &str = "cpp-worker";

#[derive(clap::Args, Default)]
pub(crate) struct CppArgs {
    /// The folder with compile_commands.json [default: the nearest one above each C++ file]
    #[arg(short = 'p', long, value_name = "BUILD_DIR")]
    build_dir: Option<PathBuf>,

    /// A file that says what a library's types and functions do; may be repeated
    #[arg(long = "models", value_name = "FILE")]
    model_files: Vec<PathBuf>,

    /// Take a library function with no body and no model to keep every pointer that it is given
    #[arg(long)]
    distrust_libraries: bool,

    /// Flags for the C++ compiler, such as -std=c++17 -Iinclude
    #[arg(last = true, value_name = "FLAGS")]
    flags: Vec<String>,
}

impl CppArgs {
    /// The texts of the model files, which have no mistakes.
    fn models(&self) -> Result<Vec<String>, Reason> {
        let read = |path: &PathBuf| {
            let text = std::fs::read_to_string(path)
                .map_err(|error| format!("{}: {}", path.display(), input::unreadable(error)))?;
            Models::default()
                .add(&text)
                .map_err(|mistake| format!("{}:{}: {}", path.display(), mistake.line, mistake.message))?;
            Ok(text)
        };
        self.model_files.iter().map(read).collect()
    }
}

pub(crate) fn is_cpp(path: &Path) -> bool {
    cpp::is_source(path) || cpp::is_header(path)
}

pub(crate) fn serve() -> Outcome {
    cpp::serve().map_or_else(console::fail, |()| Outcome::Done)
}

/// What to do with each translation unit.
pub(crate) struct Plan<'a> {
    pub(crate) args: &'a CppArgs,
    pub(crate) task: Task,
    pub(crate) verify: bool,
    pub(crate) unsafe_fixes: bool,
    pub(crate) refs: bool,
}

/// Every C++ file of a run, analysed.
#[derive(Default)]
pub(crate) struct Analysed {
    project: Project,
    /// Why none could be.
    obstacle: Option<Reason>,
    /// How many copies met each fate.
    fates: Mutex<BTreeMap<String, usize>>,
}

impl Analysed {
    pub(crate) fn open(&self, path: &Path, bytes: &[u8]) -> Result<CppFile, Reason> {
        self.obstacle.clone().map_or(Ok(()), Err)?;
        let file = self.project.file(&path.canonicalize().map_err(input::unreadable)?, bytes)?;
        if let Ok(mut fates) = self.fates.lock() {
            for copy in file.copies() {
                let fate = if let Verdict::Stays(reason) = &copy.verdict {
                    format!("kept: {reason}")
                } else {
                    "can move".into()
                };
                *fates.entry(fate).or_default() += 1;
            }
        }
        Ok(file)
    }

    /// Prints how many copies move, and how many stay for each reason.
    pub(crate) fn print_stats(&self) {
        let mut fates = Vec::from_iter(self.fates.lock().map(|fates| fates.clone()).unwrap_or_default());
        fates.sort_by_key(|(_, count)| std::cmp::Reverse(*count));
        fates.iter().for_each(|(fate, count)| console::note(&format!("{count:>7}  {fate}")));
    }
}

impl Plan<'_> {
    /// Reads the C++ files among `entries`, and drops those that a folder has but the build doesn't.
    pub(crate) fn analyse(&self, entries: &mut Vec<Entry>) -> Result<Analysed, Reason> {
        // A C file is only read for what its functions do.
        let has_cpp = entries.iter().any(|entry| is_cpp(&entry.path));
        let is_c = |entry: &mut Entry| {
            (has_cpp || !entry.is_named)
                && entry.problem.is_none()
                && cpp::is_c_source(&entry.path)
                && entry.path.is_file()
        };
        let c_files: Vec<PathBuf> =
            entries.extract_if(.., is_c).filter_map(|entry| entry.path.canonicalize().ok()).collect();
        let is_readable =
            |entry: &Entry| entry.problem.is_none() && is_cpp(&entry.path) && input::check_size(&entry.path).is_ok();
        let canonical = |entry: &Entry| entry.path.canonicalize().ok().filter(|_| is_readable(entry));
        let files: Vec<(PathBuf, bool)> =
            entries.iter().filter_map(|entry| Some((canonical(entry)?, entry.is_named))).collect();
        if files.is_empty() {
            return Ok(Analysed::default());
        }
        let models = self.args.models()?;
        let worker = match Worker::of_this_program(WORKER_COMMAND) {
            Ok(worker) => worker,
            Err(reason) => return Ok(Analysed { obstacle: Some(reason), ..Analysed::default() }),
        };
        let headers: BTreeSet<PathBuf> =
            files.iter().map(|(path, _)| path.clone()).filter(|path| cpp::is_header(path)).collect();
        let (mut analysed, mut databases, mut skipped) = (Analysed::default(), BTreeMap::new(), BTreeSet::new());
        let mut read = BTreeSet::new();
        // A header is read through the sources that include it, and by itself only if none does.
        for reads_headers in [false, true] {
            let mut commands = Vec::new();
            for (path, is_named) in files
                .iter()
                .filter(|(path, _)| headers.contains(path) == reads_headers && !analysed.project.has_read(path))
            {
                let found = self.commands(path, *is_named || reads_headers, &mut databases)?;
                if found.is_empty() {
                    skipped.insert(path);
                }
                commands.extend(found);
            }
            for path in c_files.iter().filter(|_| !reads_headers) {
                commands.extend(self.commands(path, false, &mut databases)?);
            }
            read.extend(commands.iter().map(|command| command.file.clone()));
            let others = if reads_headers { BTreeSet::new() } else { headers.clone() };
            self.read_all(&worker, commands, &others, &models, &mut analysed.project);
        }
        if databases.values().flat_map(Database::files).all(|file| read.contains(file)) {
            analysed.project.cover_whole_build();
        }
        if entries
            .iter()
            .any(|entry| entry.problem.is_some() || (cpp::is_source(&entry.path) && canonical(entry).is_none()))
        {
            analysed.project.miss_source();
        }
        for (path, reason) in c_files.iter().filter_map(|path| Some((path, analysed.project.failure(path)?))) {
            console::note(&format!("The functions of {} are unknown, since {reason}", path.display()));
        }
        analysed.project.settle();
        // A header that nothing includes and that doesn't stand alone is for some other build.
        skipped.extend(
            files
                .iter()
                .filter(|(path, is_named)| !is_named && headers.contains(path) && !analysed.project.has_read(path))
                .map(|(path, _)| path),
        );
        entries.retain(|entry| canonical(entry).is_none_or(|path| !skipped.contains(&path)));
        if !skipped.is_empty() {
            console::note(&format!(
                "Skipped {} that the build doesn't compile; name one to try it.",
                counted(skipped.len(), "C++ file")
            ));
        }
        Ok(analysed)
    }

    fn commands(
        &self,
        file: &Path,
        may_guess: bool,
        databases: &mut BTreeMap<PathBuf, Database>,
    ) -> Result<Vec<Command>, Reason> {
        let nearby = || Database::near(file).filter(|_| self.args.flags.is_empty());
        let Some(location) = self.args.build_dir.clone().or_else(nearby) else {
            return Ok(vec![Command::alone(file, &self.args.flags)]);
        };
        if !databases.contains_key(&location) {
            databases.insert(location.clone(), Database::open(&location)?);
        }
        let mut commands = databases[&location].commands(file).to_vec();
        if commands.is_empty() && may_guess {
            commands.push(databases[&location].guess(file).unwrap_or_else(|| Command::alone(file, &[])));
        }
        commands.iter_mut().for_each(|command| command.flags.extend_from_slice(&self.args.flags));
        Ok(commands)
    }

    fn read_all(
        &self,
        worker: &Worker,
        commands: Vec<Command>,
        headers: &BTreeSet<PathBuf>,
        models: &[String],
        project: &mut Project,
    ) {
        let style = ProgressStyle::with_template("Reading C++ {wide_bar} {pos}/{len}, {eta} left")
            .unwrap_or_else(|_| ProgressStyle::default_bar());
        let (bar, project) = (ProgressBar::new(commands.len() as u64).with_style(style), Mutex::new(project));
        commands.into_iter().par_bridge().for_each(|command| {
            let mut job = Job::new(command, self.task);
            (job.headers, job.verify, job.unsafe_fixes) = (headers.clone(), self.verify, self.unsafe_fixes);
            (job.refs, job.models, job.distrusts_libraries) =
                (self.refs, models.to_vec(), self.args.distrust_libraries);
            let outcome = worker.run(&job);
            project.lock().into_iter().zip([outcome]).for_each(|(mut project, outcome)| project.add(&job, outcome));
            bar.inc(1);
        });
        bar.finish_and_clear();
    }
}
