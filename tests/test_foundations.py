"""Each method against an exact result: a linear solve, a gradient, or its theorem's bound."""

from itertools import islice
from random import Random
from typing import get_args

import numpy as np
import pytest
import torch
from torch.nn.functional import binary_cross_entropy_with_logits

from d2p.lab import run_experiment
from d2p.measure.report import paired_auc
from d2p.rl import bandits, bellman, temporal_difference
from d2p.rl.fitted_q import fitted_q, q_logits, q_targets
from d2p.rl.mdp import END, Stream, combination_lock, deterministic, tiny_mdp
from d2p.rl.optimistic import QLearner, TabularWorld, regret_bound, theory_bonus
from d2p.rl.policy_gradient import Objective, actor_loss, exact_gradient, softmax, step_weights
from d2p.rl.returns import Target, lambda_returns, trace_of

MDP = tiny_mdp(np.random.default_rng(0))
LOGITS = np.random.default_rng(1).normal(size=(4, 2))
POLICY = softmax(LOGITS)
VALUES = bellman.linear_solve(MDP, POLICY)
BEST_Q = bellman.action_values(MDP, bellman.value_iteration(MDP))


def played(players, steps, policy=POLICY):
    return MDP.play(np.stack([policy] * players), steps, np.random.default_rng(2))


def in_torch(stream):
    return Stream(*[torch.tensor(part) for part in stream])


def test_a_value_worked_out_on_paper():
    """State 0 pays 1 to stay, or 0 to go to state 1, which pays 5 and ends."""
    moves, legal = np.array([[0, 1], [END, END]]), np.array([[True, True], [True, False]])
    mdp = deterministic(moves, np.array([[1.0, 0], [5, 99]]), legal, 0.5)
    assert bellman.value_iteration(mdp) == pytest.approx([2.5, 5])
    assert bellman.linear_solve(mdp, np.array([[1.0, 0], [1, 0]])) == pytest.approx([2, 5])
    assert bellman.backward_induction(mdp, 2).tolist() == [[2.5, 5], [1, 5], [0, 0]]


@pytest.mark.parametrize("seed", range(5))
def test_dynamic_programming_agrees_with_a_linear_solve(seed):
    mdp = tiny_mdp(rng := np.random.default_rng(seed), 7)
    assert (
        max(bellman.disagreements(mdp, 100).values())
        < 1e-9
        < bellman.disagreements(mdp, 3)["backward induction"]
    )
    policy, (left, right) = softmax(rng.normal(size=(7, 2))), rng.normal(size=(2, 7))
    assert bellman.value_iteration(mdp, policy) == pytest.approx(bellman.linear_solve(mdp, policy))
    for chosen in (policy, None):
        gap = bellman.bellman(mdp, left, chosen) - bellman.bellman(mdp, right, chosen)
        assert np.abs(gap).max() <= mdp.discount * np.abs(left - right).max()


@pytest.mark.parametrize(("trace", "expected"), [(0.0, [0.1, 1.2]), (1.0, [0.6, 1.2]), (0.5, [0.35, 1.2])])
def test_lambda_returns_blend_one_step_and_whole_returns(trace, expected):
    rewards, values = torch.tensor([[0.0], [1.0]]), torch.tensor([[9.0], [0.2], [0.4]])
    returns = lambda_returns(rewards, torch.full((2, 1), 0.5), values, trace)
    assert returns[:, 0].tolist() == pytest.approx(expected)


def test_tables_networks_and_fitted_q_converge_to_the_exact_values():
    curves = [curve for plot in run_experiment("values", steps=10_000, runs=6).plots for curve in plot.curves]
    assert len(curves) == 7
    for curve in curves:
        assert curve.mean[-1] < min(0.04, curve.mean[0] / 8), curve.name


