"""An episode is a list of actions: the calculus gives back everything else."""

from collections.abc import Sequence

from d2p.budget import UNLIMITED, Budget
from d2p.calculus.checker import check_proof
from d2p.calculus.kernel import Kernel
from d2p.calculus.matrix import Matrix
from d2p.calculus.proof import Proof
from d2p.calculus.state import State


def checked_proof(matrix: Matrix, actions: Sequence[int], budget: Budget = UNLIMITED) -> Proof:
    """The only way from a planner's actions to a proof."""
    kernel = Kernel(matrix)
    for action in actions:
        budget.check_time()
        kernel.step(action)
    proof = kernel.tableau()
    check_proof(proof, budget)
    return proof


def states_along(matrix: Matrix, actions: Sequence[int], first: int = 0) -> list[State]:
    """The state after `first` actions, and after each later one."""
    kernel = Kernel(matrix)
    kernel.go_to(actions[:first])
    states = [kernel.state()]
    for action in actions[first:]:
        kernel.step(action)
        states.append(kernel.state())
    return states


def goal_origins(matrix: Matrix, proof: Proof) -> list[int]:
    """For each action after the start, the literal of the matrix whose instance it works on."""
    return [
        matrix.literals_of(proof.steps[step.goal.step].clause)[step.goal.place]
        for step in proof.steps
        if step.goal is not None and step.rule != "lemma"
    ]
