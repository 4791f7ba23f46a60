//! Units, and the program that they add up to.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::{DefaultHasher, Hash, Hasher};

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};
use sysm_base::Reason;

use crate::{Accepted, Callee, Function, Object, OwnershipFact, Site, Storage, Target};

/// A name that is the same in every unit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Symbol(u64);

impl Symbol {
    /// As a type: any type at all.
    pub const ANY: Symbol = Symbol(0);

    /// The symbol for `name`, which may be any value.
    pub fn named(name: impl Hash) -> Self {
        let mut hasher = DefaultHasher::new();
        name.hash(&mut hasher);
        Symbol(hasher.finish())
    }
}

/// What is known of a type.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Type {
    /// The types of all that it contains or owns.
    pub parts: BTreeSet<Symbol>,
    /// It may own objects of other types too.
    pub is_opaque: bool,
    /// The language promises that pointers to some of its parts stay valid when it is moved from.
    pub has_stable_parts: bool,
    /// A move leaves it without its value.
    pub is_emptied_by_move: bool,
    /// A move leaves it null, which may be tested and passed on.
    pub is_nullable: bool,
}

impl Type {
    /// Makes it hold for `other` too, which has the same symbol.
    pub fn merge(&mut self, other: Type) {
        self.parts.extend(other.parts);
        self.is_opaque |= other.is_opaque;
        self.has_stable_parts |= other.has_stable_parts;
        self.is_emptied_by_move |= other.is_emptied_by_move;
        self.is_nullable |= other.is_nullable;
    }
}

/// What a front end gives for one translation unit.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Unit {
    /// Its bodies.
    pub functions: Vec<Function>,
    /// What they call.
    pub callees: BTreeMap<Symbol, Callee>,
    /// The types that they name. One that isn't here may overlap any other.
    pub types: BTreeMap<Symbol, Type>,
    /// What is true of the unit and may be a hazard to a site of any other.
    pub traits: BTreeSet<Symbol>,
    /// What follows when a value of a type ends, for the types that shares may own.
    pub ownership_facts: BTreeSet<(Symbol, OwnershipFact)>,
}

impl Unit {
    /// Adds `callee`, and gives the key that calls name it by.
    pub fn callee(&mut self, callee: Callee) -> Symbol {
        let key = Symbol::named(&callee);
        self.callees.entry(key).or_insert(callee);
        key
    }
}

/// An index into [`Program::functions`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct FunctionId(pub usize);

/// Any number of units. A body that several have is kept once.
#[derive(Debug, Default)]
pub struct Program {
    /// Every unit of the project was read. A function that none defines is then a library's.
    pub is_complete: bool,
    /// A library's function with no body and no model is unknown, instead of keeping to [`crate::Summary::assumed`].
    pub distrusts_libraries: bool,
    /// No code but what was read calls its functions, not even through a pointer.
    pub is_closed: bool,
    /// Edits that only these doubts hold back are made too.
    pub accepted: Accepted,
    functions: Vec<Function>,
    by_contents: FxHashMap<Symbol, FunctionId>,
    bodies: FxHashMap<Symbol, Vec<FunctionId>>,
    callees: FxHashMap<Symbol, Callee>,
    types: FxHashMap<Symbol, Type>,
    traits: FxHashSet<Symbol>,
    ownership_facts: FxHashMap<Symbol, BTreeSet<OwnershipFact>>,
}

/// Where the summary of a call comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SummarySource<'p> {
    Model(&'p crate::Summary),
    Bodies(Symbol),
    Assumption,
    Unknown,
}

impl Program {
    /// Adds a unit, and says where each of its functions now is.
    pub fn add(&mut self, unit: Unit) -> Vec<FunctionId> {
        self.callees.extend(unit.callees);
        self.traits.extend(unit.traits);
        for (ty, fact) in unit.ownership_facts {
            self.ownership_facts.entry(ty).or_default().insert(fact);
        }
        for (symbol, ty) in unit.types {
            self.types.entry(symbol).or_default().merge(ty);
        }
        let add = |function: Function| {
            let contents = Symbol::named(&function);
            let id = self.by_contents.get(&contents).copied().unwrap_or_else(|| self.add_function(function));
            *self.by_contents.entry(contents).or_insert(id)
        };
        unit.functions.into_iter().map(add).collect()
    }

    /// Adds one body, without looking whether it is there already.
    pub fn add_function(&mut self, function: Function) -> FunctionId {
        let id = FunctionId(self.functions.len());
        self.bodies.entry(function.symbol).or_default().push(id);
        self.functions.push(function);
        id
    }

    /// Takes a body out, and leaves an empty one with its id.
    pub fn retire(&mut self, id: FunctionId) {
        let symbol = self.functions[id.0].symbol;
        self.bodies.entry(symbol).or_default().retain(|&other| other != id);
        self.functions[id.0] = crate::Builder::new(symbol, "", 0).finish(Default::default());
    }

    /// Adds what is true of the program and of none of its units, such as of the code that wasn't read.
    pub fn add_traits(&mut self, traits: impl IntoIterator<Item = Symbol>) {
        self.traits.extend(traits);
    }

    /// Whether it has any of these [`Unit::traits`].
    pub fn has_any(&self, traits: &[Symbol]) -> bool {
        traits.iter().any(|symbol| self.traits.contains(symbol))
    }

    /// Whether code that wasn't read may call `function`.
    pub fn has_unread_callers(&self, function: &Function) -> bool {
        (function.is_exported && !self.is_complete) || self.has_any(&function.unread_callers)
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
        self.traits.len()
    }

    /// Every body.
    pub fn functions(&self) -> &[Function] {
        &self.functions
    }

    /// One body.
    pub fn function(&self, id: FunctionId) -> &Function {
        &self.functions[id.0]
    }

    /// The bodies that have `symbol`.
    pub fn bodies(&self, symbol: Symbol) -> &[FunctionId] {
        self.bodies.get(&symbol).map_or(&[], Vec::as_slice)
    }

    /// What a call's key stands for.
    pub fn callee(&self, key: Symbol) -> Option<&Callee> {
        self.callees.get(&key)
    }

    /// What is known of a type.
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

    pub(crate) fn summary_source(&self, key: Symbol) -> SummarySource<'_> {
        let library = if self.distrusts_libraries { SummarySource::Unknown } else { SummarySource::Assumption };
        match self.callee(key).filter(|callee| !self.has_any(&callee.unread_bodies)).map(|callee| &callee.target) {
            None => SummarySource::Unknown,
            Some(Target::Modelled(summary)) => SummarySource::Model(summary),
            Some(&Target::Registered(symbol)) => SummarySource::Bodies(symbol),
            Some(Target::Overridden(_)) if !self.is_complete => SummarySource::Unknown,
            Some(&(Target::Own(symbol) | Target::Library(symbol) | Target::Overridden(symbol)))
                if self.bodies.contains_key(&symbol) =>
            {
                SummarySource::Bodies(symbol)
            }
            Some(Target::Own(_)) if !self.is_complete => SummarySource::Unknown,
            Some(_) => library,
        }
    }
}
