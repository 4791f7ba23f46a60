//! The reference interpreter: the manual's rules, read straight off the syntax tree.
//!
//! It resolves names itself and clones freely. It recurses on the native stack, so it is for small programs.

mod file;
mod frame;
mod loans;
mod operator;
mod part;
pub(crate) mod primitive;
mod value;

use std::collections::BTreeMap;

use frame::{CLOSURE, Frame};
use loans::Loan;
use part::Step;
use sysm_calculus::syntax::{
    Ask, Bid, BinaryOp, Call, Expr, ExprKind, Field, Function, Name, Selector, Stmt, StmtKind, Update,
};
use sysm_calculus::token::observed_name;
use sysm_calculus::{Body, Program, library};
use value::{Fault, Shallow, Value};

const MAX_CALL_DEPTH: usize = 64;

/// All that can be seen of one run.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Observed {
    /// One `name = value` for each observation.
    pub trace: Vec<String>,
    /// `ok`, `hole`, `error` or `limit`.
    pub ending: &'static str,
    /// How many cells copy bids and implicit copies duplicated.
    pub cells_copied: u64,
}

/// How to run a program.
#[derive(Clone, Copy, Debug)]
pub struct Settings {
    /// Whether every site copies, whatever its bid, and no parameter has an ask.
    pub canonical: bool,
    /// How many statements may run and cells be read, together, before the run ends at a limit.
    pub fuel: u64,
}

/// Runs a program that has no syntax or static error. Each input is the text `name = value`.
pub fn run(program: &Program, inputs: &[String], settings: Settings) -> Observed {
    let inputs = Program::parse(inputs.join("\n")).expect("inputs are small");
    assert_eq!(inputs.parse_errors(), [], "inputs are assignments");
    let mut frame = Frame::new(program, program.statements());
    let mut constants = Interpreter::new(&inputs, settings);
    for input in inputs.statements() {
        let StmtKind::Assign(name, value) = &input.kind else { panic!("inputs are assignments") };
        let value = constants.read(&mut Frame::new(&inputs, &[]), value).expect("inputs are constants");
        frame.declare(inputs.text(name.root), value);
    }
    let mut interpreter = Interpreter::new(program, settings);
    let result = interpreter.block(&mut frame, program.statements()).and_then(|_| {
        program.demanded().try_for_each(|name| {
            interpreter.read_name(&mut frame, name).map(|value| interpreter.print(&program.spell(name), &value))
        })
    });
    let ending = match result {
        Ok(()) => "ok",
        Err(Fault::Hole) => "hole",
        Err(Fault::Error) => "error",
        Err(Fault::Limit) => "limit",
    };
    Observed { trace: interpreter.trace, ending, cells_copied: interpreter.cells_copied + frame.cells_copied }
}

enum Flow<'p> {
    Next,
    Break,
    Continue,
    Return(Value<'p>),
}

/// A value, and what it refers to if it is an alias.
type Given<'p> = (Value<'p>, Option<Loan<'p>>);

struct Interpreter<'p> {
    program: &'p Program,
    functions: BTreeMap<&'p str, &'p Function>,
    settings: Settings,
    call_depth: usize,
    trace: Vec<String>,
    cells_copied: u64,
}

impl<'p> Interpreter<'p> {
    fn new(program: &'p Program, settings: Settings) -> Self {
        let functions = program.statements().iter().filter_map(|statement| match &statement.kind {
            StmtKind::Function(function) => Some((program.text(function.name?), &**function)),
            _ => None,
        });
        let functions = functions.collect();
        Interpreter { program, functions, settings, call_depth: 0, trace: Vec::new(), cells_copied: 0 }
    }

    fn spend(&mut self, fuel: u64) -> Result<(), Fault> {
        self.settings.fuel = self.settings.fuel.checked_sub(fuel).ok_or(Fault::Limit)?;
        Ok(())
    }

