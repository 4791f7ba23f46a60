#!/usr/bin/env bash
# Measures sysm on Debian's source packages, and prints Markdown tables.
set -euo pipefail

root=$(cd "$(dirname "$0")/.." && pwd)
# shellcheck source=benches/real-cpp-projects.sh
. "$root/benches/real-cpp-projects.sh"

usage() {
    cat >&2 <<'END'
Usage: real-cpp.sh [time | harsh | largest] WORK [PROJECT...]

Builds and tests each project in the folder WORK, runs `sysm infer --write`, then builds and tests
it again. `harsh` does so under AddressSanitizer, and has each new move free its source's storage.
`time` times `sysm infer --refs` against clang-tidy instead, on every core: with no cache, with nothing
changed, and with a function added to the source file of median size. `largest` only configures each
project, and prints the path of its largest source.
Each run first discards all changes to the projects in WORK. Builds are incremental, and use ccache
if it is installed.

  PROJECT      jsoncpp, ninja, muparser, timew [default: those four], spdlog, cli11,
               cmake or wabt (part of their tests), or ledger (only for `time`)
  SYSM         the binary to measure [default: a release build of this checkout]
  SYSM_FLAGS   more flags for `sysm infer`, such as --refs or --unsafe-fixes
  SKIP_BEFORE  if not empty, skips the first build and tests where they passed last time
  CLANG_TIDY   the program that `time` compares with, version 23 or later [default: clang-tidy]
END
    exit 2
}

die() {
    echo "error: $*" >&2
    exit 1
}

need() {
    local tool
    for tool; do
        command -v "$tool" >/dev/null || die "$tool is not on the PATH; install it first"
    done
}

# logged NAME COMMAND...: runs the command with its output in the project's log of that name.
logged() {
    echo "$project: $1" >&2
    "${@:2}" >"$logs/$1" 2>&1
}

must() {
    logged "$@" || die "$project: $1 failed; see $logs/$1"
}

# configure FOLDER FLAGS
configure() {
    must "configure-$1" cmake -B "$1" -G Ninja -DCMAKE_EXPORT_COMPILE_COMMANDS=ON -DCMAKE_BUILD_TYPE=None \
        -DCMAKE_CXX_FLAGS="$2" -DCMAKE_CXX_COMPILER_LAUNCHER="$(command -v ccache)" "${options[@]}"
    echo '*' >"$1/.gitignore"
}

# Enters the project's folder, with its code pristine and configured.
enter() {
    describe "$project"
    logs=$work/logs/$project
    if [ "$mode" = harsh ]; then logs+=/harsh; fi
    mkdir -p "$logs"
    # Another run would discard this one's edits, and its tests would pass on the pristine code.
    exec 9>"$work/$project.lock"
    flock -n 9 || { echo "$project: waiting for another run" >&2 && flock 9; }
    [ -e "$work/$project" ] || must fetch "$root/benches/debian-source.sh" "$package" "$work/$project"
    cd "$work/$project"
    git --git-dir=.git rev-parse -q --verify refs/sysm/pristine >/dev/null 2>&1 ||
        die "$PWD wasn't made by this script; choose another work folder"
    git reset -q --hard refs/sysm/pristine
    # sysm reads this one in every mode, so that it makes the same edits.
    configure build -O0
    # sysm needs the files that configuring doesn't write.
    [ -z "$generated" ] || must generate cmake --build build --target "$generated"
    build=build
    if [ "$mode" = harsh ]; then
        build='build-asan'
        configure $build "${harsh_flags[*]} -include \"$work/harsh-move.h\""
    fi
}

# Sets up harsh mode, and checks that it catches wrong moves which pass without it.
prepare_harsh() {
    local project=planted logs=$work/logs/planted move length
    mkdir -p "$logs"
    # A copy, so that another checkout's path or file times don't rebuild everything.
    cmp -s "$root/benches/harsh-move.h" "$work/harsh-move.h" || cp "$root/benches/harsh-move.h" "$work"
    harsh_flags=(-O0 -g1 -fsanitize=address)
    for move in std::move harsh_move; do
        must "build-$move" c++ "${harsh_flags[@]}" -include "$work/harsh-move.h" -DMOVE=$move \
            -o "$logs/$move" "$root/benches/harsh-planted.cpp"
    done
    for length in 8 80; do
        must "plain-$length" "$logs/std::move" $length
        if logged "harsh-$length" "$logs/harsh_move" $length; then die "harsh mode misses a planted wrong move"; fi
    done
}

