//! A syntax tree as one line of text, with every operator bracketed.
//!
//! Two programs print alike exactly when they differ only in layout, comments and needless brackets.

use sysm_base::Span;
use sysm_calculus::Program;
use sysm_calculus::syntax::{Ask, Block, Call, Expr, ExprKind, Field, Function, Selector, Stmt, StmtKind, UnaryOp};
use sysm_calculus::token::Tokens;

/// The text of a program that has no syntax error.
pub fn print(program: &Program) -> String {
    Printer(program).statements(program.statements())
}

struct Printer<'p>(&'p Program);

fn joined<T>(items: &[T], separator: &str, each: impl Fn(&T) -> String) -> String {
    items.iter().map(each).collect::<Vec<_>>().join(separator)
}

impl Printer<'_> {
    fn text(&self, span: Span) -> &str {
        self.0.text(span)
    }

    fn statements(&self, statements: &[Stmt]) -> String {
        joined(statements, "; ", |statement| self.statement(statement))
    }

    fn block(&self, block: &Block) -> String {
        format!("{{ {} }}", self.statements(&block.statements))
    }

    fn statement(&self, statement: &Stmt) -> String {
        match &statement.kind {
            StmtKind::Assign(target, value) => format!("{} = {}", self.0.spell(target), self.expr(value)),
            StmtKind::Null(target) => format!("{} = null", self.0.spell(target)),
            StmtKind::Update(update) => {
                let (target, operator) = (self.0.spell(&update.name), update.operator.map_or("", |it| it.spelling()));
                format!("{target}{} {operator}= {}", self.selectors(&update.selectors), self.expr(&update.value))
            }
            // The trace shows these tokens, so no bracket among them is needless.
            StmtKind::Observe(observed) => {
                let text = self.text(observed.span);
                let mut tokens = Vec::from_iter(Tokens::of(text).spans.iter().map(|token| &text[token.range()]));
                tokens.dedup_by(|token, before| *token == ";" && *before != "return");
                tokens.join(" ") + "?"
            }
            StmtKind::Call(call) => self.call(call),
            StmtKind::If(arms, otherwise) => {
                let arms =
                    joined(arms, " else ", |arm| format!("if {} {}", self.expr(&arm.head), self.block(&arm.block)));
                match otherwise {
                    Some(block) => format!("{arms} else {}", self.block(block)),
                    None => arms,
                }
            }
            StmtKind::While(arm) => format!("while {} {}", self.expr(&arm.head), self.block(&arm.block)),
            StmtKind::For(variable, arm) => {
                format!("for {} in {} {}", self.text(*variable), self.expr(&arm.head), self.block(&arm.block))
            }
            StmtKind::Break => "break".into(),
            StmtKind::Continue => "continue".into(),
            StmtKind::Return(None) => "return".into(),
            StmtKind::Return(Some(value)) => format!("return {}", self.expr(value)),
            StmtKind::Supply(names) => format!("supply {}", joined(names, ", ", |&name| self.text(name).into())),
            StmtKind::Demand(names) => format!("demand {}", joined(names, ", ", |name| self.0.spell(name))),
            StmtKind::Function(function) => self.function(function),
            StmtKind::Error(_) => panic!("the program has a syntax error"),
        }
    }

    fn expr(&self, expr: &Expr) -> String {
        match &expr.kind {
            ExprKind::Name(None, name) => self.0.spell(name),
            ExprKind::Name(Some(keyword), name) => format!("{} {}", keyword.bid.keyword(), self.0.spell(name)),
            ExprKind::Integer(integer) => integer.to_string(),
            ExprKind::Real(real) => format!("{real:?}"),
            ExprKind::String(text) => serde_json::Value::from(&**text).to_string(),
            ExprKind::Boolean(boolean) => boolean.to_string(),
            ExprKind::Paren(inner) => self.expr(inner),
            ExprKind::Unary(operators, operand) => operators.iter().rfold(self.expr(operand), |operand, operator| {
                format!("({}{operand})", if *operator == UnaryOp::Not { '!' } else { '-' })
            }),
            ExprKind::Chain(first, rest) => rest.iter().fold(self.expr(first), |left, (operator, right)| {
                format!("({left} {} {})", operator.spelling(), self.expr(right))
            }),
            ExprKind::Call(call) => self.call(call),
            ExprKind::Record(fields) => format!("{{{}}}", self.fields(fields)),
            ExprKind::List(elements) => format!("[{}]", joined(elements, ", ", |element| self.expr(element))),
            ExprKind::Closure(closure) => self.function(closure),
            ExprKind::Select(owner, selectors) => match (&owner.without_parens().kind, &selectors[0]) {
                // Without its brackets it would be a place.
                (ExprKind::Name(..), Selector::Field(_)) => {
                    format!("({}){}", self.expr(owner), self.selectors(selectors))
                }
                _ => self.expr(owner) + &self.selectors(selectors),
            },
        }
    }

    fn selectors(&self, selectors: &[Selector]) -> String {
        joined(selectors, "", |selector| match selector {
            Selector::Field(name) => format!(".{}", self.text(*name)),
            Selector::Index(index, _) => format!("[{}]", self.expr(index)),
        })
    }

    fn call(&self, call: &Call) -> String {
        format!("{}({})", self.0.spell(&call.callee), joined(&call.arguments, ", ", |argument| self.expr(argument)))
    }

    fn fields(&self, fields: &[Field]) -> String {
        joined(fields, ", ", |field| format!("{} = {}", self.text(field.name), self.expr(&field.value)))
    }

    fn function(&self, function: &Function) -> String {
        let name = function.name.map_or("", |name| self.text(name));
        let captures = if function.is_closure { format!("[{}]", self.fields(&function.captures)) } else { "".into() };
        let parameters = joined(&function.parameters, ", ", |parameter| {
            let ask = match parameter.ask {
                Ask::Own => "",
                Ask::Ref => "ref ",
                Ask::Fwd => "fwd ",
            };
            [ask, self.text(parameter.name)].concat()
        });
        format!("fn {name}{captures}({parameters}) {}", self.block(&function.body))
    }
}
