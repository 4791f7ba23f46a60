//! From the packed facts of many units to one program. What several units have is decoded once.

use std::collections::BTreeMap;
use std::hash::Hash;
use std::path::Path;
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use sysm_base::{Source, Span};
use sysm_cpp_extract::{BodyText, Notes, source_of};
use sysm_facts::{Body, FunctionId, Program, Symbol};

use crate::error::Error;
use crate::key::Key;
use crate::packed::{Packed, decode, unpack};
use crate::read::Reader;
use crate::texts::Texts;
use crate::unit::Unit;

/// So many units are unpacked at once for each thread. They don't know of each other's items.
const UNITS_PER_THREAD: usize = 4;

/// The functions that one or more units find in a file.
pub(crate) type Reading = Arc<[(FunctionId, BodyText)]>;

/// A wanted file.
#[derive(Default)]
pub(crate) struct File {
    pub fingerprint: u64,
    /// Its text and its bytes, if it has any function or signatures may change.
    pub text: Option<(Source, Vec<u8>)>,
    pub readings: Vec<Reading>,
    /// For each of those, the name of a source file that reads it so.
    pub readers: Vec<String>,
    /// What the C++ units say of it besides, each way once.
    pub notes: Vec<Notes>,
    /// Some C unit includes it, whether or not a C++ unit does too.
    pub is_read_as_c: bool,
    /// A hash of each of its readings and notes.
    keys: Vec<Key>,
}

impl File {
    /// Stands for all of it, the bodies of its functions too.
    pub fn key(&self) -> impl Hash {
        (self.fingerprint, self.text.is_some(), self.is_read_as_c, &self.keys, &self.readers)
    }
}

/// A C++ unit, with the baseline that it is compared with once it is edited.
pub(crate) struct LinkedUnit<'p> {
    pub unit: &'p Unit,
    pub files: Vec<Included<'p>>,
    pub warning_counts: BTreeMap<String, usize>,
}

/// A wanted file as one unit has it.
pub(crate) struct Included<'p> {
    pub path: &'p Path,
    pub reading: Reading,
    pub warnings: Vec<(u32, String)>,
}

/// The items that a program has, by the keys of their bytes.
#[derive(Debug, Default)]
pub(crate) struct Known {
    pub functions: FxHashMap<Key, FunctionId>,
    types: FxHashSet<Key>,
}

#[derive(Default)]
pub(crate) struct Linked<'p> {
    pub program: Program,
    pub units: Vec<LinkedUnit<'p>>,
    pub files: BTreeMap<&'p Path, File>,
    pub known: Known,
    /// Each file of any unit, with its fingerprint and the branches of `#if` that no unit compiles.
    pub dormant: BTreeMap<&'p Path, (u64, Vec<Span>)>,
    readings: FxHashMap<(&'p Path, Key), Reading>,
    notes: FxHashSet<(&'p Path, Key)>,
}

/// One unit, with only its new items decoded.
struct Unpacked<'p> {
    functions: Vec<(Key, Option<Body>)>,
    types: Vec<(Key, (Symbol, sysm_facts::Type))>,
    rest: sysm_facts::Unit,
    files: Vec<UnpackedFile<'p>>,
    /// For each file, wanted or not.
    dormant: Vec<Vec<Span>>,
    warning_counts: BTreeMap<String, usize>,
}

struct UnpackedFile<'p> {
    path: &'p Path,
    fingerprint: u64,
    key: Key,
    bodies: Option<Vec<(usize, BodyText)>>,
    notes: Option<(Key, Notes)>,
    warnings: Vec<(u32, String)>,
}

impl<'p> Linked<'p> {
    /// A program that more units are to be linked into.
    pub fn onto(program: Program, known: Known) -> Self {
        Linked { program, known, ..Linked::default() }
    }

    /// Links `units` in their order. `unsaved` has the files that weren't read from the disk. Those with no function
    /// get a text only with `reads_all`.
    pub fn extend(
        &mut self,
        reader: &Reader,
        units: &[&'p Unit],
        is_wanted: impl Fn(&Path) -> bool + Sync,
        unsaved: &Texts,
        reads_all: bool,
    ) -> Result<(), Error> {
        for batch in units.chunks(rayon::current_num_threads() * UNITS_PER_THREAD) {
            let open = |&unit: &&'p Unit| {
                let bytes = reader.facts(&unit.job, &unit.answer)?;
                unpack(&bytes, |packed| self.open(unit, packed, &is_wanted)).ok_or(Error::Undecodable)
            };
            let name = |unit: &Unit, reason| Error::Unlinkable(unit.job.command.file.clone(), Box::new(reason));
            let unpacked: Result<Vec<_>, _> =
                batch.par_iter().map(|unit| open(unit).map_err(|why| name(unit, why))).collect();
            batch.iter().zip(unpacked?).for_each(|(unit, unpacked)| self.add(unit, unpacked));
        }
        let has_bodies = |file: &File| file.readings.iter().any(|reading| !reading.is_empty());
        self.files.par_iter_mut().filter(|(_, file)| reads_all || has_bodies(file)).try_for_each(|(&path, file)| {
            let bytes = unsaved.read_as_seen(path, file.fingerprint).map_err(|error| error.at(path))?;
            file.text = Some((source_of(&bytes), bytes));
            Ok(())
        })
    }

