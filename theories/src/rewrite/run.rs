//! Running a block on e-classes, and repairing it on the way where a name has lost its value.

use egg::Id;
use rustc_hash::FxHashMap;
use sysm_base::Span;
use sysm_calculus::Program;
use sysm_calculus::builtin::Access;

use super::block::{Action, Statement};
use super::expression::{Expression, Operation};
use super::place::Place;
use super::values::ValueGraph;

pub(super) enum Step<'p> {
    /// Reaching a field, which faults if it is missing.
    Field(Id),
    /// An operation that may fault.
    Primitive(Id),
    /// An observation, a call or a return.
    Visible(Id),
    Read(Place<'p>),
    Take(Taken<'p>),
    Write(Place<'p>),
}

pub(super) struct Taken<'p> {
    pub place: Place<'p>,
    /// The value of the variable, and of each field on the way down.
    pub path: Vec<Id>,
    pub is_moved: bool,
    pub is_pinned: bool,
}

/// The innermost operand of `&&` or `||` around a step, which may be skipped.
pub(super) type Condition = Option<(Span, usize)>;

#[derive(Default)]
pub(super) struct BlockRun<'p> {
    pub steps: Vec<(Step<'p>, Condition)>,
    /// What each variable that was met holds in the end.
    pub variables: Vec<(&'p str, Id)>,
    pub is_repaired: bool,
    by_origin: FxHashMap<Span, Id>,
}

/// How to do without a statement.
pub(super) struct Repair<'r, 'p> {
    program: &'p Program,
    original: &'r BlockRun<'p>,
    /// The parts of its expression that are still free to be written elsewhere, each only once.
    spare: Vec<&'r Expression<'p>>,
}

impl<'r, 'p> Repair<'r, 'p> {
    pub fn new(program: &'p Program, original: &'r BlockRun<'p>, removed: &'r Expression<'p>) -> Self {
        let mut spare = Vec::new();
        removed.walk(&mut |part| spare.push(part));
        Repair { program, original, spare }
    }

    fn take_spare(&mut self, values: &ValueGraph<'p>, wanted: Id, usage: Access) -> Option<&'r Expression<'p>> {
        let has_value = |part: &Expression<'p>| {
            self.original.by_origin.get(&part.origin).is_some_and(|&own| values.class(own) == values.class(wanted))
        };
        let found =
            *self.spare.iter().find(|part| part.can_stand(usage) && has_value(part) && part.is_short(self.program))?;
        let holds = |outer: &Expression<'p>, inner: &Expression<'p>| outer.has(&|part| part.origin == inner.origin);
        self.spare.retain(|part| !holds(part, found) && !holds(found, part));
        Some(found)
    }
}

impl<'p> BlockRun<'p> {
    /// `None` if some name can't be repaired.
    pub fn of(
        values: &mut ValueGraph<'p>,
        statements: &mut [Statement<'p>],
        repair: Option<Repair<'_, 'p>>,
    ) -> Option<Self> {
        let mut runner = Runner { values, repair, run: BlockRun::default(), condition: None };
        statements.iter_mut().try_for_each(|statement| runner.statement(statement))?;
        Some(runner.run)
    }

    /// How many copies it makes under copy semantics.
    pub fn site_count(&self) -> usize {
        self.steps.iter().filter(|(step, _)| matches!(step, Step::Take(_))).count()
    }

    pub fn held_by(&self, variable: &'p str, values: &mut ValueGraph<'p>) -> Id {
        let known = self.variables.iter().find(|(name, _)| *name == variable);
        known.map_or_else(|| values.entry(variable), |&(_, value)| value)
    }
}

struct Runner<'r, 'p> {
    values: &'r mut ValueGraph<'p>,
    repair: Option<Repair<'r, 'p>>,
    run: BlockRun<'p>,
    condition: Condition,
}

impl<'p> Runner<'_, 'p> {
    fn record(&mut self, step: Step<'p>) {
        self.run.steps.push((step, self.condition));
    }

    fn statement(&mut self, statement: &mut Statement<'p>) -> Option<()> {
        let value = match &mut statement.value {
            Some(value) => self.evaluate(value)?,
            None => self.values.made(statement.span, &[]),
        };
        if let Some(target) = &statement.target {
            self.store(target, value);
            self.record(Step::Write(target.clone()));
        } else if statement.action != Action::Call {
            let shown = self.values.made(statement.span, &[value]);
            self.record(Step::Visible(shown));
        }
        Some(())
    }

    fn path(&mut self, root: &'p str, fields: &[&'p str]) -> Vec<Id> {
        let mut path = vec![self.run.held_by(root, self.values)];
        for (depth, field) in fields.iter().enumerate() {
            path.push(self.values.get(path[depth], field));
        }
        path
    }

    fn reach(&mut self, root: &'p str, fields: &[&'p str]) -> Vec<Id> {
        let path = self.path(root, fields);
        path[1..].iter().for_each(|&field| self.record(Step::Field(field)));
        self.hold(root, path[0]);
        path
    }

    fn hold(&mut self, variable: &'p str, value: Id) {
        match self.run.variables.iter_mut().find(|(name, _)| *name == variable) {
            Some((_, held)) => *held = value,
            None => self.run.variables.push((variable, value)),
        }
    }

    fn store(&mut self, place: &Place<'p>, mut value: Id) {
        let parents = self.reach(place.root, &place.fields[..place.fields.len().saturating_sub(1)]);
        for (&parent, field) in parents.iter().zip(&place.fields).rev() {
            value = self.values.with(parent, field, value);
        }
        self.hold(place.root, value);
    }

    /// Gives a name its original value back: by a spare expression, which costs no copy, or else by a place.
    fn repair(&mut self, name: &mut Expression<'p>) -> Option<()> {
        let Operation::Name { place, is_fixed, .. } = &name.operation else { return Some(()) };
        let Some(original) = self.repair.as_ref().map(|repair| repair.original) else { return Some(()) };
        let (wanted, found) = (*original.by_origin.get(&name.origin)?, self.path(place.root, &place.fields).pop()?);
        if self.values.are_equal(wanted, found) {
            return Some(());
        }
        if *is_fixed {
            return None;
        }
        self.run.is_repaired = true;
        if let Some(spare) = self.repair.as_mut()?.take_spare(self.values, wanted, name.usage) {
            name.replace_with(spare);
        } else {
            let names = original.variables.iter().map(|&(name, _)| (name, self.run.held_by(name, self.values)));
            let held: Vec<_> = names.collect();
            name.rename(self.values.place_of(wanted, &held)?);
        }
        Some(())
    }

    fn evaluate(&mut self, expression: &mut Expression<'p>) -> Option<Id> {
        self.repair(expression)?;
        let Expression { operation, parts, usage, origin, .. } = expression;
        let value = match operation {
            Operation::Name { place, is_moved, is_pinned, .. } => {
                let (path, place) = (self.reach(place.root, &place.fields), place.clone());
                let value = *path.last()?;
                self.record(match usage {
                    Access::Take => Step::Take(Taken { place, path, is_moved: *is_moved, is_pinned: *is_pinned }),
                    Access::Read => Step::Read(place),
                });
                value
            }
            Operation::Literal | Operation::Function(_) | Operation::List | Operation::Closure(_) => {
                self.opaque(*origin, parts)?
            }
            Operation::Record(fields) => {
                let mut record = self.values.made(*origin, &[]);
                for (field, part) in fields.iter().zip(parts) {
                    let value = self.evaluate(part)?;
                    record = self.values.with(record, field, value);
                }
                record
            }
            Operation::Primitive { short_circuits } => self.primitive(*origin, parts, *short_circuits)?,
            Operation::Call => {
                let result = self.opaque(*origin, parts)?;
                self.record(Step::Visible(result));
                if let Some(callee) = parts.last()?.place() {
                    let changed = self.values.given(result, result);
                    self.store(callee, changed);
                }
                result
            }
        };
        self.run.by_origin.insert(*origin, value);
        Some(value)
    }

    fn opaque(&mut self, origin: Span, parts: &mut [Expression<'p>]) -> Option<Id> {
        let operands: Vec<Id> = parts.iter_mut().map(|part| self.evaluate(part)).collect::<Option<_>>()?;
        Some(self.values.made(origin, &operands))
    }

    /// A chain of operators can fault after any operand.
    fn primitive(&mut self, origin: Span, parts: &mut [Expression<'p>], short_circuits: bool) -> Option<Id> {
        let (outer, mut so_far) = (self.condition, self.values.made(origin, &[]));
        for (index, part) in parts.iter_mut().enumerate() {
            if short_circuits && index > 0 {
                self.condition = Some((origin, index));
            }
            let operand = self.evaluate(part)?;
            so_far = self.values.given(so_far, operand);
            self.record(Step::Primitive(so_far));
        }
        self.condition = outer;
        Some(so_far)
    }
}
