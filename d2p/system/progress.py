"""Progress and time left on standard error: a bar in a terminal, and now and then a line in a log."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NoReturn

from tqdm import tqdm
from tqdm.contrib.logging import logging_redirect_tqdm

_SECONDS_BETWEEN_LINES = 10.0


class _Lines:
    def write(self, text: str) -> None:
        if text := text.strip():
            print(text, file=sys.stderr, flush=True)

    def flush(self) -> None:
        pass


@contextmanager
def progress_bar(
    title: str, total: float | None, unit: str, done: float = 0, **options: Any
) -> Iterator[tqdm[NoReturn]]:
    options |= {"desc": title, "total": total, "unit": unit, "initial": done, "miniters": 0, "smoothing": 0}
    if sys.stderr.isatty():
        with logging_redirect_tqdm(), tqdm(dynamic_ncols=True, **options) as bar:
            yield bar
    else:
        options |= {"file": _Lines(), "mininterval": _SECONDS_BETWEEN_LINES, "maxinterval": 0}
        with tqdm(**options) as bar:
            yield bar
