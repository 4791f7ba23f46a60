//! A random program prints the same whether its copies are kept or not.

use fastrand::Rng;

use super::generate::{case, program};
use super::project::{Project, Way};

const CASES_IN_A_PROGRAM: usize = 10;

fn setting(name: &str, default: u64) -> u64 {
    std::env::var(name).map_or(default, |value| value.parse().unwrap())
}

fn agrees(project: &Project, cases: &[String], way: Way) -> bool {
    project.sandbox.write("random/a.k3", program(cases));
    let [canonical, other] = [Way::CanonicalMachine, way].map(|way| project.prepare("random/a.k3", way).run(&[]));
    canonical.code == 0 && other.code == 0 && canonical.stdout == other.stdout
}

fn compare(way: Way, count: u64) {
    let (project, mut random) = (Project::new(), Rng::with_seed(setting("SYSM_SEED", 2018)));
    let all = Vec::from_iter((0..count).map(|_| case(random.fork())));
    if let Some(cases) = all.chunks(CASES_IN_A_PROGRAM).find(|cases| !agrees(&project, cases, way)) {
        let culprit = cases.chunks(1).find(|case| !agrees(&project, case, way)).unwrap_or(cases);
        panic!("this fails, or prints something else with --canonical:\n{}", program(culprit));
    }
}

#[test]
fn on_the_machine() {
    compare(Way::Machine, setting("SYSM_CASES", 100));
}

#[test]
fn compiled() {
    compare(Way::Threads, setting("SYSM_CASES", 100).div_ceil(20));
}
