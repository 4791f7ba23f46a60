//! The main loop. It alone writes to the client, so it can tell whether an answer is still current.

mod configuration;
mod documents;
mod projects;
mod requests;
mod state;

use std::collections::HashMap;
use std::io;

use crossbeam_channel::{Receiver, at, never, select_biased, unbounded};
use lsp_server::{ErrorCode, Message, Notification, Request};
use serde_json::{Value, from_value};
pub(crate) use state::Server;
use state::{Finished, Phase};
use sysm_base::host::Hosts;

use crate::capabilities::Client;
use crate::editors::Editors;
use crate::settings::ClientSettings;
use crate::snapshot::path_of;
use crate::status::Status;
use crate::transport::{Answer, Incoming, Outbox, error};
use crate::workers::Workers;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// The client asked for `shutdown` first. The protocol wants exit status 0.
    Orderly,
    /// It didn't. The protocol wants exit status 1.
    Abrupt,
}

impl<'a> Server<'a> {
    pub fn new(outbox: Outbox<'a>, hosts: Hosts) -> io::Result<Self> {
        let (report, finished) = unbounded();
        let (sender, events) = unbounded();
        Ok(Server {
            outbox,
            phase: Phase::Uninitialized,
            client: Client::default(),
            settings: ClientSettings::default(),
            settings_request: None,
            documents: HashMap::new(),
            pending: HashMap::new(),
            last_serial: 0,
            workers: Workers::new()?,
            folders: Vec::new(),
            editors: Editors::new(hosts, &sender)?,
            status: Status::default(),
            events,
            _sender: sender,
            report,
            finished,
        })
    }

    pub fn run(mut self, inbox: &Receiver<Incoming>) -> io::Result<Ending> {
        let (finished, events) = (self.finished.clone(), self.events.clone());
        loop {
            let diagnostics_due = self.next_diagnostics().map_or_else(never, at);
            let projects_due =
                self.editors.due().into_iter().chain(self.next_hint_timeout()).min().map_or_else(never, at);
            // Messages come first: a change or a cancellation that has arrived outdates what a worker brings.
            select_biased! {
                recv(inbox) -> incoming => match incoming {
                    Err(_) => break,
                    Ok(Ok(Message::Notification(notification))) if notification.method == "exit" => break,
                    Ok(Ok(Message::Notification(notification))) => self.notification(notification)?,
                    Ok(Ok(Message::Request(request))) => self.request(request)?,
                    Ok(Ok(Message::Response(response))) => self.response(response)?,
                    Ok(Err((id, error))) => self.outbox.respond(&id, Err(error))?,
                },
                recv(finished) -> work => if let Ok(work) = work {
                    self.deliver(work)?;
                },
                recv(diagnostics_due) -> _ => self.start_diagnostics(),
                recv(events) -> event => if let Ok(event) = event {
                    self.background_event(event)?;
                },
                recv(projects_due) -> _ => {
                    self.revalidate()?;
                    self.editors.projects_mut().try_for_each(|projects| projects.start_run_if_due())?;
                }
            }
        }
        Ok(if self.phase == Phase::ShutDown { Ending::Orderly } else { Ending::Abrupt })
    }

    fn request(&mut self, request: Request) -> io::Result<()> {
        let answer = match (self.phase, request.method.as_str()) {
            (Phase::Uninitialized, "initialize") => self.initialize(&request.params),
            (Phase::Uninitialized, _) => Err(error(ErrorCode::ServerNotInitialized, "`initialize` must come first")),
            (Phase::Running, "initialize") => {
                Err(error(ErrorCode::InvalidRequest, "the server is already initialized"))
            }
            (Phase::Running, "shutdown") => {
                self.finish_pending()?;
                for (uri, _) in self.documents.drain() {
                    self.editors.projects_mut().for_each(|projects| projects.close(&uri.0));
                }
                self.phase = Phase::ShutDown;
                Ok("null".into())
            }
            (Phase::Running, _) => return self.take_request(request),
            (Phase::ShutDown, _) => Err(error(ErrorCode::InvalidRequest, "the server is shut down")),
        };
        self.outbox.respond(&request.id, answer)
    }

    fn initialize(&mut self, params: &Value) -> Answer {
        if !params.is_object() {
            return Err(error(ErrorCode::InvalidParams, "`initialize` takes an object"));
        }
        self.client = Client::new(&params["capabilities"]);
        self.settings.update(&params["initializationOptions"]);
        let listed = params["workspaceFolders"].as_array().into_iter().flatten().map(|folder| &folder["uri"]);
        let paths = listed.chain([&params["rootUri"]]).filter_map(|uri| path_of(uri.as_str()?));
        self.folders = paths.map(|path| path.canonicalize().unwrap_or(path)).collect();
        self.pass_on_profile();
        self.phase = Phase::Running;
        Ok(self.client.initialize_result().to_string())
    }

    fn notification(&mut self, Notification { method, params }: Notification) -> io::Result<()> {
        if self.phase != Phase::Running {
            return Ok(());
        }
        let handled = match method.as_str() {
            "initialized" => Ok(self.subscribe_to_settings()),
            "workspace/didChangeConfiguration" => Ok(self.settings_changed(&params["settings"])),
            "textDocument/didOpen" => from_value(params).map(|params| self.open(params)),
            "textDocument/didChange" => from_value(params).map(|params| self.change(params)),
            "textDocument/didClose" => from_value(params).map(|params| self.close(params)),
            "textDocument/didSave" | "workspace/didChangeWatchedFiles" => Ok(self.revalidate()),
            "$/cancelRequest" => from_value(params["id"].clone()).map(|id| self.cancel(&id)),
            _ => return Ok(()),
        };
        handled.unwrap_or_else(|reason| self.outbox.log_error(&format!("{method} was ignored: {reason}")))
    }

    fn deliver(&mut self, work: Finished) -> io::Result<()> {
        match work {
            Finished::Request { id, serial, answer } => self.answer(&id, serial, answer),
            Finished::Diagnostics { uri, revision, params } => self.publish(&uri, revision, params),
        }
    }

    fn next_serial(&mut self) -> u64 {
        self.last_serial += 1;
        self.last_serial
    }
}
