//! From PATH arguments to files, in a fixed order.

use std::collections::HashSet;
use std::iter;
use std::path::{Path, PathBuf};

use ignore::WalkBuilder;
use ignore::gitignore::{Gitignore, GitignoreBuilder};
use sysm_base::AnyError;
use sysm_base::host::batch::{Entry, Role};

use crate::git;
use crate::read::{ReadError, is_stdin};

#[derive(Debug, thiserror::Error)]
#[error("can't read it: {0}")]
struct Unwalkable(ignore::Error);

#[derive(Clone)]
pub struct Excluded {
    pub by_flags: Gitignore,
    /// These start from the folder of the settings, and a flag's `!pattern` outranks them.
    pub by_settings: Gitignore,
    /// Whether a file that is named as an argument is skipped too.
    pub is_forced: bool,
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

/// Patterns as .gitignore has them, which start from `root`.
pub fn patterns(root: &Path, lines: &[String]) -> Result<Gitignore, ignore::Error> {
    let mut patterns = GitignoreBuilder::new(root);
    for pattern in lines {
        // `./build` is how a shell completes the path that .gitignore spells `/build`.
        let pattern = if pattern.starts_with("./") { &pattern[1..] } else { pattern };
        patterns.add_line(None, pattern)?;
    }
    patterns.build()
}

/// A walk of `folder` in order of name, which skips what is hidden or in a .gitignore.
pub fn walker(folder: &Path) -> WalkBuilder {
    // In a repository, the .gitignore files above its root must not count.
    let in_repository = git::root_above(&canonical(folder)).is_some();
    let mut walker = WalkBuilder::new(folder);
    walker.require_git(in_repository).git_global(false).sort_by_file_name(Ord::cmp);
    walker
}

/// The arguments in order, with no file twice. A folder gives the files whose names `is_source` accepts, by name.
pub fn entries(paths: &[PathBuf], excluded: &Excluded, is_source: impl Fn(&Path) -> bool) -> Vec<Entry> {
    let mut entries = Vec::new();
    for path in paths {
        if !is_stdin(path) && path.is_dir() {
            entries.extend(walk(path, excluded.clone(), &is_source));
        } else if !(excluded.is_forced && excluded.matches_argument(path)) {
            entries.push(named(path));
        }
    }
    let mut seen = HashSet::new();
    entries.retain(|entry| entry.problem.is_some() || seen.insert(entry.canonical.clone()));
    entries
}

pub fn named(path: &Path) -> Entry {
    Entry { path: path.into(), canonical: canonical(path), role: Role::Named, problem: None }
}

fn canonical(path: &Path) -> PathBuf {
    let resolved = if is_stdin(path) { None } else { path.canonicalize().ok() };
    resolved.unwrap_or_else(|| path.to_owned())
}

fn walk(folder: &Path, excluded: Excluded, is_source: impl Fn(&Path) -> bool) -> impl Iterator<Item = Entry> {
    let real = canonical(folder);
    let (root, real_root) = (folder.to_owned(), real.clone());
    let is_wanted = move |entry: &ignore::DirEntry| {
        let is_folder = entry.file_type().is_some_and(|kind| kind.is_dir());
        let within = entry.path().strip_prefix(&root).unwrap_or(entry.path());
        !excluded.matches([entry.path(), within], &real_root.join(within), is_folder)
    };
    // The walk follows no link, so a canonical path needs no call to the system.
    let found = move |path: &Path, printed: &Path, problem| {
        let canonical = real.join(path.strip_prefix(folder).unwrap_or(path));
        Entry { path: printed.into(), canonical, role: Role::Found, problem }
    };
    walker(folder).filter_entry(is_wanted).build().filter_map(move |step| match step {
        Ok(entry) => {
            let path = entry.path();
            let is_file = entry.file_type().is_some_and(|kind| kind.is_file());
            (is_file && is_source(path)).then(|| found(path, path.strip_prefix(".").unwrap_or(path), None))
        }
        Err(error) => {
            let path = if let ignore::Error::WithPath { path, .. } = &error { path.clone() } else { folder.into() };
            let problem: AnyError = match error.io_error() {
                Some(cause) => ReadError::Io(cause.kind().into()).into(),
                None => Unwalkable(error).into(),
            };
            Some(found(&path, &path, Some(problem)))
        }
    })
}

/// The folder in which a patch applies: the current one if that has all the `paths`, or else their repository's root,
/// or else the deepest folder that has them and the current one.
pub fn patch_root(paths: &[PathBuf]) -> PathBuf {
    let here = canonical(Path::new("."));
    let paths = Vec::from_iter(paths.iter().map(|path| canonical(path)).filter(|path| path.is_absolute()));
    let outside = common_folder(paths.iter().map(PathBuf::as_path)).filter(|it| !it.starts_with(&here));
    let root = outside.and_then(|it| git::root_above(it).or_else(|| common_folder([it, &here].into_iter())));
    root.unwrap_or(&here).into()
}

/// The deepest folder that has all of these absolute `paths`.
pub(crate) fn common_folder<'p>(mut paths: impl Iterator<Item = &'p Path>) -> Option<&'p Path> {
    let first = paths.next()?;
    let first = if first.is_dir() { first } else { first.parent()? };
    paths.try_fold(first, |folder, path| folder.ancestors().find(|folder| path.starts_with(folder)))
}
