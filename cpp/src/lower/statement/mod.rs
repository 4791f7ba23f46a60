//! Statements and the edges between them. libclang leaves out missing parts and labels none, so
//! the parts of a head are told apart by its tokens.

mod declaration;

use clang_sys::*;
use sysm_calculus::Span;
use sysm_calculus::flow::{Relation, Target};

use super::Lowering;
use super::copy::Sink;
use super::memory::{Root, WORLD, inside, outside};
use crate::clang::Node;
use crate::types::Family;

impl<'c, 'u> Lowering<'c, 'u> {
    pub(super) fn statement(&mut self, node: &'c Node<'u>) {
        let span = self.span_of(node);
        if self.walk.opaque == 0 {
            self.walk.guarded.clear();
        }
        match (node.kind(), &node.children[..]) {
            (CXCursor_CompoundStmt, parts) => self.scoped(|this| parts.iter().for_each(|part| this.statement(part))),
            (CXCursor_DeclStmt, parts) => {
                self.walk.graph.statement(span);
                self.walk.declares_one = parts.len() == 1;
                parts.iter().for_each(|part| self.declare(part));
            }
            (CXCursor_VarDecl, _) => {
                self.walk.declares_one = false;
                self.declare(node);
            }
            (CXCursor_IfStmt, _) => self.scoped(|this| this.branch(node)),
            (CXCursor_SwitchStmt, [head @ .., body]) => self.scoped(|this| this.switch(node, head, body)),
            (CXCursor_CaseStmt | CXCursor_DefaultStmt, [.., inner]) => {
                self.walk
                    .cases
                    .remove(&std::ptr::from_ref(node))
                    .into_iter()
                    .for_each(|case| self.walk.graph.place(case));
                self.statement(inner);
            }
            (CXCursor_WhileStmt, [head @ .., body]) => {
                self.repeat(node, body, |this, after| this.loop_test(head, after), |_, _| {})
            }
            (CXCursor_DoStmt, [body, condition]) => {
                self.repeat(
                    node,
                    body,
                    |_, _| {},
                    |this, after| this.loop_test(std::slice::from_ref(condition), after),
                );
            }
            (CXCursor_ForStmt, [head @ .., body]) => self.scoped(|this| this.for_loop(node, head, body)),
            (CXCursor_CXXForRangeStmt, [variable, range, body]) => {
                self.scoped(|this| this.range_loop(node, variable, range, body))
            }
            (CXCursor_BreakStmt, _) => self.jump(self.walk.breaks.last().copied()),
            (CXCursor_ContinueStmt, _) => self.jump(self.walk.continues.last().copied()),
            (CXCursor_GotoStmt, [label]) => {
                let label = self.label(label.name()).0;
                self.jump(Some(label));
            }
            (CXCursor_LabelStmt, [.., inner]) => {
                let label = self.label(node.name());
                label.1 = true;
                let target = label.0;
                self.walk.graph.place(target);
                self.statement(inner);
            }
            (CXCursor_ReturnStmt, result) => {
                self.walk.graph.statement(span);
                result.iter().for_each(|result| self.give_back(result));
                self.walk.graph.end_path();
            }
            (CXCursor_CXXTryStmt, [body, handlers @ ..]) => self.attempt(handlers, |this| this.statement(body)),
            (CXCursor_NullStmt | CXCursor_OverloadedDeclRef | CXCursor_MemberRef | CXCursor_ParmDecl, _) => {}
            // An attribute, such as `[[fallthrough]]`.
            (CXCursor_UnexposedStmt, [inner]) => self.statement(inner),
            _ if node.is_expression() => {
                self.walk.graph.statement(span);
                self.assertion(span);
                self.evaluate(node);
            }
            (_, parts) => {
                self.walk.is_confused = true;
                self.walk.opaque += 1;
                for part in parts {
                    if part.is_expression() {
                        let value = self.evaluate(part);
                        self.escape(WORLD, &value.sources());
                    } else {
                        self.statement(part);
                    }
                }
                self.walk.opaque -= 1;
            }
        }
    }

