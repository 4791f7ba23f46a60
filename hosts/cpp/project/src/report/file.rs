//! What is known of one file, and how it is reported.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use sysm_base::{Code, Diagnostic, Edit, Report, Severity, Source, Span, spell};
use sysm_cpp_extract::{ListedCopy, Outlined, include_for};

use super::inventory::Inventory;
use super::site::{Change, CopySite, Verdict};

pub(crate) type Results = BTreeMap<PathBuf, FileResult>;

/// What one or more readings say of one file.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct FileResult {
    pub findings: Vec<Diagnostic>,
    /// By the offset of their names.
    pub copies: BTreeMap<u32, CopySite>,
    /// The variables that might have been references, and aren't.
    pub declined: BTreeMap<u32, CopySite>,
    pub advice: Vec<Diagnostic>,
    /// Every copy that costs something, in order, if it is to be explained or profiled.
    pub listed: Vec<ListedCopy>,
    pub explanation: String,
    /// Some C unit includes it, whether or not a C++ unit does too.
    pub is_read_as_c: bool,
    pub omits_include: bool,
    pub inventory: Inventory,
    /// Its functions whose bodies a draft can skip, if it is a main file.
    pub outline: Vec<Outlined>,
}

impl FileResult {
    /// Has only the edits of `moves`, and keeps what it found of references for an explanation.
    pub fn make_only(&mut self, moves: FileResult) {
        let all = std::mem::replace(&mut self.copies, moves.copies);
        self.declined.extend(all.into_iter().filter(|(_, copy)| copy.is_variable()));
    }

    pub fn has_edits(&self) -> bool {
        self.copies.values().any(CopySite::is_edited)
    }

    /// All that its edited copies need, each with the offset of the first copy that does.
    pub fn edits_by_site(&self, source: &Source) -> Vec<(Edit, u32)> {
        let mut fixer = Fixer::new(self, source);
        self.copies.iter().flat_map(|(&at, copy)| fixer.fix(copy).into_iter().map(move |edit| (edit, at))).collect()
    }
}

/// Makes fixes that may be applied all together. So only the first that needs a header brings it, and only the first
/// that needs a token gone or replaced, such as a `const`, does that.
struct Fixer<'f> {
    result: &'f FileResult,
    source: &'f Source,
    headers: BTreeSet<&'static str>,
    replaced: BTreeSet<(Span, String)>,
}

impl<'f> Fixer<'f> {
    fn new(result: &'f FileResult, source: &'f Source) -> Self {
        Fixer { result, source, headers: BTreeSet::new(), replaced: BTreeSet::new() }
    }

    fn fix(&mut self, copy: &CopySite) -> Vec<Edit> {
        let Verdict::Edited(edits) = &copy.verdict else { return Vec::new() };
        let header = copy.change.header().filter(|header| !self.result.omits_include && self.headers.insert(header));
        let include = header.and_then(|header| include_for(header, self.source, self.result.is_read_as_c));
        let is_first =
            |edit: &&Edit| edit.span.start == edit.span.end || self.replaced.insert((edit.span, edit.text.to_string()));
        edits.iter().filter(is_first).cloned().chain(include).collect()
    }
}

#[derive(Debug)]
pub struct CppFile {
    source: Source,
    result: FileResult,
}

impl CppFile {
    pub(crate) fn new(source: Source, mut result: FileResult) -> Self {
        result.findings.sort_by(|one, other| (one.span, &one.message).cmp(&(other.span, &other.message)));
        result.findings.dedup_by_key(|finding| (finding.span, finding.code));
        let edited = Vec::from_iter(result.copies.values().filter(|copy| copy.is_edited()).map(|copy| copy.span));
        result.advice.retain(|advice| !edited.contains(&advice.span));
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

    /// The edits of these copies, made together, with any `#include` that they need, in the order of the text.
    pub fn edits_of_all<'c>(&self, copies: impl IntoIterator<Item = &'c CopySite>) -> Vec<Edit> {
        let mut fixer = Fixer::new(&self.result, &self.source);
        let mut edits = Vec::from_iter(copies.into_iter().flat_map(|copy| fixer.fix(copy)));
        edits.sort_by_key(|edit| edit.span.start);
        edits
    }

