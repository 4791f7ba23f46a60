//! The places where an edit might remove a copy, and the doubts that a user has accepted for them.

use serde::{Deserialize, Serialize};
use sysm_base::{Reason, Span};

use crate::{Object, SiteId, Symbol};

/// A place in the text where an edit might remove a copy.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Site {
    /// The name of the source, or of the variable that might be a reference.
    pub span: Span,
    /// The type that is copied, for messages.
    pub type_name: String,
    /// The language's own reasons against the edit, which hold whatever the points-to sets are.
    pub obstacles: Vec<Reason>,
    /// Further obstacles, which depend on the rest of the program.
    pub hazards: Vec<Hazard>,
    /// The names of the types that a doubt is about, where those are parts of the copied one.
    pub culprits: Vec<(Reason, String)>,
    /// The objects that the source mustn't lie in, each with the reason.
    pub barred: Vec<(Object, Reason)>,
    /// The edit is only right together with those at these sites.
    pub needs: Vec<SiteId>,
    /// For a reference: moves that save the same copy, or a part of it, and that it is better than.
    pub replaces: Vec<SiteId>,
    /// The value has a share in something.
    pub share: Option<Share>,
    /// The source may be one that other code can reach, provided that it is refilled before any can look. The
    /// function reads [`crate::Object::WORLD`] on each way out that comes before the refill.
    pub is_refilled_unobserved: bool,
    /// All that may run between the copy and the end of its source is described, and in its place. Other code may then
    /// have a pointer to the source, provided that none of it runs meanwhile.
    pub is_described_to_its_end: bool,
}

/// What stands in for a share once it has been moved from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Cover {
    Nothing,
    /// The target does, up to the next read with [`crate::Need::Alive`].
    Stored,
    /// A parameter does, up to the next read with [`crate::Need::Alive`] or [`crate::Need::Outlasts`]. The program's code runs
    /// meanwhile, and would count one share fewer.
    Lent,
}

/// A site's value, which has a share in something.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Share {
    /// Its type, whose [`crate::OwnershipFact`]s say what it owns.
    pub ty: Symbol,
    pub cover: Cover,
}

impl Share {
    pub fn new(ty: Symbol, cover: Cover) -> Self {
        Share { ty, cover }
    }

    /// The trait of a statement that goes on after it has passed a share by value, to this function or, if that isn't
    /// known, of this type. Most compilers keep the argument until the statement ends.
    pub fn outlives_call(function_or_type: Symbol) -> Symbol {
        Symbol::named(("a share outlives its call", function_or_type))
    }
}

/// An obstacle that holds if the program has all of some [`crate::Unit::traits`].
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Hazard {
    /// Each may come from another unit.
    pub traits: Vec<Symbol>,
    pub reason: Reason,
}

impl Site {
    pub fn new(span: Span, type_name: &str) -> Self {
        Site { span, type_name: type_name.into(), ..Site::default() }
    }

    pub fn hold_back(&mut self, reason: Reason) {
        if !self.obstacles.contains(&reason) {
            self.obstacles.push(reason);
        }
    }

    /// Adds an obstacle that holds if the program has all of these traits.
    pub fn hold_back_if(&mut self, traits: impl Into<Vec<Symbol>>, reason: Reason) {
        self.hazards.push(Hazard { traits: traits.into(), reason });
    }
}

/// The doubts that hold no edit back.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Accepted(Vec<(Reason, Option<String>)>);

#[derive(Debug, thiserror::Error)]
pub enum BadDoubt {
    #[error("`{}` is no doubt; the doubts are {}", .0, Vec::from_iter(Reason::doubts().map(Reason::name)).join(", "))]
    Unknown(String),
    #[error("`{0}` names no type after its colon")]
    NoType(String),
}

impl Accepted {
    /// Every doubt, for every type.
    pub fn all() -> Self {
        Accepted(Reason::doubts().map(|doubt| (doubt, None)).collect())
    }

    /// Adds a doubt that is written `NAME`, or `NAME:TYPE` for one type.
    pub fn add(&mut self, text: &str) -> Result<(), BadDoubt> {
        let (name, ty) = text.split_once(':').map_or((text, None), |(name, ty)| (name, Some(without_spaces(ty))));
        let doubt = Reason::doubts().find(|doubt| doubt.name() == name.trim());
        let doubt = doubt.ok_or_else(|| BadDoubt::Unknown(name.into()))?;
        if ty.as_ref().is_some_and(String::is_empty) {
            return Err(BadDoubt::NoType(text.into()));
        }
        self.0.push((doubt, ty));
        Ok(())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether `reason` is accepted at `site`: for all types, for the site's, or for each of its culprits.
    pub fn covers(&self, site: &Site, reason: Reason) -> bool {
        let types = self.0.iter().filter(|(doubt, _)| *doubt == reason).map(|(_, ty)| ty);
        let has = |name: &str| {
            let name = without_spaces(name);
            let template = name.split_once('<').filter(|_| name.ends_with('>')).map(|(template, _)| template);
            types.clone().any(|ty| ty.as_deref().is_none_or(|ty| ty == name || Some(ty) == template))
        };
        let mut culprits = site.culprits.iter().filter(|(doubt, _)| *doubt == reason).peekable();
        has(&site.type_name) || (culprits.peek().is_some() && culprits.all(|(_, name)| has(name)))
    }
}

fn without_spaces(name: &str) -> String {
    name.split_whitespace().collect()
}
