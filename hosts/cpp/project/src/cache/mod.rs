//! What earlier runs found, under hashes of all that it depends on. Anything in it may be missing or damaged.
//!
//! A unit has two entries. Its manifest is under a key of the job, and lists what the compiler read. It counts only
//! while that is unchanged. Its facts are under their own hash, and are loaded only when they have to be linked.

mod disk;
mod includes;
mod memo;
mod options;
mod roots;
mod store;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use disk::Disk;
pub use includes::Includes;
pub use options::CacheOptions;
pub(super) use roots::Roots;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use store::Store;

use crate::error::Error;
use crate::key::Key;
use crate::options::Options;
use crate::packed::{decode, encode};
use crate::texts::Texts;
use crate::tools::Tools;
use crate::unit::{Facts, Job, Outcome};

#[derive(Debug)]
pub(super) struct Cache {
    store: Store,
    disk: Disk,
    pub tools: Tools,
    /// The key of sysm, libclang and the models.
    describer: Key,
    signatures: bool,
    limit: u64,
    /// The first failure to write.
    write_error: OnceLock<Error>,
}

#[derive(Serialize, Deserialize)]
struct Manifest {
    /// Where headers were sought.
    folders: Vec<PathBuf>,
    digest: Key,
    /// Whether it was read for changes to signatures.
    signatures: bool,
    outcome: Outcome,
}

impl Manifest {
    fn relocate(&mut self, path: impl Fn(&Path) -> PathBuf, text: impl Fn(&str) -> String) {
        let (inputs, paths): (_, Vec<&mut PathBuf>) = match &mut self.outcome {
            Ok(unit) => (&mut unit.inputs, unit.files.iter_mut().map(|(path, _)| path).collect()),
            Err(failure) => {
                failure.reason = text(&failure.reason);
                let errors = failure.errors.iter_mut().flatten().map(|(path, _)| path);
                (&mut failure.inputs, errors.chain(&mut failure.includes).collect())
            }
        };
        let inputs = inputs.iter_mut().map(|input| &mut input.path);
        inputs.chain(paths).chain(&mut self.folders).for_each(|each| *each = path(each));
    }
}

impl Cache {
    /// `find_tools` is called unless the cache knows what `program` would find.
    pub fn open(
        folder: &Path,
        cache: &CacheOptions,
        roots: Roots,
        (program, find_tools): (&Path, impl FnOnce() -> Result<Tools, Error>),
        options: &Options,
        unsaved: Texts,
    ) -> Result<Self, Error> {
        let (store, disk) = (Store::open(folder, cache.folder.is_some())?, Disk::new(roots, unsaved));
        let setting = Tools::setting(program);
        let known = store.read(setting).and_then(|bytes| decode(&bytes)).filter(Tools::are_unchanged);
        let is_known = known.is_some();
        let tools = known.map_or_else(find_tools, Ok)?;
        let describer = Key::of_value(&(tools.key, &options.models));
        let cache = Cache {
            store,
            disk,
            tools,
            describer,
            signatures: options.signatures,
            limit: cache.limit,
            write_error: OnceLock::new(),
        };
        if !is_known {
            // A cache that can't be written is still good for reading.
            let _ = cache.store.write(setting, &encode(&cache.tools));
        }
        Ok(cache)
    }

    fn roots(&self) -> &Roots {
        &self.disk.roots
    }

    /// `None` for a job that depends on something which the cache doesn't follow.
    fn key(&self, job: &Job) -> Option<Key> {
        let (roots, command) = (self.roots(), &job.command);
        if let Some(trial) = &job.trial {
            let edits = trial.rounds.iter().flatten().map(|(path, _, edits)| (roots.portable_path(path), edits));
            return Some(Key::of_value(&(
                "trial",
                trial.unedited?,
                Vec::from_iter(edits),
                trial.changes_types,
                trial.is_included,
            )));
        }
        let hides_headers =
            |flag: &String| flag.contains("vfsoverlay") || flag.starts_with("-F") || flag.contains("__has_include");
        if command.flags.iter().any(hides_headers) {
            return None;
        }
        let paths = [&command.file, &command.directory].into_iter().chain(&command.link);
        let paths = Vec::from_iter(paths.map(|path| roots.portable_path(path)));
        let flags = Vec::from_iter(command.flags.iter().map(|flag| roots.portable(flag)));
        let contents = self.disk.fingerprint(&command.file)?;
        Some(Key::of_value(&("unit", self.describer, paths, flags, command.is_c(), contents)))
    }

