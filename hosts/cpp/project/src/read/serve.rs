//! The worker's side.

cfg_select! {
    all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64", target_arch = "riscv64")) => {
        mod sandbox;
        use sandbox::enter as enter_sandbox;
    }
    _ => {
        /// There is none on this system.
        fn enter_sandbox() -> io::Result<()> {
            Ok(())
        }
    }
}

use std::sync::mpsc;
use std::{io, thread};

use sysm_cpp_extract::{Extractor, Request};

use super::frame;
use crate::packed::{decode, encode};
use crate::unit::Answer;

/// Answers each request on standard input. The process ends once that closes, as it does when the parent dies.
///
/// On Linux, this first leaves the whole process unable to start a program or write a file.
pub fn serve() -> io::Result<()> {
    // The sandbox lets no library be loaded.
    sysm_cpp_extract::find_libclang().map_err(io::Error::other)?;
    if std::env::var_os("SYSM_SANDBOX").is_none_or(|setting| setting != "off") {
        enter_sandbox().map_err(|error| {
            io::Error::other(format!(
                "no sandbox can be set up ({error}); for code that you trust, set SYSM_SANDBOX=off"
            ))
        })?;
    }
    let (sender, requests) = mpsc::channel();
    thread::spawn(move || {
        while frame::read(&mut io::stdin()).is_ok_and(|request| sender.send(request).is_ok()) {}
        // An orderly exit would run libclang's destructors under the thread that is parsing.
        let _ = rustix::process::kill_process(rustix::process::getpid(), rustix::process::Signal::KILL);
    });
    let mut extractor = Extractor::default();
    for request in requests {
        let request: Request = decode(&request).ok_or(io::ErrorKind::InvalidData)?;
        let outcome = extractor.extract(&request, &|outcome| encode(&outcome.map(Answer::from)));
        eprintln!("\n{}", frame::END_OF_LOG);
        frame::write(&mut io::stdout().lock(), &outcome)?;
    }
    Ok(())
}
