//! The flags of Intel's compilers, in clang's spelling.

/// The instruction sets that `-x` may name, each with a processor that has it.
const PROCESSORS: &[(&str, &str)] = &[
    ("host", "-march=native"),
    ("sse3", "-march=nocona"),
    ("ssse3", "-march=core2"),
    ("sse4.1", "-march=penryn"),
    ("sse4.2", "-march=nehalem"),
    ("avx", "-march=sandybridge"),
    ("core-avx-i", "-march=ivybridge"),
    ("core-avx2", "-march=haswell"),
    ("haswell", "-march=haswell"),
    ("broadwell", "-march=broadwell"),
    ("skylake", "-march=skylake"),
    ("core-avx512", "-march=skylake-avx512"),
    ("common-avx512", "-march=skylake-avx512"),
    ("skylake-avx512", "-march=skylake-avx512"),
    ("cascadelake", "-march=cascadelake"),
    ("icelake-server", "-march=icelake-server"),
    ("sapphirerapids", "-march=sapphirerapids"),
];

/// The flag that has clang define the macros that `word` does.
pub(super) fn translate(word: &str) -> Option<&'static str> {
    if matches!(word, "-qopenmp" | "-fiopenmp") {
        return Some("-fopenmp");
    }
    let set = word.strip_prefix("-x")?;
    PROCESSORS.iter().find(|(name, _)| name.eq_ignore_ascii_case(set)).map(|&(_, flag)| flag)
}
