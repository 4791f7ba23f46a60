//! `place = f(place)` becomes a call that changes the place where it lies.

use super::usage::Need;
use crate::coalesce::coalesce;
use crate::ir::*;

/// Makes `function` the variant that holds its parameters so.
pub(super) fn hold_parameters<'p>(function: &mut Function<'p>, holdings: &[Holding], shapes: &Shapes<'p>) {
    for (parameter, &holding) in holdings.iter().enumerate() {
        if std::mem::replace(&mut function.variables[parameter].holding, holding) != holding
            && holding == Holding::Updated
        {
            return_through(function, parameter);
            coalesce(function, Some(shapes));
        }
    }
    // A borrowed parameter that is assigned gets a variable of its own, which may become an alias like any other.
    let mut own: Vec<Var> = (0..function.parameters).collect();
    let mut prologue = Block::new();
    walk(&function.body, &mut |statement| {
        statement.places(&mut |&Place { root, access, .. }| {
            if access.changes() && holdings.get(root) == Some(&Holding::Alias) && own[root] == root {
                own[root] = function.variables.len();
                function.variables.push(Variable { holding: Holding::Owned, ..function.variables[root] });
                prologue.push(Stmt::assign(own[root], Expr::variable(root, Access::Copy, statement.at)));
            }
        });
    });
    walk_mut(&mut function.body, &mut |statement| {
        statement.places_mut(&mut |place| place.root = own.get(place.root).copied().unwrap_or(place.root));
    });
    function.body.splice(..0, prologue);
}

fn return_through(function: &mut Function, parameter: Var) {
    function.result = None;
    walk_blocks(&mut function.body, &mut |block| {
        for mut statement in std::mem::take(block) {
            if let StmtKind::Return(value) = &mut statement.kind {
                let other = value.take().filter(|value| value.variable_read() != Some(parameter));
                block.extend(other.map(|value| Stmt::assign(parameter, value)));
            }
            block.push(statement);
        }
    });
}

/// Gives [`Access::Update`] to each argument that its call's result would replace.
pub(super) fn update_arguments<'p>(
    function: &mut Function<'p>,
    callees: &[Function<'p>],
    needs: &[Vec<Need>],
    shapes: &Shapes<'p>,
) {
    let typing = Typing { shapes, variables: &function.variables };
    walk_mut(&mut function.body, &mut |statement| {
        let StmtKind::Call(result @ Some(_), Callee::Function(callee), arguments) = &mut statement.kind else { return };
        let Some(target) = result.as_ref() else { return };
        let shape = typing.place(target);
        let is_replaced = |&position: &usize| {
            arguments[position].place().is_some_and(|place| place.is(target) && place.access == Access::Copy)
                && needs[*callee][position] != Need::Reads
                && callees[*callee].variables[position].shape == shape
        };
        // What holds the target would have to be copied, which costs more than copying the target.
        let obstructs = |other: &Place<'p>| {
            other.overlaps(target) && (other.access == Access::Update || other.steps.len() < target.steps.len())
        };
        if callees[*callee].result == Some(shape)
            && let Some(position) = (0..arguments.len()).find(is_replaced)
            && !arguments.iter().filter_map(Expr::place).any(obstructs)
        {
            arguments[position].set_access(Access::Update);
            *result = None;
        }
    });
}
