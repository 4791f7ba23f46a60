//! From callgrind's dumps to a graph of calls, whose steps have the frames of what was inlined.

mod dump;
mod symbols;

use std::collections::{BTreeMap, BTreeSet};
use std::io::BufRead;
use std::path::{Path, PathBuf};

use dump::Dump;
use symbols::Symbols;

use crate::recording::{Function, Recording, RecordingError, Step};

/// Takes one dump for each process. If some ran code of the `sources`, the others, such as shells, don't count.
pub fn read_callgrind(
    dumps: impl IntoIterator<Item = impl BufRead>,
    sources: &[PathBuf],
) -> Result<Recording, RecordingError> {
    let (mut symbols, mut processes) = (Symbols::default(), Vec::new());
    // The program's name comes first.
    symbols.recording.strings.push(String::new());
    for data in dumps {
        let mut dump = Dump::read(data)?;
        let functions = functions_of(&dump, &mut symbols);
        let addresses = Vec::from_iter(functions.iter().flat_map(|it| &it.steps).map(|step| step.address));
        let files = BTreeSet::from_iter(symbols.recording.frames_of(&addresses).iter().map(|it| it.file));
        let is_source = |&file: &usize| {
            let name = Path::new(&symbols.recording.strings[file]).file_name();
            sources.iter().any(|source| source.file_name() == name)
        };
        dump.records = Vec::new();
        processes.push((files.iter().any(is_source), dump, functions));
    }
    let has_own = processes.iter().any(|&(is_own, ..)| is_own);
    processes.retain(|&(is_own, ..)| is_own == has_own);
    processes.sort_by_key(|(_, dump, _)| dump.instructions);
    let mut recording = symbols.recording;
    for (_, dump, mut functions) in processes {
        let first = recording.functions.len();
        for step in functions.iter_mut().flat_map(|function| &mut function.steps) {
            step.callee = step.callee.map(|callee| first + callee);
        }
        recording.functions.extend(functions);
        recording.instructions = recording.instructions.saturating_add(dump.instructions);
        recording.allocations = recording.allocations.saturating_add(dump.allocations);
        (recording.strings[1], recording.damage) = (dump.program, recording.damage.or(dump.damage));
    }
    for caller in 0..recording.functions.len() {
        for index in 0..recording.functions[caller].steps.len() {
            if let Some(callee) = recording.functions[caller].steps[index].callee {
                recording.functions[callee].callers.push((caller, index));
            }
        }
    }
    if recording.counts_instructions() { Ok(recording) } else { Err(RecordingError::NotOne) }
}

fn functions_of(dump: &Dump, symbols: &mut Symbols) -> Vec<Function> {
    // A function with no symbol is named by its address.
    let name = |name: &String| if name.starts_with("0x") { 0 } else { symbols.string(name) };
    let mut functions =
        Vec::from_iter(dump.functions.all.iter().map(name).map(|name| Function { name, ..Function::default() }));
    let mut steps = BTreeMap::<_, f64>::new();
    // What a function runs in its calls of itself is among its other steps.
    for record in dump.records.iter().filter(|record| record.callee != Some(record.function)) {
        let address =
            symbols.address(&dump.objects.all[record.object], record.address, functions[record.function].name);
        *steps.entry((record.function, address, record.callee)).or_default() += record.instructions as f64;
    }
    for ((function, address, callee), instructions) in steps.into_iter().filter(|&(_, count)| count > 0.0) {
        functions[function].steps.push(Step { address, callee, instructions });
        functions[function].instructions += instructions;
    }
    functions
}
