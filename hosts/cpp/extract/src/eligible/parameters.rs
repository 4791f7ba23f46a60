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
        let mut cause = None;
        let reference = self
            .check_reference(parameter, parameter.ty().referent().unwrap_or(parameter.ty()), false)?
            .and_then(|()| {
                if signatures
                    && (!function.parent().is_some_and(is_closure) || self.eligibility.holder_of(function).is_some())
                {
                    return Ok(Reference { shared_slot: Some(FIRST_PARAMETER + position), ..Reference::default() });
                }
                let needs_whole_program = !function.has_internal_linkage() && function.class().is_none() && !signatures;
                let declarations = self.changeable_declarations(parameter, position);
                let declarations = declarations.inspect_err(|&why| cause = Some(why)).map_err(|_| Reason::Signature)?;
                Ok(Reference {
                    edits: self.own_edits(declarations, position).ok_or(Reason::Declaration)?,
                    needs_whole_program,
                    ..Reference::default()
                })
            });
        let listed = self.report.no_references.len();
        let candidate = self.candidate(parameter, false, None, reference);
        self.report.no_references[listed..].iter_mut().for_each(|it| it.cause = cause.map(String::from));
        candidate
    }

    /// The declarations of this function, if it has them all in this file and `parameter` may change; or else why not.
    fn changeable_declarations(&self, parameter: Cursor<'u>, position: usize) -> Result<Vec<Cursor<'u>>, &'static str> {
        let (function, file) = (self.subject.cursor, self.file.ok_or("a macro defines it")?);
        let is_lambda = function.parent().is_some_and(is_closure);
        if (is_lambda || function.template().is_some()) && self.types.traits(parameter.ty()).shares {
            return Err("a library may move a share into the parameter, in a call that isn't seen");
        }
        if self.tree.has_other_kind(function) {
            return Err("another build may declare it differently");
        }
        if self.eligibility.shows_signature(function)
            || (is_lambda && self.eligibility.callers(file).may_depend_on(self.tree, function))
        {
            return Err("some code may look at its type or its name");
        }
        let declarations = if is_lambda { vec![function] } else { self.own_declarations(file)? };
        if !self.eligibility.callers(file).allow_reference(self.tree, function, position) {
            return Err("a call needs it as it is");
        }
        Ok(declarations)
    }

    fn own_edits(&self, declarations: Vec<Cursor<'u>>, position: usize) -> Option<Vec<Edit>> {
        let function = self.subject.cursor;
        let edit = |declaration: Cursor<'u>| {
            let declared =
                Vec::from_iter(declaration.children().into_iter().filter(|child| child.kind() == CXCursor_ParmDecl));
            if declared.len() != function.argument_count() {
                return None;
            }
            spell::variable_edits(self, *declared.get(position)?)
        };
        Some(declarations.into_iter().map(edit).collect::<Option<Vec<_>>>()?.concat())
    }

    /// Every declaration of this function, provided that nothing but calls in this unit depends on its type.
    fn own_declarations(&self, file: File) -> Result<Vec<Cursor<'u>>, &'static str> {
        let function = self.subject.cursor;
        let is_instantiated = self.is_instantiated();
        let written = if is_instantiated { primary(function) } else { function };
        let (name, scope) = (function.name(), written.parent().ok_or("its scope is unknown")?);
        let is_member = function.class().is_some();
        let is_here = |declaration: &Cursor<'u>| self.is_spelled_out(declaration);
        let is_private = is_member || function.has_internal_linkage() || !self.tree.index.named("main").is_empty();
        let is_closed = self.tree.sources.contains(&file) && is_private;
        let is_plain = matches!(function.kind(), CXCursor_FunctionDecl | CXCursor_CXXMethod) && !function.is_operator();
        let mut overload_set = if is_member { members(scope) } else { self.tree.index.named(&name) };
        overload_set.retain(|other| other.name() == name);
        for own in [written].into_iter().chain(written.definition()) {
            if !overload_set.contains(&own) {
                overload_set.push(own);
            }
        }
        let is_alone = overload_set.iter().all(|other| other.canonical() == written.canonical() && is_here(other));
        let class = if is_member { function.parent().map(Cursor::ty) } else { None };
        match () {
            () if function.is_virtual() => Err("it is virtual"),
            () if !is_closed => Err("other files may call it"),
            () if !is_plain => Err("it is a constructor or an operator"),
            () if !is_instantiated && function.template().is_some() => Err("it specialises a template"),
            () if !is_here(&written.canonical()) => Err("a header or a macro declares it"),
            () if !is_alone => Err("its name has another declaration or overload"),
            () if !self.is_only_called(&name, file) => Err("its name is used other than in a call"),
            () if self.has_competing_overload(&name, class, file) => {
                Err("a base or a library has a function of its name")
            }
            () => Ok(overload_set),
        }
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
