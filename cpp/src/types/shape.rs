//! One type by itself. The standard library is known by name; the program's classes by their members.

use clang_sys::*;

use crate::clang::{Cursor, Type};
use crate::text::{Kind, Text};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Family {
    /// Copied bit by bit: numbers, pointers, views.
    Plain,
    /// A standard string or container.
    Owner,
    /// A standard type or an array that is no more than its parts.
    Wrapper,
    Unique,
    Shared,
    Erased,
    Stream,
    Closure,
    /// A class of the program's, or of a library other than the standard one.
    Class,
    Unknown,
}

const OWNERS: &[&str] = &[
    "basic_string",
    "vector",
    "deque",
    "list",
    "forward_list",
    "map",
    "multimap",
    "set",
    "multiset",
    "unordered_map",
    "unordered_multimap",
    "unordered_set",
    "unordered_multiset",
    "path",
];
const WRAPPERS: &[&str] = &["pair", "tuple", "optional", "variant", "array", "queue", "stack", "priority_queue"];
const VIEWS: &[&str] = &["basic_string_view", "span", "reference_wrapper", "initializer_list"];
const PLAIN: &[&str] = &[
    "char_traits",
    "less",
    "greater",
    "equal_to",
    "hash",
    "default_delete",
    "monostate",
    "duration",
    "time_point",
    "complex",
    "bitset",
    "nullopt_t",
    "piecewise_construct_t",
    "in_place_t",
    "ratio",
    "mutex",
    "fpos",
    "error_code",
    "strong_ordering",
];

pub(crate) struct Shape<'u> {
    pub family: Family,
    /// Its name, if it is the standard library's.
    pub standard_name: Option<String>,
    /// The types that it contains or owns.
    pub parts: Vec<Type<'u>>,
    pub pointees: Vec<Type<'u>>,
    pub points_anywhere: bool,
    /// It is incomplete or polymorphic, so an object of this type may have more to it.
    pub is_open: bool,
    /// It has a destructor that may do something.
    pub has_destructor: bool,
    /// It has a copy or move operation that the compiler didn't write, or that a template could stand in for.
    pub has_written_transfer: bool,
    pub has_move: bool,
    pub bases: Vec<Type<'u>>,
    pub constructors: Vec<Cursor<'u>>,
}

