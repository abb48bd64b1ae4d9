"""Zero the part that a figure is named for, and the figure gets worse."""

from functools import cache

import numpy as np
import pytest

from d2p.data.examples import examples
from d2p.engines.tableau.episodes import states_along
from d2p.measure.copying import copied_literal, copying_model, unify_skeletons
from d2p.measure.dreamed_proofs import actor, at_random, dreamed_proofs, is_real
from d2p.measure.report import GOAL_COUNTS, HORIZONS, report_on
from d2p.model.networks import load_model
from d2p.model.world.dynamics import dream_step
from d2p.model.world.encoded_batch import by_itself
from d2p.model.world.environment import first_state, read_problems
from d2p.views.atlas import accuracy_by_state_size
from d2p.views.survey import survey
from tests.helpers import example, matrix_of
from tests.test_model import proof_states

# Only a figure that starts above chance can fall. On these, every one does.
NAMES = ("sets/meet_commutes", "puzzles/socrates", "groups/undo", "orders/tarski", "puzzles/ferry")
WITH_LONG_GOALS = ("sets/distributive", "groups/undo")
GOALS = [f"goal_exact{length}" for length in ("", "_length_1_to_8", "_length_9_to_16", "_length_17_to_32")]
STATES = [f"state_exact_{count}" for count in GOAL_COUNTS]
DREAMS = [f"dream_exact_{steps}" for steps in HORIZONS]
DREAMED_TOKENS = [f"dream_tokens_exact_{steps}" for steps in HORIZONS]
FIGURES_OF = {
    "encoders.literals": [*GOALS, "goal_exact_length_over_32", "goal_nats_per_token", "action_exact"],
    "summariser": ["summary_exact"],
    "encoders.states": [*STATES, "origin_exact", "closing_by_neighbours"],
    "encoders.states.cells": STATES,
    "state_decoder": STATES,
    "dynamics.states": [*DREAMS, "proof_f1", "terminal_f1"],
    "dynamics.tokens": [*DREAMS, *DREAMED_TOKENS],
    "dynamics.comparer": [*DREAMS, *DREAMED_TOKENS, "mask_error", "dead_end_f1"],
    "dynamics.comparer.identity": ["dreamed_proofs_real", "dreamed_proofs_real_random"],
    "heads.origin": ["origin_exact"],
    "heads.reward": ["proof_f1"],
    "heads.discount": ["discount_f1"],
    "behaviour.critic": ["critic_auc"],
}


def without(part):
    model = load_model()
    for weights in model.world.get_submodule(part).parameters():
        weights.zero_()
    return model


@cache
def figures_of(names, zeroed=None):
    model = without(zeroed) if zeroed else load_model()
    return report_on(model, {name: examples()[name].file for name in names})


@pytest.mark.parametrize("part", FIGURES_OF)
def test_a_figure_gets_worse_when_its_part_is_zeroed(part):
    names = WITH_LONG_GOALS if part == "encoders.literals" else NAMES
    shipped, zeroed = figures_of(names), figures_of(names, part)
    for name in FIGURES_OF[part]:
        better, worse = (
            (zeroed, shipped) if name in ("mask_error", "goal_nats_per_token") else (shipped, zeroed)
        )
        assert worse[name] < 0.7 * better[name], name


def test_every_figure_but_the_baselines_has_a_part():
    baselines = ("dream_guess", "state_guess", "closing_guess", "mask_error_static", "critic_auc_baseline")
    figures = {*figures_of(NAMES), *figures_of(WITH_LONG_GOALS)} - {"samples"}
    assert {name for name in figures if not name.startswith(baselines)} == set().union(*FIGURES_OF.values())


def test_the_dreams_baseline_owes_nothing_to_the_model():
    figures = figures_of((*WITH_LONG_GOALS, "sets/de_morgan", "sets/union_least"), "encoders.literals")
    assert max(figures[name] for name in DREAMS) < 0.05
    assert min(figures[f"dream_guess_{steps}"] for steps in HORIZONS) > 0.95


def test_skeletons_bind_both_variables_that_must_equal_a_constant():
    x, y = -1, -2
    assert unify_skeletons((2, x, x), (2, y, 0)) == [0, 5, 2, 3, 5, 5]


@pytest.mark.parametrize("name", ["sets/distributive", "orders/meet_monotone", "pelletier/p24"])
def test_unifying_skeletons_and_copying_follows_a_whole_proof(name):
    matrix, actions, states = proof_states(name)
    encoded = read_problems(copying_model(), [matrix])
    dream = first_state(encoded)[0]
    for action, real in zip(actions, states[1:], strict=True):
        dream = dream_step(encoded, [(dream, action)]).states[0]
        assert [copied_literal(encoded, slot) for slot in dream.slots] == [
            by_itself(slot.literal) for slot in real.slots
        ]


def test_only_a_whole_legal_proof_is_real():
    matrix, actions, _ = proof_states("puzzles/socrates")
    assert is_real(matrix, tuple(actions))
    assert not any(is_real(matrix, tuple(line)) for line in (actions[:-1], actions[::-1], actions * 2))


@pytest.mark.parametrize("policy", [actor, at_random])
def test_rollouts_that_agree_give_one_dreamed_proof(model, policy):
    matrix = matrix_of(example("puzzles/socrates"))
    (line,) = dreamed_proofs(read_problems(model, [matrix]), policy, np.random.default_rng(0))
    assert states_along(matrix, line)[-1].proved


def test_the_plot_against_state_size_falls_with_the_state_encoder(model):
    def share(model):
        bins = accuracy_by_state_size([survey(model, matrix_of(example(name))) for name in NAMES])
        return np.mean([one.shares["from the state's latent"] for one in bins])

    assert share(without("encoders.states")) < 0.7 * share(model)
