//! Finds the variables that can refer to their values, and takes back the moves that would need them to own those.

use sysm_base::Span;
use sysm_base::flow::{Ask, Bid, Effect, Origin, Parameter, Site};

use super::flow::{Flow, Moment};
use super::usage::{Usage, binding};
use crate::ir::*;

/// An alias that is given up may sever others. After so many tries, all are.
const MOST_ROUNDS: usize = 10;

pub(super) fn choose<'p>(function: &mut Function<'p>, shapes: &Shapes<'p>) {
    let (mut usage, scopes) = (Usage::of(function, shapes), Scopes::of(function));
    let mut is_alias = Vec::new();
    for round in 1.. {
        is_alias = wanted(function, shapes, &usage);
        let mut unfit = outliving(&usage, &scopes, &is_alias);
        if unfit.is_empty() {
            unfit = severed(function, shapes, &is_alias);
        }
        if unfit.is_empty() {
            break;
        }
        unfit.into_iter().for_each(|variable| usage.can_be_alias[variable] = false);
        if round == MOST_ROUNDS {
            usage.can_be_alias[function.parameters..].fill(false);
        }
    }
    let typing = Typing { shapes, variables: &function.variables };
    walk_mut(&mut function.body, &mut |statement| apply(statement, typing, &is_alias));
    let aliases = function.variables.iter_mut().zip(is_alias).filter(|(_, is_alias)| *is_alias);
    aliases.for_each(|(variable, _)| variable.holding = Holding::Alias);
}

/// Every variable that can be an alias, unless it gets its values by moves and passes them on.
fn wanted<'p>(function: &Function<'p>, shapes: &Shapes<'p>, usage: &Usage) -> Vec<bool> {
    let mut is_wanted = Vec::from_iter(usage.consumed().into_iter().map(|is_consumed| !is_consumed));
    walk(&function.body, &mut |statement| {
        if let Some((variable, source)) = binding(statement, Typing { shapes, variables: &function.variables }) {
            is_wanted[variable] |= source.access != Access::Move;
        }
    });
    let mut can_be_alias = usage.can_be_alias.clone();
    for (parameter, variable) in function.variables[..function.parameters].iter().enumerate() {
        can_be_alias[parameter] = variable.holding == Holding::Alias;
        is_wanted[parameter] = true;
    }
    let mut is_alias = vec![false; is_wanted.len()];
    let mut pending = Vec::from_iter((0..is_wanted.len()).filter(|&variable| is_wanted[variable]));
    while let Some(variable) = pending.pop() {
        if can_be_alias[variable] && !std::mem::replace(&mut is_alias[variable], true) {
            pending.extend(&usage.bound[variable]);
        }
    }
    is_alias
}

/// The aliases that may be bound, directly or through others, to a variable that ends before they do.
fn outliving(usage: &Usage, scopes: &Scopes, is_alias: &[bool]) -> Vec<Var> {
    let mut owners = Vec::from_iter((0..is_alias.len()).filter(|&variable| !is_alias[variable]));
    owners.sort_by_key(|&owner| std::cmp::Reverse(scopes.depth(owner)));
    let (mut is_unseen, mut found) = (is_alias.to_vec(), Vec::new());
    for owner in owners {
        let mut pending = usage.bound[owner].clone();
        while let Some(alias) = pending.pop() {
            match std::mem::take(&mut is_unseen[alias]) {
                true if scopes.depth(alias) < scopes.depth(owner) => found.push(alias),
                true => pending.extend(&usage.bound[alias]),
                false => {}
            }
        }
    }
    found
}

fn apply<'p>(statement: &mut Stmt<'p>, typing: Typing<'_, 'p>, is_alias: &[bool]) {
    let binds = binding(statement, typing).is_some_and(|(variable, _)| is_alias[variable]);
    match &mut statement.kind {
        StmtKind::Assign(_, value) if binds => value.set_access(Access::Read),
        StmtKind::Each(_, list, _) if binds => list.access = Access::Read,
        _ => {}
    }
    statement.places_mut(&mut |place| {
        if place.access == Access::Move && is_alias[place.root] {
            place.access = Access::Copy;
        }
    });
}

