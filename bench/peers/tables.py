"""Plain-text tables of speeds."""

from collections.abc import Sequence


def millions(per_second: float) -> str:
    return f"{per_second / 1e6:,.{3 if per_second < 1e7 else 1}f}"


def format_table(rows: Sequence[Sequence[str]]) -> str:
    """The first row is the heading. Columns of numbers are aligned to the right."""
    columns = []
    for heading, *cells in zip(*rows, strict=True):
        width = max(map(len, [heading, *cells]))
        numeric = all(cell[:1].isdigit() or cell == "-" for cell in cells)
        pad = str.rjust if numeric else str.ljust
        columns.append([pad(cell, width) for cell in (heading, "-" * width, *cells)])
    return "\n".join("  ".join(line).rstrip() for line in zip(*columns, strict=True))
