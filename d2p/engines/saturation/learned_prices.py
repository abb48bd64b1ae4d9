"""A clause's price by the vectors that the model set for the problem. `ClausePrices` has the formula."""

import math

import numpy as np

from d2p.engines.clause_set import ClauseSet
from d2p.engines.prices import CLAUSE_FEATURES, CLAUSE_WIDTH, ClausePrices
from d2p.engines.records import Records
from d2p.engines.saturation.state import COPY, NEW, POSITIVE, RESOLUTION, SUPERPOSITION, Saturation
from d2p.logic.terms import EQUALITY
from d2p.system.compiled import inlined, subroutine

# As `describe` writes them.
FEATURE_NAMES = (
    *("any clause", "its size", "its literals", "its positive literals", "its distinct variables"),
    *("being ground", "its depth", "coming from the goal", "its larger sides", "its parent's size"),
    *("its repeated variables", "being an input", "coming by superposition", "coming by resolution"),
)


def plain_clause_prices(clause_set: ClauseSet) -> ClausePrices:
    """A clause's price is its number of symbols. They use only the first place of each vector."""
    rows = 2 * (1 + len(clause_set.arities)), len(clause_set.code.clauses), CLAUSE_FEATURES
    symbols, clauses, features = (np.zeros((count, CLAUSE_WIDTH), np.float32) for count in rows)
    symbols[:, 0] = 1
    return ClausePrices(symbols, clauses, features, np.eye(CLAUSE_WIDTH, dtype=np.float32)[0])


@inlined
def lineage_of(s: Saturation, inference: Records) -> tuple[int, bool]:
    """Its conclusion's depth, and whether that comes from the goal."""
    one, other = s.clauses[inference.clause], s.clauses[inference.other]
    return max(one.depth, other.depth) + (inference.rule != COPY), one.is_from_goal + other.is_from_goal > 0


@subroutine
def describe(s: Saturation, inference: Records) -> None:
    """The new clause's features, in the row that it would get."""
    literals = positives = variables = distinct = larger = 0
    literal = NEW
    s.naming += 1
    while literal < s.new_end:
        end = s.cells[literal].end
        for cell in range(literal, end):
            if s.cells[cell].token < 0:
                variables, distinct = variables + 1, distinct + (s.named[~s.cells[cell].token] != s.naming)
                s.named[~s.cells[cell].token] = s.naming
        right = s.cells[literal + 2].end if s.cells[literal + 1].token == EQUALITY else end
        larger += max(right - literal - 2, end - right)
        literal, literals, positives = end, literals + 1, positives + (s.cells[literal].token == POSITIVE)
    (depth, is_from_goal), size, row = lineage_of(s, inference), s.new_end - NEW, s.features[s.clauses_used]
    parents = s.clauses[inference.clause].end - s.clauses[inference.clause].first
    row[0], row[1], row[2], row[3] = 1, math.log1p(size), math.log1p(literals), math.log1p(positives)
    row[4], row[5], row[6], row[7] = math.log1p(distinct), variables == 0, math.log1p(depth), is_from_goal
    row[8], row[9], row[10] = larger / 8, math.log1p(parents), (variables - distinct) / 8
    row[11], row[12], row[13] = depth == 0, inference.rule == SUPERPOSITION, inference.rule == RESOLUTION


@inlined
def symbol_row(token: int, sign: int) -> int:
    """Of `ClausePrices.symbols`. It takes arrays too."""
    return 2 * (token >= 0) * (token + 1) + (sign & 1)


@subroutine
def inherit_vector(s: Saturation, inference: Records) -> None:
    own, vectors = s.clauses_used, s.clause_vectors
    for place in range(CLAUSE_WIDTH):
        vectors[own, place] = (vectors[inference.clause, place] + vectors[inference.other, place]) / 2


@subroutine
def learned_price(s: Saturation, inference: Records) -> float:
    describe(s, inference)
    inherit_vector(s, inference)
    hidden, literal, price = s.clause_vectors[s.clauses_used], NEW, 0.0
    for feature in range(CLAUSE_FEATURES):
        amount, vector = s.features[s.clauses_used, feature], s.feature_vectors[feature]
        for place in range(CLAUSE_WIDTH):
            hidden[place] += amount * vector[place]
    while literal < s.new_end:
        for cell in range(literal + 1, s.cells[literal].end):
            vector = s.symbol_vectors[symbol_row(s.cells[cell].token, s.cells[literal].token)]
            for place in range(CLAUSE_WIDTH):
                hidden[place] += vector[place]
        literal = s.cells[literal].end
    for place in range(CLAUSE_WIDTH):
        price += max(hidden[place], 0) * s.output[place]
    s.work += 60 + 3 * (s.new_end - NEW)
    return price
