"""Finds the moves that save a copy, and tells which of them a tool has put back."""

import difflib
import re
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from typing import TypedDict

from .settle import diagnose
from .sites import Place, Site, Stripper, column_of, line_of
from .tree import JOBS, Tree, Unit

OPENING = "std::move("
MOVE = re.compile(r"(?<![\w:])std::move\(([A-Za-z_]\w*(?:(?:\.|->)\w+)*)\)")
TOKEN = re.compile(r"std::move\(|\w+|.", re.DOTALL)

# Stands in for std::move. Each instantiation warns with its site's number and the kind of its type.
PROBE = """
#include <type_traits>
#include <utility>
template <int Site, int Kind> [[deprecated]] constexpr int probe_seen() { return 0; }
template <int Site, class T, class U = typename std::remove_reference<T>::type>
constexpr U &&probe_move(T &&value) noexcept {
    return (void)probe_seen<Site, !std::is_copy_constructible<U>::value ? 0
        : std::is_trivially_copyable<U>::value || std::is_const<U>::value ? 1 : 2>(), static_cast<U &&>(value);
}
"""
SEEN = re.compile(r"'probe_seen<(\d+), (\d)>' is deprecated")
MOVE_ONLY, COSTLY = "0", "2"


class Move(TypedDict):
    """Where a move was taken out, in the stripped code."""

    file: str
    line: int
    offset: int
    name: str


def written(tree: Tree) -> list[Site]:
    """Returns each `std::move(name)` in the text of the project's own files."""
    sites = []
    for file in tree.cpp_files(*tree.project.own):
        text = tree.read(file)
        for match in MOVE.finditer(text):
            start, end = match.span()
            first = max(text.rfind(";", 0, start), text.rfind("}\n", 0, start)) + 2
            place = Place(
                file=file,
                line=line_of(text, start),
                columns=(column_of(text, start), column_of(text, end - 1)),
                name=match[1],
                cuts=((start, match.start(1), ""), (end - 1, end, "")),
                reach=(line_of(text, min(first, start)), line_of(text, max(end, text.find(";", end)))),
            )
            sites.append(Site((place,)))
    return sites


def costly(stripper: Stripper, sites: list[Site], left_out: Counter[str]) -> tuple[set[Site], list[Unit]]:
    """Returns the sites that the build compiles for a type with a costly copy, and the units that compile them."""
    tree = stripper.tree
    probe = tree.build_folder / "probe.h"
    probe.write_text(PROBE)
    places = [site.places[0] for site in sites]
    stripper.replace((p.file, p.cuts[0][0], p.cuts[0][1], f"::probe_move<{n}>(") for n, p in enumerate(places))
    units = tree.units()
    tree.note(f"probing {len(sites)} moves in {len(units)} units")
    flags = ["-include", str(probe), "-Wdeprecated-declarations"]
    with ThreadPoolExecutor(JOBS) as pool:
        seen = list(pool.map(lambda unit: SEEN.findall(diagnose(tree, unit, *flags)), units))
    kinds = defaultdict(set)
    for number, kind in (pair for pairs in seen for pair in pairs):
        kinds[int(number)].add(kind)

    kept = set()
    for number, place in enumerate(places):
        text, start, end = stripper.originals[place.file], place.cuts[0][0], place.cuts[1][1]
        if not kinds[number]:
            left_out["not compiled or not instantiated"] += 1
        elif MOVE_ONLY in kinds[number]:
            left_out["move-only"] += 1
        elif COSTLY not in kinds[number]:
            left_out["trivially copyable or const"] += 1
        elif place.name.isidentifier() and text.endswith("return ", 0, start) and text[end] == ";":
            left_out["returned by name"] += 1
        else:
            kept.add(number)
    affected = [unit for unit, pairs in zip(units, seen, strict=True) if any(int(n) in kept for n, _ in pairs)]
    return {sites[number] for number in kept}, affected


def in_stripped_code(sites: set[Site]) -> list[Move]:
    moves: list[Move] = []
    removed: Counter[str] = Counter()
    for place in sorted(site.places[0] for site in sites):
        offset = place.cuts[0][0] - removed[place.file]
        moves.append({"file": place.file, "line": place.line, "offset": offset, "name": place.name})
        removed[place.file] += len(OPENING) + len(")")
    return moves


def wrapped(old: str, new: str) -> set[int]:
    """Returns the offset in the old text of each token that now follows `std::move(`."""
    offsets = set()
    old_lines, new_lines = old.splitlines(keepends=True), new.splitlines(keepends=True)
    # By line first, since comparing whole files by token takes minutes.
    for tag, a, b, c, d in difflib.SequenceMatcher(None, old_lines, new_lines, autojunk=False).get_opcodes():
        if tag != "replace":
            continue
        start = sum(map(len, old_lines[:a]))
        before, after = TOKEN.findall("".join(old_lines[a:b])), TOKEN.findall("".join(new_lines[c:d]))
        moved = {n - after[:n].count(OPENING) for n, token in enumerate(after) if token == OPENING}
        # Compared without the openings, which could make a name match its namesake nearby.
        starts = [start + sum(map(len, before[:n])) for n, token in enumerate(before) if token != OPENING]
        plain = [[token for token in tokens if token != OPENING] for tokens in (before, after)]
        for i, j, size in difflib.SequenceMatcher(None, plain[0], plain[1], autojunk=False).get_matching_blocks():
            offsets |= {starts[i + n] for n in range(size) if j + n in moved}
    return offsets


def missing(tree: Tree, moves: list[Move]) -> list[Move]:
    """Returns the moves that the checkout's uncommitted edits don't put back."""
    back = {file: wrapped(tree.git("show", f"HEAD:{file}"), tree.read(file)) for file in {m["file"] for m in moves}}
    return [move for move in moves if move["offset"] not in back[move["file"]]]
