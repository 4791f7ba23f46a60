#!/usr/bin/env bash
# Packs the release binary with z3, libclang and clang's built-in headers, as a wheel and an archive in dist/.
# It needs Debian or Ubuntu, whose packages it takes those from. The results need that system's glibc or a later one.
set -euo pipefail
cd "$(dirname "$0")/.."

binary=${CARGO_TARGET_DIR:-target}/release/sysm
llvm=/usr/lib/llvm-19/lib
version=$("$binary" --version | cut -d' ' -f2)
machine=$(uname -m)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
name=sysm-$version-linux-$machine
root=$scratch/$name
libraries=$root/lib/sysm
licences=$root/share/doc/sysm/licences
mkdir -p "$root/bin" "$libraries/clang/19" "$licences" dist

# Copies the licence of the package that has this file.
credit() {
    package=$(dpkg-query --search "*/$(basename "$(realpath "$1")")" | sed -n '1s/:.*//p')
    cp "/usr/share/doc/$package/copyright" "$licences/$package.txt"
}

# Every machine that compiles C++ has the C and C++ runtime, and a second copy would clash with it.
needed=$(ldd "$binary" "$llvm/libclang.so" | awk '$2 == "=>" && $1 !~ /^lib(c|m|gcc_s|stdc\+\+)\.so/ { print $3 }' | sort -u)
for library in "$llvm/libclang.so" $needed; do
    cp -L "$library" "$libraries"
    # shellcheck disable=SC2016 # The loader expands $ORIGIN.
    patchelf --set-rpath '$ORIGIN' "$libraries/$(basename "$library")"
    credit "$library"
done
cp -RL "$llvm/clang/19/include" "$libraries/clang/19"
credit "$llvm/clang/19/include/__stddef_max_align_t.h"
cp "$binary" "$root/bin"
strip "$root/bin/sysm"
# shellcheck disable=SC2016
patchelf --set-rpath '$ORIGIN/../lib/sysm' "$root/bin/sysm"

# Debian's notices refer to these for the full texts.
cp -RL /usr/share/common-licenses "$licences"
cp LICENSE README.md "$licences/.."
cargo tree --locked -p sysm --edges normal --prefix none | cut -d' ' -f1,2 | sort -u >"$scratch/linked"
cargo metadata --locked --format-version 1 --filter-platform host-tuple |
    jq -r '.packages[] | select(.source) | [.name, .version, .manifest_path, .license] | @tsv' |
    while read -r crate release manifest licence; do
        grep -Fqx "$crate v$release" "$scratch/linked" || continue
        echo "$crate $release: $licence" >>"$licences/crates.txt"
        mkdir -p "$licences/crates/$crate-$release"
        find "$(dirname "$manifest")" -type f \( -iname 'licen[cs]e*' -o -iname 'copying*' -o -iname 'notice*' \) \
            -exec cp --backup=numbered -t "$licences/crates/$crate-$release" {} +
    done

rm -f dist/sysm-*.tar.gz dist/sysm-*.whl
tar -czf "dist/$name.tar.gz" --owner=0 --group=0 --sort=name -C "$scratch" "$name"

# pip puts a wheel's scripts and data under one prefix, so the program finds its libraries as in the archive.
glibc=$(objdump -T "$root/bin/sysm" "$libraries"/*.so* | grep -o 'GLIBC_2\.[0-9]*' | sort -V | tail -n 1 | cut -d. -f2)
wheel=$scratch/wheel/sysm-$version
mkdir -p "$wheel.data/data" "$wheel.dist-info"
mv "$root/bin" "$wheel.data/scripts"
mv "$root/lib" "$root/share" "$wheel.data/data"
cat >"$wheel.dist-info/METADATA" <<END
Metadata-Version: 2.1
Name: sysm
Version: $version
Summary: Finds the copies that can be moves, proves the change, and makes it
License: MIT, with the licences of what it carries in share/doc/sysm
END
cat >"$wheel.dist-info/WHEEL" <<END
Wheel-Version: 1.0
Generator: sysm
Root-Is-Purelib: false
Tag: py3-none-manylinux_2_${glibc}_$machine
END
/usr/bin/python3 -m wheel pack --dest-dir dist "$scratch/wheel"
echo "These need glibc 2.$glibc or later:" dist/*
