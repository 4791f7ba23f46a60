//! From PATH arguments to files, in a fixed order.

use std::collections::HashSet;
use std::iter;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use ignore::gitignore::Gitignore;
use sysm_cpp_project::{Role, is_c_or_cpp_file};
use sysm_workspace::{patterns, walker};

use crate::files::{common_folder, git, input, is_system_m};
use crate::outcome::{Reason, describe_io};
use crate::settings::Settings;

#[derive(clap::Args)]
pub(crate) struct Paths {
    /// Files, folders, or `-` for standard input
    #[arg(index = 1, value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,

    /// Skip what matches this .gitignore-style pattern when walking a folder; may be repeated
    #[arg(long, value_name = "GLOB")]
    exclude: Vec<String>,

    /// Also skip an excluded file that is named as an argument, as a commit hook should
    #[arg(long)]
    force_exclude: bool,

    #[arg(skip)]
    patch_root: OnceLock<PathBuf>,
}

/// Which files a folder is searched for.
#[derive(Clone, Copy)]
pub(crate) enum Languages {
    SystemM,
    /// System M, C++ and C.
    All,
}

/// A file to handle, or a place where the walk failed.
pub(crate) struct Entry {
    pub(crate) path: PathBuf,
    pub(crate) problem: Option<Reason>,
    pub(crate) role: Role,
}

impl Paths {
    pub(crate) fn of(paths: Vec<PathBuf>) -> Self {
        Paths { paths, exclude: Vec::new(), force_exclude: false, patch_root: OnceLock::new() }
    }

    /// Lets the paths be missing before `--`. `mut_arg` would reorder the arguments, and clap would then take none.
    pub(crate) fn allow_after_flags(argument: clap::Arg) -> clap::Arg {
        if argument.get_id() == "paths" { argument.required(false).required_unless_present("flags") } else { argument }
    }

    /// Adds more arguments, and fails if there are still none.
    pub(crate) fn extend(&mut self, paths: Vec<PathBuf>) -> Result<(), Reason> {
        self.paths.extend(paths);
        if self.paths.is_empty() { Err("name a file or a folder before `--`".into()) } else { Ok(()) }
    }

    pub(crate) fn all(&self) -> &[PathBuf] {
        &self.paths
    }

    pub(crate) fn first(&self) -> &Path {
        self.paths.first().map_or(Path::new("."), PathBuf::as_path)
    }

    pub(crate) fn has_folder(&self) -> bool {
        self.paths.iter().any(|path| path.is_dir())
    }

    pub(crate) fn include_stdin(&self) -> bool {
        self.paths.iter().any(|path| input::is_stdin(path))
    }

    /// The folder in which a patch applies: the current one if that has all the paths, or else their repository's root,
    /// or else the deepest folder that has them and the current one.
    pub(crate) fn patch_root(&self) -> &Path {
        self.patch_root.get_or_init(|| {
            let here = canonical(Path::new("."));
            let paths = Vec::from_iter(self.paths.iter().map(|path| canonical(path)).filter(|path| path.is_absolute()));
            let outside = common_folder(paths.iter().map(PathBuf::as_path)).filter(|it| !it.starts_with(&here));
            let root = outside.and_then(|it| git::root_above(it).or_else(|| common_folder([it, &here].into_iter())));
            root.unwrap_or(&here).into()
        })
    }

    /// The arguments in order, with each folder's files by name, and no file twice.
    pub(crate) fn entries(
        &self,
        languages: Languages,
        settings: &Settings,
    ) -> Result<impl Iterator<Item = Entry>, Reason> {
        let excluded = Excluded {
            by_flags: patterns(Path::new("."), &self.exclude).map_err(|error| format!("--exclude: {error}"))?,
            by_settings: settings.excluded().map_err(|error| error.to_string())?,
        };
        let entries = self.paths.iter().flat_map(move |path| -> Box<dyn Iterator<Item = Entry>> {
            if !input::is_stdin(path) && path.is_dir() {
                Box::new(walk(path, excluded.clone(), languages))
            } else if self.force_exclude && excluded.matches_argument(path) {
                Box::new(iter::empty())
            } else {
                Box::new(iter::once(Entry { path: path.clone(), problem: None, role: Role::Named }))
            }
        });
        let mut seen = HashSet::new();
        Ok(entries.filter(move |entry| entry.problem.is_some() || seen.insert(canonical(&entry.path))))
    }
}

#[derive(Clone)]
struct Excluded {
    by_flags: Gitignore,
    /// These start from the folder of the settings, and a flag's `!pattern` outranks them.
    by_settings: Gitignore,
}

impl Excluded {
    /// `spellings` are the path as it is printed, and from the searched folder. `real` has no links in its folders.
    fn matches(&self, spellings: [&Path; 2], real: &Path, is_folder: bool) -> bool {
        let matches = spellings.map(|path| self.by_flags.matched(path, is_folder));
        let own = real.strip_prefix(self.by_settings.path());
        matches.iter().any(ignore::Match::is_ignore)
            || (matches.iter().all(ignore::Match::is_none)
                && own.is_ok_and(|own| self.by_settings.matched(own, is_folder).is_ignore()))
    }

    /// Whether `file`, or a folder above it, is excluded.
    fn matches_argument(&self, file: &Path) -> bool {
        let real = canonical(&Path::new(".").join(file).with_file_name("")).join(file.file_name().unwrap_or_default());
        let printed = file.ancestors().chain(iter::repeat(Path::new("")));
        printed
            .zip(real.ancestors())
            .enumerate()
            .any(|(depth, (printed, real))| self.matches([printed; 2], real, depth > 0))
    }
}

fn canonical(path: &Path) -> PathBuf {
    let resolved = if input::is_stdin(path) { None } else { path.canonicalize().ok() };
    resolved.unwrap_or_else(|| path.to_owned())
}

fn is_system_m_file(entry: &ignore::DirEntry) -> bool {
    entry.file_type().is_some_and(|kind| kind.is_file()) && is_system_m(entry.path())
}

fn walk(folder: &Path, excluded: Excluded, languages: Languages) -> impl Iterator<Item = Entry> {
    let (root, real) = (folder.to_owned(), canonical(folder));
    let is_wanted = move |entry: &ignore::DirEntry| {
        let is_folder = entry.file_type().is_some_and(|kind| kind.is_dir());
        let within = entry.path().strip_prefix(&root).unwrap_or(entry.path());
        !excluded.matches([entry.path(), within], &real.join(within), is_folder)
    };
    walker(folder).filter_entry(is_wanted).build().filter_map(move |found| match found {
        Ok(entry) => {
            let is_source = match languages {
                Languages::SystemM => is_system_m_file(&entry),
                Languages::All => is_system_m_file(&entry) || is_c_or_cpp_file(&entry),
            };
            let path = entry.path().strip_prefix(".").unwrap_or(entry.path());
            is_source.then(|| Entry { path: path.to_owned(), problem: None, role: Role::Found })
        }
        Err(error) => {
            let path = if let ignore::Error::WithPath { path, .. } = &error { path } else { folder };
            let cause = error.io_error().map_or_else(|| error.to_string(), |error| describe_io(&error.kind().into()));
            Some(Entry { path: path.to_owned(), problem: Some(format!("can't read it: {cause}")), role: Role::Found })
        }
    })
}
