#!/bin/sh
# Has the archive and the wheel in dist/ each do the main job on a bare Debian 12, and runs the commit hooks from the wheel.
# It needs root, for debootstrap and chroot.
set -eu

if [ "${1-}" != inside ]; then
    root=$(cd "$(dirname "$0")/.." && pwd)
    bare=$(mktemp -d)
    trap 'rm -rf --one-file-system "$bare"' EXIT
    debootstrap --variant=minbase --include=g++ bookworm "$bare" >/dev/null
    mkdir "$bare/try"
    cp "$root"/dist/sysm-*.tar.gz "$root"/dist/sysm-*.whl "$root/examples/contacts.cpp" "$root/.pre-commit-hooks.yaml" "$0" "$bare/try"
    unshare --mount --pid --fork --mount-proc="$bare/proc" \
        chroot "$bare" env -i PATH=/usr/sbin:/usr/bin HOME=/root ${http_proxy:+"http_proxy=$http_proxy"} sh /try/test-dist.sh inside
    exit
fi

try() (
    cd "$(mktemp -d)"
    "$1" --version --verbose | grep "^libclang: .*$2/lib/sysm/"
    cp /try/contacts.cpp .
    printf 'x = [1]\ny = x\ny?\n' >a.sysm
    g++ -std=c++17 contacts.cpp -o before
    "$1" infer --write contacts.cpp a.sysm
    grep 'push_back(std::move(contact))' contacts.cpp
    grep 'y = move x' a.sysm
    "$1" build a.sysm
    [ "$(./a)" = 'y = [1]' ]
    g++ -std=c++17 contacts.cpp -o after
    [ "$(./before)" = "$(./after)" ]
)

cd /try
mkdir /opt/sysm
tar -xzf sysm-*.tar.gz --strip-components 1 -C /opt/sysm
ln -s /opt/sysm/bin/sysm /opt/link
try /opt/link /opt/sysm
rm -r /opt/sysm

apt-get install -y -qq --no-install-recommends python3-venv >/dev/null 2>&1
python3 -m venv /opt/venv
/opt/venv/bin/pip install --quiet --no-index sysm-*.whl
try /opt/venv/bin/sysm /opt/venv

apt-get install -y -qq --no-install-recommends git pre-commit >/dev/null 2>&1
git init -q .
git add .pre-commit-hooks.yaml contacts.cpp
git -c user.name=sysm -c user.email= commit -qm hooks
# A hook that edits a file fails, so that the commit is looked at again.
PATH=/opt/venv/bin:$PATH pre-commit try-repo . sysm-check --all-files
if PATH=/opt/venv/bin:$PATH pre-commit try-repo . sysm-infer --all-files; then exit 1; fi
grep 'push_back(std::move(contact))' contacts.cpp
echo "The archive, the wheel and the hooks work."
