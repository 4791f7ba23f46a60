//! Whether a copy that is only read can be a reference: no use of it may follow a change to its source.

use std::cell::Cell;

use rustc_hash::{FxHashMap, FxHashSet};
use sysm_base::Reason;
use sysm_facts::{Location, Locations, Object, Op, Ownership, Pointer, Seal, Seals, SiteId, Step, Storage, Symbol};

use crate::exposure::Exposure;
use crate::obstacle::{Obstacle, strongest_obstacle};
use crate::solved::Solved;
use crate::summarise::observes_identity;

struct Alias {
    site: SiteId,
    op: usize,
    variable: Object,
    source: Locations,
    obstacle: Option<Obstacle>,
}

/// One bit for each alias.
#[derive(Clone, Default, PartialEq)]
struct BitSet(Vec<u64>);

impl BitSet {
    fn insert(&mut self, alias: usize) {
        self.0.resize(self.0.len().max(alias / 64 + 1), 0);
        self.0[alias / 64] |= 1 << (alias % 64);
    }

    fn remove(&mut self, alias: usize) {
        if let Some(word) = self.0.get_mut(alias / 64) {
            *word &= !(1 << (alias % 64));
        }
    }

    fn contains(&self, alias: usize) -> bool {
        self.0.get(alias / 64).is_some_and(|word| word >> (alias % 64) & 1 == 1)
    }

    fn add(&mut self, other: &BitSet) -> bool {
        self.0.resize(self.0.len().max(other.0.len()), 0);
        let mut has_grown = false;
        for (own, other) in self.0.iter_mut().zip(&other.0) {
            has_grown |= other & !*own != 0;
            *own |= other;
        }
        has_grown
    }
}

enum Event {
    Bound(usize),
    Invalidated(BitSet),
    Used(usize),
}

struct AliasCheck<'a> {
    solved: &'a Solved<'a>,
    exposure: Exposure<'a>,
    aliases: Vec<Alias>,
    by_variable: FxHashMap<Object, usize>,
    by_source: FxHashMap<Object, Vec<(usize, Location)>>,
    /// For a write of a type to an exposed object, the references whose sources may alias that object.
    exposed_to: FxHashMap<(Symbol, Object), BitSet>,
}

/// An alias that only a doubtful seal keeps valid has that doubt.
pub(crate) fn check(
    (solved, seals): (&Solved<'_>, &Seals),
    moves: &[SiteId],
    skipped: &[SiteId],
    guarded: &[SiteId],
) -> Vec<(SiteId, Option<Obstacle>)> {
    let Solved { program, function, certificate, solution, .. } = *solved;
    let has_doubt = Cell::new(false);
    let trusting = |least: Seal| {
        let is_sealed = |location| {
            let seal = seals.at((function, certificate), solution, location);
            has_doubt.set(has_doubt.get() || seal == Some(Seal::Doubtful));
            seal >= Some(least)
        };
        check_with((solved, &is_sealed), moves, skipped, guarded)
    };
    let mut verdicts = trusting(Seal::Certain);
    let hopeful = if has_doubt.get() { FxHashMap::from_iter(trusting(Seal::Doubtful)) } else { return verdicts };
    for (site, obstacle) in &mut verdicts {
        if let Some(old) = obstacle.take_if(|it| it.reason == Reason::SourceChanges) {
            let found = hopeful[site].clone().into_iter().chain([Obstacle::new(Reason::Reentry, old.chain)]);
            *obstacle = strongest_obstacle(program, &function.sites[site.index()], found);
        }
    }
    verdicts
}

/// A function, and whether a location in it is sealed.
type Subject<'a> = (&'a Solved<'a>, &'a dyn Fn(Location) -> bool);

fn check_with(
    subject @ (solved, _): Subject<'_>,
    moves: &[SiteId],
    skipped: &[SiteId],
    guarded: &[SiteId],
) -> Vec<(SiteId, Option<Obstacle>)> {
    let (moves, mut skipped) = (moves.iter().copied().collect(), FxHashSet::from_iter(skipped.iter().copied()));
    let mut aliases = check_without(subject, &moves, &skipped, guarded);
    // A copy of a variable that stays a copy is as safe as that variable, whatever happens to its source.
    let declined = aliases.iter().filter(|alias| alias.obstacle.as_ref().is_some_and(|each| !each.is_accepted));
    let variables: FxHashSet<Object> = declined.clone().map(|alias| alias.variable).collect();
    let sources = declined.flat_map(|alias| solved.solution.objects(&alias.source));
    let copied: FxHashSet<Object> = sources.filter(|source| variables.contains(source)).collect();
    if !copied.is_empty() {
        aliases.retain(|alias| copied.contains(&alias.variable));
        skipped.extend(aliases.iter().map(|alias| alias.site));
        aliases.extend(check_without(subject, &moves, &skipped, guarded));
    }
    aliases.into_iter().map(|alias| (alias.site, alias.obstacle)).collect()
}

