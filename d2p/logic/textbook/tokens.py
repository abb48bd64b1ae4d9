"""The text of a problem as lines of tokens, and what there is to say about places in it."""

import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

from d2p.errors import D2PError, TPTPSyntaxError
from d2p.logic.scanner import Note, place_in
from d2p.logic.textbook.signs import DENIED, LATEX_NAMES, SIGNS

NAME, NUMBER, END = "name", "number", ""
Span = tuple[int, int]

_MOST_NOTES = 20
_SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹"
_LETTER = rf"[^\W\d_{_SUPERSCRIPTS}ᶜ]"
_FONT = r"\\(?:math(?:rm|it|sf|tt|bf|bb|cal)|text(?:rm|it|sf|tt|bf|sc)?|operatorname)"
_PHRASES = {
    "for all": "∀",
    "for every": "∀",
    "all": "∀",
    "there exists": "∃",
    "there exist": "∃",
    "for some": "∃",
    "some": "∃",
    "exist": "∃",
}
_SYMBOLS = sorted((s for s in SIGNS if not re.fullmatch(r"\\?[A-Za-z]+", s)), key=len, reverse=True)
_TOKEN = re.compile(
    rf"""(?P<newline> \r\n? | [\n\u2028\u2029] )
    | (?P<space> (?:[^\S\r\n\u2028\u2029]|[\ufeff\u200b])+ | %[^\r\n\u2028\u2029]* | \$ | \\[\\,;:!()\[\]]
               | \\(?:left|right|[bB]igg?[lr]?|q?quad)(?![A-Za-z]) )
    | (?P<rule> [-_─—―=]{{4,}} )
    | (?P<phrase> (?i:{"|".join(phrase.replace(" ", "[ ]") for phrase in _PHRASES)})
                  (?=[ ]+{_LETTER})(?![ ]+(?:and|or|implies|iff|in)\b)
                | such[ ]that\b )
    | (?P<font> {_FONT}(?:\{{[ ]*(?P<inside>{_LETTER}(?:[^\W]|\\_)*)[ ]*\}}|[ ](?P<letter>{_LETTER})) )
    | (?P<word> (?:{_LETTER}|[∅∞])(?:_\{{[A-Za-z0-9]+\}}|\\_|[^\W{_SUPERSCRIPTS}ᶜ]|[\u0300-\u036f])*+ )
    | (?P<number> [0-9]+(?:\.[0-9]+)? )
    | (?P<symbol> \^-1(?![0-9]) | {"|".join(re.escape(s) for s in _SYMBOLS if s != "^-1")} )
    | (?P<command> \\[A-Za-z]+(?P<index>_\{{[A-Za-z0-9]+\}}|_[A-Za-z0-9])? )
    | (?P<power> [{_SUPERSCRIPTS}]+ )
    | (?P<other> . )""",
    re.VERBOSE | re.DOTALL,
)
_CARET_FOR_AND = re.compile(r"(?:(?<=\s)\^|\^(?=\s))(?![ ]*[0-9])")
_HINTS = {
    **dict.fromkeys("\ufffd\0", "the file is not UTF-8 text"),
    "#": "a comment starts with %",
    "_": "a name starts with a letter",
    **dict.fromkeys('"“”‘`', "a name has no quotes"),
    **dict.fromkeys("□◇◊", "D2P has no modal logic"),
}


class Token(NamedTuple):
    kind: str  # A sign as `SIGNS` gives it, or NAME, NUMBER or END.
    text: str
    start: int
    end: int

    @property
    def span(self) -> Span:
        return self.start, self.end


