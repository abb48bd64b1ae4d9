"""A problem in textbook notation, said in TPTP.

∀x ∈ A F  ⟶  ∀x (x ∈ A → F)      ∃x ∈ A F  ⟶  ∃x (x ∈ A ∧ F)      ∃!x F  ⟶  ∃y ∀x (F ↔ x = y)
"""

import re
import unicodedata
from collections.abc import Hashable, Mapping
from typing import NamedTuple

from d2p.budget import UNLIMITED, Budget
from d2p.logic.scanner import Note, unquoted
from d2p.logic.terms import Signature, Spelling, Symbol
from d2p.logic.textbook.grammar import Labelled, LineParser
from d2p.logic.textbook.meaning import resolved, resolved_over
from d2p.logic.textbook.signs import DENIALS, OPERATORS, QUANTIFIERS, SIGNS, Expression
from d2p.logic.textbook.tokens import Source
from d2p.logic.textbook.writing import Writer

_CONNECTIVES = {"↔": "<=>", "→": "=>", "←": "<=", "∨": "|", "⊕": "<~>", "∧": "&"}
_WORDS = {"′": "_prime", "∅": "empty", "∞": "infinity", "⊤": "top", "⊥": "bottom"}
_OTHER_ARROWS = {
    "⇒": r"⇒|⟹|\\Rightarrow|\\implies",
    "⊃": r"⊃|\\supset\b",
    "⇔": r"⇔|⟺|\\Leftrightarrow|\\iff",
    "≡": r"≡|\\equiv",
}
_DEFAULT_LABELS = {"axiom": "premise", "conjecture": "goal", "question": "question"}


class Said(NamedTuple):
    name: str
    role: str
    tptp: str
    variables: tuple[str, ...]  # As the user spells them, in the order in which they are bound.


def in_tptp(text: str, file: str, budget: Budget) -> tuple[list[Said], Spelling, tuple[Note, ...]]:
    """Recurses, so call it under `deep_recursion`."""
    source = Source(text, file)
    entries = _entries(source, budget)
    formulas = resolved([entry.formula for entry in entries], source, budget)
    translator, labels, said = _Translator({}), _Namer(), []
    arrows = {
        SIGNS[sign]: sign for sign, spelled in _OTHER_ARROWS.items() if re.search(spelled, source.uncommented)
    }
    spelling = Spelling(translator.symbols.spelled, labels.spelled, arrows, {})
    for place, (label, formula) in enumerate(zip(_labels(entries), formulas, strict=True)):
        budget.check_time()
        tptp, variables = translator.translated(formula)
        said.append(Said(labels.name(place, label), entries[place].role, tptp, variables))
        spelling.formulas[tptp] = "".join(Writer(arrows).write(formula))
    return said, spelling, source.notes()


def lemma_in_tptp(text: str, file: str, signature: Signature) -> tuple[Said, str, str]:
    """One formula over a problem's symbols; its label, if any; and the formula as it was understood."""
    source, spelling = Source(text, file), signature.spelling
    entries = _entries(source, UNLIMITED)
    if len(entries) != 1:
        raise source.error("a lemma is one formula", entries[1].formula.span if entries else (0, len(text)))
    spelled = spelling.symbols if spelling else {}
    names = {s._replace(name=spelled.get(s.name, s.name.strip("'"))): s.name for s in signature.symbols}
    formula = resolved_over(entries[0].formula, names, source, UNLIMITED)
    label = entries[0].label.text if entries[0].label and not entries[0].label.text[0].isdigit() else ""
    said = Said(label and _Namer().name(label, label), "lemma", *_Translator(names).translated(formula))
    return said, label, "".join(Writer(spelling.arrows if spelling else {}).write(formula))


def _entries(source: Source, budget: Budget) -> list[Labelled]:
    entries, role, end = list[Labelled](), "axiom", (0, 0)
    for tokens in source.lines():
        budget.check_time()
        # A rule may have ∴ below it.
        own, role = LineParser(source, tokens).entries("axiom" if tokens[0].kind == "⊢" else role)
        entries += own
        end = tokens[-2].span
    if role != "axiom":
        raise source.error("expected a conjecture after this, found the end of the file", end)
    goals = [entry.formula.span for entry in entries if entry.role != "axiom"]
    if not goals:
        source.note(
            "nothing is marked with ⊢ or |-, so the question is whether the formulas can all hold", end
        )
    elif goals[1:]:
        source.note("there are several conjectures: all must follow, each from all of the premises", goals[1])
    return entries


