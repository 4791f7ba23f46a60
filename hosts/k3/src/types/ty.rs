//! What a type is, once its names are resolved.

use std::fmt;
use std::rc::Rc;
use std::sync::Arc;

use sysm_k3_syntax::tree::{self, Annotation, At, Name, TypeKind};

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Type {
    Bool,
    Int,
    Real,
    String,
    Address,
    Option(Rc<Part>),
    Indirection(Rc<Part>),
    Trigger(Rc<Type>),
    Tuple(Rc<[Part]>),
    /// Its fields are in the order that they were written.
    Record(Rc<[Part]>),
    Collection(Rc<Type>, Rc<[Annotation]>),
    Function(Rc<Type>, Rc<Type>),
    /// A variable of a `forall`, within the declaration.
    Rigid(Arc<str>),
    /// Only during inference: an integer, unless a real flows into it.
    Number(usize),
    /// Only during inference.
    Variable(usize),
    /// Nothing decides it, so no value has it.
    Unknown,
}

/// A field, or what stands for one in a tuple, an option or an indirection.
#[derive(Clone, Debug)]
pub(crate) struct Part {
    pub name: Arc<str>,
    pub ty: Type,
    pub is_mutable: bool,
    /// Whether a file spells it as `yyyy-mm-dd`.
    pub is_date: bool,
}

impl PartialEq for Part {
    fn eq(&self, other: &Part) -> bool {
        self.name == other.name && self.ty == other.ty
    }
}

impl Part {
    pub fn new(name: &str, ty: Type, is_mutable: bool) -> Part {
        Part { name: name.into(), ty, is_mutable, is_date: false }
    }

    pub fn position(index: usize) -> String {
        format!("_{index}")
    }

    pub fn with(&self, ty: Type) -> Part {
        Part { ty, ..self.clone() }
    }
}

impl Type {
    pub fn unit() -> Type {
        Type::Tuple(Rc::new([]))
    }

    pub fn tuple(parts: impl IntoIterator<Item = (Type, bool)>) -> Type {
        let part = |(index, (ty, is_mutable))| Part::new(&Part::position(index), ty, is_mutable);
        Type::Tuple(parts.into_iter().enumerate().map(part).collect())
    }

    pub fn function(parameter: Type, result: Type) -> Type {
        Type::Function(Rc::new(parameter), Rc::new(result))
    }

    pub fn is_unit(&self) -> bool {
        matches!(self, Type::Tuple(parts) if parts.is_empty()) || *self == Type::Unknown
    }

    /// Those of a tuple or a record.
    pub fn parts(&self) -> &[Part] {
        if let Type::Tuple(parts) | Type::Record(parts) = self { parts } else { &[] }
    }

    /// Its parts as they are compared and written, which for a record is alphabetically.
    pub fn ordered_parts(&self) -> Vec<&Part> {
        let mut parts = Vec::from_iter(self.parts());
        if let Type::Record(_) = self {
            parts.sort_by_key(|part| &part.name);
        }
        parts
    }

    pub fn part(&self, name: &str) -> Option<&Part> {
        self.parts().iter().find(|part| &*part.name == name)
    }

    /// What an option, an indirection or a collection holds, or what a trigger takes.
    pub fn content(&self) -> &Type {
        match self {
            Type::Option(part) | Type::Indirection(part) => &part.ty,
            Type::Collection(content, _) | Type::Trigger(content) => content,
            _ => &Type::Unknown,
        }
    }

    /// A function's parameter and result.
    pub fn signature(&self) -> (&Type, &Type) {
        if let Type::Function(parameter, result) = self {
            (parameter, result)
        } else {
            (&Type::Unknown, &Type::Unknown)
        }
    }

    /// The same type, with what `change` makes of each type directly within it.
    pub fn map(&self, mut change: impl FnMut(&Type) -> Type) -> Type {
        let mut part = |part: &Part| part.with(change(&part.ty));
        match self {
            Type::Option(content) => Type::Option(Rc::new(part(content))),
            Type::Indirection(content) => Type::Indirection(Rc::new(part(content))),
            Type::Tuple(parts) => Type::Tuple(parts.iter().map(part).collect()),
            Type::Record(parts) => Type::Record(parts.iter().map(part).collect()),
            Type::Trigger(message) => Type::Trigger(Rc::new(change(message))),
            Type::Collection(content, annotations) => Type::Collection(Rc::new(change(content)), annotations.clone()),
            Type::Function(parameter, result) => Type::function(change(parameter), change(result)),
            _ => self.clone(),
        }
    }

    pub fn inner(&self) -> Vec<&Type> {
        match self {
            Type::Option(_) | Type::Indirection(_) | Type::Trigger(_) | Type::Collection(..) => vec![self.content()],
            Type::Function(parameter, result) => vec![parameter, result],
            _ => self.parts().iter().map(|part| &part.ty).collect(),
        }
    }

