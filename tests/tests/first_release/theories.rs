//! `sysm-theories`.

fn type_proof(it: &sysm_theories::Proof) {
    let _: &Vec<sysm_calculus::flow::SiteId> = &it.proved;
    let _: &Vec<(sysm_calculus::flow::SiteId, String)> = &it.unproved;
    fn has<T: Clone + Default + Send + Sync + std::fmt::Debug>(_: &T) {}
    has(it);
}

fn call_prove_bids(graph: &sysm_calculus::flow::Graph) {
    let _: bool = sysm_theories::prove_bids(graph);
}

fn call_prove_moves(graph: &sysm_calculus::flow::Graph, moves: &[sysm_calculus::flow::SiteId]) {
    let _: sysm_theories::Proof = sysm_theories::prove_moves(graph, moves);
}

fn type_counterexample(it: &sysm_theories::Counterexample) {
    let _: &Vec<(String, sysm_semantics::Value)> = &it.inputs;
    let _: &usize = &it.agreed;
    let _: &[sysm_theories::Side; 2] = &it.sides;
    fn has<T: Clone + Send + Sync + std::fmt::Debug>(_: &T) {}
    has(it);
}

fn type_method(it: &sysm_theories::Method) {
    match it {
        sysm_theories::Method::EveryPath => {}
        sysm_theories::Method::Running => {}
        sysm_theories::Method::Exhaustion => {}
        sysm_theories::Method::Induction => {}
        sysm_theories::Method::SameCanonicalVariant => {}
        _ => {}
    }
    fn has<T: Clone + Copy + Eq + PartialEq + Send + Sync + std::fmt::Debug + std::fmt::Display>(_: &T) {}
    has(it);
}

fn type_side(it: &sysm_theories::Side) {
    let _: &Vec<String> = &it.trace;
    let _: &Option<sysm_semantics::Fault> = &it.fault;
    fn has<T: Clone + Send + Sync + std::fmt::Debug>(_: &T) {}
    has(it);
}

fn type_verdict(it: &sysm_theories::Verdict) {
    match it {
        sysm_theories::Verdict::Proved(a0) => {
            let _: &sysm_theories::Method = a0;
        }
        sysm_theories::Verdict::Refuted(a0) => {
            let _: &Box<sysm_theories::Counterexample> = a0;
        }
        sysm_theories::Verdict::Unknown(a0) => {
            let _: &String = a0;
        }
    }
    fn has<T: Clone + Send + Sync + std::fmt::Debug>(_: &T) {}
    has(it);
}

fn type_verification(it: &sysm_theories::Verification) {
    let _: &sysm_theories::Verdict = &it.verdict;
    let _: &Vec<(String, String)> = &it.queries;
    fn has<T: Clone + Send + Sync + std::fmt::Debug>(_: &T) {}
    has(it);
}

fn type_verify_error(it: &sysm_theories::VerifyError) {
    match it {
        sysm_theories::VerifyError::Invalid(a0, a1) => {
            let _: &usize = a0;
            let _: &Vec<sysm_calculus::Diagnostic> = a1;
        }
        sysm_theories::VerifyError::DifferentMarkets(a0, a1) => {
            let _: &String = a0;
            let _: &String = a1;
        }
        _ => {}
    }
    fn has<T: Clone + Send + Sync + std::error::Error + std::fmt::Debug + std::fmt::Display>(_: &T) {}
    has(it);
}

fn type_verify_options(it: &sysm_theories::VerifyOptions) {
    let _: &u32 = &it.budget;
    let _: &u32 = &it.rounds;
    let _: &bool = &it.keep_queries;
    fn has<T: Clone + Default + Send + Sync + std::fmt::Debug>(_: &T) {}
    has(it);
}

fn call_compare(one: &sysm_calculus::Program, other: &sysm_calculus::Program, options: &sysm_theories::VerifyOptions) {
    let _: Result<sysm_theories::Verification, sysm_theories::VerifyError> =
        sysm_theories::compare(one, other, options);
}

fn call_verify(program: &sysm_calculus::Program, options: &sysm_theories::VerifyOptions) {
    let _: Result<sysm_theories::Verification, sysm_theories::VerifyError> = sysm_theories::verify(program, options);
}
