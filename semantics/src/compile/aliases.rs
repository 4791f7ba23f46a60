//! Which instructions can have anything to do with an alias.

use rustc_hash::FxHashSet;
use sysm_calculus::resolved::Ask;

use crate::code::{Compiled, CompiledRoutine, Op, Register};

/// [`Compiled::meets_aliases`] for the instructions of `routine`, which are the last so far.
pub(super) fn meets_aliases(code: &Compiled, routine: &CompiledRoutine) -> Vec<bool> {
    let ops = &code.ops[routine.entry as usize..];
    let asking = (0..).zip(&routine.parameters).filter(|(_, parameter)| matches!(parameter.ask, Ask::Ref | Ask::Fwd));
    // The registers that may be an alias, or the owner of one.
    let mut involved: FxHashSet<Register> = asking.map(|(register, _)| register).collect();
    for op in ops {
        match *op {
            Op::Ref { to, from } => involved.extend([to, from.root]),
            Op::Next { to, list, .. } if involved.contains(&list) => involved.extend([to]),
            _ => {}
        }
    }
    let meets = |op: &Op| match *op {
        Op::Call { .. } | Op::CallFunction { .. } | Op::Return { .. } => true,
        Op::Move { to, from } => involved.contains(&to) || involved.contains(&from.root),
        Op::Write { to, .. } | Op::Null { to } => involved.contains(&to.root),
        Op::Update { target, .. } => involved.contains(&code.targets[target as usize].place.root),
        Op::Discard { from } => involved.contains(&from),
        _ => op.result().is_some_and(|to| to < routine.variables && involved.contains(&to)),
    };
    ops.iter().map(meets).collect()
}
