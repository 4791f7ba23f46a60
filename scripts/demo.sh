#!/bin/sh
# Runs a copy of a program, lets sysm turn its copies into moves, and runs it again.
# Usage: demo.sh [PROGRAM]    (one that takes no --input)
set -eu

root=$(cd "$(dirname "$0")/.." && pwd)
example=${1:-$root/examples/merge_sort.sysm}
name=$(basename "$example")
PATH=$(cd "${CARGO_TARGET_DIR:-$root/target}/release" && pwd):$PATH

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cp "$example" "$scratch/$name"
cd "$scratch"

show() {
    printf '\n$ %s\n' "$*" >&2
    "$@"
}

show sysm run --stats "$name" >before.txt
cat before.txt
show sysm infer --diff "$name"
show sysm infer --write "$name"
show sysm run --stats "$name" >after.txt
cat after.txt

cmp before.txt after.txt
printf '\nBoth runs printed the same. Compare their cells_copied.\n'
