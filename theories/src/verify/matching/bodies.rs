//! Proves two routines equivalent, piece by piece.
//!
//! At each cut between pieces, two paired variables are equal if both may yet be needed. Statements that are the same
//! but for the pairing keep that true. For the others, z3 shows it.

use std::cell::Cell;
use std::collections::BTreeSet;

use sysm_calculus::resolved::{Routine, RoutineKind, Stmt};

use super::guess;
use super::liveness::{Afterwards, Slots, has_no_holes, read_by};
use super::order::may_reorder;
use super::outline::Outline;
use super::pieces::{Piece, line_up, widenings};
use super::shape::{Shape, Token};
use crate::logic::{Sort, Terms};
use crate::symbolic::{Executor, Exit, Functions, Loops, Values};
use crate::unproved::Unproved;
use crate::verify::comparison::Comparison;

/// Each pair of so many statements is looked at.
const MOST_REORDERED: usize = 200;

type Blocks<'a> = [&'a [Stmt<'a>]; 2];

/// What stays the same from one pair of routines to the next.
pub(super) struct Setting<'a> {
    pub comparison: &'a Comparison<'a>,
    pub outlines: &'a [Outline<'a>; 2],
    /// Paired routines have the same code, and are taken to be equivalent.
    pub functions: &'a [Functions<'a>; 2],
    /// Whether a call may leave a hole in its callee, so that no variable can be taken to hold a value.
    pub calls_leave_holes: bool,
    /// The steps that are left for all pairs.
    pub steps: &'a Cell<u64>,
}

pub(super) struct Bodies<'a> {
    setting: &'a Setting<'a>,
    pair: [usize; 2],
    routines: [&'a Routine<'a>; 2],
    variables: Vec<[usize; 2]>,
    /// A number for each slot, which only its partner shares.
    numbers: [Vec<usize>; 2],
}

impl<'a> Bodies<'a> {
    pub fn new(setting: &'a Setting<'a>, pair: [usize; 2]) -> Self {
        let routines = [0, 1].map(|side| &setting.outlines[side].resolved.routines[pair[side]]);
        let variables = guess::variables(setting.outlines, pair);
        let count = routines[0].slot_count();
        let mut numbers = [0..count, count..count + routines[1].slot_count()].map(Vec::from_iter);
        variables.iter().for_each(|&[one, other]| numbers[1][other] = one);
        Bodies { setting, pair, routines, variables, numbers }
    }

    pub fn prove(&self) -> Result<(), Unproved> {
        let demands = |side: usize| Shape::of_demands(self.setting.outlines[side].resolved, self.routines[side]);
        if self.numbered(0, &demands(0)) != self.numbered(1, &demands(1)) {
            return Err(Unproved::MayDiffer);
        }
        let blocks = self.routines.map(|routine| &*routine.statements);
        if self.are_same(blocks) {
            return Ok(());
        }
        if self.setting.calls_leave_holes || !self.routines.into_iter().all(has_no_holes) {
            return Err(Unproved::MayHaveHoles);
        }
        let end = if self.routines[0].kind == RoutineKind::TopLevel { Exit::Next } else { Exit::Return };
        self.blocks(blocks, &self.routines.map(|routine| Afterwards::of(routine, end)))
    }

