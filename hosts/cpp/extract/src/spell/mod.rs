//! The text of edits.

mod declarations;
pub(crate) mod include;
mod moves;

pub(crate) use declarations::{
    capture_edits, const_keyword, deduced_edits, reference_edits, result_edits, value_edits, variable_edits,
};
mod removal;
pub(crate) use removal::{without_initialiser, without_statement};
