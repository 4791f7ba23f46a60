//! sysm against the reference interpreter, brute force and the published equations. See `docs/testing.md`.

mod aliases;
mod census;
mod cheapest;
mod conformance;
mod equations;
mod examples;
mod exhaustive;
mod laws;
mod library;
mod machine;
#[cfg(feature = "model")]
mod model;
mod native;
mod proof;
mod refs;
mod relaxation;
mod reparse;
mod round_trip;
mod rules;
mod simplify;
mod support;
