//! Progress reports from a long run.

/// A part of a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    /// Parsing the units that the cache lacks. Each is a step.
    Reading,
    /// Linking and proving. Each file is a step.
    Proving,
    /// Compiling the units with their edits. Each is a step.
    Confirming,
}

/// Receives a run's progress, from any thread.
pub trait Progress: Sync {
    /// A stage with this many steps begins.
    fn begin(&self, _stage: Stage, _steps: usize) {}

    fn advance(&self) {}
}

/// Ignores all progress.
impl Progress for () {}
