//! K3 as a language of sysm. A program's annotations are expanded and its types inferred, and it is then lowered to
//! System M, which the machine runs and the compiler compiles.

mod code;
mod declarations;
mod editor;
mod expand;
mod explain;
mod files;
mod host;
mod include;
mod lower;
mod profile;
mod program;
mod site;
mod splice;
mod types;

pub use code::{Holder, Text, Use};
pub use expand::{MAX_EXPANSION, MAX_ROUNDS};
pub use files::{File, Files};
pub use host::{K3, K3Analyser};
pub use include::MAX_PROGRAM_BYTES;
pub use lower::{Driver, Lowered, MAX_LOWERED, Options};
pub use profile::{Measured, profile};
pub use program::{Program, Translated};
pub use site::{Site, SiteId, SiteKind};
