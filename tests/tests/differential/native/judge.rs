//! Comparing compiled programs with the machine.

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};

use sysm_native::{Options, Translation, translate};
use sysm_semantics::{Ending, Executable};

use super::batch::{self, Build, Job, Run};
use super::passed;
use crate::support::Case;

/// One way to make a program native.
#[derive(Clone, Copy, Debug)]
pub struct Way {
    pub options: Options,
    pub build: Build,
}

impl Way {
    pub fn new(canonical: bool, fusion: bool, build: Build) -> Self {
        Way { options: Options { canonical, fusion }, build }
    }
}

/// What the machine does with a program.
pub struct Expected {
    trace: Vec<String>,
    pub ending: Ending,
    line: u32,
}

impl Expected {
    /// Nothing is expected of a program with a static error, or of one that meets a limit.
    pub fn of(case: &Case, canonical: bool) -> Option<Self> {
        let mut options = sysm_semantics::Options { canonical, ..Default::default() };
        (options.limits.steps, options.limits.memory) = (Some(100_000), 1 << 20);
        let (trace, outcome) = Executable::compile(&case.program).ok()?.trace(&case.input_values(), &options).ok()?;
        let line = outcome.fault.as_ref().map_or(0, |fault| case.program.source().line(fault.diagnostic.span.start));
        Some(Expected { trace, ending: outcome.ending(), line }).filter(|it| it.ending != Ending::Limit)
    }
}

pub struct Failure {
    /// Failures with one symptom are likely to have one cause.
    pub symptom: String,
    pub details: String,
}

impl Failure {
    fn new(symptom: &str, details: String) -> Self {
        Failure { symptom: symptom.into(), details }
    }

    /// The symptom is the first message after `marker`, without its names and numbers.
    fn quoting(what: &str, marker: &str, messages: String) -> Self {
        let message = messages.split_once(marker).map_or("", |(_, rest)| rest.lines().next().unwrap_or_default());
        let words = message.split(' ').take_while(|word| word.chars().all(|each| each.is_alphabetic() || each == '-'));
        Failure::new(Vec::from_iter([what].into_iter().chain(words.take(6))).join(" ").trim_end(), messages)
    }
}

pub struct Agreement {
    pub translation: Translation,
    /// Of two silent stages that both fault, fusion may reach the later one first.
    pub faults_elsewhere: bool,
}

pub fn has_fused(translation: &Translation) -> bool {
    translation.lists.iter().any(|list| list.is_fused)
}

/// Whether each trial agrees with the machine. Each case must have something [`Expected`] of it.
pub fn judge(trials: &[(&Case, Way)]) -> Vec<Result<Agreement, Failure>> {
    let translations = Vec::from_iter(trials.iter().map(|(case, way)| translated(case, way.options)));
    // Exceptions make every function longer, so only the programs that need them get them.
    let mut batches = BTreeMap::<_, (Vec<_>, Vec<_>)>::new();
    for (index, (translation, (case, way))) in translations.iter().zip(trials).enumerate() {
        if let Some(translation) = translation.as_ref().ok().filter(|it| !passed::has(case, way.build, it)) {
            let (indices, jobs) = batches.entry((way.build, translation.defers_faults)).or_default();
            indices.push(index);
            jobs.push(Job { translation, inputs: &case.inputs });
        }
    }
    let mut verdicts = Vec::from_iter(trials.iter().map(|_| Ok(false)));
    for ((build, _), (indices, jobs)) in batches {
        for ((index, job), run) in indices.into_iter().zip(&jobs).zip(batch::run(build, &jobs)) {
            let (case, way) = trials[index];
            let expected = Expected::of(case, way.options.canonical).expect("the case can be compared");
            verdicts[index] = run.map_err(|complaint| Failure::quoting("C++:", "error: ", complaint)).and_then(|run| {
                let faults_elsewhere = expected.ending != Ending::Normal && run.line != expected.line;
                difference(&expected, run, build, has_fused(job.translation)).map_or(Ok(faults_elsewhere), Err)
            });
            if verdicts[index].is_ok() {
                passed::add(case, build, job.translation);
            }
        }
    }
    let agreement = |(translation, verdict): (Result<_, _>, Result<_, _>)| {
        Ok(Agreement { translation: translation?, faults_elsewhere: verdict? })
    };
    translations.into_iter().zip(verdicts).map(agreement).collect()
}

fn translated(case: &Case, options: Options) -> Result<Translation, Failure> {
    match catch_unwind(AssertUnwindSafe(|| translate(&case.program, "case.sysm", options))) {
        Ok(result) => result.map_err(|errors| Failure::new("refused", format!("{errors:?}"))),
        Err(panic) => {
            let message = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
            Err(Failure::quoting("panic:", "", message.unwrap_or_default().into()))
        }
    }
}

fn difference(expected: &Expected, run: Run, build: Build, has_fused: bool) -> Option<Failure> {
    let differs = |symptom, machine: String, compiled: String| {
        Some(Failure::new(symptom, format!("machine: {machine}\ncompiled: {compiled}\n{}", run.errors)))
    };
    let is_normal = expected.ending == Ending::Normal;
    if !matches!(run.status, 0 | 1) {
        Some(Failure::quoting(&format!("status {}:", run.status), "Sanitizer: ", run.errors))
    } else if is_normal != (run.status == 0) || (!is_normal && run.ending != expected.ending.name()) {
        differs("ending", expected.ending.name().into(), format!("{}, status {}", run.ending, run.status))
    } else if run.trace != expected.trace {
        let same = run.trace.iter().zip(&expected.trace).take_while(|(one, other)| one == other).count();
        let [machine, compiled] =
            [&expected.trace, &run.trace].map(|trace| trace.get(same).map_or("nothing", |line| line));
        differs("trace", format!("{machine}, as line {}", same + 1), compiled.into())
    } else if !is_normal && !has_fused && run.line != expected.line {
        differs("line of the fault", expected.line.to_string(), run.line.to_string())
    } else if is_normal && build == Build::Sanitized && !run.has_freed_all {
        Some(Failure::new("leak", String::new()))
    } else {
        None
    }
}
