//! The view of a file's bids that is the same for every language.

use std::path::PathBuf;

use super::navigation::Navigation;
use crate::flow::Bid;
use crate::{AnyError, Cost, Diagnostic, Edit, Span};

/// One analysed version of a file, in any language.
pub trait Bids: Send + Sync {
    /// The errors, and a hint for each explicit copy that can be a move, in source order.
    fn findings(&self) -> Vec<Diagnostic>;

    /// The sites that touch `range`, in source order. This never waits for a proof.
    fn sites(&self, range: Span) -> Vec<BidSite>;

    /// The edits that make `change` at `site`, or why there are none. A move is proved first, which may be slow.
    fn edits(&self, site: &BidSite, change: Change) -> Result<Vec<Edit>, AnyError>;

    /// The edits that save the copies at `sites`, less any that aren't proved. If none is, the error says why.
    fn fixes(&self, sites: &[BidSite]) -> Result<Vec<FileEdits>, AnyError> {
        let mut answers = Vec::from_iter(sites.iter().map(|site| self.edits(site, Change::Move)));
        if !answers.is_empty() && answers.iter().all(Result::is_err) {
            answers.swap_remove(0)?;
        }
        Ok(vec![FileEdits::Own(answers.into_iter().flatten().flatten().collect())])
    }

    /// `None` where that is left to another server.
    fn navigation(&self) -> Option<&dyn Navigation> {
        None
    }
}

/// The edits to one file.
#[derive(Debug)]
pub enum FileEdits {
    Own(Vec<Edit>),
    /// To the file at a canonical path, which holds `text`.
    Other {
        path: PathBuf,
        text: String,
        edits: Vec<Edit>,
    },
}

/// What can be done at a site.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Change {
    Move,
    /// Write a copy. That is the canonical bid, so there is nothing to prove.
    Copy,
    /// Mark the line so that its copies stay.
    Keep,
}

/// A place in the text where a name is taken, and what the analysis makes of it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BidSite {
    /// The name in the text.
    pub span: Span,
    /// The name on one line.
    pub name: String,
    /// The bid's keyword, where the text has one.
    pub keyword: Option<Span>,
    pub written: Bid,
    /// What it is after inference, such as `move` or `const&`. `None` if there is no hint to show.
    pub inferred: Option<&'static str>,
    /// What the edit that saves its copy is called, if there is one.
    pub fix: Option<String>,
    /// That edit rests on a doubt that the settings accept.
    pub is_doubtful: bool,
    /// A sentence that says why, with source text between backticks.
    pub reason: String,
    /// The places that lead to the use that keeps a copy, which is the last.
    pub chain: Vec<Span>,
    /// Whether the value is known to cost no more to copy than to move.
    pub is_scalar: bool,
    /// What a profile found its fix to save, or else its copy to cost.
    pub cost: Option<Cost>,
}

impl BidSite {
    /// A site with no results of the analysis yet.
    pub fn new(span: Span, name: String, written: Bid, reason: String) -> Self {
        BidSite {
            span,
            name,
            keyword: None,
            written,
            inferred: None,
            fix: None,
            is_doubtful: false,
            reason,
            chain: Vec::new(),
            is_scalar: false,
            cost: None,
        }
    }

    /// The name with its keyword.
    pub fn extent(&self) -> Span {
        self.keyword.map_or(self.span, |keyword| keyword.to(self.span))
    }
}

/// Whether two spans overlap or meet, as a cursor meets the end of a word.
pub fn touches(one: Span, other: Span) -> bool {
    one.start <= other.end && other.start <= one.end
}
