//! Files of bytes, by key. Each is written whole or not at all, and has a checksum, so no lock is needed.

use std::fs::{self, File};
use std::hash::{BuildHasher, RandomState};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_128;

/// Only files whose names end so are ever removed, whatever folder the user chose.
const SUFFIX: &str = ".sysm-cache";

/// This tells backup programs to skip the folder.
const TAG: &str = "Signature: 8a477f597d28d172789f06886806bc55\n# This is sysm's cache. It may be deleted.\n";

/// A hash of contents.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub(in crate::cpp) struct Key([u8; 16]);

impl Key {
    pub fn of(bytes: &[u8]) -> Self {
        Key(xxh3_128(bytes).to_le_bytes())
    }

    /// A value with a path that isn't Unicode can't be encoded. Its key is random, so that it matches nothing.
    pub fn of_value(value: &impl Serialize) -> Self {
        let random = |_| RandomState::new().hash_one(()).to_le_bytes().to_vec();
        Key::of(&postcard::to_stdvec(value).unwrap_or_else(random))
    }
}

#[derive(Debug)]
pub(super) struct Store {
    folder: PathBuf,
}

impl Store {
    pub fn open(folder: &Path) -> io::Result<Self> {
        if !folder.is_dir() {
            fs::create_dir_all(folder)?;
            fs::write(folder.join(".gitignore"), "*\n")?;
            fs::write(folder.join("CACHEDIR.TAG"), TAG)?;
        }
        Ok(Store { folder: folder.into() })
    }

    fn path(&self, key: Key) -> PathBuf {
        self.folder.join(format!("{:032x}{SUFFIX}", u128::from_le_bytes(key.0)))
    }

    /// Marks an entry as recently used, and says whether there is one.
    pub fn touch(&self, key: Key) -> bool {
        // A cache that can't be written can still be read.
        File::open(self.path(key)).map(|file| file.set_modified(SystemTime::now())).is_ok()
    }

    pub fn read(&self, key: Key) -> Option<Vec<u8>> {
        if !self.touch(key) {
            return None;
        }
        let mut bytes = fs::read(self.path(key)).ok()?;
        let checksum = bytes.split_off(bytes.len().checked_sub(size_of::<Key>())?);
        (checksum == checksum_of(key, &bytes).0).then_some(bytes)
    }

    pub fn write(&self, key: Key, bytes: &[u8]) -> io::Result<()> {
        let mut builder = tempfile::Builder::new();
        // Others who may use the build folder may use its cache, as the umask allows.
        builder.suffix(SUFFIX).permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
        let mut file = builder.tempfile_in(&self.folder)?;
        file.write_all(bytes)?;
        file.write_all(&checksum_of(key, bytes).0)?;
        Ok(file.persist(self.path(key)).map(drop)?)
    }

    /// Removes the least recently used files, a killed run's temporary ones too, until at most `limit` bytes are left.
    pub fn trim(&self, limit: u64) -> io::Result<()> {
        let own = fs::read_dir(&self.folder)?.flatten().filter(|it| it.file_name().to_string_lossy().ends_with(SUFFIX));
        let describe = |entry: fs::DirEntry| {
            let metadata = entry.metadata().ok()?;
            Some((metadata.modified().ok()?, metadata.len(), entry.path()))
        };
        let mut entries = Vec::from_iter(own.filter_map(describe));
        entries.sort();
        let mut total = 0;
        for (_, size, path) in entries.into_iter().rev() {
            total += size;
            if total > limit {
                // Another run may have removed it first.
                let _ = fs::remove_file(path);
            }
        }
        Ok(())
    }
}

/// It covers the key too, so that one entry can't pass for another.
fn checksum_of(key: Key, bytes: &[u8]) -> Key {
    Key::of_value(&(key, Key::of(bytes)))
}

#[cfg(test)]
mod tests {
    use std::ffi::OsStr;
    use std::os::unix::ffi::OsStrExt;

    use super::*;

    #[test]
    fn values_with_a_path_that_is_not_unicode_share_no_key() {
        let path = Path::new(OsStr::from_bytes(b"caf\xe9.h"));
        assert_ne!(Key::of_value(&(path, 1)), Key::of_value(&(path, 2)));
    }
}
