//! The bids of one text of a C++ file.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use sysm_base::flow::Bid;
use sysm_base::host::bids::{BidSite, Bids, Change, FileEdits, touches};
use sysm_base::host::editor::{FixCount, Notice, ProjectDocument};
use sysm_base::{AnyError, Diagnostic, Edit, FileError, Reason, Severity, Span, spell};
use sysm_cpp_project as cpp;
use sysm_cpp_project::{CopySite, CppFile, Project};

use super::costs::Costs;

#[derive(Debug, thiserror::Error)]
enum NoEdit {
    #[error("the file wasn't analysed")]
    Unread,
    #[error("nothing is proved of this text")]
    Unproved,
    #[error("in C++, a move may need edits to other files")]
    NotInOneFile,
    #[error("C++ has no way to spell a copy")]
    NoSpelling,
    #[error("{}", .0.reason)]
    Stays(Box<BidSite>),
    #[error("this edit is only proved together with others; `sysm infer --write` makes them all")]
    OnlyTogether,
    #[error("{0}; open it, and try again")]
    OtherFile(FileError),
}

/// A run that has proved and compiled its edits.
pub(super) trait Proved: Send + Sync {
    fn project(&self) -> Option<&Project>;

    /// The text of the file at the canonical `path`, as it was read.
    fn text_of(&self, path: &Path) -> Result<String, FileError>;
}

/// What is known of one text of a C++ file.
#[derive(Default)]
pub struct CppDocument {
    path: PathBuf,
    file: Option<CppFile>,
    advises: bool,
    costs: Option<Costs>,
    notices: Vec<Notice>,
    /// With none, it gives no edits.
    proof: Option<Arc<dyn Proved>>,
}

impl CppDocument {
    pub(super) fn new(path: &Path, file: CppFile, advises: bool, costs: Option<Costs>, notices: Vec<Notice>) -> Self {
        CppDocument { path: path.into(), file: Some(file), advises, costs, notices, proof: None }
    }

    pub(super) fn unread(notices: Vec<Notice>) -> Self {
        CppDocument { notices, ..CppDocument::default() }
    }

    pub(super) fn proved_by(self, project: Arc<dyn Proved>) -> Self {
        CppDocument { proof: Some(project), ..self }
    }

    /// `is_aliased` says that the variable that `copy` makes is to be a reference.
    fn site(&self, file: &CppFile, copy: &CopySite, has_alarm: bool, is_aliased: bool) -> BidSite {
        let (fate, type_name) = (file.fate(copy), &copy.type_name);
        let name = &fate.name;
        let verdict = if copy.is_variable() { "can't be `const&`" } else { "stays a copy" };
        let reason = match (file.hint(copy), copy.reason()) {
            (Some(hint), _) if has_alarm => {
                format!("{}. That waits until this file has no use after a move.", hint.message)
            }
            (Some(hint), _) => hint.message,
            (None, reason) => {
                let (sentence, id) = (&fate.sentence, reason.map_or("", Reason::name));
                let remedy = reason
                    .filter(|it| it.is_doubt())
                    .map(|_| format!(". If that is harmless, add `accept = [\"{id}\"]` to sysm.toml"));
                format!("`{name}` (`{type_name}`) {verdict}: {sentence} [{id}]{}", remedy.unwrap_or_default())
            }
        };
        let (word, title) = match copy.change {
            cpp::Change::Reference => ("const&", format!("Declare `{name}` as `const&`")),
            cpp::Change::MutableReference => ("&", format!("Take `{name}` by reference")),
            cpp::Change::Temporary => ("const&", format!("Use the original instead of `{name}`")),
            cpp::Change::Update | cpp::Change::WriteBack | cpp::Change::Result => {
                ("in place", format!("Change `{name}` in place"))
            }
            cpp::Change::Getter => ("const&", format!("Return `const&` from `{name}`")),
            cpp::Change::Loan => ("cref", format!("Lend `{name}` to the thread")),
            cpp::Change::Capture => ("&", format!("Capture `{name}` by reference")),
            cpp::Change::Stored => ("move", format!("Take `{name}` so that it can be moved")),
            cpp::Change::NoThrow => ("move", format!("Declare `{name}` `noexcept`")),
            cpp::Change::ConstField => ("move", format!("Drop the `const` of `{name}`")),
            cpp::Change::DeadField | cpp::Change::DeadWrite => ("unread", format!("Remove `{name}`")),
            _ => ("move", format!("Move `{name}`")),
        };
        let has_fix = copy.is_edited() && !has_alarm;
        let is_quiet = copy.is_variable() || copy.reason() == Some(Reason::Replaced) || is_aliased;
        BidSite {
            inferred: if has_fix { Some(word) } else { (!is_quiet).then_some("copy") },
            fix: has_fix.then_some(title),
            is_doubtful: has_fix && copy.doubt.is_some(),
            chain: if copy.is_edited() { Vec::new() } else { copy.chain.clone() },
            is_scalar: copy.is_cheap,
            cost: self.costs.as_ref().and_then(|costs| costs.at(file.source(), copy)),
            ..BidSite::new(copy.span, fate.name, Bid::Copy, reason)
        }
    }
}

