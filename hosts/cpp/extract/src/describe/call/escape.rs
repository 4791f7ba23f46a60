//! The program's functions that escape to unseen code, which may call them at any later time. Each counts as called
//! where it escapes.

use clang_sys::*;
use sysm_base::Span;
use sysm_facts::{Argument, Op, OwnershipFact, Pointer, Storage};
use sysm_models::Kind;

use crate::describe::{Describer, Work, erased_destructors};
use crate::eligible::{erases_hand_written_type, erases_state};
use crate::tree::{Constructors, Cursor, Family, Node, Special, Type, Unread, overriders_of, symbol_of};

impl<'u> Describer<'_, 'u> {
    /// Code that isn't seen may call `function` on `this` at any time, with arguments of its own.
    fn escape_function(&mut self, function: Cursor<'u>, this: Pointer, is_made_here: bool, span: Span) {
        self.context.add_trait(Unread::PointsTo(symbol_of(function)));
        self.run_on_pool(function, (this, is_made_here), self.world, self.world, span);
    }

    /// A function that is called through a pointer has callers that no call shows.
    pub fn note_address_taken(&mut self, function: Cursor<'u>, span: Span) {
        self.context.note_unspelled_call(function);
        self.context.add_trait(Unread::PointsTo(symbol_of(function)));
        // The edits assume things of all callers: that they give up an rvalue, or with `--signatures`, that arguments
        // don't alias.
        let may_take = self.context.eligibility.options.signatures
            || function.ty().parameters().into_iter().any(Type::is_rvalue_reference);
        if !function.is_in_system_header() && may_take {
            self.escape_function(function, self.world, false, span);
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
        context.disguise(ty);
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
                    context.add_trait(Unread::MovesInto(symbol_of(operator)));
                    context.add_trait(Unread::MovesInto(overriders_of(operator)));
                }
            }
        }
        if context.types.traits(ty).is_custom() {
            let is_proved = context.tree.constructs_memberwise(ty, Constructors::CopyAndMove);
            context.add_traits((!is_proved).then(erases_hand_written_type));
            self.run_copies_and_moves(holder, holder, &context.tree.code(ty, Special::CopyOrMove), span);
        }
        if context.tree.code(ty, Special::Destroy).may_read() && !context.types.is(ty, Kind::Erased) {
            context.request(Work::Destructor(ty.remove_cvref(), erased_destructors()));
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
        // Strings and containers of plain values are only copied.
        if keeps && !(types.is_leaf(from) && types.is_costly(from) && !types.traits(from).is_custom()) {
            self.push(Op::Unknown { at: source }, span);
        }
    }

    /// `this` comes with whether it is a closure that was made here.
    pub fn run_on_pool(
        &mut self,
        function: Cursor<'u>,
        this: (Pointer, bool),
        pool: Pointer,
        results: Pointer,
        span: Span,
    ) {
        self.run(function, this, &mut |describer, _, ty| describer.argument_from_pool(pool, ty, span), results, span);
    }

    /// A call that no text spells. `argument` makes each argument, and what it returns goes into `results`.
    pub fn run(
        &mut self,
        function: Cursor<'u>,
        (this, is_made_here): (Pointer, bool),
        argument: &mut dyn FnMut(&mut Self, usize, Type<'u>) -> Option<Argument>,
        results: Pointer,
        span: Span,
    ) {
        let (ty, is_function) = (function.ty().result(), function.is_function());
        let gives_pointers =
            is_function && !ty.is_void() && (ty.is_reference() || ty.is_class() || ty.is_data_pointer());
        let result = gives_pointers.then(|| self.scratch(span));
        let mut arguments =
            vec![result.and_then(|at| self.result_argument(at, ty)), self.this_argument(function, this)];
        if is_function {
            for (position, ty) in function.ty().parameters().into_iter().enumerate() {
                arguments.push(argument(self, position, ty));
            }
        }
        arguments.extend(self.captures(function, this, is_made_here, None));
        self.push_call(self.context.callee(function, function.is_virtual()), arguments, span);
        if let Some(result) = result {
            let held = self.load(result, span);
            self.store(results, Some(held), span);
            if let Some(referent) = ty.referent() {
                let has_pointers = self.types.holds_pointers(referent);
                self.push(Op::Copy { from: held, to: results, site: None, has_pointers }, span);
                // The library moves from a result that is an rvalue.
                if ty.is_rvalue_reference() && !referent.is_const() {
                    self.push(Op::Move { from: held, to: results, ty: self.symbol(ty), has_pointers: false }, span);
                }
            } else if ty.is_class() {
                self.push(Op::Move { from: result, to: results, ty: self.symbol(ty), has_pointers: false }, span);
                self.destroy(result, ty, span);
            }
        }
        if function.is_constructor()
            && let Some(class) = function.parent()
        {
            self.note_construction(this, class.ty(), span);
        }
    }
}
