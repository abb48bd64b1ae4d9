"""The outline of the proof on show, beside the graph of its lemmas."""

from collections.abc import Callable
from typing import Any

from d2p.proof.outline import Outline
from d2p.proof.outline.html import outline_as_html
from d2p.proof.outline.lines import Line
from d2p.views.opened_proof import OpenedProof
from explorer import library
from explorer.components import Event, show
from explorer.jobs import Job, awaited
from explorer.memory import remembered
from explorer.place import here

_FEWEST_DRAWN = 3


def outline(opened: OpenedProof) -> None:
    place, tptp = here(), here().tptp

    def write(job: Job[list[Outline]]) -> list[Outline]:
        job.report(0, "Writing the outline")
        return opened.pages(tptp)

    if (pages := awaited("outline", (opened, tptp), write)) is None:
        return
    last = len(opened.by_lemmas.lemmas) - 1
    proof = place.proof if opened is library.kept_proof() else place.line
    first: dict[str, Any] = {"page": 0, "marked": "", "focus": last, "seen": last + 1}
    memory = remembered("outline", first, about=(library.source(), proof, len(pages)))

    def turn_to(is_wanted: Callable[[Line], bool]) -> None:
        for number, page in reversed(list(enumerate(pages))):
            if lines := list(filter(is_wanted, page.unfolded())):
                memory.update(page=number, marked=next((one.label for one in lines[::-1] if one.label), ""))
                return

    def centre(lemma: int) -> None:
        memory["focus"] = lemma
        turn_to(lambda line: line.lemma == lemma)

    def heard(event: Event) -> None:
        if event["identity"] != str(id(opened)):
            return
        if "page" in event:
            memory.update(page=event["page"], marked="")
            memory["focus"] = pages[event["page"]].lines[-1].lemma
        elif "cited" in event:
            turn_to(lambda line: line.label == event["cited"])
        elif "focus" in event:
            centre(event["focus"])
        else:
            if "label" in event:
                memory.update(marked=event["label"], focus=event["step"], seen=event["step"] + 1)
            is_whole = not last and opened.line  # An only lemma is the whole proof.
            library.enter_lemma(opened, 0 if is_whole else event["step"] + 1)
            place.view = "Replay"

    if place.lemma not in (0, memory["seen"]):  # It was chosen in the graph, or elsewhere.
        memory["seen"] = place.lemma
        centre(place.lemma - 1)
    data = {
        "page": memory["page"],
        "pages": len(pages),
        "marked": memory["marked"],
        "identity": str(id(opened)),
    }
    data |= {"outline": outline_as_html(pages[memory["page"]])} | _graph(opened, memory["focus"])
    show("argument", data, "argument", heard)


def _graph(opened: OpenedProof, focus: int) -> dict[str, Any]:
    count = len(opened.by_lemmas.lemmas)
    placed = opened.graph.around(focus) if count >= _FEWEST_DRAWN else []
    nodes = [one._asdict() | {"text": opened.statement(one.lemma, here().tptp)} for one in placed]
    caption = f"Its {count} lemmas, each below those that it uses."
    if len(nodes) < count:
        caption = f"{len(nodes)} of {count:,} lemmas, around L{focus + 1}. Click a + to move there."
    return {"nodes": nodes, "focus": focus, "caption": caption}
