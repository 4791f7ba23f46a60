//! Why tuning stops, and why one build with edits is no good.

use std::io;
use std::process::ExitStatus;

use sysm_base::FileError;
use sysm_workspace::describe_io;
use sysm_workspace::trial::TrialError;

use crate::profile::RecordError;

/// One of the user's commands didn't do what it did before.
#[derive(Clone, Debug, thiserror::Error)]
pub enum Fault {
    /// `output` has the last lines that it printed.
    #[error("the {command} command failed ({status})")]
    Failed { command: &'static str, status: ExitStatus, output: String },
    #[error("the {0} command didn't end")]
    Hung(&'static str),
    #[error("the output changed")]
    OtherOutput,
}

#[derive(Debug, thiserror::Error)]
pub enum TuneError {
    #[error("{0}, with no edit made")]
    Unedited(Fault),
    #[error("{0}, though it worked with the same sources before")]
    Flaky(Fault),
    #[error(
        "the run's output varies by itself, so it can't show that an edit is harmless; leave out times, addresses and the like"
    )]
    OutputVaries,
    #[error(
        "the run's count varies by itself, from {0} to {1} instructions, so it can't show what an edit saves; fix its seeds and its work, and use one thread"
    )]
    CountVaries(u64, u64),
    #[error("can't run a command: {}", describe_io(.0))]
    NotRun(#[from] io::Error),
    #[error("none of the given files could be analysed")]
    NothingAnalysed,
    #[error("the edits of --signatures need all the given files, and some couldn't be analysed")]
    Incomplete,
    #[error(transparent)]
    Analysis(#[from] sysm_cpp_project::Error),
    #[error(transparent)]
    Record(#[from] RecordError),
    #[error(transparent)]
    Trial(#[from] TrialError),
    #[error(transparent)]
    File(#[from] FileError),
}

impl TuneError {
    /// The last lines of the command that failed.
    pub fn output(&self) -> &str {
        match self {
            TuneError::Unedited(Fault::Failed { output, .. }) | TuneError::Flaky(Fault::Failed { output, .. }) => {
                output
            }
            _ => "",
        }
    }
}
