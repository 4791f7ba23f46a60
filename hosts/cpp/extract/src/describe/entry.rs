//! The kinds of code that become a function of the facts, and how each begins.
//!
//! Slot 0 is for the result, slot 1 for `this`, and the parameters follow. An object is passed by its address.

use clang_sys::*;
use sysm_facts::{Hint, Op, Pointer, Storage, Variable};

use crate::body::{FIRST_PARAMETER, THIS};
use crate::describe::{
    Context, Described, Describer, THIS_POINTER, Value, Work, adoption, aliasing_share, changes_anything, channel,
    destructor, overrides, own_result, storage_of,
};
use crate::eligible::Storable;
use crate::tree::{Body, Closure, Cursor, Node, Special, Type, Unread, field_initialiser, is_closure, symbol_of};

pub(crate) fn describe<'u>(context: &Context<'u>, work: Work<'u>) -> Vec<Described> {
    match work {
        Work::Definition(cursor) if cursor.is_function() => {
            let node = Node::new(cursor);
            [function(context, &node)].into_iter().chain(own_result(context, &node)).collect()
        }
        Work::Definition(cursor) => vec![initialiser(context, &Node::new(cursor))],
        Work::Overrides(class) => overrides(context, class),
        Work::Destructor(class, symbol) => Vec::from_iter(destructor(context, class, symbol)),
        Work::Adopted(class) => Vec::from_iter(adoption(context, class)),
        Work::AliasingShare(payload) => Vec::from_iter(aliasing_share(context, payload)),
        Work::ChangesAnything(symbol) => vec![changes_anything(symbol)],

        Work::Channel(symbol) => vec![channel(context, symbol)],
    }
}

fn function<'u>(context: &Context<'u>, node: &Node<'u>) -> Described {
    let body = node.children.last().filter(|last| matches!(last.kind(), CXCursor_CompoundStmt | CXCursor_CXXTryStmt));
    let mut extent = body.and_then(|body| body.extent()).or_else(|| node.extent());
    if node.is_constructor()
        && let Some((file, span)) = &mut extent
    {
        let starts = node.expressions().filter_map(|child| child.start());
        span.start = starts.filter(|at| at.file == *file).map(|at| at.offset).fold(span.start, u32::min);
    }
    let class = node.class().map(Cursor::ty);
    let closure = class.and_then(|class| context.tree.closure(class));
    let slots = first_capture(node) + closure.as_ref().map_or(0, |closure| closure.captures.len() + 1);
    let whole = Body::new(context.tree, node, extent);
    let mut describer = Describer::new(context, &whole, symbol_of(node.cursor), slots);
    if let Some(class) = class {
        describer.declare_this(class);
    }
    describer.gaps.has_unknown_code = closure.is_none() && node.parent().is_some_and(is_closure);
    let detour = describer.open_detour();
    describer.track_variables();
    describer.scoped(|this| {
        if let Some(closure) = closure {
            this.declare_captures(&closure);
        }
        this.declare_parameters();
        let accumulator = this.declare_accumulator();
        match body {
            Some(body) => this.function_body(body),
            None if node.is_defaulted() => this.special_member_prologue(),
            // A coroutine runs in an order that isn't described, but its calls and what it makes still count.
            None => {
                this.gaps.has_unknown_code = true;
                for body in node.children.iter().filter(|it| it.kind() == CXCursor_UnexposedStmt) {
                    this.opaque(body);
                }
            }
        }
        accumulator.into_iter().for_each(|(object, sign)| this.sites.own_accumulator(object, sign));
    });
    describer.note_callers();
    // The members and bases are destroyed after the destructor's body, however that exits.
    if node.kind() == CXCursor_Destructor
        && let Some(class) = class
    {
        let (code, span) = (context.tree.code_of_parts(class, Special::Destroy), describer.span);
        let parts = describer.inside(THIS_POINTER, span);
        describer.run_destructors(parts, class, &code, span);
    }
    describer.finish_tracking();
    describer.guard_against_hidden_code(detour);
    describer.note_offered_sources();
    describer.finish()
}

fn first_capture(function: &Node<'_>) -> usize {
    FIRST_PARAMETER + function.argument_count() + usize::from(function.ty().is_variadic())
}

