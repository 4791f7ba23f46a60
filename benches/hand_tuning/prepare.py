"""The slow steps that don't depend on sysm. Each runs once, and keeps its result in the work folder."""

import json
import os
import shutil
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import wraps
from pathlib import Path
from typing import TypedDict, TypeVar, cast

from . import move_sites, ref_sites, settle, workloads
from .move_sites import Move
from .sites import Site, Stripper
from .tree import JOBS, PRISTINE, Failure, Project, Tree, Unit, shell_variable
from .workloads import Outcome

NO_MOVES = "refs/sysm/no-moves"
NO_REFS = "refs/sysm/no-refs"
Result = TypeVar("Result")


class NoMoves(TypedDict):
    sites: list[Move]
    left_out: dict[str, int]


class NoRefs(TypedDict):
    sites: list[str]
    left_out: dict[str, int]
    outcome: Outcome


def once(step: Callable[[Project], Result]) -> Callable[[Project], Result]:
    @wraps(step)
    def cached(project: Project) -> Result:
        file = project.work / "prepared" / f"{project.name}-{step.__name__.replace('_', '-')}.json"
        if not file.exists():
            text = json.dumps(step(project), indent=1)
            file.parent.mkdir(exist_ok=True)
            file.write_text(text)
        return cast(Result, json.loads(file.read_text()))

    return cached


def must_run(tree: Tree) -> Outcome:
    outcome = workloads.run(tree) if tree.build(tree.project.programs) else None
    if outcome is None:
        raise Failure(f"{tree.project.name}: the workload or its build failed; see {tree.logs}")
    return outcome


@once
def authors(project: Project) -> Outcome:
    with project.checkout("authors", PRISTINE) as tree:
        return must_run(tree)


def strip(
    stripper: Stripper, sites: set[Site], units: list[Unit], behaves: Callable[[], bool], left_out: Counter[str]
) -> set[Site]:
    """Takes out as many of the sites as the project allows, and returns those."""
    built = settle.building(stripper, settle.compiling(stripper, sites, units))
    stripped = settle.behaving(stripper, built, behaves)
    left_out["needed to compile"] = len(sites) - len(built)
    left_out["needed to behave the same"] = len(built) - len(stripped)
    return stripped


@once
def no_moves(project: Project) -> NoMoves:
    with project.checkout("no-moves", PRISTINE) as tree:
        left_out: Counter[str] = Counter()
        written = move_sites.written(tree)
        stripper = Stripper(tree, written)
        costly, units = move_sites.costly(stripper, written, left_out)
        sites = strip(stripper, costly, units, tree.test, left_out)
        tree.save(NO_MOVES, "Take out the moves")
        return {"sites": move_sites.in_stripped_code(sites), "left_out": left_out}


@once
def no_refs(project: Project) -> NoRefs:
    expected = authors(project)["checksum"]
    with project.checkout("no-refs", PRISTINE) as tree:

        def behaves() -> bool:
            outcome = workloads.run(tree)
            return outcome is not None and outcome["checksum"] == expected and tree.test()

        left_out: Counter[str] = Counter()
        found = ref_sites.find(tree, left_out)
        sites = strip(Stripper(tree, found), found, tree.units(), behaves, left_out)
        tree.save(NO_REFS, "Turn const references into copies")
        names = [", ".join(f"{p.file}:{p.line} {p.name}".strip() for p in site.places) for site in sorted(sites)]
        return {"sites": names, "left_out": left_out, "outcome": must_run(tree)}


def apply_tidy(tree: Tree) -> None:
    """Collects the fixes of every unit before making any, so that a header gets each of them once."""
    tidy = shutil.which(os.environ.get("CLANG_TIDY", "clang-tidy"))
    if tidy is None:
        raise Failure("clang-tidy is not on the PATH; set CLANG_TIDY")
    fixes = tree.build_folder / "tidy-fixes"
    shutil.rmtree(fixes, ignore_errors=True)
    fixes.mkdir()
    [checks] = shell_variable("tidy_checks")
    config = json.dumps({"Checks": checks, "HeaderFilterRegex": ".*"})

    def check(number: int, unit: Unit) -> None:
        exported = fixes / f"{number}.yaml"
        flags = ["--quiet", "--extra-arg=-w", f"--config={config}", f"--export-fixes={exported}"]
        # It rejects a line of Boost.MPL that GCC allows, and still has fixes for the rest of the unit.
        if not tree.run(f"tidy-{number}", tidy, "-p", "build", *flags, unit.file) and not exported.exists():
            raise Failure(f"{tree.project.name}: clang-tidy failed; see {tree.logs}/tidy-{number}")

    units = tree.units()
    with ThreadPoolExecutor(JOBS) as pool:
        list(pool.map(check, range(len(units)), units))
    tree.must("apply", Path(tidy).with_name("clang-apply-replacements"), "--ignore-insert-conflict", fixes)
    (tree.logs / "edits.diff").write_text(tree.git("diff"), "latin-1")


@once
def tidy_moves(project: Project) -> int:
    """Returns how many of the moves clang-tidy puts back."""
    moves = no_moves(project)["sites"]
    with project.checkout("tidy-moves", NO_MOVES) as tree:
        apply_tidy(tree)
        return len(moves) - len(move_sites.missing(tree, moves))


@once
def tidy_refs(project: Project) -> Outcome | None:
    """Returns nothing if clang-tidy's fixes break the build or the workload."""
    no_refs(project)
    with project.checkout("tidy-refs", NO_REFS) as tree:
        apply_tidy(tree)
        return workloads.run(tree) if tree.build(project.programs) else None