def test_eligibility_traces_add_up_to_the_gradient_toward_lambda_returns():
    stream, hidden = played(1, 40), temporal_difference.HIDDEN
    start = np.random.default_rng(0).normal(size=(1, 5 * hidden))
    *_, moved = temporal_difference.td_lambda(
        temporal_difference.network, start, stream, np.full(40, 1e-8), 0.7
    )
    rows, stream = torch.tensor(start.reshape(5, hidden), requires_grad=True), in_torch(stream)
    values = rows[stream.states].tanh() @ rows[-1]
    targets = lambda_returns(stream.rewards, stream.discounts, values.detach(), 0.7)
    ((targets - values[:-1]).square().sum() / 2).backward()
    np.testing.assert_allclose((moved - start)[0] / 1e-8, -rows.grad.ravel(), atol=1e-3)


def fitted(network, loss):
    optimiser = torch.optim.Adam(network.parameters(), 0.03)
    for _ in range(200):
        optimiser.zero_grad()
        loss(network(torch.eye(4, dtype=torch.float64))).backward()
        optimiser.step()
    return network(torch.eye(4, dtype=torch.float64)).detach()


def small_network(outputs):
    torch.manual_seed(0)
    return torch.nn.Sequential(torch.nn.Linear(4, 16), torch.nn.Tanh(), torch.nn.Linear(16, outputs)).double()


@pytest.mark.parametrize("target", get_args(Target))
def test_the_trainers_critic_converges_on_each_target(target):
    stream = in_torch(played(2000, 4))

    def loss(outputs):
        logits = outputs[:, 0][stream.states]
        returns = lambda_returns(*stream[2:], logits.detach().sigmoid(), trace_of(target, 0.7))
        return binary_cross_entropy_with_logits(logits[:-1], returns)

    assert fitted(small_network(1), loss)[:, 0].sigmoid().tolist() == pytest.approx(VALUES, abs=0.02)


def test_fitted_q_reaches_q_star_from_random_play_in_both_forms():
    stream = played(400, 100, MDP.uniform_policy())
    assert next(islice(fitted_q(np.eye(8).reshape(4, 2, 8), stream), 40, None)) == pytest.approx(
        BEST_Q, abs=0.02
    )
    stream = in_torch(stream)

    def loss(outputs):
        targets = q_targets(*stream[2:], outputs[:, 0].detach().sigmoid()[stream.states])
        logits = q_logits(outputs[:, 0], outputs[:, 1:])[stream.states[:-1], stream.actions]
        return binary_cross_entropy_with_logits(logits, targets)

    outputs = fitted(small_network(3), loss)
    assert q_logits(outputs[:, 0], outputs[:, 1:]).sigmoid().numpy() == pytest.approx(BEST_Q, abs=0.02)


def test_the_exact_gradient_is_the_slope_of_the_linear_solve():
    nudges = 1e-6 * np.eye(8).reshape(8, 4, 2)
    slopes = [(bellman.linear_solve(MDP, softmax(LOGITS + nudge))[0] - VALUES[0]) / 1e-6 for nudge in nudges]
    assert exact_gradient(MDP, POLICY).ravel() == pytest.approx(slopes, abs=1e-6)


@pytest.mark.parametrize("objective", get_args(Objective))
def test_the_trainers_actor_loss_has_the_exact_gradient(objective):
    stream, logits = in_torch(played(40_000, steps := 14)), torch.tensor(LOGITS, requires_grad=True)
    values = torch.tensor(VALUES)[stream.states]
    weights = step_weights(objective, stream.rewards, stream.discounts, values, values[:-1], 0.7)
    policies = logits.log_softmax(1)[stream.states[:-1].ravel()]
    (steps * actor_loss(policies, stream.actions.ravel(), weights.ravel(), 0.0)).backward()
    exact = exact_gradient(MDP, POLICY)
    assert np.linalg.norm(logits.grad.numpy() + exact) < 0.05 * np.linalg.norm(exact)


def test_every_estimate_matches_and_learns_and_only_bootstrapping_inherits_the_critics_error():
    right, wrong = (
        {row.pop("method"): [*row.values()] for row in run_experiment("gradients", error=e, runs=8).rows}
        for e in (0.0, 0.5)
    )
    assert all(error < 0.08 and value > 0.52 for _, error, value in right.values())
    assert right["TD actor-critic"][0] < right["A2C"][0] < right["REINFORCE"][0]
    assert wrong["REINFORCE"][1] < 0.08 < 0.2 < wrong["TD actor-critic"][1]


