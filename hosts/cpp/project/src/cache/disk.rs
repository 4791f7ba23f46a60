//! What a unit depends on in the file system: the contents of what it read, and which headers it could have found.

use std::ffi::{OsStr, OsString};
use std::fs;
use std::hash::Hash;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, RwLock};
use std::time::{Duration, SystemTime};

use rustc_hash::{FxHashMap, FxHashSet};
use sysm_base::fingerprint;
use sysm_cpp_extract::Input;
use walkdir::{DirEntry, WalkDir};

use super::includes::Includes;
use super::roots::Roots;
use crate::key::Key;
use crate::texts::Texts;

/// The files as this run first saw them, or as an editor holds them.
#[derive(Debug)]
pub(super) struct Disk {
    pub roots: Roots,
    unsaved: Texts,
    started: SystemTime,
    files: Memo<OsString, Option<Arc<File>>>,
    /// The names in each folder, in lower case, since a file system may ignore case.
    listings: Memo<OsString, Arc<FxHashSet<OsString>>>,
    /// Whether each path is a file. `None` if it became one during this run.
    presence: Memo<OsString, Option<bool>>,
    /// What [`Disk::headers_below`] gives.
    trees: Memo<OsString, Option<Key>>,
    searches: Memo<Vec<PathBuf>, Arc<Search>>,
}

#[derive(Debug)]
struct File {
    fingerprint: u64,
    canonical: PathBuf,
    includes: Includes,
}

/// One list of folders in which headers are sought.
#[derive(Debug, Default)]
struct Search {
    /// What [`Disk::file_digest`] gives, by path.
    files: Memo<OsString, Option<(u64, Key)>>,
    /// Which folders have each name.
    names: Memo<String, Option<Key>>,
}

#[derive(Debug)]
struct Memo<K, V>(RwLock<FxHashMap<K, V>>);

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Memo(RwLock::default())
    }
}

impl<K: Eq + Hash, V: Clone> Memo<K, V> {
    fn get<Q: Eq + Hash + ToOwned<Owned = K> + ?Sized>(&self, key: &Q, find: impl FnOnce() -> V) -> V
    where
        K: std::borrow::Borrow<Q>,
    {
        if let Some(known) = self.0.read().ok().and_then(|known| known.get(key).cloned()) {
            return known;
        }
        let found = find();
        self.0.write().map_or(found.clone(), |mut known| known.entry(key.to_owned()).or_insert(found).clone())
    }
}

impl Disk {
    pub fn new(roots: Roots, unsaved: Texts) -> Self {
        let (files, listings, presence, trees, searches) = Default::default();
        Disk { roots, unsaved, started: SystemTime::now(), files, listings, presence, trees, searches }
    }

    pub fn fingerprint(&self, path: &Path) -> Option<u64> {
        self.file(path).map(|file| file.fingerprint)
    }

