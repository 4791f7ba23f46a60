//! Error handling and settings for z3.
//!
//! z3 reports misuse through a handler and then carries on, so a dropped assertion could pass for a
//! proof. Every use of z3 goes through [`guarded`], which turns any such report into an error.
//!
//! Budgets count z3's steps (`rlimit`), not seconds, so verdicts repeat. `z3-sys` warns of any Z3 before 4.13.3, but
//! all that sysm calls is the same in 4.8.12. Only `Z3_decl_kind` was renumbered, and `clippy.toml` bans the call that
//! reads it.

use std::cell::Cell;
use std::sync::Mutex;

use z3::{Context, Params};
use z3_sys::{Z3_context, Z3_error_code};

use crate::unproved::Unproved;

thread_local! {
    static ERROR: Cell<Option<Z3_error_code>> = const { Cell::new(None) };
}

extern "C" fn note_error(_: Z3_context, code: Z3_error_code) {
    ERROR.set(Some(code));
}

/// Runs `work`, which uses this thread's z3 context, and discards its result if z3 complained.
#[allow(unsafe_code)]
pub(crate) fn guarded<T>(work: impl FnOnce() -> T) -> Result<T, Unproved> {
    // SAFETY: the context lives as long as the thread, and the handler neither unwinds nor calls z3.
    unsafe { z3_sys::Z3_set_error_handler(Context::thread_local().get_z3_context(), Some(note_error)) };
    ERROR.set(None);
    let result = work();
    match ERROR.take() {
        None => Ok(result),
        Some(code) => Err(Unproved::SolverError(code)),
    }
}

pub fn z3_version() -> &'static str {
    z3::full_version()
}

/// The settings of every solver. `effort` counts z3's own steps, so unlike a timeout it gives the
/// same verdict on every machine; 0 is no limit.
pub(crate) fn parameters(effort: u32) -> Params {
    let mut parameters = Params::new();
    parameters.set_u32("rlimit", effort);
    // Otherwise z3 takes Ctrl-C for itself, and only gives up the current query.
    parameters.set_bool("ctrl_c", false);
    parameters
}

/// The queries of one verification as SMT-LIB, each with its purpose, if they are wanted.
pub(crate) struct Transcript(Option<Mutex<Vec<(String, String)>>>);

impl Transcript {
    pub fn new(is_kept: bool) -> Self {
        Transcript(is_kept.then(Mutex::default))
    }

    /// One for another thread, to be appended in a fixed order.
    pub fn empty_like(&self) -> Self {
        Transcript::new(self.0.is_some())
    }

    pub fn record(&self, purpose: &str, text: impl FnOnce() -> String) {
        if let Some(Ok(mut queries)) = self.0.as_ref().map(Mutex::lock) {
            queries.push((purpose.into(), text()));
        }
    }

    pub fn append(&self, other: Transcript) {
        other.into_queries().into_iter().for_each(|(purpose, text)| self.record(&purpose, || text));
    }

    pub fn into_queries(self) -> Vec<(String, String)> {
        self.0.and_then(|queries| queries.into_inner().ok()).unwrap_or_default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_dropped_assertion_is_an_error_and_no_answer() {
        let answer = guarded(|| {
            let solver = z3::Solver::new();
            solver.from_string("(assert undeclared)");
            solver.check()
        });
        assert!(answer.is_err());
        assert_eq!(guarded(|| 1), Ok(1));
    }
}
