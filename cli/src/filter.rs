//! A command that filters standard input gives the text back unchanged if it has nothing else to print, whatever went
//! wrong. An editor replaces its buffer with that output.

use std::io::{self, IsTerminal, Read};
use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError};

use sysm_workspace::read::{ReadError, is_stdin, read_capped, read_source};

use crate::console;

/// The rest of an input is passed on in pieces of this size, since it may be of any length.
const PIECE_BYTES: u64 = 1 << 20;

/// What has been read of standard input, while that is owed to standard output.
static OWED: Mutex<Option<Vec<u8>>> = Mutex::new(None);

fn owed() -> MutexGuard<'static, Option<Vec<u8>>> {
    OWED.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Says that this run is a filter.
pub(crate) fn begin() {
    *owed() = Some(Vec::new());
}

/// Reads a source, or standard input.
pub(crate) fn read(path: &Path) -> Result<Vec<u8>, ReadError> {
    if !is_stdin(path) {
        return read_source(path);
    }
    let mut bytes = Vec::new();
    let outcome = read_capped(io::stdin().lock(), &mut bytes);
    owed().iter_mut().for_each(|owed| owed.extend_from_slice(&bytes));
    outcome.map(|()| bytes)
}

/// Says that the new text has been printed.
pub(crate) fn note_printed() {
    *owed() = None;
}

/// Prints all of standard input, if that is still owed.
pub(crate) fn finish() {
    let Some(mut piece) = owed().take() else { return };
    loop {
        console::print_source(&piece);
        piece.clear();
        // Nobody should be made to type a text that has been refused.
        if io::stdin().is_terminal() || console::is_stdout_lost() {
            return;
        }
        if !io::stdin().take(PIECE_BYTES).read_to_end(&mut piece).is_ok_and(|count| count > 0) {
            return;
        }
    }
}
