//! Requests in flight. Each is answered once: by its worker, or sooner if it is cancelled or outdated.

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use lsp_server::{ErrorCode, Request, RequestId, ResponseError};
use lsp_types::Uri;

use super::{Finished, Server};
use crate::features::{self, Context, EXECUTE_COMMAND};
use crate::transport::{Answer, error};
use crate::workers::contain_panic;

/// How long `shutdown` waits for the requests before it.
const SHUTDOWN_GRACE: Duration = Duration::from_secs(2);

pub(super) struct Pending {
    serial: u64,
    uri: Uri,
    /// Whether the worker's result is an edit that the client is asked to apply.
    is_command: bool,
    abandoned: Arc<AtomicBool>,
}

impl Drop for Pending {
    fn drop(&mut self) {
        self.abandoned.store(true, Ordering::Relaxed);
    }
}

impl Server<'_> {
    pub(super) fn start_request(&mut self, Request { id, method, params }: Request) -> Result<(), ResponseError> {
        let (lane, handler) = features::route(&method, &self.client)
            .ok_or_else(|| error(ErrorCode::MethodNotFound, format!("unknown method {method}")))?;
        if self.pending.contains_key(&id) {
            return Err(error(ErrorCode::InvalidRequest, format!("request {id} is still running")));
        }
        let uri = ["/textDocument/uri", "/data/uri", "/arguments/0/uri"].into_iter().find_map(|at| params.pointer(at));
        let uri = uri.and_then(|uri| uri.as_str()).map(|uri| Uri(uri.into()));
        let uri = uri.ok_or_else(|| error(ErrorCode::InvalidParams, "the request names no document"))?;
        let document =
            self.documents.get(&uri).ok_or_else(|| error(ErrorCode::RequestFailed, format!("{uri} is not open")))?;
        let (lane, handler) =
            if document.snapshot.is_cpp() { features::for_cpp(&method, handler) } else { (lane, handler) };
        let abandoned = Arc::new(AtomicBool::new(false));
        let context = Context::new(document.snapshot.clone(), self.client, self.settings, abandoned.clone());
        let (serial, report) = (self.next_serial(), self.report.clone());
        self.pending.insert(id.clone(), Pending { serial, uri, is_command: method == EXECUTE_COMMAND, abandoned });
        self.workers.spawn(lane, move || {
            let answer = contain_panic(|| context.check_wanted().and_then(|()| handler(&context, params)));
            let _ = report.send(Finished::Request { id, serial, answer });
        });
        Ok(())
    }

    pub(super) fn answer(&mut self, id: &RequestId, serial: u64, answer: Answer) -> io::Result<()> {
        if self.pending.get(id).is_none_or(|pending| pending.serial != serial) {
            return Ok(());
        }
        match (self.pending.remove(id), answer) {
            (Some(pending), Ok(edit)) if pending.is_command => {
                self.outbox.request("workspace/applyEdit", Some(&edit))?;
                self.outbox.respond(id, Ok("null".into()))
            }
            (_, answer) => self.outbox.respond(id, answer),
        }
    }

    pub(super) fn cancel(&mut self, id: &RequestId) -> io::Result<()> {
        self.pending.remove(id).map_or(Ok(()), |_| self.outbox.respond(id, Err(features::cancelled())))
    }

    pub(super) fn outdate_requests(&mut self, uri: &Uri) -> io::Result<()> {
        let mut outdated = self.pending.extract_if(|_, pending| pending.uri == *uri);
        outdated.try_for_each(|(id, _)| self.outbox.respond(&id, Err(features::outdated())))
    }

    pub(super) fn finish_pending(&mut self) -> io::Result<()> {
        let deadline = Instant::now() + SHUTDOWN_GRACE;
        while !self.pending.is_empty()
            && let Ok(work) = self.finished.recv_deadline(deadline)
        {
            self.deliver(work)?;
        }
        self.pending.drain().try_for_each(|(id, _)| self.outbox.respond(&id, Err(features::cancelled())))
    }
}
