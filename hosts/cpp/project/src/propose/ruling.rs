//! What the choice of signatures means for one function.

use std::collections::BTreeMap;

use sysm_base::Reason;

use super::prover::Wishes;
use crate::report::Detail;

#[derive(Debug, Default, Hash)]
pub(crate) struct Ruling {
    pub wishes: Wishes,
    /// For the slot of each parameter that other declarations share: why it stays as it is, if it does, and where.
    pub parameters: BTreeMap<usize, (Option<Reason>, Option<Detail>)>,
}
