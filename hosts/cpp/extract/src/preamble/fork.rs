//! Runs a closure in a copy of this process.
//!
//! libclang lists the declarations of a preamble only the first time that it is asked. A copy can always be the first.
#![allow(unsafe_code)]

use std::io::{self, Read, Write};
use std::panic::{AssertUnwindSafe, catch_unwind};

/// The bytes that `work` gives. Whatever else it does to the memory is lost. It is an error if the copy crashes.
pub(super) fn in_copy(work: impl FnOnce() -> Vec<u8>) -> io::Result<Vec<u8>> {
    let ((mut answers, mut answer), (mut lifeline, held)) = (io::pipe()?, io::pipe()?);
    // SAFETY: a worker's only other thread waits for the next request, and holds no lock that the copy needs.
    match unsafe { libc::fork() } {
        -1 => Err(io::Error::last_os_error()),
        0 => {
            drop(held);
            // SAFETY: `_exit` runs no destructor, so any thread may call it.
            let exit = |status| unsafe { libc::_exit(status) };
            // The read ends when the original does.
            std::thread::spawn(move || {
                let _ = lifeline.read(&mut [0]);
                exit(1)
            });
            let is_sent = catch_unwind(AssertUnwindSafe(work)).is_ok_and(|bytes| answer.write_all(&bytes).is_ok());
            exit(i32::from(!is_sent))
        }
        copy => {
            drop(answer);
            let (mut bytes, mut status) = (Vec::new(), 1);
            let is_read = answers.read_to_end(&mut bytes).is_ok();
            drop(answers);
            // SAFETY: `status` outlives the call.
            unsafe { libc::waitpid(copy, &mut status, 0) };
            if is_read && status == 0 { Ok(bytes) } else { Err(io::Error::other("its reader crashed")) }
        }
    }
}
