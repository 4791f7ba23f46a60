//! From the compiler's form to C++.

mod body;
mod constants;
mod expression;
pub(crate) mod names;
mod statement;
pub(crate) mod tagged;
mod types;

use sysm_base::Source;

use crate::ir::*;
use body::{Body, Context};
use constants::Constants;
use names::{Names, quoted};
use types::Types;

/// The [`code`](crate::Translation::code) of `unit`, whose inputs have these names.
pub(crate) fn emit(unit: &Unit, source: &Source, file: &str, inputs: &[&str]) -> String {
    let mut globals = Names::default();
    for name in ["spelling", "spellings", "arities", "begin"] {
        globals.fresh(name);
    }
    let types = Types::of(unit, &mut globals);
    let constants = Constants::of(unit, &types, &mut globals);
    let functions = Vec::from_iter(unit.functions.iter().map(|function| globals.fresh(function.name)));
    let calls = CallGraph::of(&unit.functions);
    let recurses = calls.reaches(|function| calls.is_recursive(function));
    let context =
        Context { unit, source, types: &types, constants: &constants, globals: &globals, functions, recurses };
    // The top level reads best last, as in the source.
    let bodies = Vec::from_iter((1..unit.functions.len()).chain([0]).map(|id| Body::new(&context, id).definition()));

    let arguments = (0..inputs.len()).map(|input| format!("m::take(inputs[{input}])"));
    let arguments = Vec::from_iter(arguments.chain(context.recurses[0].then(|| "depth".into()))).join(", ");
    let arities = unit.arities.iter().skip(1).map(|arity| format!(", {arity}")).collect::<String>();
    let inputs: String = inputs.iter().map(|input| quoted(input) + ", ").collect();
    let (bodies, top_level, file) = (bodies.join("\n"), &context.functions[0], quoted(file));
    let defers_faults = unit.defers_faults();
    let (tags, records, constants) = (types.tags(), types.records(), constants.definitions());
    format!(
        "{tags}{records}{constants}// How many arguments each function takes, by its number.
[[maybe_unused]] constexpr int arities[] = {{-1{arities}}};

struct Program {{
{bodies}
    static void begin([[maybe_unused]] m::Value* inputs, [[maybe_unused]] m::Depth depth) {{ {top_level}({arguments}); }}
}};

constexpr const char* inputs[] = {{{inputs}nullptr}};
constexpr m::Entry entry{{{file}, inputs, &Program::begin, {defers_faults}}};
"
    )
}
