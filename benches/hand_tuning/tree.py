"""A project's checkouts in the work folder, and how to build and test them."""

import fcntl
import json
import os
import shlex
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

BENCHES = Path(__file__).resolve().parent.parent
JOBS = len(os.sched_getaffinity(0))
PRISTINE = "refs/sysm/pristine"
CPP_SUFFIXES = (".cc", ".cpp", ".cxx", ".h", ".hpp", ".hxx")


class Failure(Exception):
    """Ends the benchmark with a message."""


@dataclass(frozen=True)
class Unit:
    """An entry of the compilation database, without its compiler, source and output."""

    file: str
    flags: list[str]


def shell_variable(variable: str, *command: str) -> list[str]:
    """Returns the words in a variable of real-cpp-projects.sh, once the command has run."""
    script = f'. "$0" && "$@" && printf "%s\\n" "${{{variable}[@]}}"'
    output = subprocess.check_output(["bash", "-c", script, BENCHES / "real-cpp-projects.sh", *command], text=True)
    return [line for line in output.splitlines() if line]


class Project:
    """What real-cpp-projects.sh says about a project."""

    def __init__(self, name: str, work: Path) -> None:
        self.name = name
        self.work = work
        [self.package] = self._variable("package")
        [self.scope] = self._variable("scope")
        self.targets = self._variable("targets")
        self.options = self._variable("options")
        self.generated = self._variable("generated")
        self.own = self._variable("own")
        self.programs = self._variable("programs")

    def _variable(self, variable: str) -> list[str]:
        return shell_variable(variable, "describe", self.name)

    def repository(self) -> Path:
        folder = self.work / self.name
        if not folder.exists():
            subprocess.run([BENCHES / "debian-source.sh", self.package, folder], check=True, stdout=sys.stderr)
        return folder

    @contextmanager
    def checkout(self, role: str, ref: str, flags: str = "-O0") -> Iterator["Tree"]:
        """Locks the checkout that has this role, and leaves it configured at `ref`, with no other changes."""
        repository = self.repository()
        folder = repository if role == "authors" else self.work / role / self.name
        folder.parent.mkdir(exist_ok=True)
        with folder.with_name(f"{self.name}.lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not folder.exists():
                subprocess.run(["git", "-C", repository, "worktree", "add", "-qf", "--detach", folder, ref], check=True)
            tree = Tree(self, folder, self.work / "logs" / self.name / role)
            tree.reset(ref)
            tree.configure(flags)
            yield tree


class Tree:
    """One checkout, with its build in `build`."""

    def __init__(self, project: Project, folder: Path, logs: Path) -> None:
        self.project = project
        self.folder = folder
        self.build_folder = folder / "build"
        self.logs = logs
        logs.mkdir(parents=True, exist_ok=True)

    def note(self, message: str) -> None:
        print(f"{self.project.name}, {self.logs.name}: {message}", file=sys.stderr, flush=True)

    def run(self, log: str, *command: str | Path) -> bool:
        """Runs the command with its output in the log of that name, and says whether it succeeded."""
        self.note(log)
        # With a base directory, the checkouts share the objects of the files that they agree on.
        ccache = {
            "CCACHE_DIR": str(self.project.work / "ccache"),
            "CCACHE_DEPEND": "1",
            "CCACHE_BASEDIR": str(self.folder),
        }
        with (self.logs / log).open("w") as output:
            done = subprocess.run(
                command, cwd=self.folder, env=os.environ | ccache, stdout=output, stderr=output, check=False
            )
        return done.returncode == 0

    def must(self, log: str, *command: str | Path) -> None:
        if not self.run(log, *command):
            raise Failure(f"{self.project.name}: {log} failed; see {self.logs / log}")

    def git(self, *arguments: str) -> str:
        return subprocess.check_output(["git", *arguments], cwd=self.folder).decode("latin-1")

    def reset(self, ref: str) -> None:
        if not (self.folder / ".git").exists():
            raise Failure(f"{self.folder} wasn't made by this script; choose another work folder")
        self.git("reset", "-q", "--hard", ref)

    def save(self, ref: str, message: str) -> None:
        identity = ["-c", "user.name=sysm", "-c", "user.email=sysm@localhost", "-c", "commit.gpgsign=false"]
        self.git(*identity, "commit", "-qam", message, "--allow-empty")
        self.git("update-ref", ref, "HEAD")

    def read(self, file: str) -> str:
        """Returns the text with one character for each byte, so that offsets agree with the compiler's."""
        return (self.folder / file).read_bytes().decode("latin-1")

    def write(self, file: str, text: str) -> None:
        if text != self.read(file):
            (self.folder / file).write_bytes(text.encode("latin-1"))

    def cpp_files(self, *pathspecs: str) -> list[str]:
        return [file for file in self.git("ls-files", "-z", *pathspecs).split("\0") if file.endswith(CPP_SUFFIXES)]

    def relative(self, path: str) -> str:
        """Turns a path that the compiler printed into one from the checkout's root."""
        return os.path.relpath(self.build_folder / path, self.folder)

    def configure(self, flags: str) -> None:
        self.must(
            "configure",
            *["cmake", "-B", "build", "-G", "Ninja", "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON", "-DCMAKE_BUILD_TYPE=None"],
            *[f"-DCMAKE_CXX_FLAGS={flags}", f"-DCMAKE_CXX_COMPILER_LAUNCHER={shutil.which('ccache') or ''}"],
            *self.project.options,
        )
        (self.build_folder / ".gitignore").write_text("*\n")
        if self.project.generated:
            self.must("generate", "cmake", "--build", "build", "--target", *self.project.generated)

    def units(self) -> list[Unit]:
        units = {}
        for entry in json.loads((self.build_folder / "compile_commands.json").read_text()):
            words = shlex.split(entry["command"])
            if entry["file"].endswith(CPP_SUFFIXES):
                units[entry["file"]] = Unit(entry["file"], words[1 : words.index("-o")])
        return list(units.values())

    def build(self, targets: list[str], log: str = "build") -> bool:
        return self.run(log, "cmake", "--build", "build", "-j", str(JOBS), "--target", *targets, "--", "-k", "0")

    def test(self, log: str = "test") -> bool:
        return self.run(log, BENCHES / "real-cpp-tests.sh", self.project.name, "build")
