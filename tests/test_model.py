"""The figures of the report mean something only if these hold."""

import copy
import json
import shutil

import numpy as np
import pytest
import torch

import d2p
from d2p.data.examples import examples
from d2p.engines.tableau import stepping
from d2p.engines.tableau.episodes import states_along
from d2p.engines.tableau.kernel import Kernel
from d2p.logic.scanner import tokens_of
from d2p.measure.report import report_on
from d2p.measure.samples import wide_states
from d2p.model.checkpoint import read_checkpoint
from d2p.model.graph import matrix_graph as graph
from d2p.model.graph import weights as pricing
from d2p.model.networks import Model, load_model
from d2p.model.world import dynamics
from d2p.model.world.decoding import decode, decode_state_latent, state_latent
from d2p.model.world.encoded_batch import EncodedBatch, by_itself
from d2p.model.world.environment import DreamStepper, read_problems
from d2p.paths import SHIPPED_MODEL
from d2p.search.mcts.dreamed import single_judge
from tests.helpers import example, matrix_of

NAMES = ["sets/distributive", "groups/undo", "orders/meet_monotone", "pelletier/p24", "puzzles/ferry"]
FILES = {name: examples()[name].file for name in NAMES}


def proof_states(name):
    problem = example(name)
    matrix, actions = matrix_of(problem), d2p.prove(problem, planner="unguided", inferences=5_000_000).actions
    return matrix, actions, states_along(matrix, actions)


def test_the_shipped_model_meets_the_floors_on_problems_it_never_saw(model):
    figures = report_on(model, FILES)
    assert min(figures[name] for name in ("goal_exact", "action_exact", "dream_tokens_exact_5")) >= 0.95
    assert figures["mask_error"] < figures["mask_error_static"] / 2
    assert figures["dream_exact_5"] >= 0.7
    assert figures["goal_nats_per_token"] <= 30
    assert min(figures["state_exact_12"], figures["state_exact_100"]) >= 0.9
    assert figures["terminal_f1"] >= 0.7
    assert all(figures["samples"][name] > 0 for name in figures if name != "samples")


def test_an_untrained_model_fails_the_report(model):
    torch.manual_seed(0)
    figures = report_on(Model(model.config).requires_grad_(False), dict(list(FILES.items())[:2]))
    assert max(figures[name] for name in ("goal_exact", "summary_exact", "dream_exact_1")) < 0.1


def test_shuffling_the_latents_ruins_reconstruction(model):
    matrix, _, states = proof_states("sets/distributive")
    goals = list({by_itself(slot.literal): None for state in states for slot in state.slots})
    encoded = read_problems(model, [matrix])
    slots = encoded.encode([0] * len(goals), goals).slots
    assert decode(encoded, 0, slots) == goals
    rows = encoded.memory.tokens.all[: encoded.memory.tokens.count]
    rows.copy_(rows[np.random.default_rng(0).permutation(len(rows))])
    assert (
        sum(mine == real for mine, real in zip(decode(encoded, 0, slots), goals, strict=True))
        <= len(goals) // 10
    )


def test_shuffling_the_actions_ruins_the_dynamics(model):
    matrix, actions, states = proof_states("sets/distributive")
    encoded = read_problems(model, [matrix])
    latents = encoded.observe([0] * len(states), states)
    steps = [n for n in range(1, len(actions) - 1) if actions[n] < matrix.first_start]

    def share_right(order):
        dreamed = dynamics.dream_step(
            encoded, [(latents[n], actions[m]) for n, m in zip(steps, order, strict=True)]
        )
        goals = [decode(encoded, 0, state.slots[:1]) if state.slots else None for state in dreamed.states]
        return np.mean(
            [
                goal == [by_itself(states[n + 1].slots[0].literal)]
                for n, goal in zip(steps, goals, strict=True)
            ]
        )

    assert share_right(steps) > 0.9
    assert share_right(np.roll(steps, 3)) < 0.3


def test_renaming_symbols_changes_nothing(model):
    text = FILES["sets/distributive"].read_text()
    names = {"subset": "zz", "in": "'A b'", "union": "sk1", "meet": "a", "A": "Q"}
    outputs = []
    for version in (text, " ".join(names.get(token, token) for token in tokens_of(text))):
        stepper = d2p.stepper(d2p.parse(version))
        for _ in range(4):
            stepper.step(stepper.legal_actions()[-1])
        priors, value = single_judge(read_problems(model, [stepper.matrix]))([stepper.state()])[0]
        prices = read_checkpoint().structure_encoder().prices(stepper.matrix)
        outputs.append([*prices, *d2p.embed(stepper), list(priors.items()), value])
    for mine, theirs in zip(*outputs, strict=True):
        np.testing.assert_array_equal(mine, theirs)


