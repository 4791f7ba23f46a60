//! Shared terms with constant folding.
//!
//! Most of a program is concrete, and folding keeps that part from ever reaching z3. A term's number
//! is larger than those of its arguments, so passes over terms are loops and never recurse.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Term(pub u32);

pub(crate) const FALSE: Term = Term(0);
pub(crate) const TRUE: Term = Term(1);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Sort {
    Bool,
    Int,
    /// A sequence of code points.
    Text,
}

/// An uninterpreted function. `field` tells apart the members of a family, one for each field name.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Function {
    pub name: &'static str,
    pub field: Option<Rc<str>>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Op {
    Bool(bool),
    Int(i128),
    Text(Rc<str>),
    /// A serial number, and the loop whose variable it is.
    Variable(u32, Option<usize>),
    Apply(Function),
    Not,
    And,
    Or,
    Ite,
    Equal,
    Less,
    Add,
    Subtract,
    Multiply,
    /// Rounds down where the divisor is positive.
    Divide,
    Concat,
    Length,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Node {
    pub op: Op,
    pub arguments: Rc<[Term]>,
    pub sort: Sort,
}

pub(crate) struct Terms {
    nodes: RefCell<Vec<Node>>,
    numbers: RefCell<FxHashMap<Node, Term>>,
    /// What holds of a term wherever it appears, such as the range of an integer.
    facts: RefCell<FxHashMap<Term, Term>>,
    /// How many factors or pieces each term has once z3 has flattened it.
    widths: RefCell<Vec<u32>>,
    fuel: Cell<u64>,
    /// Whether products and quotients of unknowns are left uninterpreted.
    is_linear: bool,
}

/// Wider products and concatenations are left uninterpreted, since repeated doubling would fill z3's memory.
const MOST_FACTORS: u32 = 8;
const MOST_PIECES: u32 = 128;

/// How far back a path condition is searched for a repeated or contrary conjunct.
const CONJUNCTS_SEARCHED: usize = 32;

impl Terms {
    pub fn new(fuel: u64) -> Self {
        let (nodes, numbers, facts, widths) = Default::default();
        let terms = Terms { nodes, numbers, facts, widths, fuel: Cell::new(fuel), is_linear: false };
        terms.make(Op::Bool(false), &[], Sort::Bool);
        terms.make(Op::Bool(true), &[], Sort::Bool);
        terms
    }

    /// Terms that z3 can tell to be equal far more easily, though it knows less about them.
    pub fn linear(fuel: u64) -> Self {
        Terms { is_linear: true, ..Terms::new(fuel) }
    }

    /// Uses up some of the budget. Once it is gone, results are meaningless and must be dropped.
    pub fn spend(&self, fuel: u64) -> bool {
        self.fuel.set(self.fuel.get().saturating_sub(fuel));
        !self.is_exhausted()
    }

    pub fn fuel_left(&self) -> u64 {
        self.fuel.get()
    }

    pub fn is_exhausted(&self) -> bool {
        self.fuel.get() == 0
    }

    pub fn node(&self, term: Term) -> Node {
        self.nodes.borrow()[term.0 as usize].clone()
    }

    pub fn sort(&self, term: Term) -> Sort {
        self.nodes.borrow()[term.0 as usize].sort
    }

    pub fn make(&self, op: Op, arguments: &[Term], sort: Sort) -> Term {
        let node = Node { op, arguments: arguments.into(), sort };
        *self.numbers.borrow_mut().entry(node).or_insert_with_key(|node| {
            self.spend(4);
            let width = self.width(&node.op, arguments);
            self.widths.borrow_mut().push(width);
            let mut nodes = self.nodes.borrow_mut();
            nodes.push(node.clone());
            Term(nodes.len() as u32 - 1)
        })
    }

    fn width(&self, op: &Op, arguments: &[Term]) -> u32 {
        let widths = self.widths.borrow();
        let widths = arguments.iter().map(|argument| widths[argument.0 as usize]);
        match op {
            Op::Int(_) => 0,
            Op::Multiply | Op::Concat => widths.fold(0, u32::saturating_add),
            Op::Add | Op::Subtract | Op::Divide => widths.max().unwrap_or(0),
            Op::Ite => widths.skip(1).max().unwrap_or(0),
            _ => 1,
        }
    }

    pub fn variable(&self, sort: Sort, of_loop: Option<usize>) -> Term {
        let serial = self.nodes.borrow().len() as u32;
        self.make(Op::Variable(serial, of_loop), &[], sort)
    }

    pub fn apply(&self, name: &'static str, field: Option<&Rc<str>>, arguments: &[Term], sort: Sort) -> Term {
        self.make(Op::Apply(Function { name, field: field.cloned() }), arguments, sort)
    }

    pub fn add_fact(&self, term: Term, fact: Term) {
        self.facts.borrow_mut().insert(term, fact);
    }

    pub fn fact(&self, term: Term) -> Option<Term> {
        self.facts.borrow().get(&term).copied()
    }

    /// Every term within `roots` or within the facts about those, in ascending order.
    pub fn cone(&self, roots: &[Term]) -> Vec<Term> {
        let (mut seen, mut pending) = (FxHashSet::default(), roots.to_vec());
        while let Some(term) = pending.pop() {
            if seen.insert(term) {
                pending.extend(self.nodes.borrow()[term.0 as usize].arguments.iter().copied().chain(self.fact(term)));
            }
        }
        let mut cone: Vec<Term> = seen.into_iter().collect();
        cone.sort_unstable();
        cone
    }

    pub fn truth(&self, value: bool) -> Term {
        if value { TRUE } else { FALSE }
    }

    pub fn int(&self, value: impl Into<i128>) -> Term {
        self.make(Op::Int(value.into()), &[], Sort::Int)
    }

    pub fn text(&self, value: &str) -> Term {
        self.make(Op::Text(value.into()), &[], Sort::Text)
    }

    pub fn as_int(&self, term: Term) -> Option<i128> {
        if let Op::Int(value) = self.nodes.borrow()[term.0 as usize].op { Some(value) } else { None }
    }

    fn as_text(&self, term: Term) -> Option<Rc<str>> {
        if let Op::Text(value) = &self.nodes.borrow()[term.0 as usize].op { Some(value.clone()) } else { None }
    }

    pub fn is_constant(&self, term: Term) -> bool {
        matches!(self.nodes.borrow()[term.0 as usize].op, Op::Bool(_) | Op::Int(_) | Op::Text(_))
    }

    /// The arguments of `term`, if its operator is `op`.
    pub fn parts<const N: usize>(&self, term: Term, op: &Op) -> Option<[Term; N]> {
        let node = &self.nodes.borrow()[term.0 as usize];
        if node.op == *op { node.arguments[..].try_into().ok() } else { None }
    }

    fn are_contrary(&self, a: Term, b: Term) -> bool {
        self.parts(a, &Op::Not) == Some([b]) || self.parts(b, &Op::Not) == Some([a])
    }

    pub fn not(&self, a: Term) -> Term {
        match (a, self.parts(a, &Op::Not)) {
            (TRUE, _) => FALSE,
            (FALSE, _) => TRUE,
            (_, Some([inner])) => inner,
            _ => self.make(Op::Not, &[a], Sort::Bool),
        }
    }

    pub fn and(&self, a: Term, b: Term) -> Term {
        if a == TRUE || b == FALSE {
            return b;
        }
        if b == TRUE || a == FALSE {
            return a;
        }
        let mut rest = Some(a);
        for _ in 0..CONJUNCTS_SEARCHED {
            let Some(whole) = rest else { break };
            let parts = self.parts(whole, &Op::And);
            let conjunct = parts.map_or(whole, |[_, last]| last);
            if conjunct == b || whole == b {
                return a;
            }
            if self.are_contrary(conjunct, b) {
                return FALSE;
            }
            rest = parts.map(|[earlier, _]| earlier);
        }
        self.make(Op::And, &[a, b], Sort::Bool)
    }

    pub fn or(&self, a: Term, b: Term) -> Term {
        match (a, b, self.parts(a, &Op::And), self.parts(b, &Op::And)) {
            (FALSE, other, ..) | (other, FALSE, ..) => other,
            (TRUE, ..) | (_, TRUE, ..) => TRUE,
            _ if a == b => a,
            _ if self.are_contrary(a, b) => TRUE,
            (.., Some([before, one]), Some([same, other])) if before == same && self.are_contrary(one, other) => before,
            _ => self.make(Op::Or, &[a, b], Sort::Bool),
        }
    }

    pub fn all(&self, terms: impl IntoIterator<Item = Term>) -> Term {
        terms.into_iter().fold(TRUE, |all, term| self.and(all, term))
    }

    pub fn any(&self, terms: impl IntoIterator<Item = Term>) -> Term {
        terms.into_iter().fold(FALSE, |any, term| self.or(any, term))
    }

    pub fn implies(&self, a: Term, b: Term) -> Term {
        self.or(self.not(a), b)
    }

    pub fn ite(&self, condition: Term, then: Term, otherwise: Term) -> Term {
        match (condition, then, otherwise) {
            (TRUE, ..) => then,
            (FALSE, ..) => otherwise,
            _ if then == otherwise => then,
            (_, TRUE, _) => self.or(condition, otherwise),
            (_, FALSE, _) => self.and(self.not(condition), otherwise),
            (.., TRUE) => self.implies(condition, then),
            (.., FALSE) => self.and(condition, then),
            _ => self.make(Op::Ite, &[condition, then, otherwise], self.sort(then)),
        }
    }

    pub fn equal(&self, a: Term, b: Term) -> Term {
        let (a, b) = if self.is_constant(a) || (a > b && !self.is_constant(b)) { (b, a) } else { (a, b) };
        match (b, self.parts(a, &Op::Ite)) {
            _ if a == b => TRUE,
            _ if self.is_constant(a) => FALSE,
            (TRUE, _) => a,
            (FALSE, _) => self.not(a),
            (_, Some([condition, one, other])) if [b, one, other].iter().all(|&term| self.is_constant(term)) => {
                self.ite(condition, self.truth(one == b), self.truth(other == b))
            }
            _ => self.make(Op::Equal, &[a, b], Sort::Bool),
        }
    }

    pub fn unequal(&self, a: Term, b: Term) -> Term {
        self.not(self.equal(a, b))
    }

    pub fn less(&self, a: Term, b: Term) -> Term {
        match (self.as_int(a), self.as_int(b)) {
            (Some(a), Some(b)) => self.truth(a < b),
            _ if a == b => FALSE,
            _ => self.make(Op::Less, &[a, b], Sort::Bool),
        }
    }

    pub fn at_most(&self, a: Term, b: Term) -> Term {
        self.not(self.less(b, a))
    }

    /// The lesser and the greater, as the arguments of a function that commutes.
    pub fn in_order(&self, a: Term, b: Term) -> [Term; 2] {
        let (a, b) = (a.min(b), a.max(b));
        let rises = self.less(a, b);
        [self.ite(rises, a, b), self.ite(rises, b, a)]
    }

    /// `<` on texts, of which z3 only knows that it is a total order.
    pub fn precedes(&self, a: Term, b: Term) -> Term {
        if let (Some(a), Some(b)) = (self.as_text(a), self.as_text(b)) {
            return self.truth(a < b);
        }
        let [one, other] = [a, b].map(|text| self.apply("text-rank", None, &[text], Sort::Int));
        let less = self.less(one, other);
        if less != FALSE {
            self.add_fact(less, self.implies(self.equal(one, other), self.equal(a, b)));
        }
        less
    }

    pub fn between(&self, low: impl Into<i128>, term: Term, high: impl Into<i128>) -> Term {
        self.and(self.at_most(self.int(low), term), self.at_most(term, self.int(high)))
    }

    /// Addition, subtraction, multiplication or division, without any overflow.
    pub fn arithmetic(&self, op: Op, a: Term, b: Term) -> Term {
        let folded = match (&op, self.as_int(a), self.as_int(b)) {
            (Op::Add | Op::Subtract, _, Some(0)) | (Op::Multiply | Op::Divide, _, Some(1)) => return a,
            (Op::Add, Some(0), _) | (Op::Multiply, Some(1), _) => return b,
            (Op::Add, Some(a), Some(b)) => a.checked_add(b),
            (Op::Subtract, Some(a), Some(b)) => a.checked_sub(b),
            (Op::Multiply, Some(a), Some(b)) => a.checked_mul(b),
            (Op::Divide, Some(a), Some(b)) => a.checked_div_euclid(b),
            _ => None,
        };
        let commutes = matches!(op, Op::Add | Op::Multiply);
        let arguments = if commutes && a > b { [b, a] } else { [a, b] };
        match folded {
            Some(value) => self.int(value),
            None if self.is_linear && op == Op::Multiply && !self.is_constant(a) && !self.is_constant(b) => {
                self.apply("product", None, &self.in_order(a, b), Sort::Int)
            }
            None if self.is_linear && op == Op::Divide && !self.is_constant(b) => {
                self.apply("quotient", None, &arguments, Sort::Int)
            }
            None if self.width(&op, &arguments) > MOST_FACTORS => self.apply("product", None, &arguments, Sort::Int),
            None => self.make(op, &arguments, Sort::Int),
        }
    }

    pub fn add(&self, a: Term, b: Term) -> Term {
        self.arithmetic(Op::Add, a, b)
    }

    pub fn subtract(&self, a: Term, b: Term) -> Term {
        self.arithmetic(Op::Subtract, a, b)
    }

    pub fn concat(&self, a: Term, b: Term) -> Term {
        match (self.as_text(a), self.as_text(b)) {
            (Some(a), Some(b)) if self.spend((a.len() + b.len()) as u64) => self.text(&[a, b].concat()),
            (Some(empty), _) if empty.is_empty() => b,
            (_, Some(empty)) if empty.is_empty() => a,
            _ if self.width(&Op::Concat, &[a, b]) > MOST_PIECES => self.apply("joined", None, &[a, b], Sort::Text),
            _ => self.make(Op::Concat, &[a, b], Sort::Text),
        }
    }

    pub fn length(&self, text: Term) -> Term {
        if let Some(known) = self.as_text(text) {
            self.spend(known.len() as u64 / 64);
            return self.int(known.chars().count() as u64);
        }
        let length = self.make(Op::Length, &[text], Sort::Int);
        self.add_fact(length, self.at_most(self.int(0), length));
        length
    }
}
