//! Hosted programs. One, whose settings choose a task, is compiled once for threads and once for MPI.

mod code;
mod runs;

use sysm_calculus::Program;
use sysm_native::{Options, Peers, Translation, translate_hosted};

/// A fault names the text of its line.
fn translation(text: &str, mpi: bool) -> Translation {
    let places = text.lines().map(|line| line.trim().into()).collect();
    let peers = Peers { schema: "me:a,task:s,path:s".into(), places, mpi };
    let options = Options { canonical: false, fusion: true };
    translate_hosted(&Program::parse_hosted(text).unwrap(), "tasks.k3", options, &peers).unwrap()
}
