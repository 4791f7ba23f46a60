//! The part of the graph that bears only on uses after a move.

use sysm_base::flow::{Bid, Effect, Fact, PlaceId, Term};
use sysm_base::{Span, flow};
use sysm_facts::{Call, Field, Invoker, Location, Locations, Number, Object, Op, Passing, Path, Pointer, Symbol};

use super::emitter::{Dependence, Emitter};
use crate::solved::Solved;
use crate::usage::Usage;

impl Emitter<'_> {
    pub(super) fn prepare_alarms(&mut self) {
        let Solved { function, solution, .. } = self.solved;
        self.alarms.are_possible = function.may_take();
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
        self.alarms.numbers = function.numbers.iter().map(|number| self.dependence(number)).collect();
    }

    fn dependence(&self, number: &Number) -> Dependence {
        let solution = self.solved.solution;
        let subjects = Locations::from_iter(number.depends_on.iter().flat_map(|&at| solution.at(at).iter()));
        let is_own = |at: &Location| !solution.object(*at).is_escape_root();
        let wholes = subjects.iter().filter(|at| at.is_exact() && is_own(at));
        let elements = Locations::from_iter(wholes.map(|whole| Location::inside(whole.place())));
        let is_more = |at: &Location| {
            let mut others = subjects.iter().filter(|&other| other != Location::exactly(at.place()));
            !elements.contains(*at) || others.any(|other| solution.overlap(other.place(), at.place()))
        };
        let stale_at = self.solved.overlapping(&subjects).iter().filter(is_own).filter(is_more).collect();
        Dependence { stale_at, elements }
    }

    pub(super) fn bind(&mut self, at: Pointer, name: &str) {
        if self.alarms.are_possible && self.exactly(at).is_none() {
            let place = self.new_variable(name, Symbol::ANY);
            self.graph.push(Effect::Supply, place, self.span);
            self.alarms.proxies.insert(at, place);
            self.alarms.refilled_at.insert(at, self.solved.overlapping(self.solved.solution.at(at)));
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

    pub(super) fn move_from(&mut self, at: Pointer, ty: Symbol, cast: Span) {
        if let Some((place, true)) = self.emptiable(at, &[], ty) {
            self.consume(place, ty, self.span, cast);
        }
    }

    fn consume(&mut self, place: PlaceId, ty: Symbol, name: Span, cast: Span) {
        if self.places.ty(place) == Symbol::ANY && self.solved.program.ty(ty).is_some_and(|ty| ty.is_nullable) {
            self.graph.push(Effect::MaySupply, place, name);
        }
        self.take(flow::Site::new(place, name, Bid::Move));
        self.alarms.casts.push((name, cast));
    }

    /// Does to each named argument what the callee is seen to do, and gives the places that it takes.
    pub(super) fn pass_arguments(&mut self, call: &Call) -> Vec<PlaceId> {
        let usages = self.derived.usages.get(self.solved.program, call.callee);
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
                let Some((place, true)) = self.emptiable(at, path, ty) else { continue };
                if usage.is_some_and(|usage| usage.renews.contains(path)) {
                    self.graph.push(Effect::MaySupply, place, name);
                }
                taken.push(place);
                if is_offered && usage.is_some_and(|usage| usage.may_throw_first) && self.is_before_handler() {
                    self.alarms.taken_on_return.push((place, ty, name, cast));
                } else {
                    self.consume(place, ty, name, cast);
                }
            }
        }
        taken
    }

    /// A closure is run by `invoker`. Twice is enough to show what a further round would.
    pub(super) fn run_closure(&mut self, call: &Call, invoker: Invoker) {
        if self.derived.usages.is_repeated(self.solved.program, invoker) {
            let mut first = call.clone();
            first.arguments.iter_mut().flatten().for_each(|argument| argument.name = Some(self.span));
            self.pass_arguments(&first);
        } else if invoker != Invoker::Once {
            return;
        }
        self.pass_arguments(call);
    }

    /// What the call at the end of the block before does only if it doesn't throw.
    pub(super) fn return_from_call(&mut self) {
        for (place, ty, name, cast) in std::mem::take(&mut self.alarms.taken_on_return) {
            self.consume(place, ty, name, cast);
        }
        if std::mem::take(&mut self.alarms.has_thrown) {
            self.end_alarms();
        }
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
        for (reference, &proxy) in self.alarms.proxies.iter().filter(|&(_, &proxy)| Some(proxy) != own_root) {
            if self.alarms.refilled_at[reference].common(written).next().is_some() {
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
        for place in refilled {
            self.graph.push(Effect::MaySupply, place, self.span);
        }
        // A hint excuses a later use, and changes nothing.
        if !matches!(self.solved.function.ops[self.op].0, Op::Hint(_)) {
            self.forget_numbers(written);
        }
    }

    fn forget_numbers(&mut self, written: &Locations) {
        for (index, &Number { scalar, .. }) in self.solved.function.numbers.iter().enumerate() {
            let Dependence { stale_at, elements } = &self.alarms.numbers[index];
            let [meets_subject, meets_element] = [stale_at, elements].map(|own| written.common(own).next().is_some());
            let value = if meets_subject && Some(scalar) != self.alarms.assigned {
                Term::Unknown
            } else if meets_element && scalar.bounds.is_some() {
                // Writing an element leaves alone what is known of its container, but an empty one has no element.
                Term::If(Box::new([Term::Scalar(scalar), Term::Scalar(scalar), Term::Unknown]))
            } else {
                continue;
            };
            self.know(Fact::Becomes(scalar, value));
        }
    }

    pub(super) fn know(&mut self, fact: Fact) {
        if self.alarms.are_possible {
            let world = self.place(Object::WORLD.index());
            self.graph.fact(fact, world);
        }
    }
}
