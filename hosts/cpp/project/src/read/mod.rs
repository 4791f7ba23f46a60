//! Has units read by other processes, so that a crash of libclang loses one file and a project's flags can do no harm.

mod frame;
mod process;
mod queue;
mod reader;
mod serve;
mod worker;

pub(crate) use process::Process;
pub(crate) use reader::Reader;
pub use serve::serve;
pub use worker::Worker;
