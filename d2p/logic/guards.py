"""Sorts, in clauses that have none. A variable is guarded only where it is a side of a positive equation.

    X = t ∨ C, with X of sort s   ⟶   ¬is_s(X) ∨ X = t ∨ C
    f returns sort s              ⟶   is_s(f(X₁, …, Xₙ))

No other literal can limit how many elements a sort has. So a sort with no such equation adds nothing, and
neither does a problem with one sort. proof/sort_checker.py says why no refutation is wrong. None is lost: in
a model of these clauses, a sort is what its guard holds of, or everything if it has no guard.
"""

from collections.abc import Iterator, Mapping, Sequence

from d2p.logic.problem import Statement
from d2p.logic.scanner import unquoted
from d2p.logic.terms import EQUALITY, INDIVIDUALS, Literal, Origin, Signature, sides_of

Sources = tuple[Statement, ...]


class Guards:
    def __init__(self, signature: Signature, statements: Sequence[Statement]) -> None:
        self._signature, self._own = signature, len(signature.symbols)
        declarations = [statement for statement in statements if statement.declares]
        self._declared = {(s.declares, s.declares_sort): (s,) for s in reversed(declarations)}
        self._first_use: dict[int, Sources] = {}

    def guarded(self, literals: list[Literal], sorts: Mapping[int, str], sources: Sources) -> list[Literal]:
        equations = [atom for positive, atom in literals if positive and atom[0] == EQUALITY]
        bare = {
            side[0]: None for atom in equations for side in sides_of(atom, self._signature) if side[0] < 0
        }
        literals = literals + [Literal(False, (self._guard(sorts[variable]), variable)) for variable in bare]
        for _, atom in literals:
            for token in atom:
                self._first_use.setdefault(token, sources)
        return literals

    def memberships(self) -> Iterator[tuple[list[Literal], Sources]]:
        """Each comes from its symbol's declaration, or else from the formula that first uses the symbol."""
        signature, empty = self._signature, dict(self._signature.guards)
        for symbol, (*arguments, sort) in signature.types.items():
            if sort in signature.guards and (symbol < self._own or symbol in self._first_use):
                empty.pop(sort, None)
                atom = (signature.guards[sort], symbol, *range(-1, ~len(arguments), -1))
                declaration = symbol < self._own and self._declared.get(
                    (signature.symbols[symbol].name, False)
                )
                yield (
                    [Literal(True, atom)],
                    declaration or self._first_use.get(symbol) or self._first_use[atom[0]],
                )
        for sort, guard in empty.items():
            member = signature.invent(Origin.SKOLEM, 0, 0)
            signature.types[member] = (sort,)
            yield [Literal(True, (guard, member))], self._declared.get((sort, True)) or self._first_use[guard]

    def _guard(self, sort: str) -> int:
        """To the engines it is one more predicate of the problem: a model has to say where it holds."""
        signature = self._signature
        if sort not in signature.guards:
            stem = "is_" + ("individual" if sort == INDIVIDUALS else sort[1:-1] if sort[0] == "'" else sort)
            while signature.has_name(name := unquoted(f"'{stem}'")):
                stem += "_"
            signature.guards[sort] = signature.number(name, 1, True)
        return signature.guards[sort]
