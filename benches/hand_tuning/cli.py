"""Takes the hand-tuning out of Debian's source packages, lets sysm put it back, and prints a Markdown table.

  moves      counts the `std::move`s that come back (spdlog, wabt, cli11)
  refs       counts allocations once each `const T&` is a copy, and after the fixes (ninja, timew, wabt)
  untouched  counts allocations in the authors' code, before and after sysm (ninja, timew, wabt)
  profile    holds the saving that `sysm profile` predicts against the one that is counted (ninja, timew, wabt)

Each run discards all changes to the checkouts that it uses in WORK. What doesn't depend on sysm is done once,
and kept in WORK/prepared; delete a file there to repeat its step.
"""

import argparse
import os
import shlex
import shutil
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from . import measures, prediction
from .measures import Settings
from .tree import BENCHES, Failure, Project

ENVIRONMENT = """environment:
  SYSM        the binary to measure [default: a release build of this checkout]
  SYSM_FLAGS  the flags for `sysm infer`, except in moves [default: --signatures]
  CLANG_TIDY  version 23 or later, with clang-apply-replacements beside it [default: clang-tidy]
"""


@dataclass(frozen=True)
class Measure:
    row: Callable[[Project, Settings], list[str]]
    projects: list[str]
    columns: list[str]


MEASURES = {
    "moves": Measure(
        measures.moves, ["spdlog", "wabt", "cli11"], ["Taken out", "sysm", "`--unsafe-fixes`", "clang-tidy"]
    ),
    "refs": Measure(
        measures.refs, ["ninja", "timew", "wabt"], ["Taken out", "Authors", "Stripped", "sysm", "clang-tidy"]
    ),
    "untouched": Measure(measures.untouched, ["ninja", "timew", "wabt"], ["Authors", "sysm"]),
    "profile": Measure(
        prediction.row, ["ninja", "timew", "wabt"], ["Allocations", "Copies", "Predicted", "Saved", "Before", "After"]
    ),
}


def find_sysm() -> str:
    name = os.environ.get("SYSM")
    if not name:
        subprocess.run(["make", "-C", BENCHES.parent, "build"], check=True, stdout=sys.stderr)
        name = str(BENCHES.parent / os.environ.get("CARGO_TARGET_DIR", "target") / "release" / "sysm")
    path = shutil.which(name)
    if path is None:
        raise Failure(f"{name} is not a program; check SYSM")
    return os.path.abspath(path)


def sysm_flags() -> list[str]:
    return shlex.split(os.environ.get("SYSM_FLAGS", "--signatures"))


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, epilog=ENVIRONMENT, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("measure", choices=MEASURES)
    parser.add_argument("work", metavar="WORK", type=Path, help="the folder for checkouts, builds and logs")
    parser.add_argument("projects", metavar="PROJECT", nargs="*", default=[], help="[default: all of the measure's]")
    parser.add_argument("--skip-tests", action="store_true", help="after sysm's edits, build only what a workload runs")
    parser.add_argument("--skip-tidy", action="store_true", help="leave out clang-tidy")
    parser.add_argument("--skip-misses", action="store_true", help="don't ask sysm why each move is missing")
    arguments = parser.parse_intermixed_args()
    known = MEASURES[arguments.measure].projects
    for name in arguments.projects:
        if name not in known:
            parser.error(f"{arguments.measure} has no project '{name}'; choose from {', '.join(known)}")
    return arguments


def main() -> int:
    arguments = parse_arguments()
    measure, work = MEASURES[arguments.measure], arguments.work.resolve()
    try:
        settings = Settings(
            sysm=find_sysm(),
            flags=sysm_flags(),
            tests=not arguments.skip_tests,
            tidy=not arguments.skip_tidy,
            explain=not arguments.skip_misses,
        )
        work.mkdir(parents=True, exist_ok=True)
        rows = [[name, *measure.row(Project(name, work), settings)] for name in arguments.projects or measure.projects]
    except (Failure, OSError, subprocess.CalledProcessError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 1
    print(f"| Project | {' | '.join(measure.columns)} | Tests |")
    print(f"|---|{'--:|' * len(measure.columns)}---|")
    for row in rows:
        print(f"| {' | '.join(row)} |")
    print(f"The logs and edits are in {work / 'logs'}.", file=sys.stderr)
    return int(any(measures.FAIL in cell for row in rows for cell in row))
