//! The state of inference within one declaration, and what it makes of types as they are written.

use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use sysm_base::{Code, Diagnostic};
use sysm_k3_syntax::MAX_NESTING;
use sysm_k3_syntax::tree::{self, At, DeclarationKind, Expr, Name, TypeKind};

use super::context::{Context, Member, Storage};
use super::table::{LARGEST_TYPE, Table};
use super::ty::{Part, Type};
use crate::declarations::has_property;
use crate::files::error;

/// The types that names stand for, beyond typedefs.
pub(super) type TypeScope = Vec<(Arc<str>, Type)>;

/// The result for one declaration, whose tree must stay where it is.
#[derive(Default)]
pub(crate) struct Types {
    pub(super) table: Table,
    pub(super) nodes: FxHashMap<*const Expr, Type>,
    pub(super) operands: FxHashMap<*const Expr, Type>,
    pub errors: Vec<Diagnostic>,
}

impl Types {
    pub fn of(&self, expr: &Expr) -> Type {
        self.nodes.get(&std::ptr::from_ref(expr)).map_or(Type::Unknown, |ty| self.table.ground(ty))
    }

    /// The type that both operands of a comparison are converted to.
    pub fn of_operands(&self, expr: &Expr) -> Type {
        self.operands.get(&std::ptr::from_ref(expr)).map_or(Type::Unknown, |ty| self.table.ground(ty))
    }
}

/// A projection from a value whose type isn't known yet.
pub(super) struct Pending {
    pub owner: Type,
    pub name: Name,
    pub result: Type,
}

pub(super) struct Inference<'p> {
    pub context: &'p Context<'p>,
    pub types: Types,
    pub scope: TypeScope,
    /// Each with whether it is mutable.
    pub locals: Vec<(Arc<str>, Type, bool)>,
    /// The type of `self`, within a member.
    pub receiver: Option<Type>,
    pub pending: Vec<Pending>,
}

impl<'p> Inference<'p> {
    pub fn new(context: &'p Context<'p>) -> Self {
        let types = Types::default();
        Inference { context, types, scope: Vec::new(), locals: Vec::new(), receiver: None, pending: Vec::new() }
    }

    pub fn finish(mut self, at: At) -> Types {
        self.settle();
        self.types.nodes.values().for_each(|ty| _ = self.types.table.ground(ty));
        if self.types.table.has_overflowed.get() {
            let message = format!("a type in this has more parts than the limit of {LARGEST_TYPE}");
            self.types.errors = vec![error(Code::Type, at, message)];
        }
        self.types
    }

    pub fn fresh(&mut self) -> Type {
        self.types.table.variable()
    }

    pub fn head(&self, ty: &Type) -> Type {
        self.types.table.head(ty)
    }

    pub fn ground(&self, ty: &Type) -> Type {
        self.types.table.ground(ty)
    }

    /// Gives a type that fits everywhere, so that one mistake is one error.
    pub fn report(&mut self, error: Diagnostic) -> Type {
        self.types.errors.push(error);
        Type::Unknown
    }

    pub fn refuse(&mut self, at: At, message: String) -> Type {
        self.report(error(Code::Type, at, message))
    }

    pub fn flow(&mut self, from: &Type, to: &Type, at: At) {
        if self.types.table.flow(from, to).is_err() {
            let message = match [from, to].map(|ty| matches!(self.head(ty), Type::Variable(_))) {
                [false, false] => format!("expected `{}`, found `{}`", self.ground(to), self.ground(from)),
                _ => "the type of this would have to contain itself".into(),
            };
            self.refuse(at, message);
        }
    }

    /// Takes up each projection whose owner has become known.
    pub fn settle(&mut self) {
        let is_known = |this: &Self, pending: &Pending| !matches!(this.head(&pending.owner), Type::Variable(_));
        while let Some(index) = self.pending.iter().position(|pending| is_known(self, pending)) {
            let Pending { owner, name, result } = self.pending.remove(index);
            let (found, _) = self.project(&owner, &name);
            if self.types.table.equate(&found, &result).is_err() {
                self.flow(&found, &result, name.at);
            }
        }
    }

    /// The type of a field or a member, and whether it is mutable.
    pub fn project(&mut self, owner: &Type, name: &Name) -> (Type, bool) {
        let head = self.head(owner);
        let kind = match &head {
            Type::Unknown => return (head, true),
            Type::Variable(_) => {
                let result = self.fresh();
                self.pending.push(Pending { owner: head, name: name.clone(), result: result.clone() });
                return (result, true);
            }
            Type::Record(_) if let Some(part) = head.part(&name.text) => return (part.ty.clone(), part.is_mutable),
            Type::Collection(..) => match self.context.members(&self.ground(&head)) {
                Ok(members) if let Some(member) = members.all.get(&name.text) => {
                    let scope = self.member_scope(member, &head);
                    return (self.resolve_in(&member.ty, scope), member.ty.is_mutable);
                }
                Ok(_) => "member",
                Err(error) => return (self.report(error), true),
            },
            _ => "field",
        };
        (self.refuse(name.at, format!("`{}` has no {kind} `{}`", self.ground(&head), name.text)), true)
    }