    /// Whether values of the two have the same form.
    pub fn is_same(&self, other: &Type) -> bool {
        match (self, other) {
            (Type::Record(parts), Type::Record(others)) => {
                let has = |part: &Part| other.part(&part.name).is_some_and(|other| part.ty.is_same(&other.ty));
                parts.len() == others.len() && parts.iter().all(has)
            }
            (Type::Collection(_, these), Type::Collection(_, those))
                if these.len() != those.len() || !these.iter().all(|it| those.contains(it)) =>
            {
                false
            }
            _ => {
                let (these, those) = (self.inner(), other.inner());
                std::mem::discriminant(self) == std::mem::discriminant(other)
                    && these.len() == those.len()
                    && these.iter().zip(those).all(|(this, that)| this.is_same(that))
            }
        }
    }

    pub fn contains(&self, test: &impl Fn(&Type) -> bool) -> bool {
        test(self) || self.inner().into_iter().any(|inner| inner.contains(test))
    }

    pub fn has_function(&self) -> bool {
        self.contains(&|ty| matches!(ty, Type::Function(..)))
    }

    /// Whether a copy can take any amount of time.
    pub fn is_heavy(&self) -> bool {
        self.contains(&|ty| matches!(ty, Type::Collection(..)))
    }

    /// Whether a copy costs no more than a move.
    pub fn is_scalar(&self) -> bool {
        !self.contains(&|ty| matches!(ty, Type::Collection(..) | Type::String | Type::Function(..)))
    }

    /// As a program would write it.
    pub fn syntax(&self, at: At) -> tree::Type {
        let part = |part: &Part| tree::Type { is_mutable: part.is_mutable, ..part.ty.syntax(at) };
        let field = |field: &Part| (Name::new(&field.name, at), part(field));
        let kind = match self {
            Type::Bool => TypeKind::Bool,
            Type::Int | Type::Number(_) => TypeKind::Int,
            Type::Real => TypeKind::Real,
            Type::String => TypeKind::String,
            Type::Address => TypeKind::Address,
            Type::Option(content) => TypeKind::Option(Box::new(part(content))),
            Type::Indirection(content) => TypeKind::Indirection(Box::new(part(content))),
            Type::Trigger(message) => TypeKind::Trigger(Box::new(message.syntax(at))),
            Type::Tuple(parts) => TypeKind::Tuple(parts.iter().map(part).collect()),
            Type::Record(parts) => TypeKind::Record(parts.iter().map(field).collect()),
            Type::Collection(content, all) => TypeKind::Collection(Box::new(content.syntax(at)), all.to_vec()),
            Type::Function(from, to) => TypeKind::Function(Box::new(from.syntax(at)), Box::new(to.syntax(at))),
            Type::Rigid(name) => TypeKind::Named(Name::new(name, at)),
            Type::Variable(_) | Type::Unknown => TypeKind::Tuple(Vec::new()),
        };
        kind.at(at)
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let operand = |ty: &Type| if let Type::Function(..) = ty { format!("({ty})") } else { ty.to_string() };
        let list = |parts: &[Part], each: fn(&Part) -> String| Vec::from_iter(parts.iter().map(each)).join(", ");
        match self {
            Type::Bool => f.write_str("bool"),
            Type::Int | Type::Number(_) => f.write_str("int"),
            Type::Real => f.write_str("real"),
            Type::String => f.write_str("string"),
            Type::Address => f.write_str("address"),
            Type::Option(content) => write!(f, "option {}", operand(&content.ty)),
            Type::Indirection(content) => write!(f, "ind {}", operand(&content.ty)),
            Type::Trigger(message) => write!(f, "trigger {}", operand(message)),
            Type::Tuple(parts) => write!(f, "({})", list(parts, |part| part.ty.to_string())),
            Type::Record(parts) => write!(f, "{{{}}}", list(parts, |part| format!("{}: {}", part.name, part.ty))),
            Type::Collection(content, annotations) => {
                write!(f, "collection {content}")?;
                let name =
                    |it: &Annotation| format!("{}{}", it.name.text, if it.arguments.is_empty() { "" } else { "(…)" });
                match &Vec::from_iter(annotations.iter().map(name))[..] {
                    [] => Ok(()),
                    [only] => write!(f, " @{only}"),
                    several => write!(f, " @{{{}}}", several.join(", ")),
                }
            }
            Type::Function(parameter, result) => match **parameter {
                // These would reach over the arrow.
                Type::Option(_) | Type::Indirection(_) | Type::Trigger(_) => write!(f, "({parameter}) -> {result}"),
                _ => write!(f, "{} -> {result}", operand(parameter)),
            },
            Type::Rigid(name) => f.write_str(name),
            Type::Variable(_) | Type::Unknown => f.write_str("_"),
        }
    }
}