/// The initialiser of a global variable, or that of a field, which is a method.
fn initialiser<'u>(context: &Context<'u>, node: &Node<'u>) -> Described {
    let body = Body::new(context.tree, node, node.extent());
    let mut describer = Describer::new(context, &body, symbol_of(node.cursor), FIRST_PARAMETER);
    describer.sites.are_wanted = false;
    let span = describer.span;
    let target = match node.parent() {
        Some(class) if node.kind() == CXCursor_FieldDecl => {
            describer.declare_this(class.ty());
            describer.field(THIS_POINTER, node.cursor, span)
        }
        _ => describer.world,
    };
    if let Some(value) = node.expressions().next_back() {
        describer.define_at(target, node.ty(), value);
    }
    describer.finish()
}

impl<'c, 'u> Describer<'c, 'u> {
    /// Says which code that wasn't read may call the function.
    fn note_callers(&mut self) {
        let (context, function) = (self.context, self.subject.cursor);
        self.facts.expose(context.tree.unread_callers(function));
        if context.tree.has_explicit_object(function) {
            context.add_trait(Unread::PointsTo(symbol_of(function)));
        }
        if function.name() == "main" && function.parent().is_none_or(|scope| scope.kind() == CXCursor_TranslationUnit) {
            context.add_trait(Unread::HasMain);
        } else if matches!(context.tree.users_of(function), Some(Unread::UsesHeaders)) {
            context.add_trait(Unread::HasInterface);
        }
    }

    fn declare_this(&mut self, class: Type<'u>) {
        let (_, at) =
            self.facts.parameter(THIS, Variable::new("this", self.symbol(class), self.span).stored(Storage::Outside));
        self.names.this = Some(Value::object(at));
    }

    fn declare_captures(&mut self, closure: &Closure<'u>) {
        let first = first_capture(self.subject);
        for (slot, capture) in (first..).zip(&closure.captures) {
            let variable = Variable::new(&capture.variable.name(), self.symbol(capture.variable.ty()), self.span);
            let (_, at) = self.facts.parameter(slot, variable.stored(Storage::Outside));
            self.names.variables.insert(capture.variable, Value::object(at));
        }
        self.names.this = closure.this.map(|_| Value::object(Pointer((first + closure.captures.len()) as u32)));
    }

    fn declare_parameters(&mut self) {
        let subject = self.subject;

        // Through a `std::function` that takes a value, a reference is to an object that was made for the call.
        let holder = self.context.eligibility.holder_of(subject.cursor);
        let types = holder.map_or(subject.ty(), |holder| holder.signature).parameters();
        for (position, (parameter, ty)) in subject.parameters().into_iter().zip(types).enumerate() {
            let (slot, span) = (FIRST_PARAMETER + position, self.name_of(parameter));
            if !ty.is_reference() && !ty.is_class() {
                let at = self.declare_local(parameter, ty);
                self.store(at, ty.is_data_pointer().then_some(Pointer(slot as u32)), span);
                continue;
            }
            let (storage, object_type) = (storage_of(ty), parameter.ty().referent().unwrap_or(parameter.ty()));
            let (object, at) =
                self.facts.parameter(slot, Variable::new(&parameter.name(), self.symbol(ty), span).stored(storage));
            let owner = (storage != Storage::Outside).then_some(object);
            let is_const = object_type.is_const() || object_type.is_volatile();
            self.names.variables.insert(parameter, Value { owner, is_const, ..Value::object(at) });
            self.sites.parameters.insert(object, ty);
            if storage == Storage::Given {
                self.enter_scope(at, ty, owner, span);
                if !parameter.ty().is_reference() {
                    self.sites.consider_constant(parameter, object);
                }
                if let Some(candidate) = self.sites.parameter_as_reference(parameter, position) {
                    self.alias(candidate, object, self.world);
                }
            } else {
                if let Some(last) = self.sites.last_use_of(parameter) {
                    let (unchanged, at) = self.momentary_alias(parameter.ty(), at, span);
                    self.sites.overlook_state(&mut self.facts, unchanged);
                    self.sites.storable.insert(parameter, Storable { slot, last, unchanged, at });
                }
                self.enter_share(at, ty, owner);
            }
        }
    }

    fn function_body(&mut self, body: &Node<'u>) {
        let (block, handlers) = match (body.kind(), &body.children[..]) {
            (CXCursor_CXXTryStmt, [block, handlers @ ..]) => (block, handlers),
            _ => (body, &[][..]),
        };
        let run = |this: &mut Self| {
            this.special_member_prologue();
            this.statement(block);
        };
        self.sites.report.is_copy_operation = self.subject.is_copy();
        self.sites.report.is_getter = handlers.is_empty()
            && self.sites.are_wanted
            && self.context.eligibility.may_be_getter(self.subject.cursor)
            && !self.has_generic_code()
            && !self.varies_between_builds(self.span);
        if handlers.is_empty() {
            run(self)
        } else {
            self.try_block(handlers, run)
        }
        self.gaps.has_unknown_flow |=
            !self.control.cases.is_empty() || self.control.labels.values().any(|(_, is_placed)| !is_placed);
    }

