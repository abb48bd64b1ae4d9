import numpy as np
import pytest
import torch

from d2p.measure.statistics import f1_score, fitted_scores, paired_auc
from d2p.rl import lab
from d2p.rl.returns import lambda_returns


@pytest.mark.parametrize(("trace", "expected"), [(0.0, [0.1, 1.2]), (1.0, [0.6, 1.2]), (0.5, [0.35, 1.2])])
def test_lambda_returns_blend_one_step_and_whole_returns(trace, expected):
    rewards, values = torch.tensor([[0.0], [1.0]]), torch.tensor([[9.0], [0.2], [0.4]])
    returns = lambda_returns(rewards, torch.full((2, 1), 0.5), values, trace)
    assert returns[:, 0].tolist() == pytest.approx(expected)


def test_ucb_has_the_least_regret_in_the_long_run():
    assert min(lab.bandits(0), key=lambda row: row["regret after 10000"])["rule"] == "UCB"


def test_optimism_finds_the_distant_reward_and_its_true_value():
    plain, optimistic = lab.tabular(0)
    assert optimistic["start value"] == optimistic["true"] == round(0.95**17, 3)
    assert plain["rewards"] < optimistic["rewards"]


def test_the_actor_critic_learns_the_corridor():
    for row in lab.policy_gradient(0):
        assert row["rewards a walk, update 1"] < 0.3 < 1.5 < row["rewards a walk, update 100"]


def test_the_reports_statistics_on_known_cases():
    assert f1_score([(True, True), (True, False), (False, False)]) == pytest.approx(2 / 3)
    groups, positive = np.array([0, 0, 1, 1, 2]), np.array([True, False, True, False, True])
    assert paired_auc(groups, positive, np.array([2, 1, 5, 5, 0])) == (0.75, 2)
    scores = fitted_scores(np.array([[1.0], [2], [3], [4]]), np.array([1, 0, 1, 0]))
    assert (np.diff(scores) < 0).all()
