//! Code as tokens, without its bids and without the names of its variables and functions.

use std::mem::{Discriminant, discriminant};

use sysm_calculus::resolved::*;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Token<'p> {
    /// A slot, or whatever number it has been given.
    Variable(usize),
    /// The index of a routine, or whatever number it has been given.
    Function(i128),
    Kind(&'static str),
    Closure,
    Word(&'p str),
    Number(u64),
    Unary(Discriminant<UnaryOp>),
    Binary(Discriminant<BinaryOp>),
}

/// Tokens in postfix order. Each node ends in its kind, with the sizes of its parts before that.
pub(super) struct Shape<'p> {
    resolved: &'p Resolved<'p>,
    pub tokens: Vec<Token<'p>>,
}

impl<'p> Shape<'p> {
    /// That of a statement without the contents of its blocks.
    pub fn of_head(resolved: &'p Resolved<'p>, statement: &Stmt<'p>) -> Self {
        let mut shape = Shape { resolved, tokens: Vec::new() };
        statement.walk_expressions(&mut |expr| shape.node(expr));
        let (parts, kind) = match &statement.kind {
            StmtKind::Assign(_, target) => (place(target), "="),
            StmtKind::Null(target) => (place(target), "null"),
            StmtKind::For(_, target) => (place(target), "for"),
            StmtKind::Update(update) => {
                let operator = counted(update.operator.iter().map(binary));
                ([place(&update.place), selectors(&update.selectors), operator].concat(), "update")
            }
            StmtKind::If(arms, otherwise) => (size(arms), if otherwise.is_some() { "else" } else { "if" }),
            StmtKind::Observe(_) => (Vec::new(), "?"),
            StmtKind::Discard(_) => (Vec::new(), "discard"),
            StmtKind::Return(_) => (Vec::new(), "return"),
            StmtKind::While(_) => (Vec::new(), "while"),
            StmtKind::Break => (Vec::new(), "break"),
            StmtKind::Continue => (Vec::new(), "continue"),
        };
        shape.tokens.extend(parts.into_iter().chain([Token::Kind(kind)]));
        shape
    }

    pub fn of_demands(resolved: &'p Resolved<'p>, routine: &Routine<'p>) -> Self {
        let mut shape = Shape { resolved, tokens: Vec::new() };
        routine.demanded.iter().for_each(|demanded| demanded.walk(&mut |expr| shape.node(expr)));
        shape
    }

    fn node(&mut self, expr: &Expr<'p>) {
        let names = |fields: &[Field<'p>]| counted(fields.iter().map(|field| Token::Word(field.name)));
        let function = |function: &FunctionId| vec![Token::Function(self.resolved.index_of(*function) as i128)];
        let (parts, kind) = match &expr.kind {
            ExprKind::Read(name) | ExprKind::Take(name, ..) => (place(name), "name"),
            ExprKind::Integer(value) => (vec![Token::Number(*value as u64)], "integer"),
            ExprKind::Real(value) => (vec![Token::Number(value.to_bits())], "real"),
            ExprKind::Boolean(value) => (Vec::new(), if *value { "true" } else { "false" }),
            ExprKind::String(text) => (vec![Token::Word(text)], "string"),
            ExprKind::Function(id) => (function(id), "function"),
            ExprKind::Unary(_, operators) => {
                (counted(operators.iter().map(|it| Token::Unary(discriminant(it)))), "unary")
            }
            ExprKind::Chain(_, links) => (counted(links.iter().map(|link| binary(&link.operator))), "chain"),
            ExprKind::ShortCircuit { operands, decisive } => (size(operands), if *decisive { "||" } else { "&&" }),
            ExprKind::List(elements) => (size(elements), "list"),
            ExprKind::Record(fields) => (names(fields), "record"),
            ExprKind::Closure(captures, id) => ([names(captures), function(id)].concat(), "closure"),
            ExprKind::Select(_, path) => (selectors(path), "selection"),
            ExprKind::Builtin(operands, builtin) => {
                ([size(operands), vec![Token::Word(builtin.name())]].concat(), "built-in")
            }
            ExprKind::Call(call) => match &call.callee {
                Callee::Function(id, _) => ([size(&call.arguments), function(id)].concat(), "call"),
                Callee::Place(callee) => ([size(&call.arguments), place(callee)].concat(), "call of a value"),
            },
        };
        self.tokens.extend(parts.into_iter().chain([Token::Kind(kind)]));
    }

    /// Each use of a variable, in order.
    pub fn variables(&self) -> impl Iterator<Item = usize> {
        self.tokens.iter().filter_map(|token| if let &Token::Variable(slot) = token { Some(slot) } else { None })
    }

    /// The routines that it calls or makes values of.
    pub fn functions(&self) -> impl Iterator<Item = usize> {
        self.tokens.iter().filter_map(|token| if let &Token::Function(at) = token { Some(at as usize) } else { None })
    }

    pub fn numbered(
        &self,
        mut variable: impl FnMut(usize) -> usize,
        function: impl Fn(usize) -> i128,
    ) -> Vec<Token<'p>> {
        let number = |&token: &Token<'p>| match token {
            Token::Variable(slot) => Token::Variable(variable(slot)),
            Token::Function(index) => Token::Function(function(index as usize)),
            other => other,
        };
        self.tokens.iter().map(number).collect()
    }
}

fn size<'p, T>(parts: &[T]) -> Vec<Token<'p>> {
    vec![Token::Number(parts.len() as u64)]
}

fn counted<'p>(tokens: impl Iterator<Item = Token<'p>>) -> Vec<Token<'p>> {
    let tokens = Vec::from_iter(tokens);
    [&tokens[..], &size(&tokens)].concat()
}

fn binary<'p>(operator: &BinaryOp) -> Token<'p> {
    Token::Binary(discriminant(operator))
}

fn selectors<'p>(selectors: &[Selector<'p>]) -> Vec<Token<'p>> {
    counted(selectors.iter().map(|selector| match selector.kind {
        SelectorKind::Field(name) => Token::Word(name),
        SelectorKind::Index(_) => Token::Kind("index"),
    }))
}

fn place<'p>(place: &Place<'p>) -> Vec<Token<'p>> {
    let root = match place.root {
        Root::Slot(slot) => Token::Variable(slot as usize),
        Root::Closure => Token::Closure,
        Root::Unbound(_) => Token::Kind("unbound"),
    };
    counted(place.fields.iter().map(|field| Token::Word(field)).chain([root]))
}