    /// Its copies, then the variables that aren't to be references.
    pub fn sites(&self) -> impl Iterator<Item = &CopySite> {
        self.copies().chain(self.result.declined.values())
    }

    /// Its errors, or else its moves.
    pub fn report(&self) -> Report {
        self.report_only(|_| {})
    }

    /// Has only the findings that `select` leaves, and their edits.
    pub fn report_only(&self, select: impl FnOnce(&mut Vec<Diagnostic>)) -> Report {
        let mut report = Report { findings: self.result.findings.clone(), ..Report::default() };
        report.findings.extend(self.copies().filter_map(|copy| self.hint(copy)));
        report.findings.sort_by_key(|finding| finding.span);
        select(&mut report.findings);
        // An alarm that isn't selected must not hide a copy that is.
        if report.has_errors() {
            report.findings.retain(|finding| finding.code.severity() != Severity::Hint);
        }
        let mut fixer = Fixer::new(&self.result, &self.source);
        for hint in report.findings.iter_mut().filter(|it| matches!(it.code, Code::LastCopy | Code::NeedlessCopy)) {
            hint.fix = fixer.fix(&self.result.copies[&hint.span.start]);
            report.edits.extend_from_slice(&hint.fix);
        }
        report
    }

    pub fn inventory(&self) -> &Inventory {
        &self.result.inventory
    }

    pub fn hint(&self, copy: &CopySite) -> Option<Diagnostic> {
        let Verdict::Edited(edits) = &copy.verdict else { return None };
        let (code, label) = match copy.change {
            Change::Update | Change::WriteBack => (Code::NeedlessCopy, "overwritten by its copy"),
            _ if copy.is_variable() => (Code::NeedlessCopy, "never changed"),
            _ => (Code::LastCopy, "last use"),
        };
        let advice = match copy.change {
            Change::Cast => "is not used again; move it",
            Change::CastOfConstant => "is not used again; drop its `const` and move it",
            Change::Constant => "is not used again; drop its `const`, so that it moves",
            Change::Iterators => "is not used again; move its elements",
            Change::Reference => "is only read; declare it `const&`",
            Change::MutableReference => "is only read, though not through `const`; take it by reference",
            Change::Capture => "is only read, and outlives the lambda; capture it by reference",
            Change::Result => "is copied into the result; change a variable, and return that",
            Change::Loan => "is only read by the thread, which it outlives; pass it with `std::cref`",
            Change::Temporary => "is a copy that is only read; use the original",
            Change::WriteBack => "stores back a copy that was changed; change the original through a reference",
            Change::Update => "is assigned a changed copy of itself; change it in place",
            Change::Getter => "returns a copy of something that its callers only read; return `const&`",
            Change::Stored => "is only stored; take it so that it can be moved",
            Change::ConstField => "is copied by each move of its class; drop its `const`",
            Change::NoThrow => "can't throw; declare it `noexcept`, so that a growing vector moves",
            Change::DeadField => "is never read; remove it",
            Change::DeadWrite => "is never read; remove this write",
        };
        let (name, place) = (spell(&self.source, copy.span), if copy.in_loop { ", in a loop" } else { "" });
        let doubt = copy.doubt.map(|doubt| format!("; unsafe: {}", doubt.text())).unwrap_or_default();
        let names = copy.assumptions.join("`, `");
        let trusted = if names.is_empty() {
            String::new()
        } else {
            format!("; assumes that no pointer to it is kept by `{names}`")
        };
        let message = format!("`{name}` {advice} (copies `{}`{place}{doubt}{trusted})", copy.type_name);
        Some(Diagnostic::new(code, copy.span, message).with_label(label).with_fix(edits.iter().cloned()))
    }

    pub(super) fn listed(&self) -> &[ListedCopy] {
        &self.result.listed
    }

    /// Its functions as the analysis sees them, for people to read. Only [`crate::Task::Explain`] gives any.
    pub fn lowered(&self) -> &str {
        &self.result.explanation
    }
}
