//! The program's code that runs where the tree shows no call of it: special members, and what a library calls back.

use std::cell::RefCell;
use std::rc::Rc;

use clang_sys::*;
use rustc_hash::{FxHashMap, FxHashSet};
use sysm_models::Kind;

use crate::describe::context::Context;
use crate::tree::index::{init_captures, is_inherited};
use crate::tree::types::{Family, Shape, has_user_body, members};
use crate::tree::{Cursor, Type};

const ALLOCATORS: [&str; 4] = ["operator new", "operator new[]", "operator delete", "operator delete[]"];

/// A special member function, which the compiler defines memberwise unless the class has its own.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Special {
    Default,
    CopyOrMove,
    Destroy,
}

/// All that one [`Special`] of a type runs.
#[derive(Default)]
pub(crate) struct Code<'u> {
    /// Functions, and fields that have an initialiser.
    pub functions: Vec<Cursor<'u>>,
    /// Destructors of what a smart pointer owns.
    pub indirect: Vec<Cursor<'u>>,
    /// Polymorphic classes that a smart pointer owns.
    pub dispatched: Vec<Type<'u>>,
    /// A smart pointer may destroy its pointee.
    pub releases: bool,
    /// It runs a type-erased destructor or deleter.
    pub is_erased: bool,
    /// The pointee types of its shares that have none of the program's code.
    pub plain_payloads: Vec<Type<'u>>,
    /// It runs library code with side effects, such as on a lock or a file.
    pub has_side_effects: bool,
    /// It runs code of the program's that can't be found.
    pub is_unknown: bool,
}

impl Code<'_> {
    /// Whether it may read what the object points to.
    pub fn may_read(&self) -> bool {
        let has_calls = !self.functions.is_empty() || !self.indirect.is_empty() || !self.dispatched.is_empty();
        has_calls || self.is_erased || !self.plain_payloads.is_empty() || self.has_side_effects || self.is_unknown
    }
}

#[derive(Default)]
pub(crate) struct Caches<'u> {
    special: RefCell<FxHashMap<(Type<'u>, Special), Rc<Code<'u>>>>,
    mentions: RefCell<FxHashMap<Cursor<'u>, Rc<[Cursor<'u>]>>>,
    callbacks: RefCell<FxHashMap<Cursor<'u>, Rc<[Cursor<'u>]>>>,
}

