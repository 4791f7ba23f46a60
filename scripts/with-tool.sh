#!/bin/sh
# Runs a command with a recent enough Neovim, Node.js, VS Code or Nim, the proofs' Lean, or g++-13 on the PATH,
# installing it if need be.
# They are not in install-packages.sh because apt's are missing or often too old.
# Usage: with-tool.sh nvim|node|code-server|lean|gcc|nim COMMAND...
set -eu

die() {
    echo "error: $*" >&2
    exit 1
}

announce() {
    echo "+ $*"
    "$@"
}

[ $# -ge 2 ] || die "usage: with-tool.sh nvim|node|code-server|lean|gcc|nim COMMAND..."
tool=$1
shift
root=$(cd "$(dirname "$0")/.." && pwd)

case $tool in
nvim)
    wanted='Neovim 0.10 or later' formula=neovim package='nvim>=0.10'
    usable() { nvim --version 2>/dev/null | grep -Eq '^NVIM v(0\.[1-9][0-9]|[1-9])'; }
    ;;
node)
    wanted='Node.js 20 or later, with npm' formula=node package='nodejs>=20'
    usable() { command -v npm >/dev/null && node --version 2>/dev/null | grep -Eq '^v[2-9][0-9]'; }
    ;;
code-server)
    wanted='code-server, which is VS Code in a browser' formula=code-server package=code-server
    usable() { command -v code-server >/dev/null; }
    ;;
lean)
    # Homebrew's elan fetches the version that lean-toolchain names.
    version=$(sed 's/.*:v//' "$root/proofs/lean-toolchain")
    wanted="Lean $version" formula=elan-init package="lean4=$version"
    usable() { (cd "$root/proofs" && lean --version 2>/dev/null) | grep -Fq "version $version,"; }
    ;;
gcc)
    # No release warns of more references as dangling.
    wanted='GCC 13' formula=gcc@13 package='gxx_impl_linux-64=13'
    [ "$(uname -m)" != aarch64 ] || package='gxx_impl_linux-aarch64=13'
    usable() { command -v g++-13 >/dev/null; }
    ;;
nim)
    wanted='Nim 2, with nimpretty' formula=nim package='nim=2'
    usable() { command -v nimpretty >/dev/null && nim --version 2>/dev/null | grep -q '^Nim Compiler Version 2\.'; }
    ;;
*) die "unknown tool: $tool" ;;
esac

prefix=$root/.tools/$tool
usable || PATH=$prefix/bin:$PATH

if ! usable; then
    if command -v brew >/dev/null; then
        echo "Installing $wanted with Homebrew."
        announce brew install "$formula"
        PATH=$(brew --prefix "$formula")/bin:$PATH
    elif command -v micromamba >/dev/null; then
        echo "Installing $wanted from conda-forge."
        announce micromamba create -q -y -p "$prefix" -c conda-forge "$package"
        [ "$tool" != gcc ] || ln -sf "$prefix"/bin/*-g++ "$prefix/bin/g++-13"
    else
        die "this needs $wanted; put it on the PATH, or install Homebrew or micromamba and try again"
    fi
    usable || die "the install did not give $wanted"
fi

exec "$@"
