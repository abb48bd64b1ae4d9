"""Imports run one way. docs/architecture.md lists the same order."""

import ast
from collections import Counter

import pytest

from d2p.paths import ROOT

# A part imports only from the lines above its own.
LAYERS = [
    "errors paths rl",
    "budget system",
    "logic",
    "proof data executor",
    "engines",
    "model migrations",
    "search",
    "prover training lab",
    "output api steering",
    "measure",
    "views",
    "export",
    "__init__",
    "cli explorer",
    "__main__",
]
HEIGHTS = {part: height for height, layer in enumerate(LAYERS) for part in layer.split()}


def part_of(module):
    names = module.split(".")
    return "explorer" if names[0] == "explorer" else [*names, "__init__"][1]


def imports_in(source):
    """Also those inside functions, and those for annotations alone."""
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, "imports are absolute"
            is_part = [node.module == "d2p" and alias.name in HEIGHTS for alias in node.names]
            yield from (
                f"d2p.{a.name}" if p else node.module for a, p in zip(node.names, is_part, strict=True)
            )


def wrong_way(module, source):
    own = part_of(module)
    parts = {part_of(name) for name in imports_in(source) if name.split(".")[0] in ("d2p", "explorer")}
    return sorted(part for part in parts - {own} if HEIGHTS[part] >= HEIGHTS[own])


SOURCES = {
    ".".join(file.relative_to(ROOT).with_suffix("").parts): file.read_text()
    for folder in ("d2p", "explorer")
    for file in (ROOT / folder).rglob("*.py")
}


def test_every_import_follows_the_one_direction():
    assert set(map(part_of, SOURCES)) == set(HEIGHTS)
    assert {module: wrong for module in SOURCES if (wrong := wrong_way(module, SOURCES[module]))} == {}


@pytest.mark.parametrize(
    "source",
    [
        "import d2p.search.mcts.tree",
        "from d2p import search",
        "def f():\n from d2p.search.mcts.tree import Node",
    ],
)
def test_an_import_the_wrong_way_is_noticed(source):
    assert wrong_way("d2p.model.world.encoded_batch", source) == ["search"]


@pytest.mark.parametrize(
    ("library", "home"),
    [
        ("streamlit", "explorer."),
        ("pyswip", "d2p.engines.tableau.prolog.worker"),
        ("ray", "d2p.executor.cluster"),
        ("numba", "d2p.system.compiled"),
        ("tests", "tests."),
        ("scripts", "scripts."),
    ],
)
def test_a_library_stays_in_its_home(library, home):
    users = [
        module
        for module, source in SOURCES.items()
        if library in {n.split(".")[0] for n in imports_in(source)}
    ]
    assert [module for module in users if not module.startswith(home)] == []


def test_no_two_classes_share_a_name():
    trees = map(ast.parse, SOURCES.values())
    names = Counter(node.name for tree in trees for node in tree.body if isinstance(node, ast.ClassDef))
    assert [name for name, count in names.items() if count > 1] == []


def test_the_views_use_no_private_part_of_the_kernel():
    def attributes(source):
        return {node.attr for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Attribute)}

    kernel = attributes(SOURCES["d2p.engines.tableau.kernel"]) | attributes(
        SOURCES["d2p.engines.tableau.deepening"]
    )
    private = {name for name in kernel if name.startswith("_") and not name.endswith("__")} | {"store"}
    for module in ("replay", "trace_rows", "finishing"):
        assert attributes(SOURCES[f"d2p.views.{module}"]) & private == set()
