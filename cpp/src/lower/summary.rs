//! What a caller needs to know of a function whose body is visible.

use rustc_hash::FxHashMap;
use sysm_calculus::Span;
use sysm_calculus::flow::{Effect, Need};

use super::Lowering;
use super::memory::{HIDDEN, Locs, UNSEEN, WORLD};
use crate::clang::{Cursor, Node, Type};
use crate::context::Context;
use crate::linkage::{Fate, Handover, Reliance};
use crate::reason::Reason;

/// Something that a function is given.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Input<'u> {
    This,
    Parameter(usize),
    Capture(Cursor<'u>),
    /// The `this` that a lambda captures.
    EnclosingThis,
}

impl Input<'_> {
    pub fn handover(self, function: u64, is_deep: bool) -> Option<Handover> {
        match self {
            Input::This => Some(Handover { function, position: 0, is_deep }),
            Input::Parameter(index) => Some(Handover { function, position: index as u32 + 1, is_deep }),
            Input::Capture(_) | Input::EnclosingThis => None,
        }
    }
}

/// Memory that outlives a call.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Slot<'u> {
    World,
    /// Whatever a function without a visible body keeps.
    Unseen,
    /// The object that an input refers to.
    Referent(Input<'u>),
    /// All that the input's pointers lead to.
    Beyond(Input<'u>),
}

impl Slot<'_> {
    pub(super) fn as_escape(self) -> usize {
        if self == Slot::Unseen { UNSEEN } else { WORLD }
    }
}

/// What a function does with the object that an input refers to.
#[derive(Default)]
pub(crate) struct Usage<'u> {
    /// The fields that it needs the value of, as paths, and doesn't write itself.
    pub reads: Vec<Vec<Cursor<'u>>>,
    pub writes: bool,
    pub moves: bool,
    /// It moves from the whole object.
    pub moves_all: bool,
    /// The fields that it moves from, as paths.
    pub moved_fields: Vec<Vec<Cursor<'u>>>,
    /// It gives the object a new value after its last move.
    pub restores: bool,
    /// A condition comes before its first move.
    pub may_decline: bool,
}

#[derive(Default)]
pub(crate) struct Summary<'u> {
    /// The first may come to point to the second.
    pub stores: Vec<(Slot<'u>, Slot<'u>)>,
    /// What it gives to functions of other translation units.
    pub handovers: Vec<(Reliance, Slot<'u>)>,
    /// Whose elements it may pass to another owner, and as what type. `None` is a local that has been pointed into.
    pub relocated: Vec<(Option<Slot<'u>>, Type<'u>)>,
    /// The types of the objects outside it that it may change; `None` for any. Noted only when aliases are wanted.
    pub changed_outside: Vec<Option<Type<'u>>>,
    /// It can tell an argument that it takes as const from a copy.
    pub sees_through_const: bool,
    /// The inputs whose pointees it may point at each other.
    pub relinked: Vec<Input<'u>>,
    /// What the result may point or refer to.
    pub returns: Vec<Slot<'u>>,
    pub usages: FxHashMap<Input<'u>, Usage<'u>>,
    /// The reference parameters that are used for nothing but one copy, which an rvalue would turn into a move.
    pub only_copied: Vec<usize>,
    /// The smart pointers, taken by value, that it only looks through.
    pub only_dereferenced: Vec<usize>,
}

impl<'u> Summary<'u> {
    /// What may outlive the call, other than in its result.
    pub fn kept(&self) -> impl Iterator<Item = Slot<'u>> {
        let unproved = self.handovers.iter().filter(|(reliance, _)| !reliance.is_assumed);
        self.stores.iter().map(|&(_, kept)| kept).chain(unproved.map(|&(_, given)| given))
    }

    /// The same for other translation units, which know the function as `function`.
    pub fn fates(&self, function: u64) -> Vec<(Handover, Fate)> {
        let stores = self
            .stores
            .iter()
            .map(|&(keeper, kept)| (kept, if keeper == Slot::Unseen { Fate::MaybeKept } else { Fate::Kept }));
        let handovers = self.handovers.iter().map(|&(reliance, given)| (given, Fate::PassedOn(reliance)));
        let fate = |(slot, fate)| match slot {
            Slot::Referent(input) => Some((input.handover(function, false)?, fate)),
            Slot::Beyond(input) => Some((input.handover(function, true)?, fate)),
            _ => None,
        };
        let relinked = self.relinked.iter().map(|&input| (Slot::Beyond(input), Fate::MaybeKept));
        stores.chain(handovers).chain(relinked).filter_map(fate).collect()
    }
}

pub(crate) fn summarise<'u>(context: &Context<'u>, function: &Node<'u>) -> Option<Summary<'u>> {
    let mut lowering = Lowering::run(context, function)?;
    lowering.hide_suspects();
    Some(lowering.summary())
}

