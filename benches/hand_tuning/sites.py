"""A piece of hand-tuning, and how to take it out of the text."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from .tree import PRISTINE, Tree


@dataclass(frozen=True, order=True)
class Place:
    """One `std::move(…)` or `const …&` in the authors' code."""

    file: str
    line: int
    columns: tuple[int, int]
    name: str
    cuts: tuple[tuple[int, int, str], ...]
    """The start, end and replacement of each span that takes it out."""
    reach: tuple[int, int]
    """The first and last line where an error may be its fault."""


@dataclass(frozen=True, order=True)
class Site:
    """The places that must change together."""

    places: tuple[Place, ...]
    type: str = ""
    function: str = ""


class Stripper:
    """Rewrites a checkout so that it lacks just the given sites. No line changes its number."""

    def __init__(self, tree: Tree, sites: Iterable[Site]) -> None:
        self.tree = tree
        files = {place.file for site in sites for place in site.places}
        tree.reset(PRISTINE)
        self.originals = {file: tree.read(file) for file in files}

    def strip(self, sites: Iterable[Site], *, keep_columns: bool = False) -> None:
        cuts = (cut for site in sites for place in site.places for cut in ((place.file, *c) for c in place.cuts))
        self.replace(
            (file, start, end, new.ljust(end - start) if keep_columns else new) for file, start, end, new in cuts
        )

    def replace(self, cuts: Iterable[tuple[str, int, int, str]]) -> None:
        by_file = defaultdict(set)
        for file, start, end, new in cuts:
            by_file[file].add((start, end, new))
        for file, original in self.originals.items():
            text = original
            for start, end, new in sorted(by_file[file], reverse=True):
                text = text[:start] + new + text[end:]
            self.tree.write(file, text)


def line_of(text: str, offset: int) -> int:
    return text.count("\n", 0, offset) + 1


def column_of(text: str, offset: int) -> int:
    return offset - text.rfind("\n", 0, offset)
