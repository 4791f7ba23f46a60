//! Finds the copies that can be moves while every variable owns its value.

use rustc_hash::FxHashMap;
use sysm_base::Span;
use sysm_base::flow::{Bid, Effect, Need, Site};
use sysm_ilcr::Choice;

use super::flow::{Flow, Moment};
use crate::ir::*;

/// How many statements may lie between the move of an element and the assignment that fills its place.
const LONGEST_GAP: usize = 16;
/// How many of the elements that one loop takes are studied.
const MOST_VISITED: usize = 8;

pub(super) fn plan<'p>(function: &mut Function<'p>, shapes: &Shapes<'p>, may_move: impl Fn(&Variable) -> bool) {
    let is_heavy = Vec::from_iter(function.variables.iter().map(|variable| shapes.is_heavy(variable.shape)));
    let graph = Flow::new(function, |_| true).finish(function, &mut |flow, statement, moment| {
        let mut add = |place: &Place<'p>| {
            if is_heavy[place.root] {
                effect(flow, statement, place);
            }
        };
        match moment {
            Moment::Start if statement.is_loop() => statement.operands(&mut |operand| operand.places(&mut add)),
            Moment::Start => statement.places(&mut add),
            Moment::Round => statement.parts().1.into_iter().flatten().for_each(add),
        }
        // An empty list is looked at too.
        if let (StmtKind::Each(_, list, _), Moment::Start) = (&statement.kind, moment) {
            effect(flow, statement, list);
        }
        // The loop needs all the elements, but no round needs that of another.
        for list in visited_once(statement) {
            let list = flow.place(&list);
            let elements = flow.elements(list);
            let effect = if moment == Moment::Start { Effect::Demand(Need::Read) } else { Effect::Supply };
            flow.graph.push(effect, elements, Span::default());
        }
    });
    let mut choices = sysm_ilcr::choose(&graph).into_iter();
    let is_movable = Vec::from_iter(function.variables.iter().map(may_move));
    walk_mut(&mut function.body, &mut |statement| {
        statement.places_mut(&mut |place| {
            let is_site = place.access == Access::Copy && is_heavy[place.root];
            if is_site && choices.next() == Some(Choice::Move) && is_movable[place.root] {
                place.access = Access::Move;
            }
        });
    });
    walk_blocks(&mut function.body, &mut |block| {
        for first in 0..block.len() {
            settle(&mut block[first..], &is_movable);
        }
    });
}

fn effect<'p>(flow: &mut Flow, statement: &Stmt<'p>, place: &Place<'p>) {
    let (id, span) = (flow.place(place), Span::default());
    match place.access {
        Access::Probe => flow.graph.push(Effect::DemandCell, id, span),
        Access::Update if matches!(statement.kind, StmtKind::Append(..) | StmtKind::Extend(..)) => {
            flow.graph.push(Effect::DemandCell, id, span);
        }
        Access::Read | Access::Update => flow.graph.read(id, span),
        Access::Copy | Access::Move => _ = flow.graph.take(Site::new(id, span, Bid::Copy)),
        // The other elements stay as they are.
        Access::Write if place.has_element() => flow.graph.write(Effect::MaySupply, id, span),
        Access::Write => flow.graph.write(Effect::Supply, id, span),
    }
}

/// The lists whose elements a counting loop takes, and reaches only by one index that differs in every round.
fn visited_once<'p>(statement: &Stmt<'p>) -> Vec<Place<'p>> {
    let StmtKind::Generate(target, Series { source: Source::Range, .. }, body) = &statement.kind else {
        return Vec::new();
    };
    let mut places = Vec::new();
    walk(body, &mut |statement| statement.places(&mut |place| places.push(place.clone())));
    let is_fixed = |read: &Place<'p>| !places.iter().any(|other| other.access.changes() && read.depends_on(other));
    let visited = |taken: &Place<'p>| {
        let depth = taken.steps.iter().position(|(step, _)| matches!(step, Step::Element(_)))?;
        let (list, visit) = (Place { steps: taken.steps[..depth].to_vec(), ..taken.clone() }, &taken.steps[depth]);
        let (Step::Element(index), counter) = (&visit.0, target.variable()?) else { return None };
        let mut is_steady = true;
        index.places(&mut |read| is_steady &= is_fixed(read));
        let is_alike =
            |place: &Place<'p>| place.steps.get(depth).map_or(place.access == Access::Probe, |step| step == visit);
        let is_alone = places.iter().all(|place| !place.overlaps(&list) || is_alike(place));
        (is_steady && is_alone && follows(index, counter)).then_some(list)
    };
    let taken = places.iter().filter(|place| place.access == Access::Copy && place.has_element());
    taken.take(MOST_VISITED).filter_map(visited).collect()
}

