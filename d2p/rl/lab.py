"""Small experiments on the ideas that D2P is built from. Each returns the rows of a table."""

from collections.abc import Callable
from typing import Any

import numpy as np

from d2p.rl.bandits import epsilon_greedy, regret, upper_confidence
from d2p.rl.tabular import Corridor, q_learning, value_iteration

Rows = list[dict[str, Any]]


def bandits(seed: int) -> Rows:
    """Regret on five arms: it grows in step with time unless exploration fades."""
    rng, arm_means = np.random.default_rng(seed), np.linspace(0, 1, 5)
    rules = {"greedy": epsilon_greedy(0), "ε-greedy, 0.1": epsilon_greedy(0.1), "UCB": upper_confidence}
    return [
        {"rule": name}
        | {f"regret after {n}": round(regret(rule, arm_means, n, 100, rng), 1) for n in (1000, 10000)}
        for name, rule in rules.items()
    ]


def tabular(seed: int) -> Rows:
    """Optimism finds a distant reward that random exploration misses."""
    corridor, rng, rows = Corridor(18), np.random.default_rng(seed), []
    best = value_iteration(corridor)[0].max()
    for name, initial, epsilon in (("ε-greedy Q-learning", 0.0, 0.1), ("optimistic Q-learning", 1.0, 0.0)):
        values, rewards = q_learning(corridor, 20_000, initial, epsilon, rng)
        rows.append(
            {
                "method": name,
                "rewards": rewards,
                "start value": round(values[0].max(), 3),
                "true": round(best, 3),
            }
        )
    return rows


def policy_gradient(seed: int) -> Rows:
    """The actor-critic of the dreams, on the corridor, with returns from one step to whole episodes."""
    import torch  # The other experiments need not wait for it.

    from d2p.rl.returns import actor_loss, lambda_returns

    corridor, walkers, horizon, rows = Corridor(6), 32, 12, []
    outcomes = torch.tensor([[corridor.step(cell, a) for a in (0, 1)] for cell in range(corridor.length)])
    for trace in (0.0, 0.9, 1.0):
        draws = torch.Generator().manual_seed(seed)
        logits, values = (
            torch.zeros(corridor.length, 2, requires_grad=True),
            torch.zeros(corridor.length, requires_grad=True),
        )
        optimiser, row = torch.optim.Adam([logits, values], 0.05), dict[str, Any]({"λ": trace})
        for update in range(1, 101):
            walk, taken = [torch.zeros(walkers, dtype=torch.long)], []
            for _ in range(horizon):
                taken.append(torch.multinomial(logits[walk[-1]].softmax(1), 1, generator=draws)[:, 0])
                walk.append(outcomes[walk[-1], taken[-1], 0].long())
            cells, actions = torch.stack(walk), torch.stack(taken)
            rewards, finished = outcomes[cells[:-1], actions, 1:].unbind(-1)
            returns = lambda_returns(
                rewards, corridor.discount * (1 - finished), values[cells].detach(), trace
            )
            errors = (returns - values[cells[:-1]]).flatten()
            loss = actor_loss(logits[cells[:-1].flatten()].log_softmax(1), actions.flatten(), errors, 0.001)
            optimiser.zero_grad()
            (loss + errors.square().mean()).backward()
            optimiser.step()
            if update in (1, 25, 100):
                row[f"rewards a walk, update {update}"] = round(rewards.sum().item() / walkers, 2)
        rows.append(row)
    return rows


EXPERIMENTS: dict[str, Callable[[int], Rows]] = {
    "bandits": bandits,
    "tabular": tabular,
    "policy-gradient": policy_gradient,
}
