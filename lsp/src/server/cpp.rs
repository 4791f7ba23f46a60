//! Telling the client what becomes of its C++ files: their diagnostics, and that their hints have changed.

use std::io;
use std::path::Path;

use lsp_types::Uri;

use super::documents::PUBLISH;
use super::state::Server;
use crate::cpp::Event;
use crate::features::diagnostics;
use crate::workers::Pool;

impl Server<'_> {
    pub(super) fn update_cpp(&mut self, uri: &Uri, path: &Path, text: &str) -> io::Result<()> {
        self.projects.update_file(uri, path, text);
        let mut revised = self.projects.revalidate();
        // The client asks for the hints of a text that it has just sent.
        revised.retain(|other| other != uri);
        self.publish_cpp(uri)?;
        self.announce(&revised)
    }

    pub(super) fn close_cpp(&mut self, uri: &Uri) -> io::Result<()> {
        self.status.forget(uri);
        if self.projects.files.remove(uri).is_some() { self.revalidate() } else { Ok(()) }
    }

    /// Withdraws what no longer holds, and passes on what is new.
    pub(super) fn revalidate(&mut self) -> io::Result<()> {
        let revised = self.projects.revalidate();
        self.announce(&revised)
    }

    pub(super) fn cpp_event(&mut self, event: Event) -> io::Result<()> {
        match event {
            Event::Began(stage, steps) => self.status.begin(stage, steps),
            Event::Advanced => self.status.advance(),
            Event::Read(project) => {
                let unused = self.projects.finish_run(project);
                self.status.end();
                self.revalidate()?;
                self.workers.spawn(Pool::Diagnostics, move || drop(unused));
            }
            Event::Drafted { draft_id, document } => {
                let revised = Vec::from_iter(self.projects.finish_draft(draft_id, document));
                self.announce(&revised)?;
            }
        }
        self.status.send(&mut self.outbox, &self.client, &self.projects)
    }

    fn announce(&mut self, revised: &[Uri]) -> io::Result<()> {
        self.start_requests();
        revised.iter().try_for_each(|uri| self.publish_cpp(uri))?;
        self.status.send(&mut self.outbox, &self.client, &self.projects)?;
        if revised.is_empty() { Ok(()) } else { self.refresh_hints() }
    }

    fn publish_cpp(&mut self, uri: &Uri) -> io::Result<()> {
        let Some(tracked) = self.projects.files.get(uri) else { return Ok(()) };
        let Some(document) = &tracked.document else { return Ok(()) };
        // A file outside the workspace, such as a library's header, gets no notices.
        let is_own =
            self.folders.is_empty() || self.folders.iter().any(|folder| tracked.file.canonical.starts_with(folder));
        let notices = if is_own || !tracked.file.canonical.exists() { document.notices() } else { &[] };
        let params = diagnostics::all(&self.documents[uri].snapshot, &self.client, &**document, notices);
        self.outbox.notify(PUBLISH, &serde_json::to_string(&params)?)
    }
}
