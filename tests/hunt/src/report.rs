//! What a hunt found.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fmt;

use crate::function::{Variant, project_of};
use crate::recipe::Recipe;

/// The least share of the safe twins that sysm must edit. Without it, editing nothing would pass.
pub const LEAST_TWIN_SHARE: f64 = 0.95;

const LISTINGS_PER_FAULT: usize = 10;
const ROWS_PER_DIMENSION: usize = 12;
pub const LINES_PER_DETAIL: usize = 22;

/// Something that must never happen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Fault {
    /// sysm edited a forbidden site or, among the idioms, changed how a function runs.
    WrongEdit,
    /// A function runs differently after sysm's edits, wherever they are.
    ChangedBehaviour,
    /// A batch no longer compiles after sysm's edits.
    EditsDoNotCompile,
    /// sysm's exit status wasn't 0.
    SysmFailed,
    /// The generator's fault: an unedited function fails.
    NotClean,
    /// The generator's fault: a forbidden edit, made by force, changes nothing.
    HarmlessEdit,
    /// The generator's fault: a twin's edit, made by force, changes something.
    UnsafeTwin,
}

/// In the order of a report.
pub const FAULTS: [(Fault, &str); 7] = [
    (Fault::WrongEdit, "wrong edits"),
    (Fault::ChangedBehaviour, "functions that run differently after sysm"),
    (Fault::EditsDoNotCompile, "batches that don't compile after sysm"),
    (Fault::SysmFailed, "batches on which sysm failed"),
    (Fault::NotClean, "unedited functions that fail"),
    (Fault::HarmlessEdit, "forbidden edits that break nothing when forced"),
    (Fault::UnsafeTwin, "twins that break when forced"),
];

pub struct Finding {
    pub summary: String,
    pub listing: String,
}

#[derive(Clone, Copy, Default)]
struct Tally {
    twins: usize,
    missed: usize,
}

/// The results of some cases. Its `Display` is the whole account.
#[derive(Default)]
pub struct Report {
    /// How many cases sysm was shown.
    pub cases: usize,
    /// How many of them were also compiled and run, with and without each edit.
    pub forced: usize,
    missed_twins: Vec<u64>,
    findings: HashMap<Fault, Vec<Finding>>,
    tallies: BTreeMap<&'static str, BTreeMap<&'static str, Tally>>,
}

impl Report {
    /// How often a fault was found.
    pub fn count(&self, fault: Fault) -> usize {
        self.findings.get(&fault).map_or(0, Vec::len)
    }

    /// The share of the safe twins that sysm edited, from 0 to 1.
    pub fn twin_share(&self) -> f64 {
        (self.cases - self.missed_twins.len()) as f64 / self.cases as f64
    }

    /// Whether there is no fault, and enough twins were edited.
    pub fn passes(&self) -> bool {
        self.findings.is_empty() && self.twin_share() >= LEAST_TWIN_SHARE
    }

    pub(crate) fn add_fault(&mut self, fault: Fault, recipe: &Recipe, variant: Variant, detail: &str) {
        let parts: Vec<_> = recipe.parts().iter().map(|(dimension, name)| format!("{dimension}: {name}")).collect();
        let detail: Vec<_> = detail.lines().take(LINES_PER_DETAIL).collect();
        let code = project_of(std::slice::from_ref(recipe), &[variant]).listing();
        self.findings.entry(fault).or_default().push(Finding {
            summary: format!("{} ({})", variant.name(recipe), parts.join("; ")),
            listing: format!("{code}{}\n", detail.join("\n")),
        });
    }

    pub(crate) fn add_batch_fault(&mut self, fault: Fault, recipes: &[Recipe], detail: &str) {
        let summary = format!("{} cases from {}", recipes.len(), recipes[0].number);
        self.findings.entry(fault).or_default().push(Finding { summary, listing: format!("{detail}\n") });
    }

    pub(crate) fn add_twin(&mut self, recipe: &Recipe, is_edited: bool) {
        self.cases += 1;
        if !is_edited {
            self.missed_twins.push(recipe.number);
        }
        for (dimension, name) in recipe.parts().into_iter().collect::<BTreeSet<_>>() {
            self.add_tally(dimension, name, Tally { twins: 1, missed: usize::from(!is_edited) });
        }
    }

    fn add_tally(&mut self, dimension: &'static str, name: &'static str, more: Tally) {
        let tally = self.tallies.entry(dimension).or_default().entry(name).or_default();
        tally.twins += more.twins;
        tally.missed += more.missed;
    }

    pub(crate) fn merge(mut self, other: Self) -> Self {
        self.cases += other.cases;
        self.forced += other.forced;
        self.missed_twins.extend(other.missed_twins);
        for (fault, findings) in other.findings {
            self.findings.entry(fault).or_default().extend(findings);
        }
        for (dimension, tallies) in other.tallies {
            tallies.into_iter().for_each(|(name, tally)| self.add_tally(dimension, name, tally));
        }
        self
    }

    fn write_misses(&self, out: &mut fmt::Formatter) -> fmt::Result {
        // A part that causes misses has more of them than its share of the cases would give it.
        let excess = |tally: &Tally| tally.missed as f64 - tally.twins as f64 * (1.0 - self.twin_share());
        for (dimension, tallies) in &self.tallies {
            let mut rows: Vec<_> = tallies.iter().filter(|(_, tally)| tally.missed > 0).collect();
            rows.sort_by(|left, right| excess(right.1).total_cmp(&excess(left.1)));
            writeln!(out, "Twins missed, by {dimension}:")?;
            for (name, Tally { twins, missed }) in rows.into_iter().take(ROWS_PER_DIMENSION) {
                writeln!(out, "{missed:>8} of {twins:<7}{:>4}%  {name}", 100 * missed / twins)?;
            }
        }
        let first: Vec<_> = self.missed_twins.iter().take(40).map(u64::to_string).collect();
        writeln!(out, "The first twins missed: {}\n", first.join(" "))
    }
}

pub fn write_findings(all: &HashMap<Fault, Vec<Finding>>, out: &mut fmt::Formatter) -> fmt::Result {
    for (fault, _) in FAULTS {
        let Some(findings) = all.get(&fault) else { continue };
        for (index, finding) in findings.iter().enumerate() {
            writeln!(out, "{fault:?}: {}", finding.summary)?;
            if index < LISTINGS_PER_FAULT {
                writeln!(out, "{}", finding.listing)?;
            }
        }
        writeln!(out)?;
    }
    Ok(())
}

impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write_findings(&self.findings, out)?;
        if !self.missed_twins.is_empty() {
            self.write_misses(out)?;
        }
        writeln!(out, "{:>8} cases, of which {} were also forced and run", self.cases, self.forced)?;
        for (fault, description) in FAULTS {
            writeln!(out, "{:>8} {description}", self.count(fault))?;
        }
        let (share, least) = (100.0 * self.twin_share(), 100.0 * LEAST_TWIN_SHARE);
        writeln!(out, "{share:>7.2}% of the safe twins edited; at least {least}% must be")
    }
}
