//! Alarms that are raised or dismissed by way of a view, or by what a callee is seen to do.

use sysm_base::flow::{Effect, PlaceId};
use sysm_facts::{Call, Hint, Location, Need, Object, Op, Pointer, Storage, Symbol};

use super::emitter::Emitter;
use crate::solved::Solved;

impl Emitter<'_> {
    /// A read through `at`, which points into one variable. A move of that variable leaves nothing there to read,
    /// unless its parts stay where they are, and their new owner lasts.
    pub(super) fn need_owner(&mut self, at: Pointer) {
        let Solved { program, function, solution, .. } = self.solved;
        let is_heir = |heir: Location| {
            let mut others = solution.objects(solution.at(at)).filter(|&other| other != solution.object(heir));
            others.any(|other| solution.heirs[other.index()].contains(heir))
        };
        let mut origins = solution.at(at).iter().filter(|&location| !is_heir(location));
        let (Some(origin), None) = (origins.next(), origins.next()) else { return };
        let ty = solution.type_of(function, origin.place());
        let is_emptied = program.ty(ty).is_some_and(|ty| {
            ty.is_emptied_by_move
                && !ty.is_nullable
                && (!ty.has_stable_parts || self.are_parts_lost(solution.object(origin)))
        });
        if self.alarms.are_possible
            && !origin.is_exact()
            && is_emptied
            && self.tracked.contains(&solution.object(origin))
        {
            let place = self.place(origin.place());
            self.record_access(Effect::DemandCell, place, self.span);
        }
    }

    /// A read through a named reference needs its owner, if a move would empty a value of its type.
    pub(super) fn need_owner_of_reference(&mut self, at: Pointer, ty: Symbol) {
        if self.alarms.proxies.contains_key(&at) && self.solved.program.ty(ty).is_some_and(|ty| ty.is_emptied_by_move) {
            self.need_owner(at);
        }
    }

    pub(super) fn may_refill_fields(&mut self, at: Pointer) {
        if self.alarms.are_possible
            && let Some(place) = self.exactly(at)
        {
            for (_, field) in self.places.fields_of(place) {
                self.graph.push(Effect::MaySupply, field, self.span);
            }
        }
    }

    /// The object at `at` is about to be moved. If that is into a parameter, only what the callee uses is needed.
    pub(super) fn need_what_the_callee_does(&mut self, at: Pointer) -> Option<()> {
        let Solved { program, function, .. } = self.solved;
        let mut rest = function.ops[self.op + 1..].iter().map(|(op, _)| op);
        let to = match *rest.next()? {
            Op::Move { from, to, .. } if from == at => to,
            _ => return None,
        };
        let statement = function.statements.iter().find(|&&(first, _)| first as usize > self.op);
        let length = statement.map_or(usize::MAX, |&(first, _)| first as usize - self.op);
        let (call, slot) = rest.take(length).find_map(|op| match op {
            Op::Call(call) => Some((call, call.given().find(|(_, argument)| argument.at == to)?.0)),
            _ => None,
        })?;
        let usage = self.derived.usages.get(program, call.callee)?.get(&slot.into()).cloned().unwrap_or_default();
        let taken = usage.takes.iter().map(|path| (path.clone(), path.last().map_or(Symbol::ANY, |field| field.ty)));
        for (path, ty) in usage.reads.iter().cloned().chain(taken) {
            self.need(at, &path, ty, self.span);
        }
        self.may_refill_fields(at);
        Some(())
    }

    /// Applies what `call` writes to global variables, except the places that it has `taken`, and whether it throws.
    pub(super) fn apply_side_effects(&mut self, call: &Call, taken: &[PlaceId]) {
        if !self.alarms.are_possible {
            return;
        }
        let side_effects = self.derived.side_effects.of_call(self.solved.program, call);
        let world = self.place(Object::WORLD.index());
        for (global, place) in self.places.fields_of(world) {
            let is_taken = taken.iter().any(|&taken| self.places.overlap(place, taken));
            if !is_taken && side_effects.globals.as_ref().is_none_or(|globals| globals.contains(&global)) {
                self.graph.push(Effect::MaySupply, place, self.span);
            }
        }
        if side_effects.always_throws {
            // If the edge to a handler follows at once, only the block that falls through is unreachable.
            self.alarms.has_thrown = self.is_before_handler();
            if !self.alarms.has_thrown {
                self.end_alarms();
            }
        }
    }

    /// Whether the edge that an exception takes follows this operation at once.
    pub(super) fn is_before_handler(&self) -> bool {
        let function = self.solved.function;
        let block = &function.blocks[function.blocks.partition_point(|block| block.ops.end as usize <= self.op)];
        let is_no_op =
            |(op, _): &(Op, _)| matches!(op, Op::Read { need: Need::Alive, .. } | Op::Hint(Hint::Taken { .. }));
        block.successors.len() > 1 && function.ops[self.op + 1..block.ops.end as usize].iter().all(is_no_op)
    }

    /// Whether the parts of `object` end with the statement that moves from it, and this is another one.
    fn are_parts_lost(&self, object: Object) -> bool {
        let Solved { function, solution, .. } = self.solved;
        let is_passing = |heir: Object| {
            function.node(heir).is_none()
                && function.storage(heir) == Storage::Temporary
                && self.exposure.escape(heir).is_none()
        };
        let statement = function.statements.iter().rfind(|&&(first, _)| first as usize <= self.op);
        let earlier = &function.ops[statement.map_or(0, |&(first, _)| first as usize)..self.op];
        let mut heirs = solution.objects(&solution.heirs[object.index()]).peekable();
        heirs.peek().is_some()
            && heirs.all(is_passing)
            && !earlier.iter().any(|(op, _)| matches!(op, Op::Hint(Hint::Taken { .. })))
    }

    /// No run gets past here, so every place may as well be refilled, which silences later alarms.
    pub(super) fn end_alarms(&mut self) {
        let mut tracked = Vec::from_iter(self.tracked.iter().copied());
        tracked.sort();
        let mut places = Vec::from_iter(tracked.into_iter().map(|object| self.place(object.index())));
        places.extend(self.alarms.proxies.values());
        places.sort();
        for place in places {
            self.graph.push(Effect::MaySupply, place, self.span);
        }
    }
}
