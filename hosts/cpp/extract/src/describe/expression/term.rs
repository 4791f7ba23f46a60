//! The exact value of an expression over tracked variables. A constant counts only if no build can give it another.

use clang_sys::*;
use sysm_base::flow::{Bounds, Comparison, Scalar, Term};

use super::number::comparison_of;
use crate::describe::Describer;
use crate::tree::{Cursor, Node, Type, bounds_of};

pub(super) fn compare(comparison: Comparison, left: Term, right: Term) -> Term {
    Term::Compare(comparison, Box::new(Term::Sum(vec![(1, left), (-1, right)])))
}

fn wrapped(ty: Type<'_>, multiples: Vec<(i64, Term)>) -> Option<Term> {
    let bounds = bounds_of(ty).filter(|_| ty.kind() != CXType_Bool)?;
    Some(Term::Wrapped(bounds, Box::new(Term::Sum(multiples))))
}

impl<'u> Describer<'_, 'u> {
    /// A condition that is tested here, if it says something of a variable.
    pub fn tested(&self, condition: impl FnOnce() -> Option<Term>) -> Option<Term> {
        if !self.is_in_order() || self.conditions.tracked.scalars.is_empty() {
            return None;
        }
        condition().filter(|condition| !condition.scalars().is_empty())
    }

    pub fn term(&self, node: &Node<'u>) -> Option<Term> {
        if !self.is_spelled_out(node) {
            return None;
        }
        let (ty, span) = (node.ty(), self.span_of(node));
        match (node.kind(), &node.children[..]) {
            (CXCursor_ParenExpr, [inner]) => self.term(inner),
            (CXCursor_UnexposedExpr, [inner]) if self.span_of(inner) == span => self.converted_term(inner, ty),
            (CXCursor_DeclRefExpr, []) => match node.referenced()? {
                named if named.kind() == CXCursor_EnumConstantDecl => self.enumerator(node, named),
                named => self.conditions.tracked.scalars.get(&named).copied().map(Term::Scalar),
            },
            (CXCursor_IntegerLiteral | CXCursor_CXXBoolLiteralExpr | CXCursor_CXXNullPtrLiteralExpr, []) => {
                self.literal_value(node).map(Term::Constant)
            }
            (CXCursor_UnaryOperator, [operand]) => match node.unary_operator() {
                CXUnaryOperator_LNot => Some(Term::Compare(Comparison::Equal, Box::new(self.term(operand)?))),
                CXUnaryOperator_Minus => wrapped(ty, vec![(-1, self.term(operand)?)]),
                _ => None,
            },
            (CXCursor_BinaryOperator, [left, right]) if self.has_own_operator(node) => {
                self.operation(node, left, right)
            }
            _ => None,
        }
    }

    pub fn assigned_term(&self, target: Scalar, assignment: &Node<'u>) -> Option<Term> {
        let step = |sign, amount| wrapped(assignment.ty(), vec![(1, Term::Scalar(target)), (sign, amount)]);
        if !self.is_spelled_out(assignment) || !self.has_own_operator(assignment) {
            return None;
        }
        match (&assignment.children[..], assignment.binary_operator(), assignment.unary_operator()) {
            ([_, value], CXBinaryOperator_Assign, _) => self.term(value),
            ([_, amount], CXBinaryOperator_AddAssign, _) => step(1, self.term(amount)?),
            ([_, amount], CXBinaryOperator_SubAssign, _) => step(-1, self.term(amount)?),
            ([_], _, CXUnaryOperator_PreInc | CXUnaryOperator_PostInc) => step(1, Term::Constant(1)),
            ([_], _, CXUnaryOperator_PreDec | CXUnaryOperator_PostDec) => step(-1, Term::Constant(1)),
            _ => None,
        }
    }

    fn operation(&self, node: &Node<'u>, left: &Node<'u>, right: &Node<'u>) -> Option<Term> {
        let (operator, ty, terms) = (node.binary_operator(), node.ty(), [left, right].map(|side| self.term(side)));
        if ty.kind() == CXType_Bool && matches!(operator, CXBinaryOperator_LAnd | CXBinaryOperator_LOr) {
            let [left, right] = terms.map(|term| term.unwrap_or(Term::Unknown));
            return Some(Term::If(Box::new(match operator {
                CXBinaryOperator_LAnd => [left, right, Term::Constant(0)],
                _ => [left, Term::Constant(1), right],
            })));
        }
        let [Some(one), Some(other)] = terms else { return None };
        match (operator, comparison_of(operator)) {
            // All that is known of a pointer is whether it is null.
            (CXBinaryOperator_EQ | CXBinaryOperator_NE, Some(comparison)) if left.ty().is_pointer() => {
                [&one, &other].contains(&&Term::Constant(0)).then(|| compare(comparison, one, other))
            }
            _ if !left.ty().is_integer() || !right.ty().is_integer() => None,
            (_, Some(comparison)) => Some(compare(comparison, one, other)),
            (CXBinaryOperator_Add, _) => wrapped(ty, vec![(1, one), (1, other)]),
            (CXBinaryOperator_Sub, _) => wrapped(ty, vec![(1, one), (-1, other)]),
            (CXBinaryOperator_Mul..=CXBinaryOperator_Shr | CXBinaryOperator_And..=CXBinaryOperator_Or, _) => {
                Some(Term::Opaque(format!("operator {operator} of {:?}", bounds_of(ty)?), vec![one, other]))
            }
            _ => None,
        }
    }

    /// `inner`, implicitly converted to the type `to`.
    fn converted_term(&self, inner: &Node<'u>, to: Type<'u>) -> Option<Term> {
        let (term, from) = (self.term(inner)?, inner.ty());
        if from.remove_cvref() == to.remove_cvref() || (from.kind() == CXType_NullPtr && to.is_pointer()) {
            return Some(term);
        } else if to.kind() == CXType_Bool {
            return Some(Term::Compare(Comparison::Unequal, Box::new(term)));
        }
        let bounds = bounds_of(to).filter(|_| from.is_integer())?;
        let fits = |own: Bounds| bounds.least <= own.least && own.greatest <= bounds.greatest;
        Some(if bounds_of(from).is_some_and(fits) { term } else { Term::Wrapped(bounds, Box::new(term)) })
    }

    /// An enumerator whose value may differ is at least the same at each mention.
    fn enumerator(&self, name: &Node<'u>, enumerator: Cursor<'u>) -> Option<Term> {
        if !self.always_names(name, enumerator) {
            return None;
        }
        let value = name.integer().filter(|&value| value >= 0 && self.has_fixed_values(enumerator) == Some(true));
        Some(value.map_or_else(|| Term::Opaque(enumerator.unique_name(), Vec::new()), Term::Constant))
    }
}
