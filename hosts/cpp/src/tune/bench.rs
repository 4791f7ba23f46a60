//! Puts a set of changes in the files, and builds and measures it.

use std::collections::BTreeMap;
use std::rc::Rc;

use sysm_base::counted;
use sysm_workspace::trial::Trial;
use thousands::Separable;

use super::candidates::{Candidates, Set};
use super::counts::{Counts, Functions};
use super::error::{Fault, TuneError};
use super::observer::Observer;
use super::workload::{Tried, Workload};

pub(super) struct Bench<'b> {
    pub candidates: Candidates<'b>,
    pub workload: Workload<'b>,
    pub functions: Functions,
    pub trial: Trial,
    observer: &'b dyn Observer,
    /// The changes that the files and the build have, unless the last build failed.
    built: Option<Set>,
    measured: BTreeMap<Set, Result<Rc<Counts>, Fault>>,
    tested: BTreeMap<Set, Result<(), Fault>>,
}

impl<'b> Bench<'b> {
    /// The sources as they are have been built and tested, and have the `baseline`.
    pub fn new(
        candidates: Candidates<'b>,
        workload: Workload<'b>,
        functions: Functions,
        baseline: Rc<Counts>,
        observer: &'b dyn Observer,
    ) -> Self {
        let originals = candidates.files.iter().map(|(entry, file)| (entry.canonical.clone(), file.bytes.clone()));
        let sites = candidates.changes.iter().flat_map(|change| &change.sites);
        let trial = Trial::begin(originals.collect(), sites.map(|&(file, _)| &*candidates.files[file].0.canonical));
        let (measured, tested) = ([(Set::new(), Ok(baseline))].into(), [(Set::new(), Ok(()))].into());
        Bench { candidates, workload, functions, trial, observer, built: Some(Set::new()), measured, tested }
    }

    /// Those of the `wanted` that stand without any other.
    pub fn provable(&mut self, wanted: &Set) -> Result<Set, TuneError> {
        Ok(self.candidates.prove(wanted)?.0.clone())
    }

    /// Makes the files and the build have `changes`, which are [provable](Self::provable).
    pub fn build(&mut self, changes: &Set) -> Tried<()> {
        if self.built.as_ref() == Some(changes) {
            return Ok(Ok(()));
        }
        let (_, texts) = self.candidates.prove(changes)?;
        self.trial.check()?;
        self.built = None;
        self.trial.set(texts)?;
        let built = self.workload.build(&format!("with {}", counted(changes.len(), "edit")))?;
        self.built = built.is_ok().then(|| changes.clone());
        Ok(built)
    }

    pub fn measure(&mut self, changes: &Set) -> Tried<Rc<Counts>> {
        if !self.measured.contains_key(changes) {
            let counts = self.count(changes)?;
            // What somebody else's edit breaks or saves must not be put down to these.
            self.trial.check()?;
            self.observer.say(&match &counts {
                Ok(counts) => format!("  {} instructions.", counts.instructions.separate_with_commas()),
                Err(fault) => format!("  No good: {fault}."),
            });
            self.measured.insert(changes.clone(), counts);
        }
        Ok(self.measured[changes].clone())
    }

    fn count(&mut self, changes: &Set) -> Tried<Rc<Counts>> {
        if let Err(fault) = self.build(changes)? {
            return Ok(Err(fault));
        }
        if let Err(fault) = self.workload.run(true)? {
            return Ok(Err(fault));
        }
        let (recording, texts) =
            (self.workload.count(&self.candidates.paths())?, self.candidates.prove(changes)?.1.clone());
        Ok(recording.map(|recording| Rc::new(Counts::of(&recording, &self.candidates, &self.functions, &texts))))
    }

    /// Measures, and has the tests pass too.
    pub fn verify(&mut self, changes: &Set) -> Tried<Rc<Counts>> {
        let counts = self.measure(changes)?;
        if counts.is_ok() && self.workload.has_tests() && !self.tested.contains_key(changes) {
            let tested = match self.build(changes)? {
                Ok(()) => self.workload.test()?,
                fault => fault,
            };
            self.trial.check()?;
            if let Err(fault) = &tested {
                self.observer.say(&format!("  No good: {fault}."));
            }
            self.tested.insert(changes.clone(), tested);
        }
        Ok(self.tested.get(changes).cloned().unwrap_or(Ok(())).and(counts))
    }

    /// Puts the sources back after an error, and builds them if the build has anything else.
    pub fn abandon(&mut self) -> Result<(), TuneError> {
        self.trial.restore()?;
        if self.built != Some(Set::new()) && self.workload.build("with the edits taken back")?.is_err() {
            self.observer.say("  It failed, so the build may not match the sources.");
        }
        Ok(())
    }
}
