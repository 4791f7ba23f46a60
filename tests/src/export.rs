//! A program as the Lean model reads it: one line of words in prefix order. See `proofs/Runner/Reader.lean`.
//!
//! It resolves names itself, so the model shares only the parser with sysm.

use std::collections::BTreeMap;
use std::fmt::{Display, Write};

use sysm_base::Span;
use sysm_calculus::Program;
use sysm_calculus::syntax::{
    Arm, Ask, Bid, BinaryOp, Call, Expr, ExprKind, Field, Function, Keyword, Name, Stmt, StmtKind, UnaryOp,
    walk_statements,
};

use crate::reference::primitive;

/// A program and its inputs, ready to be sent.
#[derive(Debug)]
pub struct Exported {
    /// The words, each followed by a space.
    pub line: String,
    /// The bid of each site. A site keeps its number when bids change.
    pub bids: Vec<Bid>,
}

impl Exported {
    /// The numbers of the sites with this bid.
    pub fn sites_with(&self, bid: Bid) -> Vec<usize> {
        (0..self.bids.len()).filter(|&site| self.bids[site] == bid).collect()
    }
}

/// Exports a program that has no syntax or static error. Each input is the text `name = value`.
pub fn export(program: &Program, inputs: &[String]) -> Exported {
    let mut writer = Writer::new(program);
    let functions = writer.functions.clone();
    writer.word(1 + functions.len());
    writer.top_level();
    functions.iter().for_each(|function| writer.function(function));
    let sites = [writer.out.sites_with(Bid::Move), writer.out.sites_with(Bid::Ref), writer.marked.clone()];
    sites.iter().for_each(|sites| writer.many(sites, Writer::word));
    for ask in [Ask::Ref, Ask::Fwd] {
        let parameters = functions.iter().flat_map(|function| function.parameters.iter().map(|each| (*function, each)));
        let asking: Vec<_> = parameters.filter(|(_, parameter)| parameter.ask == ask).collect();
        writer.many(asking, |writer, (function, parameter)| {
            writer.word(writer.index(function));
            writer.identifier(parameter.name);
        });
    }
    writer.many(program.supplied(), |writer, name| writer.out.line += &input(name, inputs));
    writer.out
}

fn input(name: &str, inputs: &[String]) -> String {
    let inputs = Program::parse(inputs.join("\n")).expect("inputs are small");
    let mut writer = Writer::new(&inputs);
    let value = inputs.statements().iter().find_map(|input| match &input.kind {
        StmtKind::Assign(target, value) if inputs.text(target.root) == name => Some(value),
        _ => None,
    });
    writer.read(value.expect("each supplied name has an input"));
    writer.out.line
}

#[derive(Clone, Copy)]
enum Role {
    Variable,
    Capture,
    SelfName,
}

struct Writer<'p> {
    program: &'p Program,
    /// Every body but the top level, which has the index 0.
    functions: Vec<&'p Function>,
    scope: BTreeMap<&'p str, Role>,
    /// The sites under `// sysm: keep`.
    marked: Vec<usize>,
    out: Exported,
}

impl<'p> Writer<'p> {
    fn new(program: &'p Program) -> Self {
        let functions = program.bodies().iter().filter_map(|body| body.function).collect();
        let out = Exported { line: String::new(), bids: Vec::new() };
        Writer { program, functions, scope: BTreeMap::new(), marked: Vec::new(), out }
    }

    fn word(&mut self, word: impl Display) {
        write!(self.out.line, "{word} ").expect("a string has room");
    }

    fn many<T>(&mut self, items: impl IntoIterator<Item = T>, mut write: impl FnMut(&mut Self, T)) {
        let items: Vec<T> = items.into_iter().collect();
        self.word(items.len());
        items.into_iter().for_each(|item| write(self, item));
    }

    fn text(&mut self, text: &str) {
        self.many(text.chars().map(u32::from), Self::word);
    }

