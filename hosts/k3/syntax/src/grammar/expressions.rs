//! Expressions. A lambda, an assignment and a send end at the next `;`. The last part of any other form takes it in.

use chumsky::prelude::*;

use super::data::{self, node};
use super::operators::{cover, operation, sequence};
use super::types::{Types, annotations, types};
use crate::error::Expected;
use crate::reader::{Reader, Rule, name_of};
use crate::tree::{Annotation, At, Binder, Expr, ExprKind, Name, Type, Value};

pub(super) struct Rules<'t> {
    pub value: Rule<'t, Value>,
    pub types: Types<'t>,
    pub literal: Rule<'t, Expr>,
    pub properties: Rule<'t, Vec<Name>>,
    pub expr: Rule<'t, Expr>,
}

pub(super) fn rules<'t>(r: Reader<'t>, value: Rule<'t, Value>) -> Rules<'t> {
    let types = types(r, value.clone());
    let literal = data::literal(r, &types);
    let properties = data::properties(r, literal.clone());
    let trailing = trailing_properties(r, properties.clone());
    let whole = |step| sequence(r, step).then(trailing.clone()).map(with_properties).boxed();
    let step = recursive(|step| {
        let form = form(r, &types, whole(step.clone().boxed()), step.boxed());
        operation(r, term(r, form, types.plain.clone(), value.clone(), trailing.clone()))
    });
    Rules { expr: whole(step.boxed()), value, types, literal, properties }
}

/// Properties that begin a line and stand just before a declaration or a member are left to it.
fn trailing_properties<'t>(r: Reader<'t>, properties: Rule<'t, Vec<Name>>) -> Rule<'t, Vec<Name>> {
    let declaring = r.sees_any(&["declare", "trigger", "annotation", "control", "typedef", "provides", "requires"]);
    let within_line = r.token(None, |token| token.indent.is_none()).rewind().ignore_then(properties.clone());
    within_line.or(properties.then_ignore(declaring.not())).or_not().map(Option::unwrap_or_default).boxed()
}

/// Annotations and types are nodes only in our tree, so properties pass through them.
fn with_properties((mut whole, properties): (Expr, Vec<Name>)) -> Expr {
    fn attach(expr: &mut Expr, properties: Vec<Name>) {
        match &mut expr.kind {
            ExprKind::Annotated(inner, _) | ExprKind::Typed(inner, _) => attach(inner, properties),
            _ => expr.properties.extend(properties),
        }
    }
    if !properties.is_empty() {
        attach(&mut whole, properties);
    }
    whole
}

enum Suffix {
    Type(Type),
    Annotations(Vec<Annotation>),
    Properties(Vec<Name>),
    Field(Name),
}

/// A form, then its type, annotations and properties, then its projections with their types and annotations.
fn term<'t>(
    r: Reader<'t>,
    form: Rule<'t, Expr>,
    plain_type: Rule<'t, Type>,
    value: Rule<'t, Value>,
    properties: Rule<'t, Vec<Name>>,
) -> Rule<'t, Expr> {
    let colon = r.token(None, move |token| token.text == ":" && r.is_in_pattern());
    let typed = r.spanned(colon.ignore_then(plain_type).map(Suffix::Type)).or_not();
    let annotated = r.spanned(annotations(r, r.named("=", value)).map(Suffix::Annotations));
    let after = typed.then(annotated).map(|(typed, annotated)| typed.into_iter().chain([annotated])).boxed();
    let projection = r.spanned(r.sees(".").ignore_then(r.name()).map(Suffix::Field)).then(after.clone());
    let suffixes =
        group((after, r.spanned(properties.map(Suffix::Properties)), projection.repeated().collect::<Vec<_>>())).map(
            |(after, properties, projections)| {
                let projections = projections.into_iter().flat_map(|(field, after)| [field].into_iter().chain(after));
                after.chain([properties]).chain(projections).collect::<Vec<_>>()
            },
        );
    // Looking first spares the commonest case.
    let suffixes = r.sees_any(&[".", "@", "@:", ":"]).rewind().ignore_then(suffixes.boxed());
    let levels = |(_, suffixes): &(_, Vec<(Suffix, At)>)| {
        let levels = suffixes.iter().map(|(suffix, _)| match suffix {
            Suffix::Annotations(all) => all.len(),
            Suffix::Properties(_) => 0,
            Suffix::Type(_) | Suffix::Field(_) => 1,
        });
        levels.sum()
    };
    let parts = r.stacked(r.spanned(form).then(suffixes.or_not().map(Option::unwrap_or_default)), levels);
    r.nested(parts.map(|((form, start), suffixes)| {
        suffixes.into_iter().fold(form, |inner, (suffix, end)| with_suffix(inner, suffix, cover(start, end)))
    }))
}