    /// A trial reuses the identity of the unit that it edits, whose inputs have been checked.
    fn digest(&self, job: &Job, folders: &[PathBuf], outcome: &Outcome) -> Option<Key> {
        let inputs = outcome.as_ref().map_or_else(|failure| &failure.inputs, |unit| &unit.inputs);
        if let Some(trial) = &job.trial {
            return trial.unedited;
        }
        let digest = self.disk.digest(inputs, job.command.forced_names(), folders);
        if inputs.is_empty() || folders.is_empty() { None } else { digest }
    }

    pub fn recall(&self, job: &Job) -> Option<Outcome> {
        let key = self.key(job)?;
        let mut manifest: Manifest = decode(&self.store.read(key)?)?;
        manifest.relocate(|path| self.roots().local_path(path), |text| self.roots().local(text));
        let Manifest { folders, digest, signatures, mut outcome } = manifest;
        if self.digest(job, &folders, &outcome) != Some(digest) {
            return None;
        }
        if let Ok(unit) = &mut outcome {
            if signatures != self.signatures {
                unit.facts = unit.other_facts.take()?;
            }
            let Facts::Stored(facts) = unit.facts else { return None };
            if !self.store.touch(facts) {
                return None;
            }
            unit.identity = Some(Key::of_value(&(key, digest, self.signatures)));
        }
        Some(outcome)
    }

    /// Stores `outcome`, and leaves in it only the key of its facts.
    pub fn remember(&self, job: &Job, mut folders: Vec<PathBuf>, outcome: &mut Outcome) {
        let was_compiled = outcome.as_ref().err().is_none_or(|failure| !failure.inputs.is_empty());
        // `-include` looks in the working folder first.
        if !folders.is_empty() && job.command.forced_names().next().is_some() {
            folders.push(job.command.directory.clone());
        }
        let (Some(key), Some(digest)) = (self.key(job), self.digest(job, &folders, outcome)) else { return };
        if !was_compiled {
            return;
        }
        if let Ok(unit) = outcome {
            for facts in [&mut unit.facts].into_iter().chain(&mut unit.other_facts) {
                let Facts::Held(bytes) = facts else { return };
                let key = Key::of(bytes);
                if !self.write(key, bytes) {
                    return;
                }
                *facts = Facts::Stored(key);
            }
            unit.identity = Some(Key::of_value(&(key, digest, self.signatures)));
        }
        let mut manifest = Manifest { folders, digest, signatures: self.signatures, outcome: outcome.clone() };
        if job.trial.is_some() {
            match &mut manifest.outcome {
                Ok(unit) => unit.inputs.clear(),
                Err(failure) => failure.inputs.clear(),
            }
        }
        manifest.relocate(|path| self.roots().portable_path(path), |text| self.roots().portable(text));
        self.write(key, &encode(&manifest));
    }

    pub fn facts(&self, key: Key) -> Option<Vec<u8>> {
        self.store.read(key)
    }

    /// The key of the results of a run. `settings` has all else that they depend on but the `wanted` files.
    pub fn results_key<'p, T: Serialize>(
        &self,
        settings: &impl Serialize,
        wanted: impl Iterator<Item = (&'p Path, T)>,
    ) -> Key {
        let mut wanted = Vec::from_iter(wanted.map(|(path, state)| (self.roots().portable_path(path), state)));
        wanted.sort_by(|(one, _), (other, _)| one.cmp(other));
        Key::of_value(&("results", self.describer, settings, wanted))
    }

    pub fn recall_results<T: DeserializeOwned>(&self, key: Key) -> Option<BTreeMap<PathBuf, T>> {
        let results: Vec<(PathBuf, T)> = decode(&self.store.read(key)?)?;
        Some(results.into_iter().map(|(path, result)| (self.roots().local_path(&path), result)).collect())
    }

    pub fn remember_results(&self, key: Key, results: &BTreeMap<PathBuf, impl Serialize>) {
        let results = results.iter().map(|(path, result)| (self.roots().portable_path(path), result));
        self.write(key, &encode(&Vec::from_iter(results)));
    }

    fn write(&self, key: Key, bytes: &[u8]) -> bool {
        self.store.write(key, bytes).map_err(|error| self.write_error.set(error.into())).is_ok()
    }

    /// Brings it within its limit, and says what went wrong in writing to it.
    pub fn close(&self) -> Result<(), Error> {
        let trimmed = self.store.trim(self.limit).map_err(Error::from);
        self.write_error.get().cloned().map_or(trimmed, Err)
    }
}
