//! From PATH arguments to files, in a fixed order.

use std::collections::HashSet;
use std::iter;
use std::path::{Path, PathBuf};

use ignore::WalkBuilder;
use ignore::gitignore::{Gitignore, GitignoreBuilder};

use sysm_driver::cpp::is_c_source;

use crate::cpp::is_cpp;
use crate::input;
use crate::outcome::{Reason, describe_io};

#[derive(clap::Args)]
pub(crate) struct Paths {
    /// Files, folders, or `-` for standard input
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,

    /// Skip what matches this .gitignore-style pattern when walking a folder; may be repeated
    #[arg(long, value_name = "GLOB")]
    exclude: Vec<String>,
}

/// A file to handle, or a place where the walk failed.
pub(crate) struct Entry {
    pub(crate) path: PathBuf,
    pub(crate) problem: Option<Reason>,
    /// It is an argument itself, and wasn't merely found in a folder.
    pub(crate) is_named: bool,
}

impl Paths {
    pub(crate) fn of(paths: Vec<PathBuf>) -> Self {
        Paths { paths, exclude: Vec::new() }
    }

    pub(crate) fn include_stdin(&self) -> bool {
        self.paths.iter().any(|path| input::is_stdin(path))
    }

    /// The arguments in order, with each folder's files by name, and no file twice.
    pub(crate) fn entries(&self, with_cpp: bool) -> Result<impl Iterator<Item = Entry>, Reason> {
        let excluded = self.excluded().map_err(|error| format!("--exclude: {error}"))?;
        let entries = self.paths.iter().flat_map(move |path| -> Box<dyn Iterator<Item = Entry>> {
            if !input::is_stdin(path) && path.is_dir() {
                Box::new(walk(path, excluded.clone(), with_cpp))
            } else {
                Box::new(iter::once(Entry { path: path.clone(), problem: None, is_named: true }))
            }
        });
        let mut seen = HashSet::new();
        Ok(entries.filter(move |entry| entry.problem.is_some() || seen.insert(identity(&entry.path))))
    }

    fn excluded(&self) -> Result<Gitignore, ignore::Error> {
        let mut patterns = GitignoreBuilder::new(".");
        for pattern in &self.exclude {
            // `./build` is how a shell completes the path that .gitignore spells `/build`.
            let pattern = if pattern.starts_with("./") { &pattern[1..] } else { pattern };
            patterns.add_line(None, pattern)?;
        }
        patterns.build()
    }
}

fn identity(path: &Path) -> PathBuf {
    let resolved = if input::is_stdin(path) { None } else { path.canonicalize().ok() };
    resolved.unwrap_or_else(|| path.to_owned())
}

fn walk(folder: &Path, excluded: Gitignore, with_cpp: bool) -> impl Iterator<Item = Entry> {
    let root = folder.to_owned();
    let is_wanted = move |entry: &ignore::DirEntry| {
        let is_folder = entry.file_type().is_some_and(|kind| kind.is_dir());
        let spellings = [entry.path(), entry.path().strip_prefix(&root).unwrap_or(entry.path())];
        !spellings.iter().any(|path| excluded.matched(path, is_folder).is_ignore())
    };
    // In a repository, the .gitignore files above its root must not count.
    let in_repository = identity(folder).ancestors().any(|ancestor| ancestor.join(".git").exists());
    let mut walker = WalkBuilder::new(folder);
    walker.require_git(in_repository).git_global(false).sort_by_file_name(Ord::cmp).filter_entry(is_wanted);
    walker.build().filter_map(move |found| match found {
        Ok(entry) => {
            let is_source = entry.file_type().is_some_and(|kind| kind.is_file())
                && (entry.path().extension().is_some_and(|extension| extension.eq_ignore_ascii_case("sysm"))
                    || (with_cpp && (is_cpp(entry.path()) || is_c_source(entry.path()))));
            let path = entry.path().strip_prefix(".").unwrap_or(entry.path());
            is_source.then(|| Entry { path: path.to_owned(), problem: None, is_named: false })
        }
        Err(error) => {
            let path = if let ignore::Error::WithPath { path, .. } = &error { path } else { folder };
            let cause = error.io_error().map_or_else(|| error.to_string(), |error| describe_io(&error.kind().into()));
            Some(Entry { path: path.to_owned(), problem: Some(format!("can't read it: {cause}")), is_named: false })
        }
    })
}
