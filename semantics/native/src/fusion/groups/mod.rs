//! Folds each of a list's groups while they are filled.
//!
//! A *group* is an element of the list, and its *rows* are a list within it. The rows are no longer added. A second
//! list has, for each group, the variables of the loops that read them.

mod dicts;
mod fold;
mod rows;

use rustc_hash::FxHashMap;

use super::conditions::{Footprint, late_change};
use super::effects::Effects;
use super::frame::{Attempt, Frame, append, copy_of, increment, obstacle, rewrite, zero};
use super::variables::{each_place_mut, mentions, rename, size};
use super::window::{LARGEST_WINDOW, TOO_LARGE, Window};
use crate::ir::*;
use fold::Fold;
pub(super) use rows::rows_added;
use rows::{other_change, rows_of, starts_empty};

/// Names for the fields of a state whose variables' names clash.
const SPARE_NAMES: &str = "abcdefghijklmnopqrstuvwxyz";

/// The list of the groups' states.
struct States<'p> {
    list: Var,
    record: Shape,
    fields: Vec<(&'p str, Var)>,
}

impl<'p> Frame<'_, 'p> {
    /// `rows` is a place to which the window appends. Gives the loops over rows that were moved.
    pub fn fold_groups(&mut self, window: &mut Window<'p>, rows: &Place<'p>, at: At) -> Attempt<Vec<At>> {
        let list = window.list;
        let starts_empty = starts_empty(window, rows);
        self.fill_singly(window);
        let Some(index) = window.statements.iter().rposition(|statement| statement.looped() == Some(list)) else {
            return obstacle("no loop takes its groups in turn", at);
        };
        if let Some(at) = late_change(&window.statements, list, index).or(other_change(window, rows)) {
            return obstacle("a group is changed other than by appending to it", at);
        }
        let fold = self.take_apart(window, index, rows)?;
        let mut needs = Footprint::of(&[&fold.start[..], &fold.step.statements].concat());
        needs.written.clear();
        needs.used.retain(|variable| !fold.state.contains(variable) && !fold.step.locals.contains(variable));
        if let Some(shared) = Footprint::of(window.statements[index].alone()).shared_with(&needs) {
            let name = self.variables[shared].name;
            return obstacle(format!("the loop over a group needs `{name}`, which is not the same for all"), at);
        }
        let (first, _) = self.hoist(window, index, needs, Effects::default(), Effects::default())?;
        if mentions(&window.statements)[&list] * size(&fold.step.statements) > 4 * LARGEST_WINDOW {
            return obstacle(TOO_LARGE, at);
        }

        let (fields, record) = self.state_record(&fold.state, at)?;
        let shape = Shape::List(self.shapes.elements.len());
        self.shapes.elements.push(record);
        let states = States { list: self.temporary("states", shape), record, fields };
        self.finish_groups(window, index, &fold, &states);
        window.statements.insert(first, Stmt::assign(states.list, ExprKind::List(shape, Vec::new()).at(at)));
        rewrite(&mut window.statements, &mut |statement, block| {
            let at = statement.at;
            if let Some(group) = statement.appended(list) {
                let given = (!starts_empty).then(|| ExprKind::Place(rows_of(group, rows)).at(at));
                self.start_group(&fold, &states, given, at, block);
            } else if let Some(target) = rows_added(&statement, list).filter(|target| target.overlaps(rows))
                && let (Step::Element(index), _) = &target.steps[0]
            {
                let row = self.store("row", statement.parts().0[0].clone(), block);
                let index = self.store("index", index.clone(), block);
                return block.extend(self.add_row(&fold, &states, index, row, at));
            }
            block.push(statement);
        });
        match self.look_at(window, rows) {
            Some(at) => obstacle("its groups are also read elsewhere", at),
            None => Ok(fold.consumers),
        }
    }

    /// A field for each of the variables, and a record that has them.
    fn state_record(&mut self, state: &[Var], at: At) -> Attempt<(Vec<(&'p str, Var)>, Shape)> {
        let mut named: Vec<(&'p str, Var)> = Vec::new();
        for &variable in state {
            let spare = (0..SPARE_NAMES.len()).map(|letter| &SPARE_NAMES[letter..=letter]);
            let mut names = std::iter::once(self.variables[variable].name).chain(spare);
            let Some(name) = names.find(|name| named.iter().all(|(taken, _)| taken != name)) else {
                return obstacle(TOO_LARGE, at);
            };
            named.push((name, variable));
        }
        named.sort_unstable();
        let field =
            |&(name, variable): &(&'p str, Var)| Field { name, shape: self.shape(variable), is_optional: false };
        let record = Record { fields: named.iter().map(field).collect(), routines: vec![0], ..Record::default() };
        Ok((named, self.shapes.add_record(record)))
    }

    /// Adds a new group's state, with the rows that it is `given` already folded in.
    fn start_group(
        &mut self,
        fold: &Fold<'p>,
        states: &States<'p>,
        given: Option<Expr<'p>>,
        at: At,
        block: &mut Block<'p>,
    ) {
        let started = mentions(&fold.start);
        let blanks = fold.state.iter().filter(|it| !started.contains_key(it)).map(|&it| self.blank(it, at));
        let mut start = Block::from_iter(blanks.chain(fold.start.iter().cloned()));
        if let Some(given) = given {
            let body = fold.step.statements.clone();
            start.extend(self.each(fold.step.element, given, body, at));
        }
        let fields = states.fields.iter().map(|&(name, variable)| (name, copy_of(variable, at))).collect();
        start.push(append(states.list, ExprKind::Record(states.record, Code::default(), fields).at(at), at));
        let own = fold.state.iter().chain(&fold.step.locals).chain([&fold.step.element]);
        rename(&mut start, &FxHashMap::from_iter(own.map(|&variable| (variable, self.add(self.variables[variable])))));
        block.extend(start);
    }

    fn add_row(&mut self, fold: &Fold<'p>, states: &States<'p>, index: Var, row: Var, at: At) -> Block<'p> {
        let state = Place::element(states.list, index, Access::Probe, at);
        let mut step = self.instance(&fold.step, row, at);
        each_place_mut(&mut step, &mut |place| {
            if let Some(&(name, _)) = states.fields.iter().find(|&&(_, variable)| variable == place.root) {
                place.steps.insert(0, (Step::Field(name), at));
                place.rebase(0, &state);
            }
        });
        step.insert(0, StmtKind::Check(ExprKind::Place(state).at(at)).at(at));
        step
    }

    /// Makes the loop at `index` one over the states.
    fn finish_groups(&mut self, window: &mut Window<'p>, index: usize, fold: &Fold<'p>, states: &States<'p>) {
        let Stmt { kind: StmtKind::Each(group, ..), at } = window.statements.remove(index) else {
            unreachable!("a consumer is a loop over a list");
        };
        let (state, needed) = (self.temporary("state", states.record), mentions(&fold.rest));
        let (mut statements, mut body) = (Block::new(), Block::new());
        let is_used = |block: &[Stmt]| block.iter().any(|statement| statement.mentions(group.root));
        if window.elsewhere.contains(&group.root) || is_used(&fold.rest) || is_used(&window.statements) {
            let position = self.temporary("position", Shape::Integer);
            let value = ExprKind::Place(Place::element(window.list, position, Access::Copy, at)).at(at);
            statements.push(zero(position, at));
            body.extend([StmtKind::Assign(group, value).at(at), increment(position, at)]);
        }
        for &(name, variable) in states.fields.iter().filter(|(_, variable)| needed.contains_key(variable)) {
            let field = Place { root: state, steps: vec![(Step::Field(name), at)], access: Access::Copy };
            body.push(Stmt::assign(variable, ExprKind::Place(field).at(at)));
        }
        body.extend(fold.rest.iter().cloned());
        statements.extend(self.each(state, copy_of(states.list, at), body, at));
        window.statements.splice(index..index, statements);
    }
}
