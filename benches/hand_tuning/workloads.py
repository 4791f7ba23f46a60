"""A deterministic job for each project, with its output checksummed and its calls of malloc counted."""

import hashlib
import os
import re
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import TypedDict

from .tree import BENCHES, Tree

TIMEOUT_SECONDS = 1200
Command = list[str | Path]


class Outcome(TypedDict):
    allocations: int
    checksum: str


def ninja(tree: Tree, _scratch: Path) -> list[Command]:
    manifest = tree.project.work / "workload" / "manifest"
    if not manifest.exists():
        partial = manifest.with_name("partial")
        tree.must("manifest", "python3", "-B", "misc/write_fake_manifests.py", "--targets", "200", partial)
        partial.rename(manifest)
    # Loads the manifest and expands every command, and runs none.
    return [[tree.build_folder / "ninja", "-C", manifest, "-t", "commands"]]


def timew(tree: Tree, scratch: Path) -> list[Command]:
    data = scratch / "timew" / "data"
    data.mkdir(parents=True)
    (data.parent / "timewarrior.cfg").touch()
    for number in range(2000):
        start = datetime(2020, 1, 1, 8, tzinfo=UTC) + timedelta(days=number // 5, hours=number % 5 * 2)
        end = start + timedelta(minutes=30 + number % 60)
        tags = f'"customer number {number % 7} on site" project-{number % 13}'
        with (data / f"{start:%Y-%m}.data").open("a") as month:
            month.write(f"inc {start:%Y%m%dT%H%M%SZ} - {end:%Y%m%dT%H%M%SZ} # {tags}\n")
    program = tree.build_folder / "src" / "timew"
    return [
        [program, "export"],
        [program, "summary", "2020-01-01", "-", "2020-07-01", ":ids"],
        [program, "month", "2020-03-01", "-", "2020-04-01"],
        [program, "tags"],
    ]


def wabt(tree: Tree, scratch: Path) -> list[Command]:
    functions = (
        f"""
        (global $running_total_{n} (mut i32) (i32.const {n}))
        (data (i32.const {n * 32}) "the text of segment {n}")
        (func $sum_of_elements_{n} (export "sum_of_elements_{n}")
          (param $first_address i32) (param $number_of_elements i32) (result i32) (local $sum i32)
          (block $all_elements_done (loop $next_element
            (br_if $all_elements_done (i32.eqz (local.get $number_of_elements)))
            (local.set $sum (i32.add (local.get $sum) (i32.load offset={n} (local.get $first_address))))
            (local.set $number_of_elements (i32.sub (local.get $number_of_elements) (i32.const 1)))
            (br_table $next_element $all_elements_done (i32.const 0))))
          (global.set $running_total_{n} (local.get $sum))
          (if (result i32) (i32.lt_u (local.get $sum) (i32.const {n}))
            (then (call $sum_of_elements_{n // 2} (local.get $sum) (i32.const 4)))
            (else (call_indirect (type $binary) (local.get $sum) (i32.const 2) (i32.const 0)))))"""
        for n in range(500)
    )
    header = "(type $binary (func (param i32 i32) (result i32))) (memory 1) (table 1 funcref)"
    (scratch / "module.wat").write_text(f"(module {header}{''.join(functions)})\n")
    return [
        [tree.build_folder / "wat2wasm", "--debug-names", "module.wat", "-o", "module.wasm"],
        [tree.build_folder / "wasm2wat", "module.wasm"],
        [tree.build_folder / "wasm2wat", "--fold-exprs", "--no-debug-names", "--generate-names", "module.wasm"],
    ]


WORKLOADS = {"ninja": ninja, "timew": timew, "wabt": wabt}


@dataclass(frozen=True)
class Workload:
    commands: list[Command]
    folder: Path

    def run(self, command: Command, **variables: str) -> "subprocess.CompletedProcess[bytes]":
        environment = {"PATH": os.defpath, "TZ": "UTC", "TIMEWARRIORDB": str(self.folder / "timew")} | variables
        return subprocess.run(
            command,
            cwd=self.folder,
            env=environment,
            input=b"",
            capture_output=True,
            timeout=TIMEOUT_SECONDS,
            check=True,
        )


@contextmanager
def prepared(tree: Tree) -> Iterator[Workload]:
    """The project's workload, with its inputs in a folder of its own."""
    folder = tree.project.work / "workload"
    folder.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder) as scratch:
        yield Workload(WORKLOADS[tree.project.name](tree, Path(scratch)), Path(scratch))


def build_counter(tree: Tree) -> Path:
    counter = tree.build_folder / "count-allocations.so"
    tree.must("counter", "cc", "-O2", "-shared", "-fPIC", "-o", counter, BENCHES / "count-allocations.c")
    return counter


def run(tree: Tree) -> Outcome | None:
    """Runs the workload on the built programs. Returns nothing if one of them fails."""
    counter = build_counter(tree)
    checksum, allocations = hashlib.sha256(), 0
    try:
        with prepared(tree) as workload:
            for command in workload.commands:
                done = workload.run(command, LD_PRELOAD=str(counter))
                checksum.update(done.stdout)
                allocations += int(re.findall(rb"malloc calls: (\d+)", done.stderr)[-1])
    except (subprocess.CalledProcessError, subprocess.TimeoutExpired) as error:
        tree.note(f"{error} {(error.stderr or b'').decode(errors='replace')}")
        return None
    return {"allocations": allocations, "checksum": checksum.hexdigest()}