impl<'u> Lowering<'_, 'u> {
    fn summary(&self) -> Summary<'u> {
        let (memory, mut summary) =
            (&self.memory, Summary { returns: self.slots_within(&self.returned), ..Summary::default() });
        for root in &memory.roots {
            let Some(keeper) = root.slot else { continue };
            let is_given = |kept: &Slot<'u>| match (keeper, *kept) {
                (Slot::Referent(one) | Slot::Beyond(one), Slot::Beyond(other)) => one == other,
                (Slot::World | Slot::Unseen, Slot::World | Slot::Unseen) => true,
                _ => false,
            };
            summary.stores.extend(
                self.slots_within(&root.holds).into_iter().filter(|kept| !is_given(kept)).map(|kept| (keeper, kept)),
            );
        }
        let is_unknown = self.walk.is_confused || (self.context.refs && self.varies_between_builds());
        summary.changed_outside.extend(self.walk.changed_outside.iter().chain(is_unknown.then_some(&None)));
        summary.sees_through_const = self.walk.sees_through_const;
        summary.relinked.clone_from(&self.walk.relinked);
        for (&reliance, given) in &memory.handed {
            summary.handovers.extend(self.slots_within(&memory.reach(given)).into_iter().map(|slot| (reliance, slot)));
        }
        summary.relocated = self.relocations();
        let is_write = |effect| matches!(effect, Effect::Supply | Effect::MaySupply);
        let written: Vec<usize> =
            self.walk.touches.iter().filter(|touch| is_write(touch.effect)).map(|touch| touch.place).collect();
        for touch in &self.walk.touches {
            let Some(Slot::Referent(input)) = memory.roots[memory.places[touch.place].root].slot else { continue };
            let usage = summary.usages.entry(input).or_default();
            let is_move = matches!(touch.effect, Effect::Take(_))
                && self.walk.moves.iter().any(|written| written.name == touch.span);
            usage.writes |= is_write(touch.effect);
            let path = || {
                let mut path: Vec<_> =
                    memory.ancestry(touch.place).filter_map(|place| memory.places[place].field).collect();
                path.reverse();
                path
            };
            if is_move {
                let before = Span::new(self.span.start, touch.span.start.max(self.span.start));
                usage.may_decline |= !usage.moves
                    && self.text.words(before).any(|word| matches!(word, "if" | "switch" | "?" | "for" | "while"));
                usage
                    .moved_fields
                    .extend(Some(path()).filter(|path| !path.is_empty() && !usage.moved_fields.contains(path)));
            }
            usage.restores = !is_move && (usage.restores || (usage.moves && touch.effect == Effect::Supply));
            usage.moves |= is_move;
            usage.moves_all |= is_move && memory.places[touch.place].parent.is_none();
            if matches!(touch.effect, Effect::Demand(Need::Read) | Effect::Take(_))
                && !written.iter().any(|&place| memory.overlap(place, touch.place))
            {
                let path = path();
                if !usage.reads.contains(&path) {
                    usage.reads.push(path);
                }
            }
        }
        let kept = memory.reach(
            &memory
                .roots
                .iter()
                .filter(|root| root.slot.is_some())
                .flat_map(|root| &root.holds)
                .chain(&self.returned)
                .chain(memory.handed.values().flatten())
                .copied()
                .collect(),
        );
        for (index, parameter) in self.parameters().enumerate() {
            let root = memory.variables[&parameter.cursor];
            let (uses, place) = (memory.last_uses[root], memory.roots[root].place);
            if kept.iter().any(|&loc| memory.root_of(loc) == root) || self.walk.is_confused {
                continue;
            }
            let is_plain = |reason: &Reason| matches!(reason, Reason::NotOwned | Reason::Const);
            let copies =
                self.walk.copies.iter().filter(|copy| copy.place == place && copy.reasons.iter().all(is_plain));
            summary.only_copied.extend((uses.all == 1 && copies.count() == 1 && !self.has_loop()).then_some(index));
            summary.only_dereferenced.extend((uses.all == uses.through).then_some(index));
        }
        summary
    }

    fn relocations(&self) -> Vec<(Option<Slot<'u>>, Type<'u>)> {
        let (memory, result) = (&self.memory, self.function.ty().result());
        let keepers = memory.roots.iter().filter(|root| root.slot.is_some_and(|slot| slot != Slot::Unseen));
        let kept = memory.reach(&keepers.flat_map(|root| &root.holds).copied().collect());
        // A return moves a local without saying so.
        let returned = kept.iter().filter(|&&loc| memory.roots[memory.root_of(loc)].slot.is_none()).filter_map(|loc| {
            let ty = memory.places[loc.place].ty?;
            (result.is_class() && self.context.types.may_trade_elements(ty, result)).then_some((loc.place, ty))
        });
        let outlasting = memory.relocated.iter().copied().chain(returned).filter_map(|(place, ty)| {
            let (root, is_kept) = (memory.places[place].root, kept.iter().any(|loc| memory.overlap(loc.place, place)));
            let slot = memory.roots[root].slot.filter(|_| root != HIDDEN);
            (slot.is_some() || root == HIDDEN || is_kept).then_some((slot, ty))
        });
        outlasting.collect()
    }

    fn has_loop(&self) -> bool {
        self.text
            .words(self.span)
            .any(|word| matches!(word, "for" | "while" | "goto" | "static" | "decltype" | "constexpr"))
    }

    /// The slots that `from` leads to through local variables alone.
    fn slots_within(&self, from: &Locs) -> Vec<Slot<'u>> {
        let mut pending: Vec<usize> = from.iter().map(|&loc| self.memory.root_of(loc)).collect();
        let (mut seen, mut slots) = (vec![false; self.memory.roots.len()], Vec::new());
        while let Some(index) = pending.pop() {
            let root = &self.memory.roots[index];
            match root.slot {
                _ if std::mem::replace(&mut seen[index], true) || index == HIDDEN => {}
                Some(slot) => slots.push(slot),
                None => pending.extend(root.holds.iter().map(|&loc| self.memory.root_of(loc))),
            }
        }
        slots
    }
}
