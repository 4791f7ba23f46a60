//! The kinds of code that become a function of the facts, and how each begins.
//!
//! Slot 0 is for the result, slot 1 for `this`, and the parameters follow. An object is passed by its address.

use clang_sys::*;
use sysm_base::Span;
use sysm_facts::{Argument, Hint, Op, Passing, Pointer, Storage, Symbol, Target, Variable};

use crate::body::{FIRST_PARAMETER, THIS};
use crate::describe::{
    Context, Described, Describer, Value, Work, changes_anything, channel, destructors_behind, destructors_of,
    erased_destructors, library_overriders, thrown_destructors,
};
use crate::eligible::{Sink, Storable};
use crate::tree::{
    Body, Closure, Cursor, Node, Special, Type, Unread, field_initialiser, has_user_body, is_closure, overriders_of,
    symbol_of, with_overridden,
};

pub(crate) fn describe<'u>(context: &Context<'u>, work: Work<'u>) -> Vec<Described> {
    match work {
        Work::Definition(cursor) if cursor.is_function() => vec![function(context, &Node::new(cursor))],
        Work::Definition(cursor) => vec![initialiser(context, &Node::new(cursor))],
        Work::Overrides(class) => overrides(context, class),
        Work::ErasedDestructor(class) => Vec::from_iter(destructor(context, class, erased_destructors())),
        Work::Adopted(class) => Vec::from_iter(adoption(context, class)),
        Work::AliasingShare(payload) => Vec::from_iter(aliasing_share(context, payload)),
        Work::ChangesAnything(symbol) => vec![changes_anything(symbol)],
        Work::ThrownDestructor(class) => Vec::from_iter(destructor(context, class, thrown_destructors())),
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
    let slots = FIRST_PARAMETER
        + node.argument_count()
        + usize::from(node.ty().is_variadic())
        + closure.as_ref().map_or(0, |closure| closure.captures.len() + 1);
    let whole = Body::new(context.tree, node, extent);
    let mut describer = Describer::new(context, &whole, symbol_of(node.cursor), slots);
    if let Some(class) = class {
        describer.declare_this(class);
    }
    describer.gaps.has_unknown_code = closure.is_none() && node.parent().is_some_and(is_closure);
    describer.track_variables();
    describer.scoped(|this| {
        if let Some(closure) = closure {
            this.declare_captures(&closure);
        }
        this.declare_parameters();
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
    });
    describer.note_callers();
    // The members and bases are destroyed after the destructor's body, however that exits.
    if node.kind() == CXCursor_Destructor
        && let Some(class) = class
    {
        let (code, span) = (context.tree.code_of_parts(class, Special::Destroy), describer.span);
        let parts = describer.inside(Pointer(THIS as u32), span);
        describer.run_destructors(parts, class, &code, span);
    }
    describer.finish_tracking();
    describer.guard_against_hidden_code();
    describer.finish()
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
            describer.field(Pointer(THIS as u32), node.cursor, span)
        }
        _ => describer.world,
    };
    if let Some(value) = node.expressions().next_back() {
        describer.full_expression(|this| this.initialise(target, node.ty(), value, Sink::Stored));
    }
    describer.finish()
}

/// A thunk for each virtual method, under the symbol of each method that it overrides.
fn overrides<'u>(context: &Context<'u>, class: Type<'u>) -> Vec<Described> {
    let mut described = Vec::new();
    for method in context
        .tree
        .index
        .methods(class)
        .into_iter()
        .filter(|method| method.is_virtual() && method.kind() != CXCursor_Destructor)
    {
        // A library's template may override the program's method, and isn't edited with it.
        if method.is_in_system_header() && context.eligibility.options.signatures {
            context.eligibility.keep_signatures(with_overridden(method));
        }
        let mut symbols = Vec::new();
        for overridden in with_overridden(method) {
            symbols.push(overriders_of(overridden));
            if let Some(owner) = overridden.parent()
                && owner.is_in_system_header()
                && !method.is_in_system_header()
            {
                described.push(thunk(context, method, library_overriders(&context.tree.qualified_name(owner)), false));
            }
        }
        // The library may override its pure virtual methods in code that isn't seen.
        if !method.is_pure_virtual() || method.is_in_system_header() {
            described.extend(symbols.into_iter().map(|symbol| thunk(context, method, symbol, true)));
        }
        if method.is_in_system_header() && method.definition().is_some() {
            described.push(unseen_overrider(context, method));
        }
    }
    let bases = context
        .types
        .class_and_bases(class)
        .into_iter()
        .filter(|&base| context.types.is_polymorphic(base) || !context.tree.is_described(base));
    described.extend(bases.filter_map(|base| destructor(context, class, destructors_of(base))));
    described
}

