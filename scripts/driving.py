"""Driving the explorer in Chromium, for the tests, the screenshots and the speed benchmark."""

import os
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from playwright.sync_api import Browser, Locator, Page, sync_playwright

from d2p.training.run_folder import RunFolder

PATIENCE_MS = 90_000
# It has no proof, and only infinite countermodels.
ENDLESS_PROBLEM = """fof(associative, axiom, ![X,Y,Z]: times(times(X,Y),Z) = times(X,times(Y,Z))).
fof(identity, axiom, ![X]: times(one,X) = X).
fof(inverse, axiom, ![X]: times(inverse(X),X) = one).
fof(irreflexive, axiom, ![X]: ~less(X,X)).
fof(transitive, axiom, ![X,Y,Z]: ((less(X,Y) & less(Y,Z)) => less(X,Z))).
fof(total, axiom, ![X,Y]: (less(X,Y) | X = Y | less(Y,X))).
fof(monotone, axiom, ![X,Y,Z]: (less(X,Y) => less(times(Z,X),times(Z,Y)))).
fof(commutative, conjecture, ![X,Y]: times(X,Y) = times(Y,X))."""
_OFFLINE = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
]
_IS_IDLE = """() => document.querySelector(".stApp")?.dataset.testScriptState === "notRunning"
    && document.querySelector(".d2p-title, .d2p-note") && !document.querySelector("[class*=st-key-cancel]")"""


@contextmanager
def served(workspace: Path, *arguments: str, python: Path | str = sys.executable) -> Iterator[str]:
    """The address of an explorer on that workspace. Its runs are stopped with it."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    options = ["--port", str(port), "--workspace", str(workspace)]
    command = [str(python), "-u", "-m", "d2p", "explore", *arguments, *options]
    environment = os.environ | {"STREAMLIT_SERVER_HEADLESS": "true"}
    with subprocess.Popen(
        command, cwd=workspace, env=environment, stdout=subprocess.PIPE, text=True
    ) as server:
        try:
            if not any(f"http://127.0.0.1:{port}" in line for line in server.stdout or ()):
                raise RuntimeError("the explorer did not start")
            yield f"http://127.0.0.1:{port}"
        finally:
            server.terminate()
            server.communicate()  # It prints as it stops, and would not stop with its pipe closed.
            for run in map(RunFolder, workspace.glob("runs/*")):
                while run.control.is_running:
                    run.control.request_stop()
                    time.sleep(0.3)


@contextmanager
def chromium() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=_OFFLINE)


def new_tab(browser: Browser, **options: Any) -> Page:
    page = browser.new_context(viewport={"width": 1280, "height": 720}, **options).new_page()
    page.context.set_default_timeout(PATIENCE_MS)
    return page


def settle(page: Page) -> None:
    """Waits until the page has been drawn, and no job is under way."""
    for _ in range(2):
        page.wait_for_timeout(120)
        page.wait_for_function(_IS_IDLE)


def control(page: Page, name: str) -> Locator:
    """A button, or one of a row of them."""
    either = page.get_by_role("button", name=name, exact=True).or_(
        page.get_by_role("radio", name=name, exact=True)
    )
    return either.filter(visible=True).first


def press(page: Page, *names: str) -> None:
    for name in names:
        control(page, name).click()
        settle(page)


def open_page(page: Page, name: str) -> None:
    page.get_by_role("link", name=name, exact=True).click()
    settle(page)


def choose(page: Page, label: str, option: str) -> None:
    box = page.get_by_role("combobox", name=label, exact=True)
    box.click()
    box.fill(option)
    page.get_by_role("option", name=option).first.click()
    settle(page)


def enter(page: Page, label: str, text: str) -> None:
    box = page.get_by_label(label, exact=True)
    box.fill(text)
    box.press("Enter")
    settle(page)


def slide(page: Page, label: str, *keys: str) -> None:
    for key in keys:
        page.get_by_role("group", name=label, exact=True).get_by_role("slider").press(key)
    page.wait_for_timeout(300)  # A slider waits a moment before it reports.
    settle(page)


def rows(page: Page, table: str) -> Locator:
    return page.get_by_role("table", name=table, exact=True).locator("tbody tr")


def long_problem(depth: int) -> str:
    """Its proof is a full binary tree, of 2^(depth + 1) steps."""
    rules = [
        f"fof(split_{n}, axiom, ![X]: ((p{n + 1}(l(X)) & p{n + 1}(r(X))) => p{n}(X)))." for n in range(depth)
    ]
    return "\n".join([*rules, f"fof(leaf, axiom, ![X]: p{depth}(X)).", "fof(root, conjecture, p0(a))."])
