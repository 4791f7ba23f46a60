//! Removes a variable that only stands in for a place.
//!
//! In `row = at(rows, i)  row.count = 1  rows = put(rows, i, row)`, the element can be changed where it lies. That holds as
//! long as nothing looks at the place while the variable is ahead of it, nor at the variable once the place has moved on.

use crate::ir::*;

/// How many statements are studied for one variable.
const BUDGET: usize = 256;

/// Without `shapes`, it removes only variables that are written back.
pub(crate) fn coalesce<'p>(function: &mut Function<'p>, shapes: Option<&Shapes<'p>>) {
    coalesce_also(function, shapes, |_| false);
}

/// It also removes the variables that `is_costly` names.
pub(crate) fn coalesce_also<'p>(
    function: &mut Function<'p>,
    shapes: Option<&Shapes<'p>>,
    is_costly: impl Fn(Var) -> bool,
) {
    let mut mentions = vec![0; function.variables.len()];
    count(&function.body, &mut mentions, 1);
    let (variables, parameters) = (&function.variables, function.parameters);
    let typing = shapes.map(|shapes| Typing { shapes, variables });
    walk_blocks(&mut function.body, &mut |block| {
        for first in (0..block.len()).rev() {
            let block = &mut block[first..];
            forward_result(block, &mut mentions, parameters);
            let StmtKind::Assign(target, Expr { kind: ExprKind::Place(place), .. }) = &block[0].kind else { continue };
            let Some(variable) = target.variable().filter(|&variable| variable >= parameters) else { continue };
            if typing.is_some_and(|typing| typing.place(place) != variables[variable].shape) {
                continue;
            }
            let mut scan = Scan::new(variable, place.clone(), mentions[variable] - 1);
            let Some(length) = scan.extent(&block[1..]) else { continue };
            // A temporary that only keeps the order of faults would force a copy, and so would a variable that outlives
            // an element which is then replaced.
            let spares_copy = typing.is_some_and(|typing| typing.is_heavy(place))
                && (variables[variable].is_temporary || scan.is_replaced || is_costly(variable));
            if scan.is_written_back || spares_copy {
                count(&block[..=length], &mut mentions, -1);
                scan.substitute(&mut block[..=length]);
                count(&block[..=length], &mut mentions, 1);
            }
        }
    });
    walk_blocks(&mut function.body, &mut |block| block.retain(|statement| !is_removed(statement)));
}

fn count(block: &[Stmt], mentions: &mut [isize], change: isize) {
    walk(block, &mut |statement| statement.places(&mut |place| mentions[place.root] += change));
}

fn remove(statement: &mut Stmt) {
    statement.kind = StmtKind::Check(ExprKind::Integer(0).at(statement.at));
}

fn is_removed(statement: &Stmt) -> bool {
    matches!(&statement.kind, StmtKind::Check(value) if value.is_constant())
}

/// Has a call write its result straight to where the next statement puts it.
fn forward_result(block: &mut [Stmt], mentions: &mut [isize], parameters: usize) {
    if let [Stmt { kind: StmtKind::Call(Some(result), ..), .. }, rest @ ..] = block
        && let Some(variable) = result.variable().filter(|&variable| variable >= parameters && mentions[variable] == 2)
        && let Some(next) = rest.iter_mut().find(|next| !is_removed(next))
        && let StmtKind::Assign(target, value) = &next.kind
        && value.variable_read() == Some(variable)
    {
        *result = target.clone();
        mentions[variable] = 0;
        remove(next);
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    Unreachable,
    Equal,
    /// The variable has changed.
    Ahead,
    /// The place has changed, or is now another.
    Behind,
}

impl State {
    fn join(self, other: State) -> Option<State> {
        match (self, other) {
            (State::Ahead, State::Behind) | (State::Behind, State::Ahead) => None,
            (State::Unreachable, state) | (state, State::Unreachable | State::Equal) | (State::Equal, state) => {
                Some(state)
            }
            _ => Some(self),
        }
    }
}

struct Scan<'p> {
    variable: Var,
    place: Place<'p>,
    /// The places that its indices read.
    indices: Vec<Place<'p>>,
    /// The variable's mentions that are still to be found.
    unseen: isize,
    budget: usize,
    /// For each loop that has been entered, the states at its `break`s and `continue`s.
    loops: Vec<State>,
    is_written_back: bool,
    is_replaced: bool,
}

impl<'p> Scan<'p> {
    fn new(variable: Var, place: Place<'p>, unseen: isize) -> Self {
        let mut indices = Vec::new();
        place.operands(&mut |index| index.places(&mut |read| indices.push(read.clone())));
        let loops = Vec::new();
        Scan { variable, place, indices, unseen, budget: BUDGET, loops, is_written_back: false, is_replaced: false }
    }

