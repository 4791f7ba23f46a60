//! Arguments that a thread copies, and could borrow by `std::cref`, since a variable waits for it on every way out.

use clang_sys::*;
use sysm_base::{Edit, Span};

use crate::body::Rewrite;
use crate::eligible::{Candidate, Sites};
use crate::tree::{CallForm, Cursor, Node, Type};

/// The methods that leave a thread or a task with its variable.
const KEEPING: &[&str] =
    &["join", "joinable", "get", "wait", "wait_for", "valid", "request_stop", "emplace_back", "reserve", "size"];

/// An argument that names `source`, for the parameter of `worker` at `position`.
pub(crate) struct Loan<'u> {
    pub candidate: Candidate<'u>,
    pub source: Cursor<'u>,
    pub worker: Cursor<'u>,
    pub position: usize,
}

impl<'u> Sites<'_, 'u> {
    /// The arguments of the threads that `variable` holds. Its destructor waits for them, or ends the program.
    pub fn loans_to_threads(&self, variable: &Node<'u>) -> Vec<Loan<'u>> {
        let (ty, mut starts) = (variable.ty(), Vec::new());
        let is_thread = |ty: Type<'u>| ["std::thread", "std::jthread"].iter().any(|name| self.tree.is_named(ty, name));
        if !self.are_wanted || !self.eligibility.options.refs || !ty.is_class() {
            return Vec::new();
        } else if self.tree.is_named(ty, "std::vector")
            && ty.template_arguments().first().copied().is_some_and(is_thread)
        {
            self.subject.walk(&mut |node| {
                let form = method_call(node, variable.cursor, &["emplace_back"]);
                starts.extend(form.filter(|_| !self.is_in_lambda(node)));
            });
        } else if is_thread(ty) || self.tree.is_named(ty, "std::future") {
            let made = variable.expressions().next_back().map(without_moves).and_then(CallForm::of_call);
            starts.extend(made.filter(|form| self.tree.model_of_call(form).is_some_and(|model| model.starts_thread)));
        }
        let loans = Vec::from_iter(starts.iter().flat_map(|start| self.loans_of(start).unwrap_or_default()));
        let is_sound = loans.is_empty() || (self.keeps_threads(variable.cursor) && !self.subject.any(&may_never_end));
        if is_sound { loans } else { Vec::new() }
    }

    fn loans_of(&self, start: &CallForm<'_, 'u>) -> Option<Vec<Loan<'u>>> {
        let has_policy = start.arguments.first()?.ty().kind() == CXType_Enum;
        let (function, arguments) = start.arguments[usize::from(has_policy)..].split_first()?;
        let function = function.unwrapped();
        let name = if function.unary_operator() == CXUnaryOperator_AddrOf { function.taken_from()? } else { function };
        let worker = name.named().filter(|it| it.kind() == CXCursor_FunctionDecl)?;
        let parameters = Some(worker.ty().parameters()).filter(|it| it.len() == arguments.len())?;
        let loan = |(position, (argument, parameter)): (usize, (&&Node<'u>, Type<'u>))| {
            let (argument, ty) = (argument.unwrapped(), parameter.remove_cvref());
            let (source, span) = (argument.named()?, self.span_of(argument));
            let is_read = parameter.kind() == CXType_LValueReference && parameter.is_const_reference();
            let is_whole = source.ty().is_class();
            if !is_read || argument.ty().remove_cvref() != ty || !self.is_spelled_out(argument) {
                return None;
            }
            self.check_reference(argument.cursor, ty, is_whole)?.ok()?;
            let edits = vec![Edit::new(Span::at(span.start), "std::cref("), Edit::new(Span::at(span.end), ")")];
            let mut candidate = self.rewrite(Rewrite::Loan, argument.cursor, span, edits);
            self.doubt_slicing(&mut candidate, is_whole);
            Some(Loan { candidate, source, worker, position })
        };
        Some(arguments.iter().zip(parameters).enumerate().filter_map(loan).collect())
    }

    /// Whether nothing can detach a thread of `variable`, or take one from it, in any build.
    fn keeps_threads(&self, variable: Cursor<'u>) -> bool {
        let mut harmless = 0;
        self.subject.walk(&mut |node| {
            harmless += usize::from(match &node.children[..] {
                [each, range, _] if node.kind() == CXCursor_CXXForRangeStmt => {
                    range.unwrapped().named() == Some(variable) && self.keeps_threads(each.cursor)
                }
                _ => method_call(node, variable, KEEPING).is_some(),
            });
        });
        // What `emplace_back` gives is the thread.
        let hands_out = |node: &Node<'u>| {
            let is_start = |part: &Node<'u>| method_call(part.unwrapped(), variable, &["emplace_back"]).is_some();
            (node.is_expression() || node.is_declaration())
                && node.wrapped().is_none()
                && node.expressions().any(is_start)
        };
        let name = self.name_of(variable);
        let rest = Span::new(name.end, self.scope_end(name));
        let spelled = self.text.words(rest).filter(|word| *word == variable.name()).count();
        self.subject.mentions_of(variable) == harmless
            && spelled <= harmless
            && !self.subject.any(&hands_out)
            && !self.varies_between_builds(rest)
    }

    fn is_in_lambda(&self, node: &Node<'u>) -> bool {
        self.subject.any(&|it| it.kind() == CXCursor_LambdaExpr && self.span_of(it).covers(self.span_of(node)))
    }
}

/// `node`, if it calls one of these methods of `variable`.
fn method_call<'n, 'u>(node: &'n Node<'u>, variable: Cursor<'u>, names: &[&str]) -> Option<CallForm<'n, 'u>> {
    let (callee, form) = CallForm::of_direct_call(node)?;
    (form.object_node()?.unwrapped().named() == Some(variable) && names.contains(&&*callee.name())).then_some(form)
}

/// The expression that makes the value of `node`.
fn without_moves<'n, 'u>(node: &'n Node<'u>) -> &'n Node<'u> {
    let node = node.unwrapped();
    let is_move = node.kind() == CXCursor_CallExpr && node.referenced().is_none_or(Cursor::is_move_constructor);
    let inner = node.expressions().next_back().filter(|_| is_move || node.kind() == CXCursor_CXXFunctionalCastExpr);
    inner.map_or(node, without_moves)
}

/// A change is only seen to race with a thread if the wait for that follows.
fn may_never_end(node: &Node<'_>) -> bool {
    match node.kind() {
        CXCursor_ForStmt => node.children.len() < 4 || node.children[1].integer().is_some(),
        CXCursor_WhileStmt | CXCursor_DoStmt => node.expressions().any(|it| it.integer().is_some_and(|it| it != 0)),
        kind => kind == CXCursor_GotoStmt,
    }
}
