//! What conditions say about integers. z3 uses that to dismiss alarms, and never to allow an edit.
//!
//! Each variable, field or repeatable expression such as `v.empty()` is a number of its own, which stands until
//! something that it names may have changed.

use clang_sys::*;
use sysm_base::flow::{Comparison, Fact, Scalar, Term};
use sysm_facts::{Hint, Label, Op, Pointer, Symbol};
use sysm_models::Kind;

use crate::describe::{Describer, Value};
use crate::tree::{Cursor, Node};

pub(super) fn comparison_of(operator: CXBinaryOperatorKind) -> Option<Comparison> {
    Some(match operator {
        CXBinaryOperator_EQ => Comparison::Equal,
        CXBinaryOperator_NE => Comparison::Unequal,
        CXBinaryOperator_LT => Comparison::Less,
        CXBinaryOperator_LE => Comparison::AtMost,
        CXBinaryOperator_GT => Comparison::Greater,
        CXBinaryOperator_GE => Comparison::AtLeast,
        _ => return None,
    })
}

impl<'u> Describer<'_, 'u> {
    pub fn comparison(&mut self, node: &Node<'u>) -> Option<(Term, Comparison)> {
        if let Some(comparison) = self.compared_objects(node).or_else(|| self.idiom(node)) {
            return Some(comparison);
        }
        let Some(comparison) = comparison_of(node.binary_operator()) else {
            return Some((self.sum(node)?, Comparison::Unequal));
        };
        let [left, right] = &node.children[..] else { return None };
        Some((self.sum(left)?.plus_times(-1, self.sum(right)?), comparison))
    }

    /// `node` as a sum of numbers and a constant, where it is one and the function may have alarms.
    pub fn sum(&mut self, node: &Node<'u>) -> Option<Term> {
        if !self.has_moves {
            return None;
        }
        if node.ty().is_floating() {
            let variable = Some(node.unwrapped()).filter(|it| it.ty().is_floating());
            return node.real().map(|it| Term::Constant(rank(it))).or_else(|| self.number(variable?).map(Term::Scalar));
        }
        let node = node.unwrapped();
        let is_constant = node.referenced().is_some_and(|named| {
            named.kind() == CXCursor_EnumConstantDecl || (named.has_global_storage() && named.ty().is_const())
        });
        match (node.kind(), &node.children[..], node.binary_operator()) {
            (CXCursor_CXXNullPtrLiteralExpr, ..) => Some(Term::Constant(0)),
            (CXCursor_IntegerLiteral | CXCursor_CXXBoolLiteralExpr | CXCursor_CharacterLiteral, ..) => {
                Some(Term::Constant(node.integer()?))
            }
            (CXCursor_DeclRefExpr, ..) if is_constant => Some(Term::Constant(node.integer()?)),
            (CXCursor_BinaryOperator, [left, right], CXBinaryOperator_Add) => {
                Some(self.sum(left)?.plus_times(1, self.sum(right)?))
            }
            (CXCursor_BinaryOperator, [left, right], CXBinaryOperator_Sub) => {
                Some(self.sum(left)?.plus_times(-1, self.sum(right)?))
            }
            // The operand has been incremented or decremented by now.
            (CXCursor_UnaryOperator, [operand], _) if let Some(back) = step_back(node) => {
                Some(self.sum(operand)?.plus(back))
            }
            (CXCursor_CXXStaticCastExpr | CXCursor_CStyleCastExpr | CXCursor_CXXFunctionalCastExpr, [.., inner], _)
                if [node, inner].iter().all(|it| it.ty().is_integer() && it.ty().kind() != CXType_Bool) =>
            {
                self.sum(inner)
            }
            (CXCursor_CXXNewExpr, ..) => Some(Term::Constant(1)),
            _ => self.emptiness(node).or_else(|| self.number(node).map(Term::Scalar)),
        }
    }

    /// A distinct constant for each `name`.
    pub fn literal(&mut self, name: String) -> i64 {
        let literals = &mut self.conditions.literals;
        let index = literals.iter().position(|known| *known == name).unwrap_or(literals.len());
        literals.extend((index == literals.len()).then_some(name));
        index as i64 + 1
    }

    pub fn number(&mut self, node: &Node<'u>) -> Option<Scalar> {
        match self.counted_by(node.unwrapped()) {
            Some(object) => self.count_of(object),
            None => self.spelled_number(node.unwrapped(), false),
        }
    }

    /// How many values `object` holds.
    pub fn count_of(&mut self, object: &Node<'u>) -> Option<Scalar> {
        self.spelled_number(object, true)
    }

    fn spelled_number(&mut self, node: &Node<'u>, is_count: bool) -> Option<Scalar> {
        if !self.has_moves || !self.is_spelled_out(node) || node.ty().is_volatile() || !self.tree.only_reads(node, true)
        {
            return None;
        }
        let (mut named, mut is_followed) = (Vec::new(), true);
        node.walk(&mut |part| match (part.kind(), part.referenced()) {
            (CXCursor_DeclRefExpr, Some(variable)) if let Some(at) = self.names.address_of(variable) => {
                let shape = self.types.shape(variable.ty());
                named.push((at, variable.ty().remove_cvref().is_pointer() || shape.is_smart_pointer()));
            }
            (CXCursor_DeclRefExpr, Some(other)) => {
                is_followed &= other.kind() != CXCursor_VarDecl || other.ty().is_const()
            }
            (CXCursor_MemberRefExpr | CXCursor_CXXThisExpr, _) if part.children.is_empty() => {
                named.extend(self.names.this.and_then(Value::at).map(|at| (at, false)));
            }
            _ => {}
        });
        let key = (self.spelling(self.span_of(node)), Vec::from_iter(named.iter().map(|&(at, _)| at)), is_count);
        if !is_followed || named.is_empty() {
            return None;
        } else if let Some(&known) = self.conditions.known.get(&key) {
            return Some(known);
        }
        let span = self.span_of(node);
        let depends_on = match self.path(node) {
            Some(at) => vec![at],
            None => {
                named.into_iter().map(|(at, is_pointer)| if is_pointer { self.reach(at, span) } else { at }).collect()
            }
        };
        Some(self.new_number(key, depends_on))
    }

    /// The address of a variable, or of a field of one.
    pub fn path(&mut self, node: &Node<'u>) -> Option<Pointer> {
        let named = node.unwrapped().referenced()?;
        match node.unwrapped().kind() {
            CXCursor_DeclRefExpr => self.names.address_of(named),
            CXCursor_MemberRefExpr if named.kind() == CXCursor_FieldDecl && !named.ty().is_reference() => {
                let owner = match node.unwrapped().expressions().next() {
                    None => self.names.this?.at()?,
                    Some(base) => self.path(base).filter(|_| base.ty().is_class())?,
                };
                Some(self.field(owner, named, self.span_of(node)))
            }
            _ => None,
        }
    }

    /// The value that a compound assignment by `operator` gives to `left`.
    pub fn updated(&mut self, left: &Node<'u>, operator: CXBinaryOperatorKind, right: &Node<'u>) -> Option<Term> {
        let sign = match operator {
            CXBinaryOperator_AddAssign => 1,
            CXBinaryOperator_SubAssign => -1,
            _ => return None,
        };
        Some(self.sum(left).filter(|_| right.ty().is_integer())?.plus_times(sign, self.sum(right)?))
    }

    /// Writes the number or the pointer `target`, which `node` spells.
    pub fn assign_number(&mut self, node: &Node<'u>, target: Value, next: Option<Term>) {
        self.note_change(node.cursor);
        self.hint_next_value(node, next);
        if let Some(at) = target.at()
            && (self.has_moves || !self.is_own_scalar(target))
        {
            self.write(at, node.ty(), self.span_of(node));
        }
    }

    /// Records the value that the next write or call gives to the number that `node` spells.
    pub fn hint_next_value(&mut self, node: &Node<'u>, next: Option<Term>) {
        if let Some((next, number)) = next.and_then(|next| Some((next, self.number(node)?))) {
            self.push(Op::Hint(Hint::Becomes(Box::new((number, next)))), self.span_of(node));
        }
    }

    pub fn define_number(&mut self, variable: Cursor<'u>, initialiser: &Node<'u>) {
        self.note_change(variable);
        if self.has_moves && variable.ty().is_class() {
            self.define_count(variable, initialiser);
            self.hold_lambda(variable, initialiser);
        } else if self.has_moves {
            let value = self.sum(initialiser).filter(|_| variable.ty().is_integer() || variable.ty().is_pointer());
            self.set_variable(variable, value);
        }
    }

    pub fn set_variable(&mut self, variable: Cursor<'u>, value: Option<Term>) {
        let (Some(at), span) = (self.names.variables[&variable].at(), self.name_of(variable)) else { return };
        if let Some((value, number)) = value.and_then(|value| Some((value, self.number_of_variable(variable, false)?)))
        {
            self.push(Op::Hint(Hint::Becomes(Box::new((number, value)))), span);
        }
        self.push(Op::Write { at, ty: Symbol::ANY }, span);
    }

    pub fn number_of_variable(&mut self, variable: Cursor<'u>, is_count: bool) -> Option<Scalar> {
        let at = self.names.address_of(variable)?;
        let key = (variable.name(), vec![at], is_count);
        Some(self.conditions.known.get(&key).copied().unwrap_or_else(|| self.new_number(key, vec![at])))
    }

    fn new_number(&mut self, key: (String, Vec<Pointer>, bool), depends_on: Vec<Pointer>) -> Scalar {
        let number = self.facts.number(depends_on, key.2);
        *self.conditions.known.entry(key).or_insert(number)
    }

    /// An `==` or a `!=` of the library's between an object and null, a string and a literal, or two iterators.
    fn compared_objects(&mut self, node: &Node<'u>) -> Option<(Term, Comparison)> {
        let callee = node.callee().filter(|callee| self.has_moves && callee.is_standard())?;
        let comparison = match &*callee.name() {
            "operator==" => Comparison::Equal,
            "operator!=" => Comparison::Unequal,
            _ => return None,
        };
        let [object, _, literal] = &node.children[..] else { return None };
        let constant = match literal.unwrapped().kind() {
            _ if self.is_null(literal) => 0,
            CXCursor_StringLiteral => self.literal(literal.unwrapped().name()),
            _ if self.types.is(object.ty(), Kind::View) => {
                return Some((self.position(object)?.plus_times(-1, self.position(literal)?), comparison));
            }
            _ => return None,
        };
        Some((Term::Scalar(self.number(object)?).plus(-constant), comparison))
    }

    fn position(&mut self, iterator: &Node<'u>) -> Option<Term> {
        let iterator = iterator.unwrapped();
        let callee = iterator.callee().filter(|callee| callee.is_standard());
        match (&*callee.map(Cursor::name).unwrap_or_default(), &iterator.children[..]) {
            (_, [copied]) if callee.is_some_and(Cursor::is_copy_constructor) => self.position(copied),
            ("next", [_, from, step]) if step.is_default_argument() => Some(self.position(from)?.plus(1)),
            ("prev", [_, from, step]) if step.is_default_argument() => Some(self.position(from)?.plus(-1)),
            ("operator+", [from, _, step]) => Some(self.position(from)?.plus(step.integer()?)),
            ("operator-", [from, _, step]) => Some(self.position(from)?.plus(step.integer()?.checked_neg()?)),
            _ => self.number(iterator).map(Term::Scalar),
        }
    }

    /// Goes on where a condition holds, and to `otherwise` where it doesn't. For alarms it is the `comparison`, which is
    /// taken to keep its value, and for edits the `exact` term.
    pub fn branch_on(&mut self, comparison: Option<(Term, Comparison)>, exact: Option<Term>, otherwise: Label) {
        if comparison.is_none() && exact.is_none() {
            return self.facts.branch(otherwise);
        }
        let (holds, span) = (self.facts.label(), self.span);
        let assume = |this: &mut Self, truth| {
            let hint = comparison.clone().map(|(sum, comparison)| Op::Hint(Hint::holds(sum, comparison, truth)));
            let fact = exact.clone().map(|term| Op::Fact(Box::new(Fact::Holds(term, truth))));
            hint.into_iter().chain(fact).for_each(|op| this.push(op, span));
        };
        self.facts.branch(holds);
        assume(self, false);
        self.facts.jump(otherwise);
        self.facts.place(holds);
        assume(self, true);
    }
}

/// An integer that is in the same order among others as `real` is among floating-point numbers.
fn rank(real: f64) -> i64 {
    let size = (real.abs().to_bits() >> 2) as i64;
    if real < 0.0 { -size } else { size }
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
