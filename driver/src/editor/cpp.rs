//! The bids of a C++ file.

use std::path::Path;

use sysm_calculus::flow::Bid;
use sysm_calculus::{Code, Diagnostic, Edit, Span};

use super::bids::touches;
use super::{Bids, Change, Site};
use crate::cpp::{Command, CopySite, CppFile, Database, Job, Project, Task, Verdict, Worker};
use crate::moves::spell;

/// One version of a C++ file. Its moves are proved and confirmed as it is read.
#[derive(Debug)]
pub struct CppDocument(Result<CppFile, Option<String>>);

impl CppDocument {
    /// Reads `text` as the file at `path`, with the flags of the nearest compilation database.
    /// Code that doesn't compile has no findings, since the compiler's own server reports it.
    pub fn new(worker: Result<&Worker, &str>, path: &Path, text: &str) -> Self {
        CppDocument(worker.map_err(|reason| Some(reason.into())).and_then(|worker| {
            let path = path.canonicalize().unwrap_or_else(|_| path.into());
            let database =
                Database::near(&path).map(|location| Database::open(&location)).transpose()?.unwrap_or_default();
            let known = database.commands(&path).first().cloned().or_else(|| database.guess(&path));
            let mut job = Job::new(known.unwrap_or_else(|| Command::alone(&path, &[])), Task::Infer);
            job.unsaved.push((path.clone(), text.into()));
            let mut project = Project::default();
            project.add(&job, worker.run(&job));
            project.file(&path, text.as_bytes()).map_err(|_| None)
        }))
    }

    fn copy_site(file: &CppFile, copy: &CopySite) -> Site {
        let (name, type_name) = (spell(file.source(), copy.span), &copy.type_name);
        let reason = match &copy.verdict {
            Verdict::Move(_) => {
                format!("`{name}` is not used again, so this copy of `{type_name}` can be a move.")
            }
            Verdict::Alias(_) => format!("`{name}` is only read, so it can be `const&`."),
            Verdict::Stays(_) => format!("`{name}` stays a copy: {}.", file.why_it_stays(copy)),
        };
        let inferred = Some(if matches!(copy.verdict, Verdict::Move(_)) { Bid::Move } else { Bid::Copy });
        let (keeper, is_scalar) = (copy.keeper.as_ref().map(|&(span, _)| span), copy.is_cheap);
        Site {
            span: copy.span,
            name: name.into(),
            keyword: None,
            written: Bid::Copy,
            inferred,
            reason,
            keeper,
            is_scalar,
        }
    }

    /// The move behind an error, which its fix strips of `std::move(` and `)`.
    fn move_site(file: &CppFile, error: &Diagnostic) -> Option<Site> {
        let [open, close] = &error.fix[..] else { return None };
        let span = Span::new(open.span.end, close.span.start);
        let name = spell(file.source(), span).into_owned();
        let reason = format!("`{name}` is moved here, and used afterwards.");
        Some(Site {
            span,
            name,
            keyword: Some(open.span),
            written: Bid::Move,
            inferred: None,
            reason,
            keeper: None,
            is_scalar: false,
        })
    }
}

impl Bids for CppDocument {
    fn findings(&self) -> Vec<Diagnostic> {
        match &self.0 {
            Ok(file) => file.findings().into(),
            Err(reason) => {
                Vec::from_iter(reason.iter().map(|reason| Diagnostic::new(Code::Unproved, Span::at(0), reason)))
            }
        }
    }

    fn sites(&self, range: Span) -> Vec<Site> {
        let Ok(file) = &self.0 else { return Vec::new() };
        let moves = file.findings().iter().filter_map(|error| Self::move_site(file, error));
        let copies = file.copies().filter(|copy| !copy.is_in_macro).map(|copy| Self::copy_site(file, copy));
        let mut sites: Vec<Site> = copies.chain(moves).filter(|site| touches(site.extent(), range)).collect();
        sites.sort_by_key(|site| site.span);
        sites
    }

    fn edits(&self, site: &Site, change: Change) -> Result<Vec<Edit>, String> {
        let file = self.0.as_ref().map_err(|_| "the file wasn't analysed")?;
        match change {
            Change::Move => match file.copies().find(|copy| copy.span == site.span) {
                Some(copy) if matches!(copy.verdict, Verdict::Move(_)) => Ok(file.edits_of(copy)),
                _ => Err(site.reason.clone()),
            },
            Change::Copy => {
                let error = file
                    .findings()
                    .iter()
                    .find(|error| error.fix.first().map(|open| open.span) == site.keyword && site.keyword.is_some());
                error.map(|error| error.fix.clone()).ok_or("C++ has no way to spell a copy".into())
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
}
