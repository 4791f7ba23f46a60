//! `sysm-driver`.

fn type_cpp_copy_site(it: &sysm_driver::cpp::CopySite) {
    let _: &sysm_calculus::Span = &it.span;
    let _: &String = &it.type_name;
    let _: &bool = &it.in_loop;
    let _: &sysm_driver::cpp::Verdict = &it.verdict;
    let _: &Option<(sysm_calculus::Span, String)> = &it.keeper;
    let _: &Option<String> = &it.doubt;
    fn has<T: Clone + Send + Sync + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug>(_: &T) {}
    has(it);
}

fn cpp_job_new(command: sysm_cpp::Command, task: sysm_driver::cpp::Task) {
    let _: sysm_driver::cpp::Job = sysm_driver::cpp::Job::new(command, task);
}

fn cpp_job_run(it: &sysm_driver::cpp::Job) {
    let _: Result<sysm_driver::cpp::UnitResult, sysm_cpp::Failure> = sysm_driver::cpp::Job::run(it);
}

fn type_cpp_job(it: &sysm_driver::cpp::Job) {
    let _: &sysm_cpp::Command = &it.command;
    let _: &sysm_driver::cpp::Task = &it.task;
    let _: &std::collections::BTreeSet<std::path::PathBuf> = &it.headers;
    let _: &Vec<(std::path::PathBuf, Vec<u8>)> = &it.unsaved;
    let _: &bool = &it.verify;
    let _: &bool = &it.unsafe_fixes;
    let _: &bool = &it.refs;
    fn has<T: Clone + Send + Sync + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug>(_: &T) {}
    has(it);
}

fn type_cpp_task(it: &sysm_driver::cpp::Task) {
    match it {
        sysm_driver::cpp::Task::Check => {}
        sysm_driver::cpp::Task::Infer => {}
        sysm_driver::cpp::Task::Explain => {}
        _ => {}
    }
    fn has<
        T: Clone + Copy + Eq + PartialEq + Send + Sync + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug,
    >(
        _: &T,
    ) {
    }
    has(it);
}

fn type_cpp_unit_result(it: &sysm_driver::cpp::UnitResult) {
    fn has<T: Clone + Send + Sync + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug>(_: &T) {}
    has(it);
}

fn type_cpp_verdict(it: &sysm_driver::cpp::Verdict) {
    match it {
        sysm_driver::cpp::Verdict::Move(a0) => {
            let _: &Vec<sysm_calculus::Edit> = a0;
        }
        sysm_driver::cpp::Verdict::Alias(a0) => {
            let _: &Vec<sysm_calculus::Edit> = a0;
        }
        sysm_driver::cpp::Verdict::Stays(a0) => {
            let _: &String = a0;
        }
        _ => {}
    }
    fn has<T: Clone + PartialEq + Send + Sync + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug>(
        _: &T,
    ) {
    }
    has(it);
}

fn cpp_cpp_file_source(it: &sysm_driver::cpp::CppFile) {
    let _: &sysm_calculus::Source = sysm_driver::cpp::CppFile::source(it);
}

fn cpp_cpp_file_findings(it: &sysm_driver::cpp::CppFile) {
    let _: &[sysm_calculus::Diagnostic] = sysm_driver::cpp::CppFile::findings(it);
}

fn cpp_cpp_file_copies(it: &sysm_driver::cpp::CppFile) {
    let _: &dyn Iterator<Item = &sysm_driver::cpp::CopySite> = &sysm_driver::cpp::CppFile::copies(it);
}

fn cpp_cpp_file_include(it: &sysm_driver::cpp::CppFile) {
    let _: Option<sysm_calculus::Edit> = sysm_driver::cpp::CppFile::include(it);
}

fn cpp_cpp_file_report(it: &sysm_driver::cpp::CppFile) {
    let _: sysm_driver::Report = sysm_driver::cpp::CppFile::report(it);
}

fn cpp_cpp_file_explanation(it: &sysm_driver::cpp::CppFile) {
    let _: sysm_driver::Explanation = sysm_driver::cpp::CppFile::explanation(it);
}

fn type_cpp_cpp_file(it: &sysm_driver::cpp::CppFile) {
    fn has<T: Send + Sync + std::fmt::Debug>(_: &T) {}
    has(it);
}

