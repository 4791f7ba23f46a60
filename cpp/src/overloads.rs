//! Which of the program's functions a function calls. An edit that changes a type must leave that as it is.

use std::collections::BTreeSet;

use clang_sys::*;
use sysm_facts::Symbol;

use crate::clang::{Cursor, Node, Type};
use crate::context::Context;
use crate::types::is_closure;

impl<'u> Context<'u> {
    /// A number that changes if a call in `function` goes to another overload or instantiation of the program's.
    /// It doesn't if a parameter of a class becomes a `const&`, or a copy becomes a move.
    pub(crate) fn overloads(&self, function: &Node<'u>) -> Symbol {
        let mut calls = Vec::new();
        function.walk(&mut |node| {
            let callee = node.referenced().filter(|callee| node.kind() == CXCursor_CallExpr && callee.is_function());
            let Some(callee) = callee.filter(|callee| !callee.is_transfer()) else { return };
            let parameters = callee.ty().parameters();
            if !callee.is_standard() {
                return calls.push(signature(callee));
            }
            // The library may tell a pointer from one to const, and may choose among the program's overloads.
            let addresses = parameters.iter().filter(|ty| ty.referent().is_some() && ty.plain().is_data_pointer());
            calls.extend(addresses.map(|ty| Symbol::named(ty.plain().name())));
            if parameters
                .into_iter()
                .chain([node.ty()])
                .chain(callee.parent().map(Cursor::ty))
                .any(|ty| self.types.involved(ty).iter().any(|&ty| self.is_readable(ty)))
            {
                let callbacks = self.callbacks(callee);
                calls.extend(BTreeSet::from_iter(
                    callbacks.iter().filter(|callback| !callback.is_transfer()).map(|&callback| signature(callback)),
                ));
            }
        });
        Symbol::named(calls)
    }
}

fn signature(function: Cursor<'_>) -> Symbol {
    let describe = |ty: Type<'_>| {
        let is_mutable = !ty.is_rvalue_reference() && ty.referent().is_some_and(|referent| !referent.is_const());
        // A closure's name has its position, which an edit shifts.
        (is_mutable, ty.plain().name().split("(lambda").next().map(String::from))
    };
    let name = Some(function.name()).filter(|_| !function.parent().is_some_and(is_closure));
    Symbol::named((
        name,
        function.is_const_method(),
        Vec::from_iter(function.ty().parameters().into_iter().map(describe)),
    ))
}
