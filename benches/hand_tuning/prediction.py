"""Holds the saving that `sysm profile` predicts against what a malloc counter finds after the edits."""

import json
import shlex
import shutil
import statistics
import time
from pathlib import Path
from typing import Any

from . import measures, prepare, workloads
from .measures import Settings
from .tree import PRISTINE, Project, Tree

TIMED_RUNS = 101


def profiles(tree: Tree, settings: Settings) -> list[dict[str, Any]]:
    """One for each command of the workload."""
    found = []
    with workloads.prepared(tree) as workload:
        for number, command in enumerate(workload.commands):
            tree.note(f"profile-{number}")
            run = f"{shlex.join(map(str, command))} >/dev/null"
            sources = tree.folder / tree.project.scope
            arguments = ["-p", str(tree.build_folder), str(sources), "--output-format", "json", "--run", run]
            output = workload.run([settings.sysm, "profile", *arguments]).stdout
            (tree.logs / f"profile-{number}.json").write_bytes(output)
            found.append(json.loads(output))
    return found


def original(program: str | Path) -> Path:
    """Where a program is kept as it was before the edits. It keeps its name, since timew looks at that."""
    return Path(program).parent / "before" / Path(program).name


def keep_originals(tree: Tree) -> None:
    with workloads.prepared(tree) as workload:
        for program, *_ in workload.commands:
            original(program).parent.mkdir(exist_ok=True)
            shutil.copy(program, original(program))


def median_times(tree: Tree) -> list[str]:
    """Before and after the edits. The two take turns, since a machine's speed drifts."""
    times: tuple[list[float], list[float]] = [], []
    with workloads.prepared(tree) as workload:
        before: list[workloads.Command] = [[original(program), *rest] for program, *rest in workload.commands]
        for _ in range(TIMED_RUNS):
            for own, commands in zip(times, (before, workload.commands), strict=True):
                start = time.perf_counter()
                for command in commands:
                    workload.run(command)
                own.append(time.perf_counter() - start)
    return [f"{1000 * statistics.median(own):.1f} ms" for own in times]


def row(project: Project, settings: Settings) -> list[str]:
    with project.checkout("profiled", PRISTINE, "-O2 -g") as tree:
        before = prepare.must_run(tree)
        keep_originals(tree)
        found = profiles(tree, settings)
        inferred = measures.infer(tree, settings, "sysm", ["--signatures"])
        after, times = prepare.must_run(tree), median_times(tree)
        copies = sum(profile["copies"]["allocations"] for profile in found)
        predicted = sum(profile["removable"]["signatures"]["allocations"] for profile in found)
        counts = [before["allocations"], copies, predicted, before["allocations"] - after["allocations"]]
        is_same = before["checksum"] == after["checksum"]
        tests = (
            measures.verdict(tree, settings, "sysm", inferred=inferred)
            if is_same
            else f"{measures.FAIL} (other output)"
        )
        return [*(f"{count:,}" for count in counts), *times, tests]
