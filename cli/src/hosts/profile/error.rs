//! Why there is no profile.

#[derive(Debug, thiserror::Error)]
pub(super) enum ProfileError {
    #[error("name one System M or K3 program, or for C++ say what to measure with --run or --recording")]
    NothingToMeasure,
    #[error("--html needs a file's name, since the profile goes to standard output")]
    PageOnStdout,
    #[error("--html would overwrite the program")]
    PageOverProgram,
    #[error("its {0} variant can't be run")]
    Unrunnable(&'static str),

    #[error("{0} has no debug information; build it with -g. If it is a shell or a wrapper, run the program itself")]
    NoDebugInformation(String),
    #[error("none of the given files could be analysed")]
    NothingAnalysed,
    #[error("the recording doesn't have that cost; callgrind counts instructions, and heaptrack allocations and bytes")]
    OtherCost,
}
