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

#[test]
fn plain_code_copies_in_proportion_to_its_work() {
    let project = Project::new();
    let runner = project.prepare("language/growth.k3", Way::Machine);
    let [small, large] = ["n=100", "n=1000"].map(|input| {
        let stats: serde_json::Value =
            serde_json::from_str(&runner.run(&["--stats", "--input", input]).stderr).unwrap();
        stats["cells_copied"].as_u64().unwrap() + stats["steps"].as_u64().unwrap()
    });
    assert!(large < 11 * small, "{small} and {large}");
}