    fn identifier(&mut self, span: Span) {
        self.text(self.program.text(span));
    }

    fn index(&self, function: &Function) -> usize {
        1 + self.functions.iter().position(|each| each.span == function.span).expect("every function is a body")
    }

    fn open_scope(&mut self, parameters: Vec<&'p str>, statements: &'p [Stmt]) {
        self.scope = parameters.iter().map(|&name| (name, Role::Variable)).collect();
        walk_statements(statements, &mut |statement| {
            let variable = match &statement.kind {
                StmtKind::Assign(name, _) | StmtKind::Null(name) if name.fields.is_empty() => name.root,
                StmtKind::For(variable, _) => *variable,
                _ => return,
            };
            self.scope.insert(self.program.text(variable), Role::Variable);
        });
        self.many(parameters, Self::text);
    }

    fn top_level(&mut self) {
        let program = self.program;
        self.open_scope(program.supplied(), program.statements());
        self.word("block 2");
        self.block(program.statements());
        self.word("block");
        self.many(program.demanded(), Self::observe);
    }

    fn function(&mut self, function: &'p Function) {
        let program = self.program;
        let parameters = function.parameters.iter().map(|parameter| program.text(parameter.name)).collect();
        self.open_scope(parameters, &function.body.statements);
        self.scope.extend(function.captures.iter().map(|capture| (program.text(capture.name), Role::Capture)));
        if function.is_closure
            && let Some(name) = function.name
        {
            self.scope.insert(program.text(name), Role::SelfName);
        }
        self.block(&function.body.statements);
    }

    fn block(&mut self, statements: &'p [Stmt]) {
        self.word("block");
        self.many(statements, Self::statement);
    }

    fn statement(&mut self, statement: &'p Stmt) {
        match &statement.kind {
            StmtKind::Assign(target, value) => {
                self.word("assign");
                self.place(target);
                self.take(value);
            }
            StmtKind::Null(target) => {
                self.word("null");
                self.place(target);
            }
            StmtKind::Observe(Expr { kind: ExprKind::Name(_, name), .. }) => self.observe(name),
            StmtKind::Call(call) => {
                self.word("discard");
                self.call(call);
            }
            StmtKind::If(arms, otherwise) => {
                arms.iter().for_each(|arm| self.guarded("if", arm));
                self.block(otherwise.as_ref().map_or(&[], |block| &block.statements));
            }
            StmtKind::While(arm) => self.guarded("while", arm),
            StmtKind::For(variable, arm) => {
                self.word("for");
                self.place(&Name::bare(*variable));
                self.take(&arm.head);
                self.block(&arm.block.statements);
            }
            StmtKind::Break => self.word("break"),
            StmtKind::Continue => self.word("continue"),
            StmtKind::Return(None) => self.word("return apply cell unit 0 0"),
            StmtKind::Return(Some(value)) => {
                self.word("return");
                self.take(value);
            }
            StmtKind::Supply(_) | StmtKind::Demand(_) | StmtKind::Function(_) => self.block(&[]),
            StmtKind::Error(_) => panic!("the program has a syntax error"),
            _ => todo!(),
        }
    }

    fn guarded(&mut self, keyword: &str, arm: &'p Arm) {
        self.word(keyword);
        self.read(&arm.head);
        self.block(&arm.block.statements);
    }

    fn observe(&mut self, name: &Name) {
        self.word("observe");
        self.text(&self.program.spell(name));
        self.read_name(name);
    }

    fn place(&mut self, name: &Name) {
        let role = self.scope.get(self.program.text(name.root)).copied().unwrap_or(Role::Variable);
        match role {
            Role::Variable => {
                self.word("variable");
                self.identifier(name.root);
            }
            Role::Capture | Role::SelfName => self.word("closure"),
        }
        let capture = matches!(role, Role::Capture).then_some(name.root);
        self.many(capture.into_iter().chain(name.fields.iter().copied()), Self::identifier);
    }

