"""Opening a saved proof, which first needs its problem."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain

from d2p.errors import D2PError, InputError
from d2p.proof.reading import check_printed
from d2p.views.saved_proofs import problem_named_in
from explorer import library, models, sets
from explorer.place import here
from explorer.source import FileVersion


def open_saved_proof(text: str, sets_first: Sequence[str] = ()) -> None:
    """With the first problem of its name that it proves, or else with the one on show. Leaves the page."""
    place, named = here(), problem_named_in(text)
    likely = [*sets_first, place.set, "examples", *sets.set_names()[::-1], *models.training_sets()]
    misfit = ""
    library.kernel_ready()
    for set_name, name in chain(_problems_called(named, likely), [(place.set, place.problem)]):
        file = None
        try:
            file = sets.problems_of(set_name)[name]
            proof = check_printed(library.problem_of(FileVersion.of(file)), text)
        except (D2PError, KeyError) as error:
            if file and named in (file.stem, None):
                misfit = misfit or f"It does not fit {name} in {sets.set_title(set_name)}: {error}."
            continue
        if (set_name, name) != (place.set, place.problem):
            place.open(set_name, name)
        library.open_proof(proof)
    subject = f"this is a proof of {named}" if named else "this proof does not name its problem"
    raise InputError(
        f"{subject}. {misfit or 'No set on offer has that problem.'} "
        "Choose the set that it is from, or give the problem together with the proof"
    )


def _problems_called(stem: str | None, set_names: Sequence[str]) -> Iterator[tuple[str, str]]:
    for set_name in dict.fromkeys(set_names if stem else ()):
        with suppress(D2PError, OSError):
            problems = sets.problems_of(set_name)
            yield from ((set_name, name) for name, file in problems.items() if file.stem == stem)
