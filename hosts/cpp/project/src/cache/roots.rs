//! Paths that mean the same in another checkout.

use std::path::{Path, PathBuf};

/// The folders that differ between checkouts, each with what stands for it in the cache. Inner ones come first.
#[derive(Debug, Default)]
pub(crate) struct Roots(Vec<(String, &'static str)>);

impl Roots {
    /// `build` has the database, which names `sources`. All are canonical.
    pub fn new<'p>(build: &Path, sources: impl Iterator<Item = &'p Path>) -> Self {
        let shared =
            |folder: PathBuf, file: &Path| folder.ancestors().find(|it| file.starts_with(it)).unwrap_or(file).into();
        let mut own = sources.filter(|file| !file.starts_with(build)).peekable();
        let first = own.peek().and_then(|file| file.parent()).unwrap_or(build).to_owned();
        let sources = own.fold(first, shared);
        let repository = sources.ancestors().find(|folder| folder.join(".git").exists()).map(PathBuf::from);
        let checkout =
            repository.or(Some(shared(sources.clone(), build)).filter(|it| it.parent().is_some())).unwrap_or(sources);
        let named =
            [(build, "\u{1}build"), (&checkout, "\u{1}checkout")].into_iter().filter(|(it, _)| it.parent().is_some());
        let mut roots = Vec::from_iter(named.filter_map(|(folder, name)| Some((folder.to_str()?.to_owned(), name))));
        roots.sort_by_key(|(folder, _)| std::cmp::Reverse(folder.len()));
        Roots(roots)
    }

    pub fn portable(&self, text: &str) -> String {
        self.0.iter().fold(text.into(), |text, (folder, name)| text.replace(folder, name))
    }

    pub fn local(&self, text: &str) -> String {
        self.0.iter().fold(text.into(), |text, (folder, name)| text.replace(name, folder))
    }

    pub fn portable_path(&self, path: &Path) -> PathBuf {
        let within = |(folder, name): &(String, &str)| Some(Path::new(name).join(path.strip_prefix(folder).ok()?));
        self.0.iter().find_map(within).unwrap_or_else(|| path.into())
    }

    pub fn local_path(&self, path: &Path) -> PathBuf {
        let within = |(folder, name): &(String, &str)| Some(Path::new(folder).join(path.strip_prefix(name).ok()?));
        self.0.iter().find_map(within).unwrap_or_else(|| path.into())
    }
}