fn thunk<'u>(context: &Context<'u>, method: Cursor<'u>, symbol: Symbol, passes_arguments: bool) -> Described {
    thunk_to(context, method, context.callee(method, false), symbol, passes_arguments)
}

fn unseen_overrider<'u>(context: &Context<'u>, method: Cursor<'u>) -> Described {
    let target = Target::Library(Symbol::named(("unseen", method.unique_name())));
    thunk_to(context, method, context.key(&context.tree.qualified_name(method), target), overriders_of(method), true)
}

fn thunk_to<'u>(
    context: &Context<'u>,
    method: Cursor<'u>,
    key: Symbol,
    symbol: Symbol,
    passes_arguments: bool,
) -> Described {
    let (node, span) = (Node::leaf(method), Span::default());
    let parameters = method.ty().parameters();
    let body = Body::new(context.tree, &node, None);
    let mut describer = Describer::new(context, &body, symbol, FIRST_PARAMETER + parameters.len() + 1);
    let mut arguments = vec![
        describer.result_argument(Pointer(0), method.ty().result()),
        describer.this_argument(method, Pointer(THIS as u32)),
    ];
    for (slot, ty) in (FIRST_PARAMETER..).zip(parameters) {
        let storage = storage_of(ty);
        let (_, own) = describer.facts.parameter(slot, Variable::new("", describer.symbol(ty), span).stored(storage));
        arguments.push(describer.argument(if passes_arguments { own } else { describer.world }, ty));
    }
    let rest = Pointer(arguments.len() as u32);
    if method.ty().is_variadic() {
        arguments.push(Some(Argument::new(rest, Passing::Address)));
    }
    let mut call = sysm_facts::Call::new(key, arguments);
    call.is_spelled = passes_arguments;
    describer.push(Op::Call(Box::new(call)), span);
    describer.finish()
}

fn destructor<'u>(context: &Context<'u>, class: Type<'u>, symbol: Symbol) -> Option<Described> {
    let node = Node::leaf(class.declaration()?);
    let body = Body::new(context.tree, &node, None);
    let mut describer = Describer::new(context, &body, symbol, FIRST_PARAMETER);
    describer.destroy(Pointer(THIS as u32), class, Span::default());
    if context.types.is_polymorphic(class) && !context.types.shape(class).is_final && !node.is_in_system_header() {
        let name = node.name();
        let subclassers = context.tree.subclassers_of(node.cursor).into_iter().chain([Unread::Derives(&name)]);
        let target = Target::Registered(Symbol::named("no destructor"));
        let key = context.key_unless("a virtual destructor", target, subclassers.map(Unread::symbol).collect());
        describer.call_on(key, Pointer(THIS as u32), Span::default());
    }
    Some(describer.finish())
}

fn aliasing_share<'u>(context: &Context<'u>, payload: Type<'u>) -> Option<Described> {
    let node = Node::leaf(payload.declaration()?);
    let body = Body::new(context.tree, &node, None);
    let mut describer = Describer::new(context, &body, destructors_behind(payload), 1);
    describer.run_registered_destructors(erased_destructors(), Span::default());
    Some(describer.finish())
}

/// Runs each constructor on an object that a share is to own, which shows whether one keeps a plain pointer to it.
fn adoption<'u>(context: &Context<'u>, class: Type<'u>) -> Option<Described> {
    let (node, span) = (Node::leaf(class.declaration()?), Span::default());
    let body = Body::new(context.tree, &node, None);
    let mut describer = Describer::new(context, &body, Symbol::named(("adopted", class.name())), 1);
    let at = describer.pointer_into_share(class, span);
    describer.construct_by_default(at, class, span);
    for constructor in
        context.tree.index.methods(class).into_iter().filter(|each| each.is_constructor() && has_user_body(*each))
    {
        let (mut given, results) = (Vec::new(), describer.scratch(span));
        let mut argument = |this: &mut Describer<'_, 'u>, _, ty| {
            given.push(this.scratch(span));
            this.argument(given[given.len() - 1], ty)
        };
        describer.run(constructor, at, false, &mut argument, results, span);
        for argument in given {
            let held = describer.load(argument, span);
            describer.escape(Some(held), span);
        }
    }
    Some(describer.finish())
}

