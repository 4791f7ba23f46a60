//! The files that are too large to read.

pub use sysm_base::MAX_FILE_BYTES;

/// How deep brackets of any kind may nest.
pub const MAX_NESTING: usize = 256;

/// Why a file was not read at all.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Refusal {
    #[error("the file is larger than the limit of {} MB", MAX_FILE_BYTES >> 20)]
    TooLarge,
    #[error("line {line} is nested past the limit of {MAX_NESTING} levels")]
    TooDeep { line: u32 },
}
