//! A solved function as a flow graph, in which each use through a pointer is a demand for what it may point to.
//!
//! Two questions are asked of one graph, and they err in opposite directions. A copy has to stay for any use that
//! *may* follow, and an alarm needs a use that *does*. So an uncertain use is a possible demand, which keeps copies
//! and raises no alarm, and an uncertain write is a possible supply, which silences alarms and frees no copy.

mod alarms;
mod emitter;
mod indirect;
mod places;

use rustc_hash::{FxHashMap, FxHashSet};
use sysm_base::flow::{Bid, Builder, Effect, Fact, Graph, PlaceId};
use sysm_base::{Reason, Span, flow};
use sysm_facts::{Function, Hint, Need, Object, Op, Pointer, SiteId, Step, Symbol};

use self::emitter::{Access, Emitter};
use crate::analysis::Derived;
use crate::exposure::Exposure;
use crate::moves;
use crate::obstacle::Obstacle;
use crate::solved::Solved;

/// One function, ready for ILCR and for the search for uses after a move.
#[derive(Debug)]
pub struct Flow {
    /// The graph. A copy that has an obstacle is pinned, unless that is a doubt and the program accepts those.
    pub graph: Graph,
    /// For each site of the function, the graph's site. A reference's is a copy of a variable of its own.
    pub sites: Vec<Option<flow::SiteId>>,
    /// For each site that might be a move, what stands against that wherever the uses are.
    pub obstacles: Vec<Option<Obstacle>>,
    /// For each site, the library functions that its edit takes on trust.
    pub assumptions: Vec<Vec<String>>,
    /// The moves that the text spells, each as the name and the whole cast.
    pub casts: Vec<(Span, Span)>,
}

impl Flow {
    pub(crate) fn too_large(function: &Function) -> Self {
        let mut builder = Builder::default();
        let place = builder.variable("<too large>");
        builder.supply_on_entry(place);
        let mut take = |span| {
            let mut site = flow::Site::new(place, span, Bid::Copy);
            site.pinned = Some(Reason::TooLarge.text().into());
            Some(builder.take(site))
        };
        Flow {
            sites: function.sites.iter().map(|site| take(site.span)).collect(),
            graph: builder.finish(function.name.clone(), function.span),
            obstacles: vec![Some(Reason::TooLarge.into()); function.sites.len()],
            assumptions: vec![Vec::new(); function.sites.len()],
            casts: Vec::new(),
        }
    }
}

pub(crate) fn emit(derived: &Derived, solved: &Solved<'_>) -> Flow {
    let function = solved.function;
    let mut emitter = Emitter {
        derived,
        solved,
        exposure: Exposure::of(solved),
        graph: Builder::default(),
        places: Default::default(),
        alarms: Default::default(),
        tracked: FxHashSet::default(),
        accesses: Vec::new(),
        op: 0,
        span: function.span,
        sites: vec![None; function.sites.len()],
        obstacles: vec![None; function.sites.len()],
        edited_objects: vec![None; function.sites.len()],
        exposed: Vec::new(),
    };
    emitter.find_edited_objects();
    emitter.prepare_alarms();
    emitter.blocks();
    let mut trusted = FxHashMap::<Object, Vec<String>>::default();
    for (object, key) in derived.assumptions.lent(solved) {
        trusted.entry(object).or_default().extend(solved.program.callee(key).map(|callee| callee.name.clone()));
    }
    let names = |edited: &Option<Object>| {
        let mut names = edited.and_then(|object| trusted.get(&object)).cloned().unwrap_or_default();
        names.sort();
        names.dedup();
        names
    };
    Flow {
        graph: emitter.graph.finish(function.name.clone(), function.span),
        sites: emitter.sites,
        obstacles: emitter.obstacles,
        assumptions: emitter.edited_objects.iter().map(names).collect(),
        casts: emitter.alarms.casts,
    }
}

fn pin_for(obstacle: Option<&Obstacle>) -> Option<Reason> {
    obstacle.filter(|obstacle| !obstacle.is_accepted).map(|obstacle| obstacle.reason)
}

