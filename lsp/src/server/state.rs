//! All that the main loop keeps between two messages.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use crossbeam_channel::{Receiver, Sender};
use lsp_server::RequestId;
use lsp_types::Uri;
use serde_json::Value;

use crate::capabilities::Client;
use crate::editors::{Editors, Event};
use crate::features::{Handler, Need};
use crate::settings::ClientSettings;
use crate::snapshot::Snapshot;
use crate::status::Status;
use crate::transport::{Answer, Outbox};
use crate::workers::{Pool, Workers};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Phase {
    Uninitialized,
    Running,
    ShutDown,
}

/// What a worker hands back.
pub(super) enum Finished {
    Request { id: RequestId, serial: u64, answer: Answer },
    Diagnostics { uri: Uri, revision: u64, params: Answer },
}

pub(crate) struct Server<'a> {
    pub(super) outbox: Outbox<'a>,
    pub(super) phase: Phase,
    pub(super) client: Client,
    pub(super) settings: ClientSettings,
    /// The latest request for the client's settings.
    pub(super) settings_request: Option<RequestId>,
    pub(super) documents: HashMap<Uri, OpenDocument>,
    pub(super) pending: HashMap<RequestId, Pending>,
    /// Numbers snapshots and requests, since a client may use its own numbers again.
    pub(super) last_serial: u64,
    pub(super) workers: Workers,
    /// The workspace's, with no symbolic links.
    pub(super) folders: Vec<PathBuf>,
    pub(super) editors: Editors,
    pub(super) status: Status,
    pub(super) events: Receiver<Event>,
    /// Keeps that channel open, even if no host has background threads.
    pub(super) _sender: Sender<Event>,
    pub(super) report: Sender<Finished>,
    pub(super) finished: Receiver<Finished>,
}

pub(super) struct OpenDocument {
    pub(super) snapshot: Arc<Snapshot>,
    pub(super) diagnostics_due: Option<Instant>,
    /// The revision whose diagnostics are being worked out. One at a time, so slow ones don't pile up.
    pub(super) diagnosing: Option<u64>,
}

pub(super) struct Pending {
    pub(super) serial: u64,
    pub(super) uri: Uri,
    /// Whether the worker's result is an edit that the client is asked to apply.
    pub(super) is_command: bool,
    pub(super) abandoned: Arc<AtomicBool>,
    /// What it is to do, until a worker has that.
    pub(super) waiting: Option<Waiting>,
    /// The serial of the proof that its edits rest on.
    pub(super) proof: Option<u64>,
}

pub(super) struct Waiting {
    pub(super) pool: Pool,
    pub(super) handler: Handler,
    pub(super) params: Value,
    pub(super) need: Need,
    pub(super) since: Instant,
}

impl Drop for Pending {
    fn drop(&mut self) {
        self.abandoned.store(true, Ordering::Relaxed);
    }
}
