"""Counts the instructions that three sets of edits save in untuned programs from Debian, and prints a Markdown table.

The sets are a model-written reference, clang-tidy's fixes and sysm's edits. In brackets is the share of the
allocations that is saved.

Each run discards all changes to the checkouts that it uses in WORK. What doesn't depend on sysm is measured once,
and kept in WORK/prepared; delete a file there to repeat its step.
"""

import argparse
import subprocess
import sys
from pathlib import Path

from hand_tuning.cli import ENVIRONMENT, find_sysm, sysm_flags
from hand_tuning.measures import FAIL, Settings
from hand_tuning.tree import PRISTINE, Failure

from . import tables
from .columns import FLAGS, Bench
from .program import DESCRIPTION, PROGRAMS, Program


def program_folder(name: str) -> Path:
    folder = Path(name).resolve() if "/" in name else PROGRAMS / name
    if not (folder / DESCRIPTION).is_file():
        raise argparse.ArgumentTypeError(f"there is no {folder / DESCRIPTION}")
    return folder


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, epilog=ENVIRONMENT, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("work", metavar="WORK", type=Path, help="the folder for checkouts, builds and logs")
    parser.add_argument(
        "folders",
        metavar="PROGRAM",
        nargs="*",
        type=program_folder,
        default=sorted(PROGRAMS.iterdir()),
        help="a name in benches/programs, or the path of a folder like those [default: all]",
    )
    parser.add_argument("--tests", action="store_true", help="after sysm's edits, run the authors' tests")
    parser.add_argument("--each-edit", action="store_true", help="only print what each edit of the reference saves")
    return parser.parse_intermixed_args()


def each_edit(programs: list[Program]) -> list[str]:
    lines = []
    for program in programs:
        with program.checkout("edited", PRISTINE, FLAGS) as tree:
            bench, edits = Bench(program, tree), program.reference
            pristine = bench.pristine()
            costs = [bench.with_edits(edits[: count + 1]) for count in range(len(edits))]
            lines += tables.steps(program.name, edits, costs, pristine)
    return lines


def compare(programs: list[Program], settings: Settings) -> list[str]:
    rows = []
    for program in programs:
        with program.checkout("edited", PRISTINE, FLAGS) as tree:
            rows.append(Bench(program, tree).row(settings))
    return tables.savings(rows)


def main() -> int:
    arguments = parse_arguments()
    work = arguments.work.resolve()
    try:
        work.mkdir(parents=True, exist_ok=True)
        programs = [Program(folder, work) for folder in arguments.folders]
        if arguments.each_edit:
            lines = each_edit(programs)
        else:
            lines = compare(programs, Settings(find_sysm(), sysm_flags(), arguments.tests, tidy=True, explain=False))
    except (Failure, OSError, subprocess.CalledProcessError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 1
    print(*lines, sep="\n")
    print(f"The logs, edits and profiles are in {work / 'logs'}.", file=sys.stderr)
    return int(any(FAIL in line for line in lines))
