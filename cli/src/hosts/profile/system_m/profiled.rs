//! The input of each report on a System M program.

use sysm_base::Source;
use sysm_system_m::profile::Profile;

/// A profile, with the file that it is of.
#[derive(Clone, Copy)]
pub(super) struct Profiled<'a> {
    pub name: &'a str,
    pub source: &'a Source,
    pub profile: &'a Profile,
}
