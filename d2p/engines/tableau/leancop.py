"""leanCoP's own search on the compiled rules: it finds the Prolog twin's proof, step for step."""

import numpy as np

from d2p.budget import Budget
from d2p.engines.interface import InSequence, Setup, Strategy
from d2p.engines.tableau.backtracking import FULL_CUT, NO_CUT, Choices, Pruning
from d2p.engines.tableau.deepening import LAST_BOUND, Deepening, DeepeningParameters
from d2p.engines.tableau.leancop_settings import LeancopSettings
from d2p.engines.tableau.matrix import Matrix


def _parameters(matrix: Matrix, settings: LeancopSettings) -> DeepeningParameters:
    """Every price is 1, so the bound is a limit on the path's length."""
    from_conjecture = settings.conj and matrix.from_conjecture.any()
    candidates = np.flatnonzero(matrix.from_conjecture if from_conjecture else matrix.all_negative)
    starts = (candidates[:1] if settings.scut else candidates).astype(np.int32)
    is_ground = matrix.code.clauses["variables"][matrix.code.literals["clause"]] == 0
    ones = np.ones(len(matrix.targets), np.float32)
    choices = Choices(
        starts, np.ones(len(starts), np.float32), matrix.targets, ones, 0 * ones, is_ground[matrix.targets]
    )
    return DeepeningParameters(
        choices,
        Pruning(FULL_CUT if settings.cut else NO_CUT, as_leancop=True),
        last_bound=settings.comp or LAST_BOUND,
        starts_everywhere=not (settings.conj or settings.scut),
    )


def strategies(matrix: Matrix, setup: Setup, _: Budget) -> list[Strategy]:
    first = setup.settings or LeancopSettings()
    passes = [first, LeancopSettings()] if first.comp else [first]

    def start(_: Budget) -> InSequence:
        return InSequence(
            Deepening(matrix, _parameters(matrix, one), setup.records, most_rows=setup.most_rows)
            for one in passes
        )

    return [Strategy("leancop", start)]
