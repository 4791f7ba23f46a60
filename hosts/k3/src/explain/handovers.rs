//! One verdict for each place in K3, from those on all the System M that it became.

use std::collections::BTreeMap;

use sysm_base::Span;
use sysm_base::flow::Bid;
use sysm_k3_syntax::tree::At;

use super::verdicts::{Bidden, Verdict};
use crate::code::Use;
use crate::files::Files;
use crate::program::Translated;
use crate::site::{Site, SiteKind};

/// A longer expression is cut short.
const LONGEST_NAME: usize = 40;

/// A site, or else an operation that copies a value which the program doesn't hand over itself.
#[derive(Clone)]
pub(crate) struct Handover {
    pub at: At,
    pub kind: Option<SiteKind>,
    pub verdict: Verdict,
    pub is_scalar: bool,
    pub is_temporary: bool,
}

impl Handover {
    fn of(site: &Site, verdict: Verdict) -> Self {
        let verdict = match verdict {
            Verdict { bid: Bid::Copy, .. } => verdict,
            Verdict { in_loop, .. } if site.is_temporary => {
                Verdict { in_loop, ..Verdict::new(Bid::Move, "it is made here, so nothing else holds it") }
            }
            _ => verdict,
        };
        let Site { at, kind, is_scalar, is_temporary } = *site;
        Handover { at, kind: Some(kind), verdict, is_scalar, is_temporary }
    }

    pub fn kind_name(&self) -> &'static str {
        match self.kind {
            Some(SiteKind::Binding) => "binding",
            Some(SiteKind::Argument) => "argument",
            Some(SiteKind::Capture) => "capture",
            Some(SiteKind::Message) => "message",
            Some(SiteKind::Part) => "part",
            None => "operation",
        }
    }

    pub fn name(&self, files: &Files) -> String {
        name(files, self.at.span)
    }

    /// The rest of a sentence that begins with its name.
    pub fn sentence(&self) -> String {
        let verb = match self.verdict.bid {
            Bid::Copy if self.kind.is_none() => "copies a value",
            Bid::Copy => "is copied",
            Bid::Move => "is moved",
            Bid::Ref => "is referred to",
        };
        format!("{verb}: {}", self.verdict.why)
    }

    /// The higher, the more it costs.
    pub fn rank(&self) -> (bool, u8) {
        (!self.is_scalar, self.verdict.rank())
    }
}

/// The text at `span`, short and on one line.
pub(super) fn name(files: &Files, span: Span) -> String {
    let file = files.of(span);
    let text = file.source.slice(file.local(span));
    let shown = String::from_iter(text.chars().take(LONGEST_NAME).take_while(|c| !matches!(c, '\n' | '\r' | '`')));
    if shown.len() < text.len() { format!("{} …", shown.trim_end()) } else { shown }
}

/// What `taken` stands for. It has no place in K3 if it serves only to run the peers.
pub(crate) fn of_use(translated: &Translated, taken: &Use, verdict: Verdict) -> Option<Handover> {
    if let Some(site) = taken.site {
        let site = Handover::of(&translated.lowered.sites[site], verdict);
        return Some(Handover { is_scalar: site.is_scalar || taken.is_scalar, ..site });
    }
    let at = translated.origin(translated.program.source().line(taken.span.start))?;
    Some(Handover { at, kind: None, verdict, is_scalar: taken.is_scalar, is_temporary: false })
}

/// Those of every file, in order. Inlining and splices repeat a place, which then gets its worst verdict.
pub(crate) fn handovers(translated: &Translated, bidden: &Bidden) -> Vec<Handover> {
    let unused = translated.lowered.sites.iter().map(|site| match site.kind {
        SiteKind::Capture => Handover::of(site, Verdict::new(Bid::Ref, "the function uses the variable where it lies")),
        _ => Handover::of(site, Verdict::referred()),
    });
    let uses = translated.lowered.text.uses.iter().zip(&bidden.verdicts);
    let used = uses.filter_map(|(taken, verdict)| of_use(translated, taken, verdict.clone()));
    let mut worst = BTreeMap::<_, Handover>::new();
    for mut each in unused.chain(used) {
        if each.kind.is_none() {
            if each.verdict.bid != Bid::Copy {
                continue;
            }
            // A branch that gives a variable copies it for the site that the whole `if` is.
            let mut sites = worst.range((each.at.span, None)..).take_while(|((span, _), _)| *span == each.at.span);
            each.kind = sites.find(|(_, site)| site.is_temporary).and_then(|(_, site)| site.kind);
        }
        let known = worst.entry((each.at.span, each.kind)).or_insert_with(|| each.clone());
        let in_loop = known.verdict.in_loop || each.verdict.in_loop;
        if each.rank() > known.rank() {
            *known = each;
        }
        known.verdict.in_loop = in_loop;
    }
    worst.into_values().collect()
}
