"""Every planner, by name. A planner's code is imported only when it is used, so `--help` needs no kernel."""

from pkgutil import resolve_name
from typing import TYPE_CHECKING, NamedTuple

from d2p.errors import InputError

if TYPE_CHECKING:
    from d2p.engines.interface import Strategies


class AutoShare(NamedTuple):
    """A planner's part in `auto`. Weights and delays are as a `Strategy`'s."""

    weight: float | None  # For all its strategies together. With None, each keeps its own.
    delay: float = 0.0
    on_selections: bool = False  # With many axioms, it also searches selections of them.
    delay_per_cell: float = 0.0  # A large problem takes its network long to read, so it then joins later.


class PlannerEntry(NamedTuple):
    about: str
    function: str  # It lists the planner's strategies for a problem.
    takes: tuple[str, ...] = ()  # Of what not every planner takes.
    in_auto: AutoShare | None = None

    @property
    def strategies(self) -> Strategies:
        return resolve_name(f"d2p.{self.function}")


_ACTOR = ("model", "world model")
_TREE = (*_ACTOR, "selection", "exploration")
PLANNERS = {
    "auto": PlannerEntry(
        "the portfolio of the next five", "search.portfolio:auto", ("model", "workers", "settings")
    ),
    # It leads `auto`, since it is the best at first and its proofs are short.
    "priced": PlannerEntry(
        "tableau search, on prices that the model sets once",
        "engines.tableau.strategies:priced",
        ("model",),
        AutoShare(0.05, 0, on_selections=True, delay_per_cell=400),
    ),
    "paths": PlannerEntry(
        "SAT-guided instantiation, on the model's prices",
        "engines.instantiation.strategies:strategies",
        ("model", "workers"),
        AutoShare(None, 40_000, on_selections=True),
    ),
    "saturation": PlannerEntry(
        "superposition with rewriting and subsumption",
        "engines.saturation.strategies:strategies",
        ("model", "workers"),
        AutoShare(None, on_selections=True, delay_per_cell=10),
    ),
    "unguided": PlannerEntry(
        "tableau search with no model",
        "engines.tableau.strategies:unguided",
        ("settings",),
        AutoShare(0.1, 40_000),
    ),
    "countermodels": PlannerEntry(
        "the finite model finder", "engines.finite_models.engine:strategies", (), AutoShare(0.3, 100_000)
    ),
    "leancop": PlannerEntry("leanCoP in SWI-Prolog", "engines.tableau.prolog.twin:strategies", ("settings",)),
    "greedy": PlannerEntry("the actor's episodes, ε-greedy after the first", "search.neural:greedy", _ACTOR),
    "mcts": PlannerEntry("tree search with the actor and the critic", "search.neural:mcts", _TREE),
    "dream": PlannerEntry(
        "tree search in the latent environment, replayed in the real one", "search.neural:dream", _TREE
    ),
    "optimistic": PlannerEntry(
        "optimistic Q-learning over whole episodes, with no model",
        "search.optimistic:strategies",
        ("bonus", "horizon"),
    ),
}


def entry_of(planner: str) -> PlannerEntry:
    if planner not in PLANNERS:
        raise InputError(f"there is no planner {planner}; choose from {', '.join(PLANNERS)}")
    return PLANNERS[planner]


def takers_of(option: str) -> list[str]:
    return [name for name, entry in PLANNERS.items() if option in entry.takes]


def abouts() -> dict[str, str]:
    return {name: entry.about for name, entry in PLANNERS.items()}
