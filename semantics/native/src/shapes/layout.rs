//! From classes to types: those that are alike become one, and each cycle of records gets a box.

use std::mem::discriminant;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::partition::first_alike;
use crate::ir::*;

/// The lists and records that are in use.
type Used = IndexSet<Shape, FxBuildHasher>;

pub(super) fn settle(unit: &mut Unit) {
    let classes = std::mem::take(&mut unit.shapes);
    let mut used = Used::default();
    unit.functions.iter_mut().for_each(|function| function.shapes_mut(&mut |shape| _ = number(&mut used, *shape)));
    let mut parts: Vec<Vec<usize>> = Vec::new();
    while let Some(&shape) = used.get_index(parts.len()) {
        parts.push(fields(&classes, shape).iter().filter_map(|field| number(&mut used, field.shape)).collect());
    }
    let label = |&shape: &Shape| {
        let field = |field: Field<'_>| (field.name.to_owned(), discriminant(&field.shape), field.is_optional);
        let routines = if let Shape::Record(record) = shape { Some(&classes.records[record].routines) } else { None };
        (routines, Vec::from_iter(fields(&classes, shape).into_iter().map(field)))
    };
    let firsts = first_alike(used.iter().map(label), &parts);
    let first = |shape: Shape| used.get_index_of(&shape).map_or(shape, |index| used[firsts[index]]);

    let (mut lists, mut records) = (Vec::new(), Vec::new());
    for &shape in used.iter().filter(|&&shape| first(shape) == shape) {
        match shape {
            Shape::List(list) => lists.push(list),
            Shape::Record(record) => records.push(record),
            _ => {}
        }
    }
    // A cycle's box goes to the record that is met first, which is best the largest.
    records.sort_by_key(|&record| std::cmp::Reverse(classes.records[record].fields.len()));
    let mut order =
        Order { classes: &classes, first: &first, is_boxed: FxHashMap::default(), done: IndexSet::default() };
    records.into_iter().for_each(|record| order.visit(record));

    let renumbered = lists.iter().enumerate().map(|(new, &old)| (Shape::List(old), Shape::List(new)));
    let renumbered: FxHashMap<Shape, Shape> = renumbered
        .chain(order.done.iter().enumerate().map(|(new, &old)| (Shape::Record(old), Shape::Record(new))))
        .collect();
    let settled = |shape: Shape| match (shape, renumbered.get(&first(defining(shape))).copied()) {
        (Shape::Dict(_), Some(Shape::Record(entry))) => Shape::Dict(entry),
        (_, settled) => settled.unwrap_or(shape),
    };
    unit.functions.iter_mut().for_each(|function| function.shapes_mut(&mut |shape| *shape = settled(*shape)));
    unit.shapes.elements = lists.iter().map(|&list| settled(classes.elements[list])).collect();
    for old in &order.done {
        let mut record = Record { is_boxed: order.is_boxed[old], ..classes.records[*old].clone() };
        record.fields.iter_mut().for_each(|field| field.shape = settled(field.shape));
        unit.shapes.records.push(record);
    }
    (0..order.done.len()).for_each(|record| unit.shapes.measure(record));
}

/// A dict is defined by the record of its entries.
fn defining(shape: Shape) -> Shape {
    if let Shape::Dict(entry) = shape { Shape::Record(entry) } else { shape }
}

fn number(used: &mut Used, shape: Shape) -> Option<usize> {
    let shape = defining(shape);
    matches!(shape, Shape::List(_) | Shape::Record(_)).then(|| used.insert_full(shape).0)
}

/// A list's elements count as a field.
fn fields<'p>(classes: &Shapes<'p>, shape: Shape) -> Vec<Field<'p>> {
    match shape {
        Shape::Record(record) => classes.records[record].fields.clone(),
        _ => vec![Field { name: "", shape: classes.element(shape), is_optional: false }],
    }
}

/// Puts each record after those that it holds, and boxes one that is met within itself.
struct Order<'a, 'p> {
    classes: &'a Shapes<'p>,
    first: &'a dyn Fn(Shape) -> Shape,
    is_boxed: FxHashMap<usize, bool>,
    done: IndexSet<usize, FxBuildHasher>,
}

impl Order<'_, '_> {
    fn visit(&mut self, record: usize) {
        if let Some(is_boxed) = self.is_boxed.get_mut(&record) {
            *is_boxed |= !self.done.contains(&record);
            return;
        }
        self.is_boxed.insert(record, false);
        for field in &self.classes.records[record].fields {
            if let Shape::Record(held) = (self.first)(field.shape) {
                self.visit(held);
            }
        }
        self.done.insert(record);
    }
}