def _labels(entries: list[Labelled]) -> list[str]:
    """A bare number would be taken for a line of the proof."""
    given = [entry.label.text if entry.label else "" for entry in entries]
    given = [f"premise{label}" if label[:1].isdigit() else label for label in given]
    taken, counts = set(given), dict.fromkeys(_DEFAULT_LABELS, 0)
    for place, entry in enumerate(entries):
        if entry.role != "axiom" and entry.label and entry.label.text[0].isdigit():
            given[place] = ""
        while not given[place]:
            counts[entry.role] += 1
            is_bare = entry.role != "axiom" and counts[entry.role] == 1
            label = _DEFAULT_LABELS[entry.role] + str(counts[entry.role]) * (not is_bare)
            given[place] = "" if label in taken else label
    return given


class _Namer:
    """TPTP is ASCII, and its names are told apart by case and by nothing else."""

    def __init__(self, are_variables: bool = False) -> None:
        self._are_variables, self._names = are_variables, dict[Hashable, str]()
        self._clashes: dict[str, int] = {}
        self.spelled: dict[str, str] = {}

    def name(self, key: Hashable, spelled: str) -> str:
        if key not in self._names:
            stem = word = (
                OPERATORS[spelled].word if spelled in OPERATORS else "".join(map(_in_ascii, spelled))
            )
            while (name := self._in_case(word)) in self.spelled:
                self._clashes[stem] = self._clashes.get(stem, 1) + 1
                word = f"{stem}_{self._clashes[stem]}"
            self._names[key], self.spelled[name] = name, spelled
        return self._names[key]

    def _in_case(self, word: str) -> str:
        if not self._are_variables:
            return unquoted(f"'{word}'")
        return word[0].upper() + word[1:] if word[0].isalpha() else f"X{word}"


def _in_ascii(character: str) -> str:
    if character.isascii() or character in _WORDS:
        return _WORDS.get(character, character)
    if plain := re.sub(r"\W", "", unicodedata.normalize("NFKD", character), flags=re.ASCII):
        return plain
    greek = re.fullmatch(r"GREEK \w+ LETTER (\w+)", unicodedata.name(character, ""))
    return greek[1].lower() if greek else f"u{ord(character):x}"


class _Translator:
    def __init__(self, known: Mapping[Symbol, str]) -> None:
        self._known = known  # Symbols as they are spelled, which have their names in TPTP already.
        self.symbols, self._variables = _Namer(), _Namer(are_variables=True)

    def translated(self, formula: Expression) -> tuple[str, tuple[str, ...]]:
        self._pieces, self._bound = list[str](), list[str]()
        self._scope: dict[str, int] = {}
        self._formula(formula)
        pieces = self._pieces[1:-1] if formula.head in _CONNECTIVES else self._pieces
        return "".join(pieces), tuple(self._bound)

    def _formula(self, own: Expression) -> None:
        pieces, head = self._pieces, own.head
        if head in QUANTIFIERS:
            self._quantified(own)
        elif head in _CONNECTIVES or head in ("=", "≠"):
            is_equation = head not in _CONNECTIVES
            for place, part in enumerate(own.parts):
                sign = "!=" if head == "≠" else _CONNECTIVES.get(head, head)
                pieces.append(f" {sign} " if place else "(" * (not is_equation))
                (self._term if is_equation else self._formula)(part)
            pieces.append(")" * (not is_equation))
        elif head == "¬":
            is_equation = own.parts[0].head in ("=", "≠")
            pieces.append("~" + "(" * is_equation)
            self._formula(own.parts[0])
            pieces.append(")" * is_equation)
        elif head in ("⊤", "⊥"):
            pieces.append("$true" if head == "⊤" else "$false")
        else:
            pieces.append("~" * (head in DENIALS))
            self._term(Expression(DENIALS.get(head, head), own.parts), True)

    def _quantified(self, own: Expression) -> None:
        pieces, (binder, body) = self._pieces, own.parts
        name = (binder if binder.is_name else binder.parts[0]).head
        variable = self._variables.name(name, name)
        if not binder.is_name:
            body = Expression("→" if own.head == "∀" else "∧", [binder, body])
        if own.head == "∃!":
            only = self._variables.name((name, "only"), f"the_{name}")
            self._bound.append(f"the_{name}")
            pieces.append(f"?[{only}]: ![{variable}]: (")
        else:
            pieces.append(f"{'!' if own.head == '∀' else '?'}[{variable}]: ")
        self._bound.append(name)
        self._scope[name] = self._scope.get(name, 0) + 1
        self._formula(body)
        self._scope[name] -= 1
        if own.head == "∃!":
            pieces.append(f" <=> {variable} = {only})")

    def _term(self, own: Expression, is_predicate: bool = False) -> None:
        if self._scope.get(own.head):
            self._pieces.append(self._variables.name(own.head, own.head))
            return
        symbol = Symbol(own.head, len(own.parts), is_predicate)
        self._pieces.append(self._known.get(symbol) or self.symbols.name(symbol, own.head))
        for place, part in enumerate(own.parts):
            self._pieces.append("," if place else "(")
            self._term(part)
        self._pieces.append(")" * bool(own.parts))
