"""Long jobs are generators, which pause often to say how many inferences they have spent."""

from collections.abc import Generator

type Work[Result] = Generator[int, None, Result]

# An inference is the time that it takes to give the SAT solver one literal. Other work is charged to match.
INFERENCES_PER_FLAT_LITERAL = 60  # For one pass of Python over it.
INFERENCES_PER_CALL = 100  # Of the solver, or of a few numpy functions.
