#!/bin/sh
# Fuzzes with cargo-fuzz, starting from the project's own programs. A failing input is left in tests/fuzz/artifacts.
# Usage: fuzz.sh SECONDS [parser|formatter|server]...
set -eu
cd "$(dirname "$0")/.."

seconds=${1:?usage: fuzz.sh SECONDS [TARGET...]}
shift
[ $# -gt 0 ] || set -- parser formatter server

PATH=$PATH:$PWD/.tools/bin
command -v cargo-fuzz >/dev/null || cargo install --locked --root .tools cargo-fuzz

for target; do
    corpus=tests/fuzz/corpus/$target
    mkdir -p "$corpus"
    cp examples/*.sysm tests/conformance/*.sysm calculus/tests/front_end/sample.sysm "$corpus"
    # Sanitizers need a nightly compiler, and the code under test has no `unsafe` but one call into z3.
    CARGO_PROFILE_RELEASE_LTO=off cargo fuzz run --fuzz-dir tests/fuzz --sanitizer none --no-cfg-fuzzing --codegen-units 16 \
        --features fuzzing,libfuzzer-sys/link_libfuzzer "$target" -- \
        -max_total_time="$seconds" -max_len=2048 -timeout=10 -dict=tests/fuzz/tokens.dict
done
