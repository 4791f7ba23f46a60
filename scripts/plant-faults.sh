#!/bin/sh
# Plants one fault at a time in a copy of the last commit, and fails unless the comparison with the Lean model notices each.
# Run `make proof` first.
set -eu
cd "$(dirname "$0")/.."

# what goes wrong, the file, and the sed command that does it
FAULTS='
a copy counts a cell too many	semantics/src/machine/place.rs	s/cells_copied += cells;/cells_copied += cells + 1;/
an implicit copy is free	semantics/src/machine/alias.rs	s/cells_copied += cells;/cells_copied += 0;/
the machine severs aliases of other fields	semantics/src/machine/loans.rs	s/all(|(one, other)| one == other)/all(|_| true)/
a field is written without its parent	base/src/flow/builder.rs	s/self.push(Effect::DemandCell, parent, span);//
an alias may overwrite its owner	base/src/flow/aliases.rs	s/.chain(own_write)//
a call leaves aliases alone	base/src/flow/definitions.rs	s/Need::Call | Need::Update/Need::Update/
an assignment by index leaves aliases alone	base/src/flow/definitions.rs	s/Need::Call | Need::Update/Need::Call/
an alias of a part of an alias has the whole	base/src/flow/definitions.rs	s/Some(&field) => Loan::of(field)/Some(_) => loan/
continue leaves the loop	calculus/src/lower.rs	s/self.loops.len() - 1].0/self.loops.len() - 1].1/
a closure may end with a hole	calculus/src/lower.rs	s/self.graph.push(Effect::Demand(Need::Closure), .*//
a refill frees no copy	analysis/src/demands.rs	s/=> needed.remove(cells),/=> {}/
pinned sites move	ilcr/src/choose.rs	s/None if site.pinned.is_some()/None if false/
'

copy=$(mktemp -d)
trap 'rm -rf "$copy"' EXIT
git archive HEAD | tar -x -C "$copy"
ln -s "$PWD/proofs/.lake" "$copy/proofs/.lake"
cd "$copy"

compare() {
    CARGO_TARGET_DIR=$copy/target cargo test --locked -p sysm-tests --features model --test differential "$@" model:: >log 2>&1
}

compare || { cat log; exit 1; }
status=0
while IFS='	' read -r fault file change; do
    [ -n "$fault" ] || continue
    sed -i.clean "$change" "$file"
    if cmp -s "$file" "$file.clean" || ! compare --no-run; then
        echo "can't be planted: $fault"
        status=1
    elif compare; then
        echo "missed: $fault"
        status=1
    else
        echo "noticed by $(grep -c '^test model::.*FAILED' log) tests: $fault"
    fi
    cat "$file.clean" >"$file"
done <<END
$FAULTS
END
exit $status
