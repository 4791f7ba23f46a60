//! Fusion: removes a list that one loop fills and others read, by running their bodies as each element is made.
//!
//! Functions are taken callees first, and the lists of a block in the order of their making. For each, a *window* of
//! statements is copied, with the calls that make or take the list inlined. It replaces them only if the list goes.

mod conditions;
mod consumer;
mod effects;
mod fates;
mod finite;
mod frame;
mod groups;
mod hoist;
mod inline;
mod jumps;
mod loops;
mod scan;
mod stream;
mod uses;
mod variables;
mod window;

use sysm_base::{ListFate, Source};

use crate::coalesce::coalesce;
use crate::ir::*;
use effects::Effects;
use fates::Fates;
use frame::Frame;
use variables::size;
use window::LARGEST_WINDOW;

pub(crate) fn fuse(unit: &mut Unit, source: &Source) -> Vec<ListFate> {
    let graph = CallGraph::of(&unit.functions);
    let calls = Effects::of_calls(unit, &graph);
    let mut sealed = vec![Some("is recursive"); unit.functions.len()];
    let mut fates = Fates::new(source);
    for &id in graph.groups.iter().flatten() {
        let function = &mut unit.functions[id];
        // Now that each variable has one purpose, more of them are seen to stand for a group.
        coalesce(function, None);
        let (mut body, variables) = (std::mem::take(&mut function.body), std::mem::take(&mut function.variables));
        let (result, parameters) = (function.result, function.parameters);
        let (shapes, functions) = (&mut unit.shapes, &unit.functions[..]);
        let frame = Frame { variables, result, shapes, functions, calls: &calls, sealed: &sealed };
        let variables = scan::fuse_lists(&mut body, parameters, frame, &mut fates);
        let function = &mut unit.functions[id];
        (function.body, function.variables) = (body, variables);
        sealed[id] = match function.kind {
            _ if graph.is_recursive(id) => sealed[id],
            FunctionKind::Dispatcher => Some("is one of several functions"),
            _ => (size(&function.body) > LARGEST_WINDOW).then_some("is too large"),
        };
    }
    unit.drop_unreachable();
    fates.finish(unit)
}
