//! One type by itself. A library's is known by its model; any other class by its members.

use clang_sys::*;
use rustc_hash::FxHashMap;
use sysm_models::{Home, Kind, Models, TypeModel};

use super::boxed::boxes;
use super::contents::{listed, pointees};
use super::memberwise::{is_memberwise, may_vary};
use crate::tree::{Cursor, Entity, Text, TokenKind, Type, attributes, has_user_body, is_closure, library, members};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Family {
    /// A number, or another type that can't point to an object.
    #[default]
    NoPointee,
    Pointer,
    Array,
    Modelled(Kind),
    Closure,
    Class,
    Unknown,
}

#[derive(Default)]
pub(crate) struct Shape<'u> {
    pub family: Family,
    pub model: Option<&'u TypeModel>,
    /// The types that it contains or owns.
    pub parts: Vec<Type<'u>>,
    /// What its own pointers and references lead to, as far as its type says.
    pub pointees: Vec<Type<'u>>,
    pub has_reference: bool,
    pub is_incomplete: bool,
    pub is_polymorphic: bool,
    pub is_final: bool,
    /// It has a destructor that may do something.
    pub has_destructor: bool,
    /// It has a copy or move operation that the compiler didn't write, or that a template could stand in for.
    pub has_user_copy_or_move: bool,
    /// It has a constructor or an assignment that is a template, and might take an object of its own class.
    pub has_forwarding: bool,
    /// A copy may differ from a move for another cause than those and the `written` ones.
    pub has_unseen_copying: bool,
    /// Its hand-written copies and moves, unless all could be `= default`. For an instantiation they are its template's.
    pub written: Vec<Cursor<'u>>,
    /// Its hand-written copy may duplicate what its fields point to.
    pub is_owner: bool,
    /// The fields of an owner whose pointees are among its `parts` in their place.
    pub boxes: Vec<Cursor<'u>>,
    pub has_move: bool,
    /// Another build gives it a field or a constructor that this one lacks.
    pub has_other_construction: bool,
    /// The names that it declares under an `#if`, each with whether it is no function's.
    pub conditional_members: Vec<(String, bool)>,
    /// `gsl::Pointer` says that it is a view.
    pub is_declared_view: bool,
    /// `gsl::Owner` says that it owns what its methods point to.
    pub is_declared_owner: bool,
    pub bases: Vec<Type<'u>>,
    /// All but those for copies and moves. For an instantiation they are its template's.
    pub constructors: Vec<Cursor<'u>>,
}

impl<'u> Shape<'u> {
    pub fn is(&self, kind: Kind) -> bool {
        self.family == Family::Modelled(kind)
    }

    pub fn is_any(&self, kinds: &[Kind]) -> bool {
        matches!(self.family, Family::Modelled(kind) if kinds.contains(&kind))
    }

    pub fn is_smart_pointer(&self) -> bool {
        self.is(Kind::Unique) || self.is(Kind::Shared)
    }

    pub fn is_map(&self) -> bool {
        self.model.is_some_and(|model| model.is_map)
    }

    pub fn moves_elements(&self) -> bool {
        self.model.is_some_and(|model| model.moves_elements)
    }

    /// Whether `method` is a copy or a move that does no more than the compiler's would.
    pub fn is_as_if_defaulted(&self, method: Cursor<'u>) -> bool {
        self.family == Family::Class
            && !self.has_user_copy_or_move
            && method.is_copy_or_move()
            && method.template().is_none()
    }

    /// Whether it has a model of a sealed library's.
    pub fn is_sealed(&self) -> bool {
        self.model.is_some_and(|model| model.kind != Kind::Plain && model.home.is_some_and(Home::is_sealed))
    }

    pub fn is_opaque(&self) -> bool {
        self.model.is_some_and(|model| model.is_opaque)
    }

    pub fn is_recursive(&self) -> bool {
        self.model.is_some_and(|model| model.is_recursive)
    }

