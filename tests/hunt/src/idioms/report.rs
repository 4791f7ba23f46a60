//! What a hunt among the idioms found, by kind of edit.

use std::collections::{BTreeMap, HashMap};
use std::fmt;

use super::case::{Case, project_of};
use crate::Fault;
use crate::function::Variant;
use crate::report::{FAULTS, Finding, LINES_PER_DETAIL, write_findings};

#[derive(Default)]
struct Tally {
    cases: usize,
    edited: usize,
    wrong: usize,
}

/// The results of some cases of the idioms. Its `Display` is the whole account.
#[derive(Default)]
pub struct IdiomReport {
    /// How many cases were run before and after sysm.
    pub cases: usize,
    /// How many of them were also run with each edit forced.
    pub forced: usize,
    kinds: BTreeMap<&'static str, Tally>,
    missed: BTreeMap<String, Vec<u64>>,
    findings: HashMap<Fault, Vec<Finding>>,
}

impl IdiomReport {
    /// How often a fault was found.
    pub fn count(&self, fault: Fault) -> usize {
        self.findings.get(&fault).map_or(0, Vec::len)
    }

    /// Whether there is no fault, and each kind that was tried was edited at least once.
    pub fn passes(&self) -> bool {
        self.findings.is_empty() && self.kinds.values().all(|tally| tally.edited > 0)
    }

    pub(super) fn add_fault(&mut self, fault: Fault, case: &Case, variant: Variant, detail: &str) {
        self.kinds.entry(case.kind).or_default().wrong += usize::from(fault == Fault::WrongEdit);
        let detail: Vec<_> = detail.lines().take(LINES_PER_DETAIL).collect();
        let code = project_of(std::slice::from_ref(case), &[variant]).listing();
        self.findings.entry(fault).or_default().push(Finding {
            summary: format!("{} ({})", case.name(variant), case.describe(variant)),
            listing: format!("{code}{}\n", detail.join("\n")),
        });
    }

    pub(super) fn add_batch_fault(&mut self, fault: Fault, cases: &[Case], detail: &str) {
        let summary = format!("{} cases from {}", cases.len(), cases[0].number);
        self.findings.entry(fault).or_default().push(Finding { summary, listing: format!("{detail}\n") });
    }

    pub(super) fn add_safe_form(&mut self, case: &Case, is_edited: bool) {
        self.cases += 1;
        let tally = self.kinds.entry(case.kind).or_default();
        tally.cases += 1;
        tally.edited += usize::from(is_edited);
        if !is_edited {
            self.missed.entry(case.describe(Variant::TWIN)).or_default().push(case.number);
        }
    }

    pub(crate) fn merge(mut self, other: Self) -> Self {
        self.cases += other.cases;
        self.forced += other.forced;
        for (kind, more) in other.kinds {
            let tally = self.kinds.entry(kind).or_default();
            tally.cases += more.cases;
            tally.edited += more.edited;
            tally.wrong += more.wrong;
        }
        for (form, numbers) in other.missed {
            self.missed.entry(form).or_default().extend(numbers);
        }
        for (fault, findings) in other.findings {
            self.findings.entry(fault).or_default().extend(findings);
        }
        self
    }
}

impl fmt::Display for IdiomReport {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write_findings(&self.findings, out)?;
        if !self.missed.is_empty() {
            writeln!(out, "Safe forms missed, with the first case of each:")?;
            for (form, numbers) in &self.missed {
                writeln!(out, "{:>8} {form} (case {})", numbers.len(), numbers[0])?;
            }
            writeln!(out)?;
        }
        writeln!(out, "   cases  wrong  safe forms edited")?;
        for (kind, Tally { cases, edited, wrong }) in &self.kinds {
            writeln!(out, "{cases:>8}{wrong:>7}{:>5}%  {kind}", 100 * edited / cases)?;
        }
        writeln!(out, "\n{:>8} cases, of which {} were also forced", self.cases, self.forced)?;
        for (fault, description) in FAULTS.into_iter().filter(|(fault, _)| *fault != Fault::ChangedBehaviour) {
            writeln!(out, "{:>8} {description}", self.count(fault))?;
        }
        Ok(())
    }
}
