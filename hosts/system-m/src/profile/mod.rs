//! `profile`: what a program does with memory, beside its canonical and inferred variants.

mod reasons;

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::ControlFlow;

use rustc_hash::{FxHashMap, FxHashSet};
use sysm_base::{Diagnostic, Edit, Severity, Span, spell};
use sysm_calculus::Program;
use sysm_semantics::profile::{CopyKind, Usage};
use sysm_semantics::{Executable, Fault, InputError, Limits, Options, Stats, Value};

use crate::edit_map::EditMap;

/// The runs of one program's variants. Every span is in the text as written.
#[derive(Clone, Debug)]
pub struct Profile {
    /// The written and the canonical variant, then the inferred ones unless the program has errors.
    pub runs: Vec<VariantRun>,
    /// Every place that copied in some run, dearest first: by the first run, then the second, and so on.
    pub sites: Vec<CopyingSite>,
    /// The errors that prevent inference, or the warnings of what it couldn't prove.
    pub findings: Vec<Diagnostic>,
}

/// A choice of bids and asks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Variant {
    /// The program as it stands.
    Written,
    /// A copy at every site.
    Canonical,
    /// What `infer` makes of it.
    Inferred,
    /// What `infer --refs` makes of it.
    Refs,
}

impl Variant {
    pub fn name(self) -> &'static str {
        match self {
            Variant::Written => "written",
            Variant::Canonical => "canonical",
            Variant::Inferred => "inferred",
            Variant::Refs => "refs",
        }
    }
}

/// One variant's run, up to its end or its fault.
#[derive(Clone, Debug)]
pub struct VariantRun {
    pub variant: Variant,
    /// What ended it early.
    pub fault: Option<Fault>,
    /// The costs that `run --stats` gives.
    pub stats: Stats,
    /// The rest of them.
    pub usage: Usage,
}

/// A place in the text that copied.
#[derive(Clone, Debug)]
pub struct CopyingSite {
    /// The name that was taken, changed or called. A copy within the library is charged to the name in its call.
    pub span: Span,
    /// That name, on one line.
    pub name: String,
    /// Why it copies, as the rest of a sentence that begins with the name.
    pub reason: String,
    /// Its cost in each of [`Profile::runs`].
    pub costs: Vec<Copied>,
}

/// What one site copied in one run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Copied {
    /// The cells duplicated.
    pub cells: u64,
    /// How many copies that took.
    pub copies: u64,
}

/// Why there is no profile.
#[derive(Clone, Debug)]
pub enum Error {
    /// The program has these syntax or static errors.
    Program(Vec<Diagnostic>),
    /// The inputs don't match its `supply` names.
    Input(InputError),
    /// This variant's text is past a limit that the written one is within.
    Unrunnable(Variant),
}

/// Runs each variant of `program` in turn, each within `limits`.
pub fn profile(program: &Program, inputs: &[(String, Value)], limits: Limits) -> Result<Profile, Error> {
    let measure = |executable: &Executable, variant| {
        let options = Options { canonical: variant == Variant::Canonical, limits, ..Options::default() };
        let (outcome, usage) =
            executable.profile(inputs, &options, &mut |_| ControlFlow::Continue(())).map_err(Error::Input)?;
        Ok(VariantRun { variant, fault: outcome.fault, stats: outcome.stats, usage })
    };
    let executable = Executable::compile(program).map_err(Error::Program)?;
    let mut runs = vec![measure(&executable, Variant::Written)?, measure(&executable, Variant::Canonical)?];

    let (plain, verdicts) = reasons::infer_with_verdicts(program);
    let mut findings = plain.findings.clone();
    if !plain.has_errors() {
        let refs = crate::refs::infer(program, true, plain.clone());
        for (variant, edits) in [(Variant::Inferred, &plain.edits), (Variant::Refs, &refs.edits)] {
            let edited = program.edited(edits).map_err(|_| Error::Unrunnable(variant))?;
            let executable = Executable::compile(&edited).map_err(|_| Error::Unrunnable(variant))?;
            runs.push(in_written_text(measure(&executable, variant)?, edits));
        }
        findings = refs.findings;
    }
    findings.retain(|finding| finding.code.severity() != Severity::Hint);
    let code = executable.code();
    let in_library = code.routines.iter().filter(|routine| routine.library_name.is_some());
    let library_calls = in_library.map(|routine| code.origins[routine.entry as usize].span).collect();
    Ok(Profile { sites: rank_sites(program, &runs, verdicts, &library_calls), runs, findings })
}

fn in_written_text(mut run: VariantRun, edits: &[Edit]) -> VariantRun {
    let map = EditMap::of(edits);
    let restore = |span: &mut Span| *span = Span::new(map.old_offset(span.start), map.old_offset(span.end));
    run.usage.copies.iter_mut().map(|copies| &mut copies.span).for_each(restore);
    if let Some(Fault { diagnostic, cause, stack, .. }) = &mut run.fault {
        restore(&mut diagnostic.span);
        diagnostic.related.iter_mut().map(|label| &mut label.span).chain(cause).chain(stack).for_each(restore);
    }
    run
}

fn rank_sites(
    program: &Program,
    runs: &[VariantRun],
    mut verdicts: FxHashMap<Span, String>,
    library_calls: &FxHashSet<Span>,
) -> Vec<CopyingSite> {
    let mut sites = BTreeMap::new();
    for (index, run) in runs.iter().enumerate() {
        for copies in &run.usage.copies {
            let site = sites.entry(copies.span).or_insert_with(|| CopyingSite {
                span: copies.span,
                name: spell(program.source(), copies.span).into(),
                reason: verdicts.remove(&copies.span).unwrap_or_default(),
                costs: vec![Copied::default(); runs.len()],
            });
            site.costs[index] = Copied { cells: copies.cells, copies: copies.count };
            // An implicit copy of the written program stays the reason; the later variants only inherit it.
            let is_new = |since: usize| site.costs[since].copies == 0;
            match (run.variant, copies.kind) {
                (_, kind) if library_calls.contains(&copies.span) => reasons::add_for_library(&mut site.reason, kind),
                (Variant::Written, CopyKind::Bid) | (Variant::Canonical | Variant::Inferred, _) => {}
                (Variant::Written, kind) => site.reason = reasons::of_copy(kind).into(),
                (Variant::Refs, kind) if is_new(index - 1) => reasons::add_for_refs(&mut site.reason, kind),
                (Variant::Refs, _) => {}
            }
        }
    }
    let mut sites: Vec<CopyingSite> = sites.into_values().collect();
    sites.sort_by_cached_key(|site| Reverse(site.costs.iter().map(|cost| cost.cells).collect::<Vec<_>>()));
    sites
}
