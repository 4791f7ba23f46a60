//! What the store tells a profiler.

use sysm_base::Span;

use super::{Cell, Identity};
use crate::profile::CopyKind;

/// Hooks that run at each change in the store. The machine is compiled once per ledger, so an empty hook costs nothing.
pub(crate) trait Ledger {
    /// `cells` were allocated, while `live` others were alive.
    fn allocated(&mut self, _cells: u64, _live: u64) {}

    /// `identity` came into use. Its cells are allocated after this.
    fn born(&mut self, _identity: Identity) {}

    fn died(&mut self, _identity: Identity, _cell: &Cell) {}

    /// The name at `site` was copied. The span is lazy, so that only a profiler looks it up.
    fn copied(&mut self, _site: impl FnOnce() -> Span, _kind: CopyKind, _cells: u64) {}

    /// The run is over, and left this pool.
    fn close(&mut self, _pool: &[Cell]) {}
}

pub(crate) struct Unrecorded;

impl Ledger for Unrecorded {}
