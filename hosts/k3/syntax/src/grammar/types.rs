//! Types, and the data annotations of collections.

use chumsky::prelude::*;

use crate::reader::{Reader, Rule, name_of};
use crate::token::Token;
use crate::tree::{Annotation, At, Name, Type, TypeKind, Value};

#[derive(Clone)]
pub(super) struct Types<'t> {
    pub plain: Rule<'t, Type>,
    /// One that `mut` or `immut` may precede.
    pub qualified: Rule<'t, Type>,
    /// What follows `collection` and `empty`.
    pub element: Rule<'t, Type>,
    pub annotations: Rule<'t, Vec<Annotation>>,
}

pub(super) fn types<'t>(r: Reader<'t>, value: Rule<'t, Value>) -> Types<'t> {
    let annotations = data_annotations(r, value);
    let around = |plain: Rule<'t, Type>| {
        let qualified = is_mutable(r).then(plain.clone()).map(|(is_mutable, inner)| Type { is_mutable, ..inner });
        let qualified = qualified.boxed();
        let record = r.between("{", r.list(0, r.named(":", qualified.clone())), "}").map(TypeKind::Record);
        let element = r.spanned(record.or(r.name().map(TypeKind::Named))).map(|(kind, at)| kind.at(at)).boxed();
        Types { plain, qualified, element, annotations: annotations.clone() }
    };
    around(recursive(|plain| plain_type(r, &around(plain.boxed()))).boxed())
}

pub(super) fn is_mutable(r: Reader<'_>) -> Rule<'_, bool> {
    r.sees_any(&["mut", "immut"]).or_not().map(|word| word.is_some_and(|word| word.text == "mut")).boxed()
}

pub(super) fn collection_of(element: Type, annotations: Vec<Annotation>, at: At) -> Type {
    TypeKind::Collection(Box::new(element), annotations).at(at)
}

fn plain_type<'t>(r: Reader<'t>, types: &Types<'t>) -> Rule<'t, Type> {
    let word = r.sees_any(&["bool", "int", "real", "string", "address", "self", "content", "structure", "horizon"]);
    let word = word.map(|word| {
        let kind = match word.text {
            "bool" => TypeKind::Bool,
            "int" => TypeKind::Int,
            "real" => TypeKind::Real,
            "string" => TypeKind::String,
            "address" => TypeKind::Address,
            _ => TypeKind::Named(name_of(word)),
        };
        kind.at(word.span.into())
    });
    let prefixed = |word, inner: &Rule<'t, Type>, kind: fn(Box<Type>) -> TypeKind| {
        r.spanned(r.sees(word).ignore_then(inner.clone())).map(move |(inner, at)| kind(Box::new(inner)).at(at)).boxed()
    };
    let tuple = r.spanned(r.between("(", r.list(0, types.qualified.clone()), ")"));
    let collection = r.sees("collection").ignore_then(types.element.clone()).then(types.annotations.clone());
    let term = choice([
        word.boxed(),
        types.element.clone(),
        tuple
            .map(|(parts, at)| <[_; 1]>::try_from(parts).map_or_else(|all| TypeKind::Tuple(all).at(at), |[one]| one))
            .boxed(),
        r.spanned(collection).map(|((element, annotations), at)| collection_of(element, annotations, at)).boxed(),
        prefixed("option", &types.qualified, TypeKind::Option),
        prefixed("ind", &types.qualified, TypeKind::Indirection),
        prefixed("trigger", &types.plain, TypeKind::Trigger),
    ]);
    let arrow =
        r.stacked(term.then(r.sees("->").ignore_then(types.plain.clone()).or_not()), |parts| parts.1.is_some().into());
    let properties = r.sees("@::").ignore_then(r.one_or_braced(r.name())).or_not();
    let whole = r.spanned(arrow).then(properties).map(|(((first, result), at), properties)| {
        let mut whole = match result {
            Some(result) => TypeKind::Function(Box::new(first), Box::new(result)).at(at),
            None => first,
        };
        whole.properties.extend(properties.into_iter().flatten());
        whole
    });
    r.labelled(Some("a type"), r.nested(whole))
}

fn data_annotations<'t>(r: Reader<'t>, value: Rule<'t, Value>) -> Rule<'t, Vec<Annotation>> {
    let fields = r.between("[", r.list(1, r.name().map(Value::Variable)), "]").map(Value::List);
    let given = r.sees_any(&["=", ":="]).ignore_then(value.or(fields));
    let argument = r.name().then(given.or_not()).map(|(name, value)| {
        let value = value.unwrap_or_else(|| Value::Variable(name.clone()));
        (name, value)
    });
    annotations(r, argument.boxed())
}

/// `@A`, `@A(arguments)`, several of these in braces, or nothing.
pub(super) fn annotations<'t>(r: Reader<'t>, argument: Rule<'t, (Name, Value)>) -> Rule<'t, Vec<Annotation>> {
    let opens = |next: &Token<'_>| next.text == "(" && !next.follows_comment;
    let arguments = r.token(None, opens).ignore_then(r.list(1, argument)).then_ignore(r.needs(")"));
    let no_arguments = r.token(None, move |next| !opens(next)).rewind().map(|_| Vec::new());
    let one = r.name().then(arguments.or(no_arguments)).map(|(name, arguments)| Annotation { name, arguments });
    r.sees("@").ignore_then(r.nested(r.one_or_braced(one.boxed()))).or_not().map(Option::unwrap_or_default).boxed()
}
