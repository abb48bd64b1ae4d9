"""Each limit of docs/input.md, from both sides, in a process that may not hang or take much memory."""

import json
import resource
import subprocess
import tarfile

import pytest

from d2p.data import archives
from d2p.data.sets import open_set
from d2p.errors import LimitExceeded
from d2p.logic.formulas import MAX_NESTING
from d2p.logic.problem import MAX_BYTES, MAX_INCLUDE_DEPTH
from d2p.search.planners import make_planner
from tests.helpers import D2P

MOST_BYTES, MOST_CPU_SECONDS = 3 << 30, 120
EASY = "fof(c, conjecture, q => q)."


def listed(pattern, count, between=","):
    return between.join(pattern.format(n=n, next=n + 1) for n in range(count))


def term(depth, leaf="a"):
    return "f(" * depth + leaf + ")" * depth


def padded(size):
    return EASY + " " * (size - len(EASY))


def skolemised(count):
    xs, ys = listed("X{n}", count), listed("Y{n}", count)
    return f"fof(a, axiom, ![{xs}]: ?[{ys}]: p({xs})). {EASY}"


def doubling(times):
    pairs = listed("g(X{n},X{n})", times)
    return f"cnf(a, axiom, p(Y,Y)). cnf(b, axiom, ~p(h({pairs}),h({listed('X{next}', times)})))."


def facts(count):
    return listed("fof(a{n}, axiom, p(c{n})).", count, "") + "fof(c, conjecture, p(c1))."


def long_literal(length):
    return f"fof(a, axiom, ![X]: p(X)). fof(c, conjecture, p({term(length - 2)}))."


# The text, the options, the status, and the words of the refusal.
CASES = {
    "largest file": (lambda: padded(MAX_BYTES), "", "Theorem", ""),
    "file too large": (lambda: padded(MAX_BYTES + 1), "", "ResourceOut", "larger than 64 MB"),
    "deepest formula": (lambda: f"fof(c, conjecture, {'~' * (MAX_NESTING - 2)}(q => q)).", "", "Theorem", ""),
    "formula too deep": (lambda: f"fof(c, conjecture, {'(' * 10**7}", "", "ResourceOut", "50,000 levels"),
    "deepest term": (lambda: long_literal(MAX_NESTING + 1), "", "Theorem", ""),
    "term too deep": (lambda: long_literal(MAX_NESTING + 2), "", "ResourceOut", "50,000 levels"),
    "large clausal form": (lambda: skolemised(4_000), "", "Theorem", ""),
    "clausal form too large": (lambda: skolemised(20_000), "", "ResourceOut", "20,000,000 symbols"),
    "large tableau": (lambda: doubling(15), "", "Unsatisfiable", ""),
    "tableau too large": (lambda: doubling(60), "", "ResourceOut", "tableau is larger"),
    "too large for Prolog": (
        lambda: f"fof(c, conjecture, {listed('p{n}', 5_000, '&')}).",
        "--planner leancop",
        "ResourceOut",
        "once per literal",
    ),
    "largest for the model": (lambda: facts(24_999), "--planner priced", "Theorem", ""),
    "too large for the model": (lambda: facts(25_000), "--planner priced", "ResourceOut", "50,000 symbols"),
    "too large for the model, not for auto": (lambda: facts(25_000), "", "Theorem", ""),
    "longest literal for the model": (lambda: long_literal(256), "--planner mcts", "Theorem", ""),
    "literal too long for the model": (
        lambda: long_literal(257),
        "--planner mcts",
        "ResourceOut",
        "256 symbols",
    ),
    "one wide clause of equality": (
        lambda: (
            f"cnf(a, axiom, p({listed('a', 50_000)})). cnf(b, axiom, a = b). "
            f"cnf(c, negated_conjecture, ~p({listed('b', 50_000)}))."
        ),
        "--planner unguided",
        "Unsatisfiable",
        "",
    ),
    "quotes that never close": (
        lambda: "fof(a, axiom, p, ['" + " \\'" * 500_000,
        "",
        "SyntaxError",
        "expected",
    ),
    "comments that never close": (
        lambda: "fof(a, axiom, p, [" + "/* " * 10**7,
        "",
        "SyntaxError",
        "expected",
    ),
}


def cap():
    resource.setrlimit(resource.RLIMIT_DATA, (MOST_BYTES, MOST_BYTES))
    resource.setrlimit(resource.RLIMIT_CPU, (MOST_CPU_SECONDS, MOST_CPU_SECONDS))


def proved_under_caps(file, options=""):
    command = [*D2P, "prove", file, "--json", "--inferences", "1000000", *options.split()]
    ran = subprocess.run(command, preexec_fn=cap, capture_output=True, text=True, timeout=600)
    assert "Traceback" not in ran.stderr
    return json.loads(ran.stdout)


@pytest.fixture(scope="module", autouse=True)
def everything_compiled():
    make_planner("auto"), make_planner("mcts")


@pytest.mark.parametrize("name", CASES)
def test_input_at_a_limit_is_decided_and_past_it_is_refused_by_name(name, tmp_path):
    write, options, status, words = CASES[name]
    (file := tmp_path / "large.p").write_text(write())
    result = proved_under_caps(file, options)
    file.unlink()
    assert result["status"] == status
    assert words in result.get("message", "")


def test_includes_nest_as_deeply_as_stated_and_no_further(tmp_path):
    for level in range(MAX_INCLUDE_DEPTH + 1):
        (tmp_path / f"{level}.p").write_text(f"include('{level + 1}.p').")
    (tmp_path / f"{MAX_INCLUDE_DEPTH + 1}.p").write_text(EASY)
    assert proved_under_caps(tmp_path / "1.p")["status"] == "Theorem"
    assert "nested deeper than 100" in proved_under_caps(tmp_path / "0.p")["message"]


def test_an_archive_that_would_unpack_too_large_is_refused_before_it_does(tmp_path):
    header = tarfile.TarInfo("huge.p")
    header.size = archives.MAX_UNPACKED_BYTES + 1
    (tmp_path / "set.tar").write_bytes(header.tobuf() + bytes(10_240))
    with pytest.raises(LimitExceeded, match="16 GB"):
        open_set(str(tmp_path / "set.tar"))


def test_an_archive_of_too_many_files_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(archives, "MAX_FILES", 3)
    (tmp_path / "set.tar").write_bytes(b"".join(tarfile.TarInfo(f"{n}.p").tobuf() for n in range(4)))
    with pytest.raises(LimitExceeded, match="more than 3 files"):
        open_set(str(tmp_path / "set.tar"))
