"""Figures as JSON, or as Markdown tables."""

import json
from typing import Any


def print_figures(figures: Any, as_json: bool) -> None:
    """A list of rows is one table. A dictionary gives a line or a table for each entry."""
    if as_json:
        print(json.dumps(figures, indent=2))
    elif isinstance(figures, list):
        print(_table(figures))
    else:
        for name, value in figures.items():
            is_table = isinstance(value, list) and value and isinstance(value[0], dict)
            print(f"\n{name}:\n\n{_table(value)}\n" if is_table else f"{name}: {value}")


def _table(rows: list[dict[str, Any]]) -> str:
    columns = [[name, *["" if row.get(name) is None else str(row[name]) for row in rows]] for name in rows[0]]
    widths = [max(map(len, column)) for column in columns]
    lines = [
        [cell.ljust(w) for cell, w in zip(row, widths, strict=True)] for row in zip(*columns, strict=True)
    ]
    lines.insert(1, ["-" * width for width in widths])
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)
