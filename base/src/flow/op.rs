//! The operations of a flow graph, and the sites, parameters and calls that they refer to.

use std::borrow::Cow;

use super::places::PlaceId;
use crate::Span;

/// How a site takes its value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Bid {
    /// Duplicates it.
    Copy,
    /// Takes it away, and leaves a hole.
    Move,
    /// Makes a read-only alias of it.
    Ref,
}

impl Bid {
    /// System M's keyword.
    pub fn keyword(self) -> &'static str {
        match self {
            Bid::Copy => "copy",
            Bid::Move => "move",
            Bid::Ref => "ref",
        }
    }
}

/// How a parameter wants its argument.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ask {
    /// It owns it, copying an alias on entry.
    Own,
    /// It is always an alias.
    Ref,
    /// It owns it, but puts off copying an alias until it has to.
    Fwd,
}

#[derive(Clone, Copy, Debug)]
pub struct Parameter {
    pub place: PlaceId,
    /// Its name in the text.
    pub span: Span,
    pub ask: Ask,
    /// Whether the front end forbids another ask.
    pub is_pinned: bool,
}

/// A call of a function that isn't built in.
#[derive(Clone, Debug)]
pub struct Call {
    /// The [`Graph::span`](super::Graph::span) of the callee, where the text settles it.
    pub callee: Option<Span>,
    /// The site of each argument that is one.
    pub arguments: Vec<Option<SiteId>>,
}

/// An index into [`Graph::sites`](super::Graph::sites).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct SiteId(pub(super) u32);

impl SiteId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// A place in the text where a name is taken.
#[derive(Clone, Debug)]
pub struct Site {
    pub place: PlaceId,
    /// Its name in the text.
    pub span: Span,
    /// The bid as written.
    pub bid: Bid,
    /// The bid's keyword, where the text has one.
    pub keyword: Option<Span>,
    /// Why the front end forbids another bid here, whatever the analysis finds.
    pub pinned: Option<Cow<'static, str>>,
    /// Whether its variable may be an alias here, which nothing can be moved from.
    pub is_alias: bool,
    pub(super) op: u32,
}

impl Site {
    /// A site with no keyword, free to change.
    pub fn new(place: PlaceId, span: Span, bid: Bid) -> Self {
        Site { place, span, bid, keyword: None, pinned: None, is_alias: false, op: 0 }
    }
}

/// Why a place is demanded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Need {
    /// It is an operand or a condition, or is observed.
    Read,
    /// It is called, and so may change.
    Call,
    /// A part of it is assigned by index.
    Update,
    /// The top level's market demands it at the end.
    Market,
    /// A function's market demands its whole closure at every exit.
    Closure,
    /// It is an operand that may be evaluated before or after the others.
    Unsequenced,
    /// Something may use it, and may not.
    Possible,
    /// A destructor that is still to run may use it.
    Destructor,
    /// It keeps something alive, whose release could be noticed here.
    Alive,
}

impl Need {
    /// Whether a hole here is an error. Any need keeps a copy.
    pub fn is_certain(self) -> bool {
        !matches!(self, Need::Possible | Need::Destructor | Need::Alive)
    }
}

/// What an operation does to its place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    /// Demands all of it.
    Demand(Need),
    /// Demands its own cell alone, to write a field of it.
    DemandCell,
    /// Demands all of it, then consumes it if the site's bid is a move.
    Take(SiteId),
    /// Supplies all of it.
    Supply,
    /// Leaves a hole, whatever the bids.
    Null,
    /// It is an alias, and the operation before changed its owner. That leaves a hole.
    Sever,
    /// Severs the alias only if this site, which took from its owner, is a move.
    SeverIfMoved(SiteId),
    /// It may be an alias, and the operation before needed it to be an owner.
    Misuse,
    /// May supply all of it. That excuses a later use, and frees no earlier copy.
    MaySupply,
    /// May supply its own cell alone.
    MaySupplyCell,
    /// Nothing, but the fact with this index in [`Graph::facts`](super::Graph::facts) holds here.
    Fact(u32),
}

/// One step of a body.
#[derive(Clone, Copy, Debug)]
pub struct Op {
    pub effect: Effect,
    pub place: PlaceId,
    /// The text that it stands for.
    pub span: Span,
}

/// Where a variable's value comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// Something that is never an alias.
    Value,
    /// A site, which makes an alias if its bid is `ref`.
    Site(SiteId),
    /// An element of the list that a loop took at this site.
    Element(SiteId),
    /// The parameter at this position.
    Parameter(usize, Ask),
}
