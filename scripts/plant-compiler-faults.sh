#!/bin/sh
# Plants faults in a copy of the last commit's compiler, and fails unless the generated programs show each.
# All are built at once, each behind a switch. Give some words to try only the faults that have them.
set -eu
cd "$(dirname "$0")/.."

# what goes wrong, the file in semantics/native/src, and the sed command that does it whenever ON is true
# shellcheck disable=SC2016
FAULTS='
shapes: a field that some literals lack is always there	shapes/infer.rs	s/is_optional: given < routines.len()/& \&\& !(ON \&\& given > 0)/
shapes: `append` leaves the elements as they were	shapes/infer.rs	s/self.raise(element, shape);/if !ON { & }/
shapes: `concat` leaves the elements as they were	shapes/infer.rs	s/self.raise(list, shape);/if !ON { & }/
shapes: a call leaves its closure as it was	shapes/infer.rs	s/self.write(held, own);/if !ON { & }/
shapes: a scalar with a dependent stays a scalar	shapes/infer.rs	s/self.raise(owner, Shape::Tagged);/if !ON { & }/
shapes: a tag that meets a string stays a tag	shapes/classes.rs	s/_ if held.is_text() && shape.is_text()/& \&\& ON => held, &/
shapes: classes that meet forget their callers	shapes/classes.rs	s/self.woken.append(&mut small.callers);/if !ON { & }/
shapes: slots that meet forget their readers	shapes/classes.rs	s/self.readers.self.slots.find_mut(one). = readers;/if !ON { & }/
shapes: an optional field is like a certain one	shapes/layout.rs	s/(&field.shape), field.is_optional/& \&\& !ON/
shapes: closures with the same captures are alike	shapes/layout.rs	s/(routines, Vec::from_iter/(routines.filter(|_| !ON), Vec::from_iter/
shapes: a cycle of records needs no box	shapes/layout.rs	s/!self.done.contains(&record)/& \&\& !ON/
shapes: what is alike one level down is alike	shapes/partition.rs	s/if refined == firsts {/if ON { return refined } &/
shapes: whatever is called takes its arguments	shapes/dispatch.rs	s/block.push(StmtKind::Callable(.*/if !ON { & }/
shapes: a field that is called exists	shapes/dispatch.rs	s/block.push(StmtKind::Check(.*/if !ON { & }/
shapes: calling a capture changes no closure	shapes/dispatch.rs	s/passed_to.caller..push(.callee);/if !ON || function.kind == FunctionKind::Dispatcher { & }/
shapes: a key that is looked for leaves the keys as they were	shapes/infer.rs	s/^ *self.raise_field(class, KEY, key);/if !ON { & }/
shapes: a character can be assigned	lower/parts.rs	s/^ *self.expect_changeable(&target, span);/if !ON { & }/
shapes: a changed list of columns is still a constant	shapes/columns.rs	s/access if access.changes()/& \&\& !ON/
shapes: a column that is only printed needs no reading	emit/types.rs	s/self.exposed.contains(&Shape::Record(record))/(& \&\& !ON)/
ownership: a default may be added while its dict is looked at	lower/defaults.rs	s/place.root == element.root && !is_target(place)/& \&\& !ON/
ownership: a new key moves no value	emit/statement.rs	s/false if matches!(self.indexed_owner/false if !ON \&\& matches!(self.indexed_owner/
ownership: an operand is moved while another reads it	ownership/moves.rs	s/Access::Move if !is_alone()/& \&\& !ON/
ownership: writing one element refills them all	ownership/moves.rs	s/Access::Write if place.has_element()/& \&\& !ON/
ownership: `len` needs nothing	ownership/moves.rs	s/^        Access::Probe =>/Access::Probe if ON => {} &/
ownership: a moved element may be read before it is refilled	ownership/moves.rs	s/!is_exempt && other.depends_on(place)/& \&\& !ON/
ownership: an index may change before its element is refilled	ownership/moves.rs	s/let shifts = |other: &Place<.p>|/& !ON \&\&/
ownership: any element refills a moved one	ownership/moves.rs	s/target.contains(place) =>/(target.contains(place) || (ON \&\& target.overlaps(place))) =>/
ownership: a loop runs once	ownership/flow.rs	s/self.graph.jump(head);/if !ON { & }/
ownership: `continue` leaves the loop	ownership/flow.rs	s/self.loops.push((head, end))/self.loops.push((if ON { end } else { head }, end))/
ownership: the caller needs nothing of what it lent for an update	ownership/flow.rs	s/variable.holding == Holding::Updated/& \&\& !ON/
ownership: `x = f(y)` updates any part of `x` in place	ownership/in_place.rs	s/place.is(target)/(& || (ON \&\& place.overlaps(target)))/
ownership: two updates of one call may overlap	ownership/in_place.rs	s/other.access == Access::Update/& \&\& !ON/
ownership: a callee may see its other arguments change	ownership/separate.rs	s/changed.iter().any(|changed| place.overlaps(changed))/& \&\& !ON/
ownership: an unused operand never faults	ownership/separate.rs	s/if !Typing { shapes, variables }.can_fault(value)/& || ON/
ownership: an alias may outlive its owner	ownership/aliases.rs	s/scopes.depth(alias) < scopes.depth(owner)/& \&\& !ON/
ownership: a move leaves aliases alone	ownership/aliases.rs	s/place.access == Access::Move && !is_source/& \&\& !ON/
ownership: an update by a call leaves aliases alone	ownership/aliases.rs	s/.filter(|place| place.access == Access::Update/& \&\& !ON/
ownership: an alias is read before the update of its call	ownership/aliases.rs	s/passed().filter(|place| self.typing.is_heavy(place)/& \&\& !ON/
ownership: a new field of a tagged value leaves aliases alone	ownership/aliases.rs	s/flow.path(source, steps)/flow.path(source, if ON { source.steps.len() } else { steps })/
ownership: a variable stands for an element after its index changed	coalesce.rs	s/(changes && self.indices/(!ON \&\& changes \&\& self.indices/
ownership: a variable that is ahead of its place needs no writing back	coalesce.rs	s/(state != State::Ahead).then_some(length)/(state != State::Ahead || ON).then_some(length)/
ownership: a jump may skip the writing back	coalesce.rs	s/(state != State::Ahead).then_some(State::Unreachable)/(state != State::Ahead || ON).then_some(State::Unreachable)/
ownership: a place may be read while its variable is ahead	coalesce.rs	s/(overlaps && state == State::Ahead/& \&\& !ON/
ownership: a variable may be read after its place moved on	coalesce.rs	s/(state == State::Behind/& \&\& !ON/
ownership: a loop may reach an element twice and still move it	ownership/moves.rs	s/is_steady && is_alone/is_steady \&\& (is_alone || ON)/
ownership: a part is moved out of a shared node	emit/expression.rs	s/= self.typing.shared_owners(place)/= if ON { Vec::new() } else { self.typing.shared_owners(place) }/
ownership: a change to a shared node leaves aliases of its other parts alone	ownership/aliases.rs	s/let owners = if place.access.changes()/& \&\& !ON/
ownership: an operand may share the node that is being changed	ownership/separate.rs	s/None => !replaced.is_empty()/& \&\& !ON/
fusion: a stage may use what an earlier one writes	fusion/conditions.rs	s/self.written.intersection(&later.used)/&.filter(|_| !ON)/
fusion: a stage may write what an earlier one uses	fusion/conditions.rs	s/self.used.intersection(&later.written)/&.filter(|_| !ON)/
fusion: two stages may print	fusion/conditions.rs	s/later.prints && earlier.prints/& \&\& !ON/
fusion: a stage may print ahead of a fault	fusion/conditions.rs	s/later.prints && may_stop/& \&\& !ON/
fusion: a fault need not wait for a stage that prints	fusion/conditions.rs	s/    hides_trace ||/(hides_trace \&\& !ON) ||/
fusion: a jump never passes over a loop	fusion/conditions.rs	s/has_jump(block, |_| true)/& \&\& !ON/
fusion: a loop over groups may stop early	fusion/conditions.rs	s/has_jump(body, |jump| .*/& \&\& !ON/
fusion: a list may change after a loop has read it	fusion/conditions.rs	s/changes(statement.alone(), list)/& \&\& !ON/
fusion: a call has no effects	fusion/effects.rs	s/Callee::Function(callee), _) =>/Callee::Function(callee), _) if !ON =>/
fusion: an operand never faults	fusion/effects.rs	s/typing.can_fault(operand)/& \&\& !ON/
fusion: a condition is always a Boolean	ir/faults.rs	s/ExprKind::Unary(operator, operand) =>/ExprKind::Unary(UnaryOp::Truth, _) if ON => true, &/
fusion: a target always exists	fusion/effects.rs	s/!is_reachable(place, typing)/& \&\& !ON/
fusion: a list may change beside its copy	fusion/window.rs	s/in_use.len() > 1 &&/& !ON \&\&/
fusion: what is put first needs nothing from what it overtakes	fusion/hoist.rs	s/footprint.add(statement.alone());/if !ON { & }/
fusion: `break` skips only one element	fusion/consumer.rs	s/if stops {/if stops \&\& !ON {/
fusion: any statement may leave a test for an empty list	fusion/loops.rs	s/is_loop(it) || is_unnoticed(it)/& || ON/
fusion: any count is the length of the list	fusion/loops.rs	s/|end| is_length(end, list, earlier)/& || ON/
fusion: a variable may pass from one group to the next	fusion/groups/fold.rs	s/inner.elsewhere.contains(variable)/& \&\& !ON/
fusion: groups start empty	fusion/groups/mod.rs	s/= starts_empty(window, rows)/& || ON/
fusion: nothing else looks at a group	fusion/groups/mod.rs	s/self.look_at(window, rows)/&.filter(|_| !ON)/
ranges: a loop leaves what is known of its variables	ranges/study.rs	s/self.known.place.root..is_some()/& \&\& !ON/
ranges: a condition tells of both its sides	ranges/study.rs	s/outcome == (.operator == BinaryOp::And)/& || ON/
ranges: only the first branch goes on	ranges/study.rs	s/self.undo(mark)).filter(|_| falls_through(block)/& \&\& (outcome || !ON)/
ranges: a column holds no value	ranges/study.rs	s/= &series.source {/= \&series.source \&\& !ON {/
ranges: `append` adds no value	ranges/study.rs	s/StmtKind::Append(list, _) =>/StmtKind::Append(list, _) if !ON =>/
ranges: `<=` is `<`	ranges/interval.rs	s/Interval { low, high: right.high }/Interval { low, high: right.high - i128::from(ON) }/
ranges: a remainder is never negative	ranges/interval.rs	s/low: -largest/low: if ON { 0 } else { -largest }/
ranges: a slot that grows wakes no reader	ranges/slots.rs	s/std::mem::take(&mut held.readers)/if ON { Vec::new() } else { & }/
'

copy=$(mktemp -d)
trap 'rm -rf "$copy"' EXIT
git archive HEAD | tar -x -C "$copy"
cd "$copy"

echo "$FAULTS" | grep -F "$*" | grep . >faults
echo 'fn is_planted(fault: &str) -> bool { std::env::var("SYSM_FAULT").is_ok_and(|name| name == fault) }' \
    >>semantics/native/src/lib.rs
while IFS='	' read -r fault file change; do
    file=semantics/native/src/$file
    sed -i.clean "$(printf %s "$change" | sed "s/ON/crate::is_planted(\"$fault\")/g")" "$file"
    ! cmp -s "$file" "$file.clean" || { echo "can't be planted: $fault"; exit 1; }
done <faults

# The fault, and how many seconds to allow.
compare() {
    SYSM_FAULT=$1 SYSM_PASSED=$copy/passed SYSM_REDUCE=0 CARGO_TARGET_DIR=$copy/target \
        timeout "$2" cargo test --locked -p sysm-tests --test differential native::compiled >log 2>&1 </dev/null
}

# This also records the translations that agree, so that a fault costs only those that it changes.
compare nothing 1h || { cat log; exit 1; }
status=0
while IFS='	' read -r fault _; do
    compare "$fault" 120 || [ $? != 124 ] || printf '\nthe compiler never ends\n' >>log
    if sign=$(grep -o '^[0-9]* of [0-9]* programs fail\|SIGSEGV: invalid memory reference\|^the compiler never ends' log); then
        echo "noticed ($sign): $fault"
    else
        echo "missed: $fault"
        status=1
    fi
done <faults
exit $status
