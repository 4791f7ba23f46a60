//! The runtime's source, as it stands before and after a program.

const BEFORE: &[&str] = &[
    include_str!("../runtime/core.hpp"),
    include_str!("../runtime/memory.hpp"),
    include_str!("../runtime/narrow.hpp"),
    include_str!("../runtime/real.hpp"),
    include_str!("../runtime/utf8.hpp"),
    include_str!("../runtime/text.hpp"),
    include_str!("../runtime/list.hpp"),
    include_str!("../runtime/box.hpp"),
    include_str!("../runtime/compare.hpp"),
    include_str!("../runtime/dict.hpp"),
    include_str!("../runtime/strings.hpp"),
    include_str!("../runtime/value.hpp"),
    include_str!("../runtime/operators.hpp"),
    include_str!("../runtime/file.hpp"),
    include_str!("../runtime/trace.hpp"),
    include_str!("../runtime/holes.hpp"),
];

const PREAMBLE: &str = r#"
// A program's strings may be of any length.
#pragma GCC diagnostic ignored "-Woverlength-strings"
// It may compare or assign a value to itself, and recurse until it meets its limit.
#pragma GCC diagnostic ignored "-Wpragmas"
#pragma GCC diagnostic ignored "-Wtautological-compare"
#pragma GCC diagnostic ignored "-Wself-assign"
#pragma GCC diagnostic ignored "-Winfinite-recursion"

namespace m = sysm;
"#;

/// These include the system's headers, whose macros could meet a program's names.
const AFTER: &[&str] = &[
    include_str!("../runtime/heap.hpp"),
    include_str!("../runtime/output.hpp"),
    include_str!("../runtime/trace_buffer.hpp"),
    include_str!("../runtime/ending.hpp"),
    include_str!("../runtime/numerals.hpp"),
    include_str!("../runtime/stack.hpp"),
    include_str!("../runtime/run.hpp"),
    include_str!("../runtime/arguments.hpp"),
];

const PLAIN: &[&str] =
    &[sysm_semantics::READER_HEADER, include_str!("../runtime/input.hpp"), include_str!("../runtime/process.hpp")];

const SERVICES: &str = include_str!("../runtime/hosted/services.hpp");

const HOSTED: &[&str] = &[
    include_str!("../runtime/hosted/lock.hpp"),
    include_str!("../runtime/hosted/shared_heap.hpp"),
    include_str!("../runtime/hosted/writer.hpp"),
    include_str!("../runtime/hosted/launch.hpp"),
    include_str!("../runtime/hosted/peer.hpp"),
];

const THREADS: &[&str] = &[include_str!("../runtime/hosted/threads.hpp")];
const RANKS: &[&str] = &[include_str!("../runtime/hosted/network.hpp"), include_str!("../runtime/hosted/ranks.hpp")];

/// How the top level is run: once, or once in each peer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Process {
    Plain,
    Threads,
    Ranks,
}

impl Process {
    pub fn before(self) -> String {
        match self {
            Process::Plain => joined(BEFORE) + PREAMBLE,
            _ => joined(&[&["#define SYSM_HOSTED"], BEFORE, &[SERVICES]].concat()) + PREAMBLE,
        }
    }

    pub fn after(self) -> String {
        joined(&match self {
            Process::Plain => [AFTER, PLAIN].concat(),
            Process::Threads => [AFTER, HOSTED, THREADS].concat(),
            Process::Ranks => [AFTER, HOSTED, RANKS].concat(),
        })
    }
}

/// What the [`code`](crate::Translation::code) of a program that isn't hosted needs before it.
pub fn before() -> String {
    Process::Plain.before()
}

/// What must follow it, in the same file.
pub fn after() -> String {
    Process::Plain.after()
}

fn joined(headers: &[&str]) -> String {
    let lines = headers.iter().flat_map(|header| header.lines().chain([""]));
    let kept = lines.filter(|line| !line.starts_with("#pragma once") && !line.starts_with("#include \""));
    kept.flat_map(|line| [line, "\n"]).collect::<String>().replace("\n\n\n", "\n\n")
}
