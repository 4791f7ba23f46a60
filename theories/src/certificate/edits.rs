//! That some moves and references of one function change nothing that can be observed.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use sysm_base::Reason;
use sysm_facts::{
    Location, Locations, Object, Op, Ownership, Pointer, Seal, Seals, Share, SiteId, Step, Storage, Symbol,
};

use super::claims::Claims;
use super::refusal::Refusal;
use super::subject::{Escapes, Subject, whole};
use super::timeline::{Event, Holes, Timeline};

/// What checking the rest of the program has shown.
pub(super) struct Trust<'t> {
    /// The claims about some function are false.
    pub has_faults: bool,
    /// Such a function calls this one, directly or not.
    pub has_faulty_callers: bool,
    pub ownership: &'t Ownership,
    pub seals: &'t Seals,
}

struct Alias {
    site: SiteId,
    op: usize,
    bit: usize,
    ty: Symbol,
    source: Locations,
}

/// One way in which a move goes unnoticed: none of these operations follows it.
struct Unnoticed {
    site: SiteId,
    source: usize,
    bit: usize,
    witnesses: Vec<usize>,
}

struct Proof<'p> {
    trust: Trust<'p>,
    subject: &'p Subject<'p>,
    guarded: &'p [SiteId],
    escapes: Escapes,
    timeline: Timeline,
    holes: Holes,
    /// What each edit needs wherever the uses are, and its bits.
    edits: BTreeMap<SiteId, (Claims, Vec<usize>)>,
    releases: Vec<Unnoticed>,
    /// The sources that other code has a pointer to, each with the operations that may use it.
    escaped: Vec<Unnoticed>,
    aliases: FxHashMap<Object, Alias>,
    /// The variables that may refer to each object.
    borrowers: FxHashMap<Object, Vec<Object>>,
    /// The words of the aliases that a write of a type to an exposed object may reach by another name.
    exposed_to: FxHashMap<(Symbol, Object), BTreeMap<usize, u64>>,
}

pub(super) fn refusals(
    subject: &Subject<'_>,
    trust: Trust<'_>,
    edits: &[SiteId],
    guarded: &[SiteId],
) -> Vec<(SiteId, Refusal)> {
    let Subject { function, expanded, .. } = subject;
    let mut proof = Proof {
        trust,
        subject,
        guarded,
        escapes: subject.escapes(),
        timeline: Timeline::new(function),
        holes: Holes::default(),
        edits: edits.iter().map(|&site| (site, Default::default())).collect(),
        releases: Vec::new(),
        escaped: Vec::new(),
        aliases: FxHashMap::default(),
        borrowers: FxHashMap::default(),
        exposed_to: FxHashMap::default(),
    };
    expanded.by_op().for_each(|(op, step)| proof.declare(op, step));
    expanded.by_op().for_each(|(op, step)| proof.follow(op, step));
    let (misused, mut refused) = (proof.timeline.misused(function), BTreeMap::new());
    for (site, (claims, bits)) in proof.edits {
        let mut releases = proof.releases.iter().filter(|release| release.site == site).peekable();
        if bits.is_empty() || !claims.hold() {
            refused.insert(site, Refusal::Reachable);
        } else if bits
            .iter()
            .any(|&bit| misused.contains(&bit) && !proof.timeline.is_saved_by_conditions(function, bit))
        {
            refused.insert(site, Refusal::UsedLater);
        } else if releases.peek().is_some() && releases.all(|release| misused.contains(&release.bit)) {
            refused.insert(site, Refusal::Noticed);
        }
    }
    while let Some(&site) = edits.iter().find(|site| {
        let is_lacking = |need: &SiteId| !edits.contains(need) || refused.contains_key(need);
        !refused.contains_key(site) && function.sites[site.index()].needs.iter().any(is_lacking)
    }) {
        refused.insert(site, Refusal::Incomplete);
    }
    refused.into_iter().collect()
}

