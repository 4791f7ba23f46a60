//! The operations that C++'s uses become.
//!
//! Two questions are asked of one graph, and they err in opposite directions. A copy has to stay for
//! any use that *may* follow, and an alarm needs a use that *does*. So an uncertain use is a
//! possible demand, which keeps copies and raises no alarm, and an uncertain write is a possible
//! supply, which silences alarms and frees no copy.

use sysm_calculus::Span;
use sysm_calculus::flow::{Effect, Need, PlaceId};

use super::memory::{Fit, HIDDEN, Loc, Locs, Value, WORLD};
use super::{Lowering, Slot};
use crate::clang::Type;
use crate::types::Family;

#[derive(Clone, Copy)]
pub(super) struct Touch {
    pub effect: Effect,
    pub place: usize,
    pub span: Span,
}

const POSSIBLE: Effect = Effect::Demand(Need::Possible);
const READ: Effect = Effect::Demand(Need::Read);

impl<'u> Lowering<'_, 'u> {
    pub(super) fn place_id(&mut self, place: usize) -> PlaceId {
        if let Some(&id) = self.walk.place_ids.get(&place) {
            return id;
        }
        let entry = &self.memory.places[place];
        let id = match entry.parent.zip(entry.field) {
            Some((parent, field)) => {
                let parent = self.place_id(parent);
                self.walk.graph.distinct_field(parent, &field.name())
            }
            None => {
                let id = self.walk.graph.variable(&self.memory.roots[entry.root].name);
                self.walk.graph.supply_on_entry(id);
                id
            }
        };
        self.walk.place_ids.insert(place, id);
        id
    }

    pub(super) fn touch(&mut self, effect: Effect, place: usize, span: Span) {
        self.record(effect, place, span);
        if matches!(effect, Effect::Supply | Effect::MaySupply) {
            self.refill_elements(place, span);
        }
    }

    /// Adds the operation alone, without what follows from it for the elements of `place`.
    pub(super) fn record(&mut self, effect: Effect, place: usize, span: Span) {
        let is_write = matches!(effect, Effect::Supply | Effect::MaySupply);
        if is_write && self.memory.places[place].ty.is_some_and(|ty| effect == Effect::Supply || !ty.is_class()) {
            self.forget_observations(place, span);
        }
        let entry = &self.memory.places[place];
        // Nothing is moved from a number or from the world, though conditions are about numbers, and an alias has some.
        let is_aliased = self.walk.aliases.iter().any(|alias| alias.root == entry.root);
        if entry.ty.is_some_and(|ty| is_write || is_aliased || ty.is_class() || ty.element().is_some())
            && entry.root > HIDDEN
        {
            let id = self.place_id(place);
            self.walk.graph.push(effect, id, span);
            self.walk.touches.push(Touch { effect, place, span });
        }
    }

    pub(super) fn may_use(&mut self, locs: &Locs, span: Span) {
        locs.iter().for_each(|loc| self.touch(POSSIBLE, loc.place, span));
    }

    /// Demands the object, and everything that it leads to.
    pub(super) fn mention(&mut self, value: &Value, span: Span) {
        self.may_use(&(&value.at | &self.memory.reach(&value.to)), span);
    }

    /// Whether a move leaves an object of this type without its value.
    pub(super) fn is_emptied_by_move(&self, ty: Type<'u>) -> bool {
        let types = &self.context.types;
        !ty.is_const()
            && (types.gains(ty)
                || (matches!(types.shape(ty).family, Family::Stream | Family::Unknown)
                    && ty.is_class()
                    && !ty.is_plain_data()))
    }

    pub(super) fn is_smart_pointer(&self, place: usize) -> bool {
        let family = self.memory.places[place].ty.map(|ty| self.context.types.shape(ty).family);
        matches!(family, Some(Family::Unique | Family::Shared))
    }

    /// A use that needs the value. A smart pointer that was moved from is null, which is a value.
    pub(super) fn read(&mut self, value: &Value, span: Span) {
        if let Some(loc) = value.followed().filter(|loc| !self.is_smart_pointer(loc.place)) {
            self.read_at(loc, value.name.unwrap_or(span));
        }
        self.mention(value, span);
    }

    pub(super) fn read_at(&mut self, loc: Loc, span: Span) {
        if self.memory.places[loc.place].ty.is_some_and(|ty| self.is_emptied_by_move(ty.plain())) {
            self.touch(if loc.fit == Fit::Whole { READ } else { Effect::DemandCell }, loc.place, span);
        }
    }

    pub(super) fn may_refill(&mut self, locs: &Locs, span: Span) {
        self.may_use(locs, span);
        locs.iter().for_each(|loc| self.touch(Effect::MaySupply, loc.place, span));
    }

    /// A write that replaces the whole value.
    pub(super) fn refill(&mut self, target: &Value, span: Span) {
        let is_certain = !target.is_indirect && self.walk.unsequenced == 0 && self.walk.opaque == 0;
        match target.only().filter(|loc| is_certain && loc.fit == Fit::Whole && target.name.is_some()) {
            Some(loc) => {
                // An object that was moved from can be refilled field by field.
                for owner in self.memory.ancestry(loc.place).skip(1).collect::<Vec<_>>() {
                    self.touch(Effect::MaySupplyCell, owner, span);
                }
                self.touch(Effect::Supply, loc.place, span);
            }
            None => self.may_refill(&target.at, span),
        }
    }

    /// Lets the objects `at` point to `pointees`.
    pub(super) fn store(&mut self, at: &Locs, pointees: &Locs) {
        if at.is_empty() {
            return self.escape(WORLD, pointees);
        }
        for &target in at {
            if self.memory.places[target.place].ty.is_none_or(|ty| self.may_hold_pointers(ty)) {
                let root = self.memory.root_of(target);
                self.memory.hold(root, pointees.iter().copied());
                if let Some(Slot::Beyond(input)) = self.memory.roots[root].slot
                    && pointees.iter().any(|&loc| self.memory.root_of(loc) == root)
                    && !self.walk.relinked.contains(&input)
                {
                    self.walk.relinked.push(input);
                }
            }
        }
    }

    /// Lets each of the objects point to the others.
    pub(super) fn relink(&mut self, objects: &Locs) {
        for &target in objects {
            let root = self.memory.root_of(target);
            let is_local = self.memory.roots[root].slot.is_none();
            let others = objects.iter().copied().filter(|&loc| !is_local || self.memory.root_of(loc) != root);
            self.store(&Locs::from([target]), &others.collect());
        }
    }

    /// Other code runs, which may refill any variable that it has been given the address of.
    pub(super) fn may_refill_escaped(&mut self, span: Span) {
        if !self.has_moves {
            return;
        }
        self.refill_outside_elements(span);
        let memory = &self.memory;
        let handed = memory.handed.iter().filter(|(reliance, _)| !reliance.is_assumed).flat_map(|(_, given)| given);
        let kept = memory.roots.iter().filter(|root| root.slot.is_some()).flat_map(|root| &root.holds);
        let is_variable = |loc: &Loc| memory.roots[memory.root_of(*loc)].slot.is_none();
        for loc in kept.chain(handed).copied().filter(is_variable).collect::<Locs>() {
            self.touch(Effect::MaySupply, loc.place, span);
        }
    }

    pub(super) fn escape(&mut self, into: usize, pointees: &Locs) {
        self.memory.hold(into, pointees.iter().copied());
    }

    pub(super) fn may_hold_pointers(&self, ty: Type<'u>) -> bool {
        let types = &self.context.types;
        !ty.is_inert()
            && (types.facts(ty).holds_pointers() || types.facts(ty).points_opaquely || types.shape(ty).is_open)
    }

    /// Something happens that might release or count a shared object, which each share in scope has kept alive.
    pub(super) fn disturb_shares(&mut self, span: Span) {
        for root in self.walk.scope.clone() {
            let root = &self.memory.roots[root];
            if root.is_owned && !root.is_quiet_share && root.ty.is_some_and(|ty| self.context.types.facts(ty).shares) {
                let place = root.place;
                let id = self.place_id(place);
                self.walk.graph.push(Effect::Demand(Need::Alive), id, span);
                self.walk.touches.push(Touch { effect: POSSIBLE, place, span });
            }
        }
    }

    /// Lowers operands that may run in any order. Each then follows the moves of all the others.
    /// Unless `is_undefined`, the standard fixes the order, and only compilers are doubted.
    pub(super) fn unsequenced<T>(
        &mut self,
        count: usize,
        is_undefined: bool,
        mut lower: impl FnMut(&mut Self, usize) -> T,
    ) -> Vec<T> {
        let mut starts = Vec::with_capacity(count + 1);
        self.walk.unsequenced += u32::from(count > 1);
        let results = (0..count).map(|index| {
            starts.push(self.walk.touches.len());
            lower(self, index)
        });
        let results = results.collect();
        self.walk.unsequenced -= u32::from(count > 1);
        starts.push(self.walk.touches.len());
        let (mut later_takes, mut repeated) = (Vec::new(), Vec::new());
        for operand in starts.windows(2).rev() {
            let touches = &self.walk.touches[operand[0]..operand[1]];
            let races = |touch: &&Touch| later_takes.iter().any(|&taken| self.memory.overlap(taken, touch.place));
            repeated.extend(touches.iter().filter(races).copied());
            later_takes.extend(
                touches.iter().filter(|touch| matches!(touch.effect, Effect::Take(_))).map(|touch| touch.place),
            );
        }
        for Touch { effect, place, span } in repeated {
            let is_definite = is_undefined
                && (effect == READ || (matches!(effect, Effect::Take(_)) && !self.is_smart_pointer(place)));
            self.touch(if is_definite { Effect::Demand(Need::Unsequenced) } else { POSSIBLE }, place, span);
        }
        results
    }
}
