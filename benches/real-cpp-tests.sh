#!/usr/bin/env bash
# Runs the tests of a project that real-cpp.sh has built. Start it in the project's folder.
set -euo pipefail

[ $# -eq 2 ] || {
    echo 'Usage: real-cpp-tests.sh PROJECT BUILD_DIR' >&2
    exit 2
}
build=$2

case $1 in
timew)
    # The scripts look for the binary in ../src, and for the unit tests beside them.
    cp -R test/. "$build/test"
    cd "$build/test"
    # The first needs the manual pages, and the others test extensions that are written in Python.
    rm help.t test_on-modify.timewarrior.t test_totals.t
    ./run_all --verbose
    ;;
cmake)
    # The unit tests, and the suites for the language and the generators that are quick and need no network.
    suites=(
        Syntax block cmake_language cmake_parse_arguments cmake_path configure_file find_file find_library
        find_package find_path find_program foreach function get_filename_component get_property if include list
        math message option return separate_arguments set set_property string while
        add_custom_command add_custom_target add_subdirectory export File_Generate GeneratorExpression Graphviz
        ctest_fixtures
    )
    ctest --test-dir "$build" --no-tests=error --output-on-failure -j "$(nproc)" \
        -R "^(CMakeLib\\..*|RunCMake\\.($(IFS='|' && echo "${suites[*]}")))\$"
    ;;
wabt)
    # The others need submodules that Debian's source lacks: the specification's suite, and WASI.
    suites=(binary decompile desugar dump interp opcodecnt parse regress roundtrip strip typecheck wasm2c wast2json)
    mapfile -t tests < <(git ls-files "${suites[@]/#/test/}" | grep '\.txt$' | xargs grep -L third_party/)
    # The system's Python has Debian's ply.
    /usr/bin/python3 -B test/run-tests.py --bindir "$build" --no-roundtrip -j "$(nproc)" "${tests[@]}"
    ;;
*) ctest --test-dir "$build" --no-tests=error --verbose ;;
esac
