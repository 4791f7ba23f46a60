//! Expressions. Calls become statements, and temporaries keep the order of evaluation wherever it can be noticed.

use rustc_hash::FxHashSet;
use sysm_base::Span;
use sysm_calculus::resolved as tree;

use super::builder::Builder;
use crate::ir::*;

/// Deeper expressions and longer literals are cut, to keep every pass and the C++ compiler linear.
const DEEPEST: usize = 24;
const LONGEST_LITERAL: usize = 64;

/// What the operands after some operand do.
#[derive(Default)]
pub(super) struct Later {
    pub calls: bool,
    /// The variables that hold a closure that they call, and so may change.
    changed: FxHashSet<Var>,
    /// The variables whose lists they build on. An operand that read one afterwards would force a copy.
    taken: FxHashSet<Var>,
    /// The last that can fault.
    last: Option<Span>,
}

impl Later {
    /// Nothing but an operation at `span` that can fault.
    pub fn ending_at(span: Span) -> Self {
        Later { last: Some(span), ..Later::default() }
    }

    pub fn disturbs(&self, value: &Expr) -> bool {
        mentions_any(value, &self.changed)
    }
}

fn mentions_any(value: &Expr, variables: &FxHashSet<Var>) -> bool {
    let mut found = false;
    value.places(&mut |place| found |= variables.contains(&place.root));
    found
}

/// Whether it is a constant or a variable, and so can't fault.
fn is_plain(expr: &tree::Expr) -> bool {
    use tree::ExprKind::*;
    match &expr.kind {
        Read(place) | Take(place, ..) => place.fields.is_empty(),
        kind => matches!(kind, Integer(_) | Real(_) | Boolean(_) | String(_) | Function(_)),
    }
}

fn depth(expr: &Expr) -> usize {
    let mut deepest = 0;
    expr.operands(&mut |operand| deepest = deepest.max(depth(operand)));
    deepest + 1
}

