//! The program that units add up to.

use std::collections::BTreeSet;
use std::hash::{Hash, Hasher};
use std::sync::OnceLock;

use rustc_hash::FxHashSet;
use serde::Serialize;
use serde::de::DeserializeOwned;
use sysm_base::Reason;

use crate::{
    Accepted, Body, Builder, Callee, Function, Memo, Object, OwnershipFact, Site, Storage, Summary, Symbol, Table,
    Target, Type, Unit,
};

/// One body of a [`Program`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct FunctionId(pub usize);

/// What is taken for granted of a whole program.
#[derive(Debug, Default, Hash)]
pub struct Premises {
    /// Every unit of the project was read. A function that none defines is then a library's.
    pub is_complete: bool,
    /// A library's function with no body and no model is unknown, and isn't assumed to keep few pointers.
    pub distrusts_libraries: bool,
    /// No code but what was read calls its functions, not even through a pointer.
    pub is_closed: bool,
    /// Edits that only these doubts hold back are made too.
    pub accepted: Accepted,
}

/// Any number of units.
#[derive(Debug)]
pub struct Program {
    premises: Premises,
    memo: Memo,
    functions: Vec<Body>,
    bodies: Table<Symbol, Bodies>,
    callees: Table<Symbol, Callee>,
    keys: FxHashSet<Symbol>,
    /// For each of the `keys`, once the program has stopped changing.
    sources: OnceLock<Table<Symbol, SummarySource>>,
    types: Table<Symbol, Type>,
    traits: Table<Symbol>,
    trait_count: usize,
    ownership_facts: Table<Symbol, BTreeSet<OwnershipFact>>,
}

/// The functions with one symbol. Their ids differ from run to run, so their hash is that of their contents.
#[derive(Debug, Default)]
struct Bodies {
    ids: Vec<FunctionId>,
    contents: Option<Symbol>,
}

impl Hash for Bodies {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (self.ids.len(), self.contents).hash(hasher);
    }
}

/// Where the summary of a call comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum SummarySource {
    Model,
    Bodies(Symbol),
    Assumption,
    Unknown,
}

impl Default for Program {
    fn default() -> Self {
        Program::new(Premises::default(), Memo::default())
    }
}

impl Program {
    pub fn new(premises: Premises, memo: Memo) -> Self {
        memo.forget_tables();
        Program {
            premises,
            functions: Vec::new(),
            bodies: memo.table("bodies"),
            callees: memo.table("callees"),
            keys: FxHashSet::default(),
            sources: OnceLock::new(),
            types: memo.table("types"),
            traits: memo.table("traits"),
            trait_count: 0,
            ownership_facts: memo.table("ownership facts"),
            memo,
        }
    }

    pub fn premises(&self) -> &Premises {
        &self.premises
    }

    pub fn memo(&self) -> &Memo {
        &self.memo
    }

    /// As [`Memo::recall`], for a computation that depends on the premises too.
    pub fn recall<T: Serialize + DeserializeOwned>(&self, key: impl Hash, compute: impl FnOnce() -> T) -> T {
        // The memo has to know this table before it can tell whether a row of it has changed.
        self.sources();
        self.memo.recall((&self.premises, key), compute)
    }

    /// A hash of one body, which stands for it in a key.
    pub fn contents(&self, id: FunctionId) -> Symbol {
        self.functions[id.0].contents
    }

    /// Adds a unit, and says where each of its functions is.
    pub fn add(&mut self, unit: Unit) -> Vec<FunctionId> {
        for (key, callee) in unit.callees {
            self.keys.insert(key);
            self.callees.insert(key, callee);
        }
        self.add_traits(unit.traits);
        for (ty, fact) in unit.ownership_facts {
            if self.ownership_facts.get(&ty).is_none_or(|facts| !facts.contains(&fact)) {
                self.ownership_facts.update(ty, |facts| facts.insert(fact));
            }
        }
        for (symbol, ty) in unit.types {
            self.types.update(symbol, |known| known.merge(ty));
        }
        unit.functions.into_iter().map(|function| self.add_body(Body::new(function))).collect()
    }

    pub fn add_body(&mut self, body: Body) -> FunctionId {
        let id = FunctionId(self.functions.len());
        self.sources.take();
        self.bodies.update(body.symbol, |bodies| {
            bodies.ids.push(id);
            bodies.contents = Some(Symbol::named((bodies.contents, body.contents)));
        });
        self.functions.push(body);
        id
    }

    /// Takes a body out, and leaves an empty one with its id. The memo must be closed.
    pub fn retire(&mut self, id: FunctionId) {
        let symbol = self.functions[id.0].symbol;
        self.bodies.update(symbol, |bodies| bodies.ids.retain(|&other| other != id));
        self.functions[id.0] = Body::new(Builder::new(symbol, "", 0).finish(Default::default()));
    }

    /// Adds what is true of the program and of none of its units, such as of the code that wasn't read.
    pub fn add_traits(&mut self, traits: impl IntoIterator<Item = Symbol>) {
        self.sources.take();
        for symbol in traits {
            self.trait_count += usize::from(!self.traits.contains(&symbol) && self.traits.insert(symbol, ()));
        }
    }

    pub fn has_any(&self, traits: &[Symbol]) -> bool {
        traits.iter().any(|symbol| self.traits.contains(symbol))
    }

