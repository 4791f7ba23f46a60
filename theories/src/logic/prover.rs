//! Hands terms to z3 and reads its models.

use std::cell::{Cell, RefCell};

use rustc_hash::FxHashMap;
use z3::ast::{Ast, Bool, Dynamic, Int, Seq};
use z3::{FuncDecl, SatResult, Solver, StatisticsValue};

use super::{FALSE, Op, Sort, Term, Terms};
use crate::solver::{Transcript, guarded, parameters};
use crate::unproved::Unproved;

pub(crate) enum Answer<'a> {
    Possible(Model<'a>),
    Impossible,
    Unknown(Unproved),
}

pub(crate) struct Prover<'a> {
    pub terms: &'a Terms,
    /// The steps that z3 has left. One query may take half, so that a hard one doesn't starve the next.
    steps: &'a Cell<u64>,
    transcript: &'a Transcript,
    translated: RefCell<FxHashMap<Term, Dynamic>>,
}

pub(crate) struct Model<'a> {
    prover: &'a Prover<'a>,
    model: z3::Model,
    /// The terms of the query.
    pub cone: Vec<Term>,
    values: RefCell<FxHashMap<Term, Dynamic>>,
}

/// Literals longer than this aren't read back from a model.
const LONGEST_TEXT: i128 = 10_000;

/// z3 doesn't count the work of starting a query or of reading it, so these steps stand for that.
const STEPS_PER_QUERY: u64 = 2000;
const STEPS_PER_TERM: u64 = 40;

/// A step of nonlinear arithmetic takes far longer than any other.
const NONLINEAR_PRICE: u32 = 20;

thread_local! {
    /// z3's count of the steps taken in this thread's context, after the latest query.
    static STEPS_TAKEN: Cell<u32> = const { Cell::new(0) };
}

impl<'a> Prover<'a> {
    pub fn new(terms: &'a Terms, steps: &'a Cell<u64>, transcript: &'a Transcript) -> Self {
        Prover { terms, steps, transcript, translated: RefCell::default() }
    }