    /// Whether a move leaves it null.
    pub fn is_nullable(&self) -> bool {
        self.is_smart_pointer() || self.model.is_some_and(|model| model.is_counted)
    }

    /// `macros` has those that vary between builds, each with whether it may hold a declaration.
    pub fn of(ty: Type<'u>, models: &'u Models, macros: &FxHashMap<String, bool>) -> Self {
        let mut shape = Shape::default();
        if let Some(element) = ty.element() {
            (shape.family, shape.parts) = (Family::Array, vec![element]);
        } else if ty.is_data_pointer() {
            (shape.family, shape.pointees) = (Family::Pointer, Vec::from_iter(ty.pointee()));
        } else if ty.is_class()
            && let Some(class) = ty.declaration()
        {
            match library::type_model(models, class) {
                Some(model) => shape.modelled(ty, model, models),
                None if library::is_standard_class(class) => {
                    (shape.family, shape.pointees) = (Family::Unknown, ty.template_arguments())
                }
                None => shape.class(ty, class),
            }
            let text = varying_text(class, macros);
            if let Some(text) = &text {
                let own =
                    text.declared().into_iter().filter(|it| it.scope == class.name() && text.is_conditional(it.offset));
                shape.conditional_members = own.map(|it| (it.name.into(), it.entity == Entity::Value)).collect();
                if shape.family == Family::Class {
                    shape.add_conditional_members(class, text);
                    shape.add_unread_members(text, macros);
                }
            }
            shape.has_unseen_copying = shape.has_user_copy_or_move || text.is_some();
            shape.add_written(ty, class, macros);
        } else if !ty.is_non_pointer_scalar() && !ty.is_pointer() {
            shape.family = Family::Unknown;
        }
        shape
    }

    fn add_part(&mut self, part: Type<'u>) {
        self.has_reference |= part.is_reference();
        if let Some(referent) = part.referent() { self.pointees.push(referent) } else { self.parts.push(part) }
    }

