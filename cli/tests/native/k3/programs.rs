//! Each `NAME.k3` in `tests/k3` that has a `NAME.out` prints that.

use super::project::{Project, Way};

/// Those that the tests compile, unless `SYSM_THOROUGH` asks for all.
const COMPILED: [(&str, Way); 3] = [
    ("language/closures", Way::Threads),
    ("language/bindings", Way::CanonicalThreads),
    ("tables/endpoints", Way::Threads),
];

fn names(project: &Project) -> Vec<&str> {
    let names = Vec::from_iter(project.paths.iter().filter_map(|path| path.strip_suffix(".out")));
    assert!(names.len() >= 38, "{names:?}");
    names
}

fn compare(project: &Project, name: &str, way: Way) {
    project.prepare(&format!("{name}.k3"), way).assert_prints(name);
}

#[test]
fn each_prints_its_output_on_the_machine() {
    let project = Project::new();
    names(&project).into_iter().for_each(|name| compare(&project, name, Way::Machine));
}

#[test]
fn each_prints_its_output_with_every_copy() {
    let project = Project::new();
    names(&project).into_iter().for_each(|name| compare(&project, name, Way::CanonicalMachine));
}

#[test]
fn they_print_the_same_compiled() {
    let project = Project::new();
    if std::env::var_os("SYSM_THOROUGH").is_none() {
        return COMPILED.into_iter().for_each(|(name, way)| compare(&project, name, way));
    }
    for name in names(&project).into_iter().filter(|name| !name.starts_with("peers/")) {
        compare(&project, name, Way::Threads);
        compare(&project, name, Way::CanonicalThreads);
    }
}
