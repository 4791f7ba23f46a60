//! Shared ownership. A copy of a share keeps its object alive to the end of the scope, and a move may not.

use clang_sys::*;
use sysm_calculus::Span;
use sysm_facts::{Need, Object, Op, Path, Pointer};
use sysm_models::Kind;

use super::{Describer, Form};
use crate::clang::{Cursor, Node, Type};

impl<'u> Describer<'_, 'u> {
    /// Something happens that might release or count a shared object, which each share in scope has kept alive.
    pub(super) fn disturb_shares(&mut self, span: Span) {
        for living in if self.is_wanted { self.lifetimes.scope.clone() } else { Vec::new() } {
            if living.owner.is_some() && self.context.types.traits(living.ty).shares {
                self.push(Op::Read { at: living.at, need: Need::Alive }, span);
            }
        }
    }

    /// Whether no variable that is destroyed before `variable` could release or count what it shares.
    pub(super) fn dies_first(&self, variable: Object) -> bool {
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

    /// A pointer that alone owns something with no destructor, and is only looked through, is like that thing itself.
    pub(super) fn consider_quiet_share(
        &mut self,
        variable: Cursor<'u>,
        owner: Object,
        at: Pointer,
        initialiser: &Node<'u>,
    ) {
        let (types, ty, span) = (&self.context.types, variable.ty(), self.span_of(initialiser));
        let maker = initialiser
            .unwrapped()
            .referenced()
            .filter(|maker| maker.is_function() && maker.ty().result() == ty.plain());
        let is_quiet = self.is_wanted
            && types.shape(ty).is(Kind::Shared)
            && maker.is_some_and(|maker| &*self.context.qualified_name(maker) == "std::make_shared")
            && !types.traits(ty).has_loud_destructor
            && !types
                .shape(ty)
                .parts
                .iter()
                .any(|&payload| types.traits(payload).shares || types.has_part(payload, Kind::View))
            && self.is_only_looked_through(self.subject, variable, true);
        if is_quiet {
            self.quiet_shares.insert(owner);
            let payload = self.follow(at, Path::Inside, span);
            self.store(at, Some(payload), span);
        }
    }

    /// Whether `callee` only dereferences or tests the shared pointer that it takes at `position`.
    pub(super) fn only_borrows(&self, callee: Cursor<'u>, position: usize, ty: Type<'u>) -> bool {
        let is_plain = self.context.types.shape(ty).is(Kind::Shared) && !callee.is_virtual() && !callee.is_standard();
        callee.definition().filter(|_| is_plain).is_some_and(|body| {
            let has_directive = body.bytes().is_none_or(|bytes| bytes.contains(&b'#'));
            let parameter = body.parameters().get(position).copied().filter(|_| !has_directive);
            parameter.is_some_and(|parameter| self.is_only_looked_through(&Node::new(body), parameter, false))
        })
    }

    fn is_only_looked_through(&self, function: &Node<'u>, variable: Cursor<'u>, may_lend: bool) -> bool {
        let is_it = |node: &Node<'u>| {
            node.unwrapped().kind() == CXCursor_DeclRefExpr && node.unwrapped().referenced() == Some(variable)
        };
        let (mut mentions, mut looks) = (0, 0);
        function.walk(&mut |node| {
            let is_mention = matches!(node.kind(), CXCursor_DeclRefExpr | CXCursor_VariableRef);
            mentions += usize::from(is_mention && node.referenced() == Some(variable));
            let form = Some(node).filter(|node| node.kind() == CXCursor_CallExpr).map(Form::of);
            let Some((callee, form)) = form.and_then(|form| Some((form.callee?, form))) else { return };
            let is_look = matches!(&*callee.name(), "operator*" | "operator->" | "operator bool" | "get");
            looks += usize::from(is_look && form.object.and_then(|object| object.node()).is_some_and(is_it));
            for (position, argument) in form.arguments.iter().enumerate().filter(|_| may_lend) {
                let copy = argument.unwrapped();
                let is_copy =
                    copy.referenced().is_some_and(Cursor::is_copy_constructor) && copy.expressions().all(is_it);
                looks += usize::from(is_copy && self.only_borrows(callee, position, argument.ty()));
            }
        });
        mentions == looks
    }
}
