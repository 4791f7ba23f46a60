//! The part of the graph that bears only on uses after a move.

use rustc_hash::FxHashMap;
use sysm_calculus::Span;
use sysm_calculus::flow::{self, Bid, Effect, Fact, Linear, PlaceId, Relation};
use sysm_facts::{
    Call, Comparison, Field, FieldId, Hint, Location, Locations, Object, Op, Passing, Path, Pointer, Sum, Symbol,
};

use super::Emitter;
use crate::Solved;
use crate::usage::Usage;

#[derive(Default)]
pub(super) struct Alarms {
    /// The function may move from something.
    pub are_possible: bool,
    /// The block before this one ended in a call that always throws.
    pub has_thrown: bool,
    pub casts: Vec<(Span, Span)>,
    /// For each named reference to an object with no place of its own, such as an element, a place that acts as one.
    pub proxies: FxHashMap<Pointer, PlaceId>,
    /// The pointers that are fields of others.
    fields: FxHashMap<Pointer, (Pointer, FieldId)>,
    /// Each number's place, and where a write makes it stale.
    numbers: Vec<(PlaceId, Locations)>,
    /// The number that the next write is known to assign.
    pub assigned: Option<u32>,
    /// The tracked objects that other code may refill.
    escaped: Vec<Object>,
}