# build_and_test STAGE: prints the verdict.
build_and_test() {
    # Reports go to files, since a test that expects a failure would hide them.
    local reports=$logs/asan-$1 verdict=pass
    rm -f "$reports".*
    if ! logged "build-$1" cmake --build $build -j "$jobs" --target "${targets[@]}"; then
        verdict='FAIL (build)'
    elif ! ASAN_OPTIONS="$ASAN_OPTIONS:log_path='$reports'" \
        logged "test-$1" "$root/benches/real-cpp-tests.sh" "$project" $build; then
        verdict=FAIL
    fi
    if compgen -G "$reports.*" >/dev/null; then verdict='FAIL (AddressSanitizer)'; fi
    echo "$verdict"
}

# allocations STAGE: prints the malloc calls of ninja, on a manifest from ninja's own generator.
allocations() {
    local folder=$work/workload
    mkdir -p "$folder"
    must counter cc -O2 -shared -fPIC -o "$folder/count.so" "$root/benches/count-allocations.c"
    if [ ! -e "$folder/manifest" ]; then
        must manifest python3 -B misc/write_fake_manifests.py --targets 200 "$folder/partial"
        mv "$folder/partial" "$folder/manifest"
    fi
    # `-t commands` loads the manifest and expands every command, and runs none.
    LD_PRELOAD=$folder/count.so build/ninja -C "$folder/manifest" -t commands 2>"$logs/allocations-$1" |
        cksum >"$logs/checksum-$1" || die "the workload failed; see $logs/allocations-$1"
    sed -n 's/^malloc calls: //p' "$logs/allocations-$1"
}

counts_allocations() {
    [ "$project" = ninja ] && [ "$mode" != harsh ]
}

# Leaves a mark in the build folder once the pristine code has passed.
test_pristine() {
    rm -f $build/passed-before
    [ "$(build_and_test before)" = pass ] || die "$project fails before any edit; see $logs"
    if counts_allocations; then allocations before >$build/calls-before; fi
    touch $build/passed-before
}

rewrite() {
    local before=pass after seconds counts files calls_after flags=()
    if [ -n "${SKIP_BEFORE-}" ] && [ -e $build/passed-before ]; then before='pass (earlier)'; else test_pristine; fi

    # After an alarm or a unit that doesn't compile, the other files are still edited and worth testing.
    logged infer env time -f %e -o "$logs/infer.time" \
        "$sysm" infer -p build "$scope" --write --stats "${sysm_flags[@]}" || {
        echo "$project: sysm exited with $?; see $logs/infer" >&2
        failed=1
    }
    seconds=$(tail -n 1 "$logs/infer.time")
    git diff >"$logs/edits.diff"
    files=$(git diff --name-only | wc -l)
    if [ "$mode" = harsh ]; then flags=(--harsh); fi
    counts=$("$root/benches/added-edits.py" "${flags[@]}")

    after=$(build_and_test after)
    [ "$after" = pass ] || failed=1
    rows+=("| $project $(version) | ${counts/ / | } | $files | $seconds s | $before | $after |")
    if counts_allocations && [ "$after" = pass ]; then
        calls_after=$(allocations after)
        cmp -s "$logs"/checksum-{before,after} || die "the edited ninja prints other commands"
        workload="| ninja -t commands, on a generated manifest | $(<$build/calls-before) | $calls_after |"
    fi
}

version() {
    sed -En '1s/^[^(]*\(([^)]*)\).*/\1/p' debian/changelog
}

# timed NAME COMMAND...: prints the seconds, and the MiB of the largest process.
timed() {
    logged "$1" env time -f '%e %M' -o "$logs/$1.time" "${@:2}" ||
        echo "$project: $1 exited with $?; see $logs/$1" >&2
    tail -n 1 "$logs/$1.time" | awk '{ printf "%s %.0f\n", $1, $2 / 1024 }'
}

