//! Where objects are destroyed, which the tree doesn't show: scopes, temporaries and exceptions.

use clang_sys::*;
use sysm_base::Span;
use sysm_facts::{Argument, Hint, Label, Need, Object, Op, Passing, Pointer, Storage, Symbol, Target, Variable};

use crate::describe::{
    Describer, Exit, ScopedObject, Value, Work, destructors_behind, destructors_of, erased_destructors,
    thrown_destructors,
};
use crate::tree::{Cursor, Family, ImplicitCode, Node, Special, Type, with_overridden};

impl<'u> Describer<'_, 'u> {
    /// A new local variable, which isn't in scope yet.
    pub fn declare_local(&mut self, variable: Cursor<'u>, ty: Type<'u>) -> Pointer {
        let mut described = Variable::new(&variable.name(), self.symbol(ty), self.name_of(variable));
        described.is_constant = ty.is_const() && !self.types.has_mutable_field(ty) && !self.types.traits(ty).has_owner;
        let (object, at) = self.facts.local(described);
        if !ty.is_class() && ty.element().is_none() {
            self.lifetimes.scalars.insert(object);
        }
        let is_const = ty.is_const() || ty.is_volatile();
        self.names.variables.insert(variable, Value { owner: Some(object), is_const, ..Value::object(at) });
        at
    }

    /// A new temporary, which ends with the full expression.
    pub fn temporary(&mut self, ty: Type<'u>, span: Span) -> Pointer {
        let (object, at) = self.allocate_object(self.symbol(ty), Storage::Temporary, span);
        let temporary = ScopedObject { temporary: Some(object), ..ScopedObject::new(at, ty, None, span) };
        self.lifetimes.temporaries.push(temporary);
        // That of a loop's last round has ended.
        if self.sites.are_wanted && !self.control.continues.is_empty() && self.types.is_cheaper_to_move(ty) {
            self.push(Op::End { at }, span);
        }
        at
    }

    /// The object of `value`, if that is a whole temporary of the current full expression.
    pub fn temporary_of(&self, value: Value) -> Option<Object> {
        self.lifetimes.temporaries.iter().rfind(|each| value.is_new && Some(each.at) == value.at())?.temporary
    }

    pub fn enter_scope(&mut self, at: Pointer, ty: Type<'u>, owner: Option<Object>, span: Span) {
        let code = self.tree.code(ty, Special::Destroy);
        let is_variable = owner.filter(|owner| !self.sites.parameters.contains_key(owner)).is_some();
        let marks_end = is_variable && self.sites.are_wanted && self.types.is_cheaper_to_move(ty);
        let needs_cleanup = code.may_read()
            || (code.releases && self.lifetimes.handlers > 0)
            || (marks_end && !self.lifetimes.landing_pads.is_empty());
        if needs_cleanup || code.releases || marks_end {
            let cleanup = needs_cleanup.then(|| self.facts.label());
            self.lifetimes.landing_pads.extend(cleanup);
            self.lifetimes.scope.push(ScopedObject { cleanup, marks_end, ..ScopedObject::new(at, ty, owner, span) });
        }
    }

    /// The exception ends with its handler.
    pub fn enter_handler(&mut self, span: Span) {
        let exception =
            ScopedObject { is_exception: true, ..ScopedObject::new(self.world, self.subject.ty(), None, span) };
        self.lifetimes.scope.push(exception);
    }

    /// An object of the caller's, which matters only if the function may move a share out of it.
    pub fn enter_share(&mut self, at: Pointer, ty: Type<'u>, owner: Option<Object>) {
        if owner.is_some() && self.types.traits(ty).shares {
            self.lifetimes.scope.push(ScopedObject { ends_here: false, ..ScopedObject::new(at, ty, owner, self.span) });
        }
    }

    pub fn scoped(&mut self, describe: impl FnOnce(&mut Self)) {
        let depth = self.lifetimes.scope.len();
        describe(self);
        for in_scope in self.lifetimes.scope.split_off(depth).into_iter().rev() {
            if in_scope.cleanup.is_some() {
                self.lifetimes.landing_pads.pop();
            }
            self.end(in_scope);
            if let Some(cleanup) = in_scope.cleanup {
                let after = self.facts.label();
                if self.tree.code(in_scope.ty, Special::Destroy).may_read() {
                    self.may_throw();
                }
                self.facts.jump(after);
                self.facts.place(cleanup);
                self.end(in_scope);
                self.throw();
                self.facts.place(after);
            }
        }
    }

    fn end(&mut self, in_scope: ScopedObject<'u>) {
        if in_scope.is_exception {
            let key = self.context.key("a destructor", Target::Registered(thrown_destructors()));
            self.call_on(key, in_scope.at, in_scope.span);
        } else if in_scope.ends_here {
            if self.sites.are_wanted && self.context.eligibility.options.refs && self.types.traits(in_scope.ty).shares {
                self.push(Op::Read { at: in_scope.at, need: Need::Scope }, in_scope.span);
            }
            let ScopedObject { at, ty, owner, span, .. } = in_scope;
            let at = owner.map_or(at, |owner| self.destroyed_variable((owner, at), ty, span));
            self.destroy(at, ty, span);
        }
        if in_scope.marks_end {
            self.push(Op::End { at: in_scope.at }, in_scope.span);
        }
    }

    /// Runs the destructors that a `goto` may run. No variable certainly ends.
    pub fn may_leave_any_scope(&mut self) {
        let left = self.lifetimes.scope.clone();
        left.into_iter().rev().for_each(|in_scope| self.end(ScopedObject { marks_end: false, ..in_scope }));
    }

    /// Ends the objects that a jump to a scope of this depth leaves behind.
    pub fn leave(&mut self, depth: usize) {
        let left = self.lifetimes.scope[depth..].to_vec();
        left.into_iter().rev().for_each(|in_scope| self.end(in_scope));
    }

    pub fn exit_to(&self, label: Label) -> Exit {
        Exit { label, depth: self.lifetimes.scope.len() }
    }

    /// Describes something, then ends the temporaries that it made.
    pub fn full_expression<T>(&mut self, describe: impl FnOnce(&mut Self) -> T) -> T {
        let (result, temporaries) = self.with_temporaries(describe);
        self.end_temporaries(&temporaries);
        result
    }

    /// Describes something, and leaves it to the caller to end the temporaries that it made.
    pub fn with_temporaries<T>(&mut self, describe: impl FnOnce(&mut Self) -> T) -> (T, Vec<ScopedObject<'u>>) {
        if !std::mem::take(&mut self.lifetimes.next_cannot_observe_releases) {
            self.need_shares(Need::Outlasts, self.statement_span());
        }
        let outer = self.lifetimes.temporaries.len();
        let result = describe(self);
        self.lifetimes.passed_shares.clear();
        (result, self.lifetimes.temporaries.split_off(outer))
    }

    pub fn end_temporaries(&mut self, temporaries: &[ScopedObject<'u>]) {
        for &temporary in temporaries.iter().rev() {
            self.end(temporary);
            if self.tree.code(temporary.ty, Special::Destroy).may_read() {
                // The arguments end together, in an order that the language leaves open.
                let lent = self.lifetimes.lent.len();
                self.lifetimes.lent.extend(temporaries.iter().filter_map(|each| temporary.copy_of.and(each.copy_of)));
                self.may_observe_shares(temporary.span);
                self.lifetimes.lent.truncate(lent);
                self.may_throw();
            }
        }
        self.end_borrowed(temporaries);
    }

    /// A getter's result that became a reference into one of these would end with it.
    pub fn end_borrowed(&mut self, temporaries: &[ScopedObject<'u>]) {
        for each in temporaries.iter().filter(|_| self.pending.borrows_results) {
            if each.temporary.is_some_and(|object| self.facts.function().variable(object).storage == Storage::Temporary)
            {
                self.facts.push(Op::Destroy { at: each.at, ty: self.types.symbol(each.ty) }, each.span);
            }
        }
    }

    /// Treats the temporary that `value` is, or is a part of, as a local variable. Returns it if `value` is all of it.
    pub fn name_temporary(
        &mut self,
        value: Value,
        node: &Node<'u>,
        temporaries: &[ScopedObject<'u>],
    ) -> Option<Object> {
        let is_part = !value.is_new && node.unwrapped().kind() != CXCursor_CallExpr;
        // A call's result is made before its operands, whose own temporaries don't last.
        let named = temporaries.iter().filter(|each| is_part || Some(each.at) == value.at()).take(1);
        let named = Vec::from_iter(named.filter_map(|each| each.temporary));
        named.iter().for_each(|&object| self.facts.variable_mut(object).storage = Storage::Local);
        if value.is_new { named.first().copied() } else { None }
    }

    /// Extends the lifetimes of temporaries to the end of the scope, as binding a reference does.
    pub fn extend_temporaries(&mut self, temporaries: &[ScopedObject<'u>]) {
        temporaries.iter().for_each(|temporary| self.enter_scope(temporary.at, temporary.ty, None, temporary.span));
    }

    /// Describes operands that may be evaluated in any order. Unless `is_unspecified`, the standard fixes the order,
    /// but compilers aren't trusted to keep to it.
    pub fn unsequenced<T>(
        &mut self,
        count: usize,
        is_unspecified: bool,
        mut describe: impl FnMut(&mut Self, usize) -> T,
    ) -> Vec<T> {
        let (mut bounds, throws) = (vec![self.facts.position()], self.lifetimes.throws);
        self.gaps.unsequenced_depth += u32::from(count > 1);
        let mut results = Vec::with_capacity(count);
        for index in 0..count {
            results.push(describe(self, index));
            bounds.push(self.facts.position());
        }
        self.gaps.unsequenced_depth -= u32::from(count > 1);
        self.facts.unordered(bounds, is_unspecified);
        // The operand that throws may be the last to run.
        if count > 1 && self.lifetimes.throws > throws {
            self.may_throw();
        }
        results
    }

    pub fn may_throw(&mut self) {
        self.lifetimes.throws += 1;
        self.may_leave_run(self.statement_span());
        self.may_run_out_of_memory();
    }

    /// Only an allocation can fail here. That leads to the function's own handlers and destructors, but callers are
    /// assumed not to depend on the state that it leaves.
    pub fn may_run_out_of_memory(&mut self) {
        if let Some(&landing_pad) = self.lifetimes.landing_pads.last() {
            self.lifetimes.throws += 1;
            self.facts.branch(landing_pad);
        }
    }

    pub fn throw(&mut self) {
        self.may_throw();
        self.push(Op::Hint(Hint::Throws), self.span);
        self.facts.end_path();
    }

    /// A `throw` in the text, or a call that never returns.
    pub fn throw_from_expression(&mut self, varies: bool, span: Span) {
        self.leave_unless(varies || self.is_in_varying_text(span), span, |this| {
            this.end_temporaries(&this.lifetimes.temporaries.clone());
            this.throw();
        });
    }

    /// Describes a way out with `leave`. If that `varies` between builds, control may also go on.
    pub fn leave_unless(&mut self, varies: bool, span: Span, leave: impl FnOnce(&mut Self)) {
        let onward = varies.then(|| self.facts.label());
        onward.into_iter().for_each(|onward| self.facts.branch(onward));
        leave(self);
        if let Some(onward) = onward {
            self.facts.place(onward);
            self.push(Op::Hint(Hint::OtherBuild), span);
        }
    }

    /// Describes `body`, from which an exception goes to `dispatch`.
    pub fn with_handler(&mut self, dispatch: Label, body: impl FnOnce(&mut Self)) {
        self.lifetimes.landing_pads.push(dispatch);
        self.lifetimes.handlers += 1;
        self.scoped(body);
        self.lifetimes.handlers -= 1;
        self.lifetimes.landing_pads.pop();
    }

    /// Runs the destructor of the object at `at`, or those of some of its parts.
    pub fn destroy(&mut self, at: Pointer, ty: Type<'u>, span: Span) {
        if !self.destroy_by_field(at, ty, span) {
            self.run_destructors(at, ty, &self.tree.code(ty, Special::Destroy), span);
        }
    }

    /// Destroys the object at `at` if its destructor reads only some fields, and returns whether it did.
    fn destroy_by_field(&mut self, at: Pointer, ty: Type<'u>, span: Span) -> bool {
        if !self.sites.are_wanted || !self.types.shape(ty).has_destructor {
            return false;
        }
        let Some((destructor, fields)) = self.tree.plain_destructor(ty) else { return false };
        for field in fields {
            let field = self.field(at, field, span);
            self.may_use(field, span);
        }
        let key = self.context.callee(destructor, false);
        self.push_call(key, vec![None, Some(Argument::new(at, Passing::Result))], span);
        true
    }

    pub fn run_destructors(&mut self, at: Pointer, ty: Type<'u>, code: &ImplicitCode<'u>, span: Span) {
        if !code.may_read() && !code.releases {
            return;
        }
        let (parts, held) = (self.inside(at, span), self.load(at, span));
        let owned = self.reach(held, span);
        let on = |at| vec![None, Some(Argument::new(at, Passing::Mutable))];
        for (destructors, at) in [(&code.functions, parts), (&code.indirect, owned)] {
            for &destructor in destructors {
                let deleted = destructor.ty().parameters().into_iter().map(|parameter| self.argument(owned, parameter));
                // A deleter lies in its smart pointer, and a destructor runs on what that points to.
                let this = if destructor.argument_count() > 0 { parts } else { at };
                let arguments = on(this).into_iter().chain(deleted.collect::<Vec<_>>()).collect();
                self.push_call(self.context.callee(destructor, false), arguments, span);
            }
        }
        code.dispatched.iter().for_each(|&class| self.destroy_by_dispatch(owned, class, span));
        let behind = code.plain_payloads.iter().map(|&payload| destructors_behind(payload));
        for symbol in behind.chain(code.is_erased.then(erased_destructors)) {
            self.run_registered_destructors(symbol, span);
        }
        if code.has_side_effects {
            self.change_anything(span);
        }
        if code.is_unknown {
            self.push(Op::Unknown { at: held }, span);
        }
        if code.releases || code.is_erased || code.has_side_effects {
            let ends_any_type = code.is_erased || code.has_side_effects || !code.plain_payloads.is_empty();
            self.push(Op::Destroy { at: owned, ty: if ends_any_type { Symbol::ANY } else { self.symbol(ty) } }, span);
        }
        if code.may_read() {
            // What a share owns is read only by a destructor. `Solution::bars` allows for that of a type that was erased.
            let beyond = (!code.runs_code() && !self.types.traits(ty).is_opaque).then(|| self.load(held, span));
            let at = beyond.map_or(owned, |beyond| self.reach(beyond, span));
            self.push(Op::Read { at, need: Need::Destructor }, span);
        }
    }

    /// Calls type-erased destructors. What they let escape was described where their types were erased.
    pub fn run_registered_destructors(&mut self, symbol: Symbol, span: Span) {
        self.push_call(self.context.key("a destructor", Target::Registered(symbol)), Vec::new(), span);
    }

    pub fn destroy_by_dispatch(&mut self, at: Pointer, class: Type<'u>, span: Span) {
        self.context.request(Work::Overrides(class.remove_cvref()));
        let key = self.context.key("a virtual destructor", Target::Overridden(destructors_of(class)));
        self.call_on(key, at, span);
    }

    /// A construction that throws destroys the bases, members and elements that it has made so far. With `is_whole`,
    /// the class's own destructor runs too.
    pub fn may_abandon(&mut self, at: Pointer, class: Type<'u>, is_whole: bool, span: Span) {
        let (shape, whole) = (self.types.shape(class), self.tree.code(class, Special::Destroy));
        if shape.is_smart_pointer() || !whole.may_read() {
            return;
        }
        let is_partial = !is_whole && shape.family == Family::Class;
        let all = if is_partial { self.tree.code_of_parts(class, Special::Destroy) } else { whole };
        // Only the calls are added. What its parts release is described where a whole object ends.
        let (functions, indirect, dispatched) = (all.functions.clone(), all.indirect.clone(), all.dispatched.clone());
        let code =
            ImplicitCode { functions, indirect, dispatched, is_unknown: all.is_unknown, ..ImplicitCode::default() };
        if code.may_read() {
            let made = self.facts.label();
            self.facts.branch(made);
            self.run_destructors(at, class, &code, span);
            self.may_run_out_of_memory();
            self.facts.end_path();
            self.facts.place(made);
        }
    }

    /// The same as [`Self::run_copies_and_moves`] for a copy, which moves from nothing but a temporary of its own.
    pub fn run_copies(&mut self, from: Pointer, to: Pointer, code: &ImplicitCode<'u>, span: Span) {
        let (moves, copies): (Vec<_>, _) = code.functions.iter().partition(|function| function.is_move());
        if moves.is_empty() {
            return self.run_copies_and_moves(from, to, code, span);
        }
        let (made, held) = (self.scratch(span), self.load(from, span));
        let target = self.union([to, made], span);
        self.store(made, Some(held), span);
        let only = |functions| ImplicitCode { functions, is_unknown: code.is_unknown, ..ImplicitCode::default() };
        self.run_copies_and_moves(from, target, &only(copies), span);
        self.run_copies_and_moves(made, to, &only(moves), span);
    }

    /// Runs the copies and moves that the parts of an object have of their own.
    pub fn run_copies_and_moves(&mut self, from: Pointer, to: Pointer, code: &ImplicitCode<'u>, span: Span) {
        for &function in &code.functions {
            let [from, to] = [from, to].map(|at| self.inside(at, span));
            let source = function.ty().parameters().first().and_then(|&ty| self.argument_from_pool(from, ty, span));
            let arguments = vec![None, Some(Argument::new(to, Passing::Mutable)), source];
            self.push_call(self.context.callee(function, false), arguments, span);
        }
        if code.may_read() {
            self.may_throw();
        }
        if code.is_unknown {
            let held = self.load(from, span);
            self.push(Op::Unknown { at: held }, span);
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

    /// Another build's code in `span` may throw, which matters where that leads to a handler or a destructor.
    pub fn may_throw_in_other_build(&mut self, span: Span) {
        if self.sites.are_wanted && !self.lifetimes.landing_pads.is_empty() && self.varies_between_builds(span) {
            let onward = self.facts.label();
            self.facts.branch(onward);
            self.push(Op::Hint(Hint::OtherBuild), span);
            self.throw();
            self.facts.place(onward);
        }
    }
}
