//! The program's functions that escape to unseen code, which may call them at any later time. Each counts as called
//! where it escapes.

use clang_sys::*;
use sysm_base::Span;
use sysm_facts::{Op, OwnershipFact, Pointer, Storage};
use sysm_models::Kind;

use crate::describe::{Describer, Work};
use crate::eligible::{erases_hand_written_type, erases_state};
use crate::tree::{Cursor, Family, Node, Special, Type, Unread, overriders_of, symbol_of, with_overridden};

impl<'u> Describer<'_, 'u> {
    /// Code that isn't seen may call `function` on `this` at any time, with arguments of its own.
    fn escape_function(&mut self, function: Cursor<'u>, this: Pointer, is_made_here: bool, span: Span) {
        self.context.add_trait(Unread::PointsTo(symbol_of(function)));
        self.run_on_pool(function, (this, is_made_here), self.world, self.world, span);
    }

    /// A function that is called through a pointer has callers that no call shows.
    pub fn note_address_taken(&mut self, function: Cursor<'u>, span: Span) {
        self.context.add_trait(Unread::PointsTo(symbol_of(function)));
        // The edits assume things of all callers: that they give up an rvalue, or with `--signatures`, that arguments
        // don't alias.
        let may_take = self.context.eligibility.options.signatures
            || function.ty().parameters().into_iter().any(Type::is_rvalue_reference);
        if !function.is_in_system_header() && may_take {
            self.escape_function(function, self.world, false, span);
        }
    }

    /// A new object of a class with virtual methods. A library may call those that override its own.
    pub fn note_construction(&mut self, at: Pointer, class: Type<'u>, span: Span) {
        self.may_abandon(at, class, false, span);
        let context = self.context;
        if context.types.shape(class).family != Family::Class || !context.types.is_polymorphic(class) {
            return;
        }
        let class_and_bases = context.types.class_and_bases(class);
        let described = class_and_bases.iter().filter(|&&class| context.tree.is_described(class));
        described.for_each(|&class| context.request(Work::Overrides(class)));
        if !class_and_bases.iter().any(|base| base.declaration().is_some_and(Cursor::is_in_system_header)) {
            return;
        }
        let overrides_library = |&method: &Cursor<'u>| {
            let is_own = !method.is_in_system_header() && method.kind() != CXCursor_Destructor;
            is_own && with_overridden(method).iter().any(|base| base.is_in_system_header())
        };
        for overrider in
            class_and_bases.into_iter().flat_map(|it| context.tree.index.methods(it)).filter(overrides_library)
        {
            let (world, ty) = (self.world, overrider.ty());
            let given = Vec::from_iter(ty.parameters().into_iter().map(|ty| self.argument_from_pool(world, ty, span)));
            let arguments =
                [vec![self.result_argument(world, ty.result()), self.this_argument(overrider, at)], given].concat();
            self.push_call(context.callee(overrider, false), arguments, span);
        }
    }

    /// The object of type `ty` at `at` is put in `holder`, which erases its type and may call, copy or destroy it.
    pub fn erase(
        &mut self,
        at: Pointer,
        ty: Type<'u>,
        (holder, into): (Pointer, Type<'u>),
        is_made_here: bool,
        span: Span,
    ) {
        let context = self.context;
        context.add_erased_fact(into, || OwnershipFact::Owns(context.add_part_facts(ty)));
        let mut holders = self.types.reachable(into).to_vec();
        holders.retain(|&it| self.types.is(it, Kind::Erased));
        if !holders.contains(&ty.remove_cvref()) && self.may_change_when_called(ty) {
            context.add_traits(holders.iter().map(|&holder| erases_state(self.symbol(holder))));
        }
        // With `&&` in its signature, a `std::function` passes on its caller's object.
        let signatures = holders.iter().flat_map(|holder| holder.template_arguments());
        let offers = signatures.flat_map(Type::parameters).any(Type::is_rvalue_reference);
        for &class in context.types.reachable(ty).iter().filter(|&&class| context.tree.is_described(class)) {
            let is_itself = class == ty.remove_cvref();
            let own = if is_itself { at } else { self.reach(at, span) };
            let mark = self.allocate(context.pointed_into(class), Storage::Pointee, span);
            let this = self.union([own, holder, mark], span);
            for operator in context.tree.call_operators(class) {
                self.escape_function(operator, this, is_made_here && is_itself, span);
                if offers {
                    context.add_traits(
                        [symbol_of(operator), overriders_of(operator)].map(|it| Unread::MovesInto(it).symbol()),
                    );
                }
            }
        }
        if context.types.traits(ty).is_custom() {
            context.add_traits([erases_hand_written_type()]);
            self.run_copies_and_moves(holder, holder, &context.tree.code(ty, Special::CopyOrMove), span);
        }
        if context.tree.code(ty, Special::Destroy).may_read() && !context.types.is(ty, Kind::Erased) {
            context.request(Work::ErasedDestructor(ty.remove_cvref()));
            self.destroy(holder, ty, span);
        }
    }

    /// Whether calling a function object of type `ty` may change it, even through a `const` owner.
    fn may_change_when_called(&self, ty: Type<'u>) -> bool {
        let (tree, types) = (self.tree, self.types);
        let casts_const_away = |operator: Cursor<'u>| {
            let is_cast = |node: &Node<'u>| {
                matches!(node.kind(), CXCursor_CXXConstCastExpr | CXCursor_CStyleCastExpr)
                    && !node.ty().is_non_pointer_scalar()
            };
            operator.definition().is_none_or(|body| Node::new(body).any(&is_cast))
        };
        let changes = |operator: Cursor<'u>| {
            !operator.is_static_method() && (!operator.is_const_method() || casts_const_away(operator))
        };
        let (traits, mut classes) = (types.traits(ty), types.class_and_bases(ty).into_iter());
        ty.remove_cvref().is_class()
            && (classes.any(|class| !tree.is_described(class))
                || traits.is_erased
                || traits.is_custom()
                || types.has_mutable_field(ty)
                || tree.call_operators(ty).into_iter().any(changes))
    }

    /// The library makes an object of type `into` from one of type `from`, by a constructor that no call shows.
    pub fn convert_into_library_type(
        &mut self,
        source: Pointer,
        from: Type<'u>,
        into: Type<'u>,
        holder: Pointer,
        span: Span,
    ) {
        let types = self.types;
        let reachable = types.reachable(into);
        if reachable.contains(&from.remove_cvref()) {
            return;
        }
        // A thread, for one, keeps all that it is made from.
        let keeps = reachable.iter().any(|&ty| types.is(ty, Kind::Guard));
        let erases = |&ty: &Type<'u>| {
            matches!(types.shape(ty).family, Family::Modelled(Kind::Erased | Kind::Shared) | Family::Unknown)
        };
        if keeps || reachable.iter().any(erases) {
            self.erase(source, from, (holder, into), false, span);
        }
        if keeps {
            self.push(Op::Unknown { at: source }, span);
        }
    }
}
