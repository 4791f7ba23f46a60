//! Which overloads a function calls, and which type traits it evaluates. An edit that changes a type must leave both as
//! they are.

use std::collections::BTreeSet;

use clang_sys::*;
use sysm_facts::Symbol;
use sysm_models::Home;

use crate::eligible::Eligibility;
use crate::tree::{CallForm, Cursor, Node, Type, is_closure, is_local, members, with_overridden};

impl<'u> Eligibility<'u> {
    /// A hash that changes if a call in `function` resolves to another overload or instantiation of the program's. It
    /// stays the same if a parameter of class type becomes a `const&`, or a copy becomes a move.
    pub(crate) fn overloads(&self, function: &Node<'u>) -> Symbol {
        let mut calls = Vec::new();
        function.walk(&mut |node| {
            let Some(callee) = node.callee().filter(|&it| !it.is_copy_or_move() && !self.tree.may_copy(it)) else {
                return;
            };
            let parameters = callee.ty().parameters();
            let is_modelled =
                self.tree.model_of_call(&CallForm::of(node)).and_then(|it| it.home).is_some_and(Home::is_sealed);
            if !callee.is_standard() && !is_modelled {
                let form = CallForm::of(node);
                let casts = form.arguments.iter().map(|argument| self.cast_type(argument));
                let object = form.object.and_then(|object| self.cast_type(object.node()?));
                // The only function of its name may come to take a reference with no `const`.
                let signature = match self.is_alone(callee) {
                    true => Symbol::named(self.tree.qualified_name(callee)),
                    false => signature(callee, object, &Vec::from_iter(casts)),
                };
                return calls.push(Symbol::named((signature, self.template_rank(callee))));
            }
            // Without `const`, a method may give a proxy that points into its object, as those of `vector<bool>` do.
            if callee.kind() == CXCursor_CXXMethod
                && !matches!(callee.name().trim_start_matches('c'), "begin" | "end")
                && callee.ty().result().is_class()
                && self.types.holds_pointers(callee.ty().result())
            {
                calls.push(Symbol::named(callee.name()));
            }
            // The library may overload on the constness of a pointee, and may choose among the program's overloads.
            let addresses = parameters.iter().filter(|ty| ty.is_reference() && ty.remove_cvref().is_data_pointer());
            calls.extend(addresses.map(|ty| Symbol::named(ty.remove_cvref().name())));
            let mut types = parameters.into_iter().chain([node.ty()]).chain(callee.parent().map(Cursor::ty));
            if is_modelled || types.any(|ty| self.tree.involves_program(ty)) {
                let callbacks = self.tree.callbacks(callee);
                let others = callbacks.iter().filter(|callback| !callback.is_copy_or_move());
                calls.extend(BTreeSet::from_iter(others.map(|&it| signature(it, None, &[]))));
            }
        });
        Symbol::named(calls)
    }

    /// A hash that changes with the value of a trait, a concept, `sizeof` or `noexcept` in `function`, or with how many
    /// methods that overrides.
    pub(crate) fn constants(&self, function: &Node<'u>) -> Symbol {
        let (mut values, mut tags) = (Vec::new(), Vec::new());
        function.walk(&mut |node| match node.kind() {
            CXCursor_UnaryExpr | CXCursor_ConceptSpecializationExpr | CXCursor_RequiresExpr => {
                values.push(node.integer())
            }
            CXCursor_DeclRefExpr if node.ty().is_integer() => {
                let is_constant = |named: &Cursor<'u>| {
                    named.kind() == CXCursor_EnumConstantDecl || (named.ty().is_const() && !is_local(*named))
                };
                if node.referenced().as_ref().is_some_and(is_constant) {
                    values.push(node.integer());
                }
            }
            CXCursor_CallExpr if node.ty().is_class() && node.ty().is_pod() => {
                let is_tag = |class: Cursor<'u>| &*self.tree.qualified_name(class) == "std::integral_constant";
                let class_and_bases = self.types.class_and_bases(node.ty()).into_iter();
                tags.extend(class_and_bases.filter(|ty| ty.declaration().is_some_and(is_tag)).map(Type::name));
            }
            _ => {}
        });
        Symbol::named((values, tags, with_overridden(function.cursor).len()))
    }

    /// Whether `function` is the program's, and is neither overloaded nor in a template.
    fn is_alone(&self, function: Cursor<'u>) -> bool {
        let is_plain =
            [function].into_iter().chain(function.scopes()).all(|it| it.template().is_none() && !is_closure(it));
        if !is_plain || function.is_in_system_header() || function.is_constructor() || function.is_operator() {
            return false;
        }
        let name = function.name();
        let namesakes = match function.class() {
            Some(class) => self.tree.members_named(class, |other| other == name),
            None => self.tree.index.named(&name),
        };
        !namesakes.is_empty() && namesakes.iter().all(|other| other.canonical() == function.canonical())
    }

    /// Which of the templates of its name `function` comes from. They may differ in their constraints alone.
    fn template_rank(&self, function: Cursor<'u>) -> Option<usize> {
        let template = function.template().filter(|it| it.kind() == CXCursor_FunctionTemplate)?;
        let offset = template.canonical().location()?.offset;
        let scope = function.class();
        let namesakes = scope.map_or_else(|| self.tree.index.named(&template.name()), members);
        let earlier = namesakes.iter().filter(|it| it.location().is_some_and(|at| at.offset < offset));
        Some(earlier.filter(|it| it.name() == template.name()).count())
    }

    /// The type of `operand`, if that is a `std::move` or the like.
    fn cast_type(&self, operand: &Node<'u>) -> Option<Type<'u>> {
        let call = operand.unwrapped();
        let callee = call.callee()?;
        let model = self.tree.model(callee, None, call.argument_count())?;
        if model.casts { callee.ty().result().referent() } else { None }
    }
}

/// `object` and `casts` have the types of the operands that are cast to rvalues.
fn signature(function: Cursor<'_>, object: Option<Type<'_>>, casts: &[Option<Type<'_>>]) -> Symbol {
    // A new `std::move` is meant to pick the overload for rvalues. One that was there picks by its operand's `const`.
    let category =
        |takes_rvalue: bool, cast: Option<Type<'_>>| (takes_rvalue && cast.is_none(), cast.is_some_and(Type::is_const));
    let describe = |(position, ty): (usize, Type<'_>)| {
        let is_mutable = !ty.is_rvalue_reference() && ty.is_mutable_reference();
        let category = category(ty.is_rvalue_reference(), casts.get(position).copied().flatten());
        // A closure's name has its position, which an edit shifts.
        (is_mutable, category, ty.remove_cvref().name().split("(lambda").next().map(String::from))
    };
    let name = if function.parent().is_some_and(is_closure) { None } else { Some(function.name()) };
    let this = (function.is_const_method(), category(function.ty().is_rvalue_qualified(), object));
    Symbol::named((name, this, Vec::from_iter(function.ty().parameters().into_iter().enumerate().map(describe))))
}
