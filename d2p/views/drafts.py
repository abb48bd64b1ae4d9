"""A problem in the editor: reading it with the files that its original includes, and saving it."""

import os
import re
import tempfile
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from d2p.errors import D2PError
from d2p.logic.includes import fence_around, find_include
from d2p.logic.notation import Notation
from d2p.logic.problem import Problem, parse, read_file
from d2p.logic.scanner import tokens_of
from d2p.views.saved_proofs import refuse_proof
from d2p.views.uploads import LONGEST_TITLE, edit_upload, fence_in, rename_upload, save_upload, upload_titles

TYPED = "typed.p"
_LONGEST_EDITED, _LONGEST_STEM = 200_000, 40
_TEMPLATE = """% One formula a line, and what is to be proved after ⊢ or |-.
mortality: ∀x (Man(x) → Mortal(x))
Man(Socrates)
⊢ Mortal(Socrates)
"""


@dataclass
class Draft:
    text: str = _TEMPLATE
    title: str = ""
    original: Path | None = None  # The file that it began as.
    upload: Path | None = None  # The folder of that file, if it is the user's own.

    @classmethod
    def of(cls, file: Path, upload: Path | None = None) -> Draft:
        """A file that is too long for the editor, or unreadable, gives way to a template."""
        with suppress(D2PError, OSError):
            if file.stat().st_size <= _LONGEST_EDITED:
                return cls("\n".join(read_file(file).splitlines()) + "\n", "", file, upload)
        return cls()

    def read(self) -> Problem:
        refuse_proof(self.text, "This")
        if self.upload and self.original:
            return parse(self.text, TYPED, self.original.parent)
        with tempfile.TemporaryDirectory() as folder:
            fence_in(Path(folder), self._includes())
            return parse(self.text, TYPED, Path(folder))

    def usual_title(self, problem: Problem) -> str:
        """That of its upload, or else after its title line, or else its conjecture."""
        if self.upload:
            return upload_titles()[self.upload][:LONGEST_TITLE]
        titles = re.findall(r"^% Title: *(\S.*)", self.text, re.MULTILINE)
        title = [*titles, *[Notation(problem.signature).label(s.name) for s in problem.conjectures], "typed"][
            0
        ]
        return "".join(filter(str.isprintable, title))[:LONGEST_TITLE]

    def save_as_new(self) -> Path:
        """Returns the new file."""
        problem = self.read()
        title = self.title.strip() or self.usual_title(problem)
        name = "_".join(re.findall(r"\w+", title, re.ASCII) or ["typed"])[:_LONGEST_STEM] + ".p"
        includes = self._includes()
        while name in includes:
            name = f"_{name}"
        return save_upload({name: self._data()}, title, includes) / name

    def save_over_original(self) -> Path:
        assert self.upload and self.original
        self.read()
        if self.title.strip():
            rename_upload(self.upload, self.title)
        edit_upload(self.upload, self.original, self._data())
        return self.original

    def _data(self) -> bytes:
        return self.text.encode(errors="replace")

    def _includes(self) -> dict[str, Path]:
        """Outside an upload, only those of the original: typed text reaches no other file on the machine."""
        if self.original is None:
            return {}
        return _included_by(self.text if self.upload else read_file(self.original), self.original.parent)


def _included_by(text: str, folder: Path) -> dict[str, Path]:
    """By the names that find them inside a fence. Those under $TPTP are found from anywhere."""
    found, fence, library = dict[str, Path](), fence_around(folder), os.environ.get("TPTP")
    unread = [(text, folder)]
    for text, folder in unread:  # It grows meanwhile.
        tokens = tokens_of(text) if "include" in text else []
        for before, word, quoted in zip([".", *tokens], tokens, tokens[2:], strict=False):
            if (before, word) != (".", "include"):
                continue
            with suppress(FileNotFoundError):  # Reading the draft says so, if it still needs the file.
                file, path = find_include(quoted, folder, fence), Path(re.sub(r"\\(.)", r"\1", quoted[1:-1]))
                name = path.name if path.is_absolute() or ".." in path.parts else str(path)
                if name not in found and not (library and file == Path(library, name).resolve()):
                    found[name] = file
                    unread.append((read_file(file), file.parent))
    return found
