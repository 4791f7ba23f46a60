//! What a preamble has in it, which is found out once.

use std::path::PathBuf;

use rustc_hash::FxHashMap;
use sysm_base::fingerprint;

use super::fork::in_copy;
use super::misfit::Misfit;
use super::names::Names;
use super::order::Includes;
use super::standard::is_standard;
use super::words::{Words, always_skipped};
use crate::tree::{Cursor, File, FileIdentity, LibraryNames, Location, Text, Unit};

/// A file of a preamble.
#[derive(Clone)]
pub(crate) struct Seen {
    pub path: PathBuf,
    pub fingerprint: u64,
}

pub(super) struct Hoisted {
    pub files: Vec<Seen>,
    pub contents: FxHashMap<FileIdentity, (Vec<u8>, bool)>,
    pub includes: Includes,
    /// The files that come first in the build too: those that the flags include, then the leading header.
    pub prefix: Vec<usize>,
    pub leading: Option<usize>,
    /// The other files that the main file lists.
    pub listed: Vec<usize>,
    /// The files that it has more than once, each with how many more times.
    pub repeated: FxHashMap<usize, usize>,
    pub words: Words,
    pub names: Names,
    /// What each file offers.
    pub library: Vec<LibraryNames>,
    /// How many declarations and skipped parts it gives each unit.
    pub declarations: usize,
    pub skipped: usize,
}

impl Hoisted {
    /// `unit` is the preamble by itself, and its declarations have never been listed.
    pub fn of(unit: &Unit, has_leading: bool) -> Result<Self, Misfit> {
        let (mut includes, mut handles, mut repeated) = (Includes::default(), Vec::new(), FxHashMap::default());
        let ((main, entries), mut prefix) = (unit.entries(), Vec::new());
        for &(file, from) in &entries {
            let index = includes.index(file);
            if index == handles.len() {
                handles.push(file);
            } else {
                *repeated.entry(index).or_default() += 1;
            }
            prefix.extend(from.is_none().then_some(index));
        }
        let directives = unit.includes_in(main);
        let mut listed =
            Vec::from_iter(directives.iter().filter_map(|it| it.included_file()).map(|file| includes.index(file)));
        let leading = (has_leading && !listed.is_empty()).then(|| listed.remove(0));
        prefix.extend(leading);
        // Files are numbered as they are entered.
        let mut from_main = entries.iter().filter(|(_, from)| from.is_some_and(|at| at.file == main));
        let is_after_prefix = |index: &usize| !prefix.contains(index);
        let in_prefix = from_main.find_map(|&(file, _)| Some(includes.index(file)).filter(is_after_prefix));
        add_edges(
            unit,
            &mut includes,
            (&directives, &handles),
            &entries,
            &repeated,
            in_prefix.unwrap_or(handles.len()),
        )?;
        let read = |&file: &File| (file.identity(), (unit.bytes(file).into_owned(), unit.is_system(file)));
        let contents = FxHashMap::from_iter(handles.iter().map(read));
        let bytes = |file: File| &contents[&file.identity()].0;
        let ((skipped, parts), mut words) = (unit.skipped_parts(0), Words::default());
        let add = |words: &mut Words, is_standard: bool| {
            for index in (0..handles.len()).filter(|&index| includes.files[index].is_standard == is_standard) {
                let (file, text) = (handles[index], Text::new(bytes(handles[index])));
                let skipped = always_skipped(&text, parts.get(&file), 1 + repeated.get(&index).unwrap_or(&0));
                words.add(&includes, index, &text, &skipped);
            }
        };
        add(&mut words, false);
        words.begin_standard();
        add(&mut words, true);
        let files =
            handles.iter().map(|&file| Seen { path: file.path(), fingerprint: fingerprint(bytes(file)) }).collect();
        let has_prefix = !prefix.is_empty();
        let (declarations, names, library) = postcard::from_bytes(&in_copy(|| {
            let mut top = unit.declarations();
            top.retain(|it| it.location().is_none_or(|at| at.file != main));
            let mut library = LibraryNames::by_file(&top);
            let library = Vec::from_iter(handles.iter().map(|file| library.remove(file).unwrap_or_default()));
            postcard::to_stdvec(&(top.len(), Names::of_preamble(&top, &includes, has_prefix), library))
                .unwrap_or_default()
        })?)?;
        Ok(Hoisted {
            files,
            contents,
            includes,
            prefix,
            leading,
            listed,
            repeated,
            words,
            names,
            library,
            declarations,
            skipped,
        })
    }
}

/// Says which file includes which, and which are standard. The first `in_prefix` files are never moved.
fn add_edges(
    unit: &Unit,
    includes: &mut Includes,
    (listed, handles): (&[Cursor<'_>], &[File]),
    entries: &[(File, Option<Location>)],
    repeated: &FxHashMap<usize, usize>,
    in_prefix: usize,
) -> Result<(), Misfit> {
    let as_standard =
        |it: Cursor<'_>| it.included_file().filter(|&file| is_standard(&it.name()) && unit.is_system(file));
    let mut standard = Vec::from_iter(listed.iter().copied().filter_map(as_standard).map(|file| includes.index(file)));
    for (index, &file) in handles.iter().enumerate() {
        if index < in_prefix && unit.is_system(file) {
            standard.push(index);
            continue;
        }
        for directive in unit.includes_in(file) {
            let Some((at, found)) = directive.location().zip(directive.included_file()) else { continue };
            let included =
                Some(includes.index(found)).filter(|&it| it < handles.len()).ok_or(Misfit::File(found.path()))?;
            standard.extend(as_standard(directive).and(Some(included)));
            includes.files[index].included.push((at.offset, included));
        }
    }
    // libclang lists only what a file includes the first time.
    for (file, from) in entries.iter().filter_map(|&(file, from)| Some((file, from?))) {
        let is_unlisted =
            |index: &usize| repeated.contains_key(index) || (*index < in_prefix && unit.is_system(from.file));
        if let Some(index) = includes.piece_at(Some(from)).map(|piece| piece.file).filter(is_unlisted) {
            let edge = (from.offset, includes.index(file));
            includes.files[index].included.push(edge);
            includes.files[index].included.sort_by_key(|&(at, _)| at);
        }
    }
    for index in Vec::from_iter(includes.order(&standard).files()) {
        if !unit.is_system(handles[index]) {
            return Err(Misfit::File(handles[index].path()));
        }
        includes.files[index].is_standard = true;
    }
    Ok(())
}
