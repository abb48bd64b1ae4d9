"""What the explorer shows, as data."""

import io
import re
import zipfile
from dataclasses import replace

import numpy as np
import pytest

import d2p
from d2p.budget import Budget
from d2p.data.examples import examples
from d2p.engines.interface import Satisfied
from d2p.engines.tableau.kernel import Kernel
from d2p.errors import InputError, OutOfTime
from d2p.logic.notation import Notation
from d2p.model.config import ModelConfig
from d2p.model.networks import Model
from d2p.model.world.environment import read_problems
from d2p.search.neural import tree_search
from d2p.system.workspace import workspace
from d2p.views.by_hand import Notebook
from d2p.views.dreams import Dream
from d2p.views.finishing import finish
from d2p.views.marking import marked_text
from d2p.views.opened_proof import OpenedProof
from d2p.views.projection import project
from d2p.views.replay import replay_line
from d2p.views.runs import run_path
from d2p.views.search_tree import TreeView
from d2p.views.translation import explain_translation
from d2p.views.uploads import save_upload
from tests.helpers import example, matrix_of, unguided_actions


@pytest.fixture(scope="module")
def proofs():
    matrices = [matrix_of(example(name)) for name in examples()]
    found = [(matrix, unguided_actions(matrix, 20_000)) for matrix in matrices]
    found = [pair for pair in found if pair[1]]
    assert len(found) > 40
    rules = (
        "cnf(r, axiom, p | ~a | ~b). cnf(s, axiom, a | ~q(X)). cnf(t, axiom, b | ~q(X)). cnf(u, axiom, q(c))."
    )
    matrix = matrix_of(f"{rules} fof(c, conjecture, p).")
    with_reuse = [matrix.first_start, *[matrix.literals_of(clause)[0] for clause in (1, 2, 4, 3)], ~3]
    return [(matrix, with_reuse), *found]


def with_variables_in_order(texts):
    names = {}
    return [
        re.sub(r"\bX[\d_]+", lambda name: names.setdefault(name[0], f"X{len(names)}"), text) for text in texts
    ]


def shown_at(replay, step):
    """The literals of the tableau that ends in `step`, as a player works them out."""
    literals = {}
    for number in range(step + 1):
        literals |= {(number, place): text for place, text in enumerate(replay.steps[number].literals)}
        literals |= dict(replay.steps[number].changes)
    return with_variables_in_order(literals.values())


def real_tableau(matrix, actions):
    kernel, notation = Kernel(matrix), Notation(matrix.signature, tptp=True)
    kernel.go_to(actions)
    return with_variables_in_order(
        notation.literal(lit) for step in kernel.tableau().steps for lit in step.literals
    )


def test_a_replay_shows_the_kernels_tableau_at_every_step(proofs):
    for matrix, actions in proofs:
        replay = replay_line(matrix, actions, tptp=True)
        assert [step.rule for step in replay.steps] == [step.rule for step in replay.proof.steps]
        for number, step in enumerate(replay.steps):
            assert shown_at(replay, number) == real_tableau(matrix, actions[: step.actions])


@pytest.mark.parametrize(
    ("axioms", "moves", "reason"),
    [
        ("cnf(a, axiom, q).", 0, "no clause holds p unnegated"),
        ("cnf(a, axiom, p(f(b), b)).", 0, "p(f(b), b) in a has b where the goal has a"),
        ("cnf(a, axiom, p(X, X)).", 0, "two values"),
        ("cnf(a, axiom, p(X, Y) | ~p(X, a)).", 1, "regularity"),
    ],
)
def test_a_dead_end_says_why(axioms, moves, reason):
    kernel = Kernel(matrix_of(f"{axioms} fof(c, conjecture, p(f(a), a))."))
    for _ in range(moves + 1):
        kernel.step(kernel.legal_actions()[0])
    assert reason in replay_line(kernel.matrix, kernel.actions).ending


