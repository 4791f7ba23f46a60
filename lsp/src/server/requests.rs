//! Requests in flight. Each is answered once: by its worker, or sooner if it is cancelled or outdated.

use std::io;
use std::sync::Arc;
use std::time::{Duration, Instant};

use lsp_server::{ErrorCode, Request, RequestId, ResponseError};
use lsp_types::Uri;

use super::state::{Finished, Pending, Server, Waiting};
use crate::features::{self, Context, EXECUTE_COMMAND, Need, ProjectContext};
use crate::transport::{Answer, cancelled, error, outdated};
use crate::workers::{Pool, contain_panic};

/// How long `shutdown` waits for the requests before it.
const SHUTDOWN_GRACE: Duration = Duration::from_secs(2);
/// An editor shows its old hints until it has an answer. After this long it is told that there are none yet.
const HINT_PATIENCE: Duration = Duration::from_millis(1500);

impl Server<'_> {
    pub(super) fn take_request(&mut self, request: Request) -> io::Result<()> {
        let id = request.id.clone();
        match self.admit(request) {
            Err(error) => return self.outbox.respond(&id, Err(error)),
            Ok(Need::Nothing) => {}
            Ok(Need::Hints | Need::HintsSoon | Need::Proof) => self.revalidate()?,
        }
        self.start_requests();
        Ok(())
    }

    fn admit(&mut self, Request { id, method, params }: Request) -> Result<Need, ResponseError> {
        let (mut pool, mut handler) = features::route(&method, &self.client)
            .ok_or_else(|| error(ErrorCode::MethodNotFound, format!("unknown method {method}")))?;
        if self.pending.contains_key(&id) {
            return Err(error(ErrorCode::InvalidRequest, format!("request {id} is still running")));
        }
        let uri = ["/textDocument/uri", "/data/uri", "/arguments/0/uri"].into_iter().find_map(|at| params.pointer(at));
        let uri = uri.and_then(|uri| uri.as_str()).map(|uri| Uri(uri.into()));
        let uri = uri.ok_or_else(|| error(ErrorCode::InvalidParams, "the request names no document"))?;
        let document = self.documents.get(&uri).ok_or_else(|| match params.get("textDocument") {
            Some(_) => error(ErrorCode::RequestFailed, format!("{uri} is not open")),
            None => outdated(),
        })?;
        let (mut need, language) = (Need::Nothing, &document.snapshot.language);
        if language.parser.is_none() {
            match features::need_in_project(&method, &params, &self.client) {
                Some(own) => need = own,
                None => handler = Box::new(|_, _| Ok("null".into())),
            }
            pool = if need == Need::Proof { Pool::Solver } else { Pool::Quick };
        }
        let waiting = Some(Waiting { pool, handler, params, need, since: Instant::now() });
        if need == Need::Proof
            && let Some(projects) = self.editors.projects_of(language.host)
        {
            projects.ask_for_proof(&uri.0);
        }
        let (serial, is_command) = (self.next_serial(), method == EXECUTE_COMMAND);
        self.pending.insert(id, Pending { serial, uri, is_command, abandoned: Arc::default(), waiting, proof: None });
        Ok(need)
    }

    /// When the next request runs out of patience.
    pub(super) fn next_hint_timeout(&self) -> Option<Instant> {
        let waiting = self.pending.values().filter_map(|pending| pending.waiting.as_ref());
        waiting.filter(|waiting| waiting.need == Need::HintsSoon).map(|waiting| waiting.since + HINT_PATIENCE).min()
    }

    /// Hands each request that has what it needs to a worker.
    pub(super) fn start_requests(&mut self) {
        for (id, pending) in &mut self.pending {
            let file = self.editors.file(&pending.uri);
            let (document, proof) = file.as_ref().map(|it| (it.document.clone(), it.proof)).unwrap_or_default();
            let is_ready = |waiting: &mut Waiting| match waiting.need {
                Need::Nothing => true,
                Need::HintsSoon => document.is_some() || waiting.since.elapsed() >= HINT_PATIENCE,
                Need::Hints => document.is_some(),
                Need::Proof => proof.is_some_and(|proof| proof.started >= waiting.since),
            };
            let Some(Waiting { pool, handler, params, need, .. }) = pending.waiting.take_if(is_ready) else { continue };
            pending.proof = proof.filter(|_| need == Need::Proof).map(|proof| proof.serial);
            let open = (self.documents.iter())
                .filter_map(|(uri, it)| Some((self.editors.file(uri)?.canonical.into(), it.snapshot.clone())));
            let context = Context {
                snapshot: self.documents[&pending.uri].snapshot.clone(),
                client: self.client,
                settings: self.settings.clone(),
                abandoned: pending.abandoned.clone(),
                project: file.map(|_| ProjectContext { document, open: open.collect() }),
            };
            let (id, serial, report) = (id.clone(), pending.serial, self.report.clone());
            self.workers.spawn(pool, move || {
                let answer = contain_panic(|| context.check_cancelled().and_then(|()| handler(&context, params)));
                let _ = report.send(Finished::Request { id, serial, answer });
            });
        }
    }

    pub(super) fn answer(&mut self, id: &RequestId, serial: u64, mut answer: Answer) -> io::Result<()> {
        if self.pending.get(id).is_none_or(|pending| pending.serial != serial) {
            return Ok(());
        }
        let Some(pending) = self.pending.remove(id) else { return Ok(()) };
        if pending.proof.is_some() {
            // Another file may have changed while the edit was worked out.
            self.revalidate()?;
            if self.editors.file(&pending.uri).and_then(|file| file.proof).map(|proof| proof.serial) != pending.proof {
                answer = Err(outdated());
            }
        }
        match answer {
            Ok(edit) if pending.is_command => {
                self.outbox.request("workspace/applyEdit", Some(&edit))?;
                self.outbox.respond(id, Ok("null".into()))
            }
            answer => self.outbox.respond(id, answer),
        }
    }

    pub(super) fn cancel(&mut self, id: &RequestId) -> io::Result<()> {
        self.pending.remove(id).map_or(Ok(()), |_| self.outbox.respond(id, Err(cancelled())))
    }

    pub(super) fn outdate_requests(&mut self, uri: &Uri) -> io::Result<()> {
        let mut stale = self.pending.extract_if(|_, pending| pending.uri == *uri);
        stale.try_for_each(|(id, _)| self.outbox.respond(&id, Err(outdated())))
    }

    pub(super) fn finish_pending(&mut self) -> io::Result<()> {
        let deadline = Instant::now() + SHUTDOWN_GRACE;
        while self.pending.values().any(|pending| pending.waiting.is_none())
            && let Ok(work) = self.finished.recv_deadline(deadline)
        {
            self.deliver(work)?;
        }
        self.pending.drain().try_for_each(|(id, _)| self.outbox.respond(&id, Err(cancelled())))
    }
}
