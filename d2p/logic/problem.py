"""A problem: TPTP's annotated formulas with includes followed, or what textbook notation says in TPTP.

fof(name, role, formula, annotations…).    tff(name, type, declaration).    include('file', [name, …]).
"""

import gc
import os
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import BinaryIO, NamedTuple

import webencodings

from d2p.budget import UNLIMITED, Budget
from d2p.errors import Inappropriate, InputError, LimitExceeded, SemanticError
from d2p.logic.formulas import Formula, Junction, deep_recursion, tokens_in
from d2p.logic.includes import fence_around, find_include
from d2p.logic.parser import LANGUAGES_READ, FormulaParser
from d2p.logic.scanner import Note, Scanner, tokens_of, unquoted
from d2p.logic.terms import EQUALITY, INDIVIDUALS, Signature
from d2p.logic.typed_parser import Declarations, TypedParser

MAX_BYTES = 64 * 2**20
MAX_INCLUDE_DEPTH = 100
_MOST_INCLUDES_KEPT = 64

LANGUAGES = ("fof", "cnf", "tff", "tcf")
_OTHER_LANGUAGES = {"thf": "higher-order", "tpi": "a language of commands"}
CONJECTURE_ROLES = ("conjecture", "question")
_ROLES = {
    *CONJECTURE_ROLES,
    *("axiom", "hypothesis", "definition", "assumption", "lemma", "theorem", "corollary"),
    *("negated_conjecture", "plain", "unknown", "interpretation"),
    *("fi_domain", "fi_functors", "fi_predicates"),
}
_LIKE_TPTP = re.compile(
    r"(?:^|(?<=[\r\n]))[ \t\ufeff]*+(?:(?i:fof|cnf|tff|tcf|thf)[ \t]*\(|include\('"
    r"|\w++\(\w++,[ ]*(?:axiom|hypothesis|(?:negated_)?conjecture),)"
)
_CLOSING = {"(": ")", "[": "]"}


@dataclass(frozen=True, eq=False, repr=False)
class Statement:
    language: str
    name: str
    role: str
    formula: Formula
    text: str  # In TPTP.
    declares: str = ""  # The sort or the symbol, for the role type. Its formula is $true.
    spelled_variables: tuple[str, ...] = ()  # In textbook notation.

    @property
    def declares_sort(self) -> bool:
        return bool(self.declares) and "$tType" in tokens_of(self.text)

    @property
    def states_the_goal(self) -> bool:
        return self.role in CONJECTURE_ROLES or self.role == "negated_conjecture"

    @cached_property
    def symbols(self) -> tuple[int, ...]:
        """Without equality."""
        return tuple([token for token in tokens_in(self.formula) if token > EQUALITY])

    def __repr__(self) -> str:
        return f"{self.language}({self.name}, {self.role}, {self.text})."

    def variable_names(self, tptp: bool = False) -> list[str]:
        """In the order in which the parser numbers them. With `tptp`, as `text` has them."""
        if self.spelled_variables and not tptp:
            return list(self.spelled_variables)
        names, binding = [], self.language == "cnf"
        for token in tokens_of(self.text):
            binding = token == "[" or (binding and token != "]")
            if binding and token[0].isupper():
                names.append(token)
        return list(dict.fromkeys(names)) if self.language == "cnf" else names


@dataclass(frozen=True, eq=False)
class Problem:
    name: str
    statements: tuple[Statement, ...]
    signature: Signature
    file: str = ""  # Without its folder.
    notes: tuple[Note, ...] = ()  # On doubtful readings of textbook notation.
    declarations: Declarations | None = field(default=None, repr=False)  # For reading on from here.
    selection: str = ""  # Which statements of a larger problem it has, if it is a part of one.
    is_over_theory: bool = False  # Whether it is one of many goals, and most of it has been read before.

    @property
    def is_textbook(self) -> bool:
        return self.signature.spelling is not None

    @property
    def conjectures(self) -> list[Statement]:
        return [statement for statement in self.statements if statement.role in CONJECTURE_ROLES]

    def with_declarations(self, statements: Sequence[Statement]) -> list[Statement]:
        """The formulas among them, after the declarations that any of them needs."""
        declarations = [statement for statement in self.statements if statement.declares]
        if not declarations:
            return list(statements)
        names = {unquoted(token) for statement in statements for token in tokens_of(statement.text)}
        names |= {unquoted(t) for s in declarations if s.declares in names for t in tokens_of(s.text)}
        return [s for s in declarations if s.declares in names] + [s for s in statements if not s.declares]


class _ReadInclude(NamedTuple):
    """An include at the head of a problem, and all that had been read by its end."""

    key: tuple[object, ...]
    versions: dict[Path, tuple[int, ...]]  # Of the files that it opened.
    included: dict[Path, list[Statement]]
    signature: Signature
    declarations: Declarations | None
    has_untyped: bool