impl<'p> Builder<'_, 'p> {
    pub fn assign(&mut self, target: Place<'p>, value: &tree::Expr<'p>, span: Span) {
        if let tree::ExprKind::Call(call) = &value.kind {
            return self.call(Some(target), call);
        }
        let mut lowered = self.operand(value);
        if !target.steps.is_empty() && !is_plain(value) && !self.is_one_line(span, value.span) {
            lowered = self.settle(lowered, "value");
        }
        self.push(StmtKind::Assign(target, kept(lowered)), span);
    }

    pub fn call(&mut self, target: Option<Place<'p>>, call: &tree::Call<'p>) {
        let takes_them =
            |function| self.program.routines[self.program.index_of(function)].parameters.len() == call.arguments.len();
        let (span, can_fault) = match call.callee {
            tree::Callee::Function(function, span) => (span, !takes_them(function)),
            tree::Callee::Place(ref place) => (place.span, true),
        };
        let later = Later { last: can_fault.then_some(span), ..Later::default() };
        let mut arguments = self.arguments(&call.arguments, later);
        let held = match call.callee {
            tree::Callee::Function(function, _) => {
                if !can_fault {
                    let routine = self.program.index_of(function);
                    return self.push(StmtKind::Call(target, Callee::Function(routine), arguments), span);
                }
                let value = self.record(&[], Some(function)).at(At(span));
                Place::whole(self.store(value, "function"), Access::Update)
            }
            tree::Callee::Place(ref place) => self.place(place, Access::Update),
        };
        arguments.insert(0, ExprKind::Place(held).at(At(span)));
        self.push(StmtKind::Call(target, Callee::Held, arguments), span);
    }

    pub fn later<'e>(&self, operands: impl IntoIterator<Item = &'e tree::Expr<'p>>) -> Later
    where
        'p: 'e,
    {
        let mut later = Later::default();
        operands.into_iter().for_each(|operand| self.note(&mut later, operand));
        later
    }

    fn note(&self, later: &mut Later, operand: &tree::Expr<'p>) {
        later.last = later.last.or((!is_plain(operand)).then_some(operand.span));
        operand.walk(&mut |part| match &part.kind {
            tree::ExprKind::Call(call) => {
                later.calls = true;
                if let tree::Callee::Place(place) = &call.callee {
                    later.changed.insert(self.root(place.root));
                }
            }
            tree::ExprKind::Builtin(_, Builtin::Service(service)) => later.calls |= *service != Service::Duplicate,
            tree::ExprKind::Builtin(operands, Builtin::Append | Builtin::Concat | Builtin::Put) => {
                later.taken.extend(self.variable_of(&operands[0]));
            }
            _ => {}
        });
    }

    /// The variable in which `expr` lies, if it is a name.
    pub fn variable_of(&self, expr: &tree::Expr<'p>) -> Option<Var> {
        let (tree::ExprKind::Read(place) | tree::ExprKind::Take(place, ..)) = &expr.kind else { return None };
        Some(self.root(place.root))
    }

    /// Whether it could be noticed, or cost a copy, if `value` were evaluated after `later`.
    pub fn must_precede(&self, value: &Expr<'p>, later: &Later) -> bool {
        let can_fault = !value.is_constant() && value.variable_read().is_none();
        let is_noticed = later.calls || later.last.is_some_and(|last| !self.is_one_line(value.at.0, last));
        (can_fault && (is_noticed || mentions_any(value, &later.taken))) || later.disturbs(value)
    }

    pub fn before(&mut self, value: Expr<'p>, later: &tree::Expr<'p>) -> Expr<'p> {
        if self.must_precede(&value, &self.later([later])) { self.settle(value, "left") } else { value }
    }

    /// A list of constants gets a variable, which is made only once if the call just reads it.
    pub fn arguments(&mut self, arguments: &[tree::Expr<'p>], later: Later) -> Vec<Expr<'p>> {
        let lowered = self.kept_operands(arguments.iter().map(|argument| ("argument", argument)), later);
        let named = |argument: Expr<'p>| match &argument.kind {
            ExprKind::List(_, all) if all.len() > 1 && all.iter().all(Expr::is_constant) => {
                kept(self.settle(argument, "list"))
            }
            _ => argument,
        };
        lowered.into_iter().map(named).collect()
    }

    /// Each operand comes with a name for its temporary.
    fn kept_operands<'e>(
        &mut self,
        operands: impl Iterator<Item = (&'p str, &'e tree::Expr<'p>)>,
        mut later: Later,
    ) -> Vec<Expr<'p>>
    where
        'p: 'e,
    {
        let lowered: Vec<_> =
            operands.map(|(name, tree)| (name, tree, self.nested(|this| this.operand(tree)))).collect();
        let mut settled = Vec::new();
        for (name, tree, (mut block, mut value)) in lowered.into_iter().rev() {
            if self.must_precede(&value, &later) {
                let stored;
                (stored, value) = self.nested(|this| this.settle(value, name));
                block.extend(stored);
            }
            self.note(&mut later, tree);
            settled.push((block, kept(value)));
        }
        let (blocks, values): (Vec<_>, _) = settled.into_iter().rev().unzip();
        self.block.extend(blocks.into_iter().flatten());
        values
    }

    /// An operand that must be a Boolean. The machine looks through its `!`s, and blames what they apply to.
    pub fn condition(&mut self, expr: &tree::Expr<'p>) -> Expr<'p> {
        if let tree::ExprKind::Unary(operand, operators) = &expr.kind
            && operators.iter().all(|&operator| operator == tree::UnaryOp::Not)
        {
            let value = self.condition(operand);
            let at = value.at;
            return if operators.len() % 2 == 0 { value } else { self.shallow(Expr::unary(UnaryOp::Not, value, at)) };
        }
        let value = self.operand(expr);
        let at = value.at;
        if value.shape(&mut |_| Shape::Tagged) == Shape::Boolean {
            value
        } else {
            Expr::unary(UnaryOp::Truth, value, at)
        }
    }

    pub fn operand(&mut self, expr: &tree::Expr<'p>) -> Expr<'p> {
        let at = At(expr.span);
        let kind = match &expr.kind {
            &tree::ExprKind::Integer(integer) => ExprKind::Integer(integer),
            &tree::ExprKind::Boolean(boolean) => ExprKind::Boolean(boolean),
            tree::ExprKind::String(text) => ExprKind::Text(text),
            tree::ExprKind::Read(place) | tree::ExprKind::Take(place, ..) => {
                ExprKind::Place(self.place(place, Access::Read))
            }
            tree::ExprKind::Unary(operand, operators) => return self.prefixed(operand, operators, at),
            tree::ExprKind::Chain(first, links) => return self.chain(first, links),
            tree::ExprKind::ShortCircuit { operands, decisive } => return self.short_circuit(operands, *decisive, at),
            tree::ExprKind::List(elements) => self.list(elements, at),
            tree::ExprKind::Record(fields) => self.record(fields, None),
            tree::ExprKind::Function(function) => self.record(&[], Some(*function)),
            tree::ExprKind::Closure(captures, function) => self.record(captures, Some(*function)),
            &tree::ExprKind::Real(real) => ExprKind::Real(real),
            tree::ExprKind::Select(owner, selectors) => self.select(owner, selectors).kind,
            &tree::ExprKind::Builtin(ref operands, builtin) => self.builtin(builtin, expr, operands).kind,
            tree::ExprKind::Call(call) => {
                let temporary = self.temporary("result");
                self.call(Some(Place::whole(temporary, Access::Write)), call);
                ExprKind::Place(Place::whole(temporary, Access::Read))
            }
        };
        self.shallow(kind.at(at))
    }

    fn shallow(&mut self, value: Expr<'p>) -> Expr<'p> {
        if depth(&value) > DEEPEST { self.settle(value, "part") } else { value }
    }

    fn prefixed(&mut self, operand: &tree::Expr<'p>, operators: &[tree::UnaryOp], at: At) -> Expr<'p> {
        let operand = self.operand(operand);
        operators.iter().fold(operand, |value, operator| match (operator, &value.kind) {
            (tree::UnaryOp::Negate, &ExprKind::Integer(integer @ 0..)) => ExprKind::Integer(-integer).at(at),
            (tree::UnaryOp::Negate, &ExprKind::Real(real)) => ExprKind::Real(-real).at(at),
            (tree::UnaryOp::Negate, _) => self.shallow(Expr::unary(UnaryOp::Negate, value, at)),
            (tree::UnaryOp::Not, _) => self.shallow(Expr::unary(UnaryOp::Not, value, at)),
        })
    }

    fn chain(&mut self, first: &tree::Expr<'p>, links: &[tree::Link<'p>]) -> Expr<'p> {
        let first = self.operand(first);
        links.iter().fold(first, |left, link| {
            let left = self.before(left, &link.operand);
            let right = self.operand(&link.operand);
            self.shallow(Expr::binary(link.operator, left, right, At(link.span)))
        })
    }

    fn short_circuit(&mut self, operands: &[tree::Expr<'p>], decisive: bool, at: At) -> Expr<'p> {
        let first = self.condition(&operands[0]);
        operands[1..].iter().fold(first, |left, operand| {
            let (mut block, right) = self.nested(|this| this.condition(operand));
            if block.is_empty() {
                return self.shallow(Expr::binary(
                    if decisive { BinaryOp::Or } else { BinaryOp::And },
                    left,
                    right,
                    at,
                ));
            }
            let holds = self.store(left, "holds");
            let value = Expr::variable(holds, Access::Read, at);
            let is_open = if decisive { Expr::unary(UnaryOp::Not, value.clone(), at) } else { value.clone() };
            block.push(Stmt::assign(holds, right));
            self.push(StmtKind::If(is_open, block, Block::new()), at.0);
            value
        })
    }

    fn list(&mut self, elements: &[tree::Expr<'p>], at: At) -> ExprKind<'p> {
        let literal = |this: &mut Self, elements: &[tree::Expr<'p>]| {
            let elements = elements.iter().map(|element| ("element", element));
            ExprKind::List(Shape::Never, this.kept_operands(elements, Later::default()))
        };
        if elements.len() <= LONGEST_LITERAL {
            return literal(self, elements);
        }
        let list = self.store(ExprKind::List(Shape::Never, Vec::new()).at(at), "list");
        for chunk in elements.chunks(LONGEST_LITERAL) {
            let more = literal(self, chunk).at(at);
            self.push(StmtKind::Extend(Place::whole(list, Access::Update), more), at.0);
        }
        ExprKind::Place(Place::whole(list, Access::Read))
    }

    fn record(&mut self, fields: &[tree::Field<'p>], function: Option<tree::FunctionId>) -> ExprKind<'p> {
        let routine = function.map_or(0, |function| self.program.index_of(function));
        let values = self.kept_operands(fields.iter().map(|field| (field.name, &field.value)), Later::default());
        let fields = fields.iter().map(|field| field.name).zip(values).collect();
        ExprKind::Record(Shape::Never, Code { routine, function: routine }, fields)
    }
}
