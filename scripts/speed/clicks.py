"""Times the explorer's answer to each kind of click, in Chromium and on a warm app.

A time runs from the key or the click to the frame after the page's last change.
"""

import argparse
import os
import statistics
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from urllib.parse import urlencode

from playwright.sync_api import Browser, Page

from d2p.system.workspace import move_workspace, runs_folder
from d2p.views.runs import Launch
from scripts.driving import ENDLESS_PROBLEM, chromium, control, long_problem, new_tab, rows, served, settle

Action = tuple[str, Callable[[], object]]
_QUIET_MS = 700
_NOT_CLICKS = ("a first page", "a proof step", "a step in a proof of 2,048")
_WATCH_CHANGES = """
window.began = window.changed = 0;
const observer = new MutationObserver(() => requestAnimationFrame(() => setTimeout(() => {
    window.changed = performance.now();
    window.firstFrame ??= window.changed;
})));
const changes = {subtree: true, childList: true, characterData: true};
const observe = (root) => (observer.observe(root, changes), root);
const attach = Element.prototype.attachShadow;
Element.prototype.attachShadow = function (options) { return observe(attach.call(this, options)); };
observe(document);
for (const type of ["pointerup", "keydown"]) addEventListener(type, (event) => {
    [window.began, window.firstFrame] = [event.timeStamp, null];
}, true);
"""


def timed(page: Page, act: Callable[[], object]) -> float:
    act()
    settle(page)
    page.wait_for_function(f"performance.now() - Math.max(changed, began) > {_QUIET_MS}", polling=200)
    return float(page.evaluate("changed - began"))


def watched_tab(browser: Browser) -> Page:
    page = new_tab(browser)
    page.add_init_script(_WATCH_CHANGES)
    return page


def steps(page: Page, count: int) -> Iterator[float]:
    """To the first frame with the new step. The view may glide on after that."""
    for _ in range(count):
        page.keyboard.press("ArrowRight")
        page.wait_for_timeout(250)
        yield page.evaluate("firstFrame - began")


def search_clicks(page: Page, where: str) -> Iterator[Action]:
    for lane in range(page.locator(".lane").count())[::-2]:
        yield where, page.locator(".lane").nth(min(lane, page.locator(".lane").count() - 1)).click
        yield from [
            (where, page.locator(strip).click)
            for strip in (".axis", ".bands")
            if page.locator(strip).is_visible()
        ]
    yield from [(where, control(page, name).click) for name in ("Last", "First", "Next")]
    yield where, rows(page, "Derivation").first.click


def after_a_failure(page: Page) -> Iterator[Action]:
    where = "a search of five seconds that failed"
    yield where, rows(page, "Lemmas").first.click
    yield from search_clicks(page, where)
    yield where, control(page, "Outline").click
    yield where, rows(page, "Strategies").first.click


def interactions(page: Page) -> Iterator[Action]:
    def clicks(where: str, *names: str) -> Iterator[Action]:
        return ((where, control(page, name).click) for name in names)

    def goes_to(name: str) -> Action:
        return "another page", page.get_by_role("link", name=name, exact=True).click

    yield from clicks("Proof", "Search")
    yield from search_clicks(page, "Search")
    yield from clicks("Proof", "Clauses", "Export", "By hand")
    yield from [("Proof", rows(page, "Legal moves").first.click)] * 3
    yield from clicks("Proof", "Undo", "Hint", "Replay", "Prove")
    yield from clicks("Steer", "Steer")
    yield from [("Steer", rows(page, "Axioms").first.click)] * 3
    yield from clicks("Steer", "All on", "Only those used")
    (lemma := page.get_by_label("Lemma to propose")).fill("$true")
    yield "Steer", partial(lemma.press, "Enter")
    yield from clicks("Steer", "Undo steering", "Replay")
    yield goes_to("Search tree")
    yield from [("Search tree", page.locator(".node").nth(n).locator("circle").last.click) for n in (1, 2, 3)]
    yield "Search tree", rows(page, "Children").first.click
    yield from clicks("Search tree, 100 simulations", "Run 100 more", "Latent", "Real")
    yield goes_to("Latent space")
    yield from [("Latent space", rows(page, "Neighbours").nth(n).click) for n in (1, 2)]
    yield from clicks("Latent space", "3D", "Between", "Actions", "States", "Clauses", "Accuracy", "Goals")
    yield goes_to("Dreams")
    yield from clicks("Dreams", "Along the proof", "By chosen moves")
    yield from [("Dreams", rows(page, "Next move").first.click)] * 2
    yield from clicks("Dreams", "Whole search", "Steps")
    yield goes_to("Training")
    yield from clicks("Training", "Losses", "Replay and speed", "Reconstructions", "Progress")
    yield goes_to("Benchmarks")
    yield goes_to("Proof")


def measure(browser: Browser, address: str, problem: str, long_file: Path) -> dict[str, list[float]]:
    times: dict[str, list[float]] = defaultdict(list)
    page = watched_tab(browser)
    times["a first page"].append(timed(page, partial(page.goto, f"{address}/?{problem}&view=Replay")))
    times["a proof step"] += steps(page, 8)
    for name, act in interactions(page):
        times[name].append(timed(page, act))
    page.goto(f"{address}/?set={long_file}&view=Replay")
    settle(page)
    page.get_by_role("slider", name="Step").fill("1000")
    times["a step in a proof of 2,048"] += steps(page, 20)
    page.goto(f"{address}/?set={long_file.with_name('endless.p')}")
    settle(page)
    for name, act in after_a_failure(page):
        times[name].append(timed(page, act))
    page.context.close()
    return times


def cell(rounds: list[dict[str, list[float]]], *names: str) -> str:
    times = [taken for measured in rounds for name in names for taken in measured[name]]
    return f"{statistics.median(times):,.0f} ({max(times):,.0f})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "files",
        nargs="*",
        type=Path,
        help="theorems, each opened in its folder's set (default: two examples)",
    )
    own = [
        urlencode({"set": file.resolve().parent, "problem": file.stem}) for file in parser.parse_args().files
    ]
    with tempfile.TemporaryDirectory() as folder, served(Path(folder)) as address, chromium() as browser:
        move_workspace(folder)
        (long_file := Path(folder) / "long.p").write_text(long_problem(10))
        (Path(folder) / "endless.p").write_text(ENDLESS_PROBLEM)
        run = Launch("starter", runs_folder() / "timed", "quick", 60).start()
        # The first round warms the app. Each of the others takes a problem that it has not met.
        measure(browser, address, "problem=puzzles/lighthouse", long_file)
        busy = [measure(browser, address, "problem=sets/cantor", long_file)]
        while run.control.is_running:
            run.control.request_stop()
            time.sleep(0.5)
        idle = [
            measure(browser, address, name, long_file)
            for name in own or ("problem=sets/union_least", "problem=orders/meet_monotone")
        ]
    print("| median (slowest), in ms | by itself | while a run trains |\n|---|---|---|")
    for name in idle[0]:
        print(f"| {name} | {cell(idle, name)} | {cell(busy, name)} |")
    clicks = [name for name in idle[0] if name not in _NOT_CLICKS]
    print(f"| every click | {cell(idle, *clicks)} | {cell(busy, *clicks)} |")
    print(f"Load average: {os.getloadavg()[1]:.1f}")


if __name__ == "__main__":
    main()
