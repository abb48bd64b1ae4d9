"""The checker's part for sorts. It shares no code with their encoding.

Take any model of the typed clauses, and put its sorts side by side in one domain. Let a symbol read an
argument of the wrong sort as some fixed element of the right one, and let each guard hold of its own sort.
Then every term but a variable has the value that it had. So a typed clause still holds without its sorts, if
each variable that is a side of a positive equation is guarded. And a function's values pass its sort's guard.
"""

from collections.abc import Callable, Collection, Mapping

from d2p.logic.clauses import ClausalForm
from d2p.logic.terms import EQUALITY, Term, sides_of

Literals = frozenset[tuple[bool, Term]]


class SortChecker:
    def __init__(self, form: ClausalForm, introduce: Callable[[Term, set[int], bool], None]) -> None:
        own, self._signature, self._introduce = form.problem.signature, form.signature, introduce
        self.is_needed = len(own.sorts) > 1
        self.returns = {symbol: sorts[-1] for symbol, sorts in own.types.items()}  # And Skolem functions.
        self._guards: dict[int, str] = {}
        for sort, guard in form.signature.guards.items() if self.is_needed else ():
            introduce((guard, -1), set(), True)
            self._guards[guard] = sort

    def is_membership(self, literals: Collection[tuple[bool, Term]]) -> bool:
        """A new constant may be a member too, since no sort is empty."""
        if len(literals) != 1:
            return False
        ((positive, (guard, *term)),) = literals
        if not positive or guard not in self._guards or term[0] < 0:
            return False
        if term[0] not in self.returns:
            self._introduce((term[0],), set(), False)
            self.returns[term[0]] = self._guards[guard]
        return self.returns[term[0]] == self._guards[guard]

    def without_guards(self, literals: Literals) -> Literals:
        if not self._guards:
            return literals
        return frozenset([(sign, atom) for sign, atom in literals if sign or atom[0] not in self._guards])

    def is_guarded(self, literals: Literals, sorts: Mapping[int, str]) -> bool:
        if not self.is_needed:
            return True
        guarded = {(self._guards.get(atom[0]), atom[1:]) for positive, atom in literals if not positive}
        return all(
            side[0] >= 0 or (sorts[side[0]], side) in guarded
            for positive, atom in literals
            if positive and atom[0] == EQUALITY
            for side in sides_of(atom, self._signature)
        )
