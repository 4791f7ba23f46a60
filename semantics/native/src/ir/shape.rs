//! What is known of a value's form before the program runs.

use sysm_calculus::resolved::BinaryOp;

pub(crate) const KEY: &str = "key";
pub(crate) const VALUE: &str = "value";

/// A value may be put where a greater shape is wanted. `Never` is the least and `Tagged` the greatest, and the only other
/// such pair is `Tag` and `Text`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Shape {
    /// No value gets here.
    Never,
    Integer,
    Real,
    Boolean,
    /// One of the program's string literals.
    Tag,
    Text,
    /// An index into [`Shapes::elements`].
    List(usize),
    /// An index into [`Shapes::records`].
    Record(usize),
    /// Likewise: the record of its entries, which has a [`KEY`] and a [`VALUE`].
    Dict(usize),
    /// Any value, with its kind. Nothing else has dependents, but for records and functions.
    Tagged,
    /// A fault that is kept for later, or none.
    Deferred,
}

#[derive(Debug, Default)]
pub(crate) struct Shapes<'p> {
    pub elements: Vec<Shape>,
    /// Each comes after those that it holds unboxed.
    pub records: Vec<Record<'p>>,
}

/// The records and functions that can meet in one place.
#[derive(Clone, Debug, Default)]
pub(crate) struct Record<'p> {
    /// In the order of their names.
    pub fields: Vec<Field<'p>>,
    /// The routines that it may be, in order. A plain record's is 0.
    pub routines: Vec<usize>,
    pub is_boxed: bool,
    /// Whether copies share the box until one of them is changed. Only `ownership` sets it.
    pub is_counted: bool,
    /// The bytes that its fields take, roughly.
    pub size: usize,
    /// Whether copying its fields' bytes copies them.
    pub is_flat: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Field<'p> {
    pub name: &'p str,
    pub shape: Shape,
    pub is_optional: bool,
}

/// A larger record lives on the heap, so that frames and moves stay small.
const LARGEST_UNBOXED: usize = 512;
/// A larger record is worth referring to, though it is flat.
const LARGEST_LIGHT: usize = 48;

impl Shape {
    pub fn is_text(self) -> bool {
        matches!(self, Shape::Tag | Shape::Text)
    }

    /// The shape of arithmetic on `self` and `other`, where that doesn't fault.
    pub fn calculate(self, operator: BinaryOp, other: Shape) -> Shape {
        match (self, other) {
            (Shape::Never, _) | (_, Shape::Never) => Shape::Never,
            (Shape::Integer, _) | (_, Shape::Integer) => Shape::Integer,
            (Shape::Real, _) | (_, Shape::Real) => Shape::Real,
            _ if operator == BinaryOp::Add && (self.is_text() || other.is_text()) => Shape::Text,
            _ => Shape::Tagged,
        }
    }
}

impl<'p> Record<'p> {
    pub fn field(&self, name: &str) -> Option<&Field<'p>> {
        self.position(name).map(|position| &self.fields[position])
    }

    pub fn position(&self, name: &str) -> Option<usize> {
        self.fields.binary_search_by_key(&name, |field| field.name).ok()
    }
}

impl<'p> Shapes<'p> {
    /// Adds a record, and measures it. Those that it holds must be here already, or be boxed.
    pub fn add_record(&mut self, record: Record<'p>) -> Shape {
        self.records.push(record);
        self.measure(self.records.len() - 1);
        Shape::Record(self.records.len() - 1)
    }

    pub fn measure(&mut self, record: usize) {
        let fields = &self.records[record].fields;
        let size = fields.iter().map(|field| self.size(field.shape)).sum();
        let is_flat = fields.iter().all(|field| self.is_flat(field.shape));
        let record = &mut self.records[record];
        (record.size, record.is_flat) = (size, is_flat);
        record.is_boxed |= size > LARGEST_UNBOXED;
    }

    pub fn size(&self, shape: Shape) -> usize {
        match shape {
            Shape::Boolean | Shape::Tag => 1,
            Shape::Record(record) if !self.records[record].is_boxed => self.records[record].size.max(1),
            Shape::Integer | Shape::Real | Shape::Record(_) | Shape::Deferred => 8,
            Shape::Dict(_) => 56,
            Shape::Never | Shape::Text | Shape::List(_) | Shape::Tagged => 16,
        }
    }

    /// Whether it owns no memory.
    pub fn is_flat(&self, shape: Shape) -> bool {
        match shape {
            Shape::Integer | Shape::Real | Shape::Boolean | Shape::Tag => true,
            Shape::Record(record) => self.records[record].is_flat && !self.records[record].is_boxed,
            _ => false,
        }
    }

    /// Whether a copy costs more than a move or a reference.
    pub fn is_heavy(&self, shape: Shape) -> bool {
        !self.is_flat(shape) || self.size(shape) > LARGEST_LIGHT
    }

    pub fn field(&self, owner: Shape, name: &str) -> Shape {
        match owner {
            Shape::Record(record) => self.records[record].field(name).map_or(Shape::Never, |field| field.shape),
            _ => owner,
        }
    }

    /// What a loop gives. Only `ownership` makes loops over dicts.
    pub fn element(&self, list: Shape) -> Shape {
        match list {
            Shape::List(list) => self.elements[list],
            Shape::Dict(entry) => Shape::Record(entry),
            _ => list,
        }
    }

    /// What an index gives.
    pub fn indexed(&self, owner: Shape) -> Shape {
        match owner {
            Shape::Dict(entry) => self.field(Shape::Record(entry), VALUE),
            Shape::Tag => Shape::Text,
            _ => self.element(owner),
        }
    }

    pub fn key(&self, dict: Shape) -> Shape {
        if let Shape::Dict(entry) = dict { self.field(Shape::Record(entry), KEY) } else { dict }
    }
}
