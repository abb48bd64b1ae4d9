"""The benchmark's inputs. No model was trained on them, and no search tuned to them."""

from pathlib import Path
from typing import NamedTuple

import d2p
from d2p.data.generators import write_generated

WARM_UP, USUAL, LARGE = SIZES = 1, 10, 100
SIMULATIONS, DREAMED_STEPS, INFERENCES = 100, 12, 20_000
_UNSEEN_SEED = 7


class Workload(NamedTuple):
    """Each part grows in proportion to `size`."""

    folder: Path
    size: int

    @property
    def problem(self) -> Path:
        return self.folder / f"route-{self.size}.p"

    @property
    def proof(self) -> Path:
        return self.problem.with_suffix(".tptp")

    @property
    def problems(self) -> Path:
        return self.folder / f"set-{self.size}"

    @property
    def set_size(self) -> int:
        return 10 * self.size

    @property
    def reported(self) -> int:
        return max(1, self.size // 5)

    @property
    def rounds(self) -> int:
        return max(500, 200 * self.size)

    def write(self) -> None:
        self.problem.write_text(route(2 * self.size))
        self.proof.write_text(d2p.format_result(d2p.prove(self.problem, time=60)))
        write_generated("sets", self.set_size, _UNSEEN_SEED, self.problems)


def route(legs: int) -> str:
    """Five formulas and two steps of proof for each leg. Three of the five lead nowhere."""
    formulas = ["at0(home, town0)"]
    for leg in range(legs):
        here, next_ = f"at{leg}", f"at{leg + 1}"
        formulas += [
            f"![P,X,Y]: (({here}(P,X) & road{leg}(X,Y)) => {next_}(P,Y))",
            f"road{leg}(town{leg}, town{leg + 1})",
            f"road{leg}(port{leg}, island{leg})",
            f"![P,X]: ((sails{leg}(P,X) & calm(X)) => ({next_}(P,X) | ?[Y]: lost(P,Y)))",
            f"![P]: (sailor(P) <=> ?[X]: sails{leg}(P,X))",
        ]
    axioms = [f"fof(a{number}, axiom, {formula})." for number, formula in enumerate(formulas)]
    return "\n".join([*axioms, f"fof(arrival, conjecture, at{legs}(home, town{legs})).\n"])
