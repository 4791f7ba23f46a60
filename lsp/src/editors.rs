//! Each host's side of the session.

use std::io;
use std::sync::Arc;
use std::time::Instant;

use crossbeam_channel::Sender;
use lsp_types::Uri;
use sysm_base::host::Hosts;
use sysm_base::host::editor::{Editor, Listener, ProjectFile, Projects};
use sysm_base::progress::{Progress, Stage};

use crate::snapshot::{Language, path_of};

/// What the hosts' background threads report.
pub(crate) enum Event {
    /// A stage of a run begins, with this many steps.
    Began(Stage, usize),
    Advanced,
    /// The host with this index has a result.
    Woken(usize),
}

struct Reporter {
    host: usize,
    events: Sender<Event>,
}

impl Progress for Reporter {
    fn begin(&self, stage: Stage, steps: usize) {
        let _ = self.events.send(Event::Began(stage, steps));
    }

    fn advance(&self) {
        let _ = self.events.send(Event::Advanced);
    }
}

impl Listener for Reporter {
    fn wake(&self) {
        let _ = self.events.send(Event::Woken(self.host));
    }
}

pub(crate) struct Editors {
    hosts: Hosts,
    /// One for each host.
    editors: Vec<Editor>,
}

impl Editors {
    pub fn new(hosts: Hosts, events: &Sender<Event>) -> io::Result<Self> {
        let editors = (hosts.all.iter().zip(0..))
            .map(|(each, host)| each.editor(Arc::new(Reporter { host, events: events.clone() })));
        Ok(Editors { editors: editors.collect::<io::Result<_>>()?, hosts })
    }

    /// The client's word for a language outranks the file's name. `serial` tells apart the documents that aren't files.
    pub fn language_of(&self, uri: &Uri, language_id: &str, serial: u64) -> Language {
        let on_disk = path_of(&uri.0);
        let named = self.hosts.all.iter().position(|host| host.id() == language_id);
        let host = named.or(on_disk.as_ref().map(|path| self.hosts.owner(path))).unwrap_or(self.hosts.default);
        let path = on_disk.unwrap_or_else(|| format!("/untitled-{serial}.{}", self.hosts.all[host].id()).into());
        let parser = if let Editor::Alone(parser) = self.editors[host] { Some(parser) } else { None };
        Language { host, path, parser }
    }

    pub fn projects_of(&mut self, host: usize) -> Option<&mut dyn Projects> {
        if let Editor::InProjects(projects) = &mut self.editors[host] { Some(&mut **projects) } else { None }
    }

    pub fn projects_mut(&mut self) -> impl Iterator<Item = &mut Box<dyn Projects>> {
        self.editors
            .iter_mut()
            .filter_map(|it| if let Editor::InProjects(projects) = it { Some(projects) } else { None })
    }

    fn projects(&self) -> impl Iterator<Item = &dyn Projects> {
        self.editors
            .iter()
            .filter_map(|it| if let Editor::InProjects(projects) = it { Some(&**projects) } else { None })
    }

    /// `None` for a document that is analysed by itself.
    pub fn file(&self, uri: &Uri) -> Option<ProjectFile<'_>> {
        self.projects().find_map(|projects| projects.file(&uri.0))
    }

    pub fn revalidate(&mut self) -> Vec<Uri> {
        self.projects_mut().flat_map(|projects| projects.revalidate()).map(Uri).collect()
    }

    pub fn due(&self) -> Option<Instant> {
        self.projects().filter_map(Projects::due).min()
    }

    pub fn is_running(&self) -> bool {
        self.projects().any(Projects::is_running)
    }
}
