//! Drops the precautions that lowering took for strings and dicts, wherever shapes show that there is none.

use crate::ir::*;

pub(super) fn relax(unit: &mut Unit) {
    for function in &mut unit.functions {
        let typing = Typing { shapes: &unit.shapes, variables: &function.variables };
        walk_blocks(&mut function.body, &mut |block| block.retain_mut(|statement| is_needed(statement, typing)));
        walk_mut(&mut function.body, &mut |statement| {
            statement.exprs_mut(&mut |expr| {
                if let ExprKind::Unary(UnaryOp::Len, operand) = &mut expr.kind
                    && matches!(typing.expr(operand), Shape::List(_))
                {
                    operand.set_access(Access::Probe);
                }
            });
        });
    }
}

fn is_needed<'p>(statement: &mut Stmt<'p>, typing: Typing<'_, 'p>) -> bool {
    let StmtKind::Check(check) = &mut statement.kind else { return true };
    let ExprKind::Builtin(_, Builtin::Put, operands) = &mut check.kind else { return true };
    match (typing.expr(&operands[0]), &mut operands[..]) {
        (Shape::List(_), [Expr { kind: ExprKind::Place(list), .. }, index]) => {
            list.steps.push((Step::Element(index.clone()), check.at));
            check.kind = ExprKind::Place(list.clone());
            true
        }
        (owner, _) => !matches!(owner, Shape::List(_) | Shape::Dict(_)),
    }
}
