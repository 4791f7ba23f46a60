//! The program's functions that a library calls before it returns.

use std::ops::Range;

use clang_sys::*;
use sysm_base::Span;
use sysm_facts::{Argument, Op, Passing, Pointer, Storage, Symbol};
use sysm_models::{Calls, Kind, Operand as Named};

use super::operands::{Call, Operand};
use crate::describe::Describer;
use crate::tree::{Cursor, Family, Node, Special, Type, has_user_body};

/// What a call of a library's function object does, besides reading.
#[derive(Clone, Copy, PartialEq)]
enum Does {
    /// It gives a part of an argument, or what that points to.
    GivePart,
    ChangeItself,
    Anything,
}

impl<'u> Describer<'_, 'u> {
    /// Describes what the library's function calls back, and gives an object that holds what those calls return.
    /// `may_call_anything` says that it has no model to tell what it does with function objects.
    pub fn library_callbacks(&mut self, call: &Call<'_, 'u>, may_call_anything: bool) -> Option<Pointer> {
        let (tree, span, calls) = (self.tree, call.span, call.model.and_then(|model| model.calls));

        let calls_objects = may_call_anything || calls.is_some();
        let mut functions = Vec::new();
        // The program may specialise a sealed library's templates for any type.
        if call.is(|callee| tree.is_sealed(callee)) || call.types().any(|ty| tree.involves_program(ty)) {
            functions.extend(call.callee.iter().flat_map(|&callee| tree.callbacks(callee).to_vec()));
            // An aggregate is initialised with no constructor call, but its default member initialisers run.
            let aggregates =
                self.built_by(call).into_iter().filter(|&(made, _)| tree.types.shape(made).constructors.is_empty());
            functions.extend(aggregates.flat_map(|(made, _)| tree.code(made, Special::Default).functions.clone()));
            // The library may reach these by a table or a virtual call, which no name in its bodies shows.
            if calls_objects {
                let operators = call.operands().flat_map(|operand| tree.call_operators(operand.parameter));
                functions.extend(operators.filter(|operator| !functions.contains(operator)).collect::<Vec<_>>());
            }
        }
        // With no body to search, assume that any virtual method of an argument is called with what the others point
        // to.
        let has_several = call.operands().filter(|operand| operand.at.is_some()).count() > 1;
        if may_call_anything && has_several {
            for operand in call.operands() {
                let methods = tree.methods_of(tree.types.class_and_bases(operand.parameter.pointee_or_self()));
                functions.extend(methods.filter(|method| method.is_virtual() && method.argument_count() > 0));
            }
        }
        let (named, is_indirect) = self.function_arguments(call, calls_objects);
        functions.extend(named);
        let objects = if calls == Some(Calls::Now) { self.library_function_objects(call) } else { Vec::new() };
        if functions.is_empty() && !is_indirect && objects.is_empty() {
            return None;
        }
        let results = self.scratch(span);
        let pool = self.pool(call.operands(), results, span);
        let receivers = self.receivers(call, results);
        for &(operand, ty, does) in &objects {
            if let (Does::ChangeItself, Some(at)) = (does, operand.at) {
                let at = self.reach(at, span);
                self.push(Op::Write { at, ty: tree.types.written(ty) }, span);
            } else {
                self.store(results, Some(pool), span);
            }
        }
        let is_indirect = is_indirect || objects.iter().any(|&(.., does)| does == Does::Anything);
        for function in functions.into_iter().filter(|function| function.kind() != CXCursor_Destructor) {
            let class = function.parent().map(|class| class.ty().remove_cvref());
            let is_its_object = |operand: &&Operand<'_, 'u>| {
                class.is_some_and(|class| tree.types.class_and_bases(operand.parameter).contains(&class))
            };
            match call.operands().find(is_its_object) {
                Some(object)
                    if function.name() == "operator()" && call.operands().filter(is_its_object).count() == 1 =>
                {
                    let others = self.pool(call.operands().filter(|other| !is_its_object(other)), results, span);
                    let is_made_here = object.node.is_some_and(|node| self.is_made_here(node));
                    self.run_on_pool(function, (object.at.unwrap_or(pool), is_made_here), others, results, span);
                }
                _ if function.is_constructor() && self.forward_to(call, function, receivers, results) => {}
                _ => {
                    let makes = matches!(function.kind(), CXCursor_Constructor | CXCursor_FieldDecl)
                        || function.is_copy_or_move();
                    let is_shared = |class: &Type<'u>| {
                        let mut payloads = call.operands().flat_map(|operand| tree.payloads(operand.parameter));
                        !makes && payloads.any(|payload| tree.types.class_and_bases(payload).contains(class))
                    };
                    let marked = class.filter(is_shared).map(|class| self.pointer_into_share(class, span));
                    let this = self.union([if makes { receivers } else { pool }].into_iter().chain(marked), span);
                    self.call_back(function, this, pool, results, span);
                }
            }
        }
        if is_indirect {
            let arguments = [Argument::new(results, Passing::Result), Argument::new(pool, Passing::Address)];
            self.push_call(Symbol::ANY, arguments.map(Some).into(), span);
        }
        if may_call_anything {
            let returned = self.load(results, span);
            self.store(receivers, Some(returned), span);
        }
        Some(results)
    }

    fn built_by(&self, call: &Call<'_, 'u>) -> Vec<(Type<'u>, Range<usize>)> {
        let built = call.model.map(|model| self.tree.built_by(model, call.holder().remove_cvref(), &call.parameters()));
        built.unwrap_or_default()
    }

    /// The arguments that the library can call, but whose bodies are its own and so aren't among the callbacks.
    fn library_function_objects<'n>(&self, call: &Call<'n, 'u>) -> Vec<(Operand<'n, 'u>, Type<'u>, Does)> {
        let (tree, mut found) = (self.tree, Vec::new());
        for &operand in call.spelled() {
            let mut pending = vec![operand.parameter.remove_cvref()];
            while let Some(ty) = pending.pop() {
                let (shape, class) = (tree.types.shape(ty), ty.declaration().filter(|_| ty.is_class()));
                let entry =
                    |method: &str| tree.models.function_named(&format!("{}::{method}", tree.qualified_name(class?)), 1);
                let does = match (shape.family, entry("operator()")) {
                    _ if ty.kind() == CXType_MemberPointer && !ty.refers_to_function() => Does::GivePart,
                    // A class of the program's may inherit its call operator.
                    (Family::Class, _) => {
                        pending.extend(tree.types.class_and_bases(ty).into_iter().filter(|&it| !tree.is_described(it)));
                        continue;
                    }
                    (Family::Modelled(Kind::Erased), _) => continue,
                    (Family::Modelled(_), Some(model)) => {
                        let mut changed = model.changed();
                        match (changed.clone().next(), model.flows.is_empty()) {
                            (None, true) => continue,
                            (None, false) => Does::GivePart,
                            (_, true) if changed.all(|term| term.operand == Named::This) => Does::ChangeItself,
                            _ => Does::Anything,
                        }
                    }
                    (Family::Modelled(_), None) if !tree.declares(ty, "operator()") => continue,
                    // `std::ref` of a function object.
                    (Family::Modelled(Kind::View), None) => {
                        pending.extend(shape.pointees.iter().map(|it| it.remove_cvref()));
                        continue;
                    }
                    (Family::Modelled(_), None) => Does::Anything,
                    (Family::Unknown, _) if entry("operator*").is_none() => Does::Anything,
                    _ => continue,
                };
                found.push((operand, ty, does));
            }
        }
        found
    }

    /// Whether the object stores its comparator, its hash or its deleter as a function.
    pub fn keeps_function(&self, call: &Call<'_, 'u>) -> bool {
        let types = self.types;
        let Some(shape) = call.object.map(|object| types.shape(object.parameter)) else { return false };
        let is_code = |ty: &Type<'u>| ty.refers_to_function() || types.is(*ty, Kind::Erased);
        shape.model.is_some_and(|model| shape.parts.iter().skip(1 + usize::from(model.is_map)).any(is_code))
            && (shape.is_any(&[Kind::Container, Kind::Unique])
                || shape.parts.get(1).is_some_and(|&adapted| types.is(adapted, Kind::Container)))
    }

    pub fn is_made_here(&self, node: &Node<'u>) -> bool {
        node.any(&|part| part.kind() == CXCursor_LambdaExpr && part.ty() == node.ty().remove_cvref())
            || node.unwrapped().referenced().and_then(|variable| self.names.object_of(variable)).is_some()
    }

    /// The functions that arguments name, and whether the call may run one that none names.
    fn function_arguments(&self, call: &Call<'_, 'u>, calls_objects: bool) -> (Vec<Cursor<'u>>, bool) {
        let (types, mut named, mut is_indirect) = (self.types, Vec::new(), false);
        let model = |function: Cursor<'u>| self.tree.model(function, None, function.argument_count());
        // A thread that is made in place keeps its function too.
        let makes_guard = self.built_by(call).iter().any(|&(made, _)| types.is(made, Kind::Guard));
        let is_erasing =
            makes_guard || call.model.is_some_and(|model| matches!(model.calls, Some(Calls::Later | Calls::This)));
        for (position, operand) in call.operands().enumerate().filter(|(_, operand)| operand.node.is_some()) {
            let is_code = |ty: Type<'u>| ty.refers_to_function() || types.is(ty, Kind::Erased);
            let inner = operand.node.map(|node| node.unwrapped()).map(|node| match &node.children[..] {
                [function] if node.unary_operator() == CXUnaryOperator_AddrOf => function.unwrapped(),
                _ => node,
            });
            let function = inner.and_then(Node::named);
            let shape = types.shape(operand.parameter);
            let is_wrapped = !matches!(shape.family, Family::Class | Family::Closure)
                && shape.pointees.iter().any(|&pointee| is_code(pointee));
            let is_manipulator =
                operand.parameter.refers_to_function() && call.model.is_some_and(|model| !model.runs.is_empty());
            match function.filter(|function| function.is_function()) {
                Some(_) if is_erasing => {}
                Some(function) if !function.is_standard() && model(function).is_none() => named.push(function),
                // A library's function that only looks at its arguments, or a manipulator of its own, adds nothing.
                Some(function) => {
                    is_indirect |=
                        calls_objects && !model(function).is_some_and(|it| it.only_reads() && it.flows.is_empty())
                }
                None if position == 0 && self.keeps_function(call) => is_indirect = true,
                None => {
                    is_indirect |=
                        (calls_objects && !is_erasing && (is_code(operand.parameter.remove_cvref()) || is_wrapped))
                            || is_manipulator
                }
            }
        }
        (named, is_indirect)
    }

    /// A pointer to all that is reachable from the operands, or from the library's `own` storage.
    fn pool<'o>(&mut self, operands: impl Iterator<Item = &'o Operand<'o, 'u>>, own: Pointer, span: Span) -> Pointer
    where
        'u: 'o,
    {
        let mut pointers = vec![own];
        for (operand, at) in operands.filter_map(|operand| Some((operand, operand.at?))) {
            let inside = self.inside(at, span);
            let is_leaf = self.types.is_leaf(operand.parameter.pointee_or_self());
            pointers.push(if is_leaf { inside } else { self.reach(inside, span) });
        }
        let own_reach = self.reach(own, span);
        self.union(pointers.into_iter().chain([own_reach]), span)
    }

    /// A pointer to each place where the call may construct or assign an object.
    fn receivers(&mut self, call: &Call<'_, 'u>, own: Pointer) -> Pointer {
        let (types, span) = (self.types, call.span);
        let owns_elements = |ty: Type<'u>| types.is_any(ty, &[Kind::Container, Kind::Wrapper, Kind::Text]);
        let is_to_container = call.model.is_some() && call.object.is_some_and(|object| owns_elements(object.parameter));
        let is_factory = call.model.is_some_and(|model| model.copies.is_some());
        let arguments = if is_to_container || is_factory { &[][..] } else { &call.arguments };
        let operands = call.object.iter().chain(arguments).filter_map(|operand| Some((operand.at?, operand.parameter)));
        let mut pointers = vec![own];
        for (at, ty) in operands.chain(call.result.map(|at| (at, call.result_type))) {
            let inside = self.inside(at, span);
            let is_constant = ty.pointee().is_some_and(Type::is_const);
            // What `make_shared` makes lies behind its result.
            let is_handle = is_factory && call.object.is_none() && types.shape(ty).is_smart_pointer();
            if !is_constant && !is_handle {
                pointers.push(inside);
            }
            if !owns_elements(ty) || types.shape(ty).has_reference {
                let held = self.load(at, span);
                pointers.push(self.inside(held, span));
            }
        }
        self.union(pointers, span)
    }

    /// Runs `constructor` on the very arguments that an `emplace` forwards, if it is the one that they go to.
    fn forward_to(&mut self, call: &Call<'_, 'u>, constructor: Cursor<'u>, receivers: Pointer, own: Pointer) -> bool {
        let (class, span) = (constructor.parent().map(|class| class.ty().remove_cvref()), call.span);
        let built = self.built_by(call);
        let mut targets = built.iter().filter(|(target, _)| Some(target.remove_cvref()) == class);
        let (Some((_, given)), None) = (targets.next(), targets.next()) else { return false };

        let takes_them = !given.is_empty() && given.len() <= constructor.ty().parameters().len();
        if constructor.is_copy_or_move() || !has_user_body(constructor) || !takes_them {
            return false;
        }
        let declared = constructor.parameters();
        let mut argument = |this: &mut Self, position: usize, ty: Type<'u>| {
            let Some(operand) = call.arguments[given.clone()].get(position) else {
                return this.default_argument(*declared.get(position)?, ty, span).and_then(|at| this.argument(at, ty));
            };
            let (at, from) = (operand.at?, operand.parameter.remove_cvref());
            let inside = this.inside(at, span);
            if ty.is_reference() && this.types.class_and_bases(from).contains(&ty.remove_cvref()) {
                return this.argument(at, ty);
            }
            let borrows = from != ty.remove_cvref()
                && (from.element().is_some() || this.types.may_borrow(ty) || this.tree.is_described(ty));
            let mut pointers = Vec::new();
            if this.types.holds_pointers(from) {
                pointers.push(this.load(at, span));
            }
            if from != ty.remove_cvref() && (this.tree.is_described(from) || this.tree.is_described(ty)) {
                pointers.push(this.load(own, span));
            }
            if borrows && !this.tree.is_described(ty) {
                pointers.push(inside);
            }
            let contents = this.union(pointers, span);
            if ty.is_pointer() {
                return this.argument(contents, ty);
            }
            let made = this.allocate(this.symbol(ty), Storage::Temporary, span);
            this.store(made, Some(contents), span);
            if operand.parameter.is_rvalue_reference() {
                this.push(Op::Move { from: at, to: made, ty: this.symbol(from), has_pointers: false }, span);
            }
            let at = if ty.is_reference() && from != ty.remove_cvref() && !this.types.is_leaf(from) {
                this.union([made, inside], span)
            } else {
                made
            };
            this.argument(at, ty)
        };
        self.run(constructor, (receivers, false), &mut argument, own, span);
        if self.context.eligibility.options.signatures {
            self.note_emplaced(constructor, &call.arguments[given.clone()]);
        }
        true
    }

    /// A call of `function` on `this`, with anything in `pool` as its arguments. What it returns goes into `results`.
    pub fn call_back(&mut self, function: Cursor<'u>, this: Pointer, pool: Pointer, results: Pointer, span: Span) {
        let class = function.class().map(Cursor::ty);
        let function = class.map_or(function, |class| self.context.eligibility.inherited(function, class));
        let is_compiler_written = function.is_function() && !has_user_body(function);
        match class {
            Some(class) if is_compiler_written && function.is_copy() => {
                self.run_copies(pool, this, &self.tree.code(class, Special::CopyOrMove), span)
            }
            Some(class) if is_compiler_written && function.is_move() => {
                self.run_copies_and_moves(pool, this, &self.tree.code(class, Special::CopyOrMove), span)
            }
            Some(class) if is_compiler_written && function.is_constructor() => {
                self.construct_by_default(this, class, span)
            }
            _ if function.is_deleted() => {}
            _ => self.run_on_pool(function, (this, false), pool, results, span),
        }
    }
}
