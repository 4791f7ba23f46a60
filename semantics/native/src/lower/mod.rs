//! From the resolved tree to the compiler's form. Bids, asks and nulls are dropped, as a safe program allows.

mod builtins;
mod defaults;
mod expression;
mod parts;
mod statement;
mod update;
mod webs;

mod builder;

use sysm_base::Source;
use sysm_calculus::resolved::{Builtin, Resolved};

use crate::coalesce::coalesce;
use crate::ir::{FunctionKind, Shape, Unit};
use builder::Builder;

/// Gives a function for each routine, with no shapes yet but the inputs'. A `canonical` program updates no list in place.
pub(crate) fn lower<'p>(program: &Resolved<'p>, source: &'p Source, canonical: bool) -> Unit<'p> {
    let has_dicts = program.calls(|builtin| builtin == Builtin::Dict);
    let function = |routine| {
        let mut function = Builder::new(program, source, routine, canonical, has_dicts).body();
        if !canonical {
            defaults::add_first(&mut function);
            coalesce(&mut function, None);
        }
        webs::split(&mut function);
        if function.kind == FunctionKind::TopLevel {
            function.variables[..function.parameters].iter_mut().for_each(|input| input.shape = Shape::Tagged);
        }
        function
    };
    Unit {
        functions: (0..program.routines.len()).map(function).collect(),
        arities: program.routines.iter().map(|routine| routine.parameters.len()).collect(),
        ..Unit::default()
    }
}