    /// A key that changes if a unit that read `inputs`, and sought them and the `forced` ones in `folders`,
    /// could now read anything else.
    /// `None` if one of them has changed, or if a header has appeared too recently to tell whether the unit saw it.
    pub fn digest<'n>(
        &self,
        inputs: &[Input],
        forced: impl Iterator<Item = &'n str>,
        folders: &[PathBuf],
    ) -> Option<Key> {
        let search = self.searches.get(folders, Arc::default);
        let of_input = |Input { path, fingerprint, .. }: &Input| {
            let (now, digest) = search.files.get(path.as_os_str(), || self.file_digest(path, folders, &search))?;
            (now == *fingerprint).then_some(digest)
        };
        // An edit may add `<utility>`.
        let added = forced.chain(["utility"]).map(|name| self.name_digest(name, folders, &search));
        let added = added.collect::<Option<Vec<_>>>()?;
        Some(Key::of_value(&(added, inputs.iter().map(of_input).collect::<Option<Vec<_>>>()?)))
    }

    fn file_digest(&self, path: &Path, folders: &[PathBuf], search: &Search) -> Option<(u64, Key)> {
        let (file, beside) = (self.file(path)?, path.parent()?);
        // Whatever brought this file in, a flag or a macro, named it by a path from one of the folders.
        let own_names = folders.iter().filter_map(|folder| path.strip_prefix(folder).ok()?.to_str());
        let names = file.includes.names.iter().map(String::as_str).chain(own_names);
        let found = names.map(|name| Some((self.name_digest(name, folders, search)?, self.has(beside, name)?)));
        let mut unnamed = Vec::new();
        if file.includes.is_open_ended {
            for folder in [beside].into_iter().chain(folders.iter().map(PathBuf::as_path)) {
                unnamed.push(self.headers_below(folder)?);
            }
        }
        let digest =
            (self.roots.portable_path(&file.canonical), file.fingerprint, found.collect::<Option<Vec<_>>>()?, unnamed);
        Some((file.fingerprint, Key::of_value(&digest)))
    }

    /// A key of the names of all headers at any depth, since a macro might name any of them.
    fn headers_below(&self, folder: &Path) -> Option<Key> {
        self.trees.get(folder.as_os_str(), || {
            let is_visible = |entry: &DirEntry| entry.depth() == 0 || !entry.file_name().as_bytes().starts_with(b".");
            let walk = WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter();
            let mut names = Vec::new();
            for entry in walk.filter_entry(is_visible).flatten().filter(may_be_header) {
                if !self.predates_run(&entry.metadata().ok()?) {
                    return None;
                }
                names.push(entry.path().strip_prefix(folder).ok()?.as_os_str().to_owned());
            }
            Some(Key::of_value(&names))
        })
    }

    /// Goes by `ctime`, which no program can set as it can `mtime`. A recent time only makes the cache miss.
    fn predates_run(&self, file: &fs::Metadata) -> bool {
        SystemTime::UNIX_EPOCH + Duration::new(file.ctime().max(0) as u64, file.ctime_nsec() as u32) < self.started
    }

    fn name_digest(&self, name: &str, folders: &[PathBuf], search: &Search) -> Option<Key> {
        let find = || folders.iter().map(|folder| self.has(folder, name)).collect::<Option<Vec<bool>>>();
        search.names.get(name, || find().map(|found| Key::of_value(&found)))
    }

    fn file(&self, path: &Path) -> Option<Arc<File>> {
        self.files.get(path.as_os_str(), || {
            let canonical = path.canonicalize().ok()?;
            let bytes = match self.unsaved.get(&canonical) {
                Some(bytes) => bytes.to_vec(),
                None if path.is_file() => fs::read(path).ok()?,
                None => return None,
            };
            let (fingerprint, includes) = (fingerprint(&bytes), Includes::of(&bytes));
            Some(Arc::new(File { fingerprint, canonical, includes }))
        })
    }

    fn listing(&self, folder: &Path) -> Arc<FxHashSet<OsString>> {
        let entries = || fs::read_dir(folder).into_iter().flatten().flatten();
        self.listings
            .get(folder.as_os_str(), || Arc::new(entries().map(|it| it.file_name().to_ascii_lowercase()).collect()))
    }

    fn has(&self, folder: &Path, name: &str) -> Option<bool> {
        if let Some(std::path::Component::Normal(first)) = Path::new(name).components().next()
            && !self.listing(folder).contains(&first.to_ascii_lowercase())
        {
            return Some(false);
        }
        let path = folder.join(name);
        self.presence.get(path.as_os_str(), || {
            let Some(file) = path.metadata().ok().filter(|it| !it.is_dir()) else { return Some(false) };
            self.predates_run(&file).then_some(true)
        })
    }
}

/// A build folder is often searched too, and what the build writes there shouldn't count.
fn may_be_header(entry: &DirEntry) -> bool {
    let is_program = || entry.metadata().is_ok_and(|file| file.mode() & 0o111 != 0);
    let is_fitting =
        |extension: &OsStr| sysm_cpp_extract::is_header(entry.path()) || extension == "inc" || extension == "def";
    entry.file_type().is_file() && entry.path().extension().map_or_else(|| !is_program(), is_fitting)
}
