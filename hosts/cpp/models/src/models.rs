//! The entries of the built-in files and of the user's, by name.

use std::sync::{Arc, LazyLock};

use rustc_hash::FxHashMap;
use serde::Deserialize;

use crate::entry::{FunctionModel, Home, TypeModel};

const LIBRARY: &[(&str, Home, &str)] = &[
    ("abseil.toml", Home::Folder("absl"), include_str!("../library/abseil.toml")),
    ("algorithms.toml", Home::System, include_str!("../library/algorithms.toml")),
    ("c.toml", Home::System, include_str!("../library/c.toml")),
    ("containers.toml", Home::System, include_str!("../library/containers.toml")),
    ("files.toml", Home::System, include_str!("../library/files.toml")),
    ("iterators.toml", Home::System, include_str!("../library/iterators.toml")),
    ("numbers.toml", Home::System, include_str!("../library/numbers.toml")),
    ("qt.toml", Home::Folder("QtCore"), include_str!("../library/qt.toml")),
    ("ranges.toml", Home::System, include_str!("../library/ranges.toml")),
    ("streams.toml", Home::System, include_str!("../library/streams.toml")),
    ("strings.toml", Home::System, include_str!("../library/strings.toml")),
    ("threads.toml", Home::System, include_str!("../library/threads.toml")),
    ("utilities.toml", Home::System, include_str!("../library/utilities.toml")),
];

static BUILT_IN: LazyLock<Entries> = LazyLock::new(|| {
    let mut entries = Entries::default();
    for &(name, home, text) in LIBRARY {
        entries.add(text, Some(home)).unwrap_or_else(|mistake| panic!("the built-in {name}, {mistake}"));
    }
    entries
});

/// The newest format that this release reads.
const VERSION: u32 = 1;

/// What is wrong with a model file.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {message}")]
pub struct Mistake {
    /// The line, from 1.
    pub line: usize,
    /// One sentence.
    pub message: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    version: Option<toml::Spanned<u32>>,
    #[serde(default, rename = "type")]
    types: Vec<TypeModel>,
    #[serde(default, rename = "function")]
    functions: Vec<FunctionModel>,
}

#[derive(Clone, Debug, Default)]
struct Entries {
    types: FxHashMap<String, Arc<TypeModel>>,
    functions: FxHashMap<String, Vec<Arc<FunctionModel>>>,
}

impl Entries {
    fn add(&mut self, text: &str, home: Option<Home>) -> Result<(), Mistake> {
        let mistake = |offset: usize, message: &str| Mistake {
            line: text.bytes().take(offset).filter(|&byte| byte == b'\n').count() + 1,
            message: message.into(),
        };
        let file: File = toml::from_str(text)
            .map_err(|error| mistake(error.span().map_or(0, |span| span.start), error.message()))?;
        if let Some(version) = file.version.filter(|version| *version.get_ref() > VERSION) {
            return Err(mistake(version.span().start, "this version of the format needs a newer sysm"));
        }
        for model in file.types.into_iter().map(|model| Arc::new(TypeModel { home, ..model })) {
            self.types.extend(model.names.iter().map(|name| (name.clone(), model.clone())));
        }
        for model in file.functions.into_iter().map(|model| Arc::new(FunctionModel { home, ..model })) {
            for name in model.qualified_names() {
                self.functions.entry(name).or_default().push(model.clone());
            }
        }
        Ok(())
    }
}

/// The built-in models, and those of any number of files. A later entry overrides an earlier one.
#[derive(Clone, Debug, Default)]
pub struct Models {
    built_in: Option<&'static Entries>,
    added: Entries,
}

impl Models {
    /// The models that come with sysm. A process reads them only once.
    pub fn built_in() -> Self {
        Models { built_in: Some(&BUILT_IN), added: Entries::default() }
    }

    /// Adds the entries of one file, or none if it has a mistake.
    pub fn add(&mut self, text: &str) -> Result<(), Mistake> {
        self.added.add(text, None)
    }

    /// The model of the class with this qualified name, which has no template arguments or inline namespaces.
    pub fn type_named(&self, name: &str) -> Option<&TypeModel> {
        self.added.types.get(name).or_else(|| self.built_in?.types.get(name)).map(Arc::as_ref)
    }

    /// The entries for the function with this qualified name, the latest first.
    fn functions_named(&self, name: &str) -> impl Iterator<Item = &FunctionModel> + use<'_> {
        let lists = [self.built_in, Some(&self.added)].map(|entries| entries?.functions.get(name));
        lists.into_iter().flatten().flatten().rev().map(Arc::as_ref)
    }

    pub fn has_function(&self, name: &str) -> bool {
        self.functions_named(name).next().is_some()
    }

    /// The model of a call of the function with this qualified name that spells `arity` arguments.
    pub fn function_named(&self, name: &str, arity: usize) -> Option<&FunctionModel> {
        self.functions_named(name).find(|model| model.arity.is_empty() || model.arity.contains(&arity))
    }
}