/// The move behind an error, which its fix strips of `std::move(` and `)`.
fn move_site(file: &CppFile, error: &Diagnostic) -> Option<BidSite> {
    let [open, close] = &error.fix[..] else { return None };
    let span = Span::new(open.span.end, close.span.start);
    let name = spell(file.source(), span).into_owned();
    let reason = format!("`{name}` is moved here, and used afterwards.");
    Some(BidSite { keyword: Some(open.span), ..BidSite::new(span, name, Bid::Move, reason) })
}

/// Whether it has a use after a move. The command line doesn't edit such a file, so the editor offers no fix.
fn has_alarm(file: &CppFile) -> bool {
    file.findings().iter().any(|finding| finding.code.severity() == Severity::Error)
}

impl ProjectDocument for CppDocument {
    fn notices(&self) -> &[Notice] {
        &self.notices
    }

    fn fix_count(&self) -> FixCount {
        let copies = self.file.iter().filter(|file| !has_alarm(file)).flat_map(CppFile::copies);
        let fixes = Vec::from_iter(copies.filter(|copy| copy.is_edited()));
        FixCount { all: fixes.len(), doubtful: fixes.iter().filter(|copy| copy.doubt.is_some()).count() }
    }
}

impl Bids for CppDocument {
    fn findings(&self) -> Vec<Diagnostic> {
        let Some(file) = &self.file else { return Vec::new() };
        let mut findings = [file.findings(), if self.advises { file.advice() } else { &[] }].concat();
        findings.sort_by_key(|finding| finding.span);
        findings
    }

    fn sites(&self, range: Span) -> Vec<BidSite> {
        let Some(file) = &self.file else { return Vec::new() };
        let moves = file.findings().iter().filter_map(|error| move_site(file, error));
        let copies = file.sites().filter(|copy| !copy.is_in_macro && touches(copy.span, range));
        let has_alarm = has_alarm(file);
        let aliased = file.copies().filter(|copy| copy.is_edited()).filter_map(|copy| copy.copied);
        let aliased_ends = BTreeSet::from_iter(aliased.map(|source| source.end));
        let mut sites =
            Vec::from_iter(copies.map(|copy| self.site(file, copy, has_alarm, aliased_ends.contains(&copy.span.end))));
        sites.extend(moves.filter(|site| touches(site.extent(), range)));
        sites.sort_by_key(|site| site.span);
        sites.dedup_by_key(|site| site.span.start);
        sites
    }

    fn edits(&self, site: &BidSite, change: Change) -> Result<Vec<Edit>, AnyError> {
        let file = self.file.as_ref().ok_or(NoEdit::Unread)?;
        match change {
            Change::Move => Err(NoEdit::NotInOneFile.into()),
            Change::Copy => {
                let is_its_own =
                    |error: &&Diagnostic| error.fix.first().is_some_and(|open| Some(open.span) == site.keyword);
                file.findings().iter().find(is_its_own).map(|error| error.fix.clone()).ok_or(NoEdit::NoSpelling.into())
            }
            Change::Keep => {
                // A comment at the end would land in a raw string, or after a line's continuation.
                let line = file.source().line_span(file.source().line(site.span.start));
                let rest = file.source().slice(Span::new(site.span.end.min(line.end), line.end));
                let is_open_ended = rest.ends_with('\\') || rest.contains("R\"");
                Ok(vec![if is_open_ended {
                    Edit::new(Span::at(site.span.start), "/* sysm: keep */ ")
                } else {
                    Edit::new(Span::at(line.end), "  // sysm: keep")
                }])
            }
        }
    }

    fn fixes(&self, sites: &[BidSite]) -> Result<Vec<FileEdits>, AnyError> {
        let (file, proof) = self.file.as_ref().zip(self.proof.as_ref()).ok_or(NoEdit::Unproved)?;
        if let Some(kept) = sites.iter().find(|site| site.fix.is_none()) {
            return Err(NoEdit::Stays(kept.clone().into()).into());
        }
        let Some(project) = proof.project().filter(|project| project.changes_signatures()) else {
            let chosen = BTreeSet::from_iter(sites.iter().map(|site| site.span));
            let is_chosen = |copy: &&CopySite| chosen.contains(&copy.span);
            return Ok(vec![FileEdits::Own(file.edits_of_all(file.copies().filter(is_chosen)))]);
        };
        let places = Vec::from_iter(sites.iter().map(|site| (self.path.clone(), site.span.start)));
        let edits = project.edits_by_themselves(&places)?;
        if edits.is_empty() && !sites.is_empty() {
            return Err(NoEdit::OnlyTogether.into());
        }
        let locate = |(path, edits): (PathBuf, _)| {
            if path == self.path {
                Ok(FileEdits::Own(edits))
            } else {
                Ok(FileEdits::Other { text: proof.text_of(&path).map_err(NoEdit::OtherFile)?, path, edits })
            }
        };
        edits.into_iter().map(locate).collect()
    }
}
