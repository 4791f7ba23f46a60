#!/bin/sh
# Installs the committed code in two ways, and has each binary do its main job outside the checkout.
# More arguments go to `cargo install`; --debug makes it quicker.
set -eu

root=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export CARGO_TARGET_DIR="${CARGO_TARGET_DIR:-$scratch/target}"

try() (
    cd "$1"
    printf 'x = [1]\ny = x\ny?\n' >a.sysm
    printf '#include <string>\nvoid keep(std::string);\nvoid f(std::string s) { keep(s); }\n' >a.cpp
    bin/sysm infer --write a.sysm a.cpp
    grep 'y = move x' a.sysm
    grep 'keep(std::move(s))' a.cpp
    bin/sysm build a.sysm
    [ "$(./a)" = 'y = [1]' ]
    bin/sysm profile a.sysm --html a.html >/dev/null
)

cd "$scratch"
cargo install --locked --git "file://$root" --root from-git "$@" sysm
try from-git

git clone -q "$root" checkout
(cd checkout && cargo package --locked --no-verify --workspace --exclude sysm-benches --exclude sysm-fuzz --exclude sysm-tests)
mkdir packages
for package in "$CARGO_TARGET_DIR"/package/*.crate; do tar -xzf "$package" -C packages; done
rm -rf checkout

# The packages name each other by version, as they would in a registry.
echo '[patch.crates-io]' >patch.toml
for folder in "$scratch"/packages/sysm-[a-z]*; do
    name=$(basename "${folder%-*}")
    echo "$name.path = '$folder'" >>patch.toml
done
cargo install --config "$scratch/patch.toml" --path packages/sysm-[0-9]* --root from-packages "$@"
try from-packages
