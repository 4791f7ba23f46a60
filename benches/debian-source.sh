#!/usr/bin/env bash
# Leaves a Debian source package in a new folder, committed to a new repository as refs/sysm/pristine.
# With --upstream, only the authors' archive is unpacked, without Debian's patches.
# Needs no root: apt's sources, lists and cache are private ones, in `apt` beside the folder.
set -euo pipefail

upstream=false
if [ "${1-}" = --upstream ]; then
    upstream=true
    shift
fi
[ $# -eq 2 ] || {
    echo 'Usage: debian-source.sh [--upstream] PACKAGE FOLDER' >&2
    exit 2
}
package=$1
folder=$(realpath -m "$2")
work=$(dirname "$folder")

private_apt() {
    apt-get -o Dir::Etc::SourceList=/dev/null -o Dir::Etc::SourceParts="$work/apt/sources" \
        -o Dir::State::Lists="$work/apt/lists" -o Dir::Cache="$work/apt/cache" "$@"
}

if [ ! -e "$work/apt/ready" ]; then
    mkdir -p "$work"/apt/{sources,lists/partial,cache}
    for file in /etc/apt/sources.list /etc/apt/sources.list.d/*.{list,sources}; do
        [ -f "$file" ] || continue
        sed -E 's/^Types:.*/Types: deb-src/; s/^deb[[:space:]]/deb-src /' "$file" >"$work/apt/sources/${file##*/}"
    done
    private_apt update
    touch "$work/apt/ready"
fi

download=$(mktemp -d "$work/download.XXXXXX")
trap 'rm -rf "$download"' EXIT
cd "$download"
if $upstream; then
    private_apt source --download-only --only-source --tar-only "$package"
    mkdir source
    tar -xf ./*.orig.tar.?z -C source --strip-components=1 --no-same-owner
else
    private_apt source --download-only --only-source "$package"
    dpkg-source -x ./*.dsc source
fi
cd source
git init -q
# After a large commit git would pack in the background, and hold locks that the next command needs.
git config gc.auto 0
git config maintenance.auto false
git add -Af
git -c user.name=sysm -c user.email=sysm@localhost -c commit.gpgsign=false commit -qm Pristine
git update-ref refs/sysm/pristine HEAD
mv -T "$download/source" "$folder"
