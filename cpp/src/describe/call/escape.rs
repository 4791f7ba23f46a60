//! The program's functions that escape to unseen code, which may call them at any later time. Each counts as called
//! where it escapes.

use clang_sys::*;
use sysm_calculus::Span;
use sysm_facts::{Op, OwnershipFact, Path, Pointer, Storage};
use sysm_models::Kind;

use crate::clang::{Cursor, Type};
use crate::context::Work;
use crate::describe::Describer;
use crate::describe::copy::erases_hand_written_type;
use crate::describe::entry::with_overridden;
use crate::implicit::Special;
use crate::types::Family;

impl<'u> Describer<'_, 'u> {
    /// Code that isn't seen may call `function` on `this` at any time, with arguments of its own.
    fn escape_function(&mut self, function: Cursor<'u>, this: Pointer, is_made_here: bool, span: Span) {
        let world = self.world;
        self.run(
            function,
            this,
            is_made_here,
            &mut |this, _, ty| this.argument_from_pool(world, ty, span),
            world,
            span,
        );
    }

    /// A function that is called through a pointer has callers that no call shows.
    pub(in crate::describe) fn note_address_taken(&mut self, function: Cursor<'u>, span: Span) {
        // The edits assume things of all callers: that they give up an rvalue, or with `--signatures`, that arguments
        // don't alias.
        let may_take = self.context.signatures || function.ty().parameters().into_iter().any(Type::is_rvalue_reference);
        if !function.is_in_system_header() && may_take {
            self.escape_function(function, self.world, false, span);
        }
    }

    /// A new object of a class with virtual methods. A library may call those that override its own.
    pub(in crate::describe) fn note_construction(&mut self, at: Pointer, class: Type<'u>, span: Span) {
        let context = self.context;
        if context.types.shape(class).family != Family::Class || !context.types.is_polymorphic(class) {
            return;
        }
        let class_and_bases = context.types.class_and_bases(class);
        class_and_bases
            .iter()
            .filter(|&&class| context.is_described(class))
            .for_each(|&class| context.request(Work::Overrides(class)));
        if !class_and_bases.iter().any(|base| base.declaration().is_some_and(Cursor::is_in_system_header)) {
            return;
        }
        let methods = class_and_bases
            .into_iter()
            .flat_map(|class| context.index.methods(class))
            .filter(|method| !method.is_in_system_header());
        let overriders = methods.filter(|&method| {
            method.kind() != CXCursor_Destructor
                && with_overridden(method).iter().any(|base| base.is_in_system_header())
        });
        for overrider in overriders.collect::<Vec<_>>() {
            let world = self.world;
            let arguments = overrider
                .ty()
                .parameters()
                .into_iter()
                .map(|ty| self.argument_from_pool(world, ty, span))
                .collect::<Vec<_>>();
            let arguments = [self.result_argument(world, overrider.ty().result()), self.this_argument(overrider, at)]
                .into_iter()
                .chain(arguments)
                .collect();
            self.push_call(context.callee(overrider, false), arguments, span);
        }
    }

    /// The object of type `ty` at `at` is put in `holder`, which erases its type and may call, copy or destroy it.
    pub(super) fn erase(
        &mut self,
        at: Pointer,
        ty: Type<'u>,
        (holder, into): (Pointer, Type<'u>),
        is_made_here: bool,
        span: Span,
    ) {
        let context = self.context;
        context.add_erased_fact(into, || OwnershipFact::Owns(context.add_part_facts(ty)));
        for &class in context.types.reachable(ty).iter().filter(|&&class| context.is_described(class)) {
            let is_itself = class == ty.remove_cvref();
            let own = if is_itself { at } else { self.follow(at, Path::Reach, span) };
            let mark = self.allocate(context.pointed_into(class), Storage::Pointee, span);
            let this = self.union([own, holder, mark], span);
            context
                .call_operators(class)
                .into_iter()
                .for_each(|operator| self.escape_function(operator, this, is_made_here && is_itself, span));
        }
        if context.types.traits(ty).obstacle.is_some() {
            context.facts.borrow_mut().traits.insert(erases_hand_written_type());
            self.run_copies_and_moves(holder, holder, &context.code(ty, Special::CopyOrMove), span);
        }
        if context.code(ty, Special::Destroy).may_read() && !context.types.shape(ty).is(Kind::Erased) {
            context.request(Work::ErasedDestructor(ty.remove_cvref()));
            self.destroy(holder, ty, span);
        }
    }

    /// The library makes an object of type `into` from one of type `from`, by a constructor that no call shows.
    pub(in crate::describe) fn convert_into_library_type(
        &mut self,
        source: Pointer,
        from: Type<'u>,
        into: Type<'u>,
        holder: Pointer,
        span: Span,
    ) {
        let types = &self.context.types;
        let reachable = types.reachable(into);
        if reachable.contains(&from.remove_cvref()) {
            return;
        }
        let has = |test: &dyn Fn(Type<'u>) -> bool| reachable.iter().any(|&ty| test(ty));
        // A thread, for one, keeps all that it is made from.
        let keeps = has(&|ty| types.shape(ty).is(Kind::Guard));
        if keeps
            || has(&|ty| {
                types.shape(ty).is(Kind::Erased)
                    || types.shape(ty).is(Kind::Shared)
                    || types.shape(ty).family == Family::Unknown
            })
        {
            self.erase(source, from, (holder, into), false, span);
        }
        if keeps {
            self.push(Op::Unknown { at: source }, span);
        }
    }
}
