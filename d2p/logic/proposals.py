"""A lemma that a user proposes: one formula, in either notation, about what a problem is about.

It has only the problem's symbols and sorts. A new numeral or sort would say more than the formula does.
"""

import re
from contextlib import suppress
from dataclasses import replace

from d2p.errors import IllTyped, InputError, SemanticError
from d2p.logic.formulas import deep_recursion
from d2p.logic.notation import Notation, clipped
from d2p.logic.parser import FormulaParser
from d2p.logic.problem import LANGUAGES, Problem, Statement, formula_name
from d2p.logic.scanner import Scanner, unquoted
from d2p.logic.terms import Signature
from d2p.logic.textbook.translating import lemma_in_tptp
from d2p.logic.typed_parser import TypedParser

_STATEMENT = re.compile(rf"(?:{'|'.join(LANGUAGES)})\s*\(")
_ONLY_TPTP = re.compile(r"""[!?]\s*\[\s*[A-Z]|\$(?:true|false|distinct)|~[|&]|"|(?:^|[\s(,~])'\w""")
_LONGEST_QUOTED = 30


def on_one_line(text: str) -> str:
    return " ".join(line.strip() for line in text.strip().splitlines())


def read_lemma(problem: Problem, text: str, usual_name: str) -> tuple[Statement, Signature]:
    """With the problem's signature, which then spells the lemma too."""
    if not (text := on_one_line(text)):
        raise InputError("the lemma is empty")
    file = f"the lemma “{clipped(text, _LONGEST_QUOTED)}”"
    with deep_recursion():
        if _STATEMENT.match(text) or _ONLY_TPTP.search(text):
            return _spelled(problem, _from_tptp(problem, text, file, usual_name))
        with suppress(InputError):  # Many a formula is both. Its problem's notation then comes first.
            if not problem.is_textbook:
                return _spelled(problem, _from_tptp(problem, text, file, usual_name))
        said, label, written = lemma_in_tptp(text, file, problem.signature)
        try:
            lemma = _from_tptp(problem, said.tptp, file, said.name or usual_name)
        except IllTyped:
            advice = "textbook notation has no sorts, so write it in TPTP, as in ![X: sort]: p(X)"
            raise IllTyped(f"{file} does not fit the problem's types: {advice}") from None
    if problem.is_textbook:
        lemma = replace(lemma, spelled_variables=said.variables)
    return _spelled(problem, lemma, label, written)


def _from_tptp(problem: Problem, text: str, file: str, name: str) -> Statement:
    scanner, signature = Scanner(text, file), problem.signature.copy()
    declarations = problem.declarations and problem.declarations.copy(signature)
    language = "tff" if declarations else "fof"
    if is_statement := bool(_STATEMENT.match(text)):
        language = "cnf" if scanner.take() == "cnf" else language
        scanner.expect("(")
        name = formula_name(scanner)
        scanner.expect(",")
        scanner.take()  # Whatever its role, it is a lemma.
        scanner.expect(",")
    start = scanner.position
    parser = (
        TypedParser(scanner, declarations, name, language == "tff")
        if declarations
        else FormulaParser(scanner, signature, name)
    )
    formula = parser.cnf() if language == "cnf" else parser.fof()
    lemma = Statement(language, name, "lemma", formula, text[start : scanner.previous_end])
    if is_statement:
        scanner.expect(")")
    scanner.accept(".")
    if scanner.token:
        raise scanner.unexpected("the end of the lemma", "a lemma is one formula")
    for new in signature.symbols[len(problem.signature.symbols) :]:
        position = next(at for token, at in scanner.tokens_from(start) if unquoted(token) == new.name)
        raise scanner.error(SemanticError, f"the problem has no {new.in_words()}", position)
    if declarations and problem.declarations:
        for sort in declarations.sorts_used.keys() - problem.declarations.sorts_used.keys():
            raise scanner.error(IllTyped, f"no formula of the problem is about the sort {sort}", start)
    return lemma


def _spelled(
    problem: Problem, lemma: Statement, label: str = "", written: str = ""
) -> tuple[Statement, Signature]:
    if not (spelling := problem.signature.spelling):
        return lemma, problem.signature
    written = written or Notation(problem.signature).statement(lemma.text)
    spelling = spelling._replace(
        labels={lemma.name: label or lemma.name} | spelling.labels,
        formulas={lemma.text: written} | spelling.formulas,
    )
    return lemma, replace(problem.signature, spelling=spelling)
