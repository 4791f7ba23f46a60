//! Finds the columns of each `read_table`, where they are constants. Its rows are tagged otherwise.

use sysm_tables::Kind;

use crate::ir::*;

/// Through how many variables and calls a constant is followed.
const LONGEST_TRAIL: usize = 64;

/// An expression, and the function that it is in.
type Found<'a, 'p> = (FunctionId, &'a Expr<'p>);

/// Where a variable gets its value.
#[derive(Clone, Copy)]
enum Origin<'a, 'p> {
    Nowhere,
    Value(Found<'a, 'p>),
    Result(FunctionId),
    Several,
}

struct Origins<'a, 'p> {
    variables: Vec<Vec<Origin<'a, 'p>>>,
    results: Vec<Origin<'a, 'p>>,
}

pub(super) fn find(functions: &mut [Function<'_>], values: &[FunctionId]) {
    let (mut origins, mut found) = (None, Vec::new());
    for (id, function) in functions.iter().enumerate() {
        walk(&function.body, &mut |statement| {
            if let StmtKind::Generate(_, Series { source: Source::Rows(..), operands }, _) = &statement.kind {
                found.push(origins.get_or_insert_with(|| Origins::of(functions, values)).columns((id, &operands[1])));
            }
        });
    }
    let mut found = found.into_iter();
    for function in functions {
        walk_mut(&mut function.body, &mut |statement| {
            if let StmtKind::Generate(_, Series { source: Source::Rows(shape, columns), .. }, _) = &mut statement.kind {
                match found.next().flatten() {
                    Some(known) => *columns = known,
                    None => *shape = Shape::Tagged,
                }
            }
        });
    }
}

impl<'a, 'p> Origin<'a, 'p> {
    fn add(&mut self, other: Self) {
        *self = if matches!(self, Origin::Nowhere) { other } else { Origin::Several };
    }
}

impl<'a, 'p> Origins<'a, 'p> {
    /// The functions that are `values` may be called from anywhere, and so may the top level.
    fn of(functions: &'a [Function<'p>], values: &[FunctionId]) -> Self {
        let mut variables = Vec::from_iter(functions.iter().map(|it| vec![Origin::Nowhere; it.variables.len()]));
        let mut results = vec![Origin::Nowhere; functions.len()];
        values.iter().chain([&0]).for_each(|&id| variables[id][..functions[id].parameters].fill(Origin::Several));
        for (id, function) in functions.iter().enumerate() {
            walk(&function.body, &mut |statement| {
                let assigned = match &statement.kind {
                    StmtKind::Assign(_, value) => Origin::Value((id, value)),
                    &StmtKind::Call(_, Callee::Function(callee), ref arguments) => {
                        variables[callee]
                            .iter_mut()
                            .zip(arguments)
                            .for_each(|(it, value)| it.add(Origin::Value((id, value))));
                        Origin::Result(callee)
                    }
                    StmtKind::Return(Some(value)) => {
                        results[id].add(Origin::Value((id, value)));
                        Origin::Several
                    }
                    _ => Origin::Several,
                };
                statement.places(&mut |place| match place.access {
                    Access::Write if place.steps.is_empty() => variables[id][place.root].add(assigned),
                    access if access.changes() => variables[id][place.root] = Origin::Several,
                    _ => {}
                });
            });
        }
        Origins { variables, results }
    }

    fn columns(&self, options: Found<'a, 'p>) -> Option<Vec<(&'p str, Shape)>> {
        let (id, columns) = self.literal(options, vec!["columns"])?;
        let ExprKind::List(_, columns) = &columns.kind else { return None };
        let text = |column| {
            if let ExprKind::Text(text) = self.literal((id, column), Vec::new())?.1.kind { Some(text) } else { None }
        };
        let columns = sysm_tables::parse_columns(&columns.iter().map(text).collect::<Option<Vec<_>>>()?).ok()?;
        let shape = |kind| match kind {
            Kind::Integer | Kind::Date => Shape::Integer,
            Kind::Real => Shape::Real,
            Kind::Text => Shape::Text,
        };
        Some(columns.into_iter().flatten().map(|(name, kind)| (name, shape(kind))).collect())
    }

    /// The one expression that makes the part of `found` at `fields`, which are innermost first.
    fn literal(&self, mut found: Found<'a, 'p>, mut fields: Vec<&'p str>) -> Option<Found<'a, 'p>> {
        for _ in 0..LONGEST_TRAIL {
            let (id, expr) = found;
            found = match &expr.kind {
                ExprKind::Place(place) => {
                    for (step, _) in place.steps.iter().rev() {
                        let Step::Field(name) = step else { return None };
                        fields.push(name);
                    }
                    let origin = self.variables[id][place.root];
                    let origin = if let Origin::Result(callee) = origin { self.results[callee] } else { origin };
                    let Origin::Value(value) = origin else { return None };
                    value
                }
                _ if fields.is_empty() => return Some(found),
                ExprKind::Record(_, _, given) => {
                    let wanted = fields.pop()?;
                    (id, &given.iter().find(|(name, _)| *name == wanted)?.1)
                }
                _ => return None,
            };
        }
        None
    }
}
