"""Holds the saving that `sysm profile` predicts against what a malloc counter finds after the edits."""

import json
import shlex
import statistics
import time
from typing import Any

from . import measures, prepare, workloads
from .measures import Settings
from .tree import PRISTINE, Project, Tree

TIMED_RUNS = 31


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


def median_time(tree: Tree) -> str:
    times = []
    with workloads.prepared(tree) as workload:
        for _ in range(TIMED_RUNS):
            start = time.perf_counter()
            for command in workload.commands:
                workload.run(command)
            times.append(time.perf_counter() - start)
    return f"{1000 * statistics.median(times):.0f} ms"


def row(project: Project, settings: Settings) -> list[str]:
    with project.checkout("profiled", PRISTINE, "-O2 -g") as tree:
        before, time_before = prepare.must_run(tree), median_time(tree)
        found = profiles(tree, settings)
        inferred = measures.infer(tree, settings, "sysm", ["--signatures"])
        after, time_after = prepare.must_run(tree), median_time(tree)
        copies = sum(profile["copies"]["allocations"] for profile in found)
        predicted = sum(profile["removable"]["signatures"]["allocations"] for profile in found)
        counts = [before["allocations"], copies, predicted, before["allocations"] - after["allocations"]]
        is_same = before["checksum"] == after["checksum"]
        tests = (
            measures.verdict(tree, settings, "sysm", inferred=inferred)
            if is_same
            else f"{measures.FAIL} (other output)"
        )
        return [*(f"{count:,}" for count in counts), time_before, time_after, tests]
