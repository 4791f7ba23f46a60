//! Files of bytes, by key. Each has a checksum, so one that is half written counts as missing and no lock is needed.
//!
//! Each also has a seal, which shows that it was written in this very folder. Facts decide which edits are made, so
//! entries that came with a checkout must not count.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use rustix::fs::{Mode, OFlags};

use crate::key::Key;

/// Only files whose names end so are ever removed, whatever folder the user chose.
const SUFFIX: &str = ".sysm-cache";

/// This tells backup programs to skip the folder.
const TAG: &str = "Signature: 8a477f597d28d172789f06886806bc55\n# This is sysm's cache. It may be deleted.\n";

/// An empty file. No checkout or archive can choose its inode and `ctime`, so seals are made from those.
const STAMP: &str = ".sysm-stamp";

#[derive(Debug)]
pub(super) struct Store {
    folder: PathBuf,
    stamp: Key,
    /// The user vouches for entries that were written elsewhere.
    is_trusted: bool,
}

impl Store {
    pub fn open(folder: &Path, is_trusted: bool) -> io::Result<Self> {
        if !folder.is_dir() {
            fs::create_dir_all(folder)?;
            fs::write(folder.join(".gitignore"), "*\n")?;
            fs::write(folder.join("CACHEDIR.TAG"), TAG)?;
        }
        // It may be there already, and a cache that can't be written can still be read.
        let _ = File::create_new(folder.join(STAMP));
        let of_file = |file: fs::Metadata| Key::of_value(&(file.ino(), file.ctime(), file.ctime_nsec()));
        let stamp = folder.join(STAMP).symlink_metadata().map_or_else(|_| Key::random(), of_file);
        Ok(Store { folder: folder.into(), stamp, is_trusted })
    }

    fn path(&self, key: Key) -> PathBuf {
        self.folder.join(format!("{:032x}{SUFFIX}", u128::from_le_bytes(key.0)))
    }

    /// Opens an entry, and marks it as recently used. A link or a pipe is no entry.
    fn open_entry(&self, key: Key) -> Option<File> {
        let flags = OFlags::RDONLY | OFlags::NOFOLLOW | OFlags::NONBLOCK | OFlags::CLOEXEC;
        let file = File::from(rustix::fs::open(self.path(key), flags, Mode::empty()).ok()?);
        let file = Some(file).filter(|file| file.metadata().is_ok_and(|it| it.is_file()))?;
        let _ = file.set_modified(SystemTime::now());
        Some(file)
    }

    /// Marks an entry as recently used, and says whether there is one.
    pub fn touch(&self, key: Key) -> bool {
        self.open_entry(key).is_some()
    }

    pub fn read(&self, key: Key) -> Option<Vec<u8>> {
        let mut bytes = Vec::new();
        self.open_entry(key)?.read_to_end(&mut bytes).ok()?;
        let trailer = bytes.split_off(bytes.len().checked_sub(2 * size_of::<Key>())?);
        let ((checksum, seal), expected) = (trailer.split_at(size_of::<Key>()), checksum_of(key, &bytes));
        (checksum == expected.0 && (self.is_trusted || seal == self.seal_of(expected).0)).then_some(bytes)
    }

    fn seal_of(&self, checksum: Key) -> Key {
        Key::of_value(&(self.stamp, checksum))
    }

    /// It uses no temporary file, so that a run which is stopped leaves none.
    pub fn write(&self, key: Key, bytes: &[u8]) -> io::Result<()> {
        let (path, checksum) = (self.path(key), checksum_of(key, bytes));
        // What is there may be a link, or be open in another run.
        let _ = fs::remove_file(&path);
        let mut file = match File::create_new(&path) {
            // Another run is writing the same entry.
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => return Ok(()),
            created => created?,
        };
        file.write_all(bytes)?;
        file.write_all(&[checksum.0, self.seal_of(checksum).0].concat())
    }

    /// Removes the least recently used files until at most `limit` bytes are left.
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
