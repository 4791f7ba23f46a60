//! `sysm-analysis`.

fn balance_of(graph: &sysm_calculus::flow::Graph, ops: std::ops::Range<usize>) {
    let _: sysm_analysis::Balance = sysm_analysis::Balance::of(graph, ops);
}

fn balance_then(it: &sysm_analysis::Balance, next: &sysm_analysis::Balance) {
    let _: sysm_analysis::Balance = sysm_analysis::Balance::then(it, next);
}

fn balance_supply(it: &sysm_analysis::Balance) {
    let _: &dyn Iterator<Item = std::ops::Range<u32>> = &sysm_analysis::Balance::supply(it);
}

fn balance_demand(it: &sysm_analysis::Balance) {
    let _: &dyn Iterator<Item = std::ops::Range<u32>> = &sysm_analysis::Balance::demand(it);
}

fn balance_consumption(it: &sysm_analysis::Balance) {
    let _: &dyn Iterator<Item = std::ops::Range<u32>> = &sysm_analysis::Balance::consumption(it);
}

fn type_balance(it: &sysm_analysis::Balance) {
    fn has<T: Clone + Default + Eq + PartialEq + Send + Sync + std::fmt::Debug>(_: &T) {}
    has(it);
}

fn demands_of(graph: &sysm_calculus::flow::Graph) {
    let _: sysm_analysis::Demands = sysm_analysis::Demands::of(graph);
}

fn demands_keeper(it: &sysm_analysis::Demands, site: sysm_calculus::flow::SiteId) {
    let _: Option<sysm_analysis::Keeper> = sysm_analysis::Demands::keeper(it, site);
}

fn demands_is_reachable(it: &sysm_analysis::Demands, site: sysm_calculus::flow::SiteId) {
    let _: bool = sysm_analysis::Demands::is_reachable(it, site);
}

fn type_demands(it: &sysm_analysis::Demands) {
    fn has<T: Clone + Send + Sync + std::fmt::Debug>(_: &T) {}
    has(it);
}

fn type_keeper(it: &sysm_analysis::Keeper) {
    let _: &usize = &it.op;
    let _: &bool = &it.goes_round;
    fn has<T: Clone + Copy + Eq + PartialEq + Send + Sync + std::fmt::Debug>(_: &T) {}
    has(it);
}

fn type_violation(it: &sysm_analysis::Violation) {
    let _: &usize = &it.demand;
    let _: &Option<usize> = &it.cause;
    let _: &bool = &it.from_previous_round;
    let _: &bool = &it.on_some_paths_only;
    let _: &Option<usize> = &it.other_supply;
    fn has<T: Clone + Copy + Eq + PartialEq + Send + Sync + std::fmt::Debug>(_: &T) {}
    has(it);
}

fn call_violations(graph: &sysm_calculus::flow::Graph) {
    let _: Vec<sysm_analysis::Violation> = sysm_analysis::violations(graph);
}
