//! Shape inference over the whole program.
//!
//! Each call gets its own copy of its function. Shapes then flow along assignments until nothing changes, and the copies
//! that came out alike are merged again.

mod checks;
mod classes;
mod columns;
mod dispatch;
mod infer;
mod instances;
mod layout;
mod partition;

use crate::ir::Unit;

/// Gives every variable a shape, and every call a function that is specialised to its arguments. The inputs have
/// their least shapes already.
pub(crate) fn specialise(unit: Unit<'_>) -> Unit<'_> {
    let instances = instances::of(&unit.functions);
    let (mut unit, targets) = infer::infer(instances, unit.arities);
    dispatch::resolve(&mut unit, &targets);
    unit.drop_unreachable();
    layout::settle(&mut unit);
    checks::relax(&mut unit);
    instances::merge_alike(&mut unit);
    dispatch::find_updates(&mut unit);
    unit
}