/// What a class declares. An instantiation shows nothing, so this is then its template's.
pub(crate) fn members(class: Cursor<'_>) -> Vec<Cursor<'_>> {
    let is_member =
        |child: &Cursor<'_>| !matches!(child.kind(), CXCursor_TypeRef | CXCursor_TemplateRef | CXCursor_NamespaceRef);
    let definitions =
        std::iter::successors(Some(class), |class| class.template()).map(|class| class.definition().unwrap_or(class));
    definitions.map(Cursor::children).find(|children| children.iter().any(is_member)).unwrap_or_default()
}

impl<'u> Shape<'u> {
    pub fn is_iterator(&self) -> bool {
        self.standard_name.as_ref().is_some_and(|name| name.to_lowercase().contains("iter"))
    }

    pub fn of(ty: Type<'u>) -> Self {
        let mut shape = Shape {
            family: Family::Plain,
            standard_name: None,
            parts: Vec::new(),
            pointees: Vec::new(),
            points_anywhere: false,
            is_open: false,
            has_destructor: false,
            has_written_transfer: false,
            has_move: false,
            bases: Vec::new(),
            constructors: Vec::new(),
        };
        if let Some(element) = ty.element() {
            (shape.family, shape.parts) = (Family::Wrapper, vec![element]);
        } else if let Some(pointee) = ty.pointee() {
            shape.point_to(pointee);
        } else if let Some(class) = ty.declaration().filter(|_| ty.is_class()) {
            if class.is_standard() { shape.standard(ty, class.name()) } else { shape.class(ty, class) }
        } else if !ty.is_inert() {
            shape.give_up();
        }
        shape
    }

    fn give_up(&mut self) {
        (self.family, self.points_anywhere, self.has_destructor) = (Family::Unknown, true, true);
    }

    fn point_to(&mut self, pointee: Type<'u>) {
        if pointee.kind() == CXType_Void {
            self.points_anywhere = true;
        } else if !pointee.is_function() {
            self.pointees.push(pointee.plain());
        }
    }

    fn add_part(&mut self, part: Type<'u>) {
        match part.referent() {
            Some(referent) => self.point_to(referent),
            None => self.parts.push(part),
        }
    }

    fn standard(&mut self, ty: Type<'u>, name: String) {
        let arguments = ty.template_arguments();
        self.family = match &*name {
            name if OWNERS.contains(&name) => Family::Owner,
            name if WRAPPERS.contains(&name) => Family::Wrapper,
            "unique_ptr" => Family::Unique,
            "shared_ptr" | "__shared_ptr" | "__shared_ptr_access" => Family::Shared,
            "function" => Family::Erased,
            name if name.contains("stream") && !name.contains("iterator")
                || matches!(name, "basic_ios" | "ios_base") =>
            {
                Family::Stream
            }
            _ => Family::Plain,
        };
        match self.family {
            Family::Erased => (self.points_anywhere, self.has_destructor) = (true, false),
            // A map's entries are named by its allocator alone.
            Family::Plain if name == "allocator" => self.parts.extend(arguments),
            Family::Stream => self.parts.extend(arguments.first()),
            Family::Plain if VIEWS.contains(&&*name) => {
                arguments.iter().take(1).for_each(|&viewed| self.point_to(viewed))
            }
            Family::Plain
                if PLAIN.contains(&&*name)
                    || (ty.is_plain_data() && ty.fields().is_empty() && !name.contains("iter")) => {}
            Family::Plain if name.to_lowercase().contains("iter") => self.points_anywhere = true,
            Family::Plain => self.give_up(),
            _ => arguments.into_iter().for_each(|argument| self.add_part(argument)),
        }
        // Another allocator has its own say in what a copy gets.
        let is_default =
            |allocator: &Type<'u>| allocator.declaration().is_some_and(|class| class.name() == "allocator");
        self.has_written_transfer =
            self.family == Family::Owner && !ty.template_arguments().last().is_none_or(is_default);
        // Assigning a copy of a container of these assigns through their references, and a move doesn't.
        self.has_written_transfer |= self.family == Family::Wrapper && !self.pointees.is_empty();
        // A path owns characters that no template argument names.
        self.is_open = name == "path";
        self.standard_name = Some(name);
    }

    fn class(&mut self, ty: Type<'u>, class: Cursor<'u>) {
        ty.fields().into_iter().for_each(|field| self.add_part(field.ty()));
        if class.name().starts_with("(lambda") {
            (self.family, self.points_anywhere) = (Family::Closure, true);
            return;
        }
        self.family = Family::Class;
        self.is_open = class.definition().is_none();
        // An instantiation that nothing needed has no definition yet.
        if self.is_open && class.template().is_some() {
            return self.give_up();
        }
        let (mut declares_move, mut declares_others) = (false, false);
        for member in members(class) {
            let is_move = member.is_move_constructor() || member.is_move_assignment();
            let is_copy = member.is_copy_constructor() || member.is_copy_assignment();
            let is_written = || {
                !member.is_deleted() && !member.is_defaulted() && !member.definition().is_some_and(Cursor::is_defaulted)
            };
            self.is_open |= member.is_virtual();
            self.has_written_transfer |= (is_move || is_copy) && is_written();
            declares_move |= is_move && !member.is_deleted();
            declares_others |= is_move || is_copy || member.kind() == CXCursor_Destructor;
            match member.kind() {
                CXCursor_CXXBaseSpecifier => {
                    // An assignment may move a virtual base twice.
                    self.has_written_transfer |= member.is_virtual_base();
                    self.bases.push(member.ty());
                    self.parts.push(member.ty());
                }
                CXCursor_Destructor => self.has_destructor = is_written() && !has_empty_body(member),
                CXCursor_UsingDeclaration if member.name().split('<').next() == Some(&class.name()) => {
                    self.constructors.push(member)
                }
                CXCursor_Constructor if !is_move && !is_copy => self.constructors.push(member),
                CXCursor_FunctionTemplate
                    if member.name().starts_with(&class.name()) || member.name() == "operator=" =>
                {
                    self.has_written_transfer |=
                        member.ty().parameters().first().is_some_and(|first| first.is_rvalue_reference());
                    self.constructors.extend((member.name() != "operator=").then_some(member));
                }
                _ => {}
            }
        }
        self.has_move = declares_move || !declares_others;
        self.add_conditional_members(class);
        if class.kind() == CXCursor_UnionDecl && !ty.is_plain_data() {
            self.give_up();
        }
    }

    /// Another build may give the class a destructor, a copy or a move.
    fn add_conditional_members(&mut self, class: Cursor<'u>) {
        let bytes = class.definition().and_then(Cursor::bytes).filter(|bytes| bytes.contains(&b'#'));
        let (Some(text), name, mut depth) = (bytes.map(Text::new), class.name(), 0) else { return };
        for pair in text.tokens.windows(2) {
            match (text.of(&pair[0]), text.of(&pair[1])) {
                (directive, _) if pair[0].kind == Kind::Directive => {
                    let keyword = directive[1..].trim_start();
                    depth += i32::from(keyword.starts_with("if")) - i32::from(keyword.starts_with("endif"));
                }
                ("~", word) => self.has_destructor |= depth > 0 && word == name,
                (word, "&" | "&&") => self.has_written_transfer |= depth > 0 && word == name,
                _ => {}
            }
        }
    }
}

fn has_empty_body(function: Cursor<'_>) -> bool {
    let body = function.definition().and_then(|definition| definition.children().pop());
    let body = body.filter(|body| body.kind() == CXCursor_CompoundStmt && body.children().is_empty());
    // An `#if` or a macro may be empty in this build only.
    body.and_then(Cursor::bytes).is_some_and(|bytes| Text::new(bytes).tokens.len() == 2)
}
