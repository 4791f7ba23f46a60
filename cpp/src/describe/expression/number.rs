//! What conditions say about integers. z3 uses that to dismiss alarms, and never to allow an edit.
//!
//! Each variable, field or repeatable expression such as `v.empty()` is a number of its own, which stands until
//! something that it names may have changed.

use clang_sys::*;
use rustc_hash::FxHashMap;
use sysm_facts::{Comparison, Hint, Number, Op, Path, Pointer, Sum, Symbol};
use sysm_models::Kind;

use crate::clang::{Cursor, Node};
use crate::describe::Describer;
use crate::describe::value::Value;

/// By their spellings and the variables that they name.
#[derive(Default)]
pub(in crate::describe) struct Numbers(FxHashMap<(String, Vec<Pointer>), u32>);

impl<'u> Describer<'_, 'u> {
    pub(super) fn comparison(&mut self, node: &Node<'u>) -> Option<(Sum, Comparison)> {
        if let Some(comparison) = self.compared_objects(node).or_else(|| self.idiom(node)) {
            return Some(comparison);
        }
        let comparison = match node.binary_operator() {
            CXBinaryOperator_EQ => Comparison::Equal,
            CXBinaryOperator_NE => Comparison::Unequal,
            CXBinaryOperator_LT => Comparison::Less,
            CXBinaryOperator_LE => Comparison::AtMost,
            CXBinaryOperator_GT => Comparison::Greater,
            CXBinaryOperator_GE => Comparison::AtLeast,
            _ => return Some((self.sum(node)?, Comparison::Unequal)),
        };
        let [left, right] = &node.children[..] else { return None };
        Some((self.sum(left)?.plus_times(-1, self.sum(right)?), comparison))
    }

    /// `node` as a sum of numbers and a constant, where it is one and the function may have alarms.
    pub(in crate::describe) fn sum(&mut self, node: &Node<'u>) -> Option<Sum> {
        if !self.has_moves {
            return None;
        }
        let node = node.unwrapped();
        let is_constant = node.referenced().is_some_and(|named| {
            named.kind() == CXCursor_EnumConstantDecl || (named.has_global_storage() && named.ty().is_const())
        });
        match (node.kind(), &node.children[..], node.binary_operator()) {
            (CXCursor_CXXNullPtrLiteralExpr, ..) => Some(Sum::default()),
            (CXCursor_IntegerLiteral | CXCursor_CXXBoolLiteralExpr | CXCursor_CharacterLiteral, ..) => {
                Some(Sum::default().plus(node.integer()?))
            }
            (CXCursor_DeclRefExpr, ..) if is_constant => Some(Sum::default().plus(node.integer()?)),
            (CXCursor_BinaryOperator, [left, right], operator @ (CXBinaryOperator_Add | CXBinaryOperator_Sub)) => Some(
                self.sum(left)?.plus_times(if operator == CXBinaryOperator_Add { 1 } else { -1 }, self.sum(right)?),
            ),
            // The operand has been incremented or decremented by now.
            (CXCursor_UnaryOperator, [operand], _) if let Some(back) = step_back(node) => {
                Some(self.sum(operand)?.plus(back))
            }
            _ => self.number(node).map(Sum::of),
        }
    }

    /// A distinct constant for each `name`.
    pub(super) fn literal(&mut self, name: String) -> i64 {
        let literals = self.numbers.0.len() as u32;
        i64::from(*self.numbers.0.entry((name, Vec::new())).or_insert(literals))
    }

    pub(in crate::describe) fn number(&mut self, node: &Node<'u>) -> Option<u32> {
        let node = node.unwrapped();
        if !self.has_moves
            || !self.is_spelled_out(node)
            || node.ty().is_volatile()
            || !self.context.only_reads(node, true)
        {
            return None;
        }
        let (mut named, mut is_followed) = (Vec::new(), true);
        node.walk(&mut |part| match (part.kind(), part.referenced()) {
            (CXCursor_DeclRefExpr, Some(variable))
                if let Some(at) = self.variables.get(&variable).and_then(|value| value.at()) =>
            {
                let shape = self.context.types.shape(variable.ty());
                named.push((at, variable.ty().remove_cvref().is_pointer() || shape.is_smart_pointer()));
            }
            (CXCursor_DeclRefExpr, Some(other)) => {
                is_followed &= other.kind() != CXCursor_VarDecl || other.ty().is_const()
            }
            (CXCursor_MemberRefExpr | CXCursor_CXXThisExpr, _) if part.children.is_empty() => {
                named.extend(self.this.and_then(Value::at).map(|at| (at, false)));
            }
            _ => {}
        });
        let words: String = self.text.words(self.span_of(node)).collect();
        let key = (words.trim_end_matches(".has_value()").to_owned(), Vec::from_iter(named.iter().map(|&(at, _)| at)));
        if !is_followed || named.is_empty() {
            return None;
        } else if let Some(&known) = self.numbers.0.get(&key) {
            return Some(known);
        }
        let span = self.span_of(node);
        let depends_on = match self.path(node) {
            Some(at) => vec![at],
            None => named
                .into_iter()
                .map(|(at, is_pointer)| if is_pointer { self.follow(at, Path::Reach, span) } else { at })
                .collect(),
        };
        let number = self.facts.number(Number::new(key.0.clone(), depends_on));
        self.numbers.0.insert(key, number);
        Some(number)
    }

    /// The address of a variable, or of a field of one.
    pub(in crate::describe) fn path(&mut self, node: &Node<'u>) -> Option<Pointer> {
        let named = node.unwrapped().referenced()?;
        match node.unwrapped().kind() {
            CXCursor_DeclRefExpr => self.variables.get(&named)?.at(),
            CXCursor_MemberRefExpr if named.kind() == CXCursor_FieldDecl && named.ty().referent().is_none() => {
                let owner = match node.unwrapped().expressions().next() {
                    None => self.this?.at()?,
                    Some(base) => self.path(base).filter(|_| base.ty().is_class())?,
                };
                Some(self.field(owner, named, self.span_of(node)))
            }
            _ => None,
        }
    }

    /// Writes the number or the pointer `target`, which `node` spells.
    pub(super) fn assign_number(&mut self, node: &Node<'u>, target: Value, next: Option<Sum>) {
        self.hint_next_value(node, next);
        if let Some(at) = target.at()
            && (self.has_moves || !self.is_own_scalar(target))
        {
            self.write(at, node.ty(), self.span_of(node));
        }
    }

    /// Records the value that the next write or call gives to the number that `node` spells.
    pub(in crate::describe) fn hint_next_value(&mut self, node: &Node<'u>, next: Option<Sum>) {
        if let Some((next, number)) = next.and_then(|next| Some((next, self.number(node)?))) {
            self.push(Op::Hint(Hint::Becomes(number, next)), self.span_of(node));
        }
    }

    pub(in crate::describe) fn define_number(&mut self, variable: Cursor<'u>, initialiser: &Node<'u>) {
        if self.has_moves && !variable.ty().is_class() {
            let value = self.sum(initialiser).filter(|_| variable.ty().is_integer() || variable.ty().is_pointer());
            self.set_variable(variable, value);
        }
    }

    pub(super) fn set_variable(&mut self, variable: Cursor<'u>, value: Option<Sum>) {
        let (Some(at), span) = (self.variables[&variable].at(), self.name_of(variable)) else { return };
        if let Some(value) = value {
            let new = || self.facts.number(Number::new(variable.name(), vec![at]));
            let number = *self.numbers.0.entry((variable.name(), vec![at])).or_insert_with(new);
            self.push(Op::Hint(Hint::Becomes(number, value)), span);
        }
        self.push(Op::Write { at, ty: Symbol::ANY }, span);
    }

    /// An `==` or a `!=` of the library's between an object and null, a string and a literal, or two iterators.
    fn compared_objects(&mut self, node: &Node<'u>) -> Option<(Sum, Comparison)> {
        let callee = node
            .referenced()
            .filter(|callee| self.has_moves && node.kind() == CXCursor_CallExpr && callee.is_standard())?;
        let comparison = match &*callee.name() {
            "operator==" => Comparison::Equal,
            "operator!=" => Comparison::Unequal,
            _ => return None,
        };
        let [object, _, literal] = &node.children[..] else { return None };
        let constant = match literal.unwrapped().kind() {
            CXCursor_CXXNullPtrLiteralExpr => 0,
            CXCursor_StringLiteral => self.literal(literal.unwrapped().name()),
            _ if self.context.types.shape(object.ty()).is(Kind::View) => {
                return Some((self.position(object)?.plus_times(-1, self.position(literal)?), comparison));
            }
            _ => return None,
        };
        Some((Sum::of(self.number(object)?).plus(-constant), comparison))
    }

    fn position(&mut self, iterator: &Node<'u>) -> Option<Sum> {
        let iterator = iterator.unwrapped();
        let callee =
            iterator.referenced().filter(|callee| iterator.kind() == CXCursor_CallExpr && callee.is_standard());
        match (&*callee.map(Cursor::name).unwrap_or_default(), &iterator.children[..]) {
            (_, [copied]) if callee.is_some_and(Cursor::is_copy_constructor) => self.position(copied),
            ("next", [_, from, step]) if step.is_default_argument() => Some(self.position(from)?.plus(1)),
            ("prev", [_, from, step]) if step.is_default_argument() => Some(self.position(from)?.plus(-1)),
            ("operator+", [from, _, step]) => Some(self.position(from)?.plus(step.integer()?)),
            ("operator-", [from, _, step]) => Some(self.position(from)?.plus(step.integer()?.checked_neg()?)),
            _ => self.number(iterator).map(Sum::of),
        }
    }
}

/// The value of an increment or a decrement, minus the new value of its operand.
fn step_back(operator: &Node<'_>) -> Option<i64> {
    match operator.unary_operator() {
        CXUnaryOperator_PreInc | CXUnaryOperator_PreDec => Some(0),
        CXUnaryOperator_PostInc => Some(-1),
        CXUnaryOperator_PostDec => Some(1),
        _ => None,
    }
}
