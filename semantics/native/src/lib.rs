//! The compiler from System M to C++.

mod coalesce;
mod emit;
mod fusion;
mod holes;
mod hosted;
mod inputs;
mod ir;
mod lower;
mod ownership;
mod ranges;
pub mod runtime;
mod shapes;
mod split;
pub mod toolchain;

use sysm_base::{Diagnostic, ListFate};
use sysm_calculus::Program;

pub use hosted::Peers;
use ir::{Builtin, Unit};
use runtime::Process;
use toolchain::Needs;

/// Every pass recurses through the program's nesting, which the parser bounds.
const STACK: usize = 256 << 20;

#[derive(Clone, Copy, Debug)]
pub struct Options {
    /// Whether to copy at every site.
    pub canonical: bool,
    pub fusion: bool,
}

/// A program in C++.
#[derive(Debug)]
pub struct Translation {
    /// Declarations that end with `entry`, a `sysm::Entry`. They may stand in any namespace.
    pub code: String,
    /// Whether it needs C++ exceptions.
    pub defers_faults: bool,
    /// Whether it must be linked with [`toolchain::READER`].
    pub reads_files: bool,
    pub lists: Vec<ListFate>,
    may_meet_holes: bool,
    process: Process,
}

impl Translation {
    pub fn needs(&self) -> Needs {
        let reader = self.reads_files || self.process != Process::Plain;
        Needs { exceptions: self.defers_faults, reader, mpi: self.process == Process::Ranks }
    }

    /// A whole source file.
    pub fn cpp(&self) -> String {
        let hosting = if self.process == Process::Plain { "" } else { "program::hosting, " };
        let main = format!(
            "int main(int count, char** arguments) {{ return sysm::start(program::entry, {hosting}count, arguments); }}"
        );
        let (before, code, after) = (self.process.before(), &self.code, self.process.after());
        // Such a program tests every value, and inlining it all would double the compiler's time.
        let inlining = if self.may_meet_holes { "#define SYSM_INLINE inline\n" } else { "" };
        format!(
            "{inlining}{before}\nnamespace {{\nnamespace program {{\n\n{code}\n}} // namespace program\n}} // namespace\n\n{after}{main}\n"
        )
    }
}

/// Translates `program`, or gives its syntax and static errors. Faults will name `file`.
pub fn translate(program: &Program, file: &str, options: Options) -> Result<Translation, Vec<Diagnostic>> {
    translate_for(Process::Plain, program, file, options)
}

/// Likewise for a hosted program, which has no `supply` names and passes `check`. Faults will name the places of `peers`.
pub fn translate_hosted(
    program: &Program,
    file: &str,
    options: Options,
    peers: &Peers,
) -> Result<Translation, Vec<Diagnostic>> {
    let mut translation =
        translate_for(if peers.mpi { Process::Ranks } else { Process::Threads }, program, file, options)?;
    translation.code += &peers.declaration();
    Ok(translation)
}

fn translate_for(
    process: Process,
    program: &Program,
    file: &str,
    options: Options,
) -> Result<Translation, Vec<Diagnostic>> {
    stacker::grow(STACK, || {
        let resolved = program.resolve()?;
        let reads_files = resolved.calls(Builtin::reads_file);
        if process == Process::Plain && holes::are_possible(program) {
            let code = holes::translate(program, file, options.canonical)?;
            return Ok(Translation {
                code,
                defers_faults: false,
                reads_files,
                lists: Vec::new(),
                may_meet_holes: true,
                process,
            });
        }
        let source = program.source();
        let mut lowered = lower::lower(&resolved, source, options.canonical);
        if process == Process::Ranks {
            hosted::post_strings(&mut lowered);
        }
        let mut versions = inputs::versions(lowered);
        let mut lists = Vec::new();
        // The usual version comes last here, so its lists are the ones reported.
        for unit in versions.iter_mut().rev() {
            if options.canonical {
                ownership::keep_copies(unit);
            } else {
                lists = if options.fusion { fusion::fuse(unit, source) } else { Vec::new() };
                ownership::infer(unit);
            }
            split::split(unit);
        }
        let code = emit::emit(&mut versions, source, file, &program.supplied());
        Ok(Translation {
            code,
            defers_faults: versions.iter().any(Unit::defers_faults),
            reads_files,
            lists,
            may_meet_holes: false,
            process,
        })
    })
}

/// What compiling `program` does with each list that a loop fills, in the usual case. A program with errors has none.
pub fn list_fates(program: &Program) -> Vec<ListFate> {
    stacker::grow(STACK, || match program.resolve() {
        Ok(resolved) if !holes::are_possible(program) => {
            fusion::fuse(&mut inputs::versions(lower::lower(&resolved, program.source(), false))[0], program.source())
        }
        _ => Vec::new(),
    })
}