    fn modelled(&mut self, ty: Type<'u>, model: &'u TypeModel, models: &'u Models) {
        let listed = model.parts_from.as_ref().map(|field| listed(ty, field));
        let Some(arguments) = listed.unwrap_or(Some(ty.template_arguments())) else {
            return (self.family, self.pointees) = (Family::Unknown, ty.template_arguments());
        };
        let is_dynamic = |&position: &u32| {
            ty.declaration()
                .and_then(|class| class.template_number(position.checked_sub(1)?))
                .is_none_or(|size| size < 0)
        };
        let is_fixed = !model.sized_by.is_empty() && !model.sized_by.iter().any(is_dynamic);
        (self.family, self.model) = (Family::Modelled(if is_fixed { Kind::Wrapper } else { model.kind }), Some(model));
        // A custom allocator may make a copy differ from a move.
        let is_listed = |ty: &Type<'u>| match ty.declaration() {
            Some(class) => {
                model.allocators.contains(&class.qualified_name()) && !library::is_foreign_specialisation(class)
            }
            None => model.allocators.contains(&ty.name()),
        };
        // Where `void` stands for the usual one, options may follow.
        let allocates =
            |ty: &Type<'u>| ty.declaration().is_some_and(|it| members(it).iter().any(|it| it.name() == "allocate"));
        let is_usual = arguments
            .split_last()
            .is_some_and(|(last, others)| is_listed(last) && !(last.is_void() && others.iter().any(allocates)));
        self.has_user_copy_or_move = !model.allocators.is_empty() && !is_usual;
        self.has_reference = model.is_proxy;
        if model.is_recursive {
            self.parts = pointees(ty);
            // A pointer to its parent makes it behave otherwise than its copy.
            self.has_user_copy_or_move |= self.parts.contains(&ty);
        }
        match model.kind {
            Kind::Plain => {}
            Kind::Text | Kind::Container | Kind::Wrapper | Kind::Unique | Kind::Shared => {
                arguments.iter().for_each(|&argument| self.add_part(argument));
                // A map's entries are named by its allocator alone.
                if is_usual && model.is_map {
                    self.parts.extend(arguments.last().into_iter().flat_map(|last| last.template_arguments()));
                }
                // A class that is no template may still hand out a reference to a member, as a path does to its string.
                if arguments.is_empty() && !model.is_opaque {
                    self.parts.extend(library::held_by(models, ty));
                }
            }
            _ => {
                // An iterator that is nested in a template works on what that is made of.
                let outer = ty.declaration().and_then(Cursor::parent).filter(|outer| outer.is_class()).map(Cursor::ty);
                self.pointees =
                    arguments.into_iter().chain(outer.into_iter().flat_map(Type::template_arguments)).collect();
            }
        }
        // Copy-assigning a container of these assigns through their references, and move-assigning it doesn't.
        self.has_user_copy_or_move |= self.has_reference;
    }

    fn class(&mut self, ty: Type<'u>, class: Cursor<'u>) {
        ty.fields().into_iter().for_each(|field| self.add_part(field.ty()));
        if is_closure(class) {
            self.family = Family::Closure;
            return;
        }
        self.family = Family::Class;
        self.is_incomplete = class.definition().is_none();
        let (mut declares_move, mut declares_others) = (false, false);
        for member in members(class) {
            let is_move = member.is_move();
            let is_copy = member.is_copy();
            self.is_polymorphic |= member.is_virtual();
            self.written.extend(((is_move || is_copy) && has_user_body(member)).then_some(member));
            declares_move |= is_move && !member.is_deleted();
            declares_others |= is_move || is_copy || member.kind() == CXCursor_Destructor;
            let is_named_as_class = || member.name().split('<').next() == Some(&class.name());
            match member.kind() {
                CXCursor_CXXBaseSpecifier => {
                    // An assignment may move a virtual base twice.
                    self.has_user_copy_or_move |= member.is_virtual_base();
                    self.bases.push(member.ty());
                    self.parts.push(member.ty());
                }
                // An instantiation may have a body of its own, where its template's is empty.
                CXCursor_Destructor => {
                    self.has_destructor |=
                        has_user_body(member) && (class.template().is_some() || !has_empty_body(member))
                }
                CXCursor_UsingDeclaration if is_named_as_class() => self.constructors.push(member),
                CXCursor_Constructor if !is_move && !is_copy => self.constructors.push(member),
                CXCursor_FunctionTemplate if is_named_as_class() || member.name() == "operator=" => {
                    self.has_forwarding |=
                        member.ty().parameters().first().is_some_and(|first| first.is_rvalue_reference());
                    if is_named_as_class() {
                        self.constructors.push(member);
                    }
                }
                CXCursor_CXXFinalAttr => self.is_final = attributes::is_written_final(member),
                CXCursor_UnexposedAttr => {
                    self.is_declared_view |= attributes::is_named(member, "Pointer");
                    self.is_declared_owner |= attributes::is_named(member, "Owner");
                }
                _ => {}
            }
        }
        self.has_move = declares_move || !declares_others;

        // A union's members aren't copied or moved by their own operations, and only its methods know which is active.
        self.has_user_copy_or_move |= class.kind() == CXCursor_UnionDecl && !ty.is_pod();
    }

    /// Works out what follows from the hand-written copies and moves.
    fn add_written(&mut self, ty: Type<'u>, class: Cursor<'u>, macros: &FxHashMap<String, bool>) {
        // An instantiation may have bodies of its own, which only the whole tree shows.
        let is_seen = !self.has_unseen_copying && class.template().is_none();
        if is_seen && self.written.iter().all(|&it| is_memberwise(it, (ty, &self.bases), macros)) {
            self.written.clear();
        }
        self.has_user_copy_or_move |= !self.written.is_empty() || self.has_forwarding;
        // A class that is made of mere pointers and numbers, and frees nothing, is a view.
        let may_own = self.has_destructor || ty.fields().iter().any(|field| field.ty().is_non_pod_class());
        self.is_owner = may_own && self.written.iter().any(|it| it.is_copy_constructor());
        if !self.is_owner || self.has_unseen_copying {
            return;
        }
        for (field, payload) in boxes(ty, class) {
            // It may own an object of a derived class.
            if !may_be_polymorphic(payload)
                && let Some(part) = self.parts.iter_mut().find(|part| **part == field.ty())
            {
                *part = payload;
                self.boxes.push(field);
            }
        }
    }

    /// A macro that varies, or an `#include`, may give the class any member.
    fn add_unread_members(&mut self, text: &Text, macros: &FxHashMap<String, bool>) {
        let mut depth = 0;
        for (at, token) in text.tokens.iter().enumerate() {
            let word = text.of(token);
            depth += i32::from(word == "{") - i32::from(word == "}");
            let declares = |&has_declaration: &bool| {
                has_declaration || text.words(text.with_arguments(&text.tokens[at..])).any(|it| matches!(it, ";" | "{"))
            };
            let is_included = || token.kind == TokenKind::Directive && text.includes(token.span).next().is_some();
            if depth == 1
                && (macros.get(word).is_some_and(declares) || (is_included() && text.is_conditional(token.span.start)))
            {
                (self.has_destructor, self.has_user_copy_or_move, self.has_other_construction) = (true, true, true);
            }
        }
    }

    /// Another build may give the class a destructor, a copy or a move.
    fn add_conditional_members(&mut self, class: Cursor<'u>, text: &Text) {
        let fields = Vec::from_iter(members(class).into_iter().map(Cursor::name));
        // Nothing is known of the type of a field that this build leaves out.
        let absent = Vec::from_iter(self.conditional_members.iter().filter(|(name, _)| !fields.contains(name)));
        self.has_user_copy_or_move |= absent.iter().any(|(_, is_value)| *is_value);
        self.has_other_construction |= absent.iter().any(|(name, is_value)| *is_value || *name == class.name());
        let (name, mut depth) = (class.name(), 0);
        for pair in text.tokens.windows(2) {
            match (text.of(&pair[0]), text.of(&pair[1])) {
                (directive, _) if pair[0].kind == TokenKind::Directive => {
                    let keyword = directive[1..].trim_start();
                    depth += i32::from(keyword.starts_with("if")) - i32::from(keyword.starts_with("endif"));
                }
                ("~", word) => self.has_destructor |= depth > 0 && word == name,
                (word, "&" | "&&") => self.has_user_copy_or_move |= depth > 0 && word == name,
                _ => {}
            }
        }
    }
}

