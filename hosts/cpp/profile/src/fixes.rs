//! The edits that remove a measured copy, or what keeps it.

use std::path::Path;

use rustc_hash::FxHashMap;
use sysm_base::{Explained, Reason, Severity, Span, spell};
use sysm_cpp_project::inventory::Copy;
use sysm_cpp_project::{Change, CopySite, CppFile};

use crate::file::{Mode, ProfiledFile};
use crate::measurement::{Charge, CopyId, CostlyCopy, Fix};

/// Whether the function at `body` is to return a reference or to take a value, which can leave a copy to its callers.
pub(super) fn changes_passing(file: &CppFile, body: Span) -> bool {
    file.copies().any(|site| {
        matches!(site.change, Change::Getter | Change::Stored) && site.is_edited() && body.covers(site.span)
    })
}

/// The line of its first error.
fn alarm_in(file: &CppFile) -> Option<u32> {
    let alarm = file.findings().iter().find(|finding| finding.code.severity() == Severity::Error)?;
    Some(file.source().line(alarm.span.start))
}

pub(super) struct Fixer<'f> {
    files: &'f [ProfiledFile],
    indices: FxHashMap<&'f Path, usize>,
}

/// A site, with the index of its file.
type Found<'f> = (usize, &'f CopySite);

impl<'f> Fixer<'f> {
    pub fn new(files: &'f [ProfiledFile]) -> Self {
        Fixer { files, indices: files.iter().map(|file| &*file.path).zip(0..).collect() }
    }

    pub fn unwritten(&self, file: usize, line: u32, within: &str, charge: Charge) -> CostlyCopy {
        let advice = self.explained(file, line).unwrap_or_else(|| match within {
            "" => "the copy isn't of a variable, so there is nothing to move".into(),
            _ => format!("`{within}` makes this copy, and sysm has no edit for that"),
        });
        let span = self.files[file].source().line_span(line);
        CostlyCopy { file, span, cost: charge.cost, doubt: charge.doubt, fixes: Vec::new(), advice }
    }

    pub fn written(&self, (file, index): CopyId, charge: Charge) -> CostlyCopy {
        let copy = &self.files[file].signatures.inventory().copies[index];
        let (mut fixes, mut advice) = (Vec::new(), None);
        for mode in Mode::ALL {
            let edits = Vec::from_iter(self.sites(file, copy, mode).filter(|&found| self.is_offered(found, mode)));
            let Some(&(site_file, first)) = edits.first() else { continue };
            let hint = self.files[site_file].reading(mode).hint(first);
            advice = advice.or(hint.map(|hint| self.placed(hint.message, (site_file, first), (file, copy))));
            let may_shift = mode == Mode::Signatures && changes_passing(&self.files[file].signatures, copy.body);
            let findings = edits.iter().map(|&(site_file, site)| (site_file, site.span)).collect();
            fixes.push(Fix {
                mode,
                findings,
                saving: if may_shift { charge.cost - charge.shifted } else { charge.cost },
            });
        }
        let advice = advice.unwrap_or_else(|| self.why_it_stays(file, copy));
        // The source of a loop's variable has no text but the colon.
        let is_element = self.files[file].source().slice(copy.span) == ":";
        let variable = self.sites(file, copy, Mode::Signatures).find(|(_, site)| is_element && site.is_variable());
        CostlyCopy {
            file,
            span: variable.map_or(copy.span, |(_, site)| site.span),
            cost: charge.cost,
            doubt: charge.doubt,
            fixes,
            advice,
        }
    }

    /// The sites whose edits would each remove `copy`: its source, what it makes, or its function's signature.
    fn sites(&self, file: usize, copy: &'f Copy, mode: Mode) -> impl Iterator<Item = Found<'f>> {
        let of_file = move |file: usize| self.files[file].reading(mode).sites().map(move |site| (file, site));
        let source = self.files[file].source();
        let is_own = move |site: &CopySite| match site.change {
            Change::Getter => copy.body.covers(site.span),
            Change::Stored => copy.body.covers(site.span) && source.slice(site.span) == source.slice(copy.span),
            Change::DeadWrite => copy.statement.covers(site.span),
            Change::Reference => false,
            Change::Result => site.span.covers(copy.span) && site.span.end == copy.span.end,
            Change::Temporary | Change::WriteBack | Change::Loan => site.span.covers(copy.span),
            _ => site.span == copy.span,
        };
        let targets = copy.targets.iter().filter_map(|(path, offset)| Some((*self.indices.get(&**path)?, *offset)));
        let made = targets.flat_map(move |(site_file, offset)| {
            of_file(site_file).filter(move |(_, site)| site.change == Change::Reference && site.span.start == offset)
        });
        of_file(file).filter(move |(_, site)| is_own(site)).chain(made)
    }

    fn is_offered(&self, (file, site): Found<'f>, mode: Mode) -> bool {
        site.is_edited() && alarm_in(self.files[file].reading(mode)).is_none()
    }

    fn why_it_stays(&self, file: usize, copy: &'f Copy) -> String {
        let reasons = Vec::from_iter(self.sites(file, copy, Mode::Signatures).take(2).map(|(site_file, site)| {
            let reading = &self.files[site_file].signatures;
            // An alarm holds back the edits of its whole file.
            let alarm = alarm_in(reading).filter(|_| site.is_edited() || site.reason() == Some(Reason::UseAfterMove));
            let why = alarm.map_or_else(
                || reading.why_it_stays(site),
                |line| format!("the file has a use after a move, on line {line}"),
            );
            let verdict = if site.is_variable() { "can't be `const&`" } else { "stays a copy" };
            self.placed(
                format!("`{}` {verdict}: {why}", spell(reading.source(), site.span)),
                (site_file, site),
                (file, copy),
            )
        }));
        if reasons.is_empty() {
            let line = self.files[file].source().line(copy.span.start);
            self.explained(file, line).unwrap_or_else(|| "the source isn't a variable that can be moved from".into())
        } else {
            reasons.join("; ")
        }
    }

    /// What `explain` says of the copies that stay on `line`.
    fn explained(&self, file: usize, line: u32) -> Option<String> {
        let reading = &self.files[file].signatures;
        let told = |copy: Explained| {
            let fate = copy.source.filter(|fate| fate.reason.is_some())?;
            let parts = [format!("`{}` stays a copy: {}", fate.name, fate.sentence), copy.note, copy.help];
            Some(Vec::from_iter(parts.into_iter().filter(|part| !part.is_empty())).join("; "))
        };
        let copies = Explained::on_line(reading.explained(false), reading.source(), line);
        Some(Vec::from_iter(copies.into_iter().filter_map(told).take(2)).join("; ")).filter(|it| !it.is_empty())
    }

    /// Says where a sentence's site is, unless that is in the copy's own statement.
    fn placed(&self, sentence: String, (site_file, site): Found<'f>, (file, copy): (usize, &Copy)) -> String {
        let source = self.files[site_file].source();
        let lines = source.line(copy.statement.start)..=source.line(copy.statement.end);
        let line = source.line(site.span.start);
        if site_file == file && lines.contains(&line) {
            sentence
        } else {
            format!("at {}:{line}, {sentence}", self.files[site_file].name)
        }
    }
}
