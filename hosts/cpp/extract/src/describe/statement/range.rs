//! A loop over a range. The tree shows its variable and its range, and none of the calls that walk it.

use clang_sys::*;
use sysm_base::Span;
use sysm_facts::{Op, Pointer, Symbol};

use crate::describe::{Describer, Value};
use crate::eligible::Sink;
use crate::tree::{Cursor, Family, Node, Type};

impl<'u> Describer<'_, 'u> {
    pub fn range_loop(&mut self, node: &Node<'u>, variable: &Node<'u>, range: &Node<'u>, body: &Node<'u>) {
        let (span, ty) = (self.span_of(range), range.ty());
        self.facts.statement(span);
        self.note_unvisited_head(node);
        let (value, temporaries) = self.with_temporaries(|this| this.operand(range));
        let temporary = self.name_temporary(value, range, &temporaries);
        // Only the range itself lasts through the loop, until C++23 makes all last.
        let (own, others): (Vec<_>, Vec<_>) = temporaries.iter().partition(|each| Some(each.at) == value.at());
        self.end_temporaries(&others);
        self.end_borrowed(&own);
        self.extend_temporaries(&temporaries);
        self.need(value, ty, span);
        self.need_viewed(range);
        let at = self.address(value, ty, span);
        // The loop calls `begin`, `end` and more where no name shows which overloads they are.
        if self.tree.is_described(ty) && !self.tree.inherits_container_range(ty) {
            let mut named = Vec::new();
            range.walk(&mut |part| named.extend(part.referenced().and_then(|variable| self.names.object_of(variable))));
            for owner in named.into_iter().chain(value.subject()).map(Some) {
                if ty.is_const() {
                    self.sites.constants.keep(owner)
                } else {
                    self.sites.note_mutable_use(&mut self.facts, owner)
                }
            }
        }
        let iterator = locals_in(variable).into_iter().find(|named| !self.names.variables.contains_key(named));
        let position = match iterator {
            Some(iterator) => self.begin_range(iterator, at, ty, span),
            None => {
                self.push(Op::Unknown { at }, span);
                self.world
            }
        };
        let steps: Vec<Cursor<'u>> = iterator.map(|iterator| self.tree.steps_of(iterator.ty(), ty)).unwrap_or_default();
        let is_modelled = |ty: Type<'u>| self.types.shape(ty).family != Family::Unknown;
        let is_known = iterator.is_some_and(|iterator| is_modelled(iterator.ty()));
        let visit = self.begin_range_visit(range, Value { owner: value.owner.or(temporary), ..value }, variable, body);
        let rounds = self.count_rounds(variable.cursor, range);
        let begin_round = |this: &mut Self, after| {
            let element = visit.map(|visit| this.visit(visit, span));
            if element.is_none() {
                let reached = this.reach(position, span);
                steps.iter().for_each(|&step| this.call_back(step, reached, reached, position, span));
                if !is_known {
                    this.push(Op::Write { at: reached, ty: Symbol::ANY }, span);
                    this.change_anything(span);
                }
                let current = if steps.is_empty() && is_known { this.load(position, span) } else { reached };
                this.may_use(current, span);
                this.may_throw();
            }
            this.facts.branch(after);
            rounds.into_iter().for_each(|rounds| this.next_round(rounds));
            this.declare(variable, true, element);
        };
        self.repeat(node, body, begin_round, |_, _| {});
    }

    /// Declares the hidden iterator, and gives its address.
    fn begin_range(&mut self, iterator: Cursor<'u>, range: Pointer, ty: Type<'u>, span: Span) -> Pointer {
        let position = self.declare_local(iterator, iterator.ty());
        // The call of `begin` is the iterator's initialiser, and names the range by a hidden reference.
        let Some(begin) = iterator.initialiser().map(Node::new) else {
            self.push(Op::Unknown { at: range }, span);
            return position;
        };
        self.names.variables.extend(locals_in(&begin).into_iter().map(|named| (named, Value::object(range))));
        self.full_expression(|this| this.initialise(position, iterator.ty(), &begin, Sink::Other));
        self.enter_scope(position, iterator.ty(), None, span);
        for end in self.tree.ends_of(ty) {
            let reached = self.reach(range, span);
            self.call_back(end, range, reached, position, span);
            self.enter_scope(position, end.ty().result(), None, span);
        }
        position
    }
}

fn locals_in<'u>(node: &Node<'u>) -> Vec<Cursor<'u>> {
    let mut locals = Vec::new();
    node.walk(&mut |part| {
        locals.extend(part.named().filter(|it| it.kind() == CXCursor_VarDecl && !it.has_global_storage()))
    });
    locals
}
