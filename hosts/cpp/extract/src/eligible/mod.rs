//! Which edits C++ itself allows, and the reason against each of the others.
//!
//! While a function is described, its [`Sites`] are told of each copy and each variable. They add no operation to the
//! facts, and know nothing of what points where. [`Eligibility`] has what concerns the whole unit.

mod accessors;
mod advice;
mod callers;
mod changed_results;
mod constness;
mod dangling;
mod elements;
mod eligibility;
mod finish;
mod folds;
mod holders;
mod interface;
mod members;
mod moves;
mod overloads;
mod parameters;
mod pins;
mod receiver;
mod references;
mod results;
mod room;
mod sites;
mod stored;
mod templates;
mod temporaries;
mod threads;
mod updates;
mod walks;
mod write_backs;

pub(crate) use callers::Callers;
pub(crate) use constness::Constants;
use constness::moves_from_const;
pub(crate) use dangling::{dangling_references, tolerates_dangling};
pub(crate) use eligibility::{Eligibility, Options};
pub(crate) use interface::is_base;
use members::Members;
pub(crate) use moves::Copied;
pub(crate) use receiver::{Recipient, Sink, outlasts_parameters};
pub(crate) use references::Candidate;
pub(crate) use room::{Rooms, Stake};
use sites::hold_back;
pub(crate) use sites::{Sites, Storable, erases_hand_written_type, erases_state};
pub(crate) use temporaries::{Copier, SpelledCopy, is_any_cast};
pub(crate) use threads::Loan;
pub(crate) use updates::{is_error_text, reads_error_text};
pub(crate) use walks::{Role, Walked};
pub(crate) use write_backs::WriteBack;
