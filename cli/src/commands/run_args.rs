//! The flags that every command that runs a program takes.

use sysm_semantics::{InputError, Limits, Value};

use crate::console;
use crate::outcome::Outcome;

#[derive(clap::Args)]
pub(crate) struct RunArgs {
    /// The value of a `supply` name, as the trace would print it
    #[arg(long = "input", value_name = "NAME=VALUE", value_parser = parse_input)]
    pub(crate) inputs: Vec<(String, Value)>,

    /// Stop after this many small steps [default: no limit]
    #[arg(long, value_name = "N")]
    max_steps: Option<u64>,

    /// Allow this many calls in progress at once
    #[arg(long, value_name = "N", default_value_t = Limits::default().depth)]
    max_depth: u64,

    /// Allow this many MiB of cells, strings and frames
    #[arg(long, value_name = "MIB", default_value_t = Limits::default().memory >> 20)]
    max_memory: u64,
}

impl RunArgs {
    pub(crate) fn limits(&self) -> Limits {
        Limits { steps: self.max_steps, depth: self.max_depth, memory: self.max_memory.saturating_mul(1 << 20) }
    }
}

fn parse_input(text: &str) -> Result<(String, Value), String> {
    let (name, value) = text.split_once('=').ok_or("expected NAME=VALUE, such as count=10")?;
    Ok((name.trim().into(), value.parse().map_err(|error| format!("in the value, {error}"))?))
}

pub(crate) fn refuse_inputs(error: &InputError) -> Outcome {
    match error {
        InputError::Missing(name) => console::fail(format!("{error}; give it with --input {name}=VALUE")),
        _ => console::fail(error),
    }
}
