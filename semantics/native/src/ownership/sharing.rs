//! Trees that are still copied share their nodes, and count each node's owners.
//!
//! One copy that can't be proved a move would otherwise cost the size of the tree, and often make a program quadratic.

use crate::ir::*;

/// Marks the records that hold themselves and lie within something that `functions` may copy again and again. Says
/// whether there are any.
pub(super) fn share_copied<'p>(functions: &[Function<'p>], shapes: &mut Shapes<'p>) -> bool {
    let records = 0..shapes.records.len();
    let graph = nesting(shapes);
    let copied = graph.reached_from(repeated_copies(functions, shapes));
    // Counts aren't atomic, so no node may be shared between peers.
    let posted = graph.reached_from(messages(functions, shapes));
    let is_node = |&record: &usize| copied[record] && !posted[record] && graph.is_recursive(record);
    let nodes = Vec::from_iter(records.clone().filter(is_node));
    // A cycle with no box passes through a list, whose elements get one.
    let unboxed =
        |record: usize| if shapes.records[record].is_boxed { Vec::new() } else { graph.callees[record].clone() };
    let unboxed = CallGraph::new(records.clone().map(unboxed).collect());
    let mut is_element = vec![false; records.len()];
    shapes.elements.iter().filter_map(|&element| within(shapes, element)).for_each(|record| is_element[record] = true);
    for &node in &nodes {
        let record = &mut shapes.records[node];
        record.is_boxed |= unboxed.is_recursive(node) && is_element[node];
        record.is_counted = record.is_boxed;
    }
    records.for_each(|record| shapes.measure(record));
    !nodes.is_empty()
}

/// Which records each record holds.
pub(super) fn nesting(shapes: &Shapes) -> CallGraph {
    let holds = |record: &Record| record.fields.iter().filter_map(|field| within(shapes, field.shape)).collect();
    CallGraph::new(shapes.records.iter().map(holds).collect())
}

/// The record that a value of this shape is, or has lists or dicts of.
fn within(shapes: &Shapes, shape: Shape) -> Option<usize> {
    match shape {
        Shape::Record(record) | Shape::Dict(record) => Some(record),
        Shape::List(_) => within(shapes, shapes.element(shape)),
        _ => None,
    }
}

fn messages(functions: &[Function], shapes: &Shapes) -> Vec<usize> {
    let mut posted = Vec::new();
    for function in functions {
        walk(&function.body, &mut |statement| {
            if let Some((Service::Post, messages)) = statement.service() {
                posted.extend(within(shapes, messages));
            }
        });
    }
    posted
}

fn repeated_copies<'p>(functions: &[Function<'p>], shapes: &Shapes<'p>) -> Vec<usize> {
    let calls = CallGraph::of(functions);
    let mut called_again = Vec::from_iter((0..functions.len()).filter(|&function| calls.is_recursive(function)));
    for function in functions {
        repeated(&function.body, false, &mut |statement| {
            if let StmtKind::Call(_, Callee::Function(callee), _) = statement.kind {
                called_again.push(callee);
            }
        });
    }
    let mut copied = Vec::new();
    for (function, repeats) in functions.iter().zip(calls.reached_from(called_again)) {
        let typing = Typing { shapes, variables: &function.variables };
        repeated(&function.body, repeats, &mut |statement| {
            statement.places(&mut |place| {
                copied.extend(within(shapes, typing.place(place)).filter(|_| place.access == Access::Copy))
            });
        });
    }
    copied
}

/// Visits the statements that may run more than once.
fn repeated<'p>(block: &[Stmt<'p>], repeats: bool, visit: &mut impl FnMut(&Stmt<'p>)) {
    for statement in block {
        if repeats || statement.is_loop() {
            walk(std::slice::from_ref(statement), visit);
        } else {
            statement.blocks().for_each(|inner| repeated(inner, false, visit));
        }
    }
}