    /// Whether code that wasn't read may call `function`.
    pub fn has_unread_callers(&self, function: &Function) -> bool {
        (function.is_exported && !self.premises.is_complete) || self.has_any(&function.unread_callers)
    }

    /// Whether such a caller may still reach the parameter in `slot`, though the function owns it.
    pub fn is_shared_with_unread_callers(&self, function: &Function, slot: usize) -> bool {
        let parameter = function.variable(Object::of_slot(slot)[0]);
        let is_reachable = match parameter.storage {
            Storage::Offered => true,
            Storage::Given => self.has_stable_parts(parameter.ty),
            _ => false,
        };
        is_reachable && self.has_unread_callers(function)
    }

    /// How many [`Unit::traits`] it has.
    pub fn trait_count(&self) -> usize {
        self.trait_count
    }

    pub fn function(&self, id: FunctionId) -> &Function {
        self.functions[id.0].function()
    }

    pub fn symbol(&self, id: FunctionId) -> Symbol {
        self.functions[id.0].symbol
    }

    pub fn ids(&self) -> Vec<FunctionId> {
        (0..self.functions.len()).map(FunctionId).collect()
    }

    /// The symbols of the bodies that one function's calls name.
    pub fn called_by(&self, id: FunctionId) -> impl Iterator<Item = Symbol> {
        self.functions[id.0].callees.iter().filter_map(|&key| self.callee(key)?.symbol())
    }

    pub fn bodies(&self, symbol: Symbol) -> &[FunctionId] {
        self.bodies.get(&symbol).map_or(&[], |bodies| &bodies.ids)
    }

    /// What a call's key stands for.
    pub fn callee(&self, key: Symbol) -> Option<&Callee> {
        self.callees.get(&key)
    }

    pub fn ty(&self, symbol: Symbol) -> Option<&Type> {
        self.types.get(&symbol)
    }

    /// Whether pointers into an object of this type may outlast a move of it.
    pub fn has_stable_parts(&self, ty: Symbol) -> bool {
        self.ty(ty).is_none_or(|ty| ty.has_stable_parts)
    }

    /// Whether writing an object of one type could change or end an object of the other.
    pub fn may_overlap(&self, written: Symbol, other: Symbol) -> bool {
        let Some((one, two)) = self.ty(written).zip(self.ty(other)) else { return true };
        written == other || one.is_opaque || two.is_opaque || one.parts.contains(&other) || two.parts.contains(&written)
    }

    /// Whether an object of type `part` can be one of type `whole`, or lie in one.
    pub fn may_lie_in(&self, part: Symbol, whole: Symbol) -> bool {
        part == whole || self.may_own(whole, part)
    }

    /// Whether an object of type `whole` can contain or own another of type `part`.
    pub fn may_own(&self, whole: Symbol, part: Symbol) -> bool {
        self.ty(part).is_none() || self.ty(whole).is_none_or(|it| it.is_opaque || it.parts.contains(&part))
    }

    /// A site's obstacles, now that all units are known.
    pub fn obstacles<'s>(&'s self, site: &'s Site) -> impl Iterator<Item = Reason> + 's {
        let hazards = site.hazards.iter().filter(|hazard| hazard.traits.iter().all(|it| self.traits.contains(it)));
        site.obstacles.iter().copied().chain(hazards.map(|hazard| hazard.reason))
    }

    pub(crate) fn ownership_facts(&self, ty: Symbol) -> impl Iterator<Item = &OwnershipFact> {
        self.ownership_facts.get(&ty).into_iter().flatten()
    }

    /// The symbol of the bodies whose summary a call of `key` has, if that is what it has.
    pub fn summarised_by(&self, key: Symbol) -> Option<Symbol> {
        if let SummarySource::Bodies(symbol) = self.summary_source(key) { Some(symbol) } else { None }
    }

    pub(crate) fn model(&self, key: Symbol) -> Option<&Summary> {
        if let Target::Modelled(summary) = &self.callee(key)?.target { Some(summary) } else { None }
    }

    pub(crate) fn summary_source(&self, key: Symbol) -> SummarySource {
        self.sources().get(&key).copied().unwrap_or(SummarySource::Unknown)
    }

    fn sources(&self) -> &Table<Symbol, SummarySource> {
        self.sources.get_or_init(|| {
            let mut sources = self.memo.table("sources");
            for &key in &self.keys {
                sources.insert(key, self.find_source(key));
            }
            sources
        })
    }

    fn find_source(&self, key: Symbol) -> SummarySource {
        let library =
            if self.premises.distrusts_libraries { SummarySource::Unknown } else { SummarySource::Assumption };
        match self.callee(key).filter(|callee| !self.has_any(&callee.unread_bodies)).map(|callee| &callee.target) {
            None => SummarySource::Unknown,
            Some(Target::Modelled(_)) => SummarySource::Model,
            Some(&Target::Registered(symbol)) => SummarySource::Bodies(symbol),
            Some(Target::Overridden(_)) if !self.premises.is_complete => SummarySource::Unknown,
            Some(&(Target::Own(symbol) | Target::Library(symbol) | Target::Overridden(symbol)))
                if self.bodies.contains(&symbol) =>
            {
                SummarySource::Bodies(symbol)
            }
            Some(Target::Own(_)) if !self.premises.is_complete => SummarySource::Unknown,
            Some(_) => library,
        }
    }
}
