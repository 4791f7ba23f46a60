//! From the resolved form to register code.

mod aliases;
mod condition;
mod expression;
mod operand;
mod part;
mod statement;

use sysm_base::{Source, Span};
use sysm_calculus::resolved::{self, Ask, Changes, Expr, Resolved, Root, Routine, RoutineKind};

use crate::code::{Address, Compiled, CompiledRoutine, Fields, Op, Origin, Place, Register, Symbol};

pub(crate) fn compile<'p>(program: &Resolved<'p>, source: &'p Source) -> Compiled<'p> {
    let mut code = Compiled {
        source,
        ops: Vec::new(),
        origins: Vec::new(),
        routines: Vec::new(),
        fields: Vec::new(),
        field_names: Vec::new(),
        symbols: Default::default(),
        targets: Vec::new(),
        literals: Vec::new(),
        observed_names: Vec::new(),
        has_aliases: false,
        meets_aliases: Vec::new(),
        longest_path: 0,
    };
    for routine in &program.routines {
        // One more variable, never assigned, stands for all the names that nothing binds.
        let closure = routine.slot_count() as Register + 1;
        let (top, changes, labels, loops) = (closure + 1, Changes::of(routine), Vec::new(), Vec::new());
        let (code, is_library) = (&mut code, routine.is_library);
        Compiler { code, program, changes, is_library, closure, top, registers: top, labels, loops, claim: None }
            .routine(routine);
    }
    code
}

/// Stands for an address in a jump until the body is finished.
type Label = u32;

struct Compiler<'c, 'p> {
    code: &'c mut Compiled<'p>,
    program: &'c Resolved<'p>,
    changes: Changes,
    is_library: bool,
    /// The register after the variables.
    closure: Register,
    /// The first free temporary.
    top: Register,
    registers: Register,
    labels: Vec<Address>,
    /// Where `continue` and `break` go.
    loops: Vec<(Label, Label)>,
    /// The selection that may be taken out of the target of the update that is being compiled.
    claim: Option<(*const Expr<'p>, u32)>,
}

impl<'p> Compiler<'_, 'p> {
    fn routine(mut self, routine: &Routine<'p>) {
        let (entry, end) = (self.code.ops.len(), routine.span.end);
        self.statements(&routine.statements);
        if routine.kind == RoutineKind::TopLevel {
            routine.demanded.iter().for_each(|value| self.observe(value));
            self.emit(Op::Halt, Span::at(end));
        } else {
            let result = self.temporary();
            self.emit(Op::Unit { to: result }, self.closing_brace(routine.span));
            self.emit(Op::Return { from: result }, self.closing_brace(routine.span));
        }
        for target in self.code.ops[entry..].iter_mut().filter_map(Op::target) {
            *target = self.labels[*target as usize];
        }
        self.code.has_aliases |= routine.parameters.iter().any(|parameter| parameter.ask == Ask::Ref);
        let compiled = CompiledRoutine {
            entry: entry as Address,
            parameters: routine.parameters.as_slice().into(),
            variables: self.closure,
            registers: self.registers,
            names: routine.slots().collect(),
            self_name: (routine.kind == RoutineKind::Closure).then(|| routine.name.unwrap_or("(closure)")),
            library_name: routine.name.filter(|_| routine.is_library),
        };
        self.code.meets_aliases.extend(aliases::meets_aliases(self.code, &compiled));
        self.code.routines.push(compiled);
    }

    fn emit(&mut self, op: Op, span: Span) {
        self.emit_with_operands(op, span, []);
    }

    fn emit_with_operands(&mut self, op: Op, span: Span, spans: impl IntoIterator<Item = Span>) {
        let mut operands = [span; 3];
        operands.iter_mut().zip(spans).for_each(|(operand, span)| *operand = span);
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

    fn symbol(&mut self, name: &'p str) -> Symbol {
        let Compiled { symbols, field_names, .. } = self.code;
        *symbols.entry(name).or_insert_with(|| {
            field_names.push(name);
            field_names.len() as Symbol - 1
        })
    }

    fn intern(&mut self, names: impl Iterator<Item = &'p str>) -> Fields {
        let start = self.code.fields.len() as u32;
        for name in names {
            let symbol = self.symbol(name);
            self.code.fields.push(symbol);
        }
        Fields { start, count: self.code.fields.len() as u32 - start }
    }

    fn place(&mut self, place: &resolved::Place<'p>) -> Place {
        let root = match place.root {
            Root::Slot(slot) => slot,
            Root::Unbound(_) => self.closure - 1,
            Root::Closure => self.closure,
        };
        self.code.longest_path = self.code.longest_path.max(place.fields.len());
        Place { root, path: self.intern(place.fields.iter().copied()) }
    }

    fn closing_brace(&self, block: Span) -> Span {
        if self.is_library { block } else { Span::new(block.end - 1, block.end) }
    }
}
