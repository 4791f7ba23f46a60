"""Makes each set of edits in turn, and measures the program. Only sysm's figures are never kept on disk."""

import hashlib
import json
import shutil
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import cast

from hand_tuning import measures, prepare
from hand_tuning.measures import Settings
from hand_tuning.tree import PRISTINE, Failure, Tree, shell_variable

from . import cost
from .cost import Cost
from .program import OVERLAY, Edit, Program

FLAGS = "-O2 -g1"


@dataclass(frozen=True)
class Row:
    program: Program
    pristine: Cost
    reference: Cost | None
    tidy: Cost | None
    sysm: Cost | None
    verdict: str


class Bench:
    """A checkout in which every set of edits is measured, so that the paths in the program stay the same."""

    def __init__(self, program: Program, tree: Tree) -> None:
        self.program = program
        self.tree = tree

    def after(self, label: str, edit: Callable[[], object]) -> Cost | None:
        self.tree.reset(PRISTINE)
        edit()
        # A saving in the driver wouldn't be one in the authors' code.
        self.tree.git("checkout", "-q", "--", OVERLAY)
        (self.tree.logs / f"edits-{label}.diff").write_text(self.tree.git("diff"), "latin-1")
        return cost.measure(self.tree, self.program, label)

    def kept(self, label: str, key: object, edit: Callable[[], object]) -> Cost | None:
        digest = hashlib.sha256(repr((self.program.fingerprint(), FLAGS, key)).encode()).hexdigest()
        file = self.program.work / "prepared" / f"{self.program.name}-{label}-{digest[:12]}.json"
        if file.exists():
            return cast(Cost, json.loads(file.read_text()))
        measured = self.after(label, edit)
        # A failure may be the machine's, such as a missing library.
        if measured is not None:
            file.parent.mkdir(exist_ok=True)
            file.write_text(json.dumps(measured))
        return measured

    def with_edits(self, edits: list[Edit]) -> Cost | None:
        def make() -> None:
            for edit in edits:
                edit.make(self.tree)

        return self.kept(f"reference-{len(edits)}", [edit.changes for edit in edits], make)

    def pristine(self) -> Cost:
        measured = self.with_edits([])
        if measured is None:
            raise Failure(f"{self.program.name}: the workload or its build failed; see {self.tree.logs}")
        return measured

    def row(self, settings: Settings) -> Row:
        pristine, reference = self.pristine(), self.with_edits(self.program.reference)
        tidy = self.kept("tidy", shell_variable("tidy_checks"), lambda: prepare.apply_tidy(self.tree))
        flags = [*settings.flags, *(f"--accept={doubt}" for doubt in self.program.doubts)]
        inferred: list[bool] = []
        shutil.rmtree(self.tree.build_folder / ".sysm-cache", ignore_errors=True)
        sysm = self.after("sysm", lambda: inferred.append(measures.infer(self.tree, settings, "sysm", flags)))
        tested = replace(settings, tests=settings.tests and bool(self.program.targets))
        verdict = measures.verdict(self.tree, tested, "sysm", inferred=all(inferred))
        return Row(self.program, pristine, reference, tidy, sysm, verdict)