    /// `assert` vanishes from a release build, and only reads in any other.
    fn assertion(&mut self, span: Span) {
        let text = self.text.clone();
        let tokens = text.from(span.start);
        if tokens.first().is_some_and(|first| text.of(first) == "assert")
            && let Some((_, close)) = text.bracketed(tokens, "")
        {
            let span = Span::new(span.start, close + 1);
            self.meet_all(span);
            for root in self.walk.scope.clone() {
                if text.words(span).any(|word| word == self.memory.roots[root].name) {
                    let value = self.variable(root, span);
                    self.mention(&value, span);
                }
            }
            self.disturb_shares(span);
        }
    }

    fn give_back(&mut self, result: &'c Node<'u>) {
        let value = self.evaluate_into(result, Sink::Stored);
        self.mention(&value, self.span_of(result));
        // A lambda expression doesn't tell whether it returns a reference.
        let by_reference =
            self.function.kind() == CXCursor_LambdaExpr || self.function.ty().result().referent().is_some();
        self.returned.extend(if by_reference { value.sources() } else { value.to });
    }

    fn jump(&mut self, target: Option<Target>) {
        match target {
            Some(target) => self.walk.graph.jump(target),
            None => self.walk.is_confused = true,
        }
    }

    fn label(&mut self, name: String) -> &mut (Target, bool) {
        self.walk.labels.entry(name).or_insert_with(|| (self.walk.graph.target(), false))
    }

    /// The text from a statement's keyword to the bracket that closes its head, and the offset of each `;` in there.
    fn head_of(&self, node: &Node<'u>) -> Option<(Span, Vec<u32>)> {
        let span = self.span_of(node);
        let (parts, close) = self.text.bracketed(self.text.within(span), ";").filter(|_| self.is_spelled_out(node))?;
        let mut tokens = self.text.within(span).iter().skip_while(|token| self.text.of(token) != "(");
        let semicolons =
            parts.iter().filter_map(|part| tokens.nth(part.len() + usize::from(std::ptr::eq(part, &parts[0]))));
        Some((Span::new(span.start, close + 1), semicolons.map(|token| token.span.start).collect()))
    }

    fn begin(&mut self, node: &Node<'u>) -> Span {
        let head = self
            .head_of(node)
            .filter(|_| node.kind() != CXCursor_DoStmt)
            .map_or(Span::at(self.span_of(node).start), |(head, _)| head);
        self.walk.graph.statement(head);
        head
    }

