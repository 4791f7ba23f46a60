//! The input of each report on a System M program.

use sysm_calculus::Source;
use sysm_driver::profile::Profile;

/// A profile, with the file that it is of.
#[derive(Clone, Copy)]
pub(super) struct Profiled<'a> {
    pub name: &'a str,
    pub source: &'a Source,
    pub profile: &'a Profile,
}