    /// The index of the top-level function that `name` stands for, unless a variable hides it.
    fn constant(&self, name: &Name) -> Option<usize> {
        let root = self.program.text(name.root);
        if self.scope.contains_key(root) {
            return None;
        }
        let is_it = |function: &&&Function| {
            !function.is_closure && function.name.is_some_and(|name| self.program.text(name) == root)
        };
        self.functions.iter().find(is_it).map(|function| self.index(function))
    }

    fn read_name(&mut self, name: &Name) {
        if let Some(index) = self.constant(name) {
            return self.cell(format!("code {index}"), &[]);
        }
        self.word("read");
        self.place(name);
    }

    fn take(&mut self, expr: &'p Expr) {
        match &expr.without_parens().kind {
            ExprKind::Name(keyword, name) if self.constant(name).is_none() => self.site(*keyword, name),
            _ => self.read(expr),
        }
    }

    fn site(&mut self, keyword: Option<Keyword>, name: &Name) {
        let site = self.out.bids.len();
        self.out.bids.push(keyword.map_or(Bid::Copy, |keyword| keyword.bid));
        let mut spans = keyword.map(|keyword| keyword.span).into_iter().chain([name.root]);
        if spans.any(|span| self.program.pragmas().keeps(span.start)) {
            self.marked.push(site);
        }
        self.word(format_args!("take {site}"));
        self.place(name);
    }

    fn cell(&mut self, atom: impl Display, fields: &'p [Field]) {
        self.word(format_args!("apply cell {atom}"));
        self.many(fields, |writer, field| writer.identifier(field.name));
        self.many(fields, |writer, field| writer.take(&field.value));
    }

    fn read(&mut self, expr: &'p Expr) {
        match &expr.kind {
            ExprKind::Name(_, name) => self.read_name(name),
            ExprKind::Integer(integer) => self.cell(format_args!("integer {integer}"), &[]),
            ExprKind::Boolean(boolean) => self.cell(boolean, &[]),
            ExprKind::String(text) => {
                self.word("apply cell string");
                self.text(text);
                self.word("0 0");
            }
            ExprKind::Paren(inner) => self.read(inner),
            ExprKind::Unary(operators, operand) => {
                for operator in operators {
                    self.word(if *operator == UnaryOp::Not { "apply not 1" } else { "apply negate 1" });
                }
                self.read(operand);
            }
            ExprKind::Chain(first, rest) => {
                for (operator, _) in rest.iter().rev() {
                    match operator {
                        BinaryOp::And | BinaryOp::Or => self.word(operator.spelling()),
                        BinaryOp::NotEqual => self.word("apply not 1 apply == 2"),
                        _ => self.word(format_args!("apply {} 2", operator.spelling())),
                    }
                }
                self.read(first);
                rest.iter().for_each(|(_, operand)| self.read(operand));
            }
            ExprKind::Call(call) => self.call(call),
            ExprKind::Record(fields) => self.cell("unit", fields),
            ExprKind::List(elements) => {
                self.word("apply list");
                self.many(elements, Self::take);
            }
            ExprKind::Closure(closure) => self.cell(format!("code {}", self.index(closure)), &closure.captures),
            _ => todo!(),
        }
    }

    fn call(&mut self, call: &'p Call) {
        let root = self.program.text(call.callee.root);
        if let Some(index) = self.constant(&call.callee) {
            self.word(format_args!("callFunction {index}"));
        } else if let Some(takes) = primitive::takes(root)
            && !self.scope.contains_key(root)
        {
            self.word(format_args!("apply {root}"));
            return self.many(call.arguments.iter().zip(takes), |writer, (argument, &is_taken)| {
                if is_taken { writer.take(argument) } else { writer.read(argument) }
            });
        } else {
            self.word("call");
            self.place(&call.callee);
        }
        self.many(&call.arguments, Self::take);
    }
}
