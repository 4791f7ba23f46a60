//! Moves from what the function doesn't own, but overwrites or pops a few statements later. From such a site to the
//! end of its run of plain statements, each way out is described as a read of the world.

use clang_sys::*;
use sysm_calculus::Span;

use super::{Describer, Form};
use crate::clang::{Cursor, Node};

/// How many statements after a copy are searched for the overwriting.
const LONGEST_RUN: usize = 4;

#[derive(Default)]
pub(super) struct Run<'u> {
    /// The plain statements that follow the current one, if that is plain too.
    following: Vec<Cursor<'u>>,
    /// It has a brief site.
    is_watched: bool,
}

fn is_plain(statement: &Node<'_>) -> bool {
    statement.is_expression() || statement.kind() == CXCursor_DeclStmt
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
        self.let_others_look(span);
        self.run = Run::default();
    }

    /// Control may leave the run here.
    pub(super) fn let_others_look(&mut self, span: Span) {
        if self.run.is_watched {
            self.may_use(self.world, span);
        }
    }

    /// Whether a site that copies `source` is to be brief. The analysis still has to show that it is the same object.
    pub(super) fn watch(&mut self, source: &Node<'u>) -> bool {
        let container = (source.kind() == CXCursor_CallExpr).then(|| Form::of(source).object?.node()).flatten();
        let named = container.map_or(source, Node::unwrapped).referenced();
        let overwrites = |&statement: &Cursor<'u>| {
            let statement = Node::new(statement);
            let form = Some(statement.unwrapped()).filter(|call| call.kind() == CXCursor_CallExpr).map(Form::of);
            let Some((callee, form)) = form.and_then(|form| Some((form.callee?, form))) else { return false };
            let model = self.context.model(callee, form.object_type(), form.arity());
            form.object.and_then(|object| object.node()).is_some_and(|object| object.unwrapped().referenced() == named)
                && (callee.is_transfer() || model.is_some_and(|model| model.refills || model.removes.is_some()))
        };
        let is_brief = named.is_some() && self.run.following.iter().any(overwrites);
        self.run.is_watched |= is_brief;
        is_brief
    }
}
