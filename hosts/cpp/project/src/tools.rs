//! The programs that facts depend on: sysm, and libclang with the headers that it finds by itself.

use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::key::Key;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Tools {
    /// It depends on their contents, so that machines can share a cache.
    pub key: Key,
    /// Where clang looks for headers when no flag names a folder.
    pub folders: Vec<PathBuf>,
    /// The files and folders that would change if something else were installed.
    watched: Vec<PathBuf>,
    stamp: Key,
}

impl Tools {
    pub fn new(program: &Path, libclang: &Path, version: &str, folders: Vec<PathBuf>) -> std::io::Result<Self> {
        let around = folders.iter().map(PathBuf::as_path).chain([libclang]).flat_map(Path::ancestors);
        let watched =
            Vec::from_iter(std::collections::BTreeSet::from_iter(around.chain([program]).map(Path::to_owned)));
        let stamp = stamp_of(&watched);
        let key = Key::of_value(&(Key::of(&std::fs::read(program)?), version, &folders));
        Ok(Tools { key, folders, watched, stamp })
    }

    /// A key for what `program` would find in this environment.
    pub fn setting(program: &Path) -> Key {
        // A shell changes these two with each command.
        let variables = std::env::vars_os().filter(|(name, _)| name != "_" && name != "OLDPWD");
        Key::of_value(&("tools", program, std::collections::BTreeMap::from_iter(variables)))
    }

    pub fn are_unchanged(&self) -> bool {
        stamp_of(&self.watched) == self.stamp
    }
}

/// Goes by `ctime`, which no program can set as it can `mtime`.
fn stamp_of(paths: &[PathBuf]) -> Key {
    let stamp = |path: &PathBuf| path.metadata().ok().map(|it| (it.dev(), it.ino(), it.ctime(), it.ctime_nsec()));
    Key::of_value(&Vec::from_iter(paths.iter().map(stamp)))
}
