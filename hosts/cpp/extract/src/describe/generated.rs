//! The functions of the facts that no text spells: what a virtual call, a release or another thread may run.

use clang_sys::*;
use sysm_base::Span;
use sysm_facts::{Argument, Builder, Object, Op, Passing, Path, Pointer, Site, Symbol, Target, Variable};

use crate::body::FIRST_PARAMETER;
use crate::describe::{
    Context, Described, Describer, THIS_POINTER, destructors_behind, destructors_of, erased_destructors,
    library_overriders, other_threads, result_of, storage_of,
};
use crate::notes::never_runs;
use crate::tree::{Body, Cursor, Node, Special, Type, Unread, has_user_body, overriders_of, with_overridden};

/// A function that `describe` fills in, and that has the name of `declaration`.
fn generated<'u>(
    context: &Context<'u>,
    declaration: Cursor<'u>,
    (symbol, slots): (Symbol, usize),
    describe: impl FnOnce(&mut Describer<'_, 'u>, Span),
) -> Described {
    let node = Node::leaf(declaration);
    let body = Body::new(context.tree, &node, None);
    let mut describer = Describer::new(context, &body, symbol, slots);
    describe(&mut describer, Span::default());
    describer.finish()
}

/// A thunk for each virtual method, under the symbol of each method that it overrides.
pub(super) fn overrides<'u>(context: &Context<'u>, class: Type<'u>) -> Vec<Described> {
    let (tree, mut described) = (context.tree, Vec::new());
    for method in tree.index.methods(class).into_iter().filter(|it| it.is_virtual() && it.kind() != CXCursor_Destructor)
    {
        let (family, is_library) = (with_overridden(method), method.is_in_system_header());
        let own =
            |symbol, passes_arguments| thunk(context, method, context.callee(method, false), symbol, passes_arguments);
        // A library's template may override the program's method, and isn't edited with it.
        if is_library && context.eligibility.options.signatures {
            let pin = |&own| context.eligibility.pin(own, None, "a library overrides it", method.location());
            family.iter().for_each(pin);
        }
        let owners = family.iter().filter_map(|it| it.parent()).filter(|it| it.is_in_system_header() && !is_library);
        described.extend(owners.map(|owner| own(library_overriders(&tree.qualified_name(owner)), false)));
        // The library may override its pure virtual methods in code that isn't seen.
        if !method.is_pure_virtual() || is_library {
            described.extend(family.iter().map(|&overridden| own(overriders_of(overridden), true)));
        }
        if is_library && method.definition().is_some() {
            described.push(thunk(context, method, context.unseen(method), overriders_of(method), true));
        }
    }
    let mut bases = tree.types.class_and_bases(class);
    bases.retain(|&base| tree.types.is_polymorphic(base) || !tree.is_described(base));
    described.extend(bases.into_iter().filter_map(|base| destructor(context, class, destructors_of(base))));
    described
}

/// A function under `symbol` that calls `key`, with its own arguments or else with anything.
fn thunk<'u>(context: &Context<'u>, method: Cursor<'u>, key: Symbol, symbol: Symbol, passes_on: bool) -> Described {
    let (ty, parameters) = (method.ty(), method.ty().parameters());
    generated(context, method, (symbol, FIRST_PARAMETER + parameters.len() + 1), |this, span| {
        let mut arguments =
            vec![this.result_argument(Pointer(0), ty.result()), this.this_argument(method, THIS_POINTER)];
        for (slot, ty) in (FIRST_PARAMETER..).zip(parameters) {
            let (_, own) = this.facts.parameter(slot, Variable::new("", this.symbol(ty), span).stored(storage_of(ty)));
            arguments.push(this.argument(if passes_on { own } else { this.world }, ty));
        }
        if ty.is_variadic() {
            arguments.push(Some(Argument::new(Pointer(arguments.len() as u32), Passing::Address)));
        }
        let mut call = sysm_facts::Call::new(key, arguments);
        call.is_spelled = passes_on;
        this.push(Op::Call(Box::new(call)), span);
    })
}

