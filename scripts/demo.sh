#!/bin/sh
# Runs a copy of each program, lets sysm turn its copies into moves, and runs it again.
# Usage: demo.sh [PROGRAM...]    (.sysm or .cpp files that stand alone and take no input)
set -eu

root=$(cd "$(dirname "$0")/.." && pwd)
[ $# -gt 0 ] || set -- "$root/examples/merge_sort.sysm" "$root/examples/contacts.cpp"
PATH=$(cd "${CARGO_TARGET_DIR:-$root/target}/release" && pwd):$PATH

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cp "$@" "$scratch"
cd "$scratch"

show() {
    printf '\n$ %s\n' "$*" >&2
    "$@"
}

run() {
    case $1 in
    *.sysm) show sysm run --stats "$1" ;;
    *) show c++ -std=c++20 -o program "$1" && show ./program ;;
    esac
}

for example; do
    name=$(basename "$example")
    run "$name" >before.txt
    cat before.txt
    show sysm infer --diff "$name"
    show sysm infer --write "$name"
    run "$name" >after.txt
    cat after.txt
    cmp before.txt after.txt
    printf '\n%s printed the same before and after.\n' "$name"
done
