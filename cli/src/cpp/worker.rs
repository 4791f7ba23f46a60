//! The worker process, which is this program run with a hidden command.

use sysm_cpp_project as cpp;

use crate::console;
use crate::outcome::Outcome;

/// The hidden command that reads one translation unit.
pub(crate) const WORKER_COMMAND: &str = "cpp-worker";

pub(crate) fn serve() -> Outcome {
    cpp::serve().map_or_else(console::fail, |()| Outcome::Done)
}
