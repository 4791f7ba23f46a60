//! `sysm-semantics`.

fn type_input_error(it: &sysm_semantics::InputError) {
    match it {
        sysm_semantics::InputError::Missing(a0) => {
            let _: &String = a0;
        }
        sysm_semantics::InputError::Unknown(a0) => {
            let _: &String = a0;
        }
        sysm_semantics::InputError::Repeated(a0) => {
            let _: &String = a0;
        }
        _ => {}
    }
    fn has<T: Clone + Eq + PartialEq + Send + Sync + std::error::Error + std::fmt::Debug + std::fmt::Display>(_: &T) {}
    has(it);
}

fn type_step(it: &sysm_semantics::Step) {
    let _: &u64 = &it.number;
    let _: &&'static str = &it.rule;
    let _: &sysm_calculus::Span = &it.span;
    let _: &Vec<String> = &it.observations;
    let _: &Vec<String> = &it.stack;
    let _: &Vec<String> = &it.pool;
    let _: &Vec<String> = &it.memory;
    fn has<T: Clone + Default + Eq + PartialEq + Send + Sync + std::fmt::Debug>(_: &T) {}
    has(it);
}

fn type_limits(it: &sysm_semantics::Limits) {
    let sysm_semantics::Limits { steps: _, depth: _, memory: _ } = it;
    let _: &Option<u64> = &it.steps;
    let _: &u64 = &it.depth;
    let _: &u64 = &it.memory;
    fn has<T: Clone + Copy + Default + Eq + PartialEq + Send + Sync + std::fmt::Debug>(_: &T) {}
    has(it);
}

fn type_options(it: &sysm_semantics::Options) {
    let sysm_semantics::Options { canonical: _, limits: _ } = it;
    let _: &bool = &it.canonical;
    let _: &sysm_semantics::Limits = &it.limits;
    fn has<T: Clone + Copy + Default + Eq + PartialEq + Send + Sync + std::fmt::Debug>(_: &T) {}
    has(it);
}

fn ending_name(it: sysm_semantics::Ending) {
    let _: &'static str = sysm_semantics::Ending::name(it);
}

fn type_ending(it: &sysm_semantics::Ending) {
    match it {
        sysm_semantics::Ending::Normal => {}
        sysm_semantics::Ending::Hole => {}
        sysm_semantics::Ending::Error => {}
        sysm_semantics::Ending::Limit => {}
    }
    fn has<T: Clone + Copy + Eq + PartialEq + Send + Sync + std::fmt::Debug + std::hash::Hash>(_: &T) {}
    has(it);
}

fn type_fault(it: &sysm_semantics::Fault) {
    let _: &sysm_semantics::Ending = &it.ending;
    let _: &sysm_calculus::Diagnostic = &it.diagnostic;
    let _: &Option<sysm_calculus::Span> = &it.cause;
    let _: &Vec<sysm_calculus::Span> = &it.stack;
    fn has<T: Clone + Eq + PartialEq + Send + Sync + std::fmt::Debug>(_: &T) {}
    has(it);
}

fn outcome_ending(it: &sysm_semantics::Outcome) {
    let _: sysm_semantics::Ending = sysm_semantics::Outcome::ending(it);
}

fn type_outcome(it: &sysm_semantics::Outcome) {
    let _: &Option<sysm_semantics::Fault> = &it.fault;
    let _: &sysm_semantics::Stats = &it.stats;
    fn has<T: Clone + Eq + PartialEq + Send + Sync + std::fmt::Debug>(_: &T) {}
    has(it);
}

fn type_stats(it: &sysm_semantics::Stats) {
    let _: &u64 = &it.steps;
    let _: &u64 = &it.copies;
    let _: &u64 = &it.moves;
    let _: &u64 = &it.cells_copied;
    let _: &u64 = &it.peak_cells;
    fn has<T: Clone + Copy + Default + Eq + PartialEq + Send + Sync + std::fmt::Debug>(_: &T) {}
    has(it);
}

fn type_parse_value_error(it: &sysm_semantics::ParseValueError) {
    fn has<T: Clone + Eq + PartialEq + Send + Sync + std::error::Error + std::fmt::Debug + std::fmt::Display>(_: &T) {}
    has(it);
}

fn type_value(it: &sysm_semantics::Value) {
    fn has<T: Clone + Eq + PartialEq + Send + Sync + std::fmt::Debug + std::fmt::Display + std::hash::Hash>(_: &T) {}
    has(it);
}

fn executable_compile<'p>(program: &'p sysm_calculus::Program) {
    let _: Result<sysm_semantics::Executable<'_>, Vec<sysm_calculus::Diagnostic>> =
        sysm_semantics::Executable::compile(program);
}

fn executable_run<'p>(
    it: &sysm_semantics::Executable<'_>,
    inputs: &[(String, sysm_semantics::Value)],
    options: &sysm_semantics::Options,
    observe: &mut (dyn FnMut(&str) -> std::ops::ControlFlow<()>),
) {
    let _: Result<sysm_semantics::Outcome, sysm_semantics::InputError> =
        sysm_semantics::Executable::run(it, inputs, options, observe);
}

fn executable_run_steps<'p>(
    it: &sysm_semantics::Executable<'_>,
    inputs: &[(String, sysm_semantics::Value)],
    options: &sysm_semantics::Options,
    observe: &mut (dyn FnMut(&str) -> std::ops::ControlFlow<()>),
    report: &mut (dyn FnMut(&sysm_semantics::Step) -> std::ops::ControlFlow<()>),
) {
    let _: Result<sysm_semantics::Outcome, sysm_semantics::InputError> =
        sysm_semantics::Executable::run_steps(it, inputs, options, observe, report);
}

fn executable_trace<'p>(
    it: &sysm_semantics::Executable<'_>,
    inputs: &[(String, sysm_semantics::Value)],
    options: &sysm_semantics::Options,
) {
    let _: Result<(Vec<String>, sysm_semantics::Outcome), sysm_semantics::InputError> =
        sysm_semantics::Executable::trace(it, inputs, options);
}

fn type_executable<'p>(it: &sysm_semantics::Executable<'p>) {
    fn has<T: Send + Sync + std::fmt::Debug>(_: &T) {}
    has(it);
}
