//! One preamble, and the units that are read through it.

use std::path::{Path, PathBuf};

use clang_sys::*;
use rustc_hash::{FxHashMap, FxHashSet};
use sysm_base::{Span, fingerprint};

use super::fork::in_copy;
use super::names::{AllNames, Names};
use super::order::{Includes, Orders};
use super::plan::SharedHeaders;
use super::standard::is_standard;
use super::words::{AllWords, Words};
use crate::tree::parse::ParseError;
use crate::tree::{Cursor, File, FileIdentity, HOISTED_FILES, LibraryNames, Text, Unit};

/// Why a unit can't be read through a preamble.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Misfit {
    #[error(transparent)]
    Unparsed(#[from] ParseError),
    #[error(transparent)]
    Unanswered(#[from] std::io::Error),
    #[error(transparent)]
    Undecodable(#[from] postcard::Error),
    #[error("it doesn't compile: {0}")]
    Error(String),
    #[error("it doesn't include {} once, as the preamble has it", .0.display())]
    File(PathBuf),
    #[error("`{0}` may mean something else")]
    Word(String),
    #[error("a pragma or a bracket comes before a hoisted header")]
    Enclosed,
}

/// A file of a preamble.
#[derive(Clone)]
pub(crate) struct Seen {
    pub path: PathBuf,
    pub fingerprint: u64,
}

pub(crate) struct Preamble {
    /// Only a copy of this process takes it.
    unit: Option<Unit>,
    /// The name and the first lines of the made-up main file.
    main: (PathBuf, String),
    files: Vec<Seen>,
    includes: Includes,
    /// The files that the flags include, and those that the main file begins with.
    forced: Vec<usize>,
    listed: Vec<usize>,
    /// The files that it has more than once.
    repeated: FxHashSet<usize>,
    words: Words,
    names: Names,
    /// What each file offers.
    library: Vec<LibraryNames>,
    contents: FxHashMap<FileIdentity, (Vec<u8>, bool)>,
    /// How many declarations and skipped parts it gives each unit.
    declarations: usize,
    skipped: usize,
}

/// The text of a main file that includes `source` after its preamble, which the `;` ends.
fn with_source(main: &(PathBuf, String), source: Option<&Path>) -> (PathBuf, Vec<u8>) {
    let include = source.map(|source| format!("#include \"{}\"\n", source.display())).unwrap_or_default();
    (main.0.clone(), format!("{};\n{include}", main.1).into())
}

fn first_error(unit: &Unit) -> Result<(), Misfit> {
    unit.diagnostics().into_iter().find(|it| it.is_error).map_or(Ok(()), |error| Err(Misfit::Error(error.text)))
}

fn skipped_by_file(parts: Vec<(File, Span)>) -> FxHashMap<File, Vec<Span>> {
    let mut skipped = FxHashMap::<File, Vec<Span>>::default();
    parts.into_iter().for_each(|(file, span)| skipped.entry(file).or_default().push(span));
    skipped
}

impl Preamble {
    /// libclang keeps a preamble only for a file that exists. So `stand_in` lends its name, and is never read.
    pub fn build(
        stand_in: &Path,
        headers: &SharedHeaders,
        flags: &[String],
        unsaved: &[(PathBuf, Vec<u8>)],
    ) -> Result<Self, Misfit> {
        let main = (stand_in.to_owned(), headers.directives());
        let unit = Unit::parse_to_share(stand_in, flags, &[unsaved, &[with_source(&main, None)]].concat())?;
        first_error(&unit)?;
        let (mut includes, mut handles, mut repeated) = (Includes::default(), Vec::new(), FxHashSet::default());
        let (main_file, entries) = unit.entries();
        let mut forced = Vec::new();
        for &(file, from) in &entries {
            let index = includes.index(file);
            if index == handles.len() {
                handles.push(file);
            } else {
                repeated.insert(index);
            }
            forced.extend(from.is_none().then_some(index));
        }
        let mut standard = Vec::new();
        let mut included_by = |file: File| {
            let edge = |directive: Cursor<'_>| {
                let index = includes.index(directive.included_file()?);
                standard.extend(is_standard(&directive.name()).then_some(index));
                Some((directive.location()?.offset, index))
            };
            Vec::from_iter(unit.includes_in(file).into_iter().filter_map(edge))
        };
        let listed = Vec::from_iter(included_by(main_file).into_iter().map(|(_, index)| index));
        let included = Vec::from_iter(handles.iter().map(|&file| included_by(file)));
        if includes.files.len() > handles.len() {
            return Err(Misfit::File(stand_in.into()));
        }
        includes.files.iter_mut().zip(included).for_each(|(node, included)| node.included = included);
        // libclang lists only what a file includes the first time.
        for (file, from) in entries.into_iter().filter_map(|(file, from)| Some((file, from?))) {
            let edge = (from.offset, includes.index(file));
            let from = Some(from.file).filter(|&it| it != main_file).map(|it| includes.index(it));
            if let Some(from) = from.filter(|from| repeated.contains(from)) {
                includes.files[from].included.push(edge);
                includes.files[from].included.sort_by_key(|&(at, _)| at);
            }
        }
        let read = |&file: &File| (file.identity(), (unit.contents(file).to_vec(), unit.is_system(file)));
        let contents = FxHashMap::from_iter(handles.iter().map(read));
        let bytes = |file: &File| &contents[&file.identity()].0;
        standard.retain(|&index| contents[&handles[index].identity()].1);
        for index in Vec::from_iter(includes.order(&standard).files()) {
            if !contents[&handles[index].identity()].1 {
                return Err(Misfit::File(handles[index].path()));
            }
            includes.files[index].is_standard = true;
        }
        let ((skipped_count, parts), mut words) = (unit.skipped_parts(0), Words::default());
        let skipped = skipped_by_file(parts);
        let add = |words: &mut Words, is_standard: bool| {
            for (index, file) in
                handles.iter().enumerate().filter(|&(it, _)| includes.files[it].is_standard == is_standard)
            {
                // A part that is skipped one time may be read the next.
                let skipped = skipped.get(file).filter(|_| !repeated.contains(&index));
                words.add(&includes, index, &Text::new(bytes(file)), skipped.map_or(&[], Vec::as_slice));
            }
        };
        add(&mut words, false);
        words.begin_standard();
        add(&mut words, true);
        let seen = |&file: &File| Seen { path: file.path(), fingerprint: fingerprint(bytes(&file)) };
        let files = handles.iter().map(seen).collect();
        let (declarations, names, library) = postcard::from_bytes(&in_copy(|| {
            let mut top = unit.declarations();
            top.retain(|it| it.location().is_none_or(|at| at.file != main_file));
            let mut library = LibraryNames::by_file(&top);
            let library = Vec::from_iter(handles.iter().map(|file| library.remove(file).unwrap_or_default()));
            postcard::to_stdvec(&(top.len(), Names::of_preamble(&top, &includes, handles.len()), library))
                .unwrap_or_default()
        })?)?;
        let (unit, skipped) = (Some(unit), skipped_count);
        Ok(Preamble {
            unit,
            main,
            files,
            includes,
            forced,
            listed,
            repeated,
            words,
            names,
            library,
            contents,
            declarations,
            skipped,
        })
    }

    /// Whether `unsaved` has another text for one of its files, or its files have changed on the disk.
    pub fn is_stale(&self, directory: &Path, unsaved: &[(PathBuf, Vec<u8>)]) -> bool {
        let is_changed = |file: &Seen| {
            let path = directory.join(&file.path);
            let names = [path.canonicalize().unwrap_or_default(), path.clone()];
            let held = unsaved.iter().rfind(|(own, _)| names.contains(own)).map(|(_, bytes)| fingerprint(bytes));
            held.or_else(|| std::fs::read(&path).ok().map(|bytes| fingerprint(&bytes))) != Some(file.fingerprint)
        };
        let mut files = self.files.iter().zip(&self.includes.files);
        files.any(|(file, node)| !node.is_standard && is_changed(file))
    }

    /// Parses `source`, and gives what `describe` makes of that and of the standard headers that it has in the build,
    /// which the unit doesn't list.
    pub fn read(
        &mut self,
        source: &Path,
        unsaved: &[(PathBuf, Vec<u8>)],
        describe: impl FnOnce(Result<(&Unit, Vec<Seen>), Misfit>) -> Vec<u8>,
    ) -> Result<Vec<u8>, Misfit> {
        Ok(in_copy(|| describe(self.parse(source, unsaved)))?)
    }

    fn parse(&mut self, source: &Path, unsaved: &[(PathBuf, Vec<u8>)]) -> Result<(&Unit, Vec<Seen>), Misfit> {
        HOISTED_FILES.get_or_init(|| std::mem::take(&mut self.contents));
        let unit = self.unit.take().ok_or(ParseError::Crashed)?;
        self.unit = Some(unit.reparse(&[unsaved, &[with_source(&self.main, Some(source))]].concat())?);
        let unit = self.unit.as_ref().ok_or(ParseError::Crashed)?;
        first_error(unit)?;
        let (directives, top): (Vec<_>, Vec<_>) =
            unit.root().children().into_iter().partition(|it| it.is_preprocessing());
        let (own, main) = (self.own_files(unit, source, &directives)?, unit.file(&self.main.0));
        let (includes, hoisted) = (&own.includes, self.files.len());
        let orders = Orders {
            built: includes.order(&[&self.forced[..], &[hoisted]].concat()),
            hoisted: includes.order(&[&self.forced[..], &self.listed, &[hoisted]].concat()),
        };
        self.check(unit, &own, &orders, &top[self.declarations..])?;
        let (mut files, mut standard) = (vec![own.handles[0]], Vec::new());
        for index in orders.built.files().filter(|&index| index != hoisted) {
            match self.files.get(index) {
                Some(file) if includes.files[index].is_standard => standard.push(file.clone()),
                Some(file) => files.push(unit.file(&file.path).ok_or_else(|| Misfit::File(file.path.clone()))?),
                None => files.push(own.handles[index - hoisted]),
            }
        }
        let is_built = |it: &Cursor<'_>| includes.piece_at(it.location()).is_some_and(|it| orders.built.has(it.file));
        let mut library = LibraryNames::default();
        orders.built.files().filter_map(|index| self.library.get(index)).for_each(|own| library.add(own));
        let (hoisted, own) = top.split_at(self.declarations);
        let hoisted = Vec::from_iter(hoisted.iter().copied().filter(is_built));
        let own = own.iter().copied().filter(|it| it.location().is_none_or(|at| Some(at.file) != main));
        unit.narrow(files, &Vec::from_iter(hoisted.iter().copied().chain(own)), (hoisted.len(), library));
        Ok((unit, standard))
    }

    /// Adds the files of the unit that was last parsed to the preamble's, its source first.
    fn own_files(&self, unit: &Unit, source: &Path, directives: &[Cursor<'_>]) -> Result<OwnFiles, Misfit> {
        let (mut includes, hoisted) = (self.includes.clone(), self.files.len());
        // A main file can't make itself a system header.
        let is_own =
            |file| !unit.is_system(file) && memchr::memmem::find(unit.contents(file), b"system_header").is_none();
        let file = unit.file(source).filter(|&file| includes.index(file) == hoisted && is_own(file));
        let mut handles = vec![file.ok_or_else(|| Misfit::File(source.into()))?];
        let main = unit.file(&self.main.0);
        for directive in directives.iter().filter(|it| it.kind() == CXCursor_InclusionDirective) {
            let at = directive.location().filter(|at| Some(at.file) != main);
            let Some((at, file)) = at.zip(directive.included_file()) else { continue };
            let (from, index) = (includes.index(at.file), includes.index(file));
            let in_standard = includes.files[from].is_standard;
            if index == hoisted + handles.len() {
                handles.push(file);
                includes.files[index].is_standard =
                    (in_standard || is_standard(&directive.name())) && unit.is_system(file);
            }
            // The orders have each file once, and a standard header as one piece.
            let is_again = includes.files[from].included.last().is_some_and(|&(last, _)| last >= at.offset);
            let is_unguarded = index <= hoisted && !unit.is_guarded(file);
            if (is_again && !in_standard) || ((in_standard || is_unguarded) && !includes.files[index].is_standard) {
                return Err(Misfit::File(file.path()));
            }
            includes.files[from].included.push((at.offset, index));
        }
        Ok(OwnFiles { includes, handles })
    }

    fn check(&self, unit: &Unit, own: &OwnFiles, orders: &Orders, top: &[Cursor<'_>]) -> Result<(), Misfit> {
        let (includes, hoisted) = (&own.includes, self.files.len());
        let is_shared = |index: usize| index < hoisted && !includes.files[index].is_standard;
        let is_missing = |&index: &usize| is_shared(index) && !orders.built.has(index);
        let [built, parsed] = [&orders.built, &orders.hoisted].map(|it| it.files().filter(|&index| is_shared(index)));
        let is_shuffled = self.repeated.iter().any(|&index| is_shared(index)) && !built.eq(parsed);
        if let Some(index) = (0..hoisted).find(|index| is_missing(index) || (is_shuffled && is_shared(*index))) {
            return Err(Misfit::File(self.files[index].path.clone()));
        }
        let (mut words, skipped) = (Words::default(), skipped_by_file(unit.skipped_parts(self.skipped).1));
        for (index, &file) in (hoisted..).zip(&own.handles).filter(|&(index, _)| !includes.files[index].is_standard) {
            let skipped = skipped.get(&file).filter(|_| unit.is_guarded(file) || index == hoisted);
            words.add(includes, index, &Text::new(unit.contents(file)), skipped.map_or(&[], Vec::as_slice));
        }
        let (words, names) = (AllWords { hoisted: &self.words, own: &words }, Names::of(top, includes, hoisted));
        let names = AllNames { hoisted: &self.names, own: &names, words: &words, includes, orders };
        let changed = words.revealing(includes).or_else(|| words.changed_macro(includes, orders));
        if let Some(word) = changed.or_else(|| names.gained()).or_else(|| names.lost()) {
            return Err(Misfit::Word(word.into()));
        }
        if words.passes_pragma(includes, orders) || names.encloses_hoisted() { Err(Misfit::Enclosed) } else { Ok(()) }
    }
}

/// The files of one unit.
struct OwnFiles {
    includes: Includes,
    /// Those that aren't the preamble's.
    handles: Vec<File>,
}
