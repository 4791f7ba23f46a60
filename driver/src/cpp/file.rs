//! What is known of one file, and how it is told.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use sysm_calculus::{Code, Diagnostic, Edit, Severity, Source};
use sysm_cpp::include_for;
use sysm_facts::Reason;

use super::{CopySite, Verdict};
use crate::moves::spell;
use crate::{Explanation, Report};

/// What one or more readings say of one file.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct FileResult {
    pub findings: Vec<Diagnostic>,
    /// By the offset of their names.
    pub copies: BTreeMap<u32, CopySite>,
    /// The variables that might have been references, and aren't.
    pub declined: BTreeMap<u32, CopySite>,
    pub explanation: String,
    pub is_read_as_c: bool,
    pub omits_include: bool,
}

impl FileResult {
    /// What holds for both readings.
    pub fn agree(mut self, mut other: FileResult) -> Self {
        other.findings.retain(|finding| !self.findings.contains(finding));
        self.findings.extend(other.findings);
        for (offset, copy) in &mut self.copies {
            match other.copies.remove(offset) {
                Some(other) if other.verdict == copy.verdict || !(copy.is_edited() || other.is_edited()) => {
                    copy.agree_with(&other)
                }
                _ => copy.keep(Reason::Disagreement),
            }
        }
        other.copies.values_mut().for_each(|copy| copy.keep(Reason::Disagreement));
        self.copies.extend(other.copies);
        self.declined.extend(other.declined);
        self.declined.retain(|offset, _| !self.copies.contains_key(offset));
        self
    }

    /// Has only the edits of `moves`, and keeps what it found of references for an explanation.
    pub fn make_only(&mut self, moves: FileResult) {
        let all = std::mem::replace(&mut self.copies, moves.copies);
        self.declined.extend(all.into_iter().filter(|(_, copy)| copy.is_variable));
    }

    pub fn has_edits(&self) -> bool {
        self.copies.values().any(CopySite::is_edited)
    }

    fn include(&self, source: &Source) -> Option<Edit> {
        if self.omits_include { None } else { include_for(source, self.is_read_as_c) }
    }

    fn has_moves(&self) -> bool {
        self.copies.values().any(|copy| matches!(copy.verdict, Verdict::Move(_)))
    }

    /// All that its edited copies need.
    pub fn edits(&self, source: &Source) -> Vec<Edit> {
        let include = self.has_moves().then(|| self.include(source)).flatten();
        self.copies.values().flat_map(CopySite::edits).cloned().chain(include).collect()
    }
}

/// One analysed C++ file.
#[derive(Debug)]
pub struct CppFile {
    source: Source,
    result: FileResult,
}

impl CppFile {
    pub(super) fn new(source: Source, mut result: FileResult) -> Self {
        result.findings.sort_by(|one, other| (one.span, &one.message).cmp(&(other.span, &other.message)));
        result.findings.dedup_by_key(|finding| (finding.span, finding.code));
        CppFile { source, result }
    }

    /// Its text, with a `?` for each byte that isn't UTF-8. Apply edits to its bytes, not to this.
    pub fn source(&self) -> &Source {
        &self.source
    }

    /// Its uses after a move, and its warnings.
    pub fn findings(&self) -> &[Diagnostic] {
        &self.result.findings
    }

    /// Its copies, in order.
    pub fn copies(&self) -> impl Iterator<Item = &CopySite> {
        self.result.copies.values()
    }

    /// The edit that any move in it needs besides its own.
    pub fn include(&self) -> Option<Edit> {
        self.result.include(&self.source)
    }

    /// Its copies, then the variables that aren't to be references.
    pub(super) fn sites(&self) -> impl Iterator<Item = &CopySite> {
        self.copies().chain(self.result.declined.values())
    }

    /// Its errors, or else its moves.
    pub fn report(&self) -> Report {
        self.report_only(|_| {})
    }

    /// The same, with only the findings that `select` leaves, and their edits.
    pub fn report_only(&self, select: impl FnOnce(&mut Vec<Diagnostic>)) -> Report {
        let mut report =
            Report { findings: self.result.findings.clone(), sites: self.result.copies.len(), ..Report::default() };
        report.findings.extend(self.copies().filter_map(|copy| self.hint(copy)));
        report.findings.sort_by_key(|finding| finding.span);
        select(&mut report.findings);
        // An alarm that isn't selected must not hide a copy that is.
        if report.has_errors() {
            report.findings.retain(|finding| finding.code.severity() != Severity::Hint);
        }
        // Fixes may be applied all together, so only the first move brings the header.
        if let Some(first) = report.findings.iter_mut().find(|finding| finding.code == Code::LastCopy) {
            first.fix.extend(self.include());
        }
        let hints =
            report.findings.iter().filter(|finding| matches!(finding.code, Code::LastCopy | Code::NeedlessCopy));
        report.edits = hints.flat_map(|hint| hint.fix.iter().cloned()).collect();
        report
    }

    fn hint(&self, copy: &CopySite) -> Option<Diagnostic> {
        let (code, advice, label, edits) = match &copy.verdict {
            Verdict::Move(edits) => (Code::LastCopy, "is not used again; move it", "last use", edits),
            Verdict::Alias(edits) => (Code::NeedlessCopy, "is only read; declare it `const&`", "never changed", edits),
            Verdict::Stays(_) => return None,
        };
        let (name, place) = (spell(&self.source, copy.span), if copy.in_loop { ", in a loop" } else { "" });
        let doubt = copy.doubt.as_ref().map(|doubt| format!("; unsafe: {doubt}")).unwrap_or_default();
        let trusted = Some(copy.assumptions.join("`, `")).filter(|names| !names.is_empty());
        let trusted =
            trusted.map(|names| format!("; assumes that no pointer to it is kept by `{names}`")).unwrap_or_default();
        let message = format!("`{name}` {advice} (copies `{}`{place}{doubt}{trusted})", copy.type_name);
        Some(Diagnostic::new(code, copy.span, message).with_label(label).with_fix(edits.iter().cloned()))
    }

    /// The reason of a copy that stays, with the places that lead to it, as the end of a sentence.
    pub fn why_it_stays(&self, copy: &CopySite) -> String {
        let mut lines: Vec<String> = copy.chain.iter().map(|span| self.source.line(span.start).to_string()).collect();
        lines.dedup();
        match (&copy.verdict, &copy.keeper) {
            (Verdict::Stays(_), Some((_, reason))) => reason.clone(),
            (Verdict::Stays(reason), None) if lines.is_empty() => reason.clone(),
            (Verdict::Stays(reason), None) => format!("{reason} (line {})", lines.join(", then line ")),
            _ => String::new(),
        }
    }

    /// Its functions as the analysis sees them, for people to read. Only [`super::Task::Explain`] gives any.
    pub fn lowered(&self) -> &str {
        &self.result.explanation
    }

    /// The lowered form of its functions, then what becomes of each copy in the end.
    pub fn explanation(&self) -> Explanation {
        let copies: String = self.explained(false).iter().map(|copy| copy.text(&self.source)).collect();
        let heading = if copies.is_empty() {
            ""
        } else {
            "copies, after every instantiation and the compiler have had their say\n"
        };
        Explanation {
            text: [&self.result.explanation, heading, &copies].concat(),
            findings: self.result.findings.clone(),
        }
    }
}
