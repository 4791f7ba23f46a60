//! The forms that expressions share with literals, and the properties that literals are written in.

use chumsky::prelude::*;

use super::types::{Types, collection_of, is_mutable};
use crate::reader::{Cursor, Grammar, Reader, Rule, index};
use crate::string::string_value;
use crate::token::{Kind, Token, integer_value};
use crate::tree::{Expr, ExprKind, Name, TypeKind};

pub(super) fn node<'t>(r: Reader<'t>, kind: impl Grammar<'t, ExprKind>) -> Rule<'t, Expr> {
    r.spanned(kind.boxed()).map(|(kind, at)| kind.at(at)).boxed()
}

pub(super) fn qualified<'t>(r: Reader<'t>, part: Rule<'t, Expr>) -> Rule<'t, Expr> {
    is_mutable(r)
        .then(part)
        .map(|(is_mutable, part)| Expr { is_mutable: is_mutable || part.is_mutable, ..part })
        .boxed()
}

pub(super) fn is_number(token: &Token<'_>) -> bool {
    matches!(token.kind, Kind::Integer | Kind::Real)
}

pub(super) fn constant(r: Reader<'_>) -> Rule<'_, Expr> {
    let accepts =
        |token: &Token<'_>| is_number(token) || token.kind == Kind::String || matches!(token.text, "true" | "false");
    // The lexer has checked each of them.
    let value = |token: Token<'_>| match token.kind {
        Kind::Integer => ExprKind::Int(integer_value(token.text).unwrap_or_default()),
        Kind::Real => ExprKind::Real(token.text.parse().unwrap_or_default()),
        Kind::String => ExprKind::String(string_value(token.text).unwrap_or_default().into()),
        _ => ExprKind::Bool(token.text == "true"),
    };
    node(r, r.token(None, accepts).map(value))
}

/// Letters, digits and dots, then at once a colon, then a port. Only the grammar can tell this from a record's field.
pub(super) fn address<'t>(r: Reader<'t>) -> Rule<'t, Expr> {
    let read = move |input: &mut Cursor<'t, '_>| {
        let rest = &r.tokens[index(input)..];
        let is_of_host = |pair: &&[Token<'_>]| {
            pair[0].touches(&pair[1]) && pair[0].text.chars().all(|letter| letter.is_alphanumeric() || letter == '.')
        };
        let (host, after) = rest.split_at(rest.windows(2).take_while(is_of_host).count());
        match after {
            [Token { text: ":", .. }, port @ Token { kind: Kind::Integer, .. }, ..] if !host.is_empty() => {
                (0..host.len() + 2).for_each(|_| input.skip());
                let host: String = host.iter().map(|token| token.text).collect();
                Ok(ExprKind::Address(host.into(), integer_value(port.text).unwrap_or_default()))
            }
            _ => Err(EmptyErr::default()),
        }
    };
    node(r, custom(read))
}

/// A tuple, or just brackets.
pub(super) fn bracketed<'t>(r: Reader<'t>, part: Rule<'t, Expr>) -> Rule<'t, Expr> {
    r.spanned(r.between("(", r.list(0, qualified(r, part)), ")"))
        .map(|(parts, at)| <[_; 1]>::try_from(parts).map_or_else(|all| ExprKind::Tuple(all).at(at), |[one]| one))
        .boxed()
}

/// A record, an option, an indirection or a collection.
pub(super) fn compound<'t>(r: Reader<'t>, types: &Types<'t>, part: Rule<'t, Expr>) -> Rule<'t, Expr> {
    let qualified = qualified(r, part.clone());
    let prefixed = |word, kind: fn(Box<Expr>) -> ExprKind| {
        node(r, r.sees(word).ignore_then(qualified.clone()).map(move |part| kind(Box::new(part))))
    };
    let none = r.spanned(r.sees("None").ignore_then(r.needs("immut").or(r.needs("mut"))));
    let empty = r.spanned(r.sees("empty").ignore_then(types.element.clone()).then(types.annotations.clone()));
    let empty = empty.map(|((element, annotations), at)| {
        ExprKind::Collection(collection_of(element, annotations, at), Vec::new()).at(at)
    });
    choice([
        node(r, r.between("{", r.list(0, r.named(":", qualified.clone())), "}").map(ExprKind::Record)),
        collection(r, types, part),
        prefixed("Some", ExprKind::Some),
        prefixed("ind", ExprKind::Indirection),
        none.map(|(word, at)| Expr { is_mutable: word.text == "mut", ..ExprKind::None.at(at) }).boxed(),
        empty.boxed(),
    ])
    .boxed()
}

fn collection<'t>(r: Reader<'t>, types: &Types<'t>, part: Rule<'t, Expr>) -> Rule<'t, Expr> {
    let fields = r.spanned(r.sees("|").ignore_then(r.list(1, r.named(":", types.qualified.clone()))));
    let inside = r.stacked(fields.then(r.between("|", r.list(1, part), "|")), |_| 1);
    r.spanned(r.between("{", inside, "}").then(types.annotations.clone()))
        .map(|((((fields, fields_at), mut elements), annotations), at)| {
            if let [(field, _)] = &fields[..] {
                let record = |value: Expr| {
                    let at = value.at;
                    ExprKind::Record(vec![(field.clone(), value)]).at(at)
                };
                elements = elements.into_iter().map(record).collect();
            }
            let element = TypeKind::Record(fields).at(fields_at);
            ExprKind::Collection(collection_of(element, annotations, at), elements).at(at)
        })
        .boxed()
}

pub(super) fn literal<'t>(r: Reader<'t>, types: &Types<'t>) -> Rule<'t, Expr> {
    let sign = r.token(None, move |sign| {
        matches!(sign.text, "-" | "+") && r.tokens.get(sign.index + 1).is_some_and(|n| is_number(n) && sign.touches(n))
    });
    let signed = sign.then(constant(r)).map(|(sign, number)| match (sign.text, number.kind) {
        ("-", ExprKind::Int(number)) => ExprKind::Int(-number),
        ("-", ExprKind::Real(number)) => ExprKind::Real(-number),
        (_, number) => number,
    });
    recursive(|literal| {
        let part = literal.boxed();
        let forms = [address(r), constant(r), node(r, signed), bracketed(r, part.clone()), compound(r, types, part)];
        r.labelled(Some("a literal"), r.nested(choice(forms)))
    })
    .boxed()
}

/// `@:P`, `@:P literal`, or several of these in braces.
pub(super) fn properties<'t>(r: Reader<'t>, literal: Rule<'t, Expr>) -> Rule<'t, Vec<Name>> {
    let literal = r.token(None, |next| !next.follows_comment).rewind().ignore_then(literal);
    let property = r.name().then_ignore(r.labelled(None, literal).or_not());
    r.sees("@:").ignore_then(r.nested(r.one_or_braced(property.boxed()))).boxed()
}