    fn block(&mut self, frame: &mut Frame<'p>, statements: &'p [Stmt]) -> Result<Flow<'p>, Fault> {
        self.spend(1 + statements.len() as u64)?;
        for statement in statements {
            match self.statement(frame, statement)? {
                Flow::Next => {}
                leaving => return Ok(leaving),
            }
        }
        Ok(Flow::Next)
    }

    fn statement(&mut self, frame: &mut Frame<'p>, statement: &'p Stmt) -> Result<Flow<'p>, Fault> {
        match &statement.kind {
            StmtKind::Assign(target, value) => {
                let (value, loan) = self.take_or_alias(frame, value)?;
                frame.write(target, value, loan)?;
            }
            StmtKind::Null(target) => frame.write(target, Shallow::Hole.into(), None)?,
            StmtKind::Update(update) => self.update(frame, update)?,
            StmtKind::Observe(observed) => {
                let value = self.read(frame, observed)?;
                self.print(&observed_name(frame.program.source(), observed.span), &value);
            }
            StmtKind::Call(call) => drop(self.call(frame, call)?),
            StmtKind::If(arms, otherwise) => {
                for arm in arms {
                    if self.read(frame, &arm.head)?.boolean()? {
                        return self.block(frame, &arm.block.statements);
                    }
                }
                return self.block(frame, otherwise.as_ref().map_or(&[], |block| &block.statements));
            }
            StmtKind::While(arm) => {
                while self.read(frame, &arm.head)?.boolean()? {
                    match self.block(frame, &arm.block.statements)? {
                        Flow::Next | Flow::Continue => {}
                        Flow::Break => break,
                        returning => return Ok(returning),
                    }
                }
            }
            StmtKind::For(variable, arm) => {
                let (mut list, loan) = self.take_or_alias(frame, &arm.head)?;
                let source = frame.loans.hold(loan.as_ref());
                for element in list.list()?.drain(..) {
                    frame.write(&Name::bare(*variable), element, loan.as_ref().map(Loan::element))?;
                    match self.block(frame, &arm.block.statements)? {
                        Flow::Next | Flow::Continue => source.check()?,
                        Flow::Break => break,
                        returning => return Ok(returning),
                    }
                }
            }
            StmtKind::Break => return Ok(Flow::Break),
            StmtKind::Continue => return Ok(Flow::Continue),
            StmtKind::Return(None) => return Ok(Flow::Return(Shallow::Unit.into())),
            StmtKind::Return(Some(value)) => return Ok(Flow::Return(self.take(frame, value)?)),
            StmtKind::Supply(_) | StmtKind::Demand(_) | StmtKind::Function(_) => {}
            StmtKind::Error(_) => panic!("the program has a syntax error"),
        }
        Ok(Flow::Next)
    }

    fn print(&mut self, name: &str, value: &Value<'p>) {
        self.trace.push(format!("{name} = {value}"));
    }

    fn update(&mut self, frame: &mut Frame<'p>, update: &'p Update) -> Result<(), Fault> {
        let steps =
            update.selectors.iter().map(|selector| self.step(frame, selector)).collect::<Result<Vec<_>, _>>()?;
        let value = match update.operator {
            None => self.take(frame, &update.value)?,
            Some(operator) => {
                let old = steps.iter().try_fold(self.read_name(frame, &update.name)?, part::get)?;
                operator::binary(operator, &old, &self.read(frame, &update.value)?)?.into()
            }
        };
        match steps.split_last() {
            None => frame.write(&update.name, value, None),
            Some((last, way)) => part::set(way.iter().try_fold(frame.owned(&update.name)?, part::find)?, last, value),
        }
    }

    fn step(&mut self, frame: &mut Frame<'p>, selector: &'p Selector) -> Result<Step<'p>, Fault> {
        Ok(match selector {
            Selector::Field(name) => Step::Field(frame.program.text(*name)),
            Selector::Index(index, _) => Step::Index(self.read(frame, index)?),
        })
    }

    /// The top-level function that `name` stands for, unless a variable hides it. The library sees none.
    fn constant(&self, frame: &Frame<'p>, name: &Name) -> Option<Value<'p>> {
        let root = frame.program.text(name.root);
        if frame.has(root) || !std::ptr::eq(frame.program, self.program) {
            return None;
        }
        self.functions.get(root).map(|function| Shallow::Code(self.program, function).into())
    }

    fn read_name(&mut self, frame: &mut Frame<'p>, name: &Name) -> Result<Value<'p>, Fault> {
        let value = self.constant(frame, name).map_or_else(|| frame.intact(name).cloned(), Ok)?;
        self.spend(value.cells())?;
        Ok(value)
    }

    /// Takes a value where `ref` may stand. An alias is a clone that isn't counted.
    fn take_or_alias(&mut self, frame: &mut Frame<'p>, expr: &'p Expr) -> Result<Given<'p>, Fault> {
        match &expr.kind {
            ExprKind::Paren(inner) => self.take_or_alias(frame, inner),
            ExprKind::Name(Some(keyword), name)
                if keyword.bid == Bid::Ref && !self.settings.canonical && self.constant(frame, name).is_none() =>
            {
                Ok((self.read_name(frame, name)?, Some(frame.loan(name)?)))
            }
            _ => Ok((self.take(frame, expr)?, None)),
        }
    }

    /// Evaluates an expression whose value is kept, so that a name there is a bid site.
    fn take(&mut self, frame: &mut Frame<'p>, expr: &'p Expr) -> Result<Value<'p>, Fault> {
        match &expr.kind {
            ExprKind::Paren(inner) => self.take(frame, inner),
            ExprKind::Name(keyword, name) if self.constant(frame, name).is_none() => {
                // The library keeps its moves in the canonical variant.
                let may_move = !self.settings.canonical || !std::ptr::eq(frame.program, self.program);
                if may_move && keyword.is_some_and(|keyword| keyword.bid == Bid::Move) {
                    return Ok(frame.owned(name)?.take());
                }
                let value = self.read_name(frame, name)?;
                self.cells_copied += value.cells();
                Ok(value)
            }
            _ => self.read(frame, expr),
        }
    }

    fn read(&mut self, frame: &mut Frame<'p>, expr: &'p Expr) -> Result<Value<'p>, Fault> {
        Ok(match &expr.kind {
            ExprKind::Name(_, name) => self.read_name(frame, name)?,
            ExprKind::Integer(integer) => Shallow::Integer(*integer).into(),
            ExprKind::Real(real) => Shallow::Real(*real).into(),
            ExprKind::String(text) => Shallow::String(text.to_string()).into(),
            ExprKind::Boolean(boolean) => Shallow::Boolean(*boolean).into(),
            ExprKind::Paren(inner) => self.read(frame, inner)?,
            ExprKind::Unary(operators, operand) => {
                let mut value = self.read(frame, operand)?;
                for &operator in operators.iter().rev() {
                    value = operator::unary(operator, &value)?.into();
                }
                value
            }
            ExprKind::Chain(first, rest) => {
                let mut left = self.read(frame, first)?;
                for (operator, right) in rest {
                    left = match operator {
                        BinaryOp::Or if left.boolean()? => Shallow::Boolean(true).into(),
                        BinaryOp::And if !left.boolean()? => Shallow::Boolean(false).into(),
                        _ => operator::binary(*operator, &left, &self.read(frame, right)?)?.into(),
                    };
                }
                left
            }
            ExprKind::Call(call) => self.call(frame, call)?,
            ExprKind::List(elements) => Shallow::List(self.take_all(frame, elements)?).into(),
            ExprKind::Record(fields) => self.with_dependents(frame, Shallow::Unit, fields)?,
            ExprKind::Closure(closure) => {
                self.with_dependents(frame, Shallow::Code(frame.program, closure), &closure.captures)?
            }
            ExprKind::Select(owner, selectors) => {
                let owner = self.read(frame, owner)?;
                selectors.iter().try_fold(owner, |owner, selector| part::get(owner, &self.step(frame, selector)?))?
            }
        })
    }

    fn take_all(&mut self, frame: &mut Frame<'p>, exprs: &'p [Expr]) -> Result<Vec<Value<'p>>, Fault> {
        exprs.iter().map(|expr| self.take(frame, expr)).collect()
    }

    fn with_dependents(
        &mut self,
        frame: &mut Frame<'p>,
        shallow: Shallow<'p>,
        fields: &'p [Field],
    ) -> Result<Value<'p>, Fault> {
        let dependents =
            fields.iter().map(|field| Ok((frame.program.text(field.name), self.take(frame, &field.value)?)));
        Ok(Value { shallow, dependents: dependents.collect::<Result<_, _>>()? })
    }

    fn call(&mut self, frame: &mut Frame<'p>, call: &'p Call) -> Result<Value<'p>, Fault> {
        let (root, mut constant) = (frame.program.text(call.callee.root), self.constant(frame, &call.callee));
        let is_free = call.callee.fields.is_empty() && !frame.has(root) && constant.is_none();
        if is_free && let Some(Body { program, function: Some(function) }) = library::function(root) {
            constant = Some(Shallow::Code(program, function).into());
        } else if is_free && let Some(takes) = primitive::takes(root) {
            let arguments = (call.arguments.iter().zip(takes))
                .map(|(argument, &taken)| if taken { self.take(frame, argument) } else { self.read(frame, argument) });
            return primitive::builtin(root, &mut arguments.collect::<Result<Vec<_>, _>>()?);
        }
        let (mut arguments, mut held) = (Vec::new(), Vec::new());
        for argument in &call.arguments {
            let (value, loan) = self.take_or_alias(frame, argument)?;
            held.push(frame.loans.hold(loan.as_ref()));
            arguments.push((value, loan));
        }
        let callee = match &mut constant {
            Some(function) => function,
            None => frame.owned(&call.callee)?,
        };
        held.iter().try_for_each(|argument| argument.check())?;
        self.enter(callee, arguments)
    }

    /// No body sees its caller's variables, so the callee can live in the new frame until the call ends.
    fn enter(&mut self, callee: &mut Value<'p>, arguments: Vec<Given<'p>>) -> Result<Value<'p>, Fault> {
        let Shallow::Code(program, function) = callee.shallow else { return Err(Fault::Error) };
        if arguments.len() != function.parameters.len() {
            return Err(Fault::Error);
        }
        if self.call_depth == MAX_CALL_DEPTH {
            return Err(Fault::Limit);
        }
        let mut frame = Frame::new(program, &function.body.statements);
        frame.declare(CLOSURE, callee.take());
        for (parameter, (argument, loan)) in function.parameters.iter().zip(arguments) {
            let name = program.text(parameter.name);
            match parameter.ask {
                Ask::Ref if !self.settings.canonical => drop(frame.loans.aliases.insert(name, Loan::outside())),
                Ask::Fwd if loan.is_some() => drop(frame.loans.forwarded.insert(name)),
                _ if loan.is_some() => self.cells_copied += argument.cells(),
                _ => {}
            }
            frame.declare(name, argument);
        }
        for capture in function.captures.iter().map(|capture| program.text(capture.name)) {
            frame.bind(capture, vec![CLOSURE, capture]);
        }
        if let Some(self_name) = function.name
            && function.is_closure
        {
            frame.bind(program.text(self_name), vec![CLOSURE]);
        }
        self.call_depth += 1;
        let flow = self.block(&mut frame, &function.body.statements);
        self.cells_copied += frame.cells_copied;
        let flow = flow?;
        self.call_depth -= 1;
        *callee = frame.find(&[CLOSURE])?.take();
        Ok(if let Flow::Return(value) = flow { value } else { Shallow::Unit.into() })
    }
}
