//! Symbolic values.
//!
//! A cell is a few terms and the fields that the program has written. All else about it is that of
//! some unknown value, named by an integer and read through uninterpreted functions. Value 0 has no
//! dependents. No unknown value has a hole in it.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use crate::logic::{FALSE, Sort, TRUE, Term, Terms};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Tag {
    Unit,
    Integer,
    Boolean,
    String,
    List,
    Real,
    Dict,
    Function,
    /// Stands in the trace for whatever a call that wasn't followed observes.
    Call,
}

impl Tag {
    /// The integer that stands for it in formulas. An unknown value's tag is bounded by a range of these, so the
    /// tags of inputs must come first, then `Dict` and `Function`.
    pub fn code(self) -> i64 {
        self as i64
    }
}

/// The cell exists; otherwise it is a field that its parent lacks.
pub(super) const PRESENT: usize = 0;
pub(super) const HOLE: usize = 1;
/// It is a hole that the canonical variant doesn't have.
pub(super) const MOVED: usize = 2;
pub(super) const TAG: usize = 3;
/// An integer's value, a list's length, the code of a real or a function, or a name for a dict's entries.
pub(super) const NUMBER: usize = 4;
pub(super) const TRUTH: usize = 5;
pub(super) const TEXT: usize = 6;
/// The unknown value whose dependents it has, apart from `fields`.
pub(super) const BASE: usize = 7;
pub(super) const SLOTS: usize = 8;

/// Values nest no deeper, which bounds every recursion over them.
pub(super) const DEEPEST: u32 = 2000;

#[derive(Clone)]
pub(super) struct Cell {
    pub slots: [Term; SLOTS],
    pub items: Items,
    pub fields: BTreeMap<Rc<str>, Value>,
    pub depth: u32,
}

pub(super) type Value = Rc<Cell>;

impl Cell {
    /// Whether the rest of the cell is meaningless.
    pub fn is_void(&self) -> bool {
        self.slots[HOLE] == TRUE || self.slots[PRESENT] == FALSE
    }

    pub fn field_names(&self, other: &Cell) -> BTreeSet<Rc<str>> {
        self.fields.keys().chain(other.fields.keys()).cloned().collect()
    }
}

/// A value for every index. The length is kept in the list's cell.
#[derive(Clone)]
pub(super) enum Items {
    /// Those of an unknown value.
    Unknown(Term),
    /// The integers from this one on.
    Range(Term),
    Made(Rc<(ListChange, u32)>),
}

pub(super) enum ListChange {
    Set(Items, Term, Value),
    /// The first, its length, and the second.
    Concat(Items, Term, Items),
    Choice(Term, Items, Items),
}

impl Items {
    pub fn depth(&self) -> u32 {
        if let Items::Made(made) = self { made.1 } else { 0 }
    }

    pub fn is_same(&self, other: &Items) -> bool {
        match (self, other) {
            (Items::Unknown(one), Items::Unknown(other)) | (Items::Range(one), Items::Range(other)) => one == other,
            (Items::Made(one), Items::Made(other)) => Rc::ptr_eq(one, other),
            _ => false,
        }
    }
}

/// Makes and inspects values.
#[derive(Clone, Copy)]
pub(crate) struct Values<'t> {
    pub terms: &'t Terms,
    /// Whether the unknown values above 0 are the parts of inputs, and so finite and free of dicts and functions.
    pub numbers_inputs: bool,
}

