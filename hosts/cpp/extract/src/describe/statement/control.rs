//! Branches and loops. libclang leaves out missing parts and labels none, so the parts of a head are told apart by
//! its tokens.

use clang_sys::*;
use sysm_base::Span;
use sysm_facts::Label;

use crate::describe::Describer;
use crate::tree::Node;

impl<'u> Describer<'_, 'u> {
    pub fn label(&mut self, name: String) -> &mut (Label, bool) {
        self.control.labels.entry(name).or_insert_with(|| (self.facts.label(), false))
    }

    fn begin(&mut self, node: &Node<'u>) -> Span {
        let head = match self.head_of(node) {
            Some((head, _)) if node.kind() != CXCursor_DoStmt => head,
            _ => Span::at(self.span_of(node).start),
        };
        self.facts.statement(head);
        head
    }

    /// Declarations and initialisers, then the condition.
    fn head(&mut self, parts: &[Node<'u>], otherwise: Label) {
        let Some((condition, before)) = parts.split_last() else { return };
        for part in before {
            self.statement(part);
            if let Some(object) = self.names.object_of(part.cursor) {
                self.sites.consider_constant(part.cursor, object);
            }
        }
        self.condition(condition, otherwise);
    }

    pub fn branch(&mut self, node: &Node<'u>) {
        let parts = &node.children[..];
        let in_head = match self.head_of(node) {
            Some((head, _)) => {
                parts.iter().take_while(|it| (head.start + 1..head.end).contains(&self.span_of(it).start)).count()
            }
            None => {
                let first = parts.iter().position(|part| part.is_expression()).unwrap_or(0);
                // In a macro, `if (a; b) c;` looks like `if (a) b; else c;`.
                self.gaps.has_unknown_flow |= parts.len() > first + 2 && parts[first + 1].ty().kind() == CXType_Bool;
                first + 1
            }
        };
        let (head, arms) = parts.split_at(in_head.min(parts.len()));
        // `if consteval` has no condition.
        self.gaps.has_unknown_flow |= head.last().is_none_or(|it| !it.is_expression()) || arms.len() > 2;
        let (span, otherwise, after) = (self.begin(node), self.facts.label(), self.facts.label());
        self.head(head, otherwise);
        let arm = |this: &mut Self, parts: &[Node<'u>], span: Span| {
            this.facts.enter_region(false, span);
            this.scoped(|this| parts.iter().for_each(|part| this.statement(part)));
            this.facts.leave_region();
        };
        let (then, rest) = arms.split_at(arms.len().min(1));
        arm(self, then, span);
        self.facts.jump(after);
        self.facts.place(otherwise);
        arm(self, rest, rest.first().map_or(span, |first| Span::at(self.span_of(first).start)));
        self.facts.place(after);
    }

    pub fn switch(&mut self, node: &Node<'u>, head: &[Node<'u>], body: &Node<'u>) {
        let span = self.begin(node);
        self.note_unvisited_head(node);
        head.iter().for_each(|part| self.statement(part));
        let (after, mut pending) = (self.facts.label(), vec![body]);
        let subject = head.last().and_then(|subject| self.sum(subject));
        let mut default = None;
        while let Some(part) = pending.pop() {
            if matches!(part.kind(), CXCursor_CaseStmt | CXCursor_DefaultStmt) {
                let case = self.facts.label();
                self.control.cases.insert(part, case);
                match &part.children[..] {
                    _ if part.kind() == CXCursor_DefaultStmt => default = Some(case),
                    [label, _] => self.branch_to_case(head.last(), subject.clone(), label, case),
                    _ => self.facts.branch(case),
                }
            }
            pending.extend(part.children.iter().filter(|it| it.kind() != CXCursor_SwitchStmt && !it.is_expression()));
        }
        self.facts.jump(default.unwrap_or(after));
        self.control.breaks.push(self.exit_to(after));
        self.facts.enter_region(false, span);
        self.statement(body);
        self.facts.leave_region();
        self.control.breaks.pop();
        self.facts.place(after);
    }

    /// A loop. The two closures describe what comes before and after its body, given the way out.
    pub fn repeat(
        &mut self,
        node: &Node<'u>,
        body: &Node<'u>,
        before: impl FnOnce(&mut Self, Label),
        after_body: impl FnOnce(&mut Self, Label),
    ) {
        let [start, next, after] = [(); 3].map(|()| self.facts.label());
        let (span, exit) = (self.begin(node), self.exit_to(after));
        self.facts.place(start);
        self.facts.enter_region(true, span);
        self.scoped(|this| {
            before(this, after);
            this.control.breaks.push(exit);
            this.control.continues.push(this.exit_to(next));
            this.scoped(|this| this.statement(body));
            this.control.breaks.pop();
            this.control.continues.pop();
            this.facts.place(next);
            after_body(this, after);
        });
        self.facts.jump(start);
        self.facts.leave_region();
        self.facts.place(after);
    }

    /// `while (true)` and `do … while (0)` are folded. A named constant isn't, since it may differ in another build.
    pub fn loop_test(&mut self, head: &[Node<'u>], is_after_body: bool, after: Label) {
        match self.literal_condition(head) {
            // A macro may put its argument under `while (false)` so as to leave it out of this build.
            Some(0) if is_after_body => self.facts.jump(after),
            Some(1..) => {}
            _ => self.head(head, after),
        }
    }

    pub fn for_loop(&mut self, node: &Node<'u>, head: &[Node<'u>], body: &Node<'u>) {
        let before = |offset: u32| head.iter().take_while(|part| self.span_of(part).start < offset).count();
        let (condition, step) = match self.head_of(node).as_ref().map(|(_, semicolons)| &semicolons[..]) {
            Some(&[first, second, _]) => (before(first), before(second)),
            _ if head.len() == 3 && head[1].is_expression() => (1, 2),
            _ => {
                self.gaps.has_unknown_flow |= !head.is_empty();
                (head.len(), head.len())
            }
        };
        head[..condition].iter().for_each(|part| self.statement(part));
        let (test, step) = (&head[condition..step], &head[step..]);
        let take_step = |this: &mut Self, _| step.iter().for_each(|part| this.statement(part));
        let walked = match (&head[..condition], step) {
            ([start], [step]) => self.sites.walked(node, start, step, body),
            _ => None,
        };
        let (walk, depth) = (walked.and_then(|walked| self.begin_walk(walked)), self.control.walks.len());
        self.control.walks.extend(walk);
        let begin_round = |this: &mut Self, after| {
            if this.control.walks.len() > depth {
                this.next_element(this.statement_span());
            }
            this.loop_test(test, false, after);
        };
        self.repeat(node, body, begin_round, take_step);
        self.control.walks.truncate(depth);
    }

    /// libclang skips the statement before the `;` in the head of a `switch` or of a loop over a range.
    pub fn note_unvisited_head(&mut self, node: &Node<'u>) {
        if let Some((head, semicolons)) = self.head_of(node).filter(|(_, semicolons)| semicolons.len() > 1) {
            self.gaps.has_unknown_code |= self.subject.is_in_system_header();
            self.change_anything(head);
            self.gaps.skipped_heads.push(Span::new(head.start, semicolons[0]));
            self.may_refill_named(Span::new(head.start, semicolons[0]));
        }
    }

    /// A `try` block. Whatever may throw within `body` has an edge to the handlers.
    pub fn try_block(&mut self, handlers: &[Node<'u>], body: impl FnOnce(&mut Self)) {
        let (dispatch, after) = (self.facts.label(), self.facts.label());
        self.with_handler(dispatch, body);
        self.facts.jump(after);
        self.facts.place(dispatch);
        for handler in handlers {
            let (next, span) = (self.facts.label(), self.begin(handler));
            if !self.catches_all(span) {
                self.facts.branch(next);
            }
            self.facts.enter_region(false, span);
            self.scoped(|this| {
                this.enter_handler(span);
                handler.children.iter().for_each(|part| this.statement(part));
            });
            self.facts.jump(after);
            self.facts.leave_region();
            self.facts.place(next);
        }
        self.throw();
        self.facts.place(after);
    }
}
