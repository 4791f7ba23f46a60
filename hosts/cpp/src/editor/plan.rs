//! The files and the options of one run.

use std::path::Path;

use sysm_base::AnyError;
use sysm_base::host::batch::Role;
use sysm_base::host::editor::Notice;
use sysm_cpp_extract::is_source;
use sysm_cpp_project::{Given, Survey, Task, is_c_or_cpp_file};
use sysm_workspace::settings::Settings;
use sysm_workspace::walker;

use super::key::ProjectKey;
use super::notice;
use super::open_file::OpenFile;
use crate::names::is_cpp;
use crate::settings;

pub(super) struct Plan {
    pub survey: Survey,
    pub given: Vec<Given>,
    /// For each of the files, the reason if it is left out.
    pub skip_reasons: Vec<Option<Notice>>,
}

impl Plan {
    /// For the `files` of `key`, with all that is `open` taken from memory.
    pub fn new(key: &ProjectKey, settings: &Settings, files: &[OpenFile], open: &[OpenFile]) -> Result<Self, AnyError> {
        let mut survey = settings::survey(settings, Task::Infer)?;
        let excluded = settings.excluded()?;
        settings::choose_edits(settings, &mut survey.options)?;
        let is_unsaved = |file: &&OpenFile| !std::fs::read(&file.canonical).is_ok_and(|it| it == file.text.as_bytes());
        for file in open.iter().filter(is_unsaved) {
            survey.unsaved.insert(file.canonical.clone(), file.text.as_bytes());
        }
        survey.options.is_for_editor = true;
        // With no database, nothing says which other files define what this one calls.
        survey.is_partial = key.database().is_none();
        let is_excluded = |path: &Path| {
            let own = path.strip_prefix(&settings.folder).ok().filter(|own| own.is_relative());
            own.is_some_and(|own| excluded.matched_path_or_any_parents(own, false).is_ignore())
        };
        let skip_reason = |file: &OpenFile| {
            if is_cpp(&file.path) {
                is_excluded(&file.canonical).then(notice::excluded)
            } else {
                Some(notice::not_named_as_cpp())
            }
        };
        let skip_reasons = Vec::from_iter(files.iter().map(skip_reason));
        let role = if key.is_for_one_file() { Role::Named } else { Role::Built };
        let mut given = Vec::new();
        for (file, skip_reason) in files.iter().zip(&skip_reasons) {
            if skip_reason.is_none() {
                given.push(Given::new(&file.path, role).unwrap_or_else(|_| Given::canonical(&file.canonical, role)));
            }
        }
        if survey.options.signatures && !survey.is_partial && !given.is_empty() {
            // A signature may change wherever `sysm infer` on the project's folder could change it, open or not.
            if !key.is_for_one_file() {
                given.clear();
            }
            for entry in walker(&settings.folder).build() {
                // What can't be read may hold a caller.
                let Ok(entry) = entry else {
                    survey.is_partial = true;
                    continue;
                };
                if is_c_or_cpp_file(&entry) && !is_excluded(entry.path()) {
                    match Given::new(entry.path(), Role::Found) {
                        Ok(found) => given.push(found),
                        Err(_) => survey.is_partial |= is_source(entry.path()),
                    }
                }
            }
        }
        Ok(Plan { survey, given, skip_reasons })
    }
}