@pytest.mark.parametrize("settings", [{}, {"arms": 2, "gap": 0.5, "trials": 30, "rounds": 2000, "runs": 100}])
def test_mean_regret_stays_under_each_theorems_bound(settings):
    plot = run_experiment("bandits", **settings).plots[0]
    means = {curve.name: np.array(curve.mean) for curve in plot.curves}
    assert len(plot.bounds) == 3
    assert all((means[bound.of] <= bound.y).all() for bound in plot.bounds)
    assert means["greedy"][-1] > max(plot.bounds[0].y[-1], 2 * means["UCB"][-1])


def test_explore_then_commit_tries_each_arm_equally_and_never_looks_back():
    gaps = np.array([0.0, 0.1, 0.2])
    regret = bandits.regrets([bandits.explore_then_commit(4)], -gaps, 60, 50, np.random.default_rng(0))[0]
    assert regret[11] == pytest.approx(4 * gaps.sum())
    assert np.ptp(np.diff(regret[11:], axis=0), axis=0).max() < 1e-9 < np.ptp(regret[-1])


def test_the_optimistic_update_follows_the_notes():
    """Two steps with one action each, and a reward of 1 on the second."""
    mdp = deterministic(np.array([[1], [END]]), np.array([[0.0], [1]]), np.ones((2, 1), bool), 1.0)
    learner, world, seen = QLearner(2, 3.0, Random(0)), TabularWorld(mdp, Random(0)), []
    for _ in range(2):
        learner.episode(world)
        seen += learner.values(0, (0, [0])) + learner.values(1, (1, [0]))
    second = [5 / 4 + 3 / 4 * (2 + 3 / 2**0.5), 4 / 4 + 3 / 4 * (1 + 3 / 2**0.5)]  # V is capped at 2.
    assert seen == pytest.approx([2 + 3, 1 + 3, *second])


def test_with_the_theorys_bonus_q_never_falls_below_q_star():
    mdp, horizon = MDP._replace(discount=1.0), 3
    best = [bellman.action_values(mdp, values) for values in bellman.backward_induction(mdp, horizon)[1:]]

    def least_surplus(bonus):
        learner, world = QLearner(horizon, bonus, Random(0)), TabularWorld(mdp, Random(0))
        for _ in range(2000):
            learner.episode(world)
        return np.min(
            np.array([[learner.values(h, (s, [0, 1])) for s in range(4)] for h in range(horizon)]) - best
        )

    assert least_surplus(theory_bonus(4, 2, horizon, 2000)) > 0 > least_surplus(0.0)


@pytest.mark.parametrize("bonus", [0.0, 0.1, 1.0, theory_bonus(2, 2, 3, 20_000)])
def test_regret_on_the_lock_is_sublinear_and_under_the_bound(bonus):
    world, learner = TabularWorld(combination_lock([1, 0, 1]), Random(0)), QLearner(3, bonus, Random(0))
    regret = np.cumsum([1 - learner.episode(world) for _ in range(20_000)])
    assert all(regret[n - 1] <= regret_bound(2, 2, 3, n, bonus) for n in (100, 1_000, 20_000))
    assert regret[-1] / 20_000 < 0.7 * regret[999] / 1_000


@pytest.mark.parametrize(("name", "settings"), [("lock", {}), ("lock-proofs", {"depth": 12, "runs": 8})])
def test_blind_play_opens_the_lock_in_exponential_time_and_optimism_in_polynomial(name, settings):
    *blind, optimist = run_experiment(name, **settings).plots[0].curves
    for curve in blind:
        assert 4 < curve.x[-1] < optimist.x[-1]
        assert 1.5 < np.exp(np.polyfit(curve.x, np.log(curve.mean), 1)[0]) < 2.7
    assert optimist.x[-1] >= 12
    assert all(mean <= 2 * depth**1.5 for depth, mean in zip(optimist.x, optimist.mean, strict=True))


def test_the_area_under_the_curve_is_taken_within_each_problem():
    groups, positive = np.array([0, 0, 1, 1, 2]), np.array([True, False, True, False, True])
    assert paired_auc(groups, positive, np.array([2, 1, 5, 5, 0])) == (0.75, 2)
