#!/bin/sh
# Installs the missing system packages of the given groups, with apt or Homebrew.
# Usage: install-packages.sh GROUP...
set -eu

# group, apt package, Homebrew formula (- where Apple's command line tools have it), proof that it is there
PACKAGES='
build  make                make        command -v make
build  build-essential     -           command -v cc && command -v c++
build  pkg-config          pkgconf     command -v pkg-config
build  libz3-dev           z3          pkg-config --exists z3
build  z3                  z3          command -v z3
build  libclang-19-dev     llvm        ls /usr/lib/llvm-19/lib/libclang.so || brew list llvm
test   g++                 -           command -v c++
test   git                 git         command -v git
test   patch               -           command -v patch
test   clang-19            llvm        command -v clang++-19 || brew list llvm
test   libc++-19-dev       llvm        ls /usr/lib/llvm-19/include/c++/v1/vector || brew list llvm
test   libc++abi-19-dev    llvm        ls /usr/lib/llvm-19/lib/libc++abi.so || brew list llvm
test   libclang-rt-19-dev  llvm        ls /usr/lib/llvm-19/lib/clang/19/lib/*/libclang_rt.asan*.a || brew list llvm
test   llvm-19             llvm        command -v llvm-cxxfilt-19 || brew list llvm
test   clang-format-19     llvm        command -v clang-format-19 || brew list llvm
test   heaptrack           heaptrack   command -v heaptrack || uname | grep Darwin
test   valgrind            -           command -v valgrind || uname | grep Darwin
test   cmake               cmake       command -v cmake
test   ninja-build         ninja       command -v ninja
test   meson               meson       command -v meson
test   bear                bear        command -v bear
test   g++-arm-linux-gnueabihf -       command -v arm-linux-gnueabihf-g++ || brew --version
test   libsqlite3-dev      sqlite      pkg-config --exists sqlite3 || brew list sqlite
test   libabsl-dev         abseil      pkg-config --exists absl_base || brew list abseil
test   qtbase5-dev         qt@5        pkg-config --exists Qt5Core || brew list qt@5
test   libboost-dev        boost       ls /usr/include/boost/variant.hpp || brew list boost
test   libeigen3-dev       eigen       pkg-config --exists eigen3 || brew list eigen
test   libfmt-dev          fmt         pkg-config --exists fmt || brew list fmt
test   nlohmann-json3-dev  nlohmann-json ls /usr/include/nlohmann/json.hpp || brew list nlohmann-json
test   libprotobuf-dev     protobuf    pkg-config --exists protobuf || brew list protobuf
test   libgmock-dev        googletest  ls /usr/include/gmock/gmock.h || brew list googletest
test   libopenmpi-dev      open-mpi    command -v mpicxx
test   openmpi-bin         open-mpi    command -v mpirun
browser chromium           chromium    command -v chromium || command -v chromium-browser || command -v google-chrome
dist   patchelf            patchelf    command -v patchelf
dist   jq                  jq          command -v jq
dist   python3-wheel       python      /usr/bin/python3 -m wheel version
dist   debootstrap         -           command -v debootstrap || test -x /usr/sbin/debootstrap
bench  clang-19            llvm        command -v clang++-19
bench  cmake               cmake       command -v cmake
bench  ninja-build         ninja       command -v ninja
bench  ccache              ccache      command -v ccache
bench  dpkg-dev            dpkg        command -v dpkg-source
bench  jq                  jq          command -v jq
bench  time                gnu-time    test -x /usr/bin/time
bench  python3-venv        python      python3 -m ensurepip --version
bench  libboost-date-time-dev boost ls /usr/lib/*/libboost_date_time.so
bench  libboost-filesystem-dev boost ls /usr/lib/*/libboost_filesystem.so
bench  libboost-iostreams-dev boost ls /usr/lib/*/libboost_iostreams.so
bench  libboost-regex-dev boost ls /usr/lib/*/libboost_regex.so
bench  libboost-test-dev boost ls /usr/lib/*/libboost_unit_test_framework.so
bench  libmpfr-dev         mpfr        ls /usr/include/mpfr.h
bench  libutfcpp-dev       utf8cpp     ls /usr/include/utf8.h
native g++                 -           command -v g++
native time                gnu-time    test -x /usr/bin/time
tuning python3-clang-19    llvm        /usr/bin/python3 -m clang.cindex
tuning heaptrack           heaptrack   command -v heaptrack
tuning python3-ply         python      /usr/bin/python3 -m ply.lex
tuning libfmt-dev          fmt         pkg-config --exists fmt
tuning catch2              catch2      ls /usr/include/catch2/catch.hpp
savings valgrind           valgrind    command -v valgrind
savings nlohmann-json3-dev nlohmann-json ls /usr/include/nlohmann/json.hpp
savings libdisorder-dev    -           ls /usr/include/disorder.h
savings libtinyxml-dev     -           ls /usr/include/tinyxml.h
savings catch              -           ls /usr/include/catch.hpp
alarms libpq-dev           libpq       pkg-config --exists libpq
lint   clang-format-19     llvm@19     command -v clang-format-19 || brew list llvm@19
lint   clang-tidy-19       llvm@19     command -v clang-tidy-19 || brew list llvm@19
lint   libopenmpi-dev      open-mpi    command -v mpicxx
lint   python3-venv        python      python3 -m ensurepip --version
lint   shellcheck          shellcheck  command -v shellcheck
lint   lua-check           luacheck    command -v luacheck
'

die() {
    echo "error: $*" >&2
    exit 1
}

announce() {
    echo "+ $*"
    "$@"
}

as_root() {
    if [ "$(id -u)" -eq 0 ]; then
        announce "$@"
    elif command -v sudo >/dev/null; then
        announce sudo "$@"
    else
        die "there is no sudo; as root, run: $*"
    fi
}

command -v cargo >/dev/null || die "cargo is not on the PATH; install Rust first"

debs=''
formulae=''
needs_apple_tools=false
while read -r group deb formula proof; do
    case " $* " in *" ${group:-none} "*) ;; *) continue ;; esac
    if sh -c "$proof" >/dev/null 2>&1; then continue; fi
    debs="$debs $deb"
    if [ "$formula" = - ]; then needs_apple_tools=true; else formulae="$formulae $formula"; fi
done <<END
$PACKAGES
END

[ -n "$debs" ] || exit 0

# shellcheck disable=SC2086 # The lists are meant to split into words.
if [ "$(uname)" != Darwin ] && command -v apt-get >/dev/null; then
    echo "Installing the missing system packages with apt:$debs"
    # One unreachable source needn't stop us: the install says if a package can't be had.
    as_root apt-get update -qq || echo "Going on with the package lists at hand."
    as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $debs
elif command -v brew >/dev/null; then
    if $needs_apple_tools; then die "the C compiler or patch is missing; on macOS, run: xcode-select --install"; fi
    echo "Installing the missing system packages with Homebrew:$formulae"
    announce brew install $formulae
else
    die "found neither apt nor Homebrew; install your system's equivalents of:$debs"
fi
