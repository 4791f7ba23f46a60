//! The clauses of one body.

use rustc_hash::{FxHashMap, FxHashSet};
use sysm_base::flow::{Ask, Bid, Definition, Definitions, Effect, Graph, Loan, Need, Origin, SiteId};

use super::clauses::{Clauses, FALSE, Literal, TRUE};

/// The cost of a copy outside any loop. Each loop around it multiplies that, up to a few deep.
const COPY: u64 = 1024;
const PER_LOOP: u64 = 8;
const DEEPEST_LOOP: usize = 6;
/// A copy of a part of an alias with credit never adds up to the copy that was saved, in a loop or not.
const COPY_OF_PART: u64 = 32;
const EDIT: u64 = 1;

/// A body is left as plain relaxation made it if following its values takes more steps than this for each operation.
const STEPS_PER_OP: usize = 64;
const STEPS_FOR_ANY_BODY: usize = 100_000;

/// The literals of one site.
#[derive(Clone, Copy)]
pub(super) struct SiteLiterals {
    pub aliases: Literal,
    pub moves: Literal,
    /// As an alias, it has credit.
    pub credit: Literal,
}

/// The literals of a parameter, or of all those that a call of an unknown function may reach.
#[derive(Clone, Copy)]
pub(super) struct Port {
    pub aliases: Literal,
    /// It asks for `ref` or `fwd`.
    pub borrows: Literal,
    /// Every argument that it is given has credit.
    pub credit: Literal,
}

pub(super) fn weight(graph: &Graph, site: SiteId) -> u64 {
    let loops = graph.regions_around(graph.op_of(site)).filter(|(_, region)| region.is_loop).take(DEEPEST_LOOP).count();
    COPY * PER_LOOP.pow(loops as u32)
}

pub(super) fn encode(graph: &Graph, is_free: bool, clauses: &mut Clauses) -> (Vec<SiteLiterals>, Vec<Port>) {
    let (variables, count) = (clauses.plain.len(), clauses.all.len());
    if is_free && let Some(encoded) = Encoder::run(graph, clauses) {
        return encoded;
    }
    clauses.plain.truncate(variables);
    clauses.all.truncate(count);
    as_written(graph)
}

fn as_written(graph: &Graph) -> (Vec<SiteLiterals>, Vec<Port>) {
    let is = Literal::constant;
    let bids = graph.sites().iter().map(|site| SiteLiterals {
        aliases: is(site.bid == Bid::Ref),
        moves: is(site.bid == Bid::Move),
        credit: FALSE,
    });
    let ports = graph.parameters().iter().map(|each| Port {
        aliases: is(each.ask == Ask::Ref),
        borrows: is(each.ask != Ask::Own),
        credit: FALSE,
    });
    (bids.collect(), ports.collect())
}

struct Encoder<'a> {
    graph: &'a Graph,
    clauses: &'a mut Clauses,
    index: Definitions<'a>,
    definitions: Vec<Definition>,
    /// For each site, the definitions whose value it may take, and those that it makes.
    sources: Vec<Vec<usize>>,
    made: Vec<Vec<usize>>,
    bids: Vec<SiteLiterals>,
    ports: Vec<Port>,
    steps_left: usize,
}

impl<'a> Encoder<'a> {
    fn run(graph: &'a Graph, clauses: &'a mut Clauses) -> Option<(Vec<SiteLiterals>, Vec<Port>)> {
        let index = Definitions::of(graph);
        let (bids, ports) = as_written(graph);
        let lists = vec![Vec::new(); graph.sites().len()];
        let steps_left = STEPS_FOR_ANY_BODY + STEPS_PER_OP * graph.ops().len();
        let mut encoder = Encoder {
            graph,
            clauses,
            index,
            definitions: Vec::new(),
            sources: lists.clone(),
            made: lists,
            bids,
            ports,
            steps_left,
        };
        encoder.follow_values()?;
        encoder.free_parameters();
        encoder.free_sites();
        encoder.keep_aliases_read_only();
        graph.site_ids().for_each(|(site, _)| encoder.add_costs(site));
        encoder.keep_owners_unchanged()?;
        Some((encoder.bids, encoder.ports))
    }