    /// Declarations and initialisers, then the condition.
    fn head(&mut self, parts: &'c [Node<'u>], otherwise: Target) {
        let Some((condition, before)) = parts.split_last() else { return };
        before.iter().for_each(|part| self.statement(part));
        self.test(condition, otherwise);
    }

    fn branch(&mut self, node: &'c Node<'u>) {
        let parts = &node.children[..];
        let in_head = match self.head_of(node) {
            Some((head, _)) => parts
                .iter()
                .take_while(|part| self.span_of(part).start < head.end && self.span_of(part).start > head.start)
                .count(),
            None => {
                let first = parts.iter().position(|part| part.is_expression()).unwrap_or(0);
                // In a macro, `if (a; b) c;` looks like `if (a) b; else c;`.
                self.walk.is_confused |= parts.len() > first + 2 && parts[first + 1].ty().kind() == CXType_Bool;
                first + 1
            }
        };
        let (head, arms) = parts.split_at(in_head.min(parts.len()));
        self.walk.is_confused |= head.is_empty() || arms.len() > 2;
        let (span, otherwise, after) = (self.begin(node), self.walk.graph.target(), self.walk.graph.target());
        self.head(head, otherwise);
        let arm = |this: &mut Self, parts: &'c [Node<'u>], span: Span| {
            this.walk.graph.enter_region(false, span);
            this.scoped(|this| parts.iter().for_each(|part| this.statement(part)));
            this.walk.graph.leave_region();
        };
        let (then, rest) = arms.split_at(arms.len().min(1));
        arm(self, then, span);
        self.walk.graph.jump(after);
        self.walk.graph.place(otherwise);
        arm(self, rest, rest.first().map_or(span, |first| Span::at(self.span_of(first).start)));
        self.walk.graph.place(after);
    }

    fn switch(&mut self, node: &'c Node<'u>, head: &'c [Node<'u>], body: &'c Node<'u>) {
        let span = self.begin(node);
        head.iter().for_each(|part| self.statement(part));
        let (after, mut pending) = (self.walk.graph.target(), vec![body]);
        let subject = head.last().filter(|_| self.has_moves).and_then(|subject| self.linear(subject));
        let mut default = None;
        while let Some(part) = pending.pop() {
            if matches!(part.kind(), CXCursor_CaseStmt | CXCursor_DefaultStmt) {
                let case = self.walk.graph.target();
                self.walk.cases.insert(part, case);
                match (&part.children[..], &subject) {
                    _ if part.kind() == CXCursor_DefaultStmt => default = Some(case),
                    ([label, _], Some(subject)) if let Some(label) = label.integer().and_then(i64::checked_neg) => {
                        self.branch_on(Some((subject.clone().plus(label), Relation::Unequal)), case);
                    }
                    _ => self.walk.graph.branch(case),
                }
            }
            pending.extend(
                part.children.iter().filter(|inner| inner.kind() != CXCursor_SwitchStmt && !inner.is_expression()),
            );
        }
        self.walk.graph.jump(default.unwrap_or(after));
        self.walk.breaks.push(after);
        self.walk.graph.enter_region(false, span);
        self.statement(body);
        self.walk.graph.leave_region();
        self.walk.breaks.pop();
        self.walk.graph.place(after);
    }

    /// A loop. The two closures lower what comes before and after its body, given the way out.
    fn repeat(
        &mut self,
        node: &Node<'u>,
        body: &'c Node<'u>,
        before: impl FnOnce(&mut Self, Target),
        after_body: impl FnOnce(&mut Self, Target),
    ) {
        let [start, next, after] = [(); 3].map(|()| self.walk.graph.target());
        let span = self.begin(node);
        self.walk.graph.place(start);
        self.walk.graph.enter_region(true, span);
        self.scoped(|this| {
            before(this, after);
            this.walk.breaks.push(after);
            this.walk.continues.push(next);
            this.scoped(|this| this.statement(body));
            this.walk.breaks.pop();
            this.walk.continues.pop();
            this.walk.graph.place(next);
            after_body(this, after);
        });
        self.walk.graph.jump(start);
        self.walk.graph.leave_region();
        self.walk.graph.place(after);
    }

    /// `while (true)` and `while (0)` are taken at their word. A constant with a name may differ in another build.
    fn loop_test(&mut self, head: &'c [Node<'u>], after: Target) {
        let literal = match head {
            [only] => Some(only.unwrapped())
                .filter(|only| matches!(only.kind(), CXCursor_IntegerLiteral | CXCursor_CXXBoolLiteralExpr)),
            _ => None,
        };
        let spelling = literal
            .and_then(|literal| literal.spelled_at())
            .map(|(file, offset)| self.context.unit.contents(file).split_at(offset as usize));
        let is_bare = |(before, rest): &(&[u8], &[u8])| {
            before.trim_ascii_end().ends_with(b"(")
                && matches!(rest, [b'0' | b'1', ..] | [b't', b'r', b'u', b'e', ..] | [b'f', b'a', b'l', b's', b'e', ..])
        };
        match literal.filter(|_| spelling.as_ref().is_some_and(is_bare)).and_then(|literal| literal.integer()) {
            Some(0) => self.walk.graph.jump(after),
            Some(_) => {}
            None => self.head(head, after),
        }
    }

    fn for_loop(&mut self, node: &'c Node<'u>, head: &'c [Node<'u>], body: &'c Node<'u>) {
        let before = |offset: u32| head.iter().take_while(|part| self.span_of(part).start < offset).count();
        let (condition, step) = match self.head_of(node).as_ref().map(|(_, semicolons)| &semicolons[..]) {
            Some(&[first, second, _]) => (before(first), before(second)),
            _ if head.len() == 3 && head[1].is_expression() => (1, 2),
            _ => {
                self.walk.is_confused |= !head.is_empty();
                (head.len(), head.len())
            }
        };
        head[..condition].iter().for_each(|part| self.statement(part));
        let (test, step) = (&head[condition..step], &head[step..]);
        self.repeat(
            node,
            body,
            |this, after| this.loop_test(test, after),
            |this, _| step.iter().for_each(|part| this.statement(part)),
        );
    }

    fn range_loop(&mut self, node: &'c Node<'u>, variable: &'c Node<'u>, range: &'c Node<'u>, body: &'c Node<'u>) {
        let span = self.span_of(range);
        self.walk.graph.statement(span);
        let value = self.operand(range);
        self.read(&value, span);
        let mut elements = &inside(value.at.clone()) | &value.to;
        let is_own =
            !matches!(self.context.types.shape(range.ty()).family, Family::Owner | Family::Wrapper | Family::Plain);
        if is_own {
            // Its `begin` and `end` are the program's own, and their calls aren't in the tree.
            self.escape(WORLD, &elements);
            elements.extend(outside(WORLD));
        }
        // The hidden iterator, which the loop variable is initialised from.
        variable.walk(&mut |part| {
            if let Some(iterator) = part
                .referenced()
                .filter(|named| part.kind() == CXCursor_DeclRefExpr && named.name().starts_with("__begin"))
            {
                let known = self.memory.variables.get(&iterator).copied();
                let root =
                    known.unwrap_or_else(|| self.memory.add(Root { ty: Some(iterator.ty()), ..Root::default() }));
                self.memory.variables.insert(iterator, root);
                self.memory.hold(root, elements.clone());
            }
        });
        // A temporary range lives as long as the loop, destructor and all.
        if value.at.is_empty() && self.context.types.facts(range.ty()).has_loud_destructor {
            self.escape(WORLD, &value.to);
        }
        let begin_round = |this: &mut Self, after| {
            this.may_use(&this.memory.reach(&elements), span);
            if is_own {
                this.change_anything(span);
            }
            this.may_throw();
            this.walk.graph.branch(after);
            this.walk.declares_one = true;
            this.declare(variable);
        };
        self.repeat(node, body, begin_round, |_, _| {});
    }

    /// A `try` block. Whatever may throw within `body` has an edge to the handlers.
    fn attempt(&mut self, handlers: &'c [Node<'u>], body: impl FnOnce(&mut Self)) {
        let (dispatch, after) = (self.walk.graph.target(), self.walk.graph.target());
        self.walk.handlers.push(dispatch);
        body(self);
        self.walk.handlers.pop();
        self.walk.graph.jump(after);
        self.walk.graph.place(dispatch);
        for handler in handlers {
            let (next, span) = (self.walk.graph.target(), self.begin(handler));
            let catches_all = self.text.words(span).eq(["catch", "(", ".", ".", ".", ")"]);
            if !catches_all {
                self.walk.graph.branch(next);
            }
            self.walk.graph.enter_region(false, span);
            self.scoped(|this| handler.children.iter().for_each(|part| this.statement(part)));
            self.walk.graph.jump(after);
            self.walk.graph.leave_region();
            self.walk.graph.place(next);
        }
        self.throw();
        self.walk.graph.place(after);
    }
}
