"""d2p data."""

from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Any

from d2p.cli.arguments import (
    SET_HELP,
    Commands,
    Options,
    add_command,
    announce_compilation,
    positive_int,
    seed_number,
)
from d2p.cli.proving import add_search, planner_from
from d2p.cli.tables import print_figures
from d2p.errors import InputError
from d2p.search.registry import abouts

_MOST_GENERATED = 100_000


def register(commands: Commands) -> None:
    actions = add_command(commands, "data", overview).add_subparsers(metavar="ACTION")
    add_command(actions, "list", list_sets)
    add = add_command(actions, "get", download).add_argument
    add("name", metavar="NAME", help="m2k, mptp2078-bushy, or mizar40 for both of its splits")
    add("--mirror", metavar="PLACE", help="a URL or folder with GitHub's paths, or a folder with the set")
    add = add_command(actions, "generate", generate).add_argument
    add("family", metavar="FAMILY", help="arithmetic, sets or lock")
    add("--out", type=Path, required=True, metavar="FOLDER")
    add("--count", type=positive_int, default=300, metavar="N")
    add("--seed", type=seed_number, default=0, metavar="N")
    add = add_command(actions, "harden", harden).add_argument
    add("set", metavar="SET", help=SET_HELP)
    add("--library", metavar="SET", help="more problems to take axioms from")
    add("--out", type=Path, required=True, metavar="FOLDER")
    add("--seed", type=seed_number, default=0, metavar="N")
    for export in (traces, embeddings):
        parser = add_command(actions, export.__name__, export)
        parser.add_argument("set", metavar="SET", help=SET_HELP)
        parser.add_argument("--out", type=Path, required=True, metavar="F.parquet")
        add_search(parser, abouts())
        parser.set_defaults(workers=1)


def overview(options: Options) -> None:
    """List, download and generate problem sets."""
    list_sets(options)


def list_sets(_: Options) -> None:
    """List the sets that can be named, and verify those that were downloaded."""
    from d2p.data.folders import problems_in
    from d2p.data.public import PUBLIC_SETS
    from d2p.data.sets import BUNDLED
    from d2p.data.store import stored_folder

    rows = [{"set": name, "state": "ready", "holds": about} for name, about in BUNDLED.items()]
    for name, public in PUBLIC_SETS.items():
        state = "not downloaded"
        if (folder := stored_folder(name)).is_dir():
            fault = public.fault_in(problems_in(folder))
            state = f"wrong: {fault}" if fault else "ready"
        about = f"Mizar: {public.theorems:,} theorems, for {public.use}"
        rows.append({"set": name, "state": state, "holds": about})
    print_figures(rows, as_json=False)


def download(options: Options) -> None:
    """Download a public set from GitHub, verify it, and keep it in the workspace."""
    from d2p.data import downloads
    from d2p.data.public import NOTICE

    folders = downloads.download(options.name, options.mirror or downloads.HOST)
    print(NOTICE)
    for name, folder in folders.items():
        print(f"{name} is in {folder}")


def generate(options: Options) -> None:
    """Write graded, seeded problems to a folder."""
    from d2p.data.generators import FAMILIES, write_generated

    if options.family not in FAMILIES:
        raise InputError(f"there is no generator {options.family}; choose from {', '.join(FAMILIES)}")
    if options.count > _MOST_GENERATED:
        raise InputError(f"at most {_MOST_GENERATED:,} problems are generated at once")
    write_generated(options.family, options.count, options.seed, options.out)
    print(f"Wrote {options.count} problems to {options.out}")


def harden(options: Options) -> None:
    """Write harder versions of a library's problems: with lemmas unfolded, and needless axioms added."""
    from d2p.data.hardening import write_hardened
    from d2p.data.sets import open_set

    files, library = open_set(options.set), open_set(options.library) if options.library else {}
    write_hardened(files, library.values(), options.seed, options.out)
    print(f"Wrote {len(files)} problems to {options.out}")


def traces(options: Options) -> None:
    """Search each problem of a set, and write what the last strategy selected as a Parquet table."""
    announce_compilation()
    from d2p.export.arrays import TRACE_COLUMNS, trace_columns

    _export(options, TRACE_COLUMNS, trace_columns, records=True)


def embeddings(options: Options) -> None:
    """Prove each problem of a set, and write the vectors of the states and goals as a Parquet table."""
    announce_compilation()
    from d2p.export.arrays import EMBEDDING_COLUMNS, embedding_columns
    from d2p.model.networks import load_model

    _export(options, EMBEDDING_COLUMNS, partial(embedding_columns, load_model(options.model)))


def _export(
    options: Options, kinds: Mapping[str, Any], columns_of: Callable[..., Any], records: bool = False
) -> None:
    from d2p.data.sets import open_set
    from d2p.export.arrays import write_table
    from d2p.prover import new_budget

    if options.out.suffix != ".parquet":
        raise InputError(f"--out is a Parquet table, so its name ends in .parquet, unlike {options.out}")
    problems, planner = open_set(options.set), planner_from(options, records)
    search = planner, partial(new_budget, options.time, options.inferences)
    rows, written = write_table(options.out, problems, search, kinds, columns_of)
    print(f"Wrote {rows:,} rows, from {written:,} of {len(problems):,} problems, to {options.out}")
