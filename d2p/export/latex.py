"""The outline as a LaTeX document, and after it the closed tableau if that is small.

Every row is a paragraph, so formulas break across lines and proofs across pages.
"""

import re
from collections.abc import Iterator, Sequence

from d2p.export.tree import Drawing, Point, closure_mark, drawing_of
from d2p.logic.textbook.signs import DENIALS, LATEX_NAMES, OPERATORS
from d2p.proof.lemmas import Proof
from d2p.proof.outline import Outline, outline_of
from d2p.proof.outline.text import DEEPEST_INDENT, FOLDED, by, headed, rows_of

_OPENING = r"""\documentclass{article}
\usepackage[a4paper, margin=2cm]{geometry}
\usepackage{tikz}
\renewcommand{\familydefault}{\sfdefault}
\setlength{\parindent}{0pt}
\setlength{\parskip}{2pt}
\raggedright
% A place where a long name or term may break.
\newcommand{\B}{\penalty500\relax}
% A label, an indent, what is claimed, and why.
\newcommand{\row}[4]{\par{\leftskip=\dimexpr 4.6em + #2em\relax \noindent\hskip-1.5em
  \llap{\textcolor{gray}{#1}\hskip\dimexpr 0.6em + #2em\relax}#3\qquad{\small\color{black!65}#4}\par}}
\newcommand{\formula}[2]{\par\hangindent=2em\textbf{#1}\quad #2\par}
\begin{document}"""
_OPERATORS = {sign: operator.spellings.split()[0] for sign, operator in OPERATORS.items()}
_SIGNS = {
    **{sign: command for sign, command in _OPERATORS.items() if len(sign) == 1 and not sign.isascii()},
    **{sign: rf"\not{_OPERATORS[relation]}" for sign, relation in DENIALS.items() if relation != "="},
    **{
        letter: command
        for command, letter in LATEX_NAMES.items()
        if letter in "αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΦΨΩ∞"
    },
    **{digit: f"{{}}_{value}" for value, digit in enumerate("₀₁₂₃₄₅₆₇₈₉")},
    "Σ": r"\Sigma",
    "∅": r"\emptyset",
    "⁻": "{}^-",
    "¹": "{}^1",
    "→": r"\rightarrow",
    "←": r"\leftarrow",
    "↔": r"\leftrightarrow",
    "⊃": r"\supset",
    "≡": r"\equiv",
    "∧": r"\wedge",
    "∨": r"\vee",
    "⇒": r"\Rightarrow",
    "⇐": r"\Leftarrow",
    "⇔": r"\Leftrightarrow",
    "⊕": r"\oplus",
    "⊽": r"\overline{\vee}",
    "⊼": r"\overline{\wedge}",
    "≠": r"\neq",
    "¬": r"\neg",
    "∀": r"\forall",
    "∃": r"\exists",
    "⊤": r"\top",
    "⊥": r"\bot",
    "…": r"\ldots",
    "×": r"\times",
    "●": r"\bullet",
}
_LONG_WORD = re.compile(r"[^ ]{1,24}")
_PAGE = 480, 640  # The room for a tableau, in points.
_LARGEST_SCALE = 0.7  # Points to a pixel.


def proof_as_latex(proof: Proof) -> str:
    title = rf"\section*{{{_escaped(proof.form.problem.name)}: {proof.status}}}"
    tableau = _tableau(drawing) if (drawing := drawing_of(proof)) else ()
    return "\n".join([_OPENING, title, *_outline(outline_of(proof)), *tableau, "\\end{document}\n"])


def table_as_latex(rows: Sequence[Sequence[object]]) -> str:
    """The first row is the headings. It needs no package."""
    lines = [" & ".join(_escaped("" if cell is None else str(cell)) for cell in row) + r" \\" for row in rows]
    begin = rf"\begin{{tabular}}{{l{'r' * (len(rows[0]) - 1)}}}"
    table = [begin, r"\hline", lines[0], r"\hline", *lines[1:], r"\hline", r"\end{tabular}", ""]
    return "\n".join(table).replace("\\B\n", "")


def _outline(outline: Outline) -> Iterator[str]:
    for heading, formulas in headed(outline):
        yield rf"\subsection*{{{heading}}}"
        yield from (rf"\formula{{{_escaped(name)}}}{{{_escaped(text)}}}" for name, _, text in formulas)
    yield from (rf"\formula{{{_escaped(answer)}}}{{}}" for answer in outline.answers)
    yield r"\subsection*{Proof}"
    yield from (_row("", 0, symbol.text, "") for symbol in outline.symbols)
    for line in outline.lines:
        for place, (text, reasons) in enumerate(rows_of(line)):
            yield _row(
                "" if place else line.label, min(line.depth, DEEPEST_INDENT) + bool(place), text, by(reasons)
            )
    if any(line.routine for line in outline.lines):
        yield rf"\par\medskip{{\small {_escaped(FOLDED)}}}"


def _row(label: str, indent: int, text: str, reasons: str) -> str:
    together = _escaped(reasons).replace(" ", "\\B\\space\n")
    return rf"\row{{{label}}}{{{indent}}}{{{_escaped(text)}}}{{{together}}}"


def _tableau(drawing: Drawing) -> Iterator[str]:
    scale = min(_LARGEST_SCALE, *(room / size for room, size in zip(_PAGE, drawing.size, strict=True)))
    yield r"\subsection*{As a connection tableau}"
    yield rf"\begin{{tikzpicture}}[x={scale:.3f}pt, y=-{scale:.3f}pt,"
    yield rf"  every node/.style={{anchor=base, inner sep=0pt, scale={scale * 1.4:.3f}}}]"
    yield from (rf"\draw[gray] {_at(start)} -- {_at(end)};" for start, end in drawing.edges)
    for start, bend, end, _ in drawing.arcs:
        yield rf"\draw[gray, dashed] {_at(start)} .. controls {_at(bend)} .. {_at(end)};"
    yield from (rf"\node at {_at(point)} {{{_escaped(text)}}};" for point, text in drawing.texts)
    for point, rule in drawing.closures:
        yield rf"\node at {_at(point)} {{\footnotesize {_escaped(closure_mark(rule))}}};"
    yield r"\end{tikzpicture}"


def _at(point: Point) -> str:
    return "({:g}, {:g})".format(*point)


def _escaped(text: str) -> str:
    """Only letters, digits and plain punctuation go out as themselves, so a name can never be a command."""
    words = (_LONG_WORD.findall(word) for word in text.split(" "))
    return " ".join("\\B\n".join("".join(map(_character, part)) for part in parts) for parts in words)


def _character(character: str) -> str:
    if character in _SIGNS:
        return f"${_SIGNS[character]}$"
    if not " " <= character <= "~":
        return f"(U+{ord(character):04X})"
    if character.isalnum() or character in "(),.:=":
        return character
    return r"\_" if character == "_" else rf"\texttt{{\symbol{{{ord(character)}}}}}"
