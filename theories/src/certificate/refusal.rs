//! Why the checker doesn't accept an edit.

use serde::{Deserialize, Serialize};

/// A name is that of the function whose claims are false.
#[derive(Clone, Debug, Hash, Serialize, Deserialize, thiserror::Error)]
pub enum Refusal {
    #[error("`{0}` has no solution")]
    Unsolved(String),
    #[error("`{0}` has no solution, and gives an argument away")]
    UnsolvedCaller(String),
    #[error("the solution of `{0}` doesn't fit it")]
    Misfit(String),
    #[error("`{0}` has a pointer that may reach more than was found")]
    NotClosed(String),
    #[error("`{0}` does more than its summary says")]
    BreaksSummary(String),
    #[error("`{0}` gives a callee two ways to one object")]
    BreaksPrivacy(String),
    #[error("`{0}` can still reach an argument that it gives away")]
    KeepsArgument(String),
    #[error("other code may reach its object")]
    Reachable,
    #[error("a later use may need the value")]
    UsedLater,
    #[error("an earlier release could be noticed")]
    Noticed,
    #[error("it needs another edit")]
    Incomplete,
}
