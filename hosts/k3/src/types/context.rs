//! The members that data annotations give a collection.

use std::rc::Rc;
use std::sync::Arc;

use elsa::FrozenMap;
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use sysm_base::{Code, Diagnostic};
use sysm_k3_syntax::tree::{self, Annotation, DeclarationKind, Expr, LABEL, MemberKind, Name, TYPE, TypeKind, Value};

use super::ty::Type;
use crate::declarations::Declarations;
use crate::files::error;
use crate::splice::Splicer;

/// The most expressions that splices may add to one data annotation.
const LARGEST_ANNOTATION: usize = 100_000;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Storage {
    #[default]
    List,
    /// Of records with a `key` and a `value`.
    Dict,
    Set,
}

pub(crate) struct Member {
    pub name: Name,
    pub ty: tree::Type,
    pub body: Option<Expr>,
    pub is_lifted: bool,
    /// The annotation that provides it, and that one's type variables.
    pub annotation: Arc<str>,
    pub variables: Vec<Name>,
}

#[derive(Default)]
pub(crate) struct Members {
    pub all: IndexMap<Arc<str>, Member, FxBuildHasher>,
    pub storage: Storage,
    annotations: Vec<Arc<str>>,
    required: Vec<(tree::Member, Name)>,
}

impl Member {
    /// Whether each collection holds a value for it.
    pub fn is_state(&self) -> bool {
        self.is_lifted && (self.ty.is_mutable || !matches!(self.ty.kind, TypeKind::Function(..)))
    }
}

impl Members {
    pub fn state(&self) -> impl Iterator<Item = &Member> {
        self.all.values().filter(|member| member.is_state())
    }
}

/// A program's declarations, with the members that have been worked out from them.
pub(crate) struct Context<'p> {
    pub declarations: &'p Declarations,
    members: FrozenMap<String, Box<Members>>,
}

impl<'p> Context<'p> {
    pub fn new(declarations: &'p Declarations) -> Self {
        Context { declarations, members: FrozenMap::new() }
    }

