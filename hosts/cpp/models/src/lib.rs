//! What libraries' types and functions do, by exact name. `docs/models.md` describes the files.
//!
//! ```
//! use sysm_models::{Kind, Models};
//!
//! let mut models = Models::built_in();
//! assert_eq!(models.type_named("std::vector").map(|model| model.kind), Some(Kind::Container));
//! models.add("[[function]]\nnames = [\"lib::remember\"]\nflows = [\"world <- &1\"]\n")?;
//! assert_eq!(models.function_named("lib::remember", 1).unwrap().flows.len(), 1);
//! assert_eq!(models.add("[[function]]\nnames = [\"f\"]\nflows = [\"this\"]\n").unwrap_err().line, 3);
//! # Ok::<(), sysm_models::Mistake>(())
//! ```

mod model;
mod overload;
mod term;

use std::fmt;
use std::sync::Arc;

pub use model::{Calls, Copies, End, FunctionModel, Home, Kind, TypeModel};
pub use overload::{Overload, Parameter};
use rustc_hash::FxHashMap;
use serde::Deserialize;
pub use term::{Flow, Operand, Reach, Term};

include!("library.rs");

/// What is wrong with a model file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mistake {
    /// The line, from 1.
    pub line: usize,
    /// One sentence.
    pub message: String,
}

impl fmt::Display for Mistake {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "line {}: {}", self.line, self.message)
    }
}

impl std::error::Error for Mistake {}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    version: Option<toml::Spanned<u32>>,
    #[serde(default, rename = "type")]
    types: Vec<TypeModel>,
    #[serde(default, rename = "function")]
    functions: Vec<FunctionModel>,
}

/// The models of any number of files. A later entry overrides an earlier one.
#[derive(Clone, Debug, Default)]
pub struct Models {
    types: FxHashMap<String, Arc<TypeModel>>,
    functions: FxHashMap<String, Vec<Arc<FunctionModel>>>,
}

impl Models {
    /// The newest format that this release reads.
    const VERSION: u32 = 1;

    /// The models that come with sysm.
    pub fn built_in() -> Self {
        let mut models = Models::default();
        for &(name, home, text) in LIBRARY {
            models.add_from(text, Some(home)).unwrap_or_else(|mistake| panic!("the built-in {name}, {mistake}"));
        }
        models
    }

    /// Adds the entries of one file, or none if it has a mistake.
    pub fn add(&mut self, text: &str) -> Result<(), Mistake> {
        self.add_from(text, None)
    }

    fn add_from(&mut self, text: &str, home: Option<Home>) -> Result<(), Mistake> {
        let mistake = |offset: usize, message: &str| Mistake {
            line: text.bytes().take(offset).filter(|&byte| byte == b'\n').count() + 1,
            message: message.into(),
        };
        let file: File = toml::from_str(text)
            .map_err(|error| mistake(error.span().map_or(0, |span| span.start), error.message()))?;
        if let Some(version) = file.version.filter(|version| *version.get_ref() > Self::VERSION) {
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

    /// The model of the class with this qualified name, which has no template arguments or inline namespaces.
    pub fn type_named(&self, name: &str) -> Option<&TypeModel> {
        self.types.get(name).map(Arc::as_ref)
    }

    /// Whether any entry is for the function with this qualified name.
    pub fn has_function(&self, name: &str) -> bool {
        self.functions.contains_key(name)
    }

    /// The model of a call of the function with this qualified name that spells `arity` arguments.
    pub fn function_named(&self, name: &str, arity: usize) -> Option<&FunctionModel> {
        let fits = |model: &&Arc<FunctionModel>| model.arity.is_empty() || model.arity.contains(&arity);
        self.functions.get(name)?.iter().rfind(fits).map(Arc::as_ref)
    }
}