impl Values<'_> {
    pub(super) fn seal(self, mut cell: Cell) -> Value {
        cell.depth = 1 + cell.fields.values().map(|field| field.depth).fold(cell.items.depth(), u32::max);
        self.terms.spend(if cell.depth > DEEPEST { u64::MAX } else { 1 + cell.fields.len() as u64 });
        Rc::new(cell)
    }

    pub(super) fn plain(self, tag: Tag) -> Cell {
        let zero = self.terms.int(0);
        let slots = [TRUE, FALSE, FALSE, self.terms.int(tag.code()), zero, FALSE, self.terms.text(""), zero];
        Cell { slots, items: Items::Unknown(zero), fields: BTreeMap::new(), depth: 1 }
    }

    pub(super) fn scalar(self, tag: Tag, slot: usize, term: Term) -> Value {
        let mut cell = self.plain(tag);
        cell.slots[slot] = term;
        Rc::new(cell)
    }

    pub(super) fn integer(self, term: Term) -> Value {
        self.scalar(Tag::Integer, NUMBER, term)
    }

    pub(super) fn boolean(self, term: Term) -> Value {
        self.scalar(Tag::Boolean, TRUTH, term)
    }

    pub(super) fn hole(self, by_move: bool) -> Value {
        let mut cell = self.plain(Tag::Unit);
        (cell.slots[HOLE], cell.slots[MOVED]) = (TRUE, self.terms.truth(by_move));
        Rc::new(cell)
    }

    pub(super) fn is(self, cell: &Cell, tag: Tag) -> Term {
        self.terms.equal(cell.slots[TAG], self.terms.int(tag.code()))
    }

    pub(super) fn are_both(self, one: &Cell, other: &Cell, tag: Tag) -> Term {
        self.terms.and(self.is(one, tag), self.is(other, tag))
    }

    pub fn input(self, name: &str) -> Term {
        let id = self.terms.apply("input", Some(&name.into()), &[], Sort::Int);
        self.terms.add_fact(id, self.terms.less(self.terms.int(0), id));
        id
    }

    fn is_input(self, id: Term) -> Term {
        if self.numbers_inputs { self.terms.less(self.terms.int(0), id) } else { FALSE }
    }

    pub(super) fn unknown(self, id: Term) -> Cell {
        let terms = self.terms;
        let part = |name, sort| terms.apply(name, None, &[id], sort);
        let (tag, number) = (part("tag", Sort::Int), part("number", Sort::Int));
        let slots = [TRUE, FALSE, FALSE, tag, number, part("truth", Sort::Bool), part("text", Sort::Text), id];
        let cell = Cell { slots, items: Items::Unknown(id), fields: BTreeMap::new(), depth: 1 };
        let suits_input = terms.implies(self.is_input(id), terms.at_most(tag, terms.int(Tag::Real.code())));
        terms.add_fact(tag, terms.and(terms.between(0, tag, Tag::Function.code()), suits_input));
        let is_length = terms.implies(self.is(&cell, Tag::List), terms.at_most(terms.int(0), number));
        terms.add_fact(number, terms.and(terms.between(i64::MIN, number, i64::MAX), is_length));
        cell
    }

    /// The unknown value that is a field or an element of the unknown value `arguments[0]`.
    pub(super) fn unknown_part(self, name: &'static str, field: Option<&Rc<str>>, arguments: &[Term]) -> Cell {
        let id = self.terms.apply(name, field, arguments, Sort::Int);
        if self.numbers_inputs {
            // Numbering the parts of an input after the whole keeps models finite.
            self.terms.add_fact(id, self.terms.implies(self.is_input(arguments[0]), self.terms.less(arguments[0], id)));
        }
        self.unknown(id)
    }

    pub(super) fn field(self, cell: &Cell, name: &Rc<str>) -> Value {
        if let Some(written) = cell.fields.get(name) {
            return written.clone();
        }
        let (terms, base) = (self.terms, cell.slots[BASE]);
        let has_base = terms.unequal(base, terms.int(0));
        let mut field =
            if has_base == FALSE { self.plain(Tag::Unit) } else { self.unknown_part("field", Some(name), &[base]) };
        field.slots[PRESENT] = terms.and(has_base, terms.apply("has", Some(name), &[base], Sort::Bool));
        Rc::new(field)
    }

    /// `cell` with `value` at `path`.
    pub(super) fn store(self, cell: &Cell, path: &[Rc<str>], value: Value) -> Value {
        let Some((first, rest)) = path.split_first() else { return value };
        let mut changed = cell.clone();
        changed.fields.insert(first.clone(), self.store(&self.field(cell, first), rest, value));
        self.seal(changed)
    }

    /// Whether `mark`, which is [`HOLE`] or [`MOVED`], is set at or below `cell`.
    pub(super) fn marked(self, cell: &Cell, mark: usize) -> Term {
        if !self.terms.spend(1) {
            return FALSE;
        }
        let below = cell.fields.values().map(|field| self.terms.and(field.slots[PRESENT], self.marked(field, mark)));
        self.terms.or(cell.slots[mark], self.terms.any(below))
    }

    /// `cell`, once it is known to exist and to have no hole.
    pub(super) fn intact(self, cell: &Value) -> Value {
        let mut known = self.without_holes(cell);
        if known.slots[PRESENT] != TRUE {
            Rc::make_mut(&mut known).slots[PRESENT] = TRUE;
        }
        known
    }

    fn without_holes(self, cell: &Value) -> Value {
        if self.marked(cell, HOLE) == FALSE && self.marked(cell, MOVED) == FALSE {
            return cell.clone();
        }
        let mut known = Cell::clone(cell);
        (known.slots[HOLE], known.slots[MOVED]) = (FALSE, FALSE);
        known.fields.values_mut().for_each(|field| *field = self.without_holes(field));
        self.seal(known)
    }

    /// `then` where `condition` holds, else `otherwise`.
    pub(super) fn merge(self, condition: Term, then: &Value, otherwise: &Value) -> Value {
        if condition == FALSE {
            return otherwise.clone();
        }
        if condition == TRUE || Rc::ptr_eq(then, otherwise) || !self.terms.spend(1) {
            return then.clone();
        }
        let choose = |slot: usize| self.terms.ite(condition, then.slots[slot], otherwise.slots[slot]);
        let mut merged = Cell::clone(if then.is_void() { otherwise } else { then });
        (PRESENT..=MOVED).for_each(|slot| merged.slots[slot] = choose(slot));
        if !then.is_void() && !otherwise.is_void() {
            (TAG..SLOTS).for_each(|slot| merged.slots[slot] = choose(slot));
            merged.items = self.merge_items(condition, &then.items, &otherwise.items);
            for name in then.field_names(otherwise) {
                let field = self.merge(condition, &self.field(then, &name), &self.field(otherwise, &name));
                merged.fields.insert(name, field);
            }
        }
        self.seal(merged)
    }

    /// A name for the value of `cell`, which has no hole. Equal cells get equal names.
    pub(super) fn name_of(self, cell: &Cell) -> Term {
        if !self.terms.spend(1) {
            return self.terms.int(0);
        }
        let base = cell.fields.iter().fold(cell.slots[BASE], |base, (name, field)| self.with_field(base, name, field));
        let [.., tag, number, truth, text, _] = cell.slots;
        self.terms.apply("value", None, &[tag, number, truth, text, self.name_of_items(&cell.items), base], Sort::Int)
    }

    /// A name for the value `base` with one field changed.
    pub(super) fn with_field(self, base: Term, name: &Rc<str>, field: &Cell) -> Term {
        let changed = self.terms.apply("with", Some(name), &[base, self.name_of(field)], Sort::Int);
        let removed = self.terms.apply("without", Some(name), &[base], Sort::Int);
        self.terms.ite(field.slots[PRESENT], changed, removed)
    }
}
