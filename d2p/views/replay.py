"""A line of actions told step by step: each goal and unifier as it stood, before later steps bound more."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

from d2p.engines.tableau.episodes import checked_proof
from d2p.engines.tableau.kernel import Kernel
from d2p.engines.tableau.layout import EXTENSION, ROOT, START
from d2p.engines.tableau.matrix import Matrix
from d2p.errors import LimitExceeded
from d2p.logic.notation import MOST_TOKENS, Notation, clipped
from d2p.logic.terms import Literal, Term
from d2p.proof.lemmas import Proof
from d2p.proof.tableau import RULES, Position
from d2p.views.dead_ends import why_stuck

MOST_ACTIONS = 20_000
_LONGEST_CASES = 120


class ToldStep(NamedTuple):
    """Positions refer to `Replay.steps`."""

    rule: str
    actions: int  # How many actions lead here. A lemma takes none.
    sentence: str
    goal: Position | None = None
    partner: Position | None = None  # The literal that the goal connects with, or repeats.
    connection: tuple[str, ...] = ()  # The goal and its partner, before they were unified.
    unifier: tuple[tuple[str, str], ...] = ()
    clause: int | None = None
    literals: tuple[str, ...] = ()
    changes: tuple[tuple[Position, str], ...] = ()  # Earlier literals, as the unifier leaves them.


class ClauseOrigin(NamedTuple):
    name: str
    formula: str
    clause: str


class Replay(NamedTuple):
    steps: list[ToldStep]
    ending: str  # What there is to say if no action is left.
    sources: dict[int, ClauseOrigin]  # By clause.
    proof: Proof | None  # If the steps are a proof. It has passed the checker.

    def actions_at(self, step: int) -> int:
        """For one line: how many actions make its first `step` steps."""
        return self.steps[min(step, len(self.steps)) - 1].actions if step and self.steps else 0

    def step_after(self, actions: int) -> int:
        return sum(step.actions <= actions for step in self.steps)

    def as_json(self) -> dict[str, Any]:
        return {
            "steps": [step._asdict() for step in self.steps],
            "ending": self.ending,
            "sources": {str(clause): source._asdict() for clause, source in self.sources.items()},
        }


def replay_line(matrix: Matrix, actions: Sequence[int], tptp: bool = False) -> Replay:
    """A proof, or an attempt at one."""
    if len(actions) > MOST_ACTIONS:
        raise LimitExceeded(f"a replay takes up to {MOST_ACTIONS:,} actions, and this has {len(actions):,}")
    narrator = Narrator(matrix, tptp)
    narrator.go_to(actions)
    return narrator.replay()


class Narrator(Kernel):
    """The kernel, taking notes. It reads the bindings that the compiled rules made, and makes none."""

    def __init__(self, matrix: Matrix, tptp: bool = False) -> None:
        super().__init__(matrix)
        self.notation = Notation(matrix.signature, tptp)
        self.steps: list[ToldStep] = []  # One for each node of the kernel.
        self._cells: list[tuple[int, int]] = matrix.code.cells[["token", "end"]].tolist()
        self._bindings: dict[int, tuple[int, int]] = {}  # A cell and an offset.
        self._names: dict[int, str] = {}
        self._instance_at: dict[Position, tuple[int, int]] = {}  # Its literal and offset.
        self._showing: dict[int, set[Position]] = defaultdict(set)  # Where each variable is to be seen.

    def try_step(self, action: int) -> bool:
        if not super().try_step(action):
            return False
        for node in range(len(self.steps), self.size):
            self.steps.append(self._tell(node))
        return True

    def ending(self) -> str:
        if self.proved:
            return "Every branch is closed: this is a proof."
        if self.legal_actions():
            return ""
        goal = self._text(self._position(len(self.steps))) if self.actions else None
        return f"Dead end. {why_stuck(self.matrix, self.state(), self.notation, goal)}"

    def replay(self) -> Replay:
        sources = {}
        for index in {step.clause for step in self.steps if step.clause is not None}:
            clause = self.matrix.form.clauses[index]
            formula = "; ".join(self.notation.statement(source.text) for source in clause.sources)
            sources[index] = ClauseOrigin(
                self.notation.origin(clause), formula, self.notation.clause(clause.literals)
            )
        proof = checked_proof(self.matrix, self.actions) if self.proved else None
        return Replay(self.steps, self.ending(), sources, proof)

    def _tell(self, node: int) -> ToldStep:
        _, _, rule, partner, offset = self.node(node)
        told = ToldStep("", len(self.actions), "")
        if rule in (START, EXTENSION):
            clause = partner if rule == START else self.matrix.clause_of(partner)
            span, own = self.matrix.literals_of(clause), self._copy(node, clause, offset)
            told = told._replace(clause=clause)
            if rule == START:
                literals = tuple(map(self._text, own))
                return self._with_sentence(told._replace(rule="start", literals=literals))
            told = told._replace(rule="extension", partner=own[partner - span.start])
        else:
            own = []
            told = told._replace(rule=RULES[rule], partner=self._position(partner))
        assert told.partner is not None
        goal = self._position(node)
        connection = self._text(goal), self._text(told.partner)
        bound = self._bind(node)
        touched = {place for variable in bound for place in self._showing[variable]}.difference(own)
        return self._with_sentence(
            told._replace(
                goal=goal,
                connection=connection,
                unifier=tuple((self._names[variable], self._value(variable)) for variable in bound),
                literals=tuple(map(self._text, own)),
                changes=tuple((place, self._text(place)) for place in sorted(touched)),
            )
        )

    def _with_sentence(self, step: ToldStep) -> ToldStep:
        source = "" if step.clause is None else self.notation.origin(self.matrix.form.clauses[step.clause])
        if step.partner is None:
            negated = step.clause is not None and self.matrix.from_conjecture[step.clause]
            origin = f"the negated conjecture, {source}" if negated else source
            return step._replace(
                sentence=f"Start with a clause from {origin}: each literal is a case to rule out."
            )
        goal, partner = step.connection
        left = [text for place, text in enumerate(step.literals) if place != step.partner.place]
        cases = clipped(self.notation.disjunction(left), _LONGEST_CASES)
        follows = f"Then {cases}, by {source}: {'each case' if left[1:] else 'that'} is to be ruled out."
        closes = "so this branch closes."
        sentences = {
            "extension": f"Suppose {goal}. {follows if left else f'That contradicts {source}, {closes}'}",
            "reduction": f"Suppose {goal}. That contradicts {partner} on its own path, {closes}",
            "lemma": f"{goal} has been closed before, so it needs no second proof.",
            "reuse": f"{goal} was closed on another branch, by a proof that holds on this one too.",
        }
        return step._replace(sentence=sentences[step.rule])

    def _copy(self, node: int, clause: int, offset: int) -> list[Position]:
        for variable in range(self.matrix.code.clauses[clause]["variables"]):
            self._names[offset + variable] = self.notation.variable(~variable, node + 1)
        literals = self.matrix.literals_of(clause)
        own = [Position(node, place) for place in range(len(literals))]
        self._instance_at |= {at: (literal, offset) for at, literal in zip(own, literals, strict=True)}
        return own

    def _position(self, node: int) -> Position:
        assert node != ROOT
        literal, parent, *_ = self.node(node)
        return Position(parent, literal - self.matrix.literals_of(self.matrix.clause_of(literal)).start)

    def _bind(self, node: int) -> list[int]:
        bound = self.bound_by(node)
        self._bindings |= bound
        return list(bound)

    def _text(self, position: Position) -> str:
        literal, offset = self._instance_at[position]
        atom = self._spell(int(self.matrix.code.literals["cell"][literal]), offset)
        for token in atom:
            if token < 0:
                self._showing[~token].add(position)
        return self.notation.literal(Literal(self.matrix.literals[literal].positive, atom), self._name)

    def _value(self, variable: int) -> str:
        return self.notation.term(self._spell(*self._bindings[variable]), self._name)

    def _name(self, token: int) -> str:
        return self._names[~token]

    def _spell(self, cell: int, offset: int) -> Term:
        """As much of a term as is ever shown. Instances can be exponentially long."""
        tokens, waiting = list[int](), [(cell, self._cells[cell][1], offset)]
        while waiting and len(tokens) <= MOST_TOKENS + 1:
            cell, end, offset = waiting.pop()
            if cell + 1 < end:
                waiting.append((cell + 1, end, offset))
            token = self._cells[cell][0]
            if token < 0 and (bound := self._bindings.get(offset + ~token)):
                waiting.append((bound[0], self._cells[bound[0]][1], bound[1]))
            else:
                tokens.append(token if token >= 0 else token - offset)
        return tuple(tokens)