class IncludeCache:
    """The includes that the latest problem began with. One that begins alike does not read them again.

    Symbols are numbered as they are met, so only a common beginning gives the very same problem.
    """

    includes: tuple[_ReadInclude, ...] = ()


def read_text(stream: BinaryIO, file: str) -> str:
    data = stream.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise LimitExceeded(f"{file} is larger than {MAX_BYTES // 2**20} MB")
    return str(webencodings.decode(data, "utf-8")[0])


def read_file(path: Path) -> str:
    try:
        with path.open("rb") as stream:
            return read_text(stream, str(path))
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None


def load(
    path: str | os.PathLike[str], budget: Budget = UNLIMITED, cache: IncludeCache | None = None
) -> Problem:
    """Reads a file in TPTP or in textbook notation."""
    path = Path(path)
    return parse(read_file(path), str(path), path.parent, budget, cache)


def parse(
    text: str,
    file: str = "problem",
    folder: Path | None = None,
    budget: Budget = UNLIMITED,
    cache: IncludeCache | None = None,
) -> Problem:
    """Reads TPTP or textbook notation. `folder` is where includes are looked for first."""
    if is_tptp(text):
        return parse_tptp(text, file, folder, budget, cache)
    from d2p.logic.textbook.translating import in_tptp  # Here, so that TPTP does not wait for it.

    signature, statements = Signature(), []
    with deep_recursion():
        said, signature.spelling, notes = in_tptp(text, file, budget)
        for name, role, tptp, variables in said:
            formula = FormulaParser(Scanner(tptp, file, budget), signature, name).fof()
            statements.append(Statement("fof", name, role, formula, tptp, spelled_variables=variables))
    return Problem(Path(file).stem, tuple(statements), signature, Path(file).name, notes)


def is_tptp(text: str) -> bool:
    """Whether it is empty, begins like TPTP, or has a line that does. So a slip in TPTP is told as one."""
    first = Scanner(text, "").token
    is_opener = first in ("", "include", *LANGUAGES, *_OTHER_LANGUAGES) or first.startswith("/*")
    return is_opener or bool(_LIKE_TPTP.search(text))


def parse_tptp(
    text: str,
    file: str,
    folder: Path | None = None,
    budget: Budget = UNLIMITED,
    cache: IncludeCache | None = None,
    after: Problem | None = None,
) -> Problem:
    """With `after`, the text goes on from that problem, which stays as it is."""
    reader, earlier = _Reader(folder, budget, None if after else cache), after.statements if after else ()
    if after:
        reader.resume(after.signature, after.declarations, bool(earlier))
    with deep_recursion(), _without_collecting():
        statements = reader.statements(text, file, folder)
    if reader.declarations and reader.declarations.sorts_used.keys() - {INDIVIDUALS}:
        reader.signature.sorts = tuple(reader.declarations.sorts_used)
    whole = (*earlier, *statements)
    return Problem(Path(file).stem, whole, reader.signature, Path(file).name, (), reader.declarations)