impl<'u> Context<'u> {
    pub fn code(&self, ty: Type<'u>, special: Special) -> Rc<Code<'u>> {
        let gather = || Rc::new(self.gather(vec![ty.remove_cvref()], special));
        self.implicit.special.borrow_mut().entry((ty.remove_cvref(), special)).or_insert_with(gather).clone()
    }

    /// The same for the bases and members alone, which are destroyed after the body of the class's destructor.
    pub fn code_of_parts(&self, class: Type<'u>, special: Special) -> Code<'u> {
        self.gather(self.types.shape(class).parts.clone(), special)
    }

    fn gather(&self, types: Vec<Type<'u>>, special: Special) -> Code<'u> {
        let (mut code, mut seen) = (Code::default(), FxHashSet::default());
        let mut pending: Vec<(Type<'u>, bool)> = types.into_iter().map(|ty| (ty.remove_cvref(), true)).collect();
        let destroys = special == Special::Destroy;
        while let Some((ty, is_direct)) = pending.pop() {
            let shape = self.types.shape(ty);
            if !seen.insert((ty, is_direct)) {
                continue;
            }
            let mut visits_parts = true;
            match shape.family {
                Family::Modelled(Kind::Unique | Kind::Shared) => {
                    visits_parts = destroys;
                    if destroys {
                        self.add_release(&shape, &mut code);
                    }
                }
                Family::Modelled(Kind::Container | Kind::Text) => {
                    visits_parts = special != Special::Default;
                    // It calls its allocator through another instantiation, and a copy may hash each element again.
                    let runs = |part: Type<'u>, name: &str| self.is_described(part) && self.declares(part, name);
                    let keys = 1 + usize::from(shape.model.is_some_and(|model| model.is_map));
                    let is_hashed = self.declares(ty, "rehash") && special == Special::CopyOrMove;
                    for policy in ty.template_arguments().into_iter().skip(keys).filter(|_| visits_parts) {
                        code.is_unknown |= runs(policy, "allocate");
                        code.functions.extend(is_hashed.then(|| self.call_operators(policy)).into_iter().flatten());
                    }
                }
                Family::Modelled(Kind::Erased) => code.is_erased |= special != Special::Default,
                Family::Modelled(Kind::Guard) => code.has_side_effects |= destroys,
                // libclang shows no class for a dependent base.
                Family::Unknown if !ty.is_class() => code.is_unknown = true,
                Family::Unknown if destroys && !ty.is_pod() => {
                    code.has_side_effects = true;
                    pending.extend(shape.pointees.iter().map(|argument| (argument.remove_cvref(), false)));
                }
                Family::Unknown if special == Special::CopyOrMove => {
                    pending.extend(
                        shape
                            .pointees
                            .iter()
                            .filter(|argument| argument.is_class())
                            .map(|argument| (argument.remove_cvref(), true)),
                    );
                }
                Family::Class => visits_parts = self.add_own_code(ty, special, is_direct, &mut code),
                _ => {}
            }
            if visits_parts {
                pending.extend(
                    shape.parts.iter().map(|part| (part.remove_cvref(), is_direct && !shape.is_smart_pointer())),
                );
            }
        }
        code
    }

    /// What the destructor of a smart pointer may run, besides that of its payload.
    fn add_release(&self, pointer: &Shape<'u>, code: &mut Code<'u>) {
        code.releases = true;
        if pointer.is(Kind::Shared) {
            match pointer.parts.first() {
                Some(&payload) if self.is_plain_payload(payload) => code.plain_payloads.push(payload.remove_cvref()),
                _ => code.is_erased = true,
            }
        }
        for &deleter in pointer.parts.iter().skip(1) {
            code.is_unknown |= deleter.refers_to_function();
            code.indirect.extend(self.call_operators(deleter));
        }
        code.is_unknown |= pointer.has_reference;
    }

    /// Adds the class's own special member. Returns whether those of its parts run too.
    fn add_own_code(&self, class: Type<'u>, special: Special, is_direct: bool, code: &mut Code<'u>) -> bool {
        let shape = self.types.shape(class);
        let is_wanted = |method: &Cursor<'u>| match special {
            Special::Default => method.is_default_constructor(),
            Special::CopyOrMove => {
                method.is_copy_or_move() || method.is_copy_assignment() || method.name() == "operator="
            }
            Special::Destroy => method.kind() == CXCursor_Destructor && shape.has_destructor,
        };
        let own: Vec<_> = self
            .index
            .methods(class)
            .into_iter()
            .filter(|method| is_wanted(method) && has_user_body(*method))
            .collect();
        // An instantiation lists no member that is left to another unit.
        let template = class.declaration().filter(|it| it.template().is_some() && special != Special::Destroy);
        code.is_unknown |= template.into_iter().flat_map(members).any(|member| {
            let is_apart =
                member.is_function() && is_wanted(&member) && !member.is_definition() && !member.is_deleted();
            is_apart
                && !member.is_defaulted()
                && (own.is_empty() || member.definition().is_none())
                && !own.contains(&member)
        });
        if special == Special::Destroy {
            code.is_unknown |= own.is_empty() && shape.has_destructor;
            code.is_erased |= shape.is_incomplete;
            code.is_unknown |= !is_direct && ALLOCATORS[2..].iter().any(|name| self.declares(class, name));
            if !is_direct && self.types.is_polymorphic(class) {
                code.dispatched.push(class);
            }
        } else if special == Special::Default && own.is_empty() {
            code.functions.extend(class.fields().into_iter().filter(|&field| field_initialiser(field).is_some()));
        }
        let visits_parts = own.is_empty() || special == Special::CopyOrMove;
        if is_direct {
            code.functions.extend(own);
        } else {
            code.indirect.extend(own);
        }
        visits_parts
    }

    /// The `operator()`s of a class of the program's and of its bases.
    pub fn call_operators(&self, class: Type<'u>) -> Vec<Cursor<'u>> {
        self.methods_named(class, &["operator()"])
    }

    pub fn methods_named(&self, class: Type<'u>, names: &[&str]) -> Vec<Cursor<'u>> {
        let own = |class: Type<'u>| {
            // The program may specialise a single method of a library's template.
            let is_described = self.is_described(class);
            self.index.methods(class).into_iter().filter(move |method| is_described || !method.is_in_system_header())
        };
        let methods = self.types.class_and_bases(class).into_iter().flat_map(own);
        methods.filter(|method| names.contains(&&*method.name())).collect()
    }

    /// Whether `ty` is a class or an enumeration whose functions are described, and not modelled.
    pub fn is_described(&self, ty: Type<'u>) -> bool {
        matches!(self.types.shape(ty).family, Family::Class | Family::Closure)
            || (ty.remove_cvref().kind() == CXType_Enum
                && ty.remove_cvref().declaration().is_some_and(|named| !named.is_in_system_header()))
    }

    /// The functions outside the library that the instantiation `function` names, itself or by way of others.
    pub fn callbacks(&self, function: Cursor<'u>) -> Rc<[Cursor<'u>]> {
        let search = || {
            let (mut pending, mut seen, mut found) = (vec![function], FxHashSet::default(), Vec::new());
            while let Some(next) = pending.pop() {
                for &named in self.mentions(next).iter().filter(|&&named| seen.insert(named)) {
                    let is_own_method =
                        named.parent().is_some_and(|class| class.is_class() && self.is_described(class.ty()));
                    // A defaulted member of a library class has no body to search, but may run the program's code for a
                    // base or a member.
                    let special = if named.is_copy_or_move() { Special::CopyOrMove } else { Special::Default };
                    let is_defaulted =
                        named.is_defaulted() && (named.is_copy_or_move() || named.is_default_constructor());
                    let runs_own_code = match named.parent() {
                        Some(class) if is_defaulted => self.code(class.ty(), special).may_read(),
                        _ => is_own_method || !named.is_in_system_header(),
                    };
                    if named.is_function() && runs_own_code && named.location().is_some() {
                        found.push(named);
                        found.extend(self.run_by_inherited(named));
                    } else {
                        pending.push(named);
                    }
                }
            }
            found.into()
        };
        self.implicit.callbacks.borrow_mut().entry(function).or_insert_with(search).clone()
    }

    /// If a class inherits `constructor`, the base's that it stands for, and what makes the class's other parts.
    fn run_by_inherited(&self, constructor: Cursor<'u>) -> Vec<Cursor<'u>> {
        let Some(class) = constructor.parent().filter(|_| is_inherited(constructor)).map(Cursor::ty) else {
            return Vec::new();
        };
        let methods = self.types.class_and_bases(class).into_iter().skip(1).flat_map(|base| self.index.methods(base));
        let is_alike = |it: &Cursor<'u>| {
            it.kind() == CXCursor_Constructor && it.ty().parameters() == constructor.ty().parameters()
        };
        let fields = class.fields().into_iter().filter(|&field| field_initialiser(field).is_some());
        methods.filter(is_alike).chain(fields).chain(self.code_of_parts(class, Special::Default).functions).collect()
    }

    /// The functions and the static variables that a library's definition names.
    fn mentions(&self, declaration: Cursor<'u>) -> Rc<[Cursor<'u>]> {
        let list = || {
            let mut pending = Vec::from_iter(declaration.definition());
            let mut named = self.index.inherited_from(declaration);
            while let Some(cursor) = pending.pop() {
                if matches!(cursor.kind(), CXCursor_CallExpr | CXCursor_DeclRefExpr | CXCursor_MemberRefExpr) {
                    named.extend(cursor.referenced().filter(|named| named.is_function() || named.has_global_storage()));
                }
                if let Some(made) = cursor.ty().pointee().filter(|_| cursor.kind() == CXCursor_CXXNewExpr) {
                    named.extend(self.methods_named(made, &ALLOCATORS));
                }
                pending.extend(cursor.children());
                if cursor.kind() == CXCursor_LambdaExpr {
                    pending.extend(init_captures(cursor).filter_map(Cursor::initialiser));
                }
            }
            named.into()
        };
        self.implicit.mentions.borrow_mut().entry(declaration).or_insert_with(list).clone()
    }
}

/// An expression among a field's children may also be a part of its type, or the size of a bit field or an array.
pub(crate) fn field_initialiser(field: Cursor<'_>) -> Option<Cursor<'_>> {
    let offset = |at: Option<crate::tree::Location>| at.map(|at| at.offset);
    let last =
        field.children().pop().filter(|last| last.is_expression() && offset(last.end()) >= offset(field.location()))?;
    (field.ty().element().is_none() || last.ty().element().is_some()).then_some(last)
}
