//! Replacing a file's contents, wholly or not at all.

use std::fs::{self, File, Metadata};
use std::io::{self, Read, Write};
use std::os::unix::fs::{MetadataExt, OpenOptionsExt, fchown};
use std::path::{Path, PathBuf};

use sysm_base::FileError;
use sysm_base::host::Hosts;
use tempfile::NamedTempFile;
use xattr::FileExt;

use crate::interrupt::Uninterrupted;
use crate::read::{ReadError, describe_io};

const TEMPORARY_PREFIX: &str = ".sysm-";
const TEMPORARY_SUFFIX: &str = ".tmp";

/// The system derives these attributes from a file's contents, or drops them when those change.
const OF_CONTENTS: [&str; 3] = ["security.ima", "security.evm", "security.capability"];

#[derive(Debug, thiserror::Error)]
pub enum WriteError {
    #[error("not rewritten: {}", describe_io(.0))]
    NotRewritten(io::Error),
    #[error("can't write it: {}", describe_io(.0))]
    NotWritten(io::Error),
    #[error("not written, since that would overwrite a file that isn't {0}")]
    OtherKind(&'static str),
}

/// Replaces the contents of `path`, or of the file it links to, provided that they are still `old`.
pub fn atomically(path: &Path, old: &[u8], new: &[u8], _: &Uninterrupted) -> Result<(), WriteError> {
    replace(path, old, new).map_err(WriteError::NotRewritten)
}

/// A kind of file that an option asks for.
pub struct Output {
    /// Such as "a baseline".
    pub name: &'static str,
    /// Whether the file that has this canonical path and this text is one.
    pub recognises: fn(&Path, &str) -> bool,
}

impl Output {
    /// What is at `path` now, if that is a regular file. It fails for a source, and for any text of another kind: an
    /// option whose value is forgotten takes the next argument, and a link may lead anywhere.
    pub fn replaceable(&self, path: &Path, hosts: &Hosts) -> Result<Option<Vec<u8>>, FileError> {
        let Some(real) = path.canonicalize().ok().filter(|real| real.is_file()) else { return Ok(None) };
        let old = fs::read(&real).map_err(|error| FileError::new(path, ReadError::Io(error)))?;
        let is_own = old.is_empty() || (self.recognises)(&real, &String::from_utf8_lossy(&old));
        if hosts.is_source(&real) || !is_own {
            return Err(FileError::new(path, WriteError::OtherKind(self.name)));
        }
        Ok(Some(old))
    }

    /// Writes a file that need not exist. What is no regular file, such as a pipe, can only be written in place.
    pub fn write(&self, path: &Path, contents: &[u8], hosts: &Hosts) -> Result<(), FileError> {
        let written = match self.replaceable(path, hosts)? {
            None if path.exists() => fs::write(path, contents),
            old => {
                let _whole = Uninterrupted::begin();
                old.map_or_else(|| create_new(path, contents, 0o666), |old| replace(path, &old, contents))
            }
        };
        written.map_err(|error| FileError::new(path, WriteError::NotWritten(error)))
    }
}

/// Puts a new file with `mode` in the place of whatever `path` leads to, as a compiler does.
pub fn overwrite(path: &Path, contents: &[u8], mode: u32) -> Result<(), FileError> {
    let written = if path.exists() && !path.is_file() {
        fs::write(path, contents)
    } else {
        let _whole = Uninterrupted::begin();
        create_new(path.canonicalize().as_deref().unwrap_or(path), contents, mode)
    };
    written.map_err(|error| FileError::new(path, WriteError::NotWritten(error)))
}

fn temporary() -> tempfile::Builder<'static, 'static> {
    let mut builder = tempfile::Builder::new();
    builder.prefix(TEMPORARY_PREFIX).suffix(TEMPORARY_SUFFIX);
    builder
}

/// A file that only its owner can read, and that is removed unless it is persisted.
pub(crate) fn temporary_in(folder: &Path) -> io::Result<NamedTempFile> {
    temporary().tempfile_in(folder)
}

/// Removes the temporary files that a killed run has left in `folder`.
pub(crate) fn remove_temporaries(folder: &Path) {
    let is_temporary = |name: &str| name.starts_with(TEMPORARY_PREFIX) && name.ends_with(TEMPORARY_SUFFIX);
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        if entry.file_name().to_str().is_some_and(is_temporary) {
            // One that stays does no harm.
            let _ = fs::remove_file(entry.path());
        }
    }
}

