//! `for entry in entries(d)` becomes a loop over the dict itself, which can then be referred to and not copied.

use super::sharing::nesting;
use crate::ir::*;

pub(super) fn loop_over_dicts<'p>(functions: &mut [Function<'p>], shapes: &Shapes<'p>) {
    let nesting = nesting(shapes);
    for Function { variables, body, .. } in functions {
        let mut mentions = vec![0; variables.len()];
        walk(body, &mut |statement| statement.places(&mut |place| mentions[place.root] += 1));
        walk_blocks(body, &mut |block| {
            for first in 0..block.len() {
                let Some((dict, chain)) = looped_entries(&block[first..], Typing { shapes, variables }) else {
                    continue;
                };
                let dict_shape = Typing { shapes, variables }.expr(&dict);
                // A dict holds its entries unboxed, and a tree's nodes may yet get boxes.
                let is_plain = matches!(dict_shape, Shape::Dict(entry) if !shapes.records[entry].is_boxed && !nesting.is_recursive(entry));
                let is_own = |&list: &Var| {
                    mentions[list] == 2
                        && variables[list].is_temporary
                        && shapes.element(variables[list].shape) == shapes.element(dict_shape)
                };
                if is_plain && chain.iter().all(is_own) {
                    chain.iter().for_each(|&list| variables[list].shape = dict_shape);
                    block[first].parts_mut().0[0] = dict;
                }
            }
        });
    }
}

/// The dict whose entries the first statement takes, and the variables that then hand them straight on to a loop.
fn looped_entries<'p>(block: &[Stmt<'p>], typing: Typing<'_, 'p>) -> Option<(Expr<'p>, Vec<Var>)> {
    let StmtKind::Assign(target, Expr { kind: ExprKind::Builtin(_, Builtin::Entries, operands), .. }) = &block[0].kind
    else {
        return None;
    };
    let mut chain = vec![target.variable().filter(|&list| matches!(typing.variables[list].shape, Shape::List(_)))?];
    for statement in &block[1..] {
        match &statement.kind {
            StmtKind::Assign(next, list) if list.variable_read() == chain.last().copied() => {
                chain.push(next.variable()?)
            }
            StmtKind::Each(_, list, _) if list.variable() == chain.last().copied() => {
                return Some((operands[0].clone(), chain));
            }
            _ => break,
        }
    }
    None
}
