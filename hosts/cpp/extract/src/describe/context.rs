//! What all the functions of one translation unit share.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::hash::Hash;

use clang_sys::*;
use rustc_hash::{FxHashMap, FxHashSet};
use sysm_facts::{Callee, Symbol, Target};

use crate::eligible::Eligibility;
use crate::tree::{Cursor, Memo, Tree, Type, Types, Unread, overriders_of, symbol_of};

/// Something to describe as a function of the facts.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Work<'u> {
    /// A function's definition, or the initialiser of a global variable or of a field.
    Definition(Cursor<'u>),
    /// The thunks by which virtual calls reach a class's methods.
    Overrides(Type<'u>),
    /// The destruction of an object that is thrown or type-erased, under this symbol.
    Destructor(Type<'u>, Symbol),
    /// The construction of an object that a share will own.
    Adopted(Type<'u>),
    /// The release of a share of this library type, which may in fact own some other object.
    AliasingShare(Type<'u>),

    /// Something under this symbol that may change anything, such as another thread or a deleter.
    ChangesAnything(Symbol),
    /// A use of a file or a stream that may have another thread at its other end, under this symbol.
    Channel(Symbol),
}

pub(crate) struct Context<'u> {
    pub tree: &'u Tree<'u>,
    pub types: &'u Types<'u>,
    pub eligibility: &'u Eligibility<'u>,
    pub facts: RefCell<sysm_facts::Unit>,
    /// How many fields and global variables have each of libclang's names.
    namesakes: RefCell<FxHashMap<Symbol, usize>>,
    objects: Memo<Cursor<'u>, Symbol>,
    /// Whether a class has a private member that might be sealed.
    pub(super) sealable: Memo<Type<'u>, bool>,
    keys: Memo<(Cursor<'u>, bool), Symbol>,
    requested: RefCell<FxHashSet<Work<'u>>>,
    pending: RefCell<VecDeque<Work<'u>>>,
}

impl<'u> Context<'u> {
    pub fn new(eligibility: &'u Eligibility<'u>) -> Self {
        let (tree, (facts, namesakes, objects, sealable, keys, requested, pending)) =
            (eligibility.tree, Default::default());
        Context { tree, types: &tree.types, eligibility, facts, namesakes, objects, sealable, keys, requested, pending }
    }

    pub fn add_trait(&self, unread: Unread<'_>) {
        self.add_traits([unread.symbol()]);
    }

    pub fn add_traits(&self, traits: impl IntoIterator<Item = Symbol>) {
        self.facts.borrow_mut().traits.extend(traits);
    }

    /// Queues `work`, unless it has been requested before.
    pub fn request(&self, work: Work<'u>) {
        if self.requested.borrow_mut().insert(work) {
            self.pending.borrow_mut().push_back(work);
        }
    }

    /// Ensures that `work` is never described.
    pub fn skip(&self, work: Work<'u>) {
        self.requested.borrow_mut().insert(work);
    }

    pub fn next_work(&self) -> Option<Work<'u>> {
        self.pending.borrow_mut().pop_front()
    }

    /// The key for a call of `function`, which has no model.
    pub fn callee(&self, function: Cursor<'u>, is_virtual: bool) -> Symbol {
        let key = self.spelled_callee(function, is_virtual);
        self.note_unspelled_call(function);
        // Only a call in the text shows which argument is the object.
        if self.tree.has_explicit_object(function) { Symbol::ANY } else { key }
    }

    /// The key for a call whose arguments are all in the text.
    pub fn spelled_callee(&self, function: Cursor<'u>, is_virtual: bool) -> Symbol {
        self.keys.get((function, is_virtual), || {
            // The standard library's bodies aren't described, since they use fields that the models don't have.
            let definition = if function.kind() == CXCursor_FieldDecl { Some(function) } else { function.definition() };
            if let Some(body) = definition
                && !function.is_standard()
            {
                self.request(Work::Definition(body));
            }
            let target = if is_virtual {
                Target::Overridden(overriders_of(function))
            } else if function.canonical().is_in_system_header() || function.location().is_none() {
                Target::Library(symbol_of(function))
            } else {
                Target::Own(symbol_of(function))
            };
            if is_virtual && let Some(class) = function.parent() {
                self.request(Work::Overrides(class.ty().remove_cvref()));
            }
            self.key_unless(&self.tree.qualified_name(function), target, self.tree.unread_bodies(function, is_virtual))
        })
    }

    /// The key for a call of a library's `function` whose body isn't to count.
    pub fn unseen(&self, function: Cursor<'u>) -> Symbol {
        self.key(
            &self.tree.qualified_name(function),
            Target::Library(Symbol::named(("unseen", function.unique_name()))),
        )
    }

    pub fn key(&self, name: &str, target: Target) -> Symbol {
        self.key_unless(name, target, Vec::new())
    }

    /// The key of a callee that is unknown if the program has any of the traits `unread_bodies`.
    pub fn key_unless(&self, name: &str, target: Target, unread_bodies: Vec<Symbol>) -> Symbol {
        let mut callee = Callee::new(name, target);
        callee.unread_bodies = unread_bodies;
        self.facts.borrow_mut().callee(callee)
    }

    /// The symbol of a field or a global variable. libclang's name for one leaves out some of a template's arguments.
    pub fn object_symbol(&self, object: Cursor<'u>) -> Symbol {
        self.objects.get(object.canonical(), || {
            let (name, mut namesakes) = (symbol_of(object), self.namesakes.borrow_mut());
            let count = namesakes.entry(name).or_default();
            *count += 1;
            Symbol::named((name, Some(*count - 1)))
        })
    }
}
