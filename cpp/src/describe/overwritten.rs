//! Moves from what the function doesn't own, but overwrites or pops a few statements later. From such a site to the
//! end of its run of plain statements, each way out is described as a read of the world.

use clang_sys::*;
use sysm_calculus::Span;
use sysm_facts::{Object, Symbol};

use super::{Describer, Form};
use crate::clang::{Cursor, Node, Type};
use crate::context::symbol_of;

/// How many statements after a copy are searched for the overwriting.
const LONGEST_RUN: usize = 4;

#[derive(Default)]
pub(super) struct Run<'u> {
    /// The plain statements that follow the current one, if that is plain too.
    following: Vec<Cursor<'u>>,
    /// Some site of it has `is_refilled_unobserved`.
    has_brief_site: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Overwriting {
    /// An assignment or a pop.
    Whole,
    /// A `clear` or the like, which keeps the capacity.
    InPlace,
}

fn is_plain(statement: &Node<'_>) -> bool {
    statement.is_expression() || statement.kind() == CXCursor_DeclStmt
}

/// The symbol of a field or a global variable, but not of a reference, which may name any of them.
fn fixed_object(named: Cursor<'_>) -> Option<Symbol> {
    let is_fixed =
        named.kind() == CXCursor_FieldDecl || (named.kind() == CXCursor_VarDecl && named.has_global_storage());
    (is_fixed && named.ty().is_class()).then(|| symbol_of(named))
}

/// The trait of a unit that reserves capacity in a `ty`: in this object, in [`Symbol::ANY`] named one, or in one that
/// it can't name.
fn reserved(ty: Symbol, object: Option<Symbol>) -> Symbol {
    Symbol::named(("reserves", ty, object))
}

impl<'u> Describer<'_, 'u> {
    /// The statements of a block.
    pub(super) fn statements(&mut self, statements: &[Node<'u>]) {
        for (index, statement) in statements.iter().enumerate() {
            if !is_plain(statement) {
                self.end_run(self.span_of(statement));
            }
            let rest = statements[index + 1..].iter().take(LONGEST_RUN);
            self.run.following =
                rest.take_while(|next| is_plain(statement) && is_plain(next)).map(|it| it.cursor).collect();
            self.statement(statement);
        }
        self.end_run(statements.last().map_or(self.span, |last| self.span_of(last)));
    }

    fn end_run(&mut self, span: Span) {
        self.may_leave_run(span);
        self.run = Run::default();
    }

    /// Control may leave the run here, and other code may then read what was moved from.
    pub(super) fn may_leave_run(&mut self, span: Span) {
        if self.run.has_brief_site {
            self.may_use(self.world, span);
        }
    }

    /// Capacity is reserved in `object`, which lies in the variable `owner`. It survives a `clear`, but not a move.
    pub(super) fn note_reserved(&mut self, object: Option<&Node<'u>>, owner: Option<Object>, ty: Type<'u>) {
        let named = object.and_then(|object| object.unwrapped().referenced()).and_then(fixed_object);
        self.reserved.extend(owner);
        if named.is_some() || owner.is_none() {
            let traits = [named, Some(Symbol::ANY)].map(|object| reserved(self.symbol(ty), object));
            self.context.facts.borrow_mut().traits.extend(traits);
        }
    }

    /// The traits of the units that may reserve capacity in what `name` names.
    pub(super) fn reservations(&self, name: Cursor<'u>) -> [Symbol; 2] {
        let (ty, named) = (self.symbol(name.ty()), name.referenced().and_then(fixed_object));
        [reserved(ty, None), reserved(ty, named.or(Some(Symbol::ANY)))]
    }

    /// How one of the next few statements overwrites `source`, if any does. The analysis still has to show
    /// that it is the same object.
    pub(super) fn find_overwriting(&mut self, source: &Node<'u>) -> Option<Overwriting> {
        let container = Form::of_call(source).and_then(|form| form.object?.node());
        let named = container.map_or(source, Node::unwrapped).referenced()?;
        let overwriting = |&statement: &Cursor<'u>| {
            let statement = Node::new(statement);
            let (callee, form) = Form::of_direct_call(statement.unwrapped())?;
            if form.object?.node()?.unwrapped().referenced()? != named {
                return None;
            }
            match self.context.model(callee, form.object_type(), form.arity()) {
                _ if callee.is_copy_or_move() => Some(Overwriting::Whole),
                Some(model) if model.refills => Some(Overwriting::InPlace),
                model => model?.removes.map(|_| Overwriting::Whole),
            }
        };
        let found = self.run.following.iter().find_map(overwriting);
        self.run.has_brief_site |= found.is_some();
        found
    }
}
