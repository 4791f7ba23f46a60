//! Private members, and the ways in which code that isn't described may change one or end its object.

use std::collections::BTreeMap;

use clang_sys::*;
use sysm_facts::{Member, Symbol};
use sysm_models::Kind;

use crate::describe::Context;
use crate::tree::{Cursor, Family, Special, Type, Unread, symbol_of};

/// The trait of a unit that has a pointer to the member `field`.
fn is_pointed_to(field: Cursor<'_>) -> Symbol {
    Symbol::named(("pointer to member", symbol_of(field)))
}

/// The trait of a unit in which an object of the type `class` may be replaced by an operation that doesn't show its type.
fn is_disguised(class: Symbol) -> Symbol {
    Symbol::named(("disguised", class))
}

impl<'u> Context<'u> {
    /// `None` unless `field` is private, and its address can only be had by its name.
    pub fn member(&self, field: Cursor<'u>) -> Option<Box<Member>> {
        let class = field.class().filter(|class| self.may_be_sealed(field) && !class.is_in_system_header())?;
        let (class, name) = (self.types.symbol(class.ty()), field.name());
        let unread = [Unread::Names(&name), Unread::Selects(&name)].map(Unread::symbol);
        let exposures = [is_pointed_to(field), is_disguised(class)].into_iter().chain(unread).collect();
        Some(Box::new(Member { symbol: Symbol::named((symbol_of(field), class)), class, exposures }))
    }

    /// The implicit constructors and assignments of its class run its own on all of the object, and not on the member.
    fn may_be_sealed(&self, field: Cursor<'u>) -> bool {
        let runs_code = |special| !self.tree.code(field.ty(), special).functions.is_empty();
        self.eligibility.options.signatures
            && field.kind() == CXCursor_FieldDecl
            && field.is_private()
            && field.ty().is_class()
            && self.types.is_costly(field.ty())
            && ![Special::Default, Special::CopyOrMove, Special::Destroy].into_iter().any(runs_code)
    }

    fn has_members(&self, class: Type<'u>) -> bool {
        self.sealable.of_object(class, |class| {
            self.types.shape(class).family == Family::Class
                && class.fields().into_iter().any(|it| self.may_be_sealed(it))
        })
    }

    pub fn note_pointer_to_member(&self, field: Cursor<'u>) {
        self.add_traits([is_pointed_to(field)]);
    }

    /// Code that isn't described may assign or end whatever a value of type `ty` leads to.
    pub fn disguise(&self, ty: Type<'u>) {
        if self.eligibility.options.signatures {
            let reachable = self.types.reachable(ty);
            let classes = reachable.iter().filter(|&&class| self.has_members(class));
            self.add_traits(Vec::from_iter(classes.map(|&class| is_disguised(self.types.symbol(class)))));
        }
    }

    /// The facts of each type that has been given a symbol, with who else may own each class that has members.
    pub fn type_table(&self) -> BTreeMap<Symbol, sysm_facts::Type> {
        let (types, mut named) = (self.types, Vec::new());
        let described = if self.eligibility.options.signatures { types.described_with_parts() } else { Vec::new() };
        for owner in described {
            let shape = types.shape(owner);
            if types.is_polymorphic(owner) || matches!(shape.family, Family::Unknown | Family::Modelled(Kind::Guard)) {
                self.disguise(owner);
            }
            let Some(class) =
                owner.declaration().filter(|it| shape.family == Family::Class && !it.is_in_system_header())
            else {
                continue;
            };
            let traits = types.traits(owner);
            let owned = traits.parts.iter().filter(|&&part| self.has_members(part));
            named.extend(owned.map(|&part| (types.symbol(part), Unread::Names(&class.name()).symbol())));
        }
        let mut table = types.table();
        for (class, name) in named {
            table.entry(class).or_default().unread_owners.insert(name);
        }
        table
    }
}
