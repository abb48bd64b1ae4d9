"""A result as `d2p prove` prints it."""

import json
from typing import TYPE_CHECKING, Any

from d2p.calculus.proof_writing import proof_as_json, proof_as_text, proof_as_tptp
from d2p.logic.notation import printable

if TYPE_CHECKING:
    from d2p.prover import Result


def status_line(status: str, problem: str) -> str:
    return f"% SZS status {status} for {printable(problem)}"


def summary(result: "Result") -> dict[str, Any]:
    figures = {"inferences": result.inferences, "seconds": round(result.seconds, 4)}
    return {"problem": result.problem, "status": result.status, **figures}


def format_result(result: "Result", style: str = "tptp") -> str:
    """`style` is tptp, text or json."""
    if style == "json":
        world = result.countermodel
        proof = proof_as_json(result.proof) if result.proof else None
        found = (
            {"countermodel": {"domain": world.element_names(), "facts": [*world.facts()]}} if world else {}
        )
        return json.dumps(summary(result) | {"planner": result.planner, "proof": proof} | found)
    lines = [
        status_line(result.status, result.problem),
        f"% {result.inferences:,} inferences in {result.seconds:.3f} s, planner {result.planner}",
    ]
    if result.proof:
        name = printable(result.problem)
        body = proof_as_text(result.proof) if style == "text" else proof_as_tptp(result.proof)
        lines += [f"% SZS output start Proof for {name}", body, f"% SZS output end Proof for {name}"]
    return "\n".join(lines + [f"% {line}" for line in countermodel_lines(result)])


def countermodel_lines(result: "Result") -> list[str]:
    if result.countermodel is None:
        return []
    claim = (
        "The formulas hold" if result.status == "Satisfiable" else "The axioms hold and the conjecture fails"
    )
    names, facts = result.countermodel.element_names(), list(result.countermodel.facts())
    ending = "only these facts are true:" if facts else "no predicate is ever true."
    return [f"{claim} in a world of {', '.join(names)}, where {ending}", *[f"  {fact}" for fact in facts]]
