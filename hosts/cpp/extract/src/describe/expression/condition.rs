//! Conditions, as branches.

use clang_sys::*;
use sysm_base::flow::{Comparison, Term};
use sysm_facts::{Hint, Label, Op};

use super::term::compare;
use crate::describe::Describer;
use crate::tree::{CallForm, Cursor, Node};

impl<'u> Describer<'_, 'u> {
    /// A condition that is a full expression. Its temporaries end whichever way it goes.
    pub fn condition(&mut self, node: &Node<'u>, otherwise: Label) {
        let [fails, holds] = [(); 2].map(|()| self.facts.label());
        let ((), temporaries) = self.with_temporaries(|this| this.test(node, fails));
        self.facts.jump(holds);
        self.facts.place(fails);
        self.end_temporaries(&temporaries);
        self.facts.jump(otherwise);
        self.facts.place(holds);
        self.end_temporaries(&temporaries);
    }

    /// Control goes on where the condition holds, and to `otherwise` where it doesn't.
    pub fn test(&mut self, node: &Node<'u>, otherwise: Label) {
        let inner = node.unwrapped();
        let is_logical = |operator| inner.binary_operator() == operator && inner.ty().is_integer();
        match (inner.kind(), &inner.children[..]) {
            (CXCursor_UnaryOperator, [operand])
                if inner.unary_operator() == CXUnaryOperator_LNot && inner.ty().is_integer() =>
            {
                let holds = self.facts.label();
                self.test(operand, holds);
                self.facts.jump(otherwise);
                self.facts.place(holds);
            }
            (CXCursor_BinaryOperator, [left, right]) if is_logical(CXBinaryOperator_LAnd) => {
                self.test(left, otherwise);
                self.test(right, otherwise);
            }
            (CXCursor_BinaryOperator, [left, right]) if is_logical(CXBinaryOperator_LOr) => {
                let [second, holds] = [(); 2].map(|()| self.facts.label());
                self.test(left, second);
                self.facts.jump(holds);
                self.facts.place(second);
                self.test(right, otherwise);
                self.facts.place(holds);
            }
            _ if let Some(comparison) = self.exchange(node) => self.branch_on(Some(comparison), None, otherwise),
            _ => {
                let sites = self.site_count();
                self.scalar(node);
                let (comparison, is_good) = (self.comparison(inner), self.stream_test(inner));
                match is_good {
                    Some((stream, is_good)) if self.site_count() == sites => {
                        self.branch_on_stream(stream, is_good, otherwise)
                    }
                    _ => self.branch_on(comparison, self.tested(|| self.term(node)), otherwise),
                }
            }
        }
    }

    /// The call whose stream `test` asks about, and whether the answer is yes for a good stream.
    fn stream_test<'n>(&self, test: &'n Node<'u>) -> Option<(&'n Node<'u>, bool)> {
        if self.conditions.extracted.is_empty() {
            return None;
        }
        let form = CallForm::of_call(test)?;
        let (callee, stream) = (form.callee.filter(|callee| callee.is_standard())?, form.object_node()?.unwrapped());
        let is_good = match &*callee.name() {
            "operator bool" => true,
            "operator!" | "fail" => false,
            _ => return None,
        };
        (stream.kind() == CXCursor_CallExpr).then_some((stream, is_good))
    }

    /// A stream that has failed stays so. If it is good, each extraction of the chain that ends in `last` took place.
    fn branch_on_stream(&mut self, last: &Node<'u>, is_good: bool, otherwise: Label) {
        let failed = if is_good { otherwise } else { self.facts.label() };
        self.facts.branch(failed);
        let earlier = |call: &&'_ Node<'u>| {
            call.kind() == CXCursor_CallExpr && call.referenced().is_some_and(Cursor::is_standard)
        };
        let mut next = Some(last).filter(earlier);
        while let Some(call) = next {
            if let Some((text, ty)) = self.conditions.extracted.remove(&std::ptr::from_ref(call)) {
                self.refill(text, ty, call);
            }
            let form = CallForm::of(call);
            let continues = form.callee.is_some_and(|callee| matches!(&*callee.name(), "operator>>" | "getline"));
            let stream = form.object_node().or(form.arguments.first().copied());
            // A manipulator might clear the failure.
            let is_plain = form.arguments.iter().all(|argument| !argument.ty().refers_to_function());
            if !continues || !is_plain {
                break;
            }
            next = stream.map(Node::unwrapped).filter(earlier);
        }
        if !is_good {
            self.facts.jump(otherwise);
            self.facts.place(failed);
        }
    }

    /// Goes to `case` where the `subject` of a `switch`, whose value is `sum`, equals `label`.
    pub fn branch_to_case(&mut self, subject: Option<&Node<'u>>, sum: Option<Term>, label: &Node<'u>, case: Label) {
        let comparison = sum.and_then(|sum| Some((sum.plus(label.integer()?.checked_neg()?), Comparison::Unequal)));
        let exact = self.tested(|| {
            let subject = subject.filter(|subject| subject.ty().remove_cvref() == label.ty().remove_cvref())?;
            Some(compare(Comparison::Unequal, self.term(subject)?, self.term(label)?))
        });
        self.branch_on(comparison, exact, case);
    }

    /// Initialises a Boolean variable by branching, so that a later test of it says whether `condition` held.
    pub fn initialise_flag(&mut self, variable: Cursor<'u>, condition: &Node<'u>) {
        let [otherwise, done] = [(); 2].map(|()| self.facts.label());
        self.condition(condition, otherwise);
        self.set_variable(variable, Some(Term::Constant(1)));
        self.facts.jump(done);
        self.facts.place(otherwise);
        self.set_variable(variable, Some(Term::Constant(0)));
        self.facts.place(done);
        self.note_change(variable);
    }

    /// Describes a condition of the form `std::exchange(flag, value)`, and gives what it tests.
    fn exchange(&mut self, condition: &Node<'u>) -> Option<(Term, Comparison)> {
        let (arguments, span) = (self.arguments_of(condition.unwrapped(), "std::exchange")?, self.span_of(condition));
        let [flag, value] = arguments[..] else { return None };
        let (number, value) = (self.number(flag).filter(|_| flag.ty().is_integer())?, self.sum(value)?);
        let old = self.hidden_number(span);
        self.set_number(old, None, span);
        self.push(
            Op::Hint(Hint::holds(Term::Scalar(old.0).plus_times(-1, Term::Scalar(number)), Comparison::Equal, true)),
            span,
        );
        self.scalar(condition);
        let unwatched = self.scratch(span);
        self.set_number((number, unwatched), Some(value), span);
        Some((Term::Scalar(old.0), Comparison::Unequal))
    }
}
