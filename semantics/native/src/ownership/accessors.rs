//! Replaces the call of a function that only picks a part of its argument by that part, which then needn't be copied.

use crate::ir::*;

const LONGEST_ACCESSOR: usize = 6;

pub(super) fn inline<'p>(functions: &mut [Function<'p>], shapes: &Shapes<'p>) {
    for id in CallGraph::of(functions).groups.into_iter().flatten() {
        let (mut body, mut variables) = (std::mem::take(&mut functions[id].body), functions[id].variables.clone());
        walk_blocks(&mut body, &mut |block| {
            for statement in std::mem::take(block) {
                match statement.kind {
                    StmtKind::Call(Some(target), Callee::Function(callee), arguments)
                        if is_accessor(&functions[callee], shapes) =>
                    {
                        expand(&functions[callee], &target, arguments, &mut variables, block);
                    }
                    _ => block.push(statement),
                }
            }
        });
        (functions[id].body, functions[id].variables) = (body, variables);
    }
}

fn is_accessor<'p>(function: &Function<'p>, shapes: &Shapes<'p>) -> bool {
    let [steps @ .., Stmt { kind: StmtKind::Return(Some(result)), .. }] = &function.body[..] else { return false };
    let only_names = |step: &Stmt| match &step.kind {
        StmtKind::Assign(target, value) => target.steps.is_empty() && value.place().is_some(),
        other => matches!(other, StmtKind::Check(_)),
    };
    let typing = Typing { shapes, variables: &function.variables };
    steps.len() < LONGEST_ACCESSOR
        && steps.iter().all(only_names)
        && result.place().is_some_and(|place| typing.is_heavy(place) && function.result == Some(typing.place(place)))
}

fn expand<'p>(
    accessor: &Function<'p>,
    target: &Place<'p>,
    arguments: Vec<Expr<'p>>,
    variables: &mut Vec<Variable<'p>>,
    block: &mut Block<'p>,
) {
    let first = variables.len();
    variables.extend(accessor.variables.iter().map(|&variable| Variable { is_temporary: true, ..variable }));
    block.extend((first..).zip(arguments).map(|(parameter, argument)| Stmt::assign(parameter, argument)));
    for mut step in accessor.body.iter().cloned() {
        step.places_mut(&mut |place| place.root += first);
        if let StmtKind::Return(Some(value)) = step.kind {
            // The target may fault on another line than the value.
            let result = variables.len();
            variables.push(Variable {
                name: "part",
                shape: accessor.result.unwrap_or(Shape::Never),
                holding: Holding::Owned,
                is_temporary: true,
            });
            let at = value.at;
            block.push(Stmt::assign(result, value));
            step = StmtKind::Assign(target.clone(), Expr::variable(result, Access::Copy, at)).at(at);
        }
        block.push(step);
    }
}
