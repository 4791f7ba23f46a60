//! Reading concrete inputs from a model.

use std::collections::BTreeMap;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use sysm_semantics::{Constant, Value};

use crate::logic::{Function, Model, Op, Term, Terms};
use crate::symbolic::{Tag, real_of};

/// A model with more cells than this isn't turned into an input.
const MOST_CELLS: usize = 200_000;

/// What a model says about the unknown values of its query.
pub(super) struct InputReader<'a> {
    model: &'a Model<'a>,
    /// The applications that the query has, by function and by the values of their arguments.
    applications: BTreeMap<i64, Vec<(Function, Option<i64>, Term)>>,
    /// A field that the programs never name, to make distinct values look distinct.
    marker: Option<Rc<str>>,
    /// Characters to stand for elements of a text that are no code points.
    stand_ins: FxHashMap<i64, char>,
    /// The characters of the query's own texts, which must stay as they are.
    literal: FxHashSet<char>,
    cells: usize,
}

impl<'a> InputReader<'a> {
    pub fn new(terms: &Terms, model: &'a Model<'a>, marker: Option<Rc<str>>) -> Self {
        let mut applications = BTreeMap::<_, Vec<_>>::new();
        let mut literal = FxHashSet::default();
        for &term in &model.cone {
            let node = terms.node(term);
            if let Op::Text(text) = &node.op {
                literal.extend(text.chars());
            }
            if let (Op::Apply(function), Some(of)) = (node.op, node.arguments.first().and_then(|&of| model.int(of))) {
                let index = node.arguments.get(1).and_then(|&index| model.int(index));
                applications.entry(of).or_default().push((function, index, term));
            }
        }
        InputReader { model, applications, marker, stand_ins: FxHashMap::default(), literal, cells: 0 }
    }

    /// The value of the unknown value `id`. What the query leaves open is as plain as can be.
    pub fn read(&mut self, id: Term, depth: usize) -> Option<Value> {
        self.cells += 1;
        if self.cells > MOST_CELLS || depth >= sysm_calculus::MAX_NESTING {
            return None;
        }
        let model = self.model;
        let is_mentioned = model.cone.binary_search(&id).is_ok();
        let id = match model.int(id) {
            Some(id) if is_mentioned => id,
            _ => return Some(Constant::Integer(0).into()),
        };
        let known = self.applications.get(&id).cloned().unwrap_or_default();
        let all = |name: &'static str| known.iter().filter(move |(function, ..)| function.name == name);
        let part = |name| all(name).next().map(|&(.., term)| term);
        let number = part("number").and_then(|term| model.int(term)).unwrap_or(0);
        let has = || all("has").filter(|(.., term)| model.truth(*term) == Some(true));
        let plainest = if has().next().is_some() { Tag::Unit } else { Tag::Integer };
        let shallow = match part("tag").and_then(|term| model.int(term)).unwrap_or(plainest.code()) {
            tag if tag == Tag::Integer.code() => Constant::Integer(number),
            // z3 likes small codes, which are tiny reals. Halves are in the same order, and easier to read.
            tag if tag == Tag::Real.code() && self.marker.is_none() && number.unsigned_abs() < 1 << 20 => {
                Constant::Real(number as f64 / 2.0)
            }
            tag if tag == Tag::Real.code() => Constant::Real(real_of(number)),
            tag if tag == Tag::Boolean.code() => {
                Constant::Boolean(part("truth").and_then(|term| model.truth(term)) == Some(true))
            }
            tag if tag == Tag::String.code() => {
                let points = part("text").map_or(Some(Vec::new()), |term| model.code_points(term))?;
                Constant::String(points.into_iter().map(|point| self.character(point)).collect())
            }
            tag if tag == Tag::List.code() => {
                self.cells += usize::try_from(number).ok().filter(|&length| length <= MOST_CELLS)?;
                let mut items = vec![Value::from(Constant::Integer(0)); number as usize];
                for (index, term) in
                    all("element").filter_map(|&(_, index, term)| Some((usize::try_from(index?).ok()?, term)))
                {
                    if let Some(item) = items.get_mut(index) {
                        *item = self.read(term, depth + 1)?;
                    }
                }
                Constant::List(items)
            }
            _ => Constant::Unit,
        };
        let mut input = Value::from(shallow);
        for name in has().filter_map(|(function, ..)| function.field.as_ref()) {
            let value = match all("field").find(|(function, ..)| function.field.as_ref() == Some(name)) {
                Some(&(.., term)) => self.read(term, depth + 1)?,
                None => Constant::Integer(0).into(),
            };
            input.dependents.insert(name.to_string(), value);
        }
        input.dependents.extend(self.marker.as_ref().map(|marker| (marker.to_string(), Constant::Integer(id).into())));
        Some(input)
    }

    /// z3 fills a text with small numbers, which would be control characters.
    fn character(&mut self, point: i64) -> char {
        let usable =
            u32::try_from(point).ok().and_then(char::from_u32).filter(|c| !c.is_control() || self.literal.contains(c));
        let fresh = char::from_u32('α' as u32 + self.stand_ins.len() as u32).unwrap_or('?');
        usable.unwrap_or_else(|| *self.stand_ins.entry(point).or_insert(fresh))
    }
}