@contextmanager
def _without_collecting() -> Iterator[None]:
    """Formulas hold no cycles, and looking for some takes over a third of the time to read a large file."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def _version(path: Path) -> tuple[int, ...]:
    try:
        status = path.stat()
    except OSError:
        return ()
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


class _Reader:
    def __init__(self, folder: Path | None, budget: Budget, cache: IncludeCache | None) -> None:
        self.signature = Signature()
        self.declarations: Declarations | None = None  # From the first typed statement on.
        self._folder, self._budget, self._has_untyped = folder, budget, False
        self._including: list[Path] = []
        self._included: dict[Path, list[Statement]] = {}
        self._versions: dict[Path, tuple[int, ...]] = {}
        self._cache, self._known = cache, cache.includes if cache else ()
        self._leading = 0  # How many includes the problem has begun with.

    def resume(self, signature: Signature, declarations: Declarations | None, has_untyped: bool) -> None:
        """Goes on with copies of these."""
        self.signature, self._has_untyped = signature.copy(), has_untyped
        self.declarations = declarations and declarations.copy(self.signature)

    @cached_property
    def _fence(self) -> Path | None:
        return fence_around(self._folder)

    def statements(self, text: str, file: str, folder: Path | None) -> list[Statement]:
        scanner = Scanner(text, file, self._budget)
        statements: list[Statement] = []
        while scanner.token:
            if scanner.token in LANGUAGES:
                self._cache = self._cache if self._including else None
                statements.append(self._statement(scanner))
            elif scanner.token == "include":
                statements += self._include(scanner, folder)
            elif scanner.token in _OTHER_LANGUAGES:
                cause = f"this is {scanner.token}, which is {_OTHER_LANGUAGES[scanner.token]}"
                raise scanner.error(Inappropriate, f"{cause}. {LANGUAGES_READ}")
            else:
                raise scanner.unexpected(
                    "fof, cnf, tff or include", "a statement is such as fof(name, axiom, likes(ann, bob))."
                )
            scanner.expect(")")
            scanner.expect(".", "the statement before it must end with a full stop")
        return list(dict.fromkeys(statements))

    def _statement(self, scanner: Scanner) -> Statement:
        language = scanner.take()
        scanner.expect("(")
        name = formula_name(scanner)
        scanner.expect(",")
        is_typed = language[0] == "t"
        role = scanner.take() if is_typed and scanner.token == "type" else _role(scanner)
        scanner.expect(",")
        start, declares = scanner.position, ""
        if is_typed and not self.declarations:
            self.declarations = Declarations(self.signature, self._has_untyped)
        if not self.declarations:
            parser, self._has_untyped = FormulaParser(scanner, self.signature, name), True
        else:
            parser = TypedParser(scanner, self.declarations, name, is_typed)
        if self.declarations and role == "type":
            formula: Formula = Junction(True, [])
            declares = self.declarations.read(scanner)
        else:
            formula = parser.cnf() if language == "cnf" else parser.fof()
        text = scanner.text[start : scanner.previous_end]
        while scanner.accept(","):
            _skip_general_term(scanner)
        return Statement(language, name, role, formula, text, declares)

    def _include(self, scanner: Scanner, folder: Path | None) -> list[Statement]:
        position = scanner.position
        scanner.take()
        scanner.expect("(")
        if not (scanner.at_word() and scanner.token[0] == "'"):
            raise scanner.unexpected("a file name in single quotes")
        try:
            path = find_include(scanner.take(), folder, self._fence)
        except FileNotFoundError as error:
            raise scanner.error(InputError, str(error), position) from None
        name = path.name if self._fence else str(path)
        selection = _selection(scanner) if scanner.accept(",") else None
        if path in self._including:
            raise scanner.error(InputError, f"the includes form a cycle through {name}", position)
        if len(self._including) == MAX_INCLUDE_DEPTH:
            cause = f"includes are nested deeper than {MAX_INCLUDE_DEPTH}"
            raise scanner.error(LimitExceeded, cause, position)
        if path not in self._included:
            if self._cache and not self._including and self._leading < _MOST_INCLUDES_KEPT:
                self._read_once(path, name, self._cache)
            else:
                self._read(path, name)
        statements = self._included[path]
        if selection is None:
            return statements
        if missing := selection - {statement.name for statement in statements}:
            raise scanner.error(InputError, f"{name} has no formula {min(missing)}", position)
        return [statement for statement in statements if statement.name in selection or statement.declares]

    def _read(self, path: Path, name: str) -> None:
        self._including.append(path)
        self._versions[path] = _version(path)
        self._included[path] = self.statements(read_file(path), name, path.parent)
        self._including.pop()

    def _read_once(self, path: Path, name: str, cache: IncludeCache) -> None:
        key, place = (path, self._fence, os.environ.get("TPTP")), self._leading
        known = self._known[place] if place < len(self._known) else None
        if not (known and known.key == key and all(_version(p) == v for p, v in known.versions.items())):
            cache.includes = self._known = self._known[:place]
            self._versions = {}
            self._read(path, name)
            state = self.signature, self.declarations, self._has_untyped
            known = _ReadInclude(key, self._versions, self._included, *state)
            cache.includes = self._known = (*self._known, known)
        self.resume(known.signature, known.declarations, known.has_untyped)
        self._included, self._versions, self._leading = dict(known.included), {}, place + 1


def _selection(scanner: Scanner) -> set[str] | None:
    if scanner.accept("*"):
        return None
    scanner.expect("[")
    names = {formula_name(scanner)}
    while scanner.accept(","):
        names.add(formula_name(scanner))
    scanner.expect("]")
    return names


def formula_name(scanner: Scanner) -> str:
    if not (scanner.at_word() or scanner.at_number()):
        raise scanner.unexpected("a formula's name: an integer, or a word with a small first letter")
    return unquoted(scanner.take())


def _role(scanner: Scanner) -> str:
    if scanner.token == "type":
        raise scanner.error(Inappropriate, "this declares a type, so it must begin with tff")
    if scanner.token == "logic":
        raise scanner.error(Inappropriate, f"this asks for a non-classical logic. {LANGUAGES_READ}")
    if scanner.token not in _ROLES:
        if not scanner.token.isidentifier():
            raise scanner.unexpected("a role")
        cause = f"{scanner.token} is no role; the usual ones are axiom, hypothesis and conjecture"
        raise scanner.error(SemanticError, cause)
    role = scanner.take()
    if scanner.token.startswith("-"):
        _skip_general_term(scanner)
    return role


def _skip_general_term(scanner: Scanner) -> None:
    """Annotations carry no meaning; only their brackets must match."""
    expected: list[str] = []
    while expected or scanner.token not in (",", ")"):
        if scanner.token in _CLOSING:
            expected.append(_CLOSING[scanner.take()])
        elif scanner.token in ("", ".", ")", "]"):
            if not expected or scanner.token != expected[-1]:
                raise scanner.unexpected(f"'{expected[-1] if expected else ')'}'")
            scanner.expect(expected.pop())
        else:
            scanner.take()
