"""Asks sysm why it didn't put moves back, and ranks the causes."""

import json
import subprocess
from collections import defaultdict
from pathlib import Path

from .move_sites import Move
from .tree import Tree


def causes(tree: Tree, sysm: str, file: str, moves: list[Move], flags: list[str]) -> list[tuple[str, str]]:
    """Returns the name of the reason, and its message, for each of the moves in a file."""
    command = [sysm, "explain", "-p", "build", "--output-format", "json", *flags, file]
    done = subprocess.run(command, cwd=tree.folder, capture_output=True, check=False)
    try:
        entries = json.loads(done.stdout)
    except json.JSONDecodeError:
        return [("(explain failed)", done.stderr.decode(errors="replace").partition("\n")[0])] * len(moves)

    def cause(move: Move) -> tuple[str, str]:
        start, end = move["offset"], move["offset"] + len(move["name"])
        near = [entry for entry in entries if entry["start_byte"] < end and start < entry["end_byte"]]
        if not near:
            return "(no copy seen)", ""
        entry = min(near, key=lambda entry: abs(entry["start_byte"] - start) + abs(entry["end_byte"] - end))
        message = (entry.get("move") or {}).get("message", "")
        return entry["reason"] or f"({entry['verdict']}, but not made)", f"{entry['type']}: {message}"

    return [cause(move) for move in moves]


def write_log(tree: Tree, sysm: str, missed: list[Move], flags: list[str], log: Path) -> str:
    """Lists the misses in the log, and returns the count of each cause. The checkout must have no edits."""
    by_cause = defaultdict(list)
    for file in sorted({move["file"] for move in missed}):
        moves = [move for move in missed if move["file"] == file]
        lines = tree.read(file).split("\n")
        for move, (cause, message) in zip(moves, causes(tree, sysm, file, moves, flags), strict=True):
            source = lines[move["line"] - 1].strip()
            by_cause[cause].append(f"{file}:{move['line']}: `{move['name']}` {message}\n    {source}\n")
    ranked = sorted(by_cause.items(), key=lambda item: (-len(item[1]), item[0]))
    log.write_text("\n".join(f"# {cause}: {len(entries)}\n{''.join(entries)}" for cause, entries in ranked))
    return ", ".join(f"{cause} {len(entries)}" for cause, entries in ranked)
