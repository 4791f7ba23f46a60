//! Moves in a template that are right for every instantiation, since nothing about them depends on its arguments.

use clang_sys::*;
use sysm_base::{Reason, Span};
use sysm_facts::Builder;
use sysm_models::{Copies, FunctionModel, Reach};

use crate::body::MoveForm;
use crate::eligible::Sites;
use crate::tree::{CallForm, Cursor, Node, Type, Unread};

fn is_dependent(ty: Type<'_>) -> bool {
    match ty.pointee().or(ty.element()) {
        Some(inner) => is_dependent(inner),
        None => matches!(ty.kind(), CXType_Unexposed | CXType_Dependent | CXType_DependentSizedArray | CXType_Auto),
    }
}

/// A call in a template whose overload resolution waits for instantiation, though its overload set is known.
struct DependentCall<'n, 'u> {
    candidates: Vec<Cursor<'u>>,
    arguments: &'n [Node<'u>],
}

impl DependentCall<'_, '_> {
    /// Whether each candidate that could be chosen takes the argument at `position` by value, as it is.
    fn takes_by_value(&self, position: usize) -> bool {
        let fits = |candidate: &Cursor<'_>| {
            let parameters = candidate.ty().parameters();
            // A dependent parameter may be a pack, which shifts those after it.
            (candidate.is_function() || candidate.kind() == CXCursor_FunctionTemplate)
                && !candidate.ty().is_variadic()
                && !parameters.iter().take(position).any(|&ty| is_dependent(ty))
                && parameters.get(position).is_none_or(|&ty| {
                    ty.is_class()
                        && !is_dependent(ty)
                        && ty.remove_cvref() == self.arguments[position].ty().remove_cvref()
                })
        };
        !self.candidates.is_empty()
            && self.candidates.iter().all(fits)
            && self.arguments[..position].iter().all(|earlier| earlier.kind() != CXCursor_PackExpansionExpr)
    }
}

