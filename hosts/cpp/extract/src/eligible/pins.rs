//! What depends on the exact type of a function, and so keeps its signature as it is.

use clang_sys::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::eligible::Eligibility;
use crate::notes::Pin;
use crate::tree::{Cursor, Location, Node, Type, members, primary, symbol_of, with_overridden};

impl<'u> Eligibility<'u> {
    /// Keeps the signature of `function`, or one slot of it, since `what` holds because of the text `at`.
    pub fn pin(&self, function: Cursor<'u>, slot: Option<usize>, what: &str, at: Option<Location>) {
        let place = |at: Location| {
            let name = at.file.path().file_name()?.to_string_lossy().into_owned();
            Some((name, self.tree.text(at.file).source.line(at.offset) as usize))
        };
        // A template's parameters aren't those of its instantiations, if it has a pack.
        for function in [function].into_iter().chain(slot.is_none_or(|slot| slot == 0).then(|| primary(function))) {
            let (function, mut pins) = (symbol_of(function), self.pins.borrow_mut());
            let pin = || Pin { function, slot, what: what.into(), place: at.and_then(place) };
            pins.entry((function, slot)).or_insert_with(pin);
        }
    }

    /// Overload resolution in `code` isn't checked again after the edits, so this records the names that it calls.
    pub fn note_unchecked_calls(&self, code: &Node<'u>) {
        code.walk(&mut |node| {
            if let Some(callee) = node.callee()
                && !callee.is_copy_or_move()
                && !callee.is_standard()
            {
                self.unchecked.borrow_mut().entry(callee.name()).or_insert(node.location());
            }
        });
    }

    /// Pins the functions whose types some code inspects, and the overloads that an unchecked call chooses among.
    pub(super) fn pin_by_name(&self, functions_by_name: FxHashMap<String, FxHashSet<Cursor<'u>>>) {
        let mut inspected = FxHashMap::default();
        for &file in &self.tree.own_files {
            for (name, offset) in self.tree.text(file).inspected_names(self.tree.macros()) {
                inspected.entry(name).or_insert(Location { file, offset, is_in_macro: false });
            }
        }
        // Only such an overload can be the better match for an rvalue and the worse one for a const lvalue.
        let depends_on_value_category = |function: &Cursor<'u>| {
            let takes_reference = |ty: Type<'u>| ty.is_reference() && self.types.is_costly(ty);
            function.kind() == CXCursor_FunctionTemplate
                || (!function.is_copy_or_move() && function.ty().parameters().into_iter().any(takes_reference))
        };
        for (name, functions) in functions_by_name {
            let unchecked = self.unchecked.borrow().get(&name).copied();
            for &own in &functions {
                let sign = name.strip_prefix("operator").filter(|_| own.is_operator()).and_then(|sign| sign.get(..1));
                if let Some(&at) = inspected.get(&name) {
                    self.pin(own, None, "its type is asked for", Some(at));
                } else if let Some(&at) = sign.and_then(|sign| inspected.get(sign)) {
                    self.pin(own, Some(0), "its type may be asked for", Some(at));
                }
                if let Some(at) = unchecked
                    && functions.iter().any(|other| *other != own && depends_on_value_category(other))
                {
                    self.pin(own, None, "a call that isn't checked again chooses among its overloads", at);
                }
            }
        }
    }

    /// If one arm of the `?:` gave a reference, the other would be bound to, and no longer copied.
    pub(super) fn pin_arms(&self, conditional: &Node<'u>) {
        let arms = conditional.children.get(1..).unwrap_or_default();
        if !arms.iter().any(|arm| arm.unwrapped().callee().is_some_and(Cursor::is_copy_or_move)) {
            return;
        }
        for arm in arms {
            arm.walk(&mut |node| {
                if let Some(callee) = node.callee().filter(|&callee| self.may_be_getter(callee)) {
                    self.pin(callee, Some(0), "it is one arm of a `?:` that copies the other", node.location());
                }
            });
        }
    }

    /// The constructor of a base that `callee` stands for, if `class` inherits it. Any other base may be made after the
    /// arguments are passed, and before that constructor reads them.
    pub fn inherited(&self, callee: Cursor<'u>, class: Type<'u>) -> Cursor<'u> {
        let inherited = self.tree.inherited(callee, class);
        let count = |ty: Type<'u>| self.types.class_and_bases(ty).len();
        if inherited != callee && inherited.class().is_some_and(|base| count(class) > count(base.ty()) + 1) {
            self.pin(inherited, None, "a class with other bases inherits it", callee.location());
        }
        inherited
    }

    /// Pins `function` if its own declaration says that it can't change, and the virtual methods that it hides and
    /// might come to override.
    pub(super) fn pin_by_declaration(&self, function: Cursor<'u>) {
        let bases = function.class().map(|class| self.types.class_and_bases(class.ty()));
        let inherited = bases.into_iter().flatten().skip(1).filter_map(|base| base.declaration()).flat_map(members);
        let is_hidden_virtual = |other: &Cursor<'u>| {
            let [own, others] = [function, *other].map(|each| each.ty().parameters());
            other.is_virtual()
                && other.name() == function.name()
                && own != others
                && own.into_iter().map(|ty| ty.remove_cvref()).eq(others.into_iter().map(|ty| ty.remove_cvref()))
        };
        for hidden in inherited.filter(is_hidden_virtual) {
            self.pin(hidden, None, "a method that hides it would override it", function.location());
            self.pin(function, None, "it would override the method that it hides", hidden.location());
        }
        let is_special = function.is_copy_or_move() || function.is_copy_assignment() || function.is_defaulted();
        let is_foreign = |other: &Cursor<'u>| other.canonical().is_in_system_header();
        let obstacles = [
            (is_special || function.is_deleted(), "the language sets it"),
            (function.canonical().is_in_linkage_block(), "it has a language linkage"),
            (self.tree.has_explicit_object(function), "it has an explicit object"),
            (self.tree.has_other_kind(function), "another build declares it otherwise"),
            (self.shows_signature(function), "its body has it as text"),
            (with_overridden(function).iter().any(is_foreign), "a library declares it"),
        ];
        if let Some((_, what)) = obstacles.into_iter().find(|&(applies, _)| applies) {
            self.pin(function, None, what, function.location());
        }
    }

    /// Whether the body of `function` has its signature as text.
    pub fn shows_signature(&self, function: Cursor<'u>) -> bool {
        let Some((file, span)) = function.extent() else { return false };
        let (text, names) = (self.tree.text(file), ["__PRETTY_FUNCTION__", "__FUNCSIG__"]);

        let is_location = |node: &Node<'u>| {
            node.ty().declaration().is_some_and(|it| it.is_standard() && it.name() == "source_location")
        };
        text.words(span).any(|word| names.contains(&word) || self.tree.macros().brings(word, &names))
            || (self.tree.standard >= 20 && Node::new(function).any(&is_location))
    }
}
