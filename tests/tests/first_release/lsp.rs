//! `sysm-lsp`.

fn type_ending(it: &sysm_lsp::Ending) {
    match it {
        sysm_lsp::Ending::Orderly => {}
        sysm_lsp::Ending::Abrupt => {}
        _ => {}
    }
    fn has<T: Clone + Copy + Eq + PartialEq + Send + Sync + std::fmt::Debug>(_: &T) {}
    has(it);
}

fn call_serve(input: impl std::io::Read + Send + 'static, output: impl std::io::Write, cpp_worker: Option<&str>) {
    let _: std::io::Result<sysm_lsp::Ending> = sysm_lsp::serve(input, output, cpp_worker);
}
