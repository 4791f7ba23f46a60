//! The values that annotations take as arguments.

use std::sync::Arc;

use chumsky::prelude::*;

use super::expressions::{Rules, binder};
use crate::reader::{Reader, Rule};
use crate::tree::{Declaration, EXPR, ExprKind, LABEL, LITERAL, Name, TYPE, Value};

/// A range is written out as a list.
const MAX_RANGE: u64 = 10_000;

type Fields = Vec<(Arc<str>, Value)>;

pub(super) fn value<'t>(r: Reader<'t>, rules: &Rules<'t>, declaration: Rule<'t, Declaration>) -> Rule<'t, Value> {
    let of_type = rules.types.plain.clone().map(Value::Type).boxed();
    let of_expr = rules.expr.clone().map(Value::Expr).boxed();
    let of_literal = rules.literal.clone().map(Value::Literal).boxed();
    let marked = |mark, value: Rule<'t, Value>| r.sees(mark).ignore_then(value).boxed();
    let field = |name: &'static str, value: &Rule<'t, Value>| {
        value.clone().map(move |value| vec![(name.into(), value)]).boxed()
    };
    let table = |fields: Rule<'t, Fields>| r.list(1, r.named("=>", fields).map(labelled)).map(Value::List).boxed();
    let type_and_literal = of_type.clone().then_ignore(r.needs(":")).then(of_literal.clone());
    let type_and_literal = type_and_literal.map(|(first, second)| vec![(TYPE.into(), first), (LITERAL.into(), second)]);
    let record = r.list(1, r.named(":", rules.value.clone()).map(|(name, value)| (name.text, value)));

    let entries = [(":>", &of_type), ("$>", &of_expr), ("$#>", &of_literal), (">", &rules.value)];
    let entries = entries.map(|(mark, value)| r.sees(mark).ignore_then(r.list(1, r.named("=>", value.clone()))));
    let named_table = r.name().then(choice(entries)).map(|(field, entries)| {
        let records = entries.into_iter().map(|(name, value)| labelled((name, vec![(field.text.clone(), value)])));
        Value::List(records.collect())
    });
    let inside = choice([
        marked("#", r.name().map(Value::Label).boxed()),
        marked("~!", binder(r).map(Value::Binder).boxed()),
        marked(":", of_type.clone()),
        marked("$", of_expr.clone()),
        marked("$#", of_literal.clone()),
        marked("$^", declaration.map(|declaration| Value::Declaration(Box::new(declaration))).boxed()),
        marked("&", r.named(":", field(TYPE, &of_type)).map(labelled).boxed()),
        marked("%", record.map(Value::Record).boxed()),
        marked("*", r.list(1, rules.value.clone()).map(Value::List).boxed()),
        marked("~", range(r, rules)),
        marked(":>", table(field(TYPE, &of_type))),
        marked("$>", table(field(EXPR, &of_expr))),
        marked("$#>", table(field(LITERAL, &of_literal))),
        marked(":#>", table(type_and_literal.boxed())),
        named_table.boxed(),
    ]);
    // A table is a list of records.
    let inside = r.labelled(Some("a mark such as `#`, `:` or `$`"), r.stacked(inside, |_| 1));
    r.nested(r.name().map(Value::Variable).or(r.between("[", inside, "]")))
}

fn labelled((name, mut fields): (Name, Fields)) -> Value {
    fields.insert(0, (LABEL.into(), Value::Label(name)));
    Value::Record(fields)
}

fn range<'t>(r: Reader<'t>, rules: &Rules<'t>) -> Rule<'t, Value> {
    r.spanned(rules.literal.clone().then_ignore(r.needs("..")).then(rules.literal.clone()))
        .try_map(move |((first, last), at), _| match (first.kind, last.kind) {
            (ExprKind::Int(first), ExprKind::Int(last)) if first < last && last.abs_diff(first) < MAX_RANGE => {
                Ok(Value::List((first..=last).map(|number| Value::Literal(ExprKind::Int(number).at(at))).collect()))
            }
            _ => Err(r.refuse(at.span, format!("a range must rise, and hold from 2 to {MAX_RANGE} integers"))),
        })
        .boxed()
}
