"""From a proof to its outline: puts the planned arguments into numbered lines."""

from collections.abc import Iterable, Sequence
from itertools import count
from string import ascii_lowercase

from d2p.logic.formulas import deep_recursion
from d2p.logic.notation import Notation
from d2p.proof.answers import answers_of
from d2p.proof.lemmas import Proof
from d2p.proof.outline.chains import start_of
from d2p.proof.outline.facts import Fact, consumers_in, in_order
from d2p.proof.outline.inlining import inlined_among
from d2p.proof.outline.lines import Kind, Line, Outline, Reason, Rewritten
from d2p.proof.outline.opening import opening_of
from d2p.proof.outline.phrasing import Phrasing
from d2p.proof.outline.planning import Argued, Storyline, premises_of
from d2p.proof.outline.routine import routine_among, types_in
from d2p.proof.outline.witnesses import Witnesses


def outline_of(proof: Proof, tptp: bool = False) -> Outline:
    """`proof` has been checked. With `tptp`, formulas are written in TPTP."""
    with deep_recursion():
        outline = _Teller(proof, tptp).outline()
    answers, label = answers_of(proof), Notation(proof.form.signature, tptp).label
    leads = [f"Answer to {label(answer.question.name)}" if answers[1:] else "Answer" for answer in answers]
    return outline._replace(
        answers=tuple(f"{lead}: {a.in_words(tptp)}" for lead, a in zip(leads, answers, strict=True))
    )


