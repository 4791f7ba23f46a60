#!/usr/bin/env bash
# Measures sysm on Debian's source packages, and prints Markdown tables.
set -euo pipefail

usage() {
    cat >&2 <<'END'
Usage: real-cpp.sh [time] WORK [PROJECT...]

Builds and tests each project in the folder WORK, runs `sysm infer --write`, then builds and tests
it again. With `time`, times `sysm check` and `sysm infer` against clang instead, on every core.
Each run first discards all changes to the projects in WORK.

  PROJECT     jsoncpp, ninja, muparser [default: those three], or cmake (analysed, never built)
  SYSM        the binary to measure [default: a release build of this checkout]
  SYSM_FLAGS  more flags for `sysm infer`, such as --unsafe-fixes
  CLANG       the compiler that `time` compares with [default: clang++-19]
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

# Sets what differs between the projects.
describe() {
    scope=.
    targets=(all)
    options=()
    case $1 in
    jsoncpp)
        package=libjsoncpp
        options=(-DBUILD_STATIC_LIBS=OFF -DBUILD_OBJECT_LIBS=OFF -DJSONCPP_WITH_POST_BUILD_UNITTEST=OFF)
        ;;
    ninja)
        package=ninja-build
        targets=(ninja ninja_test)
        ;;
    muparser)
        package=muparser
        targets=(t_ParserTest)
        options=(-DENABLE_OPENMP=OFF)
        ;;
    cmake)
        package=cmake
        scope=Source
        targets=()
        options=(-DCMAKE_USE_OPENSSL=OFF)
        ;;
    *) die "unknown project '$1'; choose from jsoncpp, ninja, muparser and cmake" ;;
    esac
}

# apt-get, on the private sources, lists and cache.
# shellcheck disable=SC2317 # It is called through must.
private_apt() {
    apt-get -o Dir::Etc::SourceList=/dev/null -o Dir::Etc::SourceParts="$work/apt/sources" \
        -o Dir::State::Lists="$work/apt/lists" -o Dir::Cache="$work/apt/cache" "$@"
}

# Copies the machine's apt sources as deb-src ones, and gets their lists.
prepare_apt() {
    [ ! -e "$work/apt/ready" ] || return 0
    mkdir -p "$work"/apt/{sources,lists/partial,cache}
    local file
    for file in /etc/apt/sources.list /etc/apt/sources.list.d/*.{list,sources}; do
        [ -f "$file" ] || continue
        sed -E 's/^Types:.*/Types: deb-src/; s/^deb[[:space:]]/deb-src /' "$file" >"$work/apt/sources/${file##*/}"
    done
    must apt-update private_apt update
    touch "$work/apt/ready"
}

