//! Uses that need a value by way of something else: a view, a base, or a plain pointer. These only raise alarms.

use clang_sys::*;

use sysm_facts::{Hint, Need, Op};
use sysm_models::Kind;

use super::{Describer, Form};
use crate::clang::{Cursor, Node};

impl<'u> Describer<'_, 'u> {
    /// `node` is given to a call. If it is a view of text that always points to one place, that text is read.
    pub(super) fn need_viewed_text(&mut self, node: &Node<'u>) {
        let ty = node.ty().remove_cvref();
        let is_view =
            || ty.declaration().is_some_and(|class| &*self.context.qualified_name(class) == "std::basic_string_view");
        if !self.has_moves || !(ty.pointee().is_some_and(|pointee| pointee.is_byte()) || is_view()) {
            return;
        }
        let copied = Some(node.unwrapped()).filter(|copy| copy.referenced().is_some_and(Cursor::is_copy_constructor));
        let name = copied.and_then(|copy| copy.expressions().next()).unwrap_or(node).unwrapped();
        let variable =
            name.referenced().filter(|it| name.kind() == CXCursor_DeclRefExpr && it.kind() == CXCursor_VarDecl);
        let Some((variable, at)) = variable.and_then(|it| Some((it, self.variables.get(&it)?.at()?))) else { return };
        let (words, own) = (Vec::from_iter(self.text.words(self.span)), variable.name());
        let changes = words.windows(3).filter(|words| {
            matches!(words, [name, "=", next] if *name == own && *next != "=") || words[..2] == ["&", &own]
        });
        if changes.count() <= 1 && variable.initialiser().is_some() {
            let (span, text) = (self.span_of(name), self.load(at, self.span));
            self.push(Op::Hint(Hint::Viewed { at: text }), span);
        }
    }

    /// `node` is a stream that is read or written, perhaps as one of its bases.
    pub(super) fn need_stream(&mut self, node: &Node<'u>) {
        let node = node.unwrapped();
        if self.has_moves && self.context.types.shape(node.ty()).is(Kind::Stream) {
            self.need_named(node);
        }
    }

    /// `pointer` is dereferenced. If it is `p.get()`, the smart pointer must have a value.
    pub(super) fn need_owner(&mut self, pointer: &Node<'u>) {
        if !self.has_moves {
            return;
        }
        let form = Form::of_call(pointer.unwrapped());
        let owner =
            form.filter(|form| form.callee.is_some_and(|it| it.name() == "get")).and_then(|form| form.object?.node());
        if let Some(owner) = owner.filter(|owner| self.context.types.shape(owner.ty()).is_smart_pointer()) {
            self.need_named(owner.unwrapped());
        }
    }

    pub(super) fn need_named(&mut self, node: &Node<'u>) {
        if let Some(at) = self.path(node) {
            self.push(Op::Read { at, need: Need::Certain(self.symbol(node.ty())) }, self.span_of(node));
        }
    }

    /// `capture` is made by moving an object. If the lambda only names some of its fields, only those are needed.
    pub(super) fn need_captured_fields(
        &mut self,
        capture: Cursor<'u>,
        initialiser: &Node<'u>,
        lambda: &Node<'u>,
    ) -> Option<()> {
        if !self.has_moves {
            return None;
        }
        let body = self.span_of(lambda.children.last()?);
        let cast = initialiser.unwrapped().expressions().next()?.unwrapped();
        let source = *Form::of_call(cast)?.arguments.first()?;
        let (text, name, fields) = (self.text.clone(), capture.name(), capture.ty().remove_cvref().fields());
        let words = Vec::from_iter(text.words(body));
        let field_at = |at: usize| match words[at + 1..] {
            [".", field, ..] => fields.iter().copied().find(|each| each.name() == field),
            _ => None,
        };
        let used = (0..words.len()).filter(|&at| words[at] == name).map(field_at).collect::<Option<Vec<_>>>()?;
        let (whole, span) = (self.path(source)?, self.span_of(source));
        if !self.context.is_described(source.ty()) {
            return None;
        }
        let used =
            Vec::from_iter(used.into_iter().map(|field| (self.field(whole, field, span), self.symbol(field.ty()))));
        used.into_iter().for_each(|(at, ty)| self.push(Op::Read { at, need: Need::Certain(ty) }, span));
        self.push(Op::Hint(Hint::MayRefillFields { at: whole }), span);
        Some(())
    }
}
