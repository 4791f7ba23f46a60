//! A program's declarations, by name.

use std::path::Path;
use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use sysm_base::{Code, Diagnostic};
use sysm_k3_syntax::tree::{At, Declaration, DeclarationKind, Endpoint, Expr, Name, TypeKind};

use crate::files::{Files, error};
use crate::include::PRIMITIVES;

pub(crate) type Namespace = IndexMap<Arc<str>, Declaration, FxBuildHasher>;

#[derive(Default)]
pub(crate) struct Declarations {
    pub files: Files,
    pub typedefs: Namespace,
    pub data: Namespace,
    pub controls: Namespace,
    /// Also triggers and sinks.
    pub globals: Namespace,
    pub sources: Namespace,
    pub feeds: Vec<Declaration>,
    /// In order.
    pub syntax_errors: Vec<Diagnostic>,
}

impl Declarations {
    pub fn is_shipped(&self, at: At) -> bool {
        self.files.of(at.span).is_shipped
    }

    /// The error for a name that isn't a `kind`. If its declaration has a syntax error, that is the one.
    pub fn missing(&self, kind: &str, name: &Name) -> Diagnostic {
        let broken = self.globals.get(&name.text).filter(|found| found.kind == DeclarationKind::Broken);
        let cause =
            broken.and_then(|broken| self.syntax_errors.iter().find(|it| it.span.start >= broken.at.span.start));
        cause.cloned().unwrap_or_else(|| error(Code::Static, name.at, format!("there is no {kind} `{}`", name.text)))
    }

    /// A program's own declaration hides the library's, and a repeated one is dropped.
    pub fn add(&mut self, declaration: Declaration) -> Result<(), Diagnostic> {
        use DeclarationKind::*;
        let namespace = match declaration.kind {
            Typedef(_) => &mut self.typedefs,
            Data(_) => &mut self.data,
            Control(_) => &mut self.controls,
            Global(..) | Trigger(..) | Sink(..) | Broken => &mut self.globals,
            Source(..) => &mut self.sources,
            Feed(_) => {
                self.feeds.push(declaration);
                return Ok(());
            }
            Include | Repeated(..) => return Err(error(Code::Static, declaration.at, "this can't stand here")),
        };
        let Name { text, at } = &declaration.name;
        if let Some(first) = namespace.get(text).filter(|first| **first != declaration) {
            let [earlier, later] = [first.name.at, *at].map(|at| self.files.of(at.span));
            let is_repeat = is_external(first) && is_external(&declaration);
            if !earlier.is_shipped && (later.is_shipped || is_repeat) || declaration.kind == Broken {
                return Ok(());
            }
            if earlier.is_shipped && (earlier.path == Path::new(PRIMITIVES) || text.starts_with("__")) {
                return Err(error(Code::Static, *at, format!("`{text}` is built in, and can't be declared")));
            }
            if !earlier.is_shipped && first.kind != Broken {
                let message = format!("`{text}` is already declared, at {}", self.files.place(first.name.at.span));
                return Err(error(Code::Static, *at, message));
            }
            namespace.shift_remove(text);
        }
        namespace.entry(text.clone()).or_insert(declaration);
        Ok(())
    }
}

/// Whether it is a function with no body, such as a loader.
fn is_external(declaration: &Declaration) -> bool {
    matches!(&declaration.kind, DeclarationKind::Global(_, ty, None) if matches!(ty.kind, TypeKind::Function(..)))
}

pub(crate) fn has_property(properties: &[Name], name: &str) -> bool {
    properties.iter().any(|property| &*property.text == name)
}

macro_rules! body {
    ($function:ident $as_ref:ident $($mutable:tt)?) => {
        /// The expression of a global, a trigger, a source or a sink.
        pub(crate) fn $function(declaration: &$($mutable)? Declaration) -> Option<&$($mutable)? Expr> {
            use DeclarationKind::*;
            match &$($mutable)? declaration.kind {
                Global(_, _, body) => body.$as_ref(),
                Trigger(_, body) | Source(_, Endpoint::Value(body)) => Some(body),
                Source(_, Endpoint::Channel { operand, .. }) | Sink(_, Endpoint::Channel { operand, .. }) => {
                    operand.$as_ref()
                }
                _ => None,
            }
        }
    };
}

body!(body as_ref);
body!(body_mut as_mut mut);