    /// How many statements hold the variable's mentions, if the place can serve for them all.
    fn extent(&mut self, block: &[Stmt<'p>]) -> Option<usize> {
        let is_circular = |read: &Place<'p>| read.root == self.variable || read.depends_on(&self.place);
        if self.place.root == self.variable || self.indices.iter().any(is_circular) {
            return None;
        }
        let (mut state, mut length) = (State::Equal, 0);
        while self.unseen > 0 {
            state = self.statement(block.get(length)?, state)?;
            length += 1;
        }
        (state != State::Ahead).then_some(length)
    }

    fn writes_back(&self, statement: &Stmt<'p>) -> bool {
        matches!(&statement.kind, StmtKind::Assign(target, value)
            if target.is(&self.place) && value.variable_read() == Some(self.variable))
    }

    fn block(&mut self, block: &[Stmt<'p>], state: State) -> Option<State> {
        block.iter().try_fold(state, |state, statement| self.statement(statement, state))
    }

    fn statement(&mut self, statement: &Stmt<'p>, state: State) -> Option<State> {
        self.budget = self.budget.checked_sub(1)?;
        if self.writes_back(statement) {
            (self.unseen, self.is_written_back) = (self.unseen - 1, true);
            return (state != State::Behind).then_some(State::Equal);
        }
        let state = self.own_places(statement, state)?;
        match &statement.kind {
            StmtKind::If(_, then, otherwise) => self.block(then, state)?.join(self.block(otherwise, state)?),
            StmtKind::Defer(_, body) => self.block(body, state)?.join(state),
            StmtKind::Loop(body) | StmtKind::Generate(_, _, body) | StmtKind::Each(_, _, body) => {
                self.repeat(statement, body, state)
            }
            StmtKind::Break | StmtKind::Continue if !self.loops.is_empty() => {
                let exits = self.loops.last_mut()?;
                *exits = exits.join(state)?;
                Some(State::Unreachable)
            }
            StmtKind::Break | StmtKind::Continue | StmtKind::Return(_) => {
                (state != State::Ahead).then_some(State::Unreachable)
            }
            _ => Some(state),
        }
    }

    fn repeat(&mut self, statement: &Stmt<'p>, body: &[Stmt<'p>], state: State) -> Option<State> {
        // A loop's own variables must stay whole, and are assigned in every round.
        let is_affected = |own: &Place<'p>| {
            [self.variable, self.place.root].contains(&own.root)
                || self.indices.iter().any(|read| read.root == own.root)
        };
        if statement.parts().1.into_iter().flatten().any(is_affected) {
            return None;
        }
        let unseen = self.unseen;
        self.loops.push(state);
        let after = self.block(body, state)?.join(self.loops.pop()?)?;
        if after == state {
            return Some(state);
        }
        self.unseen = unseen;
        self.repeat(statement, body, after)
    }

    fn own_places(&mut self, statement: &Stmt<'p>, state: State) -> Option<State> {
        let StmtKind::Call(Some(target), _, arguments) = &statement.kind else {
            return self.at_once(state, |visit| statement.places(&mut |place| visit(place)));
        };
        // A call's target is found only afterwards.
        let called =
            self.at_once(state, |visit| arguments.iter().for_each(|it| it.places(&mut |place| visit(place))))?;
        self.at_once(called, |visit| {
            target.operands(&mut |index| index.places(&mut |place| visit(place)));
            visit(target);
        })
    }

    /// The state after `places`, which are used in any order.
    fn at_once(&mut self, state: State, places: impl FnOnce(&mut dyn FnMut(&Place<'p>))) -> Option<State> {
        let mut after = Some(state);
        places(&mut |place| {
            let changes = place.access.changes();
            let (is_stale, effect) = if place.root == self.variable {
                self.unseen -= 1;
                (state == State::Behind, if changes { State::Ahead } else { state })
            } else {
                let overlaps = place.depends_on(&self.place);
                self.is_replaced |= place.access == Access::Write && place.is(&self.place) && place.has_element();
                // Keeping a part alive could cost a copy of the whole.
                let takes_whole = place.access == Access::Copy && place.steps.len() < self.place.steps.len();
                let moves_on = (overlaps && (changes || takes_whole))
                    || (changes && self.indices.iter().any(|read| read.depends_on(place)));
                (overlaps && state == State::Ahead, if moves_on { State::Behind } else { state })
            };
            after = after.filter(|_| !is_stale).and_then(|after| after.join(effect));
        });
        after
    }

    /// `block` starts with the variable's assignment.
    fn substitute(&self, block: &mut [Stmt<'p>]) {
        let (first, rest) = block.split_first_mut().expect("it has the assignment");
        walk_mut(rest, &mut |statement| {
            if self.writes_back(statement) {
                remove(statement);
            }
            statement.places_mut(&mut |place| {
                if place.root == self.variable {
                    place.rebase(0, &self.place);
                }
            });
        });
        // The place must exist now, unless the next statement of the same expression needs it anyway.
        let needs_it = |next: &Stmt<'p>| match &next.kind {
            StmtKind::Assign(target, value) | StmtKind::Append(target, value) | StmtKind::Extend(target, value) => {
                let is_within = target.access == Access::Update || !target.is(&self.place);
                self.place.contains(target) && is_within && next.at.0.start <= first.at.0.start && is_simple(value)
            }
            _ => false,
        };
        if self.place.steps.is_empty() || rest.first().is_some_and(needs_it) {
            remove(first);
        } else {
            first.kind = StmtKind::Check(ExprKind::Place(self.place.with(Access::Probe)).at(first.at));
        }
    }
}

/// Whether it can't fault.
fn is_simple(value: &Expr) -> bool {
    value.is_constant() || value.variable_read().is_some()
}
