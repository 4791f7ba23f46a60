//! The nodes of the resolved form, and walks over them.

use sysm_base::Span;
use sysm_base::flow::{Ask, Bid};

use crate::builtin::Builtin;
use crate::syntax::{BinaryOp, UnaryOp};

#[derive(Debug)]
pub struct Resolved<'p> {
    /// The top level, then every function and closure, in source order. Each call of the [library](crate::library) has
    /// a copy of its function, which stands where the call names it.
    pub routines: Vec<Routine<'p>>,
}

impl Resolved<'_> {
    pub fn calls(&self, is_wanted: fn(Builtin) -> bool) -> bool {
        let mut found = false;
        let mut look = |expr: &Expr| found |= matches!(expr.kind, ExprKind::Builtin(_, called) if is_wanted(called));
        self.routines.iter().for_each(|routine| routine.walk(&mut |statement| statement.walk_expressions(&mut look)));
        found
    }

    pub fn index_of(&self, function: FunctionId) -> usize {
        1 + self.routines[1..].partition_point(|routine| routine.span.start < function.0.start)
    }
}

/// A function, by its [`Routine::span`]. A body can thus be resolved without numbering the others.
#[derive(Clone, Copy, Debug)]
pub struct FunctionId(pub Span);

/// One body. A function that reaches its end returns `{}`.
#[derive(Debug)]
pub struct Routine<'p> {
    pub kind: RoutineKind,
    /// A top-level function's name, or a closure's self name.
    pub name: Option<&'p str>,
    pub span: Span,
    /// The first slots of its frame. Those of the top level are the `supply` names.
    pub parameters: Vec<Parameter<'p>>,
    /// The other slots, which start as holes.
    pub locals: Vec<&'p str>,
    /// The fields that its closure is made with.
    pub captures: Vec<&'p str>,
    /// The variables that nothing assigns. Every use of one meets a hole.
    pub unbound: Vec<&'p str>,
    pub statements: Box<[Stmt<'p>]>,
    /// What the top level observes at its end.
    pub demanded: Vec<Expr<'p>>,
    /// Where it names a function of the library.
    pub library_calls: Vec<Span>,
    /// Whether it is a copy of such a function. All its spans are then that of the name in the call.
    pub is_library: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RoutineKind {
    TopLevel,
    Function,
    Closure,
}

#[derive(Clone, Copy, Debug)]
pub struct Parameter<'p> {
    pub name: &'p str,
    pub span: Span,
    pub ask: Ask,
}

/// A variable, or a path of fields below one.
#[derive(Clone, Debug)]
pub struct Place<'p> {
    pub root: Root,
    pub fields: Box<[&'p str]>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Root {
    /// An index into the parameters, followed by the locals.
    Slot(u32),
    /// The running closure, which stays where its caller holds it.
    Closure,
    /// An index into [`Routine::unbound`].
    Unbound(u32),
}

#[derive(Debug)]
pub struct Stmt<'p> {
    pub kind: StmtKind<'p>,
    pub span: Span,
}

