//! The arguments of a call, as the facts have them.

use clang_sys::*;
use sysm_base::Span;
use sysm_facts::{Argument, Depth, Passing, Pointer, Storage, Symbol};
use sysm_models::Kind;

use crate::describe::Describer;
use crate::tree::{Cursor, Mode, Type};

impl<'u> Describer<'_, 'u> {
    /// The argument for a parameter of type `ty`, unless that takes no address.
    pub fn argument(&self, at: Pointer, ty: Type<'u>) -> Option<Argument> {
        let (passing, object) = match ty.pointee() {
            Some(pointee) if pointee.is_function() => return None,
            Some(pointee) if ty.is_pointer() => {
                let is_wide = matches!(pointee.kind(), CXType_WChar | CXType_Char16 | CXType_Char32);
                let is_text = pointee.is_const() && (pointee.is_byte() || is_wide);
                (if is_text { Passing::Constant } else { Passing::Address }, pointee)
            }
            Some(referent) if referent.is_const() => (Passing::Constant, referent),
            Some(referent) => (if ty.is_rvalue_reference() { Passing::Offered } else { Passing::Mutable }, referent),
            None if ty.is_class() => (Passing::Given, ty),
            None => return None,
        };
        Some(self.passed(at, passing, object))
    }

    pub fn passed(&self, at: Pointer, passing: Passing, ty: Type<'u>) -> Argument {
        let (types, mut argument) = (self.types, Argument::new(at, passing));
        let shape = types.shape(ty);

        let is_constant_view = shape.is(Kind::View)
            && (shape.pointees.first().is_some_and(|&viewed| viewed.is_const() && types.is_leaf(viewed))
                || self.tree.is_named(ty, "std::basic_string_view"));
        // An exception that is passed as its library base class may be of a derived class that holds pointers.
        let may_be_derived = shape.is(Kind::Plain) && ty.is_non_pod_class() && passing != Passing::Given;
        argument.depth = if types.is_leaf(ty) && !may_be_derived {
            Depth::Leaf
        } else if is_constant_view {
            Depth::View
        } else {
            Depth::Deep
        };
        argument.ty = if ty.remove_cvref().is_void() { Symbol::ANY } else { self.symbol(ty) };
        argument
    }

    pub fn this_argument(&self, method: Cursor<'u>, at: Pointer) -> Option<Argument> {
        let class = method.parent().filter(|class| class.is_class() && !method.is_static_method())?;
        let mut argument =
            self.passed(at, if method.is_const_method() { Passing::Constant } else { Passing::Mutable }, class.ty());
        if method.is_virtual() {
            argument.depth = Depth::Deep;
        }
        Some(argument)
    }

    pub fn result_argument(&self, at: Pointer, ty: Type<'u>) -> Option<Argument> {
        Some(if ty.is_class() { self.passed(at, Passing::Result, ty) } else { Argument::new(at, Passing::Result) })
    }

    /// The further arguments of a closure's call operator. `name` is the call, if its uses of them are to count there.
    pub fn captures(
        &mut self,
        method: Cursor<'u>,
        closure_at: Pointer,
        is_made_here: bool,
        name: Option<Span>,
    ) -> Vec<Option<Argument>> {
        let Some(class) = method.parent().map(Cursor::ty) else { return Vec::new() };
        let Some(closure) = self.tree.closure(class).filter(|_| method.name() == "operator()") else {
            return Vec::new();
        };
        let span = name.unwrap_or(self.span);
        let known =
            if is_made_here { self.names.captured.get(&class).cloned().unwrap_or_default() } else { Vec::new() };
        let (own, held) = (self.inside(closure_at, span), self.load(closure_at, span));
        let captures = closure.captures.iter().map(|capture| Some((capture.mode, Some(capture.variable.ty()))));
        let mut arguments = Vec::new();
        for (index, capture) in captures.chain([closure.this.map(|mode| (mode, None))]).enumerate() {
            let exact = known.get(index).copied().flatten();
            arguments.push(capture.map(|(mode, ty)| {
                let at = exact.unwrap_or_else(|| match mode {
                    Mode::Reference => held,
                    // A copy that might become a reference is also an object that the closure points to.
                    Mode::Copy if method.is_const_method() && ty.is_some_and(|ty| self.types.is_costly(ty)) => {
                        self.union([own, held], span)
                    }
                    Mode::Copy => own,
                    Mode::Either => self.union([own, held], span),
                });
                let mut argument =
                    ty.map_or(Argument::new(at, Passing::Mutable), |ty| self.passed(at, Passing::Mutable, ty));
                let name = if exact.is_some() && ty.is_some() { name } else { None };
                (argument.name, argument.cast) = (name, name);
                argument
            }));
        }
        arguments
    }

    /// An argument of type `ty` that may be anything in `pool`, or a copy or a view of that.
    pub fn argument_from_pool(&mut self, pool: Pointer, ty: Type<'u>, span: Span) -> Option<Argument> {
        let types = self.types;
        if ty.is_pointer() || !ty.remove_cvref().is_class() && !ty.remove_cvref().is_pointer() {
            return self.argument(pool, ty);
        }
        let needs_temporary = !ty.is_reference() || types.may_borrow(ty) || ty.remove_cvref().is_pointer();
        let made = needs_temporary.then(|| self.allocate(self.symbol(ty), Storage::Temporary, span));
        if let Some(made) = made
            && types.holds_pointers(ty)
        {
            let contents =
                if types.may_borrow(ty) || ty.remove_cvref().is_pointer() { pool } else { self.load(pool, span) };
            self.store(made, Some(contents), span);
        }
        let at = self.union(made.into_iter().chain(ty.referent().map(|_| pool)), span);
        self.argument(at, ty)
    }
}
