"""Runs sysm on a prepared checkout. Each measure returns a row of its table."""

from dataclasses import dataclass

from . import misses, move_sites, prepare, workloads
from .tree import PRISTINE, Project, Tree
from .workloads import Outcome

FAIL = "FAIL"
SKIPPED = "skipped"


@dataclass(frozen=True)
class Settings:
    sysm: str
    flags: list[str]
    """For the measures that count allocations."""
    tests: bool
    tidy: bool
    explain: bool


def infer(tree: Tree, settings: Settings, label: str, flags: list[str]) -> bool:
    """Makes sysm's edits. After an alarm or a broken unit, the other files are still edited and worth measuring."""
    command = [settings.sysm, "infer", "-p", "build", tree.project.scope, "--write", "--stats", *flags]
    succeeded = tree.run(f"infer-{label}", *command)
    (tree.logs / f"edits-{label}.diff").write_text(tree.git("diff"), "latin-1")
    return succeeded


def verdict(tree: Tree, settings: Settings, label: str, *, inferred: bool) -> str:
    if not settings.tests:
        result = SKIPPED
    elif not tree.build(tree.project.targets, f"build-{label}"):
        result = f"{FAIL} (build)"
    else:
        result = "pass" if tree.test(f"test-{label}") else FAIL
    return result if inferred else f"{result}; {FAIL} (sysm's exit code)"


def moves(project: Project, settings: Settings) -> list[str]:
    sites = prepare.no_moves(project)["sites"]

    def share(restored: int) -> str:
        return f"{restored} ({restored / len(sites):.0%})"

    tidy = share(prepare.tidy_moves(project)) if settings.tidy else SKIPPED
    shares, verdicts = [], []
    with project.checkout("no-moves", prepare.NO_MOVES) as tree:
        for label, flags in ("default", []), ("unsafe", ["--unsafe-fixes"]):
            inferred = infer(tree, settings, label, flags)
            missed = move_sites.missing(tree, sites)
            shares.append(share(len(sites) - len(missed)))
            verdicts.append(verdict(tree, settings, label, inferred=inferred))
            tree.reset(prepare.NO_MOVES)
            if settings.explain:
                log = tree.logs / f"misses-{label}"
                tree.note(f"{log}: {misses.write_log(tree, settings.sysm, missed, flags, log)}")
    return [str(len(sites)), *shares, tidy, " / ".join(verdicts)]


def compared(outcome: Outcome | None, authors: Outcome, failure: str = FAIL) -> str:
    if outcome is None:
        return f"{failure} (build or workload)"
    if outcome["checksum"] != authors["checksum"]:
        return f"{failure} (other output)"
    return f"{outcome['allocations']:,} ({outcome['allocations'] / authors['allocations']:.3f})"


def after_sysm(project: Project, settings: Settings, role: str, ref: str) -> list[str]:
    authors = prepare.authors(project)
    with project.checkout(role, ref) as tree:
        inferred = infer(tree, settings, "sysm", settings.flags)
        outcome = workloads.run(tree) if tree.build(project.programs) else None
        return [compared(outcome, authors), verdict(tree, settings, "sysm", inferred=inferred)]


def refs(project: Project, settings: Settings) -> list[str]:
    authors, stripped = prepare.authors(project), prepare.no_refs(project)
    tidy = compared(prepare.tidy_refs(project), authors, "broken") if settings.tidy else SKIPPED
    allocations, tests = after_sysm(project, settings, "no-refs", prepare.NO_REFS)
    before = [f"{authors['allocations']:,}", compared(stripped["outcome"], authors)]
    return [str(len(stripped["sites"])), *before, allocations, tidy, tests]


def untouched(project: Project, settings: Settings) -> list[str]:
    return [f"{prepare.authors(project)['allocations']:,}", *after_sysm(project, settings, "authors", PRISTINE)]
