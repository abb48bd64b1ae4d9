"""The real calculus as a world for MCTS."""

from collections.abc import Sequence

from d2p.budget import Budget
from d2p.engines.interface import Judge, Judgement
from d2p.engines.tableau.state import State, Stepper
from d2p.errors import LimitExceeded
from d2p.search.mcts.tree import Leaf


def uniform_judge(states: Sequence[State]) -> list[Judgement]:
    """No model: every legal action is as likely, and every open state as good."""
    return [({action: 1 / len(state.legal) for action in state.legal}, 0.5) for state in states]


class RealSimulator:
    """A node's state is the list of actions that lead to it."""

    def __init__(self, stepper: Stepper, judge: Judge, budget: Budget, start: Sequence[int] = ()) -> None:
        self._stepper, self._judge, self._budget, self._start = stepper, judge, budget, list(start)

    def root(self) -> Leaf:
        self._stepper.go_to(self._start)
        state = self._stepper.state()
        priors, value = self._judge([state])[0]
        return Leaf(self._start, priors, value, state.proved, bool(state.legal and not priors))

    def step(self, moves: Sequence[tuple[list[int], int]]) -> list[Leaf]:
        states = []
        for actions, action in moves:
            self._stepper.go_to(actions)
            states.append(step_within(self._stepper, action, self._budget))
        return [
            Leaf([*actions, action], *judgement, state.proved, is_too_large(state, judgement[0]))
            for (actions, action), state, judgement in zip(moves, states, self._judge(states), strict=True)
        ]

    def real_steps(self, actions: list[int]) -> tuple[int, bool]:
        return len(actions), True


def is_too_large(state: State, priors: dict[int, float]) -> bool:
    """Whether a state that `step_within` gave was too large to write out, or for its judge."""
    return not (priors or state.proved) and bool(state.legal or not state.slots)


def step_within(stepper: Stepper, action: int, budget: Budget) -> State:
    """Steps, and charges the budget. A state too large to write out offers no action."""
    before = stepper.inferences
    stepper.step(action)
    budget.inferences += stepper.inferences - before
    try:
        return stepper.state()
    except LimitExceeded:
        return State((), (), False, ())
