//! Parameters and results that might be passed another way, as far as one function's text goes.

use clang_sys::*;
use sysm_base::{Edit, Reason};
use sysm_facts::{Object, Pointer, SiteId};

use super::Describer;
use super::copy::Sink;
use super::entry::FIRST_PARAMETER;
use crate::body::{Reference, StoredParameter};
use crate::tree::text::Kind;
use crate::tree::types::{is_closure, members};
use crate::tree::{Cursor, File, Node, Type};

/// A const reference parameter that is named once.
#[derive(Clone, Copy)]
pub(super) struct Storable {
    slot: usize,
    /// A hidden reference to its argument, and the address of that.
    unchanged: SiteId,
    pub at: Pointer,
}

impl<'u> Describer<'_, 'u> {
    pub(super) fn consider_parameter(&mut self, parameter: Cursor<'u>, position: usize, object: Object) {
        let (function, context) = (self.subject.cursor, self.context);
        let reference = || {
            if context.signatures && context.is_plain_function(function) {
                return Ok(Reference { shared_slot: Some(FIRST_PARAMETER + position), ..Reference::default() });
            }
            let is_exported = !function.has_internal_linkage() && !function.parent().is_some_and(Cursor::is_class);
            let needs_whole_program = is_exported && !context.signatures;
            Ok(Reference { edits: self.own_edits(parameter, position)?, needs_whole_program, ..Reference::default() })
        };
        match self.check_reference(parameter, parameter.ty(), false).map(|verdict| verdict.and_then(|()| reference())) {
            Some(Ok(reference)) => self.consider(parameter, object, (self.world, false), reference),
            Some(Err(reason)) => self.decline(parameter, reason, None),
            None => {}
        }
    }

    /// The edits of a parameter whose function has all its declarations in this file.
    fn own_edits(&self, parameter: Cursor<'u>, position: usize) -> Result<Vec<Edit>, Reason> {
        let (function, context, file) = (self.subject.cursor, self.context, self.file.ok_or(Reason::Signature)?);
        let is_lambda = function.parent().is_some_and(is_closure);
        // A library may move a share into the parameter, in a call that isn't seen.
        if (is_lambda || function.template().is_some()) && context.types.traits(parameter.ty()).shares {
            return Err(Reason::Signature);
        }
        if context.has_other_kind(function)
            || context.shows_signature(function)
            || (is_lambda && context.callers(file).may_depend_on(context, function))
        {
            return Err(Reason::Signature);
        }
        let declarations =
            if is_lambda { vec![function] } else { self.own_declarations(file).ok_or(Reason::Signature)? };
        if !context.callers(file).allow_reference(context, function, position) {
            return Err(Reason::Signature);
        }
        let edit = |declaration: Cursor<'u>| {
            let declared =
                Vec::from_iter(declaration.children().into_iter().filter(|child| child.kind() == CXCursor_ParmDecl));
            if declared.len() != function.argument_count() {
                return None;
            }
            self.reference_edits(*declared.get(position)?)
        };
        Ok(declarations.into_iter().map(edit).collect::<Option<Vec<_>>>().ok_or(Reason::Declaration)?.concat())
    }

    /// Every declaration of this function, provided that nothing but calls in this unit depends on its type.
    fn own_declarations(&self, file: File) -> Option<Vec<Cursor<'u>>> {
        let (function, context) = (self.subject.cursor, self.context);
        let is_instantiated = context.index.instantiated.contains(&function);
        let written = if is_instantiated {
            std::iter::successors(Some(function), |each| each.template()).last()?
        } else {
            function
        };
        let (name, scope) = (function.name(), written.parent()?);
        let is_member = function.parent()?.is_class();
        let is_here = |declaration: &Cursor<'u>| self.is_spelled_out(declaration);
        let is_private = is_member || function.has_internal_linkage() || !context.index.named("main").is_empty();
        let is_closed = (context.sources.contains(&file) && is_private) || (context.signatures && is_instantiated);
        let is_plain = matches!(function.kind(), CXCursor_FunctionDecl | CXCursor_CXXMethod)
            && !function.is_virtual()
            && !function.is_operator()
            && (is_instantiated || function.template().is_none());
        let mut overload_set = if is_member { members(scope) } else { context.index.named(&name) };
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
        let callers = self.context.callers(own);
        callers.files.iter().all(|&file| {
            let text = self.context.text(file);
            let is_known = |token: &crate::tree::text::Token| {
                token.kind != Kind::Directive && callers.resolved.contains(&(file, token.span.start))
            };
            text.occurrences(name).iter().all(|&index| is_known(&text.tokens[index]))
        })
    }

    /// With another signature the function might override a base's, or lose overload resolution to a library template.
    fn has_competing_overload(&self, name: &str, class: Option<Type<'u>>, file: File) -> bool {
        match class {
            Some(class) => self.context.types.shape(class).bases.iter().any(|&base| self.context.declares(base, name)),
            None => self.context.callers(file).library_templates.contains(name),
        }
    }

    /// A reference parameter, whose object is at `at`.
    pub(super) fn consider_storing(&mut self, parameter: Cursor<'u>, slot: usize, at: Pointer) {
        let (ty, types, mut mentions) = (parameter.ty(), &self.context.types, 0);
        let is_candidate = self.context.signatures && self.is_wanted && ty.referent().is_some_and(Type::is_const);
        if !is_candidate || !types.is_costly(ty) || types.traits(ty).shares || self.has_generic_code() {
            return;
        }
        self.subject.walk(&mut |node| {
            let is_name = matches!(node.kind(), CXCursor_DeclRefExpr | CXCursor_VariableRef);
            mentions += usize::from(is_name && node.referenced() == Some(parameter));
        });
        if mentions == 1 && self.text.words(self.span).filter(|word| *word == parameter.name()).count() <= 2 {
            let (unchanged, at) = self.momentary_alias(ty, at, self.name_of(parameter));
            self.storable.insert(parameter, Storable { slot, unchanged, at });
        }
    }

    /// The copy at `site` takes `source` to `sink`.
    pub(super) fn note_store(&mut self, source: &Node<'u>, copy: SiteId, sink: Sink) {
        if source.kind() != CXCursor_DeclRefExpr {
            return;
        }
        let storable = source.referenced().and_then(|it| self.storable.get(&it));
        if matches!(sink, Sink::Stored | Sink::Assigned)
            && let Some(&Storable { slot, unchanged, .. }) = storable
        {
            self.body.stored.push(StoredParameter { slot, copy, unchanged, is_assigned: sink == Sink::Assigned });
        }
    }

    /// Whether the function's `body` is `{ return field; }`, where the field lies in `*this` and has the result's type.
    pub(super) fn only_returns_a_field(&self, body: &Node<'u>) -> bool {
        let [statement] = &body.children[..] else { return false };
        let [copy] = &statement.children[..] else { return false };
        let copy = Some(copy.unwrapped()).filter(|copy| copy.referenced().is_some_and(Cursor::is_copy_constructor));
        let Some(field) = copy.and_then(|copy| copy.expressions().next()).map(Node::unwrapped) else { return false };
        let mut path = std::iter::successors(Some(field), |part| Some(part.expressions().next()?.unwrapped()));
        let is_own = |part: &Node<'u>| {
            let named = part.referenced().filter(|named| named.kind() == CXCursor_FieldDecl && named.ty().is_class());
            part.kind() == CXCursor_CXXThisExpr || (part.kind() == CXCursor_MemberRefExpr && named.is_some())
        };
        statement.kind() == CXCursor_ReturnStmt
            && field.kind() == CXCursor_MemberRefExpr
            && field.ty().remove_cvref() == self.subject.ty().result().remove_cvref()
            && !field.ty().is_volatile()
            && self.is_spelled_out(statement)
            && !self.text.pragmas.keeps(self.span_of(field).start)
            && !self.varies_between_builds(self.span)
            && path.all(is_own)
    }
}
