//! Shared ownership within one function: what may release a share, and where plain pointers come from one.

use clang_sys::*;
use sysm_base::Span;
use sysm_facts::OwnershipFact::Noticed;
use sysm_facts::{Cover, Need, Object, Op, Pointer, Storage, Symbol};
use sysm_models::Kind;

use crate::describe::Describer;
use crate::eligible::Sink;
use crate::tree::{CallForm, Cursor, Node, Type, is_local};

impl<'u> Describer<'_, 'u> {
    /// Code runs that might release a share or read its count, and so could observe that one in scope was moved from.
    pub fn may_observe_shares(&mut self, span: Span) {
        self.need_shares(Need::Alive, span);
    }

    pub fn need_shares(&mut self, need: Need, span: Span) {
        if !self.sites.are_wanted {
            return;
        }
        for in_scope in self.lifetimes.scope.clone() {
            let is_exposed = in_scope.owner.is_some_and(|owner| !self.lifetimes.lent.contains(&owner));
            if is_exposed && self.types.traits(in_scope.ty).shares {
                self.push(Op::Read { at: in_scope.at, need }, span);
            }
        }
    }

    /// The symbol of what a value of type `ty` has a share in, if it has one.
    pub fn shared_by(&self, ty: Type<'u>) -> Option<Symbol> {
        self.types.traits(ty).shares.then(|| self.context.add_part_facts(ty.remove_cvref()))
    }

    /// Whether returning `result` looks at nothing but a literal or a variable of the function's own.
    pub fn is_own_result(&self, result: &Node<'u>) -> bool {
        !result.any(&|part| match (part.kind(), part.referenced()) {
            (CXCursor_IntegerLiteral | CXCursor_CXXBoolLiteralExpr | CXCursor_CXXNullPtrLiteralExpr, _) => false,
            (CXCursor_UnexposedExpr | CXCursor_ParenExpr, _) => part.wrapped().is_none(),
            (CXCursor_CallExpr, Some(callee)) => !callee.is_move_constructor() || !callee.is_standard(),
            (CXCursor_DeclRefExpr, Some(named)) => named.ty().is_reference() || self.names.object_of(named).is_none(),
            _ => true,
        })
    }

    /// What keeps the pointee of a share of type `ty` in `owner` alive, once that has been moved to `sink`.
    pub fn cover(&self, owner: Option<Object>, ty: Type<'u>, sink: Sink) -> Cover {
        match (owner.filter(|&owner| self.is_destroyed_first(owner)), sink) {
            (Some(_), Sink::Stored | Sink::Assigned) => Cover::Stored,
            (Some(owner), Sink::Passed) if self.is_destroyed_alone(owner, ty) => Cover::Lent,
            _ => Cover::Nothing,
        }
    }

    /// Whether `variable` is just a `ty`, and no other share is destroyed along with it. Parameters are destroyed
    /// together, and so are fields.
    fn is_destroyed_alone(&self, variable: Object, ty: Type<'u>) -> bool {
        let is_parameter = |object: Object| self.sites.parameters.contains_key(&object);
        self.lifetimes.scope.iter().all(|other| match other.owner {
            Some(owner) if owner == variable => other.ty.remove_cvref() == ty.remove_cvref(),
            Some(owner) if is_parameter(owner) && is_parameter(variable) => !self.types.traits(other.ty).shares,
            _ => true,
        })
    }

    /// Whether no variable that is destroyed before `variable` could release or count what it shares.
    fn is_destroyed_first(&self, variable: Object) -> bool {
        let (scope, types) = (&self.lifetimes.scope, self.types);
        let is_parameter =
            |owner: Option<Object>| owner.is_some_and(|owner| self.sites.parameters.contains_key(&owner));
        let position = scope.iter().position(|in_scope| in_scope.owner == Some(variable)).unwrap_or(0);
        let mut others = scope.iter().enumerate().filter(|&(at, other)| {
            other.owner != Some(variable)
                && (at > position || (is_parameter(other.owner) && is_parameter(Some(variable))))
        });
        let is_lock = |ty: Type<'u>| {
            let shape = types.shape(ty);
            shape.model.is_some_and(|it| it.is_lock) && shape.pointees.iter().all(|&mutex| types.is(mutex, Kind::Plain))
        };
        // A share that a parameter holds is released at the same moment either way.
        others.all(|(_, other)| {
            let traits = types.traits(other.ty);
            if traits.shares {
                return is_parameter(other.owner) && !types.has_own_destructor(other.ty);
            }
            // An unlock is harmless: another thread could as well have got the lock after the parameter was destroyed.
            !traits.destructor_has_side_effects || is_lock(other.ty)
        })
    }

    /// A mark for a plain pointer into a shared object of type `ty`. What is loaded through it has the mark too.
    pub fn pointer_into_share(&mut self, ty: Type<'u>, span: Span) -> Pointer {
        let mark = self.allocate(self.context.pointed_into(ty), Storage::Pointee, span);
        let inside = self.inside(mark, span);
        self.store(inside, Some(inside), span);
        inside
    }

    /// The library makes or assigns a `holder` from a value of type `from`, which `node` may spell. That may put an
    /// object in a share, or make a share of one type from that of another.
    pub fn note_adoption(&self, holder: Type<'u>, from: Type<'u>, node: Option<&Node<'u>>) {
        let (context, types) = (self.context, self.types);
        let (payloads, source) = (context.tree.payloads(holder), node.map(Node::unwrapped));
        let is_related =
            |ty: Type<'u>| payloads.iter().any(|&own| own.is_void() || types.class_and_bases(ty).contains(&own));
        let is_new = source.is_some_and(|source| {
            source.kind() == CXCursor_CXXNewExpr
                || source.callee().is_some_and(|maker| &*context.tree.qualified_name(maker) == "std::make_unique")
        });
        if payloads.is_empty() {
            return;
        }
        for &part in types.reachable(from).iter() {
            let shape = types.shape(part);
            let is_share_itself = part == from.remove_cvref() && types.is(holder, Kind::Shared);
            match (shape.parts.first().or(shape.pointees.first()), shape.is(Kind::Shared)) {
                (Some(&other), true) if is_share_itself && !is_related(other) => {
                    context.tie_both_ways(payloads[0], other)
                }
                (Some(&owned), false) if (part.is_pointer() || shape.is(Kind::Unique)) && is_related(owned) => {
                    if is_new { context.adopt_new(owned) } else { context.add_pointee_fact(owned, Noticed) }
                }
                // Whether a weak pointer can still be made a share tells whether the object is alive.
                (Some(&watched), false) if is_share_itself && shape.is(Kind::View) => {
                    context.add_object_fact(watched, Noticed)
                }
                _ => {}
            }
        }
    }

    /// The payload of `variable`, if `make_shared` made it, its destructor has no side effects, and it is shared only
    /// with callees that just dereference it. What observes other objects of its type then doesn't matter.
    pub fn unwatched_payload(&self, variable: Cursor<'u>) -> Option<Type<'u>> {
        let (types, ty) = (self.types, variable.ty());
        if !types.is(ty, Kind::Shared) || !is_local(variable) || variable.kind() != CXCursor_VarDecl {
            return None;
        }
        let payload = *types.shape(ty).parts.first()?;
        let value = Node::new(variable.initialiser()?);
        let maker =
            value.unwrapped().referenced().filter(|it| it.is_function() && it.ty().result() == ty.remove_cvref())?;
        let is_unobservable = &*self.tree.qualified_name(maker) == "std::make_shared"
            && !types.traits(ty).destructor_has_side_effects
            && !types.traits(payload).holds_pointers
            && !types.has_part(payload, Kind::Stream);
        (is_unobservable && self.is_only_dereferenced(self.subject, variable, true)).then_some(payload)
    }

    /// Whether `callee` only dereferences or tests the shared pointer that it takes at `position`.
    fn only_borrows(&self, callee: Cursor<'u>, position: usize, ty: Type<'u>) -> bool {
        if !self.types.is(ty, Kind::Shared) || callee.is_virtual() || callee.is_standard() {
            return false;
        }
        let Some(body) = self.tree.consult(callee) else { return false };
        let Some(&parameter) = body.parameters().get(position) else { return false };
        !body.may_have_directive() && self.is_only_dereferenced(&Node::new(body), parameter, false)
    }

    fn is_only_dereferenced(&self, function: &Node<'u>, variable: Cursor<'u>, may_lend: bool) -> bool {
        let is_variable = |node: &Node<'u>| node.unwrapped().named() == Some(variable);
        let mut dereferences = 0;
        function.walk(&mut |node| {
            let Some((callee, form)) = CallForm::of_direct_call(node) else { return };
            let is_dereference = matches!(&*callee.name(), "operator*" | "operator->" | "operator bool" | "get");
            dereferences += usize::from(is_dereference && form.object_node().is_some_and(is_variable));
            for (position, argument) in form.arguments.iter().enumerate().filter(|_| may_lend) {
                let copy = argument.unwrapped();
                let is_copy =
                    copy.referenced().is_some_and(Cursor::is_copy_constructor) && copy.expressions().all(is_variable);
                dereferences += usize::from(is_copy && self.only_borrows(callee, position, argument.ty()));
            }
        });
        function.mentions_of(variable) == dereferences
    }
}
