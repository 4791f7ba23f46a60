//! The text of edits.

mod declarations;
pub(crate) mod include;
