//! What is known of one file, and how it is reported.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use sysm_base::{Code, Diagnostic, Edit, Explanation, Reason, Report, Severity, Source, Span, spell};
use sysm_cpp_extract::{Outlined, include_for};

use super::inventory::Inventory;
use super::site::Change;
use super::{CopySite, Verdict};

pub(super) type Results = BTreeMap<PathBuf, FileResult>;

/// What one or more readings say of one file.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct FileResult {
    pub findings: Vec<Diagnostic>,
    /// By the offset of their names.
    pub copies: BTreeMap<u32, CopySite>,
    /// The variables that might have been references, and aren't.
    pub declined: BTreeMap<u32, CopySite>,
    pub advice: Vec<Diagnostic>,
    /// The functions that were read in it, and the offsets where one copies bit by bit.
    pub bodies: Vec<Span>,
    pub trivial_copies: Vec<u32>,
    pub explanation: String,
    /// Some C unit includes it, whether or not a C++ unit does too.
    pub is_read_as_c: bool,
    pub omits_include: bool,
    pub inventory: Inventory,
    /// Its functions whose bodies a draft can skip, if it is a main file.
    pub outline: Vec<Outlined>,
}

impl FileResult {
    /// What holds for both readings.
    pub fn agree(mut self, mut other: FileResult) -> Self {
        other.findings.retain(|finding| !self.findings.contains(finding));
        self.findings.append(&mut other.findings);
        // A reading that lacks the site disagrees only if it has the function. It may not instantiate that template.
        let disagrees = |reading: &FileResult, copy: &CopySite| {
            reading.bodies.iter().any(|body| body.covers(copy.span))
                && !reading.trivial_copies.contains(&copy.span.start)
        };
        for (offset, copy) in &mut self.copies {
            match other.copies.remove(offset) {
                Some(other) if other.verdict == copy.verdict || !(copy.is_edited() || other.is_edited()) => {
                    copy.agree_with(&other)
                }
                None if !disagrees(&other, copy) => {}
                _ => copy.keep(Reason::Disagreement),
            }
        }
        for copy in other.copies.values_mut().filter(|copy| disagrees(&self, copy)) {
            copy.keep(Reason::Disagreement);
        }
        self.copies.extend(other.copies);
        self.trivial_copies.extend(other.trivial_copies);
        self.bodies.extend(other.bodies);
        self.bodies.sort();
        self.bodies.dedup();
        self.declined.extend(other.declined);
        self.declined.retain(|offset, _| !self.copies.contains_key(offset));
        self
    }

    /// Has only the edits of `moves`, and keeps what it found of references for an explanation.
    pub fn make_only(&mut self, moves: FileResult) {
        let all = std::mem::replace(&mut self.copies, moves.copies);
        self.declined.extend(all.into_iter().filter(|(_, copy)| copy.is_variable()));
    }

    pub fn has_edits(&self) -> bool {
        self.copies.values().any(CopySite::is_edited)
    }

    fn include(&self, source: &Source) -> Option<Edit> {
        if self.omits_include { None } else { include_for("utility", source, self.is_read_as_c) }
    }

    /// All that its edited copies need, each with the offset of the first copy that does.
    pub fn edits_by_site(&self, source: &Source) -> Vec<(Edit, u32)> {
        let mut fixes = Vec::from_iter(self.copies.values().map(|copy| copy.edits().to_vec()));
        self.complete(source, fixes.iter_mut());
        fixes
            .into_iter()
            .zip(self.copies.keys())
            .flat_map(|(fix, &site)| fix.into_iter().map(move |edit| (edit, site)))
            .collect()
    }

    /// Fixes may be applied all together. So only the first that needs a header brings it, and only the first that
    /// needs a `const` gone deletes it.
    fn complete<'f>(&self, source: &Source, fixes: impl Iterator<Item = &'f mut Vec<Edit>>) {
        let (mut deleted, mut include) = (BTreeSet::new(), self.include(source));
        let mut iterator = if self.omits_include { None } else { include_for("iterator", source, self.is_read_as_c) };
        for fix in fixes {
            fix.retain(|edit| !edit.text.is_empty() || deleted.insert(edit.span));
            let calls = |function: &str| fix.iter().any(|edit| edit.text.ends_with(function));
            let (casts, wraps) = (calls("std::move("), calls("std::make_move_iterator("));
            if casts {
                fix.extend(include.take());
            }
            if wraps {
                fix.extend(iterator.take());
            }
        }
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

    /// What costs copies and has no safe edit, in order.
    pub fn advice(&self) -> &[Diagnostic] {
        &self.result.advice
    }

    /// Its copies, in order.
    pub fn copies(&self) -> impl Iterator<Item = &CopySite> {
        self.result.copies.values()
    }

    /// The edits of one of its copies by itself, with any `#include` that they need, in the order of the text.
    pub fn edits_of(&self, copy: &CopySite) -> Vec<Edit> {
        self.edits_of_all([copy])
    }

    /// The same for several, made together.
    pub fn edits_of_all<'c>(&self, copies: impl IntoIterator<Item = &'c CopySite>) -> Vec<Edit> {
        let mut fixes = Vec::from_iter(copies.into_iter().map(|copy| copy.edits().to_vec()));
        self.result.complete(&self.source, fixes.iter_mut());
        let mut edits = fixes.concat();
        edits.sort_by_key(|edit| edit.span.start);
        edits
    }

    /// The edit that any `std::move` in it needs besides its own.
    pub fn include(&self) -> Option<Edit> {
        self.result.include(&self.source)
    }

    /// Its copies, then the variables that aren't to be references.
    pub fn sites(&self) -> impl Iterator<Item = &CopySite> {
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
        let is_hint = |finding: &&mut Diagnostic| matches!(finding.code, Code::LastCopy | Code::NeedlessCopy);
        self.result.complete(&self.source, report.findings.iter_mut().filter(is_hint).map(|hint| &mut hint.fix));
        report.edits = report.findings.iter_mut().filter(is_hint).flat_map(|hint| hint.fix.clone()).collect();
        report
    }

    pub fn inventory(&self) -> &Inventory {
        &self.result.inventory
    }

    pub fn hint(&self, copy: &CopySite) -> Option<Diagnostic> {
        let (code, label, edits) = match &copy.verdict {
            Verdict::Move(edits) => (Code::LastCopy, "last use", edits),
            Verdict::Alias(edits) => (Code::NeedlessCopy, "never changed", edits),
            Verdict::Stays(_) => return None,
        };
        let advice = match copy.change {
            Change::Cast => "is not used again; move it",
            Change::CastOfConstant => "is not used again; drop its `const` and move it",
            Change::Constant => "is not used again; drop its `const`, so that it moves",
            Change::Iterators => "is not used again; move its elements",
            Change::Reference => "is only read; declare it `const&`",
            Change::Capture => "is only read, and outlives the lambda; capture it by reference",
            Change::Getter => "returns a copy of a field that its callers only read; return `const&`",
            Change::Stored => "is only stored; take it so that it can be moved",
        };
        let (name, place) = (spell(&self.source, copy.span), if copy.in_loop { ", in a loop" } else { "" });
        let doubt = copy.doubt.as_ref().map(|doubt| format!("; unsafe: {doubt}")).unwrap_or_default();
        let names = copy.assumptions.join("`, `");
        let trusted = if names.is_empty() {
            String::new()
        } else {
            format!("; assumes that no pointer to it is kept by `{names}`")
        };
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
