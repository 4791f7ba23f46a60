//! Opening the files of a command that takes only System M.

use std::mem::ManuallyDrop;
use std::path::Path;

use sysm_base::host::Host;
use sysm_base::{AnyError, FileError};
use sysm_calculus::Program;
use sysm_k3::K3;
use sysm_system_m::{InferOptions, SystemM, SystemMFile};
use sysm_workspace::read;

use crate::batch::{Batch, FileResult, Tally};
use crate::filter;
use crate::hosts::table::HOSTS;
use crate::settings::Settings;

#[derive(Debug, thiserror::Error)]
enum OtherLanguage {
    #[error("this command takes System M; `run`, `build`, `check`, `explain` and `profile` take K3")]
    K3,
    #[error("this command takes System M; `check`, `infer`, `explain` and `profile` take {0}")]
    Edited(&'static str),
}

pub(crate) fn is_system_m(path: &Path) -> bool {
    HOSTS.all[HOSTS.owner(path)].id() == SystemM.id()
}

fn check_language(path: &Path) -> Result<(), OtherLanguage> {
    match path {
        _ if is_system_m(path) => Ok(()),
        _ if K3.owns(path) => Err(OtherLanguage::K3),
        _ => Err(OtherLanguage::Edited(HOSTS.all[HOSTS.owner(path)].name())),
    }
}

/// The one program of a command. Exiting frees a big tree much faster than dropping it.
pub(crate) fn load(path: &Path) -> Result<ManuallyDrop<Program>, FileError> {
    let parse = || -> Result<_, AnyError> {
        check_language(path)?;
        SystemMFile::parse(filter::read(path)?, InferOptions::default())
    };
    parse().map(|file| ManuallyDrop::new(file.program)).map_err(|error| FileError::new(&*read::name(path), error))
}

pub(super) fn each_program(
    batch: Batch<'_>,

    settings: &Settings,
    job: impl Fn(&Path, &Program) -> Result<FileResult, AnyError> + Sync,
) -> Result<Tally, AnyError> {
    let entries = batch.paths.entries(settings, |path| SystemM.owns(path))?;
    batch.heed_journals(&entries)?;
    batch.handle_all(entries, Vec::new(), |entry| {
        let bytes = filter::read(&entry.path)?;
        check_language(&entry.path)?;
        let file = SystemMFile::parse(bytes, InferOptions::default())?;
        Ok((job(&entry.path, &file.program)?, Box::new(file)))
    })
}
