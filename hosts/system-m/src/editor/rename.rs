//! Renaming, refused wherever it could change what another name stands for.

use rustc_hash::FxHashSet;
use sysm_base::{Code, Edit, Span};
use sysm_calculus::scope::Role;
use sysm_calculus::token::{is_identifier, is_reserved_word};

use super::Document;
use super::occurrence::{Occurrence, Symbol, Usage};

impl Document {
    /// The identifier at `offset`, or why it can't be renamed.
    pub fn renamable(&self, offset: u32) -> Result<Span, String> {
        self.rename_target(offset).map(|target| target.span)
    }

    /// The edits that give what is named at `offset` the name `new`, or why that can't be done.
    pub fn rename(&self, offset: u32, new: &str) -> Result<Vec<Edit>, String> {
        let target = self.rename_target(offset)?;
        if is_reserved_word(new) {
            return Err(format!("`{new}` is a reserved word"));
        } else if !is_identifier(new) {
            return Err(format!("`{new}` is not an identifier"));
        } else if new == self.program.text(target.span) {
            return Ok(Vec::new());
        }
        self.check_collisions(target, new)?;
        Ok(self.namesakes(target).map(|occurrence| self.respell(occurrence, new)).collect())
    }

    fn rename_target(&self, offset: u32) -> Result<&Occurrence, String> {
        if let Some(error) = self.program.parse_errors().iter().find(|error| error.code == Code::Syntax) {
            return Err(format!("the syntax error on line {} may hide a use; fix it first", self.line(error.span)));
        }
        let target = self.occurrence_at(offset).ok_or("there is no name here")?;
        let name = self.program.text(target.span);
        match target.symbol {
            Symbol::Builtin => Err(format!("`{name}` is a built-in")),
            Symbol::Field => Err(format!("`{name}` is a field, and which values have it is known only in a run")),
            _ => Ok(target),
        }
    }

    fn check_collisions(&self, target: &Occurrence, new: &str) -> Result<(), String> {
        let old = self.program.text(target.span);
        let bodies: FxHashSet<usize> = self.namesakes(target).map(|occurrence| occurrence.body).collect();
        let is_function = matches!(target.symbol, Symbol::Function { .. });
        let is_capture = matches!(target.symbol, Symbol::Variable { role: Role::Capture, .. });
        for other in self.occurrences() {
            let name = self.program.text(other.span);
            let collides = match other.symbol {
                // A capture is also a field of its closure, wherever that value goes.
                Symbol::Field if is_capture && other.usage != Usage::RecordField && (name == old || name == new) => {
                    let line = self.line(other.span);
                    return Err(format!("`{old}` is a capture, and `.{name}` on line {line} may reach its closure"));
                }
                Symbol::Field => false,
                Symbol::Variable { .. } => bodies.contains(&other.body),
                _ => is_function || bodies.contains(&other.body),
            };
            if collides && name == new {
                return Err(format!("`{new}` is already in use on line {}", self.line(other.span)));
            }
        }
        Ok(())
    }

    /// A short capture names two variables, so it is written out and only one side changes.
    fn respell(&self, occurrence: &Occurrence, new: &str) -> Edit {
        let old = self.program.text(occurrence.span);
        let (whole, capture, source) = match occurrence.usage {
            Usage::ShortSource(whole) => (whole, old, new),
            Usage::ShortCapture(whole) => (whole, new, old),
            _ => return Edit::new(occurrence.span, new.to_owned()),
        };
        let keyword = self.program.text(Span::new(whole.start, occurrence.span.start));
        Edit::new(whole, format!("{capture} = {keyword}{source}"))
    }

    fn line(&self, span: Span) -> u32 {
        self.program.source().line(span.start)
    }
}
