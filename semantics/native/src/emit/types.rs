//! The C++ type of each shape.

use std::cell::{Cell, RefCell};
use std::cmp::Reverse;

use heck::ToUpperCamelCase;
use indexmap::IndexMap;
use rustc_hash::FxHashSet;

use super::names::{Names, quoted};
use crate::ir::*;
use crate::ranges::{Interval, Ranges, Slot};

/// For more fields or tags, the functions that C++ writes to initialise them take too long to optimise.
pub(super) const MOST_OPTIMISED_MEMBERS: usize = 200;

pub(super) struct Types<'a, 'p> {
    pub shapes: &'a Shapes<'p>,
    ranges: &'a Ranges<'p>,
    pub structs: Vec<Struct>,
    /// The strings that are used as tags, with their enumerators.
    tags: RefCell<(IndexMap<&'p str, String>, Names<'static>)>,
    names_tags: Cell<bool>,
    pub uses: RefCell<Uses>,
}

/// What the code that has been written does with records.
#[derive(Default)]
pub(super) struct Uses {
    /// Those that are the entries of a dict.
    pub entries: FxHashSet<usize>,
    pub compared: FxHashSet<Shape>,
    /// The shapes whose every part may be looked at.
    exposed: FxHashSet<Shape>,
    /// The fields that a place or a literal names.
    named: FxHashSet<(usize, String)>,
}

impl Uses {
    pub fn needs(&self, record: usize, field: &str) -> bool {
        self.exposed.contains(&Shape::Record(record))
            || self.entries.contains(&record)
            || self.named.contains(&(record, field.into()))
    }
}

pub(super) struct Struct {
    pub name: String,
    /// One for each field of the record.
    pub members: Vec<Member>,
    /// The fields' positions, widest first so that none needs padding.
    pub order: Vec<usize>,
    /// How many of those come before the count of owners.
    pub wide: usize,
    /// The bytes that its fields take, roughly.
    pub size: usize,
    /// Whether it has a flag that marks a static record.
    pub has_constants: bool,
}

pub(super) struct Member {
    pub name: String,
    /// The names of an optional field's presence bit, and of the functions that find it and add it.
    pub optional: Option<[String; 3]>,
}

/// Whether `expr` is a boxed record that can be made once and shared.
pub(super) fn is_shared(expr: &Expr, shapes: &Shapes) -> bool {
    let ExprKind::Record(shape @ Shape::Record(record), _, fields) = &expr.kind else { return false };
    shapes.records[*record].is_boxed
        && fields.iter().all(|(name, value)| value.is_constant() && shapes.is_flat(shapes.field(*shape, name)))
}

/// A view of a string literal.
pub(super) fn chars(text: &str) -> String {
    match text.len() - text.chars().count() {
        0 => format!("m::Chars({})", quoted(text)),
        continuations => format!("m::Chars({}, {continuations})", quoted(text)),
    }
}

/// The smallest type that holds these values, with its size, unless that is their shape's own.
fn narrow(shape: Shape, values: Interval) -> Option<(&'static str, usize)> {
    let types = [
        ("uint8", 1, 0, 0xff),
        ("int16", 2, -0x8000, 0x7fff),
        ("int32", 4, -0x8000_0000, 0x7fff_ffff),
        ("uint32", 4, 0, 0xffff_ffff),
    ];
    let found = types
        .into_iter()
        .find(|&(.., low, high)| shape == Shape::Integer && values.is_within(Interval::new(low, high)));
    found.map(|(name, size, ..)| (name, size))
}

pub(super) fn unsigned(values: usize) -> &'static str {
    match values {
        ..=0x100 => "std::uint8_t",
        0x101..=0x1_0000 => "std::uint16_t",
        _ => "std::uint32_t",
    }
}

/// For each record, a name that the program gives to such a value or to a list of them.
fn stems<'p>(unit: &Unit<'p>) -> Vec<Option<&'p str>> {
    let mut stems = vec![None; unit.shapes.records.len()];
    let variables = unit.functions.iter().flat_map(|function| &function.variables);
    let named = variables.filter(|variable| !variable.is_temporary && variable.name != "self");
    let fields = unit.shapes.records.iter().flat_map(|record| &record.fields).map(|field| (field.name, field.shape));
    let results = unit.functions.iter().filter_map(|function| Some((function.name, function.result?)));
    let named = Vec::from_iter(named.map(|variable| (variable.name, variable.shape)).chain(fields).chain(results));
    let elements = named.iter().map(|&(name, shape)| (name, unit.shapes.element(shape)));
    // A letter says little.
    let (long, short): (Vec<_>, Vec<_>) = named.iter().copied().chain(elements).partition(|(name, _)| name.len() > 1);
    for (name, shape) in long.into_iter().chain(short) {
        if let Shape::Record(record) = shape {
            stems[record].get_or_insert(name);
        }
    }
    stems
}

impl<'a, 'p> Types<'a, 'p> {
    pub fn of(unit: &'a Unit<'p>, ranges: &'a Ranges<'p>, globals: &mut Names) -> Self {
        let shapes = &unit.shapes;
        let name = |stem: Option<&str>| globals.fresh(&stem.unwrap_or("record").to_upper_camel_case());
        let names = Vec::from_iter(stems(unit).into_iter().map(name));
        let layout = |(record, name)| Struct::new(record, name, shapes, ranges, Names::within(globals));
        let mut structs = Vec::from_iter((0..).zip(names).map(layout));
        for function in &unit.functions {
            walk(&function.body, &mut |statement| {
                statement.exprs(&mut |expr| {
                    if let ExprKind::Record(Shape::Record(record), ..) = expr.kind {
                        structs[record].has_constants |= is_shared(expr, shapes) && !shapes.records[record].is_counted;
                    }
                });
            });
        }
        Types {
            shapes,
            ranges,
            structs,
            tags: RefCell::default(),
            names_tags: Cell::new(false),
            uses: RefCell::default(),
        }
    }

