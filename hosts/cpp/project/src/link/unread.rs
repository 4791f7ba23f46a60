//! The project's code that no unit compiles: whole files, and branches of `#if`.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use rustc_hash::FxHashSet;
use serde::Serialize;
use serde_bytes::ByteBuf;
use sysm_base::{Span, fingerprint};
use sysm_cpp_extract::{Skimmed, is_c_source, is_header, is_source};
use sysm_facts::Symbol;
use sysm_workspace::walker;

use super::linked::Linked;
use crate::error::Error;
use crate::texts::Texts;

/// A folder that has one of these belongs to a project.
const BUILD_FILES: &[&str] = &["CMakeLists.txt", "meson.build", "Makefile", "compile_commands.json", "sysm.toml"];

/// Files that hold C++, and that sysm never reads as units.
const OTHER_EXTENSIONS: &[&str] = &["mm", "cu", "cuh", "hip", "cppm", "ixx", "ino", "inc", "def", "y", "yy", "l", "ll"];

/// Whether a walk has found a C or C++ source or header. A symbolic link to one doesn't count.
pub fn is_c_or_cpp_file(entry: &ignore::DirEntry) -> bool {
    let path = entry.path();
    entry.file_type().is_some_and(|kind| kind.is_file()) && (is_source(path) || is_header(path) || is_c_source(path))
}

/// A file that the build doesn't compile.
#[derive(Debug, Serialize)]
pub(crate) struct Unbuilt {
    /// Without its folder, so that another checkout has the same.
    name: PathBuf,
    bytes: ByteBuf,
}

impl Unbuilt {
    pub fn read(path: &Path, unsaved: &Texts) -> Option<Self> {
        Some(Unbuilt { name: path.file_name()?.into(), bytes: unsaved.read(path)?.into() })
    }
}

/// How much of the program the units are.
#[derive(Debug, Default, Serialize)]
pub(crate) struct Coverage {
    /// Every source of the build was read, so a function that none defines is a library's.
    pub is_complete: bool,
    /// It is one file, of no build.
    pub is_whole_program: bool,
    pub unbuilt: Vec<Unbuilt>,
}

/// Every C and C++ file of the projects that these sources belong to.
pub(crate) fn files_beside<'p>(sources: impl Iterator<Item = &'p Path>) -> BTreeSet<PathBuf> {
    let is_project = |folder: &&Path| BUILD_FILES.iter().any(|name| folder.join(name).is_file());
    let root = |folder: &'p Path| folder.ancestors().skip_while(|it| !is_project(it)).take_while(is_project).last();
    let folders = BTreeSet::from_iter(sources.filter_map(Path::parent));
    let mut roots =
        Vec::from_iter(BTreeSet::from_iter(folders.into_iter().map(|folder| root(folder).unwrap_or(folder))));
    roots.dedup_by(|inner, outer| inner.starts_with(outer));
    let entries = roots.into_iter().flat_map(|root| walker(root).build()).flatten();
    let holds_cpp = |entry: &ignore::DirEntry| {
        let is_other =
            entry.path().extension().is_some_and(|extension| OTHER_EXTENSIONS.iter().any(|it| extension == *it));
        // A build makes a source of a file such as `main.cpp.in`.
        let is_pattern = entry.path().extension().is_some_and(|it| it == "in")
            && sysm_cpp_extract::is_source(&entry.path().with_extension(""));
        is_c_or_cpp_file(entry) || ((is_other || is_pattern) && entry.file_type().is_some_and(|kind| kind.is_file()))
    };
    entries.filter(holds_cpp).map(ignore::DirEntry::into_path).collect()
}

/// What that code may do to the program. `texts` has the files that aren't as on the disk.
pub(crate) fn traits(linked: &Linked<'_>, unbuilt: &[Unbuilt], texts: &Texts) -> Result<FxHashSet<Symbol>, Error> {
    let memo = linked.program.memo();
    let skim = |(&path, (fingerprint, branches)): (&&Path, &(u64, Vec<Span>))| {
        let bytes = texts.read_as_seen(path, *fingerprint).map_err(|error| error.at(path))?;
        let name = Path::new(path.file_name().unwrap_or_default());
        Ok(memo.recall(("built", name, fingerprint, branches), || Skimmed::built(name, &bytes, branches)))
    };
    let built = linked.dormant.par_iter().map(skim).collect::<Result<Vec<_>, Error>>()?;
    let skim = |Unbuilt { name, bytes }: &Unbuilt| {
        memo.recall(("unbuilt", name, fingerprint(bytes)), || Skimmed::unbuilt(name, bytes))
    };
    let mut others: Vec<_> = unbuilt.par_iter().map(skim).collect();
    let mut traits = FxHashSet::from_iter(built.iter().chain(&others).flat_map(|file| &file.traits).copied());
    let mut offered = FxHashSet::from_iter(built.iter().flat_map(|file| &file.offers).copied());
    for stand_in in others.iter().filter(|file| file.offers.iter().any(|name| offered.contains(name))) {
        traits.extend(&stand_in.traits_as_stand_in);
    }
    // A file uses the program if it includes or names a part of it, or if a user includes it or is included by it.
    loop {
        let is_user = |file: &mut Skimmed| {
            !file.traits_as_user.is_disjoint(&offered) || file.offers.iter().any(|name| traits.contains(name))
        };
        let users = Vec::from_iter(others.extract_if(.., is_user));
        if users.is_empty() {
            break;
        }
        for user in users {
            offered.extend(user.offers);
            traits.extend(user.traits_as_user);
        }
    }
    let mut unused = Vec::from_iter(built.into_iter().flat_map(|file| file.expansions));
    loop {
        let is_named = |symbol: &Symbol| traits.contains(symbol) || linked.program.has_any(&[*symbol]);
        let used = Vec::from_iter(unused.extract_if(.., |(names, _)| names.iter().any(is_named)));
        if used.is_empty() {
            return Ok(traits);
        }
        traits.extend(used.into_iter().flat_map(|(_, brought)| brought));
    }
}
