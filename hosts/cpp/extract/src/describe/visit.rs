//! What is kept of a loop that might move from the elements of a container.

use rustc_hash::FxHashMap;
use sysm_facts::{Object, Pointer, Symbol};

use crate::describe::Value;
use crate::eligible::Role;
use crate::tree::Node;

/// A loop whose variable may be moved from.
#[derive(Clone, Copy)]
pub(super) struct Visit {
    /// Stands for the element of one round.
    pub element: Object,
    /// Its address.
    pub at: Pointer,
    /// The address of the container's elements.
    pub elements: Pointer,
    /// The address of its size, and the type of the elements.
    pub size: (Pointer, Symbol),
}

/// One that steps an iterator or an index.
pub(super) struct Walk<'u> {
    pub roles: FxHashMap<*const Node<'u>, Role>,
    pub visit: Visit,
    /// What the round's element is.
    pub element: Value,
    /// The variable that the container lies in.
    pub owner: Option<Object>,
    /// The addresses of the iterator or the index, and of the smart pointer that leads to the container.
    pub position: Pointer,
    pub pointer: Option<Pointer>,
}
