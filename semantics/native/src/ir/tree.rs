//! Functions, statements, expressions and places.

use sysm_base::Span;
pub(crate) use sysm_calculus::builtin::Service;
pub(crate) use sysm_calculus::resolved::{BinaryOp, Builtin};

use super::shape::{Shape, Shapes};

/// An index into [`Unit::functions`].
pub(crate) type FunctionId = usize;
/// An index into [`Function::variables`].
pub(crate) type Var = usize;
/// A body of the source, by its index there. That of the top level, 0, stands for a value that is no function.
pub(crate) type Routine = usize;

#[derive(Debug, Default)]
pub(crate) struct Unit<'p> {
    /// The top level comes first.
    pub functions: Vec<Function<'p>>,
    pub shapes: Shapes<'p>,
    /// How many arguments each routine takes.
    pub arities: Vec<usize>,
}

#[derive(Clone, Debug)]
pub(crate) struct Function<'p> {
    pub name: &'p str,
    pub kind: FunctionKind,
    pub routine: Routine,
    /// How many of the variables are parameters.
    pub parameters: usize,
    pub variables: Vec<Variable<'p>>,
    /// `None` if it returns nothing.
    pub result: Option<Shape>,
    pub body: Block<'p>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum FunctionKind {
    TopLevel,
    Function,
    /// Its first parameter is the closure.
    Closure,
    /// Passes a call on to whichever function its first parameter holds.
    Dispatcher,
    /// Statements that were cut from a long function. It can bind an alias of its caller's, whose argument then has
    /// [`Access::Update`]. Unless it `repeats`, none of its statements runs twice.
    Part {
        repeats: bool,
    },
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Variable<'p> {
    /// Several may share one.
    pub name: &'p str,
    pub shape: Shape,
    pub holding: Holding,
    /// Whether the source has no such variable.
    pub is_temporary: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Holding {
    Owned,
    /// It refers to a place that doesn't change while it is used. Only `ownership` makes these.
    Alias,
    /// It is a parameter that stands for a place of the caller's, whose argument has [`Access::Update`].
    Updated,
}

/// The text to blame for a fault. All are equal, so that operations compare by what they do.
#[derive(Clone, Copy, Debug)]
pub(crate) struct At(pub Span);

impl PartialEq for At {
    fn eq(&self, _: &At) -> bool {
        true
    }
}

pub(crate) type Block<'p> = Vec<Stmt<'p>>;

#[derive(Clone, Debug)]
pub(crate) struct Stmt<'p> {
    pub kind: StmtKind<'p>,
    pub at: At,
}

