//! The text of edits.

mod declarations;
pub(crate) mod include;
mod iterators;
mod moves;
mod results;
pub(crate) mod rewrites;

pub(crate) use declarations::{
    capture_edits, const_keyword, declarator_edits, deduced_edits, mutable_reference_edits, reference_edits,
    reference_sign, value_edits, variable_edits,
};
mod removal;
pub(crate) use iterators::iterator_edits;
pub(crate) use removal::{without_initialiser, without_statement};
pub(crate) use results::result_edits;
