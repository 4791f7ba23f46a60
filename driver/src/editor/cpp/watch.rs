//! Whether what a project was read from has changed since. This looks for itself, so no editor has to report it.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, SystemTime};

use sysm_cpp::{LoweredFile, is_c_source, is_header, is_source};

use super::home::{OpenFile, canonical};

/// A file's time comes from a clock that may lag by this much.
const CLOCK_LAG: Duration = Duration::from_millis(20);

/// How closely to look.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Look {
    /// Reads a file only if its size or its times have changed.
    Quick,
    /// Reads every file.
    Thorough,
}

/// What changes when a file is written or replaced.
type Stamp = Option<(u64, u64, SystemTime)>;

#[derive(Debug)]
struct Watched {
    path: PathBuf,
    canonical: PathBuf,
    /// Of its bytes, or of the names of a folder's C and C++ files. `None` if it is missing.
    fingerprint: Option<u64>,
    /// Its stamp when it was last seen to have that fingerprint.
    verified: Option<Stamp>,
}

#[derive(Debug)]
pub(super) struct Watch {
    started: SystemTime,
    watched: Mutex<Vec<Watched>>,
}

impl Watch {
    /// For a reading that starts now.
    pub fn new() -> Self {
        Watch { started: SystemTime::now() - CLOCK_LAG, watched: Mutex::default() }
    }

    /// Adds a file that is about to be read.
    pub fn add_as_it_is(&mut self, path: &Path) {
        self.add(path, fingerprint(path, |_| true), canonical(path));
    }

    /// Adds a file that was found with the fingerprint `seen` while the files `open` were.
    pub fn add_as_seen(&mut self, path: &Path, seen: Option<u64>, open: &[OpenFile]) {
        let canonical = canonical(path);
        let held = open.iter().rfind(|file| file.canonical == canonical).map(|file| file.fingerprint);
        // A compiler's overlay can make a file differ from the disk for good, and that is no change.
        let fingerprint =
            if self.is_touched(path) { seen.or(held) } else { held.or_else(|| fingerprint(path, |_| true)) };
        self.add(path, fingerprint, canonical);
    }

    /// Adds a folder in which a new header might be found before an old one.
    pub fn add_folder(&mut self, path: &Path) {
        self.add(path, fingerprint(path, |entry| !self.is_touched(entry)), path.into());
    }

    fn add(&mut self, path: &Path, fingerprint: Option<u64>, canonical: PathBuf) {
        let watched = self.watched.get_mut().unwrap_or_else(PoisonError::into_inner);
        watched.push(Watched { path: path.into(), canonical, fingerprint, verified: None });
    }

    /// Whether the file, or the folder that lacks it, has changed since the reading started.
    fn is_touched(&self, path: &Path) -> bool {
        let changed = path.ancestors().find_map(stamp).map(|(.., changed)| changed);
        changed.is_some_and(|changed| (self.started..=SystemTime::now()).contains(&changed))
    }

    /// The canonical paths of all that has changed, where the files `open` count instead of the disk.
    pub fn changes(&self, open: &[OpenFile], look: Look) -> BTreeSet<PathBuf> {
        let held = BTreeMap::from_iter(open.iter().map(|file| (file.canonical.as_os_str(), file.fingerprint)));
        let mut changes = BTreeSet::new();
        for watched in self.watched.lock().unwrap_or_else(PoisonError::into_inner).iter_mut() {
            let is_same = match held.get(watched.canonical.as_os_str()) {
                Some(&now) => watched.fingerprint == Some(now),
                None => watched.is_same_on_disk(look),
            };
            changes.extend((!is_same).then(|| watched.canonical.clone()));
        }
        changes
    }
}

impl Watched {
    fn is_same_on_disk(&mut self, look: Look) -> bool {
        let now = stamp(&self.path);
        if look == Look::Thorough || self.verified != Some(now) {
            self.verified = (fingerprint(&self.path, |_| true) == self.fingerprint).then_some(now);
        }
        self.verified.is_some()
    }
}

fn stamp(path: &Path) -> Stamp {
    let file = path.metadata().ok()?;
    let changed = Duration::new(file.ctime().max(0) as u64, file.ctime_nsec() as u32);
    Some((file.ino(), file.len(), SystemTime::UNIX_EPOCH + changed))
}

/// Of a folder, only the entries that `counts` accepts count.
fn fingerprint(path: &Path, counts: impl Fn(&Path) -> bool) -> Option<u64> {
    let Ok(entries) = fs::read_dir(path) else {
        return path.is_file().then(|| fs::read(path).ok())?.map(|bytes| LoweredFile::fingerprint(&bytes));
    };
    let is_code = |path: &PathBuf| (is_header(path) || is_source(path) || is_c_source(path)) && path.is_file();
    let names = entries.flatten().map(|entry| entry.path()).filter(|path| is_code(path) && counts(path));
    Some(names.map(|path| LoweredFile::fingerprint(path.as_os_str().as_encoded_bytes())).fold(0, u64::wrapping_add))
}
