//! The wording that the reports on both languages share.

use sysm_base::counted;

/// Only the JSON lists more sites than this.
const SITES_SHOWN: usize = 20;

/// `part` as a share of `whole`, which is never rounded to 0% or 100%.
pub(crate) fn percent(part: u64, whole: u64) -> String {
    let share = 100.0 * part as f64 / whole.max(1) as f64;
    match share {
        _ if part == 0 => "0%".into(),
        _ if part == whole => "100%".into(),
        ..0.1 => "under 0.1%".into(),
        99.9.. => "over 99.9%".into(),
        _ => format!("{share:.1}%"),
    }
}

/// The sites to list, and a line about any others.
pub(super) fn top_sites<T>(sites: &[T]) -> (&[T], Option<String>) {
    let (shown, rest) = sites.split_at(sites.len().min(SITES_SHOWN));
    let more = || format!("... and {}; `--output-format json` lists them all.", counted(rest.len(), "more site"));
    (shown, (!rest.is_empty()).then(more))
}
