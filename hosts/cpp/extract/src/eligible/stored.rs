//! Const reference parameters that might be values, and be moved to where they are copied.

use clang_sys::*;
use sysm_base::{Reason, Span};
use sysm_facts::{Builder, SiteId};

use crate::body::{Store, StoredParameter};
use crate::eligible::{Sink, Sites, Storable};
use crate::tree::{CallForm, Cursor, Node};

impl<'u> Sites<'_, 'u> {
    /// The last mention of `parameter`, if that is a const reference, and each other mention runs before that one and
    /// leaves no pointer to it.
    pub fn last_use_of(&self, parameter: Cursor<'u>) -> Option<Span> {
        let ty = parameter.ty();
        let is_wanted = self.eligibility.options.signatures && self.are_wanted;
        if !is_wanted || !ty.is_const_reference() || !self.types.is_costly(ty) || self.has_generic_code() {
            return None;
        }
        let (mut mentions, mut readers) = (Vec::new(), Vec::new());
        let is_it = |node: &&Node<'u>| node.named() == Some(parameter);
        self.subject.walk(&mut |node| {
            mentions.extend(Some(node).filter(is_it).map(|it| self.span_of(it)));
            if let Some(form) = CallForm::of_call(node) {
                let operands = form.object_node().into_iter().chain(form.arguments).map(Node::unwrapped);
                readers.extend(operands.filter(is_it).filter(|_| self.only_looks(node)).map(|it| self.span_of(it)));
            }
        });
        let last = *mentions.iter().max()?;
        // Neither the operands of an expression nor a constructor's initialisers need run as they are written.
        let is_out_of_order = |node: &Node<'u>| match node.kind() {
            CXCursor_LambdaExpr => node.mentions_of(parameter) > 0,
            _ => node.is_expression() && self.span_of(node).covers(last) && node.mentions_of(parameter) > 1,
        };
        let is_in_body = self.subject.children.last().is_some_and(|body| self.span_of(body).covers(last));
        let are_earlier = mentions.len() == 1 || (is_in_body && !self.subject.any(&is_out_of_order));
        let spelled = self.text.words(self.span).filter(|word| *word == parameter.name()).count();
        (are_earlier
            && mentions.iter().all(|mention| *mention == last || readers.contains(mention))
            && self.subject.mentions_of(parameter) == mentions.len()
            && spelled <= mentions.len() + 1)
            .then_some(last)
    }

    /// Whether `call` leaves no pointer to an operand, and hands none to a function of the program's that might.
    fn only_looks(&self, call: &Node<'u>) -> bool {
        let is_special = |it: &Cursor<'u>| it.is_copy_or_move() || it.kind() == CXCursor_Destructor;
        let calls_back = |callee: Cursor<'u>| {
            let mut types =
                callee.ty().parameters().into_iter().chain([call.ty()]).chain(callee.class().map(Cursor::ty));
            types.any(|ty| self.tree.involves_program(ty)) && !self.tree.callbacks(callee).iter().all(is_special)
        };
        self.lends_nothing(call) && !call.callee().is_some_and(calls_back)
    }

    /// Leaves it to the choice of signatures to show that nothing calls a function object in the source of `site`.
    pub fn overlook_state(&mut self, facts: &mut Builder, site: SiteId) {
        let hazards = facts.site_mut(site).hazards.extract_if(.., |it| it.reason == Reason::CallableState);
        self.stateful.insert(site, hazards.flat_map(|it| it.traits).collect());
    }

    /// The parameter that `source` is the last mention of.
    pub fn storable_at(&self, source: &Node<'u>) -> Option<Storable> {
        self.storable.get(&source.named()?).copied().filter(|it| it.last == self.span_of(source))
    }

    /// The move at `site` would take `source` to `sink`. It is `forwarded` if a call, by its operation and slot, would
    /// first have to take a value.
    pub fn note_stored(&mut self, site: SiteId, source: &Node<'u>, sink: Sink, forwarded: Option<(u32, usize)>) {
        let Some(Storable { slot, unchanged, .. }) = self.storable_at(source) else { return };
        let store = match sink {
            Sink::Stored | Sink::Passed => Store::Made,
            Sink::Assigned => Store::Assigned,
            Sink::Other => Store::Possible,
            Sink::Doubtful => return,
        };
        let stateful = self.stateful.get(&unchanged).cloned().unwrap_or_default();
        self.report.stored.push(StoredParameter { slot, copy: site, unchanged, store, stateful, forwarded });
    }
}