    fn open(&self, unit: &'p Unit, packed: Packed<'_>, is_wanted: impl Fn(&Path) -> bool) -> Option<Unpacked<'p>> {
        let (mut functions, mut types, mut rest) = (Vec::new(), Vec::new(), sysm_facts::Unit::default());
        for bytes in packed.functions {
            let key = Key::of(bytes);
            let body = || Body::encoded(bytes, Symbol::named(key), self.program.memo());
            functions.push((key, if self.known.functions.contains_key(&key) { None } else { Some(body()?) }));
        }
        for bytes in packed.types {
            let key = Key::of(bytes);
            if !self.known.types.contains(&key) {
                types.push((key, decode(bytes)?));
            }
        }
        for (symbol, bytes) in packed.callees.into_iter().filter(|&(symbol, _)| self.program.callee(symbol).is_none()) {
            rest.callees.insert(symbol, decode(bytes)?);
        }
        rest.traits.extend(packed.traits);
        rest.ownership_facts.extend(packed.ownership_facts);
        let (mut files, dormant) = (Vec::new(), packed.files.iter().map(|file| file.dormant.clone()).collect());
        for ((path, fingerprint), file) in
            unit.answer.files.iter().zip(packed.files).filter(|((path, _), _)| is_wanted(path))
        {
            let own: Option<Vec<Key>> = file.functions.iter().map(|&index| Some(functions.get(index)?.0)).collect();
            let key = Key::of_value(&(own?, Key::of(file.texts)));
            let bodies = if self.readings.contains_key(&(path.as_path(), key)) {
                None
            } else {
                Some(file.functions.into_iter().zip(decode::<Vec<BodyText>>(file.texts)?).collect())
            };
            let notes_key = Key::of(file.notes);
            let is_known = self.notes.contains(&(path.as_path(), notes_key));
            let notes = if is_known { None } else { Some((notes_key, decode(file.notes)?)) };
            files.push(UnpackedFile { path, fingerprint: *fingerprint, key, bodies, notes, warnings: file.warnings });
        }
        Some(Unpacked { functions, types, rest, files, dormant, warning_counts: packed.warning_counts })
    }

    fn add(
        &mut self,
        unit: &'p Unit,
        Unpacked { functions, types, mut rest, files, dormant, warning_counts }: Unpacked<'p>,
    ) {
        for ((path, fingerprint), own) in unit.answer.files.iter().zip(dormant) {
            let (_, branches) = self.dormant.entry(path).or_insert_with(|| (*fingerprint, own.clone()));
            branches.retain(|branch| own.contains(branch));
        }
        for (key, (symbol, ty)) in types {
            if self.known.types.insert(key) {
                rest.types.insert(symbol, ty);
            }
        }
        self.program.add(rest);
        let mut ids = Vec::with_capacity(functions.len());
        for (key, function) in functions {
            if let Some(function) = function {
                self.known.functions.entry(key).or_insert_with(|| self.program.add_body(function));
            }
            ids.push(self.known.functions[&key]);
        }
        let (is_c, mut included) = (unit.job.command.is_c(), Vec::new());
        for UnpackedFile { path, fingerprint, key, bodies, notes, warnings } in files {
            let file = self.files.entry(path).or_insert_with(|| File { fingerprint, ..File::default() });
            file.is_read_as_c |= is_c;
            if !is_c {
                if let Some((key, notes)) = notes
                    && self.notes.insert((path, key))
                {
                    file.notes.push(notes);
                    file.keys.push(key);
                }
                let reading = self.readings.entry((path, key)).or_insert_with(|| {
                    let reading: Reading =
                        bodies.into_iter().flatten().map(|(index, text)| (ids[index], text)).collect();
                    file.readings.push(reading.clone());
                    file.readers.push(unit.job.command.file.file_name().unwrap_or_default().display().to_string());
                    file.keys.push(key);
                    reading
                });
                included.push(Included { path, reading: reading.clone(), warnings });
            }
        }
        if !is_c {
            self.units.push(LinkedUnit { unit, files: included, warning_counts });
        }
    }
}
