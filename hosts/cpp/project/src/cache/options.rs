//! Where the cache is. Only the user can put it outside the project.

use std::path::{Component, Path, PathBuf};

use crate::error::Error;

/// The default cache, within the folder of the database.
const FOLDER: &str = ".sysm-cache";

/// Where the cache is, and how large it may grow.
#[derive(Clone, Debug)]
pub struct CacheOptions {
    /// The user's own choice, whose entries count wherever they were written. By default the cache lies beside the
    /// compilation database. With neither there is no cache.
    pub folder: Option<PathBuf>,
    /// In bytes.
    pub limit: u64,
    /// The folder of the settings.
    pub project: PathBuf,
    /// What those say, as absolute paths.
    pub cache_setting: Option<PathBuf>,
    pub build_setting: Option<PathBuf>,
}

impl Default for CacheOptions {
    fn default() -> Self {
        let (folder, project, cache_setting, build_setting) = Default::default();
        CacheOptions { folder, limit: 2 << 30, project, cache_setting, build_setting }
    }
}

impl CacheOptions {
    /// The folder to use with the `database` at this path, which `build` led to if that is given.
    pub(crate) fn place(&self, build: Option<&Path>, database: Option<&Path>) -> Result<Option<PathBuf>, Error> {
        let (folder, bound) = match (&self.folder, &self.cache_setting, database) {
            (Some(own), ..) => return Ok(Some(own.clone())),
            (_, Some(setting), _) => (setting.clone(), self.project.clone()),
            (_, _, Some(database)) => {
                let is_from_settings = build.is_some() && build == self.build_setting.as_deref();
                let bound = if is_from_settings { Some(self.project.clone()) } else { home_of(database) };
                let Some(bound) = bound else { return Ok(None) };
                let beside = resolved(database).map(|database| database.with_file_name(FOLDER));
                (beside.filter(|folder| folder.starts_with(&bound)).unwrap_or(bound.join(FOLDER)), bound)
            }
            _ => return Ok(None),
        };
        let is_within = |real: &PathBuf| real.strip_prefix(&bound).is_ok_and(|own| own.iter().all(|it| it != ".git"));
        resolved(&folder).filter(is_within).map(Some).ok_or(Error::CacheOutside(folder))
    }
}

/// The canonical folder in which `database` was found. If that is a link, it is the folder that has the link.
fn home_of(database: &Path) -> Option<PathBuf> {
    let database = std::path::absolute(database).ok()?;
    database.ancestors().skip(1).find(|folder| !folder.is_symlink())?.canonicalize().ok()
}

/// `path` with no links or `..`, though its end need not exist yet.
fn resolved(path: &Path) -> Option<PathBuf> {
    let path = std::path::absolute(path).ok()?;
    let (start, real) = path.ancestors().find_map(|start| Some((start, start.canonicalize().ok()?)))?;
    let mut rest = path.strip_prefix(start).ok()?.components();
    rest.try_fold(real, |path, part| matches!(part, Component::Normal(_)).then(|| path.join(part)))
}
