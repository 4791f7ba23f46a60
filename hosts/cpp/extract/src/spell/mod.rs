//! The text of edits.

mod declarations;
pub(crate) mod include;
mod iterators;
mod moves;
mod results;

pub(crate) use declarations::{
    capture_edits, const_keyword, deduced_edits, reference_edits, value_edits, variable_edits,
};
mod removal;
pub(crate) use iterators::iterator_edits;
pub(crate) use removal::{without_initialiser, without_statement};
pub(crate) use results::result_edits;
