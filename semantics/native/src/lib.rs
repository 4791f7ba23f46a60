//! The compiler from System M to C++.

mod coalesce;
mod emit;
mod fusion;
mod holes;
mod ir;
mod lower;
mod ownership;
pub mod runtime;
mod shapes;
mod split;
pub mod toolchain;

use sysm_base::{Diagnostic, ListFate};
use sysm_calculus::Program;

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
    pub lists: Vec<ListFate>,
    may_meet_holes: bool,
}

impl Translation {
    /// A whole source file.
    pub fn cpp(&self) -> String {
        let main = "int main(int count, char** arguments) { return sysm::start(program::entry, count, arguments); }";
        let (before, code, after) = (runtime::before(), &self.code, runtime::after());
        // Such a program tests every value, and inlining it all would double the compiler's time.
        let inlining = if self.may_meet_holes { "#define SYSM_INLINE inline\n" } else { "" };
        format!(
            "{inlining}{before}\nnamespace {{\nnamespace program {{\n\n{code}\n}} // namespace program\n}} // namespace\n\n{after}{main}\n"
        )
    }
}

/// Translates `program`, or gives its syntax and static errors. Faults will name `file`.
pub fn translate(program: &Program, file: &str, options: Options) -> Result<Translation, Vec<Diagnostic>> {
    stacker::grow(STACK, || {
        if holes::are_possible(program) {
            let code = holes::translate(program, file, options.canonical)?;
            return Ok(Translation { code, defers_faults: false, lists: Vec::new(), may_meet_holes: true });
        }
        let source = program.source();
        let mut unit = shapes::specialise(lower::lower(&program.resolve()?, source, options.canonical));
        let lists = if options.fusion && !options.canonical { fusion::fuse(&mut unit, source) } else { Vec::new() };
        if options.canonical {
            ownership::keep_copies(&mut unit);
        } else {
            ownership::infer(&mut unit);
        }
        split::split(&mut unit);
        let defers_faults = unit.defers_faults();
        Ok(Translation {
            code: emit::emit(&unit, source, file, &program.supplied()),
            defers_faults,
            lists,
            may_meet_holes: false,
        })
    })
}

/// What compiling `program` does with each list that a loop fills. A program with errors has none.
pub fn list_fates(program: &Program) -> Vec<ListFate> {
    stacker::grow(STACK, || match program.resolve() {
        Ok(resolved) if !holes::are_possible(program) => {
            fusion::fuse(&mut shapes::specialise(lower::lower(&resolved, program.source(), false)), program.source())
        }
        _ => Vec::new(),
    })
}
