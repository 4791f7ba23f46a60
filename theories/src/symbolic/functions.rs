//! The functions of the programs being compared, and which can call which.

use rustc_hash::FxHashMap;
use sysm_base::Span;
use sysm_calculus::Program;
use sysm_calculus::scope::{Binding, Body, Role, Scope};
use sysm_calculus::syntax::{Call, ExprKind, Function, StmtKind, walk_statements};
use sysm_calculus::token::Tokens;

/// Codes start high, so that a program's own integers aren't taken for them.
const FIRST_CODE: i128 = 1 << 50;

/// The tokens of some text, which leaves out its layout and comments.
pub(crate) fn token_texts(program: &Program, span: Span) -> Vec<&str> {
    let text = program.text(span);
    Tokens::of(text).spans.iter().map(|span| &text[span.range()]).collect()
}

pub(crate) struct Functions<'p> {
    pub program: &'p Program,
    pub bodies: Vec<(Body<'p>, Scope<'p>)>,
    codes: Vec<i128>,
    by_code: FxHashMap<i128, usize>,
}

impl<'p> Functions<'p> {
    /// Functions with the same text get the same code, in all of `programs`.
    pub fn of<const N: usize>(programs: [&'p Program; N]) -> [Self; N] {
        let mut known = FxHashMap::default();
        programs.map(|program| {
            let bodies: Vec<_> = program.bodies().into_iter().map(|body| (body, Scope::of(body))).collect();
            let code = |(body, _): &(Body<'p>, _)| {
                let Some(function) = body.function else { return 0 };
                let fresh = FIRST_CODE + known.len() as i128;
                *known.entry((function.is_closure, token_texts(program, function.span))).or_insert(fresh)
            };
            let codes: Vec<i128> = bodies.iter().map(code).collect();
            let by_code = codes.iter().copied().zip(0..).skip(1).collect();
            Functions { program, bodies, codes, by_code }
        })
    }

    /// Whether the two programs have the same functions, so that a call means the same in both.
    pub fn match_those_of(&self, other: &Self) -> bool {
        self.by_code.len() == other.by_code.len() && self.by_code.keys().all(|code| other.by_code.contains_key(code))
    }

    pub fn index_of(&self, function: &Function) -> usize {
        self.bodies
            .partition_point(|(body, _)| body.function.is_none_or(|other| other.span.start < function.span.start))
    }

    pub fn code(&self, index: usize) -> i128 {
        self.codes[index]
    }

    pub fn with_code(&self, code: i128) -> Option<usize> {
        self.by_code.get(&code).copied()
    }

    /// The bodies that a call of `callee` may run. Any may, if it is unknown or calls a value.
    pub fn reachable_from(&self, callee: Option<usize>) -> Vec<usize> {
        let every = || (1..self.bodies.len()).collect();
        let Some(callee) = callee else { return every() };
        let mut seen = vec![false; self.bodies.len()];
        let (mut pending, mut calls_a_value) = (vec![callee], false);
        while let Some(index) = pending.pop() {
            if std::mem::replace(&mut seen[index], true) {
                continue;
            }
            let (body, scope) = &self.bodies[index];
            let mut note = |call: &Call| match scope.resolve(call.callee.root) {
                Binding::Function(_, Some(function)) => pending.push(self.index_of(function)),
                Binding::Builtin(_) => {}
                Binding::Variable(variable)
                    if scope.variables[variable].role == Role::SelfName && call.callee.fields.is_empty() => {}
                _ => calls_a_value = true,
            };
            walk_statements(body.statements(), &mut |statement| {
                if let StmtKind::Call(call) = &statement.kind {
                    note(call);
                }
                statement.walk_expressions(&mut |expr| {
                    if let ExprKind::Call(call) = &expr.kind {
                        note(call);
                    }
                });
            });
        }
        if calls_a_value { every() } else { (0..seen.len()).filter(|&index| seen[index]).collect() }
    }
}
