//! The flags that every command that runs a program takes.

use std::str::FromStr;

use sysm_base::AnyError;
use sysm_semantics::{InputError, Limits, Value};

use crate::hosts::k3::args::PeerArgs;

#[derive(clap::Args)]
pub(crate) struct RunArgs {
    /// The value of a `supply` name, as the trace would print it, or of a K3 global, in YAML
    #[arg(long = "input", value_name = "NAME=VALUE", value_parser = parse_input)]
    pub(crate) inputs: Vec<(String, String)>,

    /// Stop after this many small steps [default: no limit]
    #[arg(long, value_name = "N")]
    max_steps: Option<u64>,

    /// Allow this many calls in progress at once
    #[arg(long, value_name = "N", default_value_t = Limits::default().depth)]
    max_depth: u64,

    /// Allow this many MiB of cells, strings and frames
    #[arg(long, value_name = "MIB", default_value_t = Limits::default().memory >> 20)]
    max_memory: u64,

    #[command(flatten)]
    pub(crate) k3: PeerArgs,
}

impl RunArgs {
    /// The inputs of a System M program.
    pub(crate) fn values(&self) -> Result<Vec<(String, Value)>, AnyError> {
        if self.k3.peers.is_some() {
            return Err(BadInput::Peers.into());
        }
        let value = |(name, text): &(String, String)| match text.parse() {
            Ok(value) => Ok((name.clone(), value)),
            Err(error) => Err(BadInput::Value(format!("{name}={text}"), error).into()),
        };
        self.inputs.iter().map(value).collect()
    }

    pub(crate) fn limits(&self) -> Limits {
        Limits { steps: self.max_steps, depth: self.max_depth, memory: self.max_memory.saturating_mul(1 << 20) }
    }
}

#[derive(Debug, thiserror::Error)]
enum BadInput {
    #[error("expected NAME=VALUE, such as count=10")]
    NoName,
    #[error("invalid value '{0}' for '--input <NAME=VALUE>': in the value, {1}")]
    Value(String, <Value as FromStr>::Err),
    #[error("only a K3 program has peers")]
    Peers,
    #[error("{error}; give it with --input {name}=VALUE")]
    Missing { error: InputError, name: String },
}

fn parse_input(text: &str) -> Result<(String, String), BadInput> {
    let (name, value) = text.split_once('=').ok_or(BadInput::NoName)?;
    Ok((name.trim().into(), value.into()))
}

pub(crate) fn refuse_inputs(error: InputError) -> AnyError {
    match &error {
        InputError::Missing(name) => BadInput::Missing { name: name.clone(), error }.into(),
        _ => error.into(),
    }
}
