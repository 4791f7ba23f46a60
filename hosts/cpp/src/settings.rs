//! What `sysm.toml` says of C++.

use std::path::{Path, PathBuf};
use std::time::Duration;

use sysm_base::AnyError;
use sysm_cpp_project::{CacheOptions, Options, Survey, Task, Worker};
use sysm_models::{Mistake, Models};
use sysm_workspace::read_text;
use sysm_workspace::settings::Settings;

#[derive(Debug, thiserror::Error)]
#[error("{}:{}: {}", path.display(), mistake.line, mistake.message)]
struct BadModel {
    path: PathBuf,
    mistake: Mistake,
}

pub fn survey<F>(settings: &Settings<F>, task: Task) -> Result<Survey, AnyError> {
    let mut survey = Survey::new(task);
    survey.build = settings.path(&settings.build_dir);
    survey.project_flags = settings.flags.clone();
    survey.cache = (settings.cache != Some(false)).then(|| cache_options(settings));
    let options = &mut survey.options;
    options.distrusts_libraries = settings.distrust_libraries.unwrap_or(true);
    options.omits_include = settings.include_utility == Some(false);
    for path in &settings.models {
        options.models.push(read_models(&settings.folder.join(path))?);
    }
    Ok(survey)
}

/// Sets which edits are offered.
pub fn choose_edits<F>(settings: &Settings<F>, options: &mut Options) -> Result<(), AnyError> {
    options.refs = settings.refs || settings.signatures;
    options.signatures = settings.signatures;
    options.unsafe_fixes = settings.unsafe_fixes;
    Ok(settings.accept.iter().try_for_each(|doubt| options.accepted.add(doubt))?)
}

/// Where the cache is and how large, if there is one. `SYSM_CACHE_DIR` outranks the file.
pub fn cache_options<F>(settings: &Settings<F>) -> CacheOptions {
    CacheOptions {
        folder: std::env::var_os("SYSM_CACHE_DIR").filter(|folder| !folder.is_empty()).map(PathBuf::from),
        limit: settings.cache_size.map_or(CacheOptions::default().limit, |size| u64::from(size) << 20),
        project: settings.folder.clone(),
        cache_setting: settings.path(&settings.cache_dir),
        build_setting: settings.path(&settings.build_dir),
    }
}

/// The limit for one translation unit.
pub fn timeout<F>(settings: &Settings<F>) -> Duration {
    settings.timeout.map_or(Worker::DEFAULT_TIMEOUT, |seconds| Duration::from_secs(seconds.get().into()))
}

/// The text of a model file that has no errors.
pub fn read_models(path: &Path) -> Result<String, AnyError> {
    let text = read_text(path)?;
    Models::default().add(&text).map_err(|mistake| BadModel { path: path.into(), mistake })?;
    Ok(text)
}
