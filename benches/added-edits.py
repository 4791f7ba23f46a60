#!/usr/bin/env python3
"""Prints how many moves and `const&`s the git work tree has gained.

With --harsh, also makes each of those moves, and no other, a call of harsh-move.h.
"""

import argparse
import difflib
import os
import re
import subprocess
from pathlib import Path

MOVE = b"std::move("
REFERENCE = re.compile(rb"(?<!&)&(?!&)")
TOKEN = re.compile(rb"std::move\(|\w+|.", re.DOTALL)


def git(*arguments):
    return subprocess.run(["git", *arguments], check=True, stdout=subprocess.PIPE).stdout


def spans(old, new):
    """Yields the old and the new text of each span, whether changed or not."""
    for _, a, b, c, d in difflib.SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        yield b"".join(old[a:b]), b"".join(new[c:d])


def harshen(old, new):
    parts = []
    # By line first, since comparing whole files by token takes minutes.
    for before, after in spans(old.splitlines(True), new.splitlines(True)):
        pairs = [(before, after)] if before == after else spans(TOKEN.findall(before), TOKEN.findall(after))
        parts += [b if a == b else b.replace(MOVE, b"harsh_move(") for a, b in pairs]
    return b"".join(parts)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--harsh", action="store_true")
    harsh = parser.parse_args().harsh
    moves = references = 0
    for name in git("diff", "--name-only", "-z").split(b"\0")[:-1]:
        path = Path(os.fsdecode(name))
        old, new = git("show", b":" + name), path.read_bytes()
        moves += new.count(MOVE) - old.count(MOVE)
        references += len(REFERENCE.findall(new)) - len(REFERENCE.findall(old))
        if harsh:
            new = harshen(old, new)
            if new.count(MOVE) != old.count(MOVE):
                raise SystemExit(f"error: {path}: can't tell the new moves from the old ones")
            path.write_bytes(new)
    print(moves, references)


if __name__ == "__main__":
    main()
