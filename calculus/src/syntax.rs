//! The syntax tree. Identifiers are spans of the program's text.
//!
//! Chains of operators, selectors and `else if` are flat, so the tree is only as deep as the brackets of its text.

use sysm_base::Span;
pub use sysm_base::flow::{Ask, Bid};

#[derive(Clone, Debug)]
pub struct Name {
    pub root: Span,
    pub fields: Box<[Span]>,
}

impl Name {
    pub fn bare(root: Span) -> Self {
        Name { root, fields: Box::default() }
    }

    pub fn span(&self) -> Span {
        self.root.to(*self.fields.last().unwrap_or(&self.root))
    }

    pub fn segments(&self) -> impl Iterator<Item = Span> + '_ {
        std::iter::once(self.root).chain(self.fields.iter().copied())
    }
}

#[derive(Clone, Debug)]
pub struct Stmt {
    pub kind: StmtKind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum StmtKind {
    Assign(Name, Expr),
    Null(Name),
    Update(Box<Update>),
    /// A name, perhaps with selectors.
    Observe(Expr),
    Call(Box<Call>),
    If(Vec<Arm>, Option<Block>),
    While(Box<Arm>),
    For(Span, Box<Arm>),
    Break,
    Continue,
    Return(Option<Expr>),
    Supply(Vec<Span>),
    Demand(Vec<Name>),
    Function(Box<Function>),
    /// Text that didn't parse, with the name of the top-level function that it set out to define.
    Error(Option<Span>),
}

/// An assignment that has an index in its target, an operator as in `+=`, or both.
#[derive(Clone, Debug)]
pub struct Update {
    pub name: Name,
    /// The first is an index.
    pub selectors: Box<[Selector]>,
    pub operator: Option<BinaryOp>,
    pub value: Expr,
}

/// `.field` or `[index]`.
#[derive(Clone, Debug)]
pub enum Selector {
    Field(Span),
    /// The span has the brackets.
    Index(Expr, Span),
}

impl Selector {
    pub fn span(&self) -> Span {
        let (Selector::Field(span) | Selector::Index(_, span)) = self;
        *span
    }

