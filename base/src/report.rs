//! What a host finds in one file.

use crate::{Diagnostic, Edit, Severity};

#[derive(Clone, Debug, Default)]
pub struct Report {
    /// The findings, in source order.
    pub findings: Vec<Diagnostic>,
    /// The edits to make. A file with errors has none.
    pub edits: Vec<Edit>,
}

impl Report {
    pub fn has_errors(&self) -> bool {
        self.findings.iter().any(|finding| finding.code.severity() == Severity::Error)
    }

    /// Joins the reports of a file's bodies. If there are errors, only bodies with errors contribute findings.
    pub fn of_file((bodies, errors): (Vec<Report>, Vec<Diagnostic>)) -> Report {
        let mut file = Report { findings: errors, ..Report::default() };
        let has_errors = file.has_errors() || bodies.iter().any(Report::has_errors);
        let (findings, edits) =
            bodies.iter().fold((0, 0), |sum, body| (sum.0 + body.findings.len(), sum.1 + body.edits.len()));
        for body in bodies {
            if file.findings.is_empty() && !has_errors {
                (file.findings, file.edits) = (body.findings, body.edits);
                file.findings.reserve_exact(findings - file.findings.len());
                file.edits.reserve_exact(edits - file.edits.len());
            } else if !has_errors || body.has_errors() {
                file.findings.extend(body.findings);
                file.edits.extend(body.edits);
            }
        }
        if !file.findings.is_sorted_by_key(|finding| finding.span) {
            file.findings.sort_by_cached_key(|finding| finding.span);
        }
        file.edits.sort_unstable_by_key(|edit| edit.span);
        file
    }
}
