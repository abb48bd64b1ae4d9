"""Printed proofs: telling one from a problem, and keeping one in the workspace, so that a link finds it."""

import gzip
import json
import re
import zlib
from pathlib import Path

from d2p.errors import InputError
from d2p.logic.problem import Problem
from d2p.measure.conditions import digest
from d2p.output import format_result
from d2p.proof.json_format import steering_as_json
from d2p.proof.lemmas import Proof
from d2p.proof.reading import check_printed, check_steering, rejecting_malformed
from d2p.proof.steering import steering_of
from d2p.system.files import write_atomically
from d2p.system.workspace import workspace

# The rest of a printed proof reads like any problem.
_TABLEAU_START = re.compile(r"^[^%\n]*inference\(start, \[status\(thm\), parent\(0:0\)", re.MULTILINE)
_HEADING = re.compile(r"^% D2P proof, format \d", re.MULTILINE)
_CONTRADICTION = re.compile(r"^[^%\n]*\$false, inference\(", re.MULTILINE)
_JSON = re.compile(r'\s*\{.*"proof":\s*\{', re.DOTALL)


def is_proof(text: str) -> bool:
    return bool(
        _JSON.match(text)
        or _TABLEAU_START.search(text)
        or (_HEADING.search(text) and _CONTRADICTION.search(text))
    )


def refuse_proof(text: str, name: str) -> None:
    """Read as a problem, a proof is a set of contradictory clauses."""
    if is_proof(text):
        raise InputError(f"{name} is a saved proof, not a problem. Open it with Upload")


def problem_named_in(text: str) -> str | None:
    named = re.search(r'^% SZS status \w+ for (.*?)\r?$|"problem": "([^"]*)"', text, re.MULTILINE)
    return named and (named[1] or named[2])


def keep_proof(proof: Proof) -> str:
    """Returns its key."""
    return _keep(format_result(proof, "json"))


def proof_kept_as(key: str, problem: Problem) -> Proof:
    """It is checked again, since the problem's file may have changed."""
    return check_printed(problem, _kept_as(key))


def keep_steering(problem: Problem) -> str:
    """Returns its key, which is empty for a problem that nobody has steered."""
    written = steering_as_json(problem)
    return _keep(json.dumps(written)) if written else ""


def steered_as(key: str, whole: Problem) -> Problem:
    """The proofs of its lemmas are checked again."""
    with rejecting_malformed():
        steered = check_steering(whole, written := json.loads(_kept_as(key)))
        return steering_of(steered).aimed_at(written["proves_only"]) if "proves_only" in written else steered


def _keep(text: str) -> str:
    if not (file := _file_of(key := digest([data := text.encode()]))).exists():
        file.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(file, gzip.compress(data, 1))
    return key


def _kept_as(key: str) -> str:
    if not (key.isalnum() and key.isascii()):
        raise InputError("that is no key of a proof")
    try:
        return gzip.decompress(_file_of(key).read_bytes()).decode()
    except OSError, EOFError, zlib.error, UnicodeError:
        raise InputError("that proof is not in this workspace") from None


def _file_of(key: str) -> Path:
    return workspace() / "proofs" / f"{key}.json.gz"
