//! Hands terms to z3 and reads its models.

use std::cell::RefCell;

use rustc_hash::FxHashMap;
use z3::ast::{Ast, Bool, Dynamic, Int, Seq};
use z3::{FuncDecl, SatResult, Solver};

use super::{FALSE, Op, Sort, Term, Terms};
use crate::solver::{Transcript, guarded, parameters};

pub(crate) enum Answer<'a> {
    Possible(Model<'a>),
    Impossible,
    /// Why z3 didn't say.
    Unknown(String),
}

pub(crate) struct Prover<'a> {
    pub terms: &'a Terms,
    /// z3's steps for one query.
    effort: u32,
    transcript: &'a Transcript,
    translated: RefCell<FxHashMap<Term, Dynamic>>,
}

pub(crate) struct Model<'a> {
    prover: &'a Prover<'a>,
    model: z3::Model,
    /// The terms of the query.
    pub cone: Vec<Term>,
}

/// Literals longer than this aren't read back from a model.
const LONGEST_TEXT: i128 = 10_000;

impl<'a> Prover<'a> {
    pub fn new(terms: &'a Terms, effort: u32, transcript: &'a Transcript) -> Self {
        Prover { terms, effort, transcript, translated: RefCell::default() }
    }

    /// Whether `formula` can be true. `purpose` names the query in the transcript.
    pub fn ask(&self, purpose: &str, formula: Term) -> Answer<'_> {
        if self.terms.is_exhausted() {
            return Answer::Unknown("the formula outgrew the budget".into());
        }
        if formula == FALSE {
            return Answer::Impossible;
        }
        let answer = guarded(|| {
            let cone = self.terms.cone(&[formula]);
            let solver = z3::Tactic::new("simplify").and_then(&z3::Tactic::new("smt")).solver();
            for assertion in cone.iter().filter_map(|&term| self.terms.fact(term)).chain([formula]) {
                solver.assert(self.formula(assertion));
            }
            match self.check(purpose, "", &solver).map(|is_possible| is_possible.then(|| solver.get_model())) {
                Ok(Some(Some(model))) => Answer::Possible(Model { prover: self, model, cone }),
                Ok(Some(None)) => Answer::Unknown("z3 gave no model".into()),
                Ok(None) => Answer::Impossible,
                Err(reason) => Answer::Unknown(reason),
            }
        });
        answer.unwrap_or_else(Answer::Unknown)
    }

    /// Whether the assertions of `solver` have a model. Call it within [`guarded`].
    pub fn check(&self, purpose: &str, preamble: &str, solver: &Solver) -> Result<bool, String> {
        let mut limits = parameters(self.effort);
        // A few of z3's procedures don't count their steps. This is far beyond what those that do can take.
        limits.set_u32("timeout", (self.effort / 100).max(10_000));
        solver.set_params(&limits);
        self.transcript.record(purpose, || format!("{preamble}{solver}(check-sat)\n"));
        match solver.check() {
            SatResult::Sat => Ok(true),
            SatResult::Unsat => Ok(false),
            SatResult::Unknown => Err(match solver.get_reason_unknown().unwrap_or_default() {
                reason if reason.contains("incomplete") => "z3 can't decide this arithmetic or these strings".into(),
                _ => "z3 ran out of its budget".into(),
            }),
        }
    }

    pub fn formula(&self, term: Term) -> Bool {
        self.translate(term).as_bool().expect("a formula is Boolean")
    }

    pub fn translate(&self, root: Term) -> Dynamic {
        let mut translated = self.translated.borrow_mut();
        let mut pending = vec![root];
        while let Some(&term) = pending.last() {
            let node = self.terms.node(term);
            let waiting = pending.len();
            pending.extend(node.arguments.iter().filter(|argument| !translated.contains_key(argument)));
            if pending.len() == waiting {
                pending.pop();
                if !translated.contains_key(&term) {
                    let arguments: Vec<&Dynamic> = node.arguments.iter().map(|each| &translated[each]).collect();
                    let built = build(&node.op, &arguments, node.sort);
                    translated.insert(term, built);
                }
            }
        }
        translated[&root].clone()
    }
}

