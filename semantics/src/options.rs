//! How a program is run.

/// The bounds past which a run ends with [`Ending::Limit`](crate::Ending::Limit).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    /// The most small steps; unbounded by default.
    pub steps: Option<u64>,
    /// The most calls in progress at once; 5,000,000 by default.
    pub depth: u64,
    /// The most bytes of cells, strings and frames, and of any one trace line; 1 GiB by default.
    pub memory: u64,
}

impl Default for Limits {
    fn default() -> Self {
        Limits { steps: None, depth: 5_000_000, memory: 1 << 30 }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Options {
    /// Whether to run the canonical variant, which copies at every site.
    pub canonical: bool,
    /// Whether reading a file ends the run with [`Ending::Limit`](crate::Ending::Limit), which decides nothing.
    pub forbids_files: bool,
    pub limits: Limits,
}
