"""Times every feature through Python, the command line and the explorer, on two sizes of input."""

import argparse
import os
import tempfile
from pathlib import Path

from d2p.cli.tables import print_figures
from d2p.system.threads import use_one_thread
from d2p.system.workspace import move_workspace
from scripts.speed import in_python, in_terminal
from scripts.speed.meter import Cost
from scripts.speed.workloads import LARGE, SIZES, USUAL, Workload

INTERFACES = ("Python", "CLI", "explorer")
_COLUMNS = {USUAL: "{}", LARGE: "{}, × 10"}


def costs_in(interface: str, features: list[str], folder: Path) -> dict[int, dict[str, Cost | None]]:
    """By size, then by feature. An interface that lacks a feature has no cost for it."""
    if interface != "explorer":
        measure = in_python.measure if interface == "Python" else in_terminal.measure
        return {size: {name: measure(name, Workload(folder, size)) for name in features} for size in _COLUMNS}
    from scripts.driving import chromium, served  # The measured processes import this file too.
    from scripts.speed import in_explorer

    with served(folder) as address, chromium() as browser:
        return {
            size: {**in_explorer.measure(browser, address, Workload(folder, size), features)}
            for size in SIZES
        }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--interfaces", nargs="+", choices=INTERFACES, default=INTERFACES)
    parser.add_argument("--features", nargs="+", choices=in_python.FEATURES, default=list(in_python.FEATURES))
    options = parser.parse_args()
    use_one_thread()
    rows: dict[str, dict[str, object]] = {
        name: {"feature": name.replace("_", " ")} for name in options.features
    }
    with tempfile.TemporaryDirectory() as folder:
        move_workspace(folder)
        for size in SIZES:
            Workload(Path(folder), size).write()
        for interface in options.interfaces:
            costs = costs_in(interface, options.features, Path(folder))
            for name, row in rows.items():
                row |= {title.format(interface): costs[size].get(name) for size, title in _COLUMNS.items()}
    print_figures(list(rows.values()), as_json=False)
    print(f"Load average: {os.getloadavg()[1]:.1f}")


if __name__ == "__main__":
    main()