    fn numbered(&self, side: usize, shape: &Shape<'a>) -> Vec<Token<'a>> {
        shape.numbered(|slot| self.numbers[side][slot], |index| self.setting.functions[side].code(index))
    }

    fn head(&self, side: usize, statement: &Stmt<'a>) -> Vec<Token<'a>> {
        self.numbered(side, &Shape::of_head(self.setting.outlines[side].resolved, statement))
    }

    /// The blocks of two statements, if nothing else about the two differs.
    fn inner(&self, one: &'a Stmt<'a>, other: &'a Stmt<'a>) -> Option<impl Iterator<Item = Blocks<'a>>> {
        let blocks = one.blocks().zip(other.blocks()).map(|(one, other)| [&*one.statements, &*other.statements]);
        (self.head(0, one) == self.head(1, other)).then_some(blocks)
    }

    fn are_same(&self, [one, other]: Blocks<'a>) -> bool {
        let is_same = |(one, other)| self.inner(one, other).is_some_and(|mut inner| inner.all(|it| self.are_same(it)));
        one.len() == other.len() && one.iter().zip(other).all(is_same)
    }

    fn spend(&self, steps: u64) -> Result<(), Unproved> {
        self.setting.steps.set(self.setting.steps.get().saturating_sub(steps));
        if self.setting.steps.get() == 0 { Err(Unproved::OutOfSteps) } else { Ok(()) }
    }

    fn blocks(&self, blocks: Blocks<'a>, after: &[Afterwards; 2]) -> Result<(), Unproved> {
        let pieces = line_up(&[0, 1].map(|side| blocks[side].iter().map(|it| self.head(side, it)).collect()));
        let code = |piece: &Piece| [0, 1].map(|side| &blocks[side][piece[side].clone()]);
        let following = |piece: &Piece| {
            self.spend(self.pair.iter().zip(self.setting.outlines).map(|(&at, it)| it.heads[at].len() as u64).sum())?;
            Ok::<_, Unproved>([0, 1].map(|side| after[side].before(&blocks[side][piece[side].end..])))
        };
        let differing: Vec<usize> = (0..pieces.len()).filter(|&at| !self.are_same(code(&pieces[at]))).collect();
        let mut cuts = vec![0];
        for (done, &at) in differing.iter().enumerate() {
            let reached = cuts[cuts.len() - 1];
            if at < reached {
                continue;
            }
            cuts.extend(reached + 1..=at);
            let mut failure = None;
            if let [[one], [other]] = code(&pieces[at])
                && let Some(mut inner) = self.inner(one, other)
            {
                let after = following(&pieces[at])?;
                let within = [after[0].within(one), after[1].within(other)];
                match inner.try_for_each(|blocks| self.blocks(blocks, &within)) {
                    Ok(()) => continue,
                    Err(reason) => failure = Some(reason),
                }
            }
            let mut proved = None;
            for range in widenings(&cuts, &differing[done..], pieces.len()) {
                let piece = [0, 1].map(|side| pieces[range.start][side].start..pieces[range.end - 1][side].end);
                match following(&piece).and_then(|after| self.piece(code(&piece), &after)) {
                    Ok(()) => {
                        proved = Some(range);
                        break;
                    }
                    Err(reason) => _ = failure.get_or_insert_with(|| self.located(blocks, &piece, reason)),
                }
            }
            let Some(range) = proved else { return Err(failure.unwrap_or(Unproved::MayDiffer)) };
            cuts.truncate(cuts.partition_point(|&cut| cut <= range.start));
            cuts.push(range.end);
        }
        Ok(())
    }

    fn located(&self, blocks: Blocks<'a>, piece: &Piece, reason: Unproved) -> Unproved {
        let lines = [0, 1].map(|side| {
            let nearest = blocks[side].get(piece[side].start).or(blocks[side].last());
            let span = nearest.map_or(self.routines[side].span, |statement| statement.span);
            self.setting.functions[side].program.source().line(span.start)
        });
        Unproved::AtLines { lines, reason: Box::new(reason) }
    }

    fn piece(&self, code: Blocks<'a>, after: &[Afterwards; 2]) -> Result<(), Unproved> {
        if self.is_reordered(code, &after[0]) { Ok(()) } else { self.by_solver(code, after) }
    }

    fn is_reordered(&self, [one, other]: Blocks<'a>, after: &Afterwards) -> bool {
        if one.len() != other.len() || one.len() > MOST_REORDERED {
            return false;
        }
        let mut free = Vec::from_iter(0..other.len());
        let position = |statement| {
            let at = free.iter().position(|&at| self.are_same([std::slice::from_ref(statement), &other[at..=at]]))?;
            Some(free.remove(at))
        };
        let moved_to: Option<Vec<usize>> = one.iter().map(position).collect();
        moved_to.is_some_and(|moved_to| may_reorder(&self.setting.outlines[0], one, &moved_to, after))
    }

    /// First leaves alone the paired functions that both sides may call, and then follows those too.
    fn by_solver(&self, code: Blocks<'a>, after: &[Afterwards; 2]) -> Result<(), Unproved> {
        let [one, other] = [0, 1].map(|side| {
            let (outline, mut named) = (&self.setting.outlines[side], Vec::new());
            for statement in code[side] {
                statement.walk(&mut |each| named.extend(Shape::of_head(outline.resolved, each).functions()));
            }
            let codes = outline.reachable_from(named).into_iter().map(|index| self.setting.functions[side].code(index));
            BTreeSet::from_iter(codes)
        });
        let common = &one & &other;
        self.in_step(code, after, &common)
            .or_else(|reason| if common.is_empty() { Err(reason) } else { self.in_step(code, after, &BTreeSet::new()) })
    }

    fn in_step(&self, code: Blocks<'a>, after: &[Afterwards; 2], opaque: &BTreeSet<i128>) -> Result<(), Unproved> {
        let Setting { comparison, functions, steps, .. } = self.setting;
        let fuel = comparison.fuel().min(steps.get());
        let terms = &Terms::linear(fuel);
        let values = Values { terms, numbers_inputs: false };
        let needed = [0, 1].map(|side| after[side].needed_before(code[side]));
        let shared = self.both_in([&needed[0], &needed[1]]);
        let unknown = |slot: usize, live: &Slots| live.contains(&slot).then(|| terms.variable(Sort::Int, None));
        let mut starts = [0, 1]
            .map(|side| Vec::from_iter((0..self.routines[side].slot_count()).map(|slot| unknown(slot, &needed[side]))));
        for &[one, other] in &shared {
            starts[1][other] = starts[0][one];
        }
        let closure = terms.variable(Sort::Int, None);
        let [one, other] = [0, 1].map(|side| {
            let executor = Executor::new(values, &functions[side], true, Loops::Summarise).leaving_alone(opaque);
            executor.piece(self.pair[side], code[side], &starts[side], closure, after[side].end)
        });
        let exits_differ = terms.any(Exit::ALL.map(|exit| {
            values.exits_differ([&one, &other], exit, &self.both_in([after[0].at(exit), after[1].at(exit)]))
        }));
        // Invariants are dear, and seldom exist where one side reads a value that the other lacks.
        let lacks_context = |side: usize| {
            let mut read = read_by(code[side]);
            shared.iter().for_each(|pair| _ = read.remove(&pair[side]));
            !read.is_empty()
        };
        let allowed = comparison.solver_steps().get().min(steps.get());
        let left = Cell::new(allowed);
        let verdict = if !one.run.loops.is_empty() && (0..2).any(lacks_context) {
            Err(Unproved::MayDiffer)
        } else {
            comparison.agree(terms, &left, [&one.run, &other.run], exits_differ, one.run.loops.len() == 1)
        };
        let spent = self.spend(allowed - left.get() + fuel - terms.fuel_left());
        verdict.map_err(|reason| spent.err().unwrap_or(reason))
    }

    fn both_in(&self, live: [&Slots; 2]) -> Vec<[usize; 2]> {
        self.variables.iter().copied().filter(|[one, other]| live[0].contains(one) && live[1].contains(other)).collect()
    }
}
