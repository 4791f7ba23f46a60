//! The program's code that runs where the tree shows no call of it: special members, and what a library calls back.

use std::collections::VecDeque;
use std::rc::Rc;

use clang_sys::*;
use rustc_hash::FxHashSet;
use sysm_models::Kind;

use crate::tree::{
    Cursor, Family, ImplicitCode, Shape, Special, Tree, Type, field_initialiser, has_user_body, init_captures,
    is_inherited, members,
};

const ALLOCATORS: [&str; 4] = ["operator new", "operator new[]", "operator delete", "operator delete[]"];

impl<'u> Tree<'u> {
    pub fn code(&self, ty: Type<'u>, special: Special) -> Rc<ImplicitCode<'u>> {
        let ty = ty.remove_cvref();
        self.known.code.get((ty, special), || Rc::new(self.gather(&[ty], special)))
    }

    /// What the bases and members of `class` run, without its own function.
    pub fn code_of_parts(&self, class: Type<'u>, special: Special) -> Rc<ImplicitCode<'u>> {
        self.known.code_of_parts.get((class, special), || Rc::new(self.gather(&self.types.shape(class).parts, special)))
    }

    fn gather(&self, types: &[Type<'u>], special: Special) -> ImplicitCode<'u> {
        let (mut code, mut seen) = (ImplicitCode::default(), FxHashSet::default());
        let mut pending: Vec<(Type<'u>, bool)> = types.iter().map(|ty| (ty.remove_cvref(), true)).collect();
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
                    let keys = 1 + usize::from(shape.is_map());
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
                    pending
                        .extend(shape.pointees.iter().filter(|it| it.is_class()).map(|it| (it.remove_cvref(), true)));
                }
                Family::Class => visits_parts = self.add_own_code(ty, special, is_direct, &mut code),
                _ => {}
            }
            if visits_parts {
                let is_direct = is_direct && !shape.is_smart_pointer();
                pending.extend(shape.parts.iter().map(|part| (part.remove_cvref(), is_direct)));
            }
        }
        code
    }

    /// What the destructor of a smart pointer may run, besides that of its payload.
    fn add_release(&self, pointer: &Shape<'u>, code: &mut ImplicitCode<'u>) {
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
    fn add_own_code(&self, class: Type<'u>, special: Special, is_direct: bool, code: &mut ImplicitCode<'u>) -> bool {
        let shape = self.types.shape(class);
        let is_wanted = |method: &Cursor<'u>| match special {
            Special::Default => method.is_default_constructor(),
            Special::CopyOrMove => {
                method.is_copy_or_move() || method.is_copy_assignment() || method.name() == "operator="
            }
            Special::Destroy => method.kind() == CXCursor_Destructor && shape.has_destructor,
        };
        let mut own = self.index.methods(class);
        own.retain(|method| is_wanted(method) && has_user_body(*method) && !shape.is_as_if_defaulted(*method));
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
        if is_direct { &mut code.functions } else { &mut code.indirect }.extend(own);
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

    /// The functions outside the library that the instantiation `function` names, itself or by way of others.
    pub fn callbacks(&self, function: Cursor<'u>) -> Rc<[Cursor<'u>]> {
        let search = || {
            let (mut pending, mut seen, mut found) = (vec![(function, false)], FxHashSet::default(), Vec::new());
            let operands = function.ty().parameters().into_iter().chain([function.ty().result()]);
            let operands = Vec::from_iter(operands.chain(function.class().map(Cursor::ty)));
            let is_operand = |class: Type<'u>| operands.iter().any(|&ty| self.types.reachable(ty).contains(&class));
            while let Some((next, is_inside)) = pending.pop() {
                // The classes that a sealed library's modelled function makes for itself are as its own code.
                let is_inside = is_inside || self.has_sealed_model(next);
                let mut names = VecDeque::from_iter(self.mentions(next).iter().copied());
                while let Some(named) = names.pop_front() {
                    if !seen.insert((named, is_inside)) {
                        continue;
                    }
                    let class = named.class().map(|class| class.ty().remove_cvref());
                    let is_own_method = class.is_some_and(|class| self.is_described(class));
                    // A defaulted member of a library class has no body to search, but may run the program's code for a
                    // base or a member.
                    let special = if named.is_copy_or_move() { Special::CopyOrMove } else { Special::Default };
                    let is_defaulted =
                        named.is_defaulted() && (named.is_copy_or_move() || named.is_default_constructor());
                    let is_internal = || {
                        self.has_sealed_model(named)
                            || (is_inside && self.is_sealed(named) && !(is_own_method && class.is_some_and(is_operand)))
                    };
                    let runs_own_code = match class {
                        Some(class) if is_defaulted && is_own_method && is_internal() => {
                            names.extend(&self.code(class, special).functions);
                            false
                        }
                        Some(class) if is_defaulted => self.code(class, special).may_read(),
                        _ => (is_own_method || !named.is_in_system_header()) && !is_internal(),
                    };
                    if named.has_global_storage() || !runs_own_code || named.location().is_none() {
                        pending.push((named, is_inside));
                    } else if !found.contains(&named) {
                        found.push(named);
                        found.extend(self.run_by_inherited(named));
                    }
                }
            }
            found.into()
        };
        self.known.callbacks.get(function, search)
    }

    /// What a sealed library may call back as it makes some part of an `into` from a `from`, such as a serialiser.
    pub fn callbacks_of_conversion(&self, from: Type<'u>, into: Type<'u>) -> Vec<Cursor<'u>> {
        let sealed = self
            .types
            .reachable(into)
            .iter()
            .copied()
            .filter(|&it| self.types.shape(it).is_sealed())
            .collect::<Vec<_>>();
        let makes_part = |it: &&Cursor<'u>| it.class().is_some_and(|class| sealed.contains(&class.ty().remove_cvref()));
        let constructors = self.index.conversions.get(&from.remove_cvref()).filter(|_| !sealed.is_empty());
        let called = constructors.into_iter().flatten().filter(makes_part).flat_map(|&it| self.callbacks(it).to_vec());
        called.filter(|it| it.kind() != CXCursor_Destructor).collect()
    }

    /// Whether a sealed library wrote `function`, and has a model of it or of its class.
    fn has_sealed_model(&self, function: Cursor<'u>) -> bool {
        self.is_sealed(function)
            && match function.class() {
                Some(class) => self.types.shape(class.ty()).model.is_some(),
                None => self.model(function, None, function.argument_count()).is_some(),
            }
    }

    /// If a class inherits `constructor`, the base's that it stands for, and what makes the class's other parts.
    fn run_by_inherited(&self, constructor: Cursor<'u>) -> Vec<Cursor<'u>> {
        let Some(class) = constructor.parent().filter(|_| is_inherited(constructor)).map(Cursor::ty) else {
            return Vec::new();
        };
        let fields = class.fields().into_iter().filter(|&field| field_initialiser(field).is_some());
        let parts = self.code_of_parts(class, Special::Default).functions.clone();
        self.base_constructors(constructor, class).chain(fields).chain(parts).collect()
    }

    /// Those of the bases of `class` that have the parameters of `constructor`.
    fn base_constructors(&self, constructor: Cursor<'u>, class: Type<'u>) -> impl Iterator<Item = Cursor<'u>> {
        let methods = self.types.class_and_bases(class).into_iter().skip(1).flat_map(|base| self.index.methods(base));
        methods.filter(move |it| it.is_constructor() && it.ty().parameters() == constructor.ty().parameters())
    }

    /// The functions and the static variables that a library's definition names.
    pub fn mentions(&self, declaration: Cursor<'u>) -> Rc<[Cursor<'u>]> {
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
        self.known.mentions.get(declaration, list)
    }

    /// The types that the shares within `ty`, or behind it, point to.
    pub fn payloads(&self, ty: Type<'u>) -> Vec<Type<'u>> {
        let reachable = self.types.reachable(ty);
        let shares = reachable.iter().map(|&ty| self.types.shape(ty)).filter(|shape| shape.is(Kind::Shared));
        shares.filter_map(|shape| Some(shape.parts.first()?.remove_cvref())).collect()
    }

    /// Whether `ty` is a text or a container of the library's that holds only more of those, and numbers.
    pub fn is_plain_payload(&self, ty: Type<'u>) -> bool {
        let shape = self.types.shape(ty);
        shape.is_any(&[Kind::Text, Kind::Container])
            && self.types.reachable(ty).iter().all(|&it| self.is_plain_part(it))
    }

    pub fn is_plain_part(&self, ty: Type<'u>) -> bool {
        use Kind::{Container, Plain, Text, Wrapper};
        let family = self.types.shape(ty).family;
        matches!(family, Family::Modelled(Text | Container | Wrapper | Plain))
            || (family == Family::NoPointee && !ty.refers_to_function() && !ty.is_void())
    }

    /// The constructor of a base that `callee` stands for, if the class inherits it.
    pub fn inherited(&self, callee: Cursor<'u>, class: Type<'u>) -> Cursor<'u> {
        if !is_inherited(callee) {
            return callee;
        }
        // libclang shows no class for a dependent base.
        self.base_constructors(callee, class).next().unwrap_or_else(|| match self.index.inherited_from(callee)[..] {
            [only] if !callee.is_standard() => only,
            _ => callee,
        })
    }
}
