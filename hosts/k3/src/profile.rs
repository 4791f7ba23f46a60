//! `profile`: what a program does with memory, beside its canonical variant, by places in K3.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::ControlFlow;

use sysm_base::Span;
use sysm_base::flow::Bid;
use sysm_semantics::{Executable, Fault, Limits};
use sysm_system_m::profile::{Copied, CopyingSite, Profile, Variant, VariantRun};

use crate::code::{Holder, Use};
use crate::explain::{Bidden, Handover, Verdict, handovers, of_use};
use crate::files::Files;
use crate::program::Translated;

/// What is to be run.
pub struct Measured<'a> {
    pub files: &'a Files,
    pub inferred: &'a Translated,
    pub canonical: &'a Translated,
    /// What each peer starts with.
    pub settings: Vec<Vec<String>>,
    pub limits: Limits,
}

/// Its spans may lie in any of the files. The empty one stands for the code that runs the peers.
pub fn profile(measured: &Measured) -> Profile {
    let variants = [(Variant::Inferred, measured.inferred), (Variant::Canonical, measured.canonical)];
    let (mut runs, mut sites, mut explained) = (Vec::new(), BTreeMap::new(), Vec::new());
    for (column, (variant, translated)) in variants.into_iter().enumerate() {
        let bidden = Bidden::of(measured.files, translated);
        let run = measured.run(variant, translated, &bidden);
        if variant == Variant::Inferred {
            explained = handovers(translated, &bidden);
        }
        // The dearest copy at a place gives its reason.
        let mut all = Vec::from_iter(&run.usage.copies);
        all.sort_by_key(|copies| Reverse(copies.cells));
        for copies in all {
            let cause = cause(translated, &bidden, copies.span);
            let span = cause.as_ref().map_or(Span::default(), |it| it.at.span);
            let site = sites.entry(span).or_insert_with(|| {
                let (name, reason) = match cause {
                    None => ("sysm".into(), "copies values to start the peers and to call their triggers".into()),
                    Some(it) if variant == Variant::Inferred => (it.name(measured.files), it.sentence()),
                    Some(it) => (it.name(measured.files), why_spared(&explained, span)),
                };
                CopyingSite { span, name, reason, costs: vec![Copied::default(); variants.len()] }
            });
            site.costs[column].cells += copies.cells;
            site.costs[column].copies += copies.count;
        }
        runs.push(run);
    }
    let mut sites = Vec::from_iter(sites.into_values());
    sites.sort_by_key(|site| Reverse((site.costs[0].cells, site.costs[1].cells)));
    Profile { runs, sites, findings: Vec::new() }
}

impl Measured<'_> {
    fn run(&self, variant: Variant, translated: &Translated, bidden: &Bidden) -> VariantRun {
        let executable = Executable::compile(&bidden.program).expect("lowering makes no static error");
        let options = sysm_semantics::Options { limits: self.limits, ..Default::default() };
        let (outcome, usage) = (executable.with_settings(self.settings.clone()))
            .profile(&[], &options, &mut |_| ControlFlow::Continue(()))
            .expect("it has no market");
        let fault = outcome.fault.map(|fault| {
            let diagnostic = translated.blame(&fault, bidden.program.source());
            Fault { ending: fault.ending, diagnostic, cause: None, stack: Vec::new() }
        });
        VariantRun { variant, fault, stats: outcome.stats, usage }
    }
}

/// What made the copy at `span` of the System M that ran.
fn cause(translated: &Translated, bidden: &Bidden, span: Span) -> Option<Handover> {
    let uses = &translated.lowered.text.uses;
    let span = Span::new(bidden.map.old_offset(span.start), bidden.map.old_offset(span.end));
    let last = uses.partition_point(|it| it.span.end <= span.end).checked_sub(1);
    match last.filter(|&last| span.start <= uses[last].span.start && uses[last].holder != Holder::Key) {
        Some(last) => of_use(translated, &uses[last], bidden.verdicts[last].clone()),
        None => {
            let verdict = Verdict::new(Bid::Copy, "it is changed or kept here, and its owner still needs it");
            of_use(translated, &Use { site: None, span, holder: Holder::Local, is_scalar: false }, verdict)
        }
    }
}

/// The reason for a place at which only the canonical variant is charged.
fn why_spared(explained: &[Handover], span: Span) -> String {
    let here = explained[explained.partition_point(|it| it.at.span < span)..].iter();
    match here.take_while(|it| it.at.span == span).max_by_key(|it| it.rank()) {
        Some(it) if it.verdict.bid == Bid::Copy => format!("{}; no such copy was counted", it.sentence()),
        Some(it) => it.sentence(),
        None => "copies a value only in the canonical variant".into(),
    }
}