pub(super) fn z3_sort(sort: Sort) -> z3::Sort {
    match sort {
        Sort::Bool => z3::Sort::bool(),
        Sort::Int => z3::Sort::int(),
        // Z3 4.8's own strings have only 256 characters.
        Sort::Text => z3::Sort::seq(&z3::Sort::int()),
    }
}

fn build(op: &Op, arguments: &[&Dynamic], sort: Sort) -> Dynamic {
    let truth = |index: usize| arguments[index].as_bool().expect("terms are well sorted");
    let int = |index: usize| arguments[index].as_int().expect("terms are well sorted");
    let text = |index: usize| arguments[index].as_seq().expect("terms are well sorted");
    match op {
        Op::Bool(value) => Bool::from_bool(*value).into(),
        Op::Int(value) => value.to_string().parse::<Int>().expect("digits are a numeral").into(),
        Op::Text(value) => {
            let units: Vec<Seq> = value.chars().map(|each| Seq::unit(&Int::from_u64(each.into()))).collect();
            if units.is_empty() { Seq::empty(&z3::Sort::int()).into() } else { Seq::concat(&units).into() }
        }
        Op::Variable(serial, _) => Dynamic::new_const(format!("v{serial}"), &z3_sort(sort)),
        Op::Apply(function) => {
            // SMT-LIB symbols are ASCII.
            let field = function.field.iter().flat_map(|field| field.chars());
            let spell = |each: char| if each.is_ascii() { each.to_string() } else { format!("${:x}$", each as u32) };
            let name = format!("{}.{}", function.name, field.map(spell).collect::<String>());
            let domain: Vec<z3::Sort> = arguments.iter().map(|argument| argument.get_sort()).collect();
            let arguments: Vec<&dyn Ast> = arguments.iter().map(|argument| *argument as &dyn Ast).collect();
            FuncDecl::new(name, &domain.iter().collect::<Vec<_>>(), &z3_sort(sort)).apply(&arguments)
        }
        Op::Not => truth(0).not().into(),
        Op::And => Bool::and(&[truth(0), truth(1)]).into(),
        Op::Or => Bool::or(&[truth(0), truth(1)]).into(),
        Op::Ite => truth(0).ite(arguments[1], arguments[2]),
        Op::Equal => arguments[0].eq(arguments[1]).into(),
        Op::Less => int(0).lt(int(1)).into(),
        Op::Add => Int::add(&[int(0), int(1)]).into(),
        Op::Subtract => Int::sub(&[int(0), int(1)]).into(),
        Op::Multiply => Int::mul(&[int(0), int(1)]).into(),
        Op::Divide => int(0).div(int(1)).into(),
        Op::Concat => Seq::concat(&[text(0), text(1)]).into(),
        Op::Length => text(0).length().into(),
    }
}

impl Model<'_> {
    fn evaluate(&self, term: Term) -> Option<Dynamic> {
        self.model.eval(&self.prover.translate(term), true)
    }

    pub fn truth(&self, term: Term) -> Option<bool> {
        self.evaluate(term)?.as_bool()?.as_bool()
    }

    pub fn int(&self, term: Term) -> Option<i64> {
        self.evaluate(term)?.as_int()?.as_i64()
    }

    /// The elements of a text, which z3 is free to choose outside Unicode.
    pub fn code_points(&self, term: Term) -> Option<Vec<i64>> {
        let text = self.evaluate(term)?.as_seq()?;
        let length = self.model.eval(&text.length(), true)?.as_i64().filter(|&n| i128::from(n) <= LONGEST_TEXT)?;
        (0..length).map(|index| self.model.eval(&text.nth(Int::from_i64(index)), true)?.as_int()?.as_i64()).collect()
    }
}
