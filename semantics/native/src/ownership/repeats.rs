//! Makes one of two equal calls, so that `put(xs, f(k), g(at(xs, f(k))))` shows that an element goes back where it was.

use crate::ir::*;

/// How many statements may lie between the two.
const LONGEST_GAP: usize = 8;

pub(super) fn reuse_results(functions: &mut [Function]) {
    let prints = CallGraph::of(functions).reaches(|function| {
        let mut prints = false;
        walk(&functions[function].body, &mut |statement| prints |= statement.prints() || statement.reads_file());
        prints
    });
    for Function { variables, parameters, body, .. } in functions {
        let mut changes = Vec::from_iter((0..variables.len()).map(|variable| usize::from(variable < *parameters)));
        walk(body, &mut |statement| {
            statement.places(&mut |place| changes[place.root] += usize::from(place.access.changes()))
        });
        let is_result = |variable: Var| {
            changes[variable] == 1 && matches!(variables[variable].shape, Shape::Integer | Shape::Tag | Shape::Text)
        };
        let is_reusable = |call: &Call| !prints[call.callee] && is_result(call.result);
        let mut names = Vec::from_iter(0..variables.len());
        walk_blocks(body, &mut |block| {
            for mut statement in std::mem::take(block) {
                statement.places_mut(&mut |place| place.root = names[place.root]);
                let call = Call::of(&statement).filter(|call| is_reusable(call) && variables[call.result].is_temporary);
                match call.and_then(|call| Some((call.result, call.earlier(block).filter(is_reusable)?.result))) {
                    Some((result, earlier)) => names[result] = earlier,
                    None => block.push(statement),
                }
            }
        });
        walk_mut(body, &mut |statement| statement.places_mut(&mut |place| place.root = names[place.root]));
    }
}

struct Call<'s, 'p> {
    result: Var,
    callee: FunctionId,
    arguments: &'s [Expr<'p>],
}

impl<'s, 'p> Call<'s, 'p> {
    fn of(statement: &'s Stmt<'p>) -> Option<Self> {
        let &StmtKind::Call(Some(ref target), Callee::Function(callee), ref arguments) = &statement.kind else {
            return None;
        };
        Some(Call { result: target.variable()?, callee, arguments })
    }

    /// An equal call near the end of `before`, since which no argument has changed.
    fn earlier<'b>(&self, before: &'b [Stmt<'p>]) -> Option<Call<'b, 'p>> {
        let mut read = Vec::new();
        self.arguments.iter().for_each(|argument| argument.places(&mut |place| read.push(place.root)));
        let is_harmless = |statement: &&Stmt<'p>| {
            let mut is_harmless = statement.blocks().next().is_none();
            statement.places(&mut |place| is_harmless &= !(place.access.changes() && read.contains(&place.root)));
            is_harmless
        };
        let mut calls = before.iter().rev().take(LONGEST_GAP).take_while(is_harmless).filter_map(Call::of);
        calls.find(|call| call.callee == self.callee && call.arguments == self.arguments)
    }
}