fn with_suffix(inner: Expr, suffix: Suffix, at: At) -> Expr {
    match suffix {
        Suffix::Type(given) => ExprKind::Typed(Box::new(inner), given).at(at),
        Suffix::Annotations(all) => {
            all.into_iter().fold(inner, |inner, annotation| ExprKind::Annotated(Box::new(inner), annotation).at(at))
        }
        Suffix::Properties(properties) => with_properties((inner, properties)),
        Suffix::Field(field) => ExprKind::Project(Box::new(inner), field).at(at),
    }
}

fn form<'t>(r: Reader<'t>, types: &Types<'t>, expr: Rule<'t, Expr>, step: Rule<'t, Expr>) -> Rule<'t, Expr> {
    let (whole, single) = (expr.clone().map(Box::new).boxed(), step.map(Box::new).boxed());
    let after = |word, part: &Rule<'t, Box<Expr>>| r.needs(word).ignore_then(part.clone()).boxed();
    let lambda = r.sees_any(&["\\", "fun"]).ignore_then(r.named("->", single.clone()));
    let condition = group((after("if", &single), after("then", &whole), after("else", &whole)));
    let binding = r.sees("let").ignore_then(r.named("=", data::qualified(r, expr.clone()))).then(after("in", &whole));
    let case = group((
        after("case", &single).then_ignore(r.needs("of")),
        r.between("{", r.needs("Some").ignore_then(r.named("->", whole.clone())), "}"),
        r.between("{", r.needs("None").ignore_then(after("->", &whole)), "}"),
    ));
    let bind = group((after("bind", &single), r.needs("as").ignore_then(binder(r)), after("in", &whole)));
    let by_word = choice([
        node(r, lambda.map(|(name, body)| ExprKind::Lambda(name, body))),
        node(r, condition.map(|(test, yes, no)| ExprKind::If(test, yes, no))),
        node(r, binding.map(|((name, value), body)| ExprKind::Let(name, Box::new(value), body))),
        node(r, case.map(|(source, (name, some), none)| ExprKind::Case(source, name, some, none))),
        node(r, bind.map(|(source, binder, body)| ExprKind::Bind(source, binder, body))),
        node(r, r.sees("self").map(|word| ExprKind::Variable(name_of(word)))),
    ]);
    let forms = choice([
        data::address(r),
        assignment(r, single.clone()),
        variable(r),
        bracketed_or_send(r, expr.clone(), single),
        data::constant(r),
        by_word.boxed(),
        data::compound(r, types, expr),
    ]);
    // Every application ends in a failed search for one more argument, so the usual ends are turned away at once.
    let may_begin = r.token(None, |token| !matches!(token.text, ")" | "}" | "," | ";" | "in" | "then" | "else"));
    may_begin.rewind().ignore_then(forms).boxed()
}

pub(super) fn variable(r: Reader<'_>) -> Rule<'_, Expr> {
    node(r, r.name().map(ExprKind::Variable))
}

fn assignment<'t>(r: Reader<'t>, value: Rule<'t, Box<Expr>>) -> Rule<'t, Expr> {
    let fields = r.sees(".").ignore_then(r.name()).repeated().collect::<Vec<_>>();
    let target = r.stacked(variable(r).then(fields).then_ignore(r.sees("=")), |parts| parts.1.len() + 1);
    let assignment = target.then(value).map(|((root, fields), value)| {
        let target = fields.into_iter().fold(root, |owner, field| {
            let at = cover(owner.at, field.at);
            ExprKind::Project(Box::new(owner), field).at(at)
        });
        ExprKind::Assign(Box::new(target), value)
    });
    node(r, assignment)
}

fn bracketed_or_send<'t>(r: Reader<'t>, expr: Rule<'t, Expr>, message: Rule<'t, Box<Expr>>) -> Rule<'t, Expr> {
    let delay = group((
        r.sees("delay"),
        r.sees("override").then(r.sees("edge").or_not()).or_not(),
        r.token(Some(Expected::Phrase("a number")), data::is_number),
        choice(["s", "ms", "us"].map(|unit| r.needs(unit))),
    ));
    let send = r.sees("<-").ignore_then(message).then(delay.ignored().boxed().or_not());
    r.spanned(r.stacked(data::bracketed(r, expr).then(send.or_not()), |parts| parts.1.is_some().into()))
        .map(|((first, send), at)| match send {
            Some((message, delay)) => ExprKind::Send(Box::new(first), message, delay.is_some()).at(at),
            None => first,
        })
        .boxed()
}

pub(super) fn binder(r: Reader<'_>) -> Rule<'_, Binder> {
    choice((
        r.between("(", r.list(0, r.name()), ")").map(Binder::Tuple),
        r.between("{", r.list(0, r.named(":", r.name())), "}").map(Binder::Record),
        r.needs("ind").ignore_then(r.name()).map(Binder::Indirection),
        r.token(None, |token| token.text.contains(['$', '?'])).rewind().ignore_then(r.name()).map(Binder::Named),
    ))
    .boxed()
}
