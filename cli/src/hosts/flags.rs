//! The flags that say which edits are offered. Not every language has a use for each.

use std::path::PathBuf;

use crate::settings::Settings;

#[derive(Clone, Default, clap::Args)]
pub(crate) struct EditArgs {
    /// Also turn copies that are only read into aliases: `ref` and `fwd`, or `const&` in C++
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    refs: Option<bool>,

    /// In C++, take the files that are read as the whole program, and also change declarations in headers; implies --refs
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    signatures: Option<bool>,

    /// In C++, also offer the edits that only this doubt holds back, such as earlier-release or hand-written:Matrix; may be repeated
    #[arg(long, value_name = "DOUBT[:TYPE]")]
    pub accept: Vec<String>,

    /// In C++, accept every doubt: also offer the edits that are likely to be right but can't be proved
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    unsafe_fixes: Option<bool>,
}

impl EditArgs {
    pub(super) fn is_contradictory(&self) -> bool {
        (self.signatures, self.refs) == (Some(true), Some(false))
    }

    pub fn signatures(&self, settings: &Settings) -> bool {
        self.signatures.unwrap_or(settings.signatures && self.refs != Some(false))
    }

    pub fn refs(&self, settings: &Settings) -> bool {
        self.signatures(settings) || self.refs.unwrap_or(settings.refs)
    }

    pub(super) fn unsafe_fixes(&self, settings: &Settings) -> bool {
        self.unsafe_fixes.unwrap_or(settings.unsafe_fixes)
    }

    pub fn accepts_doubts(&self, settings: &Settings) -> bool {
        self.unsafe_fixes(settings) || !self.accept.is_empty() || !settings.accept.is_empty()
    }
}

#[derive(Default, clap::Args)]
pub(crate) struct InferFlags {
    /// Trust the analysis, and skip the proof
    #[arg(long)]
    pub no_verify: bool,

    #[command(flatten)]
    pub edits: EditArgs,

    /// In C++, also tell of costs that have no safe edit [default: true, for people and without --check, --diff or --write]
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    pub advice: Option<bool>,

    /// In C++, add `#include <utility>` to a file that gets a move [default: true]
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    pub include_utility: Option<bool>,

    /// In C++, have clang-format lay out the changed lines, where there is a .clang-format
    #[arg(long = "format", value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    formats: Option<bool>,

    /// Count the C++ copies that stay, by reason
    #[arg(long)]
    pub stats: bool,
}

impl InferFlags {
    pub fn of(edits: EditArgs) -> Self {
        InferFlags { edits, ..InferFlags::default() }
    }

    pub fn formats(&self, settings: &Settings) -> bool {
        self.formats.unwrap_or(settings.format)
    }
}

#[derive(clap::Args)]
pub(crate) struct ExplainFlags {
    /// For C++, also print each function as the analysis sees it, and the copies that cost nothing
    #[arg(long)]
    pub lowered: bool,

    #[command(flatten)]
    pub edits: EditArgs,

    /// With no compilation database, also read this C++ file or folder for what its functions do; may be repeated
    #[arg(long, value_name = "PATH")]
    pub with: Vec<PathBuf>,
}

/// What the hosts are asked for.
#[derive(Clone, Copy)]
pub(crate) enum Goal<'a> {
    Check,
    Infer(&'a InferFlags),
    Explain(&'a ExplainFlags),
}

impl<'a> Goal<'a> {
    pub(super) fn edits(self) -> Option<&'a EditArgs> {
        match self {
            Goal::Check => None,
            Goal::Infer(InferFlags { edits, .. }) | Goal::Explain(ExplainFlags { edits, .. }) => Some(edits),
        }
    }

    pub(super) fn verifies(self) -> bool {
        !matches!(self, Goal::Infer(InferFlags { no_verify: true, .. }))
    }
}