fn storage_of(parameter: Type<'_>) -> Storage {
    match parameter.referent() {
        Some(_) if parameter.is_rvalue_reference() => Storage::Offered,
        None if parameter.is_class() => Storage::Given,
        _ => Storage::Outside,
    }
}

impl<'c, 'u> Describer<'c, 'u> {
    fn finish(mut self) -> Described {
        self.note_offered_sources();
        let text = self.sites.finish(&mut self.facts, !self.gaps.has_unknown_flow && !self.gaps.has_unknown_code);
        if self.body.subject.has_internal_linkage() {
            self.facts.hide();
        }
        Described { function: self.facts.finish(self.body.whole()), text: self.body.file.zip(text) }
    }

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
        let first = FIRST_PARAMETER + self.subject.argument_count() + usize::from(self.subject.ty().is_variadic());
        for (slot, capture) in (first..).zip(&closure.captures) {
            let variable = Variable::new(&capture.variable.name(), self.symbol(capture.variable.ty()), self.span);
            let (_, at) = self.facts.parameter(slot, variable.stored(Storage::Outside));
            self.names.variables.insert(capture.variable, Value::object(at));
        }
        self.names.this = closure.this.map(|_| Value::object(Pointer((first + closure.captures.len()) as u32)));
    }

    fn declare_parameters(&mut self) {
        let subject = self.subject;

        for (position, (parameter, ty)) in subject.parameters().into_iter().zip(subject.ty().parameters()).enumerate() {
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
                self.sites.consider_constant(parameter, object);
                if let Some(candidate) = self.sites.parameter_as_reference(parameter, position) {
                    self.alias(candidate, object, self.world);
                }
            } else {
                if self.sites.may_only_store(parameter) {
                    let (unchanged, at) = self.momentary_alias(parameter.ty(), at, span);
                    self.sites.storable.insert(parameter, Storable { slot, unchanged, at });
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
        self.sites.report.is_getter = self.context.eligibility.options.signatures
            && handlers.is_empty()
            && self.sites.only_returns_a_field(block);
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
        let (subject, span, this) = (self.subject, self.span, Pointer(THIS as u32));
        let Some(class) = subject.class().map(Cursor::ty) else { return };
        if subject.is_defaulted() && subject.is_copy_or_move() {
            let (from, ty) = (Pointer(FIRST_PARAMETER as u32), self.symbol(class));
            self.run_copies_and_moves(from, this, &self.tree.code_of_parts(class, Special::CopyOrMove), span);
            self.run_destructors(this, class, &self.tree.code_of_parts(class, Special::Destroy), span);
            self.push(Op::Write { at: this, ty }, span);
            let takes = subject.is_move();
            self.push(
                if takes {
                    Op::Move { from, to: this, ty, has_pointers: true }
                } else {
                    Op::Copy { from, to: this, site: None, has_pointers: true }
                },
                span,
            );
            self.store(Pointer(0), Some(this), span);
        } else if subject.is_defaulted()
            && subject.kind() != CXCursor_Constructor
            && subject.kind() != CXCursor_Destructor
        {
            // A defaulted comparison calls those of the bases and members.
            self.gaps.has_unknown_code |= self.types.shape(class).parts.iter().any(|&part| {
                self.types
                    .reachable(part)
                    .iter()
                    .any(|&ty| !self.tree.methods_named(ty, &["operator==", "operator<", "operator<=>"]).is_empty())
            });
        } else if subject.is_constructor() {
            self.member_initialisers(class);
        }
    }

    /// They run in the order that the members are declared, after the bases, whatever order they are written in.
    fn member_initialisers(&mut self, class: Type<'u>) {
        let (fields, this, span) = (class.fields(), Pointer(THIS as u32), self.span);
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
        self.unsequenced(bases.len(), false, |describer, index| {
            describer
                .full_expression(|describer| describer.initialise(this, bases[index].ty(), bases[index], Sink::Stored));
        });
        if bases.iter().any(|base| base.ty().remove_cvref() == class.remove_cvref()) {
            return;
        }
        for &base in self
            .types
            .shape(class)
            .bases
            .iter()
            .filter(|base| bases.iter().all(|written| written.ty().remove_cvref() != base.remove_cvref()))
        {
            self.construct_by_default(this, base, span);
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
                    self.full_expression(|describer| describer.initialise(at, field.ty(), value, Sink::Stored));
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
