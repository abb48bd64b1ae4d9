"""Episodes played by an ε-greedy policy, several in step so that the model sees them as a batch."""

from collections.abc import Callable, Sequence

import numpy as np

from d2p.budget import Budget
from d2p.engines.interface import Judge, Judgement
from d2p.engines.tableau.state import State, Stepper
from d2p.model.world.encoded_batch import fits
from d2p.search.mcts.real import step_within, uniform_judge

STEP_LIMIT = 48

# Judges the states of the steppers with these indices.
EpisodeJudge = Callable[[list[int], list[State]], list[Judgement]]


def for_one_problem(judge: Judge) -> EpisodeJudge:
    """For episodes of one problem."""
    return lambda _, states: judge(states)


def judge_at_random(_: Sequence[int], states: Sequence[State]) -> list[Judgement]:
    judgements = uniform_judge(states)
    return [j if fits(state) else ({}, 0.0) for state, j in zip(states, judgements, strict=True)]


def play(
    steppers: Sequence[Stepper],
    judge: EpisodeJudge,
    epsilons: Sequence[float],
    rng: np.random.Generator,
    budget: Budget,
    step_limit: int = STEP_LIMIT,
) -> None:
    """Leaves each stepper at the end of its episode."""
    states = {index: stepper.state() for index, stepper in enumerate(steppers)}
    for _ in range(step_limit):
        budget.check_time()
        judgements = judge(list(states), list(states.values()))
        for index, (priors, _) in zip(list(states), judgements, strict=True):
            if not priors or budget.inferences_left <= 0:
                del states[index]
                continue
            actions = list(priors)
            explores = rng.random() < epsilons[index]
            action = actions[rng.integers(len(actions))] if explores else max(actions, key=priors.__getitem__)
            states[index] = step_within(steppers[index], action, budget)
        if not states:
            return
