//! Where a run's memory went. The clock is the number of cells allocated so far.

mod recorder;
mod timeline;

pub(crate) use recorder::Recorder;
use sysm_base::Span;
pub use timeline::Timeline;

/// What a run did with memory. Its size doesn't depend on the length of the run.
#[derive(Clone, Debug, Default)]
pub struct Usage {
    /// The clock at the end.
    pub cells_allocated: u64,
    /// The sum of every cell's lifetime.
    pub memory_load: u128,
    /// Live cells over time.
    pub timeline: Timeline,
    /// For each of [`ValueKind::ALL`], entry `i` counts the values whose lifetime was in `2^i..2^(i + 1)`.
    pub lifetimes: [Vec<u64>; ValueKind::ALL.len()],
    /// The places in the text that copied, in source order.
    pub copies: Vec<Copies>,
}

/// All the copies made at one place in the text.
#[derive(Clone, Copy, Debug)]
pub struct Copies {
    /// The name that was taken, changed or called.
    pub span: Span,
    /// All the copies within one call of the library share a span. It is [`CopyKind::Bid`] if all of them are.
    pub kind: CopyKind,
    pub count: u64,
    /// The cells duplicated in all.
    pub cells: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CopyKind {
    /// A copy bid.
    Bid,
    /// A `ref` argument met a parameter that owns its value.
    OwningParameter,
    /// A `fwd` parameter was changed while it was an alias.
    FirstChange,
}

/// The kinds of value that have an identity, and so a lifetime of their own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ValueKind {
    List,
    /// Unit, a number or a Boolean, with dependents.
    Record,
    String,
    /// A function with dependents.
    Closure,
    Dict,
}

impl ValueKind {
    /// Every kind, in the order of declaration.
    pub const ALL: [ValueKind; 5] =
        [ValueKind::List, ValueKind::Record, ValueKind::String, ValueKind::Closure, ValueKind::Dict];

    pub fn name(self) -> &'static str {
        match self {
            ValueKind::List => "list",
            ValueKind::Record => "record",
            ValueKind::String => "string",
            ValueKind::Closure => "closure",
            ValueKind::Dict => "dict",
        }
    }
}
