"""The benchmark's results as Markdown."""

from hand_tuning.measures import FAIL

from .columns import Row
from .cost import Cost
from .program import Edit


def fault(cost: Cost | None, pristine: Cost) -> str | None:
    if cost is None:
        return "build or workload"
    return None if cost["checksum"] == pristine["checksum"] else "other output"


def share(cost: Cost | None, pristine: Cost) -> float:
    """The share of the instructions that is saved. Edits that break the program save nothing."""
    return 0 if cost is None or fault(cost, pristine) else 1 - cost["instructions"] / pristine["instructions"]


def cell(cost: Cost | None, pristine: Cost, failure: str = FAIL) -> str:
    if cost is None or fault(cost, pristine):
        return f"{failure} ({fault(cost, pristine)})"
    return f"{share(cost, pristine):z.1%} ({1 - cost['allocations'] / pristine['allocations']:z.0%})"


def line(*cells: str) -> str:
    return f"| {' | '.join(cells)} |"


def savings(rows: list[Row]) -> list[str]:
    lines = [
        line("Program", "Instructions", "Allocations", "Reference", "clang-tidy", "sysm", "Tests"),
        "|---|--:|--:|--:|--:|--:|---|",
    ]
    for row in rows:
        counts = f"{row.pristine['instructions'] / 1e6:.1f} M", f"{row.pristine['allocations']:,}"
        saved = cell(row.reference, row.pristine), cell(row.tidy, row.pristine, "broken"), cell(row.sysm, row.pristine)
        lines.append(line(row.program.name, *counts, *saved, row.verdict))
    reference = sum(share(row.reference, row.pristine) for row in rows)
    tidy = sum(share(row.tidy, row.pristine) for row in rows)
    sysm = sum(share(row.sysm, row.pristine) for row in rows)
    lines.append(line("Sum", "", "", f"{reference:z.1%}", f"{tidy:z.1%}", f"{sysm:z.1%}", ""))
    ratios = [
        f"{sysm / other:z.2f} times as much as {name}"
        for name, other in (("the reference", reference), ("clang-tidy", tidy))
        if other > 0
    ]
    return [*lines, "", f"sysm saves {', and '.join(ratios)}."] if ratios else lines


def steps(name: str, edits: list[Edit], costs: list[Cost | None], pristine: Cost) -> list[str]:
    """`costs` has what the program costs after each edit, with all the edits before it."""
    lines, before = [line(f"Edit to {name}", "Saves"), "|---|--:|"], 0.0
    for edit, cost in zip(edits, costs, strict=True):
        after = share(cost, pristine)
        lines.append(line(edit.what, cell(cost, pristine) if fault(cost, pristine) else f"{after - before:z.1%}"))
        before = after
    return [*lines, ""]