impl Emitter<'_> {
    pub(super) fn prepare_alarms(&mut self) {
        let Solved { function, solution, .. } = self.solved;
        let may_take = |op: &Op| match op {
            Op::Call(call) => call.given().any(|(_, argument)| argument.cast.is_some()),
            _ => matches!(op, Op::Hint(Hint::Taken { .. })),
        };
        self.alarms.are_possible = function.ops.iter().any(|(op, _)| may_take(op));
        if !self.alarms.are_possible {
            return;
        }
        let named = (0..).map(Object).zip(&function.objects).filter(|(_, variable)| !variable.name.is_empty());
        let may_be_taken = named.filter(|(_, variable)| {
            self.solved.program.ty(variable.ty).is_some_and(|ty| ty.is_emptied_by_move || !ty.parts.is_empty())
        });
        self.tracked.extend(may_be_taken.map(|(object, _)| object));
        self.tracked.insert(Object::WORLD);
        let has_escaped = |object: &Object| function.node(*object).is_none() && self.exposure.escape(*object).is_some();
        self.alarms.escaped = self.tracked.iter().copied().filter(has_escaped).collect();
        self.alarms.escaped.sort();
        for (op, _) in &function.ops {
            if let &Op::Flow { into, from, path: Path::Field(field) } = op {
                self.alarms.fields.insert(into, (from, field));
            }
        }
        // A call earlier in the text may refill what a later operation names.
        for place in (0..solution.places().len()).filter(|&place| solution.places()[place].object == Object::WORLD) {
            self.place(place);
        }
        for number in &function.numbers {
            let place = self.new_variable(&format!("<{}>", number.name), Symbol::ANY);
            self.alarms
                .numbers
                .push((place, number.depends_on.iter().flat_map(|&at| solution.at(at).iter()).collect()));
        }
    }

    pub(super) fn bind(&mut self, at: Pointer, name: &str) {
        if self.alarms.are_possible && self.exactly(at).is_none() {
            let place = self.new_variable(name, Symbol::ANY);
            self.graph.push(Effect::Supply, place, self.span);
            self.alarms.proxies.insert(at, place);
        }
    }

    pub(super) fn proxy(&mut self, at: Pointer) -> Option<PlaceId> {
        self.alarms.proxies.get(&at).copied().or_else(|| {
            let (owner, field) = *self.alarms.fields.get(&at)?;
            let owner = self.proxy(owner)?;
            Some(self.field(owner, &self.solved.function.fields[field.index()]))
        })
    }

    /// The place at `path` below `at`, if a move would leave it without a value of type `ty`. Also whether that is
    /// all of the place, and not a base of it.
    fn emptiable(&mut self, at: Pointer, path: &[Field], ty: Symbol) -> Option<(PlaceId, bool)> {
        if !self.alarms.are_possible {
            return None;
        }
        let start = self.exactly(at)?;
        let place = path.iter().fold(start, |place, field| self.field(place, field));
        let own = self.places.ty(place);
        let known = self.solved.program.ty(if own == Symbol::ANY { ty } else { own });
        if known.is_some_and(|known| !known.is_emptied_by_move) {
            return None;
        }
        let is_whole = own == ty || own == Symbol::ANY || ty == Symbol::ANY;
        Some((place, is_whole))
    }

    /// A use that needs the value.
    pub(super) fn need(&mut self, at: Pointer, path: &[Field], ty: Symbol, span: Span) {
        if let Some((place, is_whole)) = self.emptiable(at, path, ty) {
            let effect = if is_whole { Effect::Demand(flow::Need::Read) } else { Effect::DemandCell };
            self.record_access(effect, place, span);
        }
    }

    pub(super) fn move_from(
        &mut self,
        at: Pointer,
        path: &[Field],
        ty: Symbol,
        name: Span,
        cast: Span,
    ) -> Option<PlaceId> {
        let (place, _) = self.emptiable(at, path, ty).filter(|&(_, is_whole)| is_whole)?;
        if self.places.ty(place) == Symbol::ANY && self.solved.program.ty(ty).is_some_and(|ty| ty.is_nullable) {
            self.graph.push(Effect::MaySupply, place, name);
        }
        self.take(flow::Site::new(place, name, Bid::Move));
        self.alarms.casts.push((name, cast));
        Some(place)
    }

    /// Does to each named argument what the callee is seen to do, and gives the places that it takes.
    pub(super) fn pass_arguments(&mut self, call: &Call) -> Vec<PlaceId> {
        let usages = self.analysis.derived.usages.get(self.solved.program, call.callee);
        let (nothing, mut taken) = (Usage::default(), Vec::new());
        for (slot, argument) in call.given() {
            let (Some(name), at) = (argument.name, argument.at) else { continue };
            let usage = usages.map(|usages| usages.get(&slot.into()).unwrap_or(&nothing));
            let cast = if argument.passing == Passing::Constant { None } else { argument.cast };
            let is_offered = argument.passing == Passing::Offered;
            let takes = match usage {
                Some(usage) if usage.may_decline && (call.may_refuse || !is_offered) => &[][..],
                Some(usage) => &usage.takes,
                None if is_offered && !call.may_refuse => &[Vec::new()],
                None => &[],
            };
            let takes = if cast.is_some() { takes } else { &[] };
            match usage {
                Some(usage) => {
                    let reads = usage.reads.iter().filter(|(path, _)| !takes.contains(path));
                    reads.for_each(|(path, ty)| self.need(at, path, *ty, name));
                }
                None if argument.passing == Passing::Constant => self.need_a_part(at, argument.ty, name),
                None => {}
            }
            // A method with no side effect on its object is only called to read it.
            if slot == 1 && usage.is_some_and(|usage| !usage.writes && usage.takes.is_empty()) {
                self.need_a_part(at, argument.ty, name);
            }
            let Some(cast) = cast else { continue };
            for path in takes {
                let ty = path.last().map_or(argument.ty, |field| field.ty);
                taken.extend(self.move_from(at, path, ty, name, cast));
            }
        }
        taken
    }

    fn need_a_part(&mut self, at: Pointer, ty: Symbol, span: Span) {
        if let Some((place, _)) = self.emptiable(at, &[], ty)
            && !self.solved.program.ty(ty).is_some_and(|ty| ty.is_nullable)
        {
            self.record_access(Effect::DemandCell, place, span);
        }
    }

    /// Something is written at `at`, but not to the places that the same call has `taken`.
    pub(super) fn may_refill(&mut self, at: Pointer, taken: &[PlaceId]) {
        if !self.alarms.are_possible {
            return;
        }
        let solution = self.solved.solution;
        let written = solution.at(at);
        let mut refilled = self.places_at(at);
        // Which global variables a callee writes is known better than its summary says.
        if matches!(self.solved.function.ops[self.op].0, Op::Call(_)) {
            let world = self.place(Object::WORLD.index());
            refilled.retain(|&place| place != world);
        }
        let own = self.proxy(at);
        refilled.extend(own);
        let own_root = own.and_then(|own| self.places.ancestry(own).last());
        let reaches_outside = solution.objects(written).any(Object::is_escape_root);
        for (&reference, &proxy) in self.alarms.proxies.iter().filter(|&(_, &proxy)| Some(proxy) != own_root) {
            let mut pairs = solution.at(reference).iter().flat_map(|one| written.iter().map(move |other| (one, other)));
            if pairs.any(|(one, other)| solution.overlap(one.place(), other.place())) {
                refilled.push(proxy);
            }
        }
        if reaches_outside {
            for object in self.alarms.escaped.clone() {
                refilled.push(self.place(object.index()));
            }
        }
        refilled.retain(|&place| taken.iter().all(|&taken| !self.places.overlap(place, taken)));
        refilled.sort();
        // Writing an element leaves alone what is known of its container.
        let invalidates = |written: Location, subject: Location| {
            solution.overlap(written.place(), subject.place())
                && !solution.object(written).is_escape_root()
                && (written.is_exact() || !subject.is_exact() || written.place() != subject.place())
        };
        let numbers = (0..).zip(&self.alarms.numbers).filter(|&(number, _)| Some(number) != self.alarms.assigned);
        let stale = numbers.filter(|(_, (_, subjects))| {
            subjects.iter().any(|subject| written.iter().any(|at| invalidates(at, subject)))
        });
        refilled.extend(stale.map(|(_, &(place, _))| place));
        for place in refilled {
            self.graph.push(Effect::MaySupply, place, self.span);
        }
    }

    fn linear(&self, sum: &Sum) -> Option<Linear> {
        let term = |linear: Linear, &(number, factor): &(u32, i64)| {
            Some(linear.add(factor, Linear::of(self.alarms.numbers.get(number as usize)?.0)))
        };
        sum.terms.iter().try_fold(Linear::default().plus(sum.constant), term)
    }

    pub(super) fn holds(&mut self, sum: &Sum, comparison: Comparison, truth: bool) {
        let relation = match comparison {
            Comparison::Equal => Relation::Equal,
            Comparison::Unequal => Relation::Unequal,
            Comparison::Less => Relation::Less,
            Comparison::AtLeast => Relation::AtLeast,
            Comparison::Greater => Relation::Greater,
            Comparison::AtMost => Relation::AtMost,
        };
        if let Some(linear) = self.linear(sum) {
            self.graph.fact(Fact::Holds(linear, if truth { relation } else { relation.negated() }));
        }
    }

    pub(super) fn becomes(&mut self, number: u32, sum: &Sum) {
        if let Some((&(place, _), linear)) = self.alarms.numbers.get(number as usize).zip(self.linear(sum)) {
            self.graph.fact(Fact::Becomes(place, linear));
            self.alarms.assigned = Some(number);
        }
    }
}
