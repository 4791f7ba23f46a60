#!/bin/sh
# Unpacks the archive of a GitHub release into a folder, once its checksum is right. It needs GitHub's `gh`.
# Usage: install-release.sh OWNER/NAME TAG FOLDER
set -eu

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
archive="sysm-${2#v}-linux-$(uname -m).tar.gz"
gh release download "$2" --repo "$1" --dir "$scratch" --pattern "$archive" --pattern SHA256SUMS
(cd "$scratch" && grep -F " $archive" SHA256SUMS | sha256sum --check --strict)
mkdir -p "$3"
tar -xzf "$scratch/$archive" --strip-components 1 -C "$3"
"$3/bin/sysm" --version --verbose
