//! The files that aren't as on the disk: open in an editor, or edited by an earlier round.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use sysm_base::fingerprint;

use crate::error::Error;

/// By canonical path.
#[derive(Clone, Debug, Default)]
pub struct Texts(BTreeMap<PathBuf, Arc<[u8]>>);

impl Texts {
    pub fn insert(&mut self, path: PathBuf, bytes: impl Into<Arc<[u8]>>) {
        self.0.insert(path, bytes.into());
    }

    /// From memory, or else from the disk.
    pub(crate) fn read(&self, path: &Path) -> Option<Vec<u8>> {
        self.get(path).map(Vec::from).or_else(|| std::fs::read(path).ok())
    }

    /// The bytes of a file, provided that they are still those that a unit saw.
    pub(crate) fn read_as_seen(&self, path: &Path, seen: u64) -> Result<Vec<u8>, Error> {
        self.read(path).filter(|bytes| fingerprint(bytes) == seen).ok_or(Error::Changed)
    }

    pub(crate) fn get(&self, path: &Path) -> Option<&[u8]> {
        self.0.get(path).map(|bytes| &**bytes)
    }

    pub(crate) fn to_vec(&self) -> Vec<(PathBuf, Vec<u8>)> {
        self.0.iter().map(|(path, bytes)| (path.clone(), bytes.to_vec())).collect()
    }
}