    /// What the names in the types of `member` stand for, with new variables for those that are `given`.
    pub fn member_scope(&mut self, member: &Member, receiver: &Type) -> TypeScope {
        let content = receiver.content().clone();
        let storage = self.context.members(&self.ground(receiver)).map_or(Storage::List, |members| members.storage);
        let [key, value] = match storage {
            Storage::List => [Type::Int, content.clone()],
            Storage::Set => [content.clone(), Type::unit()],
            Storage::Dict => ["key", "value"].map(|field| self.project(&content, &Name::new(field, member.name.at)).0),
        };
        let fixed = [("self", receiver.clone()), ("structure", receiver.clone()), ("horizon", content.clone())];
        let fixed = fixed.into_iter().chain([("content", content), ("__key", key), ("__value", value)]);
        let given = member.variables.iter().map(|name| (name.text.clone(), self.fresh()));
        given.chain(fixed.map(|(name, ty)| (name.into(), ty))).collect()
    }

    /// The type of a global where it is used, and whether it is mutable.
    pub fn global(&mut self, name: &str) -> Option<(Type, bool)> {
        let reported = self.types.errors.len();
        let found = match &self.context.declarations.globals.get(name)?.kind {
            DeclarationKind::Global(variables, ty, _) => {
                let scope = variables.iter().map(|name| (name.text.clone(), self.fresh())).collect();
                (self.resolve_in(ty, scope), ty.is_mutable)
            }
            DeclarationKind::Trigger(ty, _) | DeclarationKind::Sink(ty, _) => {
                (Type::Trigger(Rc::new(self.resolve_in(ty, Vec::new()))), false)
            }
            _ => (Type::Unknown, true),
        };
        // Its declaration reports them.
        self.types.errors.truncate(reported);
        Some(found)
    }

    pub fn resolve(&mut self, ty: &tree::Type) -> Type {
        self.resolve_in(ty, self.scope.clone())
    }

    fn resolve_in(&mut self, ty: &tree::Type, scope: TypeScope) -> Type {
        let mut resolver = Resolver { inference: self, typedefs: Vec::new(), steps: 0 };
        let resolved = resolver.resolve(ty, &scope);
        if resolver.steps > LARGEST_TYPE {
            self.types.table.has_overflowed.set(true);
        }
        resolved
    }
}

struct Resolver<'i, 'p> {
    inference: &'i mut Inference<'p>,
    /// Those that are being resolved.
    typedefs: Vec<Arc<str>>,
    steps: usize,
}

impl Resolver<'_, '_> {
    fn part(&mut self, name: &str, ty: &tree::Type, scope: &TypeScope) -> Part {
        let is_date = has_property(&ty.properties, "TPCHDate");
        Part { is_date, ..Part::new(name, self.resolve(ty, scope), ty.is_mutable) }
    }

    fn resolve(&mut self, ty: &tree::Type, scope: &TypeScope) -> Type {
        self.steps += 1;
        match &ty.kind {
            _ if self.steps > LARGEST_TYPE => Type::Unknown,
            TypeKind::Bool => Type::Bool,
            TypeKind::Int => Type::Int,
            TypeKind::Real => Type::Real,
            TypeKind::String => Type::String,
            TypeKind::Address => Type::Address,
            TypeKind::Option(content) => Type::Option(Rc::new(self.part("value", content, scope))),
            TypeKind::Indirection(content) => Type::Indirection(Rc::new(self.part("value", content, scope))),
            TypeKind::Trigger(message) => Type::Trigger(Rc::new(self.resolve(message, scope))),
            TypeKind::Tuple(parts) => {
                let parts = parts.iter().enumerate().map(|(index, ty)| self.part(&Part::position(index), ty, scope));
                Type::Tuple(parts.collect())
            }
            TypeKind::Record(fields) => {
                self.inference.refuse_repeats(fields.iter().map(|(name, _)| name));
                Type::Record(fields.iter().map(|(name, ty)| self.part(&name.text, ty, scope)).collect())
            }
            TypeKind::Collection(content, annotations) => {
                let collection = Type::Collection(
                    Rc::new(self.resolve(content, scope)),
                    self.inference.context.normalised(annotations),
                );
                self.validated(collection, ty.at)
            }
            TypeKind::Function(from, to) => Type::function(self.resolve(from, scope), self.resolve(to, scope)),
            TypeKind::Named(name) => self.named(name, scope),
        }
    }

    fn validated(&mut self, collection: Type, at: At) -> Type {
        let ground = self.inference.ground(&collection);
        let content = ground.content();
        let is_entry = content.parts().len() == 2 && content.part("key").and(content.part("value")).is_some();
        match self.inference.context.members(&ground) {
            Err(error) => self.inference.report(error),
            Ok(members) if members.storage == Storage::Dict && !is_entry && *content != Type::Unknown => self
                .inference
                .refuse(at, format!("a map's elements have just a `key` and a `value`, unlike `{content}`")),
            Ok(_) => collection,
        }
    }

    fn named(&mut self, name: &Name, scope: &TypeScope) -> Type {
        if let Some((_, ty)) = scope.iter().find(|(each, _)| *each == name.text) {
            return ty.clone();
        }
        match self.inference.context.typedef(&name.text) {
            None => self.inference.report(self.inference.context.declarations.missing("type", name)),
            Some(_) if self.typedefs.contains(&name.text) || self.typedefs.len() > MAX_NESTING => {
                self.inference.refuse(name.at, format!("the type `{}` is defined by itself", name.text))
            }
            Some(ty) => {
                self.typedefs.push(name.text.clone());
                let resolved = self.resolve(ty, &Vec::new());
                self.typedefs.pop();
                resolved
            }
        }
    }
}
