//! Telling the client what becomes of the files of its projects: their diagnostics, and that their hints have changed.

use std::io;

use lsp_types::Uri;

use super::state::Server;
use crate::editors::Event;
use crate::features::diagnostics::{self, PUBLISH};
use crate::snapshot::Snapshot;

impl Server<'_> {
    pub(super) fn update_in_project(&mut self, snapshot: &Snapshot) -> io::Result<()> {
        let Snapshot { uri, language, text, .. } = snapshot;
        let Some(projects) = self.editors.projects_of(language.host) else { return Ok(()) };
        projects.update(&uri.0, &language.path, text.as_str());
        let mut revised = self.editors.revalidate();
        // The client asks for the hints of a text that it has just sent.
        revised.retain(|other| other != uri);
        self.publish_from_project(uri)?;
        self.announce(&revised)
    }

    pub(super) fn close_in_project(&mut self, snapshot: &Snapshot) -> io::Result<()> {
        let Some(projects) = self.editors.projects_of(snapshot.language.host) else { return Ok(()) };
        projects.close(&snapshot.uri.0);
        self.status.forget(&snapshot.uri);
        self.revalidate()
    }

    pub(super) fn background_event(&mut self, event: Event) -> io::Result<()> {
        match event {
            Event::Began(stage, steps) => self.status.begin(stage, steps),
            Event::Advanced => self.status.advance(),
            Event::Woken(host) => {
                let revised = self.editors.projects_of(host).map(|projects| projects.collect()).unwrap_or_default();
                if !self.editors.is_running() {
                    self.status.end();
                }
                return self.announce(&Vec::from_iter(revised.into_iter().map(Uri)));
            }
        }
        self.send_status()
    }

    /// Withdraws what no longer holds, and passes on what is new.
    pub(super) fn revalidate(&mut self) -> io::Result<()> {
        let revised = self.editors.revalidate();
        self.announce(&revised)
    }

    fn announce(&mut self, revised: &[Uri]) -> io::Result<()> {
        self.start_requests();
        revised.iter().try_for_each(|uri| self.publish_from_project(uri))?;
        self.send_status()?;
        if revised.is_empty() { Ok(()) } else { self.refresh_hints() }
    }

    fn send_status(&mut self) -> io::Result<()> {
        let files = self.documents.keys().filter_map(|uri| Some((uri, self.editors.file(uri)?)));
        self.status.send(&mut self.outbox, &self.client, files)
    }

    fn publish_from_project(&mut self, uri: &Uri) -> io::Result<()> {
        let Some(file) = self.editors.file(uri) else { return Ok(()) };
        let Some(document) = &file.document else { return Ok(()) };
        // A file outside the workspace, such as a library's header, gets no notices.
        let is_own = self.folders.is_empty() || self.folders.iter().any(|folder| file.canonical.starts_with(folder));
        let notices = if is_own || !file.canonical.exists() { document.notices() } else { &[] };
        let params = diagnostics::all(&self.documents[uri].snapshot, &self.client, &document.findings(), notices);
        self.outbox.notify(PUBLISH, &serde_json::to_string(&params)?)
    }
}
