//! Programs that may meet holes, because `// sysm: allow` comments silence their errors.
//!
//! Their bids decide how they end, so nothing is inferred. Each instruction of the machine becomes a statement on a
//! frame of tagged values, from `runtime/holes.hpp`.

mod instruction;

use rustc_hash::FxHashSet;
use sysm_base::Diagnostic;
use sysm_calculus::Program;
use sysm_calculus::resolved::{Ask, Routine};
use sysm_semantics::Executable;
use sysm_semantics::code::{Compiled, CompiledRoutine};

use crate::emit::names::{identifier, quoted};
use instruction::Speller;

const MOST_OPTIMISED_INSTRUCTIONS: usize = 300;

pub(crate) fn are_possible(program: &Program) -> bool {
    program.map_graphs(|graph| sysm_analysis::violations(&graph).is_empty()).0.contains(&false)
}

/// The [`code`](crate::Translation::code) of `program`, or its syntax and static errors.
pub(crate) fn translate(program: &Program, file: &str, canonical: bool) -> Result<String, Vec<Diagnostic>> {
    let executable = Executable::compile(program)?;
    let code = executable.code();
    let name = |(number, routine): (usize, &Routine)| match number {
        0 => "run".into(),
        _ => format!("f{number}_{}", identifier(routine.name.unwrap_or("closure"))),
    };
    let names = Vec::from_iter(program.resolve()?.routines.iter().enumerate().map(name));
    let writer = Writer { code, speller: Speller { code, names: &names, canonical }, longest_path: longest_path(code) };
    let declarations: String = names[1..].iter().map(|name| signature(name) + ";\n").collect();
    let functions: String = names[1..].iter().flat_map(|name| [", ", name]).collect();
    let definitions: String = (0..names.len()).map(|number| writer.routine(number)).collect();
    let inputs: String = code.routines[0].parameters.iter().map(|input| quoted(input.name) + ", ").collect();
    let file = quoted(file);
    Ok(format!(
        "// This program may meet holes, so it keeps its bids, and all its values are tagged.

{declarations}[[maybe_unused]] constexpr m::holes::Routine routines[] = {{nullptr{functions}}};
{definitions}
constexpr const char* inputs[] = {{{inputs}nullptr}};
constexpr m::Entry entry{{{file}, inputs, &run, false}};
"
    ))
}

fn signature(name: &str) -> String {
    format!("m::Value {name}(const m::holes::Call& call)")
}

/// At least the most bytes in the path of any place, with a zero after each name.
fn longest_path(code: &Compiled) -> usize {
    code.longest_path * code.field_names.iter().map(|name| name.len() + 1).max().unwrap_or(0)
}

struct Writer<'w> {
    code: &'w Compiled<'w>,
    speller: Speller<'w>,
    longest_path: usize,
}

impl Writer<'_> {
    fn routine(&self, number: usize) -> String {
        let routine @ &CompiledRoutine { entry, variables, registers, .. } = &self.code.routines[number];
        let end = self.code.routines.get(number + 1).map_or(self.code.ops.len(), |next| next.entry as usize);
        let addresses = entry as usize..end;
        let ops = self.code.ops[addresses.clone()].iter().copied();
        let targets = FxHashSet::from_iter(ops.filter_map(|mut op| op.target().copied()));
        let (head, call) = match number {
            0 => (
                "void run([[maybe_unused]] m::Value* inputs, m::Depth depth)".into(),
                "{nullptr, 0, nullptr, 0, depth, 0}",
            ),
            _ => (signature(&self.speller.names[number]), "call"),
        };
        let effort = if addresses.len() > MOST_OPTIMISED_INSTRUCTIONS { "SYSM_UNOPTIMISED " } else { "" };
        let mut text = format!("\n{effort}{head} {{\n");
        let mut add = |statement: String| text.extend(["    ", &statement, "\n"]);
        add(format!("m::holes::Slot slots[{registers}];"));
        add(format!("m::holes::Frame f(slots, {variables}, {}, {call});", self.longest_path));
        self.parameters(routine, number == 0).into_iter().for_each(&mut add);
        for address in addresses {
            if targets.contains(&(address as u32)) {
                add(format!("step_{address}:"));
            }
            self.speller.statements(address, variables).into_iter().for_each(&mut add);
        }
        text + "}\n"
    }

    fn parameters(&self, routine: &CompiledRoutine, are_inputs: bool) -> Vec<String> {
        let count = routine.parameters.len();
        if are_inputs {
            return (0..count).map(|number| format!("f.set({number}, m::take(inputs[{number}]), 0);")).collect();
        }
        let bindings = routine.parameters.iter().enumerate().map(|(number, parameter)| {
            let ask = match parameter.ask {
                Ask::Ref if !self.speller.canonical => "ref",
                Ask::Fwd => "fwd",
                _ => "own",
            };
            format!("f.bind({number}, m::holes::Ask::{ask});")
        });
        [format!("f.expect_arguments({count});")].into_iter().chain(bindings).collect()
    }
}
