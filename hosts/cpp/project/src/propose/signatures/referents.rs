//! Where the objects lie that a function would return references to.

use sysm_cpp_extract::Referent;
use sysm_facts::{Effect, FunctionId, Level, Node, Object, Op, SiteId, Storage};

use crate::propose::prover::Prover;

/// The slot of `this`.
const THIS: u16 = 1;

/// Where the source of the reference `site` lies, as callers see it. `None` if it may end with the call.
pub(super) fn referent(prover: &Prover<'_>, id: FunctionId, site: SiteId) -> Option<Referent> {
    let (program, certificate) = (prover.analysis.program, &prover.analysis.certificate);
    let (function, (_, solution)) = (program.function(id), certificate.solved(program, id)?);
    let source = function.ops.iter().find_map(|(op, _)| match *op {
        Op::Alias { site: own, source, .. } if own == site => Some(source),
        _ => None,
    })?;
    // A caller looks for it within an argument, and not in the object around that.
    let summary = certificate.summaries.get(&function.symbol);
    if summary.is_some_and(|it| it.is_abandoned || it.summary.effects.iter().any(|it| matches!(it, Effect::Widen(_)))) {
        return None;
    }
    // Once one of its own objects has escaped, a pointer that it loads from outside may lead there.
    let outside = (0..function.objects.len() as u32).map(Object);
    let outside = outside.filter(|&it| function.node(it).is_some() && function.storage(it) == Storage::Outside);
    let is_own =
        |object: Object| matches!(function.storage(object), Storage::Local | Storage::Temporary | Storage::Given);
    let lends_its_own = solution.held_by(outside).into_iter().any(is_own);
    let is_borrowed = |slot: u16| slot > 0 && function.storage(Object::of_slot(slot.into())[0]) == Storage::Outside;
    let mut objects = solution.objects(solution.at(source)).filter(|&it| function.storage(it) != Storage::Pointee);
    objects.try_fold(Referent::Object, |widest, object| {
        let own = match function.node(object)? {
            Node::Argument(THIS, Level::Inside) => Referent::Object,
            Node::Argument(slot, Level::Inside) if is_borrowed(slot) => Referent::Operands,
            _ if lends_its_own => return None,
            Node::Argument(THIS, _) => Referent::Behind,
            Node::Argument(slot, _) if is_borrowed(slot) => Referent::Operands,
            Node::World => Referent::World,
            _ => return None,
        };
        Some(widest.max(own))
    })
}
