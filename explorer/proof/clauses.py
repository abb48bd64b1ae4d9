"""How each formula becomes clauses."""

from functools import lru_cache

import streamlit as st

from d2p.logic.notation import mentions
from d2p.logic.problem import CONJECTURE_ROLES
from d2p.logic.terms import Origin
from d2p.views.translation import Translated, explain_translation
from explorer import library
from explorer.components import Cell, Row, table
from explorer.place import here
from explorer.widgets import UNLABELLED, kept

_MOST_FORMULAS, _MOST_LINES = 150, 60
_translated = lru_cache(maxsize=8)(explain_translation)


def clauses() -> None:
    opened = library.proof_on_show()
    formulas = _translated(opened.proof.form if opened else library.problem_matrix().form, here().tptp)
    used = set(opened.proof.clauses_used if opened else ())
    with st.container(horizontal=True, vertical_alignment="center"):
        wanted = st.text_input(
            "Find",
            placeholder="Find a formula or a symbol",
            live=True,
            **kept(f"formulas of {here().problem}"),
            **UNLABELLED,
        ).strip()
        if st.toggle("Only what the proof uses (✓)", disabled=not used, **kept("only used")) and used:
            formulas = [one for one in formulas if any(index in used for index, _ in one.clauses)]
    formulas = [one for one in formulas if mentions(_text_of(one), wanted)] if wanted else formulas
    rows = [_row(one, used) for one in formulas[:_MOST_FORMULAS]]
    table(
        "Clausal form",
        ["formula", "normal form", "new symbols", "clauses"],
        rows,
        height="calc(100vh - 270px)",
    )
    if len(formulas) > len(rows):
        st.caption(f"These are the first {len(rows)} of {len(formulas):,} formulas. Find reaches the rest.")


def _text_of(one: Translated) -> str:
    return " ".join([one.name, *one.formulas, *[text for _, text in one.clauses]])


def _row(one: Translated, used: set[int]) -> Row:
    meanings: list[Cell] = [
        {"small": "Skolem" if origin is Origin.SKOLEM else "definition", "text": f"{symbol} is {meaning}"}
        for origin, symbol, meaning in one.meanings
    ]
    made: list[Cell] = [
        {"small": f"c{index + 1}{' ✓' * (index in used)}", "text": text} for index, text in one.clauses
    ]
    negated = [{"small": "negated"}] * (one.role in CONJECTURE_ROLES)
    nothing: list[Cell] = [{"small": "none: it is always true, or its clauses are there already"}]
    formula: list[Cell] = [{"small": f"{one.name} ({one.role})"}, *one.formulas]
    return Row([_first(formula), [*negated, one.normal_form], _first(meanings), _first(made or nothing)])


def _first(lines: list[Cell]) -> list[Cell]:
    more = len(lines) - _MOST_LINES
    return [*lines[:_MOST_LINES], {"small": f"and {more:,} more"}] if more > 0 else lines
