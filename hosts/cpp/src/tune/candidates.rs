//! The changes that `infer` offers, and the texts that have only some of them.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use sysm_base::host::batch::{Entry, File};
use sysm_base::{AnyError, FileError, Severity, Span};
use sysm_cpp_project::{CopySite, CppFile, Options, Task};
use sysm_workspace::read::read_source;
use sysm_workspace::trial::Texts;

use super::error::TuneError;
use super::observer::Observer;
use crate::analyser::{CppAnalyser, Prepared, Reading};
use crate::file::Opened;
use crate::names::is_cpp;

/// Some changes, by their indices.
pub(super) type Set = BTreeSet<usize>;

/// The findings that are made together or not at all, such as a parameter in each of its declarations.
#[derive(Default)]
pub(super) struct Change {
    /// Each with the index of its file.
    pub sites: Vec<(usize, CopySite)>,
    pub is_doubtful: bool,
}

pub(super) struct Candidates<'c> {
    prepared: Prepared,
    observer: &'c dyn Observer,
    formats: bool,
    pub files: Vec<(Entry, Opened)>,
    pub changes: Vec<Change>,
    /// For some changes that were asked for: those that could be proved, and the files with their edits.
    proofs: BTreeMap<Set, (Set, Texts)>,
}

impl<'c> Candidates<'c> {
    pub fn find(
        analyser: &CppAnalyser,
        mut entries: Vec<Entry>,
        observer: &'c dyn Observer,
    ) -> Result<Self, TuneError> {
        observer.say("Finding the edits.");
        let mut prepared = analyser.prepare(&mut entries);
        prepared.options().task = Task::Profile;
        let mut reading = read(&prepared, observer)?;
        reading.notes(Task::Profile, &entries).iter().for_each(|note| observer.say(note));
        let (mut files, mut failures) = (Vec::new(), reading.drop_unbuilt(&mut entries));
        for mut entry in entries.into_iter().filter(|entry| is_cpp(&entry.path) || entry.problem.is_some()) {
            let bytes = entry.problem.take().map_or_else(|| Ok(read_source(&entry.path)?), Err);
            match bytes.and_then(|bytes| open(&reading, &entry, bytes, analyser.formats)) {
                Ok(file) => files.push((entry, file)),
                Err(error) => failures.push(FileError { path: entry.path, error }),
            }
        }
        failures.iter().for_each(|failure| observer.say(&format!("Not analysed: {failure}")));
        if files.is_empty() {
            return Err(TuneError::NothingAnalysed);
        }
        if !failures.is_empty() && prepared.options().signatures {
            return Err(TuneError::Incomplete);
        }
        for (entry, _) in files.iter().filter(|(_, file)| has_alarm(&file.found)) {
            observer.say(&format!(
                "{} gets no edits, since `sysm check` finds a use after a move in it.",
                entry.path.display()
            ));
        }
        let (changes, formats) = (changes_in(&files), analyser.formats);
        let mut found = Candidates { prepared, observer, formats, files, changes, proofs: BTreeMap::new() };
        let all = found.proof_in(found.files.iter().map(|(_, file)| file))?;
        found.proofs.extend([(all.0.clone(), all), Default::default()]);
        found.prepared.options().task = Task::Infer;
        // The files on the disk will have other edits.
        for (entry, file) in found.files.iter().filter(|(_, file)| edited_sites(&file.found).next().is_some()) {
            found.prepared.unsaved().insert(entry.canonical.clone(), &file.bytes[..]);
        }
        found.mark_doubtful()?;
        Ok(found)
    }

    /// A change may rest on another that has a doubt, so only an analysis that accepts none shows that it is proved.
    fn mark_doubtful(&mut self) -> Result<(), TuneError> {
        let (asked, strict) = (self.prepared.options().clone(), Options::new(Task::Infer));
        if self.changes.is_empty()
            || !(asked.unsafe_fixes || asked.accepted != strict.accepted || !asked.distrusts_libraries)
        {
            return Ok(());
        }
        self.observer.say("Finding which of them need no doubt.");
        let Options { unsafe_fixes, accepted, distrusts_libraries, .. } = strict;
        *self.prepared.options() = Options { unsafe_fixes, accepted, distrusts_libraries, ..asked.clone() };
        let (proved, _) = self.infer()?;
        *self.prepared.options() = asked;
        for (index, change) in self.changes.iter_mut().enumerate() {
            change.is_doubtful |= !proved.contains(&index);
        }
        Ok(())
    }