# The C++ sources in scope that the build compiles, largest first.
built_sources() {
    jq -r --arg scope "$(realpath "$scope")/" --arg build "$PWD/build/" '
        map(.file | select(startswith($scope) and (startswith($build) | not) and test("\\.(cc|cpp|cxx)$"))) | unique[]
    ' build/compile_commands.json | xargs -d '\n' ls -S
}

compare_times() {
    local sources infer=("$sysm" infer --refs -p build "$scope") tidy cold unchanged changed
    mapfile -t sources < <(built_sources)
    printf '%s\0' "${sources[@]}" >"$logs/sources"
    tidy=$(timed time-tidy xargs -0 -a "$logs/sources" -n 1 -P "$jobs" \
        "$clang_tidy" -p build --quiet --config="{Checks: '$tidy_checks', HeaderFilterRegex: '.*'}")
    rm -rf build/.sysm-cache
    cold=$(timed time-cold "${infer[@]}")
    unchanged=$(timed time-unchanged "${infer[@]}")
    printf '\nint added_function(int number) { return number + 1; }\n' >>"${sources[${#sources[@]} / 2]}"
    changed=$(timed time-changed "${infer[@]}")
    git reset -q --hard refs/sysm/pristine
    rows+=("$(echo "$project ${#sources[@]} $(jq length build/compile_commands.json) $tidy $cold $unchanged $changed" | awk '{
        printf "| %s | %d of %d | %.1f s | %.1f s (%.2f) | %.2f s (%.3f) | %.1f s (%.2f) | %d MiB |",
            $1, $2, $3, $4, $6, $6 / $4, $8, $8 / $4, $10, $10 / $4, ($7 > $11 ? $7 : $11)
    }')")
}

mode=plain
case ${1-} in time | harsh | largest)
    mode=$1
    shift
    ;;
esac
case ${1-} in '' | -*) usage ;; esac
work=$(realpath -m "$1")
shift
[ $# -gt 0 ] || set -- jsoncpp ninja muparser timew
for project; do describe "$project"; done

jobs=$(nproc)
clang_tidy=${CLANG_TIDY:-clang-tidy}
read -ra sysm_flags <<<"${SYSM_FLAGS-}"
need apt-get dpkg-source flock git cmake ninja cc c++ python3 /usr/bin/time
if [ "$mode" = time ]; then need jq "$clang_tidy"; fi
if [ -z "${SYSM-}" ]; then
    make -C "$root" build >&2
    SYSM=$(cd "$root" && realpath "${CARGO_TARGET_DIR:-target}/release/sysm")
fi
need "$SYSM"
sysm=$(realpath "$(command -v "$SYSM")")

export CCACHE_DIR=$work/ccache CCACHE_DEPEND=1
# Some projects leak by design.
export ASAN_OPTIONS=detect_leaks=0:detect_stack_use_after_return=1
if [ "$mode" = harsh ]; then prepare_harsh; fi

rows=()
workload=
failed=0
for project; do
    enter
    case $mode in
    time) compare_times ;;
    largest) built_sources | sed -n 1p ;;
    *) rewrite ;;
    esac
done
[ "$mode" != largest ] || exit 0

if [ "$mode" != time ]; then
    printf '%s\n' "| Project | Moves | \`const&\` | Files edited | sysm infer | Tests before | Tests after |" \
        '|---|--:|--:|--:|--:|---|---|' "${rows[@]}"
    [ -z "$workload" ] || printf '%s\n' '' '| Workload | malloc calls before | After |' '|---|--:|--:|' "$workload"
else
    printf '%s\n' '| Project | Units | clang-tidy | Cold | Nothing changed | One file changed | Memory |' \
        '|---|--:|--:|--:|--:|--:|--:|' "${rows[@]}"
    printf '\nWall time with %s jobs, its share of clang-tidy'\''s, and the peak memory of the largest process.\n' "$jobs"
fi
echo "The logs and edits are in $work/logs." >&2
exit $failed
