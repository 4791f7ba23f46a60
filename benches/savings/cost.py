"""Runs a program's workload, and counts its instructions and allocations."""

import hashlib
import re
import shutil
import subprocess
from typing import TypedDict

from hand_tuning import workloads
from hand_tuning.tree import Tree
from hand_tuning.workloads import Workload

from .program import OVERLAY, Program


class Cost(TypedDict):
    instructions: int
    allocations: int
    checksum: str


def run(tree: Tree, program: Program, *wrapper: str) -> "subprocess.CompletedProcess[bytes]":
    """Runs the workload's script in a fresh copy of the benchmark's files. Only the program is under the wrapper."""
    folder = tree.build_folder / "workload"
    shutil.rmtree(folder, ignore_errors=True)
    shutil.copytree(tree.folder / OVERLAY, folder)
    script = f'wrapper=("$@"); program() {{ "${{wrapper[@]}}" ../program "$@"; }}\n{program.workload}'
    return Workload([], folder).run(["bash", "-euc", script, "workload", *wrapper])


def total(pattern: bytes, done: "subprocess.CompletedProcess[bytes]") -> int:
    return sum(map(int, re.findall(pattern, done.stderr)))


def measure(tree: Tree, program: Program, label: str) -> Cost | None:
    """Returns nothing if the build or the workload fails. Leaves callgrind's profiles in the logs."""
    if not tree.build(program.programs, f"build-{label}"):
        return None
    for profile in tree.logs.glob(f"callgrind-{label}.*"):
        profile.unlink()
    output = f"--callgrind-out-file={tree.logs}/callgrind-{label}.%p"
    try:
        counted = run(tree, program, "env", f"LD_PRELOAD={workloads.build_counter(tree)}")
        profiled = run(tree, program, "valgrind", "--tool=callgrind", output)
    except (subprocess.CalledProcessError, subprocess.TimeoutExpired) as error:
        tree.note(f"{error} {(error.stderr or b'').decode(errors='replace')}")
        return None
    return {
        "instructions": total(rb"Collected : (\d+)", profiled),
        "allocations": total(rb"malloc calls: (\d+)", counted),
        "checksum": hashlib.sha256(counted.stdout + profiled.stdout).hexdigest(),
    }