    /// Those of the `wanted` that can be proved and compiled with no others, and the files that have their edits.
    pub fn prove(&mut self, wanted: &Set) -> Result<&(Set, Texts), TuneError> {
        if !self.proofs.contains_key(wanted) {
            self.observer.say(&format!("Checking {} of the edits without the others.", wanted.len()));
            let sites = wanted.iter().flat_map(|&change| &self.changes[change].sites);
            let places = sites.map(|(file, site)| (self.files[*file].0.canonical.clone(), site.span.start));
            self.prepared.options().only = Some(places.collect());
            let proof = self.infer()?;
            self.proofs.extend([(proof.0.clone(), proof.clone()), (wanted.clone(), proof)]);
        }
        Ok(&self.proofs[wanted])
    }

    fn infer(&self) -> Result<(Set, Texts), TuneError> {
        let reading = read(&self.prepared, self.observer)?;
        let reopen = |(entry, file): &(Entry, Opened)| {
            open(&reading, entry, file.bytes.clone(), self.formats).map_err(|error| FileError::new(&entry.path, error))
        };
        self.proof_in(self.files.iter().map(reopen).collect::<Result<Vec<_>, _>>()?.iter())
    }

    /// `files` are one inference's view of each file.
    fn proof_in<'f>(&self, files: impl Iterator<Item = &'f Opened>) -> Result<(Set, Texts), TuneError> {
        let (mut edited, mut texts) = (BTreeSet::new(), Texts::new());
        for (index, (file, (entry, _))) in files.zip(&self.files).enumerate() {
            edited.extend(edited_sites(&file.found).map(|site| (index, site.span.start)));
            let text = file.edited(&file.found.report().edits).map_err(|error| FileError::new(&entry.path, error))?;
            texts.extend((text != file.bytes).then(|| (entry.canonical.clone(), text)));
        }
        let is_made = |&change: &usize| {
            self.changes[change].sites.iter().any(|(file, site)| edited.contains(&(*file, site.span.start)))
        };
        Ok(((0..self.changes.len()).filter(is_made).collect(), texts))
    }

    pub fn paths(&self) -> Vec<PathBuf> {
        self.files.iter().map(|(entry, _)| entry.canonical.clone()).collect()
    }

    /// The place and the message of one of its findings: that in a definition, if it has one.
    pub fn describe(&self, change: &Change) -> (String, String) {
        let is_in_body =
            |file: usize, span: Span| self.files[file].1.found.inventory().bodies.iter().any(|it| it.span.covers(span));
        let (file, site) =
            change.sites.iter().find(|(file, site)| is_in_body(*file, site.span)).unwrap_or(&change.sites[0]);
        let (entry, file) = &self.files[*file];
        let message = file.found.hint(site).map(|hint| hint.message).unwrap_or_default();
        (format!("{}:{}", entry.path.display(), file.source().line(site.span.start)), message)
    }
}

fn read(prepared: &Prepared, observer: &dyn Observer) -> Result<Reading, TuneError> {
    let mut reading = Err(sysm_cpp_project::Error::NotRead);
    observer.watch(&mut |progress| reading = prepared.read(progress));
    Ok(reading?)
}

fn open(reading: &Reading, entry: &Entry, bytes: Vec<u8>, formats: bool) -> Result<Opened, AnyError> {
    Ok(Opened { found: reading.file(entry, &bytes)?, bytes, formatted_as: formats.then(|| entry.canonical.clone()) })
}

fn has_alarm(file: &CppFile) -> bool {
    file.findings().iter().any(|finding| finding.code.severity() == Severity::Error)
}

fn edited_sites(file: &CppFile) -> impl Iterator<Item = &CopySite> {
    let is_editable = !has_alarm(file);
    file.copies().filter(move |site| is_editable && site.is_edited())
}

fn changes_in(files: &[(Entry, Opened)]) -> Vec<Change> {
    let (mut changes, mut groups) = (Vec::<Change>::new(), BTreeMap::new());
    for (file, (_, opened)) in files.iter().enumerate() {
        for site in edited_sites(&opened.found) {
            let index = site.group.map_or(changes.len(), |group| *groups.entry(group).or_insert(changes.len()));
            changes.resize_with(changes.len().max(index + 1), Change::default);
            changes[index].is_doubtful |= site.doubt.is_some();
            changes[index].sites.push((file, site.clone()));
        }
    }
    changes
}
