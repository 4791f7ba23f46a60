//! Aliases, reduced to operations that the analysis and the prover already understand.
//!
//! After each change to an owner comes an operation that makes a hole of every alias that may refer
//! to it. Whether such an alias is used again is then an ordinary question of demand.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Ask, Bid, Definition, Definitions, Effect, Graph, Loan, Need, Op, Origin, PlaceId, SiteId};
use crate::Span;

/// An operation to add after another, with the text that made its alias.
type Additions = BTreeMap<(usize, PlaceId), (Effect, Span)>;

impl Graph {
    fn is_alias(&self, origin: Origin) -> bool {
        match origin {
            Origin::Site(site) | Origin::Element(site) => self.site(site).bid == Bid::Ref,
            Origin::Parameter(_, ask) => ask == Ask::Ref,
            Origin::Value => false,
        }
    }

    pub(super) fn sever_aliases(&mut self) {
        let written = self
            .origins
            .iter()
            .filter(|(_, origin)| self.is_alias(*origin))
            .map(|&(op, _)| self.ops[op as usize].place);
        let asked =
            self.parameters.iter().filter(|parameter| parameter.ask == Ask::Ref).map(|parameter| parameter.place);
        let variables: BTreeSet<PlaceId> = written.chain(asked).collect();
        if variables.is_empty() {
            return;
        }
        let index = Definitions::of(self);
        let (aliases, owners): (Vec<Definition>, Vec<Definition>) = variables
            .iter()
            .flat_map(|&variable| index.list(variable))
            .partition(|definition| self.is_alias(definition.origin));
        let mut additions = Additions::new();
        let sources = self.misuses(&aliases, &mut additions);
        let takes =
            |definition: &Definition| definition.uses.iter().filter_map(|&op| self.site_at(op)).collect::<Vec<_>>();
        let owned: FxHashSet<SiteId> = owners.iter().flat_map(takes).collect();
        let is_owner = |site: SiteId| owned.contains(&site) || !variables.contains(&index.root(self.site(site).place));
        self.severings(&index, &aliases, is_owner, &mut additions);
        sources.into_iter().for_each(|site| self.sites[site.index()].is_alias = true);
        self.insert(additions);
    }

    fn made_at(&self, alias: &Definition) -> Span {
        match alias.origin {
            Origin::Site(site) | Origin::Element(site) => self.site(site).span,
            Origin::Parameter(position, _) => self.parameters[position].span,
            Origin::Value => self.span,
        }
    }

    /// Marks what can't be done to an alias, and gives the sites that may take one.
    fn misuses(&self, aliases: &[Definition], additions: &mut Additions) -> Vec<SiteId> {
        let mut sources = Vec::new();
        for (alias, &op) in aliases.iter().flat_map(|alias| alias.uses.iter().map(move |op| (alias, op))) {
            let site = self.site_at(op);
            sources.extend(site);
            let is_move = site.is_some_and(|site| self.site(site).bid == Bid::Move);
            if is_move || matches!(self.ops[op].effect, Effect::DemandCell | Effect::Demand(Need::Call | Need::Update))
            {
                additions.insert((op, alias.variable), (Effect::Misuse, self.made_at(alias)));
            }
        }
        sources
    }

    fn severings(
        &self,
        index: &Definitions<'_>,
        aliases: &[Definition],
        is_owner: impl Fn(SiteId) -> bool,
        additions: &mut Additions,
    ) {
        let mut made_by = FxHashMap::<SiteId, Vec<usize>>::default();
        for (number, alias) in aliases.iter().enumerate() {
            if let Origin::Site(site) | Origin::Element(site) = alias.origin {
                made_by.entry(site).or_default().push(number);
            }
        }
        let mut pending: Vec<(SiteId, Loan)> = made_by
            .keys()
            .filter(|&&site| is_owner(site))
            .map(|&site| (site, Loan::of(self.site(site).place)))
            .collect();
        let mut seen: FxHashSet<(SiteId, Loan)> = pending.iter().copied().collect();
        while let Some((site, loan)) = pending.pop() {
            for alias in made_by[&site].iter().map(|&number| &aliases[number]) {
                let loan = if matches!(alias.origin, Origin::Element(_)) { loan.element() } else { loan };
                // `y = ref y.a` overwrites the owner with its own alias.
                let own_write = if index.root(loan.place) == alias.variable { alias.op } else { None };
                for change in index.changes(loan, &alias.reach).chain(own_write) {
                    let effect = self.site_at(change).map_or(Effect::Sever, Effect::SeverIfMoved);
                    additions.entry((change, alias.variable)).or_insert((effect, self.made_at(alias)));
                }
                let onward =
                    alias.uses.iter().filter_map(|&op| self.site_at(op)).filter(|site| made_by.contains_key(site));
                pending.extend(
                    onward
                        .map(|site| (site, index.through(loan, self.site(site).place)))
                        .filter(|next| seen.insert(*next)),
                );
            }
        }
    }

    fn insert(&mut self, additions: Additions) {
        let after: Vec<usize> = additions.keys().map(|&(op, _)| op).collect();
        let shifted = |op: u32| op + after.partition_point(|&earlier| earlier < op as usize) as u32;
        self.blocks.iter_mut().for_each(|block| block.first_op = shifted(block.first_op));
        self.statements.iter_mut().for_each(|(_, first)| *first = shifted(*first));
        self.sites.iter_mut().for_each(|site| site.op = shifted(site.op));
        self.origins.iter_mut().for_each(|(op, _)| *op = shifted(*op));
        let mut additions = additions.into_iter().peekable();
        for (index, op) in std::mem::take(&mut self.ops).into_iter().enumerate() {
            self.ops.push(op);
            while let Some(((_, place), (effect, made_at))) = additions.next_if(|((after, _), _)| *after == index) {
                self.alias_spans.push((self.ops.len() as u32, made_at));
                self.ops.push(Op { effect, place, span: op.span });
            }
        }
    }
}
