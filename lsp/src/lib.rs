//! The sysm language server: bids as inlay hints, errors while typing, and proved fixes.
//!
//! One thread reads messages and one owns the documents and answers. Every request is worked out on
//! another, against the version of its document that was current when it arrived. Some hosts read whole
//! projects in the background, and a request about one waits for that.

mod capabilities;
mod editors;
mod features;
mod server;
mod settings;
mod snapshot;
mod status;
mod text;
mod transport;
mod workers;

use std::io::{self, Read, Write};

pub use server::Ending;
use sysm_base::host::Hosts;

/// Serves one client until it sends `exit` or `input` ends.
///
/// It fails only if `output` can't be written or a thread can't be started. The thread that reads
/// `input` lasts until its next read returns.
pub fn serve(input: impl Read + Send + 'static, mut output: impl Write, hosts: Hosts) -> io::Result<Ending> {
    server::Server::new(transport::Outbox::new(&mut output), hosts)?.run(&transport::inbox(input)?)
}
