//! Making failing programs smaller. Each step tries many candidates of all of them in one batch.

use sysm_base::{Edit, Span};
use sysm_calculus::syntax::{Block, Expr, ExprKind, Selector, Stmt, StmtKind};

use super::judge::{Expected, Failure, Way, judge};
use crate::support::Case;

const ROUNDS: usize = 4;

pub struct Failing {
    pub case: Case,
    pub way: Way,
    pub failure: Failure,
}

pub fn reduce(all: &mut [Failing]) {
    let mut cuts = Vec::from_iter(all.iter().map(|failing| cuts_in(&failing.case)));
    for _ in 0..ROUNDS {
        let singly = cuts.iter().map(|cuts| cuts.chunks(1).collect()).collect();
        let harmless = still_failing(all, singly).into_iter().map(|found| apart(found.iter().map(|it| &it.0[0])));
        let harmless = Vec::from_iter(harmless);
        // Cuts that are harmless alone may not be so together.
        let together = harmless.iter().map(|cuts| (1..=cuts.len()).map(|count| &cuts[..count]).collect()).collect();
        cuts.clear();
        for (mut found, failing) in still_failing(all, together).into_iter().zip(&mut *all) {
            let smaller = found.pop().map(|(_, smaller)| *failing = smaller);
            cuts.push(smaller.map(|()| cuts_in(&failing.case)).unwrap_or_default());
        }
    }
}

/// For each program, those of its sets of cuts that leave it with its symptom, and what they leave.
fn still_failing<'e>(all: &[Failing], sets: Vec<Vec<&'e [Edit]>>) -> Vec<Vec<(&'e [Edit], Failing)>> {
    let mut candidates = Vec::new();
    for (index, (Failing { case, way, .. }, sets)) in all.iter().zip(sets).enumerate() {
        for set in sets {
            let text = case.program.source().edited(set);
            let lines = text.split_inclusive('\n').filter(|line| !line.trim().is_empty());
            let smaller = Case::new(lines.collect::<String>(), &case.inputs);
            if Expected::of(&smaller, way.options.canonical).is_some() && smaller.is_safe() == case.is_safe() {
                candidates.push((index, set, smaller, *way));
            }
        }
    }
    let verdicts = judge(&Vec::from_iter(candidates.iter().map(|(_, _, case, way)| (case, *way))));
    let mut found = Vec::from_iter(all.iter().map(|_| Vec::new()));
    for ((index, set, case, way), verdict) in candidates.into_iter().zip(verdicts) {
        if let Some(failure) = verdict.err().filter(|failure| failure.symptom == all[index].failure.symptom) {
            found[index].push((set, Failing { case, way, failure }));
        }
    }
    found
}

/// The cuts that lie in no earlier one.
fn apart<'e>(cuts: impl Iterator<Item = &'e Edit>) -> Vec<Edit> {
    let mut kept = Vec::<Edit>::new();
    for cut in cuts {
        if !kept.iter().any(|earlier| earlier.span.covers(cut.span)) {
            kept.push(cut.clone());
        }
    }
    kept
}

fn cuts_in(case: &Case) -> Vec<Edit> {
    let mut cutter = Cutter { case, cuts: Vec::new() };
    case.program.statements().iter().for_each(|statement| cutter.statement(statement));
    cutter.cuts
}

/// Lists the ways to drop a statement, or to put a part in the place of a statement or expression. Outer ones come first.
struct Cutter<'c> {
    case: &'c Case,
    cuts: Vec<Edit>,
}

impl Cutter<'_> {
    fn keep_only(&mut self, part: Span, whole: Span) {
        self.cuts.push(Edit::new(whole, self.case.program.text(part).to_owned()));
    }

    fn statement(&mut self, statement: &Stmt) {
        self.cuts.push(Edit::new(statement.span, ""));
        let (arms, otherwise) = match &statement.kind {
            StmtKind::If(arms, otherwise) => (&arms[..], otherwise.as_ref()),
            StmtKind::While(arm) | StmtKind::For(_, arm) => (std::slice::from_ref(&**arm), None),
            StmtKind::Assign(_, value) | StmtKind::Observe(value) | StmtKind::Return(Some(value)) => {
                return self.expr(value);
            }
            StmtKind::Update(update) => {
                update.selectors.iter().filter_map(Selector::index).for_each(|index| self.expr(index));
                return self.expr(&update.value);
            }
            StmtKind::Call(call) => return call.arguments.iter().for_each(|argument| self.expr(argument)),
            StmtKind::Function(function) => return self.block(&function.body),
            _ => return,
        };
        let blocks = arms.iter().map(|arm| &arm.block).chain(otherwise);
        for Block { span, .. } in blocks.clone() {
            self.keep_only(Span::new(span.start + 1, span.end - 1), statement.span);
        }
        arms.iter().for_each(|arm| self.expr(&arm.head));
        blocks.for_each(|block| self.block(block));
    }

    fn block(&mut self, block: &Block) {
        block.statements.iter().for_each(|statement| self.statement(statement));
    }

    fn expr(&mut self, expr: &Expr) {
        let parts: Vec<&Expr> = match &expr.kind {
            ExprKind::Paren(inner) | ExprKind::Unary(_, inner) => vec![inner],
            ExprKind::Chain(first, rest) => rest.iter().map(|(_, operand)| operand).chain([&**first]).collect(),
            ExprKind::Call(call) => call.arguments.iter().collect(),
            ExprKind::Select(owner, selectors) => {
                [&**owner].into_iter().chain(selectors.iter().filter_map(Selector::index)).collect()
            }
            ExprKind::List(elements) => elements.iter().collect(),
            ExprKind::Record(fields) => fields.iter().map(|field| &field.value).collect(),
            ExprKind::Closure(closure) => return self.block(&closure.body),
            _ => return,
        };
        if let Some(first) = parts.first() {
            self.keep_only(first.span, expr.span);
        }
        parts.into_iter().for_each(|part| self.expr(part));
    }
}