    /// Whether `formula` can be true. `purpose` names the query in the transcript.
    pub fn ask(&self, purpose: &str, formula: Term) -> Answer<'_> {
        if self.terms.is_exhausted() {
            return Answer::Unknown(Unproved::FormulaTooLarge);
        }
        if formula == FALSE {
            return Answer::Impossible;
        }
        let cone = if self.is_spent() { Vec::new() } else { self.terms.cone(&[formula]) };
        if let Err(reason) = self.charge_for(&cone) {
            return Answer::Unknown(reason);
        }
        let answer = guarded(|| {
            let solver = z3::Tactic::new("simplify").and_then(&z3::Tactic::new("smt")).solver();
            // Flattening a long path condition takes quadratic time that z3 doesn't count.
            let mut settings = z3::Params::new();
            settings.set_bool("flat", false);
            solver.set_params(&settings);
            for assertion in cone.iter().filter_map(|&term| self.terms.fact(term)).chain([formula]) {
                solver.assert(self.formula(assertion));
            }
            let price = if cone.iter().any(|&term| self.is_nonlinear(term)) { NONLINEAR_PRICE } else { 1 };
            match self.check(purpose, "", &solver, price) {
                Ok(true) => match solver.get_model() {
                    Some(model) => Answer::Possible(Model { prover: self, model, cone, values: RefCell::default() }),
                    None => Answer::Unknown(Unproved::NoModel),
                },
                Ok(false) => Answer::Impossible,
                Err(reason) => Answer::Unknown(reason),
            }
        });
        answer.unwrap_or_else(Answer::Unknown)
    }

    fn is_nonlinear(&self, term: Term) -> bool {
        let varies = |term| !self.terms.is_constant(term);
        self.terms.parts::<2>(term, &Op::Multiply).is_some_and(|factors| factors.into_iter().all(varies))
            || self.terms.parts(term, &Op::Divide).is_some_and(|[_, divisor]| varies(divisor))
    }

    /// Whether no query can be afforded any more.
    pub fn is_spent(&self) -> bool {
        self.steps.get() < 2 * STEPS_PER_QUERY || self.terms.is_exhausted()
    }

    /// Takes the cost of handing `cone` to z3 out of the budget.
    pub fn charge_for(&self, cone: &[Term]) -> Result<(), Unproved> {
        let size = |&term: &Term| if let Op::Text(text) = self.terms.node(term).op { 1 + text.len() * 8 } else { 1 };
        let cost = STEPS_PER_QUERY + STEPS_PER_TERM * cone.iter().map(size).sum::<usize>() as u64;
        let (left, was_spent) = (self.steps.get(), self.is_spent());
        self.steps.set(left - cost.min(left / 2));
        if was_spent {
            Err(Unproved::OutOfSteps)
        } else if cost > left / 2 {
            Err(Unproved::FormulaTooLarge)
        } else {
            Ok(())
        }
    }

    /// Whether the assertions of `solver` have a model. Each step costs `price`. Call it within [`guarded`].
    pub fn check(&self, purpose: &str, preamble: &str, solver: &Solver, price: u32) -> Result<bool, Unproved> {
        let allowed = u32::try_from(self.steps.get() / 2).unwrap_or(u32::MAX);
        let effort = (allowed / price).max(1);
        let mut limits = parameters(effort);
        // A few of z3's procedures don't count their steps. This is far beyond what those that do can take.
        limits.set_u32("timeout", (allowed / 500).max(1000));
        solver.set_params(&limits);
        self.transcript.record(purpose, || format!("{preamble}{solver}(check-sat)\n"));
        let result = solver.check();
        let taken = match solver.get_statistics().value("rlimit count") {
            Some(StatisticsValue::UInt(count)) => count.wrapping_sub(STEPS_TAKEN.replace(count)).min(effort),
            _ => effort,
        };
        let charged = if result == SatResult::Unknown { effort } else { taken };
        self.steps.set(self.steps.get().saturating_sub(u64::from(charged) * u64::from(price)));
        match result {
            SatResult::Sat => Ok(true),
            SatResult::Unsat => Ok(false),
            SatResult::Unknown => Err(match solver.get_reason_unknown().unwrap_or_default() {
                reason if reason.contains("incomplete") => Unproved::Undecidable,
                _ => Unproved::OutOfSteps,
            }),
        }
    }

    pub fn formula(&self, term: Term) -> Bool {
        self.translate(term).as_bool().expect("a formula is Boolean")
    }

    pub fn translate(&self, root: Term) -> Dynamic {
        fold(self.terms, root, &mut self.translated.borrow_mut(), Some).expect("building a term can't fail")
    }
}

/// Builds `root` from its leaves up, passing each part through `finish` and keeping it in `done`.
fn fold(
    terms: &Terms,
    root: Term,
    done: &mut FxHashMap<Term, Dynamic>,
    finish: impl Fn(Dynamic) -> Option<Dynamic>,
) -> Option<Dynamic> {
    let mut pending = vec![root];
    while let Some(&term) = pending.last() {
        let node = terms.node(term);
        let waiting = pending.len();
        pending.extend(node.arguments.iter().filter(|argument| !done.contains_key(argument)));
        if pending.len() == waiting {
            pending.pop();
            if !done.contains_key(&term) {
                let arguments: Vec<&Dynamic> = node.arguments.iter().map(|each| &done[each]).collect();
                let finished = finish(build(&node.op, &arguments, node.sort))?;
                done.insert(term, finished);
            }
        }
    }
    done.get(&root).cloned()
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
        // z3 would evaluate a shared part again for each term asked about, so it gets one operator at a time.
        fold(self.prover.terms, term, &mut self.values.borrow_mut(), |built| self.model.eval(&built, true))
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
