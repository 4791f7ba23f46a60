"""Puts back the sites that a project can't do without: first by the compiler's errors, then by its tests."""

import bisect
import re
import subprocess
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor

from .sites import Place, Site, Stripper
from .tree import JOBS, Failure, Tree, Unit

LOCATION = re.compile(r"^(\S+?):(\d+):(\d+): ", re.MULTILINE)
ERROR = re.compile(r"^(?=\S+: (?:fatal )?error: )", re.MULTILINE)
NOT_COPYABLE = re.compile(
    r"(?:deleted (?:copy )?constructor of|implicit copy constructor for|private constructor of class) '([^']+)'"
    r"|member function '(std::[^']+>)::(?:vector|map|set|deque|unordered_map)' requested"
)
CLASS = re.compile(r"\s*(?:class|struct) (\w+)")
DANGLING = ["-Werror=return-stack-address", "-Werror=dangling", "-Werror=overloaded-virtual"]


def diagnose(tree: Tree, unit: Unit, *flags: str) -> str:
    """Returns what clang says about the unit, with only the warnings that the flags ask for."""
    own_flags = [flag for flag in unit.flags if not flag.startswith("-W")]
    command = ["clang++-19", *own_flags, "-fsyntax-only", "-Wno-everything", "-ferror-limit=0"]
    command += ["-ftemplate-backtrace-limit=0", "-fno-caret-diagnostics", "-fno-color-diagnostics", *flags, unit.file]
    return subprocess.run(command, cwd=tree.build_folder, capture_output=True, encoding="latin-1", check=False).stderr


def bare(type_name: str) -> str:
    return re.sub(r"\w+::|\bconst\b|\s", "", type_name)


def blame(tree: Tree, error: str, sites: set[Site]) -> set[Site]:
    """Returns the sites that most likely caused an error, which comes with its notes."""
    spots = [(tree.relative(file), int(line), int(column)) for file, line, column in LOCATION.findall(error)]
    lines = {file: tree.read(file).split("\n") for file, _, _ in spots if not file.startswith("..")}
    spots = [spot for spot in spots if spot[0] in lines]

    types = {bare(a or b) for a, b in NOT_COPYABLE.findall(error)}
    # An implicit copy constructor that fails is located at its class's name.
    types |= {
        match[1]
        for file, line, _ in spots
        if (match := CLASS.match(lines[file][line - 1])) and "requested here" in error
    }
    if of_type := {site for site in sites if bare(site.type) in types}:
        return of_type

    def names(name: str, file: str, line: int) -> bool:
        return bool(name and re.search(rf"\b{re.escape(name)}\b", lines[file][line - 1]))

    def in_reach(place: Place, line: int) -> bool:
        return place.reach[0] <= line <= place.reach[1]

    clues: list[Callable[[Place, int, int], bool]] = [
        lambda place, line, column: line == place.line and place.columns[0] <= column <= place.columns[1],
        lambda place, line, _: in_reach(place, line) and names(place.name, place.file, line),
        lambda place, line, _: in_reach(place, line),
    ]
    for clue in clues:
        for file, line, column in spots:
            if found := {s for s in sites if any(p.file == file and clue(p, line, column) for p in s.places)}:
                return found
    return {site for site in sites for file, line, _ in spots if names(site.function, file, line)}


def suspects(tree: Tree, output: str, sites: set[Site]) -> Iterator[set[Site]]:
    for error in ERROR.split(output)[1:]:
        yield blame(tree, error, sites)


def blame_by_bisection(stripper: Stripper, unit: Unit, sites: set[Site]) -> set[Site]:
    """For errors that name no line of the project, such as those from a map's defaulted copy constructor."""
    ordered = sorted(sites)

    def fails(count: int) -> bool:
        stripper.strip(ordered[:count])
        return bool(ERROR.search(diagnose(stripper.tree, unit, *DANGLING)))

    count = bisect.bisect_left(range(len(ordered)), True, key=fails)
    return {ordered[count - 1]} if count else set()


def compiling(stripper: Stripper, candidates: set[Site], units: list[Unit]) -> set[Site]:
    """Returns the sites that clang lets go."""
    tree = stripper.tree
    sites = set(candidates)
    doubtful: dict[Site, Unit] = {}
    while units:
        tree.note(f"checking {len(units)} units without {len(sites)} sites")
        stripper.strip(sites, keep_columns=True)
        with ThreadPoolExecutor(JOBS) as pool:
            outputs = list(pool.map(lambda unit: diagnose(tree, unit, *DANGLING), units))
        failed = [(unit, output) for unit, output in zip(units, outputs, strict=True) if ERROR.search(output)]
        (tree.logs / "errors").write_text("".join(output for _, output in failed))
        blamed: set[Site] = set()
        for unit, output in failed:
            for group in suspects(tree, output, sites):
                blamed |= group
                # Several moves in one statement. Sites that have a type fail together, by that type.
                doubtful |= {site: unit for site in group if len(group) > 1 and not site.type}
        if failed and not blamed:
            blamed = blame_by_bisection(stripper, failed[0][0], sites)
        if failed and not blamed:
            raise Failure(f"no site explains the errors in {tree.logs / 'errors'}")
        sites -= blamed
        units = [unit for unit, _ in failed]
    for site, unit in sorted(doubtful.items()):
        stripper.strip(sites | {site})
        if not ERROR.search(diagnose(tree, unit, *DANGLING)):
            sites.add(site)
    return sites


def building(stripper: Stripper, candidates: set[Site]) -> set[Site]:
    """Returns the sites that the build's own compiler lets go too, and leaves the project built without them."""
    tree = stripper.tree
    sites = set(candidates)
    while True:
        stripper.strip(sites)
        if tree.build(tree.project.targets):
            return sites
        output = (tree.logs / "build").read_text("latin-1")
        # GCC prints where a template was required before the error, not after it.
        blamed = set().union(*suspects(tree, output, sites)) or blame(tree, output, sites)
        if not blamed:
            raise Failure(f"no site explains the errors in {tree.logs / 'build'}")
        sites -= blamed


def behaving(stripper: Stripper, candidates: set[Site], behaves: Callable[[], bool]) -> set[Site]:
    """Bisects for the sites that change what the project does, and returns the others."""
    tree = stripper.tree

    def passes(sites: list[Site]) -> bool:
        stripper.strip(sites)
        return tree.build(tree.project.targets) and behaves()

    sites = sorted(candidates)
    good = 0
    while not passes(sites):
        if good == 0 and not passes([]):
            raise Failure(f"{tree.project.name} fails before any edit; see {tree.logs}")
        bad = len(sites)
        while bad - good > 1:
            middle = (good + bad) // 2
            good, bad = (middle, bad) if passes(sites[:middle]) else (good, middle)
        place = sites.pop(good).places[0]
        tree.note(f"{place.file}:{place.line} needs its `{place.name}` as it is")
    return set(sites)