    fn follow_values(&mut self) -> Option<()> {
        for variable in self.graph.places().iter().filter(|&place| self.index.root(place) == place) {
            for definition in self.index.list(variable) {
                self.steps_left = self.steps_left.checked_sub(definition.reach.len() + definition.uses.len())?;
                for &op in &definition.uses {
                    if let Some(site) = self.graph.site_at(op) {
                        self.sources[site.index()].push(self.definitions.len());
                    }
                }
                if let Origin::Site(site) | Origin::Element(site) = definition.origin {
                    self.made[site.index()].push(self.definitions.len());
                }
                self.definitions.push(definition);
            }
        }
        Some(())
    }

    fn needs_to_own(&self, op: usize) -> bool {
        matches!(self.graph.ops()[op].effect, Effect::DemandCell | Effect::Demand(Need::Call | Need::Update))
    }

    fn free_parameters(&mut self) {
        for definition in &self.definitions {
            let Origin::Parameter(position, Ask::Own) = definition.origin else { continue };
            if self.graph.parameters()[position].is_pinned {
                continue;
            }
            let is_moved =
                |op: usize| self.graph.site_at(op).is_some_and(|site| self.graph.site(site).bid == Bid::Move);
            let mut forcing = definition.uses.iter().filter(|&&op| self.needs_to_own(op) || is_moved(op));
            // `fwd` saves nothing where every call goes on to need the value.
            let is_sometimes_owned = forcing.all(|&op| {
                self.graph.regions_around(op).any(|(_, region)| !region.is_loop) || self.may_have_returned(op)
            });
            let aliases = self.clauses.variable(false);
            let borrows = if is_sometimes_owned { self.clauses.variable(false) } else { aliases };
            let credit = self.clauses.variable(false);
            self.clauses.require([!aliases, borrows]);
            self.clauses.require([!credit, aliases]);
            self.clauses.prefer([!borrows], EDIT);
            self.ports[position] = Port { aliases, borrows, credit };
        }
    }

    fn may_have_returned(&self, op: usize) -> bool {
        self.graph.predecessors(self.graph.block_count() - 1).any(|block| block < self.graph.block_of(op))
    }

    /// A copy may become an alias. So may a move, if that can spare a copy: it is from an alias, or from an owner of one.
    fn free_sites(&mut self) {
        let graph = self.graph;
        let copied: FxHashSet<_> =
            graph.sites().iter().filter(|site| site.bid != Bid::Move).map(|site| self.index.root(site.place)).collect();
        let of_parameters =
            self.definitions.iter().filter(|definition| matches!(definition.origin, Origin::Parameter(..)));
        let mut pending: Vec<SiteId> =
            of_parameters.flat_map(|definition| &definition.uses).filter_map(|&op| self.graph.site_at(op)).collect();
        pending.extend(
            graph.site_ids().filter(|(_, site)| copied.contains(&self.index.root(site.place))).map(|(id, _)| id),
        );
        let mut seen = vec![false; graph.sites().len()];
        while let Some(id) = pending.pop() {
            let (site, made) = (graph.site(id), &self.made[id.index()]);
            if std::mem::replace(&mut seen[id.index()], true) {
                continue;
            }
            pending.extend(
                made.iter().flat_map(|&made| &self.definitions[made].uses).filter_map(|&op| self.graph.site_at(op)),
            );
            if site.pinned.is_some() || site.bid == Bid::Ref || !graph.is_reachable(graph.block_of(graph.op_of(id))) {
                continue;
            }
            let aliases = if made.is_empty() { FALSE } else { self.clauses.variable(false) };
            self.bids[id.index()] = match site.bid {
                Bid::Move => {
                    SiteLiterals { aliases, moves: self.clauses.variable(true), credit: self.clauses.variable(false) }
                }
                _ => SiteLiterals { aliases, moves: FALSE, credit: aliases },
            };
        }
    }

    /// That a definition is an alias, and that it has credit.
    fn literals(&self, definition: usize) -> (Literal, Literal) {
        match self.definitions[definition].origin {
            Origin::Site(site) | Origin::Element(site) => {
                (self.bids[site.index()].aliases, self.bids[site.index()].credit)
            }
            Origin::Parameter(position, _) => (self.ports[position].aliases, self.ports[position].credit),
            Origin::Value => (FALSE, FALSE),
        }
    }

