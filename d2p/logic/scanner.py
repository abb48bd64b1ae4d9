"""TPTP's tokens, and errors that say where in the file they are."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from d2p.budget import UNLIMITED, Budget
from d2p.errors import D2PError, TPTPSyntaxError

# A quote or a comment that is never closed is scanned once, not again from each of its characters.
_TOKEN = re.compile(
    r"""(?: [\s\ufeff]+ | %[^\r\n]* | /\*.*?\*/ )*+
    ( \${0,2}[A-Za-z][A-Za-z0-9_]*
    | [(),:&\[\]]
    | <=> | <~> | => | <= | ~\| | ~& | != | ->
    | (?<!\\)'(?:[^'\\\r\n\ufffd]|\\['\\])++'
    | (?<!\\)"(?:[^"\\\r\n\ufffd]|\\["\\])*+"
    | [+-]?[0-9]+(?:/[0-9]+|(?:\.[0-9]+)?(?:[eE][+-]?[0-9]+)?)
    | /\*.* | . | \Z )""",
    re.VERBOSE | re.DOTALL,
)
_LOWER_WORD = re.compile(r"[a-z][A-Za-z0-9_]*")
_TOKENS_PER_TIME_CHECK = 2048

_BAD_QUOTE = "quoted text is UTF-8, ends on its line, and escapes only its quote and \\"
_HINTS = {
    "/*": "this comment is never closed",
    "'": _BAD_QUOTE,
    '"': _BAD_QUOTE,
    "\ufffd": "the file is not UTF-8 text",
    "\0": "the file is not UTF-8 text",
    "#": "a comment starts with %",
    "_": "a symbol starts with a small letter, a variable with a capital",
    **dict.fromkeys(["-", "¬"], "negation is ~"),
    **dict.fromkeys(["->", "→", "⇒", "implies", "then"], "implication is =>"),
    **dict.fromkeys(["↔", "⇔", "iff"], "equivalence is <=>"),
    **dict.fromkeys(["∧", "^", "and"], "conjunction is &"),
    **dict.fromkeys("‘’“”", "use straight quotes"),
    **dict.fromkeys(["∨", "or"], "disjunction is |"),
    "≠": "inequality is !=",
    "∀": "for all is ![X]:",
    "∃": "there exists is ?[X]:",
}


class Note(NamedTuple):
    """How something doubtful was read."""

    text: str  # It begins with the line and the column.
    span: tuple[int, int]  # The characters that it is about.


def unquoted(word: str) -> str:
    """'cat' and cat are one word; quotes that are needed stay."""
    if word[0] == "'" and _LOWER_WORD.fullmatch(word, 1, len(word) - 1):
        return word[1:-1]
    return word


def tokens_of(text: str) -> list[str]:
    return [token for token in _TOKEN.findall(text) if token]


def place_in(text: str, position: int) -> str:
    before = text[:position].replace("\r\n", "\n").replace("\r", "\n")
    line, column = before.count("\n") + 1, len(before) - before.rfind("\n")
    return f"line {line}, column {column}"


class Scanner:
    """Reads one token ahead. `token` is "" at the end of the text."""

    def __init__(self, text: str, file: str, budget: Budget = UNLIMITED) -> None:
        self.text, self.file, self._budget = text, file, budget
        self._matches = _TOKEN.finditer(text)
        self._match = next(self._matches)
        self._until_time_check = _TOKENS_PER_TIME_CHECK
        self.token: str = self._match[1]
        self.tokens_implied = 0  # By abbreviations, which the parser writes out.

    @property
    def position(self) -> int:
        return self._match.start(1)

    @property
    def previous_end(self) -> int:
        return self._match.start()

    def take(self) -> str:
        token = self.token
        self._match = next(self._matches, self._match)
        self.token = self._match[1]
        self._until_time_check -= 1
        if not self._until_time_check:
            self._until_time_check = _TOKENS_PER_TIME_CHECK
            self._budget.check_time()
        return token

    def accept(self, token: str) -> bool:
        if self.token != token:
            return False
        self.take()
        return True

    def expect(self, token: str, hint: str = "") -> None:
        if self.token != token:
            raise self.unexpected(f"'{token}'", hint)
        self.take()

    def tokens_from(self, position: int) -> Iterator[tuple[str, int]]:
        """Each with its position. It leaves the scanner where it is."""
        return ((match[1], match.start(1)) for match in _TOKEN.finditer(self.text, position))

    def at_word(self) -> bool:
        """Whether the token is a word that can name a symbol or a formula."""
        return "a" <= self.token < "{" or (self.token[:1] == "'" and len(self.token) > 1)

    def at_number(self) -> bool:
        return "0" <= self.token.lstrip("+-") < ":"

    def unexpected(self, wanted: str, hint: str = "") -> D2PError:
        token = "/*" if self.token.startswith("/*") else self.token
        found = repr(token[:40]) if token else "the end of the file"
        hint = f" ({hint})" if (hint := _HINTS.get(token, hint)) else ""
        return self.error(TPTPSyntaxError, f"expected {wanted}, found {found}{hint}")

    def error(self, kind: type[D2PError], cause: str, position: int | None = None) -> D2PError:
        start = self.position if position is None else position
        error = kind(f"{self.file}, {place_in(self.text, start)}: {cause}")
        error.span = self.file, start, next(_TOKEN.finditer(self.text, start)).end()
        return error
