//! Which findings a run is about: those on changed lines, those that a baseline doesn't have, and those that cost.

mod baseline;
mod costs;
mod since;

use std::path::Path;

pub use baseline::{Baseline, Recorder};
pub use costs::{Costs, Place};
pub use since::{Since, SinceError};
use sysm_base::{Diagnostic, Source};

pub struct Selection {
    pub since: Option<Since>,
    pub baseline: Option<Baseline>,
    pub recorder: Option<Recorder>,
    pub costs: Option<Costs>,
}

impl Selection {
    pub fn filters_findings(&self) -> bool {
        self.since.is_some() || self.baseline.is_some() || self.costs.as_ref().is_some_and(|costs| costs.drops_others)
    }

    /// Keeps only the selected findings, and any that say that the file can't be analysed.
    pub fn apply(&self, path: &Path, source: &Source, findings: &mut Vec<Diagnostic>) -> Result<(), SinceError> {
        if self.recorder.is_none() && (findings.is_empty() || !(self.filters_findings() || self.costs.is_some())) {
            return Ok(());
        }
        let fatal = Vec::from_iter(findings.extract_if(.., |finding| finding.code.prevents_analysis()));
        if let Some(recorder) = &self.recorder {
            recorder.record(path, source, &std::mem::take(findings));
        }
        if let Some(baseline) = &self.baseline {
            baseline.remove_known(path, source, findings);
        }
        if let Some(since) = &self.since
            && !findings.is_empty()
        {
            since.remove_old(path, source, findings)?;
        }
        if let Some(costs) = &self.costs {
            costs.apply(path, source, findings);
        }
        findings.extend(fatal);
        findings.sort_by_key(|finding| finding.span);
        Ok(())
    }
}
