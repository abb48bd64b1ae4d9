"""Harder problems from a library's own: each theorem stays a theorem.

    unfolding   an axiom that the set also proves gives way to that problem's axioms, so the proof is longer
    padding     axioms of other problems on the same symbols are added, as real problems have them

Formulas with the same name are taken to be the same. Axioms that many problems use are background
knowledge, and are drawn more often.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from random import Random
from typing import NamedTuple

from d2p.errors import D2PError, InputError
from d2p.logic.problem import Problem, Statement, load
from d2p.logic.scanner import tokens_of

_MOST_UNFOLDED, _MOST_EXTRA = 4, 80
_MOST_RIVALS = 300  # Candidates looked at for each symbol.
_NEW_SYMBOL_WEIGHT = 0.03
_WAVES = 3


class _Formula(NamedTuple):
    line: str
    symbols: frozenset[str]


def _formula(statement: Statement) -> _Formula:
    words = frozenset(token for token in tokens_of(statement.text) if "a" <= token < "{" or token[0] == "'")
    return _Formula(repr(statement), words)


class Library:
    """The formulas of some problems. Typed problems, and files that cannot be read, add nothing."""

    def __init__(self, files: Iterable[Path]) -> None:
        self._uses = Counter[str]()
        self._axioms: dict[str, _Formula] = {}
        self._premises: dict[str, list[str]] = {}
        for file in files:
            try:
                problem = load(file)
            except D2PError:
                continue
            if problem.declarations:
                continue
            axioms = [statement for statement in problem.statements if statement.role == "axiom"]
            self._uses.update(axiom.name for axiom in axioms)
            self._axioms |= {
                axiom.name: _formula(axiom) for axiom in axioms if axiom.name not in self._axioms
            }
            if len(problem.conjectures) == 1 and len(axioms) + 1 == len(problem.statements):
                self._premises[problem.conjectures[0].name] = [axiom.name for axiom in axioms]
        spread = Counter(symbol for axiom in self._axioms.values() for symbol in axiom.symbols)
        self._filed: dict[str, list[str]] = defaultdict(list)  # Each axiom under its two rarest symbols.
        for name, _ in self._uses.most_common():
            for symbol in sorted(self._axioms[name].symbols, key=lambda symbol: (spread[symbol], symbol))[:2]:
                self._filed[symbol].append(name)

    def hardened(self, problem: Problem, rng: Random) -> str:
        """As TPTP, in a shuffled order. A typed problem stays as it is: others' axioms may not fit it."""
        if problem.declarations:
            return "".join(f"{statement!r}\n" for statement in problem.statements)
        formulas = {statement.name: _formula(statement) for statement in problem.statements}
        lemmas = [s.name for s in problem.statements if s.role == "axiom" and s.name in self._premises]
        barred = set[str]()
        for _ in range(rng.randint(0, _MOST_UNFOLDED)):
            if not lemmas:
                break
            lemma = lemmas.pop(rng.randrange(len(lemmas)))
            del formulas[lemma]
            barred.add(lemma)
            for name in self._premises[lemma]:
                if name not in formulas:
                    formulas[name] = self._axioms[name]
                    lemmas += [name] if name in self._premises and name not in barred else []
        self._pad(formulas, barred, len(formulas) + rng.randint(0, _MOST_EXTRA), rng)
        return "".join(f"{formula.line}\n" for formula in rng.sample(list(formulas.values()), len(formulas)))

    def _pad(self, formulas: dict[str, _Formula], barred: set[str], wanted: int, rng: Random) -> None:
        symbols = set[str]().union(*[formula.symbols for formula in formulas.values()])
        for waves_left in range(_WAVES, 0, -1):
            waits = {
                name: rng.expovariate(weight)
                for name, weight in self._candidates(symbols)
                if name not in formulas and name not in barred
            }
            for name in sorted(waits, key=waits.__getitem__)[: (wanted - len(formulas)) // waves_left]:
                formulas[name] = self._axioms[name]
                symbols |= formulas[name].symbols

    def _candidates(self, symbols: set[str]) -> Iterator[tuple[str, float]]:
        for symbol in sorted(symbols):
            for name in self._filed[symbol][:_MOST_RIVALS]:
                if (new := len(self._axioms[name].symbols - symbols)) <= 1:
                    yield name, self._uses[name] * _NEW_SYMBOL_WEIGHT**new


def write_hardened(problems: dict[str, Path], others: Iterable[Path], seed: int, folder: Path) -> None:
    """Axioms come from the problems themselves, and from the `others`."""
    if folder.exists() and (folder.is_file() or any(folder.iterdir())):
        raise InputError(f"{folder} is not an empty folder; choose another name")
    for name, file in problems.items():
        if load(file).declarations:
            raise InputError(f"{name} is typed, and only problems in FOF and CNF can be hardened")
    library, rng = Library([*others, *problems.values()]), Random(seed)
    for name, file in problems.items():
        (written := folder / f"{name}.p").parent.mkdir(parents=True, exist_ok=True)
        written.write_text(library.hardened(load(file), rng), "utf-8")
