"""A dreamed trajectory beside the real one."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from itertools import takewhile, zip_longest

import streamlit as st

from d2p.engines.interface import Refuted
from d2p.engines.tableau.matrix import Matrix
from d2p.engines.tableau.state import Role, State
from d2p.errors import OutOfTime
from d2p.logic.notation import Notation
from d2p.model.world.environment import read_problems
from d2p.views.by_hand import Line, describe
from d2p.views.dreams import Dream, DreamedStep, Side
from d2p.views.finishing import finish
from d2p.views.marking import marked
from explorer import library, models
from explorer.charts import chart
from explorer.components import Cell, Row, meter, table
from explorer.figures.dreams import error_figure, paths_figure
from explorer.jobs import Job, awaited
from explorer.memory import remembered
from explorer.place import here
from explorer.proof.searching import effort_so_far
from explorer.sidebar import step_slider
from explorer.source import FileVersion
from explorer.text import counted, note
from explorer.widgets import kept, switch

ABOUT = "The model's {dream} from the selected step, beside what the same {actions|action} really do."
POLICY, PROOF, CHOICE = ("By the policy", "Along the proof", "By chosen moves")
_FINISHING_INFERENCES, _MOST_LISTED, _MOST_LINES = 300_000, 100, 40
_REUSE = "a reuse, a rule that the model lacks. To dream beyond it, choose a lemma in the sidebar"


@st.cache_resource(max_entries=32, show_spinner=False, hash_funcs={Matrix: id})
def dreamed(
    matrix: Matrix, weights: FileVersion, start: Line, moves: Line | None, horizon: int, _job: Job[Dream]
) -> Dream:
    _job.report(0, "Dreaming")
    dream = Dream(read_problems(models.model_of(weights), [matrix], _job.budget), start)
    if moves is None:
        dream.follow_policy(horizon)
    else:
        dream.follow(moves)
    return dream


def draw() -> None:
    step_slider()
    place, matrix, start = here(), library.matrix(), library.played()
    horizon = st.sidebar.slider("Horizon", 1, 60, 12, help="The most steps to dream.", **kept("horizon"))
    is_whole = st.sidebar.toggle("Show whole states", help="Paths and lemmas too.", **kept("whole"))
    with st.container(horizontal=True, vertical_alignment="center"):
        player, status = switch("Dream", [POLICY, PROOF, CHOICE]), st.container(key="beside")
    chosen = remembered(("dreamed", library.matrix_identity(), start), list[int]())
    with status:
        moves, excuse = tuple(chosen), "Choose the first move."
        if player == PROOF:
            if (rest := onward(matrix, start)) is None:
                return
            moves = dreamable(rest)[:horizon]
            excuse = (
                f"The proof goes on with {_REUSE}."
                if rest
                else "There is no proof to follow: a short search from the selected step found none."
            )
        key = matrix, models.weights(), start, None if player == POLICY else moves, horizon
        if (dream := awaited("dream", key, partial(dreamed, *key))) is None:
            return
        if player == PROOF and place.line and not library.replay().proof:
            instead = " The dream follows one that a short search found from the selected step." * bool(moves)
            note(f"The attempt that is open in Proof is no proof.{instead}", "open")
        verdict(dream, excuse)
    listing, picker = st.columns([3, 1]) if player == CHOICE else (st.container(), None)
    with listing:
        columns = ["action", "real state", "decoded dream", "difference", "reward", "discount", "mask"]
        rows, identity = aligned_rows(dream, is_whole), hash((matrix, start, player, is_whole, place.tptp))
        table(
            "Dream",
            columns,
            rows,
            height="max(220px, 100vh - 450px)",
            identity=identity,
            reveal=dream.first_departure,
        )
    if picker:
        with picker:
            choose(dream, chosen)
    if dream.steps:
        left, right = st.columns(2)
        with left:
            chart(error_figure(dream), "dream error")
        with right:
            chart(paths_figure(dream), "dream paths")


def aligned_rows(dream: Dream, is_whole: bool) -> list[Row]:
    matrix, notation = library.matrix(), library.notation()
    given = states(DreamedStep(-1, dream.origin, dream.origin), notation, is_whole)[0]
    seen: Cell = {"small": "This state is all that the dream is shown."}
    rows = [
        Row(
            [
                {"small": "0."},
                given if dream.origin.state.slots or dream.origin.state.proved else "the empty tableau",
                seen,
                *[""] * 4,
            ]
        )
    ]
    for number, step in enumerate(dream.steps, 1):
        rule, source, _ = describe(matrix, step.action, notation)
        is_first = number == dream.first_departure
        action: Cell = [{"small": f"{number}. {rule}"}, source, *["⚑ leaves reality"] * is_first]
        cells = [action, *states(step, notation, is_whole), *heads(step)]
        rows.append(Row(cells, tone="bad" if is_first else None))
    return rows


def onward(matrix: Matrix, start: Line) -> Line | None:
    """The rest of the proof on show, or else of one that a short search finds. None until that is over."""
    if library.replay().proof:
        return here().line[len(start) :]

    def search(job: Job[Line]) -> Line:
        budget = job.spend(library.GLANCE_SECONDS, _FINISHING_INFERENCES)
        job.progress = lambda: effort_so_far(budget)
        with suppress(OutOfTime):
            if isinstance(outcome := finish(matrix, start, budget), Refuted):
                return tuple(outcome.actions[len(start) :])
        return ()

    return awaited("onward", (matrix, start), search)


def dreamable(rest: Line) -> Line:
    if len(moves := tuple(takewhile(lambda action: action >= 0, rest))) < len(rest):
        st.sidebar.caption(f"After {counted(len(moves), 'action')} comes {_REUSE}.")
    return moves


def verdict(dream: Dream, excuse: str) -> None:
    """`excuse` is for a dream that was given no move."""
    cut = " The next state is too large for the model." * dream.outgrew_model
    if (first := dream.first_departure) is not None:
        how = dream.steps[first - 1].departure(library.matrix(), library.notation())
        note(f"The dream leaves reality at step {first}: {how}.{cut}", "bad")
    elif dream.steps:
        note(f"The dream matches reality for all of its {counted(len(dream.steps), 'step')}.{cut}", "good")
    elif not dream.origin.state.legal:
        note("No action is left at the selected step. Choose an earlier one in the sidebar.", "open")
    else:
        note(cut or excuse)


def states(step: DreamedStep, notation: Notation, is_whole: bool) -> list[Cell]:
    """Goals, and whatever else differs, slot against slot."""
    sides = step.reality, step.dream
    real, dreamed, differences = list[Cell](), list[Cell](), list[Cell]()
    for pair in zip_longest(*[side.state.slots if side else () for side in sides]):
        differs = all(sides) and pair[0] != pair[1]
        if not (is_whole or differs or (pair[0] or pair[1]).role == Role.GOAL):
            continue
        for lines, slot in zip((real, dreamed), pair, strict=True):
            role = slot.role.name.lower() if slot and slot.role != Role.GOAL else ""
            lines.extend([{"small": role, "text": notation.literal(slot.literal)}] if slot else [])
        if differs:
            mine, theirs = (slot and slot.literal for slot in pair)
            differences.append(
                {"marked": marked(mine, theirs, notation), "small": "misplaced" * (mine == theirs)}
            )
    ends = [ending(side.state) if side else "cannot take this action" for side in sides]
    remarks = [*ends, "" if differences else "none" if all(sides) else "all"]
    return [
        [
            *lines[:_MOST_LINES],
            {"small": f"and {len(lines) - _MOST_LINES} more" if lines[_MOST_LINES:] else last},
        ]
        for lines, last in zip((real, dreamed, differences), remarks, strict=True)
    ]


def ending(state: State) -> str:
    return "proved" if state.proved else "dead end" if state.dead_end else ""


def heads(step: DreamedStep) -> list[Cell]:
    def both(show: Callable[[Side], str], is_wrong: bool, *more: Cell) -> Cell:
        real, dream = (show(side) if side else "–" for side in (step.reality, step.dream))
        return [
            {"small": "true", "marked": [(real, False)], "whole": True},
            {"small": "dream", "marked": [(dream, is_wrong)], "whole": True},
            *more,
        ]

    def is_off(read: Callable[[Side], float]) -> bool:
        return bool(step.reality and step.dream and abs(read(step.reality) - read(step.dream)) > 0.5)

    real, dream = (set(side.state.legal if side else ()) for side in (step.reality, step.dream))
    slips = [{"small": f"{len(dream - real)} extra, {len(real - dream)} missed", "whole": True}] * (
        real != dream
    )
    return [
        both(lambda side: f"{side.reward:.2f}", is_off(lambda side: side.reward)),
        both(lambda side: f"{side.discount:.2f}", is_off(lambda side: side.discount)),
        both(lambda side: f"{len(side.state.legal)} legal", real != dream, *slips),
    ]


def choose(dream: Dream, chosen: list[int]) -> None:
    """The moves that either side allows."""
    sides = [side for side in (dream.last.reality, dream.last.dream) if side]
    policy = {action: chance for side in sides for action, chance in side.policy.items()}
    rows = []
    for action in sorted(policy, key=lambda action: -policy[action])[:_MOST_LISTED]:
        rule, source, text = describe(library.matrix(), action, library.notation(), sides[0].state)
        is_real = dream.last.reality and action in dream.last.reality.state.legal
        caption = f"{rule} with {source}" + ("" if is_real else ", legal only in the dream")
        rows.append(Row([[{"small": caption}, text], meter(policy[action])], action))
    if rows and not dream.outgrew_model:
        table(
            "Next move",
            ["next move", "policy"],
            rows,
            chosen.append,
            "max(180px, 100vh - 520px)",
            (id(chosen), len(chosen)),
        )
    if len(policy) > len(rows):
        st.caption(f"These are the likeliest {len(rows)} of {len(policy):,} moves.")
    st.button("Undo", disabled=not chosen, on_click=chosen.__delitem__, args=(slice(-1, None),))