fn check_without(
    (solved, is_sealed): Subject<'_>,
    moves: &FxHashSet<SiteId>,
    skipped: &FxHashSet<SiteId>,
    guarded: &[SiteId],
) -> Vec<Alias> {
    let mut check = AliasCheck {
        solved,
        exposure: Exposure::of(solved),
        aliases: Vec::new(),
        by_variable: FxHashMap::default(),
        by_source: FxHashMap::default(),
        exposed_to: FxHashMap::default(),
    };
    check.find_aliases(skipped, guarded, is_sealed);
    if !check.aliases.is_empty() {
        let events: Vec<Vec<Event>> = (0..solved.function.ops.len()).map(|op| check.events(op, moves)).collect();
        check.follow_paths(&events);
        check.compare_operands(&events);
    }
    check.aliases
}

impl AliasCheck<'_> {
    fn find_aliases(&mut self, skipped: &FxHashSet<SiteId>, guarded: &[SiteId], is_sealed: &dyn Fn(Location) -> bool) {
        let Solved { program, function, solution, expanded, .. } = self.solved;
        for op in 0..function.ops.len() {
            let &[Step::Alias { site, variable, source }] = expanded.of_op(op) else { continue };
            if skipped.contains(&site) {
                continue;
            }
            let may_change = |&location: &Location| !guarded.contains(&site) && !is_sealed(location);
            let mut source = Locations::from_iter(solution.at(source).iter().filter(may_change));
            // The source may become an alias itself.
            for earlier in Vec::from_iter(solution.objects(&source).filter_map(|object| self.by_variable.get(&object)))
            {
                source.add(&self.aliases[*earlier].source);
            }
            let facts = &function.sites[site.index()];
            let is_counted = facts.share.is_some_and(|share| Ownership::is_counted(program, share.ty));
            let own = program.obstacles(facts).chain(is_counted.then_some(Reason::Release)).map(Obstacle::from);
            let obstacle = strongest_obstacle(program, facts, own.chain(self.exposure.obstacle(variable)));
            for location in source.iter() {
                self.by_source.entry(solution.object(location)).or_default().push((self.aliases.len(), location));
            }
            self.by_variable.insert(variable, self.aliases.len());
            self.aliases.push(Alias { site, op, variable, source, obstacle });
        }
    }

    fn hold_back(&mut self, alias: usize, reason: Reason, op: usize) {
        let (Solved { program, function, .. }, alias) = (self.solved, &mut self.aliases[alias]);
        let found = alias.obstacle.take().into_iter().chain([Obstacle::new(reason, vec![function.ops[op].1])]);
        alias.obstacle = strongest_obstacle(program, &function.sites[alias.site.index()], found);
    }

    fn aliases_at(&self, at: Pointer) -> Vec<usize> {
        let solution = self.solved.solution;
        solution.objects(solution.at(at)).filter_map(|object| self.by_variable.get(&object)).copied().collect()
    }

    fn events(&mut self, op: usize, moves: &FxHashSet<SiteId>) -> Vec<Event> {
        let (Solved { function, solution, expanded, .. }, mut events) = (self.solved, Vec::new());
        for &step in expanded.of_op(op) {
            match step {
                Step::Alias { variable, .. } => {
                    events.extend(self.by_variable.get(&variable).copied().map(Event::Bound))
                }
                Step::Change { at, ty } | Step::Refill { at, ty } => {
                    events.push(self.change(op, at, ty, Reason::Changed))
                }
                Step::Copy { from, to, site } if moves.contains(&site) => {
                    for alias in self.aliases_at(to) {
                        self.hold_back(alias, Reason::Changed, op);
                    }
                    events.push(self.change(op, from, Symbol::ANY, Reason::MovedFrom));
                }
                Step::Read { at, .. } | Step::Copy { from: at, .. } => {
                    events.extend(self.aliases_at(at).into_iter().map(Event::Used));
                }
                Step::Identify { at, against } if observes_identity(function, solution, at, against) => {
                    for alias in self.aliases_at(at) {
                        self.hold_back(alias, Reason::Identity, op);
                    }
                }
                _ => {}
            }
        }
        events
    }

    fn is_exposed(&self, object: Object) -> bool {
        self.exposure.is_exposed(object) || self.solved.is_shared(object)
    }

    fn change(&mut self, op: usize, at: Pointer, ty: Symbol, reason: Reason) -> Event {
        let Solved { program, function, solution, .. } = self.solved;
        for alias in self.aliases_at(at) {
            let variable = function.variable(self.aliases[alias].variable);
            let only_ends = variable.storage == Storage::Temporary && matches!(function.ops[op].0, Op::Destroy { .. });
            if reason == Reason::MovedFrom || (self.aliases[alias].op < op && !variable.is_constant && !only_ends) {
                self.hold_back(alias, reason, op);
            }
        }
        let mut invalidated = BitSet::default();
        for written in solution.at(at).iter() {
            let object = solution.object(written);
            let types_may_overlap = |alias: &Alias| program.may_overlap(ty, function.variable(alias.variable).ty);
            let is_outside = function.storage(object) == Storage::Outside;
            for &(alias, source) in self.by_source.get(&object).into_iter().flatten() {
                if solution.overlap(source.place(), written.place())
                    && (!is_outside || types_may_overlap(&self.aliases[alias]))
                {
                    invalidated.insert(alias);
                }
            }
            if !self.is_exposed(object) {
                continue;
            }
            if !self.exposed_to.contains_key(&(ty, object)) {
                // The world also stands for the argument of a parameter by value, which may lie anywhere.
                let is_private = |object| self.solved.certificate.is_private(function, object);
                let may_alias = |other: Object| {
                    let is_disjoint = is_private(other) || (is_private(object) && other != Object::WORLD);
                    self.is_exposed(other) && !is_disjoint && (other != object || !function.is_single(object))
                };
                let mut set = BitSet::default();
                for (index, alias) in self.aliases.iter().enumerate() {
                    if types_may_overlap(alias) && solution.objects(&alias.source).any(may_alias) {
                        set.insert(index);
                    }
                }
                self.exposed_to.insert((ty, object), set);
            }
            invalidated.add(&self.exposed_to[&(ty, object)]);
        }
        Event::Invalidated(invalidated)
    }

    fn follow_paths(&mut self, events: &[Vec<Event>]) {
        let blocks = &self.solved.function.blocks;
        let mut on_entry: Vec<Option<BitSet>> = vec![None; blocks.len()];
        on_entry[0] = Some(BitSet::default());
        let mut pending = std::collections::BTreeSet::from([0]);
        while let Some(block) = pending.pop_first() {
            let mut invalidated = on_entry[block].clone().unwrap_or_default();
            for op in blocks[block].ops.clone().map(|op| op as usize) {
                for event in &events[op] {
                    match *event {
                        Event::Bound(alias) => invalidated.remove(alias),
                        Event::Invalidated(ref more) => drop(invalidated.add(more)),
                        Event::Used(alias) if invalidated.contains(alias) && self.aliases[alias].op < op => {
                            self.hold_back(alias, Reason::SourceChanges, op);
                        }
                        Event::Used(_) => {}
                    }
                }
            }
            for next in blocks[block].successors.iter().map(|&next| next as usize) {
                let is_first_visit = on_entry[next].is_none();
                let has_grown = on_entry[next].get_or_insert_default().add(&invalidated);
                if is_first_visit || has_grown {
                    pending.insert(next);
                }
            }
        }
    }

    /// An operand may use an alias after a later one has changed its source, or bind it before an earlier one does.
    fn compare_operands(&mut self, events: &[Vec<Event>]) {
        for (bounds, _) in &self.solved.function.unordered {
            let mut later = BitSet::default();
            for operand in bounds.windows(2).rev() {
                let own = || {
                    (operand[0] as usize..operand[1] as usize)
                        .flat_map(|op| events[op].iter().map(move |event| (op, event)))
                };
                for (op, event) in own() {
                    if let &Event::Used(alias) = event
                        && later.contains(alias)
                    {
                        self.hold_back(alias, Reason::SourceChanges, op);
                    }
                }
                for (_, event) in own() {
                    if let Event::Invalidated(invalidated) = event {
                        later.add(invalidated);
                    }
                }
            }
            let mut earlier = BitSet::default();
            for operand in bounds.windows(2).map(|pair| pair[0] as usize..pair[1] as usize) {
                for op in operand.clone() {
                    if let [Event::Bound(alias)] = events[op][..]
                        && earlier.contains(alias)
                    {
                        self.hold_back(alias, Reason::SourceChanges, op);
                    }
                }
                for event in events[operand].iter().flatten() {
                    if let Event::Invalidated(invalidated) = event {
                        earlier.add(invalidated);
                    }
                }
            }
        }
    }
}
