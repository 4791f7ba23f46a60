#!/usr/bin/env bash
# Lists the uses after a move that sysm and clang-tidy report on Debian's source packages, and prints a Markdown table.
set -euo pipefail

root=$(cd "$(dirname "$0")/.." && pwd)
# shellcheck source=benches/real-cpp-projects.sh
. "$root/benches/real-cpp-projects.sh"

if [ $# -eq 0 ] || [ "${1#-}" != "$1" ]; then
    cat >&2 <<'END'
Usage: alarms.sh WORK [PROJECT...]

Fetches each project into the folder WORK, and leaves each tool's alarms in WORK/logs, for a person to judge.

  SYSM        the binary to measure [default: sysm]
  CLANG_TIDY  the program to compare with, or `true` for none [default: clang-tidy]
END
    exit 2
fi
work=$(realpath -m "$1")
shift
[ $# -gt 0 ] || set -- benchmark flatbuffers jsoncpp leveldb muparser ninja pqxx spdlog timew wabt yaml-cpp

echo '| Project | Units | Not read | sysm | clang-tidy |'
echo '|---|--:|--:|--:|--:|'
for project; do
    describe "$project"
    logs=$work/logs/$project/alarms
    mkdir -p "$logs"
    [ -e "$work/$project" ] || "$root/benches/debian-source.sh" "$package" "$work/$project" >"$logs/fetch" 2>&1
    cd "$work/$project"
    git reset -q --hard refs/sysm/pristine
    cmake -B build -G Ninja -DCMAKE_EXPORT_COMPILE_COMMANDS=ON -DCMAKE_BUILD_TYPE=None "${options[@]}" >"$logs/configure" 2>&1
    echo '*' >build/.gitignore
    [ -z "$generated" ] || cmake --build build --target "$generated" >"$logs/generate"
    jq -r 'map(.file | select(test("\\.(cc|cpp|cxx)$"))) | unique[]' build/compile_commands.json >"$logs/units"

    # Both tools fail if they raise an alarm.
    "${SYSM:-sysm}" check -p build "$scope" --output-format concise >"$logs/sysm" 2>"$logs/sysm-errors" || true
    xargs -d '\n' -a "$logs/units" -n 1 -P "$(nproc)" "${CLANG_TIDY:-clang-tidy}" -p build --quiet --extra-arg=-w \
        --config='{Checks: "-*,bugprone-use-after-move", HeaderFilterRegex: ".*"}' >"$logs/tidy-output" 2>&1 || true
    sed -n '/\[bugprone-use-after-move\]$/p' "$logs/tidy-output" | sort -u >"$logs/tidy"
    unread=$(grep -c '^error' "$logs/sysm-errors" || true)
    echo "| $project | $(wc -l <"$logs/units") | $unread | $(wc -l <"$logs/sysm") | $(wc -l <"$logs/tidy") |"
done