fn cpp_project_add(
    it: &mut sysm_driver::cpp::Project,
    job: &sysm_driver::cpp::Job,
    outcome: Result<sysm_driver::cpp::UnitResult, sysm_cpp::Failure>,
) {
    let _: () = sysm_driver::cpp::Project::add(it, job, outcome);
}

fn cpp_project_has_read(it: &sysm_driver::cpp::Project, path: &std::path::Path) {
    let _: bool = sysm_driver::cpp::Project::has_read(it, path);
}

fn cpp_project_file(it: &sysm_driver::cpp::Project, path: &std::path::Path, bytes: &[u8]) {
    let _: Result<sysm_driver::cpp::CppFile, String> = sysm_driver::cpp::Project::file(it, path, bytes);
}

fn type_cpp_project(it: &sysm_driver::cpp::Project) {
    fn has<T: Default + Send + Sync + std::fmt::Debug>(_: &T) {}
    has(it);
}

use sysm_driver::cpp::Command;

use sysm_driver::cpp::Database;

use sysm_driver::cpp::Failure;

use sysm_driver::cpp::find_libclang;

use sysm_driver::cpp::is_header;

use sysm_driver::cpp::is_source;

fn cpp_worker_of_this_program(argument: impl Into<std::ffi::OsString>) {
    let _: Result<sysm_driver::cpp::Worker, String> = sysm_driver::cpp::Worker::of_this_program(argument);
}

fn cpp_worker_run(it: &sysm_driver::cpp::Worker, job: &sysm_driver::cpp::Job) {
    let _: Result<sysm_driver::cpp::UnitResult, sysm_cpp::Failure> = sysm_driver::cpp::Worker::run(it, job);
}

fn type_cpp_worker(it: &sysm_driver::cpp::Worker) {
    fn has<T: Clone + Send + Sync + std::fmt::Debug>(_: &T) {}
    has(it);
}

fn call_cpp_serve() {
    let _: std::io::Result<()> = sysm_driver::cpp::serve();
}

fn type_explanation(it: &sysm_driver::Explanation) {
    let _: &String = &it.text;
    let _: &Vec<sysm_calculus::Diagnostic> = &it.findings;
    fn has<T: Clone + Default + Send + Sync + std::fmt::Debug>(_: &T) {}
    has(it);
}

fn call_explain(program: &sysm_calculus::Program) {
    let _: sysm_driver::Explanation = sysm_driver::explain(program);
}

fn type_infer_options(it: &sysm_driver::InferOptions) {
    let _: &bool = &it.verify;
    let _: &bool = &it.refs;
    fn has<T: Clone + Default + Send + Sync + std::fmt::Debug>(_: &T) {}
    has(it);
}

fn report_has_errors(it: &sysm_driver::Report) {
    let _: bool = sysm_driver::Report::has_errors(it);
}

fn type_report(it: &sysm_driver::Report) {
    let _: &Vec<sysm_calculus::Diagnostic> = &it.findings;
    let _: &Vec<sysm_calculus::Edit> = &it.edits;
    let _: &usize = &it.sites;
    fn has<T: Clone + Default + Send + Sync + std::fmt::Debug>(_: &T) {}
    has(it);
}

fn call_check(program: &sysm_calculus::Program) {
    let _: sysm_driver::Report = sysm_driver::check(program);
}

fn call_infer(program: &sysm_calculus::Program, options: &sysm_driver::InferOptions) {
    let _: sysm_driver::Report = sysm_driver::infer(program, options);
}

fn type_simplified(it: &sysm_driver::Simplified) {
    let _: &Vec<sysm_calculus::Diagnostic> = &it.findings;
    let _: &String = &it.text;
    fn has<T: Clone + Send + Sync + std::fmt::Debug>(_: &T) {}
    has(it);
}

fn call_simplify(program: &sysm_calculus::Program) {
    let _: sysm_driver::Simplified = sysm_driver::simplify(program);
}

use sysm_driver::Counterexample;

use sysm_driver::Method;

use sysm_driver::Side;

use sysm_driver::Verdict;

use sysm_driver::Verification;

use sysm_driver::VerifyError;

use sysm_driver::VerifyOptions;

use sysm_driver::compare;

use sysm_driver::verify;