    pub fn typedef(&self, name: &str) -> Option<&'p tree::Type> {
        if let DeclarationKind::Typedef(ty) = &self.declarations.typedefs.get(name)?.kind { Some(ty) } else { None }
    }

    /// The annotations in the order in which their members hide each other's: the program's own first, and then by name.
    pub fn normalised(&self, annotations: &[Annotation]) -> Rc<[Annotation]> {
        let (all, mut trimmed) = (self.declarations, Vec::from_iter(annotations.iter().map(|it| self.trimmed(it))));
        let is_shipped = |name: &Name| all.data.get(&name.text).is_some_and(|found| all.is_shipped(found.at));
        trimmed.sort_by_key(|annotation| (is_shipped(&annotation.name), annotation.name.text.clone()));
        trimmed.into()
    }

    /// Without the arguments that it doesn't take, which would only make equal types differ.
    fn trimmed(&self, annotation: &Annotation) -> Annotation {
        let mut trimmed = annotation.clone();
        if let Some(DeclarationKind::Data(data)) = self.declarations.data.get(&annotation.name.text).map(|it| &it.kind)
        {
            trimmed.arguments.retain(|(name, _)| data.parameters.contains(name));
            trimmed.arguments.sort_by(|(one, _), (other, _)| one.text.cmp(&other.text));
        }
        trimmed
    }

    /// `collection` must be ground if an annotation of it has arguments.
    pub fn members(&self, collection: &Type) -> Result<&Members, Diagnostic> {
        let annotations = if let Type::Collection(_, annotations) = collection { &annotations[..] } else { &[] };
        let key = match annotations.iter().all(|annotation| annotation.arguments.is_empty()) {
            true => annotations.iter().flat_map(|annotation| [&annotation.name.text, " "]).collect(),
            false => format!("{collection:?}"),
        };
        // An error isn't kept, since it lies where this type is written.
        match self.members.get(&key) {
            Some(known) => Ok(known),
            None => Ok(self.members.insert(key, Box::new(self.gather(annotations, collection)?))),
        }
    }

    fn gather(&self, annotations: &[Annotation], collection: &Type) -> Result<Members, Diagnostic> {
        let mut members = Members::default();
        annotations.iter().try_for_each(|annotation| self.add(&mut members, annotation, collection.content()))?;
        let storages = [("__List", Storage::List), ("__Dict", Storage::Dict), ("__Set", Storage::Set)];
        let mut used = storages.into_iter().filter(|(name, _)| members.annotations.iter().any(|it| &**it == *name));
        match (used.next(), used.next()) {
            (Some((_, storage)), None) => members.storage = storage,
            (None, _) => self.add(&mut members, &plain(&Name::new("__List", tree::At::default())), &Type::Unknown)?,
            _ => return Err(error(Code::Type, annotations[0].name.at, "these annotations store elements in two ways")),
        }
        let is_met = |required: &tree::Member| match required.kind {
            MemberKind::Annotation => members.annotations.contains(&required.name.text),
            MemberKind::Lifted(..) => members.all.contains_key(&required.name.text),
            _ => true,
        };
        match members.required.iter().find(|(required, _)| !is_met(required)) {
            Some((required, by)) => {
                let message = format!("`@{}` requires `{}`, which nothing provides", by.text, required.name.text);
                Err(error(Code::Type, by.at, message))
            }
            None => Ok(members),
        }
    }

    /// An annotation's own members hide those that it gets from others.
    fn add(&self, members: &mut Members, annotation: &Annotation, content: &Type) -> Result<(), Diagnostic> {
        let name = &annotation.name;
        if members.annotations.contains(&name.text) {
            return Ok(());
        }
        members.annotations.push(name.text.clone());
        let Some(DeclarationKind::Data(data)) = self.declarations.data.get(&name.text).map(|found| &found.kind) else {
            return Err(self.declarations.missing("data annotation", name));
        };
        let mut own = Vec::new();
        if data.parameters.is_empty() {
            own.clone_from(&data.members);
        } else {
            let values = annotation.arguments.iter().map(|(name, value)| (name.text.clone(), field(value, content)));
            let typedef = |name: &str| self.typedef(name);
            Splicer { values: values.collect(), annotation: name, typedef: &typedef, room: LARGEST_ANNOTATION }
                .members(&data.members, &mut own)?;
        }
        let mut others = Vec::new();
        for member in own {
            let is_lifted = matches!(member.kind, MemberKind::Lifted(..));
            match member.kind {
                _ if member.is_required => members.required.push((member, name.clone())),
                MemberKind::Lifted(ty, body) | MemberKind::Attribute(ty, body) => {
                    let (annotation, variables) = (name.text.clone(), data.variables.clone());
                    let entry = members.all.entry(member.name.text.clone());
                    entry.or_insert(Member { name: member.name, ty, body, is_lifted, annotation, variables });
                }
                MemberKind::Annotation => others.push(Annotation { name: member.name, ..annotation.clone() }),
                MemberKind::Repeated(..) => return Err(error(Code::Static, member.name.at, "`for` needs a parameter")),
            }
        }
        others.iter().try_for_each(|other| self.add(members, other, content))
    }
}

pub(super) fn plain(name: &Name) -> Annotation {
    Annotation { name: name.clone(), arguments: Vec::new() }
}

/// An argument that names a field of the elements stands for its label and its type.
fn field(value: &Value, content: &Type) -> Value {
    match value {
        Value::List(values) => Value::List(values.iter().map(|value| field(value, content)).collect()),
        Value::Variable(name) if let Some(part) = content.part(&name.text) => {
            let ty = Value::Type(part.ty.syntax(name.at));
            Value::Record(vec![(LABEL.into(), Value::Label(name.clone())), (TYPE.into(), ty)])
        }
        _ => value.clone(),
    }
}