def test_finishing_keeps_the_moves_made_and_says_when_they_lead_nowhere(proofs):
    for matrix, actions in proofs:
        for kept in {0, len(actions) // 2, len(actions) - 1}:
            outcome = finish(matrix, actions[:kept], Budget(inferences=3_000_000))
            assert outcome.actions[:kept] == actions[:kept]
    matrix = matrix_of(
        "cnf(a, axiom, p | ~q). cnf(b, axiom, q | ~r). cnf(d, axiom, p). fof(c, conjecture, p)."
    )
    astray = [matrix.first_start, matrix.literals_of(1)[0]]
    assert finish(matrix, astray, Budget()) == Satisfied()


def test_a_side_line_keeps_the_main_one():
    book = Notebook()
    for actions in [(1,), (1, 2), (1, 2, 3), (1, 4), (1, 4, 5), (1, 2)]:
        book.go_to(actions)
    assert (book.lines, book.current, book.played) == ([(1, 2, 3), (1, 4, 5)], 0, (1, 2))


def test_every_invented_symbol_is_explained_once_and_every_clause_has_its_formula():
    for translation in ("standard", "def"):
        for name in examples():
            form = matrix_of(example(name), translation).form
            told = explain_translation(form)
            invented = [
                s.name
                for s, origin in zip(form.signature.symbols, form.signature.origins, strict=True)
                if origin
            ]
            assert sorted(m.symbol.partition("(")[0] for one in told for m in one.meanings) == sorted(
                invented
            )
            assert sorted(index for one in told for index, _ in one.clauses) == list(range(len(form.clauses)))


def test_invented_symbols_are_explained_in_the_formulas_own_variables():
    text = "fof(a, axiom, ((![P]: (?[M, F]: born(P, M, F) | (q(P) & r)))))."
    (told,) = explain_translation(matrix_of(text, "def").form)
    assert told.formulas == ["∀P (∃M∃F born(P, M, F) ∨ (q(P) ∧ r))"]
    assert [meaning[1:] for meaning in told.meanings] == [
        ("sk1(P)", "some M such that ∃F born(P, M, F)"),
        ("sk2(P)", "some F such that born(P, sk1(P), F)"),
        ("def1(P)", "a name that implies q(P) ∧ r"),
    ]


def test_a_saved_proof_gives_back_its_actions(proofs):
    for matrix, actions in proofs[::3]:
        result = d2p.Result("saved", "", "", 0, 0, proof := replay_line(matrix, actions).proof)
        for style in ("tptp", "json"):
            printed = d2p.format_result(replace(result, status=proof.status), style)
            assert OpenedProof(d2p.check(matrix.form.problem, printed)).line == tuple(actions)


@pytest.mark.parametrize("dream", [False, True])
def test_a_trees_past_is_the_tree_that_a_shorter_search_grows(model, dream):
    matrix = matrix_of(example("sets/distributive"))
    start = unguided_actions(matrix)[:2]
    searches = [tree_search(model, matrix, Budget(), dream=dream, start=start, batch=1) for _ in range(2)]
    for search, simulations in zip(searches, (25, 60), strict=True):
        search.run(Budget(), simulations, past_proof=True)
    past = TreeView(searches[1], 25)
    assert past.visits == [node.visits for node in searches[0].history]
    assert past.values == pytest.approx([node.value for node in searches[0].history])
    assert past.state(0, matrix).slots[0].depth == 1
    shown = past.unfolded(5, opened=[20])
    assert 20 in shown and len(shown) < 25 and all(past.parents[node] in shown for node in shown[1:])


def test_an_untrained_dream_leaves_reality_and_the_shipped_one_does_not(model):
    matrix = matrix_of(example("puzzles/socrates"))
    actions, departures = unguided_actions(matrix), []
    for dreamer in (model, Model(ModelConfig()).requires_grad_(False)):
        dream = Dream(read_problems(dreamer, [matrix]), actions[:1])
        dream.follow(actions[1:])
        departures.append(dream.first_departure)
        assert [(step.reality.reward, step.reality.discount) for step in dream.steps] == [(0, 0.99), (1, 0)]
    assert departures == [None, 1]


def test_wrong_tokens_are_marked():
    assert [text for text, wrong in marked_text("~p(a,f(b))", "~p(c,f(b))") if wrong] == ["c"]


def test_a_slow_projection_keeps_clusters_apart_and_can_be_stopped():
    vectors = np.random.default_rng(0).normal(size=(40, 8)) + np.repeat([[0], [30]], 20, 0)
    projection = project(vectors, "t-SNE", 2)
    nearest = np.linalg.norm(projection.points - projection.place(np.full((1, 8), 30.0)), axis=1).argmin()
    assert nearest >= 20
    with pytest.raises(OutOfTime):
        project(vectors, "UMAP", 3, lambda _: Budget(-1).check_time())


def test_an_upload_includes_only_its_own_files_and_the_library(tmp_path, monkeypatch):
    fact = b"fof(a, axiom, p)."
    for file in ("library/Axioms/shared.ax", "secret.ax"):
        (tmp_path / file).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / file).write_bytes(fact)
    monkeypatch.setenv("TPTP", str(tmp_path / "library"))
    neighbour = save_upload({"theirs.ax": fact})

    def load(included):
        files = {"a.p": b"include('b.ax').", "b.ax": f"include('{included}').".encode(), "own.ax": fact}
        return d2p.load(save_upload(files) / "a.p")

    assert all(load(name).statements for name in ("own.ax", "Axioms/own.ax", "Axioms/shared.ax"))
    for name in (tmp_path / "secret.ax", "../secret.ax", f"../{neighbour.name}/theirs.ax"):
        with pytest.raises(InputError, match="reaches only"):
            load(name)


def test_no_name_writes_outside_the_workspace(tmp_path):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as packed:
        packed.writestr("../../../../out.p", "")
    with pytest.raises(InputError, match="leads outside"):
        save_upload({"set.zip": archive.getvalue()})
    assert (save_upload({"../../../../out.p": b""}) / "out.p").resolve().is_relative_to(workspace().resolve())
    for name in ("../out", "/out", "..", "a\\b", "a\0", "x" * 300):
        with pytest.raises(InputError):
            run_path(tmp_path, name, "starter")
