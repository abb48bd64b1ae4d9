"""Each feature on its page, from the click until its result shows. The memory is the server's."""

import re
import time
from collections.abc import Callable, Collection, Iterator
from functools import partial
from itertools import chain
from typing import NamedTuple

import psutil
from playwright.sync_api import Browser, Locator, Page

from scripts.driving import (
    PATIENCE_MS,
    choose,
    control,
    enter,
    new_tab,
    open_page,
    press,
    rows,
    settle,
    slide,
)
from scripts.speed.meter import Cost, cost_of
from scripts.speed.workloads import INFERENCES, Workload

_POLL_SECONDS = 0.02
_NOT_ON_A_PAGE = {"outline", "serve", "report", "generate"}  # The outline is part of `prove` there.


class Use(NamedTuple):
    feature: str
    act: Callable[[], object]
    result: Locator


def _typed(page: Page, label: str, text: object) -> Callable[[], None]:
    (box := page.get_by_role("combobox", name=label, exact=True)).click()
    box.fill(str(text))
    return lambda: box.press("Enter")


def _download(page: Page, *names: str) -> None:
    for name in names:
        with page.expect_download():
            page.get_by_role("button", name=name).first.click()


def _of_input(page: Page, work: Workload) -> Iterator[Use]:
    """What lies between two uses is not timed."""

    def chosen(feature: str, kind: str, result: str = ".outline") -> Use:
        titled = page.locator(".stMain", has=page.locator(".d2p-title", has_text=work.file(kind).stem))
        at_rest = titled.filter(has_not=page.locator("[data-stale=true], [class*=st-key-cancel]"))
        return Use(feature, _typed(page, "Set", work.file(kind)), at_rest.locator(result))

    press(page, "Outline")
    yield chosen("textbook", "textbook")
    reading = page.get_by_role("region", name="As understood").get_by_text("town0")
    yield Use("convert", control(page, "Edit").click, reading)
    page.keyboard.press("Escape")
    yield chosen("typed", "typed")
    choose(page, "Planner", "countermodels")
    yield chosen("countermodel", "countermodel", ".d2p-model")
    choose(page, "Planner", "auto")
    yield chosen("question", "question")
    yield chosen("large_theory", "large")
    _typed(page, "Set", work.file("question"))()
    settle(page)
    yield Use("rank_axioms", control(page, "Steer").click, rows(page, "Axioms"))
    rows(page, "Axioms").last.click()
    settle(page)
    (box := page.get_by_label("Lemma to propose")).fill(work.lemma)
    yield Use("steer", lambda: box.press("Enter"), page.get_by_text(re.compile("Proved in .* used")))
    press(page, "Undo steering", "Outline")


def _of_study(page: Page, work: Workload) -> Iterator[Use]:
    def link(name: str) -> Callable[[], None]:
        return page.get_by_role("link", name=name, exact=True).click

    typed = partial(_typed, page)
    outline = page.locator(".outline", has_text="arrival")
    yield Use("prove", typed("Set", work.problem), outline)
    yield Use("clauses", control(page, "Clauses").click, rows(page, "Clausal form"))
    press(page, "Export")
    yield Use("export", partial(_download, page, "HTML replay"), page.locator(".d2p-listing"))
    yield Use("export_pictures", partial(_download, page, "SVG", "LaTeX"), page.locator(".d2p-listing"))
    yield Use("check", lambda: page.locator("input[type=file]").set_input_files(work.proof), outline)
    press(page, "Replay", "Last", "Back")
    settle(page)
    yield Use("step", control(page, "By hand").click, rows(page, "Legal moves").locator(".meter"))
    yield Use("tree_search", link("Search tree"), page.locator(".node"))
    yield Use("latent_space", link("Latent space"), rows(page, "Neighbours"))
    slide(page, "Selected step", "Home")
    yield Use("dream", link("Dreams"), rows(page, "Dream"))

    open_page(page, "Proof")


def _of_sets(page: Page, work: Workload) -> Iterator[Use]:
    typed = partial(_typed, page)
    open_page(page, "Lab")
    slide(page, "Rounds", "Home", *["ArrowRight"] * (work.rounds // 500 - 1))
    seed = page.get_by_label("Seed", exact=True)
    seed.fill("1")
    at_rest = page.locator(".stMain:not(:has([class*=st-key-cancel]))")
    yield Use("lab", lambda: seed.press("Enter"), at_rest.get_by_text("--seed 1"))

    open_page(page, "Benchmarks")
    press(page, "Launch")
    page.get_by_role("button", name="Remove unguided").click()
    typed("Problem set", work.problems)()
    enter(page, "Inferences for each problem", str(INFERENCES))
    finished = rows(page, "Results").filter(has_text=f"of {work.set_size:,}")
    yield Use("evaluate", control(page, "Start evaluating").click, finished)

    open_page(page, "Training")
    if control(page, "New run").count():
        press(page, "New run")
    typed("Training set", work.problems)()
    settle(page)
    yield Use(
        "train", control(page, "Improve the prover on this set").click, page.get_by_text("Training: step")
    )
    press(page, "Stop")
    page.get_by_text("Stopped: step").wait_for()


def _use(use: Use) -> None:
    use.act()
    deadline = time.monotonic() + PATIENCE_MS / 1000
    while not use.result.first.is_visible():  # Playwright's own waits back off to half a second.
        if time.monotonic() > deadline:
            raise TimeoutError(f"{use.feature} showed no result")
        time.sleep(_POLL_SECONDS)


def measure(browser: Browser, address: str, work: Workload, features: Collection[str]) -> dict[str, Cost]:
    """A use builds on those before it, so it stops only once it has all the features."""
    page, costs = new_tab(browser), dict[str, Cost]()
    server = next(one for one in psutil.Process().children() if "explorer.serving" in one.cmdline())
    page.goto(address)
    settle(page)
    for use in chain(_of_study(page, work), _of_input(page, work), _of_sets(page, work)):
        if costs.keys() >= set(features) - _NOT_ON_A_PAGE:  # Not sooner, or the last one would not tidy up.
            break
        costs[use.feature] = cost_of(partial(_use, use), server)
        settle(page)
    page.context.close()
    return costs