class Source:
    def __init__(self, text: str, file: str) -> None:
        self.text, self._file = text, file
        self.doubts: dict[str, Span] = {}
        self.uncommented = re.sub(r"%[^\r\n]*", "", text)
        self._is_latex = any(
            c in SIGNS or c in LATEX_NAMES for c in set(re.findall(r"\\[A-Za-z]+", self.uncommented))
        )

    def error(self, cause: str, span: Span, kind: type[D2PError] = TPTPSyntaxError) -> D2PError:
        error = kind(f"{self._file}, {place_in(self.text, span[0])}: {cause}")
        error.span = self._file, *span
        return error

    def note(self, reading: str, span: Span) -> None:
        """Only where it is first met."""
        self.doubts.setdefault(reading, span)

    def notes(self) -> tuple[Note, ...]:
        doubts = sorted(self.doubts.items(), key=lambda doubt: doubt[1])
        if rest := doubts[_MOST_NOTES:]:
            doubts[_MOST_NOTES:] = [(f"from here on, {len(rest):,} more readings are doubtful", rest[0][1])]
        return tuple(Note(f"{place_in(self.text, span[0])}: {reading}", span) for reading, span in doubts)

    def lines(self) -> Iterator[list[Token]]:
        """Those that have tokens. Each ends with END."""
        line: list[Token] = []
        for match in _TOKEN.finditer(self.text + "\n"):
            if match.lastgroup == "newline" and line:
                yield [*line, Token(END, "", line[-1].end, line[-1].end)]
                line = []
            elif match.lastgroup == "power":
                digits = unicodedata.normalize("NFKC", match[0])
                line += [Token("^", "^", *match.span()), Token(NUMBER, digits, *match.span())]
            elif match.lastgroup not in ("newline", "space") and (token := self._token(match)):
                if line and (joined := _joined(line[-1], token)):
                    line[-1] = joined
                else:
                    line.append(token)

    def _token(self, match: re.Match[str]) -> Token | None:
        text, group, (start, end) = match[0], match.lastgroup, match.span()
        text = match["inside"] or match["letter"] if group == "font" else text
        if group == "number":
            return Token(NUMBER, text, start, end)
        if group in ("rule", "phrase"):
            return Token("⊢" if group == "rule" else _PHRASES.get(text.lower(), "."), text, start, end)
        if text == "^" and _CARET_FOR_AND.match(self.text, start):
            self.note("^ beside a space is read as ∧", match.span())
            return Token("∧", text, start, end)
        if text == "~" and self._is_latex:
            self.note("~ is read as ¬ or ∼, and not as LaTeX's space", match.span())
        if text in SIGNS and not self.text.startswith("in(", start):
            return Token(SIGNS[text], text, start, end)
        if group == "command":
            command = text.removesuffix(match["index"] or "")
            if command not in LATEX_NAMES:
                raise self.error(
                    f"D2P does not know {command[:40]} (a name is such as \\mathrm{{Man}})", (start, end)
                )
            text = text.replace(command, LATEX_NAMES[command])
        elif text == "\\":
            return None if self._is_latex else Token("∖", text, start, end)
        elif group not in ("word", "font"):
            hint = f" ({_HINTS[text]})" if text in _HINTS else ""
            raise self.error(f"{text!r} is no sign that D2P knows{hint}", (start, end))
        return Token(NAME, _plain(text), start, end)


def _joined(first: Token, second: Token) -> Token | None:
    """A name with its prime, as in x', or a relation with its negation, as in \\not\\in."""
    if first.kind == NAME and second.kind == "′" and first.end == second.start:
        return Token(NAME, first.text + "′", first.start, second.end)
    if first.kind == "¬" and second.kind in DENIED and (second.kind != "∼" or first.text == "\\not"):
        return Token(DENIED[second.kind], DENIED[second.kind], first.start, second.end)
    return None


def _plain(name: str) -> str:
    """Without LaTeX's marks, and without the italics that formulas bring from a PDF."""
    if not name.isascii():
        letters = [unicodedata.normalize("NFKC", c) if "𝐀" <= c <= "𝟿" or c in "ℎϵϕ" else c for c in name]
        name = unicodedata.normalize("NFC", "".join(letters))
    return re.sub(r"[\\{}]", "", name)