impl Emitter<'_> {
    fn find_edited_objects(&mut self) {
        let Solved { function, solution, .. } = self.solved;
        for (index, (op, _)) in function.ops.iter().enumerate() {
            match *op {
                Op::Copy { from, to, site: Some(site), .. } => {
                    let obstacle = moves::to_move(self.derived, self.solved, &self.exposure, index, (site, from, to));
                    self.edited_objects[site.index()] = solution.at(from).only().map(|source| solution.object(source));
                    if pin_for(obstacle.as_ref()).is_none() && moves::named_place(self.solved, from).is_some() {
                        let exposed = moves::exposed_source(self.solved, &function.sites[site.index()], from);
                        self.exposed.extend(exposed.map(|source| source.place()));
                        self.tracked.extend(self.edited_objects[site.index()]);
                    }
                    self.obstacles[site.index()] = obstacle;
                }
                Op::Alias { site, variable, .. } => self.edited_objects[site.index()] = Some(variable),
                _ => {}
            }
        }
    }

    fn blocks(&mut self) {
        let function = self.solved.function;
        let targets: Vec<_> = function.blocks.iter().map(|_| self.graph.target()).collect();
        let (mut regions, mut statements) = (function.regions.iter().peekable(), function.statements.iter().peekable());
        let mut ends = Vec::new();
        for (index, block) in (0..).zip(&function.blocks) {
            self.graph.place(targets[index as usize]);
            while ends.pop_if(|end| *end <= index).is_some() {
                self.graph.leave_region();
            }
            while let Some(region) = regions.next_if(|region| region.blocks.start == index) {
                self.graph.enter_region(region.is_loop, region.head);
                ends.push(region.blocks.end);
            }
            self.return_from_call();
            for op in block.ops.clone() {
                while let Some(&(_, span)) = statements.next_if(|(first, _)| *first <= op) {
                    self.graph.statement(span);
                }
                self.operation(op as usize);
            }
            for &next in block.successors.iter().filter(|&&next| next != index + 1) {
                self.graph.branch(targets[next as usize]);
            }
            if !block.successors.contains(&(index + 1)) {
                self.graph.end_path();
            }
        }
    }

    fn operation(&mut self, index: usize) {
        let (op, span) = &self.solved.function.ops[index];
        (self.op, self.span) = (index, *span);
        let taken = match op {
            Op::Hint(hint) => return self.hint(hint),
            Op::Fact(fact) => return self.know((**fact).clone()),
            Op::Call(call) => self.pass_arguments(call),
            _ => Vec::new(),
        };
        let may_refill = !matches!(op, Op::Move { .. } | Op::Destroy { .. });
        for &step in self.solved.expanded.of_op(index) {
            match step {
                Step::Read { at, need } => self.read(at, need),
                Step::Change { at, .. } if may_refill => self.may_refill(at, &taken),
                Step::Refill { at, ty } => self.refill(at, ty),
                Step::Copy { from, site, .. } => self.copy(from, site),
                Step::Alias { site, variable, .. } => self.alias(site, variable),
                _ => {}
            }
        }
        if matches!(op, Op::Write { .. } | Op::Refill { .. } | Op::Call(_)) {
            self.alarms.assigned = None;
        }
        if let Op::Call(call) = op {
            self.apply_side_effects(call, &taken);
        }
    }

    fn record_access(&mut self, effect: Effect, place: PlaceId, span: Span) {
        self.graph.push(effect, place, span);
        self.accesses.push(Access { op: self.op as u32, effect, place, span });
    }

    fn read(&mut self, at: Pointer, need: Need) {
        let need = match need {
            Need::Destructor => flow::Need::Destructor,
            // The release of a share is checked separately, as an obstacle.
            _ if need.only_keeps_alive() => return,
            _ => {
                if let Need::Certain(ty) = need {
                    self.need(at, &[], ty, self.span);
                    self.need_owner_of_reference(at, ty);
                }
                flow::Need::Possible
            }
        };
        for place in self.places_at(at) {
            self.record_access(Effect::Demand(need), place, self.span);
        }
        self.read_by_other_names(at);
    }

    fn read_by_other_names(&mut self, at: Pointer) {
        let Solved { program, function, solution, .. } = self.solved;
        for source in self.exposed.clone() {
            if solution.at(at).iter().any(|other| solution.may_alias(program, function, source, other.place())) {
                let place = self.place(source);
                self.record_access(Effect::Demand(flow::Need::Possible), place, self.span);
            }
        }
    }

    fn refill(&mut self, at: Pointer, ty: Symbol) {
        let is_certain = self.solved.solution.refilled(self.solved.function, at, ty).is_some();
        if !is_certain {
            self.read(at, Need::Possible);
        }
        self.may_refill(at, &[]);
        if !is_certain {
            return;
        }
        for place in self.places_at(at) {
            // An object that was moved from can be refilled field by field.
            for owner in self.places.ancestry(place).skip(1).collect::<Vec<_>>() {
                self.graph.push(Effect::MaySupplyCell, owner, self.span);
            }
            self.graph.push(Effect::Supply, place, self.span);
        }
    }

    fn copy(&mut self, from: Pointer, site: SiteId) {
        let span = self.solved.function.sites[site.index()].span;
        let pin = pin_for(self.obstacles[site.index()].as_ref());
        let place = self.exactly(from);
        if moves::named_place(self.solved, from).is_none() {
            self.read(from, Need::Possible);
        }
        self.read_by_other_names(from);
        let place = place.unwrap_or_else(|| {
            let place = self.new_variable("<elsewhere>", Symbol::ANY);
            self.graph.push(Effect::Supply, place, span);
            place
        });
        let mut taken = flow::Site::new(place, span, Bid::Copy);
        taken.pinned = pin.map(|reason| reason.text().into());
        self.sites[site.index()] = Some(self.take(taken));
    }

    fn take(&mut self, site: flow::Site) -> flow::SiteId {
        let (place, span) = (site.place, site.span);
        let is_nullable = self.solved.program.ty(self.places.ty(place)).is_some_and(|ty| ty.is_nullable);
        // Taking a smart pointer that was moved from only passes on a null.
        if is_nullable {
            self.graph.push(Effect::MaySupply, place, span);
        }
        let id = self.graph.take(site);
        self.repeat_earlier_operands(place, is_nullable);
        self.accesses.push(Access { op: self.op as u32, effect: Effect::Take(id), place, span });
        id
    }

    /// Operands that come before this one in the text may run after it.
    fn repeat_earlier_operands(&mut self, taken: PlaceId, is_nullable: bool) {
        let op = self.op as u32;
        for (bounds, is_unspecified) in &self.solved.function.unordered {
            if !(bounds[1]..bounds[bounds.len() - 1]).contains(&op) {
                continue;
            }
            let own_start = bounds[bounds.partition_point(|&bound| bound <= op) - 1];
            let [from, to] = [bounds[0], own_start].map(|op| self.accesses.partition_point(|access| access.op < op));
            for access in self.accesses[from..to].iter().filter(|access| self.places.overlap(access.place, taken)) {
                let is_certain = match access.effect {
                    Effect::Demand(need) => need == flow::Need::Read,
                    Effect::Take(_) => !is_nullable,
                    _ => false,
                };
                let need = if is_certain && *is_unspecified { flow::Need::Unsequenced } else { flow::Need::Possible };
                self.graph.push(Effect::Demand(need), access.place, access.span);
            }
        }
    }

    fn alias(&mut self, site: SiteId, variable: Object) {
        let function = self.solved.function;
        let choice = self.new_variable(&format!("<{} as const&>", function.variable(variable).name), Symbol::ANY);
        let span = function.sites[site.index()].span;
        self.graph.push(Effect::Supply, choice, span);
        self.sites[site.index()] = Some(self.graph.take(flow::Site::new(choice, span, Bid::Copy)));
    }

    fn hint(&mut self, hint: &Hint) {
        match *hint {
            Hint::Taken { at, ty, cast } => {
                self.need_what_the_callee_does(at);
                self.move_from(at, ty, cast);
            }
            Hint::MayRefillFields { at } => self.may_refill_fields(at),
            Hint::OtherBuild if self.alarms.are_possible => self.end_alarms(),
            Hint::Viewed { at } => self.need_owner(at),
            Hint::MayRefill { at } => self.may_refill(at, &[]),
            Hint::Bound { at, ref name } => self.bind(at, name),
            Hint::Hoped(ref fact) => self.know((**fact).clone()),
            Hint::Becomes(ref assignment) => {
                self.know(Fact::Becomes(assignment.0, assignment.1.clone()));
                self.alarms.assigned = Some(assignment.0);
            }
            Hint::Runs { ref call, invoker } => self.run_closure(call, invoker),
            _ => {}
        }
    }
}