fn create_new(path: &Path, contents: &[u8], mode: u32) -> io::Result<()> {
    let folder = std::path::absolute(path)?.with_file_name("");
    // The file gets the permissions that the umask leaves, as any other new one does.
    let mut temporary =
        temporary().make_in(folder, |path| File::options().write(true).create_new(true).mode(mode).open(path))?;
    temporary.write_all(contents)?;
    temporary.as_file().sync_all()?;
    temporary.persist(path)?;
    Ok(())
}

/// The file that `path` leads to, provided that it may be rewritten.
pub(crate) fn writable(path: &Path) -> io::Result<(PathBuf, Metadata)> {
    let metadata = fs::metadata(path)?;
    if !metadata.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    }
    if metadata.permissions().readonly() {
        return Err(io::Error::other("it is read-only"));
    }
    let target = path.canonicalize()?;
    // A rename needs only the folder's permission, so ask for the file's too.
    File::options().write(true).open(&target)?;
    Ok((target, metadata))
}

fn replace(path: &Path, old: &[u8], new: &[u8]) -> io::Result<()> {
    let (target, metadata) = writable(path)?;
    let folder = target.parent().unwrap_or(&target);
    let mut temporary = temporary_in(folder)?;
    temporary.write_all(new)?;
    keep_owner(temporary.as_file(), &metadata);
    keep_attributes(temporary.as_file(), &File::open(&target)?)?;
    temporary.as_file().set_permissions(metadata.permissions())?;
    temporary.as_file().sync_all()?;

    // Checked last, to leave another writer the shortest time in which to go unnoticed.
    if !has_contents(&target, old)? {
        return Err(io::Error::other("it has changed since it was read"));
    }
    temporary.persist(&target)?;
    Ok(())
}

fn has_contents(path: &Path, expected: &[u8]) -> io::Result<bool> {
    let mut contents = Vec::with_capacity(expected.len());
    File::open(path)?.take(expected.len() as u64 + 1).read_to_end(&mut contents)?;
    Ok(contents == expected)
}

/// Gives `file` the extended attributes of `original`. On Linux, one of those is the ACL.
fn keep_attributes(file: &File, original: &File) -> io::Result<()> {
    let names_of = |file: &File| match file.list_xattr() {
        Err(error) if error.kind() == io::ErrorKind::Unsupported => Ok(Vec::new()),
        names => names.map(Vec::from_iter),
    };
    // A new file may have inherited an ACL from its folder.
    let inherited = names_of(file)?.into_iter().filter(|name| name.as_encoded_bytes().starts_with(b"system."));
    let mut names = Vec::from_iter(names_of(original)?.into_iter().chain(inherited));
    names.retain(|name| !OF_CONTENTS.iter().any(|other| name == other));
    // The ACL comes last, since it may forbid setting the others.
    names.sort_by_key(|name| name.as_encoded_bytes().starts_with(b"system."));
    for name in names {
        let kept = match (original.get_xattr(&name)?, file.get_xattr(&name)?) {
            (old, new) if old == new => Ok(()),
            (Some(value), _) => file.set_xattr(&name, &value),
            (None, _) => file.remove_xattr(&name),
        };
        kept.map_err(|error| {
            io::Error::other(format!("its attribute {} can't be kept: {}", name.display(), describe_io(&error)))
        })?;
    }
    Ok(())
}

/// Only root may give a file away, so this does what it can.
fn keep_owner(file: &File, original: &Metadata) {
    let _ =
        fchown(file, Some(original.uid()), Some(original.gid())).or_else(|_| fchown(file, None, Some(original.gid())));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_that_changed_since_it_was_read_is_kept() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a.sysm");
        for theirs in ["x = 2", "x = 1; x?", ""] {
            fs::write(&path, theirs).unwrap();
            let reason = atomically(&path, b"x = 1", b"ours", &Uninterrupted::begin()).unwrap_err();
            assert_eq!(reason.to_string(), "not rewritten: it has changed since it was read");
            assert_eq!(fs::read_to_string(&path).unwrap(), theirs);
            assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1, "the temporary file is removed");
        }
    }
}
