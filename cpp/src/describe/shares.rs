//! Shared ownership within one function: what may release a share, and where plain pointers come from one.

use clang_sys::*;
use sysm_calculus::Span;
use sysm_facts::{Cover, Need, Object, Op, Path, Pointer, Storage, Tie};
use sysm_models::Kind;

use super::Describer;
use super::copy::Sink;
use crate::clang::{Node, Type};

impl<'u> Describer<'_, 'u> {
    /// Something happens that might release or count a shared object, which each share in scope has kept alive.
    pub(super) fn disturb_shares(&mut self, span: Span) {
        for living in if self.is_wanted { self.lifetimes.scope.clone() } else { Vec::new() } {
            let is_exposed = living.owner.is_some_and(|owner| !self.lifetimes.lent.contains(&owner));
            if is_exposed && self.context.types.traits(living.ty).shares {
                self.push(Op::Read { at: living.at, need: Need::Alive }, span);
            }
        }
    }

    /// What stands in for the share in `owner` once it has gone to `sink`.
    pub(super) fn cover(&self, owner: Option<Object>, sink: Sink) -> Cover {
        match sink {
            _ if !owner.is_some_and(|owner| self.dies_first(owner)) => Cover::Nothing,
            Sink::Stored | Sink::Assigned => Cover::Stored,
            Sink::Passed => Cover::Lent,
            Sink::Other | Sink::Doubtful => Cover::Nothing,
        }
    }

    /// Whether no variable that is destroyed before `variable` could release or count what it shares.
    fn dies_first(&self, variable: Object) -> bool {
        let (scope, types) = (&self.lifetimes.scope, &self.context.types);
        let is_parameter =
            |owner: Option<Object>| owner.is_some_and(|owner| self.lifetimes.parameters.contains_key(&owner));
        let position = scope.iter().position(|living| living.owner == Some(variable)).unwrap_or(0);
        let mut others = scope.iter().enumerate().filter(|&(at, other)| {
            other.owner != Some(variable)
                && (at > position || (is_parameter(other.owner) && is_parameter(Some(variable))))
        });
        // A share that a parameter holds is released at the same moment either way.
        others.all(|(_, other)| match types.traits(other.ty).shares {
            true => is_parameter(other.owner) && !types.has_own_destructor(other.ty),
            false => !types.traits(other.ty).has_loud_destructor,
        })
    }

    /// Whether a share that is stored in `target` certainly ends later than the function's parameters. One in a
    /// temporary or in another parameter may not.
    pub(super) fn outlasts_parameters(&self, target: Option<&Node<'u>>) -> bool {
        let ends_soon = |part: &Node<'u>| match (part.kind(), part.referenced()) {
            (CXCursor_CallExpr, Some(callee)) => part.ty().is_class() && callee.ty().result().referent().is_none(),
            (CXCursor_DeclRefExpr, Some(variable)) => variable.kind() == CXCursor_ParmDecl && variable.ty().is_class(),
            (kind, _) => kind == CXCursor_CXXFunctionalCastExpr,
        };
        // A key is no part of the target.
        let mut path = std::iter::successors(target, |node| node.expressions().next());
        !path.any(ends_soon)
    }

    /// A mark for a plain pointer into a shared object of type `ty`. What is loaded through it has the mark too.
    pub(super) fn pointer_into_share(&mut self, ty: Type<'u>, span: Span) -> Pointer {
        let mark = self.allocate(self.symbol(ty), Storage::Pointee, span);
        let inside = self.follow(mark, Path::Inside, span);
        self.store(inside, Some(inside), span);
        inside
    }

    /// The library makes or assigns a `holder` from a value of type `from`, which `node` may spell. That may put an
    /// object in a share, or make a share of one type from that of another.
    pub(super) fn note_adoption(&self, holder: Type<'u>, from: Type<'u>, node: Option<&Node<'u>>) {
        let (context, types) = (self.context, &self.context.types);
        let (payloads, source) = (context.payloads(holder), node.map(Node::unwrapped));
        let is_related = |ty: Type<'u>| payloads.iter().any(|&own| own.is_void() || types.lineage(ty).contains(&own));
        let is_new = source.is_some_and(|source| {
            let maker = source.referenced().filter(|maker| source.kind() == CXCursor_CallExpr && maker.is_function());
            source.kind() == CXCursor_CXXNewExpr
                || maker.is_some_and(|maker| &*context.qualified_name(maker) == "std::make_unique")
        });
        for &part in types.involved(from).iter().filter(|_| !payloads.is_empty()) {
            let shape = types.shape(part);
            let is_share_itself = part == from.plain() && types.shape(holder).is(Kind::Shared);
            match (shape.parts.first().or(shape.pointees.first()), shape.is(Kind::Shared)) {
                (Some(&other), true) if is_share_itself && !is_related(other) => {
                    context.tie_both_ways(payloads[0], other)
                }
                (Some(&owned), false) if (part.is_pointer() || shape.is(Kind::Unique)) && is_related(owned) => {
                    if is_new { context.adopt_new(owned) } else { context.tie_pointee(owned, Tie::Noticed) }
                }
                // Whether a weak pointer can still be made a share tells whether the object is alive.
                (Some(&watched), false) if is_share_itself && shape.is(Kind::View) => {
                    context.tie_watched(watched, Tie::Noticed)
                }
                _ => {}
            }
        }
    }
}
