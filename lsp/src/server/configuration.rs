//! Keeping the settings current, whether the client pushes them or waits to be asked.

use std::io;

use lsp_server::Response;
use serde_json::Value;

use super::state::Server;

impl Server<'_> {
    pub(super) fn subscribe_to_settings(&mut self) -> io::Result<()> {
        if self.client.registers_for_settings {
            let params = r#"{"registrations":[{"id":"settings","method":"workspace/didChangeConfiguration","registerOptions":{"section":"sysm"}}]}"#;
            self.outbox.request("client/registerCapability", Some(params))?;
        }
        self.pull_settings()
    }

    /// A client that expects to be asked sends no settings with its notification.
    pub(super) fn settings_changed(&mut self, given: &Value) -> io::Result<()> {
        self.settings_request = None;
        if self.take_settings(given)? { Ok(()) } else { self.pull_settings() }
    }

    pub(super) fn response(&mut self, response: Response) -> io::Result<()> {
        if self.settings_request.take_if(|id| *id == response.id).is_some()
            && let Ok(sections) = response.response_result
        {
            self.take_settings(&sections[0])?;
        }
        Ok(())
    }

    fn pull_settings(&mut self) -> io::Result<()> {
        if self.client.gives_settings {
            let params = r#"{"items":[{"section":"sysm"}]}"#;
            self.settings_request = Some(self.outbox.request("workspace/configuration", Some(params))?);
        }
        Ok(())
    }

    fn take_settings(&mut self, given: &Value) -> io::Result<bool> {
        let before = self.settings.clone();
        let were_given = self.settings.update(given);
        if self.settings != before {
            self.pass_on_profile();
            self.revalidate()?;
            self.refresh_hints()?;
        }
        Ok(were_given)
    }

    /// A relative path starts at the first workspace folder.
    pub(super) fn pass_on_profile(&mut self) {
        let named = Some(&self.settings.profile).filter(|named| !named.is_empty());
        let path = named.map(|named| self.folders.first().map_or_else(|| named.into(), |folder| folder.join(named)));
        self.editors.projects_mut().for_each(|projects| projects.set_profile(path.clone()));
    }

    pub(super) fn refresh_hints(&mut self) -> io::Result<()> {
        if self.client.refreshes_hints {
            self.outbox.request("workspace/inlayHint/refresh", None)?;
        }
        Ok(())
    }
}
