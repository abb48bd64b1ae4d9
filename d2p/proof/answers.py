"""The answers to a question ?[X, …]: F, read off a checked proof.

The proof refutes the axioms together with some instances ¬F[t₁], …, ¬F[tₙ] of the negated question. So
F[t₁] ∨ … ∨ F[tₙ] follows from the axioms. A lemma passes on the instances that its own proof rests on.
"""

from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, count
from typing import NamedTuple

from d2p.budget import UNLIMITED
from d2p.logic.formulas import Quantified
from d2p.logic.notation import Notation
from d2p.logic.printing import show_terms
from d2p.logic.problem import Statement
from d2p.logic.terms import Literal, Signature, Term, renumber, substituted, term_end
from d2p.proof.lemmas import Proof, Use
from d2p.proof.matching import matcher_of
from d2p.proof.translation_checker import Connective, NewSymbols, Translation, as_translated

MAX_TOKENS = 100_000  # Of one lemma's alternatives. Lemmas can double them at each use.
_ANY = -(1 << 40)  # Stands for a variable that a clause does not have.

Values = tuple[Term, ...]  # One for each variable that is asked for.


class QuestionAnswer(NamedTuple):
    """At least one of the alternatives satisfies the question, whatever their variables stand for."""

    question: Statement
    alternatives: tuple[Values, ...]  # None, if they are too large to write out.
    signature: Signature

    def as_lists(self) -> list[list[str]]:
        """In TPTP."""
        return [[show_terms(term, self.signature) for term in values] for values in self.alternatives]

    def as_szs(self) -> str:
        if not self.alternatives:
            return f"% The answer to {self.question.name} has over {MAX_TOKENS:,} symbols, and is left out."
        tuples = [f"[{','.join(values)}]" for values in self.as_lists()]
        return f"% SZS answers Tuple [{'(' + '|'.join(tuples) + ')' if tuples[1:] else tuples[0]}|_]"

    def in_words(self, tptp: bool = False) -> str:
        """Such as: X = ann, or X = bob."""
        if not self.alternatives:
            return "too large to write out"
        notation, names = Notation(self.signature, tptp), self.question.variable_names(tptp)
        tokens = [token for values in self.alternatives for term in values for token in term]
        unused = (name for token in count(-1, -1) if (name := notation.variable(token)) not in names)
        free = {token: next(unused) for token in dict.fromkeys(tokens) if token < 0}
        asked = [names[~variable] for variable, _ in _asked_for(self.question)]
        alternatives = [
            " and ".join(
                f"{name} = {notation.term(term, free.__getitem__)}"
                for name, term in zip(asked, values, strict=True)
            )
            for values in self.alternatives
        ]
        return ", or ".join(alternatives) + f", for any {', '.join(free.values())}" * bool(free)


def answers_of(proof: Proof) -> list[QuestionAnswer]:
    """One for each question that begins with ?, unless the proof does without it."""
    form, conjectures = proof.form, tuple(proof.form.problem.conjectures)
    if not any(map(_asked_for, conjectures)):
        return []
    symbols = NewSymbols(form)
    translation, answers = Translation(form, conjectures, symbols, UNLIMITED), []
    negation = translation.normal_form
    assert isinstance(negation, Connective)
    for question, part in zip(conjectures, negation.parts, strict=True):
        if not (asked := _asked_for(question)) or not isinstance(part, Connective):
            continue
        denials: dict[int, Values] = {}  # The clauses of ¬F, with the variables that are asked for.
        for number in proof.clauses_used:
            clause = form.clauses[number]
            literals = symbols.sorts.without_guards(as_translated(clause.literals, clause.variables))
            assertion = translation.clauses.get(literals) if clause.sources == conjectures else None
            defines = {atom for sign, atom in literals if not sign and atom[0] in translation.definitions}
            if assertion and not assertion.name and defines == {part.definition} - {None}:
                own = {old: ~place for place, old in enumerate(clause.variables)}
                denials[number] = tuple([(own.get(head, _ANY),) for head, *_ in part.bound[: len(asked)]])
        found = _instances(proof, denials)
        if found is None or found:
            sorts = [sort for _, sort in asked]
            answers.append(
                QuestionAnswer(question, _tidied(found or [], sorts, form.signature), form.signature)
            )
    return answers


def answers_as_json(answers: list[QuestionAnswer]) -> dict[str, list[dict[str, object]]]:
    """Empty where there are none."""
    written: list[dict[str, object]] = [
        {"question": one.question.name, "alternatives": one.as_lists()} for one in answers
    ]
    return {"answers": written} if written else {}


def _asked_for(question: Statement) -> list[tuple[int, str]]:
    """The variables of its leading quantifiers, with their sorts."""
    asked, formula = list[tuple[int, str]](), question.formula
    while question.role == "question" and isinstance(formula, Quantified) and not formula.is_universal:
        asked += formula.sorted_variables()
        formula = formula.body
    return asked


def _instances(proof: Proof, denials: Mapping[int, Values]) -> list[Values] | None:
    """None if they are too large."""
    by_premise = {number: [values] for number, values in denials.items()}
    for number, lemma in enumerate(proof.lemmas):
        uses = [(step.premise, step.literals) for step in lemma.steps if isinstance(step, Use)]
        uses += [(step.clause, step.literals) for step in lemma.tableau if step.partner is None]
        found, tokens = dict[Values, None](), 0
        for premise, literals in uses:
            if inherited := by_premise.get(premise):
                matcher = matcher_of(proof.premise(premise), literals, proof.form.signature) or {}
                for general in inherited:
                    tokens += sum(len(matcher.get(token, (token,))) for term in general for token in term)
                    if tokens > MAX_TOKENS:
                        return None
                    found[tuple([substituted(term, matcher) for term in general])] = None
        by_premise[~number] = list(found)
    return by_premise[-len(proof.lemmas)]


def _tidied(found: list[Values], sorts: list[str], signature: Signature) -> tuple[Values, ...]:
    """Any instance of an answer is one. So an alternative goes if its own variables can make it another."""
    fresh = count(_ANY - 1, -1)
    rows = [tuple(_well_sorted(chain(*values), sorts, signature, fresh)) for values in found]
    rows = list(dict.fromkeys(rows))
    for row in [row for row in rows if min(row) < 0]:
        others = [other for other in rows if other != row]
        is_own = not any(token < 0 and token in other for other in others for token in row)
        if is_own and any(matcher_of([Literal(True, row)], [Literal(True, o)], signature) for o in others):
            rows = others
    numbers: dict[int, int] = {}
    return tuple([tuple(_terms_of(renumber(row, numbers), signature)) for row in rows])


def _well_sorted(
    tokens: Iterable[int], sorts: list[str], signature: Signature, fresh: Iterator[int]
) -> Iterator[int]:
    """A term of the wrong sort stands for any one element of the right sort, so it becomes a variable."""
    row, wanted, position = tuple(tokens), sorts[::-1], 0
    while wanted:
        token, sort = row[position], wanted.pop()
        own = signature.type_of(token) if token >= 0 else (sort,)
        if own[-1] != sort:
            yield _ANY + 1 + signature.sorts.index(sort)
            position = term_end(row, position, signature)
        else:
            yield next(fresh) if token == _ANY else token
            wanted += own[-2::-1]
            position += 1


def _terms_of(row: Term, signature: Signature) -> Iterator[Term]:
    start = 0
    while start < len(row):
        yield row[start : (start := term_end(row, start, signature))]
