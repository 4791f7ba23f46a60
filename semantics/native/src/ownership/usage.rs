//! What a function does with each of its variables.

use crate::ir::*;

/// What a function needs of a parameter.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Need {
    Reads,
    /// It may keep the value or a part, but changes neither.
    Keeps,
    /// It changes the value, or the value is too light to refer to.
    Owns,
}

/// Leaves [`Access::Copy`] exactly where a move could help.
pub(super) fn normalise<'p>(function: &mut Function<'p>, shapes: &Shapes<'p>) {
    let typing = Typing { shapes, variables: &function.variables };
    walk_mut(&mut function.body, &mut |statement| {
        statement.exprs_mut(&mut |expr| match &mut expr.kind {
            ExprKind::Place(place) if place.access == Access::Copy && !typing.is_heavy(place) => {
                place.access = Access::Read;
            }
            // A string grows where it lies.
            ExprKind::Binary(BinaryOp::Add, operands) => {
                let [left, right] = operands.each_ref().map(|operand| typing.expr(operand));
                if shapes.is_heavy(left) && !shapes.is_flat(left.calculate(BinaryOp::Add, right)) {
                    operands[0].set_access(Access::Copy);
                }
            }
            _ => {}
        });
    });
}

/// The variable that `statement` could make an alias, and the place that holds its value.
pub(super) fn binding<'s, 'p>(statement: &'s Stmt<'p>, typing: Typing<'_, 'p>) -> Option<(Var, &'s Place<'p>)> {
    let (target, source, shape) = match &statement.kind {
        StmtKind::Assign(target, value) => (target, value.place()?, typing.expr(value)),
        StmtKind::Each(target, list, _) => (target, list, typing.shapes.element(typing.place(list))),
        _ => return None,
    };
    let variable = target.variable()?;
    (typing.variables[variable].shape == shape && typing.shapes.is_heavy(shape)).then_some((variable, source))
}

pub(super) struct Usage {
    /// Whether only [`binding`]s change it.
    pub can_be_alias: Vec<bool>,
    /// The variables that are bound to it, or to a part.
    pub bound: Vec<Vec<Var>>,
    /// Whether it or a part is put into another value, or returned.
    is_stored: Vec<bool>,
    /// Each variable that is an argument, with the function and the parameter.
    passed: Vec<(Var, FunctionId, usize)>,
}

impl Usage {
    pub fn of<'p>(function: &Function<'p>, shapes: &Shapes<'p>) -> Self {
        let (typing, count) = (Typing { shapes, variables: &function.variables }, function.variables.len());
        let is_free = |variable: &Variable| shapes.is_heavy(variable.shape) && variable.holding != Holding::Updated;
        let can_be_alias = function.variables.iter().map(is_free).collect();
        let mut usage =
            Usage { can_be_alias, bound: vec![Vec::new(); count], is_stored: vec![false; count], passed: Vec::new() };
        walk(&function.body, &mut |statement| {
            if let Some((variable, source)) = binding(statement, typing) {
                return usage.bound[source.root].push(variable);
            }
            statement.places(&mut |place| usage.can_be_alias[place.root] &= !place.access.changes());
            for (position, operand) in statement.parts().0.iter().enumerate() {
                match (&statement.kind, operand.place()) {
                    (&StmtKind::Call(_, Callee::Function(callee), _), Some(place)) if place.access.keeps() => {
                        usage.passed.push((place.root, callee, position));
                    }
                    _ => operand.places(&mut |place| usage.is_stored[place.root] |= place.access.keeps()),
                }
            }
        });
        usage
    }

    /// For each variable, whether owning its value could spare a copy, given that its functions keep their arguments.
    pub fn consumed(&self) -> Vec<bool> {
        let mut is_kept = self.is_stored.clone();
        self.passed.iter().for_each(|&(variable, ..)| is_kept[variable] = true);
        CallGraph::new(self.bound.clone()).reaches(|variable| is_kept[variable] || !self.can_be_alias[variable])
    }
}

/// Finds what each function needs of each parameter, and marks the arguments that are only read.
pub(super) fn needs<'p>(functions: &mut [Function<'p>], shapes: &Shapes<'p>) -> Vec<Vec<Need>> {
    let usages = Vec::from_iter(functions.iter().map(|function| Usage::of(function, shapes)));
    let (mut firsts, mut flows, mut is_kept) = (Vec::new(), Vec::<Vec<usize>>::new(), Vec::new());
    for usage in &usages {
        let first = flows.len();
        firsts.push(first);
        flows.extend(usage.bound.iter().map(|bound| bound.iter().map(|variable| first + variable).collect()));
        is_kept.extend(usage.is_stored.iter().zip(&usage.can_be_alias).map(|(&stored, &free)| stored || !free));
    }
    for (usage, first) in usages.iter().zip(&firsts) {
        usage
            .passed
            .iter()
            .for_each(|&(variable, callee, position)| flows[first + variable].push(firsts[callee] + position));
    }
    let is_kept = CallGraph::new(flows).reaches(|variable| is_kept[variable]);
    let needs = Vec::from_iter(functions.iter().enumerate().map(|(id, function)| {
        let need = |parameter| match usages[id].can_be_alias[parameter] {
            false => Need::Owns,
            true if is_kept[firsts[id] + parameter] => Need::Keeps,
            true => Need::Reads,
        };
        Vec::from_iter((0..function.parameters).map(need))
    }));
    for function in functions {
        walk_mut(&mut function.body, &mut |statement| {
            if let StmtKind::Call(_, Callee::Function(callee), arguments) = &mut statement.kind {
                let read = arguments.iter_mut().zip(&needs[*callee]).filter(|(_, need)| **need == Need::Reads);
                read.for_each(|(argument, _)| argument.set_access(Access::Read));
            }
        });
    }
    needs
}
