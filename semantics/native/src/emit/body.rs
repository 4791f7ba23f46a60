//! The function that is being written, and its variables.

use sysm_base::Source;

use super::constants::Constants;
use super::names::Names;
use super::types::Types;
use crate::ir::*;
use crate::ranges::Ranges;

pub(super) struct Context<'a, 'p> {
    pub unit: &'a Unit<'p>,
    pub source: &'a Source,
    pub ranges: &'a Ranges<'p>,
    pub types: &'a Types<'a, 'p>,
    pub constants: &'a Constants,
    pub globals: &'a Names<'a>,
    pub functions: Vec<String>,
    /// For each function, whether it can lead to a recursion, and so counts the depth of calls.
    pub recurses: Vec<bool>,
}

pub(super) struct Body<'a, 'p> {
    pub context: &'a Context<'a, 'p>,
    pub id: FunctionId,
    pub function: &'a Function<'p>,
    pub typing: Typing<'a, 'p>,
    pub scopes: Scopes,
    pub names: Names<'a>,
    pub locals: Vec<Local>,
    /// The name of its `m::Depth`.
    pub depth: String,
    /// How many statements have been written, and how many blocks are open.
    pub statements: usize,
    pub indent: usize,
    pub text: String,
}

#[derive(Default)]
pub(super) struct Local {
    pub name: String,
    pub mentions: usize,
    pub changes: usize,
    pub is_read: bool,
    pub is_moved: bool,
    pub is_declared: bool,
    /// Whether it is an alias that is bound after its declaration.
    pub is_pointer: bool,
}

impl<'a, 'p> Body<'a, 'p> {
    pub fn new(context: &'a Context<'a, 'p>, id: FunctionId) -> Self {
        let function = &context.unit.functions[id];
        let local = |variable| Local { is_declared: variable < function.parameters, ..Local::default() };
        let mut locals = Vec::from_iter((0..function.variables.len()).map(local));
        walk(&function.body, &mut |statement| {
            statement.places(&mut |place| {
                locals[place.root].changes += usize::from(place.access.changes());
                locals[place.root].is_moved |= place.access == Access::Move;
                locals[place.root].mentions += 1;
                locals[place.root].is_read |= place.access != Access::Write || place.has_element();
            });
        });
        for (local, parameter) in locals.iter_mut().zip(&function.variables).take(function.parameters) {
            local.is_pointer = parameter.holding == Holding::Alias && local.changes > 0;
        }
        // The program's own variables get first choice of names.
        let mut names = Names::within(context.globals);
        for is_temporary in [false, true] {
            for (number, (local, variable)) in locals.iter_mut().zip(&function.variables).enumerate() {
                let is_used = local.is_read || local.changes > 0 || number < function.parameters;
                if is_used && variable.is_temporary == is_temporary {
                    local.name = names.fresh(variable.name);
                }
            }
        }
        Body {
            context,
            id,
            function,
            typing: Typing { shapes: &context.unit.shapes, variables: &function.variables },
            scopes: Scopes::of(function),
            depth: names.fresh("nesting"),
            names,
            locals,
            statements: 0,
            indent: 1,
            text: String::new(),
        }
    }

    pub fn type_name(&self, shape: Shape) -> String {
        self.context.types.name(shape)
    }

    /// The variable's type and name.
    pub fn declarator(&self, variable: Var) -> String {
        let (local, Variable { shape, holding, .. }) = (&self.locals[variable], self.function.variables[variable]);
        let (name, kind) = (&local.name, self.type_name(shape));
        let attribute = if local.is_read { "" } else { "[[maybe_unused]] " };
        match holding {
            Holding::Owned => format!("{attribute}{kind} {name}"),
            Holding::Updated => format!("{attribute}{kind}& {name}"),
            Holding::Alias if local.is_pointer && variable < self.function.parameters => {
                format!("{attribute}const {kind}*& {name}")
            }
            Holding::Alias if local.is_pointer => format!("{attribute}const {kind}* {name}"),
            Holding::Alias => format!("{attribute}const {kind}& {name}"),
        }
    }

    pub fn line(&self, at: At) -> u32 {
        self.context.source.line(at.0.start)
    }

    pub fn write(&mut self, line: &str) {
        self.text.extend(std::iter::repeat_n("    ", self.indent).chain([line, "\n"]));
    }
}
