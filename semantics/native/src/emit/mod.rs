//! From the compiler's form to C++.

mod arithmetic;
mod body;
mod builtins;
mod columns;
mod constants;
mod expression;
mod loops;
pub(crate) mod names;
mod operators;
mod reserve;
mod services;
mod statement;
mod structs;
pub(crate) mod tagged;
mod types;

use sysm_base::Source;

use crate::inputs::SMALL;
use crate::ir::{CallGraph, Shape, StmtKind, Unit, walk};
use crate::ranges::Ranges;
use body::{Body, Context};
use constants::Constants;
use names::{Names, quoted};
use types::{Types, Uses};

/// The [`code`](crate::Translation::code) of a program whose inputs have these names. A run takes the first of its
/// `versions` that its inputs fit, integers being [`SMALL`].
pub(crate) fn emit(versions: &mut [Unit], source: &Source, file: &str, inputs: &[&str]) -> String {
    let (mut code, mut choice) = (String::new(), String::new());
    for unit in &mut *versions {
        if unit.reads_files() {
            let (.., uses) = version(unit, source);
            columns::drop_unread(unit, &uses);
        }
        let test = |input: usize| match unit.functions[0].variables[input].shape {
            Shape::Integer => Some(format!("inputs[{input}].is_small()")),
            Shape::Real => Some(format!("inputs[{input}].is_plain(m::Kind::real)")),
            Shape::Text => Some(format!("inputs[{input}].is_plain(m::Kind::text)")),
            _ => None,
        };
        let tests = Vec::from_iter((0..inputs.len()).filter_map(test));
        let (declarations, call, _) = version(unit, source);
        if tests.is_empty() {
            code += &declarations;
            choice += &format!("    {call};\n");
        } else {
            let comment = "// The program as it is when its inputs are of the usual kinds. The general one follows.";
            code += &format!("{comment}\nnamespace usual {{\n\n{declarations}}} // namespace usual\n\n");
            choice += &format!("    if ({}) return usual::{call};\n", tests.join(" && "));
        }
    }
    let inputs: String = inputs.iter().map(|input| quoted(input) + ", ").collect();
    let (file, defers_faults) = (quoted(file), versions.iter().any(Unit::defers_faults));
    format!(
        "{code}void begin([[maybe_unused]] m::Value* inputs, [[maybe_unused]] m::Depth depth) {{\n{choice}}}

constexpr const char* inputs[] = {{{inputs}nullptr}};
constexpr m::Entry entry{{{file}, inputs, &begin, {defers_faults}}};
"
    )
}

/// The declarations of `unit`, the call of its top level, and what they do with records.
fn version(unit: &Unit, source: &Source) -> (String, String, Uses) {
    let mut globals = Names::default();
    for name in ["spelling", "spellings", "make_spellings", "arities"] {
        globals.fresh(name);
    }
    let ranges = Ranges::of(unit, SMALL);
    let types = Types::of(unit, &ranges, &mut globals);
    let functions = Vec::from_iter(unit.functions.iter().map(|function| globals.fresh(function.name)));
    let constants = Constants::of(unit, &types, &mut globals);
    let calls = CallGraph::of(&unit.functions);
    let recurses = calls.reaches(|function| calls.is_recursive(function));
    let context = Context {
        unit,
        source,
        ranges: &ranges,
        types: &types,
        constants: &constants,
        globals: &globals,
        functions,
        recurses,
    };
    // The top level reads best last, as in the source.
    let bodies = Vec::from_iter((1..unit.functions.len()).chain([0]).map(|id| Body::new(&context, id).definition()));
    let (records, constants, bodies) = (types.records(), constants.definitions(), bodies.join("\n"));
    let tags = types.tags();
    let declarations = format!("{tags}{records}{constants}{}struct Program {{\n{bodies}}};\n\n", arities(unit));
    let top_level = &unit.functions[0];
    let arguments = (0..top_level.parameters).map(|input| match top_level.variables[input].shape {
        Shape::Integer => format!("inputs[{input}].scalar()"),
        Shape::Real => format!("inputs[{input}].real()"),
        Shape::Text => format!("inputs[{input}].take_text()"),
        _ => format!("m::take(inputs[{input}])"),
    });
    let arguments = Vec::from_iter(arguments.chain(context.recurses[0].then(|| "depth".into()))).join(", ");
    (declarations, format!("Program::{}({arguments})", context.functions[0]), types.uses.take())
}

/// The table that checks the calls of held functions, if one needs it.
fn arities(unit: &Unit) -> String {
    let mut is_needed = false;
    for function in &unit.functions {
        walk(&function.body, &mut |statement| is_needed |= matches!(statement.kind, StmtKind::Callable(..)));
    }
    let arities: String = unit.arities.iter().skip(1).map(|arity| format!(", {arity}")).collect();
    let comment = "// How many arguments each function takes, by its number.";
    if is_needed { format!("{comment}\nconstexpr int arities[] = {{-1{arities}}};\n\n") } else { String::new() }
}
