//! One run of `sysm tune`, from the first build to the last.

use std::rc::Rc;

use sysm_base::host::batch::Entry;
use sysm_workspace::trial::Texts;
use thousands::Separable;

use super::bench::Bench;
use super::candidates::{Candidates, Set};
use super::counts::{Counts, Functions};
use super::error::{Fault, TuneError};
use super::observer::Observer;
use super::search::{Fate, Search};
use super::workload::{Commands, Timing, Workload};
use crate::analyser::CppAnalyser;
use crate::profile::Callgrind;

/// A line may owe this many instructions to being the first that calls some library function.
const LEAST_SAVING: f64 = 5000.0;
/// An edit must save this many times what the count varies by.
const NOISE_MARGIN: f64 = 3.0;

#[derive(Clone, Copy)]
pub struct Limits {
    /// The part of the run's instructions that an edit must save.
    pub least_share: f64,
    pub most_builds: usize,
}

#[derive(Clone, Copy)]
pub struct Figures {
    pub instructions: u64,
    pub allocations: u64,
    pub time: Timing,
}

pub struct TunedEdit {
    /// Its file and its line before any edit.
    pub place: String,
    pub message: String,
    pub is_doubtful: bool,
    pub fate: Fate,
}

pub struct Tuned {
    pub before: Figures,
    pub after: Figures,
    pub edits: Vec<TunedEdit>,
    pub builds: usize,
}

/// A program that has been built as it is.
pub struct Tuner<'t> {
    workload: Workload<'t>,
    observer: &'t dyn Observer,
}

impl<'t> Tuner<'t> {
    /// The build comes first, since it may make sources and the compilation database.
    pub fn build(commands: Commands<'t>, observer: &'t dyn Observer) -> Result<Self, TuneError> {
        // A missing valgrind is told before a long build.
        Callgrind::new()?;
        let mut workload = Workload::new(commands, observer);
        workload.build("the sources as they are")?.map_err(TuneError::Unedited)?;
        Ok(Tuner { workload, observer })
    }

    /// After an error, the sources are as they were.
    pub fn tune(self, analyser: &CppAnalyser, entries: Vec<Entry>, limits: Limits) -> Result<Tuned, TuneError> {
        let Tuner { mut workload, observer } = self;
        workload.test()?.map_err(TuneError::Unedited)?;
        let time = workload.time(false)?.map_err(|fault| match fault {
            Fault::OtherOutput => TuneError::OutputVaries,
            _ => TuneError::Unedited(fault),
        })?;
        let (recording, noise) =
            workload.count_with_noise(&Vec::from_iter(entries.iter().map(|it| it.canonical.clone())))?;
        observer.say(&format!("  {} instructions.", recording.instructions.separate_with_commas()));
        let asked = LEAST_SAVING.max(recording.instructions as f64 * limits.least_share);
        let threshold = asked.max(NOISE_MARGIN * noise as f64);
        if threshold > asked {
            let [noise, threshold] = [noise, threshold as u64].map(|count| count.separate_with_commas());
            observer.say(&format!("  The count varies by {noise} by itself, so an edit must save {threshold}."));
        }
        let candidates = Candidates::find(analyser, entries, observer)?;
        let functions = Functions::of(&candidates);
        let baseline = Rc::new(Counts::of(&recording, &candidates, &functions, &Texts::new()));
        if baseline.lines.instructions.is_empty() {
            observer.say(
                "No line of the given files ran, by the debug information. Build with -g, or each edit takes a build.",
            );
        }
        let before = Figures::of(&baseline, time);
        let mut bench = Bench::new(candidates, workload, functions, baseline.clone(), observer);
        let found = Search::new(&mut bench, baseline, threshold, limits.most_builds).run();
        found.and_then(|(fates, counts)| finish(&mut bench, fates, &counts, before)).or_else(|error| {
            // The user's own edit also makes an analysis fail, and is the better reason.
            let changed =
                matches!(error, TuneError::Analysis(_) | TuneError::File(_)).then(|| bench.trial.check().err());
            bench.abandon()?;
            Err(changed.flatten().map_or(error, TuneError::from))
        })
    }
}

impl Figures {
    fn of(counts: &Counts, time: Timing) -> Self {
        Figures { instructions: counts.instructions, allocations: counts.allocations, time }
    }
}

/// Leaves the files and the build with the changes that are kept.
fn finish(bench: &mut Bench<'_>, fates: Vec<Fate>, counts: &Counts, before: Figures) -> Result<Tuned, TuneError> {
    let kept = Set::from_iter((0..fates.len()).filter(|&change| fates[change].is_kept()));
    bench.build(&kept)?.map_err(TuneError::Flaky)?;
    let after = if kept.is_empty() {
        // An edit is only to blame if all is well without it.
        if fates.iter().any(|fate| matches!(fate, Fate::Breaks(_))) {
            bench.workload.run(false)?.and(bench.workload.test()?).map_err(TuneError::Flaky)?;
        }
        before
    } else {
        Figures::of(counts, bench.workload.time(true)?.map_err(TuneError::Flaky)?)
    };
    bench.trial.keep()?;
    let edits = bench.candidates.changes.iter().zip(fates).map(|(change, fate)| {
        let (place, message) = bench.candidates.describe(change);
        TunedEdit { place, message, is_doubtful: change.is_doubtful, fate }
    });
    Ok(Tuned { before, after, edits: edits.collect(), builds: bench.workload.builds })
}