/// Whether `index` is `counter` or its negative, plus what doesn't mention it.
fn follows(index: &Expr, counter: Var) -> bool {
    let is_free = |term: &Expr| {
        let mut is_free = true;
        term.places(&mut |place| is_free &= place.root != counter);
        is_free
    };
    match &index.kind {
        ExprKind::Binary(BinaryOp::Add | BinaryOp::Subtract, terms) => match terms.each_ref().map(is_free) {
            [false, true] => follows(&terms[0], counter),
            [true, false] => follows(&terms[1], counter),
            _ => false,
        },
        _ => index.variable_read() == Some(counter),
    }
}

/// Corrects the first statement's moves for what the graph can't show: that operands have no order, and which element is
/// which.
fn settle<'p>(block: &mut [Stmt<'p>], is_movable: &[bool]) {
    let mut operands = Vec::new();
    block[0].operands(&mut |operand| operand.places(&mut |place| operands.push(place.clone())));
    let mut by_root = FxHashMap::<Var, Vec<usize>>::default();
    operands.iter().enumerate().for_each(|(index, place)| by_root.entry(place.root).or_default().push(index));
    let access = |(index, place): (usize, &Place<'p>)| {
        let is_alone =
            || by_root[&place.root].iter().all(|&other| other == index || !operands[other].depends_on(place));
        match place.access {
            Access::Move if !is_alone() => Access::Copy,
            Access::Copy
                if is_movable[place.root] && place.has_element() && is_refilled(place, block) && is_alone() =>
            {
                Access::Move
            }
            access => access,
        }
    };
    let mut accesses = Vec::from_iter(operands.iter().enumerate().map(access)).into_iter();
    block[0].operands_mut(&mut |operand| {
        operand.places_mut(&mut |place| place.access = accesses.next().unwrap_or(place.access))
    });
    if let StmtKind::Each(_, list, _) = &mut block[0].kind {
        list.access = Access::Move;
    }
}

/// Whether `place`, which the first statement takes, is assigned before anything could miss it.
fn is_refilled<'p>(place: &Place<'p>, block: &[Stmt<'p>]) -> bool {
    let block = &block[..block.len().min(LONGEST_GAP)];
    let mut indices = Vec::new();
    place.operands(&mut |index| index.places(&mut |read| indices.push(read.clone())));
    for (number, statement) in block.iter().enumerate() {
        let (StmtKind::Assign(..) | StmtKind::Call(..) | StmtKind::Append(..) | StmtKind::Check(_)) = statement.kind
        else {
            break;
        };
        let shifts = |other: &Place<'p>| other.access.changes() && indices.iter().any(|read| read.depends_on(other));
        // Another element at the same depth is this one or apart from it.
        let is_sibling = |other: &Place<'p>| other.steps.len() == place.steps.len() && other.overlaps(place);
        let (source, target) = (statement.parts().0.first().and_then(Expr::place), statement.parts().1[0]);
        let passes =
            source.filter(|source| number > 0 && is_sibling(source)).is_some_and(|source| match statement.kind {
                StmtKind::Check(_) => source.access == Access::Probe,
                // In a swap of an element with itself, what this assignment takes is overwritten by a later one.
                StmtKind::Assign(..) => {
                    target.is_some_and(|target| target.is(place) && !target.is(source))
                        && is_refilled(source, &block[number..])
                }
                _ => false,
            });
        let mut is_disturbed = false;
        statement.operands(&mut |operand| {
            operand.places(&mut |other| {
                let is_exempt = number == 0 || (passes && source.is_some_and(|source| std::ptr::eq(source, other)));
                is_disturbed |= shifts(other) || (!is_exempt && other.depends_on(place));
            });
        });
        match target {
            _ if is_disturbed => break,
            Some(target) if target.access == Access::Write && target.contains(place) => return true,
            Some(target) if shifts(target) => break,
            Some(target) if target.overlaps(place) && !(target.access == Access::Write && is_sibling(target)) => break,
            _ => {}
        }
    }
    false
}