/// The text of one of the project's classes, if it may have a directive or one of these macros.
fn varying_text(class: Cursor<'_>, macros: &FxHashMap<String, bool>) -> Option<Text> {
    let bytes = class.definition().filter(|it| !it.is_in_system_header())?.bytes()?;
    may_vary(bytes, macros).then(|| Text::new(bytes))
}

/// Shapes may lead to each other, so this can't ask for those of the bases.
fn may_be_polymorphic(ty: Type<'_>) -> bool {
    let Some(class) = ty.declaration().filter(|_| ty.is_class()) else { return ty.kind() == CXType_Unexposed };
    let is_virtual = |it: &Cursor<'_>| match it.kind() {
        CXCursor_CXXBaseSpecifier => !class.is_standard() && (it.ty() == ty || may_be_polymorphic(it.ty())),
        _ => it.is_virtual(),
    };
    members(class).iter().any(is_virtual)
}

pub(crate) fn has_empty_body(function: Cursor<'_>) -> bool {
    let body = function.definition().and_then(|definition| definition.children().pop());
    let body = body.filter(|body| body.kind() == CXCursor_CompoundStmt && body.children().is_empty());
    // An `#if` or a macro may be empty in this build only.
    body.and_then(Cursor::bytes).is_some_and(|bytes| Text::new(bytes).tokens.len() == 2)
}
