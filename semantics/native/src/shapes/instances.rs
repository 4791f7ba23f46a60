//! A copy of a function for each place that names it, so that one use doesn't blur the shapes of another.

use rustc_hash::FxHashMap;

use super::columns;
use super::partition::first_alike;
use crate::ir::*;

/// A function with more statements than this, counting those of the copies that it needs, has one copy for all uses.
const LARGEST_COPIED: usize = 400;

pub(super) struct Instances<'p> {
    pub functions: Vec<Function<'p>>,
    /// For each routine that is used as a value, the copy that serves once the value is tagged.
    pub generic: Vec<(Routine, FunctionId)>,
    /// How many literals there are. The shape of each has its number.
    pub literals: usize,
}

struct Copier<'a, 'p> {
    originals: &'a [Function<'p>],
    instances: Instances<'p>,
    /// Functions that call each other are copied together, as a family. Those of family 0 serve everybody.
    members: FxHashMap<(usize, Routine), FunctionId>,
    family_of: Vec<usize>,
    families: usize,
}

pub(super) fn of<'p>(originals: &[Function<'p>]) -> Instances<'p> {
    let values: Vec<Vec<Routine>> =
        originals.iter().map(|it| function_values(it).iter().map(|code| code.routine).collect()).collect();
    let named = originals.iter().zip(&values).map(|(function, values)| [&function.callees(), &values[..]].concat());
    let graph = CallGraph::new(named.collect());
    let mut sizes = vec![0; graph.groups.len()];
    for (number, group) in graph.groups.iter().enumerate() {
        let named =
            group.iter().flat_map(|&routine| &graph.callees[routine]).map(|&named| sizes[graph.group_of[named]]);
        let mut size = named.filter(|&size| size <= LARGEST_COPIED).sum();
        group.iter().for_each(|&routine| walk(&originals[routine].body, &mut |_| size += 1));
        sizes[number] = size;
    }
    let instances = Instances { functions: Vec::new(), generic: Vec::new(), literals: services::CLASSES };
    let mut copier = Copier { originals, instances, members: FxHashMap::default(), family_of: Vec::new(), families: 0 };
    copier.member(0, 0);
    let mut values = values.concat();
    values.sort_unstable();
    values.dedup();
    copier.instances.generic = values.into_iter().map(|routine| (routine, copier.founder(routine))).collect();
    let mut next = 0;
    while let Some(function) = copier.instances.functions.get_mut(next) {
        let (group, mut body) = (graph.group_of[function.routine], std::mem::take(&mut function.body));
        let family = copier.family_of[next];
        let mut literals = copier.instances.literals;
        rewrite(&mut body, &mut literals, &mut |routine| match graph.group_of[routine] {
            same if same == group => copier.member(family, routine),
            other if sizes[other] > LARGEST_COPIED => copier.member(0, routine),
            _ => copier.founder(routine),
        });
        (copier.instances.functions[next].body, copier.instances.literals) = (body, literals);
        next += 1;
    }
    let mut values = Vec::from_iter(copier.instances.generic.iter().map(|&(_, function)| function));
    values.extend(copier.instances.functions.iter().flat_map(function_values).map(|code| code.function));
    columns::find(&mut copier.instances.functions, &values);
    copier.instances
}

fn function_values(function: &Function) -> Vec<Code> {
    let mut values = Vec::new();
    walk(&function.body, &mut |statement| {
        statement.exprs(&mut |expr| match expr.kind {
            ExprKind::Record(_, code, _) if code.routine != 0 => values.push(code),
            _ => {}
        });
    });
    values
}

fn rewrite(body: &mut Block, literals: &mut usize, instance: &mut impl FnMut(Routine) -> FunctionId) {
    walk_mut(body, &mut |statement| {
        if let StmtKind::Call(_, Callee::Function(callee), _) = &mut statement.kind {
            *callee = instance(*callee);
        }
        if let StmtKind::Generate(_, Series { source: Source::Rows(shape, _), .. }, _) = &mut statement.kind {
            *shape = Shape::Record(*literals);
            *literals += 1;
        }
        statement.exprs_mut(&mut |expr| {
            match &mut expr.kind {
                ExprKind::List(shape, _)
                | ExprKind::Range(shape, _)
                | ExprKind::Builtin(shape, Builtin::Split | Builtin::Entries, _) => *shape = Shape::List(*literals),
                ExprKind::Builtin(shape, Builtin::Dict, _) => *shape = Shape::Dict(*literals),
                ExprKind::Record(shape, code, _) => {
                    *shape = Shape::Record(*literals);
                    if code.routine != 0 {
                        code.function = instance(code.routine);
                    }
                }
                _ => return,
            }
            *literals += 1;
        });
    });
}

impl Copier<'_, '_> {
    fn member(&mut self, family: usize, routine: Routine) -> FunctionId {
        *self.members.entry((family, routine)).or_insert_with(|| {
            self.instances.functions.push(self.originals[routine].clone());
            self.family_of.push(family);
            self.family_of.len() - 1
        })
    }

    fn founder(&mut self, routine: Routine) -> FunctionId {
        self.families += 1;
        self.member(self.families, routine)
    }
}

/// Keeps one of each set of copies that have the same shapes and call copies that are alike.
pub(super) fn merge_alike(unit: &mut Unit) {
    let callees: Vec<_> = unit.functions.iter().map(Function::callees).collect();
    let labels = unit.functions.iter_mut().map(|function| {
        let mut shapes = Vec::new();
        function.shapes_mut(&mut |shape| shapes.push(*shape));
        let mut sources = Vec::new();
        walk(&function.body, &mut |statement| {
            if let StmtKind::Generate(_, series, _) = &statement.kind {
                sources.push(series.source.clone());
            }
        });
        (function.kind, function.routine, function.parameters, shapes, sources)
    });
    let firsts = first_alike(labels, &callees);
    unit.functions.iter_mut().for_each(|function| function.callees_mut(&mut |callee| *callee = firsts[*callee]));
    unit.drop_unreachable();
}
