"""An outline as a fragment of HTML, for the exported page and for the explorer."""

from html import escape
from itertools import pairwise

from d2p.proof.outline.lines import Line, Outline, Reason, Span

_NOWHERE = (0, 0)


def outline_as_html(outline: Outline) -> str:
    formulas = "".join(
        f'<dt class="{escape(role)}">{escape(name)}</dt><dd>{escape(text)}</dd>'
        for name, role, text in outline.formulas
    )
    sentences = [*outline.answers, *[symbol.text for symbol in outline.symbols]]
    symbols = "".join(f'<p class="symbol">{escape(sentence)}</p>' for sentence in sentences)
    return f'<div class="outline"><dl>{formulas}</dl>{symbols}{"".join(map(_line, outline.lines))}</div>'


def _line(line: Line) -> str:
    before, after = line.wording
    if line.chain:
        olds = [link.old for link in line.chain] + [_NOWHERE]
        rows = [_row(before + _marked(line.start, olds[0], _NOWHERE), line.reasons)]
        for place, link in enumerate(line.chain, 1):
            text = f"{escape(link.sign)} {_marked(link.text, olds[place], link.new)}"
            rows.append(_row(text + after * (place == len(line.chain)), link.reasons, "row link"))
    else:
        rows = [_row(before + escape(line.text) + after, line.reasons)]
    if line.routine:
        summary = f"{len(line.routine)} routine step{'s' * (len(line.routine) > 1)}"
        folded = "".join(_line(step._replace(depth=0)) for step in line.routine)
        rows.append(f"<details><summary>{summary}</summary>{folded}</details>")
    return (
        f'<div class="line {line.kind}" data-label="{line.label}" data-lemma="{line.lemma}" '
        f'style="--depth:{line.depth}"><span class="label">{line.label}</span>'
        f'<div class="rows">{"".join(rows)}</div></div>'
    )


def _row(text: str, reasons: tuple[Reason, ...], classes: str = "row") -> str:
    by = "".join(_reason(reason, ", " if place else "by ") for place, reason in enumerate(reasons))
    return f'<div class="{classes}"><span class="claim">{text}</span><span class="by">{by}</span></div>'


def _reason(reason: Reason, before: str) -> str:
    name = escape(reason.name)
    cite = f'<cite data-cites="{name}">{name}</cite>' if reason.is_line else name
    return f'<span class="aside">{before}{cite}</span>' if reason.is_routine else before + cite


def _marked(text: str, old: Span, new: Span) -> str:
    """What the next link rewrites is underlined, and what the last one wrote is tinted."""
    pieces = []
    for begin, end in pairwise(sorted({0, *old, *new, len(text)})):
        marks = [name for name, span in (("old", old), ("new", new)) if span[0] <= begin < span[1]]
        piece = escape(text[begin:end])
        pieces.append(f'<span class="{" ".join(marks)}">{piece}</span>' if marks else piece)
    return "".join(pieces)
