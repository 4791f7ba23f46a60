//! System M as lowering builds it, before it is text.

mod footprints;
mod print;
mod references;
mod tree;
mod unused;

pub use print::{Holder, Text, Use};
pub(crate) use tree::*;

use footprints::Footprints;

/// `driver` is System M that calls the unit's functions. In a `canonical` unit, each site copies.
pub(crate) fn finish(mut unit: Unit, driver: &str, canonical: bool) -> Text {
    let footprints = Footprints::of(&unit);
    for function in &mut unit.functions {
        references::Referrer { variables: &mut unit.variables, footprints: &footprints, canonical }.function(function);
    }
    // Calls now name the globals that hold their closures.
    print::print(&unit, &Footprints::of(&unit), driver, canonical)
}
