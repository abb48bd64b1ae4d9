"""The benchmark's inputs. No model was trained on them, and no search tuned to them."""

import json
import re
from collections.abc import Callable
from functools import partial
from pathlib import Path
from random import Random
from typing import NamedTuple

import d2p
from d2p.data.generators import write_generated
from d2p.logic.converting import as_understood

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

    def file(self, kind: str) -> Path:
        """One of `_WRITERS`."""
        return self.folder / f"{kind}-{self.size}.p"

    @property
    def goals(self) -> list[str]:
        """Over the file `theory`."""
        return [f"fof(g, conjecture, man(c{n}) => mortal(c{n}))." for n in range(self.size)]

    @property
    def requests(self) -> str:
        return "".join(json.dumps({"goal": goal}) + "\n" for goal in self.goals)

    @property
    def lemma(self) -> str:
        """Halfway along the route."""
        return f"at{self.size}(home, town{self.size})"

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
        for kind, writer in _WRITERS.items():
            self.file(kind).write_text(writer(self.size), "utf-8")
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


def _textbook(size: int) -> str:
    """The route, as a book has it."""
    problem = d2p.parse(route(2 * size))
    *axioms, goal = as_understood(problem)
    return "\n".join([*[axiom.formula for axiom in axioms], f"arrival: ⊢ {goal.formula}"])


def _typed(size: int) -> str:
    """The route, with a sort for people and one for places."""
    text, types = route(2 * size), {"at": "(person * place) > $o", "road": "(place * place) > $o"}
    types |= {"sails": types["at"], "lost": types["at"], "calm": "place > $o", "sailor": "person > $o"}
    types |= {"home": "person"} | dict.fromkeys(["town", "port", "island"], "place")
    names = dict.fromkeys(re.findall(rf"\b(({'|'.join(types)})[0-9]*)\b", text))
    declared = ["person: $tType", "place: $tType", *[f"{name}: {types[stem]}" for name, stem in names]]
    text = re.sub(r"[PXY](?=[,XY]*\])", lambda v: f"{v[0]}: {'person' if v[0] == 'P' else 'place'}", text)
    return "".join(f"tff(t{n}, type, {one}).\n" for n, one in enumerate(declared)) + text.replace(
        "fof", "tff"
    )


def _question(size: int) -> str:
    """Where the route ends."""
    return re.sub(r"conjecture, (at\d+).*", r"question, ?[X]: \1(home, X)).", route(2 * size))


def _countermodel(size: int) -> str:
    """The route, less its last road."""
    return route(2 * size).replace(f"(town{2 * size - 1}, town", f"(port{2 * size - 1}, town")


def _theory(size: int) -> str:
    """Of 100 axioms for each unit of size. Only one is about men."""
    pick = partial(Random(_UNSEEN_SEED).randrange, 25 * size)
    rules = [
        f"![X,Y]: ((p{pick()}(X,Y) & q{pick()}(X)) => p{pick()}(f{pick()}(X),Y))"
        for _ in range(100 * size - 1)
    ]
    return "".join(
        f"fof(a{n}, axiom, {rule}).\n" for n, rule in enumerate([*rules, "![X]: (man(X) => mortal(X))"])
    )


def _large(size: int) -> str:
    return _theory(size) + "fof(fact, axiom, man(socrates)). fof(arrival, conjecture, mortal(socrates))."


_WRITERS: dict[str, Callable[[int], str]] = {
    writer.__name__[1:]: writer for writer in (_textbook, _typed, _question, _countermodel, _theory, _large)
}
