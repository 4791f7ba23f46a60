"""Prints a query's rows, and to standard error the seconds from its start to its answer.

Starting Python and loading the engine aren't counted.
"""

import importlib
import os
import sys
import time
from pathlib import Path


def main() -> None:
    peer, number, folder = sys.argv[1:]
    # Only the engine in use is loaded, so that the other takes no memory.
    answer = importlib.import_module(f"tpch_peers.with_{peer}").prepare(Path(folder), len(os.sched_getaffinity(0)))
    start = time.perf_counter()
    rows = answer(int(number))
    print(time.perf_counter() - start, file=sys.stderr)
    for row in rows:
        print(*row, sep="|")