#[derive(Debug)]
pub enum StmtKind<'p> {
    Assign(Expr<'p>, Place<'p>),
    Update(Box<Update<'p>>),
    Null(Place<'p>),
    /// Adds a line to the trace, under the [name](crate::token::observed_name) at the expression's span.
    Observe(Expr<'p>),
    Discard(Expr<'p>),
    /// Runs the first arm whose head is true, or else the block.
    If(Box<[Arm<'p>]>, Option<Block<'p>>),
    While(Box<Arm<'p>>),
    /// Takes the arm's head once, and writes an element of it to the place before each round.
    For(Box<Arm<'p>>, Place<'p>),
    Break,
    Continue,
    Return(Expr<'p>),
}

/// An assignment to a part of a place that is reached by index. The indices run first, then the part is read if there
/// is an operator, then the value runs, and last the part is found again and overwritten. The place must then be
/// intact, and changes as if it were called.
#[derive(Debug)]
pub struct Update<'p> {
    pub place: Place<'p>,
    /// The first is an index.
    pub selectors: Box<[Selector<'p>]>,
    /// With one, the value is read and not taken.
    pub operator: Option<BinaryOp>,
    pub value: Expr<'p>,
}

#[derive(Debug)]
pub struct Selector<'p> {
    pub kind: SelectorKind<'p>,
    /// The selection up to here.
    pub span: Span,
}

#[derive(Debug)]
pub enum SelectorKind<'p> {
    Field(&'p str),
    /// An operand that is read.
    Index(Expr<'p>),
}

/// A condition or a list, with the block that it controls.
#[derive(Debug)]
pub struct Arm<'p> {
    pub head: Expr<'p>,
    /// The head with any keyword and brackets.
    pub head_span: Span,
    pub block: Block<'p>,
}

#[derive(Debug)]
pub struct Block<'p> {
    pub statements: Box<[Stmt<'p>]>,
    pub span: Span,
}

#[derive(Debug)]
pub struct Expr<'p> {
    pub kind: ExprKind<'p>,
    pub span: Span,
}

#[derive(Debug)]
pub enum ExprKind<'p> {
    Integer(i64),
    Real(f64),
    Boolean(bool),
    String(&'p str),
    /// A top-level function.
    Function(FunctionId),
    /// An operand that is looked at and not kept.
    Read(Place<'p>),
    /// A site, with the bid's keyword where the text has one.
    Take(Place<'p>, Bid, Option<Span>),
    Unary(Box<Expr<'p>>, Box<[UnaryOp]>),
    /// No operator here is `&&` or `||`.
    Chain(Box<Expr<'p>>, Box<[Link<'p>]>),
    /// Stops at the first operand that equals `decisive`, which is true for `||` and false for `&&`.
    ShortCircuit {
        operands: Box<[Expr<'p>]>,
        decisive: bool,
    },
    List(Box<[Expr<'p>]>),
    Record(Box<[Field<'p>]>),
    Closure(Box<[Field<'p>]>, FunctionId),
    /// A duplicate of a part of an operand that is read. Each selector acts before the next one's index runs.
    Select(Box<Expr<'p>>, Box<[Selector<'p>]>),
    /// Never `at`, which is a selection. `range` has one operand or two.
    Builtin(Box<[Expr<'p>]>, Builtin),
    Call(Box<Call<'p>>),
}

/// Combines the value of a chain so far with one more operand.
#[derive(Debug)]
pub struct Link<'p> {
    pub operand: Expr<'p>,
    pub operator: BinaryOp,
    /// The chain up to here.
    pub span: Span,
}

#[derive(Debug)]
pub struct Field<'p> {
    pub name: &'p str,
    pub value: Expr<'p>,
}

#[derive(Debug)]
pub struct Call<'p> {
    pub arguments: Box<[Expr<'p>]>,
    pub callee: Callee<'p>,
}

#[derive(Debug)]
pub enum Callee<'p> {
    /// A top-level function, and where the call names it.
    Function(FunctionId, Span),
    /// Whatever the place holds. The call may change it.
    Place(Place<'p>),
}

impl<'p> Routine<'p> {
    pub fn slots(&self) -> impl Iterator<Item = &'p str> {
        self.parameters.iter().map(|parameter| parameter.name).chain(self.locals.iter().copied())
    }

    pub fn slot_count(&self) -> usize {
        self.parameters.len() + self.locals.len()
    }

    /// Visits its statements at every depth, in source order.
    pub fn walk<'r>(&'r self, visit: &mut impl FnMut(&'r Stmt<'p>)) {
        self.statements.iter().for_each(|statement| statement.walk(visit));
    }
}

impl Place<'_> {
    /// The slot that it is the whole of.
    pub fn slot(&self) -> Option<u32> {
        match self.root {
            Root::Slot(slot) if self.fields.is_empty() => Some(slot),
            _ => None,
        }
    }

    pub fn is_whole_closure(&self) -> bool {
        self.root == Root::Closure && self.fields.is_empty()
    }

    /// Whether one of the two contains the other.
    pub fn overlaps(&self, other: &Place<'_>) -> bool {
        self.root == other.root && self.fields.iter().zip(&other.fields).all(|(one, other)| one == other)
    }
}

impl<'p> Selector<'p> {
    pub fn index(&self) -> Option<&Expr<'p>> {
        if let SelectorKind::Index(index) = &self.kind { Some(index) } else { None }
    }
}

impl<'p> Update<'p> {
    pub fn indices(&self) -> impl Iterator<Item = &Expr<'p>> {
        self.selectors.iter().filter_map(Selector::index)
    }
}

impl<'p> Stmt<'p> {
    fn arms(&self) -> &[Arm<'p>] {
        match &self.kind {
            StmtKind::If(arms, _) => arms,
            StmtKind::While(arm) | StmtKind::For(arm, _) => std::slice::from_ref(arm),
            _ => &[],
        }
    }

    pub fn blocks(&self) -> impl Iterator<Item = &Block<'p>> {
        let otherwise = if let StmtKind::If(_, otherwise) = &self.kind { otherwise.as_ref() } else { None };
        self.arms().iter().map(|arm| &arm.block).chain(otherwise)
    }

    pub fn walk<'r>(&'r self, visit: &mut impl FnMut(&'r Self)) {
        visit(self);
        for block in self.blocks() {
            block.statements.iter().for_each(|statement| statement.walk(visit));
        }
    }

    /// Visits its expressions, but not those in its blocks.
    pub fn walk_expressions<'r>(&'r self, visit: &mut impl FnMut(&'r Expr<'p>)) {
        use StmtKind::*;
        match &self.kind {
            Assign(value, _) | Observe(value) | Discard(value) | Return(value) => value.walk(visit),
            Update(update) => update.indices().chain([&update.value]).for_each(|operand| operand.walk(visit)),
            _ => self.arms().iter().for_each(|arm| arm.head.walk(visit)),
        }
    }
}

impl<'p> Expr<'p> {
    /// The place that it takes by `ref`.
    pub fn aliased(&self) -> Option<&Place<'p>> {
        if let ExprKind::Take(place, Bid::Ref, _) = &self.kind { Some(place) } else { None }
    }

    /// Visits its parts and then itself, which is the order that they run in.
    pub fn walk<'r>(&'r self, visit: &mut impl FnMut(&'r Self)) {
        use ExprKind::*;
        match &self.kind {
            Integer(_) | Real(_) | Boolean(_) | String(_) | Function(_) | Read(_) | Take(..) => {}
            Select(owner, selectors) => {
                owner.walk(visit);
                selectors.iter().filter_map(Selector::index).for_each(|index| index.walk(visit));
            }
            Unary(operand, _) => operand.walk(visit),
            Chain(first, links) => {
                first.walk(visit);
                links.iter().for_each(|link| link.operand.walk(visit));
            }
            ShortCircuit { operands, .. } | List(operands) | Builtin(operands, _) => {
                operands.iter().for_each(|operand| operand.walk(visit));
            }
            Record(fields) | Closure(fields, _) => fields.iter().for_each(|field| field.value.walk(visit)),
            Call(call) => call.arguments.iter().for_each(|argument| argument.walk(visit)),
        }
        visit(self);
    }
}
