//! Built-ins and indices. Lists are modelled exactly; most of the rest is uninterpreted.

use std::rc::Rc;

use sysm_calculus::resolved::{Builtin, Selector, SelectorKind, Update};

use super::Executor;
use crate::logic::{FALSE, Op, Sort, Term, Terms};
use crate::symbolic::cell::{BASE, Cell, Items, ListChange, NUMBER, PRESENT, TAG, TEXT, Tag, Value};

/// A selector whose index has run.
pub(super) enum Step {
    Field(Rc<str>),
    Index(Value),
}

/// The first built-in of which `cone` says only that it is a function.
pub(crate) fn uninterpreted_in(terms: &Terms, cone: &[Term]) -> Option<String> {
    cone.iter().find_map(|&term| match terms.node(term).op {
        Op::Apply(function) if function.name == "built-in" => Some(format!("`{}`", function.field?)),
        Op::Apply(function) if function.name == "no-entries" => Some("dicts".into()),
        _ => None,
    })
}

impl Executor<'_> {
    pub(super) fn builtin(&mut self, builtin: Builtin, operands: &[Value]) -> Value {
        let (values, terms, zero) = (self.values, self.terms, self.terms.int(0));
        match (builtin, operands) {
            (Builtin::Len, [owner]) => {
                let [is_list, is_string, is_dict] =
                    [Tag::List, Tag::String, Tag::Dict].map(|tag| values.is(owner, tag));
                self.require(terms.any([is_list, is_string, is_dict]));
                let size = terms.apply("size", None, &[owner.slots[NUMBER]], Sort::Int);
                terms.add_fact(size, terms.between(0, size, i64::MAX));
                let otherwise = terms.ite(is_string, terms.length(owner.slots[TEXT]), size);
                values.integer(terms.ite(is_list, owner.slots[NUMBER], otherwise))
            }
            (Builtin::Range, [before @ .., end]) => {
                let start = before.first().map_or(zero, |start| self.expect(start, Tag::Integer, NUMBER));
                let count = terms.subtract(self.expect(end, Tag::Integer, NUMBER), start);
                let mut list = values.plain(Tag::List);
                (list.items, list.slots[NUMBER]) =
                    (Items::Range(start), terms.ite(terms.less(zero, count), count, zero));
                Rc::new(list)
            }
            (Builtin::Append, [list, element]) => {
                self.expect(list, Tag::List, NUMBER);
                self.append(list, element.clone())
            }
            (Builtin::Concat, [list, rest]) => {
                let (length, more) = (self.expect(list, Tag::List, NUMBER), self.expect(rest, Tag::List, NUMBER));
                let step = ListChange::Concat(list.items.clone(), length, rest.items.clone());
                self.changed(list, values.items(step), terms.add(length, more))
            }
            (Builtin::Pop, [list]) => {
                let length = self.expect(list, Tag::List, NUMBER);
                self.require(terms.less(zero, length));
                self.changed(list, list.items.clone(), terms.subtract(length, terms.int(1)))
            }
            (Builtin::Put, [owner, index, part]) => self.put(owner, index, part.clone()),
            (Builtin::Dict, []) => values.scalar(Tag::Dict, NUMBER, terms.apply("no-entries", None, &[], Sort::Int)),
            (Builtin::Has, [dict, key]) => {
                self.expect(dict, Tag::Dict, NUMBER);
                values.boolean(self.entry(dict, key).0)
            }
            (Builtin::Get, [dict, key, default]) => {
                self.expect(dict, Tag::Dict, NUMBER);
                let (is_there, value) = self.entry(dict, key);
                values.merge(is_there, &value, default)
            }
            _ => self.uninterpreted(builtin, operands),
        }
    }

    /// Equal operands give equal results, and fail alike. So a path names the same text throughout both runs.
    fn uninterpreted(&mut self, builtin: Builtin, operands: &[Value]) -> Value {
        use Builtin::*;
        let (values, terms) = (self.values, self.terms);
        let names: Vec<Term> = operands.iter().map(|operand| values.name_of(operand)).collect();
        let id = terms.apply("built-in", Some(&builtin.name().into()), &names, Sort::Int);
        self.require(terms.apply("exists", None, &[id], Sort::Bool));
        if builtin.reads_file() {
            // It counts as a line of the trace that no value can print, so both runs must make the same reads in turn.
            self.observe(Rc::new(values.unknown(terms.apply("reading", None, &[id], Sort::Int))));
        }
        let mut result = values.unknown(id);
        match builtin {
            Find | Ord | Int => return values.integer(result.slots[NUMBER]),
            Chr | Text => return values.scalar(Tag::String, TEXT, result.slots[TEXT]),
            Real | Floor | Ceil | Round | Sqrt | Exp | Log | Sin | Cos | Tan | Atan | Pow => {
                return values.scalar(Tag::Real, NUMBER, result.slots[NUMBER]);
            }
            Entries | Split | ReadLines | ReadTable => {
                terms.add_fact(id, values.is(&result, Tag::List));
                (result.slots[TAG], result.slots[BASE]) = (terms.int(Tag::List.code()), terms.int(0));
            }
            _ => {}
        }
        Rc::new(result)
    }

    pub(super) fn append(&self, list: &Value, element: Value) -> Value {
        let length = list.slots[NUMBER];
        let step = ListChange::Set(list.items.clone(), length, element);
        self.changed(list, self.values.items(step), self.terms.add(length, self.terms.int(1)))
    }

    /// A list or a dict with other contents, and the same fields.
    fn changed(&self, owner: &Value, items: Items, number: Term) -> Value {
        let mut changed = Cell::clone(owner);
        (changed.items, changed.slots[NUMBER]) = (items, number);
        self.values.seal(changed)
    }

    /// Whether a dict has a key, and its value if so.
    fn entry(&self, dict: &Value, key: &Value) -> (Term, Value) {
        let (terms, arguments) = (self.terms, [dict.slots[NUMBER], self.values.name_of(key)]);
        let value = self.values.unknown(terms.apply("entry", None, &arguments, Sort::Int));
        (terms.apply("has-key", None, &arguments, Sort::Bool), Rc::new(value))
    }

    fn is_within(&self, index: &Value, length: Term) -> Term {
        let (terms, number) = (self.terms, index.slots[NUMBER]);
        terms.all([
            self.values.is(index, Tag::Integer),
            terms.at_most(terms.int(0), number),
            terms.less(number, length),
        ])
    }

    fn at(&mut self, owner: &Value, index: &Value) -> Value {
        let (values, terms, text) = (self.values, self.terms, owner.slots[TEXT]);
        let [is_list, is_string, is_dict] = [Tag::List, Tag::String, Tag::Dict].map(|tag| values.is(owner, tag));
        let mut exists = terms.and(is_list, self.is_within(index, owner.slots[NUMBER]));
        let mut part = values.element(&owner.items, index.slots[NUMBER]);
        if is_string != FALSE {
            exists = terms.or(exists, terms.and(is_string, self.is_within(index, terms.length(text))));
            let character = terms.apply("character", None, &[text, index.slots[NUMBER]], Sort::Text);
            part = values.merge(is_string, &values.scalar(Tag::String, TEXT, character), &part);
        }
        if is_dict != FALSE {
            let (is_there, value) = self.entry(owner, index);
            exists = terms.or(exists, terms.and(is_dict, is_there));
            part = values.merge(is_dict, &value, &part);
        }
        self.require(exists);
        part
    }

    fn put(&mut self, owner: &Value, index: &Value, part: Value) -> Value {
        let (values, terms) = (self.values, self.terms);
        let [is_list, is_dict] = [Tag::List, Tag::Dict].map(|tag| values.is(owner, tag));
        let (mut items, mut number) = (owner.items.clone(), owner.slots[NUMBER]);
        self.require(terms.or(is_dict, terms.and(is_list, self.is_within(index, number))));
        if is_dict != FALSE {
            let arguments = [number, values.name_of(index), values.name_of(&part)];
            number = terms.ite(is_dict, terms.apply("with-entry", None, &arguments, Sort::Int), number);
        }
        if is_list != FALSE {
            items = values.items(ListChange::Set(items, index.slots[NUMBER], part));
        }
        self.changed(owner, items, number)
    }

    pub(super) fn step(&mut self, selector: &Selector<'_>) -> Step {
        match &selector.kind {
            &SelectorKind::Field(name) => Step::Field(name.into()),
            SelectorKind::Index(index) => Step::Index(self.evaluate(index)),
        }
    }

    pub(super) fn part(&mut self, owner: &Value, step: &Step) -> Value {
        match step {
            Step::Index(index) => self.at(owner, index),
            Step::Field(name) => {
                let field = self.values.field(owner, name);
                self.require(field.slots[PRESENT]);
                self.values.intact(&field)
            }
        }
    }

    pub(super) fn update(&mut self, update: &Update<'_>) {
        let steps: Vec<Step> = update.selectors.iter().map(|selector| self.step(selector)).collect();
        let mut value = match update.operator {
            None => self.evaluate(&update.value),
            Some(operator) => {
                let whole = self.read(&update.place);
                let old = steps.iter().fold(whole, |owner, step| self.part(&owner, step));
                let operand = self.evaluate(&update.value);
                self.binary(operator, &old, &operand)
            }
        };
        let (whole, Some(place)) = self.read_to_change(&update.place) else { return };
        let mut owners = vec![whole];
        for (depth, step) in steps[..steps.len() - 1].iter().enumerate() {
            owners.push(self.part(&owners[depth], step));
        }
        for (owner, step) in owners.iter().zip(&steps).rev() {
            if self.is_dead() {
                return;
            }
            value = match step {
                Step::Index(index) => self.put(owner, index, value),
                Step::Field(name) => self.values.store(owner, std::slice::from_ref(name), value),
            };
        }
        self.store(&place, value);
    }
}
