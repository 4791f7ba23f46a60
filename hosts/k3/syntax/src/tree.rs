//! The syntax tree. Two trees are equal if they differ only in where they stand.

use std::sync::Arc;

use sysm_base::Span;

/// Where a node stands. The files of a program share one range of offsets, in which the main file comes first.
#[derive(Clone, Copy, Debug, Default)]
pub struct At {
    pub span: Span,
    /// The use of an annotation that put the node there. The parser leaves none.
    pub via: Option<Span>,
}

impl PartialEq for At {
    fn eq(&self, _: &At) -> bool {
        true
    }
}

impl From<Span> for At {
    fn from(span: Span) -> At {
        At { span, via: None }
    }
}

/// An identifier as it is written. That of a pattern's variable starts with `?`, and one in a template may hold
/// splices, as `$[label]_count` and `$[|exprLabel 'label|]` do.
#[derive(Clone, Debug, PartialEq)]
pub struct Name {
    pub text: Arc<str>,
    pub at: At,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Declaration {
    pub kind: DeclarationKind,
    /// What it declares. That of an `include` is the path, and that of a `feed` is the source.
    pub name: Name,
    /// The names after `@:`, without their literals.
    pub properties: Vec<Name>,
    pub at: At,
}

#[derive(Clone, Debug, PartialEq)]
pub enum DeclarationKind {
    Include,
    Typedef(Type),
    /// `declare`, with the variables of its `forall`. Their bounds and its effects are dropped.
    Global(Vec<Name>, Type, Option<Expr>),
    Trigger(Type, Expr),
    Source(Type, Endpoint),
    Sink(Type, Endpoint),
    /// With the trigger or sink that is fed.
    Feed(Name),
    Data(DataAnnotation),
    Control(ControlAnnotation),
    /// `for name in value: declarations`, among those that a control annotation adds.
    Repeated(Value, Vec<Declaration>),
    /// One that has a syntax error after its name.
    Broken,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Endpoint {
    Value(Expr),
    /// Any other, by its word: `file`, `fileseq`, `filemux`, `network`, `stdout` and so on.
    Channel {
        word: Name,
        /// Its path, paths or address. What follows the format of a `polyfile` is dropped.
        operand: Option<Expr>,
        is_binary: bool,
        format: Name,
    },
}

/// `annotation Name[parameters] given type variables { members }`. The kinds of the parameters are dropped.
#[derive(Clone, Debug, PartialEq)]
pub struct DataAnnotation {
    pub parameters: Vec<Name>,
    pub variables: Vec<Name>,
    pub members: Vec<Member>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Member {
    pub kind: MemberKind,
    pub name: Name,
    /// `requires`, as against `provides`.
    pub is_required: bool,
    pub properties: Vec<Name>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum MemberKind {
    /// It belongs to the collection.
    Lifted(Type, Option<Expr>),
    /// It belongs to each element.
    Attribute(Type, Option<Expr>),
    Annotation,
    /// `for name in value: members`.
    Repeated(Value, Vec<Member>),
}

/// `control Name[parameters] { rules shared { declarations } }`.
#[derive(Clone, Debug, PartialEq)]
pub struct ControlAnnotation {
    pub parameters: Vec<Name>,
    pub rules: Vec<Rule>,
    pub shared: Vec<Declaration>,
}

/// `pattern => rewrite +> { declarations }`.
#[derive(Clone, Debug, PartialEq)]
pub struct Rule {
    pub pattern: Expr,
    pub rewrite: Expr,
    pub declarations: Vec<Declaration>,
}

/// `@Name(parameter = value, …)`. In a data annotation, a bare `key` stands for `key = key`, and `:=` for `=`.
#[derive(Clone, Debug, PartialEq)]
pub struct Annotation {
    pub name: Name,
    pub arguments: Vec<(Name, Value)>,
}

/// What can be spliced.
#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    /// A parameter of the enclosing annotation, or in a data annotation a field of the elements. `[a, b]` is a list of
    /// these.
    Variable(Name),
    Label(Name),
    Binder(Binder),
    Type(Type),
    Expr(Expr),
    Literal(Expr),
    Declaration(Box<Declaration>),
    /// The short forms, such as `[& name: type]` and `[:> name => type]`, give the fields named below.
    Record(Vec<(Arc<str>, Value)>),
    List(Vec<Value>),
}

/// The fields that the splices `$#[…]`, `$::[…]`, `$.[…]`, `$![…]` and `$~![…]` select.
pub const LABEL: &str = "identifier";
pub const TYPE: &str = "type";
pub const EXPR: &str = "expr";
pub const LITERAL: &str = "literal";
pub const BINDER: &str = "binder";

#[derive(Clone, Debug, PartialEq)]
pub struct Type {
    pub kind: TypeKind,
    /// Whether `mut` precedes it.
    pub is_mutable: bool,
    /// The names after `@::`.
    pub properties: Vec<Name>,
    pub at: At,
}

#[derive(Clone, Debug, PartialEq)]
pub enum TypeKind {
    Bool,
    Int,
    Real,
    String,
    Address,
    Option(Box<Type>),
    Indirection(Box<Type>),
    Trigger(Box<Type>),
    /// `()` has no parts, and none has just one.
    Tuple(Vec<Type>),
    Record(Vec<(Name, Type)>),
    Collection(Box<Type>, Vec<Annotation>),
    Function(Box<Type>, Box<Type>),
    /// A typedef, a variable, a splice, or one of `self`, `content`, `structure` and `horizon`.
    Named(Name),
}

/// Brackets leave no node, so what is attached to `(e)` is attached to `e`.
#[derive(Clone, Debug, PartialEq)]
pub struct Expr {
    pub kind: ExprKind,
    /// Whether `mut` precedes it, or follows `None`.
    pub is_mutable: bool,
    /// The names after `@:`, without their literals.
    pub properties: Vec<Name>,
    pub at: At,
}

#[derive(Clone, Debug, PartialEq)]
pub enum ExprKind {
    Bool(bool),
    Int(i64),
    Real(f64),
    String(Arc<str>),
    /// A host as it is written, and a port.
    Address(Arc<str>, i64),
    /// Also `self`.
    Variable(Name),
    None,
    Some(Box<Expr>),
    Indirection(Box<Expr>),
    /// `()` has no parts, and none has just one.
    Tuple(Vec<Expr>),
    Record(Vec<(Name, Expr)>),
    /// `empty T @A` or `{| fields | elements |} @A`, with the type of the collection. Each element of a literal with
    /// one field is made a record here.
    Collection(Type, Vec<Expr>),
    Lambda(Name, Box<Expr>),
    Apply(Box<Expr>, Box<Expr>),
    Project(Box<Expr>, Name),
    Unary(UnaryOp, Box<Expr>),
    Binary(BinaryOp, Box<Expr>, Box<Expr>),
    /// Two or more, with `;` between them.
    Sequence(Vec<Expr>),
    /// The target is a variable, or a projection of a target.
    Assign(Box<Expr>, Box<Expr>),
    /// `(trigger, address) <- message`: the pair, the message, and whether it has a `delay`.
    Send(Box<Expr>, Box<Expr>, bool),
    If(Box<Expr>, Box<Expr>, Box<Expr>),
    Let(Name, Box<Expr>, Box<Expr>),
    /// `case source of { Some name -> … } { None -> … }`.
    Case(Box<Expr>, Name, Box<Expr>, Box<Expr>),
    Bind(Box<Expr>, Binder, Box<Expr>),
    /// The use of a control annotation. Of several, the first is innermost.
    Annotated(Box<Expr>, Annotation),
    /// `pattern : type`.
    Typed(Box<Expr>, Type),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Binder {
    Indirection(Name),
    Tuple(Vec<Name>),
    /// Each field with its variable.
    Record(Vec<(Name, Name)>),
    /// A splice, or a pattern's variable.
    Named(Name),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnaryOp {
    Negate,
    Not,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BinaryOp {
    Multiply,
    Divide,
    Remainder,
    Add,
    Subtract,
    Concatenate,
    Less,
    LessEqual,
    Greater,
    GreaterEqual,
    Equal,
    NotEqual,
    And,
    Or,
}

impl Name {
    pub fn new(text: &str, at: At) -> Name {
        Name { text: text.into(), at }
    }
}

impl TypeKind {
    pub fn at(self, at: At) -> Type {
        Type { kind: self, is_mutable: false, properties: Vec::new(), at }
    }
}

impl ExprKind {
    pub fn at(self, at: At) -> Expr {
        Expr { kind: self, is_mutable: false, properties: Vec::new(), at }
    }
}

impl Binder {
    pub fn variables(&self) -> Vec<&Name> {
        match self {
            Binder::Indirection(name) | Binder::Named(name) => vec![name],
            Binder::Tuple(names) => names.iter().collect(),
            Binder::Record(fields) => fields.iter().map(|(_, name)| name).collect(),
        }
    }
}

macro_rules! parts {
    ($method:ident $iter:ident $($mutable:tt)?) => {
        /// The expressions directly within it, from left to right. An annotation's arguments aren't among them.
        pub fn $method(&$($mutable)? self) -> Vec<&$($mutable)? Expr> {
            use ExprKind::*;
            match &$($mutable)? self.kind {
                Bool(_) | Int(_) | Real(_) | String(_) | Address(..) | Variable(_) | None => Vec::new(),
                Some(one) | Indirection(one) | Lambda(_, one) | Project(one, _) | Unary(_, one) => vec![one],
                Annotated(one, _) | Typed(one, _) => vec![one],
                Apply(one, two) | Binary(_, one, two) | Assign(one, two) | Send(one, two, _) => vec![one, two],
                Let(_, one, two) | Bind(one, _, two) => vec![one, two],
                If(one, two, three) | Case(one, _, two, three) => vec![one, two, three],
                Tuple(all) | Collection(_, all) | Sequence(all) => all.$iter().collect(),
                Record(fields) => fields.$iter().map(|(_, value)| value).collect(),
            }
        }
    };
}

impl Expr {
    parts!(parts iter);
    parts!(parts_mut iter_mut mut);

    /// What it applies in the end, and the applications on the way, innermost first.
    pub fn spine(&self) -> (&Expr, Vec<(&Expr, &Expr)>) {
        let (mut head, mut applications) = (self, Vec::new());
        while let ExprKind::Apply(function, argument) = &head.kind {
            applications.push((head, &**argument));
            head = function;
        }
        applications.reverse();
        (head, applications)
    }
}
