//! Copies that an expression spells, and that it could do without: `T(x)`, `T(x.begin(), x.end())`, `any_cast<T>(x)`,
//! and `c ? x : T()`.

use clang_sys::*;
use sysm_base::Edit;
use sysm_models::Kind;

use crate::body::Rewrite;
use crate::eligible::{Candidate, Sites};
use crate::spell::rewrites;
use crate::tree::{CallForm, Cursor, Node, Type, is_fixed_place, is_literal};

/// How a [`SpelledCopy`] gets at its source.
#[derive(Clone, Copy)]
pub(crate) enum Copier<'n, 'u> {
    /// By this copy construction.
    Constructor(&'n Node<'u>),
    /// By the iterators of a variable or a field.
    Range,
    /// By this call, which takes it out of an `any`.
    AnyCast(&'n Node<'u>),
}

pub(crate) struct SpelledCopy<'n, 'u> {
    pub copier: Copier<'n, 'u>,
    pub source: &'n Node<'u>,
    /// These make the expression name the source itself.
    pub edits: Vec<Edit>,
}

impl<'u> Sites<'_, 'u> {
    /// The copy that `node` is.
    pub fn spelled_copy<'n>(&self, node: &'n Node<'u>) -> Option<SpelledCopy<'n, 'u>> {
        let node = node.unwrapped();
        if !self.are_wanted || !self.eligibility.options.refs || !node.ty().is_class() {
            return None;
        }
        let copy = match node.kind() {
            CXCursor_CXXFunctionalCastExpr | CXCursor_CXXStaticCastExpr => self.cast_copy(node),
            CXCursor_ConditionalOperator => self.copy_or_empty(node),
            CXCursor_CallExpr if node.callee()?.is_constructor() => self.range_copy(node),
            CXCursor_CallExpr => self.any_copy(node),
            _ => None,
        };
        copy.filter(|_| self.is_spelled_out(node) && !self.varies_between_builds(self.span_of(node)))
    }

    fn cast_copy<'n>(&self, cast: &'n Node<'u>) -> Option<SpelledCopy<'n, 'u>> {
        let (copier, source) = construction(cast.expressions().next_back()?)?;
        let is_primary = matches!(source.unwrapped().kind(), CXCursor_DeclRefExpr | CXCursor_MemberRefExpr)
            || CallForm::of_call(source.unwrapped()).is_some_and(|form| !form.is_operator);
        let is_primary = is_primary && self.is_spelled_out(source);
        let edits = rewrites::unwrapping_edits(&self.text, self.span_of(cast), self.span_of(source), is_primary)?;
        Some(SpelledCopy { copier, source, edits })
    }

    fn range_copy<'n>(&self, call: &'n Node<'u>) -> Option<SpelledCopy<'n, 'u>> {
        let (ty, form) = (call.ty().remove_cvref(), CallForm::of(call));
        let (&[first, last, ..], 2) = (&form.arguments[..], form.arity()) else { return None };
        let object = |end: &'n Node<'u>, name: &str| {
            let (callee, form) = CallForm::of_direct_call(end.unwrapped())?;
            form.object_node().filter(|_| callee.is_standard() && callee.name().trim_start_matches('c') == name)
        };
        let (source, again) = (object(first, "begin")?, object(last, "end")?);
        // A set that is made from a range gets a comparison of its own.
        let is_sequence = ["std::basic_string", "std::vector", "std::deque", "std::list"];
        if !is_sequence.iter().any(|name| self.tree.is_named(ty, name))
            || source.unwrapped().ty().remove_cvref() != ty
            || !is_fixed_place(source)
            || !self.are_one_place(source, again)
        {
            return None;
        }
        let (whole, name) = (self.span_of(call), self.span_of(source));
        let edits = if self.declared_by(call).is_some_and(|it| self.name_of(it.cursor).start == whole.start) {
            rewrites::truncating_edits(&self.text, name, self.span_of(last))
        } else {
            rewrites::unwrapping_edits(&self.text, whole, name, true)
        };
        Some(SpelledCopy { copier: Copier::Range, source, edits: edits? })
    }

    fn any_copy<'n>(&self, call: &'n Node<'u>) -> Option<SpelledCopy<'n, 'u>> {
        let (callee, form) = CallForm::of_direct_call(call).filter(|(callee, _)| is_any_cast(*callee))?;
        let (name, source) = (self.span_of(call.expressions().next()?), *form.arguments.first()?);
        let edits = rewrites::template_argument_edits(&self.text, name, callee.ty().result().is_const())?;
        Some(SpelledCopy { copier: Copier::AnyCast(call), source, edits })
    }

    /// An arm that is a temporary makes the other one a copy. An empty one can be a variable instead.
    fn copy_or_empty<'n>(&self, choice: &'n Node<'u>) -> Option<SpelledCopy<'n, 'u>> {
        let [_, one, other] = &choice.children[..] else { return None };
        let copies = |(copied, empty): (&'n Node<'u>, &'n Node<'u>)| construction(copied).zip(self.empty_type(empty));
        let (((copier, source), ty), empty) =
            copies((one, other)).zip(Some(other)).or_else(|| copies((other, one)).zip(Some(one)))?;
        let variable = self.declared_by(choice)?;
        let is_its_own = |it: &Node<'u>| matches!(&it.children[..], [only] if only.cursor == variable.cursor);
        let mut statement = None;
        self.subject.walk(&mut |block| {
            let mut statements = block.children.iter().filter(|_| block.kind() == CXCursor_CompoundStmt);
            statement = statement.or(statements.find(|it| it.kind() == CXCursor_DeclStmt && is_its_own(it)));
        });
        let name = format!("no_{}", variable.name());
        let is_free = self.is_free_name(&name);
        let statement = self.span_of(statement.filter(|it| is_free && self.is_spelled_out(it))?);
        let edits = rewrites::empty_value_edits(&self.text, statement, self.span_of(empty), &ty, &name)?;
        Some(SpelledCopy { copier, source, edits })
    }

    /// How to spell the type of `node`, if that makes an empty string or container and runs none of the program's code.
    fn empty_type(&self, node: &Node<'u>) -> Option<String> {
        let made = node.unwrapped();
        let is_cast = made.kind() == CXCursor_CXXFunctionalCastExpr;
        let (constructor, form) =
            CallForm::of_direct_call(if is_cast { made.children.last()?.unwrapped() } else { made })?;
        if !constructor.is_constructor()
            || !self.types.is_any(made.ty(), &[Kind::Text, Kind::Container])
            || !self.is_spelled_out(made)
            || self.runs_written_code(constructor)
        {
            return None;
        }
        let tokens = self.text.within(self.span_of(made));
        let is_text = form.arity() == 1 && is_literal(form.arguments[0]) && self.is_string(made.ty());
        let count = match Vec::from_iter(self.text.words(self.span_of(made)))[..] {
            ["\"\""] if is_text && made.ty().remove_cvref().name().ends_with("<char>") => {
                return Some("std::string".into());
            }
            [_, .., "(", "\"\"", ")"] if is_text => 3,
            [_, .., "(", ")"] | [_, .., "{", "}"] if form.arity() == 0 => 2,
            _ => return None,
        };
        Some(self.text.source.slice(tokens[0].span.to(tokens[tokens.len() - count - 1].span)).into())
    }

    /// The node that has `node` as an operand or an initialiser.
    fn parent_of(&self, node: &Node<'u>) -> Option<&Node<'u>> {
        let mut parent = None;
        self.subject.walk(&mut |it| {
            if it.wrapped().is_none() && it.children.iter().any(|child| std::ptr::eq(child.unwrapped(), node)) {
                parent = Some(it);
            }
        });
        parent
    }

    fn declared_by(&self, initialiser: &Node<'u>) -> Option<&Node<'u>> {
        self.parent_of(initialiser).filter(|it| it.kind() == CXCursor_VarDecl && !it.has_global_storage())
    }

    /// Whether the temporary `node` is used as a const lvalue would be.
    pub fn is_only_read(&self, node: &Node<'u>) -> bool {
        let (node, ty) = (node.unwrapped(), node.ty().remove_cvref());
        let Some(parent) = self.parent_of(node) else { return false };
        let is_library = self.types.is_any(ty, &[Kind::Text, Kind::Container]);
        let is_read_by = |method: Cursor<'u>| {
            let reads = || self.tree.model(method, Some(ty), method.argument_count()).is_some_and(|it| it.only_reads());
            !method.ty().is_rvalue_qualified() && (method.is_const_method() || (is_library && reads()))
        };
        let is_const_lvalue = |to: Type<'u>| to.is_const_reference() && !to.is_rvalue_reference();
        match (parent.kind(), parent.referenced()) {
            (CXCursor_VarDecl, _) => is_const_lvalue(parent.ty()) && !parent.has_global_storage(),
            (CXCursor_CXXForRangeStmt, _) => is_library,
            (CXCursor_MemberRefExpr, Some(member)) if member.kind() == CXCursor_FieldDecl => {
                member.ty().is_non_pointer_scalar()
            }
            (CXCursor_MemberRefExpr, Some(member)) => is_read_by(member),
            (CXCursor_CallExpr, Some(callee)) if callee.is_function() => {
                let form = CallForm::of(parent);
                match form.arguments.iter().position(|it| std::ptr::eq(it.unwrapped(), node)) {
                    Some(position) => form.parameters().get(position).copied().is_some_and(is_const_lvalue),
                    None => is_read_by(callee),
                }
            }
            _ => false,
        }
    }

    /// The temporary `node` is `copy`, and is only read.
    pub fn temporary_as_reference(&self, node: &Node<'u>, copy: SpelledCopy<'_, 'u>) -> Option<Candidate<'u>> {
        let (node, is_whole) = (node.unwrapped(), self.copies_whole(&copy));
        self.check_reference(node.cursor, node.ty(), is_whole)?.ok()?;
        // A `?:` may begin with the name of another site.
        let span = self.declared_by(node).map_or(self.span_of(node), |variable| self.name_of(variable.cursor));
        let mut candidate = self.rewrite(Rewrite::Temporary, node.cursor, span, copy.edits);
        self.doubt_slicing(&mut candidate, is_whole);
        Some(candidate)
    }

    pub(super) fn copies_whole(&self, copy: &SpelledCopy<'_, 'u>) -> bool {
        matches!(copy.copier, Copier::AnyCast(_)) || self.is_complete_object(copy.source.unwrapped())
    }
}

/// Whether `function` is the `any_cast` that copies what an lvalue holds.
pub(crate) fn is_any_cast(function: Cursor<'_>) -> bool {
    function.ty().result().is_class()
        && function.name() == "any_cast"
        && function.is_standard()
        && matches!(function.ty().parameters()[..], [any] if any.kind() == CXType_LValueReference)
}

/// The copy construction that `node` is, and its source.
fn construction<'n, 'u>(node: &'n Node<'u>) -> Option<(Copier<'n, 'u>, &'n Node<'u>)> {
    let (_, form) = CallForm::of_direct_call(node.unwrapped()).filter(|(callee, _)| callee.is_copy_constructor())?;
    Some((Copier::Constructor(node.unwrapped()), *form.arguments.first()?))
}