pub(super) fn destructor<'u>(context: &Context<'u>, ty: Type<'u>, symbol: Symbol) -> Option<Described> {
    let (class, types, code) = (ty.declaration()?, context.types, context.tree.code(ty, Special::Destroy));
    // A share of a polymorphic base can be cast to one of a library's class, which seems to have no destructor.
    let has_library_base =
        || types.class_and_bases(ty).into_iter().any(|base| !context.tree.is_described(base) && types.is_costly(base));
    if (!code.functions.is_empty() || code.is_unknown) && (symbol == erased_destructors() || has_library_base()) {
        context.add_traits([Site::erases_destructor()]);
    }
    Some(generated(context, class, (symbol, FIRST_PARAMETER), |this, span| {
        this.destroy(THIS_POINTER, ty, span);
        if types.is_polymorphic(ty) && !types.shape(ty).is_final && !class.is_in_system_header() {
            let name = class.name();
            let subclassers = context.tree.subclassers_of(class).into_iter().chain([Unread::Derives(&name)]);
            let target = Target::Registered(Symbol::named("no destructor"));
            let key = context.key_unless("a virtual destructor", target, subclassers.map(Unread::symbol).collect());
            this.call_on(key, THIS_POINTER, span);
        }
    }))
}

pub(super) fn aliasing_share<'u>(context: &Context<'u>, payload: Type<'u>) -> Option<Described> {
    let release = |this: &mut Describer<'_, 'u>, span| this.run_registered_destructors(erased_destructors(), span);
    Some(generated(context, payload.declaration()?, (destructors_behind(payload), 1), release))
}

/// Runs each constructor on an object that a share is to own, which shows whether one keeps a plain pointer to it.
pub(super) fn adoption<'u>(context: &Context<'u>, class: Type<'u>) -> Option<Described> {
    let symbol = Symbol::named(("adopted", class.name()));
    context.add_traits([never_runs(symbol)]);
    Some(generated(context, class.declaration()?, (symbol, 1), |this, span| {
        let (at, methods) = (this.pointer_into_share(class, span), context.tree.index.methods(class));
        this.construct_by_default(at, class, span);
        for constructor in methods.into_iter().filter(|&each| each.is_constructor() && has_user_body(each)) {
            let (mut given, results) = (Vec::new(), this.scratch(span));
            let mut argument = |this: &mut Describer<'_, 'u>, _, ty| {
                given.push(this.scratch(span));
                this.argument(given[given.len() - 1], ty)
            };
            this.run(constructor, (at, false), &mut argument, results, span);
            for argument in given {
                this.escape_contents(argument, span);
            }
        }
    }))
}

/// What `method` returns, if that is a reference to its class or a base. Its summary would often be less exact.
pub(super) fn own_result<'u>(context: &Context<'u>, method: &Node<'u>) -> Option<Described> {
    let (class, result) = (method.class()?.ty(), method.ty().result().referent()?);
    context.types.class_and_bases(class).contains(&result.remove_cvref()).then(|| {
        let (mut body, span) =
            (Builder::new(result_of(method.cursor), &method.name(), FIRST_PARAMETER), Span::default());
        body.push(Op::Store { at: Pointer(0), value: THIS_POINTER }, span);
        if !Body::new(context.tree, method, method.extent()).only_returns_this() {
            let value = body.borrow(Object::WORLD, span);
            body.push(Op::Store { at: Pointer(0), value }, span);
        }
        Described { function: body.finish(span), text: None }
    })
}

/// A body that may change all that other code can reach.
pub(super) fn changes_anything(symbol: Symbol) -> Described {
    let (mut body, span) = (Builder::new(symbol, "unknown code", 0), Span::default());
    let world = body.borrow(Object::WORLD, span);
    let at = body.follow(world, Path::Inside, span);
    body.push(Op::Write { at, ty: Symbol::ANY }, span);
    Described { function: body.finish(span), text: None }
}

pub(super) fn channel(context: &Context<'_>, symbol: Symbol) -> Described {
    let (mut body, span) = (Builder::new(symbol, "another thread", FIRST_PARAMETER), Span::default());
    let key = context.key("another thread", Target::Registered(other_threads()));
    body.push(Op::Call(Box::new(sysm_facts::Call::new(key, Vec::new()))), span);
    Described { function: body.finish(span), text: None }
}