    /// What the compiler puts before the body of a constructor, or makes the body of a defaulted copy or move.
    fn special_member_prologue(&mut self) {
        let (subject, span, this) = (self.subject, self.span, THIS_POINTER);
        let Some(class) = subject.class().map(Cursor::ty) else { return };
        if subject.is_defaulted() && subject.is_copy_or_move() {
            let (from, ty) = (Pointer(FIRST_PARAMETER as u32), self.symbol(class));
            self.run_copies_and_moves(from, this, &self.tree.code_of_parts(class, Special::CopyOrMove), span);
            self.run_destructors(this, class, &self.tree.code_of_parts(class, Special::Destroy), span);
            self.push(Op::Write { at: this, ty }, span);

            let copy = Op::Copy { from, to: this, site: None, has_pointers: true };
            self.push(if subject.is_move() { Op::Move { from, to: this, ty, has_pointers: true } } else { copy }, span);
            self.store(Pointer(0), Some(this), span);
        } else if subject.is_defaulted() && !matches!(subject.kind(), CXCursor_Constructor | CXCursor_Destructor) {
            // A defaulted comparison calls those of the bases and members.
            let compares =
                |&ty: &Type<'u>| !self.tree.methods_named(ty, &["operator==", "operator<", "operator<=>"]).is_empty();
            let shape = self.types.shape(class);
            self.gaps.has_unknown_code |=
                shape.parts.iter().any(|&part| self.types.reachable(part).iter().any(compares));
        } else if subject.is_constructor() {
            self.member_initialisers(class);
        }
    }

    /// They run in the order that the members are declared, after the bases, whatever order they are written in.
    fn member_initialisers(&mut self, class: Type<'u>) {
        let (fields, this, span) = (class.fields(), THIS_POINTER, self.span);
        let (mut bases, mut members, mut member) = (Vec::new(), Vec::new(), None);
        for child in &self.subject.children {
            if child.kind() == CXCursor_MemberRef {
                self.mark_visited(child);
                member = child.referenced();
            } else if child.is_expression() {
                match member.take() {
                    Some(field) => members.push((field, child)),
                    None => bases.push(child),
                }
            }
        }
        if let Some(first) = bases.first() {
            self.facts.statement(self.span_of(first));
        }
        let is_written = |ty: Type<'u>| bases.iter().any(|base| base.ty().remove_cvref() == ty.remove_cvref());
        let mut implied = self.types.shape(class).bases.clone();
        implied.retain(|&base| !is_written(base) && !is_written(class));
        self.unsequenced(bases.len() + implied.len(), false, |describer, at| match bases.get(at) {
            Some(base) => describer.define_at(this, base.ty(), base),
            None => describer.construct_by_default(this, implied[at - bases.len()], span),
        });
        if is_written(class) {
            return;
        }
        // A member of an anonymous union is no field of the class itself.
        self.gaps.has_unknown_flow |= members.iter().any(|(field, _)| !fields.contains(field));
        let indirect_fields = members.iter().map(|&(field, _)| field).filter(|field| !fields.contains(field));
        for field in fields.iter().copied().chain(indirect_fields) {
            match members.iter().find(|(written, _)| *written == field) {
                Some(&(_, value)) => {
                    let span = self.span_of(value);
                    self.facts.statement(span);
                    let at = self.field(this, field, span);
                    let made = self.written_field(at, field, span);
                    self.define_at(made, field.ty(), value);
                    self.push(Op::Hint(Hint::MayRefill { at }), span);
                }
                // In a macro, an initialiser can't be told from a part of the type, so the default constructor is
                // described too.
                None if field_initialiser(field).is_some() => {
                    if field.location().is_some_and(|at| at.is_in_macro) {
                        self.construct_by_default(this, field.ty(), span);
                    }
                    self.call_on(self.context.callee(field, false), this, span);
                }
                None if !field.ty().is_reference() => {
                    let parts = self.inside(this, span);
                    self.construct_by_default(parts, field.ty(), span);
                }
                None => {}
            }
        }
    }
}
