//! That some moves and references of one function change nothing that can be observed.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use sysm_facts::{Location, Locations, Object, Pointer, SiteId, Step, Storage, Symbol};

use super::Subject;
use super::bits::Claims;
use super::paths::{Event, Holes, Timeline};
use super::reach::{Escapes, whole};

struct Alias {
    site: SiteId,
    op: usize,
    bit: usize,
    ty: Symbol,
    source: Locations,
}

struct Proof<'p> {
    subject: &'p Subject<'p>,
    escapes: Escapes,
    has_faulty_callers: bool,
    timeline: Timeline,
    holes: Holes,
    /// What each edit needs wherever the uses are, and its bits.
    edits: BTreeMap<SiteId, (Claims, Vec<usize>)>,
    aliases: FxHashMap<Object, Alias>,
    /// The variables that may refer to each object.
    borrowers: FxHashMap<Object, Vec<Object>>,
    /// The words of the aliases that a write of a type to an exposed object may reach by another name.
    exposed_to: FxHashMap<(Symbol, Object), BTreeMap<usize, u64>>,
}

pub(super) fn refusals(
    subject: &Subject<'_>,
    edits: &[SiteId],
    has_faulty_callers: bool,
) -> Result<Vec<(SiteId, String)>, String> {
    let Subject { function, expanded, .. } = subject;
    let mut proof = Proof {
        subject,
        escapes: subject.escapes(),
        has_faulty_callers,
        timeline: Timeline::new(function),
        holes: Holes::default(),
        edits: edits.iter().map(|&site| (site, Default::default())).collect(),
        aliases: FxHashMap::default(),
        borrowers: FxHashMap::default(),
        exposed_to: FxHashMap::default(),
    };
    let steps = || (0..function.ops.len()).flat_map(|op| expanded.of_op(op).iter().map(move |&step| (op, step)));
    steps().for_each(|(op, step)| proof.declare(op, step));
    steps().for_each(|(op, step)| proof.follow(op, step));
    let (misused, mut refused) = (proof.timeline.misused(function)?, Vec::new());
    for (site, (claims, bits)) in proof.edits {
        if bits.is_empty() || !claims.hold()? {
            refused.push((site, "other code may reach its object".into()));
        } else if bits.iter().any(|bit| misused.contains(bit)) {
            refused.push((site, "a later use may need the value".into()));
        }
    }
    Ok(refused)
}

