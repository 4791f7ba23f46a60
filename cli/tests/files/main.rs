//! `check`, `infer`, `explain` and `fmt`, end to end.

mod aliases;
mod bad_input;
mod benchmarks;
mod conformance;
mod formats;
mod k3_explain;
mod manual;
mod messages;
mod outputs;
mod paths;
mod recover;
mod release;
mod rewriting;
mod sandbox;
mod selection;
mod settings;
mod simplify;
mod stored;
