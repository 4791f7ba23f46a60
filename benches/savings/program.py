"""A program of the benchmark, as its folder in programs/ describes it."""

import hashlib
import shutil
import subprocess
import sys
import tomllib
from dataclasses import dataclass
from pathlib import Path

from hand_tuning.tree import BENCHES, PRISTINE, Failure, Project, Tree

PROGRAMS = BENCHES / "programs"
OVERLAY = "bench"
"""The folder of a checkout that has the benchmark's own files: the build, and the driver or the inputs."""
DESCRIPTION = "program.toml"


@dataclass(frozen=True)
class Edit:
    """One of the reference's edits. Each change is a file, a text in it, and what replaces that text everywhere."""

    what: str
    changes: list[list[str]]

    def make(self, tree: Tree) -> None:
        for file, old, new in self.changes:
            text = tree.read(file)
            if old not in text:
                raise Failure(f"{tree.project.name}: {file} doesn't have `{old}`; is the package of another version?")
            tree.write(file, text.replace(old, new))


class Program(Project):
    def __init__(self, folder: Path, work: Path) -> None:
        described = tomllib.loads((folder / DESCRIPTION).read_text())
        self.folder = folder
        self.name = folder.name
        self.work = work
        self.package = described["package"]
        self.scope = "."
        self.options = ["-S", OVERLAY]
        self.generated = []
        self.programs = ["program"]
        self.targets = described.get("tests", [])
        self.workload: str = described.get("workload", "program")
        self.doubts: list[str] = list(described.get("accept", {}))
        self.reference = [Edit(**edit) for edit in described["reference"]]

    def fingerprint(self) -> str:
        """Changes with whatever the pristine program's figures depend on."""
        files = sorted(file for file in self.folder.iterdir() if file.name != DESCRIPTION)
        return hashlib.sha256(repr([self.workload, *map(Path.read_bytes, files)]).encode()).hexdigest()

    def repository(self) -> Path:
        folder = self.work / self.name
        if not folder.exists():
            command: list[str | Path] = [BENCHES / "debian-source.sh", "--upstream", self.package, folder]
            subprocess.run(command, check=True, stdout=sys.stderr)
        tree = Tree(self, folder, self.work / "logs" / self.name / "authors")
        tree.reset(PRISTINE)
        shutil.copytree(self.folder, folder / OVERLAY, ignore=shutil.ignore_patterns(DESCRIPTION), dirs_exist_ok=True)
        tree.git("add", "-f", OVERLAY)
        if tree.git("diff", "--cached", "--name-only"):
            tree.save(PRISTINE, "Add the benchmark's files")
        return folder
