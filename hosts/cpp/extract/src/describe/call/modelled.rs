//! A call of a function that has a model. The model and the types of this call together give its summary.

use clang_sys::CXType_NullPtr;
use sysm_base::flow::Term;
use sysm_facts::{Argument, Callee, Depth, Effect, Hint, Level, Need, Node, Op, Passing, Summary, Symbol, Target};
use sysm_models::{Calls, Copies, End, Flow, FunctionModel, Kind, Operand as Named, Reach};

use super::operands::{Call, Operand};
use super::terms::TermRoot;
use crate::body::{FIRST_PARAMETER, THIS};
use crate::describe::{Describer, Portion, Work, erased_destructors, library_overriders};
use crate::eligible::Sink;
use crate::tree::{Cursor, Family, Special, Type, has_user_body, symbol_of};

impl<'u> Describer<'_, 'u> {
    pub fn modelled_call(&mut self, call: &Call<'_, 'u>, model: &FunctionModel) {
        let span = call.span;
        if model.calls == Some(Calls::This) {
            return self.erased_call(call);
        }
        let popped = model.removes.and_then(|end| self.remove_end(call, end));
        if popped.is_none() {
            self.use_operands(call, model);
        }
        let is_opened = self.open_wrapper(call).is_some();
        let is_text = |ty: Type<'u>| ty.is_mutable_reference() && self.types.is(ty, Kind::Text);
        let extracted = call.arguments.get(1).filter(|text| model.extracts && is_text(text.parameter));
        let mut effects: Vec<Effect> = Vec::new();
        let results = self.library_callbacks(call, false);
        model.flows.iter().for_each(|flow| self.add_flow(call, flow, results.is_some(), &mut effects));
        for (flow, source) in model.moves.iter().flat_map(|flow| flow.sources.iter().map(move |&source| (flow, source)))
        {
            let (from, to) = (self.places(call, source), self.places(call, flow.target));
            effects.extend(from.iter().flat_map(|&(from, _)| to.iter().map(move |&(to, _)| Effect::Move { from, to })));
        }
        let targets = model.flows.iter().flat_map(|flow| self.places(call, flow.target)).map(|(node, _)| node);
        self.add_moves_from_arguments(call, Vec::from_iter(targets), &mut effects);
        self.add_comparisons(call, model, &mut effects);
        if model.reuses_result
            && let Some(ty) = call.result_type.pointee()
        {
            effects.push(Effect::Write { at: Node::World, ty: self.types.written(ty) });
        }
        let has_side_effects = self.add_changes(call, model, &mut effects) | self.add_unknown_steps(call, &mut effects);
        let mut arguments = vec![call.result.and_then(|at| self.result_argument(at, call.result_type))];
        arguments.push(call.object.and_then(|object| {
            // What is only made or refilled isn't read.
            let is_unread = call.is_construction() || model.refills || popped.is_some() || is_opened;
            let passing = if is_unread { Passing::Result } else { Passing::Mutable };
            Some(self.exactly_typed(self.passed(object.at?, passing, object.parameter), object.parameter))
        }));
        let typed = |operand: &Operand<'_, 'u>| {
            Some(self.exactly_typed(self.argument(operand.at?, operand.parameter)?, operand.parameter))
        };
        arguments.extend(call.arguments.iter().map(typed));
        if let Some((text, argument)) = extracted.zip(arguments.get_mut(FIRST_PARAMETER + 1).and_then(Option::as_mut)) {
            argument.passing = Passing::Result;
            self.conditions.extracted.insert(call.node, (text.value, text.parameter.remove_cvref()));
        }
        self.call_replacement(call, &arguments);
        arguments.push(results.map(|at| Argument::new(at, Passing::Constant)));
        let name = call.callee.map(|callee| self.tree.qualified_name(callee)).unwrap_or_default();
        let mut callee = Callee::new(&name, Target::Modelled(Summary::from_iter(effects)));
        callee.has_external_effects = !self.only_handles_values(call);
        let key = self.context.facts.borrow_mut().callee(callee);
        self.push_call(key, arguments, span);
        self.escape_kept_functions(call, model);
        self.note_shares(call, model);
        if model.copies.is_some()
            && name.rsplit_once("::").is_some_and(|(class, _)| class == "std::vector")
            && let Some(vector) = call.object
            && let Some(&element) = vector.parameter.remove_cvref().template_arguments().first()
        {
            self.context.eligibility.advise_on_class(element, true);
        }
        for class in if self.only_walks_memory(call) { &[][..] } else { &model.runs } {
            let streams = call.operands().filter(|operand| !self.body.types.is_leaf(operand.parameter));
            let streams = self.union(streams.filter_map(|operand| operand.at), span);
            let reached = self.reach(streams, span);
            let key = self.context.key(class, Target::Registered(library_overriders(class)));
            self.call_on(key, reached, span);
        }
        self.meet_threads(call.node, model, span);
        if has_side_effects || results.is_some() || model.counts_shares || model.watches_shares || model.calls.is_some()
        {
            self.may_observe_shares(span);
        }
        // A container that fails to take an element leaves it where it was.
        if !call.is(Cursor::is_noexcept) {
            self.library_may_throw(call);
        }
        for operand in call.offered() {
            if model.spares {
                self.sites.note_written_move(operand.value.name, operand.value.cast, operand.parameter)
            } else {
                self.take(operand.value, operand.parameter, operand.span)
            }
        }
        let Some(object) = call.object else { return };
        if model.refills {
            self.refill(object.value, object.parameter, call.node);
        }
        if model.reserves {
            self.sites.rooms.reserve(object.node, self.body.types.symbol(object.parameter));
        }
    }

    /// Another unit may define a C function itself, as a test does to fake `time`, and the linker then takes that one.
    fn call_replacement(&mut self, call: &Call<'_, 'u>, arguments: &[Option<Argument>]) {
        let is_c = |callee: &Cursor<'u>| {
            callee.is_in_linkage_block()
                && call.model.is_some_and(|model| model.home.is_some())
                && callee.definition().is_none()
                && !callee.is_standard()
        };
        let Some(callee) = call.callee.filter(is_c) else { return };
        let mut arguments = arguments.to_vec();
        if callee.ty().is_variadic() {
            self.join_variadic(&mut arguments, callee.argument_count(), call.span);
        }
        let key = self.context.key(&call.name, Target::Registered(symbol_of(callee)));
        self.push_call(key, arguments, call.span);
    }

    /// Whether the call is a method or an operator of a library value type, which has no side effects beyond memory.
    fn only_handles_values(&self, call: &Call<'_, 'u>) -> bool {
        use Kind::{Container, Shared, Text, Unique, View, Wrapper};
        let is_value =
            |it: &Operand<'_, 'u>| self.types.is_any(it.parameter, &[Text, Container, Wrapper, View, Unique, Shared]);
        match &call.object {
            Some(object) => is_value(object),
            None => call.is(Cursor::is_operator) && call.arguments.iter().all(is_value),
        }
    }

    /// A call that only stores or replaces a value, and runs none of the program's code, can only fail to allocate.
    pub fn library_may_throw(&mut self, call: &Call<'_, 'u>) {
        let types = self.types;
        // Any other conversion is a constructor's, which may reject its argument, as that of a regex does.
        let is_copied = |value: Type<'u>| {
            let holder = call.holder();
            let is_letter =
                |ty: Type<'u>| holder.remove_cvref().template_arguments().first() == Some(&ty.remove_cvref());
            let first = value.remove_cvref().template_arguments().first().copied();
            let letters = first.filter(|_| types.is_any(value, &[Kind::View, Kind::Text]));
            let letters = letters.or(value.remove_cvref().element()).or(value.pointee()).unwrap_or(value);
            let mut parts = types.shape(holder).parts.clone().into_iter().chain([holder]);
            (types.is(holder, Kind::Text) && is_letter(letters))
                || parts.any(|part| types.converts_by_move(value, part))
        };
        let only_stores = call.model.is_some_and(|model| {
            // `emplace` may be told to make any of several types.
            let is_made = |value: Type<'u>| {
                let made = call.result_type.referent().filter(|_| model.copies == Some(Copies::Emplaced));
                made.is_none_or(|made| types.converts_by_move(value, made)) && model.calls.is_none()
            };
            match call.arguments[..] {
                [] => (model.refills && model.copies.is_none() && model.calls.is_none()) || model.removes.is_some(),
                [only] if model.refills || only.sink == Some(Sink::Stored) => {
                    is_copied(only.parameter) && is_made(only.parameter)
                }
                _ => false,
            }
        });
        // A set runs its comparison, which may be the program's.
        let calls_back = || {
            let is_written = |function: &Cursor<'u>| !function.is_function() || has_user_body(*function);
            self.keeps_function(call)
                || (call.operands().any(|operand| self.tree.involves_program(operand.parameter))
                    && call.callee.is_some_and(|callee| self.tree.callbacks(callee).iter().any(is_written)))
        };
        let has_obstacle = call.operands().any(|operand| types.traits(operand.parameter).is_custom());
        let runs_code = has_obstacle || (only_stores && !call.arguments.is_empty() && calls_back());
        if only_stores && !runs_code { self.may_run_out_of_memory() } else { self.may_throw() }
    }

    /// A pop reads all but the element that it removes, which counts as refilled. `None` if that isn't certain.
    fn remove_end(&mut self, call: &Call<'_, 'u>, end: End) -> Option<()> {
        let (object, types) = (call.object?, self.types);
        let ty = *types.shape(object.parameter).parts.first().filter(|&&ty| types.is_cheaper_to_move(ty))?;
        let is_certain = self.is_in_order() && self.is_spelled_out(call.node);
        if !is_certain || !self.sites.are_wanted || object.value.name.is_none() {
            return None;
        }
        let at = object.value.at()?;
        let [rest, removed] = [Portion::Rest, Portion::End(end)].map(|part| self.part(at, part, ty, call.span));
        self.push(Op::Read { at: rest, need: Need::Certain(self.symbol(ty)) }, object.value.name.unwrap_or(call.span));
        self.push(Op::Refill { at: removed, ty: self.symbol(ty) }, call.span);
        Some(())
    }

    /// A library template knows an argument by its static type alone, so no derived class adds pointers to it.
    fn exactly_typed(&self, mut argument: Argument, ty: Type<'u>) -> Argument {
        let object = ty.pointee_or_self();
        if !ty.is_pointer()
            && object.is_class()
            && !self.types.holds_pointers(object)
            && !self.types.is(object, Kind::Plain)
        {
            argument.depth = Depth::Leaf;
        }
        argument
    }

    /// A call of a type-erased function. That was described where it was erased, for arguments that have escaped.
    fn erased_call(&mut self, call: &Call<'_, 'u>) {
        let mut arguments = vec![call.result.and_then(|at| self.result_argument(at, call.result_type)), None];
        arguments.extend(call.arguments.iter().map(|operand| self.argument(operand.at?, operand.parameter)));
        if let Some((object, at)) = call.object.and_then(|object| Some((object, object.at?))) {
            self.need(object.value, object.parameter, object.span);
            let held = self.load(at, call.span);
            let reached = self.reach(held, call.span);
            self.push(Op::Write { at: reached, ty: Symbol::ANY }, call.span);
        }
        self.push_call(Symbol::ANY, arguments, call.span);
        call.offered().for_each(|operand| self.take(operand.value, operand.parameter, operand.span));
        self.may_observe_shares(call.span);
        self.may_throw();
    }

    /// Says which operands need their values, for alarms.
    fn use_operands(&mut self, call: &Call<'_, 'u>, model: &FunctionModel) {
        let name = &*call.name;
        let filled: Vec<Node> =
            model.fills.iter().flat_map(|&term| self.places(call, term)).map(|(node, _)| node).collect();
        let object = if call.is_construction() || model.refills { None } else { call.object };
        let objects = object.iter().map(|object| (THIS, object));
        for (slot, operand) in
            objects.chain((FIRST_PARAMETER..).zip(&call.arguments)).filter(|(_, operand)| operand.sink.is_none())
        {
            let (Some(at), ty) = (operand.value.at(), operand.parameter) else { continue };
            let (span, is_pointer) =
                (operand.value.name.unwrap_or(operand.span), self.types.shape(ty).is_smart_pointer());
            let may_be_empty = filled.contains(&Node::Argument(slot as u16, Level::Exact))
                || (model.spares && ty.is_rvalue_reference())
                || self.only_takes_address(call, model, slot);
            if is_pointer && slot == THIS && matches!(name, "operator*" | "operator->" | "operator[]") {
                self.need_pointer(operand.value, ty, span);
            } else if self.only_asks_state(call.node, name, ty) {
                // A move changes neither whether a wrapper has a value, nor which.
            } else if (model.tests && slot == THIS) || (is_pointer && !ty.is_rvalue_reference()) {
                // Code that tests for null allows for a moved-from value.
                self.push(Op::Hint(Hint::MayRefill { at }), span);
            } else if model.gives == Some(End::Only) {
                // Taking the value doesn't need it. A later use of the result does.
            } else if !may_be_empty {
                if !model.runs.is_empty()
                    && let Some(node) = operand.node
                {
                    self.need_stream(node);
                }
                self.need(operand.value, ty, operand.span);
            }
        }
        if !self.has_moves {
            return;
        }
        let Some(object) = call.object else { return };
        let Some(node) = object.node else { return };
        let shape = self.types.shape(object.parameter);
        let fills_wrapper = matches!(name, "operator=" | "emplace")
            && shape.is(Kind::Wrapper)
            && call.arguments.iter().map(|each| each.parameter.remove_cvref()).eq(shape.parts.iter().copied());
        let next = match name {
            "operator++" if shape.is(Kind::View) => self.sum(node).map(|position| position.plus(1)),
            _ => fills_wrapper.then_some(Term::Constant(1)),
        };
        self.hint_next_value(node, next);
    }

    /// Whether the call only takes the address of the argument in `slot`, as `std::tie` does, so that it may yet be
    /// refilled.
    fn only_takes_address(&self, call: &Call<'_, 'u>, model: &FunctionModel, slot: usize) -> bool {
        let is_mutable =
            slot != THIS && call.in_slot(slot).is_some_and(|operand| operand.parameter.is_mutable_reference());
        let wraps = |flow: &Flow| {
            flow.target.operand == Named::Result && flow.sources.iter().any(|source| source.reach == Reach::Address)
        };
        is_mutable
            && call.result_type.is_class()
            && self.types.may_borrow(call.result_type)
            && model.flows.iter().any(wraps)
    }

    /// An rvalue argument may be moved to any target of the call, and so may the elements of a moving iterator.
    fn add_moves_from_arguments(&self, call: &Call<'_, 'u>, mut targets: Vec<Node>, effects: &mut Vec<Effect>) {
        let types = self.types;
        if call.result.is_some() && call.result_type.is_class() {
            targets.push(Node::Argument(0, Level::Exact));
        }
        if call.object.is_some() {
            targets.push(Node::Argument(THIS as u16, Level::Exact));
        }
        // The overload of a method for rvalues may give away what its object holds.
        if let Some(object) = call.object
            && call.result_type.is_class()
            && call.is(|callee| callee.ty().is_rvalue_qualified() && !callee.is_const_method())
        {
            let from = Node::Argument(THIS as u16, Level::Exact);
            effects.push(Effect::Write { at: from, ty: types.written(object.parameter) });
            effects.push(Effect::Move { from, to: Node::Argument(0, Level::Exact) });
        }
        for (slot, operand) in (FIRST_PARAMETER as u16..).zip(&call.arguments) {
            let ty = operand.parameter;
            let is_taken = ty.remove_cvref().is_class()
                && (!ty.is_reference() || (ty.is_rvalue_reference() && !ty.is_const_reference()))
                && types.is_emptied_by_move(ty);
            // A tuple of rvalue references gives up what they name, as a moving iterator does.
            let gives_up = |&ty: &Type<'u>| {
                let shape = types.shape(ty);
                shape.moves_elements()
                    || (shape.is(Kind::Wrapper) && ty.template_arguments().into_iter().any(Type::is_rvalue_reference))
            };
            let reachable = types.reachable(ty);
            let mut move_from = |level, ty| {
                let from = Node::Argument(slot, level);
                effects.push(Effect::Write { at: from, ty });
                effects.extend(targets.iter().map(|&to| Effect::Move { from, to }));
            };
            if is_taken {
                move_from(Level::Exact, types.written(ty));
            }
            if reachable.iter().any(gives_up) {
                move_from(Level::Next, Symbol::ANY);
            }
            if reachable.iter().skip(1).any(gives_up) {
                move_from(Level::Beyond, Symbol::ANY);
            }
        }
    }

    /// A library may compare, hash or print any pointer that it doesn't merely pass on.
    fn add_comparisons(&self, call: &Call<'_, 'u>, model: &FunctionModel, effects: &mut Vec<Effect>) {
        let types = self.types;
        let is_algorithm = model.calls == Some(Calls::Now);
        let is_address = |ty: Type<'u>| ty.remove_cvref().is_data_pointer();
        let has_keys = call.object.is_some_and(|object| {
            let arguments = object.parameter.remove_cvref().template_arguments();
            types.is(object.parameter, Kind::Container) && arguments.len() > 2 && types.holds_pointers(arguments[0])
        });
        let mut passed = Vec::new();
        if !is_algorithm && !has_keys {
            passed.extend(model.sources().flat_map(|source| self.subjects(call, source.operand)));
        }
        let mut operands = self.subjects(call, Named::Arguments);
        if is_algorithm {
            operands.extend(self.subjects(call, Named::This));
        }
        for subject in operands {
            let TermRoot::Slot(slot) = subject else { continue };
            // A pointer to characters is taken as the text there.
            let is_text = slot.is_pointer && slot.ty.pointee().is_some_and(Type::is_byte);
            // A C function that names the type of an object reads or writes it.
            let is_typed = slot.ty.pointee().is_some_and(|pointee| !pointee.is_void())
                && call.is(|callee| callee.is_in_linkage_block() && !callee.ty().is_variadic());
            let is_passed =
                passed.iter().any(|other| matches!(other, TermRoot::Slot(other) if other.index == slot.index));
            let holds_addresses = types.traits(slot.ty).direct_parts.iter().any(|&part| is_address(part));
            let reachable = types.reachable(slot.ty);
            let holds = |it: Type<'u>, ty| {
                it.pointee().map(Type::remove_cvref) == Some(ty) || types.shape(it).parts.contains(&ty)
            };
            let walks_addresses = is_algorithm
                && types.shape(slot.ty).family != Family::Class
                && reachable[1..].iter().any(|&ty| is_address(ty) && reachable.iter().any(|&it| holds(it, ty)));
            let levels: &[Level] = match slot.is_pointer {
                true if walks_addresses => &[Level::Next],
                true if !is_text && !is_typed && !is_passed && !is_algorithm => &[Level::Inside],
                false if walks_addresses || (holds_addresses && !is_passed) => &[Level::Next, Level::Second],
                _ => &[],
            };
            effects.extend(levels.iter().map(|&level| Effect::Identify(Node::Argument(slot.index, level))));
        }
    }

    /// Adds the model's writes, and destroys what the changed objects own. Returns whether that may have side effects.
    fn add_changes(&mut self, call: &Call<'_, 'u>, model: &FunctionModel, effects: &mut Vec<Effect>) -> bool {
        let (tree, mut has_side_effects) = (self.tree, false);
        for (at, slot) in Vec::from_iter(model.changed().flat_map(|&term| self.places(call, term))) {
            let Some(slot) = slot else {
                has_side_effects = true;
                effects.push(Effect::Write { at, ty: Symbol::ANY });
                continue;
            };
            let is_exact = matches!(at, Node::Argument(_, Level::Exact));
            if is_exact && !slot.is_writable {
                continue;
            }
            let (shape, is_own) = (tree.types.shape(slot.ty), is_exact || slot.is_pointer);
            let is_typed = is_own || shape.is_smart_pointer() || shape.is(Kind::Stream);
            let ty = slot.ty.pointee_or_self();
            effects.push(Effect::Write { at, ty: if is_typed { tree.types.written(ty) } else { Symbol::ANY } });
            // A stream may have been given a buffer to write to.
            if is_own && shape.is(Kind::Stream) {
                effects.push(Effect::Write { at: Node::Argument(slot.index, Level::Next), ty: tree.types.written(ty) });
            }

            if call.is_construction() || shape.is(Kind::Stream) {
                continue;
            }
            let Some(at) = call.in_slot(slot.index.into()).and_then(|operand| operand.at) else { continue };
            has_side_effects |=
                tree.types.reachable(slot.ty).iter().any(|&ty| tree.code(ty, Special::Destroy).may_read());
            if is_own && !shape.is(Kind::View) {
                self.destroy(at, ty, call.span);
            } else if !is_own {
                let pointees = self.load(at, call.span);
                self.destroy_all(pointees, slot.ty, call.span);
            }
        }
        if model.refills
            && let Some(Operand { at: Some(at), parameter: ty, .. }) = call.object
        {
            has_side_effects |= tree.code(ty, Special::Destroy).may_read();
            self.destroy(at, ty, call.span);
        }
        has_side_effects
    }

    /// Lets the function objects escape that the call keeps, itself or by the constructor of what it makes.
    fn escape_kept_functions(&mut self, call: &Call<'_, 'u>, model: &FunctionModel) {
        let (types, span) = (self.types, call.span);
        let (holder, ty) = if let Some(Operand { at: Some(at), parameter, .. }) = call.object {
            (at, parameter)
        } else if let Some(at) = call.result {
            (at, call.result_type)
        } else if model.calls == Some(Calls::Later) {
            (self.world, call.result_type)
        } else {
            return;
        };
        let converts = model.sources().any(|source| source.is_converted);
        let may_forget_type = types.is(ty, Kind::Shared);
        if model.calls != Some(Calls::Later) && !converts && !may_forget_type {
            return;
        }
        let holder = self.inside(holder, span);
        for (operand, at) in call.spelled().filter_map(|operand| Some((operand, operand.at?))) {
            if model.calls == Some(Calls::Later) && !operand.parameter.is_pointer() {
                let is_made_here = operand.node.is_some_and(|node| self.is_made_here(node));
                self.erase(at, operand.parameter, (holder, ty), is_made_here, span);
            } else if converts {
                self.convert_into_library_type(at, operand.parameter, ty, holder, span);
            }
        }
        // A container or a wrapper may make a share in place.
        let payloads = if converts { self.tree.payloads(ty) } else { Vec::new() };
        if !payloads.is_empty() {
            self.escape_forwarded_deleter(call);
        }
        let is_adopted = |owned: Type<'u>| {
            payloads.iter().any(|payload| payload.is_void() || types.class_and_bases(owned).contains(payload))
        };
        // The last share may be destroyed by code that doesn't know the type of its object.
        for ty in call.types().map(Type::remove_cvref) {
            let owned = types.shape(ty).parts.first().copied().filter(|_| types.shape(ty).is_smart_pointer());
            if let Some(payload) = (if ty.is_pointer() { ty.pointee() } else { owned })
                && (may_forget_type || (!types.is(ty, Kind::Shared) && is_adopted(payload)))
                && self.tree.code(payload, Special::Destroy).may_read()
            {
                self.context.request(Work::Destructor(payload.remove_cvref(), erased_destructors()));
            }
        }
    }

    /// A pointer and a function that follows it may make a share with a deleter, which reaches all that they do.
    fn escape_forwarded_deleter(&mut self, call: &Call<'_, 'u>) {
        for pair in call.arguments.windows(2) {
            let [pointer, deleter] = [0, 1].map(|at| pair[at].parameter.remove_cvref());
            let is_function = deleter.refers_to_function()
                || self.types.is(deleter, Kind::Erased)
                || !self.tree.call_operators(deleter).is_empty();
            if is_function && (pointer.is_data_pointer() || pointer.kind() == CXType_NullPtr) {
                pair.iter().filter_map(|it| it.at).for_each(|at| self.push(Op::Unknown { at }, call.span));
                self.note_deleter(call);
            }
        }
    }
}
