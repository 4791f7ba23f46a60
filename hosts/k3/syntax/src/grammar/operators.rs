//! Application and operators, from the tightest to the loosest.

use std::iter::Peekable;

use chumsky::prelude::*;

use crate::reader::{Reader, Rule};
use crate::tree::{At, BinaryOp, Expr, ExprKind, UnaryOp};

/// An expression with no `;` of its own.
pub(super) fn operation<'t>(r: Reader<'t>, term: Rule<'t, Expr>) -> Rule<'t, Expr> {
    let arguments = r.spanned(r.labelled(None, term.clone())).repeated().collect::<Vec<_>>();
    let function = r.spanned(r.labelled(Some("an expression"), term));
    let application =
        r.stacked(function.then(arguments), |parts| parts.1.len()).map(|((function, start), arguments)| {
            arguments.into_iter().fold(function, |function, (argument, end)| {
                ExprKind::Apply(Box::new(function), Box::new(argument)).at(cover(start, end))
            })
        });
    let comparison = chain(r, prefixed(r, "-", UnaryOp::Negate, application.boxed()), arithmetic);
    chain(r, prefixed(r, "not", UnaryOp::Not, comparison), logic)
}

pub(super) fn sequence<'t>(r: Reader<'t>, step: Rule<'t, Expr>) -> Rule<'t, Expr> {
    let steps = step.separated_by(r.sees(";")).at_least(1).collect::<Vec<_>>();
    r.spanned(r.stacked(steps, |steps| (steps.len() > 1).into()))
        .map(|(steps, at)| <[_; 1]>::try_from(steps).map_or_else(|all| ExprKind::Sequence(all).at(at), |[one]| one))
        .boxed()
}

pub(super) fn cover(first: At, last: At) -> At {
    first.span.to(last.span).into()
}

/// An operator, and how tightly it binds.
type Infix = (BinaryOp, u8);

fn arithmetic(sign: &str) -> Option<Infix> {
    Some(match sign {
        "*" => (BinaryOp::Multiply, 4),
        "/" => (BinaryOp::Divide, 4),
        "%" => (BinaryOp::Remainder, 4),
        "+" => (BinaryOp::Add, 3),
        "-" => (BinaryOp::Subtract, 3),
        "++" => (BinaryOp::Concatenate, 2),
        "<" => (BinaryOp::Less, 1),
        "<=" => (BinaryOp::LessEqual, 1),
        ">" => (BinaryOp::Greater, 1),
        ">=" => (BinaryOp::GreaterEqual, 1),
        "==" => (BinaryOp::Equal, 0),
        "!=" | "<>" => (BinaryOp::NotEqual, 0),
        _ => return None,
    })
}

fn logic(word: &str) -> Option<Infix> {
    match word {
        "and" => Some((BinaryOp::And, 1)),
        "or" => Some((BinaryOp::Or, 0)),
        _ => None,
    }
}

fn prefixed<'t>(r: Reader<'t>, sign: &'static str, operator: UnaryOp, operand: Rule<'t, Expr>) -> Rule<'t, Expr> {
    let operation = r.spanned(r.sees(sign).ignore_then(r.stacked(operand.clone(), |_| 1)));
    operation.map(move |(operand, at)| ExprKind::Unary(operator, Box::new(operand)).at(at)).or(operand).boxed()
}

/// The place of an operand includes its brackets.
type Operand = (Expr, At);

fn chain<'t>(r: Reader<'t>, operand: Rule<'t, Expr>, infix: fn(&str) -> Option<Infix>) -> Rule<'t, Expr> {
    let operand = r.spanned(operand);
    let operator = r.token(None, move |token| infix(token.text).is_some()).map(move |token| infix(token.text));
    let links = operator.unwrapped().then(operand.clone()).repeated().collect::<Vec<_>>();
    r.stacked(operand.then(links), |parts| parts.1.len())
        .map(|(first, links)| join(first, &mut links.into_iter().peekable(), 0).0)
        .boxed()
}

/// Groups `left` with the operands that follow it by operators that bind as tightly as `loosest`.
fn join(mut left: Operand, rest: &mut Peekable<std::vec::IntoIter<(Infix, Operand)>>, loosest: u8) -> Operand {
    while let Some(((operator, level), right)) = rest.next_if(|((_, level), _)| *level >= loosest) {
        let right = join(right, rest, level + 1);
        let at = cover(left.1, right.1);
        left = (ExprKind::Binary(operator, Box::new(left.0), Box::new(right.0)).at(at), at);
    }
    left
}