impl Proof<'_> {
    /// What holds of the object that an edit moves from or makes a reference of.
    fn claims_on(&mut self, site: SiteId, object: Object) -> Option<&mut (Claims, Vec<usize>)> {
        let Subject { program, function, .. } = self.subject;
        let edit = self.edits.get_mut(&site)?;
        let obstacle = program.obstacle(&function.sites[site.index()]);
        let own = Locations::from_iter([whole(object)]);
        // One piece of text that is two operations would need a proof for both.
        edit.0.that(edit.1.is_empty());
        edit.0.that(obstacle.is_none_or(|reason| reason.is_doubt() && program.accepts_doubts));
        edit.0.that(matches!(self.subject.storage(object), Storage::Local | Storage::Given | Storage::Offered));
        edit.0.disjoint(&own, &self.escapes.kept);
        if !program.accepts_doubts {
            edit.0.disjoint(&own, &self.escapes.doubted);
        }
        Some(edit)
    }

    fn declare(&mut self, op: usize, step: Step) {
        let (subject, solution) = (self.subject, self.subject.solution);
        match step {
            Step::Copy { from, to, site } if self.edits.contains_key(&site) => {
                let Some(source) = solution.at(from).only().filter(|source| source.is_exact()) else { return };
                let is_shared = subject.is_shared(solution.object(source), self.has_faulty_callers);
                let cells = self.holes.add(subject, &mut self.timeline, source);
                let Some((claims, bits)) = self.claims_on(site, solution.object(source)) else { return };
                claims.that(!is_shared);
                claims.that(solution.at(to).iter().all(|target| !solution.overlap(target.place(), source.place())));
                bits.extend(cells);
            }
            Step::Alias { site, variable, source } if self.edits.contains_key(&site) => {
                let (bit, mut source) = (self.timeline.new_bit(), solution.at(source).clone());
                for earlier in Vec::from_iter(solution.objects(&source).filter_map(|object| self.aliases.get(&object)))
                {
                    source.add(&earlier.source);
                }
                solution.objects(&source).for_each(|object| self.borrowers.entry(object).or_default().push(variable));
                self.claims_on(site, variable).into_iter().for_each(|(_, bits)| bits.push(bit));
                self.aliases
                    .insert(variable, Alias { site, op, bit, ty: subject.function.variable(variable).ty, source });
            }
            _ => {}
        }
    }

    fn follow(&mut self, op: usize, step: Step) {
        self.holes.follow(self.subject, &mut self.timeline, op, step);
        if let Step::Read { at, .. } | Step::Copy { from: at, .. } = step {
            for alias in
                self.subject.objects_at(at).filter_map(|object| self.aliases.get(&object)).filter(|alias| alias.op < op)
            {
                self.timeline.add(op, Event::Use, alias.bit);
            }
        }
        match step {
            Step::Alias { variable, .. } if let Some(alias) = self.aliases.get(&variable) => {
                self.timeline.add(op, Event::Renew, alias.bit);
            }
            Step::Copy { from, to, site } if let Some((_, bits)) = self.edits.get(&site) => {
                bits.iter().for_each(|&bit| self.timeline.add(op, Event::Spoil, bit));
                self.refuse_aliases(to);
                self.change(op, from, Symbol::ANY);
            }
            Step::Change { at, ty } | Step::Refill { at, ty } => self.change(op, at, ty),
            Step::Identify { at, against } if self.subject.tells_apart(at, against) => self.refuse_aliases(at),
            _ => {}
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
        matches!(self.subject.storage(object), Storage::Outside | Storage::Offered)
            || [&self.escapes.kept, &self.escapes.doubted].iter().any(|escaped| escaped.contains(whole(object)))
            || self.subject.is_shared(object, self.has_faulty_callers)
    }

    fn change(&mut self, op: usize, at: Pointer, ty: Symbol) {
        let Subject { program, solution, .. } = self.subject;
        let is_changed = |variable: &Object| {
            !self.subject.function.objects.get(variable.index()).is_some_and(|each| each.is_constant)
        };
        for alias in self.subject.objects_at(at).filter(is_changed).filter_map(|variable| self.aliases.get(&variable)) {
            self.edits.entry(alias.site).or_default().0.that(op <= alias.op);
        }
        for written in solution.at(at).iter().filter(|_| !self.aliases.is_empty()) {
            let object = solution.object(written);
            let is_outside = self.subject.storage(object) == Storage::Outside;
            for alias in self.borrowers.get(&object).into_iter().flatten().map(|variable| &self.aliases[variable]) {
                let meets = |source: Location| solution.overlap(source.place(), written.place());
                if alias.source.iter().any(meets) && (!is_outside || program.may_overlap(ty, alias.ty)) {
                    self.timeline.add(op, Event::Spoil, alias.bit);
                }
            }
            if self.is_exposed(object) && !self.exposed_to.contains_key(&(ty, object)) {
                let may_be_it =
                    |other: Object| self.is_exposed(other) && (other != object || !self.subject.is_single(object));
                let mut words = BTreeMap::<usize, u64>::new();
                for alias in self.aliases.values().filter(|alias| program.may_overlap(ty, alias.ty)) {
                    *words.entry(alias.bit / 64).or_default() |=
                        u64::from(solution.objects(&alias.source).any(may_be_it)) << (alias.bit % 64);
                }
                self.exposed_to.insert((ty, object), words);
            }
            for (&index, &bits) in self.exposed_to.get(&(ty, object)).into_iter().flatten() {
                self.timeline.add_word(op, Event::Spoil, index, bits);
            }
        }
    }
}
