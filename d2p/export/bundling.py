"""The scripts and styles in assets/browser, joined into one text each, so that nothing has to be fetched."""

import re
from functools import cache

from d2p.paths import ASSETS

BROWSER = ASSETS / "browser"
_IMPORT = re.compile(r'^import .* from "\./(\w+)\.js";\n', re.MULTILINE)


@cache
def script(name: str) -> str:
    """A module, after the modules that it imports. Their top-level names must all differ."""
    texts: dict[str, str] = {}

    def add(module: str) -> None:
        text = (BROWSER / f"{module}.js").read_text("utf-8")
        for imported in _IMPORT.findall(text):
            add(imported)
        texts[module] = _IMPORT.sub("", text)

    add(name)
    return "\n".join(texts.values())


@cache
def style(*names: str) -> str:
    return "\n".join((BROWSER / f"{name}.css").read_text("utf-8") for name in ("common", *names))