    fn keep_aliases_read_only(&mut self) {
        for (number, definition) in self.definitions.iter().enumerate() {
            let (is_alias, _) = self.literals(number);
            if is_alias == FALSE {
                continue;
            }
            for &op in &definition.uses {
                let owns = self
                    .graph
                    .site_at(op)
                    .map_or(Literal::constant(self.needs_to_own(op)), |site| self.bids[site.index()].moves);
                self.clauses.require([!is_alias, !owns]);
            }
        }
    }

    fn add_costs(&mut self, id: SiteId) {
        let (SiteLiterals { aliases, moves, credit }, site) = (self.bids[id.index()], self.graph.site(id));
        if site.bid != Bid::Move {
            return self.clauses.prefer([aliases], weight(self.graph, id));
        } else if moves == TRUE {
            return;
        }
        let sources = &self.sources[id.index()];
        let credits: Vec<Literal> =
            sources.iter().map(|&source| self.literals(source).1).chain(sources.is_empty().then_some(FALSE)).collect();
        for source in credits {
            self.clauses.require([moves, aliases, source]);
            self.clauses.require([!credit, source]);
        }
        self.clauses.require([!credit, aliases]);
        self.clauses.require([!moves, !aliases]);
        let is_element = |&source: &usize| matches!(self.definitions[source].origin, Origin::Element(_));
        let is_in_branch =
            self.graph.regions_around(self.graph.op_of(id)).next().is_some_and(|(_, region)| !region.is_loop);
        let is_part = self.index.root(site.place) != site.place || sources.iter().any(is_element);
        let cost = if is_part { COPY_OF_PART } else { weight(self.graph, id) / if is_in_branch { 2 } else { 1 } };
        self.clauses.prefer([moves, aliases], cost);
        self.clauses.prefer([moves], EDIT);
    }

    /// Gives each site a literal for each thing that it might come to alias, which rules out the changes to that.
    fn keep_owners_unchanged(&mut self) -> Option<()> {
        let (mut loans, mut pending) = (FxHashMap::<(SiteId, Loan), Literal>::default(), Vec::new());
        let mut loan_literal = |clauses: &mut Clauses, pending: &mut Vec<_>, key| {
            *loans.entry(key).or_insert_with(|| {
                let literal = clauses.variable(false);
                pending.push((key, literal));
                literal
            })
        };
        for (id, site) in self.graph.site_ids().filter(|(id, _)| self.bids[id.index()].aliases != FALSE) {
            let sources = &self.sources[id.index()];
            let holds = loan_literal(self.clauses, &mut pending, (id, Loan::of(site.place)));
            let are_aliases = Vec::from_iter(sources.iter().map(|&source| self.literals(source).0));
            for is_alias in are_aliases.into_iter().chain(sources.is_empty().then_some(FALSE)) {
                self.clauses.require([!self.bids[id.index()].aliases, is_alias, holds]);
            }
        }
        while let Some(((site, loan), holds)) = pending.pop() {
            for alias in self.made[site.index()].iter().map(|&made| &self.definitions[made]) {
                self.steps_left = self.steps_left.checked_sub(1 + alias.life.len() + alias.uses.len())?;
                let loan = if matches!(alias.origin, Origin::Element(_)) { loan.element() } else { loan };
                if self.index.root(loan.place) == alias.variable && !alias.uses.is_empty() {
                    self.clauses.require([!holds]);
                }
                for change in self.index.changes(loan, &alias.life) {
                    self.steps_left = self.steps_left.checked_sub(1)?;
                    let happens = self.graph.site_at(change).map_or(TRUE, |site| self.bids[site.index()].moves);
                    self.clauses.require([!holds, !happens]);
                }
                let takes = alias.uses.iter().filter_map(|&op| self.graph.site_at(op));
                for onward in takes.filter(|onward| self.bids[onward.index()].aliases != FALSE) {
                    let loan = self.index.through(loan, self.graph.site(onward).place);
                    let inherited = loan_literal(self.clauses, &mut pending, (onward, loan));
                    self.clauses.require([!holds, !self.bids[onward.index()].aliases, inherited]);
                }
            }
        }
        Some(())
    }
}
