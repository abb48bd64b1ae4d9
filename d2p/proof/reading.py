"""Reads a printed proof back, and checks it.

The lemmas are taken from the text and go to the checker. They are then written out again and
compared with the text, so that no formula, name or annotation beside them can be wrong either.
"""

import json
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import zip_longest

from d2p.errors import Inappropriate, InputError, LimitExceeded, ProofRejected, TPTPSyntaxError
from d2p.logic.notation import printable
from d2p.logic.problem import Problem
from d2p.proof.answers import answers_as_json, answers_of
from d2p.proof.checker import check_proof
from d2p.proof.derivation import axioms_line, proof_as_tptp
from d2p.proof.derivation_reader import annotated_formulas, file_named_in, proof_from_derivation
from d2p.proof.json_format import FORMAT_VERSION, Json, format_version, part_as_json, proof_from_json
from d2p.proof.lemmas import Proof
from d2p.proof.migrations import as_tableau_format, from_tableau_format, is_tableau_format
from d2p.proof.steered_text import parts_of
from d2p.proof.steering import SteeredProblem, steering_of, switched_off
from d2p.system.files import check_version


def check_printed(problem: Problem, text: str) -> Proof:
    """Checks what `d2p prove` printed, as TPTP or as JSON. Raises ProofRejected if it is wrong."""
    with rejecting_malformed():
        proof, claims = (_from_json if text.lstrip().startswith("{") else _from_tptp)(problem, text)
    if wrong := set(claims) - {proof.status}:
        raise ProofRejected(f"the proof shows {proof.status}, not {min(wrong)}")
    return proof


@contextmanager
def rejecting_malformed() -> Iterator[None]:
    try:
        yield
    except (TPTPSyntaxError, Inappropriate, LimitExceeded) as error:
        raise ProofRejected(str(error)) from None
    except (KeyError, IndexError, TypeError, ValueError, AttributeError, RecursionError) as error:
        raise ProofRejected(f"the proof is malformed ({type(error).__name__}: {error})") from None


def check_steering(problem: Problem, written: Json) -> Problem:
    """The problem as `steering_as_json` has it, once the proof of each lemma is checked."""
    lemmas = [(lemma["formula"], lemma["proof"]) for lemma in written.get("lemmas", ())]
    return _steered(problem, written.get("switched_off", ()), lemmas, _json_part)


def _steered[Part](
    problem: Problem,
    off: Sequence[str],
    lemmas: Sequence[tuple[str, Part]],
    checked: Callable[[Problem, Part], Proof],
) -> Problem:
    """A problem that is steered already has its lemmas."""
    if isinstance(problem, SteeredProblem) or not (off or lemmas):
        return problem
    try:
        steered = switched_off(problem, off)
        for text, part in lemmas:
            aimed = steered.aimed_at(text)
            try:
                steered = steered.with_lemma(checked(aimed, part))
            except ProofRejected as error:
                raise ProofRejected(f"in the proof of {aimed.conjectures[0].name}, {error}") from None
    except InputError as error:
        raise ProofRejected(str(error)) from None
    return steered


def _refuse_other_aim(problem: Problem, aim: str) -> None:
    if aim and aim != steering_of(problem).aim:
        raise ProofRejected("it proves only a proposed lemma, and not the problem")


def _from_json(problem: Problem, text: str) -> tuple[Proof, list[str]]:
    result = json.loads(text)
    if not (written := result.get("proof")):
        raise ProofRejected("there is no proof in it, as `d2p prove --json` prints one")
    check_version(written, FORMAT_VERSION, "the proof")
    steering = written.get("steering", {})
    _refuse_other_aim(problem, steering.get("proves_only", ""))
    proof = _json_part(check_steering(problem, steering), written)
    if "answers" in result and result["answers"] != answers_as_json(answers_of(proof)).get("answers"):
        raise ProofRejected("its answers do not agree with the proof")
    return proof, [str(result["status"])]


def _json_part(problem: Problem, written: Json) -> Proof:
    check_proof(proof := proof_from_json(problem, written))
    if differing := [key for key, value in part_as_json(proof).items() if written[key] != value]:
        raise ProofRejected(f"its {differing[0]} do not agree with the proof")
    return proof


def _from_tptp(problem: Problem, text: str) -> tuple[Proof, list[str]]:
    off, lemmas, aim, last = parts_of(text)
    _refuse_other_aim(problem, aim)
    proof = _tptp_part(_steered(problem, off, lemmas, _tptp_part), last)
    answers = [line.strip() for line in re.findall(r"^% SZS answers.*", text, re.MULTILINE)]
    if answers and not {printable(answer.as_szs()) for answer in answers_of(proof)}.issuperset(answers):
        raise ProofRejected("its answers do not agree with the proof")
    return proof, re.findall(r"^% SZS status (\w+)", text, re.MULTILINE)


def _tptp_part(problem: Problem, text: str) -> Proof:
    versions = set(map(int, re.findall(r"^% D2P proof, format (\d+)", text, re.MULTILINE)))
    for version in versions:
        check_version({"format_version": version}, FORMAT_VERSION, "the proof")
    given = list(annotated_formulas(text))
    if is_tableau_format(given):
        check_proof(proof := from_tableau_format(problem, given))
        version, written = format_version(proof), as_tableau_format(proof)
    else:
        check_proof(proof := proof_from_derivation(problem, given))
        version, written = FORMAT_VERSION, proof_as_tptp(proof, file_named_in(given))
    if versions - {version}:
        raise ProofRejected("its format version does not agree with the proof")
    for mine, theirs in zip_longest(annotated_formulas(written), given):
        if mine != theirs:
            name = (theirs or mine).name
            raise ProofRejected(f"formula {name} is missing, or does not agree with the problem")
    if any(
        line.strip() != axioms_line(proof) for line in re.findall(r"^% Axioms used:.*", text, re.MULTILINE)
    ):
        raise ProofRejected("the list of axioms used does not agree with the proof")
    return proof
