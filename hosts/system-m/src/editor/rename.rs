//! Renaming, refused wherever it could change what another name stands for.

use rustc_hash::FxHashSet;
use sysm_base::{Code, Edit, Span};
use sysm_calculus::library;
use sysm_calculus::scope::Role;
use sysm_calculus::token::{is_identifier, is_reserved_word};

use super::Document;
use super::occurrence::{Occurrence, Symbol, Usage};

#[derive(Debug, thiserror::Error)]
pub(super) enum RenameError {
    #[error("the syntax error on line {line} may hide a use; fix it first")]
    SyntaxError { line: u32 },
    #[error("there is no name here")]
    NoName,
    #[error("`{0}` is a built-in")]
    Builtin(String),
    #[error("`{0}` is a field, and which values have it is known only in a run")]
    Field(String),
    #[error("`{0}` is a reserved word")]
    Reserved(String),
    #[error("`{0}` is not an identifier")]
    NotAnIdentifier(String),
    #[error("`{capture}` is a capture, and `.{field}` on line {line} may reach its closure")]
    ReachedAsField { capture: String, field: String, line: u32 },
    #[error("`{name}` is already in use on line {line}")]
    InUse { name: String, line: u32 },
}

impl Document {
    pub(super) fn rename(&self, offset: u32, new: &str) -> Result<Vec<Edit>, RenameError> {
        let target = self.rename_target(offset)?;
        if is_reserved_word(new) {
            return Err(RenameError::Reserved(new.into()));
        } else if !is_identifier(new) {
            return Err(RenameError::NotAnIdentifier(new.into()));
        } else if new == self.program.text(target.span) {
            return Ok(Vec::new());
        }
        self.check_collisions(target, new)?;
        Ok(self.namesakes(target).map(|occurrence| self.respell(occurrence, new)).collect())
    }

    pub(super) fn rename_target(&self, offset: u32) -> Result<&Occurrence, RenameError> {
        if let Some(error) = self.program.parse_errors().iter().find(|error| error.code == Code::Syntax) {
            return Err(RenameError::SyntaxError { line: self.line(error.span) });
        }
        let target = self.occurrence_at(offset).ok_or(RenameError::NoName)?;
        let name = self.program.text(target.span);
        match target.symbol {
            Symbol::Builtin => Err(RenameError::Builtin(name.into())),
            Symbol::Field => Err(RenameError::Field(name.into())),
            _ => Ok(target),
        }
    }

    fn check_collisions(&self, target: &Occurrence, new: &str) -> Result<(), RenameError> {
        let old = self.program.text(target.span);
        // Nothing declares such a name, so it would hide no function, and would come to stand for one.
        let is_unbound = matches!(target.symbol, Symbol::Unbound(_));
        if is_unbound && library::has(new) {
            return Err(RenameError::Builtin(new.into()));
        }
        let bodies: FxHashSet<usize> = self.namesakes(target).map(|occurrence| occurrence.body).collect();
        let is_function = matches!(target.symbol, Symbol::Function { .. });
        let is_capture = matches!(target.symbol, Symbol::Variable { role: Role::Capture, .. });
        for other in self.occurrences() {
            let name = self.program.text(other.span);
            let collides = match other.symbol {
                // A capture is also a field of its closure, wherever that value goes.
                Symbol::Field if is_capture && other.usage != Usage::RecordField && (name == old || name == new) => {
                    let line = self.line(other.span);
                    return Err(RenameError::ReachedAsField { capture: old.into(), field: name.into(), line });
                }
                Symbol::Field => false,
                Symbol::Variable { .. } => bodies.contains(&other.body),
                Symbol::Function { .. } if is_unbound => true,
                _ => is_function || bodies.contains(&other.body),
            };
            if collides && name == new {
                return Err(RenameError::InUse { name: new.into(), line: self.line(other.span) });
            }
        }
        Ok(())
    }

    /// A short capture names two variables, so it is written out and only one side changes.
    fn respell(&self, occurrence: &Occurrence, new: &str) -> Edit {
        let old = self.program.text(occurrence.span);
        let follows_digit =
            self.program.text(Span::new(0, occurrence.span.start)).ends_with(|c: char| c.is_ascii_digit());
        let (whole, capture, source) = match occurrence.usage {
            Usage::ShortSource(whole) => (whole, old, new),
            Usage::ShortCapture(whole) => (whole, new, old),
            // A name such as `e5` would join a number just before it.
            _ if follows_digit => return Edit::new(occurrence.span, format!(" {new}")),
            _ => return Edit::new(occurrence.span, new.to_owned()),
        };
        let keyword = self.program.text(Span::new(whole.start, occurrence.span.start));
        Edit::new(whole, format!("{capture} = {keyword}{source}"))
    }

    fn line(&self, span: Span) -> u32 {
        self.program.source().line(span.start)
    }
}
