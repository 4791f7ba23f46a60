//! What a run's copies cost.

use sysm_base::{Cost, Metric, Span};

use crate::file::Mode;

/// A file's index and an index into its inventory's copies.
pub(super) type CopyId = (usize, usize);

/// What one copy is charged.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Charge {
    pub cost: Cost,
    /// The part for callers that would make the copy themselves, if the function's signature changed.
    pub shifted: Cost,
    pub doubt: Option<&'static str>,
}

/// What one run cost, and which of that was copies.
#[derive(Debug, Default)]
pub struct Measurement {
    pub metric: Metric,
    pub total: Cost,
    /// What the functions of the profiled files cost.
    pub within: Cost,
    /// The most costly first.
    pub sites: Vec<CostlyCopy>,
    /// The copies that no line of the profiled files asked for.
    pub elsewhere: Cost,
    /// The copies whose stacks end before any such line.
    pub cut: Cost,
}

impl Measurement {
    /// All that copies cost.
    pub fn copies(&self) -> Cost {
        self.sites.iter().map(|site| site.cost).chain([self.elsewhere, self.cut]).sum()
    }

    /// What the edits of `mode` would save.
    pub fn saving(&self, mode: Mode) -> Cost {
        self.sites.iter().filter_map(|site| site.fix(mode)).map(|fix| fix.saving).sum()
    }
}

/// One copy in the text that cost something.
#[derive(Debug)]
pub struct CostlyCopy {
    /// An index into the profiled files.
    pub file: usize,
    /// Its source, or its whole line if the text doesn't spell it.
    pub span: Span,
    pub cost: Cost,
    /// Why that is an estimate, if it is.
    pub doubt: Option<&'static str>,
    /// One for each mode that removes it, from the fewest edits to the most.
    pub fixes: Vec<Fix>,
    /// The first of those as a sentence, or else why it stays.
    pub advice: String,
}

impl CostlyCopy {
    /// How `mode` removes it, if it does.
    pub fn fix(&self, mode: Mode) -> Option<&Fix> {
        self.fixes.iter().find(|fix| fix.mode == mode)
    }
}

/// How one mode removes a copy.
#[derive(Debug)]
pub struct Fix {
    pub mode: Mode,
    /// The findings that do it, each as a file's index and a name in it.
    pub findings: Vec<(usize, Span)>,
    /// Less than the copy's cost where some caller would make the copy instead.
    pub saving: Cost,
}
