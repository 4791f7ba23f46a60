//! From a syntax tree without errors to register code.

mod alias;
mod condition;
mod expression;
mod statement;

use rustc_hash::FxHashMap;
use sysm_base::Span;
use sysm_calculus::Program;
use sysm_calculus::scope::{Binding, Body, Role, Scope};
use sysm_calculus::syntax::{Ask, Function, Name};

use crate::code::{Address, Compiled, Fields, Op, Origin, Place, Register, Routine, Symbol};

pub(crate) fn compile(program: &Program) -> Compiled<'_> {
    let bodies = program.bodies();
    let starts = bodies.iter().zip(0..).filter_map(|(body, index)| Some((body.function?.span.start, index)));
    let routines = starts.collect();
    let mut code = Compiled {
        program,
        ops: Vec::new(),
        origins: Vec::new(),
        routines: Vec::new(),
        fields: Vec::new(),
        field_names: Vec::new(),
        symbols: FxHashMap::default(),
        literals: Vec::new(),
        observed_names: Vec::new(),
        has_aliases: false,
        longest_path: 0,
    };
    for body in bodies {
        let routine = Compiler::new(&mut code, &routines, body).routine(body);
        code.has_aliases |= routine.asks.iter().any(|parameter| parameter.ask == Ask::Ref);
        code.routines.push(routine);
    }
    code
}

/// Stands for an address in a jump until the body is finished.
type Label = u32;

/// What a name stands for.
enum Named {
    Place(Place),
    Function(u32),
}

struct Compiler<'c, 'p> {
    code: &'c mut Compiled<'p>,
    /// The routine of the function that starts at each offset.
    routines: &'c FxHashMap<u32, u32>,
    scope: Scope<'p>,
    /// The register after the variables.
    closure: Register,
    /// The first free temporary.
    top: Register,
    registers: Register,
    labels: Vec<Address>,
    /// Where `continue` and `break` go.
    loops: Vec<(Label, Label)>,
    lending: alias::Lending,
}

impl<'c, 'p> Compiler<'c, 'p> {
    fn new(code: &'c mut Compiled<'p>, routines: &'c FxHashMap<u32, u32>, body: Body<'p>) -> Self {
        let scope = Scope::of(body);
        // One more variable, never assigned, stands for all the names that nothing binds.
        let closure = scope.variables.len() as Register + 1;
        let top = closure + 1;
        Compiler {
            code,
            routines,
            scope,
            closure,
            top,
            registers: top,
            labels: Vec::new(),
            loops: Vec::new(),
            lending: alias::Lending::default(),
        }
    }

    fn routine(mut self, body: Body<'p>) -> Routine<'p> {
        let entry = self.code.ops.len();
        self.find_aliases(body.statements());
        self.statements(body.statements());
        let end = body.span().end;
        if body.function.is_some() {
            self.return_from(None, Span::new(end - 1, end));
        } else {
            body.program.demanded().for_each(|name| self.observe(name));
            self.emit(Op::Halt, Span::at(end));
        }
        for op in &mut self.code.ops[entry..] {
            if let Op::Jump { target }
            | Op::Test { target, .. }
            | Op::Compare { target, .. }
            | Op::Next { target, .. } = op
            {
                *target = self.labels[*target as usize];
            }
        }
        let variables = &self.scope.variables;
        let in_register = |role| !matches!(role, Role::Capture | Role::SelfName);
        Routine {
            entry: entry as Address,
            parameters: variables.iter().filter(|each| matches!(each.role, Role::Parameter(_))).count() as u32,
            asks: body.function.map_or(&[], |function| &function.parameters),
            variables: self.closure,
            registers: self.registers,
            names: variables.iter().map(|each| in_register(each.role).then(|| body.program.text(each.span))).collect(),
            self_name: body
                .function
                .filter(|function| function.is_closure)
                .map(|function| function.name.map_or("(closure)", |name| body.program.text(name))),
        }
    }

    fn emit(&mut self, op: Op, span: Span) {
        self.emit_with_operands(op, span, [span; 2]);
    }

    fn emit_with_operands(&mut self, op: Op, span: Span, operands: [Span; 2]) {
        self.code.ops.push(op);
        self.code.origins.push(Origin { span, operands });
    }

    fn label(&mut self) -> Label {
        self.labels.push(0);
        self.labels.len() as Label - 1
    }

    fn bind(&mut self, label: Label) {
        self.labels[label as usize] = self.code.ops.len() as Address;
    }

    fn temporary(&mut self) -> Register {
        self.top += 1;
        self.registers = self.registers.max(self.top);
        self.top - 1
    }

    /// Frees, afterwards, the temporaries that `compile` uses.
    fn scoped(&mut self, compile: impl FnOnce(&mut Self)) {
        let top = self.top;
        compile(self);
        self.top = top;
    }

    fn routine_of(&self, function: &Function) -> u32 {
        self.routines[&function.span.start]
    }

    fn intern(&mut self, names: impl Iterator<Item = Span>) -> Fields {
        let code = &mut *self.code;
        let start = code.fields.len() as u32;
        for name in names {
            let name = code.program.text(name);
            let symbol = *code.symbols.entry(name).or_insert_with(|| {
                code.field_names.push(name);
                code.field_names.len() as Symbol - 1
            });
            code.fields.push(symbol);
        }
        Fields { start, count: code.fields.len() as u32 - start }
    }

    /// A name's register, and the fields that lead from there. A capture is a field of the closure.
    fn route<'n>(&self, name: &'n Name) -> (Register, impl Iterator<Item = Span> + use<'n>) {
        let (root, is_capture) = match self.scope.resolve(name.root) {
            Binding::Variable(index) => match self.scope.variables[index].role {
                Role::Capture => (self.closure, true),
                Role::SelfName => (self.closure, false),
                Role::Parameter(_) | Role::Local => (index as Register, false),
            },
            _ => (self.closure - 1, false),
        };
        (root, name.segments().skip(usize::from(!is_capture)))
    }

    fn place(&mut self, name: &Name) -> Place {
        let (root, path) = self.route(name);
        let path = self.intern(path);
        self.code.longest_path = self.code.longest_path.max(path.count as usize);
        Place { root, path }
    }

    fn resolve(&mut self, name: &Name) -> Named {
        match self.scope.resolve(name.root) {
            Binding::Function(_, Some(function)) => Named::Function(self.routine_of(function)),
            _ => Named::Place(self.place(name)),
        }
    }

    /// The register that is the whole of `name`, if there is one.
    fn variable(&self, name: &Name) -> Option<Register> {
        let (root, mut path) = self.route(name);
        (root < self.closure - 1 && path.next().is_none()).then_some(root)
    }

    /// Whether a change to `other` may reach `one`.
    fn overlap(&self, one: &Name, other: &Name) -> bool {
        if self.may_alias(one, other) {
            return true;
        }
        let ((root, path), (other_root, other_path)) = (self.route(one), self.route(other));
        let text = |span| self.code.program.text(span);
        root == other_root && path.zip(other_path).all(|(field, other_field)| text(field) == text(other_field))
    }
}
