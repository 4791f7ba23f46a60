//! Why nothing, or not all, was recorded.

use std::io;
use std::path::PathBuf;
use std::process::ExitStatus;

use sysm_workspace::describe_io;

#[derive(Debug, thiserror::Error)]
pub enum RecordError {
    #[error("heaptrack isn't on the PATH; install it (on Debian, `apt install heaptrack`), or give --recording")]
    NoHeaptrack,
    #[error("{} doesn't lead to {part}; record with it, and give --recording", launcher.display())]
    NoPart { launcher: PathBuf, part: &'static str },
    #[error("can't run the command: {}", describe_io(.0))]
    NotRun(#[from] io::Error),
    #[error("the command {0} before anything was recorded")]
    EndedEarly(BadEnding),
    #[error(
        "nothing was recorded; the command must begin with the program, which must be linked dynamically, \
         and must neither call `_exit` nor close files that it didn't open"
    )]
    NothingRecorded,
    #[error("valgrind isn't on the PATH; install it (on Debian, `apt install valgrind`)")]
    NoValgrind,
    #[error("valgrind gave up: {0} If it can't read the debug information, build with -gdwarf-4")]
    Valgrind(String),
    #[error("valgrind counted nothing")]
    NothingCounted,
}

#[derive(Debug, thiserror::Error)]
pub enum BadEnding {
    #[error("was interrupted")]
    Interrupted,
    #[error("failed ({0})")]
    Failed(ExitStatus),
}