# Leaves the package's code in $work/$project, committed to a new repository.
fetch() (
    prepare_apt
    download=$(mktemp -d "$work/download.XXXXXX")
    trap 'rm -rf "$download"' EXIT
    cd "$download"
    must download private_apt source --download-only --only-source "$package"
    must unpack dpkg-source -x ./*.dsc source
    cd source
    git init -q
    git add -Af
    git -c user.name=sysm -c user.email=sysm@localhost -c commit.gpgsign=false commit -qm Pristine
    git update-ref refs/sysm/pristine HEAD
    mv "$download/source" "$work/$project"
)

# Enters the project's folder, with its code pristine and configured.
enter() {
    describe "$project"
    logs=$work/logs/$project
    mkdir -p "$logs"
    [ -e "$work/$project" ] || fetch
    cd "$work/$project"
    git --git-dir=.git rev-parse -q --verify refs/sysm/pristine >/dev/null 2>&1 ||
        die "$PWD wasn't made by this script; choose another work folder"
    git reset -q --hard refs/sysm/pristine
    must configure cmake -B build -G Ninja -DCMAKE_EXPORT_COMPILE_COMMANDS=ON \
        -DCMAKE_BUILD_TYPE=None -DCMAKE_CXX_FLAGS=-O0 "${options[@]}"
    echo '*' >build/.gitignore
    # The one generated header that configuring doesn't write.
    if [ "$project" = ninja ]; then must generate cmake --build build --target build/browse_py.h; fi
}

# build_and_test STAGE: prints the verdict.
build_and_test() {
    if [ ${#targets[@]} -eq 0 ]; then
        echo 'not run'
    elif ! logged "build-$1" cmake --build build -j "$jobs" --target "${targets[@]}"; then
        echo 'FAIL (build)'
    elif ! logged "test-$1" ctest --test-dir build --no-tests=error --verbose; then
        echo FAIL
    else
        echo pass
    fi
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

rewrite() {
    local before after calls_before calls_after moves files
    before=$(build_and_test before)
    [[ $before != FAIL* ]] || die "$project fails before any edit; see $logs"
    if [ "$project" = ninja ]; then calls_before=$(allocations before); fi

    # After an alarm or a unit that doesn't compile, the other files are still edited and worth testing.
    logged infer "$sysm" infer -p build "$scope" --write --stats "${sysm_flags[@]}" || {
        echo "$project: sysm exited with $?; see $logs/infer" >&2
        failed=1
    }
    git diff >"$logs/edits.diff"
    files=$(git diff --name-only | wc -l)
    moves=$(awk '/^[-+]/ { n += (/^\+/ ? 1 : -1) * gsub(/std::move\(/, "&") } END { print n + 0 }' "$logs/edits.diff")

    after=$(build_and_test after)
    [[ $after != FAIL* ]] || failed=1
    rows+=("| $project $(version) | $moves | $files | $before | $after |")
    if [ "$project" = ninja ] && [ "$after" = pass ]; then
        calls_after=$(allocations after)
        cmp -s "$logs"/checksum-{before,after} || die "the edited ninja prints other commands"
        workload="| ninja -t commands, on a generated manifest | $calls_before | $calls_after |"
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

compare_times() {
    local units clang_time check_time infer_time
    # One command for each C++ source in the scope, with its own flags.
    jq -j --arg scope "$(realpath "$scope")/" --arg build "$PWD/build/" --arg clang "$clang" '
        map(select(.file | startswith($scope) and (startswith($build) | not) and test("\\.(cc|cpp|cxx)$")))
        | unique_by(.file)[]
        | "cd \(.directory | @sh) && \($clang | @sh) -fsyntax-only -w \(.command | sub("^\\S+"; ""))\u0000"
    ' build/compile_commands.json >"$logs/commands"
    units=$(tr -cd '\0' <"$logs/commands" | wc -c)
    clang_time=$(timed time-clang xargs -0 -a "$logs/commands" -n 1 -P "$jobs" sh -c)
    check_time=$(timed time-check "$sysm" check -p build "$scope")
    infer_time=$(timed time-infer "$sysm" infer -p build "$scope" "${sysm_flags[@]}")
    rows+=("$(echo "$project $units $clang_time $check_time $infer_time" | awk '{
        printf "| %s | %d | %.1f s, %d MiB | %.1f s (%.2f×), %d MiB | %.1f s (%.2f×), %d MiB |",
            $1, $2, $3, $4, $5, $5 / $3, $6, $7, $7 / $3, $8
    }')")
}

task=rewrite
if [ "${1-}" = time ]; then
    task=compare_times
    shift
fi
case ${1-} in '' | -*) usage ;; esac
work=$(realpath -m "$1")
shift
[ $# -gt 0 ] || set -- jsoncpp ninja muparser
for project; do describe "$project"; done

root=$(cd "$(dirname "$0")/.." && pwd)
jobs=$(nproc)
clang=${CLANG:-clang++-19}
read -ra sysm_flags <<<"${SYSM_FLAGS-}"
need apt-get dpkg-source git cmake ninja cc c++ python3
if [ $task = compare_times ]; then need jq /usr/bin/time "$clang"; fi
if [ -z "${SYSM-}" ]; then
    make -C "$root" build >&2
    SYSM=$(cd "$root" && realpath "${CARGO_TARGET_DIR:-target}/release/sysm")
fi
need "$SYSM"
sysm=$(realpath "$(command -v "$SYSM")")

rows=()
workload=
failed=0
for project; do
    enter
    if [ $task = rewrite ]; then rewrite; else compare_times; fi
done

if [ $task = rewrite ]; then
    printf '%s\n' '| Project | Moves | Files edited | Tests before | Tests after |' '|---|--:|--:|---|---|' "${rows[@]}"
    [ -z "$workload" ] || printf '%s\n' '' '| Workload | malloc calls before | After |' '|---|--:|--:|' "$workload"
else
    printf '%s\n' "| Project | Units | $clang -fsyntax-only | sysm check | sysm infer |" '|---|--:|--:|--:|--:|' "${rows[@]}"
    printf '\nWall time with %s jobs, and the peak memory of the largest process.\n' "$jobs"
fi
echo "The logs and edits are in $work/logs." >&2
exit $failed