    pub fn name(&self, shape: Shape) -> String {
        match shape {
            Shape::Integer => "m::Integer".into(),
            Shape::Real => "m::Real".into(),
            Shape::Boolean => "bool".into(),
            Shape::Dict(entry) => {
                self.uses.borrow_mut().entries.insert(entry);
                self.compare(self.shapes.key(shape));
                format!("m::Dict<{}>", self.structs[entry].name)
            }
            Shape::Tag => {
                self.names_tags.set(true);
                "Tag".into()
            }
            Shape::Text => "m::Text".into(),
            Shape::List(_) => format!("m::List<{}>", self.element(shape)),
            Shape::Record(record) if self.shapes.records[record].is_boxed => {
                format!("m::Box<{}>", self.structs[record].name)
            }
            Shape::Record(record) => self.structs[record].name.clone(),
            Shape::Never | Shape::Tagged => "m::Value".into(),
            Shape::Deferred => "m::Deferred".into(),
        }
    }

    pub fn element(&self, list: Shape) -> String {
        let shape = self.shapes.element(list);
        if let Shape::List(list) = list { self.stored(shape, Slot::Elements(list)) } else { self.name(shape) }
    }

    pub fn stored(&self, shape: Shape, slot: Slot<'p>) -> String {
        narrow(shape, self.ranges.slot(slot))
            .map_or_else(|| self.name(shape), |(name, _)| format!("m::Narrow<std::{name}_t>"))
    }

    pub fn note_field(&self, record: usize, name: &str) {
        self.uses.borrow_mut().named.insert((record, name.into()));
    }

    pub fn expose(&self, shape: Shape) {
        self.add_with_parts(shape, &mut self.uses.borrow_mut().exposed);
    }

    pub fn compare(&self, shape: Shape) {
        self.expose(shape);
        self.add_with_parts(shape, &mut self.uses.borrow_mut().compared);
    }

    fn add_with_parts(&self, shape: Shape, all: &mut FxHashSet<Shape>) {
        let mut pending = vec![shape];
        while let Some(shape) = pending.pop() {
            match shape {
                _ if !all.insert(shape) => {}
                Shape::List(_) => pending.push(self.shapes.element(shape)),
                Shape::Dict(entry) => pending.push(Shape::Record(entry)),
                Shape::Record(record) => {
                    pending.extend(self.shapes.records[record].fields.iter().map(|field| field.shape))
                }
                _ => {}
            }
        }
    }

    pub fn tag(&self, text: &'p str) -> String {
        let (tags, names) = &mut *self.tags.borrow_mut();
        let name = tags.entry(text).or_insert_with(|| names.fresh(&text.chars().take(24).collect::<String>()));
        format!("Tag::{name}")
    }

    pub fn member(&self, record: usize, name: &str) -> Option<&Member> {
        self.shapes.records[record].position(name).map(|position| &self.structs[record].members[position])
    }

    /// It is complete once all code has been written.
    pub fn tags(&self) -> String {
        let tags = &self.tags.borrow().0;
        if tags.is_empty() && !self.names_tags.get() {
            return String::new();
        }
        let names: String = tags.values().flat_map(|name| ["    ", name, ",\n"]).collect();
        let spellings: String = tags.keys().map(|text| format!("    {},\n", chars(text))).collect();
        let mut table = format!("const m::Chars spellings[] = {{\n{spellings}    m::Chars(),\n}};\n");
        if tags.len() > MOST_OPTIMISED_MEMBERS {
            table = format!(
                "SYSM_UNOPTIMISED const m::Chars* make_spellings() {{\nstatic {table}return spellings;\n}}\n\n\
                 const m::Chars* const spellings = make_spellings();\n"
            );
        }
        format!(
            "// The strings that are never joined.\nenum class Tag : {} {{\n{names}}};\n\n\
             {table}\n\
             [[maybe_unused]] m::Chars spelling(Tag tag) {{ return spellings[static_cast<std::size_t>(tag)]; }}\n\n",
            unsigned(tags.len())
        )
    }
}

impl Struct {
    fn new<'p>(number: usize, name: String, shapes: &Shapes<'p>, ranges: &Ranges<'p>, mut names: Names) -> Self {
        let record = &shapes.records[number];
        for name in [
            "routine",
            "is_constant",
            "owners",
            "function",
            "next_link",
            "each_field",
            "same_fields",
            "with_key",
            KEY,
            VALUE,
        ] {
            names.fresh(name);
        }
        // The runtime knows those of an entry by name.
        let own = |field: &Field| {
            if [KEY, VALUE].contains(&field.name) { field.name.into() } else { names.fresh(field.name) }
        };
        let own = Vec::from_iter(record.fields.iter().map(own));
        let member = |(field, name): (&Field, String)| {
            let helper = |verb| names.fresh(&format!("{verb}_{name}"));
            Member { optional: field.is_optional.then(|| ["has", "get", "set"].map(helper)), name }
        };
        let size = |&Field { name, shape, .. }: &Field<'p>| {
            narrow(shape, ranges.slot(Slot::Field(number, name))).map_or(shapes.size(shape), |(_, size)| size)
        };
        let mut order = Vec::from_iter(0..record.fields.len());
        order.sort_by_key(|&field| Reverse(size(&record.fields[field]).min(8)));
        let members = record.fields.iter().zip(own).map(member).collect();
        let wide = order.partition_point(|&field| size(&record.fields[field]) >= 4);
        let size = record.fields.iter().map(size).sum::<usize>() + 4 * usize::from(record.is_counted);
        Struct { name, members, order, wide, size, has_constants: false }
    }
}
