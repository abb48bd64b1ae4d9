"""The literals of a printed proof, over the symbols of its clausal form."""

from functools import cache

from d2p.errors import ProofRejected
from d2p.logic.clauses import TRANSLATIONS, ClausalForm, clausal_form
from d2p.logic.parser import FormulaParser
from d2p.logic.problem import Problem
from d2p.logic.scanner import Scanner, tokens_of
from d2p.logic.selections import without_selection
from d2p.logic.terms import EQUALITY, Literal, Signature


def form_named(problem: Problem, translation: str) -> ClausalForm:
    if not isinstance(translation, str) or without_selection(translation) not in TRANSLATIONS:
        raise ProofRejected(f"there is no clausal form called {translation}")
    return clausal_form(problem, translation)


class _NumberedVariables(FormulaParser):
    """X7 is variable 7 wherever it stands, as `tptp_variable` writes it."""

    def _bind(self, name: str) -> None:
        if name[0] != "X" or not name[1:].isdigit() or name[1] == "0" or len(name) > 10:
            raise ProofRejected(f"a proof's variables are X1, X2 and so on, not {name[:40]}")
        self._scope[name] = -int(name[1:])


class LiteralReader:
    """Reads each text once, since long proofs repeat their literals. Use it under `deep_recursion`."""

    def __init__(self, signature: Signature) -> None:
        self._signature, self._known = signature.copy(), len(signature.symbols)
        self.literal, self._parsed = cache(self._literal), cache(self._parse)

    def clause(self, tokens: list[str]) -> tuple[Literal, ...]:
        if tokens == ["$false"]:
            return ()
        literals, start, tokens = list[Literal](), 0, [*tokens, "|"]
        while start < len(tokens):
            end = tokens.index("|", start)
            literals.append(self._of_tokens(tokens[start:end]))
            start = end + 1
        return tuple(literals)

    def _literal(self, text: str) -> Literal:
        return self._of_tokens(tokens_of(text))

    def _of_tokens(self, tokens: list[str]) -> Literal:
        """The sides of an equation are read apart, since a chain repeats them."""
        for sign in ("=", "!="):
            if sign in tokens:
                place = tokens.index(sign)
                left, right = (
                    self._parsed(f"X1 = {' '.join(side)}").atom[2:]
                    for side in (tokens[:place], tokens[place + 1 :])
                )
                return Literal(sign == "=", (EQUALITY, *left, *right))
        return self._parsed(" ".join(tokens))

    def _parse(self, text: str) -> Literal:
        scanner = Scanner(text, "a literal of the proof")
        literals = _NumberedVariables(scanner, self._signature, "proof").literals()
        if scanner.token or len(literals) != 1:
            raise ProofRejected(f"{text[:80]!r} is not one literal")
        for name, arity, _ in self._signature.symbols[self._known :]:
            raise ProofRejected(f"the problem has no symbol {name} with {arity} arguments")
        return literals[0]