    pub fn index(&self) -> Option<&Expr> {
        if let Selector::Index(index, _) = self { Some(index) } else { None }
    }
}

/// A condition or a `for` source, with its block.
#[derive(Clone, Debug)]
pub struct Arm {
    pub head: Expr,
    pub block: Block,
}

#[derive(Clone, Debug)]
pub struct Block {
    pub statements: Box<[Stmt]>,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Expr {
    pub kind: ExprKind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum ExprKind {
    Name(Option<Keyword>, Name),
    Integer(i64),
    Real(f64),
    String(Box<str>),
    Boolean(bool),
    Paren(Box<Expr>),
    /// The operators as written, so the last applies first.
    Unary(Box<[UnaryOp]>, Box<Expr>),
    /// Operators of one precedence, applied from the left.
    Chain(Box<Expr>, Vec<(BinaryOp, Expr)>),
    Call(Box<Call>),
    /// A part of a value. If the owner is a name, the first selector is an index.
    Select(Box<Expr>, Box<[Selector]>),
    Record(Box<[Field]>),
    List(Box<[Expr]>),
    Closure(Box<Function>),
}

/// A bid as the program spells it.
#[derive(Clone, Copy, Debug)]
pub struct Keyword {
    pub bid: Bid,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Call {
    pub callee: Name,
    pub arguments: Box<[Expr]>,
}

/// A record's field or a closure's capture. In the short capture `x`, the value lies over the name.
#[derive(Clone, Debug)]
pub struct Field {
    pub name: Span,
    pub value: Expr,
}

#[derive(Clone, Debug)]
pub struct Function {
    /// A top-level function's name, or a closure's self name.
    pub name: Option<Span>,
    pub is_closure: bool,
    pub captures: Box<[Field]>,
    pub parameters: Box<[Parameter]>,
    pub body: Block,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub struct Parameter {
    pub ask: Ask,
    pub name: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnaryOp {
    Not,
    Negate,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BinaryOp {
    Or,
    And,
    Equal,
    NotEqual,
    Less,
    LessEqual,
    Greater,
    GreaterEqual,
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
}

impl BinaryOp {
    pub(crate) fn precedence(self) -> u8 {
        use BinaryOp::*;
        match self {
            Or => 0,
            And => 1,
            Equal | NotEqual | Less | LessEqual | Greater | GreaterEqual => 2,
            Add | Subtract => 3,
            Multiply | Divide | Remainder => 4,
        }
    }

    pub fn spelling(self) -> &'static str {
        use BinaryOp::*;
        match self {
            Or => "||",
            And => "&&",
            Equal => "==",
            NotEqual => "!=",
            Less => "<",
            LessEqual => "<=",
            Greater => ">",
            GreaterEqual => ">=",
            Add => "+",
            Subtract => "-",
            Multiply => "*",
            Divide => "/",
            Remainder => "%",
        }
    }
}

impl Expr {
    pub fn without_parens(&self) -> &Expr {
        if let ExprKind::Paren(inner) = &self.kind { inner.without_parens() } else { self }
    }

    /// Visits this expression and all within it: a closure's captures, but not its body.
    pub fn walk<'p>(&'p self, visit: &mut impl FnMut(&'p Expr)) {
        visit(self);
        match &self.kind {
            ExprKind::Name(..)
            | ExprKind::Integer(_)
            | ExprKind::Real(_)
            | ExprKind::String(_)
            | ExprKind::Boolean(_) => {}
            ExprKind::Select(owner, selectors) => {
                owner.walk(visit);
                selectors.iter().filter_map(Selector::index).for_each(|index| index.walk(visit));
            }
            ExprKind::Paren(inner) | ExprKind::Unary(_, inner) => inner.walk(visit),
            ExprKind::Chain(first, rest) => {
                first.walk(visit);
                rest.iter().for_each(|(_, operand)| operand.walk(visit));
            }
            ExprKind::Call(call) => call.arguments.iter().for_each(|argument| argument.walk(visit)),
            ExprKind::List(elements) => elements.iter().for_each(|element| element.walk(visit)),
            ExprKind::Record(fields) => fields.iter().for_each(|field| field.value.walk(visit)),
            ExprKind::Closure(closure) => closure.captures.iter().for_each(|capture| capture.value.walk(visit)),
        }
    }
}

impl Stmt {
    /// The name of the top-level function that it defines, or set out to.
    pub(crate) fn function_name(&self) -> Option<Span> {
        match &self.kind {
            StmtKind::Function(function) => function.name,
            StmtKind::Error(name) => *name,
            _ => None,
        }
    }

    /// Visits the expressions of this statement, but not those in its blocks.
    pub fn walk_expressions<'p>(&'p self, visit: &mut impl FnMut(&'p Expr)) {
        match &self.kind {
            StmtKind::Assign(_, value) | StmtKind::Observe(value) | StmtKind::Return(Some(value)) => value.walk(visit),
            StmtKind::Update(update) => {
                update.selectors.iter().filter_map(Selector::index).for_each(|index| index.walk(visit));
                update.value.walk(visit);
            }
            StmtKind::Call(call) => call.arguments.iter().for_each(|argument| argument.walk(visit)),
            StmtKind::If(arms, _) => arms.iter().for_each(|arm| arm.head.walk(visit)),
            StmtKind::While(arm) | StmtKind::For(_, arm) => arm.head.walk(visit),
            _ => {}
        }
    }

    /// The blocks directly within this statement that belong to the same body.
    pub fn blocks(&self) -> impl Iterator<Item = &Block> {
        let (arms, otherwise) = match &self.kind {
            StmtKind::If(arms, otherwise) => (&arms[..], otherwise.as_ref()),
            StmtKind::While(arm) | StmtKind::For(_, arm) => (std::slice::from_ref(&**arm), None),
            _ => (&[][..], None),
        };
        arms.iter().map(|arm| &arm.block).chain(otherwise)
    }
}

/// Visits the statements of one body at every depth, in source order.
pub fn walk_statements<'p>(statements: &'p [Stmt], visit: &mut impl FnMut(&'p Stmt)) {
    for statement in statements {
        visit(statement);
        statement.blocks().for_each(|block| walk_statements(&block.statements, visit));
    }
}
