//! `sysm-ilcr`.

fn type_choice(it: &sysm_ilcr::Choice) {
    match it {
        sysm_ilcr::Choice::Move => {}
        sysm_ilcr::Choice::Kept(a0) => {
            let _: &sysm_analysis::Keeper = a0;
        }
        sysm_ilcr::Choice::Pinned => {}
        sysm_ilcr::Choice::OfAlias => {}
        sysm_ilcr::Choice::Unreachable => {}
        sysm_ilcr::Choice::AsWritten => {}
        _ => {}
    }
    fn has<T: Clone + Copy + Eq + PartialEq + Send + Sync + std::fmt::Debug>(_: &T) {}
    has(it);
}

fn call_choose(graph: &sysm_calculus::flow::Graph) {
    let _: Vec<sysm_ilcr::Choice> = sysm_ilcr::choose(graph);
}

fn call_relax(graph: &sysm_calculus::flow::Graph) {
    let _: Vec<sysm_calculus::flow::SiteId> = sysm_ilcr::relax(graph);
}
