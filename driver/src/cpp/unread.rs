//! The project's code that no unit compiles: whole files, and branches of `#if`.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashSet;
use serde::{Serialize, Serializer};
use serde_bytes::ByteBuf;
use sysm_cpp::{LoweredFile, included_names, traits_of_branches, traits_of_file};
use sysm_facts::Symbol;

use super::job::CHANGED;
use super::link::Linked;
use crate::settings::{is_c_or_cpp_file, walker};

/// A folder that has one of these belongs to a project.
const BUILD_FILES: &[&str] = &["CMakeLists.txt", "meson.build", "Makefile", "compile_commands.json", "sysm.toml"];

/// A file that the build doesn't compile.
#[derive(Debug, Serialize)]
pub(super) struct Unbuilt {
    /// Without its folder, so that another checkout has the same.
    name: PathBuf,
    bytes: ByteBuf,
}

impl Unbuilt {
    pub fn read(path: &Path, unsaved: &[(PathBuf, Vec<u8>)]) -> Option<Self> {
        let in_memory = unsaved.iter().find(|(own, _)| own == path).map(|(_, bytes)| bytes.clone());
        Some(Unbuilt { name: path.file_name()?.into(), bytes: in_memory.or_else(|| std::fs::read(path).ok())?.into() })
    }
}

pub(super) fn serialize<S: Serializer>(files: &Arc<[Unbuilt]>, serializer: S) -> Result<S::Ok, S::Error> {
    files[..].serialize(serializer)
}

/// Every C and C++ file of the projects that these sources belong to.
pub(super) fn files_beside<'p>(sources: impl Iterator<Item = &'p Path>) -> BTreeSet<PathBuf> {
    let is_project = |folder: &&Path| BUILD_FILES.iter().any(|name| folder.join(name).is_file());
    let root = |folder: &'p Path| folder.ancestors().skip_while(|it| !is_project(it)).take_while(is_project).last();
    let folders = BTreeSet::from_iter(sources.filter_map(Path::parent));
    let mut roots =
        Vec::from_iter(BTreeSet::from_iter(folders.into_iter().map(|folder| root(folder).unwrap_or(folder))));
    roots.dedup_by(|inner, outer| inner.starts_with(outer));
    let entries = roots.into_iter().flat_map(|root| walker(root).build()).flatten();
    entries.filter(is_c_or_cpp_file).map(ignore::DirEntry::into_path).collect()
}

/// What that code may do to the program. `texts` has the files that aren't as on the disk.
pub(super) fn traits(
    linked: &Linked<'_>,
    unbuilt: &[Unbuilt],
    texts: &BTreeMap<PathBuf, Vec<u8>>,
) -> Result<Vec<FxHashSet<Symbol>>, String> {
    let with_branches = linked.dormant.par_iter().filter(|(_, (_, branches))| !branches.is_empty());
    let of_branches = with_branches.map(|(&path, (fingerprint, branches))| {
        let bytes = texts.get(path).cloned().or_else(|| std::fs::read(path).ok());
        let bytes = bytes.filter(|bytes| LoweredFile::fingerprint(bytes) == *fingerprint);
        Ok(traits_of_branches(path, &bytes.ok_or_else(|| format!("{}: {CHANGED}", path.display()))?, branches))
    });
    let known = leading_names(linked, unbuilt);
    let of_files = unbuilt
        .par_iter()
        .map(|file| Ok(traits_of_file(&file.name, &file.bytes, |name| known.contains(Path::new(name)))));
    of_branches.chain(of_files).collect()
}

/// The names of the program's files, and of the others that lead to one by `#include`.
fn leading_names<'n>(linked: &Linked<'n>, unbuilt: &'n [Unbuilt]) -> FxHashSet<&'n Path> {
    let mut known = FxHashSet::from_iter(linked.dormant.keys().filter_map(|path| path.file_name()).map(Path::new));
    let mut others: Vec<_> = unbuilt.par_iter().map(|file| (&*file.name, included_names(&file.bytes))).collect();
    loop {
        let leading =
            others.extract_if(.., |(_, included)| included.iter().any(|name| known.contains(Path::new(name))));
        let names = Vec::from_iter(leading.map(|(name, _)| name));
        if names.is_empty() {
            return known;
        }
        known.extend(names);
    }
}