impl<'u> Sites<'_, 'u> {
    /// Code that wasn't read may instantiate a template: one in a header, or in a source file that it includes.
    pub(super) fn doubt_other_instantiations(&self, facts: &mut Builder) {
        if !self.is_instantiated() || self.report.sites.is_empty() {
            return;
        }
        let is_in_source = self.file.is_some_and(|file| self.tree.sources.contains(&file));
        let scopes = std::iter::once(self.subject.cursor).chain(self.subject.cursor.scopes());
        let mut users =
            Vec::from_iter(scopes.filter(|it| it.is_function()).flat_map(|it| self.tree.unread_mentions(it)));
        users.push(if is_in_source { Unread::UsesSources } else { Unread::UsesTemplates }.symbol());
        let pattern = self.pattern();
        for site in self.ids() {
            let (function, text) = (facts.function(), &self.report.sites[site.index()]);
            let copy = function.sites[site.index()].span;
            let pattern = pattern.as_ref().filter(|_| self.subject_of(site).is_some());
            let is_same = pattern.is_some_and(|it| self.is_same_in_all_instantiations(it, copy, &function.statements));
            let is_plain = !text.is_hidden
                && text.const_keyword.is_none()
                && text.reference.is_none()
                && matches!(text.form, MoveForm::Cast | MoveForm::Capture);
            if !is_same || !is_plain {
                users.iter().for_each(|&user| facts.site_mut(site).hold_back_if([user], Reason::OtherInstantiation));
            }
        }
    }

    /// The definition that this function was instantiated from, as it is written.
    fn pattern(&self) -> Option<Node<'u>> {
        let templates = std::iter::successors(self.subject.template(), |template| template.template());
        let definitions = templates.filter_map(Cursor::definition);
        let has_body = |pattern: &Cursor<'u>| self.cursor_span(*pattern).covers(self.span);
        definitions.last().filter(has_body).map(Node::new)
    }

    /// Whether the copy of a variable at `copy` is its last mention in `pattern`, runs at most once for each value, and
    /// each mention means the same for all arguments and takes no address.
    fn is_same_in_all_instantiations(&self, pattern: &Node<'u>, copy: Span, statements: &[(u32, Span)]) -> bool {
        let mut variable = None;
        pattern.walk(&mut |node| {
            if node.kind() == CXCursor_DeclRefExpr && self.span_of(node) == copy {
                variable = node.referenced();
            }
        });
        let Some(declared) = variable.map(|it| self.name_of(it)).filter(|&it| self.span_of(pattern).covers(it)) else {
            return false;
        };
        let name = self.text.source.slice(declared);
        let spelled = self.text.within(self.span).iter().filter(|token| self.text.of(token) == name);
        let spelled = Vec::from_iter(spelled.map(|token| token.span).filter(|&span| span != declared));
        let (mut plain, mut is_sound) =
            (Vec::new(), !self.varies_between_builds(Span::new(declared.start, self.span.end)));
        let is_variable = |node: &Node<'u>| {
            node.named()
                .is_some_and(|it| self.name_of(it) == declared && !is_dependent(it.ty()) && !self.is_deduced(it))
        };
        pattern.walk(&mut |node| match node.kind() {
            CXCursor_WhileStmt
            | CXCursor_DoStmt
            | CXCursor_ForStmt
            | CXCursor_CXXForRangeStmt
            | CXCursor_LambdaExpr => {
                let body = node.children.last().map_or(self.span, |body| self.span_of(body));
                let is_involved = spelled.iter().any(|&mention| self.span_of(node).covers(mention));
                let repeats = self.span_of(node).covers(copy) || node.kind() == CXCursor_LambdaExpr;
                is_sound &= !(is_involved && repeats) || body.covers(declared);
            }
            // In a class template, no constructor is chosen yet for a member.
            CXCursor_Constructor | CXCursor_FunctionTemplate => {
                for pair in node.children.windows(2).filter(|pair| pair[0].kind() == CXCursor_MemberRef) {
                    let member = pair[0].referenced().map(Cursor::ty).filter(|ty| ty.is_class());
                    if let [only] = &pair[1].children[..]
                        && is_variable(only)
                        && member.map(Type::remove_cvref) == Some(only.ty().remove_cvref())
                    {
                        plain.push(self.span_of(only));
                    }
                }
            }
            CXCursor_GotoStmt | CXCursor_IndirectGotoStmt => is_sound = false,
            CXCursor_CallExpr if self.lends_nothing(node) => {
                let form = CallForm::of(node);
                let operands = form.object_node().into_iter().chain(form.arguments);
                plain.extend(operands.map(Node::unwrapped).filter(|&it| is_variable(it)).map(|it| self.span_of(it)));
            }
            _ => {}
        });
        pattern.walk(&mut |node| {
            is_sound &= !(self.span_of(node).covers(copy) && self.expands_pack(node));
            for call in self.dependent_calls(node) {
                let copied =
                    call.arguments.iter().enumerate().filter(|&(at, it)| is_variable(it) && call.takes_by_value(at));
                plain.extend(copied.map(|(_, it)| self.span_of(it)));
            }
        });
        let statement = statements.iter().map(|&(_, span)| span).rfind(|span| span.covers(copy));
        let is_alone = |&mention: &Span| mention == copy || statement.is_some_and(|own| mention.end <= own.start);
        is_sound
            && spelled.contains(&copy)
            && spelled.iter().all(|mention| plain.contains(mention) && is_alone(mention))
    }

    /// Whether `node` is a pack expansion or a fold, which repeats its operand.
    fn expands_pack(&self, node: &Node<'u>) -> bool {
        let is_own = |dots: Span| node.children.iter().all(|child| !self.span_of(child).covers(dots));
        let mut tokens = self.text.within(self.span_of(node)).iter();
        node.is_expression() && tokens.any(|token| self.text.of(token) == "..." && is_own(token.span))
    }

    /// The dependent call that `node` is, or those that construct its bases and members.
    fn dependent_calls<'n>(&self, node: &'n Node<'u>) -> Vec<DependentCall<'n, 'u>> {
        let constructors = |class: Type<'u>| {
            if class.is_class() && !is_dependent(class) {
                self.types.shape(class).constructors.clone()
            } else {
                Vec::new()
            }
        };
        let [head, arguments @ ..] = &node.children[..] else { return Vec::new() };
        if matches!(node.kind(), CXCursor_Constructor | CXCursor_FunctionTemplate) {
            let parts = node.cursor.children();
            let is_list = |it: &&Node<'u>| it.kind() == CXCursor_UnexposedExpr && it.ty().kind() == CXType_Invalid;
            let call = |list: &'n Node<'u>| {
                let name = *parts.iter().take_while(|&&part| part != list.cursor).last()?;
                // In `Base<Argument>(…)`, the last name before the list isn't the class's.
                let between = Span::new(self.cursor_span(name).start, self.span_of(list).start);
                let is_class = between.start < between.end && self.text.within(between).len() == 1;
                is_class.then(|| DependentCall { candidates: constructors(name.ty()), arguments: &list.children })
            };
            return node.children.iter().filter(is_list).filter_map(call).collect();
        }
        if node.kind() != CXCursor_CallExpr {
            return Vec::new();
        }
        let parts = head.cursor.children();
        let Some(set) = parts.iter().position(|part| part.kind() == CXCursor_OverloadedDeclRef) else {
            let method = head.referenced().filter(|it| head.kind() == CXCursor_MemberRefExpr && it.is_function());
            let is_call_of = |method: &Cursor<'u>| node.referenced() == Some(*method);
            return vec![DependentCall { candidates: Vec::from_iter(method.filter(is_call_of)), arguments }];
        };
        // Argument-dependent lookup may add candidates to an unqualified call.
        if head.kind() != CXCursor_MemberRefExpr && set == 0 {
            return Vec::new();
        }
        let candidates = parts[set].overloads();
        let is_factory = |function: &Cursor<'u>| {
            let model = self.tree.model(*function, None, arguments.len());
            head.kind() == CXCursor_DeclRefExpr && model.is_some_and(|model| model.copies == Some(Copies::Emplaced))
        };
        let given = Vec::from_iter(parts[set + 1..].iter().filter(|part| part.kind() != CXCursor_NamespaceRef));
        let candidates = match given[..] {
            [class] if class.kind() == CXCursor_TypeRef && candidates.iter().all(is_factory) => {
                constructors(class.ty())
            }
            _ => candidates,
        };
        vec![DependentCall { candidates, arguments }]
    }

    /// Whether `variable` is `auto` with a dependent initialiser. Its own type doesn't show that.
    fn is_deduced(&self, variable: Cursor<'u>) -> bool {
        variable.initialiser().is_some_and(|value| is_dependent(value.ty()) || value.ty().kind() == CXType_Invalid)
            && self.has_word(self.cursor_span(variable), "auto")
    }

    /// Whether `call` is a copy, or one of the library's that leaves no pointer to an operand anywhere.
    pub(super) fn lends_nothing(&self, call: &Node<'u>) -> bool {
        let (form, types) = (CallForm::of(call), self.types);
        let Some(callee) = form.callee else { return false };
        let operands = || form.object_node().into_iter().chain(form.arguments.clone());
        let model = self.tree.model_of_call(&form);
        let may_view = operands().map(|operand| operand.ty()).chain([call.ty()]).any(|ty| types.may_borrow(ty));
        let keeps_none = |model: &FunctionModel| model.sources().all(|source| source.reach != Reach::Address);
        let is_harmless = model.is_some_and(|it| !may_view && !it.casts && it.calls.is_none() && keeps_none(it));
        operands().all(|operand| !is_dependent(operand.ty()))
            && (is_harmless
                || (callee.is_copy_or_move() && callee.parent().is_some_and(|class| !is_dependent(class.ty()))))
    }
}
