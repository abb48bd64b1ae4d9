"""What dreams found, as attempts like any planner's."""

from collections.abc import Iterable, Sequence

from d2p.engines.tableau.episodes import checked_proof, goal_origins
from d2p.proof.json_format import printed_as_json
from d2p.training.attempts import Attempt
from d2p.training.replay import ReplayBuffer, Solution
from d2p.training.replaying import DreamFindings

DREAMING = "dreaming"


def attempts_of(
    findings: Sequence[DreamFindings], replay: ReplayBuffer, printed: Iterable[str]
) -> list[Attempt]:
    """One for each unsolved problem, and for each shorter proof. The `printed` problems need no text."""
    attempts, printed = [], set(printed)
    for task, proofs, *_ in findings:
        attempt = Attempt(DREAMING, task.key)
        if proofs:
            actions = min([list(line) for line in proofs], key=len)
            proof = checked_proof(task.matrix, actions)
            solution = Solution(actions, goal_origins(task.matrix, proof), DREAMING)
            if replay.is_improved_by(task.key, solution):
                text = "" if attempt.name in printed else printed_as_json(proof)
                attempt = attempt._replace(solution=solution, is_proved=True, printed=text)
                printed.add(attempt.name)
        if attempt.is_proved or task.key not in replay.solutions:
            attempts.append(attempt)
    return attempts
