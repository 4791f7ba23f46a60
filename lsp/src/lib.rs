//! The sysm language server: bids as inlay hints, errors while typing, and proved fixes.
//!
//! One thread reads messages and one owns the documents and answers. Every request is worked out on
//! another, against the version of its document that was current when it arrived. C++ projects are read
//! in the background, and a request about one waits for that.
//!
//! ```
//! use sysm_lsp::{Ending, serve};
//!
//! let messages = [
//!     r#"{"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": {"capabilities": {}}}"#,
//!     r#"{"jsonrpc": "2.0", "id": 2, "method": "shutdown"}"#,
//!     r#"{"jsonrpc": "2.0", "method": "exit"}"#,
//! ];
//! let input = messages.map(|json| format!("Content-Length: {}\r\n\r\n{json}", json.len())).concat();
//! let mut output = Vec::new();
//! assert_eq!(serve(std::io::Cursor::new(input), &mut output, None)?, Ending::Orderly);
//! assert!(String::from_utf8_lossy(&output).contains("inlayHintProvider"));
//! # Ok::<(), std::io::Error>(())
//! ```

mod capabilities;
mod cpp;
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

/// Serves one client until it sends `exit` or `input` ends.
///
/// C++ is read by running this program with the argument `cpp_worker`, which must then call
/// [`sysm_cpp_project::serve`].
///
/// It fails only if `output` can't be written or a thread can't be started. The thread that reads
/// `input` lasts until its next read returns.
pub fn serve(
    input: impl Read + Send + 'static,
    mut output: impl Write,
    cpp_worker: Option<&str>,
) -> io::Result<Ending> {
    server::Server::new(transport::Outbox::new(&mut output), cpp_worker)?.run(&transport::inbox(input)?)
}
