//! Detects changes to a run's inputs. It polls the disk, so no editor has to report them.
//!
//! It keeps hints current. No edit rests on it alone, since the project is read again for each.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, SystemTime};

use sysm_base::fingerprint;
use sysm_cpp_extract::{is_c_source, is_header, is_source};
use sysm_cpp_project::{Includes, Surveyed};

use super::open_file::{OpenFile, canonical};

/// A file's time comes from a clock that may lag by this much.
const CLOCK_LAG: Duration = Duration::from_millis(20);

/// What changes when a file is written or replaced.
pub(super) type Stamp = Option<(u64, u64, SystemTime)>;

#[derive(Debug)]
struct Watched {
    path: PathBuf,
    canonical: PathBuf,
    /// Of its bytes, or of a folder's listing. `None` if it is missing.
    fingerprint: Option<u64>,
    /// Its stamp when it was last seen to have that fingerprint.
    verified: Option<Stamp>,
}

#[derive(Debug)]
pub(super) struct Watch {
    started: SystemTime,
    watched: Mutex<Vec<Watched>>,
    /// Each part of each name that a file may ask for by `#include`.
    included_names: BTreeSet<OsString>,
}

impl Watch {
    /// For a run that starts now.
    pub fn new() -> Self {
        Watch { started: SystemTime::now() - CLOCK_LAG, watched: Mutex::default(), included_names: BTreeSet::new() }
    }

    /// Adds a file that is about to be read.
    pub fn add_from_disk(&mut self, path: &Path) {
        let (stamp, fingerprint) = (settled_stamp(path), self.fingerprint(path));
        self.add(Watched { path: path.into(), canonical: canonical(path), fingerprint, verified: stamp.map(Some) });
    }

    /// Adds a file that had the fingerprint `seen` in the run, and gives its bytes on the disk. `open` are the files
    /// that were open then.
    pub fn add_as_seen(&mut self, path: &Path, seen: Option<u64>, open: &[OpenFile]) -> Option<Vec<u8>> {
        let (canonical, stamp, bytes) = (canonical(path), settled_stamp(path), contents(path));
        let in_memory = open.iter().find(|file| file.canonical == canonical).map(|file| file.fingerprint);
        let on_disk = bytes.as_deref().map(fingerprint).or_else(|| self.listing(path, |_| true));
        // A compiler's overlay can make a file differ from the disk for good, and that is no change.
        let fingerprint = if self.is_touched(path) { seen.or(in_memory) } else { in_memory.or(on_disk) };
        let verified = stamp.filter(|_| on_disk == fingerprint).map(Some);
        self.add(Watched { path: path.into(), canonical, fingerprint, verified });
        bytes
    }

    /// Adds all that went into a survey, and the folders in which a new header might be found before an old one.
    pub fn add_survey(&mut self, surveyed: &Surveyed, open: &[OpenFile]) {
        let Surveyed { project, skipped, include_folders, forced_names, response_files, .. } = surveyed;
        let mut names = forced_names.clone();
        for (path, fingerprint) in project.inputs() {
            let on_disk = self.add_as_seen(path, Some(fingerprint), open).unwrap_or_default();
            let in_memory = open.iter().find(|file| file.fingerprint == fingerprint);
            names.extend(Includes::of(in_memory.map_or(&on_disk, |file| file.text.as_bytes())).names);
        }
        let inputs = BTreeSet::from_iter(project.inputs().map(|(path, _)| path));
        let unparsed = project.failures().keys().filter(|file| !inputs.contains(file.as_path()));
        for path in unparsed.chain(skipped).chain(response_files) {
            self.add_as_seen(path, None, open);
        }
        self.included_names = names.iter().flat_map(|name| Path::new(name).iter().map(OsString::from)).collect();
        let within = BTreeSet::from_iter(names.iter().flat_map(|name| Path::new(name).ancestors().skip(1)));
        let starts = inputs.iter().filter_map(|path| path.parent()).chain(include_folders.iter().map(|it| &**it));
        let starts = BTreeSet::from_iter(starts);
        let below =
            starts.iter().flat_map(|start| within.iter().map(move |part| start.join(part))).filter(|it| it.is_dir());
        for folder in BTreeSet::from_iter(below.chain(starts.iter().map(PathBuf::from))) {
            // A file that has come since the start may have been missed.
            let listed = self.listing(&folder, |entry| entry.is_dir() || !self.is_touched(entry));
            self.add(Watched { path: folder.clone(), canonical: folder, fingerprint: listed, verified: None });
        }
    }

    fn add(&mut self, watched: Watched) {
        self.watched.get_mut().unwrap_or_else(PoisonError::into_inner).push(watched);
    }

    /// Whether the file, or the folder that lacks it, has changed since the run started.
    fn is_touched(&self, path: &Path) -> bool {
        let changed = path.ancestors().find_map(stamp).map(|(.., changed)| changed);
        changed.is_some_and(|changed| (self.started..=SystemTime::now()).contains(&changed))
    }

    /// The canonical paths of all that has changed, where the files `open` count instead of the disk.
    pub fn changes(&self, open: &[OpenFile]) -> BTreeSet<PathBuf> {
        let in_memory = BTreeMap::from_iter(open.iter().map(|file| (file.canonical.as_os_str(), file.fingerprint)));
        let mut changes = BTreeSet::new();
        for watched in self.watched.lock().unwrap_or_else(PoisonError::into_inner).iter_mut() {
            let is_same = match in_memory.get(watched.canonical.as_os_str()) {
                Some(&now) => watched.fingerprint == Some(now),
                None => self.is_same_on_disk(watched),
            };
            if !is_same {
                changes.insert(watched.canonical.clone());
            }
        }
        changes
    }

    fn is_same_on_disk(&self, watched: &mut Watched) -> bool {
        let now = stamp(&watched.path);
        if watched.verified != Some(now) {
            watched.verified = (self.fingerprint(&watched.path) == watched.fingerprint).then_some(now);
        }
        watched.verified.is_some()
    }

    fn fingerprint(&self, path: &Path) -> Option<u64> {
        contents(path).as_deref().map(fingerprint).or_else(|| self.listing(path, |_| true))
    }

    /// A fingerprint of the names in `folder` that a build might use, among those that `counts` accepts.
    fn listing(&self, folder: &Path, counts: impl Fn(&Path) -> bool) -> Option<u64> {
        let matters = |entry: &fs::DirEntry| {
            let path = entry.path();
            (self.included_names.contains(&entry.file_name())
                || is_header(&path)
                || is_source(&path)
                || is_c_source(&path))
                && counts(&path)
        };
        let names = fs::read_dir(folder).ok()?.flatten().filter(matters).map(|entry| entry.file_name());
        Some(names.map(|name| fingerprint(name.as_encoded_bytes())).fold(0, u64::wrapping_add))
    }
}

/// A pipe or a device need never end, so it has none.
fn contents(path: &Path) -> Option<Vec<u8>> {
    path.is_file().then(|| fs::read(path).ok())?
}

fn stamp(path: &Path) -> Stamp {
    let file = path.metadata().ok()?;
    let changed = Duration::new(file.ctime().max(0) as u64, file.ctime_nsec() as u32);
    Some((file.ino(), file.len(), SystemTime::UNIX_EPOCH + changed))
}

/// `None` also while another write could leave the stamp as it is.
pub(super) fn settled_stamp(path: &Path) -> Stamp {
    stamp(path).filter(|(.., changed)| changed.elapsed().is_ok_and(|age| age > CLOCK_LAG))
}
