//! Threads with room for the recursive passes over the most deeply nested file that is accepted.

use std::thread;

pub const STACK_BYTES: usize = 64 << 20;

pub fn large_stack_thread(name: &str) -> thread::Builder {
    thread::Builder::new().name(name.into()).stack_size(STACK_BYTES)
}
