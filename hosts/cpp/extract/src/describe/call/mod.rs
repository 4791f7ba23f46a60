//! Calls and constructions.

mod accessors;
mod arguments;
mod callbacks;
mod copiers;
mod escape;
mod fit;

mod inner;
mod invocations;
mod modelled;
mod operands;
mod origin;
mod result;
mod sharing;
mod special;
mod terms;

use clang_sys::*;
use operands::{Call, Operand};
use sysm_base::Span;
use sysm_facts::{Argument, Hint, Op, Passing, Pointer, SiteId, Symbol};
use sysm_models::Kind;

use crate::body::{FIRST_PARAMETER, THIS};
use crate::describe::{Describer, Destination, Value};
use crate::eligible::Sink;
use crate::tree::{CallForm, Cursor, Family, Node, Type, attributes, is_closure};

/// The built-in functions that may not evaluate their operands.
const UNEVALUATING: &[&str] = &[
    "__builtin_constant_p",
    "__builtin_object_size",
    "__builtin_dynamic_object_size",
    "__builtin_assume",
    "__builtin_classify_type",
    "__assume",
];

impl<'u> Describer<'_, 'u> {
    pub fn call(&mut self, node: &Node<'u>, destination: Option<Destination>) -> Value {
        let (mut form, span) = (CallForm::of(node), self.span_of(node));
        form.callee = form.callee.map(|callee| self.context.eligibility.inherited(callee, node.ty()));
        let callees =
            node.expressions().map(Node::unwrapped).filter(|it| it.referenced().is_some_and(Cursor::is_function));
        callees.chain([node]).for_each(|name| self.mark_visited(name));
        let (model, name) = (self.model_for(&mut form, node), form.callee.map(Cursor::name).unwrap_or_default());
        match (form.callee, &form.arguments[..]) {
            // Before C++17 a temporary is still moved into place, by a construction that names no constructor.
            (None, [only]) if form.function.is_none() => return self.expression(only, destination),
            (None, _) if form.function.is_none() => return self.opaque(node),
            (_, [list, source]) if let Some(value) = self.start_variadic(&name, list, source) => return value,
            (_, [list]) if name == "__builtin_va_end" => {
                self.operand(list);
                return Value::default();
            }
            (Some(callee), [only]) if model.is_some_and(|model| model.casts) => {
                let (value, result) = (self.operand(only), callee.ty().result());
                let is_const = value.is_const || result.is_const_reference();
                let value = Value { is_new: false, is_const, ..value };
                return if result.is_rvalue_reference() {
                    value.cast_at(span)
                } else {
                    Value { cast: None, owner: None, shadow: None, ..value }
                };
            }
            (Some(callee), _)
                if let Some(value) = self.special_member(node, &form, callee, model.is_some(), destination) =>
            {
                return value;
            }
            _ => {}
        }
        let signature = form.signature();
        let result_type = signature.filter(|signature| signature.is_function()).map_or(node.ty(), Type::result);
        // libclang doesn't count an operator's call as dynamic.
        let is_virtual = form.callee.is_some_and(Cursor::is_virtual)
            && (node.is_dynamic_call() || form.is_operator)
            && !form.has_exact_object();
        let held = self.context.eligibility.held_target(&form);
        let (callee, model) = (held.or(form.callee), model.filter(|_| held.is_none()));
        let (object, arguments, result, origins) = Default::default();
        let mut call =
            Call { node, span, callee, name, is_virtual, model, object, arguments, result, result_type, origins };
        let made =
            (call.is_construction() || result_type.is_class()).then(|| self.place_for(destination, node.ty(), node));
        let may_be_unevaluated = UNEVALUATING.contains(&&*call.name);
        let (first_alias, lent) = (self.pending.aliases.len(), self.lifetimes.lent.len());
        self.gaps.opaque_depth += u32::from(may_be_unevaluated);
        self.operands(&mut call, &form, made);
        self.gaps.opaque_depth -= u32::from(may_be_unevaluated);
        let may_give_pointer = result_type.is_reference()
            || result_type.is_data_pointer()
            || signature.is_none_or(|signature| !signature.is_function());
        call.result = match made {
            Some(made) => (!call.is_construction()).then_some(made.at),
            None => may_give_pointer.then(|| self.scratch(span)),
        };
        let aliases = self.use_pending_aliases(first_alias, span);
        if call.model.is_some() || call.is(Cursor::is_in_system_header) {
            self.context.note_aliasing_shares(call.types().filter(|ty| !ty.is_void()));
        }
        if self.may_replace_untyped(&call) {
            call.types().for_each(|ty| self.context.disguise(ty));
        }
        let first_op = self.facts.position() as usize;
        self.overwrite_while_reading(&call);
        match call.model {
            Some(model) => self.modelled_call(&call, model),
            None => {
                let op = self.plain_call(&call);
                let temporary = match (made, destination) {
                    (Some(made), None) => self.temporary_of(Value::new_object(made.at)),
                    _ => None,
                };
                self.note_crossings(&mut call, op);
                self.note_result_use(&call, op, temporary);
            }
        }
        self.lifetimes.lent.truncate(lent);
        let runs_program = self.note_inner_calls(&call, first_op);
        let (reference, sites) = (self.copy_left_operand(&mut call), self.site_count());
        self.copy_arguments(&call, runs_program);
        self.note_copier(&call, reference, sites);
        self.copy_from_object(&call);
        if self.may_read_late(&call, runs_program) {
            aliases.into_iter().for_each(|at| self.may_use(at, span));
        }
        self.note_invocations(&call);
        if call.is(|callee| self.tree.never_returns(callee)) && !call.is_virtual {
            self.throw_from_expression(call.is(|callee| self.tree.is_conditional(callee)), span);
        }
        if let Some(made) = made {
            if call.is_construction() {
                self.finish_construction(&call, made.at);
                if let [Operand { at: Some(from), parameter, .. }] = call.arguments[..] {
                    self.pending.conversion =
                        call.model.map(|_| (std::ptr::from_ref(node), from, parameter.remove_cvref()));
                }
            }
            return Value::new_object(made.at);
        }
        match call.result.map(|result| self.load(result, span)) {
            Some(at) if let Some(part) = self.accessed(&call, at) => part,
            Some(at) if result_type.is_reference() => Value::object(at),
            // Through a pointer to a member, the tree doesn't say whether the result is a reference.
            Some(at) if !result_type.is_data_pointer() && node.ty().is_class() => Value::object(at),
            to => Value::address(to),
        }
    }

    /// Whether a library may assign or end objects whose types the description of `call` doesn't give.
    fn may_replace_untyped(&self, call: &Call<'_, 'u>) -> bool {
        let Some(model) = call.model else {
            return call
                .is(|callee| callee.is_standard() || (callee.is_in_system_header() && callee.definition().is_none()));
        };
        let is_indirect = |ty| {
            let shape = self.types.shape(ty);
            shape.has_reference
                || (shape.is(Kind::View) && call.name == "operator=" && !call.is(Cursor::is_copy_or_move))
        };
        let moves_elements = |ty| self.types.reachable(ty).iter().any(|&it| self.types.shape(it).moves_elements());
        self.context.eligibility.options.signatures
            && (call.types().any(moves_elements)
                || (model.changed().next().is_some() && call.object.is_none_or(|it| is_indirect(it.parameter))))
    }

    /// `va_start` and `va_copy`. A `va_list` holds the slot for `...`.
    fn start_variadic(&mut self, name: &str, list: &Node<'u>, source: &Node<'u>) -> Option<Value> {
        let (is_start, span) = (name == "__builtin_va_start", self.span_of(list));
        if !is_start && name != "__builtin_va_copy" {
            return None;
        }
        let [list, source] = [list, source].map(|node| (self.operand(node), node.ty()));
        let mut address = |(value, ty): (Value, Type<'u>)| match value.at() {
            Some(at) if ty.element().is_none() && !ty.is_pointer() => Some(at),
            _ => self.rvalue(value, ty, span),
        };
        let (at, source) = (address(list)?, address(source));
        let rest = Pointer((FIRST_PARAMETER + self.subject.argument_count()) as u32);
        self.gaps.has_unknown_code |=
            is_start && (rest.index() >= self.facts.function().slots || !self.subject.ty().is_variadic());
        let value = if is_start {
            (!self.gaps.has_unknown_code).then_some(rest)
        } else {
            source.map(|source| self.load(source, span))
        };
        // Where a `va_list` is a mere pointer, the tree can't tell it from any other.
        let is_structure = list.1.pointee_or_self().is_class();
        self.store(if is_structure { at } else { self.world }, value, span);
        Some(Value::default())
    }

    /// A call of a function with no model, or through a pointer. Returns the index of its operation.
    fn plain_call(&mut self, call: &Call<'_, 'u>) -> u32 {
        let (span, callee) = (call.span, call.callee);
        let is_sealed = self.is_sealed(call);
        let is_library = is_sealed || call.is(|callee| callee.definition().is_none() || callee.is_standard());
        let mut arguments = vec![call.result.and_then(|at| self.result_argument(at, call.result_type)), None];
        if let Some((object, at)) = call.object.and_then(|object| Some((object, object.at?))) {
            arguments[THIS] = match callee {
                _ if call.is_construction() => self.result_argument(at, object.parameter),
                Some(callee) => self.this_argument(callee, at).map(|argument| self.named(argument, &object, call)),
                None => Some(Argument::new(at, Passing::Address)),
            };
        }
        let declared = callee.map(Cursor::parameters).unwrap_or_default();
        for (position, operand) in call.arguments.iter().enumerate() {
            let argument = operand.at.and_then(|at| self.argument(at, operand.parameter));
            let mut argument = argument.map(|argument| self.named(argument, operand, call));
            if let Some(argument) = &mut argument {
                if is_library && let Some(&parameter) = declared.get(position) {
                    self.apply_attributes(parameter, argument, call);
                }
                argument.covers = operand.covers;
            }
            arguments.push(argument);
        }
        if call.is(|callee| self.tree.is_interface(callee)) {
            let lent = declared.iter().map(|&parameter| attributes::has(parameter, "noescape"));
            let lent = [false; FIRST_PARAMETER].into_iter().chain(lent);
            for (argument, is_lent) in arguments.iter_mut().zip(lent) {
                if let Some(argument) = argument {
                    argument.is_keepable = argument.passing == Passing::Mutable && !is_lent;
                }
            }
        }

        if call.is(|callee| callee.ty().is_variadic() && !(is_library && callee.is_in_system_header())) {
            self.join_variadic(&mut arguments, declared.len(), span);
        }
        if !call.is_construction()
            && let Some(callee) = callee
            && let Some(object) = call.object
            && let Some(at) = object.at
        {
            let is_made_here = object.value.is_new || object.value.owner.is_some();
            arguments.extend(self.captures(callee, at, is_made_here, Some(span)));
        }
        if !call.is(Cursor::is_standard) {
            let object = call.object.iter().filter(|_| call.is(|it| !it.is_const_method()) && !call.is_construction());
            for operand in call.operands().filter(|operand| operand.parameter.is_mutable_reference()).chain(object) {
                self.sites.note_mutable_use(&mut self.facts, operand.value.owner);
            }
        }
        let taken = call.arguments.first().filter(|_| call.is(Cursor::is_move));
        if let Some(source) = taken {
            self.need(source.value, source.parameter, source.span);
        }
        let key = match callee {
            // A closure's captures are passed along with its object.
            Some(callee) if callee.parent().is_some_and(is_closure) => self.context.callee(callee, call.is_virtual),
            Some(callee) if is_sealed && !call.is_virtual => self.context.unseen(callee),
            Some(callee) => self.context.spelled_callee(callee, call.is_virtual),
            None => Symbol::ANY,
        };
        let mut facts = sysm_facts::Call::new(key, arguments);
        facts.is_spelled = true;
        facts.may_refuse = self.may_report_refusal(call.node, call.callee, call.result_type);
        let op = self.facts.position();
        self.push(Op::Call(Box::new(facts)), span);
        self.mark_lent_result(call);
        if is_library && callee.is_some() {
            self.expose_shares(call, key);
        }
        if let Some(source) = taken {
            self.take(source.value, source.parameter, source.span);
        }
        // It may throw what it is given.
        if is_library && call.is(|callee| self.tree.never_returns(callee)) {
            let objects = call.arguments.iter().filter(|operand| operand.parameter.remove_cvref().is_class());
            for at in objects.filter_map(|operand| operand.at) {
                self.escape_contents(at, span);
            }
        }
        // A function that no unit defines may turn out to be a library's, wherever it is declared.
        let takes_code = call.arguments.iter().any(|operand| operand.parameter.refers_to_function());
        if is_library && (takes_code || is_sealed || call.is(Cursor::is_in_system_header)) {
            self.library_callbacks(call, true);
        }
        self.may_observe_shares(span);

        if !call.is(|callee| callee.is_noexcept() && !self.tree.is_conditional(callee)) {
            self.may_throw();
        }
        op
    }

    /// A body with `count` parameters takes all that goes to its `...` in one more slot.
    fn join_variadic(&mut self, arguments: &mut Vec<Option<Argument>>, count: usize, span: Span) {
        let rest = arguments.split_off(arguments.len().min(FIRST_PARAMETER + count));
        let at = self.union(rest.into_iter().flatten().map(|argument| argument.at), span);
        arguments.push(Some(Argument::new(at, Passing::Address)));
    }

    /// Lets what the callee is seen to do with `argument` count as done to the variable that `operand` names.
    fn named(&mut self, mut argument: Argument, operand: &Operand<'_, 'u>, call: &Call<'_, 'u>) -> Argument {
        let (value, types) = (operand.value, self.types);
        let is_object = call.object.is_some_and(|object| object.at == operand.at && object.span == operand.span);
        // A class with its own move defines its moved-from state, and a const method that returns `bool` may be testing
        // for that.
        let shape = types.shape(operand.parameter);
        let asks_state = call.arguments.is_empty()
            && call.is(|callee| callee.is_const_method() && call.result_type.kind() == CXType_Bool)
            && (shape.family == Family::Unknown || shape.has_user_copy_or_move);
        let refills = call.is(|callee| {
            attributes::has(callee, "reinitializes") || callee.is_copy_assignment() || callee.is_move_assignment()
        });
        if is_object && (asks_state || refills) {
            self.push(Op::Hint(Hint::MayRefill { at: argument.at }), operand.span);
        } else if value.at().is_some() && !call.is(Cursor::is_copy_or_move) {
            argument.name = Some(value.name.unwrap_or(operand.span));
            argument.cast = if value.is_const { None } else { value.cast };
            if operand.parameter.is_rvalue_reference() {
                self.sites.note_written_move(value.name, value.cast, operand.parameter);
            }
        }
        argument
    }

    fn apply_attributes(&mut self, parameter: Cursor<'u>, argument: &mut Argument, call: &Call<'_, 'u>) {
        if argument.passing == Passing::Address && attributes::has(parameter, "noescape") {
            argument.passing = Passing::Mutable;
        }
        // A `lifetimebound` argument escapes if the result has no pointer to carry it, as an integer handle hasn't.
        let is_bound = attributes::has(parameter, "lifetimebound") && !call.is_construction();
        if (is_bound && !self.types.holds_pointers(call.result_type) && !call.result_type.is_reference())
            || self.tree.is_captured_elsewhere(parameter)
        {
            let kept = self.inside(argument.at, call.span);
            self.escape(Some(kept), call.span);
        }
    }

    /// Adds the sites of the arguments that the callee copies. Its other arguments are live during those copies, and
    /// so is the world if it `runs_program` code.
    fn copy_arguments(&mut self, call: &Call<'_, 'u>, runs_program: bool) {
        let copied: Vec<_> =
            call.arguments.iter().filter_map(|operand| Some((operand, operand.sink?, operand.node?))).collect();
        let sites = self.site_count();
        let assigns = call.model.is_none() || matches!(&*call.name, "operator=" | "assign" | "insert_or_assign");
        let may_assign = assigns && !call.is_construction();
        let own = if call.is(Cursor::is_copy_or_move) { call.object.and_then(|object| object.at) } else { None };
        self.unsequenced(copied.len(), false, |this, index| {
            let (operand, sink, node) = copied[index];
            let to = own.unwrap_or_else(|| this.scratch(operand.span));
            this.note_copy(operand.value.name.unwrap_or(operand.span), node.ty(), to, own.is_some());
            let site = this.site_count();
            // The program's code may have run before a copy that the callee makes.
            let is_late = sink == Sink::Other && (call.model.is_none() || (runs_program && call.arguments.len() > 1));
            if let Some(storable) = this.sites.storable_at(node.unwrapped()).filter(|_| is_late) {
                this.may_use(storable.at, operand.span);
            }
            this.copy(node, operand.value, to, sink);
            if site < this.site_count() && may_assign {
                this.note_stake(SiteId(site as u32), node.ty(), None, None);
            } else if call.name != "insert" {
                this.note_constructions(site, node.ty());
            }
        });
        if runs_program && self.site_count() > sites {
            self.may_use(self.world, call.span);
        }
        let nodes = Vec::from_iter(call.arguments.iter().filter_map(|operand| operand.node));
        if call.model.is_some_and(|model| model.takes_range)
            && let Some(target) = call.object
            && self.copy_range(&nodes, target.parameter).is_some()
        {
            if let Some(at) = target.at {
                let reached = if self.types.is_leaf(target.parameter) { at } else { self.reach(at, call.span) };
                self.may_use(reached, call.span);
            }
            return self.may_throw();
        }
        if self.site_count() == sites {
            return;
        }
        let object = if own.is_none() { call.object } else { None };
        for other in object.iter().chain(&call.arguments) {
            let Some(at) = other.at else { continue };
            let is_leaf = self.types.is_leaf(other.parameter.pointee_or_self());
            let reached = match other.sink {
                None if is_leaf => at,
                None => self.reach(at, other.span),
                Some(_) if is_leaf || copied.len() == 1 => continue,
                Some(_) => {
                    let held = self.load(at, other.span);
                    self.reach(held, other.span)
                }
            };
            self.may_use(reached, other.span);
        }
        self.library_may_throw(call);
    }

    /// The site of a call whose last two arguments are `x.begin(), x.end()`, and that copies those elements into
    /// a container of type `target`.
    fn copy_range(&mut self, arguments: &[&Node<'u>], target: Type<'u>) -> Option<SiteId> {
        let &[.., first, last] = arguments else { return None };
        let (source, element) = self.sites.movable_range([first, last], target)?;
        let span = self.span_of(source);
        let value = Some(self.operand(source)).filter(|value| value.owner.is_some())?;
        let (site, to) = (self.site(value, span, source.cursor, Sink::Other)?, self.scratch(span));
        self.sites.as_range(site, [first, last]);
        self.note_copy(span, element, to, false);
        self.push(Op::Copy { from: value.at()?, to, site: Some(site), has_pointers: false }, span);
        Some(site)
    }
}
