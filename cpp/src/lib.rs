//! Reads C++ into sysm flow graphs, through libclang.
//!
//! This crate decides nothing about moves. It says which uses may follow which copies, and pins the
//! copies whose move it can't vouch for; the analysis and the prover that serve System M do the rest.
//!
//! ```
//! use sysm_cpp::{Command, Request, lower};
//!
//! let text = "#include <string>\nvoid keep(std::string);\nvoid f(std::string s) { keep(s); }\n";
//! let path = std::env::temp_dir().join("example.cpp");
//! let mut request = Request::new(Command::alone(&path, &[]));
//! request.unsaved.push((path, text.into()));
//! let files = lower(&request).map_err(|failure| failure.reason)?.files;
//! let body = &files[0].bodies[0];
//! let (copy, site) = body.graph.site_ids().next().unwrap();
//! assert_eq!(site.pinned, None);
//! assert!(files[0].source.edited(&body.move_at(copy)).contains("keep(std::move(s))"));
//! # Ok::<(), String>(())
//! ```
#![allow(non_upper_case_globals)]

mod body;
mod callers;
mod clang;
mod command;
mod context;
mod index;
mod linkage;
mod lower;
mod reason;
mod syntax;
mod text;
mod types;
mod unit;

pub use body::Body;
pub use command::{Command, Database, is_header, is_source};
pub use linkage::{Linkage, Reliance, Trust};
pub use text::{include_utility, source_of};
pub use unit::{Failure, LoweredFile, LoweredUnit, Request, find_libclang, lower};
