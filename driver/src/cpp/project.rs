//! Many translation units, and what they agree on.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::path::{Path, PathBuf};

use sysm_calculus::{Code, Diagnostic, Source};
use sysm_cpp::{Failure, Linkage, LoweredFile, Trust, include_utility, source_of};

use super::confirm::{edits_of, has_moves};
use super::{CopySite, FileResult, Job, UnitResult, Verdict};
use crate::moves::spell;
use crate::{Explanation, Report};

const MAY_BE_KEPT: &str = "a function that sysm can't see may keep its address";
const DISAGREEMENT: &str = "the files that include it don't all agree";

/// The results of any number of jobs. A header is edited only where every unit that includes it agrees.
#[derive(Debug, Default)]
pub struct Project {
    files: BTreeMap<PathBuf, FileResult>,
    failures: BTreeMap<PathBuf, String>,
    linkage: Linkage,
    allows_doubt: bool,
    /// The headers of units that didn't compile, whose opinion is unknown.
    vetoed: std::collections::BTreeSet<PathBuf>,
}

impl Project {
    /// Adds what came of `job`.
    pub fn add(&mut self, job: &Job, outcome: Result<UnitResult, Failure>) {
        match outcome {
            Ok(unit) => {
                self.allows_doubt = job.unsafe_fixes;
                self.linkage.merge(unit.linkage);
                unit.files.into_iter().for_each(|result| self.merge(result));
            }
            Err(failure) => {
                self.vetoed.extend(failure.includes);
                self.failures.entry(job.command.file.clone()).or_insert(failure.reason);
            }
        }
    }

    fn merge(&mut self, mut result: FileResult) {
        let known = match self.files.entry(result.path.clone()) {
            Entry::Vacant(entry) => {
                entry.insert(result);
                return;
            }
            Entry::Occupied(entry) => entry.into_mut(),
        };
        if known.fingerprint != result.fingerprint {
            self.failures.insert(result.path, "it changed while it was being read".into());
            return;
        }
        result.findings.retain(|finding| !known.findings.contains(finding));
        known.findings.extend(result.findings);
        for (offset, copy) in &mut known.copies {
            match result.copies.remove(offset) {
                Some(other)
                    if other.is_edited() == copy.is_edited()
                        && (!copy.is_edited() || other.verdict == copy.verdict) =>
                {
                    copy.agree_with(&other)
                }
                _ => copy.keep(DISAGREEMENT),
            }
        }
        result.copies.values_mut().for_each(|copy| copy.keep(DISAGREEMENT));
        known.copies.extend(result.copies);
    }

    /// Whether some unit has read the file at the canonical `path`.
    pub fn has_read(&self, path: &Path) -> bool {
        self.files.contains_key(path)
    }

    /// What is known of the file at the canonical `path`, provided that it still holds `bytes`.
    pub fn file(&self, path: &Path, bytes: &[u8]) -> Result<CppFile, String> {
        if let Some(reason) = self.failures.get(path) {
            return Err(reason.clone());
        }
        let mut result = self.files.get(path).ok_or("no translation unit has it")?.clone();
        if result.fingerprint != LoweredFile::fingerprint(bytes) {
            return Err("it changed while it was being read".into());
        }
        result.findings.sort_by(|one, other| (one.span, &one.message).cmp(&(other.span, &other.message)));
        result.findings.dedup_by_key(|finding| (finding.span, finding.code));
        for copy in result.copies.values_mut().filter(|copy| copy.is_edited()) {
            match self.linkage.judge(&copy.reliances) {
                Trust::Holds => {}
                Trust::Doubtful if self.allows_doubt => copy.doubt = Some(MAY_BE_KEPT.into()),
                Trust::Doubtful => copy.keep(MAY_BE_KEPT),
                Trust::Broken => copy.keep("a function in another file keeps its address"),
            }
        }
        if self.vetoed.contains(path) {
            result.copies.values_mut().for_each(|copy| copy.keep("a file that includes it doesn't compile"));
        }
        Ok(CppFile { source: source_of(bytes), result })
    }
}

/// One analysed C++ file.
#[derive(Debug)]
pub struct CppFile {
    source: Source,
    result: FileResult,
}

impl CppFile {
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
    pub fn include(&self) -> Option<sysm_calculus::Edit> {
        include_utility(&self.source)
    }

    /// Its errors, or else its moves.
    pub fn report(&self) -> Report {
        let mut report =
            Report { findings: self.result.findings.clone(), sites: self.result.copies.len(), ..Report::default() };
        if !report.has_errors() {
            report.edits.extend(edits_of(&self.result).cloned());
            let include = if has_moves(&self.result) { self.include() } else { None };
            report.findings.extend(self.copies().filter_map(|copy| self.hint(copy)).enumerate().map(
                |(index, hint)| {
                    // Fixes may be applied all together, so only the first brings the header.
                    hint.with_fix(include.clone().filter(|_| index == 0))
                },
            ));
            report.edits.extend(include);
            report.findings.sort_by_key(|finding| finding.span);
        }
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
        let message = format!("`{name}` {advice} (copies `{}`{place}{doubt})", copy.type_name);
        Some(Diagnostic::new(code, copy.span, message).with_label(label).with_fix(edits.iter().cloned()))
    }

    /// The lowered form of its functions, then what becomes of each copy in the end.
    pub fn explanation(&self) -> Explanation {
        let verdict = |copy: &CopySite| {
            let at = self.source.position(copy.span.start);
            let verdict = match (&copy.verdict, &copy.keeper) {
                (Verdict::Alias(_), _) => "can be `const&`".into(),
                (Verdict::Move(_), _) => "can be a move".into(),
                (Verdict::Stays(_), Some((_, reason))) | (Verdict::Stays(reason), None) => {
                    format!("stays a copy: {reason}")
                }
            };
            format!(
                "  {}:{}: `{}` ({}) {verdict}\n",
                at.line,
                at.column,
                spell(&self.source, copy.span),
                copy.type_name
            )
        };
        let copies: String = self.copies().map(verdict).collect();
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
