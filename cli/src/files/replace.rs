//! Replacing a file's contents, wholly or not at all.

use std::fs::{self, File, Metadata};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use crate::outcome::{Reason, describe_io};

/// Replaces the contents of `path`, or of the file it links to, provided that they are still `old`.
pub(crate) fn atomically(path: &Path, old: &[u8], new: &[u8]) -> Result<(), Reason> {
    replace(path, old, new).map_err(|error| format!("not rewritten: {}", describe_io(&error)))
}

/// Writes a file that need not exist. What is no regular file, such as a pipe, can only be written in place.
pub(crate) fn create(path: &Path, contents: &[u8]) -> Result<(), Reason> {
    let written = match fs::metadata(path) {
        Ok(metadata) if metadata.is_file() => fs::read(path).and_then(|old| replace(path, &old, contents)),
        Ok(_) => fs::write(path, contents),
        Err(_) => create_new(path, contents),
    };
    written.map_err(|error| format!("can't write it: {}", describe_io(&error)))
}

fn create_new(path: &Path, contents: &[u8]) -> io::Result<()> {
    let folder = std::path::absolute(path)?.with_file_name("");
    // The file gets the permissions that the umask leaves, as any other new one does.
    let create = |path: &Path| File::create_new(path);
    let mut temporary = tempfile::Builder::new().prefix(".sysm-").suffix(".tmp").make_in(folder, create)?;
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
    let mut temporary = tempfile::Builder::new().prefix(".sysm-").suffix(".tmp").tempfile_in(folder)?;
    temporary.write_all(new)?;
    keep_owner(temporary.as_file(), &metadata);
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

/// Only root may give a file away, so this does what it can.
#[cfg(unix)]
fn keep_owner(file: &File, original: &Metadata) {
    use std::os::unix::fs::{MetadataExt, fchown};
    let _ =
        fchown(file, Some(original.uid()), Some(original.gid())).or_else(|_| fchown(file, None, Some(original.gid())));
}

#[cfg(not(unix))]
fn keep_owner(_: &File, _: &Metadata) {}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_that_changed_since_it_was_read_is_kept() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a.sysm");
        for theirs in ["x = 2", "x = 1; x?", ""] {
            fs::write(&path, theirs).unwrap();
            let reason = atomically(&path, b"x = 1", b"ours").unwrap_err();
            assert_eq!(reason, "not rewritten: it has changed since it was read");
            assert_eq!(fs::read_to_string(&path).unwrap(), theirs);
            assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1, "the temporary file is removed");
        }
    }
}
