//! From a recording to what each copy costs.

use sysm_base::Metric;

use crate::charge::Charger;
use crate::file::ProfiledFile;
use crate::ledger::Ledger;
use crate::measurement::Measurement;
use crate::recording::Recording;
use crate::{allocations, instructions};

/// Charges all in `recording` that is a copy, and ranks the copies by `metric`.
pub fn measure(recording: &Recording, files: &[ProfiledFile], metric: Metric) -> Measurement {
    let charger = Charger::new(recording, files);
    let mut ledger = Ledger::new(&charger, metric);
    if recording.counts_instructions() {
        instructions::charge(recording, &charger, &mut ledger);
    } else {
        allocations::charge(recording, &charger, &mut ledger);
    }
    ledger.close()
}
