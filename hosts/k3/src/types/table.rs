//! What is known of the variables in types. A value *flows* to where it is used: an integer may become a real on the
//! way, and a record may lose fields.

use std::cell::Cell;

use sysm_k3_syntax::tree::Annotation;

use super::ty::Type;

/// The most parts that one type may have. A few lines can describe a type of any size.
pub(super) const LARGEST_TYPE: usize = 10_000;

pub(super) struct Mismatch;

#[derive(Default)]
struct Number {
    is_real: bool,
    /// It flows to an integer.
    is_capped: bool,
    /// All that flows into it must be integers, or all reals.
    is_exact: bool,
    /// The numbers that it flows to.
    above: Vec<usize>,
}

#[derive(Default)]
pub(super) struct Table {
    bindings: Vec<Option<Type>>,
    numbers: Vec<Number>,
    /// The parts that the current operation has visited.
    steps: Cell<usize>,
    pub has_overflowed: Cell<bool>,
}

impl Table {
    pub fn variable(&mut self) -> Type {
        self.bindings.push(None);
        Type::Variable(self.bindings.len() - 1)
    }

    /// For the parameter of a function that divides, say, which would else give `7 / 2` a fraction if any call has a real.
    pub fn exact_number(&mut self) -> Type {
        self.number(true)
    }

    fn number(&mut self, is_exact: bool) -> Type {
        self.numbers.push(Number { is_exact, ..Number::default() });
        Type::Number(self.numbers.len() - 1)
    }

    /// The type, unless it is a variable that is bound.
    pub fn head(&self, ty: &Type) -> Type {
        let mut head = ty;
        while let Type::Variable(variable) = head
            && let Some(bound) = &self.bindings[*variable]
        {
            head = bound;
        }
        head.clone()
    }

    /// The type with no variables.
    pub fn ground(&self, ty: &Type) -> Type {
        self.steps.set(0);
        self.ground_part(ty)
    }

    fn ground_part(&self, ty: &Type) -> Type {
        match self.head(ty) {
            _ if !self.step() => Type::Unknown,
            Type::Variable(_) => Type::Unknown,
            Type::Number(number) if self.numbers[number].is_real => Type::Real,
            Type::Number(_) => Type::Int,
            head => head.map(|inner| self.ground_part(inner)),
        }
    }

    fn step(&self) -> bool {
        self.steps.set(self.steps.get() + 1);
        let fits = self.steps.get() <= LARGEST_TYPE;
        self.has_overflowed.set(self.has_overflowed.get() || !fits);
        fits
    }

    pub fn flow(&mut self, from: &Type, to: &Type) -> Result<(), Mismatch> {
        self.steps.set(0);
        self.relate(from, to, false)
    }

    pub fn equate(&mut self, one: &Type, other: &Type) -> Result<(), Mismatch> {
        self.steps.set(0);
        self.relate(one, other, true)
    }

    fn relate(&mut self, from: &Type, to: &Type, is_exact: bool) -> Result<(), Mismatch> {
        use Type::*;
        let holds = |condition: bool| condition.then_some(()).ok_or(Mismatch);
        holds(self.step())?;
        match (&self.head(from), &self.head(to)) {
            (Variable(one), Variable(other)) if one == other => Ok(()),
            (Unknown, _) | (_, Unknown) => Ok(()),
            (&Variable(variable), ty) => self.bind(variable, ty.clone()),
            (ty, &Variable(variable)) => {
                let ty = if is_exact { ty.clone() } else { self.widenable(ty) };
                self.bind(variable, ty)
            }
            (from @ (Int | Real | Number(_)), to @ (Int | Real | Number(_))) => {
                self.order(from, to)?;
                let is_exact = is_exact || matches!(*to, Number(number) if self.numbers[number].is_exact);
                if is_exact { self.order(to, from) } else { Ok(()) }
            }
            (Option(from), Option(to)) => self.relate(&from.ty, &to.ty, is_exact),
            (Indirection(from), Indirection(to)) => self.relate(&from.ty, &to.ty, true),
            (Trigger(from), Trigger(to)) => self.relate(from, to, true),
            (from @ Tuple(_), to @ Tuple(_)) | (from @ Record(_), to @ Record(_)) => {
                holds(from.parts().len() == to.parts().len() || matches!(to, Record(_)) && !is_exact)?;
                to.parts()
                    .iter()
                    .try_for_each(|to| self.relate(&from.part(&to.name).ok_or(Mismatch)?.ty, &to.ty, is_exact))
            }
            (Collection(from, given), Collection(to, wanted)) => {
                let has = |all: &[Annotation], one: &Annotation| all.contains(one);
                holds(wanted.iter().all(|one| has(given, one)) && (given.len() == wanted.len() || !is_exact))?;
                self.relate(from, to, true)
            }
            (Function(takes, gives), Function(is_given, must_give)) => {
                self.relate(is_given, takes, is_exact)?;
                self.relate(gives, must_give, is_exact)
            }
            (from, to) => holds(from == to),
        }
    }

    fn bind(&mut self, variable: usize, ty: Type) -> Result<(), Mismatch> {
        if self.occurs(variable, &ty) {
            return Err(Mismatch);
        }
        self.bindings[variable] = Some(ty);
        Ok(())
    }

    fn occurs(&self, variable: usize, ty: &Type) -> bool {
        let head = self.head(ty);
        !self.step() || head == Type::Variable(variable) || head.inner().iter().any(|it| self.occurs(variable, it))
    }

    /// A type that `ty` flows to, whose integers can still become reals.
    fn widenable(&mut self, ty: &Type) -> Type {
        match self.head(ty) {
            head if !self.step() => head,
            head @ (Type::Int | Type::Number(_)) => self.above(&[head]),
            head @ (Type::Option(_) | Type::Tuple(_) | Type::Record(_)) => head.map(|inner| self.widenable(inner)),
            head => head,
        }
    }

    /// A number that is a real if one of `numbers` is.
    pub fn above(&mut self, numbers: &[Type]) -> Type {
        let above = self.number(false);
        // Nothing caps a new number.
        numbers.iter().for_each(|number| _ = self.order(number, &above));
        above
    }

    fn order(&mut self, from: &Type, to: &Type) -> Result<(), Mismatch> {
        let is_real = match *from {
            Type::Number(from) => {
                let number = &mut self.numbers[from];
                number.is_capped |= *to == Type::Int;
                number.above.extend(if let Type::Number(to) = *to { Some(to) } else { None });
                number.is_real
            }
            _ => *from == Type::Real,
        };
        match *to {
            Type::Int if is_real => Err(Mismatch),
            Type::Number(to) if is_real => self.make_real(to),
            _ => Ok(()),
        }
    }

    /// Changes nothing if it fails, so that the error can show the types.
    fn make_real(&mut self, first: usize) -> Result<(), Mismatch> {
        let (mut rest, mut changed) = (vec![first], Vec::new());
        while let Some(next) = rest.pop() {
            if !std::mem::replace(&mut self.numbers[next].is_real, true) {
                changed.push(next);
                rest.extend(&self.numbers[next].above);
            }
        }
        if changed.iter().any(|&number| self.numbers[number].is_capped) {
            changed.into_iter().for_each(|number| self.numbers[number].is_real = false);
            return Err(Mismatch);
        }
        Ok(())
    }
}