#[derive(Clone, Debug)]
pub(crate) enum StmtKind<'p> {
    Assign(Place<'p>, Expr<'p>),
    /// Calls, then writes the result to the place, if there is one.
    Call(Option<Place<'p>>, Callee, Vec<Expr<'p>>),
    /// Adds an element to a list.
    Append(Place<'p>, Expr<'p>),
    /// Adds a list's elements to a list.
    Extend(Place<'p>, Expr<'p>),
    /// Evaluates an expression for its faults alone.
    Check(Expr<'p>),
    /// Faults unless the place holds a function that takes so many arguments.
    Callable(Place<'p>, usize),
    Observe(String, Expr<'p>),
    If(Expr<'p>, Block<'p>, Block<'p>),
    Loop(Block<'p>),
    /// Assigns each value of the series. The variable is as its place says.
    Generate(Place<'p>, Series<'p>, Block<'p>),
    /// Assigns each element of the second place: a variable that serves this loop alone, and is assigned just before.
    Each(Place<'p>, Place<'p>, Block<'p>),
    Break,
    Continue,
    Return(Option<Expr<'p>>),
    /// Runs the block unless the variable, of [`Shape::Deferred`], has a fault. A fault in the block is kept there.
    Defer(Place<'p>, Block<'p>),
    /// Ends the run with the variable's fault, if it has one.
    Raise(Place<'p>),
}

/// Values that come one by one, and need no list. The operands are evaluated once.
#[derive(Clone, Debug)]
pub(crate) struct Series<'p> {
    pub source: Source<'p>,
    pub operands: Vec<Expr<'p>>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Source<'p> {
    /// The integers from a start up to an end.
    Range,
    /// Those of the file at a path.
    Lines,
    /// Those of the table at a path, given its options: records with these columns, unless they are tagged.
    Rows(Shape, Vec<(&'p str, Shape)>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Callee {
    Function(FunctionId),
    /// What the first argument holds. None is left once shapes are known.
    Held,
    /// With the shape of the list that it gives, or that `post` adds to, if any.
    Service(Service, Shape),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Expr<'p> {
    pub kind: ExprKind<'p>,
    pub at: At,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum ExprKind<'p> {
    Integer(i64),
    Real(f64),
    Boolean(bool),
    Text(&'p str),
    Place(Place<'p>),
    Unary(UnaryOp, Box<Expr<'p>>),
    Binary(BinaryOp, Box<[Expr<'p>; 2]>),
    /// It has a start and an end.
    Range(Shape, Vec<Expr<'p>>),
    /// One that has no other form here, with the shape of the list or dict that it makes, if any. `put` only faults as an
    /// assignment to an element of its first operand would: at the index that follows, or at any.
    Builtin(Shape, Builtin, Vec<Expr<'p>>),
    List(Shape, Vec<Expr<'p>>),
    /// A record, or a function with its captures.
    Record(Shape, Code, Vec<(&'p str, Expr<'p>)>),
    /// Any value of the shape, for a variable that no run reads before assigning it again. A deferred one has no fault.
    Blank(Shape),
}

/// Which function a value is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Code {
    pub routine: Routine,
    /// Of use only while shapes are inferred.
    pub function: FunctionId,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum UnaryOp {
    Not,
    Negate,
    Len,
    /// The operand of `&&` or `||`, which must be a Boolean.
    Truth,
    /// The [`Routine`] of a function.
    Routine,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Place<'p> {
    pub root: Var,
    pub steps: Vec<(Step<'p>, At)>,
    pub access: Access,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Step<'p> {
    Field(&'p str),
    /// Also a character, or the value for a key, which [`Access::Write`] adds if it comes last and is new.
    Element(Expr<'p>),
}

/// What is done to a place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Access {
    /// Only that it exists, its kind and a list's length are needed.
    Probe,
    Read,
    /// Its value is kept elsewhere.
    Copy,
    /// Likewise, and nothing needs it here afterwards. Only `ownership` makes these.
    Move,
    /// It is read and changed.
    Update,
    /// It is overwritten, and its last field is added if it is new.
    Write,
}

impl Access {
    pub fn changes(self) -> bool {
        matches!(self, Access::Update | Access::Write)
    }

    pub fn keeps(self) -> bool {
        matches!(self, Access::Copy | Access::Move)
    }
}

impl Unit<'_> {
    pub fn defers_faults(&self) -> bool {
        self.functions.iter().flat_map(|function| &function.variables).any(|variable| variable.shape == Shape::Deferred)
    }
}

impl<'p> Function<'p> {
    pub fn temporary(&mut self, name: &'p str, shape: Shape) -> Var {
        self.variables.push(Variable { name, shape, holding: Holding::Owned, is_temporary: true });
        self.variables.len() - 1
    }
}

impl<'p> Series<'p> {
    pub fn range(operands: Vec<Expr<'p>>) -> Self {
        Series { source: Source::Range, operands }
    }

    /// The end, if it counts from 0.
    pub fn count(&self) -> Option<&Expr<'p>> {
        (self.source == Source::Range && self.operands[0].kind == ExprKind::Integer(0)).then(|| &self.operands[1])
    }
}

impl<'p> StmtKind<'p> {
    pub fn at(self, at: At) -> Stmt<'p> {
        Stmt { kind: self, at }
    }
}

impl<'p> ExprKind<'p> {
    pub fn at(self, at: At) -> Expr<'p> {
        Expr { kind: self, at }
    }
}

impl<'p> Stmt<'p> {
    pub fn assign(variable: Var, value: Expr<'p>) -> Self {
        let at = value.at;
        StmtKind::Assign(Place::whole(variable, Access::Write), value).at(at)
    }
}

impl<'p> Expr<'p> {
    pub fn variable(variable: Var, access: Access, at: At) -> Self {
        ExprKind::Place(Place::whole(variable, access)).at(at)
    }

    pub fn unary(operator: UnaryOp, operand: Expr<'p>, at: At) -> Self {
        ExprKind::Unary(operator, Box::new(operand)).at(at)
    }

    pub fn binary(operator: BinaryOp, left: Expr<'p>, right: Expr<'p>, at: At) -> Self {
        ExprKind::Binary(operator, Box::new([left, right])).at(at)
    }

    pub fn place(&self) -> Option<&Place<'p>> {
        if let ExprKind::Place(place) = &self.kind { Some(place) } else { None }
    }

    pub fn place_mut(&mut self) -> Option<&mut Place<'p>> {
        if let ExprKind::Place(place) = &mut self.kind { Some(place) } else { None }
    }

    /// The variable that it is the whole of.
    pub fn variable_read(&self) -> Option<Var> {
        self.place().and_then(Place::variable)
    }

    /// Does nothing unless it is a place.
    pub fn set_access(&mut self, access: Access) {
        if let Some(place) = self.place_mut() {
            place.access = access;
        }
    }

    pub fn is_constant(&self) -> bool {
        matches!(self.kind, ExprKind::Integer(_) | ExprKind::Real(_) | ExprKind::Boolean(_) | ExprKind::Text(_))
    }
}

/// `value`, for a position that keeps it.
pub(crate) fn kept(mut value: Expr<'_>) -> Expr<'_> {
    value.set_access(Access::Copy);
    value
}

impl<'p> Place<'p> {
    pub fn whole(root: Var, access: Access) -> Self {
        Place { root, steps: Vec::new(), access }
    }

    pub fn with(&self, access: Access) -> Self {
        Place { access, ..self.clone() }
    }

    /// The variable that it is the whole of.
    pub fn variable(&self) -> Option<Var> {
        self.steps.is_empty().then_some(self.root)
    }

    pub fn has_element(&self) -> bool {
        self.steps.iter().any(|(step, _)| matches!(step, Step::Element(_)))
    }

    /// Whether the two are spelled alike. They are then one place, unless an index has changed between them.
    pub fn is(&self, other: &Place<'p>) -> bool {
        self.root == other.root && self.steps == other.steps
    }

    /// Whether `inner` is spelled as this, perhaps with more steps.
    pub fn contains(&self, inner: &Place<'p>) -> bool {
        self.root == inner.root && inner.steps.starts_with(&self.steps)
    }

    /// Whether one may contain the other, whatever their indices are.
    pub fn overlaps(&self, other: &Place<'p>) -> bool {
        let may_meet = |((one, _), (other, _)): (&(Step, At), &(Step, At))| match (one, other) {
            (Step::Field(one), Step::Field(other)) => one == other,
            (Step::Element(_), Step::Element(_)) => true,
            _ => false,
        };
        self.root == other.root && self.steps.iter().zip(&other.steps).all(may_meet)
    }

    /// Whether changing or moving `other` may affect what is done here.
    pub fn depends_on(&self, other: &Place<'p>) -> bool {
        // A change to a part leaves the whole's kind and length alone.
        self.overlaps(other) && (self.access != Access::Probe || other.steps.len() <= self.steps.len())
    }

    /// Replaces the first `steps` steps, and the root, by `base`.
    pub fn rebase(&mut self, steps: usize, base: &Place<'p>) {
        self.root = base.root;
        self.steps.splice(..steps, base.steps.iter().cloned());
    }
}
