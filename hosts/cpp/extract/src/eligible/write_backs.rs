//! Copies that are changed and then stored back where they came from:
//!
//! ```cpp
//! auto rows = table[key];  // auto& rows = table[key];
//! rows.push_back(row);     // rows.push_back(row);
//! table[key] = rows;
//! ```
//!
//! The statements between may change only the copy, and may fail only for want of memory, so that the store is certain.

use clang_sys::*;
use sysm_base::{Reason, Span};
use sysm_models::Kind;

use crate::body::Rewrite;
use crate::eligible::{Candidate, Sites, hold_back};
use crate::spell::{self, rewrites};
use crate::tree::{CallForm, Cursor, Node, is_fixed_place};

/// These may be given a part of their own object.
const ADDERS: &[&str] = &["push_back", "push_front", "push", "emplace_back", "insert", "append", "operator+="];

const OTHER_CHANGES: &[&str] = &["operator=", "clear", "pop_back", "pop_front", "pop"];

pub(crate) struct WriteBack<'u> {
    pub candidate: Candidate<'u>,
    pub variable: Cursor<'u>,
    /// The index of the first statement that must not read the original.
    pub first_guarded: usize,
    /// The index of the statement that stores the copy.
    pub store: usize,
}

impl<'u> Sites<'_, 'u> {
    /// The copy that the first of `statements` declares, if a later one stores it back.
    pub fn write_back(&self, statements: &[Node<'u>]) -> Option<WriteBack<'u>> {
        let (declaration, rest) = statements.split_first().filter(|_| self.are_wanted)?;
        let (CXCursor_DeclStmt, [variable]) = (declaration.kind(), &declaration.children[..]) else { return None };
        let copy = variable.expressions().next_back().filter(|_| variable.kind() == CXCursor_VarDecl)?.unwrapped();
        let place = copy.expressions().next().filter(|_| copy.callee().is_some_and(Cursor::is_copy_constructor))?;
        let (ty, variable) = (variable.ty(), variable.cursor);
        let count = rest.iter().take_while(|it| self.only_changes(it, variable)).count();
        let store = rest.get(count).filter(|_| count > 0)?.unwrapped();
        let [target, value] = self.assignment(store)?;
        let moved = CallForm::of_call(value.unwrapped())
            .filter(|form| self.tree.model_of_call(form).is_some_and(|model| model.casts))
            .and_then(|form| form.arguments.first().copied());
        let (traits, scope) = (self.types.traits(ty), self.scope_of(self.span_of(declaration)));
        let afterwards = Span::new(self.span_of(store).end.min(scope.end), scope.end);
        let mentions: usize = rest[..=count].iter().map(|it| it.mentions_of(variable)).sum();
        if moved.unwrap_or(value).unwrapped().named() != Some(variable)
            || !self.are_one_place(target, place)
            || mentions != self.subject.mentions_of(variable)
            || traits.shares
            || traits.destructor_has_side_effects
            || self.has_word(afterwards, &variable.name())
            || self.varies_between_builds(scope)
        {
            return None;
        }
        let mut edits = spell::mutable_reference_edits(self, variable)?;
        edits.push(rewrites::statement_removal(&self.text, self.span_of(store))?);
        let mut candidate = self.rewrite(Rewrite::WriteBack, variable, self.span_of(store), edits);
        hold_back(&mut candidate.site, [(self.text.pragmas.keeps(self.name_of(variable).start), Reason::Kept)]);
        let adds_first = CallForm::of_direct_call(rest[0].unwrapped()).is_some_and(|(callee, form)| {
            ADDERS.contains(&&*callee.name())
                && form.object_node().is_some_and(is_fixed_place)
                && !self.types.may_own_its_like(ty)
        });
        Some(WriteBack { candidate, variable, first_guarded: 1 + usize::from(adds_first), store: count + 1 })
    }

    fn only_changes(&self, statement: &Node<'u>, variable: Cursor<'u>) -> bool {
        let (node, changes) = (statement.unwrapped(), |it: &Node<'u>| self.only_changes(it, variable));
        match (node.kind(), &node.children[..]) {
            (CXCursor_CompoundStmt, parts) => parts.iter().all(changes),
            (CXCursor_IfStmt, [test, branches @ ..]) => self.is_inert(test) && branches.iter().all(changes),
            (CXCursor_BinaryOperator | CXCursor_CompoundAssignOperator, [left, right]) => {
                (CXBinaryOperator_Assign..=CXBinaryOperator_OrAssign).contains(&node.binary_operator())
                    && self.lies_in(left, variable)
                    && self.is_inert(right)
            }
            (CXCursor_UnaryOperator, [operand]) => {
                (CXUnaryOperator_PostInc..=CXUnaryOperator_PreDec).contains(&node.unary_operator())
                    && self.lies_in(operand, variable)
            }
            _ => CallForm::of_direct_call(node).is_some_and(|(callee, form)| {
                let name = callee.name();
                (ADDERS.contains(&&*name) || OTHER_CHANGES.contains(&&*name))
                    && form.arity() <= 1
                    && self.is_method_within(callee, &form, variable)
            }),
        }
    }

    /// Whether `node` is `variable`, or a part that it owns.
    fn lies_in(&self, node: &Node<'u>, variable: Cursor<'u>) -> bool {
        let node = node.unwrapped();
        match (node.kind(), node.referenced(), &node.children[..]) {
            (CXCursor_MemberRefExpr, Some(field), [base]) if field.kind() == CXCursor_FieldDecl => {
                !field.ty().is_reference() && base.ty().is_class() && self.lies_in(base, variable)
            }
            (CXCursor_CallExpr, Some(callee), _) => {
                matches!(&*callee.name(), "operator[]" | "front" | "back")
                    && self.is_method_within(callee, &CallForm::of(node), variable)
            }
            _ => node.named() == Some(variable),
        }
    }

    /// Whether the call is on a standard string or container that lies in `variable`, and has inert arguments.
    fn is_method_within(&self, callee: Cursor<'u>, form: &CallForm<'_, 'u>, variable: Cursor<'u>) -> bool {
        let is_own = |object: &Node<'u>| {
            self.types.is_any(object.unwrapped().ty(), &[Kind::Text, Kind::Container]) && self.lies_in(object, variable)
        };
        callee.is_standard()
            && form.object_node().is_some_and(is_own)
            && form.arguments.iter().all(|argument| self.is_inert(argument))
    }

    /// Whether `node` changes nothing, and can't throw.
    fn is_inert(&self, node: &Node<'u>) -> bool {
        let may_throw = |part: &Node<'u>| part.callee().is_some_and(|it| matches!(&*it.name(), "at" | "value"));
        self.is_repeatable(node) && self.tree.only_reads(node, false) && !node.any(&may_throw)
    }
}
