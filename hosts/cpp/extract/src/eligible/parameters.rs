//! Parameters that might be passed another way, as far as one function's text goes.

use clang_sys::*;
use sysm_base::{Edit, Reason};

use crate::body::{Crossing, FIRST_PARAMETER, Origin, Reference};
use crate::eligible::{Candidate, Sites};
use crate::spell;
use crate::tree::{Cursor, File, Token, TokenKind, Type, is_closure, members, primary};

impl<'u> Sites<'_, 'u> {
    /// The parameter at `position`, which is passed by value.
    pub fn parameter_as_reference(&mut self, parameter: Cursor<'u>, position: usize) -> Option<Candidate<'u>> {
        let (function, signatures) = (self.subject.cursor, self.eligibility.options.signatures);
        let reference = self
            .check_reference(parameter, parameter.ty().referent().unwrap_or(parameter.ty()), false)?
            .and_then(|()| {
                if signatures
                    && (!function.parent().is_some_and(is_closure) || self.eligibility.holder_of(function).is_some())
                {
                    return Ok(Reference { shared_slot: Some(FIRST_PARAMETER + position), ..Reference::default() });
                }
                let needs_whole_program = !function.has_internal_linkage() && function.class().is_none() && !signatures;
                Ok(Reference {
                    edits: self.own_edits(parameter, position)?,
                    needs_whole_program,
                    ..Reference::default()
                })
            });
        self.candidate(parameter, false, None, reference)
    }

    /// The edits of a parameter whose function has all its declarations in this file.
    fn own_edits(&self, parameter: Cursor<'u>, position: usize) -> Result<Vec<Edit>, Reason> {
        let (function, file) = (self.subject.cursor, self.file.ok_or(Reason::Signature)?);
        let is_lambda = function.parent().is_some_and(is_closure);
        // A library may move a share into the parameter, in a call that isn't seen.
        if (is_lambda || function.template().is_some()) && self.types.traits(parameter.ty()).shares {
            return Err(Reason::Signature);
        }
        if self.tree.has_other_kind(function)
            || self.eligibility.shows_signature(function)
            || (is_lambda && self.eligibility.callers(file).may_depend_on(self.tree, function))
        {
            return Err(Reason::Signature);
        }
        let declarations =
            if is_lambda { vec![function] } else { self.own_declarations(file).ok_or(Reason::Signature)? };
        if !self.eligibility.callers(file).allow_reference(self.tree, function, position) {
            return Err(Reason::Signature);
        }
        let edit = |declaration: Cursor<'u>| {
            let declared =
                Vec::from_iter(declaration.children().into_iter().filter(|child| child.kind() == CXCursor_ParmDecl));
            if declared.len() != function.argument_count() {
                return None;
            }
            spell::variable_edits(self, *declared.get(position)?)
        };
        Ok(declarations.into_iter().map(edit).collect::<Option<Vec<_>>>().ok_or(Reason::Declaration)?.concat())
    }

    /// Every declaration of this function, provided that nothing but calls in this unit depends on its type.
    fn own_declarations(&self, file: File) -> Option<Vec<Cursor<'u>>> {
        let function = self.subject.cursor;
        let is_instantiated = self.is_instantiated();
        let written = if is_instantiated { primary(function) } else { function };
        let (name, scope) = (function.name(), written.parent()?);
        let is_member = function.parent()?.is_class();
        let is_here = |declaration: &Cursor<'u>| self.is_spelled_out(declaration);
        let is_private = is_member || function.has_internal_linkage() || !self.tree.index.named("main").is_empty();
        let is_closed = self.tree.sources.contains(&file) && is_private;
        let is_plain = matches!(function.kind(), CXCursor_FunctionDecl | CXCursor_CXXMethod)
            && !function.is_virtual()
            && !function.is_operator()
            && (is_instantiated || function.template().is_none());
        let mut overload_set = if is_member { members(scope) } else { self.tree.index.named(&name) };
        overload_set.retain(|other| other.name() == name);
        for own in [written].into_iter().chain(written.definition()) {
            if !overload_set.contains(&own) {
                overload_set.push(own);
            }
        }
        let is_alone = overload_set.iter().all(|other| other.canonical() == written.canonical() && is_here(other));
        let class = if is_member { function.parent().map(Cursor::ty) } else { None };
        (is_closed
            && is_plain
            && is_alone
            && is_here(&written.canonical())
            && self.is_only_called(&name, file)
            && !self.has_competing_overload(&name, class, file))
        .then_some(overload_set)
    }

    fn is_only_called(&self, name: &str, own: File) -> bool {
        let callers = self.eligibility.callers(own);
        callers.files.iter().all(|&file| {
            let text = self.tree.text(file);
            let is_known = |token: &Token| {
                token.kind != TokenKind::Directive && callers.resolved.contains(&(file, token.span.start))
            };
            text.occurrences(name).iter().all(|&index| is_known(&text.tokens[index]))
        })
    }

    /// With another signature the function might override a base's, or lose overload resolution to a library template.
    fn has_competing_overload(&self, name: &str, class: Option<Type<'u>>, file: File) -> bool {
        match class {
            Some(class) => self.types.shape(class).bases.iter().any(|&base| self.tree.declares(base, name)),
            None => self.eligibility.callers(file).library_templates.contains(name),
        }
    }

    pub fn add_crossing(&mut self, callee: Option<Cursor<'u>>, crossing: Crossing) {
        if self.are_wanted {
            return self.report.crossings.push(crossing);
        }
        // Nothing is proved here, so the callee can only change if there is nothing to prove.
        let is_plain =
            matches!(crossing.origin, Origin::New { .. } | Origin::Named { before: None, .. } | Origin::Unknown);
        if let Some(callee) = callee.filter(|_| !is_plain) {
            let what = "it is called from code that isn't analysed";
            self.eligibility.pin(callee, Some(crossing.slot), what, self.subject.location());
        }
    }
}
