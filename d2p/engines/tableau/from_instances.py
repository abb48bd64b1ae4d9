"""From unsatisfiable ground instances to a connection tableau, without search.

Suppose that some instances allow the path, but not the path and the goal. Those without ¬goal allow both.
Add the others one by one: the first that tips the balance extends the goal, and the same then holds
for each of its other literals, with fewer instances.
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from d2p.budget import Budget
from d2p.engines.propositional.ground import GroundClause, Instance, Selectable, numbered
from d2p.engines.tableau.kernel import Kernel
from d2p.engines.tableau.layout import ROOT
from d2p.engines.tableau.matrix import Matrix
from d2p.errors import LimitExceeded
from d2p.logic.formulas import deep_recursion

MAX_STEPS = 50_000
MAX_INSTANCES = 1_500  # The work grows with their square.
LONGEST_PURE = 100  # Up to this size a tableau is built by leanCoP's rules alone.
_TRIES = 4
_TOO_LONG = f"no tableau of up to {MAX_STEPS:,} steps was found for it"
_MOST_INFERENCES = 3_000_000


class Subproof(NamedTuple):
    instance: GroundClause
    entry: int
    below: list[Subproof | None]  # By place. None where the opposite literal is on the path.
    needs: frozenset[int]  # The path literals that it reduces with.
    goals: frozenset[int]  # With their opposites: under a path with one of these, it is not regular.
    size: int


def actions_from(
    matrix: Matrix, instances: Sequence[Instance], budget: Budget, longest_pure: int = LONGEST_PURE
) -> list[int] | None:
    """None if the instances are satisfiable. Raises LimitExceeded if the tableau would be too large."""
    clauses = numbered(instances)
    core = [clauses[place] for place in Selectable(clauses, budget).few_that_suffice()]
    if len(core) > MAX_INSTANCES:
        raise LimitExceeded(f"a tableau is built from up to {MAX_INSTANCES:,} instances of clauses")
    return (
        _actions_of(matrix, _TableauPlan(core, budget).tableau(matrix), budget, longest_pure)
        if core
        else None
    )


class _TableauPlan:
    def __init__(self, clauses: Sequence[GroundClause], budget: Budget) -> None:
        self._budget, self._selectable = budget, Selectable(clauses, budget)
        self._instances, self._stop = self._selectable.clauses, budget.inferences + _MOST_INFERENCES
        self._known: dict[int, list[Subproof]] = {}

    def tableau(self, matrix: Matrix) -> Subproof:
        starts, selectors = set(matrix.start_clauses.tolist()), list(self._instances)
        candidates = [selector for selector in selectors if self._instances[selector].clause in starts]
        candidates.sort(key=lambda selector: bool(matrix.from_conjecture[self._instances[selector].clause]))
        selector, others = self._tipping(selectors, candidates, [])
        with deep_recursion():
            return self._extend(selector, -1, others, [])

    def _core(self, selectors: list[int], path: list[int]) -> list[int] | None:
        if self._budget.inferences > self._stop:
            raise LimitExceeded(_TOO_LONG)
        return self._selectable.core(selectors, path)

    def _tipping(self, selectors: list[int], candidates: list[int], path: list[int]) -> tuple[int, list[int]]:
        others = sorted(set(selectors).difference(candidates))
        for candidate in candidates[:-1]:
            if (core := self._core([*others, candidate], path)) is not None:
                return candidate, [selector for selector in core if selector != candidate]
            others.append(candidate)
        return candidates[-1], others

    def _extend(self, selector: int, entry: int, selectors: list[int], path: list[int]) -> Subproof:
        instance = self._instances[selector]
        below = [
            None if -literal in path else self._close(literal, selectors, path)
            for literal in instance.literals
        ]
        proofs = [proof for proof in below if proof]
        needs = frozenset(-literal for literal in instance.literals if -literal in path)
        needs = needs.union(*[proof.needs for proof in proofs]).difference(path[-1:])
        goals = frozenset(sign * goal for goal in path[-1:] for sign in (1, -1)).union(
            *[proof.goals for proof in proofs]
        )
        return Subproof(instance, entry, below, needs, goals, 1 + sum(proof.size for proof in proofs))

    def _close(self, goal: int, selectors: list[int], path: list[int]) -> Subproof:
        known = self._known.setdefault(goal, [])
        if usable := [
            proof for proof in known if proof.needs.issubset(path) and proof.goals.isdisjoint(path)
        ]:
            return min(usable, key=lambda proof: proof.size)
        path = [*path, goal]
        selectors = self._core(selectors, path) or []
        candidates = [selector for selector in selectors if -goal in self._instances[selector].literals]
        candidates.sort(key=lambda selector: len(self._instances[selector].literals))
        selector, others = self._tipping(selectors, candidates, path)
        known.append(self._extend(selector, self._instances[selector].literals.index(-goal), others, path))
        return known[-1]


def _actions_of(matrix: Matrix, start: Subproof, budget: Budget, longest_pure: int) -> list[int]:
    """Builds the tableau in the real calculus, whose unifiers may be more general."""
    kernel, firsts = Kernel(matrix), matrix.code.clauses["first"].tolist()
    kernel.step(matrix.first_start + start.instance.clause)
    # By node: its subproof, and the ground literals of its children's path with their depths.
    branch: list[tuple[int, Subproof, int]] = [(ROOT, start, 0)]
    depths: dict[int, int] = {}
    closed, reuses = defaultdict[int, list[int]](list), start.size > longest_pure
    while not kernel.proved:
        budget.check_time()
        if kernel.inferences > MAX_STEPS:
            raise LimitExceeded(_TOO_LONG)
        node = kernel.size
        literal, parent, *_ = kernel.node(node)
        while branch[-1][0] != parent:
            del depths[branch.pop()[2]]
        above = branch[-1][1]
        place = literal - firsts[above.instance.clause]
        goal, proof = above.instance.literals[place], above.below[place]
        if proof is None:
            kernel.step(matrix.first_reduction + len(branch) - 1 - depths[-goal])
        elif not (reuses and proof.size > 1 and any(kernel.try_step(~n) for n in closed[goal][:-_TRIES:-1])):
            closed[goal].append(node)
            kernel.step(firsts[proof.instance.clause] + proof.entry)
            depths[goal] = len(branch)
            branch.append((node, proof, goal))
    return kernel.actions