impl Proof<'_> {
    fn accepts(&self, site: SiteId, reason: Reason) -> bool {
        self.subject.program.premises().accepted.covers(&self.subject.function.sites[site.index()], reason)
    }

    fn claim(&mut self, site: SiteId, is_true: bool) {
        self.edits.entry(site).or_default().0.that(is_true);
    }

    /// Gives the site its bits. One piece of text that is two operations would need a proof for both.
    fn begin(&mut self, site: SiteId, bits: Vec<usize>) {
        let Subject { program, function, .. } = self.subject;
        self.claim(site, program.obstacles(&function.sites[site.index()]).all(|reason| self.accepts(site, reason)));
        let earlier = std::mem::replace(&mut self.edits.entry(site).or_default().1, bits);
        self.claim(site, earlier.is_empty());
    }

    /// Whether no other code can reach the object that an edit moves from or makes a reference of.
    fn is_private(&self, site: SiteId, object: Object) -> bool {
        !self.escapes.kept.contains(whole(object))
            && (self.accepts(site, Reason::MayEscape) || !self.escapes.given_to_unseen_code.contains(whole(object)))
    }

    fn declare(&mut self, op: usize, step: Step) {
        match step {
            Step::Copy { from, to, site } if self.edits.contains_key(&site) => self.declare_move(op, site, from, to),
            Step::Alias { site, variable, source } if self.edits.contains_key(&site) => {
                self.declare_alias(op, site, variable, source)
            }
            _ => {}
        }
    }

    fn declare_move(&mut self, op: usize, site: SiteId, from: Pointer, to: Pointer) {
        let sources = self.subject.solution.sources(self.subject.function, from);
        let cells = sources.iter().flat_map(|&source| self.declare_source((op, site, to), source, sources.len() == 1));
        let cells = Vec::from_iter(cells);
        self.begin(site, cells);
    }

    /// Gives the bits of one of the addresses that a move may be from. Only a move that has it alone may rest on what
    /// becomes of its object.
    fn declare_source(
        &mut self,
        (op, site, to): (usize, SiteId, Pointer),
        source: Location,
        is_alone: bool,
    ) -> Vec<usize> {
        let (subject, Subject { program, function, solution, .. }) = (self.subject, self.subject);
        let (object, facts) = (solution.object(source), &function.sites[site.index()]);
        let is_one =
            (object == Object::WORLD && !solution.may_be_escaped(source)) || function.slot_of(object).is_some();
        let is_brief = facts.is_refilled_unobserved && is_one && is_alone;
        let doubt = if subject.function.storage(object) == Storage::Offered {
            Reason::MovedFromState
        } else {
            Reason::UnreadCaller
        };
        let is_waived = !is_brief && self.accepts(site, doubt);
        let is_owned = solution.is_owned(function, object)
            && (is_waived || !subject.is_shared(object, self.trust.has_faulty_callers));
        let is_exposed = is_brief && !is_owned;
        let mut cells = self.holes.add(subject, &mut self.timeline, source);
        if is_exposed {
            self.holes.exposed.extend(cells.iter().map(|&bit| (source.place(), bit)));
        } else if !is_owned || !self.is_private(site, object) {
            let observers = solution.observers((program, function, &subject.expanded), facts, object);
            self.claim(site, observers.is_some() && is_alone);
            let (bit, witnesses) = (self.timeline.new_bit(), observers.unwrap_or_default());
            self.escaped.push(Unnoticed { site, source: source.place(), bit, witnesses });
            cells.push(bit);
        }
        let bars = solution.bars((program, function, &subject.expanded), facts, source);
        self.claim(site, bars.into_iter().all(|reason| self.accepts(site, reason)));
        let overlaps = |target: Location| {
            solution.overlap(target.place(), source.place())
                || (is_exposed && solution.may_alias(program, function, source.place(), target.place()))
        };
        self.claim(site, !solution.at(to).iter().any(overlaps));
        if let Some(share) = facts.share
            && !self.accepts(site, Reason::Release)
        {
            self.claim(site, is_alone);
            self.declare_release(site, (op, source.place(), share));
        }
        cells
    }

    fn declare_release(&mut self, site: SiteId, copy: (usize, usize, Share)) {
        let Subject { program, certificate, function, expanded, solution } = self.subject;
        let found = self.trust.ownership.witnesses((program, certificate), (function, expanded, solution), copy);
        // Where plain pointers get to follows from the solutions of all functions.
        let of_pointers = found.of_pointers.filter(|_| !self.trust.has_faults);
        let ways = [found.of_cover, of_pointers];
        self.claim(site, ways.iter().any(Option::is_some));
        for witnesses in ways.into_iter().flatten() {
            self.releases.push(Unnoticed { site, source: copy.1, bit: self.timeline.new_bit(), witnesses });
        }
    }

    fn declare_alias(&mut self, op: usize, site: SiteId, variable: Object, source: Pointer) {
        let Subject { program, function, solution, .. } = self.subject;
        let bit = self.timeline.new_bit();
        let least = if self.accepts(site, Reason::Reentry) { Seal::Doubtful } else { Seal::Certain };
        let may_change = |&location: &Location| {
            let seal = self.trust.seals.at((function, self.subject.certificate), solution, location);
            !self.guarded.contains(&site) && seal < Some(least)
        };
        let mut source = Locations::from_iter(solution.at(source).iter().filter(may_change));
        for earlier in Vec::from_iter(solution.objects(&source).filter_map(|object| self.aliases.get(&object))) {
            source.add(&earlier.source);
        }
        solution.objects(&source).for_each(|object| self.borrowers.entry(object).or_default().push(variable));
        self.begin(site, vec![bit]);
        self.claim(site, self.is_private(site, variable));
        self.claim(
            site,
            matches!(self.subject.function.storage(variable), Storage::Local | Storage::Temporary | Storage::Given),
        );
        let is_count_unobserved = match function.sites[site.index()].share {
            Some(share) if !self.accepts(site, Reason::Release) => !Ownership::is_counted(program, share.ty),
            _ => true,
        };
        self.claim(site, is_count_unobserved);
        self.aliases.insert(variable, Alias { site, op, bit, ty: function.variable(variable).ty, source });
    }

    fn follow(&mut self, op: usize, step: Step) {
        if !matches!(step, Step::Read { need, .. } if need.only_keeps_alive()) {
            self.holes.follow(self.subject, &mut self.timeline, op, step);
        }
        self.follow_releases(op, step);
        if let Step::Read { at, .. } | Step::Copy { from: at, .. } = step {
            for alias in
                self.subject.objects_at(at).filter_map(|object| self.aliases.get(&object)).filter(|alias| alias.op < op)
            {
                self.timeline.add(op, Event::Use, alias.bit);
            }
        }
        match step {
            Step::Alias { variable, .. } if let Some(alias) = self.aliases.get(&variable) => {
                self.timeline.add(op, Event::Bind, alias.bit);
            }
            Step::Copy { from, to, site } if let Some((_, bits)) = self.edits.get(&site) => {
                bits.iter().for_each(|&bit| self.timeline.add(op, Event::Invalidate, bit));
                self.refuse_aliases(from);
                self.refuse_aliases(to);
                self.change(op, from, Symbol::ANY);
            }
            Step::Change { at, ty } | Step::Refill { at, ty } => self.change(op, at, ty),
            Step::Identify { at, against } if self.subject.observes_identity(at, against) => self.refuse_aliases(at),
            _ => {}
        }
    }

    fn follow_releases(&mut self, op: usize, step: Step) {
        let Subject { function, solution, .. } = self.subject;
        for release in self.releases.iter().chain(&self.escaped) {
            let is_around = |refilled| solution.ancestry(release.source).any(|around| around == refilled);
            let event = match step {
                Step::Copy { site, .. } if site == release.site => Event::Invalidate,
                Step::Refill { at, ty } if solution.refilled(function, at, ty).is_some_and(is_around) => {
                    Event::Revalidate
                }
                Step::End { at }
                    if solution.at(at).only().map(|only| solution.object(only))
                        == Some(solution.places()[release.source].object) =>
                {
                    Event::Revalidate
                }
                _ if release.witnesses.binary_search(&op).is_ok() => Event::Use,
                _ => continue,
            };
            self.timeline.add(op, event, release.bit);
        }
    }

    /// No variable at `at` can be a reference.
    fn refuse_aliases(&mut self, at: Pointer) {
        for alias in self.subject.objects_at(at).filter_map(|object| self.aliases.get(&object)) {
            self.edits.entry(alias.site).or_default().0.that(false);
        }
    }

    /// Whether `object` may have another name outside the function.
    fn is_exposed(&self, object: Object) -> bool {
        matches!(self.subject.function.storage(object), Storage::Outside | Storage::Offered)
            || [&self.escapes.kept, &self.escapes.given_to_unseen_code]
                .iter()
                .any(|escaped| escaped.contains(whole(object)))
            || self.subject.is_shared(object, self.trust.has_faulty_callers)
    }

    fn change(&mut self, op: usize, at: Pointer, ty: Symbol) {
        let Subject { program, function, solution, .. } = self.subject;
        let only_ends = |&variable: &Object| {
            self.subject.function.storage(variable) == Storage::Temporary
                && matches!(function.ops[op].0, Op::Destroy { .. })
        };
        let is_changed = |variable: &Object| {
            !only_ends(variable) && !function.objects.get(variable.index()).is_some_and(|each| each.is_constant)
        };
        for alias in self.subject.objects_at(at).filter(is_changed).filter_map(|variable| self.aliases.get(&variable)) {
            self.edits.entry(alias.site).or_default().0.that(op <= alias.op);
        }
        if self.aliases.is_empty() {
            return;
        }
        for written in solution.at(at).iter() {
            let object = solution.object(written);
            let is_outside = self.subject.function.storage(object) == Storage::Outside;
            for alias in self.borrowers.get(&object).into_iter().flatten().map(|variable| &self.aliases[variable]) {
                let meets = |source: Location| solution.overlap(source.place(), written.place());
                if alias.source.iter().any(meets) && (!is_outside || program.may_overlap(ty, alias.ty)) {
                    self.timeline.add(op, Event::Invalidate, alias.bit);
                }
            }
            if self.is_exposed(object) && !self.exposed_to.contains_key(&(ty, object)) {
                let is_private = |object| {
                    !self.trust.has_faulty_callers
                        && !program.has_unread_callers(function)
                        && self.subject.certificate.is_private(function, object)
                };
                // The world also stands for the argument of a parameter by value, which may lie anywhere.
                let may_alias = |other: Object| {
                    let is_disjoint = is_private(other) || (is_private(object) && other != Object::WORLD);
                    self.is_exposed(other)
                        && !is_disjoint
                        && (other != object || !self.subject.function.is_single(object))
                };
                let mut words = BTreeMap::<usize, u64>::new();
                for alias in self.aliases.values().filter(|alias| program.may_overlap(ty, alias.ty)) {
                    let word = words.entry(alias.bit / 64).or_default();
                    if solution.objects(&alias.source).any(may_alias) {
                        *word |= 1 << (alias.bit % 64);
                    }
                }
                self.exposed_to.insert((ty, object), words);
            }
            for (&index, &bits) in self.exposed_to.get(&(ty, object)).into_iter().flatten() {
                self.timeline.add_word(op, Event::Invalidate, index, bits);
            }
        }
    }
}
