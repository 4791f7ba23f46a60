//! Hard and weighted clauses over Boolean variables.

/// A variable or its negation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Literal {
    /// The variable's index. Variable 0 is always true, and is in no clause.
    pub variable: usize,
    /// The value that makes the literal hold.
    pub value: bool,
}

pub(super) const TRUE: Literal = Literal { variable: 0, value: true };
pub(super) const FALSE: Literal = Literal { variable: 0, value: false };

impl Literal {
    /// Whether it holds where each variable has its value in `assignment`.
    pub fn holds(self, assignment: &[bool]) -> bool {
        assignment[self.variable] == self.value
    }

    pub(super) fn constant(value: bool) -> Self {
        Literal { variable: 0, value }
    }
}

impl std::ops::Not for Literal {
    type Output = Literal;

    fn not(self) -> Literal {
        Literal { value: !self.value, ..self }
    }
}

/// Disjunctions of literals.
#[derive(Clone, Debug)]
pub struct Clauses {
    /// A value for each variable that changes nothing in the program.
    pub plain: Vec<bool>,
    /// Each clause with the cost of breaking it, or `None` if it must hold.
    pub all: Vec<(Vec<Literal>, Option<u64>)>,
}

impl Default for Clauses {
    fn default() -> Self {
        Clauses { plain: vec![true], all: Vec::new() }
    }
}

impl Clauses {
    pub(super) fn variable(&mut self, plain: bool) -> Literal {
        self.plain.push(plain);
        Literal { variable: self.plain.len() - 1, value: true }
    }

    pub(super) fn require(&mut self, clause: impl IntoIterator<Item = Literal>) {
        self.add(clause, None);
    }

    pub(super) fn prefer(&mut self, clause: impl IntoIterator<Item = Literal>, weight: u64) {
        self.add(clause, Some(weight));
    }

    /// A clause of constants alone is about what the user wrote, which has been checked already.
    fn add(&mut self, clause: impl IntoIterator<Item = Literal>, weight: Option<u64>) {
        let clause: Vec<Literal> = clause.into_iter().filter(|&literal| literal != FALSE).collect();
        if !clause.is_empty() && !clause.contains(&TRUE) {
            self.all.push((clause, weight));
        }
    }
}
