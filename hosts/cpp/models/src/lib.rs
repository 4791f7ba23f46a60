//! What libraries' types and functions do, by exact name. `docs/models.md` describes the files.
//!
//! ```
//! use sysm_models::{Kind, Models};
//!
//! let mut models = Models::built_in();
//! assert_eq!(models.type_named("std::vector").map(|model| model.kind), Some(Kind::Container));
//! models.add("[[function]]\nnames = [\"lib::remember\"]\nflows = [\"world <- &1\"]\n")?;
//! assert_eq!(models.function_named("lib::remember", 1).unwrap().flows.len(), 1);
//! assert_eq!(models.add("[[function]]\nnames = [\"f\"]\nflows = [\"this\"]\n").unwrap_err().line, 3);
//! # Ok::<(), sysm_models::Mistake>(())
//! ```

mod entry;
pub mod messages;
mod models;
mod overload;
mod term;

pub use entry::{Calls, Copies, End, FunctionModel, Home, Kind, TypeModel};
pub use models::{Mistake, Models};
pub use overload::{Overload, Parameter};
pub use term::{Flow, Operand, Reach, Term, TermError};