class _Teller:
    def __init__(self, proof: Proof, tptp: bool) -> None:
        self._phrasing = Phrasing(Witnesses(proof.form.signature), tptp)
        self._story = Storyline(proof)
        self._clauses = self._story.form.clauses
        self._types = types_in(proof.form)
        thesis = () if self._story.thesis is None else self._clauses[self._story.thesis].literals
        self._at_issue = {atom[0] for _, atom in thesis}
        self._lines, self._numbers = list[Line](), count(1)
        self._premises: dict[int, Reason] = {}  # The lines that state lemmas and assumptions.
        self._told: dict[Fact, Reason] = {}  # Only what the present line may cite.
        self._label = ""  # Of the line being written.
        self._folded: list[Line] = []  # Its routine steps.

    def outline(self) -> Outline:
        *lemmas, (_, theorem) = self._story.passages.items()
        opening = opening_of(self._story, self._types, self._phrasing)
        for kind, text, clauses in opening.statements:
            stated = self._state(kind, text, 0, theorem.claim.lemma, is_cited=bool(clauses))
            self._premises |= dict.fromkeys(clauses, stated)
        witnesses = Witnesses(self._story.form.signature, (atom for _, atom in self._story.literals()))
        self._phrasing = Phrasing(witnesses, self._phrasing.notation.tptp)
        if witnesses.names:
            self._state("let", self._phrasing.witnesses(), 0, theorem.claim.lemma, is_cited=False)
        for number, passage in lemmas:
            self._premises[~number] = self._lemma(passage)
        self._argument(theorem, 0)
        return Outline(opening.formulas, opening.symbols, tuple(self._lines))

    def _state(
        self,
        kind: Kind,
        text: str,
        depth: int,
        lemma: int,
        reasons: tuple[Reason, ...] = (),
        is_cited: bool = True,
    ) -> Reason:
        label = str(next(self._numbers)) if is_cited else ""
        self._lines.append(Line(label, depth, kind, text, reasons, lemma))
        return Reason(label, True)

    def _lemma(self, passage: Argued) -> Reason:
        claim, end = passage.claim, passage.end
        text = self._phrasing.clause(claim.literals)
        if end is None:
            return self._state(
                "fact", text, 0, claim.lemma, _sorted(map(self._premise, premises_of(passage)))
            )
        if len(claim.literals) == 1 and min(claim.literals[0].atom) >= 0 and end.shows and end.parents:
            self._prepare(passage)
            self._facts(end, 0, 0)
            return self._cite(end.parents[0])[0]
        stated = self._state("lemma", text, 0, claim.lemma)
        if passage.assumed:
            assumptions = self._phrasing.conjunction([fact.literals[0] for fact in passage.assumed])
            self._told |= dict.fromkeys(passage.assumed, self._state("assume", assumptions, 1, claim.lemma))
        self._argument(passage, 1)
        return stated

    def _prepare(self, passage: Argued) -> None:
        assert passage.end
        self._consumers, self._source = consumers_in(passage.end), passage.claim.lemma
        self._routine = routine_among(self._consumers, self._types, self._at_issue)
        self._inlined = inlined_among(self._consumers, self._routine, self._types)

    def _argument(self, passage: Argued, depth: int) -> None:
        assert passage.end
        self._prepare(passage)
        self._finish(passage.end, depth, 0)

    def _finish(self, end: Fact, depth: int, cases: int) -> None:
        """`cases` has a bit for each enclosing case."""
        self._facts(end, depth, cases)
        if end.cases:
            lemma, reasons = self._lemma_of(end.parents[0] if end.parents else end), tuple[Reason, ...]()
            if end.parents and self._is_premise(end.parents[0]):
                reasons = self._reasons(end.parents[0])
            elif end.parents:
                self._write(end.parents[0], "cases", depth)
            for assumption, ending in end.cases:
                outside, text = dict(self._told), self._phrasing.literal(assumption.literals[0])
                self._told[assumption] = self._state("case", text, depth, lemma, reasons)
                self._finish(ending, depth + 1, cases | assumption.rests_on)
                self._told = outside
        elif not end.shows:
            self._write(end, "contradiction", depth)
        elif self._is_last_line(end):
            self._lines[-1] = self._lines[-1]._replace(kind="shown")
        else:
            self._write(end, "shown", depth)

    def _is_last_line(self, end: Fact) -> bool:
        if not end.rule or len(end.rule.literals) != 1 or not end.parents or end.parents[0] not in self._told:
            return False
        return self._lines[-1].kind == "fact" and self._told[end.parents[0]].name == self._lines[-1].label

    def _facts(self, end: Fact, depth: int, cases: int) -> None:
        """Those that need no deeper case."""
        for fact in in_order(end):
            if len(fact.literals) == 1 and not fact.rests_on & ~cases and self._needs_line(fact):
                self._write(fact, "fact", depth)

    def _needs_line(self, fact: Fact) -> bool:
        is_elsewhere = fact in self._told or fact in self._routine or fact in self._inlined
        return not (is_elsewhere or fact.is_assumed or self._is_premise(fact))

    def _is_premise(self, fact: Fact) -> bool:
        """Whether it only repeats a clause or a lemma."""
        if not fact.rule or fact.parents:
            return False
        premise = fact.rule.premise
        general = self._clauses[premise] if premise >= 0 else self._story.passages[~premise].claim
        return general.literals == fact.literals

    def _write(self, fact: Fact, kind: Kind, depth: int) -> None:
        self._label, self._folded = str(next(self._numbers)), []
        line = self._line(fact, kind)
        self._lines.append(
            line._replace(
                label=self._label, depth=depth, routine=tuple(s._replace(depth=depth) for s in self._folded)
            )
        )
        self._told[fact] = Reason(self._label, True)

    def _line(self, fact: Fact, kind: Kind) -> Line:
        if fact.shows and fact.rule:
            text = self._phrasing.conjunction([literal.negated() for literal in fact.rule.literals])
        else:
            text = self._phrasing.disjunction(fact.literals) if fact.literals else ""
        if len(fact.links) < 2:
            return Line("", 0, kind, text, self._reasons(fact), self._lemma_of(fact))
        reasons, chain, texts = _sorted(self._cite_all(fact.parents)), [], []
        sign = fact.literals[0].positive if fact.parents else None
        term, between = (
            start_of(fact, self._story.arguments),
            "=" if sign is None else self._phrasing.notation.sign("=>").strip(),
        )
        for link in fact.links:
            before, old = self._phrasing.marked(sign, term, link.position)
            after, new = self._phrasing.marked(sign, term := link.applied(term), link.position)
            chain.append(Rewritten(between, after, old, new, _sorted(self._cite(link.equation))))
            texts.append(before)
        return Line("", 0, kind, text, reasons, self._lemma_of(fact), texts[0], tuple(chain))

    def _lemma_of(self, fact: Fact) -> int:
        rules = [f.rule for f in (fact, *[link.equation for link in fact.links]) if f.rule]
        return max([rule.lemma for rule in rules], default=self._source)

    def _reasons(self, fact: Fact) -> tuple[Reason, ...]:
        rule = [self._premise(fact.rule.premise)] if fact.rule and not fact.shows else []
        return _sorted([*rule, *self._cite_all(fact.grounds())]) or (Reason("reflexivity"),)

    def _premise(self, premise: int) -> Reason:
        if premise not in self._premises:
            clause, label = self._clauses[premise], self._phrasing.notation.label
            self._premises[premise] = Reason(
                clause.theory or ", ".join(label(s.name) for s in clause.sources)
            )
        return self._premises[premise]

    def _cite_all(self, facts: Sequence[Fact]) -> list[Reason]:
        return [reason for fact in facts for reason in self._cite(fact)]

    def _cite(self, fact: Fact) -> Sequence[Reason]:
        """A fact with no line is cited by its reasons. A routine one is written when first cited."""
        if fact not in self._told and fact in self._routine and not self._is_premise(fact):
            line = self._line(fact, "fact")
            laps, letter = divmod(len(self._folded), len(ascii_lowercase))
            self._folded.append(line._replace(label=self._label + ascii_lowercase[letter] * (laps + 1)))
            self._told[fact] = Reason(self._folded[-1].label, True, True)
        return [self._told[fact]] if fact in self._told else self._reasons(fact)


def _sorted(reasons: Iterable[Reason]) -> tuple[Reason, ...]:
    """Formulas, then lines in order, then routine steps."""
    return tuple(
        sorted(
            dict.fromkeys(reasons),
            key=lambda r: (r.is_routine, r.is_line, r.is_line and (len(r.name), r.name)),
        )
    )
