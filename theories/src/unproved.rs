//! Why something was not proved.

use sysm_calculus::Refusal;
use z3_sys::Z3_error_code;

/// What stood in the way of a proof, or of the search for a counterexample.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Unproved {
    #[error("z3 reported an error ({0:?})")]
    SolverError(Z3_error_code),
    #[error("z3 has no solver for finite domains")]
    NoFiniteDomainSolver,
    #[error("z3 has no Horn clause engine")]
    NoHornEngine,
    #[error("z3 gave up: {0}")]
    GaveUp(String),
    #[error("z3 gave no model")]
    NoModel,
    #[error("z3 ran out of its budget")]
    OutOfSteps,
    #[error("z3 can't decide this arithmetic or these strings")]
    Undecidable,
    #[error("the formula outgrew the budget")]
    FormulaTooLarge,

    #[error("its source may be an alias")]
    MayBeAlias,
    #[error("a later use may need the value")]
    LaterUse,
    #[error("z3 found no invariant for this body")]
    NoInvariantForBody,

    #[error(transparent)]
    Refused(#[from] Refusal),
    #[error("the two don't parse, or have different markets")]
    Incomparable,
    #[error("the loops of the two programs don't run in step")]
    LoopsOutOfStep,
    #[error("the programs recurse or call unknown functions, and their functions differ")]
    FunctionsDiffer,
    #[error("z3 couldn't rule a difference out")]
    MayDiffer,
    #[error("no invariant was found that rules a difference out")]
    NoInvariant,
    #[error("for the function on line {line} with arbitrary arguments, {reason}")]
    InFunction { line: u32, reason: Box<Unproved> },
    #[error("from line {} of the first and line {} of the second, {reason}", lines[0], lines[1])]
    AtLines { lines: [u32; 2], reason: Box<Unproved> },
    #[error("a function that differs may meet a hole")]
    MayHaveHoles,
    #[error("there is none within {0} rounds")]
    NoDifferenceWithin(u32),
    #[error("the inputs that z3 offered showed no difference within the machine's limits")]
    NoDifferenceReplayed,
    #[error("the search makes no run that reads a file")]
    ReadsFiles,
    #[error("z3 knows little about {0}, and the inputs that it offered showed no difference")]
    Uninterpreted(String),
}
