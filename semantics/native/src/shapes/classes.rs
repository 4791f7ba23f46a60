//! What has been found so far: a shape for each *slot*, and *classes* of the lists or records that can meet. A dict
//! is of the class of its entries.
//!
//! A slot is a variable, a result, a field of a class, or the elements of one. Its shape only ever rises.

use std::collections::BTreeMap;
use std::mem::{discriminant, take};

use petgraph::unionfind::UnionFind;

use crate::ir::{Code, FunctionId, Routine, Shape};

pub(super) type Slot = usize;
/// A statement, which is studied again when something that it looked at changes.
pub(super) type Task = usize;

/// What a list's class calls its elements.
pub(super) const ELEMENTS: &str = "[]";

#[derive(Default)]
pub(super) struct Class<'p> {
    pub fields: BTreeMap<&'p str, Slot>,
    /// One copy of each function serves the whole class.
    pub functions: BTreeMap<Routine, FunctionId>,
    callers: Vec<Task>,
}

pub(super) struct Classes<'p> {
    slots: UnionFind<Slot>,
    shapes: Vec<Shape>,
    readers: Vec<Vec<Task>>,
    merged: UnionFind<usize>,
    classes: Vec<Class<'p>>,
    /// Slots that are one, because their classes are.
    unmerged: Vec<(Slot, Slot)>,
    pub woken: Vec<Task>,
}

impl<'p> Classes<'p> {
    pub fn new(count: usize) -> Self {
        Classes {
            slots: UnionFind::new(0),
            shapes: Vec::new(),
            readers: Vec::new(),
            merged: UnionFind::new(count),
            classes: (0..count).map(|_| Class::default()).collect(),
            unmerged: Vec::new(),
            woken: Vec::new(),
        }
    }

    pub fn new_slot(&mut self) -> Slot {
        self.shapes.push(Shape::Never);
        self.readers.push(Vec::new());
        self.slots.new_set()
    }

    pub fn class(&self, class: usize) -> &Class<'p> {
        &self.classes[self.merged.find(class)]
    }

    /// `shape`, naming its class as all others do.
    pub fn canonical(&self, shape: Shape) -> Shape {
        match shape {
            Shape::List(class) => Shape::List(self.merged.find(class)),
            Shape::Record(class) => Shape::Record(self.merged.find(class)),
            Shape::Dict(class) => Shape::Dict(self.merged.find(class)),
            _ => shape,
        }
    }

    pub fn shape(&self, slot: Slot) -> Shape {
        self.canonical(self.shapes[self.slots.find(slot)])
    }

    pub fn read(&mut self, slot: Slot, task: Task) -> Shape {
        self.readers[self.slots.find_mut(slot)].push(task);
        self.shape(slot)
    }

    pub fn field(&mut self, class: usize, name: &'p str) -> Slot {
        let class = self.merged.find_mut(class);
        self.classes[class].fields.get(name).copied().unwrap_or_else(|| {
            let slot = self.new_slot();
            self.classes[class].fields.insert(name, slot);
            slot
        })
    }

    pub fn add_function(&mut self, class: usize, code: Code) {
        let class = &mut self.classes[self.merged.find_mut(class)];
        class.functions.entry(code.routine).or_insert_with(|| {
            self.woken.append(&mut class.callers);
            code.function
        });
    }

    pub fn add_caller(&mut self, class: usize, task: Task) {
        self.classes[self.merged.find_mut(class)].callers.push(task);
    }

    /// Lets `slot` hold values of `shape` too.
    pub fn raise(&mut self, slot: Slot, shape: Shape) {
        self.include(slot, shape);
        while let Some((one, other)) = self.unmerged.pop() {
            self.include(one, self.shape(other));
            self.include(other, self.shape(one));
            let (one, other) = (self.slots.find_mut(one), self.slots.find_mut(other));
            if self.slots.union(one, other) {
                let readers = joined(take(&mut self.readers[one]), take(&mut self.readers[other]));
                self.readers[self.slots.find_mut(one)] = readers;
            }
        }
    }

    /// Lets values of the two shapes be compared without being tagged, if they are of one kind.
    pub fn meet(&mut self, one: Shape, other: Shape) {
        if discriminant(&one) == discriminant(&other) && self.canonical(one) != self.canonical(other) {
            let slot = self.new_slot();
            self.raise(slot, one);
            self.raise(slot, other);
        }
    }

    fn include(&mut self, slot: Slot, shape: Shape) {
        let slot = self.slots.find_mut(slot);
        let held = self.shapes[slot];
        self.shapes[slot] = match (held, shape) {
            (Shape::Never, only) | (only, Shape::Never) => only,
            (Shape::List(one), Shape::List(other))
            | (Shape::Record(one), Shape::Record(other))
            | (Shape::Dict(one), Shape::Dict(other)) => {
                self.merge(one, other);
                held
            }
            _ if held == shape => held,
            _ if held.is_text() && shape.is_text() => Shape::Text,
            _ => Shape::Tagged,
        };
        if discriminant(&self.shapes[slot]) != discriminant(&held) {
            self.woken.append(&mut self.readers[slot]);
        }
    }

    fn merge(&mut self, one: usize, other: usize) {
        let (one, other) = (self.merged.find_mut(one), self.merged.find_mut(other));
        if !self.merged.union(one, other) {
            return;
        }
        let mut both = [take(&mut self.classes[one]), take(&mut self.classes[other])];
        both.sort_by_key(|class| class.fields.len() + class.functions.len() + class.callers.len());
        let [mut small, mut large] = both;
        for (name, slot) in small.fields {
            self.unmerged.push((slot, *large.fields.entry(name).or_insert(slot)));
        }
        self.woken.append(&mut small.callers);
        let class = self.merged.find_mut(one);
        self.classes[class] = large;
        small
            .functions
            .into_iter()
            .for_each(|(routine, function)| self.add_function(class, Code { routine, function }));
    }
}

fn joined(one: Vec<Task>, other: Vec<Task>) -> Vec<Task> {
    let (mut long, short) = if one.len() > other.len() { (one, other) } else { (other, one) };
    long.extend(short);
    long
}
