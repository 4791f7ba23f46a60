//! Which files one reading is given, and how it reads them.

use std::path::Path;

use sysm_cpp::{is_header, is_source};

use super::home::{Home, OpenFile};
use super::notice::Notice;
use crate::cpp::{Given, Role, Survey, Task};
use crate::settings::{Settings, is_c_or_cpp_file, walker};

pub(super) struct Plan {
    pub survey: Survey,
    pub given: Vec<Given>,
    /// For each of the files, the reason if it is left out.
    pub refusals: Vec<Option<Notice>>,
}

impl Plan {
    /// For the `files` of `home`, with all that is `open` taken from memory.
    pub fn new(home: &Home, settings: &Settings, files: &[OpenFile], open: &[OpenFile]) -> Result<Self, String> {
        let (mut survey, excluded) = (settings.survey(Task::Infer)?, settings.excluded()?);
        settings.choose_edits(&mut survey.job)?;
        let is_unsaved = |file: &&OpenFile| !std::fs::read(&file.canonical).is_ok_and(|it| it == file.text.as_bytes());
        let unsaved = open.iter().filter(is_unsaved).map(|file| (file.canonical.clone(), file.text.as_bytes().into()));
        (survey.job.unsaved, survey.job.is_for_editor) = (unsaved.collect(), true);
        // With no database, nothing says which other files define what this one calls.
        survey.is_partial = home.database().is_none();
        let is_excluded = |path: &Path| {
            let own = path.strip_prefix(&settings.folder).ok().filter(|own| own.is_relative());
            own.is_some_and(|own| excluded.matched_path_or_any_parents(own, false).is_ignore())
        };
        let refusal = |file: &OpenFile| match is_source(&file.path) || is_header(&file.path) {
            true => is_excluded(&file.canonical).then(Notice::excluded),
            false => Some(Notice::not_named_as_cpp()),
        };
        let refusals = Vec::from_iter(files.iter().map(refusal));
        let role = if home.is_for_one_file() { Role::Named } else { Role::Built };
        let own = files.iter().zip(&refusals).filter(|(_, refusal)| refusal.is_none());
        let own =
            own.map(|(file, _)| Given::new(&file.path, role).unwrap_or_else(|_| Given::unsaved(&file.canonical, role)));
        let mut given = Vec::from_iter(own);
        if survey.job.signatures && !survey.is_partial && !given.is_empty() {
            // A signature may change wherever `sysm infer` on the project's folder could change it, open or not.
            if !home.is_for_one_file() {
                given.clear();
            }
            for entry in walker(&settings.folder).build().flatten() {
                if is_c_or_cpp_file(&entry) && !is_excluded(entry.path()) {
                    given.extend(Given::new(entry.path(), Role::Found).ok());
                }
            }
        }
        Ok(Plan { survey, given, refusals })
    }
}
