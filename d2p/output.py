"""A result as `d2p prove` prints it."""

import json
import sys
from typing import TYPE_CHECKING, Any

from d2p.errors import InputError
from d2p.logic.converting import note_lines
from d2p.logic.interpretation import Interpretation
from d2p.logic.notation import printable
from d2p.proof.answers import answers_as_json, answers_of
from d2p.proof.countermodels.printed import model_as_json, model_as_tptp
from d2p.proof.countermodels.tables import tabulate, tabulation_as_text
from d2p.proof.derivation import proof_as_tptp
from d2p.proof.json_format import proof_as_json
from d2p.proof.lemmas import Proof
from d2p.proof.outline import outline_of
from d2p.proof.outline.text import outline_as_text
from d2p.proof.steered_text import in_parts

if TYPE_CHECKING:
    from d2p.prover import Result

STYLES = ("tptp", "text", "json", "unfolded")
_FOR_PEOPLE = ("text", "unfolded")


def status_line(status: str, problem: str) -> str:
    return f"% SZS status {status} for {printable(problem)}"


def summary(result: Result) -> dict[str, Any]:
    figures = {"inferences": result.inferences, "seconds": round(result.seconds, 4)}
    return {"problem": result.problem, "status": result.status, **figures}


def result_as_json(result: Result) -> dict[str, Any]:
    proof = proof_as_json(result.proof) if result.proof else None
    world = _model_of_whole(result)
    found = {"countermodel": model_as_json(world)} if world else {}
    notes = {"notes": [note.text for note in result.notes]} if result.notes else {}
    extras = found | answers_as_json(result.answers) | notes
    return summary(result) | {"planner": result.planner, "proof": proof} | extras


def failure_as_json(problem: str, status: str, message: str) -> dict[str, Any]:
    return {"problem": problem, "status": status, "message": message, "proof": None}


def format_result(result: Result | Proof, style: str = "tptp", width: int = sys.maxsize) -> str:
    """`style` is tptp, text, json, or unfolded, which is text with the routine steps.

    Text is wrapped at `width`. A bare proof, such as Gymnasium's, has no figures of a search.
    """
    if style not in STYLES:
        raise InputError(f"there is no format {style!r}; choose from {', '.join(STYLES)}")
    if isinstance(result, Proof):
        return _format_proof(result, style, width)
    from d2p.prover import Result  # Here, since it loads numba.

    if not isinstance(result, Result):
        raise InputError(f"format_result takes a result or a proof, not {type(result).__name__}")
    if style == "json":
        return json.dumps(result_as_json(result))
    lines = [
        status_line(result.status, result.problem),
        f"% {result.inferences:,} inferences in {result.seconds:.3f} s, planner {result.planner}",
    ]
    lines += [f"% It gave up: {result.reason}."] * bool(result.reason) + note_lines(result.notes)
    if result.proof:
        lines += _proof_lines(result.proof, result.problem, style, width)
    return "\n".join(lines + _model_lines(result, style))


def _format_proof(proof: Proof, style: str, width: int) -> str:
    problem = proof.form.problem.name
    if style == "json":
        written = {"problem": problem, "status": proof.status, "proof": proof_as_json(proof)}
        return json.dumps(written | answers_as_json(answers_of(proof)))
    return "\n".join([status_line(proof.status, problem), *_proof_lines(proof, problem, style, width)])


def _proof_lines(proof: Proof, problem: str, style: str, width: int) -> list[str]:
    name = printable(problem)

    def outline(part: Proof) -> str:
        return outline_as_text(outline_of(part), style == "unfolded", width)

    body = in_parts(proof, outline if style in _FOR_PEOPLE else proof_as_tptp)
    answers = [printable(answer.as_szs()) for answer in answers_of(proof)]
    return [*answers, f"% SZS output start Proof for {name}", body, f"% SZS output end Proof for {name}"]


def _model_of_whole(result: Result) -> Interpretation | None:
    """With axioms switched off, a model gives no verdict. So it is printed only for people."""
    return None if result.status == "GaveUp" else result.countermodel


def _model_lines(result: Result, style: str) -> list[str]:
    if (world := result.countermodel if style in _FOR_PEOPLE else _model_of_whole(result)) is None:
        return []
    name, problem = printable(result.problem), result.matrix and result.matrix.form.problem
    body = (
        tabulation_as_text(tabulate(world, problem))
        if problem and style in _FOR_PEOPLE
        else model_as_tptp(world)
    )
    return [f"% SZS output start FiniteModel for {name}", body, f"% SZS output end FiniteModel for {name}"]
