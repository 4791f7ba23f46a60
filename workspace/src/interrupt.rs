//! Has Ctrl-C and the like wait until a write is complete, and take back the edits of a run that hasn't made them all.

use std::sync::{Mutex, MutexGuard, Once, PoisonError, RwLock, RwLockReadGuard};
use std::thread;

use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};
use signal_hook::iterator::Signals;
use signal_hook::low_level::emulate_default_handler;

static WRITES: RwLock<()> = RwLock::new(());

type Undo = Box<dyn FnOnce(&Uninterrupted) + Send>;

fn undos() -> MutexGuard<'static, Vec<Undo>> {
    static UNDOS: Mutex<Vec<Undo>> = Mutex::new(Vec::new());
    UNDOS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// While one lives, no signal that can be caught ends sysm. A thread must not ask for a second.
pub struct Uninterrupted {
    /// The thread that handles signals needs none.
    _write: Option<RwLockReadGuard<'static, ()>>,
}

impl Uninterrupted {
    pub fn begin() -> Self {
        watch();
        Uninterrupted { _write: Some(WRITES.read().unwrap_or_else(PoisonError::into_inner)) }
    }

    /// Has a signal run `undo`, unless [`keep_edits`] comes first.
    pub fn undo_on_signal(&self, undo: impl FnOnce(&Uninterrupted) + Send + 'static) {
        undos().push(Box::new(undo));
    }
}

/// Says that the run has made all its edits.
pub fn keep_edits() {
    let _no_signal = WRITES.read();
    undos().clear();
}

/// Has these signals wait for the writes that have begun.
pub fn watch() {
    static WATCHER: Once = Once::new();
    WATCHER.call_once(|| {
        let fatal = [SIGINT, SIGTERM, SIGHUP, SIGQUIT].into_iter().filter(|&signal| !is_ignored(signal));
        // Without this, a signal acts as a kill does, which loses nothing either.
        let Ok(mut signals) = Signals::new(fatal) else { return };
        thread::spawn(move || {
            for signal in signals.forever() {
                let _no_write = WRITES.write();
                undos().drain(..).for_each(|undo| undo(&Uninterrupted { _write: None }));
                let _ = emulate_default_handler(signal);
            }
        });
    });
}

/// As under `nohup`. A handler would undo that.
#[allow(unsafe_code)]
fn is_ignored(signal: libc::c_int) -> bool {
    // SAFETY: a `sigaction` may be all zeros, and with no new action the call only fills in the old one.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action) == 0 && action.sa_sigaction == libc::SIG_IGN
    }
}
