//! Any text parses, lowers and is analysed; its findings lie within it, and its moves are proved and final.
#![no_main]

use sysm_base::Code;
use sysm_calculus::Program;
use sysm_system_m::{InferOptions, check, explain, infer};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let Ok(program) = Program::parse(text) else { return };
    let report = infer(&program, &InferOptions::default());
    for finding in report.findings.iter().chain(&explain(&program).findings) {
        let mut spans = finding.related.iter().map(|label| label.span).chain([finding.span]);
        assert!(spans.all(|span| text.get(span.range()).is_some()), "{finding:?}");
        assert!(!finding.message.contains(['\n', '\r']), "{finding:?}");
        assert_ne!(finding.code, Code::Unproved, "the analysis and the prover disagree");
    }
    if !report.edits.is_empty() {
        let edited = Program::parse(program.source().edited(&report.edits)).unwrap();
        assert_eq!(check(&edited).findings, []);
        assert_eq!(infer(&edited, &InferOptions::default()).edits, []);
    }
});