def test_a_dream_runs_with_the_encoders_and_the_calculus_out_of_reach(model, monkeypatch):
    matrix, actions, states = proof_states("orders/meet_monotone")
    dream = DreamStepper(copy.deepcopy(model), matrix)
    del dream.encoded.world.encoders
    monkeypatch.setattr(dream.encoded.price_head, "encode", None)
    monkeypatch.setattr(matrix, "literals", None)
    monkeypatch.setattr(matrix, "code", matrix.code._replace(cells=None))
    for name in ("apply_action", "legal_connections", "spell_out"):
        monkeypatch.delattr(stepping, name)
    for action, real in zip(actions, states[1:], strict=True):
        dream.step(action)
        assert dream.state().slots == real.slots
    assert dream.proved


def test_no_goal_of_a_wide_state_is_cut_off(model):
    matrix = matrix_of(
        "cnf(a, axiom, p(X,Z) | ~p(Y,W) | ~q(X) | ~q(Y) | ~r(W)). cnf(c, negated_conjecture, ~p(a,b))."
    )
    state = wide_states(matrix, [300], np.random.default_rng(0))[300]
    encoded = read_problems(model, [matrix])
    latent = encoded.observe([0], [state])[0]
    assert len(latent.vectors) == 1 + len(state.slots) > 300
    assert decode(encoded, 0, latent.slots) == [by_itself(slot.literal) for slot in state.slots]


def test_a_states_goals_are_read_from_its_latent_with_nothing_else_of_it_at_hand(model):
    matrix, _, states = proof_states("sets/distributive")
    state = max(states, key=lambda state: len(state.slots))
    encoded = read_problems(model, [matrix])
    latent = state_latent(encoded, encoded.observe([0], [state])[0])
    reader = EncodedBatch(copy.deepcopy(model), [matrix])  # Its memory is empty.
    del reader.world.encoders
    assert decode_state_latent(reader, 0, latent) == [by_itself(slot.literal) for slot in state.slots]


def test_a_problem_too_large_for_the_world_model_is_refused_by_name(model):
    with pytest.raises(d2p.D2PError, match="literals of up to 256"):
        read_problems(model, [matrix_of(f"cnf(a, axiom, ~p({'f(' * 300}a{')' * 300})).")])


def test_numpy_and_torch_give_the_same_prices_alone_or_in_a_batch(model):
    matrices = [matrix_of(example(name)) for name in NAMES[:3]]
    encoded, matrix = read_problems(model, matrices), matrices[1]
    prices = model.structure.numpy_encoder().prices(matrix)
    starts = Kernel(matrix).legal_actions()
    choices = [(1, pricing.START, action) for action in starts]
    choices += [(1, goal, target) for goal, target in zip(matrix.goals, matrix.targets, strict=True)]
    batched = 0.1 - pricing.choice_log_probabilities(encoded.price_head, encoded.offers, matrices, choices)
    np.testing.assert_allclose(batched, np.concatenate([prices.starts, prices.connections]), atol=2e-3)


def test_the_sparse_product_has_the_dense_products_gradient():
    edges = graph.Edges(np.int32([0, 2, 2]), np.int32([1, 0, 1]), np.float32([0.5, 2, 3]), 3)
    dense, direction = torch.randn(2, 4, requires_grad=True), torch.randn(3, 4)
    (pricing._SparseProduct.apply(edges, dense) * direction).sum().backward()
    torch.testing.assert_close(dense.grad, torch.tensor([[0, 0.5], [0, 0], [2, 3]]).T @ direction)


def test_damaged_pickled_and_newer_checkpoints_are_refused(tmp_path):
    folder = shutil.copytree(SHIPPED_MODEL, tmp_path / "model")
    header = json.loads((folder / "model.json").read_text())
    (folder / "model.json").write_text(json.dumps(header | {"format_version": 99}))
    with pytest.raises(d2p.D2PError, match="format version 99"):
        load_model(folder)
    (folder / "model.json").write_text(json.dumps(header))
    torch.save({"weights": 1}, folder / "model.safetensors")
    with pytest.raises(d2p.D2PError, match="damaged"):
        load_model(folder)


def test_the_shipped_checkpoint_is_under_20_megabytes():
    assert sum(file.stat().st_size for file in SHIPPED_MODEL.iterdir()) < 20e6