/// The aliases that may be used after what they refer to has changed.
fn severed<'p>(function: &Function<'p>, shapes: &Shapes<'p>, is_alias: &[bool]) -> Vec<Var> {
    if !is_alias[function.parameters..].contains(&true) {
        return Vec::new();
    }
    let (typing, span) = (Typing { shapes, variables: &function.variables }, Span::default());
    // Following a first value of each alias from the entry would take quadratic time.
    let mut flow = Flow::new(function, |variable| variable < function.parameters || !is_alias[variable]);
    for parameter in (0..function.parameters).filter(|&parameter| is_alias[parameter]) {
        flow.graph.parameter(Parameter { place: flow.roots[parameter], span, ask: Ask::Ref, is_pinned: false });
    }
    let loans = Loans { typing, is_alias };
    let graph = flow.finish(function, &mut |flow, statement, moment| loans.statement(flow, statement, moment));
    let root =
        |place| std::iter::successors(Some(place), |&place| graph.places().parent(place)).last().unwrap_or(place);
    sysm_analysis::violations(&graph)
        .iter()
        .map(|violation| root(graph.ops()[violation.demand].place).index())
        .collect()
}

/// Writes only what matters to aliases: where they are made and used, and what changes.
struct Loans<'a, 'p> {
    typing: Typing<'a, 'p>,
    is_alias: &'a [bool],
}

impl<'p> Loans<'_, 'p> {
    fn statement(&self, flow: &mut Flow, statement: &Stmt<'p>, moment: Moment) {
        let bound = binding(statement, self.typing).filter(|&(variable, _)| self.is_alias[variable]);
        let (operands, places) = statement.parts();
        if moment == Moment::Start {
            // C++ may move one operand before it reads another.
            statement.operands(&mut |operand| {
                operand.places(&mut |place| {
                    let is_source = bound.is_some_and(|(_, source)| std::ptr::eq(source, place));
                    if place.access == Access::Move && !is_source {
                        self.change(flow, place);
                    }
                });
            });
            statement.places(&mut |place| {
                if place.access == Access::Update && !self.typing.shared_owners(place).is_empty() {
                    self.change(flow, place);
                }
            });
            statement.operands(&mut |operand| operand.places(&mut |place| self.read(flow, place)));
            // What is passed by reference is read while the rest is being changed.
            let extended = places[0].filter(|_| matches!(statement.kind, StmtKind::Extend(..)));
            let passed = || operands.iter().filter_map(Expr::place);
            passed()
                .chain(extended)
                .filter(|place| place.access == Access::Update)
                .for_each(|place| self.change(flow, place));
            passed().filter(|place| self.typing.is_heavy(place)).for_each(|place| self.read(flow, place));
            places
                .into_iter()
                .flatten()
                .for_each(|place| place.operands(&mut |index| index.places(&mut |place| self.read(flow, place))));
        }
        places.into_iter().flatten().filter(|place| !place.access.changes()).for_each(|place| self.read(flow, place));
        if statement.is_loop() && moment == Moment::Start {
            return;
        }
        match bound {
            Some((variable, source)) => self.bind(flow, variable, source, moment),
            None => places
                .into_iter()
                .flatten()
                .filter(|place| place.access.changes())
                .for_each(|place| self.change(flow, place)),
        }
    }

    fn read(&self, flow: &mut Flow, place: &Place<'p>) {
        if self.is_alias[place.root] {
            flow.graph.read(flow.roots[place.root], Span::default());
        }
    }

    fn change(&self, flow: &mut Flow, place: &Place<'p>) {
        if !self.is_alias[place.root] {
            // Changing a part of a shared record replaces the record.
            let owners = if place.access.changes() { self.typing.shared_owners(place) } else { Vec::new() };
            let place = flow.place(owners.first().unwrap_or(place));
            flow.graph.push(Effect::Supply, place, Span::default());
        }
    }

    fn bind(&self, flow: &mut Flow, variable: Var, source: &Place<'p>, moment: Moment) {
        // A new field of a tagged value shifts the others, so the loan is of the whole value.
        let (mut shape, mut steps) = (self.typing.variables[source.root].shape, 0);
        while let (Shape::Record(_) | Shape::List(_) | Shape::Dict(_), Some((step, _))) =
            (shape, source.steps.get(steps))
        {
            (shape, steps) = (self.typing.step(shape, step), steps + 1);
        }
        let mut place = flow.path(source, steps);
        if moment == Moment::Round && matches!(shape, Shape::List(_)) {
            place = flow.elements(place);
        }
        let site = flow.graph.take(Site::new(place, Span::default(), Bid::Ref));
        flow.graph.bind(flow.roots[variable], Origin::Site(site), Span::default());
    }
}
