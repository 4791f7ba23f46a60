//! What `verify` takes and gives.

use std::fmt;

use sysm_base::Diagnostic;
use sysm_semantics::{Fault, Value};

/// How hard to try. The same options always give the same verdict.
#[derive(Clone, Debug)]
pub struct VerifyOptions {
    /// Multiplies the steps that z3, the symbolic executor and the machine may take.
    pub budget: u32,
    /// How many rounds of each loop, and levels of recursion, to search for a counterexample.
    pub rounds: u32,
    pub keep_queries: bool,
}

impl Default for VerifyOptions {
    fn default() -> Self {
        VerifyOptions { budget: 1, rounds: 32, keep_queries: false }
    }
}

/// A verdict, with the queries that led to it.
#[derive(Clone, Debug)]
pub struct Verification {
    pub verdict: Verdict,
    /// If asked for: the purpose and the SMT-LIB text of each query, in order.
    pub queries: Vec<(String, String)>,
}

/// Whether two programs are equivalent.
#[derive(Clone, Debug)]
pub enum Verdict {
    /// They are, on every input.
    Proved(Method),
    /// They aren't. The machine has run both on this input.
    Refuted(Box<Counterexample>),
    /// Neither was shown, for this reason.
    Unknown(String),
}

/// How equivalence was proved.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    /// No path at all, possible or not, leads from a move to a use.
    EveryPath,
    /// There are no inputs, and both runs end.
    Running,
    /// No input leads beyond the paths that were followed, and none of those differs.
    Exhaustion,
    /// By loop invariants.
    Induction,
    /// The two differ only in bids, and each is equivalent to their canonical variant.
    SameCanonicalVariant,
    /// Each is equivalent to its canonical variant. Those match function by function, and what differs was proved.
    Matching,
}

impl fmt::Display for Method {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Method::EveryPath => "no path leads from a move to a use",
            Method::Running => "there are no inputs, and the two runs agree",
            Method::Exhaustion => "every path that any input can take was followed to its end",
            Method::Induction => "by induction, for any number of rounds",
            Method::SameCanonicalVariant => "both behave as the same canonical variant",
            Method::Matching => "their functions match, and the parts that differ are equivalent",
        })
    }
}

/// An input on which two programs part.
#[derive(Clone, Debug)]
pub struct Counterexample {
    /// A value for each `supply` name.
    pub inputs: Vec<(String, Value)>,
    /// How many observations agree before they part.
    pub agreed: usize,
    /// The first program, then the second or the canonical variant.
    pub sides: [Side; 2],
}

/// One run of a [`Counterexample`].
#[derive(Clone, Debug)]
pub struct Side {
    /// Its trace: the observations that agree, then the first that doesn't, if it makes one.
    pub trace: Vec<String>,
    /// The fault that it ends in, at once or later.
    pub fault: Option<Fault>,
}

/// Why there is no verdict.
#[derive(Clone, Debug, thiserror::Error)]
pub enum VerifyError {
    /// The first (0) or second (1) program has these syntax or static errors.
    #[error("the program has errors")]
    Invalid(usize, Vec<Diagnostic>),
    #[error("the markets differ: the first has {0}; the second has {1}")]
    DifferentMarkets(String, String),
}
