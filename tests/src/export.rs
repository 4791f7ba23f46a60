//! A program as the Lean model reads it: one line of words in prefix order. See `proofs/Runner/Reader.lean`.
//!
//! It resolves names itself, so the model shares only the parser with sysm.

use std::collections::BTreeMap;
use std::fmt::{Display, Write};

use sysm_base::Span;
use sysm_calculus::syntax::{
    Arm, Ask, Bid, BinaryOp, Call, Expr, ExprKind, Field, Function, Keyword, Name, Selector, Stmt, StmtKind, UnaryOp,
    Update, walk_statements,
};
use sysm_calculus::token::observed_name;
use sysm_calculus::{Program, library};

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
    writer.top_level();
    // A call of the library adds a function.
    let mut count = 1;
    while let Some(&(text, function)) = writer.functions.get(count - 1) {
        writer.program = text;
        writer.function(function);
        count += 1;
    }
    writer.out.line.insert_str(0, &format!("{count} "));
    let sites = [
        writer.out.sites_with(Bid::Move),
        writer.out.sites_with(Bid::Ref),
        writer.marked.clone(),
        writer.library.clone(),
    ];
    sites.iter().for_each(|sites| writer.many(sites, Writer::word));
    for ask in [Ask::Ref, Ask::Fwd] {
        let asking = writer.functions.iter().zip(1..).flat_map(|(&(text, function), index)| {
            let asking = function.parameters.iter().filter(move |parameter| parameter.ask == ask);
            asking.map(move |parameter| (index, text.text(parameter.name)))
        });
        writer.many(Vec::from_iter(asking), |writer, (index, name)| {
            writer.word(index);
            writer.text(name);
        });
    }
    writer.out.line += &constants(&program.supplied(), inputs);
    writer.out
}

/// Exports a list of the values that `names` have among `inputs`.
pub fn constants(names: &[&str], inputs: &[String]) -> String {
    let inputs = Program::parse(inputs.join("\n")).expect("inputs are small");
    let mut writer = Writer::new(&inputs);
    writer.many(names, |writer, &name| {
        let value = inputs.statements().iter().find_map(|input| match &input.kind {
            StmtKind::Assign(target, value) if inputs.text(target.root) == name => Some(value),
            _ => None,
        });
        writer.read(value.expect("each name has an input"));
    });
    writer.out.line
}

#[derive(Clone, Copy)]
enum Role {
    Variable,
    Capture,
    SelfName,
}

struct Writer<'p> {
    /// The text of the body that is being written, which may be the library's.
    program: &'p Program,
    /// Every body but the top level, which has the index 0, with its text.
    functions: Vec<(&'p Program, &'p Function)>,
    scope: BTreeMap<&'p str, Role>,
    /// The sites under `// sysm: keep`.
    marked: Vec<usize>,
    /// The sites within the library.
    library: Vec<usize>,
    out: Exported,
}

impl<'p> Writer<'p> {
    fn new(program: &'p Program) -> Self {
        let functions = program.bodies().iter().filter_map(|body| Some((program, body.function?))).collect();
        let out = Exported { line: String::new(), bids: Vec::new() };
        Writer { program, functions, scope: BTreeMap::new(), marked: Vec::new(), library: Vec::new(), out }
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

    fn index(&mut self, text: &'p Program, function: &'p Function) -> usize {
        1 + self.functions.iter().position(|(_, each)| std::ptr::eq(*each, function)).unwrap_or_else(|| {
            self.functions.push((text, function));
            self.functions.len() - 1
        })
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
        self.many(program.demanded(), |writer, name| {
            writer.observe(name.span());
            writer.read_name(name);
        });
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
            StmtKind::Update(update) => self.update(update),
            StmtKind::Observe(observed) => {
                self.observe(observed.span);
                self.read(observed);
            }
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
        }
    }

    fn guarded(&mut self, keyword: &str, arm: &'p Arm) {
        self.word(keyword);
        self.read(&arm.head);
        self.block(&arm.block.statements);
    }

    fn observe(&mut self, span: Span) {
        self.word("observe");
        self.text(&observed_name(self.program.source(), span));
    }

    fn update(&mut self, Update { name, selectors, operator, value }: &'p Update) {
        let sign = operator.map_or("=", BinaryOp::spelling);
        if selectors.is_empty() {
            self.word("assign");
            self.place(name);
            self.word(format_args!("apply {sign} 2"));
            self.read_name(name);
        } else {
            self.word("update");
            self.place(name);
            self.many(selectors, Self::selector);
            self.word(sign);
        }
        if operator.is_some() { self.read(value) } else { self.take(value) }
    }

    fn selector(&mut self, selector: &'p Selector) {
        match selector {
            Selector::Index(index, _) => self.read(index),
            Selector::Field(name) => self.textual("field", self.program.text(*name)),
        }
    }

    fn textual(&mut self, atom: &str, text: &str) {
        self.word(format_args!("apply cell {atom}"));
        self.text(text);
        self.word("0 0");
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
        let is_it = |&(text, function): &(&Program, &Function)| {
            let is_visible = !function.is_closure && std::ptr::eq(text, self.program);
            is_visible && function.name.is_some_and(|name| text.text(name) == root)
        };
        self.functions.iter().position(is_it).map(|position| 1 + position)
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
        if std::ptr::eq(self.program, library::program()) {
            self.library.push(site);
        } else if spans.any(|span| self.program.pragmas().keeps(span.start)) {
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
            ExprKind::Real(real) => self.cell(format_args!("real {}", real.to_bits()), &[]),
            ExprKind::String(text) => self.textual("string", text),
            ExprKind::Select(owner, selectors) => {
                selectors.iter().for_each(|_| self.word("apply at 2"));
                self.read(owner);
                selectors.iter().for_each(|selector| self.selector(selector));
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
            ExprKind::Closure(closure) => {
                let index = self.index(self.program, closure);
                self.cell(format_args!("code {index}"), &closure.captures);
            }
        }
    }

    fn call(&mut self, call: &'p Call) {
        let root = self.program.text(call.callee.root);
        let is_free = call.callee.fields.is_empty() && !self.scope.contains_key(root);
        let of_library = library::function(root).filter(|_| is_free).and_then(|body| body.function);
        let function = self.constant(&call.callee).or_else(|| Some(self.index(library::program(), of_library?)));
        if let Some(index) = function {
            self.word(format_args!("callFunction {index}"));
        } else if let (true, "range", [end]) = (is_free, root, &call.arguments[..]) {
            self.word("apply range 2 apply cell integer 0 0 0");
            return self.read(end);
        } else if is_free && let Some(takes) = primitive::takes(root) {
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
